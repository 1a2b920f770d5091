"""Moves that differentiate: at a best reply, and between two points."""

from collections.abc import Iterator
from contextlib import suppress

from ....symbolic.normal_form.factors import denominator_power, factors
from ....symbolic.normal_form.failures import UnsupportedError
from ....symbolic.normal_form.logic import conjuncts, negation
from ....symbolic.normal_form.terms import (
    ONE,
    REAL,
    ZERO,
    Atom,
    N,
    Poly,
    opened,
    outer_parts,
    remembered,
    substitute,
    symbol,
)
from ...kernel.rules.calculus import first_order, mean_value
from ..branch import Branch, Move
from ..proposals import Plan, planner, source
from .premises import use
from .single_sum import excess_of

_BETWEEN = symbol("#between", REAL)


@source(0)
def best_replies(branch: Branch) -> Iterator[Move]:
    for universal in branch.universals():
        for args in optima(universal):
            yield Move(first_order, args, (universal,), 0)


@remembered
def optima(universal: Atom) -> list[tuple[tuple[Atom, ...], Atom, Atom, Poly]]:
    """For "no real x has a positive gain", the points at which the gain vanishes."""
    (*others, unknown), body = opened(universal)
    gains = [part.args[0] for part in conjuncts(negation(body)) if part.op == "positive"]
    curved = (gain for gain in gains if unknown in gain.inside and gain.solved_for(unknown) is None)
    points = (point for gain in curved for point in _zeros(gain, unknown))
    return [(tuple(others), unknown, body, x) for x in points] if unknown.kind == "real" else []


def _zeros(poly: Poly, unknown: Atom) -> list[Poly]:
    """The entries and variables, or else the roots of linear factors, at which a term vanishes."""
    named = (a for a in outer_parts(poly) if a.op == "at" or a.kind == "real")
    options = [a.value for a in named if unknown not in a.inside]
    found = [x for x in (*options, ZERO, ONE) if not substitute(poly, {unknown: x})]
    if not found:
        with suppress(UnsupportedError):
            parts = factors(poly * N ** denominator_power(poly))[1]
            found = [x for part, _ in parts if (x := part.solved_for(unknown)) is not None]
    return found


@planner
def mean_values(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    """Compares a curve with its value at a point where it vanishes, by its bend or its slope."""
    for fact in formulas[:3]:
        excess = excess_of(fact)
        for args in _chords(excess)[:2] if excess is not None else ():
            yield from ((use(mean_value, *args, second_order),) for second_order in (True, False))


@remembered
def _chords(poly: Poly) -> list[tuple[Atom, Poly, Poly, Poly]]:
    curves = [a for a in poly.atoms if a.op in ("exp", "log", "root", "inverse")]
    unknowns = [
        v for v in outer_parts(poly) if v.kind == "real" and any(v in a.free for a in curves)
    ]
    return [
        (_BETWEEN, substitute(poly, {unknown: _BETWEEN.value}), start, unknown.value)
        for unknown in unknowns
        for start in _zeros(poly, unknown)[:1]
    ]
