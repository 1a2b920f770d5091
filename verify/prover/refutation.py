"""Refutes a set of formulas, by stating lemmas until Z3 finds a contradiction.

Z3 sees each sum and each quantified formula as an unknown. Where it finds a model, the part of the
problem that the model relies on suggests lemmas. Those nearest to the claim are stated first, and
the search ends after a fixed amount of work, so that its outcome is the same on every machine.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import z3

from ...symbolic.algebra.logic import TRUE
from ...symbolic.algebra.terms import Atom, UnsupportedError
from .branch import Branch, Move
from .lemmas import RULE_OF
from .moves import moves
from .smt import Model, Problem

MAX_DEPTH = 12
MAX_LEMMAS = 1500
MAX_ROUNDS = 250
MAX_NONLINEAR = 20


@dataclass(frozen=True)
class Stated:
    move: Move
    formula: Atom
    depth: int


@dataclass(frozen=True)
class Refuted:
    lemmas: tuple[tuple[str, Atom], ...]
    """The rule and the formula of each lemma that was needed."""
    smtlib: str


@dataclass(frozen=True)
class Open:
    model: Model | None
    """The last model of the nonlinear problem."""
    facts: tuple[Atom, ...]


class _Search:
    def __init__(self, formulas: Sequence[Atom], context: z3.Context) -> None:
        self.formulas = formulas
        self.problem = Problem(context)
        self.stated: list[Stated] = []
        self.known: dict[object, Atom] = {}
        self.tried: set[Move] = set()
        for formula in formulas:
            self.problem.require(formula)

    def branch(self, model: Model) -> Branch:
        branch = Branch(model.true)
        for formula in self.formulas:
            branch.take(formula, 0)
        waiting = sorted(self.stated, key=lambda lemma: lemma.depth)
        while True:
            later = []
            for lemma in waiting:
                if all(cause in branch.depth for cause in lemma.move.causes):
                    branch.take(lemma.formula, _depth(branch, lemma.move), lemma.move.quiet)
                else:
                    later.append(lemma)
            if len(later) == len(waiting):
                return branch
            waiting = later

    def extend(self, model: Model, level: int) -> tuple[Branch, bool]:
        """States the nearest new lemmas within a depth, and says if there were any."""
        while True:
            branch, size = self.branch(model), len(self.problem)
            new = [(_depth(branch, move), move) for move in moves(branch) if move not in self.tried]
            nearest = min((depth for depth, _ in new), default=level + 1)
            if nearest > level:
                return branch, False
            for depth, move in new:
                if depth == nearest and len(self.problem) <= MAX_LEMMAS:
                    self._state(move, depth)
            if len(self.problem) > min(size, MAX_LEMMAS):
                return branch, True

    def _state(self, move: Move, depth: int) -> None:
        self.tried.add(move)
        if move[:2] not in self.known:
            try:
                self.known[move[:2]] = move.lemma(*move.args)
            except UnsupportedError:
                self.known[move[:2]] = TRUE
        if (formula := self.known[move[:2]]) is not TRUE:
            self.stated.append(Stated(move, formula, depth))
            self.problem.require(formula)

    def refuted(self, *, linear: bool) -> Refuted:
        needed, smtlib = self.problem.certificate(linear=linear)
        rules = {lemma.formula: RULE_OF[lemma.move.lemma] for lemma in self.stated}
        lemmas = (formula for formula in needed if formula not in self.formulas)
        return Refuted(tuple((rules[formula], formula) for formula in lemmas), smtlib)


def _depth(branch: Branch, move: Move) -> int:
    return max((branch.depth[cause] for cause in move.causes), default=0) + move.cost


def refute(
    formulas: Sequence[Atom], context: z3.Context, max_depth: int = MAX_DEPTH
) -> Refuted | Open:
    search = _Search(formulas, context)
    problem, level, nonlinear_checks = search.problem, 0, itertools.count()
    real: Model | None = None
    followed: Sequence[Atom] = ()
    checked_at, facts = -1, ()
    for _ in range(MAX_ROUNDS):
        model = problem.linear(followed)
        if model == "unsat" and followed:
            model, followed = problem.linear(), ()
        if model == "unsat":
            return search.refuted(linear=True)
        if not isinstance(model, Model) or len(problem) > MAX_LEMMAS:
            break
        branch, grown = search.extend(model, level)
        while not grown:
            facts = tuple(branch.facts)
            if (
                problem.has_products
                and checked_at < len(problem)
                and next(nonlinear_checks) < MAX_NONLINEAR
            ):
                # The linear model may lie on a branch that products rule out. Go to one they allow.
                checked_at, answer = len(problem), problem.nonlinear()
                if answer == "unsat":
                    return search.refuted(linear=False)
                if isinstance(answer, Model):
                    model = real = answer
                    followed = search.branch(model).facts
            elif level == max_depth:
                return Open(real, facts)
            else:
                level += 1
            branch, grown = search.extend(model, level)
    if problem.has_products and problem.nonlinear() == "unsat":
        return search.refuted(linear=False)
    return Open(real, facts)
