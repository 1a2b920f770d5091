"""Exponentials, logarithms and powers of exact reals."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import flint

from . import reals
from .algebraic import Radical, real_roots
from .failures import Undecided, Undefined
from .reals import ONE, Exact, FunctionAtom, Monomial, Real, Terms, of_atom, sign
from .values import Algebraic

MAX_POWER_BITS = 20_000_000
_FACTORED_BITS = 100


class Exp(FunctionAtom):
    positive = invertible = True

    def ball(self, exponent: Fraction) -> Any:
        return (reals.ball(self.argument) * reals.rational_ball(exponent)).exp()


class Log(FunctionAtom):
    def ball(self, exponent: Fraction) -> Any:
        return reals.ball(self.argument).log() ** int(exponent)


def algebraic(number: Algebraic) -> Exact | None:
    """The number, or None unless its interval holds exactly one root."""
    roots = real_roots(reversed(number.poly))
    inside = [r for r in roots if sign(r - number.low) >= 0 and sign(number.high - r) >= 0]
    return inside[0] if len(inside) == 1 else None


def _factors(number: Fraction) -> Iterable[tuple[int, int]]:
    """Bases and exponents whose product is the number. A huge base may be composite."""
    for whole, direction in ((number.numerator, 1), (number.denominator, -1)):
        integer: Any = flint.fmpz(whole)
        small = whole.bit_length() <= _FACTORED_BITS
        for base, count in integer.factor() if small else integer.factor_smooth():
            yield int(base), direction * int(count)


def _positive_monomial(terms: Terms) -> tuple[Monomial, Fraction] | None:
    monomial, coefficient = next(iter(terms.items()))
    return (
        (monomial, coefficient)
        if len(terms) == 1 and all(a.positive for a, _ in monomial)
        else None
    )


def _positive_parts(number: Exact) -> list[Terms]:
    """Two positive sums whose quotient is this positive number."""
    top, bottom = reals.parts(number)
    if reals.terms_sign(bottom) > 0:
        return [top, bottom]
    return [(-Real(top)).numerator, (-Real(bottom)).numerator]


def exp(number: Exact) -> Exact:
    top, bottom = reals.parts(number)
    if bottom != ONE:
        return of_atom(Exp(number))
    result: Exact = 1
    for monomial, coefficient in top.items():
        match list(monomial):
            case [(Log(argument), 1)]:
                result *= power(argument, coefficient)
            case _:
                result *= of_atom(Exp(reals.quotient({monomial: Fraction(1)})), coefficient)
    return result


def _log_of_sum(terms: Terms) -> Exact:
    single = _positive_monomial(terms)
    if not single:
        return of_atom(Log(Real(terms)))
    total = sum(count * of_atom(Log(base)) for base, count in _factors(single[1]))
    for atom, exponent in single[0]:
        if isinstance(atom, Exp):
            total += exponent * atom.argument
        elif isinstance(atom, Radical):
            total += exponent * log(atom.argument)
        else:
            total += exponent * of_atom(Log(of_atom(atom)))
    return total


def log(number: Exact) -> Exact:
    if sign(number) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    top, bottom = _positive_parts(number)
    return _log_of_sum(top) - _log_of_sum(bottom)


def _whole_power(base: Exact, exponent: int) -> Exact:
    if exponent < 0:
        return _whole_power(reals.reciprocal(base), -exponent)
    if not isinstance(base, Real):
        size = max(base.numerator.bit_length(), base.denominator.bit_length()) - 1
        if size * exponent > MAX_POWER_BITS:
            raise Undecided("a power has millions of digits")
        return base**exponent
    if exponent > MAX_POWER_BITS:
        raise Undecided("a power has millions of digits")
    if exponent <= 1:
        return base if exponent else 1
    half = _whole_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def _radical(base: Exact, exponent: Fraction) -> Exact:
    whole = math.floor(exponent)
    return _whole_power(base, whole) * of_atom(Radical(base), exponent - whole)


def _root_of_sum(terms: Terms, exponent: Fraction) -> Exact:
    single = _positive_monomial(terms)
    if not single:
        return _radical(Real(terms), exponent)
    result: Exact = 1
    for base, count in _factors(single[1]):
        result *= _radical(base, count * exponent)
    for atom, inner in single[0]:
        if isinstance(atom, Radical):
            result *= _radical(atom.argument, inner * exponent)
        else:
            result *= of_atom(atom, inner * exponent)
    return result


def power(base: Exact, exponent: Exact) -> Exact:
    if not isinstance(exponent, Real) and exponent.denominator == 1:
        return _whole_power(base, exponent.numerator)
    if sign(base) == 0:
        if sign(exponent) < 0:
            raise Undefined("a division by zero")
        return 0 if sign(exponent) else 1
    if sign(base) < 0:
        if not sign(exponent - (whole := reals.floor(exponent))):
            return _whole_power(base, whole)
        raise Undefined("a fractional power of a negative number")
    if isinstance(exponent, Real):
        return exp(exponent * log(base))
    top, bottom = _positive_parts(base)
    return _root_of_sum(top, Fraction(exponent)) * _root_of_sum(bottom, -Fraction(exponent))
