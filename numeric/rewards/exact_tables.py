"""What each action pays in each situation, in exact arithmetic, where the world allows it."""

import numpy as np

from ...symbolic.exact import reals
from .rules import Array
from .situations import Situations
from .utilities import Reward
from .worlds import World

MAX_EXACT_WORK = 500_000

_sign = np.frompyfunc(reals.sign, 1, 1)


def is_exact(world: World, reward: Reward) -> bool:
    """Whether the reward comes from tables and formulas, with no Python function's rounding."""
    return all(rule.exactly for rule in (world.rule, reward.rule) if rule)


def can_list_exactly(situations: Situations, reward: Reward) -> bool:
    world = situations.world
    width = world.crowd_width if situations.counted else world.width
    work = len(situations) * world.choices * max(world.choices, reward.cost * width)
    return is_exact(world, reward) and work <= MAX_EXACT_WORK


def exact_table(situations: Situations, reward: Reward) -> Array:
    return situations.table(reward, situations.world.uniform, exact=True)


def exact_order(table: Array) -> Array:
    """By situation and two actions, the sign of what the second pays beyond the first."""
    return np.array(_sign(table[:, None, :] - table[:, :, None]), np.int8)
