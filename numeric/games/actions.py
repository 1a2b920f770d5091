"""The actions of a payoff's players: one set for all, or one for each."""

import numbers
import os
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from ...arguments import exact, whole
from ...errors import InputError
from ...symbolic.language.actions import Interval, read_actions
from ...symbolic.language.names import within
from .building.scalars import simplest
from .factors import Indices
lazy from .table_files import read_actions as read_action_file

MAX_ACTIONS = 100_000

type ActionSet = tuple[Any, ...] | Interval | None
"""Distinct numbers, an interval, or None for all real numbers."""

_INTERVAL = re.compile(r"\s*(real|[\[(][^,;\[\]()]+,[^,;\[\]()]+[\])])\s*")


@dataclass(frozen=True, eq=False)
class Menus:
    """Finite actions. A short menu is filled up with its first action, to the longest's length."""

    actions: Sequence[Any]
    """All that anyone can play."""
    choices: Indices | None = None
    """Shape (N, q): each player's actions, as places in `actions`. None if all have them all."""
    sizes: Indices | None = None

    @staticmethod
    def of(sets: Sequence[Any]) -> Menus:
        """From one list of numbers for each player, or one for all."""
        if all(own == sets[0] for own in sets):
            return Menus(sets[0])
        actions = tuple(sorted({action for own in sets for action in own}))
        places, width = {action: k for k, action in enumerate(actions)}, max(map(len, sets))
        choices = [[places[x] for x in (*own, *[own[0]] * (width - len(own)))] for own in sets]
        return Menus(actions, np.array(choices), np.array(list(map(len, sets))))

    @property
    def width(self) -> int:
        return len(self.actions) if self.choices is None else self.choices.shape[1]

    def of_each(self, count: int) -> Sequence[tuple[Any, ...]]:
        if self.choices is None or self.sizes is None:
            return (tuple(self.actions),) * count
        rows = zip(self.choices.tolist(), self.sizes.tolist(), strict=True)
        return [tuple(self.actions[k] for k in row[:size]) for row, size in rows]


def one_set(given: Any) -> ActionSet:
    """From numbers or the text of an interval. A count K stands for 0 to K - 1."""
    if isinstance(given, Interval):
        return given
    if isinstance(given, list) and len(given) == 1 and _is_set(given[0]):
        return one_set(given[0])
    if isinstance(given, str):
        if _INTERVAL.fullmatch(given):
            with within(f"The actions `{given}`"):
                return cast("Interval | None", read_actions(given.strip()))
        listed = given.strip().strip("[]{}").removesuffix(",").split(",")
        given = given if given.strip().isdecimal() else listed
    if isinstance(given, str | numbers.Number):
        return tuple(range(whole("The number of actions", given, 1, MAX_ACTIONS)))
    if not np.iterable(given):
        raise InputError(f"The actions are a list of numbers, not {given!r}.")
    actions = tuple(simplest(exact("An action", action)) for action in given)
    if not actions or len(set(actions)) < len(actions):
        raise InputError(f"The actions must be distinct, and at least one, not {given!r}.")
    return tuple(sorted(actions)) if isinstance(given, set | frozenset) else actions


def sets_for(players: Sequence[Hashable], given: Any) -> list[ActionSet]:
    """One set for each player, or a single one for all."""
    if isinstance(given, os.PathLike):
        given = read_action_file(given, players)
    elif callable(given):
        given = {player: given(player) for player in players}
    elif isinstance(given, str) and ";" in given:
        given = given.split(";")
        return _in_order(players, given)
    if hasattr(given, "items"):
        return _by_label(players, dict(cast("Any", given).items()))
    if np.iterable(given) and not isinstance(given, str | set | frozenset):
        given = list(given)
        if any(map(_is_set, given)):
            return _in_order(players, given)
    return [one_set(given)]


def _is_set(entry: Any) -> bool:
    if isinstance(entry, str):
        return bool(_INTERVAL.fullmatch(entry))
    return np.iterable(entry) or isinstance(entry, Interval)


def _in_order(players: Sequence[Hashable], sets: list[Any]) -> list[ActionSet]:
    if len(sets) != len(players):
        raise InputError(f"There are {len(sets):,} sets of actions, for {len(players):,} players.")
    require_plain_order("`actions`", players)
    return list(map(one_set, sets))


def _by_label(players: Sequence[Hashable], sets: Mapping[Any, Any]) -> list[ActionSet]:
    for stranger in sets.keys() - set(players):
        raise InputError(f"There are actions for {stranger!r}, who is no player here.")
    for missed in (player for player in players if player not in sets):
        raise InputError(f"There are no actions for the player `{missed}`.")
    return [one_set(sets[player]) for player in players]


def require_plain_order(what: str, labels: Sequence[Hashable]) -> None:
    """Refuse a list whose k-th entry could be for the k-th player, or for the one named k."""
    labels = list(labels)
    if labels != list(range(len(labels))) and set(labels) == set(range(len(labels))):
        raise InputError(
            f"{what} is a list, but its labels come in the order {labels[:5]}, so an entry's "
            "place could mean either. Give a dict from the labels."
        )
