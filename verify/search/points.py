"""Single points of tables, as the assignments that the plain evaluator reads."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import batched, compress
from typing import Any

import numpy as np

from ...numeric.claims import logic, numbers, tables
from ...numeric.claims.functions import Member
from ...numeric.claims.grids import Grid
from ...numeric.claims.layout import BATCH, ROW, TooWideError
from ...numeric.claims.logic import Value as Batched
from ...numeric.claims.numbers import Exact
from ...numeric.claims.tables import Table
from ...symbolic.exact.algebraic import as_value
from ...symbolic.exact.evaluator import Outcome, evaluate, explained_outcome
from ...symbolic.exact.failures import Undecided, Undefined
from ...symbolic.exact.reals import Real
from ...symbolic.exact.values import Argument, Assignment, FunctionTable, Graph, Value
from ...symbolic.language.build import sort_of
from ...symbolic.language.tree import Statement
from .problem import Problem


def plain(x: Fraction) -> int | Fraction:
    return int(x) if x.denominator == 1 else x


def shaped(entries: Sequence[int | Fraction], sort: str, players: int) -> Argument:
    """From a flat list. An entry that is the same throughout may be listed once."""
    if sort == "number":
        return entries[0]
    if sort in ("vector", "set"):
        vector = tuple(entries) * (players // len(entries))
        return vector if sort == "vector" else frozenset(compress(range(players), vector))
    if sort == "matrix":
        return tuple(batched(tuple(entries) * (players**2 // len(entries)), players, strict=True))
    arcs = (divmod(k, players) for k, joined in enumerate(entries) if joined)
    directed = sort == "digraph"
    return Graph(players, frozenset((i, j) for i, j in arcs if directed or i < j), directed)


def values_in(problem: Problem, players: int, point: Table, row: int = 0) -> dict[str, Value]:
    """The values in a row, but for functions."""
    return {
        name: shaped(point.entries(name, row), sort_of(domain), players)
        for name, domain in problem.domains.items()
        if domain != "function" and name in point.columns
    }


def on_grid(grid: Grid, entries: Sequence[int | Fraction]) -> FunctionTable:
    def arguments(point: Sequence[list[int | Fraction]]) -> Iterator[Argument]:
        for argument, flat in zip(grid.arguments, point, strict=True):
            yield shaped([plain(Fraction(x)) for x in flat], argument.sort, argument.players)

    rows = zip(grid.points(), entries, strict=True)
    return FunctionTable(tuple((tuple(arguments(point)), y) for point, y in rows if y))


def values_at(problem: Problem, players: int, point: Table) -> dict[str, Value]:
    """The values of all the variables that the search reads."""
    values = values_in(problem, players, point)
    if problem.named("function"):
        values.update(_function_tables(problem, players, point))
    for name in problem.probabilities:
        values[name] = on_grid(problem.grid(name, players), point.entries(name))
    return values


def assignment(problem: Problem, players: int, point: Table) -> Assignment:
    return completed(problem, players, values_at(problem, players, point))


def judged(
    problem: Problem, players: int, values: Assignment, statement: Statement | None = None
) -> tuple[Assignment, Outcome, str]:
    """The whole point, with the plain evaluator's outcome there and its reason."""
    try:
        point = completed(problem, players, values)
    except Undecided as failure:
        return values, "undecided", str(failure)
    return point, *explained_outcome(statement or problem.original, point)


def completed(problem: Problem, players: int, values: Assignment) -> Assignment:
    """With the sizes, the variables that assumptions define, and a value for any that is not read.

    Raises `Undecided` if a defined variable's value cannot be computed or written down.
    """
    found: dict[str, Value] = {"N": players, **problem.sizes}
    for name, variable in problem.original.variables.items():
        found[name] = (
            values[name] if name in values else _default(problem, variable.domain, players)
        )
    for name, definition in reversed(problem.defined):
        with suppress(Undefined):  # Then any value shows the same.
            found[name] = _written(evaluate(definition, found, problem.actions))
    return found


def _written(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_written, value))
    return as_value(value) if isinstance(value, Real | Fraction) else value


def _default(problem: Problem, domain: str, players: int) -> Value:
    if domain == "function":
        return FunctionTable(())
    first = problem.actions[0] if problem.actions and domain in ("action", "profile") else 0
    return shaped([plain(Fraction(first))], sort_of(domain), players)


def _function_tables(problem: Problem, players: int, point: Table) -> dict[str, FunctionTable]:
    """Each sampled function, as a table on the arguments at which the claim reads it."""
    read: dict[str, dict[Any, Any]] = {
        name: {} for name in problem.named("function") if name not in problem.probabilities
    }

    def listen(node: Any, operands: list[Batched], result: Batched | None) -> None:
        if node.op == "apply" and node.value in read and result and result.flaw is None:
            sorts = [*(arg.sort for arg in node.args), "number"]
            for *arguments, value in _cells([*operands, result], sorts, players):
                read[node.value][tuple(arguments)] = value

    scope = problem.run(players, listener=listen).scope(tables.laid_out(tables.on_axes([point])))
    for condition in problem.conditions:
        with suppress(TooWideError):
            scope.truth(condition)
    # No table lists an irrational argument, so there the function takes its constant term.
    found = {}
    for name, table in read.items():
        rest = Member(*map(int, point.entries(name))).constant * problem.applies_irrationally
        found[name] = FunctionTable(tuple(item for item in table.items() if item[1] != rest), rest)
    return found


def _cells(values: list[Batched], sorts: list[str], players: int) -> Iterator[list[Argument]]:
    """The values that occur together on the bound variables' axes, where all are sound."""
    exact = [x for value in values if isinstance(x := numbers.primal(value.data), Exact)]
    flaws = [value.flaw for value in values if value.flaw is not None]
    places = np.broadcast_shapes(
        (1,), *(x.shape[:ROW] for x in (*flaws, *(x.numerator for x in exact)))
    )
    shapes = [(players, players, *[1] * BATCH) if sort == "matrix" else None for sort in sorts]
    arrays = [
        np.broadcast_to(x.numerator, places + (shape or x.numerator.shape[ROW:]))
        for x, shape in zip(exact, shapes, strict=True)
    ]
    sound = sum((flaw.reshape(flaw.shape[:ROW]) for flaw in flaws), np.zeros(1)) == logic.SOUND
    kept = [array[np.broadcast_to(sound, places)] for array in arrays]
    if not len(kept[0]):
        return
    rows = (map(tuple, array.reshape(len(array), -1).tolist()) for array in kept)
    for cell in dict.fromkeys(zip(*rows, strict=True)):
        yield [
            shaped([plain(Fraction(int(k), x.denominator)) for k in entries], sort, players)
            for x, entries, sort in zip(exact, cell, sorts, strict=True)
        ]
