"""Expansions as t goes to infinity, in powers of t, of its logarithms and of exponentials.

Every step keeps a bound on what it leaves out, so a leading term is certain.
"""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key
from typing import Any

from . import functions, reals
from .reals import Exact

type Scale = int | Growth
"""A function that tends to infinity: n for the n-fold logarithm of t, or a growth g for e^g."""
type Growth = tuple[tuple[Scale, Exact], ...]
"""A product of powers of scales, the fastest scale first."""

FLAT: Growth = ()


class TooFewTerms(Exception):
    """All the terms that were kept have cancelled."""


def _logarithm(scale: Scale) -> Growth:
    return ((scale + 1, 1),) if isinstance(scale, int) else scale


def _compare_scales(x: Scale, y: Scale) -> int:
    if isinstance(x, int) and isinstance(y, int):
        return y - x
    return 0 if x == y else compare(_logarithm(x), _logarithm(y))


def _collected[T](pairs: Iterable[tuple[T, Any]], order: Any) -> Iterator[tuple[T, Exact]]:
    """From the fastest, with the numbers of equal ones added up, and zeros left out."""
    by_order = cmp_to_key(order)

    def key(pair: tuple[T, Any]) -> Any:
        return by_order(pair[0])

    for _, group in itertools.groupby(sorted(pairs, key=key, reverse=True), key):
        alike = list(group)
        if reals.sign(total := sum(number for _, number in alike)):
            yield alike[0][0], total


def _times(*growths: Growth) -> Growth:
    return tuple(_collected(itertools.chain(*growths), _compare_scales))


def _raised(growth: Growth, exponent: Exact) -> Growth:
    return tuple((scale, power * exponent) for scale, power in growth) if exponent else FLAT


def compare(x: Growth, y: Growth) -> int:
    """Positive if x grows faster than y, and zero if they are the same."""
    if len(x) == len(y) == 1 and x[0][0] == y[0][0]:
        return reals.sign(x[0][1] - y[0][1])
    ratio = next(_collected([*x, *_raised(y, -1)], _compare_scales), None)
    return reals.sign(ratio[1]) if ratio else 0


@dataclass(frozen=True)
class Series:
    """A sum of terms, the largest first, plus O(error)."""

    terms: tuple[tuple[Growth, Exact], ...]
    error: Growth | None
    length: int
    """The most terms that are kept."""

    def like(self, terms: Iterable[tuple[Growth, Exact]], *errors: Growth | None) -> Series:
        error = max((e for e in errors if e is not None), key=cmp_to_key(compare), default=None)
        kept: list[tuple[Growth, Exact]] = []
        for growth, coefficient in _collected(terms, compare):
            if error is not None and compare(growth, error) <= 0:
                break
            if len(kept) == self.length:
                return Series(tuple(kept), growth, self.length)
            kept.append((growth, coefficient))
        return Series(tuple(kept), error, self.length)

    def constant(self, number: Exact) -> Series:
        return self.like([(FLAT, number)])

    @property
    def bound(self) -> Growth | None:
        """The whole is O(bound). None if it is zero."""
        return self.terms[0][0] if self.terms else self.error

    def __add__(self, other: Series | int) -> Series:
        other = other if isinstance(other, Series) else self.constant(other)
        return self.like([*self.terms, *other.terms], self.error, other.error)

    def __mul__(self, other: Series | Exact) -> Series:
        other = other if isinstance(other, Series) else self.constant(other)
        pairs = itertools.product(self.terms, other.terms)
        crossed = ((self.error, other.bound), (other.error, self.bound))
        errors = (_times(x, y) for x, y in crossed if x is not None and y is not None)
        return self.like(((_times(g, h), x * y) for (g, x), (h, y) in pairs), *errors)

    __radd__, __rmul__ = __add__, __mul__

    def __rtruediv__(self, number: int) -> Series:
        return self.power(-1) * number

    def _factored(self) -> tuple[Growth, Exact, Series]:
        """g, c and a small ε, for which this is c·g·(1 + ε)."""
        if not self.terms:
            raise TooFewTerms
        (growth, coefficient), *rest = self.terms
        inverse = self.like([(_raised(growth, -1), reals.reciprocal(coefficient))])
        return growth, coefficient, Series(tuple(rest), self.error, self.length) * inverse

    def _taylor(self, coefficients: Iterable[Exact]) -> Series:
        """A power series at this small argument."""
        total = self.like([], self.bound and _raised(self.bound, self.length))
        power = self.constant(1)
        for coefficient in itertools.islice(coefficients, self.length):
            total, power = total + power * coefficient, power * self
        return total

    def power(self, exponent: int | Fraction) -> Series:
        if exponent == 1:
            return self
        if exponent == 2:
            return self * self
        growth, coefficient, small = self._factored()
        binomials = itertools.accumulate(
            itertools.count(), lambda c, k: c * (exponent - k) / (k + 1), initial=Fraction(1)
        )
        leading = _raised(growth, exponent), functions.power(coefficient, exponent)
        return small._taylor(binomials) * self.like([leading])

    def log(self) -> Series:
        growth, coefficient, small = self._factored()
        alternating = (Fraction(-((-1) ** k), k) if k else 0 for k in itertools.count())
        large = [(_logarithm(scale), power) for scale, power in growth]
        return small._taylor(alternating) + self.like([*large, (FLAT, functions.log(coefficient))])

    def exp(self) -> Series:
        if self.error is not None and compare(self.error, FLAT) >= 0:
            raise TooFewTerms
        large, level, small = [], 0, []
        for growth, coefficient in self.terms:
            if (size := compare(growth, FLAT)) > 0:
                large.append((_exponential(growth), coefficient))
            elif size == 0:
                level = coefficient
            else:
                small.append((growth, coefficient))
        factorials = (Fraction(1, math.factorial(k)) for k in itertools.count())
        leading = self.like([(_times(tuple(large)), functions.exp(level))])
        return Series(tuple(small), self.error, self.length)._taylor(factorials) * leading


def _exponential(growth: Growth) -> Scale:
    match growth:
        case [(int() as level, power)] if level and not reals.sign(power - 1):
            return level - 1
    return growth
