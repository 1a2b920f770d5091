"""One player's condition or payoff, as the smallest automaton that reads actions in a given order.

A state is all that must be remembered of the actions so far. For a player who already has enough
neighbours on its side, that is nothing. Whatever the payoffs' size, the states are small integers.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..factors import Indices, Integers
from ..game import Game
from ..grouping import distinct_rows
from ..views import MAX_SUMS, Reach, View, reach

REJECTED = -1

Moves = tuple[NDArray[Any], ...]


@dataclass(frozen=True, eq=False)
class Automaton:
    members: list[int]
    """The players that it reads, in order."""
    moves: Moves
    """For each member, entry [state, action] is the next state, or REJECTED."""
    worth: Integers | None
    """What each final state adds to an objective."""

    def rest(self) -> "Automaton":
        """What is left to read after the first member."""
        return Automaton(self.members[1:], self.moves[1:], self.worth)


class Compiler:
    """Makes automata for one order. Players in like places share the work."""

    def __init__(self, game: Game, order: list[int]) -> None:
        self.game, self.order, self.ranks = game, order, np.argsort(order)
        self._reached: dict[Hashable, Reach] = {}
        self._moves: dict[Hashable, Moves] = {}
        self._room = MAX_SUMS

    def condition(
        self, player: int, seen: View, test: Callable[[Integers], NDArray[np.bool_]]
    ) -> Automaton:
        """Accepts where the test, given what each action pays, passes the action played."""
        return self._compile(player, seen, lambda options: (test(options) - np.int64(1), None))

    def objective(self, player: int, seen: View, pay: Callable[[Integers], Integers]) -> Automaton:
        def classes(options: Integers) -> tuple[Indices, Integers]:
            worth, codes = np.unique(pay(options), return_inverse=True)
            return codes.reshape(options.shape), worth

        return self._compile(player, seen, classes)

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
        case = id(found), place, classes.tobytes()
        if case not in self._moves:
            self._moves[case] = _minimal(found, place, classes)
        members = members.tolist()
        return Automaton([*members[:place], player, *members[place:]], self._moves[case], worth)


def _merged(futures: Indices, layers: list[NDArray[Any]]) -> Indices:
    """A state for each distinct row of successors. Their moves become the first layer."""
    rows = futures.reshape(-1, futures.shape[-1])
    alive = rows.max(axis=1) != REJECTED
    places, codes = distinct_rows(rows[alive])
    # A condition that nothing meets has no live state, but it still needs its start.
    moves = rows[alive][places] if len(places) else np.full((1, rows.shape[1]), REJECTED)
    layers.insert(0, moves.astype(np.min_scalar_type(-2 - moves.max())))
    states = np.full(len(rows), REJECTED)
    states[alive] = codes
    return states.reshape(futures.shape[:-1])


def _minimal(found: Reach, place: int, classes: Indices) -> Moves:
    """Merges states from the end backwards. The player's own action is read at `place`."""
    layers: list[NDArray[Any]] = []
    for moves in reversed(found.moves[place:]):
        classes = _merged(classes[moves].transpose(0, 2, 1), layers)
    classes = _merged(classes, layers)
    for moves in reversed(found.moves[:place]):
        classes = _merged(classes[moves], layers)
    return tuple(layers)


def product(
    outer: Automaton, inner: Automaton, starts: Indices, limit: int
) -> tuple[Automaton, Indices] | None:
    """Both automata in one, and its state for each pair of theirs. None past `limit` states.

    The inner one reads no player that the outer one does not.
    """
    inner_moves, pairs, forward = dict(zip(inner.members, inner.moves, strict=True)), starts, []
    for member, moves in zip(outer.members, outer.moves, strict=True):
        if len(pairs) > limit:
            return None
        following = np.empty((len(pairs), moves.shape[1], 2), np.int64)
        following[..., 0] = moves[pairs[:, 0]]
        following[..., 1] = (
            inner_moves[member][pairs[:, 1]] if member in inner_moves else pairs[:, 1:]
        )
        alive = following.min(axis=2) != REJECTED
        places, codes = distinct_rows(following[alive])
        forward.append(np.full(alive.shape, REJECTED))
        forward[-1][alive], pairs = codes, following[alive][places]
    parts = zip((outer.worth, inner.worth), pairs.T, strict=True)
    worths = [worth[states] for worth, states in parts if worth is not None]
    worth, classes = None, np.zeros(len(pairs), np.int64)
    if worths and len(pairs):
        worth, classes = np.unique(sum(worths), return_inverse=True)
    layers: list[NDArray[Any]] = []
    for moves in reversed(forward):
        classes = _merged(np.append(classes, REJECTED)[moves], layers)
    return Automaton(outer.members, tuple(layers), worth), classes
