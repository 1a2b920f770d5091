"""beta_min(delta): the least beta at which one maximiser has probability 1 - delta or more.

That probability is 1 / mass, and rises with beta from 1 / (profiles) towards 1 / (maximisers).
log(log(mass / maximisers)) is a nearly straight function of beta, so secants find the root in few
evaluations, which matters when one takes a minute.
"""

import math
from collections.abc import Callable
from fractions import Fraction

from ....errors import InputError
from ...games.factors import profile_count
from .law import Law

_TOLERANCE = 1e-14
_RESOLUTION = 1e-9
_MAX_EVALUATIONS = 2200
"""Enough to double or halve across the whole range of floats."""


class LevelError(InputError):
    """beta_min exists, but floats cannot locate it."""


def allowed_log_mass(delta: Fraction) -> float:
    """-log(1 - delta), accurate near both ends."""
    rest = 1 - delta
    return -math.log1p(-delta) if delta < 0.5 else math.log(rest.denominator / rest.numerator)


def beta_min(law: Law, delta: Fraction) -> float | None:
    """None if there are so many maximisers that no beta is enough."""
    allowed = 1 / (1 - delta)
    if profile_count(law.sizes, cap=math.ceil(allowed)) <= allowed:
        return 0.0
    optimum = law.optimum
    count = optimum.count
    if count >= allowed if count else optimum.log_count >= allowed_log_mass(delta):
        return None
    start = min(max(Fraction(law.denominator, law.largest_term), 1e-290), 1e290)
    beta = least_beta(law.log_mass, delta, float(start), floor=optimum.log_count)
    # Where near-ties hold the mass level at a whole number, floats cannot tell where it crosses.
    if allowed > 1.5 and abs(allowed - round(allowed)) < 1e-6 < beta / start:
        fall = law.log_mass(beta) - law.log_mass(beta * (1 + _RESOLUTION))
        if fall < _TOLERANCE * allowed_log_mass(delta):
            raise LevelError(
                "the probability stays too close to 1 - delta to tell where it crosses. "
                "Change delta a little"
            )
    return beta


def least_beta(
    log_mass: Callable[[float], float], delta: Fraction, start: float = 1.0, *, floor: float = 0.0
) -> float:
    """The beta at which `log_mass`, which falls to `floor`, is -log(1 - delta)."""

    def height(value: float) -> float:
        return math.log(value - floor) if value > floor else -math.inf

    goal = height(allowed_log_mass(delta))
    low, high = 0.0, math.inf
    last, last_miss = 0.0, height(log_mass(0.0)) - goal
    if last_miss <= 0:
        return 0.0
    beta = start
    for _ in range(_MAX_EVALUATIONS):
        miss = height(log_mass(beta)) - goal
        if abs(miss) <= _TOLERANCE / 10:
            return beta
        low, high = (beta, high) if miss > 0 else (low, beta)
        guess = math.nan
        if math.isfinite(miss) and miss != last_miss:
            guess = beta - miss * (beta - last) / (miss - last_miss)
            # The error of a secant is about the product of its distances from the two points.
            near, far = abs(guess / beta - 1), abs((guess - last) / beta)
            if near < 1e-7 and near * far <= _TOLERANCE and low <= guess <= high:
                return guess
            last, last_miss = beta, miss
        if not low < guess < high:
            guess = 2 * beta if high == math.inf else (low + high) / 2
        if guess == math.inf:
            break
        if abs(guess - beta) <= _TOLERANCE * beta:
            return guess
        beta = guess
    raise InputError("beta_min is beyond the range of floats. Scale the payoffs.")
