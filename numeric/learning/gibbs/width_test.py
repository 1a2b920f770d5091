"""A quick sign that a large graph is too wide for elimination, before any table is made.

Merging neighbours and dropping players never raise the treewidth. So small graphs stand in for the
large one: a patch of it seen from close by, and its busiest parts seen from ever further away.
"""

from collections.abc import Iterator

import numpy as np
lazy from scipy.sparse import csgraph, csr_array

from ...games.factors import FactorSum, Indices
from .elimination_order import too_wide

_LARGE, _SMALL = 20_000, 4000


def hopeless(potential: FactorSum, widest: int) -> bool:
    """Whether even a small minor of the graph has no order with tables of at most `widest`."""
    count = len(potential.sizes)
    links = [
        batch.scopes[:, axis : axis + 2]
        for batch in potential.factors
        for axis in range(batch.scopes.shape[1] - 1)
    ]
    if count <= _LARGE or sum(map(len, links)) <= count:
        return False
    sizes = [int(potential.sizes.min())] * count
    return any(
        len(minor) > _SMALL * widest.bit_length() or too_wide(minor.tolist(), sizes, widest)
        for minor in _minors(np.concatenate(links), count)
    )


def _minors(pairs: Indices, count: int) -> Iterator[Indices]:
    def among(players: Indices) -> Indices:
        kept = np.isin(pairs, players[:_SMALL])
        return pairs[kept[:, 0] & kept[:, 1]]

    graph = csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(count, count))
    yield among(csgraph.breadth_first_order(graph, pairs[len(pairs) // 2, 0], directed=False)[0])
    generator, left = np.random.default_rng(0), count
    while left > _SMALL:
        pairs = _merged(generator.permutation(count)[pairs], count)
        degrees = np.bincount(pairs.ravel())
        left = np.count_nonzero(degrees)
        yield among(np.argsort(-degrees))


def _merged(pairs: Indices, count: int) -> Indices:
    """The graph after each player has joined its lowest neighbour, if that is below itself."""
    leaders = np.arange(count)
    np.minimum.at(leaders, np.maximum(*pairs.T), np.minimum(*pairs.T))
    while not np.array_equal(further := leaders[leaders], leaders):
        leaders = further
    ends = leaders[pairs.T]
    low, high = np.minimum(*ends), np.maximum(*ends)
    keys = np.sort((low * count + high)[low < high])
    return np.column_stack(np.divmod(keys[np.diff(keys, prepend=-1) > 0], count))
