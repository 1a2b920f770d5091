"""What a user gives to the analyses of learning, checked."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from ...arguments import exact
from ...errors import InputError, suggestion
from ..games.factors import Indices
from ..games.game import Game
from ..games.parameter_sweep import stepped
from ..graphs.network import Network
from ..graphs.read import as_network
from .payoff_function import Players

MAX_STEPS = 10**13
_SMALLEST = Fraction(1, 10**100)


def read_beta(value: Any) -> Fraction:
    beta = exact("beta", value)
    if beta and not _SMALLEST <= beta <= 1 / _SMALLEST:
        raise InputError(f"beta must be 0 or lie between 1e-100 and 1e100, not {value}.")
    return beta


def is_list(value: Any) -> bool:
    return "," in value or ":" in value if isinstance(value, str) else np.iterable(value)


def read_betas(value: Any) -> list[Fraction]:
    """From a list, a text such as "0.5,1,2" or "0:2:0.5", one number, or None."""
    if not is_list(value):
        return [] if value is None else [read_beta(value)]
    if isinstance(value, str):
        value = stepped("beta", value) or value.split(",")
    return list(map(read_beta, value))


def rounding(game: Game) -> int:
    """The most, in numerators, that rounding irrational payoffs can put between two profiles."""
    return 4 * len(game.sizes) * game.error


def require_digits(game: Game, beta: Fraction) -> None:
    if beta * rounding(game) * 10**14 > game.denominator:
        raise InputError(
            f"At beta = {float(beta):g} these irrational payoffs matter to more digits than are "
            "kept. Lower beta."
        )


def read_chance(value: Any, name: str) -> Fraction:
    """A number strictly between 0 and 1, such as delta."""
    chance = exact(name, value)
    if not 0 < chance < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, not {value}.")
    if min(chance, 1 - chance) < _SMALLEST:
        raise InputError(f"{name} must be at least 1e-100 away from 0 and from 1.")
    return chance


def read_profile(game: Players, profile: Any) -> Indices:
    """Action numbers, from a mapping of labels, a sequence in the players' order, or text.

    The text is "1,0,1", "101", or one action for everyone.
    """
    players = game.players
    if isinstance(profile, Mapping):
        if len(profile) != len(players) or any(player not in profile for player in players):
            odd = next(iter(set(profile).symmetric_difference(players)))
            fault = "is no player" if odd in profile else "has no action"
            raise InputError(f"In the profile, {odd!r} {fault}. Give each player one action.")
        profile = [profile[player] for player in players]
    elif isinstance(profile, str):
        words = [word.strip() for word in profile.strip("()[] ").split(",")]
        packed = len(words[0]) == len(players) and words[0] not in map(str, game.actions[0])
        profile = words if len(words) > 1 else list(words[0]) if packed else words[0]
    if isinstance(profile, str) or not np.iterable(profile):
        if game.actions.count(game.actions[0]) == len(players):
            return np.full(len(players), _action(players[0], game.actions[0], profile))
        profile = [profile] * len(players)
    given = list(profile)
    if len(given) != len(players):
        raise InputError(f"The profile has {len(given):,} actions, for {len(players):,} players.")
    known: dict[tuple[int, Any], int] = {}
    numbers = []
    for player, actions, action in zip(players, game.actions, given, strict=True):
        key = id(actions), str(action)
        if key not in known:
            known[key] = _action(player, actions, action)
        numbers.append(known[key])
    return np.array(numbers, np.int64)


def _action(player: Any, actions: tuple[Any, ...], action: Any) -> int:
    names = [str(each) for each in actions]
    if str(action) in names:
        return names.index(str(action))
    try:
        return actions.index(exact("an action", action))
    except ValueError:
        raise InputError(
            f"Player {player} has no action `{action}`. {suggestion(str(action), names)}"
        ) from None


def read_moves(game: Players, moves: Any) -> Callable[[int, int], Iterable[int]] | None:
    """From a player and an action to those in reach, by their numbers. Others' are left out."""
    if moves is None:
        return None
    around: dict[str, Iterable[Any]] = {}
    if isinstance(moves, Mapping):
        around = {str(action): others for action, others in moves.items()}
    elif not callable(moves):
        around = _neighbours(as_network(moves))
    places = {own: {str(action): x for x, action in enumerate(own)} for own in set(game.actions)}
    by_player = [places[own] for own in game.actions]

    def reach(player: int, number: int) -> list[int]:
        action, known = game.actions[player][number], by_player[player]
        found = moves(game.players[player], action) if callable(moves) else around.get(str(action))
        if isinstance(found, str) or not np.iterable(found):
            raise InputError(f"The moves must list the actions in reach of the action `{action}`.")
        return [known[name] for name in map(str, found) if name in known]

    return reach


def _neighbours(network: Network) -> dict[str, Iterable[Any]]:
    graph = network.to_networkx()
    return {str(node): list(graph[node]) for node in graph}
