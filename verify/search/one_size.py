"""The search at one number of players, by array code, within an allowance of effort.

Every case is read at a few values of the parameters first, and at more while the allowance lasts.
Only where even the few cost too much are the cases themselves thinned. Last, the cases that came
closest to failing are read at many more values.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from ...numeric.claims import tables
from ...numeric.claims.scope import OutOfEffortError
from ...numeric.claims.structure import ORDERINGS
from ...numeric.claims.sweep import Tally, TooLargePointError, order, sweep
from ...numeric.claims.tables import Table
from ...symbolic.exact.values import Assignment
from ...symbolic.language.tree import Node
from . import denominators as batching
from . import workload
from .cases import Cases, narrowed, thinned
from .confirmation import Confirmer
from .coverage import Covered
from .problem import Problem, is_total
from .samples import Sampler
from .shrink import shrunk

_FIRST_ROWS = 4
_MOST_CASES_FOR_WILD_ROWS = 3000
_PILOT_SHARE = 16
_CLOSE_CALLS = 12
_SCATTERED_ROWS = 160
_TABLE_EFFORT = 1_500_000
_ENTRY_EFFORT = 8_000
_SHRINKING_EFFORT = 300_000_000


@dataclass(frozen=True, kw_only=True)
class Budget:
    """Effort is counted in float operations, and the plain evaluator's work in its steps."""

    usual: float
    """No more values of the parameters are tried once this is spent."""
    most: float
    """What it is worth to keep every case."""
    rows: int
    plain_steps: int
    listed_nodes: int = 8
    """Graphs are listed up to this size. With 0 there are only samples of profiles too."""
    scatterings: int = 0
    """How often the closest calls are read at random values."""

    def times(self, factor: float) -> Budget:
        usual, most, steps = self.usual * factor, self.most * factor, int(self.plain_steps * factor)
        return replace(self, usual=usual, most=most, plain_steps=steps)


class _LabelsMatteredError(Exception):
    pass


def explore(
    problem: Problem,
    players: int,
    budget: Budget,
    *,
    deadline: float,
    unlabelled: frozenset[str],
    hints: Sequence[Assignment] = (),
    listed: Table | None = None,
) -> Covered | None:
    """None if not even one point of this size can be read. `listed` replaces a variable's table."""
    if players > 8 and workload.steps(problem, players) > workload.SLOWEST_REPLAY:
        return None
    while True:
        cases = Cases(problem, players, unlabelled, budget.listed_nodes)
        try:
            return _Level(cases, budget, deadline).covered(hints, listed)
        except _LabelsMatteredError:
            unlabelled = frozenset()
        except OutOfEffortError, TooLargePointError:
            if not budget.listed_nodes or listed is not None:
                return None
            budget = replace(budget, listed_nodes=0)


class _Level:
    def __init__(self, cases: Cases, budget: Budget, deadline: float) -> None:
        self.cases, self.budget = cases, budget
        self.problem, self.players = cases.problem, cases.players
        says, watch = self.problem.statement.says, cases.unlabelled and self.problem.needs_watching
        self.run = self.problem.run(self.players, deadline=deadline, watch_labels=bool(watch))
        # Roots and Z3 find the narrow places of polynomials. Nothing else finds those of the rest.
        if budget.scatterings and says.op in ORDERINGS and not self.problem.is_rational:
            self.run.measured = says if self.problem.named("real") else None
        self.given: Sequence[Node] = self.problem.statement.given
        self.tally = Tally()
        self.rows = 0

    def covered(self, hints: Sequence[Assignment], listed: Table | None) -> Covered:
        own = [] if listed is None else [listed]
        others = [name for name in self.problem.discrete if not any(name in t.columns for t in own)]
        cases = self._narrowed([*own, *map(self.cases.table, others)])
        # An assumption that was read only on a sample may be undefined elsewhere.
        defined = all(t.whole for t in cases) or all(map(is_total, self.problem.statement.given))
        vacuous = defined and any(table.whole and not len(table) for table in cases)
        if tables.points(cases):
            sampler = Sampler(self.problem, self.players, cases, self.budget.rows, hints)
            *cases, rows = self._narrowed([*cases, sampler.rows()])
            if tables.points([*cases, rows]):
                cases = self._sweep_rows(cases, rows)
                self._follow_up(sampler, rows)
        sampled = (name for table in cases if not table.whole for name in table.columns)
        found = Covered(
            players=self.players,
            sampled=frozenset(() if vacuous else sampled),
            unlabelled=self.cases.unlabelled,
            rows=self.rows,
            vacuous=vacuous,
            rounded=self.run.rounded,
            effort=self.run.effort + self._set_up_effort(),
        )
        confirmer = Confirmer(self.problem, found, self.budget.plain_steps, self.run.deadline)
        return confirmer.settled(self.tally)

    def _set_up_effort(self) -> int:
        """What making the tables costs, which the run does not count."""
        problem, players = self.problem, self.players
        entries = players * len(problem.named("profile", "vector", "integer-vector"))
        entries += players**2 * len(problem.graphs) // 4
        tables_made = len(problem.discrete) + 3 * len(problem.parameters)
        return _TABLE_EFFORT * max(tables_made, 1) + _ENTRY_EFFORT * entries

    def _allow(self, effort: float) -> None:
        self.run.allowance = self.run.effort + effort

    def _watch_labels(self) -> None:
        if self.run.labels_mattered and self.run.watch_labels:
            raise _LabelsMatteredError

    def _narrowed(self, listed: list[Table]) -> list[Table]:
        self._allow(self.budget.most)
        self.given, listed = narrowed(self.run, self.given, listed)
        self._watch_labels()
        return listed

    def _sweep(self, cases: Sequence[Table], rows: Table, tally: Tally) -> None:
        for batch in batching.batches(rows, zeros_apart=not self.problem.is_rational):
            sweep(self.run, self.problem.statement.says, self.given, [*cases, batch], tally)
            self._watch_labels()

    def _sweep_rows(self, cases: list[Table], rows: Table) -> list[Table]:
        """Sweep as many rows as the budget allows. Returns the cases that were kept."""
        if tables.points(cases) > _MOST_CASES_FOR_WILD_ROWS:
            wild = batching.wild(rows)
            rows = rows.take(np.argsort(wild, kind="stable")[: max((~wild).sum(), _FIRST_ROWS)])
        cases, self.rows, spent = self._sweep_first(cases, rows.thinned(_FIRST_ROWS))
        count = self.rows
        with suppress(OutOfEffortError, TooLargePointError):
            while remaining := len(rows) - self.rows:
                left = self.budget.usual - self.run.effort
                count = int(min(5 * count, count * left / max(spent, 1), remaining))
                if count < min(2, remaining):
                    break
                before = self.run.effort
                self._allow(2 * left)
                self._sweep(cases, rows.take(slice(self.rows, self.rows + count)), self.tally)
                self.rows, spent = self.rows + count, self.run.effort - before
        self._watch_labels()
        return cases

    def _sweep_first(self, cases: list[Table], rows: Table) -> tuple[list[Table], int, int]:
        """The cases and the number of rows that could be swept, and the effort that it took."""
        most = self.budget.most
        while True:
            estimate = self._estimate(cases, rows, most)
            if estimate <= most:
                before, self.tally = self.run.effort, Tally(failing=self.tally.failing)
                self._allow(1.5 * most)
                with suppress(OutOfEffortError):
                    self._sweep(cases, rows, self.tally)
                    return cases, len(rows), self.run.effort - before
                estimate = inf
            if len(rows) > 2 and estimate <= 2 * most:
                rows = rows.thinned(2)
                continue
            if tables.points(cases) == 1:
                if len(rows) == 1:
                    raise OutOfEffortError
                rows = rows.thinned(1)
            # Once cases are lost anyway, a smaller sample does nearly as well.
            most = max(min(most, self.budget.usual), self.budget.most / 8)
            cases = thinned(cases, 16 if estimate == inf else max(2, 1.2 * estimate / most))

    def _estimate(self, cases: list[Table], rows: Table, most: float) -> float:
        """The effort of a sweep, from one on a part of the longest table."""
        count = tables.points([*cases, rows])
        if count > most:
            return 8.0 * count
        longest = max(cases, key=len, default=tables.NOTHING)
        if len(longest) < 4 * _PILOT_SHARE or count < 4000 or most == inf:
            return 0
        part = replace(longest, whole=True).thinned(len(longest) // _PILOT_SHARE)
        before = self.run.effort
        self._allow(4 * most / _PILOT_SHARE)
        try:
            self._sweep([part if table is longest else table for table in cases], rows, Tally())
        except OutOfEffortError:
            return inf
        return (self.run.effort - before) * len(longest) / len(part)

    def _follow_up(self, sampler: Sampler, rows: Table) -> None:
        """Look harder where it was close, and shrink what fails. Neither adds to the scope."""
        self.given = self.problem.statement.given
        self.run.watch_labels, self.run.measured = False, None
        with suppress(OutOfEffortError, TooLargePointError):
            if self.tally.closest and not self.tally.failing:
                self._allow(self.budget.usual / 2)
                self._scatter(sampler, rows)
        with suppress(OutOfEffortError, TooLargePointError):
            if point := self.tally.failing:
                self._allow(_SHRINKING_EFFORT)
                samples = [rows, *sampler.lists.values()]
                for smaller in shrunk(self.problem, point, samples, self._sweep):
                    self.tally.failing = smaller

    def _scatter(self, sampler: Sampler, admitted: Table) -> None:
        calls = [
            point.without(self.problem.named("real")) for _, point in self.tally.closest.values()
        ]
        by_key = {repr(order(case)): case for case in calls}
        commonest = Counter(repr(order(case)) for case in calls).most_common(_CLOSE_CALLS)
        cases, tally = tables.stacked([by_key[key] for key, _ in commonest]), Tally()
        for seed in range(self.budget.scatterings):
            rows = sampler.scattered(admitted, _SCATTERED_ROWS, seed)
            sweep(self.run, self.problem.statement.says, self.given, [cases, rows], tally)
            if tally.failing:
                self.tally.failing = tally.failing
                return
