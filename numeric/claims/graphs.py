"""Properties of graphs, from stacks of adjacency matrices of shape (..., N, N)."""

from collections.abc import Callable

import numpy as np

from .layout import COLUMN, ROW, Array


def _closure(steps: Array) -> Array:
    """Who can be reached from whom in any number of steps."""
    reach = np.maximum(steps, np.eye(steps.shape[-1])).astype(np.float32)
    for _ in range((steps.shape[-1] - 1).bit_length()):
        reach = np.minimum(reach @ reach, 1)
    return reach


def _undirected(adjacency: Array) -> Array:
    return np.maximum(adjacency, adjacency.mT)


def _connected(adjacency: Array) -> Array:
    return _closure(_undirected(adjacency))[..., 0, :].min(-1) > 0


def _regular(adjacency: Array) -> Array:
    return np.ptp(adjacency.sum(-1), axis=-1) == 0


def _bipartite(adjacency: Array) -> Array:
    """No edge joins two nodes that a walk of even length joins."""
    edges = _undirected(adjacency)
    return (_closure(np.minimum(edges @ edges, 1)) * edges).max((-1, -2)) == 0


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
    stacked = np.ascontiguousarray(np.moveaxis(adjacency, (ROW, COLUMN), (-2, -1)), float)
    return np.expand_dims(PROPERTIES[name](stacked), (ROW, COLUMN))
