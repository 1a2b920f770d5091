"""The agents and their actions, as the constructors of worlds take them."""

import numbers
from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

import numpy as np

from ....arguments import whole
from ....errors import InputError, TooLargeError
from . import inputs
from .rules import Array, as_printed

MAX_AGENTS = 10**6
MAX_ACTIONS = 1000
MAX_STATE = 5 * 10**7


class Actions(TypedDict):
    """The fields of a world that say who may do what."""

    sizes: Array
    actions: Array
    exact_actions: Array
    menus: Array | None


def agents_of(agents: Any, players: Any) -> int | None:
    """The number of agents, under either of its names."""
    if agents is not None and players is not None:
        raise InputError("`agents` and `players` are two names for one thing. Give one.")
    given = players if agents is None else agents
    return None if given is None else whole("agents", given, 1, MAX_AGENTS)


def contributions(name: str, given: Any) -> Array:
    """Each action's contribution. A count K stands for 0 to K - 1."""
    if isinstance(given, numbers.Integral):
        return np.arange(whole(name, given, 1, MAX_ACTIONS))
    listed = inputs.array(name, given)
    if not listed.ndim:
        raise InputError(f"`{name}` must be a count, or have an entry for each action.")
    whole("the number of actions", len(listed), 1, MAX_ACTIONS)
    return listed


def shared_actions(agents: int | None, actions: Array) -> Actions:
    if agents is None:
        raise InputError("Say how many agents there are, with --agents N or `agents=N`.")
    _require_room(agents * max(len(actions), actions[0].size))
    return _fields(np.full(agents, len(actions)), actions, None)


def listed_sets(action_sets: Any) -> list[Any]:
    if not isinstance(action_sets, Sequence | np.ndarray) or not len(action_sets):
        raise InputError("`action_sets` must be a list, with the actions of each agent.")
    return list(action_sets)


def own_actions(agents: int | None, action_sets: Iterable[Any]) -> Actions:
    sets = [contributions(f"action_sets[{i}]", each) for i, each in enumerate(action_sets)]
    if agents not in (None, len(sets)):
        raise InputError(f"`action_sets` has {len(sets)} entries, for {agents} agents.")
    if len(shapes := {each.shape[1:] for each in sets}) > 1:
        raise InputError(f"All actions must have one shape, and these have {sorted(shapes)}.")
    if all(np.array_equal(each, sets[0]) for each in sets):
        return shared_actions(len(sets), sets[0])
    sizes = np.array([len(each) for each in sets])
    _require_room(len(sets) * sizes.max() * sets[0][0].size)
    actions, rows = np.unique(np.concatenate(sets), axis=0, return_inverse=True)
    own = np.minimum(np.arange(sizes.max()), sizes[:, None] - 1)
    return _fields(sizes, actions, rows.ravel()[(np.cumsum(sizes) - sizes)[:, None] + own])


def require_one(name: str, shared: Any, action_sets: Any) -> None:
    if (shared is None) == (action_sets is None):
        raise InputError(f"Give either `{name}`, which all the agents share, or `action_sets`.")


def _fields(sizes: Array, actions: Array, menus: Array | None) -> Actions:
    exact = actions.astype(object) if actions.dtype.kind == "i" else as_printed(actions)
    return Actions(sizes=sizes, actions=actions, exact_actions=exact, menus=menus)


def _require_room(entries: int) -> None:
    if entries > MAX_STATE:
        raise TooLargeError(
            f"Agents times actions, or times resources, is limited to {MAX_STATE:,}."
        )
