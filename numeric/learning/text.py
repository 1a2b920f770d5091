"""Probabilities and profiles of learning, as users see them."""

import math
from collections.abc import Hashable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from ...display import profile_text
from ..games.factors import Indices
from .gibbs.law import Floats
from .payoff_function import Players


def by_label(game: Players, shares: Floats) -> dict[Hashable, dict[Hashable, float]]:
    rows = zip(game.players, game.actions, shares.tolist(), strict=True)
    return {player: dict(zip(actions, row, strict=False)) for player, actions, row in rows}


def by_player(game: Players, shares: Floats) -> list[list[float]]:
    return [row[: len(own)] for row, own in zip(shares.tolist(), game.actions, strict=True)]


def actions_of(game: Players, profile: Indices) -> list[Hashable]:
    return [own[x] for own, x in zip(game.actions, profile.tolist(), strict=True)]


def short_profile(game: Players, profile: Indices) -> str:
    text = profile_text(game.labelled(profile))
    return text if text.startswith("(") and text.endswith(")") else f"({text})"


def from_log(log: float, digits: int = 12) -> str:
    """The number with this logarithm, also where a float cannot hold it."""
    if abs(log) < 700 or log == -math.inf:
        return f"{math.exp(log):.{digits}g}"
    digits = min(digits, 15 - math.ceil(math.log10(abs(log))))
    if digits < 3:
        return f"exp({log:.12g})"
    return f"{Decimal(log).exp(Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)):e}"


def interval_text(low: float, high: float) -> str:
    """Its ends are rounded outwards, so that what is printed still holds."""
    ends = zip((low, high), (ROUND_FLOOR, ROUND_CEILING), strict=True)
    first, last = (float(Context(6, way).create_decimal(repr(float(x)))) for x, way in ends)
    return f"{first:g} to {last:g}"


def log_interval_text(low: float, high: float) -> str:
    """The same for the numbers with these logarithms."""
    if low > -700:
        return interval_text(math.exp(low), math.exp(high))
    return f"its logarithm {interval_text(low, high)}"
