"""Numbers made with exp, log and roots, as rational combinations of products of atoms.

Logarithms and roots of rationals are split over primes, and exponents are collected, so the usual
ties, such as log 4 - log 2 = log 2, are seen exactly. Other signs come from ball arithmetic. A ball
that still holds 0 decides nothing, and the game is refused.
"""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any

from ....errors import InputError, TooLargeError
from ..views import UNDECIDED

if TYPE_CHECKING:
    from flint import arb

Rational = int | Fraction
Atom = tuple[str, Any]
"""("exp", monomial), ("log", number) or ("base", number), where the number is positive."""
Monomial = frozenset[tuple[Atom, Rational]]
"""Atoms with their powers."""

_UNIT: Monomial = frozenset()
_MAX_BITS = 2**14
_MAX_TERMS = 10_000
_BITS = 256
_BIT_STEP = 64
_TAIL_BITS = 96


@dataclass(frozen=True)
class Irrational:
    terms: frozenset[tuple[Monomial, Rational]]

    def __add__(self, other: Real) -> Real:
        return _collect([*self.terms, *_terms(other)])

    def __mul__(self, other: Real) -> Real:
        if len(self.terms) * len(_terms(other)) > _MAX_TERMS:
            raise TooLargeError(f"A payoff expands to more than {_MAX_TERMS:,} irrational terms.")
        pairs = ((x, c, y, d) for x, c in self.terms for y, d in _terms(other))
        return _collect(_term([*x, *y], c * d) for x, c, y, d in pairs)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Real:
        return self * -1

    @cached_property
    def sign(self) -> int:
        from flint import ctx

        for bits in (64, 1024, _MAX_BITS):
            with ctx.workprec(bits):
                ball = _ball(self)
                if ball > 0 or ball < 0:
                    return 1 if ball > 0 else -1
        raise InputError(UNDECIDED)


Real = Rational | Irrational


def sign(x: Real) -> int:
    return x.sign if isinstance(x, Irrational) else (x > 0) - (x < 0)


def _terms(x: Real) -> frozenset[tuple[Monomial, Rational]]:
    return x.terms if isinstance(x, Irrational) else frozenset([(_UNIT, x)])


def _collect(terms: Iterable[tuple[Monomial, Rational]]) -> Real:
    total: dict[Monomial, Rational] = {}
    for monomial, coefficient in terms:
        total[monomial] = total.get(monomial, 0) + coefficient
    kept = frozenset(term for term in total.items() if term[1])
    return Irrational(kept) if any(monomial for monomial, _ in kept) else total.get(_UNIT, 0)


def _term(powers: Iterable[tuple[Atom, Rational]], factor: Rational) -> tuple[Monomial, Rational]:
    total: dict[Atom, Rational] = {}
    for atom, exponent in powers:
        total[atom] = total.get(atom, 0) + exponent
    for (kind, base), exponent in total.items():
        if kind == "base" and isinstance(base, int):
            factor *= _rational_power(base, math.floor(exponent))
            total[kind, base] = exponent % 1
    return frozenset(power for power in total.items() if power[1]), factor


def _atom(kind: str, argument: Any) -> Real:
    return _collect([_term([((kind, argument), 1)], 1)])


def exp(x: Real) -> Real:
    def power(monomial: Monomial, coefficient: Rational) -> tuple[Atom, Rational]:
        match list(monomial):
            case [(("log", base), 1)]:
                return ("base", base), coefficient
        return ("exp", monomial), coefficient

    return _collect([_term((power(*term) for term in _terms(x)), 1)])


def log(x: Real) -> Real:
    """The logarithm of a positive number."""
    (monomial, coefficient), *more = _terms(x)
    if more or any(kind == "log" for (kind, _), _ in monomial):
        return _atom("log", x)
    total = _log_whole(coefficient.numerator) + -_log_whole(coefficient.denominator)
    for (kind, argument), exponent in monomial:
        total += (_collect([(argument, 1)]) if kind == "exp" else log(argument)) * exponent
    return total


def _log_whole(number: int) -> Real:
    from flint import fmpz

    primes = fmpz(number).factor() if number < 2**128 else [(number, 1)]
    return sum(_atom("log", int(prime)) * int(times) for prime, times in primes)


def _rational_power(x: Rational, exponent: int) -> Fraction:
    if (max(abs(x.numerator), x.denominator).bit_length() - 1) * abs(exponent) > 4 * _MAX_BITS:
        raise TooLargeError("A power in the payoff has more than about 20,000 digits.")
    return Fraction(x) ** exponent


def whole_power(x: Real, exponent: int) -> Real:
    """A power of a number that is not 0."""
    if not isinstance(x, Irrational):
        return _rational_power(x, exponent)
    (monomial, coefficient), *more = x.terms
    if not more:
        powers = ((atom, power * exponent) for atom, power in monomial)
        return _collect([_term(powers, 1)]) * whole_power(coefficient, exponent)
    if 0 <= exponent <= 64:
        return reduce(lambda product, _: product * x, range(exponent), 1)
    return exp(log(x * x.sign) * exponent) * x.sign ** (exponent % 2)


def _ball(x: Real) -> arb:
    from flint import arb

    if isinstance(x, Irrational):
        return sum((_monomial_ball(m) * _ball(c) for m, c in x.terms), arb(0))
    return arb(x.numerator) / x.denominator


def _monomial_ball(monomial: Monomial) -> arb:
    product = _ball(1)
    for (kind, argument), exponent in monomial:
        if kind == "exp":
            product *= (_monomial_ball(argument) * _ball(exponent)).exp()
        elif kind == "log":
            product *= _ball(argument).log() ** int(exponent)
        else:
            product *= _ball(argument) ** _ball(exponent)
    return product


def rounded(values: Sequence[Real]) -> tuple[list[Rational], Fraction]:
    """Rationals close to the values, and a bound on the error.

    Each monomial is rounded once, so every linear relation among the values still holds exactly.
    Its last 96 bits are pseudo-random, so that no other relation appears by accident. They follow
    from the others, so that one payoff on two graphs is rounded alike.
    """
    irrational = [value for value in values if isinstance(value, Irrational)]
    if not irrational:
        return [value for value in values if not isinstance(value, Irrational)], Fraction(0)
    from flint import ctx

    monomials = {monomial for value in irrational for monomial, _ in value.terms if monomial}
    with ctx.workprec(_MAX_BITS):
        sizes = (abs(float(abs(_monomial_ball(m)).log())) for m in monomials)
        extra = max(size / math.log(2) if size < _MAX_BITS else math.inf for size in sizes)
    if extra > _MAX_BITS / 2:
        raise TooLargeError("A payoff has a factor above 10^2400 or below 10^-2400 in size.")
    bits = _BITS + _BIT_STEP * (1 + int(extra) // _BIT_STEP)
    nearest: dict[Monomial, Rational] = {_UNIT: 1}
    with ctx.workprec(3 * bits):
        scaled = {monomial: _monomial_ball(monomial) * 2**bits for monomial in monomials}
        if not all(ball.rad() < 1 for ball in scaled.values()):
            raise InputError(UNDECIDED)
        floors = {m: int(ball.mid().floor().unique_fmpz()) for m, ball in scaled.items()}
    tails = {floor: random.Random(floor) for floor in floors.values()}
    for monomial, floor in floors.items():
        tail = Fraction(tails[floor].getrandbits(_TAIL_BITS), 2**_TAIL_BITS)
        nearest[monomial] = (floor + tail) / 2**bits
    weight = max(sum(abs(c) for m, c in value.terms if m) for value in irrational)
    close = [sum(nearest[m] * c for m, c in _terms(value)) for value in values]
    return close, Fraction(3 * weight, 2**bits)
