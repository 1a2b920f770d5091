"""Rewards for a trainer of your own, and for `simulate`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ....errors import InputError
from ...learning.payoff_function import PayoffFunction, payoff_function_of
from ..worlds import inputs
from ..worlds.rules import Array
from ..worlds.seats import ProfileSeats
from ..worlds.world import World
from .named import reward_of
from .payments import Reward, Utility


@dataclass(frozen=True, eq=False)
class RewardFunction:
    """Every agent's reward for joint actions. `reward_function` makes one."""

    world: World
    utility: str | Utility

    def __reduce__(self) -> tuple[Any, ...]:
        return RewardFunction, (self.world, self.utility)

    @cached_property
    def _reward(self) -> Reward:
        return reward_of(self.world, self.utility)

    def __call__(self, actions: Any, *, policy: Any = None, seeds: Any = None) -> Array:
        """Rewards in the shape of `actions`, whose last axis has each agent's action by its index.

        `policy` is for `coma`: the chance of each action, on one more axis. `seeds` is for a noisy
        world: one for each joint action.
        """
        profiles, shape = self._profiles(actions)
        chances = self._chances(policy, shape)
        if not len(profiles):
            return np.zeros(shape)
        _, paid = self._reward.of_all(self.world, profiles, chances, self._seeds(seeds, shape))
        return np.array(paid).reshape(shape)

    def world_utility(self, actions: Any, *, seeds: Any = None) -> Array:
        """G for each joint action."""
        profiles, shape = self._profiles(actions)
        if not len(profiles):
            return np.zeros(shape[:-1])
        return self.world.played(profiles, self._seeds(seeds, shape)).reshape(shape[:-1])

    def _profiles(self, actions: Any) -> tuple[Array, tuple[int, ...]]:
        world = self.world
        given = actions if getattr(actions, "size", 1) == 0 else inputs.array("actions", actions)
        if given.shape[-1:] != (world.agents,):
            raise InputError(
                f"`actions` has shape {given.shape}, and its last axis needs the index of an "
                f"action for each of the {world.agents} agents."
            )
        profiles = given.reshape(-1, world.agents)
        wrong = (profiles < 0) | (profiles >= world.sizes) | (profiles != profiles.round())
        for row, agent in np.argwhere(wrong)[:1]:
            raise InputError(
                f"Agent {agent} has the actions 0 to {world.sizes[agent] - 1}, "
                f"and not {profiles[row, agent]}."
            )
        return profiles.astype(int), given.shape

    def _chances(self, policy: Any, shape: tuple[int, ...]) -> Array:
        world = self.world
        if policy is None and self._reward.follows_policy:
            raise InputError("`coma` needs `policy=`. Under uniform play it is `aristocrat`.")
        if policy is None or inputs.array("policy", policy).ndim <= 2:
            return inputs.policy_of(world, policy).T[:, None]
        chances = inputs.array("policy", policy)
        if chances.shape != (*shape, world.choices):
            raise InputError(f"`policy` has shape {chances.shape}, not {(*shape, world.choices)}.")
        return inputs.normalised(world, chances.reshape(-1, *world.uniform.shape)).transpose(
            2, 0, 1
        )

    def _seeds(self, seeds: Any, shape: tuple[int, ...]) -> Array | None:
        if not self.world.noisy:
            return None
        given = np.asarray(seeds)
        if given.dtype.kind not in "iu" or given.shape not in ((), shape[:-1]):
            raise InputError("A noisy world needs `seeds=`: a whole number for each joint action.")
        return np.broadcast_to(given, shape[:-1]).ravel()


def reward_function(world: World, utility: str | Utility) -> RewardFunction:
    """A callable that gives every agent's reward for a batch of joint actions.

    >>> reward_function(from_table([[2, 0], [0, 1]]), "wl0")([[0, 0], [1, 1]])
    array([[0., 0.],
           [1., 1.]])
    """
    reward_of(world, utility)
    return RewardFunction(world, utility)


@payoff_function_of.register(World)
def _for_simulation(world: World, utility: str | Utility | None) -> PayoffFunction:
    inputs.require_world(world, steady_for="`simulate`")
    if utility is None:
        raise InputError('Say what the agents are paid, as in `utility="wl0"`.')
    reward = reward_of(world, utility)

    def options(agent: int, profile: Array, tried: Array) -> Array:
        profiles = np.tile(profile, (len(tried), 1))
        profiles[:, agent] = tried
        seats = ProfileSeats(world, profiles, np.full((len(tried), 1), agent))
        return reward.pay(seats, world.uniform[agent])[:, 0]

    actions = [tuple(range(size)) for size in world.sizes.tolist()]
    return PayoffFunction(
        range(world.agents), actions, options, lambda a: float(world.played(a[None])[0])
    )
