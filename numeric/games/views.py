"""What one player's payoff depends on: a few running sums, to which each member adds a step.

Profiles with equal sums look the same to the player. So the sums that can occur, found one member
at a time, stand for all profiles, and there are few of them even for a hub.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, TooLargeError
from .factors import Indices, Integers
from .game import Game
from .groups import distinct_rows

MAX_SUMS = 2**25
"""The most numbers that are held while one player's sums are listed."""

UNDECIDED = (
    "Two values that involve exp, log or a root agree to over 50 digits, but no exact rule shows "
    "that they are equal, and a guess could be wrong. Simplify the payoff, or move a parameter."
)


def decided(differences: Integers, error: Any) -> Integers:
    """The differences, if none is so small that the rounding of irrational payoffs may be all."""
    if np.any(error) and ((differences != 0) & (abs(differences) <= error)).any():
        raise InputError(UNDECIDED)
    return differences


@dataclass(frozen=True, eq=False)
class Reach:
    """The sums that some members can bring about."""

    sums: Integers
    moves: tuple[Indices, ...]
    """For each member, entry [s, x] is where its action x leads from the sums before it."""

    def actions(self, row: int) -> list[int]:
        """Actions of the members that lead to this row of `sums`."""
        actions = []
        for moves in reversed(self.moves):
            row, action = np.argwhere(moves == row)[0].tolist()
            actions.append(action)
        return actions[::-1]


def reach(steps: Integers, sizes: Indices, limit: int = MAX_SUMS) -> Reach:
    sums, moves = np.zeros((1, steps.shape[2]), steps.dtype), []
    for step, size in zip(steps, sizes.tolist(), strict=True):
        limit -= len(sums) * size * (steps.shape[2] + 1) * (8 if steps.dtype == object else 1)
        if limit < 0:
            raise TooLargeError(
                f"One player's payoff takes too many values over the actions of the {len(steps):,} "
                "players that it reads. Use a sparser graph, or round the weights."
            )
        following = (sums[:, None] + step[:size]).reshape(len(sums) * size, -1)
        places, codes = distinct_rows(following)
        sums = following[places]
        moves.append(codes.reshape(-1, size))
    return Reach(sums, tuple(moves))


@dataclass(frozen=True, eq=False)
class View:
    """The sums are: what the arcs pay for each action, if there are arcs, then each lookup's
    position without the player's own step."""

    members: Indices
    """The other players that matter, in order."""
    steps: Integers
    """Shape (members, q, sums). Action 0 adds nothing."""
    alone: Integers
    """What the own terms and the arcs pay for each action, when all others play 0."""
    positions: Indices
    """Shape (lookups, actions): where each lookup is read, when all others play 0."""
    values: Integers

    @property
    def arc_sums(self) -> int:
        return self.steps.shape[2] - len(self.positions)

    def options(self, sums: Integers) -> Integers:
        """What each action pays: from (..., sums) to (..., actions)."""
        total = np.broadcast_to(self.alone, (*sums.shape[:-1], len(self.alone)))
        if self.arc_sums:
            total = total + sums[..., : self.arc_sums]
        if len(self.positions):
            moved = sums[..., self.arc_sums :, None].astype(np.int64)
            total = total + self.values[self.positions + moved].sum(axis=-2)
        return total

    def among(self, members: Indices) -> Integers:
        """The steps of these players, of whom some may not matter."""
        steps = np.zeros((len(members), *self.steps.shape[1:]), self.steps.dtype)
        _, theirs, ours = np.intersect1d(members, self.members, True, return_indices=True)
        steps[theirs] = self.steps[ours]
        return steps

    def only(self, kept: NDArray[np.bool_]) -> View:
        """The view when the other members stay at action 0."""
        return replace(self, members=self.members[kept], steps=self.steps[kept])


def view(game: Game, player: int, *, whole: bool = False) -> View:
    """Unless the whole payoff is wanted, what the player's action cannot change is left out."""
    size, arcs = game.sizes[player], slice(*game.arc_starts[player : player + 2])
    tables = game.tables[arcs] if whole else game.tables[arcs] - game.tables[arcs, :1]
    lookups = [
        (base + steps[members == player][0, :size], members, steps)
        for base, members, steps in game.lookups_of(player)
        if whole or steps[members == player].any()
    ]
    members = np.unique(np.concatenate([game.arcs[arcs, 1], *(each[1] for each in lookups)]))
    width, dtype = (size, tables.dtype) if len(tables) else (0, np.int64)
    steps = np.zeros((len(members), game.own.shape[1], width + len(lookups)), dtype)
    if len(tables):
        rises = (tables - tables[:, :, :1]).transpose(0, 2, 1)
        steps[np.searchsorted(members, game.arcs[arcs, 1]), :, :width] = rises
    for column, (_, readers, moves) in enumerate(lookups, width):
        steps[np.searchsorted(members, readers), :, column] = moves
    alone = (game.own[player] + tables[:, :, 0].sum(axis=0))[:size]
    positions = np.array([each[0] for each in lookups], np.int64).reshape(-1, size)
    found = View(members, steps, alone, positions, game.values)
    return found.only((steps != 0).any(axis=(1, 2)) & (members != player))
