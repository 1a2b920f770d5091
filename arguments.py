"""Checks on the numbers that callers pass. Each takes a number, or its text as users type it."""

import math
import numbers
from decimal import Decimal
from fractions import Fraction
from typing import Any

from .errors import InputError, TooLargeError
from .symbolic.language.numbers import rational


def exact(name: str, value: Any) -> Fraction:
    """A finite number. A float is read as it prints, so 0.1 is 1/10."""
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if getattr(value, "dtype", None) == "bool" and not value.shape:
        return Fraction(int(value))
    finite = isinstance(value, numbers.Real | Decimal) and math.isfinite(value)
    if not finite and not isinstance(value, str):
        raise InputError(f"{name} must be a finite number, not {value!r}.")
    try:
        return rational(str(value))
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None


def whole(name: str, value: Any, least: int, most: float = math.inf) -> int:
    """A whole number, which may be written as 1e6."""
    number = exact(name, value)
    if isinstance(value, bool) or number.denominator != 1 or number < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {value}.")
    if number > most:
        raise TooLargeError(f"{name} is {value}, and the limit is {most:,}.")
    return int(number)


def real(name: str, value: Any, least: float = -1e300, most: float = 1e300) -> float:
    number = exact(name, value)
    if isinstance(value, bool) or not least <= number <= most:
        raise InputError(f"{name} must be a number from {least:g} to {most:g}, not {value}.")
    return float(number)
