"""The language's operations on single exact values. An undefined value is passed on, not raised,
so that a condition can still discard it."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from . import irrationals
from .irrationals import Irrational, Real, sign


@dataclass(frozen=True)
class Undefined:
    reason: str


NOTHING = Undefined("nothing yet")
"""What `greatest` and `least` pass over, while a reduction is under way."""

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}


def simplest(value: Any) -> Any:
    """An int in place of a whole fraction, as ints are much faster."""
    return value.numerator if type(value) is Fraction and value.denominator == 1 else value


def _compared(test: Callable[[Any, Any], bool]) -> Callable[[Real, Real], bool]:
    def compare(x: Real, y: Real) -> bool:
        irrational = isinstance(x, Irrational) or isinstance(y, Irrational)
        return test(sign(x + -y), 0) if irrational else test(x, y)

    return compare


def _divide(x: Real, y: Real) -> Real | Undefined:
    return x * irrationals.whole_power(y, -1) if sign(y) else Undefined("a division by zero")


def _remainder(x: Real, y: Real) -> Real | Undefined:
    if isinstance(x, Irrational) or isinstance(y, Irrational):
        return Undefined("`%` of an irrational number, which games do not support")
    return x % y if y else Undefined("a division by zero")


def _power(x: Real, y: Real) -> Real | Undefined:
    if not sign(x):
        return Undefined("a negative power of zero") if sign(y) < 0 else 1 - sign(y)
    if isinstance(y, int):
        return irrationals.whole_power(x, y)
    if sign(x) < 0:
        return Undefined("a fractional power of a negative number")
    return irrationals.exp(irrationals.log(x) * y)


_STRICT: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": lambda x, y: x + -y,
    "neg": operator.neg,
    "mul": operator.mul,
    "div": _divide,
    "mod": _remainder,
    "pow": _power,
    "abs": lambda x: x * sign(x),
    "sqrt": lambda x: _power(x, Fraction(1, 2)),
    "exp": irrationals.exp,
    "log": lambda x: irrationals.log(x) if sign(x) > 0 else Undefined("`log` of 0 or less"),
    "whole": lambda x: x if isinstance(x, int) else Undefined("a fraction as a count"),
    "not": operator.not_,
    **{name: _compared(test) for name, test in COMPARISONS.items()},
}


def strictly(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, undefined wherever an argument is."""

    def call(*arguments: Any) -> Any:
        for argument in arguments:
            if type(argument) is Undefined:
                return argument
        return simplest(function(*arguments))

    return call


def _extreme(direction: int) -> Callable[[Any, Any], Any]:
    pick = strictly(lambda x, y: x if sign(x + -y) == direction else y)
    return lambda x, y: y if x is NOTHING else x if y is NOTHING else pick(x, y)


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: strictly(function) for name, function in _STRICT.items()},
    "greatest": _extreme(1),
    "least": _extreme(-1),
    "and": lambda x, y: y if x is True else x,
    "or": lambda x, y: y if x is False else x,
    "if": lambda test, x, y: x if test is True else y if test is False else test,
}


def finished(value: Any) -> Any:
    """The value of a whole reduction: an empty one is now undefined like any other."""
    return Undefined("`max` or `min` of nothing") if value is NOTHING else value
