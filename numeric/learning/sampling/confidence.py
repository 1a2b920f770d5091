"""Confidence bounds that need only independent draws, and no approximation by a normal law."""

import math

import numpy as np
lazy from scipy.special import betaincinv

from ..gibbs.law import Floats

RISK = 0.005
"""The chance that one end of an interval is wrong, so that the whole holds at 99%."""
_STAKES = np.array([0.1, 0.5, 0.8, 0.95, 0.9999])[:, None]
_HALVINGS = 50


def log_mean_floor(logs: Floats, risk: float) -> float:
    """A lower bound on log E[w], from the logarithms of independent draws of any w >= 0.

    If the mean is at most m, the product of (1 - stake + stake w / m) has a mean of at most 1, and
    by Markov's inequality it reaches 1 / risk with a chance of at most `risk`. So does an average
    over stakes (Waudby-Smith and Ramdas, 2024). The bound is the largest m that is rejected.
    """
    if (top := float(logs.max())) == -math.inf:
        return top
    goal = math.log(len(_STAKES) / risk)
    low, high = top - goal - len(logs) - 3, top  # The largest draw alone rejects `low`.
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        wealth = np.logaddexp(np.log1p(-_STAKES), np.log(_STAKES) + (logs - middle)).sum(axis=1)
        low, high = (middle, high) if np.logaddexp.reduce(wealth) >= goal else (low, middle)
    return low


def share_interval(surely: np.ndarray, possibly: np.ndarray, draws: int) -> tuple[Floats, Floats]:
    """Clopper and Pearson's interval, where some of the draws may or may not have been hits."""

    def floor(hits: np.ndarray) -> Floats:
        values, places = np.unique(hits, return_inverse=True)
        bounds = betaincinv(np.maximum(values, 1), draws - values + 1, RISK)
        return np.where(values > 0, bounds, 0)[places]

    return floor(surely), 1 - floor(draws - possibly)
