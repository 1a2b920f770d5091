"""How good the equilibria are. Welfare is the sum of all payoffs."""

import contextlib
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ...errors import TooLargeError
from . import text as display
from .equilibria.methods import Extreme, extreme
from .equilibria.sweep_plan import Plan
from .factors import FactorSum, batched, profile_count
from .game import Game
from .text import Number, Profile
from .views import decided

_LISTABLE = 2**20


@dataclass(frozen=True)
class Maximisers:
    """An extreme value, and the profiles that reach it."""

    value: Number
    count: int | None
    """None when they are too many to count to the last digit."""
    profiles: tuple[Profile, ...]
    """Some or all of them."""

    @staticmethod
    def of(game: Game, found: Extreme) -> Maximisers:
        profiles = tuple(map(game.labelled, found.profiles))
        return Maximisers(display.payoff(game, found.value), found.count, profiles)

    def __str__(self) -> str:
        first = display.profile_text(self.profiles[0])
        more = "" if self.count == 1 else " and others"
        if self.count and self.count > 1:
            more = f" and {display.count_text(self.count - 1)} more"
        return f"{display.number_text(self.value)}, at {first}{more}"


@dataclass(frozen=True)
class Welfare:
    """The prices are at least 1. Where all welfare is negative they are ratios of costs, and where
    a ratio would mean nothing they are None."""

    optimum: Maximisers
    best: Maximisers | None
    """Among the equilibria, if there are any."""
    worst: Maximisers | None
    price_of_anarchy: Number | None
    price_of_stability: Number | None
    note: str
    """How to read the prices, or why one is missing."""

    def __str__(self) -> str:
        lines = [f"greatest welfare: {self.optimum}"]
        if self.best and self.worst:
            lines += [f"best equilibrium: {self.best}", f"worst equilibrium: {self.worst}"]
        prices = {"anarchy": self.price_of_anarchy, "stability": self.price_of_stability}
        texts = (
            f"price of {name}: {'none' if price is None else display.number_text(price)}"
            for name, price in prices.items()
        )
        return "\n".join([*lines, f"{'; '.join(texts)} ({self.note})"])


def judged(game: Game, extremes: tuple[Extreme, Extreme] | None, limit: int) -> Welfare:
    """From the worst and the best equilibrium."""
    top, optimum = _optimum(game, limit)
    if extremes is None:
        return Welfare(optimum, None, None, None, None, "there is no pure equilibrium")

    def price(welfare: int) -> Number | None:
        if welfare == top:
            return display.number(game, Fraction(1))
        if welfare > 0 or top < 0:
            return display.number(game, Fraction(*sorted((abs(top), abs(welfare)), reverse=True)))
        return None

    worst, best = extremes
    if top < 0:
        note = "welfare is negative, so each is the equilibrium's cost over the least cost"
    elif price(worst.value) is not None:
        note = "the greatest welfare over the equilibrium's"
    elif worst.value == 0:
        note = "an equilibrium has welfare 0, so its ratio is infinite"
    else:
        loss = display.number_text(display.payoff(game, top - worst.value))
        note = f"a ratio needs welfare of one sign; the worst equilibrium loses {loss}"
    ends = Maximisers.of(game, best), Maximisers.of(game, worst)
    return Welfare(optimum, *ends, price(worst.value), price(best.value), note)


def _welfare(game: Game) -> FactorSum:
    game.require_factors()
    factors = (factor for player in range(len(game.sizes)) for factor in game.factors(player))
    return FactorSum(game.sizes, batched(factors), game.denominator)


def _optimum(game: Game, limit: int) -> tuple[int, Maximisers]:
    if profile_count(game.sizes) <= max(_LISTABLE, len(game.values)) and len(game.sizes) < 32:
        table = _welfare(game).table()
        top = int(table.max())
        places = np.argwhere(decided(top - table, 4 * game.error * len(game.sizes)) == 0)
        return top, Maximisers.of(game, Extreme(top, len(places), places[:limit]))
    with contextlib.suppress(TooLargeError):
        from ..learning.gibbs.exact import exact_law

        found = exact_law(_welfare(game)).optimum
        value, profiles = display.payoff(game, found.value), (game.labelled(found.profile),)
        return found.value, Maximisers(value, found.count, profiles)
    swept = extreme(game, Plan(game, None, "welfare").diagram(), 1, limit)
    return swept.value, Maximisers.of(game, swept)
