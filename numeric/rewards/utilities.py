"""Private utilities, each written once, as what it pays at an array of seats.

With a for the agent's action and z for the others':

    team         G(a, z)
    wl0, wl1     G(a, z) - G(c, z), for the clamp c of all zeros, or all ones
    wla          the same, for the mean action under uniform play
    aristocrat   G(a, z) - mean over b of G(b, z)
    coma         G(a, z) - sum over b of policy(b) G(b, z), with the agent's present policy
    selfish      the world's own payoffs
    shapley      the agent's mean marginal contribution over orders of arrival, absence being zero
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from ...errors import InputError, TooLargeError, suggestion
from .loads import LoadWorld, shared
from .rules import Array, Rule
from .worlds import CrowdSeats, ProfileSeats, Seats, World, batches

MAX_EXACT_SHAPLEY = 8
SHAPLEY_ORDERS = 16
MAX_SHAPLEY_AGENTS = 1000


@dataclass(frozen=True)
class Reward:
    """A utility in one world."""

    name: str
    pay: Callable[[Any, Array], Array]
    """Takes seats, and the chance that each seat's agent gives to each action, action first."""
    aligned: bool = False
    """Whether it is G less a term that the agent's action cannot change."""
    impersonal: bool = True
    """Whether it is linear in G and needs no profile, so that it can pay at any kind of seats."""
    follows_policy: bool = False
    cost: int = 1
    """About how many evaluations of G it takes for each action in a situation."""
    rule: Rule | None = None
    """The function that it reads in place of G, if any."""

    def of_all(self, world: World, profiles: Array, policy: Array) -> Array:
        """Every agent's reward in each profile. `policy` has axes action, profile and agent."""
        if world.anonymous and self.impersonal:
            return self.pay(CrowdSeats.of_all(world, profiles), policy)
        agents = np.broadcast_to(np.arange(world.agents), profiles.shape)
        policy = np.broadcast_to(policy, (world.choices, *profiles.shape))
        paid = [
            self.pay(ProfileSeats(world, profiles[part], agents[part]), policy[:, part])
            for part in batches(len(profiles), world.width)
        ]
        return np.concatenate(paid)


@dataclass(frozen=True)
class Utility:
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


def mean_clamp(world: World, policy: Array, name: str, agent: int = 0) -> Reward:
    """The clamp to an agent's mean action. In a table, that is the mixture of the actions."""
    if world.tabulated:
        return aristocrat(world, policy, name)
    return wonderful_life(world, mean_action(world, policy[agent]), name)


def mean_action(world: World, chances: Array) -> Array:
    mean = np.tensordot(chances, world.actions, axes=1)
    # A mean that is whole must not miss by rounding, as a function may test it for equality.
    whole = np.abs(mean - mean.round()) <= 1e-14 * np.abs(world.actions).max()
    return np.where(whole, mean.round(), mean)


def _advantage(seats: Seats, world: World, weights: Array) -> Array:
    pairs = zip(weights, world.actions, strict=True)
    return seats.value - sum(weight * seats.clamped(action) for weight, action in pairs)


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
    if isinstance(world, LoadWorld) and world.separable and world.actions.min() >= 0:
        return Reward("selfish", lambda seats, _: shared(seats, net=False))
    raise InputError(
        "This world has no selfish payoffs. Define `U(i, a)` in its file, or pass `selfish=`."
    )


def shapley(world: World) -> Reward:
    if isinstance(world, LoadWorld) and world.separable and np.isin(world.actions, (0, 1)).all():
        # A resource's users are interchangeable, so they share equally what they add to it.
        return Reward("shapley", lambda seats, _: shared(seats, net=True), cost=2)
    if world.agents <= MAX_EXACT_SHAPLEY:
        return Reward("shapley", _over_coalitions, impersonal=False, cost=2**world.agents)
    if world.agents > MAX_SHAPLEY_AGENTS:
        raise TooLargeError(
            f"The Shapley value here takes {SHAPLEY_ORDERS} evaluations an agent, and is limited "
            f"to {MAX_SHAPLEY_AGENTS:,} agents. `wl0` is its term for the last to arrive."
        )
    rng = np.random.default_rng(0)
    ranks = [rng.permutation(world.agents) for _ in range(SHAPLEY_ORDERS // 2)]
    ranks += [-rank for rank in ranks]

    def pay(seats: ProfileSeats, _: Array) -> Array:
        weight = Fraction(1, SHAPLEY_ORDERS) if seats.exact else 1 / SHAPLEY_ORDERS
        return sum(_on_arrival(seats, rank) * weight for rank in ranks)  # pyright: ignore[reportReturnType]

    return Reward(
        f"shapley ({SHAPLEY_ORDERS} fixed orders)",
        pay,
        impersonal=False,
        cost=2 * SHAPLEY_ORDERS,
    )


def _over_coalitions(seats: ProfileSeats, _: Array) -> Array:
    n = seats.world.agents
    # The chance that exactly a given s of the others arrive first.
    chance = [Fraction(1, n * math.comb(n - 1, s)) for s in range(n)] + [Fraction(0)]
    chance = np.array(chance, dtype=object if seats.exact else float)
    total: Any = 0
    for present in np.array(list(itertools.product((False, True), repeat=n))):
        weights = np.where(present, chance[present.sum() - 1], -chance[present.sum()])
        total = total + seats.keeping(present[None])[:, None] * weights[seats.agents]
    return total


def _on_arrival(seats: ProfileSeats, rank: Array) -> Array:
    columns = [
        seats.keeping(rank <= own[:, None]) - seats.keeping(rank < own[:, None])
        for own in rank[seats.agents.T]
    ]
    return np.stack(columns, axis=1)


NAMED: dict[str, Callable[[World], Reward]] = {
    "team": lambda _: TEAM,
    "wl0": lambda world: wonderful_life(world, 0, "wl0"),
    "wl1": lambda world: wonderful_life(world, 1, "wl1"),
    "wla": lambda world: mean_clamp(world, world.uniform, "wla"),
    "aristocrat": lambda world: aristocrat(world, world.uniform, "aristocrat"),
    "coma": coma,
    "selfish": selfish,
    "shapley": shapley,
}


def reward(world: World, utility: str | Utility) -> Reward:
    if isinstance(utility, Utility):
        return utility.build(world)
    if not isinstance(utility, str):
        raise InputError(
            f"A utility is a name or a Utility, not {type(utility).__name__}. "
            "Wrap a function of your own in `rewards.private`."
        )
    if utility not in NAMED:
        raise InputError(f"`{utility}` is not a utility. {suggestion(utility, NAMED)}")
    return NAMED[utility](world)
