"""A candidate's floats, as the exact values of a witness."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from ....numeric.claims.margins.classes import Array
from ....numeric.claims.margins.equations import System
from ....symbolic.exact.domains import exact_value
from ....symbolic.exact.evaluator import evaluate
from ....symbolic.exact.failures import Undecided, Undefined
from ....symbolic.exact.matrices import from_flint, is_rational, to_flint
from ....symbolic.exact.values import Assignment, Graph, Value
from ....symbolic.language.actions import Actions
from ....symbolic.language.tree import Statement
from .candidates import GRAPHS, Candidates

_LARGEST_DENOMINATOR = 10**6
_STEP = Fraction(1, 2**24)


def assignments(
    found: Candidates, statement: Statement, systems: list[System]
) -> Iterator[Assignment]:
    """Of one plain candidate: its nearest simple numbers, and then with its equations solved."""
    point: dict[str, Value] = {"N": found.classes}
    for name, domain in found.domains.items():
        point[name] = _exact(found.values[name][0], domain, statement.actions)
    yield dict(point)
    if systems:
        with suppress(Undefined, Undecided):
            for system in systems:
                point |= _newton_step(point, system, statement.actions)
            yield point


def _exact(value: Array, domain: str, actions: Actions) -> Any:
    if domain in GRAPHS:
        pairs = np.argwhere(value if domain == "digraph" else np.triu(value)).tolist()
        return Graph(len(value), frozenset(map(tuple, pairs)), domain == "digraph")
    if domain == "set":
        return frozenset(np.flatnonzero(value).tolist())
    if value.ndim:
        return tuple(_exact(entry, domain, actions) for entry in value)
    if domain in ("action", "profile") and isinstance(actions, tuple):
        return exact_value(min(actions, key=lambda action: abs(action - Fraction(float(value)))))
    return exact_value(Fraction(float(value)).limit_denominator(_LARGEST_DENOMINATOR))


def _entries(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def _newton_step(point: dict[str, Any], system: System, actions: Actions) -> dict[str, Value]:
    """It solves equations that are linear near the point. Equal entries move together."""
    groups = list(
        dict.fromkeys((x, entry) for x in system.unknowns for entry in _entries(point[x]))
    )

    def shifted(shifts: dict[Any, Any]) -> dict[str, Value]:
        values: dict[str, Value] = {}
        for name in system.unknowns:
            new = tuple(x + shifts.get((name, x), 0) for x in _entries(point[name]))
            values[name] = exact_value(new if isinstance(point[name], tuple) else new[0])
        return values

    def residual(shifts: dict[Any, Any]) -> tuple[Any, ...]:
        moved = point | shifted(shifts)
        rows = tuple(x for r in system.residuals for x in _entries(evaluate(r, moved, actions)))
        if not is_rational((rows,)):
            raise Undecided("an equation with irrational coefficients")
        return rows

    base = residual({})
    slopes = [
        [(x - y) / _STEP for x, y in zip(residual({group: _STEP}), base, strict=True)]
        for group in groups
    ]
    reduced, rank = to_flint(tuple(dict.fromkeys(zip(*slopes, base, strict=True)))).rref()
    shifts = {}
    for *coefficients, constant in reduced.tolist()[:rank]:
        if pivot := next((g for g, c in zip(groups, coefficients, strict=True) if c), None):
            shifts[pivot] = -from_flint(constant)
    return shifted(shifts)
