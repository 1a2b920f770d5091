"""Exact values and profiles of a game, as users see them."""

from collections.abc import Hashable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from .game import Game

Profile = dict[Hashable, Hashable]
"""Each player's action, by their labels, in the order of the game's players."""

Number = Fraction | float
"""A float only where the payoffs are irrational."""

SHOWN = 20
"""How many profiles a text lists, unless it is asked for more."""
_MAX_SHOWN_PLAYERS = 200


def number(game: Game, value: Fraction) -> Number:
    if not game.error:
        return value
    return float(value) if abs(value) < 10**300 else Fraction(round(value))


def payoff(game: Game, numerator: Any) -> Number:
    return number(game, Fraction(int(numerator), game.denominator))


def number_text(value: Number) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    if max(abs(value.numerator), value.denominator) < 10**40:
        return str(value)
    return f"about {Decimal(value.numerator) / Decimal(value.denominator):.12g}"


def count_text(count: int) -> str:
    return f"{count:,}" if count < 10**60 else f"about {Decimal(count):.6e}"


def tuple_text(labels: Iterable[Any]) -> str:
    texts = list(map(str, labels))
    more = ", ..." if len(texts) > _MAX_SHOWN_PLAYERS else ""
    return f"({', '.join(texts[:_MAX_SHOWN_PLAYERS])}{more})"


def profile_text(profile: Mapping[Hashable, Hashable]) -> str:
    return tuple_text(profile.values())
