"""Refutes a set of formulas, by stating lemmas until Z3 finds a contradiction.

Z3 sees each sum and each quantified formula as an unknown. Where it finds a model, the part of the
problem that the model relies on suggests lemmas, and those nearest to the claim are stated first.
Searches with different tastes take turns. Their work is counted, not timed, so that the outcome is
the same on every machine.
"""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import z3

from ...symbolic.normal_form.failures import UnsupportedError
from ...symbolic.normal_form.logic import TRUE, clauses
from ...symbolic.normal_form.terms import Atom, remembered
from ..kernel.rules.counting import handshake, inhabited
from ..kernel.rules.registry import RULE_OF
from ..kernel.rules.sums import summation, termwise, termwise_apart
from ..kernel.smt import Answer, Model, Problem
from ..kernel.smtlib import smtlib_of
from .branch import Branch, Move
from .moves import sources
from .proposals import moves as proposed

MAX_DEPTH = 14
MAX_WORK = 1000
_HEAD_START = 150
_ATOMS_PER_WORK = 25
_ROUND_WORK = 3
_NONLINEAR_WORK = 10
_EFFORT_PER_WORK = 5000


def moves(branch: Branch, depth: int) -> list[Move]:
    return [*getattr(sources, "moves", lambda *_: ())(branch, depth), *proposed(branch, depth)]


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
    lemmas: tuple[tuple[str, Atom], ...]
    """The rule and the formula of each part of a lemma that was needed."""
    used: frozenset[Atom]
    """The formulas that were needed."""
    smtlib: str


@dataclass(frozen=True)
class Open:
    model: Model | None
    """A model that no lemma ruled out."""


def refute(
    formulas: Sequence[Atom], context: z3.Context, work: int, openings: Sequence[Move] = ()
) -> Refuted | Open:
    """The first formula is the goal's denial, and the others are assumptions.

    The `openings` are stated before any other lemma."""
    # The first search has a start, as it settles most claims by itself.
    searches = [
        _Search(formulas, context, taste, spent=_HEAD_START * bool(position), limit=work)
        for position, taste in enumerate(_TASTES if work > _HEAD_START else _TASTES[:1])
    ]
    running = {search: search.rounds(openings) for search in searches}
    while running:
        search = min(running, key=lambda search: search.work)
        try:
            next(running[search])
        except StopIteration as stop:
            if stop.value:
                return stop.value
            del running[search]
    return Open(next((search.real for search in searches if search.real), None))


def plainly_contradictory(formulas: Sequence[Atom], context: z3.Context) -> bool:
    problem = Problem(context)
    for formula in formulas:
        problem.require(formula)
    return problem.linear() == "unsat"


@remembered
def _formula(lemma: Callable[..., Atom], args: tuple[object, ...]) -> Atom:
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
        problem = Problem(self._context)
        for formula in self._formulas:
            problem.require(formula)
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
                return self._refuted(problem, linear=True) if model == "unsat" else None
            while not self._extend(problem, model, level):
                if problem.has_products and checked_at < len(problem):
                    # The linear model may be on a branch that products rule out.
                    self.work += _NONLINEAR_WORK
                    checked_at, answer = len(problem), self._charged(problem, problem.nonlinear)
                    if answer == "unsat":
                        return self._refuted(problem, linear=False)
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
        return cost + max((branch.depth[cause] for cause in move.causes), default=0)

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
        if (formula := _formula(move.lemma, move.args)) is not TRUE:
            self._stated.append((depth, move, formula))
            size = len(problem)
            problem.require(formula)
            self.work += (len(problem) - size) * (1 + len(formula.inside) // _ATOMS_PER_WORK)

    def _refuted(self, problem: Problem, *, linear: bool) -> Refuted:
        rules = {formula: RULE_OF[move.lemma] for _, move, formula in self._stated}
        needed = problem.core([*dict.fromkeys([*self._formulas, *rules])], linear=linear)
        used = [formula for formula in needed if formula in self._formulas]
        parts = {
            part: rules[formula]
            for formula in needed
            if formula not in used
            for part in clauses(formula)
        }
        needed = [*used, *parts]
        needed = problem.core(needed, linear=linear) if parts else needed
        return Refuted(
            tuple((parts[part], part) for part in needed if part not in used),
            frozenset(used).intersection(needed),
            smtlib_of(needed, linear=linear),
        )
