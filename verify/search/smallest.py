"""The search for the smallest counterexample: which sizes it visits, and what it may conclude.

Smaller means fewer players, then fewer edges, then simpler numbers. Sizes are chosen by a count of
operations and not by the clock, so a claim gets the same scope on every machine.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import inf

from ...symbolic.exact.values import Assignment
from ...symbolic.language.tree import Statement
from ..findings import Searched
from . import simplify as simplifying
from .conclusions import Conclusions
from .coverage import Covered
from .level import Budget, explore
from .options import SearchOptions
from .problem import TRUE, Problem, prepared
from .sizes import Sizes

LISTED_NODES = 7
"""Up to here, keeping every graph is worth a long wait."""

_QUICK = Budget(usual=1.2e7, most=6e7, rows=40, plain_steps=6_000)
_QUICK_NODES = 5
_QUICKLY_SOLVED = 3
"""Samples seldom meet equations, so even the quick search solves them at so many sizes."""
_QUICK_EFFORT = 8e7
_NEGLIGIBLE_EFFORT = 8e6
"""After a size that cost less, the quick search goes on to the next."""
_SMALL = Budget(usual=8e7, most=1e9, rows=200, plain_steps=40_000, scatterings=2)
_LARGEST_LISTED = replace(_SMALL, usual=6e8, most=3.5e9, listed_nodes=9, scatterings=8)
_ONE_MORE = Budget(usual=1e8, most=4e8, rows=40, plain_steps=20_000, scatterings=2)
_SAMPLED = Budget(usual=1e7, most=6e7, rows=24, plain_steps=4_000, listed_nodes=0)
_SUGGESTED = replace(_SAMPLED, most=3e8, plain_steps=20_000)
_SAMPLING_EFFORT = 4e8
_SUGGESTED_EFFORT = 8e8
_CONSECUTIVE = 5
_SYMBOLIC_STEPS = 200_000
_STARVED_STEPS = 1_200_000
_PROOF_STEPS = 4_000_000
_COSTLY_EFFORT = 1e8
"""After a size that cost more, the solvers get their turn on the smaller ones."""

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
        if state.levels:
            found = state.findings()
            yield replace(found, scope=f"{found.scope}; then time ran out")


class _Search:
    def __init__(self, problem: Problem, deadline: float, hints: Sequence[Assignment]) -> None:
        self.problem, self.deadline, self.hints = problem, deadline, hints
        self.sizes = Sizes(problem, hints)
        self.levels: dict[int, Covered] = {}
        self.unreachable: set[int] = set()
        self.unlabelled = problem.unlabelled
        self.spare_example: Assignment | None = None
        self.symbolic_steps = 0
        self.shards: tuple[int, int] | None = None

    @property
    def refuted_at(self) -> int | None:
        return min((n for n, c in self.levels.items() if c.counterexample), default=None)

    def _has(self, finding: str) -> bool:
        return any(getattr(covered, finding) for covered in self.levels.values())

    def _visit(self, players: int, budget: Budget) -> float:
        """Search one size, and return the effort."""
        if blocked := self._has("undefined") or self._conclusions().undecidable():
            # Nothing can be called checked any more, so only a cheap refutation is worth having.
            budget = budget.divided(8)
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
        return covered.effort * (4 if blocked else 1)

    def quickly(self) -> Iterator[None]:
        effort = 0
        for players in itertools.islice(self.sizes.ascending(), 9):
            effort += (last := self._visit(players, _QUICK))
            if len(self.levels) <= _QUICKLY_SOLVED and self.problem.has_equations:
                yield from self._symbolically(players)
            cheap = players < (_QUICK.listed_nodes if last < _NEGLIGIBLE_EFFORT else _QUICK_NODES)
            enough = not cheap or effort > _QUICK_EFFORT
            if self.refuted_at or self.unreachable or (enough and self._has("example")):
                break
            yield
        if not self.refuted_at:
            yield from self._sample(self.sizes.suggested, _SAMPLED, _QUICK_EFFORT / 2)

    def fully(self, options: SearchOptions) -> Iterator[None]:
        yield from self._listed_sizes(options.max_nodes or inf)
        if options.max_nodes and not self.refuted_at:
            yield from self._up_to(options.max_nodes, options)
        # The solvers wait for the listed sizes, because Z3 may ignore its time limit.
        if self.problem.parameters:
            yield from self._symbolically(LISTED_NODES)
        if not self.refuted_at:
            yield from self._sampled_sizes()
        self._leave_out_players()
        yield from self._symbolically(inf)

    def _listed_sizes(self, largest: float) -> Iterator[None]:
        """The smallest sizes, for as long as their cases can be listed."""
        last = None
        for players in itertools.takewhile(lambda size: size <= largest, self.sizes.ascending()):
            if budget := self._listing_budget(players, last):
                self._visit(players, budget)
            last = self.levels.get(players)
            yield
            if last and last.effort > _COSTLY_EFFORT and self.problem.parameters:
                yield from self._symbolically(players)
            if last is None or self.refuted_at:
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

    def _symbolically(self, largest: float) -> Iterator[None]:
        """Cover the parameters whole, from the smallest size on."""
        from .bounded import cover

        could_prove = self.sizes.all_scanned and not self.refuted_at and largest == inf
        # Where samples seldom meet the assumptions, as with equations, only the solvers search.
        unmet = [c for c in self.levels.values() if c.is_unmet and c.players <= LISTED_NODES]
        starved = len(unmet) >= 3 and self.problem.parameters and not self.refuted_at
        most = _PROOF_STEPS if could_prove else _STARVED_STEPS if starved else _SYMBOLIC_STEPS
        for players in itertools.islice(self.sizes.ascending(), 64 if could_prove else 8):
            steps = most - self.symbolic_steps
            if players > min(self.refuted_at or players, largest) or steps <= 0:
                return
            covered = self.levels.get(players)
            if covered and (covered.is_exact if could_prove else covered.is_whole)(self.problem):
                continue
            # A size that arrays have not read is whole only if the solvers finish it.
            start = covered or Covered(players=players, out_of_order=True)
            attempt = cover(self.problem, start, steps, self.deadline)
            found, self.symbolic_steps = attempt.covered, most - attempt.steps_left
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
            for players in sizes:
                self._visit(players, replace(_SMALL, most=inf))
                yield
                if self.refuted_at:
                    break
            return
        from .long import in_shards

        for news in in_shards(self.problem, sizes, self.unlabelled, options, self.deadline):
            if isinstance(news, Covered):
                self.levels[news.players] = news
            else:
                self.shards = news
            yield
        self.shards = None

    def _sampled_sizes(self) -> Iterator[None]:
        """Samples at larger sizes: those that the claim suggests, a ladder, then the gaps."""
        following = list(itertools.islice(self._untried(self.sizes.ascending()), _CONSECUTIVE))
        yield from self._sample(following, _SAMPLED, _SAMPLING_EFFORT / 2)
        yield from self._sample(self.sizes.hinted, _SUGGESTED, _SUGGESTED_EFFORT)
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

    def _leave_out_players(self) -> None:
        def is_open(players: int) -> bool:
            covered = self.levels.get(players)
            return self.sizes.allows(players) and not (covered and covered.is_whole(self.problem))

        if (size := self.refuted_at) and (first := self.levels[size].counterexample):
            unlisted = frozenset(self.problem.discrete)
            found = simplifying.with_fewer_players(self.problem, size, first, is_open)
            for players, witness in found:
                covered = self.levels.get(players) or Covered(players=players, sampled=unlisted)
                self.levels[players] = replace(covered, counterexample=witness, out_of_order=True)

    def _example_of_assumptions_alone(self) -> Assignment | None:
        """`implies(p, q)` is searched as if p were assumed, but is not vacuous if p never holds."""
        alone = replace(self.problem.original, says=TRUE)
        return list(search(alone, self.deadline, quick=True))[-1].example

    def finish(self) -> None:
        if self.problem.original.says.op == "implies" and not self._has("example"):
            self.spare_example = self._example_of_assumptions_alone()
        if players := self.refuted_at:
            covered = self.levels[players]
            shorter = simplifying.with_simple_tables(
                self.problem, players, covered.counterexample or {}
            )
            self.levels[players] = replace(covered, counterexample=shorter)

    def _conclusions(self) -> Conclusions:
        return Conclusions(self.problem, self.sizes, self.levels, self.unreachable)

    def findings(self) -> Searched:
        found = self._conclusions().searched()
        return replace(found, example=found.example or self.spare_example, shards=self.shards)
