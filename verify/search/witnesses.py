"""A counterexample made simpler by trials of the plain evaluator: smaller sizes, shorter tables."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, cast

from ...symbolic.exact.evaluator import outcome
from ...symbolic.exact.values import Assignment, FunctionTable, Graph, Value
from ...symbolic.language.tree import Variable
from . import workload
from .problem import Problem
from .sizes import Size

_SIMPLIFYING_STEPS = 300_000


def with_smaller_sizes(
    problem: Problem, witness: Assignment, is_open: Callable[[Size], bool]
) -> Iterator[tuple[Size, Assignment]]:
    """Counterexamples that each leave out one more player, action or index, at open sizes."""
    original, steps = problem.original, _SIMPLIFYING_STEPS
    sorts = {"actions": "action", **{name: sort for sort, name in original.indices.items()}}
    for name in (*problem.open_sizes[::-1], "N"):
        while (count := cast(int, witness[name])) > 1:
            players, *others = (
                cast(int, witness[n]) - (n == name) for n in ("N", *problem.open_sizes)
            )
            if not is_open(size := Size(players, tuple(others))):
                break
            for leaving in range(count):
                if (steps := steps - workload.steps(problem.at(size.others), players)) < 0:
                    return
                removal = _Removal(sorts.get(name, "player"), leaving)
                trial = {n: removal.of(witness[n], v) for n, v in original.variables.items()}
                if outcome(original, smaller := {**witness, name: count - 1, **trial}) == "fails":
                    yield size, (witness := smaller)
                    break
            else:
                break


@dataclass(frozen=True)
class _Removal:
    """One player, action or index leaves, and the later ones move down."""

    sort: str
    leaving: int

    def of(self, value: Value, variable: Variable) -> Value:
        if not isinstance(value, FunctionTable):
            return self._moved(value, variable.domain)
        table = {}
        for point, result in reversed(value.table):
            pairs = list(zip(point, variable.parameters, strict=True))
            if not any(itertools.starmap(self._mentions, pairs)):
                table[tuple(itertools.starmap(self._moved, pairs))] = result
        return FunctionTable(tuple(reversed(table.items())), value.default)

    def _mentions(self, value: Any, domain: str) -> bool:
        if (domain, self.sort) == ("profile", "action"):
            return self.leaving in value
        return domain == self.sort and value == self.leaving

    def _moved(self, value: Any, domain: str) -> Any:
        leaving = self.leaving
        if domain == self.sort:
            return value - (value > leaving)
        if (domain, self.sort) == ("profile", "action"):
            return tuple(x - (x > leaving) for x in value)
        if self.sort != "player":
            return value
        if isinstance(value, Graph):
            kept = (edge for edge in value.edges if leaving not in edge)
            edges = frozenset((i - (i > leaving), j - (j > leaving)) for i, j in kept)
            return Graph(value.nodes - 1, edges, value.directed)
        if isinstance(value, frozenset):
            return frozenset(i - (i > leaving) for i in value if i != leaving)
        if isinstance(value, tuple):
            return tuple(self._moved(x, "") for k, x in enumerate(value) if k != leaving)
        return value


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
