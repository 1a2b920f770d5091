"""Every value of the parameters at once, at one small number of players.

The cases are taken in groups with as many edges. For each group a solver is asked whether the claim
fails, or is undefined, in any of them: Z3 for polynomials, and root isolation for exponentials.
"""

import itertools
import time
from collections.abc import Iterator
from dataclasses import replace

from ....errors import InternalError
from ....numeric.claims.scope import OutOfEffortError
from ....numeric.claims.sweep import TooLargePointError
from ....symbolic.exact.evaluator import Outcome
from ....symbolic.exact.values import Assignment, Value
from ....symbolic.language.build import TRUE
from ...findings import Obligation, Step
from .. import points
from ..coverage import Covered
from ..problem import Problem
from ..scope_text import listing, sizes_text
from . import terms
from .case_lists import CASE_STEPS, Case, arcs, listed_cases
from .exponentials import solution as solution_by_roots
from .grounder import Grounder
from .terms import Formula, SlowSolverError, Truth, UnsupportedError
lazy from .z3_query import Query

_QUERY_STEPS = 3000
_LEAST_QUERY, _LONGEST_QUERY = 100_000, 2_000_000
_QUERY_TEXT = 60_000

_Case = tuple[Case, dict[Outcome, Truth]]
"""The discrete variables' values, and the condition on the parameters for each outcome."""


def cover(
    problem: Problem, covered: Covered, allowance: int, deadline: float, *, as_proof: bool
) -> tuple[Covered, int]:
    """The size with what the solvers add, and the steps that are left.

    Cases past a known counterexample are left out.
    """
    cover = _Cover(problem, covered, allowance, deadline, as_proof)
    try:
        cover.run()
    except UnsupportedError, TooLargePointError, OutOfEffortError, RecursionError:
        cover.is_whole = False
    if not cover.is_whole:
        return cover.found, 0
    whole = replace(
        cover.found, sampled=frozenset(), unlabelled=covered.unlabelled | cover.unlabelled
    )
    return replace(whole, symbolic=cover.step(), is_proved=as_proof), cover.grounder.allowance


class _Cover:
    def __init__(
        self, problem: Problem, covered: Covered, allowance: int, deadline: float, as_proof: bool
    ) -> None:
        self.problem, self.found, self.deadline, self.as_proof = (
            problem,
            covered,
            deadline,
            as_proof,
        )
        self.players, self.size = covered.players, sizes_text(problem, [covered.size])
        self.grounder = Grounder(problem, self.players, allowance)
        self.obligations: list[Obligation] = []
        self.count, self.isolated_roots = 0, False
        self.is_whole = True
        """Whether the solvers have said, of every case so far, if it can fail."""
        # What array code saw of the labels holds only for the points that it read.
        watched = covered.unlabelled if covered.is_whole(problem) else frozenset()
        self.unlabelled = watched if problem.needs_watching else problem.unlabelled

    def _cases(self) -> list[Case]:
        cases = listed_cases(self.grounder, self.unlabelled, by_arrays=not self.as_proof)
        if witness := self.found.counterexample:
            fewest = arcs(self.problem, {**witness})
            cases = [case for case in cases if arcs(self.problem, case) < fewest]
        return sorted(cases, key=lambda case: arcs(self.problem, case))

    def _groups(self) -> Iterator[list[_Case]]:
        """Cases with as many edges and different conditions, few enough for one query."""
        seen = set()
        for _, cases in itertools.groupby(self._cases(), lambda case: arcs(self.problem, case)):
            group: list[_Case] = []
            length = 0
            for values in cases:
                if time.monotonic() > self.deadline:
                    raise TimeoutError
                self.grounder.spend(CASE_STEPS)
                conditions, self.count = self.grounder.case(values), self.count + 1
                if conditions not in seen:
                    seen.add(conditions)
                    met, fails, undefined = conditions
                    group.append((values, {"holds": met, "fails": fails, "undefined": undefined}))
                    length += len(terms.text(fails) + terms.text(undefined))
                    length += _QUERY_TEXT * terms.is_transcendental(fails, undefined)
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
        goal = terms.either(*(when for _, when in cases))
        parameters = (
            self._solution(goal, wanted) if self.grounder.unknowns or goal is not True else {}
        )
        if parameters is None:
            return None
        reason = None
        statement = self.problem.original
        if wanted == "holds":  # The solver has just shown the conclusion.
            statement = replace(statement, says=TRUE)
        for values, _ in cases:
            case = {**values, **parameters}
            point, outcome, why = points.judged(self.problem, self.players, case, statement)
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
        if terms.is_transcendental(goal, *letters.facts):
            return self._by_roots(goal, outcome)
        query = Query(letters, goal, self.deadline)
        try:
            steps = min(max(self.grounder.allowance, _LEAST_QUERY), _LONGEST_QUERY)
            solution = query.solution(steps, simple=outcome != "holds")
        except SlowSolverError:
            self.found = replace(self.found, late=True)
            raise
        self.grounder.allowance -= query.steps
        if solution is None:
            if outcome != "holds":
                name = f"{self.size}: never {'false' if outcome == 'fails' else outcome}"
                number = len(self.obligations) + 1
                self.obligations.append(Obligation(f"{name}, part {number}", letters.script(goal)))
            return None
        return solution.values(unknowns)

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
            near = f"{names[0]} near {found[0]:.12g}"
            reason = f"it is at an irrational {near}, which no witness can state"
            self.found = replace(self.found, suspected=outcome != "holds", undecided=reason)
            raise UnsupportedError
        return {names[0]: points.plain(found[0])}

    def step(self) -> Step:
        cases = "its one case" if self.count == 1 else f"each of its {self.count:,} cases"
        if not (self.problem.parameters or self.obligations):
            return Step("exhaustion", f"At {self.size} it holds exactly in {cases}.")
        names = listing(self.problem.parameters or ["its quantifiers"])
        ways = ["Z3 finds none"] if self.obligations else []
        if self.isolated_roots:
            ways.append("isolating the roots of its sums of exponentials leaves none")
        way = listing(ways or ["the terms cancel, so there is none"])
        return Step(
            "all parameters",
            f"At {self.size}, in {cases}, the claim is written out exactly in {names}. "
            f"Of values that make it false or undefined, {way}.",
            tuple(self.obligations),
        )
