"""Weights as integers over one denominator. A float means its shortest decimal: 0.1 is 1/10."""

import math
import numbers
import re
from collections.abc import Callable
from decimal import MAX_PREC, Context, Decimal, localcontext
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....errors import InputError, TooLargeError

Place = Callable[[int], str]
"""Names where the k-th entry stands, for a message."""

MAX_DIGITS = 1000
TRUTH = {"true": True, "yes": True, "y": True, "t": True, "present": True} | dict.fromkeys(
    ["false", "no", "n", "f", "absent"], False
)
_FLOAT_DIGITS = 15  # No two decimals this short round to one float.
_NUMBER = re.compile(r"[-+−]?(\d+(\.\d*|,\d+)?|\.\d+)([eE][-+]?\d{1,3})?|[-+−]?\d+/0*[1-9]\d*")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")


class Weights(NamedTuple):
    numerators: NDArray[Any]
    denominator: int = 1


def is_number(cell: str) -> bool:
    return len(cell) <= MAX_DIGITS and _NUMBER.fullmatch(cell) is not None


def narrowed(integers: NDArray[Any]) -> NDArray[Any]:
    """The integers as int64 where that is wide enough, and else as Python's own."""
    fits = max(int(integers.max(initial=0)), -int(integers.min(initial=0))) < 2**62
    return integers.astype(np.int64 if fits else object)


def exact_weights(values: NDArray[Any], place: Place) -> Weights:
    """The exact value of each number or numeral."""
    if values.dtype.kind in "biu":
        return Weights(narrowed(values))
    if values.dtype.kind == "f" and values.itemsize != 8:
        values = values.astype(str)  # Widening would turn float32's 0.1 into 0.10000000149.
    cells = values.tolist()
    if quick := _short_decimals(cells) or _long_decimals(cells):
        return quick
    ratios = {}
    for cell in cells:
        try:
            if cell not in ratios:
                ratios[cell] = _ratio(cell)
        except ArithmeticError, TypeError, ValueError:
            shown = f"`{str(cell)[:40]}` is not a finite number" if cell != "" else "is missing"
            where = place(next(k for k, other in enumerate(cells) if other is cell))
            raise InputError(f"{where}: the weight {shown}.") from None
    _check_commas([cell for cell in ratios if isinstance(cell, str)], cells, place)
    denominator = 1
    for bottom in {bottom for _, bottom in ratios.values()}:
        denominator = math.lcm(denominator, bottom)
        if denominator > 10**MAX_DIGITS:
            raise TooLargeError(
                f"{place(0)}: the weights' common denominator has over {MAX_DIGITS:,} digits. "
                "Round them to decimals."
            )
    scaled = {cell: top * (denominator // bottom) for cell, (top, bottom) in ratios.items()}
    return Weights(narrowed(np.array([scaled[cell] for cell in cells], object)), denominator)


def _short_decimals(cells: list[Any]) -> Weights | None:
    """The quick way, through floats, where they provably lose nothing."""
    kinds = set(map(type, cells))
    if kinds == {str}:
        if max(map(len, cells)) > _FLOAT_DIGITS or re.search("[eE_]", "".join(cells)):
            return None
    elif not kinds <= {int, float}:
        return None
    try:
        floats = np.array(cells, float)
    except ValueError, OverflowError:
        return None
    largest = float(np.abs(floats).max(initial=0))
    for digits in range(_FLOAT_DIGITS):
        scale = 10**digits
        if not largest * scale < 10**_FLOAT_DIGITS:
            break
        if np.array_equal((scaled := np.rint(floats * scale)) / scale, floats):
            return Weights(scaled.astype(np.int64), scale)
    return None


def _long_decimals(cells: list[Any]) -> Weights | None:
    """Decimals of any length, such as floats that were saved in full."""
    texts = list(map(str, cells))
    if max(map(len, texts)) > MAX_DIGITS or re.search(r"_|[eE][-+]?\d{4}", " ".join(texts)):
        return None
    with localcontext(Context(prec=MAX_PREC, traps=[])):
        decimals = list(map(Decimal, texts))
        # An exact sum has as many places as the longest of its terms.
        places = sum(decimals, Decimal(0)).as_tuple().exponent
        if not isinstance(places, int):
            return None
        scale = Decimal(10) ** -places
        numerators = np.fromiter(map(int, map(scale.__mul__, decimals)), object, len(cells))
    return Weights(narrowed(numerators), 10**-places)


def _ratio(cell: Any) -> tuple[int, int]:
    if isinstance(cell, numbers.Rational):
        return int(cell.numerator), int(cell.denominator)
    text = str(cell).strip()
    if text.casefold() in TRUTH:
        return int(TRUTH[text.casefold()]), 1
    if not is_number(text):
        raise ValueError(text)
    text = text.replace("−", "-").replace(",", ".")
    return (Fraction(text) if "/" in text else Decimal(text)).as_integer_ratio()


def _check_commas(distinct: list[str], cells: list[Any], place: Place) -> None:
    """A comma is a decimal comma only where it cannot be a mark between thousands."""
    commas = [cell for cell in distinct if "," in cell]
    if not commas:
        return
    if any("." in cell for cell in distinct) or all(
        _THOUSANDS.fullmatch(cell.strip()) for cell in commas
    ):
        raise InputError(
            f"{place(cells.index(commas[0]))}: the comma in `{commas[0]}` may mark decimals or "
            "thousands. Write weights with a decimal point and no other mark."
        )
