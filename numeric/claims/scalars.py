"""The functions of one or two numbers, each with the points at which it is undefined."""

from collections.abc import Callable
from math import inf, isqrt

import numpy as np

from . import logic, numbers
from .layout import Array, fit
from .logic import Flaw, Value, comparison, unless_true, worst
from .numbers import ONE, ROUNDING, TINY, ZERO, Ball, Dual, Exact, Float, Number, choose, multiply

_LIBRARY_ERROR = 8 * ROUNDING
"""A generous bound on the relative error of numpy's exp and log, which is about one rounding."""
_MAX_EXPONENT = 1 << 40


def exp(x: Number) -> Number:
    if isinstance(x, Dual):
        value = exp(x.value)
        return Dual(value, multiply(value, x.slope), x.level)
    if isinstance(x, Exact) and not x.numerator.any():
        return ONE
    if isinstance(x, Float):
        return Float(np.exp(x.middle))
    x = numbers.ball(x)
    middle = np.exp(x.middle)
    # exp(r) - 1 <= 2r for r <= 1.
    error = (middle + TINY) * (2 * x.radius + _LIBRARY_ERROR) + TINY
    return Ball(middle, np.where(x.radius <= 1, error, inf))


def _log(x: Number) -> Number:
    if isinstance(x, Dual):
        return Dual(_log(x.value), multiply(numbers.reciprocal(x.value), x.slope), x.level)
    if isinstance(x, Float):
        return Float(np.log(x.middle))
    x = numbers.ball(x)
    middle, lowest = np.log(x.middle), x.middle - x.radius
    error = np.where(lowest > 0, x.radius / lowest + abs(middle) * _LIBRARY_ERROR, inf)
    return numbers.rounded(middle, error)


def log(x: Number) -> Value:
    return Value(_log(x), unless_true(comparison("gt", x, ZERO)))


def _sqrt(x: Number) -> Number:
    if isinstance(x, Dual):
        root = _sqrt(x.value)
        return Dual(root, multiply(numbers.reciprocal(numbers.add(root, root)), x.slope), x.level)
    if isinstance(x, Exact) and x.bound * x.denominator < 1 << 52:
        squares = np.maximum(x.numerator.astype(float), 0) * x.denominator
        roots = np.rint(np.sqrt(squares))
        if (roots * roots == squares).all():
            return Exact(roots, x.denominator, isqrt(x.bound * x.denominator) + 1)
    if isinstance(x, Float):
        return Float(np.sqrt(np.maximum(x.middle, 0)))
    x = numbers.ball(x)
    middle = np.sqrt(np.maximum(x.middle, 0))
    return numbers.rounded(middle, np.fmin(x.radius / middle, np.sqrt(x.radius)))


def _no_slope_at_zero(x: Number, *others: Number) -> Flaw:
    if not any(isinstance(each, Dual) for each in (x, *others)):
        return None
    return logic.unknown_where(~numbers.signs(x)[2])


def sqrt(x: Number) -> Value:
    return Value(_sqrt(x), worst([unless_true(comparison("ge", x, ZERO)), _no_slope_at_zero(x)]))


def divide(x: Number, y: Number) -> Value:
    return Value(multiply(x, numbers.reciprocal(y)), unless_true(comparison("ne", y, ZERO)))


def absolute(x: Number) -> Number:
    if isinstance(x, Dual):
        return larger(x, numbers.negate(x))
    return numbers.rearranged(x, abs)


def larger(x: Number, y: Number) -> Number:
    """At a corner, the slope is that of one side."""
    if isinstance(x, Dual) or isinstance(y, Dual):
        left, right = numbers.floats(x), numbers.floats(y)
        fit(left, right)
        return choose(left >= right, x, y)
    if numbers.any_float(x, y):
        left, right = numbers.floats(x), numbers.floats(y)
        fit(left, right)
        return Float(np.maximum(left, right))
    if isinstance(x, Exact) and isinstance(y, Exact):
        x, y = numbers.aligned(x, y)
        return Exact(np.maximum(x.numerator, y.numerator), x.denominator, max(x.bound, y.bound))
    x, y = numbers.ball(x), numbers.ball(y)
    return Ball(np.maximum(x.middle, y.middle), np.maximum(x.radius, y.radius))


def remainder(x: Number, y: Number) -> Value:
    if not (isinstance(x, Exact) and isinstance(y, Exact)):
        return logic.UNREAD
    x, y = numbers.aligned(x, y)
    nonzero = y.numerator != 0
    left = Exact(x.numerator % np.where(nonzero, y.numerator, 1), x.denominator, y.bound)
    return Value(left, unless_true(logic.sure(nonzero)))


def whole(x: Number) -> tuple[Exact, Array]:
    """The number where it is an integer, and the condition that it is one."""
    if isinstance(x, Dual) and numbers.any_float(numbers.primal(x)):
        x = numbers.primal(x)
    if isinstance(x, Float):
        nearest = np.nan_to_num(np.rint(x.middle)).clip(-_MAX_EXPONENT, _MAX_EXPONENT)
        is_whole = comparison("eq", x, Float(nearest))
        return numbers.integers(nearest, int(abs(nearest).max())), is_whole
    if not isinstance(x, Exact):
        return ZERO, logic.constant(logic.EITHER)
    if x.denominator == 1:
        return x, logic.constant(logic.TRUE)
    x, one = numbers.aligned(x, ONE)
    quotient, left = x.numerator // one.numerator, x.numerator % one.numerator
    return Exact(quotient, 1, x.bound // x.denominator + 1), logic.sure(left == 0)


def repeated(
    times: Callable[[Number, Number], Number], one: Number, base: Number, exponent: Exact
) -> Value:
    """Powers by repeated squaring, for whole exponents that are not negative."""
    in_reach = (exponent.numerator >= 0) & (exponent.numerator < _MAX_EXPONENT)
    remaining = np.where(in_reach, exponent.numerator, 0).astype(np.int64)
    result = one
    while remaining.any():
        if (odd := remaining & 1 == 1).any():
            further = base if result is one else times(result, base)
            result = further if odd.all() else choose(odd, further, result)
        if (remaining := remaining >> 1).any():
            base = times(base, base)
    return Value(result, logic.unknown_where(~in_reach))


def power(x: Number, y: Number) -> Value:
    exponent, is_whole = whole(y)
    if (is_whole == logic.TRUE).all():
        return _whole_power(x, exponent)
    if isinstance(y, Exact) and y.denominator == 2:
        root = sqrt(x)
        halves = _whole_power(root.data, Exact(y.numerator, 1, y.bound))
        real = Value(halves.data, worst([root.flaw, halves.flaw]))
    else:
        real = _real_power(x, y)
    if not isinstance(y, Exact):  # It may be whole, and then a negative base is fine.
        return Value(real.data, logic.unknown_where(~numbers.signs(x)[2]))
    return selected(is_whole, _whole_power(x, exponent), real)


def _whole_power(x: Number, exponent: Exact) -> Value:
    negative = exponent.numerator < 0
    if not negative.any():
        return repeated(multiply, ONE, x, exponent)
    inverse = divide(ONE, x)
    size = Exact(abs(exponent.numerator), 1, exponent.bound)
    result = repeated(multiply, ONE, choose(negative, inverse.data, x), size)
    return Value(result.data, worst([result.flaw, logic.flaw_where(negative, inverse.flaw)]))


def _real_power(x: Number, y: Number) -> Value:
    """x**y for an exponent that is not whole."""
    vanishes = numbers.signs(x)[1] & numbers.signs(y)[2]
    defined = logic.disjunction(logic.sure(vanishes), comparison("gt", x, ZERO))
    value = choose(vanishes, ZERO, exp(multiply(y, _log(x))))
    return Value(value, worst([unless_true(defined), _no_slope_at_zero(x, y)]))


def selected(test: Array, then: Value, otherwise: Value) -> Value:
    """`then if test else otherwise`, where only the chosen one needs to be defined."""
    first = test == logic.TRUE
    flaws = [
        logic.unless_answered(test),
        logic.flaw_where(first, then.flaw),
        logic.flaw_where(test == logic.FALSE, otherwise.flaw),
    ]
    return Value(choose(first, then.data, otherwise.data), worst(flaws))
