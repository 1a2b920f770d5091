"""A sweep over one game: its order, and each player's automata, made when they are first needed."""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ....errors import TooLargeError
from ..factors import Indices, Integers
from ..game import Game
from ..views import view
from .automata import Automaton, Compiler
from .diagram import Diagram
from .order import careful_order, quick_order, separations
from .sweep import sweep

Objective = Literal["welfare", "potential"]
Replies = Callable[[Integers, int], NDArray[np.bool_]]
"""From what each action pays, and the payoffs' rounding error, to the actions that pass."""

_NARROW, _WIDE = 2**15, 2**25
"""Limits on the number of cases in a layer."""


def _links(game: Game, *, whole: bool) -> Indices:
    """Two rows: who is paid, and whose action matters to its payoff, or else to its choice."""
    if not (lookups := game.lookups):
        return game.arcs.T
    lengths = np.diff(lookups.starts)
    owners = np.repeat(lookups.owners, lengths)
    own = lookups.members == owners
    kept = np.repeat(lookups.steps[own].any(axis=1) | whole, lengths) & ~own
    return np.hstack([game.arcs.T, [owners[kept], lookups.members[kept]]])


class Plan:
    """For the profiles in which all play such replies, or else for all profiles."""

    def __init__(
        self, game: Game, replies: Replies | None, objective: Objective | None = None
    ) -> None:
        self.game, self.replies, self.objective = game, replies, objective
        self.paying = game.shares if objective == "welfare" else game
        self.tied = False
        """After a sweep, whether any player ever has more than one such reply."""

    @cached_property
    def _neighbours(self) -> list[list[int]]:
        count, links = len(self.game.sizes), [_links(self.game, whole=False)]
        if self.objective == "welfare":
            links.append(_links(self.paying, whole=True))
        paid, others = np.hstack(links)
        keys = np.union1d(paid * count + others, others * count + paid)
        starts, flat = np.searchsorted(keys, np.arange(count + 1) * count), (keys % count).tolist()
        return [flat[start:stop] for start, stop in itertools.pairwise(starts.tolist())]

    @cached_property
    def _order(self) -> list[int]:
        return quick_order(self._neighbours)

    def diagram(self) -> Diagram:
        with contextlib.suppress(TooLargeError):
            return self.narrow()
        return self.wide()

    def narrow(self) -> Diagram:
        """A quick try."""
        return self._sweep(self._order, _NARROW)

    def wide(self) -> Diagram:
        return self._sweep(careful_order(self._neighbours, self._order), _WIDE)

    def _sweep(self, order: list[int], max_width: int) -> Diagram:
        compiler, started, known = Compiler(self.game, order), set(), {}

        def automata(first: int) -> Iterator[Automaton]:
            for player in (first, *self._neighbours[first]):
                if player not in started:
                    started.add(player)
                    yield from self._like_others(compiler, player, known)

        boundaries = np.array(list(separations(self._neighbours, order)))
        return sweep(order, boundaries, self.game.sizes, automata, max_width)

    def _like_others(
        self, compiler: Compiler, player: int, known: dict[Any, list[Automaton]]
    ) -> list[Automaton]:
        """In a pairwise game, players with equal payoffs and places share their condition."""
        game = self.game
        if game.lookups or self.objective or game.own.dtype == object:
            return list(self._automata(compiler, player))
        arcs = slice(game.arc_starts[player], game.arc_starts[player + 1])
        read = [player, *game.arcs[arcs, 1].tolist()]
        in_order = compiler.ranks[read].argsort()
        case = game.own[player].tobytes(), game.tables[arcs].tobytes(), in_order.tobytes()
        if case not in known:
            places = {member: k for k, member in enumerate(read)}
            made = self._automata(compiler, player)
            known[case] = [
                each._replace(members=[places[k] for k in each.members]) for each in made
            ]
        return [Automaton([read[k] for k in each.members], *each[1:]) for each in known[case]]

    def _judged(self, replies: Replies, options: Integers) -> NDArray[np.bool_]:
        passed = replies(options, self.game.error)
        self.tied |= bool(np.count_nonzero(passed) > len(passed))
        return passed

    def _automata(self, compiler: Compiler, player: int) -> Iterator[Automaton]:
        seen = view(self.game, player)
        if self.replies is not None:
            yield compiler.condition(player, seen, partial(self._judged, self.replies))
        if self.objective == "welfare":
            yield compiler.objective(player, view(self.paying, player, whole=True), lambda pay: pay)
        if self.objective == "potential":
            earlier = seen.only(seen.members < player)
            yield compiler.objective(player, earlier, lambda pay: pay - pay[:, :1])
