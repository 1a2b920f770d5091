"""What may be said, from what was covered at each size."""

import itertools
from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property

from ...symbolic.exact.values import Assignment
from ..findings import Searched, Step
from .coverage import Covered, doubts_text, listing, scope_text, sizes_text
from .problem import Problem
from .sizes import Sizes

_TELLING_SIZES = 3


@dataclass(frozen=True)
class Conclusions:
    problem: Problem
    sizes: Sizes
    levels: Mapping[int, Covered]
    unreachable: Set[int]
    """The sizes at which not even one point could be read."""

    @cached_property
    def _ordered(self) -> list[Covered]:
        return [self.levels[players] for players in sorted(self.levels)]

    def _first(self, field: str) -> Assignment | None:
        return next(filter(None, (getattr(covered, field) for covered in self._ordered)), None)

    def searched(self) -> Searched:
        if witness := self._first("counterexample"):
            return self._refutation(witness)
        return Searched(
            self._scope(),
            undefined=self._first("undefined"),
            example=self._first("example"),
            whole=self._proof(),
            obstacle=self._obstacle(),
        )

    def _scope(self) -> str:
        if self.levels:
            return scope_text(self.problem, self._ordered, sized=self.sizes.matters)
        if self.unreachable:
            return sizes_text(self.unreachable)
        if next(self.sizes.ascending(), None):
            return ""
        return "every N" if self.sizes.all_scanned else "the values of N that were tried"

    def _refutation(self, witness: Assignment) -> Searched:
        """`smallest` is that none has fewer players, or as many players and fewer edges."""
        problem, failing = self.problem, next(c.players for c in self._ordered if c.counterexample)
        has_edges = any(getattr(witness[name], "edges", ()) for name in problem.graphs)
        last = failing if has_edges else failing - 1
        sizes = itertools.takewhile(lambda players: players <= last, self.sizes.ascending())
        smaller = [self.levels.get(players) for players in sizes]
        visited = all(smaller) and self.sizes.is_scanned(last)
        smallest = visited and all(c.is_whole(problem) for c in smaller if c)
        listed = visited and not any(c.sampled or c.out_of_order for c in smaller if c)
        if not self.sizes.matters:
            remark = "false for every N"
        elif smallest:
            remark = (
                "no counterexample has fewer players" + ", or as many and fewer edges" * has_edges
            )
        else:
            which = f" in {listing(problem.parameters)}" if listed and problem.parameters else ""
            remark = f"the smallest found; smaller cases were only sampled{which}"
        return Searched(remark, witness, smallest, example=witness)

    def _obstacle(self) -> str | None:
        if not self.levels and self.unreachable:
            return f"one case at {sizes_text([min(self.unreachable)])} is too large to evaluate"
        if suspect := next((covered for covered in self._ordered if covered.suspected), None):
            where = f" at N = {suspect.players}" * self.sizes.matters
            return f"it seems to fail{where}, but that cannot be confirmed: {suspect.undecided}"
        if reason := self.undecidable():
            return f"outside the supported fragment: {reason}"
        if sum(covered.open - covered.held for covered in self._telling) > 0:
            return doubts_text(self._telling, self.sizes.matters)
        return None

    @cached_property
    def _telling(self) -> list[Covered]:
        """The smallest sizes, which show whether the claim can be decided at all."""
        met = [c for c in self._ordered if c.held or c.unsettled or (c.symbolic and c.example)]
        return met[:_TELLING_SIZES]

    def undecidable(self) -> str | None:
        """Why more than a small share of the points are open, and not only for want of time."""
        murky = (covered for covered in self._telling if 20 * covered.open > covered.held)
        return next(filter(None, (covered.undecided for covered in murky)), None)

    def _proof(self) -> tuple[Step, ...]:
        """The steps of a proof, where there are finitely many sizes and all are covered exactly."""
        if not self.sizes.all_scanned or self._first("undefined") or self._obstacle():
            return ()
        exact = []
        for covered in map(self.levels.get, self.sizes.ascending()):
            if not (covered and covered.is_exact(self.problem)):
                return ()
            exact.append(covered)
        if not self.sizes.matters:
            bound = "Nothing in the claim depends on N."
        elif exact:
            bound = f"Its conditions allow only {sizes_text(c.players for c in exact)}."
        else:
            bound = "Its conditions allow no N."
        steps = [Step("finitely many sizes", bound), *(c.symbolic for c in exact if c.symbolic)]
        if vacuous := [c.players for c in exact if c.vacuous and not c.symbolic]:
            steps.append(Step("exhaustion", f"No case meets them at {sizes_text(vacuous)}."))
        if listed := [c for c in exact if not c.symbolic and not c.vacuous]:
            cases = scope_text(self.problem, listed, sized=self.sizes.matters)
            steps.append(Step("exhaustion", f"It holds in exact arithmetic for {cases}."))
        return tuple(steps)
