"""The one rule for floats.

A float carries the rounding of its own type, at its own scale. Two values that differ by no more
than their roundings are a near-tie. An answer is given if it is the same whether or not near-ties
are ties, and otherwise the user is asked for a tolerance. Under a tolerance above 0, near-ties are
ties, and so are values that differ by that much more. Under 0, every float is what it prints.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...arguments import real
from ...errors import InputError

_STEPS = 4
"""How many steps of its last digit a computed float may be off."""
_SIMPLE = 2**-12
"""The most chance that a float lies by accident as near to a fraction as simple as one found."""


class NearTieError(InputError):
    """The answer depends on whether floats that nearly agree are equal."""

    @staticmethod
    def about(question: str, detail: str = "") -> NearTieError:
        """`question` ends the sentence "... decides", as in "which equilibria there are"."""
        return NearTieError(
            f"Some floats differ by no more than their rounding, and that decides {question}"
            f"{detail and f': {detail}'}. Give tolerance=1e-9 (--tolerance), or another small "
            "number, to count such near-ties as ties, or tolerance=0 to take floats as printed."
        )


def read_tolerance(tolerance: Any) -> float | None:
    return None if tolerance is None else real("tolerance", tolerance, 0)


def rounding(values: ArrayLike) -> NDArray[np.float64]:
    """How far each value may be from the number that was meant: 0 unless it is a float.

    Call it before a float32 is widened. A small difference of large floats, such as
    0.1 + 0.2 - 0.3, still shows their scale, since its last bits are 0 and yet it prints long.
    """
    values = np.asarray(values)
    if values.dtype == object:
        bounds, kinds = np.zeros(values.shape), list(map(type, values.flat))
        for kind in set(kinds):
            if issubclass(kind, float | np.floating):
                chosen = np.reshape([own is kind for own in kinds], values.shape)
                bounds[chosen] = rounding(values[chosen].astype(kind))
        return bounds
    if values.dtype.kind != "f":
        return np.zeros(values.shape)
    info, sizes = (
        np.finfo(values.dtype),
        np.abs(np.nan_to_num(values.astype(float), posinf=0, neginf=0)),
    )
    fractions, exponents = np.frexp(sizes)
    bits = np.ldexp(fractions, 53).astype(np.int64)
    last_bit = np.ldexp((bits & -bits).astype(float), exponents - 53)
    with np.errstate(divide="ignore", invalid="ignore"):
        prints_long = np.log10(sizes) - np.log2(last_bit) > info.precision + 1
    return _STEPS * np.maximum(sizes * float(info.eps), np.where(prints_long, last_bit, 0))


def slack(*compared: ArrayLike, tolerance: float | None = None) -> NDArray[np.float64]:
    """The size up to which a sum or difference of these values is a near-tie, or a tie."""
    total = sum(map(rounding, compared), np.zeros(()))
    return 0 * total if tolerance == 0 else total + (tolerance or 0)


def simple_fraction(value: Fraction, within: float) -> Fraction | None:
    """A fraction or a decimal so near and so simple that it was surely meant, if there is one."""
    if value.denominator * Fraction(within) <= _SIMPLE and value.denominator <= 2**20:
        return value
    fineness = max(1, int(min(_SIMPLE / within, 1e300))) if within else value.denominator**2
    decimal = round(value, len(str(fineness)) - 1)
    if abs(decimal - value) <= within:
        return decimal
    near = value.limit_denominator(math.isqrt(fineness))
    return near if abs(near - value) <= within else None


def simple_fractions(values: Iterable[Fraction], doubts: Iterable[float]) -> list[Fraction] | None:
    """One for each value, or None. Among many floats, a few look simple by accident."""
    simple, found = cache(simple_fraction), []
    for value, doubt in zip(values, doubts, strict=True):
        found.append(simple(value, float(doubt)) if doubt else value)
        if found[-1] is None:
            return None
    return found
