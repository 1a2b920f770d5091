"""What makes one graph better than another, decided exactly from their spectra.

S(β), the reciprocal of the success probability, falls with β from the number of profiles to the
number of maximisers. `Success` wants the least S at one β. `Threshold` wants the least β at which
S is down to 1 / (1 − δ).
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import expm1

import numpy as np
from flint import arb
from numpy.typing import NDArray

from ...symbolic.exact.reals import precision
from .exponential_sums import Interval, ball, same_root, sign_at, sign_between, signs
from .spectra import Spectra

Rows = NDArray[np.intp]

_HAIR = Fraction(1, 2**60)
_CLOSE_BITS = 1024
"""Roots that agree to this many more bits are tested for being equal."""


def log_score(spectra: Spectra, row: int, beta: Fraction) -> float:
    """log S(β), which is minus the logarithm of the success probability."""
    with precision(128):
        rate = ball(-beta / spectra.denominator)
        terms = [ways * (rate * gap).exp() for gap, ways in spectra.row(row).items()]
        return float((terms[0] - 1 + sum(terms[1:], arb(0))).log1p())


@dataclass(frozen=True)
class Success:
    """The highest success probability at β."""

    beta: Fraction

    def best(self, spectra: Spectra) -> Rows:
        """All rows that no other beats, in order."""
        return _least(spectra, np.arange(len(spectra)), self.beta)

    def bar(self, spectra: Spectra, row: int) -> tuple[Fraction, float] | None:
        """A β, and the S(β) − 1 above which a graph is worse than this one."""
        return self.beta, expm1(log_score(spectra, row, self.beta))


@dataclass(frozen=True)
class Threshold:
    """The lowest β at which the success probability reaches 1 − δ."""

    delta: Fraction

    def best(self, spectra: Spectra) -> Rows:
        """All rows that no other beats, in order. Rows that never reach 1 − δ tie for last."""
        rows = np.arange(len(spectra))
        reaching = rows[spectra.counts[:, 0] < -(-1 // (1 - self.delta))]
        if not len(reaching) or self._holds_at_zero(spectra):
            return rows
        # A row is among the best when no other has a lower S at its own root.
        leader = reaching[0]
        while True:
            root, tied = self.beta_min(spectra, leader), []
            assert root is not None
            rest = _least(spectra, reaching, root[1], nearby=True)
            while len(rest):
                equals, rest = _split_off(spectra, rest, rest[0])
                order = self._order(spectra, equals[0], leader, root)
                if order < 0:
                    leader = equals[0]
                    break
                tied += equals.tolist() if order == 0 else []
            else:
                return np.sort(tied)

    def bar(self, spectra: Spectra, row: int) -> tuple[Fraction, float] | None:
        """A β, and the S(β) − 1 above which a graph is worse than this one."""
        root = self.beta_min(spectra, row)
        if root is None or self._holds_at_zero(spectra):
            return None
        return root[1], float(self.delta / (1 - self.delta))

    def beta_min(self, spectra: Spectra, row: int) -> Interval | None:
        """A narrow interval around β_min, or None if no β is enough."""
        if self._holds_at_zero(spectra):
            return Fraction(0), Fraction(0)
        excess = self._excess(spectra, row)
        if excess[Fraction(0)] >= 0:
            return None
        guess = _newton(excess)
        low, high = guess * (1 - _HAIR), guess * (1 + _HAIR)
        return (
            (low, high) if sign_at(excess, low) > sign_at(excess, high) else signs(excess).roots[0]
        )

    def _holds_at_zero(self, spectra: Spectra) -> bool:
        return int(spectra.counts[0].sum()) * (1 - self.delta) <= 1

    def _excess(self, spectra: Spectra, row: int) -> dict[Fraction, Fraction]:
        terms = {x: Fraction(ways) for x, ways in spectra.terms(row).items()}
        terms[Fraction(0)] -= 1 / (1 - self.delta)
        return terms

    def _order(self, spectra: Spectra, rival: int, leader: int, root: Interval) -> int:
        """The sign of the rival's β_min less the leader's, which lies in `root`."""
        ours, lead = self._excess(spectra, leader), spectra.terms(rival, minus=leader)
        low, high = root
        for halvings in count() if lead else ():
            if sign := sign_between(lead, low, high):
                return sign
            if halvings == _CLOSE_BITS and same_root(ours, self._excess(spectra, rival)):
                break
            middle = (low + high) / 2
            low, high = (middle, high) if sign_at(ours, middle) > 0 else (low, middle)
        return 0


Objective = Success | Threshold


def _newton(excess: dict[Fraction, Fraction]) -> Fraction:
    """A guess at the root. The log of the decaying terms is convex, so no step overshoots."""
    with precision(128):
        goal = ball(-excess[Fraction(0)]).log()
        terms = [(ball(x), ball(c)) for x, c in excess.items() if x]
        beta = arb(0)
        for _ in range(50):
            weights = [c * (beta * x).exp() for x, c in terms]
            total = sum(weights, arb(0))
            slope = sum((x * weight for (x, _), weight in zip(terms, weights, strict=True)), arb(0))
            step = (goal - total.log()) * total / slope
            beta = (beta + step).mid()
            if not step > beta * ball(_HAIR):
                break
    mantissa, exponent = beta.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def _split_off(spectra: Spectra, rows: Rows, row: int) -> tuple[Rows, Rows]:
    same = (spectra.counts[rows] == spectra.counts[row]).all(axis=1)
    return rows[same], rows[~same]


def _least(spectra: Spectra, rows: Rows, beta: Fraction, *, nearby: bool = False) -> Rows:
    """The rows of least S(β). At a rational β > 0, rows tie only if their counts are the same.

    With `nearby`, the rows that may be least at some β within a factor 1 ± 2⁻⁵⁸ of this one. Such
    a change moves no weight of 56 bits by as much as 1.
    """
    bits = 56
    while beta and len(rows) > 1:
        # Shared terms drop out, so a huge β needs no more digits than a modest one.
        excess = spectra.counts[rows] - spectra.counts[rows[0]]
        differing = excess.any(axis=0)
        if not differing.any():
            break
        gaps = spectra.gaps[differing].tolist()
        with precision(bits + 64):
            rate, one = ball(-beta / spectra.denominator), arb(2) ** bits
            balls = (one * (rate * (gap - gaps[0])).exp() for gap in gaps)
            weights = [int(weight.mid().floor().unique_fmpz() or 0) for weight in balls]
        kept = _near_least(excess[:, differing], weights, bits)
        if len(kept) == len(rows):
            if nearby:
                break
            bits *= 2
        rows = rows[kept]
    return rows


def _near_least(excess: NDArray[np.int64], weights: list[int], bits: int) -> Rows:
    """The rows whose product with some weights, each within 2 of those given, may be the least.

    The products are built a few digits at a time, and a row leaves once it cannot catch up.
    """
    slack = 6 * int(abs(excess).sum(axis=1).max())
    step = max(61 - slack.bit_length(), 1) if excess.dtype != object else bits + 1
    kept = np.arange(len(excess))
    lead = np.zeros(len(excess), excess.dtype)
    for shift in range(bits // step * step, -1, -step):
        digits = np.array([weight >> shift & (1 << step) - 1 for weight in weights], excess.dtype)
        lead = (lead << step) + excess[kept] @ digits
        lead -= lead.min()
        kept, lead = kept[lead <= slack], lead[lead <= slack]
    return kept
