"""Arrays of real numbers that never lose track of what is known.

A rational array is `Exact`: integers over one denominator. The integers are held in floats while a
bound on them shows that no operation can round, and in Python's own integers beyond. An irrational
one is a `Ball`: a middle and a radius that covers every rounding error. A `Dual` carries a
derivative along. Where an operation is undefined its result is arbitrary, and the caller marks it.

A `Float` is the exception: a bare approximation, for searches that only propose points. What a
condition says of one is likely, never sure.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import gcd, inf, lcm, prod

import numpy as np

from .layout import POINT, Array, contracted, fit, gather, length, summed

ROUNDING = 2.0**-52
"""Twice the relative error of one operation, which leaves room for the errors of the radii."""
TINY = 2.0**-1000
"""More than any error of underflow."""
TOLERANCE = 1e-9
"""Values of `Float` that agree to this share of their size, or of 1, count as equal."""
_WHOLE_FLOATS = 1 << 53
_MAX_BITS = 30_000
_MAX_ARRAY_BITS = 1 << 29


@dataclass(frozen=True, slots=True)
class Exact:
    numerator: Array
    denominator: int
    bound: int
    """At least 1, and at least the size of every numerator."""


@dataclass(frozen=True, slots=True)
class Ball:
    middle: Array
    radius: Array
    """Of the same shape. Where it is infinite or NaN, nothing is known."""


@dataclass(frozen=True, slots=True)
class Float:
    middle: Array


@dataclass(frozen=True, slots=True)
class Dual:
    value: Number
    slope: Number
    level: int
    """Which derivative this is. The parts hold only derivatives of lower levels."""


Plain = Exact | Ball | Float
Number = Plain | Dual
Axes = Sequence[tuple[int, int]]
"""Each axis, with the number of terms along it."""


def rationals(values: Sequence[Fraction | int], shape: tuple[int, ...] = POINT) -> Exact:
    denominator = lcm(*(value.denominator for value in values))
    numerators = [value.numerator * (denominator // value.denominator) for value in values]
    bound = max(1, *map(abs, numerators))
    array = np.array(numerators, float if bound < _WHOLE_FLOATS else object)
    return Exact(array.reshape(shape), denominator, bound)


def integers(array: Array, bound: int = 1) -> Exact:
    return Exact(array.astype(float, copy=False), 1, max(bound, 1))


ZERO, ONE = rationals([0]), rationals([1])


def primal(x: Number) -> Plain:
    return primal(x.value) if isinstance(x, Dual) else x


def floats(x: Number) -> Array:
    """The nearest floats, with nothing known of their error."""
    x = primal(x)
    if isinstance(x, Exact) and x.numerator.dtype != object and x.denominator < _WHOLE_FLOATS:
        return x.numerator if x.denominator == 1 else x.numerator / x.denominator
    return (ball(x) if isinstance(x, Exact) else x).middle


def any_float(*operands: Number) -> bool:
    return any(isinstance(x, Float) for x in operands)


def _in_floats(operation: Callable[[Array, Array], Array], x: Number, y: Number) -> Float:
    left, right = floats(x), floats(y)
    fit(left, right)
    return Float(operation(left, right))


def effort(x: Number) -> int:
    """About how many float operations it took to make."""
    if isinstance(x, Dual):
        return effort(x.value) + 2 * effort(x.slope)
    if isinstance(x, Ball):
        return 8 * x.middle.size
    if isinstance(x, Float):
        return x.middle.size
    wide = x.numerator.dtype == object
    return x.numerator.size * (150 + x.bound.bit_length() // 8 if wide else 1)


def rearranged(x: Number, move: Callable[[Array], Array]) -> Number:
    """The result of a move that only copies or drops entries."""
    if isinstance(x, Exact):
        return Exact(move(x.numerator), x.denominator, x.bound)
    if isinstance(x, Ball):
        return Ball(move(x.middle), move(x.radius))
    if isinstance(x, Float):
        return Float(move(x.middle))
    return Dual(rearranged(x.value, move), rearranged(x.slope, move), x.level)


def picked(x: Number, axis: int, index: Array) -> Number:
    return rearranged(x, lambda array: gather(array, axis, index))


def wide(array: Array) -> Array:
    """Integers as Python's own."""
    return array if array.dtype == object else array.astype(np.int64).astype(object)


def tightened(x: Exact) -> Exact:
    """The same numbers, with the least denominator and bound."""
    if x.numerator.dtype == object:
        common = gcd(x.denominator, *x.numerator.flat)
        array = x.numerator // common
    else:
        common = int(np.gcd.reduce(x.numerator.astype(np.int64), None)) if x.denominator > 1 else 1
        common = gcd(x.denominator, common)
        array = x.numerator / common if 1 < common < _WHOLE_FLOATS else x.numerator
    bound = max(1, int(array.max()), -int(array.min()))
    return Exact(
        array.astype(float) if bound < _WHOLE_FLOATS else array, x.denominator // common, bound
    )


def _with_room(x: Exact, y: Exact, bound: Callable[[Exact, Exact], int]) -> tuple[Exact, Exact]:
    """The operands, in a form that holds results up to the bound without rounding."""
    if x.numerator.dtype != object and y.numerator.dtype != object:
        if bound(x, y) >= _WHOLE_FLOATS:
            x, y = tightened(x), tightened(y)
        if bound(x, y) < _WHOLE_FLOATS:
            return x, y
    return replace(x, numerator=wide(x.numerator)), replace(y, numerator=wide(y.numerator))


def _sum_bound(x: Exact, y: Exact) -> int:
    return (x.bound * y.denominator + y.bound * x.denominator) // gcd(x.denominator, y.denominator)


def aligned(x: Exact, y: Exact) -> tuple[Exact, Exact]:
    """Both over one denominator, with room to add them."""
    fit(x.numerator, y.numerator)
    x, y = _with_room(x, y, _sum_bound)
    common = lcm(x.denominator, y.denominator)
    left, right = common // x.denominator, common // y.denominator
    return (
        x if left == 1 else Exact(x.numerator * left, common, x.bound * left),
        y if right == 1 else Exact(y.numerator * right, common, y.bound * right),
    )


def _quotient(numerator: int, denominator: int) -> float:
    try:
        return numerator / denominator
    except OverflowError:
        return inf


def ball(x: Plain) -> Ball:
    if isinstance(x, Ball):
        return x
    if isinstance(x, Float):
        return Ball(x.middle, np.full_like(x.middle, inf))
    if x.numerator.dtype == object or x.denominator >= _WHOLE_FLOATS:
        quotients = [_quotient(each, x.denominator) for each in wide(x.numerator).flat]
        middle = np.reshape(quotients, x.numerator.shape)
        return Ball(middle, abs(middle) * ROUNDING + TINY * (x.numerator != 0))
    middle = x.numerator / x.denominator
    return Ball(middle, abs(middle) * (ROUNDING if x.denominator.bit_count() > 1 else 0.0))


def rounded(middle: Array, error: Array) -> Ball:
    """The ball of a result that was rounded once, and inherits an error from its operands."""
    return Ball(middle, (error + abs(middle) * ROUNDING) * (1 + 4 * ROUNDING))


def _parts(x: Number, y: Number) -> tuple[Dual, Dual]:
    """Both as duals of the highest level that either has."""
    level = max(z.level for z in (x, y) if isinstance(z, Dual))
    left, right = (
        z if isinstance(z, Dual) and z.level == level else Dual(z, ZERO, level) for z in (x, y)
    )
    return left, right


def add(x: Number, y: Number, operation: np.ufunc = np.add) -> Number:
    if y is ZERO:
        return x
    if isinstance(x, Dual) or isinstance(y, Dual):
        x, y = _parts(x, y)
        return Dual(add(x.value, y.value, operation), add(x.slope, y.slope, operation), x.level)
    if isinstance(x, Exact) and isinstance(y, Exact):
        x, y = aligned(x, y)
        return Exact(operation(x.numerator, y.numerator), x.denominator, x.bound + y.bound)
    if any_float(x, y):
        return _in_floats(operation, x, y)
    x, y = ball(x), ball(y)
    fit(x.middle, y.middle)
    return rounded(operation(x.middle, y.middle), x.radius + y.radius)


def subtract(x: Number, y: Number) -> Number:
    return add(x, y, np.subtract)


def negate(x: Number) -> Number:
    return subtract(ZERO, x)


def choose(test: Array, x: Number, y: Number) -> Number:
    if isinstance(x, Dual) or isinstance(y, Dual):
        x, y = _parts(x, y)
        return Dual(choose(test, x.value, y.value), choose(test, x.slope, y.slope), x.level)
    if isinstance(x, Exact) and isinstance(y, Exact):
        x, y = aligned(x, y)
        fit(test, x.numerator, y.numerator)
        return Exact(np.where(test, x.numerator, y.numerator), x.denominator, max(x.bound, y.bound))
    if any_float(x, y):
        left, right = floats(x), floats(y)
        fit(test, left, right)
        return Float(np.where(test, left, right))
    x, y = ball(x), ball(y)
    fit(test, x.middle, y.middle)
    return Ball(np.where(test, x.middle, y.middle), np.where(test, x.radius, y.radius))


def multiply(x: Number, y: Number) -> Number:
    if x is ZERO or y is ZERO:
        return ZERO
    if isinstance(x, Dual) or isinstance(y, Dual):
        return _leibniz(multiply, *_parts(x, y))
    if isinstance(x, Exact) and isinstance(y, Exact) and _affordable(x, y):
        fit(x.numerator, y.numerator)
        x, y = _with_room(x, y, lambda x, y: x.bound * y.bound)
        return _exact_product(x, y, x.numerator * y.numerator, 1)
    if any_float(x, y):
        return _in_floats(np.multiply, x, y)
    x, y = ball(x), ball(y)
    fit(x.middle, y.middle)
    left, right = abs(x.middle) + x.radius, abs(y.middle) + y.radius
    underflow = TINY * ((left != 0) & (right != 0))
    return rounded(x.middle * y.middle, left * y.radius + x.radius * right + underflow)


def _leibniz(times: Callable[[Number, Number], Number], x: Dual, y: Dual) -> Dual:
    slope = add(times(x.value, y.slope), times(x.slope, y.value))
    return Dual(times(x.value, y.value), slope, x.level)


def _affordable(x: Exact, y: Exact) -> bool:
    bits = sum(max(z.bound, z.denominator).bit_length() for z in (x, y))
    return bits < 256 or bits < min(
        _MAX_BITS, _MAX_ARRAY_BITS // np.broadcast(x.numerator, y.numerator).size
    )


def _exact_product(x: Exact, y: Exact, numerator: Array, terms: int) -> Exact:
    return Exact(numerator, x.denominator * y.denominator, x.bound * y.bound * terms)


def total(x: Number, axis: int, count: int) -> Number:
    """The sum of `count` terms along an axis."""
    if isinstance(x, Dual):
        return Dual(total(x.value, axis, count), total(x.slope, axis, count), x.level)
    if isinstance(x, Exact):
        x, _ = _with_room(x, ONE, lambda x, _: x.bound * count)
        return Exact(summed(x.numerator, axis, count), x.denominator, x.bound * count)
    if isinstance(x, Float):
        return Float(summed(x.middle, axis, count))
    error = summed(x.radius + abs(x.middle) * (count * ROUNDING), axis, count)
    return Ball(summed(x.middle, axis, count), error * (1 + (count + 4) * ROUNDING))


def totals(x: Number, axes: Axes) -> Number:
    for axis, count in axes:
        x = total(x, axis, count)
    return x


def _held(x: Plain) -> Array:
    return x.numerator if isinstance(x, Exact) else x.middle


def contract(x: Number, y: Number, axes: Axes) -> Number:
    """The sum of products along some axes."""
    if x is ZERO or y is ZERO:
        return ZERO
    if isinstance(x, Dual) or isinstance(y, Dual):
        return _leibniz(lambda u, v: contract(u, v, axes), *_parts(x, y))
    for k, (axis, count) in enumerate(axes):
        for constant, other in ((x, y), (y, x)):
            if length(_held(constant), axis) == 1:
                return contract(constant, total(other, axis, count), [*axes[:k], *axes[k + 1 :]])
    if axes and any_float(x, y):
        return Float(contracted(floats(x), floats(y), [axis for axis, _ in axes]))
    if not (axes and isinstance(x, Exact) and isinstance(y, Exact) and _affordable(x, y)):
        return totals(multiply(x, y), axes)
    terms = prod(count for _, count in axes)
    x, y = _with_room(x, y, lambda x, y: x.bound * y.bound * terms)
    return _exact_product(x, y, contracted(x.numerator, y.numerator, [a for a, _ in axes]), terms)


def reciprocal(x: Number) -> Number:
    if isinstance(x, Dual):
        inverse = reciprocal(x.value)
        return Dual(inverse, negate(multiply(x.slope, multiply(inverse, inverse))), x.level)
    if isinstance(x, Exact) and (exact := _exact_reciprocal(x)):
        return exact
    if isinstance(x, Float):
        return Float(1 / x.middle)
    x = ball(x)
    clearance = abs(x.middle) - x.radius
    middle = 1 / x.middle
    return rounded(middle, np.where(clearance > 0, x.radius / clearance * abs(middle) + TINY, inf))


def _exact_reciprocal(x: Exact) -> Exact | None:
    """None where the common denominator would be too long to be worth having."""
    distinct, position = np.unique(x.numerator, return_inverse=True)
    divisors = [int(value) or 1 for value in distinct]
    common = 1
    for divisor in divisors:
        common = lcm(common, divisor)
        if common.bit_length() > (_MAX_BITS if len(divisors) < 64 else 512):
            return None
    table = rationals([Fraction(x.denominator, divisor) for divisor in divisors], (-1,))
    return Exact(
        table.numerator[position].reshape(x.numerator.shape), table.denominator, table.bound
    )


def signs(x: Number) -> tuple[Array, Array, Array]:
    """Where it is surely negative, surely zero and surely positive."""
    x = primal(x)
    if isinstance(x, Exact):
        return x.numerator < 0, x.numerator == 0, x.numerator > 0
    if isinstance(x, Float):
        return x.middle < -TOLERANCE, abs(x.middle) <= TOLERANCE, x.middle > TOLERANCE
    return x.middle < -x.radius, (x.middle == 0) & (x.radius == 0), x.middle > x.radius


def greatest(x: Number, axis: int) -> Number:
    """The maximum along an axis. Its slope is that of the first term to attain it."""
    if length(_held(primal(x)), axis) == 1:
        return x
    if isinstance(x, Dual):
        first = floats(x).argmax(axis, keepdims=True)
        return Dual(greatest(x.value, axis), picked(x.slope, axis, first), x.level)
    return rearranged(x, lambda array: array.max(axis, keepdims=True))


def product(x: Number, axis: int, count: int) -> Number:
    """The product of `count` factors along an axis, taken in pairs."""
    spare: Number = ONE
    while count > 1:
        if count % 2:
            spare = multiply(spare, picked(x, axis, np.array([count - 1])))
        count //= 2
        halves = (_sliced(x, axis, start, start + count) for start in (0, count))
        x = multiply(*halves)
    return multiply(spare, x)


def _sliced(x: Number, axis: int, start: int, stop: int) -> Number:
    part = (..., slice(start, stop)) + (slice(None),) * (-axis - 1)
    return rearranged(x, lambda array: array if length(array, axis) == 1 else array[part])
