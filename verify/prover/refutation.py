"""Refutes a set of formulas, by stating lemmas until Z3 finds a contradiction.

Z3 sees each sum and each quantified formula as an unknown. Where it finds a model, the part of the
problem that the model relies on suggests lemmas, and those nearest to the claim are stated first.
Searches with different tastes take turns. Their work is counted, not timed, so that the outcome is
the same on every machine.
"""

import math
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import z3

from ...symbolic.normal_form.failures import UnsupportedError
from ...symbolic.normal_form.logic import TRUE, clauses
from ...symbolic.normal_form.terms import Atom, remembered
from ..kernel.derivation import Lemma
from ..kernel.rules.counting import handshake, inhabited
from ..kernel.rules.sums import summation, termwise, termwise_apart
from ..kernel.smt import Answer
from .branch import Branch, Move
from .problem import Model, Problem
from .proposals import moves

MAX_DEPTH = 14
MAX_WORK = 1000
"""For one search. A unit takes about half a millisecond."""
TOTAL_WORK = 9000
HEAD_START = 150
_QUICK_WORK = 600
_ATOMS_PER_WORK = 25
_ROUND_WORK = 3
_NONLINEAR_WORK = 10
_EFFORT_PER_WORK = 5000


@dataclass
class Budget:
    """The work that all searches for one claim may still do."""

    left: float
    interlude: Callable[[], None] | None = None
    """Is called once, when it turns out that the proof is not a quick one."""
    spent: float = 0

    def spend(self, work: float) -> None:
        self.left, self.spent = self.left - work, self.spent + work
        if self.spent > _QUICK_WORK and (interlude := self.interlude):
            self.interlude = None
            interlude()


@dataclass(frozen=True)
class Taste:
    surcharges: Mapping[Callable[..., Atom], int]
    from_goal: bool = False
    """Whether to leave the terms of the assumptions' sums alone."""
    patience: float = 1
    """The share of the work after which it gives up."""


_TASTES = (
    # Follows the claim into the terms of its sums.
    Taste({inhabited: 3, summation: 2, handshake: 3}, from_goal=True),
    # Keeps to whole sums, and to the players that have come up already.
    Taste({termwise: 4, termwise_apart: 3, inhabited: 3, summation: -1}),
    Taste({}, patience=0.5),
)


@dataclass(frozen=True)
class Refuted:
    premises: tuple[Atom, ...]
    """The formulas that were needed."""
    lemmas: Mapping[Atom, Lemma]
    """The clauses that were needed, with their lemmas, those nearest to the claim first."""
    linear: bool


class Refutation:
    """The searches for one set of formulas, of which the first is the goal's denial.

    The `openings` are stated before any other lemma."""

    def __init__(
        self, formulas: Sequence[Atom], context: z3.Context, work: int, openings: Sequence[Move]
    ) -> None:
        # The first search has a start, as it settles most claims by itself.
        self._searches = [
            _Search(formulas, context, taste, spent=HEAD_START * bool(position), limit=work)
            for position, taste in enumerate(_TASTES if work > HEAD_START else _TASTES[:1])
        ]
        self._running = {search: search.rounds(openings) for search in self._searches}

    @property
    def model(self) -> Model | None:
        """One that no lemma ruled out."""
        return next((search.real for search in self._searches if search.real), None)

    def continued(self, budget: Budget, pause: float = math.inf) -> Refuted | None:
        """Goes on until each search has given up, or has done so much work."""
        while self._running and budget.left > 0:
            search = min(self._running, key=lambda search: search.work)
            if search.work >= pause:
                break
            before = search.work
            try:
                next(self._running[search])
            except StopIteration as stop:
                if stop.value:
                    return stop.value
                del self._running[search]
            budget.spend(search.work - before)
        return None


@remembered
def formula_of(lemma: Callable[..., Atom], args: tuple[object, ...]) -> Atom:
    try:
        return lemma(*args)
    except UnsupportedError:
        return TRUE


class _Search:
    def __init__(
        self, formulas: Sequence[Atom], context: z3.Context, taste: Taste, *, spent: int, limit: int
    ) -> None:
        self.work, self._limit = spent, limit * taste.patience
        self.real: Model | None = None
        """The latest model in which products are products."""
        self._formulas, self._context, self._taste = formulas, context, taste
        self._stated: list[tuple[int, Move, Atom]] = []
        self._tried: set[Move] = set()

    def rounds(self, openings: Sequence[Move]) -> Generator[None, None, Refuted | None]:
        problem = Problem(self._context, self._formulas)
        for move in openings:
            self._state(problem, move, move.cost)
        level, checked_at = 0, -1
        followed: Sequence[Atom] = ()
        while True:
            self.work += _ROUND_WORK
            model = self._charged(problem, partial(problem.linear, followed))
            if model == "unsat" and followed:
                model, followed = problem.linear(), ()
            if not isinstance(model, Model):
                return self._refuted(linear=True) if model == "unsat" else None
            while not self._extend(problem, model, level):
                if problem.has_products and checked_at < len(problem):
                    # The linear model may be on a branch that products rule out.
                    self.work += _NONLINEAR_WORK
                    checked_at, answer = len(problem), self._charged(problem, problem.nonlinear)
                    if answer == "unsat":
                        return self._refuted(linear=False)
                    if isinstance(answer, Model):
                        model = self.real = answer
                        followed = self._branch(model).facts
                    else:  # It is seldom easier a little later.
                        checked_at *= 2
                elif level == MAX_DEPTH or self.work > self._limit:
                    return None
                else:
                    level += 1
            yield

    def _charged(self, problem: Problem, question: Callable[[], Model | Answer]) -> Model | Answer:
        before, answer = problem.effort, question()
        self.work += (problem.effort - before) // _EFFORT_PER_WORK
        return answer

    def _depth(self, branch: Branch, move: Move) -> int:
        cost = move.cost + self._taste.surcharges.get(move.lemma, 0)
        return max(cost, 0) + max((branch.depth[cause] for cause in move.causes), default=0)

    def _branch(self, model: Model) -> Branch:
        branch = Branch(model.true)
        for position, formula in enumerate(self._formulas):
            branch.take(formula, 0, quiet=self._taste.from_goal and position > 0)
        waiting = sorted(self._stated, key=lambda stated: stated[0])
        while True:
            later = []
            for stated in waiting:
                _, move, formula = stated
                if all(cause in branch.depth for cause in move.causes):
                    branch.take(formula, self._depth(branch, move), move.quiet)
                else:
                    later.append(stated)
            if len(later) == len(waiting):
                return branch
            waiting = later

    def _extend(self, problem: Problem, model: Model, level: int) -> bool:
        """States the nearest new lemmas within a depth, and says if there were any."""
        size = len(problem)
        while len(problem) == size and self.work <= self._limit:
            branch = self._branch(model)
            new = [
                (self._depth(branch, m), m) for m in moves(branch, level) if m not in self._tried
            ]
            nearest = min((depth for depth, _ in new), default=level + 1)
            if nearest > level:
                break
            for depth, move in new:
                if depth == nearest and self.work <= self._limit:
                    self._state(problem, move, depth)
        return len(problem) > size

    def _state(self, problem: Problem, move: Move, depth: int) -> None:
        self._tried.add(move)
        if (formula := formula_of(move.lemma, move.args)) is not TRUE:
            self._stated.append((depth, move, formula))
            size = len(problem)
            problem.require(formula)
            self.work += (len(problem) - size) * (1 + len(formula.inside) // _ATOMS_PER_WORK)

    def _refuted(self, *, linear: bool) -> Refuted:
        problem = Problem(self._context)
        stated = {formula: move for _, move, formula in reversed(self._stated)}
        everything = [*dict.fromkeys([*self._formulas, *reversed(stated)])]
        needed = problem.core(everything, linear=linear, least=False) or everything
        used = [formula for formula in needed if formula in self._formulas]
        parts = {
            clause: lemma_of(stated[formula])._replace(clause=position)
            for formula in needed
            if formula not in used
            for position, clause in enumerate(clauses(formula))
            if clause not in used
        }
        needed = problem.core([*used, *parts], linear=linear) or [*used, *parts]
        parts = {clause: lemma for clause, lemma in parts.items() if clause in needed}
        linear = linear or problem.refutes(needed, linear=True)
        return Refuted(tuple(formula for formula in used if formula in needed), parts, linear)


def lemma_of(move: Move) -> Lemma:
    return Lemma(move.lemma.__name__, move.args)
