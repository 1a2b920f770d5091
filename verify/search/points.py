"""Single points of tables, as the assignments that the plain evaluator reads."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from ...numeric.claims import logic, numbers, tables
from ...numeric.claims.layout import ROW, TooWideError
from ...numeric.claims.logic import Value as Batched
from ...numeric.claims.numbers import Exact
from ...numeric.claims.tables import Table
from ...symbolic.exact.evaluator import evaluate
from ...symbolic.exact.failures import Undecided, Undefined
from ...symbolic.exact.values import Argument, Assignment, FunctionTable, Graph, Value
from ...symbolic.language.build import SORT_OF_DOMAIN
from .problem import Problem


def plain(x: Fraction) -> int | Fraction:
    return int(x) if x.denominator == 1 else x


def _value(entries: Sequence[int | Fraction], sort: str, players: int) -> Argument:
    if sort == "number":
        return entries[0]
    if sort == "vector":
        return tuple(entries) * (players // len(entries))
    arcs = (divmod(k, players) for k, joined in enumerate(entries) if joined)
    directed = sort == "digraph"
    return Graph(players, frozenset((i, j) for i, j in arcs if directed or i < j), directed)


def discrete_values(problem: Problem, players: int, point: Table, row: int = 0) -> dict[str, Value]:
    """The values in a row, but for functions."""
    return {
        name: _value(point.entries(name, row), SORT_OF_DOMAIN[domain], players)
        for name, domain in problem.domains.items()
        if domain != "function" and name in point.columns
    }


def assignment(problem: Problem, players: int, point: Table) -> Assignment:
    values = discrete_values(problem, players, point)
    if problem.named("function"):
        values.update(_function_tables(problem, players, point))
    return completed(problem, players, values)


def completed(problem: Problem, players: int, values: dict[str, Value]) -> Assignment:
    """With `N`, the variables that assumptions define, and a value for any that is not read."""
    actions = problem.original.actions
    found: dict[str, Value] = {"N": players}
    for name, variable in problem.original.variables.items():
        found[name] = (
            values[name] if name in values else _default(variable.domain, players, actions)
        )
    for name, definition in reversed(problem.defined):
        with suppress(Undefined, Undecided):  # Then any value shows the same.
            found[name] = evaluate(definition, found, actions)
    return found


def _default(domain: str, players: int, actions: tuple[Fraction, ...] | None) -> Value:
    if domain == "function":
        return FunctionTable(())
    first = actions[0] if actions and domain in ("action", "profile") else Fraction(0)
    return _value([plain(first)], SORT_OF_DOMAIN[domain], players)


def _function_tables(problem: Problem, players: int, point: Table) -> dict[str, FunctionTable]:
    """Each sampled function, as a table on the arguments at which the claim reads it."""
    read: dict[str, dict[Any, Any]] = {name: {} for name in problem.named("function")}

    def listen(node: Any, operands: list[Batched], result: Batched | None) -> None:
        if node.op == "apply" and result and result.flaw is None:
            sorts = [*(arg.sort for arg in node.args), "number"]
            for *arguments, value in _cells([*operands, result], sorts, players):
                read[node.value][tuple(arguments)] = value

    scope = problem.run(players, listener=listen).scope(tables.laid_out(tables.on_axes([point])))
    for condition in problem.conditions:
        with suppress(TooWideError):
            scope.truth(condition)
    return {
        name: FunctionTable(tuple(item for item in table.items() if item[1] != 0))
        for name, table in read.items()
    }


def _cells(values: list[Batched], sorts: list[str], players: int) -> Iterator[list[Argument]]:
    """The values that occur together on the bound variables' axes, where all are sound."""
    exact = [x for value in values if isinstance(x := numbers.primal(value.data), Exact)]
    flaws = [value.flaw for value in values if value.flaw is not None]
    places = np.broadcast_shapes(
        (1,), *(x.shape[:ROW] for x in (*flaws, *(x.numerator for x in exact)))
    )
    arrays = [np.broadcast_to(x.numerator, places + x.numerator.shape[ROW:]) for x in exact]
    sound = sum((flaw.reshape(flaw.shape[:ROW]) for flaw in flaws), np.zeros(1)) == logic.SOUND
    kept = [array[np.broadcast_to(sound, places)] for array in arrays]
    if not len(kept[0]):
        return
    rows = (map(tuple, array.reshape(len(array), -1).tolist()) for array in kept)
    for cell in dict.fromkeys(zip(*rows, strict=True)):
        yield [
            _value([plain(Fraction(int(k), x.denominator)) for k in entries], sort, players)
            for x, entries, sort in zip(exact, cell, sorts, strict=True)
        ]
