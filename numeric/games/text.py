"""Exact values and profiles of a game, as users see them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ...display import Fact, number_text
from ...errors import InputError
from ..graphs.network import Network
from .game import Game
lazy from ...charts import MAX_DRAWN_NODES, NetworkDrawing

Profile = dict[Hashable, Hashable]
"""Each player's action, by their labels, in the order of the game's players."""

Number = Fraction | float
"""A float only where the payoffs are irrational."""

_MAX_SHOWN_PLAYERS = 200
_LISTED_PLAYERS = 12
_MAX_COLOURS = 8


def number(game: Game, value: Fraction) -> Number:
    if not game.error:
        return value
    return float(value) if abs(value) < 10**300 else Fraction(round(value))


def payoff(game: Game, numerator: Any) -> Number:
    return number(game, Fraction(int(numerator), game.denominator))


def short_text(value: Any) -> str:
    """For a list of many: a fraction if it is short, and otherwise a decimal."""
    return (
        str(value)
        if not isinstance(value, float) and value.denominator < 10**4
        else f"≈{float(value):.6g}"
    )


def tuple_text(labels: Iterable[Any]) -> str:
    texts = list(map(str, labels))
    more = ", ..." if len(texts) > _MAX_SHOWN_PLAYERS else ""
    return f"({', '.join(texts[:_MAX_SHOWN_PLAYERS])}{more})"


def players_fact(players: Sequence[Hashable], *, shown: bool = True) -> Fact:
    """The text needs the players' order only where it writes profiles as tuples."""
    shown = shown and len(players) <= _LISTED_PLAYERS
    return Fact(
        "players", lambda: list(players), "players" * shown, tuple_text(players[:_LISTED_PLAYERS])
    )


def rest_text(count: int) -> list[str]:
    return [f"and {number_text(count)} more: raise the limit"] if count > 0 else []


def drawing(
    network: Network | None, profiles: Sequence[Mapping[Any, Any]], title: str
) -> NetworkDrawing:
    """The network with the first of these profiles."""
    if network is None or not profiles:
        raise InputError(f"There is no {'network' if network is None else 'equilibrium'} to draw.")
    played: list[Any] = list(profiles[0].values())
    edges = network.edges.tolist() if network.nodes <= MAX_DRAWN_NODES else []
    scale = any(isinstance(x, float) for x in played) or len(set(played)) > _MAX_COLOURS
    colours: Any = (
        {"amounts": list(map(float, played))} if scale else {"groups": list(map(str, played))}
    )
    return NetworkDrawing(title, network.labels, edges, network.directed, **colours)
