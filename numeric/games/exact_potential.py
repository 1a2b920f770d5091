"""The exact potential of a game, as a sum of factors.

An exact potential changes as the mover's payoff does. It exists exactly when the movers' gains add
up to 0 round every cycle of four moves by two players (Monderer and Shapley, 1996). It is then the
sum of the gains on the path on which players leave their first action one by one.
"""

from collections.abc import Iterator

import numpy as np

from .factors import Factors, FactorSum, Indices, Integers, add_by, batched, compact, take
from .game import Game


def exact_potential(game: Game) -> FactorSum | None:
    """The potential that is 0 where everyone plays the first action, or None if there is none."""
    if game.lookups is None:
        _, forward, backward = interactions(game)
        if not np.array_equal(*np.broadcast_arrays(compact(forward), compact(backward))):
            return None
        return path_potential(game)
    potential = path_potential(game)
    whole = potential.table()
    for player, payoffs in enumerate(game.payoff_tables()):
        if np.diff(payoffs - whole, axis=player).any():
            return None
    return potential


def _cross(tables: Integers) -> Integers:
    """What is left of each table without its first row and column: the part that needs both."""
    part = compact(tables)
    return np.broadcast_to(part - part[:, :1] - part[:, :, :1] + part[:, :1, :1], tables.shape)


def interactions(game: Game) -> tuple[Indices, Integers, Integers]:
    """Each pair i < j with an arc, and the cross terms [a_i, a_j] of i's payoff and of j's."""
    count, (paid, other) = len(game.sizes), game.arcs.T
    cross = _cross(game.tables)
    rising, falling = np.flatnonzero(paid < other), np.flatnonzero(paid > other)
    keys = np.minimum(paid, other) * count + np.maximum(paid, other)
    forward, backward = take(cross, rising), take(cross, falling).transpose(0, 2, 1)
    if np.array_equal(keys[rising], np.sort(keys[falling])):
        if len(compact(backward)) > 1:
            backward = backward[np.argsort(keys[falling])]
        return game.arcs[rising], forward, backward
    pairs, groups = np.unique(keys, return_inverse=True)
    return (
        np.stack(np.divmod(pairs, count), axis=1),
        add_by(groups[rising], forward, len(pairs)),
        add_by(groups[falling], backward, len(pairs)),
    )


def path_potential(game: Game) -> FactorSum:
    """The gains on the path from the first profile, added up: the potential, if there is one."""
    count = len(game.sizes)
    if game.lookups is not None:
        gains = (factor for player in range(count) for factor in _path_gains(game, player))
        return FactorSum(game.sizes, batched(gains), game.denominator)
    alone = game.own + add_by(game.arcs[:, 0], game.tables[:, :, 0], count)
    rising = np.flatnonzero(game.arcs[:, 0] < game.arcs[:, 1])
    nodes = Factors(np.arange(count)[:, None], alone - alone[:, :1])
    edges = Factors(game.arcs[rising], take(_cross(game.tables), rising))
    return FactorSum(game.sizes, (nodes, edges), game.denominator)


def _path_gains(game: Game, player: int) -> Iterator[tuple[list[int], Integers]]:
    for scope, table in game.factors(player):
        moved = [member for member in scope if member <= player]
        table = table[tuple(slice(None) if member <= player else 0 for member in scope)]
        yield moved, table - table.take([0], axis=moved.index(player))
