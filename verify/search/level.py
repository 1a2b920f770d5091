"""The search at one number of players, by array code, within an allowance of effort.

Every case is read at a few values of the parameters first, and at more while the allowance lasts.
Only where even the few cost too much are the cases themselves thinned.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from ...numeric.claims import tables
from ...numeric.claims.evaluation import OutOfEffortError, Run
from ...numeric.claims.numbers import Exact
from ...numeric.claims.sweep import Tally, TooLargePointError, order, sweep
from ...numeric.claims.tables import Table
from ...symbolic.language.tree import Node
from ..exact.evaluator import explained_outcome
from ..exact.values import Assignment
from . import points
from .cases import Cases, narrowed
from .coverage import Covered
from .parameters import Sampler, batches, tame_first
from .problem import Problem, is_rational

_FIRST_ROWS = 4
_MOST_CASES_FOR_WILD_ROWS = 3000
_PILOT_SHARE = 16
_TABLE_EFFORT = 1_500_000
_ENTRY_EFFORT = 8_000
_PLAIN_STEP_EFFORT = 1_000
_SLOWEST_REPLAY = 4_000_000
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
    """Graphs are listed up to this size. With 0 there are samples of profiles too."""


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
    if points.plain_steps(problem, players) > _SLOWEST_REPLAY and players > 8:
        return None
    cases = Cases(problem, players, unlabelled, listed_nodes=budget.listed_nodes)
    again = {"deadline": deadline, "hints": hints, "listed": listed}
    try:
        return _Level(problem, players, budget, deadline, cases, hints).covered(listed)
    except _LabelsMatteredError:
        return explore(problem, players, budget, unlabelled=frozenset(), **again)
    except (OutOfEffortError, TooLargePointError):
        if not budget.listed_nodes or listed is not None:
            return None
        return explore(
            problem, players, replace(budget, listed_nodes=0), unlabelled=unlabelled, **again
        )


class _Level:
    def __init__(
        self,
        problem: Problem,
        players: int,
        budget: Budget,
        deadline: float,
        cases: Cases,
        hints: Sequence[Assignment],
    ) -> None:
        self.problem, self.players, self.budget, self.cases = problem, players, budget, cases
        self.hints = hints
        watch = bool(cases.unlabelled) and problem.needs_watching
        self.run: Run = problem.run(players, deadline=deadline, watch_labels=watch)
        self.given: Sequence[Node] = problem.statement.given
        self.tally = Tally()
        self.rows = 0

    def covered(self, listed: Table | None) -> Covered:
        own = [] if listed is None else [listed]
        others = [name for name in self.problem.discrete if not any(name in t.columns for t in own)]
        cases = self._narrowed([*own, *map(self.cases.table, others)])
        vacuous = any(table.whole and not len(table) for table in cases)
        if tables.points(cases):
            sampler = Sampler(self.problem, self.players, cases, self.budget.rows, self.hints)
            *cases, rows = self._narrowed([*cases, sampler.rows()])
            if tables.points([*cases, rows]):
                cases = self._sweep_rows(cases, rows)
                if self.tally.failing:
                    self._shrink([rows, *sampler.lists.values()])
        sampled = frozenset(n for table in cases if not table.whole for n in table.columns)
        found = Covered(
            players=self.players,
            sampled=frozenset() if vacuous else sampled,
            unlabelled=self.cases.unlabelled,
            rows=self.rows,
            vacuous=vacuous,
            rounded=self.run.rounded,
            effort=self.run.effort + self._set_up_effort(),
        )
        return self._settled(self._replayed(found))

    def _set_up_effort(self) -> int:
        """What making the tables costs, which the run does not count."""
        problem, players = self.problem, self.players
        entries = players * len(problem.named("profile", "vector", "integer-vector"))
        entries += players**2 * len(problem.graphs) // 4
        tables_made = len(problem.discrete) + 3 * len(problem.parameters)
        return _TABLE_EFFORT * tables_made + _ENTRY_EFFORT * entries

    def _allow(self, effort: float) -> None:
        self.run.allowance = self.run.effort + effort

    def _watched(self) -> None:
        if self.run.labels_mattered and self.run.watch_labels:
            raise _LabelsMatteredError

    def _narrowed(self, listed: list[Table]) -> list[Table]:
        self._allow(self.budget.most)
        self.given, listed = narrowed(self.run, self.given, listed)
        self._watched()
        return listed

    def _sweep(self, cases: Sequence[Table], rows: Table, tally: Tally) -> None:
        for batch in batches(rows, zeros_apart=not is_rational(*self.problem.conditions)):
            sweep(self.run, self.problem.statement.says, self.given, [*cases, batch], tally)
            self._watched()

    def _sweep_rows(self, cases: list[Table], rows: Table) -> list[Table]:
        """Sweep as many rows as the budget allows. Returns the cases that were kept."""
        if tables.points(cases) > _MOST_CASES_FOR_WILD_ROWS:
            rows, tame = tame_first(rows)
            rows = rows.thinned(max(tame, _FIRST_ROWS))
        first = rows.thinned(_FIRST_ROWS)
        cases, first, spent = self._sweep_first(cases, first)
        self.rows = last = len(first)
        with suppress(OutOfEffortError):
            while self.rows < len(rows):
                left = self.budget.usual - self.run.effort
                last = int(min(5 * last, last * left / max(spent, 1), len(rows) - self.rows))
                if last < min(2, len(rows) - self.rows):
                    break
                before = self.run.effort
                self._allow(2 * left)
                self._sweep(cases, rows.take(slice(self.rows, self.rows + last)), self.tally)
                self.rows, spent = self.rows + last, self.run.effort - before
        return cases

    def _sweep_first(self, cases: list[Table], rows: Table) -> tuple[list[Table], Table, int]:
        """The cases and rows that could be swept, and the effort that it took."""
        most = self.budget.most
        while True:
            estimate = self._estimate(cases, rows, most)
            if estimate <= most:
                before, self.tally = self.run.effort, Tally()
                self._allow(1.5 * most)
                with suppress(OutOfEffortError):
                    self._sweep(cases, rows, self.tally)
                    return cases, rows, self.run.effort - before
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
            cases = _thinned(cases, 16 if estimate == inf else max(2, 1.2 * estimate / most))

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

    def _shrink(self, parameters: list[Table]) -> None:
        """Take edges from the counterexample, and simplify its numbers, while it still fails."""
        self.given, self.run.watch_labels = self.problem.statement.given, False
        self._allow(_SHRINKING_EFFORT)
        with suppress(OutOfEffortError, TooLargePointError):
            while point := self.tally.failing:
                tally = Tally(failing=point)
                for name in self.problem.graphs:
                    fewer = _with_fewer_edges(point, name, self.problem.domains[name] == "digraph")
                    self._sweep([_without(point, [name]), fewer], tables.NOTHING, tally)
                for rows in parameters if tally.failing is point else ():
                    self._sweep([_without(point, list(rows.columns))], rows, tally)
                if tally.failing is point:
                    break
                self.tally.failing = tally.failing

    def _assignment(self, point: Table) -> Assignment:
        return points.assignment(self.problem, self.players, point)

    def _replayed(self, found: Covered) -> Covered:
        """With the sure findings, each of which the plain evaluator has seen."""
        tally = self.tally
        for outcome, key, point in (
            ("fails", "counterexample", tally.failing),
            ("undefined", "undefined", tally.undefined),
        ):
            if point and points.confirmed(self.problem, values := self._assignment(point), outcome):
                found = replace(found, **{key: values})
            elif point:
                reason = explained_outcome(self.problem.original, self._assignment(point))[1]
                found = replace(found, unsettled=1, undecided=reason, suspected=True)
        checks = self.budget.plain_steps // 4 // points.plain_steps(self.problem, self.players)
        for point in tally.holding[::-1][: min(checks, 2)]:
            points.confirmed(self.problem, self._assignment(point), "holds")
        example = self._assignment(tally.met) if tally.met else None
        replays = min(checks, 2) + bool(tally.undefined)
        effort = replays * points.plain_steps(self.problem, self.players) * _PLAIN_STEP_EFFORT
        return replace(found, example=example, held=tally.held, effort=found.effort + effort)

    def _settled(self, found: Covered) -> Covered:
        """With the doubts that the budget lets the plain evaluator settle."""
        steps = points.plain_steps(self.problem, self.players)
        least = 1 if self.tally.suspects or not self.tally.held else 0
        turns = max(least, self.budget.plain_steps // steps)
        found = replace(found, unsettled=found.unsettled + self.tally.doubts)
        limit = order(self.tally.failing) if self.tally.failing and found.counterexample else None
        failures = 0
        for point, suspect in _doubts(self.tally, turns):
            if limit is not None and order(point) >= limit:
                found = replace(found, unsettled=found.unsettled - 1)
                continue
            self.run.allowance = inf
            self.run.spend(0)
            values = self._assignment(point)
            outcome, reason = explained_outcome(self.problem.original, values)
            found = replace(found, effort=found.effort + steps * _PLAIN_STEP_EFFORT)
            if outcome == "undecided":
                found = replace(found, undecided=reason, suspected=found.suspected or suspect)
                if (failures := failures + 1) > 5:
                    break
                continue
            found = replace(found, unsettled=found.unsettled - 1)
            if outcome == "fails":
                found, limit = replace(found, counterexample=values), order(point)
            elif outcome == "undefined":
                found = replace(found, undefined=found.undefined or values)
            elif outcome == "holds":
                found = replace(found, example=found.example or values, held=found.held + 1)
        return found


def _doubts(tally: Tally, count: int) -> Iterator[tuple[Table, bool]]:
    """So many points in doubt, each with whether the claim surely does not hold there.

    Those come first. Of each kind, half are the smallest and half are spread over the rest.
    """
    for suspect, kept in ((True, tally.suspects), (False, tally.doubtful)):
        rows = sorted(
            (tuple(table.rank[:, row]), number, row)
            for number, table in enumerate(kept)
            for row in range(len(table))
        )
        if len(rows) > count:
            spread = np.linspace(len(rows) - 1, count // 2, count - count // 2).astype(int)
            rows = rows[: count // 2] + [rows[k] for k in spread[::-1]]
        count -= len(rows)
        yield from ((kept[number].take(slice(row, row + 1)), suspect) for _, number, row in rows)


def _thinned(cases: list[Table], factor: float) -> list[Table]:
    """Fewer cases by about this factor. Graphs give way last, once little else is left."""
    lengths = [float(len(table)) for table in cases]
    floors = [inf if _holds_graphs(table) else 8 for table in cases]
    while factor > 1 and max(lengths, default=1) > 1:
        spare = [k for k in range(len(cases)) if lengths[k] > floors[k]]
        longest = max(spare or range(len(cases)), key=lambda k: lengths[k])
        step = min(2, factor)
        lengths[longest], factor = max(1, lengths[longest] // step), factor / step
    return [table.thinned(int(length)) for table, length in zip(cases, lengths, strict=True)]


def _holds_graphs(table: Table) -> bool:
    return any(column.numerator.shape[0] > 1 for column in table.columns.values())


def _without(point: Table, names: Sequence[str]) -> Table:
    """The point without some variables, ranked by what is left."""
    columns = {name: x for name, x in point.columns.items() if name not in names}
    ranks = [
        [x.numerator.sum(), 0] if x.numerator.shape[0] > 1 else [0, tables.complexity(x)[0]]
        for x in columns.values()
    ]
    return Table(columns, np.array([[0, 0], *ranks], float).sum(0)[:, None], False)


def _with_fewer_edges(point: Table, name: str, directed: bool) -> Table:
    """The point's graph without runs of its edges: long runs, and single edges."""
    column: Exact = point.columns[name]
    adjacency = column.numerator[:, :, 0]
    edges = np.argwhere(adjacency if directed else np.triu(adjacency))
    candidates, size = [adjacency], len(edges)
    while size:
        starts = range(0, len(edges), size)
        for start in starts[:: 1 + len(starts) // 64]:
            fewer = adjacency.copy()
            fewer[tuple(edges[start : start + size].T)] = 0
            candidates.append(fewer if directed else fewer & fewer.T)
        size //= 3
    return tables.of_graphs(name, np.array(candidates), whole=False)
