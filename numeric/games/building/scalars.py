"""The language's operations on single exact values. An undefined value is passed on, not raised,
so that a condition can still discard it. Irrational numbers are those of the exact evaluator."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any
from weakref import WeakValueDictionary

from ....errors import InputError, TooLargeError
from ....symbolic.exact import failures
from ..views import UNDECIDED
lazy from ....symbolic.exact import functions, reals


@dataclass(frozen=True)
class Undefined:
    reason: str


NOTHING = Undefined("nothing yet")
"""What `greatest` and `least` pass over, while a reduction is under way."""

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}

_RATIONAL = (int, Fraction)
_MAX_POWER_BITS = 2**16
_irrationals: WeakValueDictionary[object, Any] = WeakValueDictionary()


def simplest(value: Any) -> Any:
    """An int in place of a whole fraction, and one object for irrationals written alike."""
    if type(value) is Fraction:
        return value.numerator if value.denominator == 1 else value
    if isinstance(value, int) or not hasattr(value, "key"):
        return value
    return _irrationals.setdefault(value.key, value)


def _sign(x: Any) -> int:
    return (x > 0) - (x < 0) if isinstance(x, _RATIONAL) else reals.sign(x)


def _compared(test: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def compare(x: Any, y: Any) -> bool:
        rational = isinstance(x, _RATIONAL) and isinstance(y, _RATIONAL)
        return test(x, y) if rational else test(_sign(x - y), 0)

    return compare


def _divide(x: Any, y: Any) -> Any:
    return x * (Fraction(1, y) if y and isinstance(y, _RATIONAL) else reals.reciprocal(y))


def _remainder(x: Any, y: Any) -> Any:
    if y and isinstance(x, _RATIONAL) and isinstance(y, _RATIONAL):
        return x % y
    return x - y * reals.floor(_divide(x, y))


def _power(x: Any, y: Any) -> Any:
    if not (isinstance(x, _RATIONAL) and isinstance(y, int) and (x or y >= 0)):
        return functions.power(x, y)
    if (max(abs(x.numerator), x.denominator).bit_length() - 1) * abs(y) > _MAX_POWER_BITS:
        raise TooLargeError("A power in the payoff has more than about 20,000 digits.")
    return Fraction(x) ** y


_STRICT: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "neg": operator.neg,
    "mul": operator.mul,
    "div": _divide,
    "mod": _remainder,
    "pow": _power,
    "abs": lambda x: x * _sign(x),
    "sqrt": lambda x: functions.power(x, Fraction(1, 2)),
    "exp": lambda x: functions.exp(x),
    "log": lambda x: functions.log(x),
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
        try:
            return simplest(function(*arguments))
        except failures.Undefined as failure:
            return Undefined(str(failure))
        except failures.Undecided as failure:
            raise InputError(f"{UNDECIDED} Here {failure}.") from None

    return call


def _extreme(direction: int) -> Callable[[Any, Any], Any]:
    pick = strictly(lambda x, y: x if _sign(x - y) == direction else y)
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
