"""A quick test, in floats, that discards only graphs that are certainly worse than a rival.

S(β) − 1 is a sum of products of positive weights over the largest, so nothing cancels. Each
of at most 136 factors is good to 2·10⁻¹³, and adding 2²³ terms loses at most 10⁻⁹. A graph is
kept unless it misses by 10⁻⁸, and also when its weights come near to underflow.
"""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ..games.factors import Integers
from ..graphs.listing.unlabelled import Columns
from .spectra import EdgePotential
lazy from .kernels import rest_and_largest

_MAX_WEIGHTS = 1 << 23
_MARGIN = 1e-8
_SAFE_WEIGHT, _TINY = 1e-250, 1e-300
_UNDERFLOW = 800


def fits(nodes: int, actions: int) -> bool:
    """Whether the tables of weights are small enough."""
    return 2 ** (nodes // 2) * actions**nodes <= _MAX_WEIGHTS


def may_reach(
    graphs: Columns, potential: EdgePotential, beta: Fraction, ceiling: float
) -> NDArray[np.bool_]:
    """False only for graphs whose S(β) − 1 is above the ceiling."""

    def weights(table: Integers) -> NDArray[np.float64]:
        top, rate = int(table.max()), beta / potential.denominator
        costs = [float(min(rate * (top - entry), _UNDERFLOW)) for entry in table.ravel().tolist()]
        return np.exp(-np.reshape(costs, table.shape))

    earlier = graphs.shape[1] - 1
    node, edge = weights(potential.node), weights(potential.edge)
    low = _products(edge, range(earlier // 2), earlier) * node[:, None]
    high = _products(edge, range(earlier // 2, earlier), earlier)
    rest, largest = rest_and_largest(graphs, low, high)
    return (largest < _SAFE_WEIGHT) | (rest <= largest * ceiling * (1 + _MARGIN) + _TINY)


def _products(edge: NDArray[np.float64], among: range, earlier: int) -> NDArray[np.float64]:
    """By set of neighbours, own action and earlier nodes' profile: the product of edge weights."""
    actions = len(edge)
    profiles = np.arange(actions**earlier)
    products = np.ones((1, actions, len(profiles)))
    for node in among:
        link = edge[:, profiles // actions**node % actions]
        products = np.concatenate([products, products * link])
    return np.ascontiguousarray(products)
