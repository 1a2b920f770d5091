"""A counterexample made simpler by trials of the plain evaluator: fewer players, shorter tables."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

from ...symbolic.exact.evaluator import outcome
from ...symbolic.exact.values import Assignment, FunctionTable, Graph, Value
from . import workload
from .problem import Problem

_SIMPLIFYING_STEPS = 300_000


def with_fewer_players(
    problem: Problem, players: int, witness: Assignment, is_open: Callable[[int], bool]
) -> Iterator[tuple[int, Assignment]]:
    """Counterexamples that each leave out one more player, at the sizes that are still open."""
    steps = _SIMPLIFYING_STEPS
    while is_open(players := players - 1):
        for leaving in range(players + 1):
            if (steps := steps - workload.steps(problem, players)) < 0:
                return
            trial = {
                name: _without(witness[name], leaving, is_player=variable.domain == "player")
                for name, variable in problem.original.variables.items()
            }
            if outcome(problem.original, smaller := {**witness, "N": players, **trial}) == "fails":
                yield players, (witness := smaller)
                break
        else:
            return


def _without(value: Value, leaving: int, *, is_player: bool) -> Value:
    if isinstance(value, Graph):
        kept = (edge for edge in value.edges if leaving not in edge)
        edges = frozenset((i - (i > leaving), j - (j > leaving)) for i, j in kept)
        return Graph(value.nodes - 1, edges, value.directed)
    if isinstance(value, frozenset):
        return frozenset(i - (i > leaving) for i in value if i != leaving)
    if isinstance(value, tuple):
        kept: Any = value[:leaving] + value[leaving + 1 :]
        return tuple(_without(entry, leaving, is_player=False) for entry in kept)
    return value - (value > leaving) if is_player and isinstance(value, int) else value


def with_simple_tables(problem: Problem, players: int, witness: Assignment) -> Assignment:
    """The counterexample with as few entries in its functions as will do, and those 1 or -1."""
    tries = _SIMPLIFYING_STEPS // workload.steps(problem, players)
    for name in problem.named("function"):

        def accepted(entries: list[Any], name: str = name) -> bool:
            nonlocal tries, witness
            table = FunctionTable(tuple(entries), getattr(witness[name], "default", 0))
            trial, tries = {**witness, name: table}, tries - 1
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
