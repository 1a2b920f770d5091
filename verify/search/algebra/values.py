"""Operations on values of any sort, whose numbers and conditions may have letters in them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from ....symbolic.exact import operations
from ....symbolic.exact.values import Graph
from . import terms
from .letters import flattened
from .terms import Formula, Scalar, Truth, UnsupportedError, both, compared, either, negated

Grounded = tuple[Any, Truth]
"""A value, and the condition on which it is defined."""


def scaled(factor: Any, value: Any) -> Any:
    """The plain evaluator's product, which needs only arithmetic and so takes terms too."""
    return operations.scale(factor, value)


def is_plain(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(is_plain, value))
    return isinstance(value, int | Fraction | Graph | frozenset)


def flipped(condition: Grounded, flip: bool) -> Grounded:
    return (negated(condition[0]), condition[1]) if flip else condition


def in_order(conditions: Iterator[Grounded]) -> Grounded:
    """Their conjunction, in which each is read only if all before it are true."""
    earlier: list[Truth] = []
    needs: list[Truth] = []
    for holds, defined in conditions:
        if defined is not True:
            needs.append(either(negated(both(*earlier)), defined))
        earlier.append(holds)
        if holds is False:
            break
    return both(*earlier), both(*needs)


def comparison(op: str, x: Any, y: Any) -> Truth:
    if isinstance(x, bool | Formula):
        equal = terms.branch(x, y, negated(y))
    elif isinstance(x, tuple | Graph | frozenset):
        equal = both(
            *(compared("eq", *pair) for pair in zip(flattened(x), flattened(y), strict=True))
        )
    else:
        return compared(op, x, y)
    return equal if op == "eq" else negated(equal)


def chosen(test: Truth, then: Any, otherwise: Any) -> Any:
    if isinstance(then, tuple):
        return tuple(chosen(test, *pair) for pair in zip(then, otherwise, strict=True))
    if isinstance(then, Graph | frozenset):
        raise UnsupportedError
    if isinstance(then, bool | Formula):
        return terms.branch(test, then, otherwise)
    return terms.chosen(test, then, otherwise)


def extreme(numbers: Sequence[Scalar], sign: int) -> Scalar:
    different = {terms.text(number): number * sign for number in numbers}
    return reduce(terms.larger, different.values()) * sign
