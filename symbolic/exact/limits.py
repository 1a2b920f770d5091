"""Limits at +infinity, by the leading term of an asymptotic expansion."""

import itertools
import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from . import reals
from .algebraic import Radical
from .asymptotics import FLAT, Series, TooFewTerms, compare
from .failures import Undecided, Undefined
from .functions import Exp, Log
from .reals import Atom, Exact, Probe, Terms

_LENGTHS = (1, 2, 4, 8, 12)


class Solved(Atom):
    """A positive number that varies under a limit, and is found by arithmetic on expansions."""

    positive = True

    def __init__(
        self, solve: Callable[[Callable[[Exact], Series]], Series], probes: frozenset[Probe]
    ) -> None:
        self.solve, self._probes = solve, probes

    def probes(self) -> frozenset[Probe]:
        return self._probes

    def ball(self, exponent: Fraction) -> None:
        raise Undecided("a bound real variable has no one value here")


class _Expansion:
    def __init__(self, far: Far, length: int) -> None:
        self._far, self._zero = far, Series((), None, length)
        self._power = cache(self._new_power)

    def __call__(self, number: Exact) -> Series:
        top, bottom = reals.parts(number)
        return self.sum(top) if bottom == reals.ONE else self.sum(top) * self.sum(bottom).power(-1)

    def sum(self, terms: Terms) -> Series:
        products = []
        for monomial, coefficient in terms.items():
            moving = {power for power in monomial if self._far in power[0].probes()}
            constant = self._zero.constant(reals.quotient({monomial - moving: coefficient}))
            products.append(math.prod(itertools.starmap(self._power, moving), start=constant))
        every = (term for product in products for term in product.terms)
        return self._zero.like(every, *(product.error for product in products))

    def _new_power(self, atom: Atom, exponent: Fraction) -> Series:
        match atom:
            case Exp():
                return (self(atom.argument) * exponent).exp()
            case Log():
                return self(atom.argument).log().power(exponent)
            case Radical():
                return self(atom.argument).power(exponent)
            case Solved():
                return atom.solve(self).power(exponent)
            case Far():
                return self._zero.like([(((0, exponent),), 1)])
        raise Undecided("a limit of more than powers, exponentials and logarithms")


class Far(Probe):
    """A variable that is larger than any number it is compared with."""

    positive = invertible = True

    def settled[T](self, read: Callable[[_Expansion], T]) -> T:
        """What is read from the shortest expansion that is long enough."""
        for length in _LENGTHS:
            try:
                return read(_Expansion(self, length))
            except TooFewTerms:
                continue
        raise Undecided(f"a limit in which the first {_LENGTHS[-1]} terms cancel")

    def sign(self, terms: Terms) -> int:
        def leading_sign(expansion: _Expansion) -> int:
            series = expansion.sum(terms)
            if not series.terms and series.error is not None:
                raise TooFewTerms
            return reals.sign(series.terms[0][1]) if series.terms else 0

        return self.settled(leading_sign)


def _limit(series: Series) -> Exact:
    if series.bound is None or (size := compare(series.bound, FLAT)) < 0:
        return 0
    if not series.terms:
        raise TooFewTerms
    if size:
        raise Undefined("a limit that is infinite")
    return series.terms[0][1]


def limit_at_infinity(function: Callable[[Exact], Exact]) -> Exact:
    far = Far()
    value = function(reals.of_atom(far))
    return far.settled(lambda expansion: _limit(expansion(value)))
