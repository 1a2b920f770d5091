"""What a search has found at each size, and the two ways to add to it: arrays and algebra."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from ...symbolic.exact.values import Assignment
from . import witnesses
from .conclusions import Conclusions
from .coverage import Covered
from .one_size import Budget, explore
from .problem import Problem
from .sizes import Size, Sizes
lazy from .algebra.cover import cover
lazy from .solving.attempt import solve_at

_THOROUGH = 8
_GROWTH = 4
"""Algebra costs at least so many times more with one more player."""


class Ledger:
    def __init__(
        self, problem: Problem, deadline: float, hints: Sequence[Assignment], effort: float
    ) -> None:
        self.problem, self.deadline, self.hints, self.effort = problem, deadline, hints, effort
        self.sizes = Sizes(problem, hints)
        self.levels: dict[Size, Covered] = {}
        self.unreachable: set[Size] = set()
        self.unlabelled = problem.unlabelled
        self._algebra_steps = self._last_steps = 0

    @property
    def conclusions(self) -> Conclusions:
        return Conclusions(self.problem, self.sizes, self.levels, self.unreachable)

    @property
    def refuted_at(self) -> Size | None:
        return min((size for size, c in self.levels.items() if c.counterexample), default=None)

    def has(self, finding: str) -> bool:
        return any(getattr(covered, finding) for covered in self.levels.values())

    def is_whole(self, size: Size) -> bool:
        return size in self.levels and self.levels[size].is_whole(self.problem)

    def visit(self, size: Size, budget: Budget, *, thorough: bool = False) -> float:
        """Search one size by array code. Returns the work, at the default `effort`.

        `thorough` lets the plain evaluator settle many more of the points in doubt.
        """
        blocked = self.has("undefined") or self.conclusions.undecidable()
        # Once nothing can be called checked, only a cheap refutation is worth having.
        budget = budget.times(self.effort / (8 if blocked else 1))
        if thorough:
            budget = replace(budget, plain_steps=budget.plain_steps * _THOROUGH)
        covered = explore(
            self.problem.at(size.others),
            size.players,
            budget,
            deadline=self.deadline,
            unlabelled=self.unlabelled,
            hints=self.hints,
        )
        if covered is None:
            self.unreachable.add(size)
            return 2 * budget.most / self.effort
        self.levels[size], self.unlabelled = (
            replace(covered, others=size.others),
            covered.unlabelled,
        )
        return covered.effort * (4 if blocked else 1) / self.effort

    def by_algebra(self, sizes: Iterator[Size], steps: float) -> Iterator[None]:
        """Cover sizes whole in turn, until so many steps have gone into that in all."""
        for size in sizes:
            failing, left = self.refuted_at, int(steps * self.effort - self._algebra_steps)
            if size > (failing or size) or left <= 0:
                return
            as_proof, covered = self.sizes.all_scanned and not failing, self.levels.get(size)
            if covered and (covered.is_proved if as_proof else covered.is_whole(self.problem)):
                continue
            if not (as_proof or size.others) and _GROWTH * self._last_steps > left:
                return
            # A size that arrays have not read is whole only if the solvers finish it.
            start = covered or Covered(players=size.players, others=size.others, out_of_order=True)
            problem = self.problem.at(size.others)
            found, spare = cover(problem, start, left, self.deadline, as_proof=as_proof)
            self._last_steps = left - spare
            self._algebra_steps += self._last_steps
            if covered or found.symbolic or found.counterexample or found.undefined:
                self.levels[size] = found
            yield

    def solve(self, size: Size, method: Literal["scan", "descent"], work: float) -> float:
        """Solve for the continuous parameters at a size that is open. Returns the work."""
        unlisted = frozenset(self.problem.discrete)
        known = self.levels.get(size)
        covered = known or Covered(players=size.players, others=size.others, sampled=unlisted)
        too_late = self.refuted_at and size >= self.refuted_at
        if too_late or covered.is_whole(self.problem) or not self.problem.parameters:
            return 0
        problem, example = self.problem.at(size.others), not self.has("example")
        found = solve_at(
            problem, covered, method, work * self.effort, self.deadline, example=example
        )
        if known or found.counterexample or found.solved:
            self.levels[size] = found
        return (found.effort - covered.effort) / self.effort

    def smaller_than(self, limit: Size) -> Iterator[Size]:
        return itertools.takewhile(limit.__gt__, self.sizes.in_order())

    def shrink_sizes(self) -> None:
        """Look for smaller counterexamples inside the one that was found."""
        if not (size := self.refuted_at):
            return

        def is_open(smaller: Size) -> bool:
            return self.sizes.allows(smaller.players) and not self.is_whole(smaller)

        first = self.levels[size].counterexample or {}
        for smaller, witness in witnesses.with_smaller_sizes(self.problem, first, is_open):
            self.add_counterexample(smaller, witness)

    def add_counterexample(self, size: Size, witness: Assignment) -> None:
        """One that was found out of turn, and that the plain evaluator has replayed."""
        unlisted = frozenset(self.problem.discrete)
        blank = Covered(players=size.players, others=size.others, sampled=unlisted)
        covered = self.levels.get(size, blank)
        self.levels[size] = replace(covered, counterexample=witness, out_of_order=True)

    def simplify_tables(self) -> None:
        if size := self.refuted_at:
            covered, problem = self.levels[size], self.problem.at(size.others)
            witness = covered.counterexample or {}
            shorter = witnesses.with_simple_tables(problem, size.players, witness)
            self.levels[size] = replace(covered, counterexample=shorter)
