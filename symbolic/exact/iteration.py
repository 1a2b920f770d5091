"""`iterate` and `fixpoint`, in constant memory. Cycles are found by Brent's method."""

import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from ..language.numbers import bits
from .derivatives import Dual
from .failures import Undecided, Undefined
from .operations import equal, is_plain, whole
from .reals import Real
from .values import Graph

_MAX_BITS = 200_000
_IRRATIONAL_COST = 500


def cost(value: Any) -> int:
    """The work of one more step from this value. Numbers that keep growing end the iteration."""
    if isinstance(value, tuple):
        return sum(map(cost, value))
    if isinstance(value, Dual):
        return cost(value.value) + cost(value.slope)
    if isinstance(value, Real):
        numbers = [x for terms in (value.numerator, value.denominator) for x in terms.values()]
        return _IRRATIONAL_COST * len(numbers) * sum(map(cost, numbers))
    if isinstance(value, Graph | frozenset):
        return 1
    if (size := bits(Fraction(value))) > _MAX_BITS:
        raise Undecided("the numbers of an iteration grow to tens of thousands of digits")
    return 4 + size // 64


def _orbit(step: Callable[[Any], Any], start: Any) -> Iterator[tuple[Any, int | None]]:
    """The iterates after the start, each with the length of a cycle that it is seen to close."""
    mark, marked_at, value = start, 0, start
    for count in itertools.count(1):
        value = step(value)
        yield value, count - marked_at if is_plain(value) and value == mark else None
        if count.bit_count() == 1:
            mark, marked_at = value, count


def iterate(step: Callable[[Any], Any], start: Any, times: Any) -> Any:
    left, value = whole(times), start
    if left < 0:
        raise Undefined("a negative number of iterations")
    orbit = _orbit(step, start)
    while left:
        value, period = next(orbit)
        left = (left - 1) % period if period else left - 1
    return value


def fixpoint(step: Callable[[Any], Any], start: Any) -> Any:
    last, orbit = start, _orbit(step, start)
    while True:
        value, period = next(orbit)
        if equal(value, last):
            return last
        if period:
            raise Undefined("a `fixpoint` of iterates that go round in a cycle")
        last = value
