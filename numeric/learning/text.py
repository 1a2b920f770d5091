"""The results of the analyses of learning, as users see them."""

import math
from collections.abc import Hashable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Any

from ..games.factors import Indices
from ..games.game import Game
from ..games.text import SHOWN, tuple_text
from .gibbs.law import Floats

_LISTED_PLAYERS = 2 * SHOWN


def by_label(game: Game, shares: Floats) -> dict[Hashable, dict[Hashable, float]]:
    rows = zip(game.players, game.actions, shares.tolist(), strict=True)
    return {player: dict(zip(actions, row, strict=False)) for player, actions, row in rows}


def actions_of(game: Game, profile: Indices) -> list[Hashable]:
    return [actions[x] for actions, x in zip(game.actions, profile.tolist(), strict=False)]


def short_profile(game: Game, profile: Indices) -> str:
    first = actions_of(game, profile[:_LISTED_PLAYERS])
    if len(profile) > SHOWN and len(set(first)) == 1 and (profile == profile[0]).all():
        return f"(everyone plays {first[0]})"
    return tuple_text([*first, "..."] if len(profile) > len(first) else first)


def from_log(log: float, digits: int = 12) -> str:
    """The number with this logarithm, also where a float cannot hold it."""
    if abs(log) < 700 or log == -math.inf:
        return f"{math.exp(log):.{digits}g}"
    digits = min(digits, 15 - math.ceil(math.log10(abs(log))))
    if digits < 3:
        return f"exp({log:.12g})"
    return f"{Decimal(log).exp(Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)):e}"


class Shown:
    """A result that a console and a notebook display as its text."""

    def __repr__(self) -> str:
        return str(self)


def finite(value: Any) -> Any:
    """A number, or a tuple of them, for JSON: what is infinite becomes None."""
    if isinstance(value, tuple):
        return [finite(each) for each in value]
    return None if value is None or math.isinf(value) else value
