"""What can be told about a graph from the shares of linked pairs between its classes.

Where every share is 0 or 1, all of it is right. Otherwise degrees and sizes are right, and the rest
is what the most tightly knit or the average graph with those shares would give.
"""

from collections.abc import Callable

import numpy as np

from .classes import Array, Matrix


def degrees(graph: Matrix) -> Array:
    # Rounding removes the error of the shares, so that degrees compare as whole numbers.
    return np.rint(np.matvec(graph.blocks, graph.partition.sizes) + graph.extra)


def arcs(graph: Matrix) -> Array:
    return np.vecdot(degrees(graph), graph.partition.sizes)


def triangles(graph: Matrix) -> Array:
    return np.vecdot((graph @ graph @ graph).diagonal, graph.partition.sizes) / 6


def _pairs(graph: Matrix) -> Array:
    """How many ordered pairs of different players each block has."""
    sizes = graph.partition.sizes
    return sizes[..., None] * (sizes[..., None, :] - np.eye(graph.partition.count))


def _links(graph: Matrix) -> Array:
    return (graph.blocks * _pairs(graph) > 1e-9).astype(np.float32)


def _closure(steps: Array) -> Array:
    """The pairs of classes that a walk of one or more steps joins."""
    for _ in range((steps.shape[-1] - 1).bit_length()):
        steps = np.minimum(steps + steps @ steps, 1)
    return steps


def distances(graph: Matrix) -> Array:
    """Between different members of two classes, by Floyd and Warshall. NaN without a path."""
    found = np.where(_links(graph) > 0, np.float32(1), np.float32(np.inf))
    for k in range(graph.partition.count):
        np.minimum(found, found[..., :, k, None] + found[..., None, k, :], out=found)
    return np.where(found < np.inf, found.astype(float), np.nan)


def _undirected(graph: Matrix) -> Array:
    links = _links(graph)
    return np.maximum(links, links.mT)


def _share_of_blocks(chosen: Array, graph: Matrix) -> Array:
    return (chosen & (_pairs(graph) > 0)).mean((-1, -2))


def _disconnection(graph: Matrix) -> Array:
    return _share_of_blocks(_closure(_undirected(graph)) == 0, graph)


def _irregularity(graph: Matrix) -> Array:
    sizes = graph.partition.sizes
    mean = arcs(graph) / sizes.sum(-1)
    return (abs(degrees(graph) - mean[..., None]) * (sizes > 0)).mean(-1) / (mean + 1)


def _oddness(graph: Matrix) -> Array:
    """The share of links whose ends a walk of even length joins."""
    links, own = _undirected(graph), np.eye(graph.partition.count, dtype=np.float32)
    # A linked pair with no other neighbours is one edge, and no odd cycle.
    lone_pairs = (graph.partition.sizes == 2) & ((links * (1 - own)).sum(-1) == 0)
    links = links * (1 - own * lone_pairs[..., None])
    return _share_of_blocks(_closure(np.minimum(links @ links, 1)) * links > 0, graph)


def _unlike_a_tree(graph: Matrix) -> Array:
    players = graph.partition.sizes.sum(-1)
    return _disconnection(graph) + abs(arcs(graph) / 2 - players + 1) / (arcs(graph) + players)


DEFECTS: dict[str, Callable[[Matrix], Array]] = {
    "connected": _disconnection,
    "regular": _irregularity,
    "bipartite": _oddness,
    "tree": _unlike_a_tree,
}
"""How far a graph is from having each property: 0 if it has it."""
