"""Maximisers of pairwise potentials that can be proved so on a graph of any width.

A profile at which every centred table is at its maximum is one. With two actions and neighbours who
only ever attract, a minimum cut gives one (Ivanescu, 1965).
"""

import numpy as np
lazy from scipy.sparse import csgraph, csr_array

from ...games.factors import FactorSum, Indices
from .exact import exact_law
from .pairwise import Pairwise, centred

_MAX_CUT_EDGES = 2_000_000
_QUICK_SECONDS = 3.0
_FEW_PLAYERS = 16


def proved_maximiser(pairwise: Pairwise) -> Indices | None:
    players, size = pairwise.own.shape
    for action in range(size):
        if pairwise.all_at_best(profile := np.full(players, action)):
            return profile
    if size == 2 and len(pairwise.pairs) <= _MAX_CUT_EDGES:
        return _by_minimum_cut(pairwise)
    return None


def quick_maximiser(potential: FactorSum) -> Indices:
    """One maximiser, or a `TooLargeError` if proving one would take more than a few seconds."""
    pairwise = centred(potential) if len(potential.sizes) > _FEW_PLAYERS else None
    found = proved_maximiser(pairwise) if pairwise else None
    return exact_law(potential, seconds=_QUICK_SECONDS).optimum.profile if found is None else found


def _by_minimum_cut(pairwise: Pairwise) -> Indices | None:
    # What it costs two neighbours to differ, and what action 1 gains a player alone.
    ties, gains = 2 * pairwise.tables[:, 0, 0], pairwise.own[:, 1] - pairwise.own[:, 0]
    capacities = np.concatenate([ties, ties, np.abs(gains)])
    if (ties < 0).any():
        return None
    capacities //= np.gcd.reduce(capacities) or 1
    if capacities.max() >= 2**30 or capacities[2 * len(ties) :].sum() >= 2**31:  # scipy's integers
        return None
    (first, second), players = pairwise.pairs.T, np.arange(len(gains))
    source, sink = len(gains), len(gains) + 1
    tails = np.concatenate([first, second, np.where(gains > 0, source, players)])
    heads = np.concatenate([second, first, np.where(gains > 0, players, sink)])
    ends = tails.astype(np.int32), heads.astype(np.int32)
    network = csr_array((capacities.astype(np.int32), ends), shape=(sink + 1, sink + 1))
    spare = network - csgraph.maximum_flow(network, source, sink).flow
    reached = csgraph.breadth_first_order(spare > 0, source, return_predecessors=False)
    return np.isin(players, reached).astype(np.int64)
