"""A certain lower bound on the mass of a pairwise potential, by Gibbs' inequality.

For any law on the profiles, log Z is at least beta times the mean potential, plus the entropy. The
laws tried here have independent players, each of whom moves towards a logit response to the rest.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
lazy from scipy.sparse import bsr_array
lazy from scipy.special import entr, softmax

from ...games.factors import Indices
from ..gibbs.law import scaled
from ..gibbs.pairwise import Pairwise

_ROUNDS = 60
_MAX_WORK = 2**31
_ROUNDING = 1e-12


def log_mass_floor(
    pairwise: Pairwise, profile: Indices, starts: Sequence[Indices], rate: Fraction
) -> tuple[float, Indices]:
    """The bound, measured from `profile`, and the likeliest profile of the law that gives it."""
    (players, size), (first, second) = pairwise.own.shape, pairwise.pairs.T
    if pairwise.tables.size * len(starts) * _ROUNDS > _MAX_WORK:
        return -math.inf, profile
    own = scaled(pairwise.own - pairwise.own[np.arange(players), profile, None], rate)
    played = pairwise.tables[np.arange(len(first)), profile[first], profile[second]]
    tables = scaled(pairwise.tables - played[:, None, None], rate)
    rows = np.searchsorted(first, np.arange(players + 1))
    upper = bsr_array((tables, second, rows), shape=(own.size, own.size)).tocsr()
    pull, laws = upper + upper.T, np.eye(size)[np.array(starts)]

    def fields(share: float) -> np.ndarray:
        return own + share * (pull @ laws.reshape(len(starts), -1).T).T.reshape(laws.shape)

    for _ in range(_ROUNDS):
        laws = (laws + softmax(fields(1), axis=2)) / 2
    floors = (laws * fields(0.5) + entr(laws)).sum(axis=(1, 2))
    margin = _ROUNDING * (players + np.abs(own).sum() + np.abs(tables).sum())
    return float(floors.max() - margin), laws[floors.argmax()].argmax(axis=1)
