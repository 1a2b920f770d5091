"""Learnability: how much a utility moves with the agent's own action, against the others'.

It is sqrt(E_z Var_a u / E_a Var_z u), for the agent's action a and the others' z. Over several
agents, signal and noise are each averaged first.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...charts import Chart
from ...errors import InputError, TooLargeError
from . import inputs
from .display import Page, Saved, curve
from .estimates import Estimate, margin, mean_of
from .moments import exact_laws, sampled_moments
from .named_utilities import Utilities, reward_of, rewards_of
from .rules import Array
from .situations import affordable, countable
from .utilities import Reward, Utility
from .worlds import World

SAMPLES = 5000
MIN_SAMPLES = 200
MAX_OVERRUN = 200
"""How far past the usual limit on work the fewest samples may go."""


@dataclass(frozen=True, kw_only=True)
class Learnability(Estimate):
    """Infinite where there is signal and no noise, and NaN where there is neither."""

    signal: Estimate
    noise: Estimate

    def __repr__(self) -> str:
        return f"<Learnability {self}, {'exact' if self.exact else 'sampled'}>"


def learnability(
    world: World,
    utility: str | Utility,
    *,
    policy: Any = None,
    agent: int | None = None,
    samples: int | None = None,
    seed: int = 0,
) -> Learnability:
    """A utility's learnability when agents play `policy`, uniform by default.

    It is exact where the world is small or anonymous, and else sampled, as it is with `samples`.
    """
    reward = reward_of(world, utility)
    agents = np.arange(world.agents) if agent is None else np.array([inputs.agent_of(world, agent)])
    if samples is not None:
        inputs.whole("samples", samples, 30, 10**7)
    rng = inputs.generator(seed)
    return measured(world, reward, inputs.policy_of(world, policy), agents, rng, samples)


def measured(
    world: World,
    reward: Reward,
    policy: Array,
    agents: Array,
    rng: np.random.Generator,
    samples: int | None = None,
) -> Learnability:
    laws = None if samples else exact_laws(world, reward, policy, agents)
    if laws is not None:
        signal, noise = np.mean([law.signal_and_noise(reward) for law in laws], axis=0).tolist()
        return Learnability(_root(signal, noise), signal=Estimate(signal), noise=Estimate(noise))
    samples = samples or sample_size(world, reward, countable(world, reward, policy))
    moments = sampled_moments(world, reward, policy, rng.choice(agents, samples), rng)
    signal, noise = (mean_of(column) for column in moments.T)
    value, interval = _root(signal.value, noise.value), (0.0, math.inf)
    if 0 < value < math.inf:
        # The delta method, on the logarithm of the ratio.
        half = float(margin(moments[:, 0] / signal.value - moments[:, 1] / noise.value)) / 2
        interval = (value * math.exp(-half), value * math.exp(half))
    return Learnability(value, interval, signal=signal, noise=noise)


def sample_size(world: World, reward: Reward, counted: bool) -> int:
    count = affordable(world, reward, counted) // 4
    if count * MAX_OVERRUN < MIN_SAMPLES:
        raise TooLargeError(
            f"Even a sample of `{reward.name}` would take too long for {world.agents:,} agents "
            f"with {world.choices} actions. Describe the world by its loads, or take fewer agents."
        )
    return min(max(count, MIN_SAMPLES), SAMPLES)


def _root(signal: float, noise: float) -> float:
    return math.sqrt(signal / noise) if noise else math.inf if signal else math.nan


@dataclass(frozen=True, repr=False)
class Scaling(Saved):
    agents: tuple[int, ...]
    values: dict[str, tuple[Learnability, ...]]
    """Each utility's learnability at each number of agents."""

    def exponent(self, utility: str) -> float:
        """The p in learnability ~ N^p, between the two largest sizes."""
        first, second = (estimate.value for estimate in self.values[utility][-2:])
        if not (0 < first < math.inf and 0 < second < math.inf):
            return math.nan
        return math.log(second / first) / math.log(self.agents[-1] / self.agents[-2])

    def records(self) -> list[dict[str, Any]]:
        return [
            {"utility": name, "agents": agents, **value.entries("learnability")}
            for name, row in self.values.items()
            for agents, value in zip(self.agents, row, strict=True)
        ]

    def chart(self) -> Chart:
        curves = [
            curve(name, list(zip(self.agents, row, strict=True)))
            for name, row in self.values.items()
        ]
        return Chart("Learnability by size", "agents", "learnability", tuple(curves), log_x=True)

    def page(self) -> Page:
        rows = [
            [name, *(f"{value:.3g}" for value in row), f"{Estimate(self.exponent(name)):+.2f}"]
            for name, row in self.values.items()
        ]
        header = ["utility", *(f"N = {agents:,}" for agents in self.agents), "power of N"]
        return Page("Learnability by size", header, rows)


def scaling(
    make_world: Callable[[int], World],
    agents: Iterable[int],
    utilities: Utilities = ("team", "wl0", "wla", "aristocrat"),
    *,
    policy: Any = None,
    seed: int = 0,
) -> Scaling:
    """Learnability in `make_world(n)` for each number of agents n."""
    sizes = sorted({inputs.whole("agents", count, 1) for count in agents})
    if len(sizes) < 2:
        raise InputError("Scaling needs at least two numbers of agents.")
    if isinstance(utilities, Iterable) and not isinstance(utilities, str):
        utilities = list(utilities)
    values: dict[str, list[Learnability]] = {}
    for world in map(make_world, sizes):
        rewards = rewards_of(world, utilities)
        chances, everyone = inputs.policy_of(world, policy), np.arange(world.agents)
        # The Shapley value's name changes with the size, so the first size's names are kept.
        for name, reward in zip(list(values) or [r.name for r in rewards], rewards, strict=True):
            value = measured(world, reward, chances, everyone, inputs.generator(seed))
            values.setdefault(name, []).append(value)
    return Scaling(tuple(sizes), {name: tuple(row) for name, row in values.items()})
