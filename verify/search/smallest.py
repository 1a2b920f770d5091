"""The search for the smallest counterexample: which sizes it visits, and with how much work.

Smaller means fewer players, then fewer edges, then simpler numbers. Sizes are chosen by a count of
operations and not by the clock, so a claim gets the same scope on every machine.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import cast

from ...symbolic.exact.evaluator import explained_outcome
from ...symbolic.exact.values import Assignment
from ...symbolic.language.build import TRUE
from ...symbolic.language.tree import Statement
from ...workers import CUT_SHORT
from ..findings import Searched
from .coverage import Covered
from .hunt.findings import Hunted
from .ledger import Ledger
from .one_size import Budget
from .options import SearchOptions
from .problem import prepared
from .sizes import Size
lazy from .hunt import rounds
lazy from .hunt.plan import can_hunt
lazy from .shards import in_shards

LISTED_NODES = 7
"""Up to here, keeping every graph is worth a long wait."""

_QUICK = Budget(usual=1.2e7, most=6e7, rows=40, plain_steps=6_000)
_QUICK_NODES = 5
_QUICKLY_SOLVED = 3
"""Where nothing meets an equation, even the quick search asks Z3 at so many sizes."""
_QUICK_EFFORT = 8e7
_NEGLIGIBLE_EFFORT = 8e6
"""After a size that cost less, the quick search goes on to the next."""
_SMALL = Budget(usual=8e7, most=1e9, rows=200, plain_steps=40_000, scatterings=2)
_LARGEST_LISTED = replace(_SMALL, usual=3e8, most=2.5e9, listed_nodes=9, scatterings=8)
_ONE_MORE = Budget(usual=1e8, most=4e8, rows=40, plain_steps=20_000, scatterings=2)
_SAMPLED = Budget(usual=1e7, most=6e7, rows=24, plain_steps=4_000, listed_nodes=0)
_SUGGESTED = replace(_SAMPLED, most=3e8, plain_steps=20_000)
_SAMPLING_EFFORT = 4e8
_SUGGESTED_EFFORT = 8e8
_COMBINATIONS_EFFORT = 5e8
_SCAN_EFFORT = 6e8
_DESCENT_EFFORT = 2e8
_DESCENTS = 3
_DESCENTS_EFFORT = 2e9
_HINTED_PLAYERS, _HINT_STEPS = 1_000, 2_000_000
_CONSECUTIVE = 5
_ALGEBRA_STEPS = 200_000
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
    state = _Search(prepared(statement), deadline, hints, options.effort)
    try:
        for _ in state.quickly() if quick else state.fully(options):
            yield state.findings()
        state.finish()
        yield state.findings()
    except TimeoutError:
        if state.levels:
            found = state.findings()
            yield replace(found, scope=f"{found.scope}; then {CUT_SHORT}")


class _Search(Ledger):
    spare_example: Assignment | None = None
    hunted = Hunted()
    shards: tuple[int, int] | None = None

    def quickly(self) -> Iterator[None]:
        effort, problem = 0, self.problem
        for size in itertools.islice(self.sizes.in_order(), 9 + 6 * len(problem.open_sizes)):
            effort += (last := self.visit(size, _QUICK))
            if problem.has_equations:
                effort += self.solve(size, "scan", _QUICK.usual)
                if len(self.levels) <= _QUICKLY_SOLVED and not self.has("example"):
                    yield from self._algebra_up_to(size)
            reach = _QUICK.listed_nodes if last < _NEGLIGIBLE_EFFORT else _QUICK_NODES
            enough = size.players >= reach or effort > _QUICK_EFFORT
            if self.refuted_at or self.unreachable or (enough and self.has("example")):
                break
            yield
        if not self.refuted_at and problem.open_sizes:
            # With a single action or resource, a proof would hardly be cross-checked.
            for players in list(itertools.islice(self.sizes.ascending(), 3))[-2:]:
                if (size := Size(players, (2,) * len(problem.open_sizes))) not in self.levels:
                    self.visit(size, _QUICK)
                    self.solve(size, "scan", _QUICK.usual)
        elif not self.refuted_at:
            yield from self._sample(self.sizes.suggested, _SAMPLED, _QUICK_EFFORT / 2)
        if not self.refuted_at and self.conclusions.is_listed_whole():
            yield from self.by_algebra(self.sizes.in_order(), _ALGEBRA_STEPS)

    def fully(self, options: SearchOptions) -> Iterator[None]:
        if self.problem.open_sizes:
            yield from self._combinations()
        else:
            yield from self._listed_sizes(options.max_nodes or inf)
            if options.max_nodes and not self.refuted_at:
                yield from self._up_to(options.max_nodes, options)
        # The solvers wait for the listed sizes, because Z3 may ignore its time limit.
        if self.problem.parameters:
            yield from self._algebra_up_to(None if self.problem.open_sizes else Size(LISTED_NODES))
            yield from self._descend()
        if not self.sizes.all_scanned:
            yield from self._hunt(rounds.first_round, options)
        self._replay_hints()
        if not self.problem.open_sizes and (not self.refuted_at or self.hunted.counterexample):
            yield from self._sampled_sizes()
        self.shrink_sizes()
        if self.sizes.all_scanned and not self.refuted_at:
            yield from self.by_algebra(self.sizes.in_order(), _PROOF_STEPS)
            yield from self._hunt(rounds.first_round, options)  # Unless that was a proof.
        elif not self.hunted.counterexample:  # Its scope says that smaller sizes are open.
            yield from self._algebra_up_to(None)
        if not self.refuted_at:
            yield from self._hunt(rounds.later_rounds, options)

    def _descend(self) -> Iterator[None]:
        """At a few sizes that are open. A large one holds many smaller counterexamples."""
        if self.problem.parameters == self.problem.named("real") and can_hunt(
            self.problem.original
        ):
            return
        listed = itertools.islice(self.sizes.in_order(), LISTED_NODES)
        sizes = [size for size in listed if not self.is_whole(size)]
        if self.problem.open_sizes:
            sizes = [size for size in self.sizes.roomy if not self.is_whole(size)]
        elif self.problem.graphs:
            sizes = sizes[:1] + sizes[1:][-2:]
        work, known = 0, self.refuted_at
        for size in sizes[:_DESCENTS]:
            work += self.solve(size, "descent", _DESCENT_EFFORT)
            yield
            if self.refuted_at != known or work >= _DESCENTS_EFFORT:
                return

    def _replay_hints(self) -> None:
        """A hint may be a whole counterexample, from the hunt that interrupted the prover."""
        original = self.problem.original
        for hint in self.hints:
            whole = not self.refuted_at and hint.keys() >= {"N", *original.variables}
            if (
                whole
                and cast(int, hint["N"]) <= _HINTED_PLAYERS
                and explained_outcome(original, hint, steps=_HINT_STEPS)[0] == "fails"
            ):
                self.add_counterexample(Size(cast(int, hint["N"])), hint)

    def _hunt(
        self, hunt: Callable[..., Iterator[Hunted]], options: SearchOptions
    ) -> Iterator[None]:
        """Follow the margin, at the sizes that are open and could give a smaller counterexample."""
        if self.problem.open_sizes:
            return
        least = next((n for n in self.sizes.ascending() if not self.is_whole(Size(n))), None)
        most = self.refuted_at.players - 1 if self.refuted_at else self.sizes.bound or inf
        if least is None or (self.refuted_at and most <= LISTED_NODES):
            return
        for hunted in hunt(self.problem.original, least, most, options, self.deadline):
            self.hunted = replace(hunted.joined(self.hunted), least=least)
            if witness := hunted.counterexample:
                self.add_counterexample(Size(cast(int, witness["N"])), witness)
            yield

    def _combinations(self) -> Iterator[None]:
        """Numbers of players, actions and further indices together, by their sum."""
        effort, total = 0, 0
        for size in self.sizes.in_order():
            if self.refuted_at or (size.total > total and effort > _COMBINATIONS_EFFORT):
                return
            effort += self.visit(size, _QUICK, thorough=self._is_telling())
            if min(size.others) > 1:
                effort += self.solve(size, "scan", _QUICK.usual)
            total = size.total
            yield

    def _is_telling(self) -> bool:
        """Whether the verdict may hang on the points in doubt at the next size."""
        decided = sum(c.is_tested and min((c.players, *c.others)) > 1 for c in self.levels.values())
        return decided < 2 and sum(c.open > c.held for c in self.levels.values()) < 2

    def _listed_sizes(self, largest: float) -> Iterator[None]:
        """The smallest sizes, for as long as their cases can be listed."""
        last, scanning = None, _SCAN_EFFORT / (1 if self.problem.has_equations else 3)
        for players in itertools.takewhile(lambda size: size <= largest, self.sizes.ascending()):
            size = Size(players)
            if budget := self._listing_budget(players, last):
                if self.problem.has_equations and players > _QUICK_NODES:
                    budget = replace(budget, usual=budget.usual / 8, most=budget.most / 8)
                self.visit(size, budget, thorough=self._is_telling())
            last = self.levels.get(size)
            if (
                scanning > 0
                and budget
                and (players <= LISTED_NODES or scanning > 0.9 * _SCAN_EFFORT)
            ):
                scanning -= self.solve(size, "scan", scanning)
            yield
            if last and last.effort > _COSTLY_EFFORT and self.problem.parameters:
                yield from self._algebra_up_to(size)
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
        most = _ONE_MORE.most * self.effort / (30 if self.problem.graphs else 8)
        cheap = last.effort / max(1, last.rows / 4) < most
        reach = 8 if self.problem.graphs else 12
        return _ONE_MORE if cheap and not last.sampled and players <= reach else None

    def _algebra_up_to(self, largest: Size | None) -> Iterator[None]:
        """Cover the parameters whole, from the smallest size on."""
        # Where samples seldom meet the assumptions, as with equations, only the solvers search.
        unmet = [c for c in self.levels.values() if c.is_unmet and c.players <= LISTED_NODES]
        starved = len(unmet) >= 3 and self.problem.parameters and not self.refuted_at
        count = (8 if self.problem.parameters else 6) + 12 * len(self.problem.open_sizes)
        first = itertools.islice(self.sizes.in_order(), count)
        sizes = itertools.takewhile(lambda size: size <= (largest or size), first)
        yield from self.by_algebra(sizes, _STARVED_STEPS if starved else _ALGEBRA_STEPS)

    def _up_to(self, nodes: int, options: SearchOptions) -> Iterator[None]:
        """List what is not yet listed up to a size, whatever that costs."""
        sizes = [
            size.players
            for size in self.smaller_than(Size(nodes + 1))
            if size not in self.levels or self.levels[size].sampled
        ]
        if not self.problem.graphs:
            for players in sizes:
                self.visit(Size(players), replace(_SMALL, most=inf))
                yield
                if self.refuted_at:
                    break
            return
        for news in in_shards(self.problem, sizes, self.unlabelled, options, self.deadline):
            if isinstance(news, Covered):
                self.levels[news.size] = news
            else:
                self.shards = news
            yield
        self.shards = None

    def _sampled_sizes(self) -> Iterator[None]:
        """Samples at larger sizes: those that the claim suggests, a ladder, then the gaps."""
        following = list(itertools.islice(self._untried(self.sizes.ascending()), _CONSECUTIVE))
        # Samples of parameters seldom meet equations, and the hunt climbs where they only guess.
        effort = _SAMPLING_EFFORT / (10 if self.problem.has_equations else 1)
        if self.problem.parameters and can_hunt(self.problem.original):
            effort /= 2
        yield from self._sample(following, _SAMPLED, effort / 2)
        yield from self._sample(self.sizes.hinted, _SUGGESTED, _SUGGESTED_EFFORT)
        yield from self._sample(self.sizes.suggested, _SUGGESTED, _SUGGESTED_EFFORT)
        yield from self._sample(self.sizes.ladder, _SAMPLED, effort)
        while failing := self.refuted_at:
            tried = self.levels.keys() | self.unreachable
            below = max((size.players for size in tried if size < failing), default=0)
            middle = (below + failing.players) // 2
            nearby = self._untried(filter(self.sizes.allows, range(max(1, middle), middle + 4)))
            if (players := next(nearby, None)) is None:
                break
            self.visit(Size(players), _SUGGESTED)
            yield
        gaps = 2 * _SAMPLING_EFFORT if self.refuted_at else effort / 5
        yield from self._sample(self.sizes.ascending(), _SAMPLED, gaps)

    def _untried(self, sizes: Iterable[int]) -> Iterator[int]:
        """Of sizes in rising order, those that are new and could give a smaller counterexample."""
        for size in map(Size, sizes):
            beyond = sum(other < size for other in self.unreachable) >= 2
            if beyond or (self.refuted_at and size >= self.refuted_at):
                return
            if size not in self.levels and size not in self.unreachable:
                yield size.players

    def _sample(self, sizes: Iterable[int], budget: Budget, effort: float) -> Iterator[None]:
        for size in map(Size, self._untried(sizes)):
            effort -= self.visit(size, budget)
            if size in self.levels and (size.players < 16 or self.levels[size].counterexample):
                yield
            if effort < 0:
                return

    def finish(self) -> None:
        original = self.problem.original
        if original.says.op == "implies" and not self.has("example"):
            # `implies(p, q)` is searched as if p were assumed, but is not vacuous if p never holds.
            *_, last = (
                Searched(""),
                *search(replace(original, says=TRUE), self.deadline, quick=True),
            )
            self.spare_example = last.example
        self.simplify_tables()

    def findings(self) -> Searched:
        found = self.hunted.added_to(self.conclusions.searched(), sized=self.sizes.matters)
        return replace(found, example=found.example or self.spare_example, shards=self.shards)
