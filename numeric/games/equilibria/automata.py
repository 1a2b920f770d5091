"""One player's condition or payoff, as the smallest automaton that reads actions in a given order.

A state is all that must be remembered of the actions so far. For a player who already has enough
neighbours on its side, that is nothing. Whatever the payoffs' size, the states are small integers.
An objective is paid out as early as it is certain, so that what is already earned is forgotten.
"""

from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..factors import Indices, Integers
from ..game import Game
from ..groups import distinct_rows
from ..views import MAX_SUMS, Reach, View, reach

REJECTED = -1

Moves = tuple[NDArray[Any], ...]


class Automaton(NamedTuple):
    members: list[int]
    """The players that it reads, in order."""
    moves: Moves
    """For each member, entry [state, action] is the next state, or REJECTED."""
    gains: Moves
    """For each member, what each of those moves adds to an objective. Empty for a condition."""

    def rest(self) -> Automaton:
        """What is left to read after the first member."""
        return Automaton(self.members[1:], self.moves[1:], self.gains[1:])


class Compiler:
    """Makes automata for one order. Players in like places share the work."""

    def __init__(self, game: Game, order: list[int]) -> None:
        self.game, self.order, self.ranks = game, order, np.argsort(order)
        self._reached: dict[Hashable, Reach] = {}
        self._layers: dict[Hashable, _Layers] = {}
        self._room = MAX_SUMS

    def condition(
        self, player: int, seen: View, test: Callable[[Integers], NDArray[np.bool_]]
    ) -> Automaton:
        """Accepts where the test, given what each action pays, passes the action played."""
        return self._compile(player, seen, lambda options: (test(options) - np.int64(1), None))

    def objective(self, player: int, seen: View, pay: Callable[[Integers], Integers]) -> Automaton:
        return self._compile(
            player, seen, lambda options: (np.zeros(options.shape, np.int64), pay(options))
        )

    def _compile(
        self, player: int, seen: View, judge: Callable[[Integers], tuple[Indices, Integers | None]]
    ) -> Automaton:
        in_order = np.argsort(self.ranks[seen.members])
        members, steps = seen.members[in_order], seen.steps[in_order]
        sizes = self.game.sizes[members]
        key = steps.shape, tuple(steps.ravel().tolist()), sizes.tobytes()
        if key not in self._reached:
            self._reached[key] = reach(steps, sizes, self._room)
            self._room -= sum(moves.size for moves in self._reached[key].moves)
        found = self._reached[key]
        classes, worth = judge(seen.options(found.sums))
        place = int((self.ranks[members] < self.ranks[player]).sum())
        paid = None if worth is None else tuple(worth.ravel().tolist())
        case = id(found), place, classes.tobytes(), paid
        if case not in self._layers:
            self._layers[case] = _minimal(found, place, classes, worth)
        members = members.tolist()
        return self._layers[case].reading([*members[:place], player, *members[place:]])


class _Layers:
    """An automaton's layers, made from the last to the first by merging cases with one future."""

    def __init__(self, count: int, states: Indices, owed: Integers | None) -> None:
        self.count, self.states = count, states
        self.owed = owed
        """For each case, the part of the objective that the layers so far do not pay."""
        self.moves: list[NDArray[Any]] = []
        self.gains: list[Integers] = []

    def prepend(self, follow: Callable[[Any], Any], gains: Integers | int = 0) -> None:
        """`follow` takes a table by case to one by earlier case and action."""
        futures = follow(self.states)
        shape, size = futures.shape[:-1], futures.shape[-1]
        rows = futures.reshape(-1, size)
        live = rows != REJECTED
        if self.owed is not None:
            due = (follow(self.owed) + gains).reshape(-1, size)
            owed = due[np.arange(len(due)), live.argmax(axis=1)]
            if len(self.moves) + 1 == self.count:
                owed = owed * 0  # No earlier layer is left to pay it.
            rows, self.owed = np.hstack([rows, (due - owed[:, None]) * live]), owed.reshape(shape)
        alive = live.any(axis=1)
        places, codes = distinct_rows(rows[alive])
        # A condition that nothing meets has no live state, but it still needs its start.
        kept = rows[alive][places] if len(places) else np.full((1, rows.shape[1]), REJECTED)
        moves = kept[:, :size]
        self.moves.insert(0, moves.astype(np.min_scalar_type(-2 - moves.max())))
        if self.owed is not None:
            self.gains.insert(0, kept[:, size:])
        states = np.full(len(rows), REJECTED)
        states[alive] = codes
        self.states = states.reshape(shape)

    def reading(self, members: list[int]) -> Automaton:
        return Automaton(members, tuple(self.moves), tuple(self.gains))


def _minimal(found: Reach, place: int, classes: Indices, worth: Integers | None) -> _Layers:
    """The player's own action is read at `place`, and is part of each case from there on."""
    layers = _Layers(len(found.moves) + 1, classes, worth)
    for moves in reversed(found.moves[place:]):
        layers.prepend(lambda table, moves=moves: table[moves].transpose(0, 2, 1))
    layers.prepend(lambda table: table)
    for moves in reversed(found.moves[:place]):
        layers.prepend(itemgetter(moves))
    return layers


def product(
    outer: Automaton, inner: Automaton, starts: Indices, limit: int
) -> tuple[Automaton, Indices] | None:
    """Both automata in one, and its state for each pair of theirs. None past `limit` states.

    The inner one reads no player that the outer one does not.
    """
    inner_layers = {member: layer for layer, member in enumerate(inner.members)}
    pairs, forward = starts, []
    for layer, (member, moves) in enumerate(zip(outer.members, outer.moves, strict=True)):
        if len(pairs) > limit:
            return None
        following = np.empty((len(pairs), moves.shape[1], 2), np.int64)
        following[..., 0], following[..., 1] = moves[pairs[:, 0]], pairs[:, 1:]
        gains = outer.gains[layer][pairs[:, 0]] if outer.gains else 0
        if (its := inner_layers.get(member)) is not None:
            following[..., 1] = inner.moves[its][pairs[:, 1]]
            gains = gains + (inner.gains[its][pairs[:, 1]] if inner.gains else 0)
        alive = following.min(axis=2) != REJECTED
        places, codes = distinct_rows(following[alive])
        onward = np.full(alive.shape, REJECTED)
        onward[alive], pairs = codes, following[alive][places]
        forward.append((onward, gains))
    ends = np.zeros(len(pairs), np.int64)
    layers = _Layers(len(forward), ends, ends if outer.gains or inner.gains else None)
    for onward, gains in reversed(forward):
        layers.prepend(lambda table, onward=onward: np.append(table, REJECTED)[onward], gains)
    return layers.reading(outer.members), layers.states
