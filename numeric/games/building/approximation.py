"""Rationals that stand in for irrational payoffs, and that keep their exact ties."""

import math
import random
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ....errors import InputError, TooLargeError
from ....symbolic.exact import reals
from ....symbolic.exact.failures import Undecided
from ..views import UNDECIDED

_BITS = 256
_BIT_STEP = 64
_TAIL_BITS = 96
_MAX_SIZE_BITS = 2**13


def rounded(values: Sequence[reals.Exact]) -> tuple[list[int | Fraction], Fraction]:
    """Rationals close to the values, and a bound on the error.

    A value is a rational combination of parts: its monomials, over its denominator. Each part is
    rounded once, so every linear relation among the values still holds exactly. Its last 96 bits
    are pseudo-random, so that no other relation appears by accident. They follow from the others,
    so that one payoff on two graphs is rounded alike.
    """
    parts: dict[Any, reals.Real] = {}
    sums = [_combination(value, parts) for value in values]
    try:
        extra = max(map(_size_bits, parts.values()))
        bits = _BITS + _BIT_STEP * (1 + extra // _BIT_STEP)
        floors = {key: _near_whole(part, bits) for key, part in parts.items()}
    except Undecided:
        raise InputError(UNDECIDED) from None
    tails = {floor: random.Random(floor) for floor in floors.values()}
    nearest: dict[Any, int | Fraction] = {None: 1}
    for key, floor in floors.items():
        tail = Fraction(tails[floor].getrandbits(_TAIL_BITS), 2**_TAIL_BITS)
        nearest[key] = (floor + tail) / 2**bits
    weight = max(sum(abs(c) for key, c in terms.items() if key) for terms in sums)
    close = [sum(nearest[key] * c for key, c in terms.items()) for terms in sums]
    return close, Fraction(3 * weight, 2**bits)


def _combination(value: reals.Exact, parts: dict[Any, reals.Real]) -> dict[Any, Fraction]:
    """Each part's coefficient, by its key. The key of 1 is None."""
    (top, bottom), terms = reals.parts(value), {}
    for monomial, coefficient in top.items():
        part = reals.Real({monomial: Fraction(1)}, bottom)
        key = part.key if monomial or bottom != reals.ONE else None
        if key:
            parts.setdefault(key, part)
        terms[key] = coefficient
    return terms


def _size_bits(part: reals.Real) -> int:
    ball = next(b for b in reals.tightening(lambda: reals.ball(part)) if b > 0 or b < 0)
    mantissa, exponent = map(int, ball.mid().man_exp())
    if (size := abs(mantissa.bit_length() + exponent)) > _MAX_SIZE_BITS:
        raise TooLargeError("A payoff has a factor above 10^2400 or below 10^-2400 in size.")
    return size


def _near_whole(part: reals.Real, bits: int) -> int:
    """A whole number within 2 of the part times 2^bits."""
    ball = next(b for b in reals.tightening(lambda: reals.ball(part) * 2**bits) if b.rad() < 1e-9)
    mantissa, exponent = map(int, ball.mid().man_exp())
    return math.floor(mantissa * Fraction(2) ** exponent)
