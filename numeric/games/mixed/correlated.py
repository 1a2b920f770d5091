"""The best and the worst correlated equilibrium, by linear programming over all profiles.

In a correlated equilibrium nobody gains by swapping an advised action for another (Aumann, 1974).
In a coarse one, nobody gains by playing one action whatever the advice.
"""

import itertools
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from ....display import SHOWN, Column, Fact, Part, Shown, Table, profile_text
from ....errors import InputError, TooLargeError
from ..factors import profile_count
from ..game import Game
from ..near_ties import agreed
from ..solvers.simplex import maximise, minimise
from ..text import players_fact, short_text
from ..welfare import welfare_function

MAX_COEFFICIENTS = 500_000
MAX_BASIS = 1024

type Distribution = dict[tuple[Hashable, ...], Fraction]
"""The profiles that have a chance, as tuples of actions."""


@dataclass(frozen=True, eq=False, repr=False)
class CorrelatedEquilibria(Shown):
    csv_columns: ClassVar[tuple[str, ...]] = ("equilibrium", "player", "action")

    game: Game
    coarse: bool
    best: Fraction
    """The greatest expected welfare of an equilibrium."""
    worst: Fraction
    optimum: Fraction
    """The greatest welfare of any profile."""
    best_distribution: Distribution
    worst_distribution: Distribution

    def _distributions(self) -> dict[str, Distribution]:
        return {"best": self.best_distribution, "worst": self.worst_distribution}

    def describe(self) -> Sequence[Part]:
        found: dict[str, Any] = {"best": self.best, "worst": self.worst, "coarse": self.coarse}
        columns = [
            Column("", lambda row: short_text(row["probability"])),
            Column(
                "",
                lambda row: profile_text(dict(zip(self.game.players, row["profile"], strict=True))),
            ),
        ]
        parts: list[Part] = [
            f"{'coarse ' * self.coarse}correlated equilibria",
            players_fact(self.game.players),
            Fact("greatest_welfare", self.optimum, "greatest welfare"),
        ]
        for name, distribution in self._distributions().items():
            rows = [{"profile": profile, "probability": p} for profile, p in distribution.items()]
            found[f"{name}_distribution"] = rows
            parts.append(Fact(f"{name}_welfare", found[name], f"{name} equilibrium"))
            parts.append(Table("", rows, columns, shown=SHOWN))
            parts += [f"and {len(rows) - SHOWN:,} more profiles"] * (len(rows) > SHOWN)
        return [*parts, Fact("correlated", found)]

    def records(self) -> list[dict[str, Any]]:
        """A row for each player of each numbered profile that has a chance."""
        return [
            {
                "equilibrium": name,
                "player": player,
                "action": action,
                "profile": k,
                "probability": p,
            }
            for name, distribution in self._distributions().items()
            for k, (profile, p) in enumerate(distribution.items(), 1)
            for player, action in zip(self.game.players, profile, strict=True)
        ]


def _incentives(game: Game, coarse: bool) -> Iterator[dict[int, int]]:
    """For each deviation, what it gains at the profiles where it is made."""
    places = np.arange(profile_count(game.sizes)).reshape(game.sizes)
    for player, table in enumerate(game.payoff_tables()):
        paid, at = (np.moveaxis(t, player, 0) for t in (table, places))
        advised = [slice(None)] if coarse else range(len(paid))
        for old, new in itertools.product(advised, range(len(paid))):
            if np.any((gains := paid[new] - paid[old]) > 0):
                yield dict(zip(np.ravel(at[old]).tolist(), np.ravel(gains).tolist(), strict=True))


def _solved(game: Game, coarse: bool) -> CorrelatedEquilibria:
    count, shares = profile_count(game.sizes), game.shares
    deviations = int((game.sizes * (1 if coarse else game.sizes - 1)).sum())
    wide = count * int(game.sizes.sum()) > MAX_COEFFICIENTS or len(game.sizes) > 31
    if wide or min(deviations, count) > MAX_BASIS:
        raise TooLargeError(
            f"Correlated equilibria take a programme over 10^{np.log10(game.sizes).sum():.1f} "
            "profiles. It is solved for up to 14 players with two actions, or two with 32."
        )
    if game.error or shares.error:
        raise InputError("Correlated equilibria need rational payoffs, with no exp, log or root.")
    welfare = welfare_function(shares).table().ravel().tolist()
    rows = [(row, 0) for row in _incentives(game, coarse)]
    values, distributions = [], []
    for optimise in (maximise, minimise):
        found = optimise(welfare, at_most=rows, equal=[([1] * count, 1)])
        assert found.value is not None and found.x is not None  # Nash's theorem.
        values.append(found.value / shares.denominator)
        profiles = zip(itertools.product(*game.actions), found.x, strict=True)
        distributions.append({profile: p for profile, p in profiles if p})
    optimum = Fraction(max(welfare), shares.denominator)
    return CorrelatedEquilibria(game, coarse, values[0], values[1], optimum, *distributions)


def correlated_equilibria(game: Game, *, coarse: bool = False) -> CorrelatedEquilibria:
    def summary(found: CorrelatedEquilibria) -> str:
        return f"from {float(found.worst):.5g} to {float(found.best):.5g}"

    return agreed(game, lambda each: _solved(each, coarse), summary, "the equilibria's welfare")
