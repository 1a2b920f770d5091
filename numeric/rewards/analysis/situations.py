"""What an agent may be up against: the others' actions z, listed whole or drawn at random."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ....errors import InputError, TooLargeError
from ..utilities.payments import Reward, playing
from ..worlds.rules import Array
from ..worlds.seats import CrowdSeats, ProfileSeats
from ..worlds.world import (
    World,
    all_profiles,
    batches,
    count_crowds,
    crowds,
    draw_profiles,
    rows_of,
    spelled_out,
    strides,
)

WORK = 1 << 25
"""How many numbers one analysis may hand to a world's function."""

SAMPLES = 5000
MIN_SAMPLES = 200
MAX_OVERRUN = 200
"""How far past the usual limit on work the fewest samples may go."""


@dataclass(frozen=True, eq=False)
class Situations:
    world: World
    agents: Array
    """Whose situation each is."""
    others: Array
    """The others' counts by action if `counted`, and else a profile whose own entry is ignored."""
    counted: bool
    seeds: Array | None = None
    """In a noisy world, the simulator's seed is part of what the agent is up against."""

    def __len__(self) -> int:
        return len(self.agents)

    def __getitem__(self, rows: Array | slice | list[int]) -> Situations:
        seeds = rows_of(self.seeds, rows)
        return Situations(self.world, self.agents[rows], self.others[rows], self.counted, seeds)

    def table(self, reward: Reward, policy: Array, *, exact: bool = False) -> Array:
        """What each action pays in each situation. One that an agent lacks pays as its last."""
        width = self.world.crowd_width if self.counted else self.world.width
        parts = batches(len(self), width * self.world.choices)
        return np.concatenate([self[part]._table(reward, policy, exact) for part in parts])

    def _table(self, reward: Reward, policy: Array, exact: bool) -> Array:
        world = self.world
        if reward.aligned:
            paid = reward.pay(_Options(self, exact), policy[self.agents].T[:, :, None])
            return np.broadcast_to(paid, (len(self), world.choices))
        each = self[np.repeat(np.arange(len(self)), world.choices)]
        own = np.minimum(np.tile(np.arange(world.choices), len(self)), world.sizes[each.agents] - 1)
        paid = reward.pay(each.seats(own, exact), policy[each.agents].T[:, :, None])
        return paid.reshape(len(self), world.choices)

    def seats(self, own: Array, exact: bool) -> CrowdSeats | ProfileSeats:
        """A column of seats, in which each situation's agent plays its entry of `own`."""
        rows = np.arange(len(self))
        if self.counted:
            return CrowdSeats(self.world, self.others, own, rows[:, None], exact)
        profiles = self.others.copy()
        profiles[rows, self.agents] = own
        return ProfileSeats(self.world, profiles, self.agents[:, None], exact, self.seeds)

    def profile(self, row: int, action: int) -> tuple[int, ...]:
        agent = self.agents[row]
        if self.counted:
            return tuple(np.insert(spelled_out(self.others[row][None])[0], agent, action).tolist())
        profile = self.others[row].copy()
        profile[agent] = action
        return tuple(profile.tolist())

    def share_of_pairs(self, marked: Array) -> Array:
        """In each situation, the share that is marked of the pairs of the agent's own actions."""
        sizes, own = self.world.sizes[self.agents], np.arange(self.world.choices)
        has = own < sizes[:, None]
        pairs = has[:, None] & has[:, :, None] & (own != own[:, None])
        return (marked & pairs).sum(axis=(1, 2)) / np.maximum(sizes * (sizes - 1), 1)

    def repeated(self, times: int, rng: np.random.Generator) -> Situations:
        """Each situation of a noisy world several times in a row, with fresh seeds."""
        each = self[np.repeat(np.arange(len(self)), times)]
        return replace(each, seeds=self.world.draw_seeds(len(each), rng))

    def by_profile(self, table: Array) -> Array:
        """A table over all the agents' situations and actions, rearranged by agent and profile."""
        sizes = self.world.sizes
        steps, own = strides(sizes), np.arange(self.world.choices)
        places = (self.others @ steps)[:, None] + steps[self.agents, None] * own
        rows, actions = np.nonzero(own < sizes[self.agents, None])
        arranged = np.empty((len(sizes), math.prod(sizes.tolist())), table.dtype)
        arranged[self.agents[rows], places[rows, actions]] = table[rows, actions]
        return arranged

    def chances(self, policy: Array) -> Array:
        """The chance of each situation. Counted ones need a policy that all agents share."""
        if not self.counted:
            each = policy[np.arange(self.world.agents), self.others]
            each[np.arange(len(self)), self.agents] = 1
            return each.prod(axis=1)
        return multinomial(self.others, policy[0])


class _Options:
    """Seats by situation and action. A clamp gives the same for each action, so is read once."""

    def __init__(self, situations: Situations, exact: bool) -> None:
        self.agents = situations.agents[:, None]
        self._world, self._exact = situations.world, exact
        self._seats: Any = situations.seats(np.zeros(len(situations), int), exact)
        self._known: dict[tuple[Any, ...], Array] = {}

    @property
    def value(self) -> Array:
        world = self._world
        return np.hstack([playing(self, world, k, self._exact) for k in range(world.choices)])

    def clamped(self, clamp: Any) -> Array:
        return self._once(self._seats.clamped, clamp)

    def clamped_by_agent(self, clamps: Array) -> Array:
        return self._once(self._seats.clamped_by_agent, clamps)

    def _once(self, evaluate: Callable[[Any], Array], clamp: Any) -> Array:
        key = tuple(np.ravel(clamp).tolist())
        if key not in self._known:
            self._known[key] = evaluate(clamp)
        return self._known[key]


def multinomial(counts: Array, policy: Array) -> Array:
    """The chance of each row of counts by action, all with one total."""
    log_factorial = np.array([math.lgamma(n + 1) for n in range(counts[0].sum() + 1)])
    possible = ~((counts > 0) & (policy == 0)).any(axis=1)
    logs = counts @ np.log(np.where(policy > 0, policy, 1))
    logs += log_factorial[-1] - log_factorial[counts].sum(axis=1)
    return np.exp(np.where(possible, logs, -np.inf))


def countable(world: World, reward: Reward, policy: Array) -> bool:
    """Whether the others matter only by their counts, and every agent's view is the same."""
    return world.anonymous and reward.impersonal and bool((policy == policy[0]).all())


def affordable(world: World, reward: Reward, counted: bool) -> int:
    """How many situations can be evaluated within the limit on work."""
    width = world.crowd_width if counted else world.width
    return WORK // (world.choices * reward.cost * max(width, 16))


def sample_size(world: World, reward: Reward, counted: bool) -> int:
    count = affordable(world, reward, counted) // 4
    if count * MAX_OVERRUN < MIN_SAMPLES:
        raise TooLargeError(
            f"Even a sample of `{reward.name}` would take too long for {world.agents:,} agents "
            f"with {world.choices} actions. Describe the world by its loads, or take fewer agents."
        )
    return min(max(count, MIN_SAMPLES), SAMPLES)


def listed(world: World, agents: Array, *, counted: bool, limit: int) -> Situations | None:
    """Every situation of these agents (of the first, if counted), or None past the limit."""
    if world.noisy:
        return None
    if counted:
        if count_crowds(world.agents - 1, world.choices) > limit:
            return None
        others = crowds(world.agents - 1, world.choices)
        return Situations(world, np.full(len(others), agents[0]), others, counted=True)
    if world.log_profiles > 60 or (2**world.log_profiles / world.sizes[agents]).sum() > limit + 0.5:
        return None
    blocks = [all_profiles(np.where(np.arange(world.agents) == i, 1, world.sizes)) for i in agents]
    whose = np.repeat(agents, [len(block) for block in blocks])
    return Situations(world, whose, np.concatenate(blocks), counted=False)


def drawn(
    world: World, agents: Array, policy: Array, rng: np.random.Generator, *, counted: bool
) -> Situations:
    """An independent situation for each entry of `agents`. If counted, agent 0 stands for all."""
    if counted:
        others = rng.multinomial(world.agents - 1, policy[0], size=len(agents))
        return Situations(world, np.zeros_like(agents), others, counted)
    profiles = draw_profiles(policy, len(agents), rng)
    return Situations(world, agents, profiles, counted, world.draw_seeds(len(agents), rng))


class Budget:
    """The calls of a noisy world's functions, counted from now on."""

    def __init__(self, world: World, reward: Reward) -> None:
        self._world, self._reward = world, reward
        self._rules = {rule for rule in (world.rule, reward.rule) if rule and rule.noisy}
        self._before = sum(rule.calls for rule in self._rules)

    @property
    def used(self) -> int:
        return sum(rule.calls for rule in self._rules) - self._before

    def situations(self, *rewards: Reward, least: int) -> int:
        """In how many situations these rewards can be tabulated. One trial shows the cost."""
        world = self._world
        trial = drawn(
            world, np.zeros(1, int), world.uniform, np.random.default_rng(0), counted=False
        )
        for reward in rewards:
            trial.table(reward, world.uniform)
        each = max(self.used, 1)
        if world.budget < each * (least + 1):
            raise InputError(
                f"`{self._reward.name}` needs at least `calls={each * (least + 1)}` here, and the "
                f"world's budget is {world.budget:,}."
            )
        return world.budget // each - 1
