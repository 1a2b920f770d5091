"""A certain upper bound on the mass, where every table is at its best at one profile.

Let some k players leave that profile. Each loses at least its own least loss, and each pair with
just one of them loses at least that pair's, so the pairs together lose the weight of a cut. The
degrees bound a cut with a small side from below, and the Laplacian's second eigenvalue any other
(Fiedler, 1973). The bound is close at large beta, and exact on a complete graph.
"""

from fractions import Fraction

import numpy as np
lazy from scipy.sparse import csgraph, csr_array

from ...games.factors import Indices, Integers
from ..gibbs.law import Floats, log_add, log_sum, scaled
from ..gibbs.pairwise import Pairwise

_MAX_SPECTRAL = 1500
_MARGIN = 1e-11


class Ceiling:
    def __init__(self, pairwise: Pairwise, profile: Indices, unit: Fraction) -> None:
        """`unit` is the potential that 1 stands for in the tables."""
        (players, size), (first, second) = pairwise.own.shape, profile[pairwise.pairs.T]
        rows = np.arange(len(first))

        def least_loss(options: Integers, played: Indices) -> Floats:
            losses = scaled(options.max(axis=1, keepdims=True) - options, unit)
            losses[np.arange(len(played)), played] = np.inf
            return losses.min(axis=1)

        self._own = scaled(pairwise.own - pairwise.own.max(axis=1, keepdims=True), unit)
        weights = np.minimum(
            least_loss(pairwise.tables[rows, :, second], first),
            least_loss(pairwise.tables[rows, first, :], second),
        )
        alone = np.sort(least_loss(pairwise.own, profile)).cumsum()
        self._losses = alone + _least_cuts(pairwise.pairs, weights, players)
        leaving = np.arange(1, players + 1)
        self._log_counts = np.log((size - 1) * leaving[::-1] / leaving).cumsum()

    def log_mass(self, beta: float) -> float:
        by_cuts = log_sum(np.append(self._log_counts - beta * self._losses, 0))
        without_pairs = float(log_add(beta * self._own.T).sum())
        return min(by_cuts, without_pairs) * (1 + _MARGIN)


def _least_cuts(pairs: Indices, weights: Floats, players: int) -> Floats:
    """For k = 1 to N, a lower bound on the weight between any k players and the others."""
    pairs, weights = pairs[weights > 0], weights[weights > 0]
    if not len(pairs):
        return np.zeros(players)
    graph = csr_array((weights, tuple(pairs.T)), shape=(players, players))
    graph += graph.T
    degrees, side = np.sort(graph.sum(axis=1)), np.arange(players + 1)
    cuts = np.append(0, degrees.cumsum()) - side * (side - 1) * weights.max()
    cuts = np.maximum(cuts - _MARGIN * side * degrees[-1], 0)
    if csgraph.connected_components(graph, return_labels=False) == 1:
        cuts[1:-1] = np.maximum(cuts[1:-1], weights.min())
    if players <= _MAX_SPECTRAL:
        dense = graph.toarray()
        fiedler = np.linalg.eigvalsh(np.diag(dense.sum(axis=1)) - dense)[1] - _MARGIN * degrees[-1]
        cuts = np.maximum(cuts, fiedler * side * side[::-1] / players)
    return np.maximum(cuts, cuts[::-1])[1:]
