"""Worlds from Python: a function of the state, a function of the loads, or a noisy simulator."""

import numbers
from collections.abc import Callable, Set
from dataclasses import replace
from typing import Any

import numpy as np

from ....arguments import whole
from ....errors import InputError
from .actions import (
    MAX_ACTIONS,
    Actions,
    agents_of,
    contributions,
    listed_sets,
    own_actions,
    require_one,
    shared_actions,
)
from .loads import LoadWorld
from .rules import Array, Function, Rule, fractions, name_of, python_rule
from .world import World, draw_profiles

CALLS = 20_000


def from_function(
    function: Function,
    *,
    agents: int | None = None,
    actions: Any = None,
    action_sets: Any = None,
    selfish: Function | None = None,
    anonymous: bool = False,
    batched: bool = True,
    name: str | None = None,
    players: int | None = None,
) -> World:
    """A world whose utility is a function of a batch of states, giving one number for each.

    `actions` lists each action's contribution, a number or an array, and a count K stands for
    0 to K - 1. In its place, `action_sets` has such a list for each agent. A batch has shape
    (states, agents) followed by a contribution's shape. `selfish` takes the same batch and gives
    (states, agents). With `batched=False` both take one state. `anonymous` promises that the
    agents' order does not matter, which makes large worlds exact.
    """
    given = _actions(agents_of(agents, players), actions, action_sets)
    world = _world(given, function, selfish, name, batched=batched)
    states = world.states(probes(world))
    values = _steady(world.values, states, world.rule)
    shuffled = np.random.default_rng(0).permutation(states, axis=1)
    if anonymous and not _alike(world.values(shuffled), values, world.rule):
        raise InputError("The world is not anonymous: its value changed with the agents' order.")
    return replace(world, anonymous=anonymous and world.menus is None)


def from_simulator(
    function: Function,
    *,
    agents: int | None = None,
    actions: Any = None,
    action_sets: Any = None,
    selfish: Function | None = None,
    calls: int = CALLS,
    name: str | None = None,
    players: int | None = None,
) -> World:
    """A noisy world: G is the mean of `function(state, seed)` over the seeds.

    The function takes one state, and must take all its randomness from the seed. States that are
    compared get the same seed. `selfish(state, seed)` gives each agent's own payoff. One analysis
    of one utility makes at most `calls` calls. The other arguments are those of `from_function`.
    """
    given = _actions(agents_of(agents, players), actions, action_sets)
    world = _world(given, function, selfish, name, noisy=True)
    states, seeds = world.states(probes(world)[:2]), np.arange(2)
    for rule, shape in ((world.rule, ()), (world.selfish, (world.agents,))):
        twice = [rule(states, shape, seeds=seeds) for _ in range(2) if rule]
        if rule and not _alike(twice[0], twice[1], rule):
            raise InputError(
                f"{rule.name} gave two values for one state and seed. It must take all its "
                "randomness from the seed, as `np.random.default_rng(seed)` does."
            )
    return replace(world, budget=whole("calls", calls, 1, 10**9))


def _actions(agents: int | None, actions: Any, action_sets: Any) -> Actions:
    require_one("actions", actions, action_sets)
    if action_sets is None:
        return shared_actions(agents, contributions("actions", actions))
    return own_actions(agents, listed_sets(action_sets))


def _world(
    given: Actions, function: Function, selfish: Function | None, name: str | None, **kind: bool
) -> World:
    return World(
        name=name or name_of(function, "world"),
        rule=python_rule("The world function", function, **kind),
        selfish=None if selfish is None else python_rule("The selfish function", selfish, **kind),
        **given,
    )


def from_loads(
    function: Function,
    *,
    agents: int | None = None,
    uses: Any = None,
    action_sets: Any = None,
    resources: int | None = None,
    batched: bool = True,
    name: str | None = None,
    players: int | None = None,
) -> World:
    """A world whose utility reads only the loads that the agents put on resources.

    `uses[k][d]` is action k's load on resource d, and a count K stands for K actions that each use
    their own resource. In its place, `action_sets` has such a list for each agent. An action may
    also be a Python set of resources, out of 0 to `resources` - 1.

    The function takes loads of shape (states, resources). It gives G for each state or, for the
    fastest methods, each resource's part of G, from that resource's load alone.
    """
    require_one("uses", uses, action_sets)
    count = agents_of(agents, players)
    if isinstance(uses, numbers.Integral):
        uses = np.eye(whole("uses", uses, 1, MAX_ACTIONS))
    tables = _load_tables([uses] if action_sets is None else listed_sets(action_sets), resources)
    given = shared_actions(count, tables[0]) if action_sets is None else own_actions(count, tables)
    rule = python_rule("The load function", function, batched=batched)
    return load_world(rule, given, name or name_of(function, "world"))


def _load_tables(action_sets: list[Any], resources: int | None) -> list[Array]:
    sets = [a for each in action_sets if np.iterable(each) for a in each if isinstance(a, Set)]
    used = 1 + max((whole("a resource", d, 0) for action in sets for d in action), default=0)
    count = whole("resources", used if resources is None else resources, used, MAX_ACTIONS)

    def table(actions: Any) -> Array:
        if not np.iterable(actions):
            raise InputError(f"An agent's actions must be a list, not {actions!r}.")
        rows = [np.isin(range(count), list(a)) if isinstance(a, Set) else a for a in actions]
        loads = contributions("uses", rows).astype(float)
        if loads.ndim > 2:
            raise InputError("`uses` needs a row for each action and a column for each resource.")
        return loads.reshape(len(loads), -1)

    return list(map(table, action_sets))


def load_world(rule: Rule, given: Actions, name: str) -> LoadWorld:
    world = LoadWorld(
        name=name, rule=rule, anonymous=given["menus"] is None, separable=False, **given
    )
    rng, shape = np.random.default_rng(0), world.actions.shape[1:]
    if world.anonymous:
        tried = rng.multinomial(world.agents, world.uniform[0], _odd_count(world)) @ world.actions
    else:
        tried = world.states(probes(world)).sum(axis=1)
    values = _steady(lambda batch: rule(batch, (), shape), tried, rule)
    world = replace(world, exact_actions=fractions(world.exact_actions))
    if values.ndim == 1:
        return world
    order = rng.random(tried.shape).argsort(axis=0)
    mixed = rule(np.take_along_axis(tried, order, axis=0), shape)
    if not _alike(mixed, np.take_along_axis(values, order, axis=0), rule):
        raise InputError(
            "The load function gives a part for each resource, but a part reads other resources' "
            "loads. Return their sum, one number for each state."
        )
    return replace(world, separable=True)


def _odd_count(world: World) -> int:
    """A batch size unlike any other axis, so that a sum along the wrong one shows."""
    return min({5, 7, 11, 13, 17} - {world.agents, *world.actions.shape}, default=19)


def probes(world: World) -> Array:
    return draw_profiles(world.uniform, _odd_count(world), np.random.default_rng(0))


def _steady(function: Callable[[Array], Array], batch: Array, rule: Rule) -> Array:
    values = function(batch)
    if not _alike(function(batch[:0:-1])[::-1], values[1:], rule):
        raise InputError(
            "The world function gave two values for one state. It must treat each state of a "
            "batch on its own. A random function goes to `from_simulator`, and takes a seed."
        )
    return values


def _alike(first: Array, second: Array, rule: Rule) -> bool:
    share = max(64 * rule.step, 1e-9)
    scale = max(np.abs(second).max(), 1e-3)
    return bool(np.allclose(first, second, rtol=max(share, 1e-6), atol=share * scale))
