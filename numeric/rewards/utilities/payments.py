"""Private utilities, each written once, as what it pays at an array of seats.

With a for the agent's action and z for the others':

    team         G(a, z)
    wl0, wl1     G(a, z) - G(c, z), for the clamp c of all zeros, or all ones
    wla          the same, for the mean action under uniform play
    aristocrat   G(a, z) - mean over b of G(b, z)
    coma         G(a, z) - sum over b of policy(b) G(b, z), with the agent's present policy
    selfish      the world's own payoffs
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeGuard

import numpy as np

from ....errors import InputError
from ..worlds.loads import LoadWorld, shared
from ..worlds.rules import Array, HoldsFunctions, Rule
from ..worlds.seats import CrowdSeats, ProfileSeats, Seats
from ..worlds.world import World, batches, rows_of

type Pay = Callable[[Any, Array], Array]
"""Takes seats, and the chance that each seat's agent gives to each action, action first."""


@dataclass(frozen=True)
class Reward:
    """A utility in one world."""

    name: str
    pay: Pay
    aligned: bool = False
    """Whether it is G less a term that the agent's action cannot change."""
    impersonal: bool = True
    """Whether it needs no profile, so that it can pay a crowd that is given by its counts."""
    by_resource: bool = True
    """Whether, if impersonal, it is a sum over the resources of a separable world."""
    follows_policy: bool = False
    cost: int = 1
    """About how many evaluations of G it takes for each action in a situation."""
    rule: Rule | None = None
    """The function that it reads in place of G, if any."""
    approximate: bool = False
    """Whether it only stands in for the utility that was asked for, and so supports no verdict."""
    terms: Pay | None = None
    """The size of the terms that cancel in it, if they may be far larger than G."""

    def of_all(
        self,
        world: World,
        profiles: Array,
        policy: Array,
        seeds: Array | None = None,
        *,
        exact: bool = False,
    ) -> tuple[Array, Array]:
        """G and every agent's reward, by profile. `policy` has axes action, profile and agent."""
        if world.anonymous and self.impersonal:
            crowd = CrowdSeats.of_all(world, profiles, exact)
            return crowd.value[:, 0], self.pay(crowd, policy)
        agents = np.broadcast_to(np.arange(world.agents), profiles.shape)
        policy = np.broadcast_to(policy, (world.choices, *profiles.shape))
        values, paid = [], []
        for part in batches(len(profiles), world.width):
            seats = ProfileSeats(world, profiles[part], agents[part], exact, rows_of(seeds, part))
            values.append(seats.value[:, 0])
            paid.append(self.pay(seats, policy[:, part]))
        return np.concatenate(values), np.concatenate(paid)

    def fits_table_of(self, world: LoadWorld) -> bool:
        """Whether the world's table by resource holds this reward too."""
        return self.impersonal and self.by_resource and world.steps is not None


@dataclass(frozen=True)
class Utility(HoldsFunctions):
    """A way to pay agents, not yet tied to a world."""

    name: str
    build: Callable[[World], Reward] = field(repr=False)


TEAM = Reward("team", lambda seats, _: seats.value, aligned=True)


def wonderful_life(world: World, clamp: Any, name: str) -> Reward:
    fixed = as_clamp(world, clamp)
    return Reward(name, lambda seats, _: seats.value - seats.clamped(fixed), aligned=True)


def as_clamp(world: World, clamp: Any) -> Array:
    shape = world.actions.shape[1:]
    if np.shape(clamp) not in ((), shape):
        wanted = f"one number, or of shape {shape}" if shape else "one number"
        raise InputError(
            f"A clamp here is {wanted}, like an action, not of shape {np.shape(clamp)}."
        )
    if world.tabulated and clamp not in range(world.sizes.min()):
        raise InputError(
            f"A table has no value at the clamp {clamp:g}: clamp to an action's index."
        )
    # A function of whole actions may use them as indices.
    whole = world.actions.dtype.kind == "i" and np.all(np.mod(clamp, 1) == 0)
    return np.asarray(clamp, int if whole else float)


def mean_clamp(world: World, name: str) -> Reward:
    """The clamp to each agent's mean action. In a table, that is the mixture of the actions."""
    if world.tabulated:
        return aristocrat(world, world.uniform, name)
    if world.menus is None:
        return wonderful_life(world, mean_action(world, world.uniform, 0), name)
    means = np.array([mean_action(world, world.uniform, i) for i in range(world.agents)])
    return Reward(name, lambda seats, _: seats.value - seats.clamped_by_agent(means), aligned=True)


def mean_action(world: World, policy: Array, agent: int) -> Array:
    own = world.actions if world.menus is None else world.actions[world.menus[agent]]
    mean = np.tensordot(policy[agent], own, axes=1)
    # A mean that is whole must not miss by rounding, as a function may test it for equality.
    whole = np.abs(mean - mean.round()) <= 1e-14 * np.abs(own).max()
    return np.where(whole, mean.round(), mean)


def playing(seats: Any, world: World, action: int, exact: bool = False) -> Array:
    """G if each seat's agent took its own action of this index."""
    actions = world.contributions(exact)
    if world.menus is None:
        return seats.clamped(actions[action])
    return seats.clamped_by_agent(actions[world.menus[:, action]])


def _advantage(seats: Seats, world: World, weights: Array) -> Array:
    return seats.value - sum(w * playing(seats, world, k) for k, w in enumerate(weights))


def aristocrat(world: World, policy: Array, name: str) -> Reward:
    """G less its mean over the agent's actions under a fixed policy, with a row for each agent."""
    alike = bool((policy == policy[0]).all())

    def pay(seats: Any, _: Array) -> Array:
        return _advantage(seats, world, policy[0] if alike else policy.T[:, seats.agents])

    return Reward(name, pay, aligned=True, impersonal=alike)


def coma(world: World) -> Reward:
    def pay(seats: Seats, policy: Array) -> Array:
        return _advantage(seats, world, policy)

    return Reward("coma", pay, aligned=True, follows_policy=True)


def private(payoffs: Rule, name: str) -> Reward:
    return Reward(name, lambda seats, _: seats.own(payoffs), impersonal=False, rule=payoffs)


def selfish(world: World) -> Reward:
    if world.selfish is not None:
        return private(world.selfish, "selfish")
    if not _has_parts(world):
        raise InputError(
            "This world has no selfish payoffs. Define `U(i, a)` in its file, or pass `selfish=`."
        )
    return proportional(world, "selfish")


def _has_parts(world: World) -> TypeGuard[LoadWorld]:
    return isinstance(world, LoadWorld) and world.separable and world.actions.min() >= 0


def proportional(world: World, name: str) -> Reward:
    """Each resource's part of G, shared in proportion to load."""
    if not _has_parts(world):
        raise InputError(
            f"`{name}` needs a world of loads from 0 up, with a part for each resource."
        )
    return Reward(name, lambda seats, _: shared(seats, partial(world.portions, net=False)))
