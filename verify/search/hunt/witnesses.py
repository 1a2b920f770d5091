"""A candidate's floats, as the exact values of a witness."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from ....numeric.claims.margins.classes import Array
from ....numeric.claims.margins.equations import System
from ....numeric.claims.margins.reader import Reader
from ....numeric.claims.structure import distinct
from ....symbolic.exact import matrices, reals
from ....symbolic.exact.algebraic import as_value, real_roots
from ....symbolic.exact.domains import exact_value
from ....symbolic.exact.evaluator import Outcome, evaluate, explained_outcome
from ....symbolic.exact.failures import Undecided, Undefined
from ....symbolic.exact.values import Assignment, Graph, Value
from ....symbolic.language.actions import Actions
from ....symbolic.language.tree import Statement
from .candidates import GRAPHS, Candidates

_LARGEST_DENOMINATOR = 10**9
_STEP = Fraction(1, 2**24)
_REPLAY_STEPS = 2_000_000
_MOST_IRRATIONALS = 14


def most_players(statement: Statement) -> int:
    """The largest counterexample that can be replayed in a few seconds."""
    nodes = distinct(statement.says, *statement.given)
    return 400 if any(node.sort == "matrix" for node in nodes) else 1000


def replayed(
    found: Candidates, statement: Statement, reader: Reader
) -> tuple[Assignment, Outcome, str]:
    """One plain candidate at its nearest simple numbers, or else with its equations solved."""
    point: dict[str, Value] = {"N": found.classes}
    for name in statement.variables:
        value = found.values[name][0]
        if name in reader.solved:
            value = np.vectorize(_snapped, otypes=[float])(value)
        point[name] = _exact(value, found.domains[name], statement.actions)
    outcome, reason = explained_outcome(statement, point, steps=_REPLAY_STEPS)
    if outcome == "excluded" and reader.systems:
        try:
            with suppress(Undefined):
                for system in reader.systems:
                    point |= _Linearised(point, system, statement.actions).solution()
                outcome, reason = explained_outcome(statement, point, steps=_REPLAY_STEPS)
        except Undecided as failure:
            return point, "undecided", str(failure)
    return point, outcome, reason


def _snapped(x: float) -> float:
    """A simple fraction, if one lies within the error of Newton's method."""
    simple = float(Fraction(x).limit_denominator(1000))
    return simple if abs(simple - x) <= 1e-7 * abs(x) else x


def _exact(value: Array, domain: str, actions: Actions) -> Any:
    if domain in GRAPHS:
        pairs = np.argwhere(value if domain == "digraph" else np.triu(value)).tolist()
        return Graph(len(value), frozenset((i, j) for i, j in pairs), domain == "digraph")
    if domain == "set":
        return frozenset(np.flatnonzero(value).tolist())
    if value.ndim:
        return tuple(_exact(entry, domain, actions) for entry in value)
    if domain in ("action", "profile") and isinstance(actions, tuple):
        return exact_value(min(actions, key=lambda action: abs(action - Fraction(float(value)))))
    return exact_value(Fraction(float(value)).limit_denominator(_LARGEST_DENOMINATOR))


def _entries(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


class _Linearised:
    """Equations near a rational point. Entries that are equal there move together, as a group."""

    def __init__(self, point: dict[str, Any], system: System, actions: Actions) -> None:
        self.point, self.system, self.actions = dict(point), system, actions
        groups = dict.fromkeys((x, entry) for x in system.unknowns for entry in _entries(point[x]))
        if not all(isinstance(entry, int | Fraction) for _, entry in groups):
            raise Undecided("an equation in irrational unknowns")
        # A group that the equations leave free keeps its value, so simple values come last.
        self.groups = sorted(groups, key=lambda group: -group[1].denominator)

    def solution(self) -> dict[str, Value]:
        """One step of Newton's method, which solves equations that are linear near the point."""
        found: dict[str, Value] = {}
        if (name := self.system.eigenvalue) and (value := self._eigenvalue(name)) is not None:
            found[name] = self.point[name] = value
        rows = {tuple(getattr(x, "key", x) for x in row): row for row in self._rows()}
        if len(self.groups) > _MOST_IRRATIONALS and not matrices.is_rational((*rows.values(),)):
            raise Undecided("the equations' solution has too many irrational entries")
        steps = _eliminated(list(rows.values()))
        moved = {x: as_value(x[1] - step) for x, step in zip(self.groups, steps, strict=True)}
        return found | self._with(moved)

    def _with(self, moved: dict[Any, Any]) -> dict[str, Value]:
        values: dict[str, Value] = {}
        for name in self.system.unknowns:
            new = tuple(moved.get((name, x), x) for x in _entries(self.point[name]))
            values[name] = new if isinstance(self.point[name], tuple) else new[0]
        return values

    def _rows(self, **changes: Any) -> list[tuple[Any, ...]]:
        """Of each equation, its slope along each group and then its residual."""

        def residual(moved: dict[Any, Any]) -> list[Any]:
            at = self.point | changes | self._with(moved)
            return [
                x for r in self.system.residuals for x in _entries(evaluate(r, at, self.actions))
            ]

        base = residual({})
        slopes = [
            [(x - y) * (1 / _STEP) for x, y in zip(residual({g: g[1] + _STEP}), base, strict=True)]
            for g in self.groups
        ]
        return list(zip(*slopes, base, strict=True))

    def _eigenvalue(self, name: str) -> Value | None:
        """The nearest value of a real variable at which homogeneous equations have a solution."""
        vector, near = self.point[self.system.unknowns[0]], self.point[name]
        places = [vector.index(entry) for _, entry in self.groups]
        here, further = (self._rows(**{name: near + step}) for step in (0, 1))
        values = [entry for _, entry in self.groups]
        if not matrices.is_rational((*here, *further)):
            return None
        if any(row[-1] != sum(x * y for x, y in zip(row, values, strict=False)) for row in here):
            return None
        base = tuple(here[k][:-1] for k in places)
        fall = tuple(
            tuple(x - y for x, y in zip(here[k][:-1], further[k], strict=False)) for k in places
        )
        shifts = real_roots(matrices.characteristic(matrices.product(matrices.inverse(fall), base)))
        nearest = min(shifts, key=lambda x: abs(reals.floor(x * 10**9)), default=0)
        return as_value(near + nearest)


def _eliminated(rows: Sequence[Sequence[Any]]) -> list[Any]:
    """Gauss-Jordan elimination on exact reals. An unknown without a pivot is 0."""
    waiting, pivots = [list(row) for row in rows], {}
    for column in range(len(rows[0]) - 1):
        if pivot := next((row for row in waiting if reals.sign(row[column])), None):
            waiting = [row for row in waiting if row is not pivot]
            scale = reals.reciprocal(pivot[column])
            pivot[:] = (x * scale for x in pivot)
            for row in (*waiting, *pivots.values()):
                factor = row[column]
                row[:] = (x - factor * y for x, y in zip(row, pivot, strict=True))
            pivots[column] = pivot
    return [pivots[k][-1] if k in pivots else 0 for k in range(len(rows[0]) - 1)]
