"""Worlds that read only the loads x = sum of the agents' contributions.

Such a world is *separable* when G = sum_d phi_d(x_d) over its D resources. A utility that is linear
in G then splits too, into one term for each resource, and that term depends only on the agent's
action and the others' load there. With whole contributions, a table of about D N K numbers holds
the whole game. The exact moments, the equilibria and the compiled learners all read that table.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .rules import Array
from .seats import CrowdSeats, ProfileSeats
from .world import World

MAX_TABLE = 1 << 24


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class LoadWorld(World):
    """Its rule takes loads, and gives G or, if the world is separable, each resource's part."""

    separable: bool

    @property
    def crowd_width(self) -> int:
        return self.actions.size

    def values(self, states: Array, seeds: Array | None = None) -> Array:
        return self.at_loads(states.sum(axis=1))

    def clamped(self, states: Array, agents: Array, clamps: Array, seeds: Array | None) -> Array:
        if (self.actions % 1).any():  # Taking a fraction off again would leave rounding.
            return super().clamped(states, agents, clamps, seeds)
        own = states[np.arange(len(states))[:, None], agents]
        loads = states.sum(axis=1, keepdims=True) - own + clamps[agents]
        return self.at_loads(loads.reshape(-1, loads.shape[2])).reshape(agents.shape)

    def among(self, others: Array, own: Array) -> Array:
        return self.at_loads(others @ self.contributions(own.dtype == object) + own)

    def at_loads(self, loads: Array) -> Array:
        return self.parts(loads).sum(axis=1) if self.separable else self.rule(loads, ())

    def parts(self, loads: Array) -> Array:
        return self.rule(loads, loads.shape[1:])

    def portions(self, loads: Array, own: Array, *, net: bool) -> Array:
        """Each resource's part, shared in proportion to load. If `net`, less its part when idle."""
        parts = self.parts(loads)
        if net:
            parts = parts - self.parts(loads[:1] * 0)
        return parts * (own / np.where(own == 0, 1, loads))

    @cached_property
    def steps(self) -> Array | None:
        """What each action adds to each resource's row of the table, if the world has a table."""
        steps = self.actions - self.actions.min(axis=0)
        entries = self.actions.size * self.agents * steps.max()
        if self.separable and self.anonymous and not (steps % 1).any() and entries <= MAX_TABLE:
            return steps.astype(np.int64)
        return None

    @cached_property
    def grid(self) -> ResourceSeats:
        others = self.agents - 1
        low, high = others * self.actions.min(axis=0), others * self.actions.max(axis=0)
        rows = np.arange(round((high - low).max()) + 1)
        return ResourceSeats(self, np.minimum(low + rows[:, None], high))


@dataclass(frozen=True, eq=False)
class ResourceSeats:
    """Seats indexed by resource, the others' load on it, and action. Each sees one resource."""

    world: LoadWorld
    others: Array

    @cached_property
    def value(self) -> Array:
        return np.concatenate([self.clamped(own) for own in self.world.actions], axis=2)

    def clamped(self, clamp: Any) -> Array:
        return self.world.parts(self.others + clamp).T[:, :, None]


def shared(
    seats: ResourceSeats | CrowdSeats | ProfileSeats, portions: Callable[[Array, Array], Array]
) -> Array:
    """What each seat gets, if `portions(loads, own loads)` is what it gets from each resource."""
    world = seats.world
    if isinstance(seats, ResourceSeats):
        return np.stack([portions(seats.others + own, own).T for own in world.actions], axis=2)
    if isinstance(seats, ProfileSeats):
        states = seats.states
        own = states[np.arange(len(states))[:, None], seats.agents].reshape(-1, states.shape[2])
        loads = np.repeat(states.sum(axis=1), seats.agents.shape[1], axis=0)
        return portions(loads, own).sum(axis=1).reshape(seats.agents.shape)
    loads = seats.others @ world.contributions(seats.exact) + seats.contributions
    return portions(loads, seats.contributions).sum(axis=1)[seats.kinds]
