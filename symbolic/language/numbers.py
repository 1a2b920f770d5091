"""Numbers as users type them, read exactly."""

import re
from fractions import Fraction

from ...errors import InputError, TooLargeError
from .limits import MAX_DIGITS

MAX_BITS = int(MAX_DIGITS * 3.3222)
TOO_LONG = f"this number has more than {MAX_DIGITS:,} digits, which is the limit"


def bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def rational(text: str) -> Fraction:
    """The exact value of "3", "0.1", "1e-30" or "13/4"."""
    typed = re.sub(r"\s*/\s*", "/", text.strip().replace("−", "-"))
    exponent = re.search(r"[eE][-+]?([\d_]*\d)$", typed)
    try:
        if len(typed) <= 2 * MAX_DIGITS and not (exponent and int(exponent[1]) > MAX_DIGITS):
            return Fraction(typed)
    except ValueError, ZeroDivisionError:
        raise InputError(f"`{text}` is not a number. Write it as 3, 0.25 or 13/4.") from None
    raise TooLargeError(f"{TOO_LONG}.")
