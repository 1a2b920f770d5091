"""All extreme equilibria of a small game in which each gain is a sum over single other players.

Expected gains are then linear in the probabilities, so equilibria solve a complementarity problem.
"""

import itertools

import numpy as np

from ....errors import InputError
from ..assembly import over_one_denominator
from ..factors import Integers, spread
from ..game import Game
from ..groups import unfold
from ..solvers.complementarity import solve_complementarity

type Weights = tuple[int, ...]
"""A mixture, up to its sum."""


def linear_gains(game: Game) -> tuple[Integers, Integers]:
    """What each action gains over its player's first: where all play their first actions, and what
    each other action adds to that. Rows and columns run over all players' actions in turn."""
    count = len(game.sizes)
    owners, actions = unfold(game.sizes)
    profiles = np.zeros((len(owners), count), np.int64)
    profiles[np.arange(len(owners)), owners] = actions
    options = [game.options(player, profiles).astype(object) for player in range(count)]
    gains = np.hstack([own - own[:, :1] for own in options]).T
    base, added = gains[:, 0], gains - gains[:, :1]
    for player in range(count if game.lookups and count > 2 else 0):
        tables = [spread(table, scope, count) for scope, table in game.factors(player)]
        rest = sum(table - table.take([0], axis=player) for table in tables)
        mine = owners == player
        rest = rest - spread(base[mine], [player], count)
        for other in set(range(count)) - {player}:
            if (block := added[mine][:, owners == other]).any():
                rest = rest - spread(block, [player, other], count)
        if np.any(rest):
            raise InputError(
                f"What player `{game.players[player]}` gains depends on two others jointly, so "
                "mixed equilibria may be irrational. They are listed for two players, and where "
                "payoffs are sums over pairs. --correlated takes any small game."
            )
    return base, added


def extreme_equilibria(game: Game) -> tuple[set[tuple[Weights, ...]], bool]:
    """With whether there are infinitely many equilibria."""
    (base, added), sizes = linear_gains(game), game.sizes.tolist()
    if set(sizes) == {2}:
        # One variable from 0 to 1 for each player is enough.
        bounds = [(0, 1)] * len(sizes)
        found = solve_complementarity((-added[1::2, 1::2]).tolist(), (-base[1::2]).tolist(), bounds)
        points = [[(1 - p, p) for p in point] for point in found.points]
    else:
        # A free variable for each player is its best gain, and makes its probabilities add up to 1.
        count, owners = len(sizes), unfold(game.sizes)[0]
        member = (np.arange(count)[:, None] == owners).astype(int)
        matrix = np.block([[np.zeros((count, count), int), member], [member.T, -added]])
        offset = np.concatenate([np.full(count, -1), -base])
        bounds = [(None, None)] * count + [(0, None)] * len(owners)
        found = solve_complementarity(matrix.tolist(), offset.tolist(), bounds)
        spans = list(itertools.pairwise(itertools.accumulate(sizes, initial=count)))
        points = [[point[start:stop] for start, stop in spans] for point in found.points]
    weights = {tuple(tuple(over_one_denominator(p)[0].tolist()) for p in point) for point in points}
    return weights, bool(found.pieces)
