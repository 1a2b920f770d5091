"""Signal and noise of a utility u(a, z), when agents choose independently by a policy.

    signal = E_z Var_a u        noise = E_a Var_z u        learnability = sqrt(signal / noise)

Both are sums over the law of z where that can be listed. In a separable world u is a sum over
resources, so its variance needs only the joint law of each two loads, which is a convolution over
the other agents. That has no subtraction, so rare loads keep their relative accuracy.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..utilities.payments import TEAM, Reward
from ..worlds.loads import LoadWorld
from ..worlds.rules import Array
from ..worlds.world import World, batches, crowds
from .situations import Situations, affordable, countable, drawn, listed, multinomial

MAX_CONVOLUTION_WORK = 1.2e9
MAX_JOINT_ENTRIES = 1 << 25
_WORK_OF_A_STEP = 3000
_EPSILON = 64 * np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class Law:
    """The law of z for one agent. A function of z is a sum of parts, each given as a table."""

    own: Array
    """The agent's policy."""
    table: Callable[[Reward], Array]
    """A reward's values, by part, value of that part's variable, and action."""
    marginals: Array
    joints: dict[tuple[int, int], Array]

    def mean(self, table: Array) -> Array:
        return np.einsum("dm,dmk->k", self.marginals, table)

    def variance(self, table: Array) -> Array:
        centred = table - np.einsum("dm,dmk->dk", self.marginals, table)[:, None]
        apart = self.mean(centred**2)
        total = apart.copy()
        for (d, e), joint in self.joints.items():
            total += 2 * (centred[d, : len(joint)] * (joint @ centred[e, : joint.shape[1]])).sum(0)
        # Parts that cancel leave rounding of their own size.
        return np.where(total > _EPSILON * apart, total, 0)

    def signal_and_noise(self, world: World, reward: Reward) -> tuple[float, float]:
        table = self.table(reward)
        advantage = table - (table @ self.own)[:, :, None]
        signal = (self.variance(advantage) + self.mean(advantage) ** 2) @ self.own
        noise = self.variance(table) @ self.own
        size = self.mean(_sizes(reward, table, self.table) ** 2) @ self.own
        floor = _resolution(world, reward) ** 2 * size
        return float(_beyond(signal, floor)), float(_beyond(noise, floor))


def _sizes(reward: Reward, table: Array, evaluate: Callable[[Reward], Array]) -> Array:
    """The size of the numbers whose rounding is left in a reward's table."""
    return np.abs(table) if reward.rule else np.maximum(np.abs(table), np.abs(evaluate(TEAM)))


def _resolution(world: World, reward: Reward) -> float:
    """The share of their size under which the values' variation is rounding."""
    return max(_EPSILON, *(4 * rule.step for rule in (world.rule, reward.rule) if rule))


def _beyond(variance: Array, floor: Array) -> Array:
    return np.where(variance > floor, variance, 0)


def law_of(situations: Situations, policy: Array, chances: Array) -> Law:
    """The law that gives these chances to one agent's situations."""
    possible = situations[chances > 0]
    return Law(
        policy[situations.agents[0]],
        lambda reward: possible.table(reward, policy)[None],
        chances[chances > 0][None] / chances.sum(),
        {},
    )


def exact_laws(
    world: World, reward: Reward, policy: Array, agents: Array, *, pairs: bool = True
) -> Iterator[Law] | None:
    """The agents' laws, one standing for all where they are alike. None if they cost too much.

    Without `pairs`, a law gives means only, and reaches further.
    """
    counted = countable(world, reward, policy)
    agents = agents[:1] if counted else agents
    if isinstance(world, LoadWorld) and reward.fits_table_of(world):
        assert world.steps is not None
        if not pairs and counted and world.steps.max() <= 1:
            return iter([_binomial_law(world, policy[0])])
        if _convolves(world.steps, policy, agents):
            return (_load_law(world, policy.tobytes(), agent) for agent in agents)
    every = listed(world, agents, counted=counted, limit=affordable(world, reward, counted))
    if every is None:
        return None
    each = (every[every.agents == agent] for agent in agents)
    return (law_of(own, policy, own.chances(policy)) for own in each)


def _binomial_law(world: LoadWorld, own: Array) -> Law:
    users, rows = crowds(world.agents - 1, 2), len(world.grid.others)
    chances = np.clip(own @ world.steps, 0, 1)
    marginals = np.array([multinomial(users, np.array([p, 1 - p]))[:rows] for p in chances])
    marginals /= marginals.sum(axis=1, keepdims=True)
    return Law(own, lambda reward: reward.pay(world.grid, own), marginals, {})


def _pair_steps(steps: Array, policy: Array, d: int, e: int) -> Array:
    """For each agent, the chance of each step that it adds to the loads d and e."""
    chances = np.zeros((len(policy), steps[:, d].max() + 1, steps[:, e].max() + 1))
    for action, (i, j) in enumerate(steps[:, [d, e]]):
        chances[:, i, j] += policy[:, action]
    return chances


def _convolves(steps: Array, policy: Array, agents: Array) -> bool:
    cells = (len(policy) * int(steps.max())) ** 2
    pairs = list(itertools.combinations(range(steps.shape[1]), 2))
    if cells > MAX_JOINT_ENTRIES or len(pairs) * _WORK_OF_A_STEP * 100 > MAX_CONVOLUTION_WORK:
        return False
    laws = [_pair_steps(steps, policy, d, e) for d, e in pairs]
    shifts = {law.tobytes(): np.count_nonzero(law.any(axis=0)) for law in laws}
    work = len(agents) * sum(shifts.values()) * len(policy) * (cells / 3 + _WORK_OF_A_STEP)
    return bool(work <= MAX_CONVOLUTION_WORK) and len(shifts) * cells <= MAX_JOINT_ENTRIES


def _convolved(chances: Array) -> Array:
    """The law of the sum of independent steps in the plane."""
    law = np.ones((1, 1))
    for step in chances:
        rows, columns = law.shape
        grown = np.zeros((rows + step.shape[0] - 1, columns + step.shape[1] - 1))
        for i, j in zip(*np.nonzero(step), strict=True):
            grown[i : i + rows, j : j + columns] += step[i, j] * law
        law = grown
    return law


@lru_cache(maxsize=1)
def _load_law(world: LoadWorld, policy_bytes: bytes, agent: int) -> Law:
    policy = np.frombuffer(policy_bytes).reshape(world.agents, world.choices)
    steps, others = world.steps, np.delete(policy, agent, axis=0)
    assert steps is not None
    known: dict[tuple[object, ...], Array] = {}

    def convolved(chances: Array) -> Array:
        key = (chances.shape, chances.tobytes())
        if key not in known:
            known[key] = _convolved(chances)
        return known[key]

    resources = range(steps.shape[1])
    marginals = np.zeros((len(resources), len(world.grid.others)))
    for d in resources:
        line = convolved(_pair_steps(steps, others, d, d).sum(axis=2, keepdims=True))[:, 0]
        marginals[d, : len(line)] = line
    pairs = itertools.combinations(resources, 2)
    joints = {(d, e): convolved(_pair_steps(steps, others, d, e)) for d, e in pairs}
    own = policy[agent]
    return Law(own, lambda reward: reward.pay(world.grid, own), marginals, joints)


def noisy_moments(
    world: World, reward: Reward, policy: Array, agents: Array, rng: np.random.Generator
) -> Array:
    """As `sampled_moments`, in a noisy world, from three tables for each entry of `agents`.

    The simulator's own noise is noise. The signal is that of the mean reward, so it multiplies two
    tables that have the same z and different seeds.
    """
    seen, other = (drawn(world, agents, policy, rng, counted=False) for _ in range(2))
    first, again, second = (s.table(reward, policy) for s in (seen, seen.repeated(1, rng), other))
    own = policy[agents]
    spreads = [table - (table * own).sum(axis=1, keepdims=True) for table in (first, again)]
    moments = spreads[0] * spreads[1], ((first - second) ** 2 + (again - second) ** 2) / 4
    return np.column_stack([(moment * own).sum(axis=1) for moment in moments])


def sampled_moments(
    world: World, reward: Reward, policy: Array, agents: Array, rng: np.random.Generator
) -> Array:
    """Independent unbiased estimates of (signal, noise), one for each entry of `agents`."""
    counted = countable(world, reward, policy)
    estimates = []
    for part in batches(len(agents), world.choices if counted else world.agents):
        whose = agents[part]
        pair = [drawn(world, whose, policy, rng, counted=counted) for _ in range(2)]
        first, second = (situations.table(reward, policy) for situations in pair)
        own = policy[whose]
        spreads = [table - (table * own).sum(axis=1, keepdims=True) for table in (first, second)]
        signal = ((spreads[0] ** 2 + spreads[1] ** 2) / 2 * own).sum(axis=1)
        noise = ((first - second) ** 2 / 2 * own).sum(axis=1)
        size = _sizes(
            reward, first[:32], lambda team, seen=pair[0][:32]: seen.table(team, policy)
        ).max()
        floor = (_resolution(world, reward) * size) ** 2
        estimates.append(_beyond(np.column_stack([signal, noise]), floor))
    return np.concatenate(estimates)
