"""The pure equilibria of a game on intervals, whose payoffs are quadratic and concave.

Each player's marginal payoff is 0, or points out of its interval at an end. That is a linear
complementarity problem. An open end is first taken as closed, and equilibria on it are dropped.
"""

import math
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np
lazy from flint import fmpz_mat

from ....display import SHOWN, Column, Fact, Part, Shown, Table, number_text, profile_text
from ....errors import InputError, TooLargeError
from ...graphs.network import Network
from ..building.ratios import Ratios
from ..building.scalars import simplest
from ..factors import magnitude
from ..near_ties import agreed
from ..solvers.complementarity import solve_complementarity
from ..solvers.double_description import Polyhedron
from ..text import drawing, players_fact, rest_text, short_text
from .key_player import KeyPlayers, key_players
from .pivoting import Exact, Floats, Vector, pivoted
from .quadratic import ON_A_GRID, QuadraticGame
from .uniqueness import Uniqueness, contraction, error_bound, explodes, monotonicity
lazy from ....charts import Picture
lazy from ....symbolic.exact import reals

MAX_EXACT = 200
MAX_BOUNDED = 20
"""The most players with an end to their interval whose cases are all tried."""
_MAX_EXACT_BITS = 6000
_LISTED_PLAYERS, _NAMED_PLAYERS = 12, 40


@dataclass(frozen=True, eq=False, repr=False)
class ContinuousEquilibria(Shown):
    csv_columns: ClassVar[tuple[str, ...]] = ("equilibrium", "player", "action")

    players: Sequence[Hashable]
    network: Network | None
    count: int | None
    """None if there are infinitely many."""
    points: tuple[Sequence[Any], ...] = ()
    """The listed equilibria, in the players' order. Of a continuum, its corners."""
    welfare: tuple[Any, ...] = ()
    """At each of them."""
    pieces: tuple[Polyhedron, ...] = ()
    """Each continuum, by the vertices and rays of its closure."""
    reason: str | None = None
    """Why there is just one, or none, where that was not found by trying all cases."""
    proved: bool = True
    """False if that reason rests on an estimate."""
    error: float = 0
    """0 for exact actions. For floats, a bound on each one's error."""
    key: KeyPlayers = field(default_factory=KeyPlayers)
    _unlisted: int = 0
    _shown: int = SHOWN

    @property
    def equilibria(self) -> tuple[dict[Hashable, Any], ...]:
        return tuple(dict(zip(self.players, point, strict=True)) for point in self.points)

    @property
    def key_player(self) -> Hashable | None:
        """Whose removal lowers the total action most. `key.players` has all who tie."""
        return next(iter(self.key.players), None)

    def _text(self, point: Sequence[Any]) -> str:
        texts = [short_text(x) for x in point] if len(point) <= 1000 else ()
        if texts and (len(point) <= _LISTED_PLAYERS or len(set(texts)) <= 4):
            return profile_text(dict(zip(self.players, texts, strict=True)))
        if texts and len(point) <= _NAMED_PLAYERS:
            return ", ".join(
                f"{who}: {text}" for who, text in zip(self.players, texts, strict=True)
            )
        values = np.array(point, float)
        if np.ptp(values) <= 2 * self.error:
            return f"everyone plays {values[0]:.6g}"
        ranked = np.argsort(-values, kind="stable").tolist()
        top = ", ".join(f"{self.players[k]} plays {values[k]:.6g}" for k in ranked[:3])
        return f"{top}, down to {values.min():.6g}; the mean is {values.mean():.6g}"

    def describe(self) -> Sequence[Part]:
        headline = {
            None: "infinitely many equilibria, with these corners",
            0: "no equilibrium",
            1: "1 equilibrium",
        }
        rows = [
            {"text": f"{self._text(point)}; welfare {number_text(welfare)}"}
            for point, welfare in zip(self.points[: self._shown], self.welfare, strict=False)
        ]
        single, key = self.count == 1 and bool(self.points), self.key
        named = ", ".join(map(str, key.players[:5])) + (
            f" and {len(key.players) - 5:,} more" if key.players[5:] else ""
        )
        fall = (
            key.players and f"{named}: removal lowers the total action by {number_text(key.fall)}"
        )
        return [
            headline.get(self.count) or f"{self.count:,} equilibria",
            players_fact(self.players, shown=bool(rows)),
            Fact("count", self.count),
            Fact("equilibria", self.points),
            Table("", rows, [Column("", "text")]),
            *rest_text(len(self.points) + self._unlisted - len(rows)),
            Fact(
                "pieces",
                [vars(piece) for piece in self.pieces],
                "pieces" * bool(self.pieces),
                self._pieces_text(),
            ),
            Fact("welfare", self.welfare[0] if single else None),
            Fact("welfare_by_equilibrium", self.welfare),
            Fact("total_action", sum(self.points[0]) if single else None, "total action" * single),
            Fact(
                "key_player",
                self.key_player,
                "key player" * bool(fall or key.note),
                str(fall) if fall else f"not found: {key.note}",
            ),
            Fact("key_players", key.players),
            Fact("key_player_fall", key.fall),
            Fact("key_player_note", key.note or None),
            Fact(
                "reason",
                self.reason,
                ("unique, as" if self.count else "because") * bool(self.reason),
            ),
            Fact("proved", self.proved),
            Fact("exact", not self.error),
            Fact(
                "error",
                self.error,
                "floats" * bool(self.error),
                f"each action is within {self.error:.2g}",
            ),
        ]

    def _pieces_text(self) -> str:
        rays = [self._text(ray) for piece in self.pieces[:3] for ray in piece.rays[:3]]
        return f"{len(self.pieces):,} convex" + (
            f", unbounded along {'; '.join(rays)}" if rays else ""
        )

    def records(self) -> list[dict[str, Any]]:
        return [
            {"equilibrium": number, "player": player, "action": action}
            for number, point in enumerate(self.points, 1)
            for player, action in zip(self.players, point, strict=True)
        ]

    def picture(self, number: int = 0) -> Picture:
        """The network, with the actions of one of `equilibria`."""
        chosen = self.points[number : number + 1]
        played = [dict(zip(self.players, map(float, point), strict=True)) for point in chosen]
        return drawing(self.network, played, f"Actions in equilibrium {number + 1}")


def _inside(game: QuadraticGame, point: Sequence[Any] | Vector) -> bool:
    return all(x in own for x, own in zip(point, game.intervals, strict=True))


def _welfare(game: QuadraticGame, point: Sequence[Any] | Vector) -> Any:
    value = game.welfare(point if isinstance(point, Ratios) else list(map(simplest, point)))
    return (
        value
        if isinstance(value, int | Fraction)
        else float(next(iter(reals.tightening(lambda: reals.ball(value)))))
    )


def _is_small(game: QuadraticGame) -> bool:
    """Whether exact actions have few enough digits."""
    count = len(game.players)
    return (
        count <= MAX_EXACT and count * (2 + magnitude(game.slopes).bit_length()) <= _MAX_EXACT_BITS
    )


def _unique(game: QuadraticGame, system: Floats, found: Uniqueness) -> ContinuousEquilibria:
    result = ContinuousEquilibria(
        game.players, game.network, 1, reason=found.reason, proved=found.proved
    )
    outside = replace(
        result, count=0, reason=f"the only candidate is on an open end: {found.reason}"
    )
    x, states = pivoted(system, np.zeros(len(game.players), np.int64))
    if _is_small(game):
        exact = Exact.of(game)
        x, states = pivoted(exact, states)
        if not _inside(game, x):
            return outside
        key = key_players(game, exact, x, states)
        return replace(
            result, points=(tuple(map(Fraction, x)),), welfare=(_welfare(game, x),), key=key
        )
    error = error_bound(system, found, x)
    if not error <= 1e-3 * abs(x).max() and error:
        raise TooLargeError(
            "The game is so near to having no unique equilibrium that floats cannot find it."
        )
    if _on_open_end(game, system, x, error):
        return outside
    shift = 60 - math.frexp(abs(x).max())[1]
    tops = np.ldexp(x, shift).astype(np.int64).astype(object) * 2 ** max(-shift, 0)
    welfare = float(_welfare(game, Ratios(tops, 2 ** max(shift, 0))))
    key = key_players(game, system, x, states)
    return replace(result, points=(x.tolist(),), welfare=(welfare,), error=error, key=key)


def _on_open_end(game: QuadraticGame, system: Floats, x: Vector, error: float) -> bool:
    is_open = ~np.array([(own.low_closed, own.high_closed) for own in game.intervals]).T
    near = is_open & (abs(system.ends - x) <= 2 * error)
    pushed = np.outer([1, -1], system.excess(x)) > 4 * error * abs(system.matrix).sum(axis=1)
    if near.any() and not (near & pushed).any():
        raise InputError("An action is within rounding of an open end. Close the interval there.")
    return bool(near.any())


def _all(game: QuadraticGame, limit: int) -> ContinuousEquilibria:
    exact, result = Exact.of(game), ContinuousEquilibria(game.players, game.network, 1)
    bounds = [(own.low, own.high) for own in game.intervals]
    if set(bounds) == {(None, None)} and fmpz_mat(exact.matrix.tolist()).det():
        point = tuple(pivoted(exact, np.zeros(len(bounds), np.int64))[0])
        reason = "the first-order conditions are a linear system with one solution"
        return replace(result, points=(point,), welfare=(_welfare(game, point),), reason=reason)
    found = solve_complementarity(exact.matrix.tolist(), (-exact.sides).tolist(), bounds)
    pieces = tuple(piece for piece in found.pieces if _inside(game, piece.inner_point()))
    points = [point for point in found.points if _inside(game, point)]
    # A piece whose corners are all on open ends is shown by a point within it.
    points += [p.inner_point() for p in pieces if not any(_inside(game, v) for v in p.vertices)]
    return replace(
        result,
        count=None if pieces else len(points),
        points=tuple(points[:limit]),
        welfare=tuple(_welfare(game, point) for point in points[:limit]),
        pieces=pieces,
        _unlisted=len(points[limit:]),
    )


def _solved(game: QuadraticGame, limit: int) -> ContinuousEquilibria:
    for player in np.flatnonzero(game.curvatures > 0)[:1].tolist():
        raise InputError(
            f"The payoff of player `{game.players[player]}` is convex in its own action, and "
            f"continuous actions need a concave one. {ON_A_GRID}"
        )
    if (game.curvatures < 0).all():
        # Coefficients that floats cannot hold are left to the exact search.
        with suppress(OverflowError), np.errstate(all="ignore"):
            system = Floats.of(game)
            if explodes(game, system):
                reason = "complements are so strong that at every profile somebody wants more"
                return ContinuousEquilibria(game.players, game.network, 0, reason=reason)
            if found := contraction(game, system) or monotonicity(system):
                return _unique(game, system, found)
    bounded = sum(own.low is not None or own.high is not None for own in game.intervals)
    if bounded <= MAX_BOUNDED and len(game.players) <= MAX_EXACT:
        with suppress(TooLargeError):
            return _all(game, limit)
    raise TooLargeError(
        "The game may have several equilibria: it was shown neither to contract nor to be "
        f"strictly monotone. All equilibria are listed for up to {MAX_BOUNDED} players, or "
        f"{MAX_EXACT} with real actions. Use a smaller network, or weaker interactions."
    )


def continuous_equilibria(game: QuadraticGame, limit: int | None) -> ContinuousEquilibria:
    def summary(found: ContinuousEquilibria) -> str:
        return "infinitely many" if found.count is None else str(found.count)

    listed = 1000 if limit is None else limit
    found = agreed(
        game, lambda each: _solved(each, listed), summary, "how many equilibria there are"
    )
    return replace(found, _shown=SHOWN if limit is None else limit)
