"""Arithmetic that carries a derivative along: x + x'ε with ε² = 0, one ε for each `diff`."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from . import functions, reals
from .failures import Undecided, Undefined
from .reals import Exact

_tags = itertools.count()


@dataclass(frozen=True, eq=False)
class Dual:
    """`value` and `slope` hold only the variables of outer `diff`s, whose tags are lower."""

    tag: int
    value: Scalar
    slope: Scalar

    def __add__(self, other: Scalar) -> Dual:
        tag, (x, dx), (y, dy) = _aligned(self, other)
        return Dual(tag, x + y, dx + dy)

    def __mul__(self, other: Scalar) -> Dual:
        tag, (x, dx), (y, dy) = _aligned(self, other)
        return Dual(tag, x * y, x * dy + dx * y)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Dual:
        return self * -1

    def __sub__(self, other: Scalar) -> Dual:
        return self + -other

    def __rsub__(self, other: Scalar) -> Dual:
        return -self + other


Scalar = Exact | Dual


def _split(number: Scalar, tag: int) -> tuple[Scalar, Scalar]:
    if isinstance(number, Dual) and number.tag == tag:
        return number.value, number.slope
    return number, 0


def _aligned(x: Dual, y: Scalar) -> tuple[int, tuple[Scalar, Scalar], tuple[Scalar, Scalar]]:
    tag = max(x.tag, y.tag) if isinstance(y, Dual) else x.tag
    return tag, _split(x, tag), _split(y, tag)


def derivative_at_zero(function: Callable[[Scalar], Scalar]) -> Scalar:
    tag = next(_tags)
    return _split(function(Dual(tag, 0, 1)), tag)[1]


def fixed(number: Scalar) -> Exact:
    """The number, which must not vary under a `diff`."""
    if isinstance(number, Dual):
        raise Undecided("`diff` passes through a condition, `abs`, `max` or a `function`")
    return number


def vanishes(number: Scalar) -> bool:
    """Whether the number is zero, and so is each derivative that it carries."""
    if isinstance(number, Dual):
        return vanishes(number.value) and vanishes(number.slope)
    return not reals.sign(number)


def plain(number: Scalar) -> Exact:
    return plain(number.value) if isinstance(number, Dual) else number


def reciprocal(x: Scalar) -> Scalar:
    if not isinstance(x, Dual):
        return reals.reciprocal(x)
    inverse = reciprocal(x.value)
    return Dual(x.tag, inverse, -x.slope * inverse * inverse)


def exp(x: Scalar) -> Scalar:
    if not isinstance(x, Dual):
        return functions.exp(x)
    value = exp(x.value)
    return Dual(x.tag, value, value * x.slope)


def log(x: Scalar) -> Scalar:
    if not isinstance(x, Dual):
        return functions.log(x)
    return Dual(x.tag, log(x.value), x.slope * reciprocal(x.value))


def power(base: Scalar, exponent: Scalar) -> Scalar:
    if not isinstance(base, Dual) and not isinstance(exponent, Dual):
        return functions.power(base, exponent)
    if (
        isinstance(base, Dual)
        and isinstance(exponent, int | Fraction)
        and exponent.denominator == 1
    ):
        slope = exponent * power(base.value, exponent - 1) * base.slope if exponent else 0
        return Dual(base.tag, power(base.value, exponent), slope)
    if reals.sign(plain(base)) <= 0:
        functions.power(plain(base), plain(exponent))  # Undefined, if the power itself is.
        crosses_zero = isinstance(base, Dual) and reals.sign(plain(base.slope))
        if crosses_zero and isinstance(exponent, Fraction):
            raise Undefined("a derivative of a root at zero")
        raise Undecided("`diff` meets a power at the edge of its domain")
    return exp(exponent * log(base))
