"""A family of functions of any arguments, from which `function` variables are sampled.

A member is noise·h + c₀ + c₁·s + c₂·s² + c₃·min(s, 1), where s is the sum of all entries of the
arguments and h is a hash of them, from 0 to `spread` - 1. So the family has tables without any
pattern, symmetric ones, and monotone, convex and concave ones, as assumptions may ask.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import logic, numbers, scalars
from .layout import COLUMN, ROW, Array, along, fit, summed
from .logic import Value
from .numbers import ONE, ZERO, Exact, Number, add, multiply, negate

_PRIME = 33_554_393
_COMPONENTS = {"number": (), "vector": (COLUMN,), "set": (COLUMN,)}


class Member(NamedTuple):
    salt: int = 0
    spread: int = 1
    symmetric: int = 0
    """1 if the hash ignores the order of the arguments, and of their entries."""
    constant: int = 0
    linear: int = 0
    quadratic: int = 0
    capped: int = 0


_PATTERNS = [
    Member(),
    Member(constant=1),
    Member(linear=1),
    Member(linear=-1),
    Member(quadratic=1),
    Member(capped=1),
    Member(constant=1, linear=1),
    Member(quadratic=-1),
    Member(constant=9, linear=-1),
    Member(constant=-1),
    Member(linear=9, quadratic=-1),
    Member(linear=2, spread=2),
]
_NOISES = [
    Member(spread=2),
    Member(spread=7, constant=-3),
    Member(spread=5, constant=1, symmetric=1),
    Member(spread=9, constant=1),
    Member(spread=3, constant=-1),
    Member(spread=7, constant=-3, symmetric=1),
    Member(spread=41, constant=-20),
]


def members(count: int) -> list[Member]:
    """The first members, with patterns and noise in turn."""
    listed = []
    for salt in range(count):
        turn, odd = divmod(salt, 2)
        kinds = _PATTERNS if odd and turn < len(_PATTERNS) else _NOISES
        listed.append(
            kinds[(turn if turn < len(_PATTERNS) else salt) % len(kinds)]._replace(salt=salt)
        )
    return listed


def _mixed(values: Array) -> Array:
    """A hash in 32 bits, by products that wrap around."""
    values = (values.astype(np.uint32, copy=False) + 12_345) * np.uint32(0x9E3779B1)
    values = (values ^ values >> 15) * np.uint32(0x85EBCA77)
    return values ^ values >> 13


def _residues(x: Exact) -> Array:
    """A hash of each rational that does not depend on the denominator that it is written over."""
    whole = x.numerator if x.numerator.dtype == object else x.numerator.astype(np.int64)
    return (whole % _PRIME).astype(np.int64) * pow(x.denominator, -1, _PRIME) % _PRIME


def applied(function: Number, arguments: Sequence[tuple[Number, str]], players: int) -> Value:
    """The values at arguments of these sorts. The members' fields lie along `COLUMN`."""
    fields = [numbers.picked(function, COLUMN, np.array([k])) for k in range(len(Member._fields))]
    salt, spread, symmetric = (
        field.numerator.astype(np.uint32) for field in fields[:3] if isinstance(field, Exact)
    )
    key, size = salt, ZERO
    for position, (argument, sort) in enumerate(arguments):
        if not isinstance(argument, Exact) or argument.denominator % _PRIME == 0:
            return logic.UNREAD
        place, axes = np.array(position + 1), _COMPONENTS.get(sort, (ROW, COLUMN))
        for axis in axes:
            place = place * players + along(np.arange(players), axis)
        fit(place, argument.numerator, key)
        seasoning = _mixed(place * (1 - symmetric) * 1009 + salt)
        hashes = _mixed(_mixed(_residues(argument)) + seasoning)
        for axis in axes:
            hashes, argument = summed(hashes, axis, players), numbers.total(argument, axis, players)
        key, size = key + hashes, add(size, argument)
    noise = numbers.integers(_mixed(key) % spread, int(spread.max()))
    constant, linear, quadratic, capped = fields[3:]
    cap = negate(scalars.larger(numbers.primal(negate(size)), numbers.primal(negate(ONE))))
    curve = add(multiply(size, add(linear, multiply(quadratic, size))), multiply(capped, cap))
    return Value(add(add(noise, constant), curve))
