"""Learnability: how much a utility moves with the agent's own action, against the others'.

It is sqrt(E_z Var_a u / E_a Var_z u), for the agent's action a and the others' z. Over several
agents, signal and noise are each averaged first.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....arguments import whole
from ....charts import Chart
from ....display import Column, Part, Shown, Table
from ....errors import InputError
from ..estimates import CONFIDENCE, Estimate, curve, estimate_column, facts, margin, mean_of
from ..utilities.named import Utilities, reward_of, rewards_of
from ..utilities.payments import Reward, Utility
from ..worlds import inputs
from ..worlds.rules import Array
from ..worlds.world import World
from .moments import exact_laws, noisy_moments, sampled_moments
from .situations import Budget, countable, sample_size

_FEWEST_SAMPLES = 30


@dataclass(frozen=True, kw_only=True)
class Learnability(Estimate, Shown):
    """Infinite where there is signal and no noise, and NaN where there is neither."""

    signal: Estimate
    noise: Estimate
    calls: int | None = None
    """In a noisy world, how many calls of the simulator it took."""

    csv_columns = ("learnability", "learnability_low")

    def __repr__(self) -> str:
        calls = "" if self.calls is None else f" in {self.calls:,} calls"
        return f"<Learnability {self}, {'exact' if self.exact else 'sampled'}{calls}>"

    def describe(self) -> list[Part]:
        parts = self.entries("learnability") | self.signal.entries("signal")
        parts |= self.noise.entries("noise") | {"calls": self.calls}
        return [f"Learnability {self}: signal {self.signal}, noise {self.noise}.", *facts(parts)]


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
        samples = whole("samples", samples, _FEWEST_SAMPLES, 10**7)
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
    if world.noisy:
        return _in_noise(world, reward, policy, agents, rng, samples)
    laws = None if samples else exact_laws(world, reward, policy, agents)
    if laws is not None:
        signal, noise = np.mean(
            [law.signal_and_noise(world, reward) for law in laws], axis=0
        ).tolist()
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


def _in_noise(
    world: World,
    reward: Reward,
    policy: Array,
    agents: Array,
    rng: np.random.Generator,
    samples: int | None,
) -> Learnability:
    budget = Budget(world, reward)
    most = budget.situations(reward, least=3 * _FEWEST_SAMPLES) // 3
    moments = noisy_moments(
        world, reward, policy, rng.choice(agents, min(samples or most, most)), rng
    )
    # The signal may be lost in its own error, so the ends come from two intervals that both hold.
    top, bottom = (
        np.maximum(mean_of(column, (1 + CONFIDENCE) / 2).bounds, 0).tolist() for column in moments.T
    )
    low = _root(top[0], bottom[1]) if top[0] else 0.0
    high = _root(top[1], bottom[0]) if bottom[0] else math.inf
    signal, noise = (mean_of(column) for column in moments.T)
    value = _root(max(signal.value, 0), noise.value)
    return Learnability(value, (low, high), signal=signal, noise=noise, calls=budget.used)


def _root(signal: float, noise: float) -> float:
    return math.sqrt(signal / noise) if noise else math.inf if signal else math.nan


@dataclass(frozen=True, repr=False)
class Scaling(Shown):
    agents: tuple[int, ...]
    values: dict[str, tuple[Learnability, ...]]
    """Each utility's learnability at each number of agents."""

    csv_columns = ("utility", "agents", "learnability")

    def exponent(self, utility: str) -> float:
        """The p in learnability ~ N^p, between the two largest sizes."""
        first, second = (estimate.value for estimate in self.values[utility][-2:])
        if not (0 < first < math.inf and 0 < second < math.inf):
            return math.nan
        return math.log(second / first) / math.log(self.agents[-1] / self.agents[-2])

    def picture(self) -> Chart:
        curves = [
            curve(name, list(zip(self.agents, row, strict=True)))
            for name, row in self.values.items()
        ]
        return Chart("Learnability by size", "agents", "learnability", tuple(curves), log_x=True)

    def describe(self) -> list[Part]:
        results = [
            {"utility": name, "agents": agents, **value.entries("learnability")}
            for name, row in self.values.items()
            for agents, value in zip(self.agents, row, strict=True)
        ]
        by_size = [
            {"utility": name, **Estimate(self.exponent(name)).entries("power")}
            | {
                key: x
                for n, value in zip(self.agents, row, strict=True)
                for key, x in value.entries(str(n)).items()
            }
            for name, row in self.values.items()
        ]
        columns = [
            Column("utility", "utility"),
            *(estimate_column(f"N = {n:,}", str(n), ".3g") for n in self.agents),
            estimate_column("power of N", "power", "+.2f"),
        ]
        return [
            Table("scaling", results),
            Table("", by_size, columns, caption="Learnability by size"),
        ]


def scaling(
    make_world: Callable[[int], World],
    agents: Iterable[int],
    utilities: Utilities = ("team", "wl0", "wla", "aristocrat"),
    *,
    policy: Any = None,
    seed: int = 0,
) -> Scaling:
    """Learnability in `make_world(n)` for each number of agents n."""
    sizes = sorted({whole("agents", count, 1) for count in agents})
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
