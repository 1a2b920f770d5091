"""What every exact method gives of the Gibbs law  mu(a) = exp(beta Phi(a)) / Z.

All is measured from the exact maximum of Phi. The mass  Z exp(-beta max Phi)  is at least 1, and
its inverse is the probability of one maximiser. Gaps below the maximum are integers until they are
multiplied by beta, so ties stay ties however large beta is.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...games.factors import FactorSum, Indices, Integers, magnitude

Floats = NDArray[np.float64]

FROZEN = Fraction(10**200)
"""An exponent so large that only exact ties keep any weight. Sums of such still fit a float."""

SAFE_EXPONENT = 600.0
"""Weights within this exponent of 1 lose nothing to underflow or overflow."""

NEGLIGIBLE = 14 * math.log(10)
"""What is this exponent below a sum may be left out of it."""

_LARGEST_COUNT = 10**12
_SHORT_BITS = 60


class OutOfRangeError(ArithmeticError):
    """Plain floats cannot hold these weights."""


class OverBudgetError(Exception):
    """Too many profiles could still be near the maximum."""


def scaled(numerators: Integers, rate: Fraction) -> Floats:
    """`numerators * rate` as floats, for integers and rates of any size."""
    if numerators.dtype != object:
        return numerators * float(min(rate, FROZEN))
    cap = rate.denominator * FROZEN.numerator
    products = np.clip(numerators.ravel() * rate.numerator, -cap, cap)
    return (products / rate.denominator).astype(float).reshape(numerators.shape)


def excess_bits(reach: int) -> int:
    """How many low bits must go for sums up to `reach` to fit an int64."""
    return max(0, reach.bit_length() - _SHORT_BITS)


def shortened(tops: Integers, rate: Fraction, reach: int) -> tuple[Integers, Floats, Fraction]:
    """The exponents `rate * tops` as `new rate * new tops + remainders`, in int64 if that is safe.

    It is safe while the remainders are at most 1, since floats then hold them to full accuracy.
    """
    unit = 1 << excess_bits(reach)
    if unit > 1 and rate * unit > 1:
        return tops, np.zeros(tops.shape), rate
    return (tops // unit).astype(np.int64), scaled(tops % unit, rate), rate * unit


def log_sum(logs: Floats) -> float:
    """log(sum(exp(logs))), with full relative accuracy when the result is near 0."""
    flat = logs.ravel()
    peak = int(flat.argmax())
    others = np.exp(flat - flat[peak])
    others[peak] = 0
    return float(flat[peak]) + math.log1p(others.sum())


def log_add(logs: Floats) -> Floats:
    """As `log_sum`, along the first axis. It overwrites its argument."""
    while (half := len(logs) // 2) > 0:
        # The same as np.logaddexp, which does not use vector instructions.
        smaller = np.minimum(logs[:half], logs[-half:])
        larger = np.maximum(logs[:half], logs[-half:], out=logs[:half])
        smaller -= larger
        larger += np.log1p(np.exp(smaller, out=smaller), out=smaller)
        logs = logs[:-half]
    return logs[0].copy()


def marginals_of(probabilities: Floats) -> Floats:
    """Each player's law, shape (N, q), from a joint law with one axis a player."""
    sizes = probabilities.shape
    marginals = np.zeros((len(sizes), max(sizes)))
    for player, size in enumerate(sizes):
        rows = probabilities.reshape(size, -1)
        marginals[player, :size] = rows.sum(axis=1)
        probabilities = rows.sum(axis=0)
    return marginals


@dataclass(frozen=True, eq=False)
class Optimum:
    value: int
    """The numerator of the maximum."""
    profile: Indices
    """One maximiser."""
    log_count: float

    @property
    def count(self) -> int | None:
        """The number of maximisers, or None if there are too many to count to the last digit."""
        if self.log_count > math.log(_LARGEST_COUNT):
            return None
        return round(math.exp(self.log_count))


class Law(ABC):
    method: str
    sizes: Indices
    denominator: int
    seconds: float
    """Roughly how long one beta takes on a typical core. It is predicted, never timed."""

    @property
    @abstractmethod
    def largest_term(self) -> int:
        """In numerators. It sets the scale of beta."""

    @cached_property
    def optimum(self) -> Optimum:
        return self._optimum()

    @abstractmethod
    def _optimum(self) -> Optimum: ...

    @abstractmethod
    def _log_mass(self, rate: Fraction) -> float:
        """The log mass, where `rate` is the positive exponent that one numerator is worth."""

    @abstractmethod
    def _marginals(self, rate: Fraction) -> Floats: ...

    def _rate(self, beta: float | Fraction) -> Fraction:
        return Fraction(beta) / self.denominator

    def log_mass(self, beta: float | Fraction) -> float:
        """Minus the logarithm of the probability of one maximiser."""
        log_profiles, rate = float(np.log(self.sizes).sum()), self._rate(beta)
        if rate == 0:
            return log_profiles
        # All other profiles fall short by 1 or more, and then together weigh less than any float.
        return self.optimum.log_count if rate > log_profiles + 750 else self._log_mass(rate)

    def marginals(self, beta: float | Fraction) -> Floats:
        """Entry [i, x] is the probability that player i plays action x."""
        sizes = self.sizes[:, None]
        if beta == 0:
            return (np.arange(sizes.max()) < sizes) / sizes
        weights = self._marginals(self._rate(beta))
        return weights / weights.sum(axis=1, keepdims=True)

    def log_z(self, beta: float | Fraction) -> float:
        return float(self._rate(beta) * self.optimum.value) + self.log_mass(beta)


class FactorLaw(Law):
    """The law of a potential that is a sum of tables."""

    def __init__(self, potential: FactorSum) -> None:
        self.potential = potential
        self.sizes, self.denominator = potential.sizes, potential.denominator

    @property
    def largest_term(self) -> int:
        return max(magnitude(batch.tables) for batch in self.potential.factors)
