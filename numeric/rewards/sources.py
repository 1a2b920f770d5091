"""Worlds from a Python function, from loads, from a table and from a claim file."""

import json
import numbers
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from ...errors import InputError, TooLargeError
from ...files import StrPath, read_text
from ...symbolic.language.claim_file import declared, load
from ...symbolic.language.claims import ClaimFile
from ...symbolic.language.numbers import rational
from . import inputs
from .formulas import Setting, is_symmetric, rule_of, setting_of
from .loads import LoadWorld
from .rules import Array, Rule, fractions
from .worlds import World, draw_profiles

MAX_AGENTS = 10**6
MAX_ACTIONS = 1000
MAX_STATE = 5 * 10**7
MAX_TABLE_BYTES = 50 * 2**20

_NUMBER = re.compile(r"[-+*/().\d\seEN]+")

Function = Callable[[Array], Any]


def from_function(
    function: Function,
    *,
    agents: int,
    actions: Any,
    selfish: Function | None = None,
    anonymous: bool = False,
    name: str | None = None,
) -> World:
    """A world whose utility is a function of a batch of states, giving one number for each.

    `actions` lists each action's contribution, a number or an array, and a count K stands for
    0 to K - 1. A batch has shape (states, agents) followed by a contribution's shape. `selfish`
    takes the same batch and gives (states, agents). `anonymous` promises that the agents' order
    does not matter, which makes large worlds exact.
    """
    contributions = _contributions("actions", actions)
    world = World(
        name=name or name_of(function, "world"),
        sizes=_sizes(agents, contributions),
        actions=contributions,
        exact_actions=_exact(contributions),
        rule=python_rule("The world function", function),
        selfish=None if selfish is None else python_rule("The selfish function", selfish),
        anonymous=anonymous,
    )
    states = contributions[_probes(world)]
    values = _steady(world.values, states)
    shuffled = np.random.default_rng(0).permutation(states, axis=1)
    if anonymous and not _alike(world.values(shuffled), values):
        raise InputError("The world is not anonymous: its value changed with the agents' order.")
    return world


def from_loads(function: Function, *, agents: int, uses: Any, name: str | None = None) -> World:
    """An anonymous world, whose utility reads only the loads that the agents put on resources.

    `uses[k][d]` is action k's load on resource d, and a count K stands for K actions that each use
    their own resource. The function takes loads of shape (states, resources). It gives G for each
    state or, for the fastest methods, each resource's part of G, from that resource's load alone.
    """
    if isinstance(uses, numbers.Integral):
        uses = np.eye(inputs.whole("uses", uses, 1, MAX_ACTIONS))
    table = _contributions("uses", uses).astype(float)
    if table.ndim > 2:
        raise InputError("`uses` needs a row for each action and a column for each resource.")
    name = name or name_of(function, "world")
    table = table.reshape(len(table), -1)
    return _load_world(python_rule("The load function", function), agents, fractions(table), name)


def _load_world(rule: Rule, agents: int, uses: Array, name: str) -> LoadWorld:
    table = uses.astype(float)
    world = LoadWorld(
        name=name,
        sizes=_sizes(agents, table),
        actions=table,
        exact_actions=uses,
        rule=rule,
        anonymous=True,
        separable=False,
    )
    rng = np.random.default_rng(0)
    tried = rng.multinomial(world.agents, world.uniform[0], _odd_count(world)) @ table
    values = _steady(lambda batch: rule(batch, (), table.shape[1:]), tried)
    if values.ndim == 1:
        return world
    order = rng.random(tried.shape).argsort(axis=0)
    mixed = rule(np.take_along_axis(tried, order, axis=0), table.shape[1:])
    if not _alike(mixed, np.take_along_axis(values, order, axis=0)):
        raise InputError(
            "The load function gives a part for each resource, but a part reads other resources' "
            "loads. Return their sum, one number for each state."
        )
    return replace(world, separable=True)


def from_table(table: Any, *, selfish: Any = None, name: str = "table") -> World:
    """A world whose utility is `table[a_0][a_1]...`: an array, nested lists or a .json file.

    `selfish[i]` is agent i's own table; a file gives both as {"world": ..., "selfish": ...}.
    A decimal is exact: 0.1 is 1/10.
    """
    if isinstance(table, str | os.PathLike):
        name, table = str(table), _read_table(table)
    if isinstance(table, Mapping) and "world" in table and table.keys() <= {"world", "selfish"}:
        table, selfish = table["world"], table.get("selfish", selfish)
    entries, floats = _entries(name, table)
    if not floats.ndim:
        raise InputError(f"`{name}` needs an axis for each agent, such as [[2, 0], [0, 1]].")
    choices = inputs.whole("the number of actions", max(floats.shape), 1, MAX_ACTIONS)
    own = None
    if selfish is not None:
        tables = _entries("selfish", selfish)
        if tables[0].shape != (floats.ndim, *floats.shape):
            raise InputError(f"`selfish` needs a table of shape {floats.shape} for each agent.")
        own = _table_rule(
            np.moveaxis(tables[0], 0, -1), np.moveaxis(tables[1], 0, -1), floats.shape
        )
    return World(
        name=name,
        sizes=np.array(floats.shape),
        actions=np.arange(choices),
        exact_actions=_exact(np.arange(choices)),
        rule=_table_rule(entries, floats, floats.shape),
        selfish=own,
        tabulated=True,
    )


def _read_table(path: StrPath) -> Any:
    try:
        return json.loads(read_text(path, max_bytes=MAX_TABLE_BYTES), parse_float=rational)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path}: this is not a JSON table like [[2, 0], [0, 1]]: {error}."
        ) from None


def _entries(name: str, table: Any) -> tuple[Array, Array]:
    """A table's numbers as they were given, and as floats."""
    if isinstance(table, np.ndarray) and table.dtype != object:
        return table.copy(), inputs.array(name, table).astype(float)
    try:
        entries = np.array(table, object)
        flat = entries.reshape(-1)
        flat[:] = [inputs.exact(name, x) if isinstance(x, str) else x for x in flat]
    except InputError:
        raise
    except ValueError:
        raise InputError(f"`{name}` must be numbers, in rows of equal length.") from None
    return entries, inputs.array(name, entries)


def _table_rule(entries: Array, floats: Array, shape: tuple[int, ...]) -> Rule:
    read: Any = np.frompyfunc(lambda x: inputs.exact("table", x), 1, 1)

    def place(states: Array) -> tuple[Array, ...]:
        # An action that an agent lacks is asked for only with weight 0.
        return tuple(np.minimum(states.astype(int), np.array(shape) - 1).T)

    return Rule("The table", lambda s: floats[place(s)], lambda s: read(entries[place(s)]))


def from_formula(
    source: ClaimFile | StrPath,
    *,
    agents: int | None = None,
    actions: Any = None,
    parameters: Mapping[str, Any] | None = None,
    resources: int | None = None,
) -> World:
    """A world in the claim language: an expression in the profile `a`, or a claim file.

    A file defines the world utility `W(a)`, and perhaps selfish payoffs `U(i, a)`. Or it defines
    `phi(x)` or `phi(r, x)`, the worth of resource r at load x, and perhaps `uses(k, r)`. The
    resources are the actions, or 0 to `resources` - 1. `actions` goes with an expression.
    """
    parameters = parameters or {}
    if isinstance(source, str) and not source.endswith(".toml"):
        source = _file_of(source, actions, parameters)
    elif actions is not None:
        raise InputError("A claim file lists its own `actions`.")
    file = source if isinstance(source, ClaimFile) else load(source)
    if file.actions is None:
        raise InputError(f"{file.name}: a world needs a finite list of `actions`.")
    if agents is not None:
        inputs.whole("agents", agents, 1, MAX_AGENTS)
    setting = setting_of(file, agents, parameters)
    exact_actions = np.array(file.actions, object)
    name = file.title or file.name
    if "W" not in file.definitions and "phi" in file.definitions:
        return _resource_formula(setting, exact_actions, resources, name)
    if "W" not in file.definitions:
        raise InputError(
            f'{file.name}: a world needs "W(a)" = "..." under [define], or "phi(x)" = "..." for '
            "the worth of a resource at load x."
        )
    if resources is not None:
        raise InputError("`resources` goes with a file that defines `phi`, and not `W`.")
    source_of_value = setting.formula("W", ["vector"])
    contributions = inputs.array("actions", exact_actions)
    world = World(
        name=name,
        sizes=_sizes(setting.agents, contributions),
        actions=contributions,
        exact_actions=exact_actions,
        rule=rule_of(source_of_value),
        selfish=payoff_rule(setting, "U") if "U" in file.definitions else None,
        anonymous=is_symmetric(source_of_value),
    )
    world.played(_probes(world))
    return world


def payoff_rule(setting: Setting, name: str) -> Rule:
    return rule_of(setting.formula(name, ["player", "vector"]), column=np.arange(setting.agents))


def _resource_formula(setting: Setting, actions: Array, count: int | None, name: str) -> World:
    resources = actions
    if count is not None:
        resources = fractions(_exact(np.arange(inputs.whole("resources", count, 1, MAX_ACTIONS))))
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
    return _load_world(rule, setting.agents, fractions(uses).reshape(len(actions), -1), name)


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
    listed = actions if np.iterable(actions) else _contributions("actions", actions)
    variables = {name: sort(name, value) for name, value in parameters.items()}
    title = " ".join(expression.split())
    return declared(variables, {"W(a)": expression}, listed, name="the formula", title=title)


def name_of(function: Function, default: str) -> str:
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else default


def python_rule(name: str, function: Function) -> Rule:
    if not callable(function):
        raise InputError(f"{name} must be callable, not {type(function).__name__}.")
    return Rule(name, function)


def _contributions(name: str, given: Any) -> Array:
    if isinstance(given, numbers.Integral):
        return np.arange(inputs.whole(name, given, 1, MAX_ACTIONS))
    contributions = inputs.array(name, given)
    if not contributions.ndim:
        raise InputError(f"`{name}` must be a count, or have an entry for each action.")
    inputs.whole("the number of actions", len(contributions), 1, MAX_ACTIONS)
    return contributions


def _exact(contributions: Array) -> Array:
    whole = contributions.dtype.kind == "i"
    return contributions.astype(object) if whole else fractions(contributions)


def _sizes(agents: int, contributions: Array) -> Array:
    count = inputs.whole("agents", agents, 1, MAX_AGENTS)
    if count * max(len(contributions), contributions[0].size) > MAX_STATE:
        raise TooLargeError(
            f"Agents times actions, or times resources, is limited to {MAX_STATE:,}."
        )
    return np.full(count, len(contributions))


def _odd_count(world: World) -> int:
    """A batch size unlike any other axis, so that a sum along the wrong one shows."""
    return min({5, 7, 11, 13, 17} - {world.agents, *world.actions.shape}, default=19)


def _probes(world: World) -> Array:
    return draw_profiles(world.uniform, _odd_count(world), np.random.default_rng(0))


def _steady(function: Callable[[Array], Array], batch: Array) -> Array:
    values = function(batch)
    if not _alike(function(batch[:0:-1])[::-1], values[1:]):
        raise InputError(
            "The world function gave two values for one state. It must not be random, and must "
            "treat each state of a batch on its own."
        )
    return values


def _alike(first: Array, second: Array) -> bool:
    return bool(np.allclose(first, second, rtol=1e-6, atol=1e-9 * max(np.abs(second).max(), 1e-3)))
