"""Classes of players who can be exchanged without changing any payoff, their own terms apart.

Entry [k, j] of a matrix of codes says how player k's payoff reads player j. Two players are
interchangeable if exchanging their rows and columns leaves the matrix as it is.
"""

import math

import numpy as np

from ...games.factors import Indices, compact
from ...games.game import Game, Lookups
from ...games.groups import distinct, distinct_rows

_MIN_DEGREE = 12
"""Sparser games are left to elimination."""
_MIN_DENSITY = 1 / 64
_MIN_MEAN_CLASS = 3
_MAX_LOOKUPS = 64
"""Of one player."""


def classes(game: Game, max_states: int) -> list[Indices] | None:
    """None if the classes are small, or divide among their actions in over `max_states` ways."""
    players, lookups = len(game.sizes), game.lookups
    reads = len(game.arcs) + (len(lookups.members) if lookups else 0)
    if reads < players * max(_MIN_DEGREE, players * _MIN_DENSITY):
        return None
    if lookups and np.bincount(lookups.owners).max() > _MAX_LOOKUPS:
        return None
    codes, kinds = _codes(game), _kinds(game)
    found, left, log_states = [], np.arange(players), 0.0
    while len(left):
        first, rivals = left[0], left[kinds[left] == kinds[left[0]]]
        members = rivals[_like(codes, first, rivals) & _like(codes.T, first, rivals)]
        found.append(members)
        log_states += (game.sizes[first] - 1) * math.log(len(members) + 1)
        if log_states > math.log(max_states) or len(found) * _MIN_MEAN_CLASS > players:
            return None
        left = np.setdiff1d(left, members, assume_unique=True)
    return found


def _like(codes: Indices, first: int, rivals: Indices) -> np.ndarray:
    """Whether each rival's row is that of `first`, once their two columns are exchanged."""
    rows, places = codes[rivals], np.arange(len(rivals))
    rows[places, rivals], rows[:, first] = codes[rivals, first], codes[rivals, rivals]
    return (rows == codes[first]).all(axis=1)


def _codes(game: Game) -> Indices:
    players = len(game.sizes)
    codes = np.zeros((players, players), np.int64)
    if len(tables := compact(game.tables)) and len(game.arcs):
        codes[*game.arcs.T] = 1 + distinct_rows(tables.reshape(len(tables), -1))[1]
    if lookups := game.lookups:
        places, steps = distinct_rows(lookups.steps)
        of_member = np.repeat(np.arange(len(lookups)), np.diff(lookups.starts))
        ranks = np.arange(len(lookups)) - np.searchsorted(lookups.owners, lookups.owners)
        for rank in range(ranks.max() + 1):
            chosen = np.flatnonzero((ranks == rank)[of_member])
            codes *= len(places) + 1
            codes[lookups.owners[of_member[chosen]], lookups.members[chosen]] += 1 + steps[chosen]
            codes = distinct(codes, int(codes.max()) + 1)[1]
    return codes


def _kinds(game: Game) -> Indices:
    """A number for each player. Equal ones have as many actions, and the same tables to look up."""
    keys: list[list[object]] = [[size] for size in game.sizes.tolist()]
    if lookups := game.lookups:
        for owner, table in zip(lookups.owners.tolist(), _reachable(lookups), strict=True):
            keys[owner].append(table)
    known: dict[object, int] = {}
    return np.array([known.setdefault(tuple(key), len(known)) for key in keys])


def _reachable(lookups: Lookups) -> list[object]:
    """The stretch of values that each lookup can read."""
    low, high = (
        lookups.bases + np.add.reduceat(extreme.reduce(lookups.steps, axis=1), lookups.starts[:-1])
        for extreme in (np.minimum, np.maximum)
    )
    stretches = (lookups.values[start : end + 1] for start, end in zip(low, high, strict=True))
    return [tuple(each) if each.dtype == object else each.tobytes() for each in stretches]
