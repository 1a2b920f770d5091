"""What may be said, from what was covered at each size."""

import itertools
from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property

from ...symbolic.exact.values import Assignment
from ..findings import Searched, Step
from .coverage import Covered
from .problem import Problem
from .scope_text import Wording, listing, sizes_text
from .sizes import Size, Sizes

_TELLING_SIZES = 3


@dataclass(frozen=True)
class Conclusions:
    problem: Problem
    sizes: Sizes
    levels: Mapping[Size, Covered]
    unreachable: Set[Size]
    """The sizes at which not even one point could be read."""

    @cached_property
    def _ordered(self) -> list[Covered]:
        return [self.levels[size] for size in sorted(self.levels)]

    @property
    def _words(self) -> Wording:
        return Wording(self.problem, self.sizes.matters)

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
            return self._words.scope(self._ordered)
        if self.unreachable:
            return sizes_text(self.problem, self.unreachable)
        if next(self.sizes.ascending(), None):
            return ""
        return "every N" if self.sizes.all_scanned else "the values of N that were tried"

    def _refutation(self, witness: Assignment) -> Searched:
        """`smallest` is that none has a smaller size, or the same and fewer edges."""
        problem, failing = self.problem, next(c.size for c in self._ordered if c.counterexample)
        has_edges = any(getattr(witness[name], "edges", ()) for name in problem.graphs)
        by_edges = has_edges and not problem.open_sizes
        last = failing.total if by_edges else failing.total - 1
        sizes = itertools.takewhile(lambda size: size.total <= last, self.sizes.in_order())
        smaller = [self.levels.get(size) for size in sizes]
        visited = all(smaller) and self.sizes.is_scanned(last)
        smallest = visited and all(c.is_whole(problem) for c in smaller if c)
        listed = visited and not any(c.sampled or c.out_of_order for c in smaller if c)
        counted = ["players"] * self.sizes.matters + [*problem.open_sizes]
        if not counted:
            remark = "false for every N"
        elif smallest:
            remark = (
                f"no counterexample has fewer {listing(counted)}{' in all' * (len(counted) > 1)}"
            )
            remark += ", or as many and fewer edges" * by_edges
        else:
            which = f" in {listing(problem.parameters)}" if listed and problem.parameters else ""
            remark = f"the smallest found; smaller cases were only sampled{which}"
        if not smallest and (late := self._words.late([c for c in smaller if c])):
            remark += f"; {late}"
        return Searched(remark, witness, smallest, example=witness)

    def _obstacle(self) -> str | None:
        if not self.levels and self.unreachable:
            size = sizes_text(self.problem, [min(self.unreachable)])
            return f"one case at {size} is too large to evaluate"
        if suspect := next((c for c in self._ordered if c.suspected and not c.symbolic), None):
            where = self._words.sizes([suspect], " at ")
            return f"a failure{where} is neither confirmed nor ruled out: {suspect.undecided}"
        if reason := self.undecidable():
            return f"outside the supported fragment: {reason}"
        if sum(covered.open - covered.held for covered in self._telling) > 0:
            return self._words.doubts(self._telling)
        return self._too_little_tested()

    def _too_little_tested(self) -> str | None:
        """One player, or one action, shows next to nothing of a claim that allows more."""
        needs_players = any(players > 1 for players in itertools.islice(self.sizes.ascending(), 2))
        has_premise = self.problem.original.says.op == "implies"
        if self.is_listed_whole() or not (has_premise or self._first("example")):
            return None
        for c in self._ordered:
            # A premise is part of the claim, so to show that it fails throughout is a test.
            tested = c.is_tested or (has_premise and c.is_whole(self.problem))
            if tested and (c.players > 1 or not needs_players) and 1 not in c.others:
                return None
        return f"too little could be tested: {self._scope()}" if self.levels else None

    @cached_property
    def _telling(self) -> list[Covered]:
        """The smallest sizes, which show whether the claim can be decided at all."""
        met = [c for c in self._ordered if c.held or c.unsettled or (c.symbolic and c.example)]
        return met[:_TELLING_SIZES]

    def undecidable(self) -> str | None:
        """Why more than a small share of the points are open, and not only for want of time."""
        murky = (covered for covered in self._telling if 20 * covered.open > covered.held)
        return next(filter(None, (covered.undecided for covered in murky)), None)

    def is_listed_whole(self) -> bool:
        """Whether there are finitely many sizes, and every case of each was decided."""
        levels = map(self.levels.get, self.sizes.in_order())
        return self.sizes.all_scanned and all(c and c.is_whole(self.problem) for c in levels)

    def _proof(self) -> tuple[Step, ...]:
        if not self.is_listed_whole() or self._first("undefined") or self._obstacle():
            return ()
        if not all(covered.is_proved for covered in self._ordered):
            return ()
        if not self.sizes.matters:
            bound = "Nothing in the claim depends on N."
        elif self.levels:
            bound = f"Its conditions allow only {self._words.sizes(self._ordered)}."
        else:
            bound = "Its conditions allow no N."
        steps = [covered.symbolic for covered in self._ordered if covered.symbolic]
        steps = [Step("finitely many sizes", bound), *(s for s in steps if s.rule != "exhaustion")]
        if listed := [c for c in self._ordered if c.symbolic and c.symbolic.rule == "exhaustion"]:
            cases = "; ".join(filter(None, self._words.cases(listed))) or "its one case"
            steps.append(Step("exhaustion", f"The exact evaluator finds no exception in {cases}."))
        return tuple(steps)
