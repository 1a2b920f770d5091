"""The exact potential of a game, as a sum of factors.

An exact potential changes as the mover's payoff does. It exists exactly when the movers' gains add
up to 0 round every cycle of four moves by two players (Monderer and Shapley, 1996). It is then the
sum of the gains on the path on which players leave their first action one by one.
"""

from collections.abc import Iterator

import numpy as np

from .factors import (
    Factors,
    FactorSum,
    Indices,
    Integers,
    add_by,
    batched,
    compact,
    profile_count,
    take,
)
from .game import Game
from .squares import cross, squares
from .views import decided


def exact_potential(game: Game) -> FactorSum | None:
    """The potential that is 0 where everyone plays the first action, or None if there is none."""
    return path_potential(game) if has_exact_potential(game) else None


def has_exact_potential(game: Game) -> bool:
    if len(game.sizes) * profile_count(game.sizes) <= len(game.values) and not game.error:
        # The game is stored whole, so one pass for each player beats one for each pair.
        whole = path_potential(game).table()
        tables = enumerate(game.payoff_tables())
        return not any(np.diff(payoffs - whole, axis=player).any() for player, payoffs in tables)
    for batch in squares(game):
        residues = compact(batch.first) - compact(batch.second)
        if (abs(residues) > 8 * game.error).any():
            return False
        decided(residues, 8 * game.error)
    return True


def path_potential(game: Game, scales: Integers | None = None) -> FactorSum:
    """The gains on the path from the first profile, each times its mover's scale, added up."""
    count = len(game.sizes)
    if game.lookups is not None:
        game.require_factors()
        gains = (
            (scope, table if scales is None else table.astype(object) * scales[player])
            for player in range(count)
            for scope, table in _path_gains(game, player)
        )
        return FactorSum(game.sizes, batched(gains), game.denominator)
    alone = game.own + add_by(game.arcs[:, 0], game.tables[:, :, 0], count)
    rising = np.flatnonzero(game.arcs[:, 0] < game.arcs[:, 1])
    pairs, nodes, edges = game.arcs[rising], alone - alone[:, :1], take(cross(game.tables), rising)
    if scales is not None:
        nodes, edges = nodes * scales[:, None], edges * scales[pairs[:, :1], None]
    factors = Factors(np.arange(count)[:, None], nodes), Factors(pairs, edges)
    return FactorSum(game.sizes, factors, game.denominator)


def path_gains_at(game: Game, profiles: Indices, scales: Integers | None = None) -> Integers:
    """The numerators of `path_potential` at some profiles, without any table."""
    total, seen = np.zeros(len(profiles), game.own.dtype), np.zeros_like(profiles)
    for player, actions in enumerate(profiles.T):
        options = game.options(player, seen)
        gains = options[np.arange(len(profiles)), actions] - options[:, 0]
        total = total + (gains if scales is None else gains.astype(object) * scales[player])
        seen[:, player] = actions
    return total


def _path_gains(game: Game, player: int) -> Iterator[tuple[list[int], Integers]]:
    for scope, table in game.factors(player):
        moved = [member for member in scope if member <= player]
        table = table[tuple(slice(None) if member <= player else 0 for member in scope)]
        yield moved, table - table.take([0], axis=moved.index(player))
