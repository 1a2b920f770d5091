"""A world from a PettingZoo parallel environment. Only its interface is used."""

import copy
import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ....arguments import whole
from ....errors import InputError
from .from_functions import from_function, from_simulator
from .rules import Array
from .world import World

CALLS = 2000
MAX_STEPS = 10**5
_REMEMBERED = 10**5

type Team = Callable[[Iterable[float]], float]
"""From the agents' rewards in one step to the team's."""


def instance(source: Any) -> Any:
    """A new parallel environment, from a function that makes one or as a copy of one."""
    makes = isinstance(source, type) or (callable(source) and not hasattr(source, "step"))
    if not makes and hasattr(source, "agent_iter"):
        raise InputError("This environment is turn by turn. Use its `parallel_env`.")
    try:
        made = source() if makes else copy.deepcopy(source)
    except TypeError as error:
        raise InputError(
            f"The environment cannot be {'made' if makes else 'copied'}: {error}. Give a function "
            "without arguments that makes one, such as `lambda: parallel_env(N=4)`."
        ) from error
    needed = ("reset", "step", "possible_agents", "action_space")
    if hasattr(made, "agent_iter") or not all(hasattr(made, name) for name in needed):
        raise InputError(f"This needs a PettingZoo `parallel_env`, not a {type(made).__name__}.")
    return made


def for_agent(given: Any, agent: Hashable, name: str) -> Any:
    """One value for all, or a mapping by the agents' names."""
    if not isinstance(given, Mapping):
        return given
    if agent not in given:
        raise InputError(f"`{name}` has no entry for the agent {agent!r}.")
    return given[agent]


@dataclass(eq=False)
class _Episodes:
    env: Any
    choices: dict[Hashable, Sequence[Any]]
    steps: int | None
    team: Team
    seed: int = 0
    known: dict[tuple[int, ...], tuple[float, list[float]]] | None = None

    def total(self, profile: Array, seed: int | None = None) -> float:
        return self._returns(profile, seed)[0]

    def own(self, profile: Array, seed: int | None = None) -> list[float]:
        return self._returns(profile, seed)[1]

    def _returns(self, profile: Array, seed: int | None) -> tuple[float, list[float]]:
        key = (self.seed if seed is None else seed, *map(int, profile))
        known = {} if self.known is None else self.known
        if key not in known:
            if len(known) == _REMEMBERED:
                known.clear()
            known[key] = self._played(key[1:], key[0])
        return known[key]

    def _played(self, profile: Sequence[int], seed: int) -> tuple[float, list[float]]:
        # An action that an agent lacks is asked for only with weight 0.
        menus = zip(self.choices.items(), profile, strict=True)
        chosen = {agent: own[min(k, len(own) - 1)] for (agent, own), k in menus}
        observations, _ = self.env.reset(seed=seed)
        total, own = 0.0, dict.fromkeys(chosen, 0.0)
        for _ in range(self.steps or MAX_STEPS):
            if not self.env.agents:
                break
            actions = {
                agent: act(observations[agent]) if callable(act := chosen[agent]) else act
                for agent in self.env.agents
            }
            observations, rewards, *_ = self.env.step(actions)
            total += self.team(rewards.values())
            own = {agent: so_far + rewards.get(agent, 0) for agent, so_far in own.items()}
        if self.env.agents and self.steps is None:
            raise InputError(f"An episode goes on past {MAX_STEPS:,} steps. Give `steps=`.")
        return total, list(own.values())


def from_pettingzoo(
    env: Any,
    *,
    actions: Any = None,
    steps: int | None = None,
    team: Team = math.fsum,
    seed: int | None = None,
    absent: int | None = None,
    calls: int = CALLS,
    name: str | None = None,
) -> World:
    """A world in which each agent makes one choice for a whole episode, and G is the team's return.

    `env` is a parallel environment, or a function that makes one. `actions` lists the choices, for
    all or by agent: each is an action to repeat, or a policy from observation to action. By default
    they are a discrete space's actions. `team` turns a step's rewards into the team's, and `steps`
    cuts the episode short. G is the mean over seeds, unless `seed` fixes one. `absent` is the
    choice that stands for absence, and `selfish` pays an agent's own return.
    """
    env = instance(env)
    choices = {agent: _choices(env, agent, actions) for agent in env.possible_agents}
    episodes = _Episodes(env, choices, None if steps is None else whole("steps", steps, 1), team)
    settings: dict[str, Any] = {
        "action_sets": [len(own) for own in choices.values()],
        "selfish": episodes.own,
        "name": name or getattr(env, "metadata", {}).get("name", "the environment"),
    }
    if seed is None:
        world = from_simulator(episodes.total, calls=calls, **settings)
    else:
        episodes.seed = whole("seed", seed, 0)
        world = from_function(episodes.total, batched=False, **settings)
    episodes.known = {}  # Only now, as the constructors play episodes twice to check them.
    if absent is not None:
        absent = whole("absent", absent, 0, world.sizes.min() - 1)
    return replace(world, tabulated=True, absent=absent)


def _choices(env: Any, agent: Hashable, actions: Any) -> Sequence[Any]:
    if actions is not None:
        own = for_agent(actions, agent, "actions")
        if not np.iterable(own):
            raise InputError(f"`actions` must be a list of actions or policies, not {own!r}.")
        return list(own)
    space = env.action_space(agent)
    if not hasattr(space, "n") or space.shape:
        raise InputError(
            f"The agent {agent!r} has the actions {space}, which cannot be listed. Give the ones "
            "to compare, or some policies, as `actions=[...]`."
        )
    first = int(getattr(space, "start", 0))
    return range(first, first + int(space.n))
