"""The Shapley value: an agent's mean marginal contribution over the orders of arrival.

    sum over the sets S of other agents of  [G(S and the agent) - G(S)] / (N C(N - 1, |S|))

Those outside a set are absent. Where agents are interchangeable, a set matters only by its counts.
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from ....errors import InputError, TooLargeError
from ..worlds.loads import LoadWorld, shared
from ..worlds.rules import Array
from ..worlds.seats import CrowdSeats, ProfileSeats
from ..worlds.world import World, batches, branches
from .payments import Pay, Reward

MAX_LISTED_AGENTS = 10
MAX_COUNTED_WORK = 1 << 25
ORDERS = 16
MAX_SAMPLED_AGENTS = 1000


def shapley(world: World) -> Reward:
    if world.absent is None:
        raise InputError(
            "The Shapley value needs to know which action is absence. Name it with --absent K, "
            "or `absent=K`."
        )
    if isinstance(world, LoadWorld) and world.separable and np.isin(world.actions, (0, 1)).all():
        return _equal_shares(world)
    if world.anonymous:
        present = int(_present(world).sum()) or 1
        sets = math.prod((world.agents - 1 + k) // present + 1 for k in range(present))
        if sets * world.crowd_width <= MAX_COUNTED_WORK:
            return _exact(_over_counts, by_resource=False, cost=2 * sets)
    if world.agents <= MAX_LISTED_AGENTS:
        return _exact(_over_sets, impersonal=False, cost=2**world.agents)
    return _sampled(world)


def _exact(total: Callable[..., Array], **traits: Any) -> Reward:
    def pay(joined: Callable[[Array, Array], Array]) -> Pay:
        return lambda seats, _: total(seats, joined)

    # Each of the many terms and chances adds its own rounding.
    terms = pay(lambda inside, outside: 64 * (np.abs(inside) + np.abs(outside)))
    return Reward("shapley", pay(np.subtract), terms=terms, **traits)


def _equal_shares(world: LoadWorld) -> Reward:
    """A resource's users are interchangeable, so they share equally what they add to it."""

    def sizes(loads: Array, own: Array) -> Array:
        return own * (np.abs(world.parts(loads)) + np.abs(world.parts(loads[:1] * 0)))

    return Reward(
        "shapley",
        lambda seats, _: shared(seats, partial(world.portions, net=True)),
        cost=2,
        terms=lambda seats, _: shared(seats, sizes),
    )


def _chances(agents: int, exact: bool) -> Array:
    """For each s, the chance that exactly a given s of the others arrive first."""
    chances = [Fraction(1, agents * math.comb(agents - 1, s)) for s in range(agents)]
    return np.array(chances, object if exact else float)


def _sets(agents: int) -> Array:
    """Every set of agents. Agent i is the bit of weight 2^(N - 1 - i) in a set's place."""
    return np.array(list(itertools.product((False, True), repeat=agents)))


def _over_sets(seats: ProfileSeats, joined: Callable[[Array, Array], Array]) -> Array:
    agents = seats.world.agents
    sets, chances = _sets(agents), _chances(agents, seats.exact)
    paid = np.zeros(seats.agents.shape, chances.dtype)
    for part in batches(len(paid), len(sets) // 8 + 1):
        some = seats[part]
        values = np.stack([some.keeping(present[None]) for present in sets], axis=1)
        for agent in np.unique(some.agents).tolist():
            rows, columns = np.nonzero(some.agents == agent)
            inside, outside = sets[:, agent], ~sets[:, agent]
            gains = joined(values[rows][:, inside], values[rows][:, outside])
            paid[part][rows, columns] = gains @ chances[sets[outside].sum(axis=1)]
    return paid


def _present(world: World) -> Array:
    """Which actions differ from absence."""
    return world.actions.reshape(world.choices, -1).any(axis=1)


def _over_counts(
    seats: CrowdSeats | ProfileSeats, joined: Callable[[Array, Array], Array]
) -> Array:
    world = seats.world
    if isinstance(seats, ProfileSeats):
        everyone = CrowdSeats.of_all(world, seats.profiles, seats.exact)
        return np.take_along_axis(_over_counts(everyone, joined), seats.agents, axis=1)
    nothing = world.actions[:1] * 0
    with_absence = replace(
        world,
        actions=np.concatenate([world.actions, nothing]),
        exact_actions=np.concatenate([world.exact_actions, world.exact_actions[:1] * 0]),
    )
    # Those whose action is absence change nobody's value, so the orders leave them out.
    cases, places = np.unique(
        np.column_stack([seats.others * _present(world), seats.own]), axis=0, return_inverse=True
    )
    actions, paid = with_absence.contributions(seats.exact), []
    for part in batches(len(cases), int((cases[:, :-1] + 1).prod(axis=1).max())):
        others, own = cases[part, :-1], cases[part, -1]
        whose, earlier, chances = _earlier(others, seats.exact)
        counts = np.column_stack([earlier, world.agents - 1 - earlier.sum(axis=1)])
        asked, where = _distinct(np.column_stack([counts, own[whose]]))
        inside, outside = (
            with_absence.among(asked[:, :-1], actions[rows])
            for rows in (asked[:, -1], np.full(len(asked), -1))
        )
        starts = np.searchsorted(whose, np.arange(len(own)))
        paid.append(np.add.reduceat(joined(inside, outside)[where] * chances, starts))
    return np.concatenate(paid)[places.ravel()][seats.kinds]


def _distinct(rows: Array) -> tuple[Array, Array]:
    """The distinct rows of counts, and each row's place among them."""
    keys = np.zeros(len(rows), np.int64)
    for column in rows.T:
        if keys.max() > 2**40:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * (column.max() + 1) + column
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first], places


def _earlier(others: Array, exact: bool) -> tuple[Array, Array, Array]:
    """For each row of counts, the counts that may arrive before the agent, with their chances."""
    whose, earlier = np.arange(len(others)), np.zeros((len(others), 0), int)
    for column in others.T:
        parents, taken = branches(column[whose])
        whose, earlier = whose[parents], np.column_stack([earlier[parents], taken])
    crowd, first = others.sum(axis=1)[whose], earlier.sum(axis=1)
    if exact:
        comb: Any = np.frompyfunc(math.comb, 2, 1)
        ways = comb(others[whose], earlier).prod(axis=1) * Fraction(1)
        return whose, earlier, ways / (comb(crowd, first) * (crowd + 1).astype(object))
    logs = np.array([math.lgamma(n + 1) for n in range(crowd.max() + 1)])

    def log_comb(n: Array, k: Array) -> Array:
        return logs[n] - logs[k] - logs[n - k]

    ways = log_comb(others[whose], earlier).sum(axis=1)
    return whose, earlier, np.exp(ways - log_comb(crowd, first)) / (crowd + 1)


def _sampled(world: World) -> Reward:
    if world.agents > MAX_SAMPLED_AGENTS:
        raise TooLargeError(
            f"The Shapley value here takes {ORDERS} evaluations an agent, and is limited "
            f"to {MAX_SAMPLED_AGENTS:,} agents. `wl0` is its term for the last to arrive."
        )
    rng = np.random.default_rng(0)
    ranks = [rng.permutation(world.agents) for _ in range(ORDERS // 2)]
    ranks += [-rank for rank in ranks]

    def pay(seats: ProfileSeats, _: Array) -> Array:
        return np.mean([_on_arrival(seats, rank) for rank in ranks], axis=0)

    name = f"shapley ({ORDERS} fixed orders)"
    return Reward(name, pay, impersonal=False, cost=2 * ORDERS, approximate=True)


def _on_arrival(seats: ProfileSeats, rank: Array) -> Array:
    columns = [
        seats.keeping(rank <= own[:, None]) - seats.keeping(rank < own[:, None])
        for own in rank[seats.agents.T]
    ]
    return np.stack(columns, axis=1)
