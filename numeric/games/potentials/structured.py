"""Ordinal potentials that a game's structure gives, however many players it has."""

import graphlib
from collections.abc import Callable
from functools import partial

import numpy as np

from ..factors import Factors, FactorSum, Indices
from ..game import Game
from ..views import View, decided, reach


def threshold_potential(game: Game, views: list[View]) -> FactorSum | None:
    """An ordinal potential, if each player of two actions compares a count with a threshold.

    Let k be the number of neighbours who play 1, and s one sign for all players. If i's gain from
    playing 1 has the sign of s (k - t_i), then s (sum over edges a_i a_j - sum t_i a_i) is an
    ordinal potential. Best-shot and other public goods games are of this kind.
    """
    if (game.sizes != 2).any():
        return None
    arcs = {(i, j) for i, seen in enumerate(views) for j in seen.members.tolist()}
    if any((j, i) not in arcs for i, j in arcs):
        return None
    signs = [_signs_by_count(seen, game.error) for seen in views]
    for direction in (1, -1):
        rising = [direction * row for row in signs if row is not None]
        if len(rising) == len(views) and all(
            (np.diff(row) >= 0).all() and (row == 0).sum() <= 1 for row in rising
        ):
            nodes = np.array([[0, 1 - 2 * (row < 0).sum() - (row == 0).sum()] for row in rising])
            pairs = np.array(sorted(arc for arc in arcs if arc[0] < arc[1])).reshape(-1, 2)
            edges = np.broadcast_to([[0, 0], [0, 2 * direction]], (len(pairs), 2, 2))
            everyone = np.arange(len(views))[:, None]
            factors = Factors(everyone, direction * nodes), Factors(pairs, edges)
            return FactorSum(game.sizes, factors, 1)
    return None


def _signs_by_count(seen: View, error: int) -> Indices | None:
    """The sign of the gain from playing 1 for each count, if the count settles it."""
    counting = np.broadcast_to([[0], [1]], (len(seen.members), 2, 1))
    sums = reach(np.concatenate([seen.steps, counting], axis=2), np.full(len(counting), 2)).sums
    gains = np.sign(decided(np.diff(seen.options(sums[:, :-1]))[:, 0], 2 * error))
    signs, counts = np.zeros(len(counting) + 1, np.int64), sums[:, -1].astype(np.int64)
    signs[counts] = gains
    return signs if (signs[counts] == gains).all() else None


def hierarchy_potential(game: Game, views: list[View]) -> Callable[[Indices], int] | None:
    """A generalised ordinal potential, if nobody's choice depends on its own in a ring.

    It is minus a weighted sum of each player's number of better actions. A player's weight is more
    than all that its move can change among those who watch it.
    """
    watched = {player: seen.members.tolist() for player, seen in enumerate(views)}
    try:
        order = list(graphlib.TopologicalSorter(watched).static_order())
    except graphlib.CycleError:
        return None
    weights = [1] * len(views)
    for player in reversed(order):
        for other in watched[player]:
            weights[other] += weights[player] * (int(game.sizes[player]) - 1)
    return partial(_better_actions, game, weights)


def _better_actions(game: Game, weights: list[int], profile: Indices) -> int:
    options = (game.options(player, profile) for player in range(len(weights)))
    better = (int((row > row[x]).sum()) for row, x in zip(options, profile, strict=True))
    return -sum(weight * count for weight, count in zip(weights, better, strict=True))


def has_ties(game: Game, views: list[View]) -> bool:
    """Whether some player is ever indifferent between two actions."""
    options = (seen.options(reach(seen.steps, game.sizes[seen.members]).sums) for seen in views)
    return any((decided(np.diff(np.sort(each)), 2 * game.error) == 0).any() for each in options)
