"""Worlds from the claim language: an expression, or the definitions of a claim file."""

import numbers
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from ....arguments import exact, whole
from ....errors import InputError
from ....files import StrPath
from ....symbolic.language.claim_file import declared, load
from ....symbolic.language.claims import ClaimFile
from . import inputs
from .actions import (
    MAX_ACTIONS,
    Actions,
    agents_of,
    contributions,
    listed_sets,
    own_actions,
    shared_actions,
)
from .formulas import Setting, is_symmetric, rule_of, setting_of
from .from_functions import load_world, probes
from .rules import Array, Rule, fractions
from .world import World

_NUMBER = re.compile(r"[-+*/().\d\seEN]+")


def from_formula(
    source: ClaimFile | StrPath,
    *,
    agents: int | None = None,
    actions: Any = None,
    parameters: Mapping[str, Any] | None = None,
    resources: int | None = None,
    action_sets: Any = None,
    players: int | None = None,
) -> World:
    """A world in the claim language: an expression in the profile `a`, or a claim file.

    A file defines the world utility `W(a)`, and perhaps selfish payoffs `U(i, a)`. Or it defines
    `phi(x)` or `phi(r, x)`, the worth of resource r at load x, and perhaps `uses(k, r)`. The
    resources are the actions, or 0 to `resources` - 1. `actions` goes with an expression.
    `action_sets` lists, for each agent, those of the actions that it has.
    """
    parameters, agents = parameters or {}, agents_of(agents, players)
    if action_sets is not None:
        action_sets = [_numbers(each) for each in listed_sets(action_sets)]
        agents = agents or len(action_sets)
    if isinstance(source, str) and not source.endswith(".toml"):
        if actions is None and action_sets is not None:
            actions = sorted(set().union(*action_sets))
        source = _file_of(source, actions, parameters)
    elif actions is not None:
        raise InputError("A claim file lists its own `actions`.")
    file = source if isinstance(source, ClaimFile) else load(source)
    if not isinstance(file.actions, tuple):
        raise InputError(f"{file.name}: a world needs a finite list of `actions`.")
    setting = setting_of(file, agents, parameters)
    exact_actions = np.array(file.actions, object)
    menus = action_sets and [_places(each, file.actions) for each in action_sets]
    name = file.title or file.name
    if "W" not in file.definitions and "phi" in file.definitions:
        return _resource_formula(setting, exact_actions, menus, resources, name)
    if "W" not in file.definitions:
        raise InputError(
            f'{file.name}: a world needs "W(a)" = "..." under [define], or "phi(x)" = "..." for '
            "the worth of a resource at load x."
        )
    if resources is not None:
        raise InputError("`resources` goes with a file that defines `phi`, and not `W`.")
    source_of_value = setting.formula("W", ["vector"])
    given = _actions(setting.agents, exact_actions, menus)
    world = World(
        name=name,
        rule=rule_of(source_of_value),
        selfish=payoff_rule(setting, "U") if "U" in file.definitions else None,
        anonymous=given["menus"] is None and is_symmetric(source_of_value),
        **given,
    )
    world.played(probes(world))
    return world


def _numbers(actions: Any) -> list[Fraction]:
    listed = actions if np.iterable(actions) else contributions("action_sets", actions)
    return [exact("an action", action) for action in listed]


def _places(own: list[Fraction], actions: tuple[Fraction, ...]) -> list[int]:
    for action in set(own) - set(actions):
        raise InputError(f"`action_sets` has {action}, which is not one of the `actions`.")
    return [actions.index(action) for action in own]


def _actions(agents: int, exactly: Array, menus: list[list[int]] | None) -> Actions:
    """Who may do what, given the exact contributions and each agent's rows of them."""
    chosen = (
        own_actions(agents, menus) if menus else shared_actions(agents, np.arange(len(exactly)))
    )
    exactly = exactly[chosen["actions"]]
    floats = inputs.array("actions", exactly)
    if not menus:
        shared_actions(agents, floats[:1])  # Refuses a state that is too large.
    return {**chosen, "actions": floats, "exact_actions": exactly}


def payoff_rule(setting: Setting, name: str) -> Rule:
    return rule_of(setting.formula(name, ["player", "vector"]), column=np.arange(setting.agents))


def _resource_formula(
    setting: Setting, actions: Array, menus: list[list[int]] | None, count: int | None, name: str
) -> World:
    resources = actions
    if count is not None:
        resources = fractions(np.arange(whole("resources", count, 1, MAX_ACTIONS)).astype(object))
    pairs = np.repeat(actions, len(resources)), np.tile(resources, len(actions))
    if "uses" in setting.file.definitions:
        uses = setting.formula("uses", ["real", "real"])(*pairs)
    else:
        uses = (pairs[0] == pairs[1]).astype(int).astype(object)
    if not all(isinstance(load, int | Fraction) for load in uses):
        raise InputError(f"{setting.file.name}: `uses` must give rational numbers.")
    named = len(setting.file.definitions["phi"].parameters) > 1
    worth = setting.formula("phi", ["real"] * (1 + named))
    rule = rule_of(worth, column=resources if named else None, whole_rows=False)
    loads = fractions(uses).reshape(len(actions), -1)
    return load_world(rule, _actions(setting.agents, loads, menus), name)


def _file_of(expression: str, actions: Any, parameters: Mapping[str, Any]) -> ClaimFile:
    def sort(name: str, value: Any) -> str:
        if isinstance(value, numbers.Number) or (
            isinstance(value, str) and _NUMBER.fullmatch(value)
        ):
            return "real"
        if re.search(rf"\b{re.escape(name)}\s*\(", expression):
            return "function(player)"
        listed = isinstance(value, list | tuple | np.ndarray) and not any(
            map(np.iterable, value[:1])
        )
        return "vector" if listed else "graph"

    actions = 2 if actions is None else actions
    listed = actions if np.iterable(actions) else contributions("actions", actions)
    variables = {name: sort(name, value) for name, value in parameters.items()}
    title = " ".join(expression.split())
    return declared(variables, {"W(a)": expression}, listed, name="the formula", title=title)
