"""PettingZoo parallel environments that pay the team's reward, or a difference reward.

The difference reward is the Wonderful Life Utility of a whole episode. Each agent has a twin of the
environment, reset with the same seed, in which the others act as they really did and the agent
plays its clamp throughout. Nothing is copied in mid-episode, which many environments cannot do.
"""

import math
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from ....errors import InputError
from ..worlds.from_pettingzoo import Team, for_agent, instance
from ..worlds.world import SEEDS

type ByAgent = dict[Hashable, Any]


class TeamRewards:
    """A parallel environment that pays every agent the team's reward: by default, the sum.

    `env` is a parallel environment, or a function that makes one. Each agent's `info` gains the
    step's `world_utility`, and the `own_reward` that the environment gave it.
    """

    def __init__(self, env: Any, *, team: Team = math.fsum) -> None:
        self.env = env if hasattr(env, "step") and not isinstance(env, type) else instance(env)
        self._team = team

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)

    def step(self, actions: Mapping[Hashable, Any]) -> tuple[ByAgent, ...]:
        baselines = self._baselines(actions)
        observations, own, terminated, truncated, infos = self.env.step(actions)
        value = float(self._team(own.values()))
        paid = {agent: value - baselines.get(agent, 0) for agent in own}
        told = {
            agent: {**infos.get(agent, {}), "world_utility": value, "own_reward": reward}
            for agent, reward in own.items()
        }
        return observations, paid, terminated, truncated, {**infos, **told}

    def _baselines(self, actions: Mapping[Hashable, Any]) -> ByAgent:
        return {}


class DifferenceRewards(TeamRewards):
    """A parallel environment that pays the team's reward, less what it would be without the agent.

    `clamp` is the action that stands for absence: one for all, or a mapping by agent. A step costs
    one more step for each agent. The other arguments are those of `TeamRewards`.
    """

    def __init__(self, env: Any, clamp: Any = 0, *, team: Team = math.fsum) -> None:
        first = instance(env)
        super().__init__(env, team=team)
        agents = list(first.possible_agents)
        self._clamps = {agent: for_agent(clamp, agent, "clamp") for agent in agents}
        for agent, action in self._clamps.items():
            if not (space := first.action_space(agent)).contains(action):
                raise InputError(
                    f"The clamp {action!r} is not in {space}, the actions of {agent!r}. Give the "
                    "action that stands for absence as `clamp=`."
                )
        self._twins = {agent: first if agent == agents[0] else instance(env) for agent in agents}
        self._rng = np.random.default_rng()

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[ByAgent, ByAgent]:
        if seed is None:
            seed = int(self._rng.integers(SEEDS))
        else:
            self._rng = np.random.default_rng(seed)
        observations, infos = self.env.reset(seed=seed, options=options)
        for twin in self._twins.values():
            if not _same(twin.reset(seed=seed, options=options)[0], observations):
                raise InputError(
                    "Two copies of the environment start differently from one seed. It must take "
                    "all its randomness from `reset(seed=...)`."
                )
        return observations, infos

    def close(self) -> None:
        for env in (self.env, *self._twins.values()):
            env.close()

    def _baselines(self, actions: Mapping[Hashable, Any]) -> ByAgent:
        baselines = {}
        for absent, twin in self._twins.items():
            # An agent that is gone in the real episode, and not in the twin, plays its clamp.
            played = {**self._clamps, **actions, absent: self._clamps[absent]}
            if twin.agents:
                rewards = twin.step({agent: played[agent] for agent in twin.agents})[1]
                baselines[absent] = float(self._team(rewards.values()))
        return baselines


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, Mapping):
        return first.keys() == second.keys() and all(_same(first[k], second[k]) for k in first)
    if isinstance(first, tuple):
        return all(map(_same, first, second, strict=True))
    return bool(np.array_equal(first, second))
