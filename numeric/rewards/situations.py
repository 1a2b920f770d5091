"""What an agent may be up against: the others' actions z, listed whole or drawn at random."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .rules import Array
from .utilities import Reward
from .worlds import (
    CrowdSeats,
    ProfileSeats,
    World,
    all_profiles,
    batches,
    draw_profiles,
    spelled_out,
)

WORK = 1 << 25
"""How many numbers one analysis may hand to a world's function."""


@dataclass(frozen=True, eq=False)
class Situations:
    world: World
    agents: Array
    """Whose situation each is."""
    others: Array
    """The others' counts by action if `counted`, and else a profile whose own entry is ignored."""
    counted: bool

    def __len__(self) -> int:
        return len(self.agents)

    def __getitem__(self, rows: Array | slice | list[int]) -> Situations:
        return Situations(self.world, self.agents[rows], self.others[rows], self.counted)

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
        return ProfileSeats(self.world, profiles, self.agents[:, None], exact)

    def profile(self, row: int, action: int) -> tuple[int, ...]:
        agent = self.agents[row]
        if self.counted:
            return tuple(np.insert(spelled_out(self.others[row][None])[0], agent, action).tolist())
        profile = self.others[row].copy()
        profile[agent] = action
        return tuple(profile.tolist())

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
        self._actions = situations.world.contributions(exact)
        self._seats = situations.seats(np.zeros(len(situations), int), exact)
        self._known: dict[tuple[Any, ...], Array] = {}

    @property
    def value(self) -> Array:
        return np.concatenate([self.clamped(action) for action in self._actions], axis=1)

    def clamped(self, clamp: Any) -> Array:
        key = tuple(np.ravel(clamp).tolist())
        if key not in self._known:
            self._known[key] = self._seats.clamped(clamp)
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


def listed(world: World, agents: Array, *, counted: bool, limit: int) -> Situations | None:
    """Every situation of these agents (of the first, if counted), or None past the limit."""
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
    return Situations(world, agents, draw_profiles(policy, len(agents), rng), counted)


def count_crowds(agents: int, choices: int) -> int:
    return math.comb(agents + choices - 1, choices - 1)


def crowds(agents: int, choices: int) -> Array:
    """Every way to divide the agents among the actions."""
    counts, left = np.zeros((1, 0), np.int64), np.array([agents])
    for _ in range(choices - 1):
        parents, taken = branches(left)
        counts, left = np.column_stack([counts[parents], taken]), left[parents] - taken
    return np.column_stack([counts, left])


def branches(left: Array) -> tuple[Array, Array]:
    """Each pair of a row and a number from 0 to what that row has left."""
    parents = np.repeat(np.arange(len(left)), left + 1)
    starts = np.cumsum(left + 1) - (left + 1)
    return parents, np.arange(len(parents)) - starts[parents]
