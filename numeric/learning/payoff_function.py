"""A game whose payoffs are asked for one at a time, since no table could hold them."""

import math
import numbers
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, singledispatch
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arguments import whole
from ...errors import InputError
from ..games.factors import Indices
from ..games.game import Game

_MAX_PLAYERS = 10**6


@dataclass(frozen=True, eq=False)
class Roster:
    """Who plays, and the labels of each player's actions."""

    players: Sequence[Hashable]
    actions: Sequence[tuple[Hashable, ...]]

    @cached_property
    def sizes(self) -> Indices:
        return np.array([len(actions) for actions in self.actions], np.int64)

    def labelled(self, profile: ArrayLike) -> dict[Hashable, Hashable]:
        played = zip(self.players, self.actions, np.asarray(profile).tolist(), strict=True)
        return {player: actions[action] for player, actions, action in played}


type Players = Game | Roster


@dataclass(frozen=True, eq=False)
class PayoffFunction(Roster):
    """Players and actions are passed by their numbers, from 0."""

    options: Callable[[int, Indices, Indices], ArrayLike]
    """From a player, a profile and some of the player's actions, to what each would pay."""
    welfare: Callable[[Indices], float] | None = None


@singledispatch
def payoff_function_of(source: Any, utility: Any) -> PayoffFunction | None:
    """The payoffs in a world under a utility, or None. `numeric.rewards` registers its worlds."""
    return None


def from_function(
    payoff: Callable[[Any, Any], Any],
    players: Any,
    actions: Any,
    welfare: Callable[[Any], Any] | None,
) -> PayoffFunction:
    """`payoff(i, a)` and `welfare(a)` take labels. `a` is a tuple, or a dict by name."""
    if not (welfare is None or callable(welfare)):
        raise InputError("With a payoff function, the welfare is a function of the profile.")
    roster = _roster(players, actions)
    numbered = isinstance(roster.players, range)

    def shown(profile: Indices) -> Any:
        labelled = roster.labelled(profile)
        return tuple(labelled.values()) if numbered else labelled

    def options(player: int, profile: Indices, tried: Indices) -> list[float]:
        name, others, values = roster.players[player], shown(profile), []
        for number in tried.tolist():
            action = roster.actions[player][number]
            if numbered:
                played = (*others[:player], action, *others[player + 1 :])
            else:
                played = others | {name: action}
            values.append(_finite(payoff(name, played), "The payoff", played))
        return values

    def total(profile: Indices) -> float:
        assert welfare is not None
        return _finite(welfare(played := shown(profile)), "The welfare", played)

    return PayoffFunction(roster.players, roster.actions, options, welfare and total)


def _finite(value: Any, what: str, profile: Any) -> float:
    if not (hasattr(value, "__float__") and getattr(value, "ndim", 0) == 0):
        raise InputError(f"{what} must be one number, and is {value!r} at {profile!r:.200}.")
    if not math.isfinite(number := float(value)):
        raise InputError(f"{what} must be finite, and is {number} at {profile!r:.200}.")
    return number


def _roster(players: Any, actions: Any) -> Roster:
    """`actions` is a mapping by player, a list for each player, or with `players` one for all."""
    if isinstance(actions, Mapping):
        players = list(actions) if players is None else players
    elif actions is None:
        actions = (0, 1)
    elif isinstance(actions, numbers.Integral):
        actions = range(whole("The number of actions", actions, 1, _MAX_PLAYERS))
    elif isinstance(actions, str) or not np.iterable(actions):
        raise InputError(f"The actions are a list, such as [0, 1, 2], not {actions!r}.")
    else:
        actions = list(actions)
    # A tuple may be one action, such as a position. Any other collection is a player's actions.
    by_player = isinstance(actions, Mapping) or all(
        isinstance(each, list | range | set | np.ndarray)
        or (players is None and isinstance(each, tuple))
        for each in actions
    )
    if players is None and not by_player:
        raise InputError("Say how many play, with players=N, or give a list of actions for each.")
    if players is None or isinstance(players, numbers.Number | str):
        labels = range(whole("players", players or len(actions), 1, _MAX_PLAYERS))
    else:
        labels = tuple(players)
    if len(set(labels)) < len(labels) or not labels:
        raise InputError("The players need distinct labels, and there must be one at least.")
    if tuple(labels) == tuple(range(len(labels))):
        labels = range(len(labels))
    if not by_player:
        return Roster(labels, (_labels(actions),) * len(labels))
    if len(actions) != len(labels) or (isinstance(actions, Mapping) and {*actions} != {*labels}):
        raise InputError(f"Give one list of actions for each of the {len(labels):,} players.")
    lists = [actions[player] for player in labels] if isinstance(actions, Mapping) else actions
    return Roster(labels, tuple(map(_labels, lists)))


def _labels(actions: Any) -> tuple[Hashable, ...]:
    if isinstance(actions, set):
        actions = sorted(actions, key=repr)
    listed = actions.tolist() if isinstance(actions, np.ndarray) else actions
    labels = tuple(tuple(each) if isinstance(each, list) else each for each in listed)
    if not labels or len(set(labels)) < len(labels):
        raise InputError(f"A player needs one or more distinct actions, not {listed!r:.200}.")
    return labels
