"""Worlds, and the view of one from an agent's seat.

N agents each choose one of K actions. An action puts a *contribution*, a number or a vector, in
the agent's place in the state, and the world utility G is a function of the state. A *clamp* is
any contribution, whether or not an action makes it. A *profile* lists the actions by their index.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from ..graphs.network import counted
from .rules import Array, Rule

BATCH = 1 << 20
"""How many numbers a function is handed at once."""


class Seats(Protocol):
    """An array of agents, each playing an action against fixed others."""

    @property
    def value(self) -> Array:
        """G as played."""
        ...

    def clamped(self, clamp: Any) -> Array:
        """G with the agent's contribution replaced, and the others' as they were."""
        ...


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class World:
    """Agents, their actions, and the world utility."""

    name: str
    sizes: Array
    """How many of the actions each agent has."""
    actions: Array
    """Each action's contribution."""
    exact_actions: Array
    rule: Rule
    selfish: Rule | None = None
    """Each agent's own payoff in a state, where the world has one."""
    anonymous: bool = False
    """Whether G depends only on how many agents make each contribution."""
    tabulated: bool = False
    """Whether G is defined on the actions alone, and on no other clamp."""
    assumptions: tuple[str, ...] = ()
    """Settings that the world's source leaves out, and that we chose."""

    def __repr__(self) -> str:
        return f"{self.name}: {counted(self.agents, 'agent')}, {counted(self.choices, 'action')}"

    @property
    def agents(self) -> int:
        return len(self.sizes)

    @property
    def choices(self) -> int:
        return len(self.actions)

    @property
    def width(self) -> int:
        """How many numbers a state holds."""
        return self.agents * self.actions[0].size

    @property
    def crowd_width(self) -> int:
        """How many numbers `among` handles for one value."""
        return self.width

    @cached_property
    def log_profiles(self) -> float:
        """The base-2 logarithm of the number of profiles."""
        return float(np.log2(self.sizes).sum())

    @cached_property
    def uniform(self) -> Array:
        """The policy of uniform play: a row of chances for each agent."""
        return (np.arange(self.choices) < self.sizes[:, None]) / self.sizes[:, None]

    def contributions(self, exact: bool) -> Array:
        return self.exact_actions if exact else self.actions

    def values(self, states: Array) -> Array:
        return self.rule(states, ())

    def played(self, profiles: Array) -> Array:
        """G at each profile."""
        parts = batches(len(profiles), self.width)
        return np.concatenate([self.values(self.actions[profiles[part]]) for part in parts])

    def among(self, others: Array, own: Array) -> Array:
        """In an anonymous world, G when `own` contributions join the others' counts by action."""
        actions = self.contributions(own.dtype == object)
        values = []
        for part in batches(len(others), self.width):
            states = actions[spelled_out(others[part])]
            values.append(self.values(np.concatenate([own[part, None], states], axis=1)))
        return np.concatenate(values)


@dataclass(frozen=True, eq=False)
class ProfileSeats:
    """The seats of `agents[b]` in `profiles[b]`."""

    world: World
    profiles: Array
    agents: Array
    exact: bool = False

    @cached_property
    def states(self) -> Array:
        return self.world.contributions(self.exact)[self.profiles]

    @cached_property
    def value(self) -> Array:
        return np.broadcast_to(self.world.values(self.states)[:, None], self.agents.shape)

    def clamped(self, clamp: Any) -> Array:
        rows = np.repeat(np.arange(len(self.profiles)), self.agents.shape[1])
        agents = self.agents.ravel()
        kind = np.result_type(self.states, np.asarray(clamp))
        values = []
        for part in batches(len(rows), self.world.width):
            states = self.states[rows[part]].astype(kind, copy=False)
            states[np.arange(len(states)), agents[part]] = clamp
            values.append(self.world.values(states))
        return np.concatenate(values).reshape(self.agents.shape)

    def keeping(self, present: Array) -> Array:
        """G of each profile when the agents not marked in `present` contribute zero."""
        mask = present.reshape(present.shape + (1,) * (self.world.actions.ndim - 1))
        return self.world.values(self.states * mask)

    def own(self, payoffs: Rule) -> Array:
        """Each seat's entry of a function that pays all the agents."""
        return np.take_along_axis(payoffs(self.states, (self.world.agents,)), self.agents, axis=1)


@dataclass(frozen=True, eq=False)
class CrowdSeats:
    """Seats in an anonymous world. Seat s plays `own[kinds[s]]` against `others[kinds[s]]`."""

    world: World
    others: Array
    own: Array
    kinds: Array
    exact: bool = False

    @classmethod
    def of_all(cls, world: World, profiles: Array, exact: bool = False) -> CrowdSeats:
        """Every agent's seat in each profile. Those who act alike are evaluated once."""
        cells = profiles + world.choices * np.arange(len(profiles))[:, None]
        counts = np.bincount(cells.ravel(), minlength=len(profiles) * world.choices)
        counts = counts.reshape(len(profiles), world.choices)
        rows, own = np.nonzero(counts)
        others = counts[rows]
        others[np.arange(len(own)), own] -= 1
        return cls(world, others, own, (np.cumsum(counts > 0) - 1)[cells], exact)

    @cached_property
    def contributions(self) -> Array:
        return self.world.contributions(self.exact)[self.own]

    @cached_property
    def value(self) -> Array:
        return self.world.among(self.others, self.contributions)[self.kinds]

    def clamped(self, clamp: Any) -> Array:
        own = np.broadcast_to(
            np.array(clamp, object if self.exact else None), self.contributions.shape
        )
        return self.world.among(self.others, own)[self.kinds]


def batches(rows: int, width: int) -> list[slice]:
    step = max(1, BATCH // width)
    return [slice(start, start + step) for start in range(0, rows, step)]


def spelled_out(counts: Array) -> Array:
    """For each row of counts by action, with one total, the sorted profile that has them."""
    labels = np.tile(np.arange(counts.shape[1]), len(counts))
    return np.repeat(labels, counts.ravel()).reshape(len(counts), counts[:1].sum())


def all_profiles(sizes: Array) -> Array:
    """Every profile, with the last agent varying fastest."""
    index = np.arange(math.prod(sizes.tolist()))
    return index[:, None] // strides(sizes) % sizes


def strides(sizes: Array) -> Array:
    """What each agent's action adds to a profile's place in `all_profiles`."""
    return np.cumprod(sizes[::-1])[::-1] // sizes


def draw_profiles(policy: Array, count: int, rng: np.random.Generator) -> Array:
    edges = np.cumsum(policy, axis=1)
    chances = rng.random((count, len(policy))) * edges[:, -1]
    profiles = np.zeros(chances.shape, np.intp)
    for edge in edges.T[:-1]:
        profiles += chances >= edge
    return profiles
