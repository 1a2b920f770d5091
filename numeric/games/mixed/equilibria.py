"""All mixed Nash equilibria. Where there are infinitely many, the extreme ones."""

import itertools
import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ....display import SHOWN, Column, Fact, Part, Shown, Table, number_text, profile_text
from ....errors import InputError, TooLargeError
from ..factors import Integers
from ..game import Game
from ..near_ties import agreed
from ..text import Number, drawing, number, players_fact, rest_text, short_text
from .polymatrix import Weights
lazy from ....charts import Picture
lazy from . import bimatrix, polymatrix

_FEW_ACTIONS = 6
"""Up to this many in all, two players' equilibria are found sooner than compiled code is loaded."""
_MAX_BASES = 10**15
"""The search of a random game grows with a power of its number of bases."""
_MAX_SUPPORTS = 3**14

type Mixtures = tuple[tuple[Fraction, ...], ...]


@dataclass(frozen=True, eq=False, repr=False)
class MixedEquilibria(Shown):
    csv_columns: ClassVar[tuple[str, ...]] = ("equilibrium", "player", "action")

    game: Game
    infinite: bool
    """Whether there are also equilibria between these."""
    _weights: Sequence[tuple[Weights, ...]]
    _limit: int | None

    @property
    def count(self) -> int:
        """The number of extreme equilibria."""
        return len(self._weights)

    @cached_property
    def probabilities(self) -> tuple[Mixtures, ...]:
        """For each equilibrium up to the limit and each player, those of its actions in order."""
        return tuple(tuple(map(_normalised, each)) for each in self._weights[: self._limit])

    @cached_property
    def equilibria(self) -> tuple[dict[Hashable, dict[Hashable, Fraction]], ...]:
        """The same by the labels of players and actions."""
        return tuple(
            {
                player: dict(zip(actions, own, strict=True))
                for player, actions, own in zip(
                    self.game.players, self.game.actions, each, strict=True
                )
            }
            for each in self.probabilities
        )

    @cached_property
    def payoffs(self) -> tuple[tuple[Fraction, ...], ...]:
        """For each equilibrium, each player's expected payoff."""
        return _expected(self.game, self._weights[: self._limit])

    @cached_property
    def welfare(self) -> tuple[Number, ...]:
        """The expected welfare of each equilibrium."""
        shares = self.game.shares
        paid = (
            self.payoffs if shares is self.game else _expected(shares, self._weights[: self._limit])
        )
        return tuple(number(shares, sum(each, Fraction())) for each in paid)

    def _text(self, weights: tuple[Weights, ...]) -> str:
        def mixture(actions: Sequence[Hashable], own: Weights) -> str:
            used = [
                (action, Fraction(x, sum(own))) for action, x in zip(actions, own, strict=True) if x
            ]
            parts = (f"{action}: {short_text(p)}" for action, p in used)
            return str(used[0][0]) if len(used) == 1 else f"{{{', '.join(parts)}}}"

        texts = map(mixture, self.game.actions, weights, strict=True)
        return profile_text(dict(zip(self.game.players, texts, strict=True)))

    def describe(self) -> Sequence[Part]:
        shown = self._weights[: SHOWN if self._limit is None else self._limit]
        welfare = replace(self, _limit=len(shown)).welfare
        rows = [
            {"text": f"{self._text(each)}; welfare {number_text(value)}"}
            for each, value in zip(shown, welfare, strict=True)
        ]
        noun = "equilibrium" if self.count == 1 else "equilibria"
        between = ", and infinitely many between them" * self.infinite
        return [
            f"{self.count:,} {'extreme ' * self.infinite}{noun}, pure or mixed{between}",
            players_fact(self.game.players, shown=bool(rows)),
            Fact("actions", list(self.game.actions)),
            Fact("count", self.count),
            Fact("infinite", self.infinite),
            Fact("equilibria", lambda: self.probabilities),
            Fact("payoffs", lambda: self.payoffs),
            Fact("welfare_by_equilibrium", lambda: self.welfare),
            Table("", rows, [Column("", "text")]),
            *rest_text(self.count - len(rows)),
        ]

    def records(self) -> list[dict[str, Any]]:
        return [
            {"equilibrium": number, "player": player, "action": action, "probability": p}
            for number, each in enumerate(self.equilibria, 1)
            for player, own in each.items()
            for action, p in own.items()
        ]

    def picture(self, number: int = 0) -> Picture:
        """The network, with each player's expected action in one of `equilibria`."""
        chosen: Any = self.equilibria[number : number + 1] if self.game.network else ()
        means = [
            {who: float(sum(x * p for x, p in own.items())) for who, own in each.items()}
            for each in chosen
        ]
        return drawing(self.game.network, means, f"Expected actions in equilibrium {number + 1}")


def _normalised(weights: Weights) -> tuple[Fraction, ...]:
    total, zero = sum(weights), Fraction(0)
    return tuple([Fraction(x, total) if x else zero for x in weights])


def _expected(
    game: Game, listed: Sequence[tuple[Weights, ...]]
) -> tuple[tuple[Fraction, ...], ...]:
    def mean(scope: list[int], table: Any, weights: tuple[Weights, ...]) -> Fraction:
        for player in scope:
            table = sum(x * table[k] for k, x in enumerate(weights[player]) if x)
        return Fraction(table, game.denominator * math.prod(sum(weights[k]) for k in scope))

    factors = [
        [(scope, table.astype(object)) for scope, table in game.factors(player) if table.any()]
        for player in range(len(game.sizes))
    ]
    return tuple(
        tuple(sum((mean(*factor, weights) for factor in own), Fraction()) for own in factors)
        for weights in listed
    )


def _undominated(row: Integers, column: Integers) -> list[Any]:
    """Each player's actions that are left once strictly dominated ones are struck out in turn."""
    kept, unchanged = [np.arange(size) for size in row.shape], 0
    for player in itertools.cycle((0, 1)):
        table = (row, column.T)[player][np.ix_(kept[player], kept[1 - player])]
        best = (table == table.max(axis=0)).any(axis=1)
        left = [
            k
            for k, sure in enumerate(best.tolist())
            if sure or not (table > table[k]).all(axis=1).any()
        ]
        unchanged = unchanged + 1 if len(left) == len(table) else 0
        kept[player] = kept[player][left]
        if unchanged == 2:
            break
    return kept


def _of_two(game: Game) -> tuple[set[tuple[Weights, ...]], bool]:
    row, column = game.payoff_tables()
    kept = _undominated(row, column)
    (height, width), inner = map(len, kept), np.ix_(*kept)
    if math.comb(height + width, height) > _MAX_BASES:
        raise TooLargeError(f"Without dominated actions, the game is {height} x {width}.")
    found: Any = bimatrix.extreme_equilibria(row[inner], column[inner])

    def whole(player: int, weights: Weights) -> Weights:
        placed = dict(zip(kept[player].tolist(), weights, strict=True))
        return tuple(placed.get(action, 0) for action in range(row.shape[player]))

    if (height, width) != row.shape:
        found = {(whole(0, x), whole(1, y)) for x, y in found}
    # Two equilibria with a mixture in common have only equilibria between them.
    return found, any(len(set(own)) < len(found) for own in zip(*found, strict=True))


def _solved(game: Game, limit: int | None) -> MixedEquilibria:
    if game.error:
        raise InputError(
            "Mixed equilibria need rational payoffs. These involve exp, log or a root."
        )
    sizes = game.sizes.tolist()
    try:
        if len(sizes) == 2 and sum(sizes) > _FEW_ACTIONS:
            found, infinite = _of_two(game)
        elif len(sizes) > 64 or math.prod(2**size - 1 for size in sizes) > _MAX_SUPPORTS:
            raise TooLargeError(
                f"These {len(sizes):,} players have too many sets of actions to mix."
            )
        else:
            found, infinite = polymatrix.extreme_equilibria(game)
    except TooLargeError as refusal:
        raise TooLargeError(
            f"{refusal} All mixed equilibria are listed for two players with up to about 25 "
            "actions each, or 14 players with two. Pure equilibria reach much further."
        ) from None

    def order(each: tuple[Weights, ...]) -> tuple[Any, ...]:
        unused = [not x for own in each for x in own]
        return -sum(unused), unused, each

    return MixedEquilibria(game, infinite, sorted(found, key=order), limit)


def mixed_equilibria(game: Game, limit: int | None) -> MixedEquilibria:
    def summary(found: MixedEquilibria) -> tuple[str, Any]:
        supports = [[list(map(bool, own)) for own in each] for each in found._weights]
        return f"{found.count}{' and infinitely many between' * found.infinite}", supports

    return agreed(game, lambda each: _solved(each, limit), summary, "which equilibria there are")
