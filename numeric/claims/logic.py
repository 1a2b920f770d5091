"""Conditions as sets of possible answers, and values that may be undefined.

A condition is an array of bit sets over TRUE, FALSE and UNDEFINED. The true answer at a point is
always in the set, so a single bit is a sure answer and several are a doubt.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from . import numbers
from .layout import COLUMN, POINT, ROW, Array, fit, length
from .numbers import Exact, Float, Number

TRUE, FALSE, UNDEFINED = 1, 2, 4
EITHER, ANYTHING = TRUE | FALSE, TRUE | FALSE | UNDEFINED

SOUND, UNKNOWN, BROKEN = 0, 1, 2
"""A value's flaw: it is as computed; it may be anything, or undefined; it is surely undefined."""
Flaw = Array | None

_FLAW_IF_TRUE_NEEDED = np.array([0, SOUND, BROKEN, UNKNOWN, BROKEN, UNKNOWN, BROKEN, UNKNOWN], "u1")
_FLAW_IF_ANSWER_NEEDED = np.array([0, SOUND, SOUND, UNKNOWN, BROKEN, *[UNKNOWN] * 3], "u1")


@dataclass(frozen=True, slots=True)
class Value:
    """A value at each point. A graph is its adjacency matrix, and a set its 0/1 vector."""

    data: Number
    flaw: Flaw = None
    """One for a whole vector or matrix. None where there is none at any point."""


def constant(answers: int) -> Array:
    return np.full(POINT, answers, np.uint8)


def sure(truth: Array) -> Array:
    return FALSE - truth.view(np.uint8)


def between(surely: Array, surely_not: Array) -> Array:
    return EITHER - FALSE * surely.view(np.uint8) - surely_not.view(np.uint8)


def negation(p: Array) -> Array:
    return (p & UNDEFINED) | (p & TRUE) * FALSE | (p >> 1) & TRUE


def conjunction(p: Array, q: Array) -> Array:
    """`p and q`, where q is read only if p is true."""
    fit(p, q)
    return (p & (FALSE | UNDEFINED)) | (p & TRUE) * q


def disjunction(p: Array, q: Array) -> Array:
    fit(p, q)
    return (p & (TRUE | UNDEFINED)) | ((p >> 1) & 1) * q


def branch(test: Array, p: Array, q: Array) -> Array:
    fit(test, p, q)
    return (test & UNDEFINED) | (test & TRUE) * p | ((test >> 1) & 1) * q


def equivalence(p: Array, q: Array) -> Array:
    return branch(p, q, negation(q))


def every(p: Array, axis: int) -> Array:
    """`all` along an axis, read in order up to the first answer that is not true."""
    if length(p, axis) == 1:
        return p
    stops = np.bitwise_or.reduce(p, axis, keepdims=True)
    if (stops & UNDEFINED).any():
        passed = np.roll(np.bitwise_and.accumulate(p & TRUE, axis), 1, axis)
        np.moveaxis(passed, axis, 0)[0] = 1
        stops = np.bitwise_or.reduce(p * passed, axis, keepdims=True)
    return stops & (FALSE | UNDEFINED) | np.bitwise_and.reduce(p, axis, keepdims=True) & TRUE


_RELATIONS = {"lt": np.less, "le": np.less_equal, "eq": np.equal, "ne": np.not_equal}


def comparison(op: str, x: Number, y: Number) -> Array:
    if op in ("gt", "ge"):
        return comparison("lt" if op == "gt" else "le", y, x)
    x, y = numbers.primal(x), numbers.primal(y)
    if isinstance(x, Exact) and isinstance(y, Exact):
        x, y = numbers.aligned(x, y)
        return sure(_RELATIONS[op](x.numerator, y.numerator))
    gap = numbers.subtract(x, y)
    if isinstance(gap, Float):
        gap = Float(gap.middle / (1 + abs(numbers.floats(x))))
    below, equal, above = numbers.signs(gap)
    if op in ("lt", "le"):
        return between(below, equal | above) if op == "lt" else between(below | equal, above)
    return between(equal, below | above) if op == "eq" else between(below | above, equal)


def equal_entries(x: Number, y: Number) -> Array:
    return every(every(comparison("eq", x, y), ROW), COLUMN)


def inherited(own: Flaw, operands: Iterable[Flaw]) -> Flaw:
    """An operation's flaw. What it makes of operands that are not known means nothing."""
    flaw = worst(operands)
    if own is None or flaw is None:
        return flaw if own is None else own
    return worst([flaw, flaw_where(flaw == SOUND, own)])


def worst(flaws: Iterable[Flaw]) -> Flaw:
    present = [flaw for flaw in flaws if flaw is not None]
    if len(present) > 1:
        fit(*present)
    return reduce(np.maximum, present) if present else None


def worst_along(flaw: Flaw, axes: Iterable[int]) -> Flaw:
    if flaw is None:
        return None
    return flaw.max(tuple(axis for axis in axes if length(flaw, axis) > 1), keepdims=True)


def flaw_where(test: Array, flaw: Flaw) -> Flaw:
    if flaw is None:
        return None
    fit(test, flaw)
    return flaw * test


def unless_true(p: Array) -> Flaw:
    """The flaw of a value that is defined only where the condition is true."""
    return None if (p == TRUE).all() else _FLAW_IF_TRUE_NEEDED[p]


def unless_answered(p: Array) -> Flaw:
    """The flaw of a value that depends on the condition."""
    return None if p.max() <= FALSE else _FLAW_IF_ANSWER_NEEDED[p]


def unknown_where(test: Array) -> Flaw:
    return test.view(np.uint8) if test.any() else None


def flawed(p: Array, flaw: Flaw) -> Array:
    """The answer about values that have a flaw."""
    if flaw is None:
        return p
    fit(p, flaw)
    return np.where(flaw == SOUND, p, np.where(flaw == UNKNOWN, ANYTHING, UNDEFINED).astype("u1"))


UNREAD = Value(numbers.ZERO, constant(UNKNOWN))
"""A value that array code cannot compute."""
