"""Every value of the parameters at once, at one small number of players.

The cases are taken in groups with as many edges. For each group a solver is asked whether the claim
fails, or is undefined, in any of them: Z3 for polynomials, and root isolation for exponentials.
"""

import itertools
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...errors import InternalError
from ...numeric.claims import tables
from ...numeric.claims.evaluation import OutOfEffortError
from ...numeric.claims.sweep import TooLargePointError
from ...symbolic.exact.evaluator import Outcome, explained_outcome
from ...symbolic.exact.values import Assignment, FunctionTable, Value
from ..findings import Obligation, Step
from . import points, terms
from .cases import Cases, narrowed
from .coverage import Covered, listing
from .exponentials import solution as solution_by_roots
from .grounding import Grounder
from .problem import TRUE, Problem
from .terms import Formula, Truth, UnsupportedError

_MAX_CASES = 100_000
_CASE_STEPS = 10
_QUERY_STEPS = 3000
_SOLVER_STEPS_PER_SECOND = 400_000
_QUERY_TEXT = 60_000
_TRANSCENDENTAL = re.compile(r"\((exp|log) ")

_Case = tuple[dict[str, Value], dict[Outcome, Truth]]
"""The discrete variables' values, and the condition on the parameters for each outcome."""


@dataclass(frozen=True)
class Attempt:
    covered: Covered
    steps_left: int


def cover(problem: Problem, covered: Covered, allowance: int, deadline: float) -> Attempt:
    """The size with what the solvers add. Cases past a known counterexample are left out."""
    cover = _Cover(problem, covered, allowance, deadline)
    try:
        cover.run()
    except UnsupportedError, TooLargePointError, OutOfEffortError, RecursionError:
        cover.is_whole = False
    if not cover.is_whole:
        return Attempt(cover.found, 0)
    return Attempt(replace(cover.found, symbolic=cover.step()), cover.grounder.allowance)


def _arcs(problem: Problem, values: Assignment) -> int:
    graphs: list[Any] = [values[name] for name in problem.graphs]
    return sum(len(graph.edges) * (1 if graph.directed else 2) for graph in graphs)


class _Cover:
    def __init__(self, problem: Problem, covered: Covered, allowance: int, deadline: float) -> None:
        self.problem, self.found, self.deadline = problem, covered, deadline
        self.players = covered.players
        self.grounder = Grounder(problem, self.players, allowance)
        self.seconds = min(max(allowance / _SOLVER_STEPS_PER_SECOND, 0.3), 2)
        self.obligations: list[Obligation] = []
        self.count, self.isolated_roots = 0, False
        self.is_whole = True
        """Whether the solvers have said, of every case so far, if it can fail."""
        # What array code saw of the labels holds only for the parameters that it sampled.
        self.unlabelled = frozenset() if problem.needs_watching else problem.unlabelled

    def _cases(self) -> list[dict[str, Value]]:
        problem, run = self.problem, self.problem.run(self.players, allowance=1e9)
        listed = Cases(problem, self.players, self.unlabelled, listed_nodes=9).tables()
        listed = narrowed(run, problem.statement.given, listed)[1]
        too_many = tables.points(listed) > min(_MAX_CASES, self.grounder.allowance // _CASE_STEPS)
        if too_many or not all(table.whole for table in listed):
            raise UnsupportedError
        columns = [
            [points.discrete_values(problem, self.players, table, row) for row in range(len(table))]
            for table in listed
        ]
        cases = [
            {k: v for part in parts for k, v in part.items()}
            for parts in itertools.product(*columns)
        ]
        if witness := self.found.counterexample:
            cases = [case for case in cases if _arcs(problem, case) < _arcs(problem, witness)]
        return sorted(cases, key=lambda case: _arcs(problem, case))

    def _groups(self) -> Iterator[list[_Case]]:
        """Cases with as many edges and different conditions, few enough for one query."""
        seen = set()
        for _, cases in itertools.groupby(self._cases(), lambda case: _arcs(self.problem, case)):
            group: list[_Case] = []
            length = 0
            for values in cases:
                if time.monotonic() > self.deadline:
                    raise TimeoutError
                self.grounder.spend(_CASE_STEPS)
                conditions, self.count = self.grounder.case(values), self.count + 1
                if conditions not in seen:
                    seen.add(conditions)
                    met, fails, undefined = conditions
                    group.append((values, {"holds": met, "fails": fails, "undefined": undefined}))
                    written = terms.text(fails) + terms.text(undefined)
                    length += _QUERY_TEXT if _TRANSCENDENTAL.search(written) else len(written)
                if length >= _QUERY_TEXT:
                    yield group
                    group, length = [], 0
            yield group

    def run(self) -> None:
        for group in self._groups():
            if self.is_whole:
                try:
                    if witness := self._find(group, "fails"):
                        self.found = replace(self.found, counterexample=witness)
                        return
                except UnsupportedError:
                    self.is_whole = False
            # Where a claim is undefined is often a polynomial question, though its truth is not.
            if not self.is_whole and (self.found.undefined or self.problem.is_total):
                return
            if not self.found.undefined:
                self.found = replace(self.found, undefined=self._find(group, "undefined"))
            known = self.found.example or self.found.undefined or self.found.counterexample
            if self.is_whole and not known:
                self.found = replace(self.found, example=self._find(group, "holds"))

    def _find(self, group: list[_Case], wanted: Outcome) -> Assignment | None:
        """A point of one of the cases with this outcome, confirmed by the plain evaluator."""
        cases = [(values, when[wanted]) for values, when in group if when[wanted] is not False]
        if not cases:
            return None
        parameters = self._solution(terms.either(*(when for _, when in cases)), wanted)
        if parameters is None:
            return None
        reason = None
        statement = self.problem.original
        if wanted == "holds":  # The solver has just shown the conclusion.
            statement = replace(statement, says=TRUE)
        for values, _ in cases:
            point = points.completed(self.problem, self.players, {**values, **parameters})
            outcome, why = explained_outcome(statement, point)
            if outcome == wanted or (outcome, wanted) == ("undecided", "holds"):
                return point
            reason = why if outcome == "undecided" else reason
        if reason is None:
            raise InternalError(
                f"The engines disagree on `{self.problem.original.says.text}` at N = "
                f'{self.players}, {parameters}: only the solver finds "{wanted}".'
            )
        self.found = replace(self.found, suspected=True, undecided=reason)
        raise UnsupportedError

    def _solution(self, goal: Truth, outcome: str) -> dict[str, Value] | None:
        self.grounder.spend(_QUERY_STEPS + len(terms.text(goal)) // 10)
        letters, unknowns = self.grounder.letters, self.grounder.unknowns
        if any(_TRANSCENDENTAL.search(terms.text(each)) for each in (goal, *letters.facts)):
            return self._by_roots(goal, outcome)
        from .solver import solve

        solution = solve(letters, goal, self.seconds, self.deadline)
        if solution is None:
            if outcome != "holds":
                name = f"N = {self.players}: never {'false' if outcome == 'fails' else outcome}"
                number = len(self.obligations) + 1
                self.obligations.append(Obligation(f"{name}, part {number}", letters.script(goal)))
            return None
        values = {name: solution.value(unknown) for name, unknown in unknowns.items()}
        for name in self.problem.named("function"):
            own = (each for each in letters.applications.values() if each.function == name)
            table = {solution.value(each.arguments): solution.value(each.value) for each in own}
            values[name] = FunctionTable(tuple(item for item in table.items() if item[1] != 0))
        return values

    def _by_roots(self, goal: Truth, outcome: str) -> dict[str, Value] | None:
        names = self.problem.parameters
        if self.problem.named("real") != names or len(names) != 1 or self.grounder.letters.facts:
            raise UnsupportedError
        assert isinstance(goal, Formula)
        self.isolated_roots = True
        letter = terms.Atom(self.grounder.unknowns[names[0]].text)
        if (found := solution_by_roots(goal, letter)) is None:
            return None
        if not found[1]:
            near = f"{names[0]} near {float(found[0]):.12g}"
            reason = f"it is at an irrational {near}, which no witness can state"
            self.found = replace(self.found, suspected=outcome != "holds", undecided=reason)
            raise UnsupportedError
        return {names[0]: points.plain(found[0])}

    def step(self) -> Step:
        cases = "its one case" if self.count == 1 else f"each of its {self.count:,} cases"
        if not (self.problem.parameters or self.obligations):
            return Step("exhaustion", f"At N = {self.players} it holds exactly in {cases}.")
        names = listing(self.problem.parameters or ["its quantifiers"])
        ways = ["Z3 finds none"] if self.obligations else []
        if self.isolated_roots:
            ways.append("isolating the roots of its sums of exponentials leaves none")
        way = listing(ways or ["the terms cancel, so there is none"])
        return Step(
            "all parameters",
            f"At N = {self.players}, in {cases}, the claim is written out exactly in {names}. "
            f"Of values that make it false or undefined, {way}.",
            tuple(self.obligations),
        )
