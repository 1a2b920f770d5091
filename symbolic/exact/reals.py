"""Exact real numbers beyond the rationals.

A `Real` is a quotient of two sums of monomials in atoms such as e^x, log 2 and 3^(1/2). Equal
exponents are collected, so a sum without terms is zero for certain. Any other sign is read from a
ball that excludes zero. If none does, only an identity of algebraic numbers decides it.
"""

import itertools
import math
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property, cmp_to_key
from typing import Any

import flint

from .failures import Undecided, Undefined

MAX_PRODUCTS = 2_000_000
_EXPANDED_PRODUCTS = 5_000
PRECISIONS = (64, 256, 1024, 8192, 32768)


_PRECISION_LOCK = threading.RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Work with balls at this precision. FLINT has one for the process, so threads take turns."""
    with _PRECISION_LOCK, flint.ctx.workprec(bits):
        yield


class Atom:
    """A number that the arithmetic treats as a letter."""

    positive = False
    invertible = False
    """Whether a monomial may hold a negative power of it."""

    def lowered(self, exponent: Fraction) -> tuple[Fraction, Terms] | None:
        """If this power can be written as a lower one times a sum, that exponent and that sum."""
        return None

    def cancels(self, terms: Terms) -> bool:
        """Whether relations among atoms of its kind show this sum to be zero."""
        return False

    def probes(self) -> frozenset[Probe]:
        return frozenset()

    def ball(self, exponent: Fraction) -> Any:
        """A ball around this power of the atom, at the working precision."""
        raise NotImplementedError


@dataclass(frozen=True)
class FunctionAtom(Atom):
    """A function of one exact number."""

    argument: Exact = field(compare=False)
    key: object = field(init=False)

    def __post_init__(self) -> None:
        argument = self.argument
        object.__setattr__(self, "key", argument.key if isinstance(argument, Real) else argument)

    def probes(self) -> frozenset[Probe]:
        return self.argument.probes if isinstance(self.argument, Real) else frozenset()


class Probe(Atom):
    """A bound variable, which answers for the sign of any sum that holds it."""

    _serials = itertools.count()

    def __init__(self) -> None:
        self.serial = next(self._serials)

    def probes(self) -> frozenset[Probe]:
        return frozenset([self])

    def sign(self, terms: Terms) -> int:
        raise NotImplementedError

    def ball(self, exponent: Fraction) -> Any:
        raise Undecided("a bound real variable has no one value here")


class Enclosed(Atom):
    """A number that is known only through balls around it."""

    def __init__(self, enclose: Callable[[], Any]) -> None:
        self.enclose = cache(lambda bits: enclose())

    def ball(self, exponent: Fraction) -> Any:
        # FLINT's `**` gives up on a ball around zero.
        return math.prod([self.enclose(flint.ctx.prec)] * int(exponent))


Monomial = frozenset[tuple[Atom, Fraction]]
Terms = Mapping[Monomial, Fraction]
UNIT: Monomial = frozenset()
ONE: Terms = {UNIT: Fraction(1)}


def _accumulate(total: dict[Monomial, Fraction], terms: Terms) -> dict[Monomial, Fraction]:
    for monomial, coefficient in terms.items():
        total[monomial] = total.get(monomial, 0) + coefficient
        if not total[monomial]:
            del total[monomial]
    return total


def reduced(powers: dict[Atom, Fraction], coefficient: Fraction) -> Terms:
    """A product of powers, with each atom's relation applied."""
    for atom, exponent in powers.items():
        if lower := atom.lowered(exponent):
            return _product(reduced({**powers, atom: lower[0]}, coefficient), lower[1])
    return {frozenset(power for power in powers.items() if power[1]): coefficient}


def _product(left: Terms, right: Terms) -> Terms:
    if ONE in (left, right):
        return right if left == ONE else left
    if len(left) * len(right) > MAX_PRODUCTS:
        raise Undecided("an exact sum of exponentials grows too long")
    total: dict[Monomial, Fraction] = {}
    for (first, x), (second, y) in itertools.product(left.items(), right.items()):
        powers = dict(first)
        for atom, exponent in second:
            powers[atom] = powers.get(atom, 0) + exponent
        _accumulate(total, reduced(powers, x * y))
    return total


def rational_ball(number: Fraction | int) -> Any:
    return flint.arb(flint.fmpq(number.numerator, number.denominator))


def _terms_ball(terms: Terms) -> Any:
    total: Any = flint.arb(0)
    for monomial, coefficient in terms.items():
        term = rational_ball(coefficient)
        for atom, exponent in monomial:
            term *= atom.ball(exponent)
        total += term
    return total


def _probes(terms: Terms) -> frozenset[Probe]:
    return frozenset(probe for monomial in terms for atom, _ in monomial for probe in atom.probes())


def tightening(enclose: Callable[[], Any]) -> Iterator[Any]:
    """Ever smaller balls around a number. Running out of them leaves the question undecided."""
    for bits in PRECISIONS:
        with precision(bits):
            ball = enclose()
        yield ball
    raise Undecided("two irrational numbers agree to thousands of digits, yet may differ")


def terms_sign(terms: Terms) -> int:
    signs = {1 if coefficient > 0 else -1 for coefficient in terms.values()}
    if len(signs) <= 1 and all(atom.positive for monomial in terms for atom, _ in monomial):
        return sum(signs)
    if probes := _probes(terms):
        return max(probes, key=lambda probe: probe.serial).sign(terms)
    for attempt, ball in enumerate(tightening(lambda: _terms_ball(terms))):
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
        if attempt == 1 and _cancels(terms):
            break
    return 0


def _cancels(terms: Terms) -> bool:
    kinds = {type(atom).cancels: atom for monomial in terms for atom, _ in monomial}
    with suppress(Undecided):  # A smaller ball may still settle it.
        return any(atom.cancels(terms) for atom in kinds.values())
    return False


class Real:
    """A number that is not known to be rational. Compare with `sign`: `==` is identity."""

    def __init__(self, numerator: Terms, denominator: Terms = ONE) -> None:
        self.numerator, self.denominator = numerator, denominator

    @cached_property
    def key(self) -> object:
        """Equal for two numbers that are written alike."""
        return frozenset(self.numerator.items()), frozenset(self.denominator.items())

    @cached_property
    def probes(self) -> frozenset[Probe]:
        return _probes(self.numerator) | _probes(self.denominator)

    def __add__(self, other: Exact) -> Exact:
        if not isinstance(other, Exact):
            return NotImplemented
        top, bottom = parts(other)
        if bottom == self.denominator:
            return quotient(_accumulate(dict(self.numerator), top), bottom)
        if self._too_long_with(other):
            return of_atom(Enclosed(lambda: ball(self) + ball(other)))
        mine, theirs = _product(self.numerator, bottom), _product(top, self.denominator)
        return quotient(_accumulate(dict(mine), theirs), _product(self.denominator, bottom))

    def __mul__(self, other: Exact) -> Exact:
        if not isinstance(other, Exact):
            return NotImplemented
        top, bottom = parts(other)
        if top == self.denominator:
            return quotient(self.numerator, bottom)
        if bottom == self.numerator:
            return quotient(top, self.denominator)
        if self._too_long_with(other):
            return of_atom(Enclosed(lambda: ball(self) * ball(other)))
        return quotient(_product(self.numerator, top), _product(self.denominator, bottom))

    def _too_long_with(self, other: Exact) -> bool:
        """Whether to give up on showing an equality, and keep only what shows an inequality."""
        lengths = [max(map(len, parts(number))) for number in (self, other)]
        long = min(lengths) > 1 and math.prod(lengths) > _EXPANDED_PRODUCTS
        return long and isinstance(other, Real) and not (self.probes or other.probes)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Real:
        return Real(
            {m: -coefficient for m, coefficient in self.numerator.items()}, self.denominator
        )

    def __sub__(self, other: Exact) -> Exact:
        return self + -other

    def __rsub__(self, other: Exact) -> Exact:
        return -self + other


Exact = int | Fraction | Real


def parts(number: Exact) -> tuple[Terms, Terms]:
    if isinstance(number, Real):
        return number.numerator, number.denominator
    return ({UNIT: Fraction(number)} if number else {}), ONE


def quotient(top: Terms, bottom: Terms = ONE) -> Exact:
    """The quotient of two sums, the second known not to be zero; a rational where that is plain."""
    if not top:
        return 0
    monomial, coefficient = next(iter(bottom.items()))
    if top.keys() == bottom.keys():
        ratio = top[monomial] / coefficient
        if all(top[m] == ratio * bottom[m] for m in bottom):
            return ratio
    if bottom != ONE and len(bottom) == 1 and all(atom.invertible for atom, _ in monomial):
        inverse = {frozenset((atom, -exponent) for atom, exponent in monomial): 1 / coefficient}
        return quotient(_product(top, inverse))
    return Real(top, bottom)


def of_atom(atom: Atom, exponent: Fraction = Fraction(1)) -> Exact:
    return quotient(reduced({atom: exponent}, Fraction(1)))


def sign(number: Exact) -> int:
    if isinstance(number, Real):
        return terms_sign(number.numerator) * terms_sign(number.denominator)
    return (number > 0) - (number < 0)


def _order(x: Exact, y: Exact) -> int:
    return sign(x - y)


BY_SIZE = cmp_to_key(_order)


def reciprocal(number: Exact) -> Exact:
    if not sign(number):
        raise Undefined("a division by zero")
    if isinstance(number, Real):
        return quotient(number.denominator, number.numerator)
    return Fraction(number.denominator, number.numerator)


def ball(number: Exact) -> Any:
    """A ball around the number, at the working precision."""
    top, bottom = parts(number)
    return _terms_ball(top) / _terms_ball(bottom)


def floor(number: Exact) -> int:
    if not isinstance(number, Real):
        return number.numerator // number.denominator
    near = next(each for each in tightening(lambda: ball(number)) if each.rad() < 0.25)
    mantissa, exponent = near.mid().man_exp()
    if exponent < -PRECISIONS[-1] * 2:
        guess = 0
    else:
        guess = round(int(mantissa) * Fraction(2) ** int(exponent))
    return guess if sign(number - guess) >= 0 else guess - 1
