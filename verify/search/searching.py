"""The search for the smallest counterexample: which sizes it visits, and what it may conclude.

Smaller means fewer players, then fewer edges, then simpler numbers. Sizes are chosen by a count of
operations and not by the clock, so a claim gets the same scope on every machine.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import inf

from ...symbolic.language.tree import Statement
from ..exact.values import Assignment
from ..findings import Searched, Step
from . import points
from .coverage import Covered, listing, scope_text, sizes_text
from .level import Budget, explore
from .options import SearchOptions
from .problem import Problem, prepared
from .sizes import Sizes

LISTED_NODES = 7
"""Up to here, keeping every graph is worth a long wait."""

_QUICK = Budget(usual=1.2e7, most=6e7, rows=40, plain_steps=6_000)
_QUICK_NODES = 5
_QUICK_EFFORT = 8e7
_SMALL = Budget(usual=8e7, most=1e9, rows=200, plain_steps=40_000)
_LARGEST_LISTED = Budget(usual=7e8, most=3.5e9, rows=200, plain_steps=40_000)
_ONE_MORE = Budget(usual=1e8, most=4e8, rows=40, plain_steps=20_000)
_SAMPLED = Budget(usual=1e7, most=6e7, rows=24, plain_steps=4_000, listed_nodes=0)
_SUGGESTED = replace(_SAMPLED, most=3e8, plain_steps=20_000)
_SAMPLING_EFFORT = 4e8
_SUGGESTED_EFFORT = 8e8
_CONSECUTIVE = 5
_SYMBOLIC_STEPS = 200_000
_PROOF_STEPS = 4_000_000

_DEFAULTS = SearchOptions()


def search(
    statement: Statement,
    deadline: float,
    *,
    quick: bool,
    hints: Sequence[Assignment] = (),
    options: SearchOptions = _DEFAULTS,
) -> Iterator[Searched]:
    """Yield what is known after each stage. Each item supersedes the one before."""
    state = _Search(prepared(statement), deadline, hints)
    try:
        for _ in state.quickly() if quick else state.fully(options):
            yield state.findings()
        state.finish()
        yield state.findings()
    except TimeoutError:
        found = state.findings()
        yield replace(found, scope="; then ".join(filter(None, [found.scope, "time ran out"])))


class _Search:
    def __init__(self, problem: Problem, deadline: float, hints: Sequence[Assignment]) -> None:
        self.problem, self.deadline, self.hints = problem, deadline, hints
        self.sizes = Sizes(problem, hints)
        self.levels: dict[int, Covered] = {}
        self.unreachable: set[int] = set()
        self.unlabelled = problem.unlabelled

    @property
    def refuted_at(self) -> int | None:
        return min((n for n, c in self.levels.items() if c.counterexample), default=None)

    def _first(self, field: str) -> Assignment | None:
        found = (getattr(self.levels[players], field) for players in sorted(self.levels))
        return next(filter(None, found), None)

    def _visit(self, players: int, budget: Budget) -> float:
        """Search one size, and return the effort."""
        if undefined := self._first("undefined"):
            # Nothing can be called checked any more, so only a cheap refutation is worth having.
            budget = replace(budget, usual=budget.usual / 8, most=budget.most / 8)
        covered = explore(
            self.problem,
            players,
            budget,
            deadline=self.deadline,
            unlabelled=self.unlabelled,
            hints=self.hints,
        )
        if covered is None:
            self.unreachable.add(players)
            return budget.usual
        self.levels[players], self.unlabelled = covered, covered.unlabelled
        return covered.effort * (4 if undefined else 1)

    def quickly(self) -> Iterator[None]:
        effort = 0
        for players in itertools.islice(self.sizes.ascending(), 9):
            effort += self._visit(players, _QUICK)
            enough = players >= _QUICK_NODES or effort > _QUICK_EFFORT
            if self.refuted_at or self.unreachable or (enough and self._first("example")):
                break
            yield

    def fully(self, options: SearchOptions) -> Iterator[None]:
        yield from self._listed_sizes(options.max_nodes or inf)
        if options.max_nodes and not self.refuted_at:
            yield from self._up_to(options.max_nodes, options)
        if not self.refuted_at:
            yield from self._sampled_sizes()
        # Last, because Z3 may ignore its time limit.
        yield from self._symbolically()

    def _listed_sizes(self, largest: float) -> Iterator[None]:
        """The smallest sizes, for as long as their cases can be listed."""
        last = None
        for players in itertools.takewhile(lambda size: size <= largest, self.sizes.ascending()):
            if budget := self._listing_budget(players, last):
                self._visit(players, budget)
            last = self.levels.get(players)
            yield
            if last is None or last.counterexample:
                return

    def _listing_budget(self, players: int, last: Covered | None) -> Budget | None:
        if last is None and players >= LISTED_NODES:
            return _LARGEST_LISTED
        if last and last.sampled.issuperset(self.problem.graphs) and last.sampled:
            return _ONE_MORE if players <= LISTED_NODES else None
        if players < LISTED_NODES:
            return _SMALL
        if players == LISTED_NODES:
            return _LARGEST_LISTED
        assert last is not None
        if self.sizes.all_scanned and last.is_whole(self.problem):
            return _LARGEST_LISTED  # It may yet be a proof.
        cheap = last.effort / max(1, last.rows / 4) < _ONE_MORE.most / (
            30 if self.problem.graphs else 8
        )
        reach = 8 if self.problem.graphs else 12
        return _ONE_MORE if cheap and not last.sampled and players <= reach else None

    def _symbolically(self) -> Iterator[None]:
        """Cover the parameters whole, from the smallest size on."""
        from .bounded import cover

        could_prove = self.sizes.all_scanned and not self.refuted_at
        steps = _PROOF_STEPS if could_prove else _SYMBOLIC_STEPS
        for players in itertools.islice(self.sizes.ascending(), 64 if could_prove else 8):
            if players > (self.refuted_at or players) or steps <= 0:
                return
            covered = self.levels.get(players)
            if covered and covered.is_whole(self.problem) and not (could_prove and covered.rounded):
                continue
            attempt = cover(self.problem, covered or Covered(players=players), steps, self.deadline)
            found, steps = attempt.covered, attempt.steps_left
            if covered or found.symbolic or found.counterexample or found.undefined:
                self.levels[players] = found
            yield

    def _up_to(self, nodes: int, options: SearchOptions) -> Iterator[None]:
        """List what is not yet listed up to a size, whatever that costs."""
        sizes = [
            players
            for players in itertools.takewhile(nodes.__ge__, self.sizes.ascending())
            if players not in self.levels or self.levels[players].sampled
        ]
        if not self.problem.graphs:
            yield from self._sample(sizes, replace(_SMALL, most=inf), inf)
            return
        from .long import in_shards

        for covered in in_shards(self.problem, sizes, self.unlabelled, options, self.deadline):
            self.levels[covered.players] = covered
            yield

    def _sampled_sizes(self) -> Iterator[None]:
        """Samples at larger sizes: those that the claim suggests, a ladder, then the gaps."""
        following = list(itertools.islice(self._untried(self.sizes.ascending()), _CONSECUTIVE))
        yield from self._sample(following, _SAMPLED, _SAMPLING_EFFORT / 2)
        yield from self._sample(self.sizes.suggested, _SUGGESTED, _SUGGESTED_EFFORT)
        yield from self._sample(self.sizes.ladder, _SAMPLED, _SAMPLING_EFFORT)
        while failing := self.refuted_at:
            below = max(
                (n for n in self.levels.keys() | self.unreachable if n < failing), default=0
            )
            middle = (below + failing) // 2
            nearby = self._untried(filter(self.sizes.allows, range(max(1, middle), middle + 4)))
            if (players := next(nearby, None)) is None:
                break
            self._visit(players, _SUGGESTED)
            yield
        gaps = _SAMPLING_EFFORT * (2 if self.refuted_at else 0.4)
        yield from self._sample(self.sizes.ascending(), _SAMPLED, gaps)

    def _untried(self, sizes: Iterable[int]) -> Iterator[int]:
        """Of sizes in rising order, those that are new and could give a smaller counterexample."""
        for players in sizes:
            beyond = sum(other < players for other in self.unreachable) >= 2
            if beyond or players >= (self.refuted_at or players + 1):
                return
            if players not in self.levels and players not in self.unreachable:
                yield players

    def _sample(self, sizes: Iterable[int], budget: Budget, effort: float) -> Iterator[None]:
        for players in self._untried(sizes):
            effort -= self._visit(players, budget)
            if players in self.levels and (players < 16 or self.levels[players].counterexample):
                yield
            if effort < 0:
                return

    def finish(self) -> None:
        if players := self.refuted_at:
            covered = self.levels[players]
            shorter = points.with_simple_tables(self.problem, covered.counterexample or {})
            self.levels[players] = replace(covered, counterexample=shorter)

    def findings(self) -> Searched:
        failing = self.refuted_at
        if failing:
            smallest, witness = self._is_smallest(failing), self.levels[failing].counterexample
            return Searched(self._remark(failing, smallest), witness, smallest, example=witness)
        levels = self.levels.values()
        scope = scope_text(self.problem, levels, sized=self.sizes.matters) if levels else ""
        if not levels and not self.unreachable:
            scope = self._no_size()
        return Searched(
            scope,
            undefined=self._first("undefined"),
            example=self._first("example"),
            whole=self._proof(),
            obstacle=self._obstacle(),
        )

    def _remark(self, failing: int, smallest: bool) -> str:
        if not self.sizes.matters:
            return "false for every N"
        if smallest:
            return f"no counterexample has fewer players{', or as many and fewer edges' * bool(self.problem.graphs)}"
        smaller = [c for players, c in self.levels.items() if players <= failing]
        gaps = len(smaller) < len(list(itertools.takewhile(failing.__ge__, self.sizes.ascending())))
        if gaps or any(c.sampled or c.out_of_order for c in smaller) or not self.problem.parameters:
            return "the smallest found; smaller cases were only sampled"
        return f"the smallest found; smaller cases were only sampled in {listing(self.problem.parameters)}"

    def _no_size(self) -> str:
        if next(self.sizes.ascending(), None) is not None:
            return ""
        return "any N" if self.sizes.all_scanned else "the numbers of players that were tried"

    def _is_smallest(self, failing: int) -> bool:
        """Whether no counterexample has fewer players, or as many players and fewer edges."""
        smaller = list(itertools.takewhile(failing.__ge__, self.sizes.ascending()))
        if failing not in smaller or not all(players in self.levels for players in smaller):
            return False
        witness = self.levels[failing].counterexample or {}
        has_edges = any(getattr(witness[name], "edges", ()) for name in self.problem.graphs)
        relevant = smaller if has_edges else smaller[:-1]
        return all(self.levels[players].is_whole(self.problem) for players in relevant)

    def _obstacle(self) -> str | None:
        levels = self.levels.values()
        if not levels and self.unreachable:
            return f"one case at {sizes_text([min(self.unreachable)])} is too large to evaluate"
        reason = next((c.undecided for c in levels if c.undecided and not c.symbolic), None)
        held, unsettled = (
            sum(c.held for c in levels),
            sum(c.unsettled for c in levels if not c.symbolic),
        )
        if suspect := next((c for c in levels if c.suspected), None):
            return (
                f"it seems to fail at N = {suspect.players}, but the exact evaluator cannot "
                f"confirm that: {suspect.undecided}"
            )
        if unsettled and (not held or (reason and unsettled > held)):
            return f"outside the supported fragment: {reason or 'no point could be decided'}"
        return None

    def _proof(self) -> tuple[Step, ...]:
        """The steps of a proof, where there are finitely many sizes and all are covered exactly."""
        if not self.sizes.all_scanned or self._first("undefined") or self._obstacle():
            return ()
        levels = [self.levels.get(players) for players in self.sizes.ascending()]
        exact = [
            c for c in levels if c and c.is_whole(self.problem) and (c.symbolic or not c.rounded)
        ]
        if not exact or len(exact) < len(levels):
            return ()
        sizes = sizes_text(c.players for c in exact)
        bound = (
            f"The assumptions allow only {sizes}."
            if self.sizes.matters
            else "Nothing depends on N."
        )
        steps = [Step("finitely many sizes", bound), *(c.symbolic for c in exact if c.symbolic)]
        if listed := [c for c in exact if not c.symbolic]:
            cases = scope_text(self.problem, listed, sized=self.sizes.matters)
            steps.append(Step("exhaustion", f"It holds in exact arithmetic for {cases}."))
        return tuple(steps)
