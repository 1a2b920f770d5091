"""Worlds from the claim language: an expression, or the definitions of a claim file."""

import numbers
import re
from collections.abc import Iterable, Mapping, Sized
from fractions import Fraction
from typing import Any

import numpy as np

from ....arguments import whole
from ....errors import InputError
from ....files import StrPath
from ....symbolic.language.claim_file import declared, load
from ....symbolic.language.claims import ClaimFile
from ...games.actions import one_set, sets_for
from ...games.parameters import sort_of
from . import inputs
from .actions import (
    MAX_ACTIONS,
    Actions,
    agents_of,
    listed_sets,
    own_actions,
    require_one,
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
    resources are the actions, or 0 to `resources` - 1. `actions` takes the forms that a
    game's do. With a list for each agent it may be called `action_sets`, and picks from a file's.
    """
    parameters, agents = parameters or {}, agents_of(agents, players)
    if action_sets is not None:
        require_one("actions", actions, action_sets)
        actions = [one_set(each) for each in listed_sets(action_sets)]
    sets = None if actions is None else _sets(agents, actions)
    agents = len(sets) if sets and (len(sets) > 1 or action_sets is not None) else agents
    if isinstance(source, str) and not source.endswith(".toml"):
        every = (0, 1) if sets is None else dict.fromkeys(x for own in sets for x in own)
        source = _file_of(source, every, parameters)
    file = source if isinstance(source, ClaimFile) else load(source)
    if file.indices:
        raise InputError(f"{file.name}: a world takes no [indices]. Use `phi` for its resources.")
    if not isinstance(file.actions, tuple):
        raise InputError(f"{file.name}: a world needs a finite list of `actions`.")
    setting = setting_of(file, agents, parameters)
    exact_actions = np.array(file.actions, object)
    menus = None
    if sets and any(own != file.actions for own in sets):
        menus = [_places(each, file.actions) for each in sets] * (setting.agents // len(sets))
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


def _sets(agents: int | None, actions: Any) -> list[tuple[Any, ...]]:
    """One for each agent, or one for all."""
    listed = actions.split(";") if isinstance(actions, str) else actions
    sets = sets_for(range(agents or (len(listed) if isinstance(listed, Sized) else 0)), actions)
    finite = [own for own in sets if isinstance(own, tuple)]
    if len(finite) < len(sets):
        raise InputError("A world needs a finite list of `actions`.")
    whole("the number of actions", max(map(len, finite)), 1, MAX_ACTIONS)
    return finite


def _places(own: tuple[Any, ...], actions: tuple[Fraction, ...]) -> list[int]:
    for action in set(own) - set(actions):
        raise InputError(f"{action} is not one of the file's `actions`.")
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


def _sort(name: str, value: Any, expression: str) -> str:
    """As in a game's formula, except that a world may be given graphs too."""
    is_number = isinstance(value, numbers.Number) or (
        isinstance(value, str) and _NUMBER.fullmatch(value)
    )
    is_flat = isinstance(value, list | tuple | np.ndarray) and not any(map(np.iterable, value[:1]))
    is_indexed = re.search(rf"\b{re.escape(name)}\s*[(\[]", expression)
    if is_number or is_flat or is_indexed or isinstance(value, dict):
        return sort_of(name, value, expression)
    return "graph"


def _file_of(expression: str, actions: Iterable[Any], parameters: Mapping[str, Any]) -> ClaimFile:
    variables = {name: _sort(name, value, expression) for name, value in parameters.items()}
    title = " ".join(expression.split())
    return declared(variables, {"W(a)": expression}, actions, name="the formula", title=title)
