"""How a reward ranks an agent's actions: in floats with their rounding, and exactly.

The exact values of a Python function are the numbers that it returns, as they print. What we
compute from them, such as a sum of parts or a Shapley value, then adds no rounding of its own.
"""

from dataclasses import dataclass, replace

import numpy as np

from ....symbolic.exact import reals
from ..utilities.payments import Reward
from ..worlds.rules import Array, Rule
from ..worlds.world import World
from .situations import Situations

MAX_EXACT_WORK = 500_000

_sign = np.frompyfunc(reals.sign, 1, 1)


@dataclass(frozen=True, eq=False)
class Rounded:
    """What each action pays in each situation, and how far off that may be."""

    values: Array
    errors: Array

    @classmethod
    def of(cls, situations: Situations, reward: Reward) -> Rounded:
        world = situations.world
        values, rule = situations.table(reward, world.uniform), reward.rule or world.rule
        errors = rule.rounding(values)
        if reward.terms:
            terms = situations.table(replace(reward, pay=reward.terms), world.uniform)
            errors = np.maximum(errors, rule.rounding(terms))
        return cls(values, errors)

    @property
    def gains(self) -> Array:
        """By situation and two actions, what the second pays beyond the first."""
        return self.values[:, None] - self.values[:, :, None]

    @property
    def slack(self) -> Array:
        return self.errors[:, None] + self.errors[:, :, None]


def hidden_rounding(rule: Rule, values: Array) -> float:
    """What terms that cancel out of sight may leave. A huge penalty does not make it large."""
    return min(16 * rule.step * float(np.abs(values).max()), rule.step**0.5)


def signs(differences: Array, slack: Array | float) -> Array:
    """-1, 0 or 1. What is within the slack is 0."""
    return (differences > slack).astype(np.int8) - (differences < -slack).astype(np.int8)


def is_exact(world: World, reward: Reward) -> bool:
    """Whether the reward comes from exact tables and formulas, with no outside rounding."""
    return all(rule.exact for rule in (world.rule, reward.rule) if rule)


def exact_limit(world: World, reward: Reward, counted: bool) -> int:
    """How many situations there is time to evaluate exactly."""
    width = world.crowd_width if counted else world.width
    return MAX_EXACT_WORK // (world.choices * max(world.choices, reward.cost * width))


def can_list_exactly(situations: Situations, reward: Reward) -> bool:
    world = situations.world
    return is_exact(world, reward) and len(situations) <= exact_limit(
        world, reward, situations.counted
    )


def exact_table(situations: Situations, reward: Reward) -> Array:
    return situations.table(reward, situations.world.uniform, exact=True)


def exact_order(table: Array) -> Array:
    """By situation and two actions, the sign of what the second pays beyond the first."""
    return exact_signs(table[:, None, :] - table[:, :, None])


def exact_signs(numbers: Array) -> Array:
    return np.array(_sign(numbers), np.int8)
