"""Properties of graphs, from stacks of adjacency matrices of shape (..., N, N)."""

from collections.abc import Callable

import numpy as np

from .layout import COLUMN, ROW, Array, as_stack, from_stack


def closure(steps: Array) -> Array:
    """Who can be reached from whom in any number of steps."""
    reach = np.maximum(steps, np.eye(steps.shape[-1])).astype(np.float32)
    for _ in range((steps.shape[-1] - 1).bit_length()):
        reach = np.minimum(reach @ reach, 1)
    return reach


def _undirected(adjacency: Array) -> Array:
    return np.maximum(adjacency, adjacency.mT)


def _connected(adjacency: Array) -> Array:
    return closure(_undirected(adjacency))[..., 0, :].min(-1) > 0


def _regular(adjacency: Array) -> Array:
    return np.ptp(adjacency.sum(-1), axis=-1) == 0


def _bipartite(adjacency: Array) -> Array:
    """No edge joins two nodes that a walk of even length joins."""
    edges = _undirected(adjacency)
    return (closure(np.minimum(edges @ edges, 1)) * edges).max((-1, -2)) == 0


def _tree(adjacency: Array) -> Array:
    return _connected(adjacency) & (adjacency.sum((-1, -2)) == 2 * (adjacency.shape[-1] - 1))


def _triangles(adjacency: Array) -> Array:
    return (adjacency @ adjacency * adjacency).sum((-1, -2)) // 6


PROPERTIES: dict[str, Callable[[Array], Array]] = {
    "connected": _connected,
    "regular": _regular,
    "bipartite": _bipartite,
    "tree": _tree,
    "triangles": _triangles,
}


def graph_property(name: str, adjacency: Array) -> Array:
    """The property of graphs that are laid out as a batched matrix."""
    stack = as_stack(adjacency, adjacency.shape[ROW])
    return np.expand_dims(PROPERTIES[name](stack), (ROW, COLUMN))


def distances(adjacency: Array) -> Array:
    """For graphs that are laid out so, the lengths of shortest paths, or -1 where there is none."""
    steps = as_stack(adjacency, adjacency.shape[ROW]).astype(np.float32)
    frontier = np.broadcast_to(np.eye(steps.shape[-1], dtype=np.float32), steps.shape)
    lengths, length = frontier - 1, 0
    while frontier.any():
        length += 1
        frontier = ((frontier @ steps > 0) & (lengths < 0)).astype(np.float32)
        lengths += frontier * (length + 1)
    return from_stack(lengths)
