"""The set of a game's pure equilibria, by the method that its structure calls for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....errors import TooLargeError
from ..exact_potential import path_gains_at
from ..factors import MAX_ENTRIES, Integers, add_by, profile_count
from ..game import Game
from ..views import decided
from .enumeration import best_replies, by_backtracking, from_tables, strict_replies
lazy from .diagram import Diagram
lazy from .propagation import Search
lazy from .sweep_plan import Objective, Plan

MAX_PLAYERS = 200_000
MAX_LINKS = 1_000_000
_LONG_SEARCH_SECONDS = 100
_SHORT_SEARCH_SECONDS = 10
_MAX_SEARCHED_ACTIONS = 4000
_FEW_PROFILES = 2**20
_FEW_ACTIONS = 4
_SPARSE_DEGREE = 3


@dataclass(frozen=True, eq=False)
class Extreme:
    value: int
    """A numerator."""
    count: int
    profiles: NDArray[Any]
    """Some of the profiles that reach it."""


def is_strict(game: Game, profiles: NDArray[Any]) -> NDArray[np.bool_]:
    strict = np.ones(len(profiles), bool)
    if game.lookups is None and len(profiles) < len(game.sizes):
        (paid, others), arcs = game.arcs.T, np.arange(len(game.arcs))
        for row, profile in enumerate(profiles):
            options = game.own + add_by(paid, game.tables[arcs, :, profile[others]], len(profile))
            lacking = np.arange(options.shape[1]) >= game.sizes[:, None]
            options[lacking] = options.min() - 1 - 2 * game.error
            strict[row] = strict_replies(options, game.error).any(axis=1).all()
        return strict
    for player in range(len(game.sizes)):
        rows = np.flatnonzero(strict)
        if not len(rows):
            break
        options = game.options(player, profiles if len(rows) == len(strict) else profiles[rows])
        strict[rows] = strict_replies(options, game.error).any(axis=1)
    return strict


def _welfare_at(game: Game, profiles: NDArray[Any]) -> Integers:
    rows, played = np.arange(len(profiles)), enumerate(profiles.T)
    return np.asarray(sum(game.options(i, profiles)[rows, actions] for i, actions in played))


@dataclass(frozen=True, eq=False)
class Listed:
    """Equilibria that are all written out, in order."""

    game: Game
    method: str
    profiles: NDArray[Any]
    tied: bool = True
    """False if it is known that no player ever has two best replies."""

    @property
    def count(self) -> int:
        return len(self.profiles)

    @cached_property
    def strict_count(self) -> int:
        return int(self._each(partial(is_strict, self.game)).sum()) if self.tied else self.count

    def first(self, limit: int) -> NDArray[Any]:
        return self.profiles[:limit]

    def extremes(self, objective: Objective, limit: int) -> tuple[Extreme, Extreme]:
        """The least and the greatest value among the equilibria, of which there must be one."""
        paying = self.game.shares if objective == "welfare" else self.game
        values = self._each(
            partial(_welfare_at if objective == "welfare" else path_gains_at, paying)
        )

        def at(value: int) -> Extreme:
            rows = np.flatnonzero(decided(values - value, _error(paying)) == 0)
            return Extreme(int(value), len(rows), self.profiles[rows[:limit]])

        return at(values.min()), at(values.max())

    def _each(self, function: Callable[[NDArray[Any]], NDArray[Any]]) -> NDArray[Any]:
        return np.concatenate(
            list(map(function, np.array_split(self.profiles, 1 + self.count // 2**14)))
        )


def _error(game: Game) -> int:
    """The most by which rounding can change the difference of two values of an objective."""
    return 4 * game.error * len(game.sizes)


def extreme(game: Game, diagram: Diagram, sign: int, limit: int) -> Extreme:
    value, reaching = diagram.best(sign, _error(game))
    return Extreme(value, reaching.count, reaching.first(limit))


@dataclass(frozen=True, eq=False)
class Swept:
    """Equilibria that are too many to write out."""

    game: Game
    diagram: Diagram
    tied: bool
    """Whether any player ever has two best replies."""
    method = "sweep"

    @property
    def count(self) -> int:
        return self.diagram.count

    @cached_property
    def strict_count(self) -> int:
        return Plan(self.game, strict_replies).diagram().count if self.tied else self.count

    def first(self, limit: int) -> NDArray[Any]:
        return self.diagram.first(limit)

    def extremes(self, objective: Objective, limit: int) -> tuple[Extreme, Extreme]:
        plan = Plan(self.game, best_replies, objective)
        diagram = plan.diagram()
        return extreme(plan.paying, diagram, -1, limit), extreme(plan.paying, diagram, 1, limit)


def solve(game: Game) -> Listed | Swept:
    count, profiles = len(game.sizes), profile_count(game.sizes)
    links = len(game.arcs) + (len(game.lookups.members) if game.lookups else 0)
    if count > MAX_PLAYERS or links > MAX_LINKS:
        raise TooLargeError(
            f"Equilibria are counted for up to {MAX_PLAYERS:,} players and {MAX_LINKS:,} links "
            f"from a payoff to a player, and this game has {count:,} and {links:,}. To reach one, "
            "run `gameproof simulate` with a large --beta."
        )
    if count < 32 and profiles <= max(_FEW_PROFILES, len(game.values)):
        if game.lookups is None and game.own.shape[1] <= _FEW_ACTIONS:
            return Listed(game, "backtracking", by_backtracking(game))
        return Listed(game, "tables", from_tables(game))
    refusals = []
    for method in _methods(game):
        try:
            return method()
        except TooLargeError as refusal:
            refusals.append(str(refusal))
    raise TooLargeError(
        f"The equilibria among these 10^{np.log10(game.sizes).sum():,.0f} profiles are out of "
        f"reach. {' '.join(refusals[len(refusals) // 2 :])} Use a smaller or sparser graph or, to "
        "reach single equilibria, run `gameproof simulate` with a large --beta."
    )


def _methods(game: Game) -> Iterator[Callable[[], Listed | Swept]]:
    """For a large game, from the cheapest. How far each gets is hard to foresee."""
    (count, size), plan = game.own.shape, Plan(game, best_replies)

    def swept(diagram: Callable[[], Diagram]) -> Listed | Swept:
        found = Swept(game, diagram(), plan.tied)
        few = found.count * count <= _FEW_PROFILES
        return Listed(game, found.method, found.first(found.count), plan.tied) if few else found

    yield partial(swept, plan.narrow)
    if game.lookups is None and size < 16 and count * size <= _MAX_SEARCHED_ACTIONS:
        search = cache(lambda: Search(game))
        if len(game.arcs) > _SPARSE_DEGREE * count:
            yield lambda: Listed(game, "propagation", search().run(_SHORT_SEARCH_SECONDS))
        yield partial(swept, plan.wide)
        yield lambda: Listed(game, "propagation", search().run(_LONG_SEARCH_SECONDS))
    elif count < 32 and profile_count(game.sizes) <= MAX_ENTRIES:
        yield lambda: Listed(game, "tables", from_tables(game))
    else:
        yield partial(swept, plan.wide)
