"""How good the equilibria are. Welfare is the world utility, or else the sum of all payoffs."""

import contextlib
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

import numpy as np

from ...display import Fact, Part, Shown, number_text, profile_text
from ...errors import TooLargeError
from . import text as display
from .equilibria.methods import Extreme, extreme
from .factors import FactorSum, batched, profile_count
from .game import Game
from .text import Number, Profile
from .views import decided
lazy from . import russian_dolls
lazy from .equilibria.sweep_plan import Plan

_LISTABLE = 2**20


@dataclass(frozen=True)
class Maximisers:
    """An extreme value, and the profiles that reach it."""

    value: Number
    count: int
    profiles: tuple[Profile, ...]
    """Some or all of them."""

    @staticmethod
    def of(game: Game, found: Extreme) -> Maximisers:
        profiles = tuple(map(game.labelled, found.profiles))
        return Maximisers(display.payoff(game, found.value), found.count, profiles)

    def __str__(self) -> str:
        first = profile_text(self.profiles[0])
        more = f" and {number_text(self.count - 1)} more" * (self.count > 1)
        return f"{number_text(self.value)}, at {first}{more}"

    @staticmethod
    def fact(key: str, found: Maximisers | None, label: str) -> Fact:
        if found is None:
            return Fact(key, None)
        profiles = [list(profile.values()) for profile in found.profiles]
        value = {"value": found.value, "count": found.count, "profiles": profiles}
        return Fact(key, value, label, str(found))


@dataclass(frozen=True, repr=False)
class Welfare(Shown):
    """The prices are at least 1. Where all welfare is negative they are ratios of costs, and where
    a ratio would mean nothing they are None."""

    csv_columns: ClassVar[tuple[str, ...]] = ("price_of_anarchy", "price_of_stability")

    optimum: Maximisers
    best: Maximisers | None
    """Among the equilibria, if there are any."""
    worst: Maximisers | None
    price_of_anarchy: Number | None
    price_of_stability: Number | None
    note: str
    """How to read the prices, or why one is missing."""

    def describe(self) -> list[Part]:
        return [
            Maximisers.fact("optimum", self.optimum, "greatest welfare"),
            Maximisers.fact("best_equilibrium", self.best, "best equilibrium"),
            Maximisers.fact("worst_equilibrium", self.worst, "worst equilibrium"),
            Fact("price_of_anarchy", self.price_of_anarchy, "price of anarchy"),
            Fact("price_of_stability", self.price_of_stability, "price of stability"),
            Fact("price_note", self.note, "prices"),
        ]


def judged(game: Game, extremes: tuple[Extreme, Extreme] | None, limit: int) -> Welfare:
    """From the worst and the best equilibrium."""
    game = game.shares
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
        loss = number_text(display.payoff(game, top - worst.value))
        note = f"a ratio needs welfare of one sign; the worst equilibrium loses {loss}"
    ends = Maximisers.of(game, best), Maximisers.of(game, worst)
    return Welfare(optimum, *ends, price(worst.value), price(best.value), note)


def welfare_function(game: Game) -> FactorSum:
    game.require_factors()
    factors = (factor for player in range(len(game.sizes)) for factor in game.factors(player))
    return FactorSum(game.sizes, batched(factors), game.denominator)


def _optimum(game: Game, limit: int) -> tuple[int, Maximisers]:
    if profile_count(game.sizes) <= max(_LISTABLE, len(game.values)) and len(game.sizes) < 32:
        table = welfare_function(game).table()
        top = int(table.max())
        places = np.argwhere(decided(top - table, 4 * game.error * len(game.sizes)) == 0)
        return top, Maximisers.of(game, Extreme(top, len(places), places[:limit]))
    plan = Plan(game, None, "welfare")
    try:
        diagram = plan.narrow()
    except TooLargeError:
        with contextlib.suppress(TooLargeError):
            if not game.error and len(game.sizes) <= russian_dolls.MAX_PLAYERS:
                function = welfare_function(game)
                count, profiles = russian_dolls.maximisers(function, limit)
                top = int(function.at(profiles[0]))
                return top, Maximisers.of(game, Extreme(top, count, profiles))
        diagram = plan.wide()
    swept = extreme(game, diagram, 1, limit)
    return swept.value, Maximisers.of(game, swept)
