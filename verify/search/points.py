"""Single points: as assignments, and before the plain evaluator, which has the last word."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from ...errors import InternalError
from ...numeric.claims import numbers, tables
from ...numeric.claims.layout import ROW, TooWideError
from ...numeric.claims.logic import Value as Batched
from ...numeric.claims.numbers import Exact
from ...numeric.claims.tables import Table
from ...symbolic.language.tree import REDUCTIONS, Node
from ..exact.evaluator import Outcome, evaluate, outcome
from ..exact.failures import Undecided, Undefined
from ..exact.values import Argument, Assignment, FunctionTable, Graph, Value
from .problem import Problem

_SORTS = {"graph": "graph", "digraph": "digraph", "profile": "vector", "vector": "vector"}
_SORTS["integer-vector"] = "vector"
_SLOW_STEP = 2000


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
        name: _value(point.entries(name, row), _SORTS.get(domain, "number"), players)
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
    return _value([plain(first)], _SORTS.get(domain, "number"), players)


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
    """The values together, at each place on the axes of the bound variables."""
    exact = [x for value in values if isinstance(x := numbers.primal(value.data), Exact)]
    places = np.broadcast_shapes(*(x.numerator.shape[:ROW] for x in exact))
    arrays = [np.broadcast_to(x.numerator, places + x.numerator.shape[ROW:]) for x in exact]
    for place in np.ndindex(places):
        yield [
            _value(tables.plain_numbers(array[place], x.denominator), sort, players)
            for x, array, sort in zip(exact, arrays, sorts, strict=True)
        ]


def confirmed(problem: Problem, point: Assignment, expected: Outcome) -> bool:
    """Whether the plain evaluator agrees with a sure outcome. It may be unable to tell."""
    found = outcome(problem.original, point)
    if found not in (expected, "undecided"):
        raise InternalError(
            f"The engines disagree on `{problem.original.says.text}` at {dict(point)}: "
            f'the search finds "{expected}", and the plain evaluator "{found}".'
        )
    return found == expected


def with_simple_tables(problem: Problem, witness: Assignment) -> Assignment:
    """The counterexample with as few entries in its functions as will do, and those 1 or -1."""
    tries = 300_000 // plain_steps(problem, int(witness["N"]))  # pyright: ignore[reportArgumentType]
    for name in problem.named("function"):

        def accepted(entries: list[Any], name: str = name) -> bool:
            nonlocal tries, witness
            trial, tries = {**witness, name: FunctionTable(tuple(entries))}, tries - 1
            fails = tries >= 0 and outcome(problem.original, trial) == "fails"
            witness = trial if fails else witness
            return fails

        entries = list(getattr(witness[name], "table", ()))
        size = len(entries)
        while size and tries > 0:
            for start in reversed(range(0, len(entries), size)):
                if accepted(fewer := entries[:start] + entries[start + size :]):
                    entries = fewer
            size //= 2
        for k, value in itertools.product(range(min(len(entries), 32)), (1, -1)):
            simpler = [*entries[:k], (entries[k][0], value), *entries[k + 1 :]]
            if entries[k][1] not in (1, value) and accepted(simpler):
                entries = simpler
    return witness


def plain_steps(problem: Problem, players: int) -> int:
    """About how many steps the plain evaluator takes at one point."""
    actions = len(problem.statement.actions or (0,))
    return 20 + sum(steps_of(condition, players, actions) for condition in problem.conditions)


@lru_cache(maxsize=4096)
def steps_of(node: Node, players: int, actions: int) -> int:
    inner = sum(steps_of(arg, players, actions) for arg in node.args)
    states = actions ** min(players, 64)
    if node.op in REDUCTIONS:
        lengths = {"actions": actions, "profiles": max(states, 30), "edges": 1 + players**2 // 4}
        lengths |= {"reals": 30, "integers": 30, "nbrs": 1 + players // 2}
        for clause in node.args[1:]:
            inner *= lengths.get(clause.args[0].op, players) if clause.op == "for" else 1
        return inner
    if node.op == "mu":
        return states * (players * inner + 40)
    if node.op in ("limit", "diff"):
        return 5 * inner + (_SLOW_STEP if node.op == "limit" else 0)
    if node.op in ("exp", "log", "sqrt"):
        return inner + 30
    orders = [_ORDERS.get(each.sort, 0) for each in (node, *node.args)]
    cubic = node.op in ("matrix_power", "triangles") or (
        node.op == "matmul" and node.sort == "matrix"
    )
    looks_up = node.op in ("var", "at", "entry", "adj", "weight", "deg", "nbrs", "size")
    work = 1 if looks_up else 1 + players ** (3 if cubic else max(orders)) // 4
    return work + inner * (players if node.op == "vector" else 1)


_ORDERS = {"vector": 1, "matrix": 2, "graph": 2, "digraph": 2}
