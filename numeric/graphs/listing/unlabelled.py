"""One graph from each isomorphism class, on up to nine nodes, with numpy alone.

Every graph is a smaller one plus a node of least degree. The candidates made that way are thinned
by a hash that relabelling cannot change, so those that are left are pairwise non-isomorphic.
There are as many as Burnside's lemma counts, so none is missing.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ....errors import InternalError, TooLargeError
from .counts import count

MAX_NODES = 9

Columns = NDArray[np.uint16]
"""A row for each graph: bit i of entry j is set when i < j are joined."""

_Masks = NDArray[np.integer]
"""A row for each node and a column for each graph: the node's neighbours, as bits."""


def graphs(nodes: int, edges: int | None = None, *, connected: bool = False) -> NDArray[np.uint8]:
    """Adjacency matrices, of shape (graphs, nodes, nodes), by edges and then in a fixed order."""
    sizes = range(nodes * (nodes - 1) // 2 + 1) if edges is None else [edges]
    return adjacency(np.concatenate([columns(nodes, size, connected=connected) for size in sizes]))


def columns(nodes: int, edges: int, *, connected: bool = False) -> Columns:
    if nodes > MAX_NODES:
        raise TooLargeError(f"Graphs on more than {MAX_NODES} nodes come in shards, from geng.")
    masks = _classes(nodes, edges)
    if connected:
        masks = masks[:, _is_connected(masks)]
    return np.ascontiguousarray(masks.T & (_bits(nodes) - 1), np.uint16)


def adjacency(graphs: Columns) -> NDArray[np.uint8]:
    """Adjacency matrices, of shape (graphs, nodes, nodes)."""
    lower = (graphs[:, :, None] & _bits(graphs.shape[1]) != 0).view(np.uint8)
    return lower | lower.transpose(0, 2, 1)


def _bits(nodes: int) -> NDArray[np.uint16]:
    return (1 << np.arange(nodes)).astype(np.uint16)


def _is_connected(masks: _Masks) -> NDArray[np.bool_]:
    reached = np.ones(masks.shape[1], np.uint16)
    for _ in masks:
        for node, neighbours in enumerate(masks):
            reached |= neighbours * (reached >> node & 1)
    return reached == (1 << len(masks)) - 1


@cache
def _classes(nodes: int, edges: int) -> _Masks:
    pairs = nodes * (nodes - 1) // 2
    if not 0 < edges <= pairs:
        return np.zeros((nodes, int(edges == 0)), np.uint16)
    if 2 * edges > pairs:
        return _classes(nodes, pairs - edges) ^ ((1 << nodes) - 1) ^ _bits(nodes)[:, None]
    least_degrees = range(2 * edges // nodes + 1)
    candidates = np.hstack([_with_node(_classes(nodes - 1, edges - d), d) for d in least_degrees])
    _, firsts = np.unique(_invariant(candidates), return_index=True)
    if len(firsts) != count(nodes, edges):
        raise InternalError(f"The list of graphs with {nodes} nodes and {edges} edges is wrong.")
    return candidates[:, np.sort(firsts)]


def _with_node(masks: _Masks, degree: int) -> _Masks:
    """Every way to add a last node of this degree that leaves no node with a smaller one."""
    last = len(masks)
    subsets = np.arange(1 << last, dtype=np.uint16)
    subsets = subsets[np.bitwise_count(subsets) == degree]
    degrees = np.bitwise_count(masks)
    must_join = ((degrees < degree) * _bits(last)[:, None]).sum(axis=0, dtype=np.uint16)
    within_reach = degrees.min(axis=0) + 1 >= degree
    parent, subset = np.nonzero(within_reach[:, None] & (must_join[:, None] & ~subsets == 0))
    joined = subsets[subset] >> np.arange(last, dtype=np.uint16)[:, None] & 1
    return np.vstack([masks[:, parent] | joined << last, subsets[subset]])


def _scramble(values: NDArray[np.integer]) -> NDArray[np.integer]:
    values = (values ^ values >> 15) * np.uint32(0x2C1B3C6D)
    return (values ^ values >> 13) * np.uint32(0x297A2D39)


def _invariant(masks: _Masks) -> NDArray[np.uint64]:
    """Colour refinement in which a pair is known by its edge and its common neighbours."""
    masks = np.ascontiguousarray(masks)
    joined = masks[:, None] & _bits(len(masks))[:, None] != 0
    kinds = 2 * np.bitwise_count(masks[:, None] & masks) + joined
    pairs = (_scramble(np.arange(1, 2 * len(masks) + 1, dtype=np.uint32)) | 1).take(kinds)
    colours = _scramble(pairs.sum(axis=1, dtype=np.uint32))
    for _ in range(2):
        colours = _scramble(np.einsum("ijg,jg->ig", pairs, colours) + colours)
    return np.square(colours, dtype=np.uint64).sum(axis=0, dtype=np.uint64)
