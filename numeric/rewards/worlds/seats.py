"""The view of a world from an agent's seat: G as played, and G with the agent clamped."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from .rules import Array, Rule
from .world import World, rows_of


class Seats(Protocol):
    """An array of agents, each playing an action against fixed others."""

    @property
    def value(self) -> Array:
        """G as played."""
        ...

    def clamped(self, clamp: Any) -> Array:
        """G with the agent's contribution replaced, and the others' as they were."""
        ...


@dataclass(frozen=True, eq=False)
class ProfileSeats:
    """The seats of `agents[b]` in `profiles[b]`."""

    world: World
    profiles: Array
    agents: Array
    exact: bool = False
    seeds: Array | None = None
    """In a noisy world, one for each profile. Its clamped states get the same random numbers."""

    def __getitem__(self, rows: slice) -> ProfileSeats:
        seeds = rows_of(self.seeds, rows)
        return replace(self, profiles=self.profiles[rows], agents=self.agents[rows], seeds=seeds)

    @cached_property
    def states(self) -> Array:
        return self.world.states(self.profiles, self.exact)

    @cached_property
    def value(self) -> Array:
        values = self.world.values(self.states, self.seeds)
        return np.broadcast_to(values[:, None], self.agents.shape)

    def clamped(self, clamp: Any) -> Array:
        return self.clamped_by_agent(np.broadcast_to(clamp, self.states.shape[1:]))

    def clamped_by_agent(self, clamps: Array) -> Array:
        return self.world.clamped(self.states, self.agents, clamps, self.seeds)

    def keeping(self, present: Array) -> Array:
        """G of each profile when the agents not marked in `present` are absent."""
        mask = present.reshape(present.shape + (1,) * (self.world.actions.ndim - 1))
        return self.world.values(np.where(mask, self.states, self.world.absent or 0), self.seeds)

    def own(self, payoffs: Rule) -> Array:
        """Each seat's entry of a function that pays all the agents."""
        paid = payoffs(self.states, (self.world.agents,), seeds=self.seeds)
        return np.take_along_axis(paid, self.agents, axis=1)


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
