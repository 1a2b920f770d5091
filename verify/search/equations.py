"""Moving samples onto assumptions such as `x + y == 1`, which chance would seldom meet.

Each equation is solved for one real entry by a secant step, with the earlier ones solved anew at
each trial. That is exact where they are linear in those entries. Elsewhere it gives some other row.
"""

from dataclasses import replace

import numpy as np

from ...numeric.claims import numbers, scalars, tables
from ...numeric.claims.layout import COLUMN, ROW, TooWideError, along
from ...numeric.claims.numbers import ONE, Exact, Number, subtract
from ...numeric.claims.tables import Table
from ...symbolic.language.tree import Node
from .problem import Problem, is_rational

_MAX_EQUATIONS = 4

_Equation = tuple[Node, str, int]
"""The assumption, and the variable and entry that it is solved for."""


def _width(problem: Problem, players: int, name: str) -> int:
    return players if problem.domains[name] == "vector" else 1


def _equations(problem: Problem, players: int) -> list[_Equation]:
    chosen: list[_Equation] = []
    for node in problem.statement.given:
        on_numbers = node.op == "eq" and node.args[0].sort == "number"
        if on_numbers and is_rational(node) and node.free <= set(problem.parameters):
            names = [name for name in problem.named("real", "vector") if name in node.free]
            entries = (
                (n, k) for n in names[::-1] for k in range(_width(problem, players, n))[::-1]
            )
            taken = [equation[1:] for equation in chosen]
            if entry := next((entry for entry in entries if entry not in taken), None):
                chosen.append((node, *entry))
    return chosen[:_MAX_EQUATIONS]


def _solved(
    problem: Problem, players: int, values: dict[str, Number], equations: list[_Equation]
) -> dict[str, Number]:
    if not equations:
        return values
    *earlier, (node, name, entry) = equations
    place = along(np.arange(_width(problem, players, name)) == entry, COLUMN)

    def at(x: Number) -> dict[str, Number]:
        moved = {**values, name: numbers.choose(place, x, values[name])}
        return _solved(problem, players, moved, earlier)

    def gap(x: int) -> Number:
        scope = problem.run(players).scope(at(numbers.rationals([x])))
        return subtract(*(scope.value(side).data for side in node.args))

    first = gap(1)
    return at(subtract(ONE, scalars.divide(first, subtract(gap(2), first)).data))


def on_equations(problem: Problem, players: int, rows: Table) -> Table:
    """The rows, each after a copy of itself that is moved onto the equations."""
    if not (equations := _equations(problem, players)):
        return rows
    try:
        solved = _solved(problem, players, rows.laid(-1), equations)
    except TooWideError:
        return rows
    columns = {}
    for name, column in rows.columns.items():
        if not isinstance(x := solved[name], Exact):
            return rows
        entries = x.numerator.reshape(*x.numerator.shape[ROW : COLUMN + 1], x.numerator.shape[-1])
        columns[name] = replace(x, numerator=np.broadcast_to(entries, column.numerator.shape))
    both = tables.stacked([tables.of_numbers(columns), rows])
    return both.take(np.arange(len(both)).reshape(2, -1).T.ravel())
