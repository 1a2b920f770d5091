"""A small world under a utility, as a game whose welfare is G."""

import math
from fractions import Fraction

import numpy as np

from ....errors import TooLargeError
from ..utilities.named import reward_of
from ..utilities.payments import TEAM, Reward, Utility
from ..worlds.inputs import require_world
from ..worlds.rules import Array
from ..worlds.world import World
from .rankings import can_list_exactly, exact_table
from .situations import Situations, affordable, listed
lazy from ...games.assembly import table_game
lazy from ...games.game import Game

MAX_GAME_SITUATIONS = 1 << 20


def as_game(world: World, utility: str | Utility) -> Game:
    """The game that the agents play under a utility, for `nash`, `potential` and `stationary`."""
    require_world(world, steady_for="`as_game`")
    reward = reward_of(world, utility)
    limit = min(affordable(world, reward, counted=False), MAX_GAME_SITUATIONS)
    every = listed(world, np.arange(world.agents), counted=False, limit=limit)
    if every is None:
        raise TooLargeError("This world has too many profiles to list as a game.")
    payoffs = _rational_table(every, TEAM if reward.aligned else reward)
    if reward.aligned:
        baseline = every.table(TEAM, world.uniform) - every.table(reward, world.uniform)
        payoffs = payoffs - _rounded(baseline[:, :1])
    return table_game(list(every.by_profile(payoffs).reshape(world.agents, *world.sizes)))


def _rational_table(every: Situations, reward: Reward) -> Array:
    if can_list_exactly(every, reward):
        table = exact_table(every, reward)
        if all(isinstance(entry, int | Fraction) for entry in table.flat):
            return table
    return _rounded(every.table(reward, every.world.uniform))


def _rounded(table: Array) -> Array:
    unit = Fraction(10) ** (math.ceil(math.log10(max(np.abs(table).max(), 1e-200))) - 12)
    return (table / float(unit)).round().astype(np.int64).astype(object) * unit
