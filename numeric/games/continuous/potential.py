"""The potential of a game on intervals whose marginal payoffs are affine.

It is exact if the matrix of slopes is symmetric, and weighted if positive weights on its rows make
it so. Two actions for each player show as much, so the finite methods decide, and give the cycles.
"""

import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, Literal

import numpy as np

from ....arguments import exact
from ....display import SHOWN, Fact, Part, Shown
from ....errors import InputError
from ....symbolic.language.actions import Interval
from ..assembly import over_one_denominator, pairwise_game
from ..exact_potential import has_exact_potential
from ..game import Game
from ..potentials.evidence import Cycle, Move, cycle_of, evidence, rounding_facts, weights_fact
from ..potentials.weighted import unbalanced_square, weights
from ..text import players_fact
from .quadratic import QuadraticGame

_MAX_TRIED_PAIRS = 100


@dataclass(frozen=True, eq=False, repr=False)
class QuadraticPotential(Shown):
    """True in an `if` when a potential was found. Call it on a profile."""

    csv_columns: ClassVar[tuple[str, ...]] = ("kind",)

    game: QuadraticGame
    kind: Literal["exact", "weighted", "not-weighted", "none"]
    """With `not-weighted`, it is left open whether there is an ordinal potential."""
    weights: Mapping[Hashable, Fraction] | None
    cycles: Mapping[str, tuple[Cycle, ...]]
    as_printed: str | None = None

    def __bool__(self) -> bool:
        return self.kind in ("exact", "weighted")

    def terms(self) -> Iterator[tuple[tuple[Hashable, ...], Fraction]]:
        """Monomials: the players whose actions are multiplied, and the coefficient."""
        if not self:
            raise InputError("No potential was found. `cycles` shows why.")
        game, names = self.game, self.game.players

        def over_weight(top: int, player: int, times: int = 1) -> Fraction:
            value = Fraction(top, times * game.denominator)
            return value / self.weights[names[player]] if self.weights else value

        starts = np.searchsorted(game.entries[:, 0], np.arange(len(names) + 1)).tolist()
        for i, own in enumerate(itertools.starmap(slice, itertools.pairwise(starts))):
            if game.offsets[i]:
                yield (names[i],), over_weight(int(game.offsets[i]), i)
            for j, top in zip(
                game.entries[own, 1].tolist(), game.slopes[own].tolist(), strict=True
            ):
                if i <= j:
                    yield (names[i], names[j]), over_weight(top, i, 1 + (i == j))

    def __call__(self, profile: Mapping[Hashable, Any] | Sequence[Any]) -> Fraction:
        names = self.game.players
        played = (
            profile if isinstance(profile, Mapping) else dict(zip(names, profile, strict=False))
        )
        if len(profile) != len(names) or played.keys() != set(names):
            raise InputError(f"A profile has one action for each of the {len(names):,} players.")
        x = {player: exact("An action", action) for player, action in played.items()}
        return sum(
            (c * x[at[0]] * (x[at[1]] if at[1:] else 1) for at, c in self.terms()), Fraction()
        )

    def _formula(self) -> str:
        def written(players: tuple[Hashable, ...], c: Fraction) -> str:
            first, *rest = (f"a[{player}]" for player in players)
            product = f"{first}**2" if rest == [first] else "*".join([first, *rest])
            return f"{'+-'[c < 0]} {'' if abs(c) == 1 else f'{abs(c)}*'}{product}"

        parts = list(itertools.starmap(written, itertools.islice(self.terms(), 2 * SHOWN + 1)))
        text = " ".join(parts[: 2 * SHOWN]).removeprefix("+ ") or "0"
        return text + " + ... (--json has every term)" * (len(parts) > 2 * SHOWN)

    def _monomials(self) -> list[dict[str, Any]]:
        return [{"players": list(players), "coefficient": c} for players, c in self.terms()]

    def describe(self) -> Sequence[Part]:
        form = Fact("potential", None)
        if self:
            form = Fact(
                "potential", lambda: {"monomials": self._monomials()}, "potential:", self._formula()
            )
        return [
            f"kind: {self.kind}",
            Fact("kind", self.kind),
            players_fact(self.game.players, shown=False),
            weights_fact(self.weights),
            form,
            *rounding_facts(self.as_printed),
            *evidence(self.cycles),
            *["Whether there is an ordinal potential is left open."]
            * (self.kind == "not-weighted"),
        ]

    def records(self) -> list[dict[str, Any]]:
        return [{"kind": self.kind, **row} for row in (self._monomials() if self else [{}])]


def _two_points(own: Interval) -> tuple[Fraction, Fraction]:
    if 0 in own and 1 in own:
        return Fraction(0), Fraction(1)
    low = (own.high or Fraction(0)) - 3 if own.low is None else own.low
    step = Fraction(1) if own.high is None else (own.high - low) / 3
    return low + step, low + 2 * step


def _on_two_points(game: QuadraticGame) -> Game:
    """The finite game with the same gains, in which each player has two of its actions."""
    known = {own: _two_points(own) for own in set(game.intervals)}
    points = [known[own] for own in game.intervals]
    tops, unit = over_one_denominator([x for pair in points for x in pair])
    x = tops.reshape(-1, 2).astype(object)
    own = 2 * unit * game.offsets.astype(object)[:, None] * x + game.curvatures[:, None] * x**2
    (paid, other), slopes = game.entries[~game.own].T, game.slopes[~game.own].astype(object)
    tables = 2 * slopes[:, None, None] * x[paid, :, None] * x[other, None]
    built = pairwise_game(
        own, game.entries[~game.own], tables, 2 * unit**2 * game.denominator, game.players
    )
    return replace(built, actions=points)


def _chase(game: QuadraticGame, start: Sequence[Any]) -> Cycle | None:
    """An improvement cycle round a point where two players' marginal payoffs both vanish.

    There is one if the first follows the second while the second avoids the first.
    """
    slopes = dict(zip(map(tuple, game.entries.tolist()), game.slopes.tolist(), strict=True))
    marginals = game.times(game.slopes, np.array(start, object)) + game.offsets
    opposed = ((i, j) for (i, j), slope in slopes.items() if slope > 0 > slopes.get((j, i), 0))
    for i, j in itertools.islice(opposed, _MAX_TRIED_PAIRS):
        a, b, c, d = (slopes.get((row, column), 0) for row in (i, j) for column in (i, j))
        if a * d == b * c:
            continue
        x = start[i] - Fraction(d * marginals[i] - b * marginals[j]) / (a * d - b * c)
        y = start[j] - Fraction(a * marginals[j] - c * marginals[i]) / (a * d - b * c)
        rooms = [
            end for k, z in ((i, x), (j, y)) for end in (z - game.ends[0, k], game.ends[1, k] - z)
        ]
        if (h := min(Fraction(1), *rooms) / 2) > 0:
            gains = [2 * h**2 * abs(slope) / game.denominator for slope in (b, c)]
            first, second = game.players[i], game.players[j]
            moves = (
                Move(first, x - h, x + h, gains[0]),
                Move(second, y + h, y - h, gains[1]),
                Move(first, x + h, x - h, gains[0]),
                Move(second, y - h, y + h, gains[1]),
            )
            return Cycle(
                dict(zip(game.players, start, strict=True)) | {first: x - h, second: y + h}, moves
            )
    return None


def quadratic_potential(game: QuadraticGame) -> QuadraticPotential:
    finite = _on_two_points(game)
    if has_exact_potential(finite):
        return QuadraticPotential(game, "exact", None, {})
    start = [actions[0] for actions in finite.actions]

    def shown(walk: Any) -> Cycle:
        cycle = cycle_of(finite, walk)
        return replace(cycle, start=dict(zip(game.players, start, strict=True)) | cycle.start)

    cycles: dict[str, tuple[Cycle, ...]] = {"exact": (shown(unbalanced_square(finite)),)}
    if isinstance(found := weights(finite), list):
        return QuadraticPotential(
            game, "weighted", dict(zip(game.players, found, strict=True)), cycles
        )
    cycles["weighted"] = tuple(map(shown, found))
    if chase := _chase(game, start):
        cycles |= dict.fromkeys(("ordinal", "generalized-ordinal"), (chase,))
    return QuadraticPotential(game, "none" if chase else "not-weighted", None, cycles)
