"""The set of a game's pure equilibria, by the method that its structure calls for."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ....errors import TooLargeError
from ..exact_potential import path_gains_at
from ..factors import MAX_ENTRIES, Integers, profile_count
from ..game import Game
from ..views import View, decided, view
from .automata import Automaton, Compiler
from .diagram import Diagram
from .listing import best_replies, by_backtracking, from_tables, strict_replies
from .order import careful_order, quick_order
from .sweeping import MAX_WIDTH, sweep

Objective = Literal["welfare", "potential"]

MAX_PLAYERS = 200_000
_FEW_PROFILES = 2**20
_NARROW = 2**15
_FEW_ACTIONS = 4


@dataclass(frozen=True, eq=False)
class Extreme:
    value: int
    """A numerator."""
    count: int
    profiles: NDArray[Any]
    """Some of the profiles that reach it."""


def is_strict(game: Game, profiles: NDArray[Any]) -> NDArray[np.bool_]:
    strict = np.ones(len(profiles), bool)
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

    @property
    def count(self) -> int:
        return len(self.profiles)

    @cached_property
    def strict_count(self) -> int:
        return int(self._each(partial(is_strict, self.game)).sum())

    def first(self, limit: int) -> NDArray[Any]:
        return self.profiles[:limit]

    def extremes(self, objective: Objective, limit: int) -> tuple[Extreme, Extreme]:
        """The least and the greatest value among the equilibria, of which there must be one."""
        values = self._each(
            partial(_welfare_at if objective == "welfare" else path_gains_at, self.game)
        )

        def at(value: int) -> Extreme:
            rows = np.flatnonzero(decided(values - value, _error(self.game)) == 0)
            return Extreme(int(value), len(rows), self.profiles[rows[:limit]])

        return at(values.min()), at(values.max())

    def _each(self, function: Callable[[NDArray[Any]], NDArray[Any]]) -> NDArray[Any]:
        return np.concatenate(
            list(map(function, np.array_split(self.profiles, 1 + self.count // 2**14)))
        )


def _error(game: Game) -> int:
    """The most by which rounding can change the difference of two values of an objective."""
    return 4 * game.error * len(game.sizes)


class Sweeper:
    """Sweeps over one game, with any conditions and objective."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._views: dict[bool, list[View]] = {}

    def views(self, *, whole: bool) -> list[View]:
        if whole not in self._views:
            players = range(len(self.game.sizes))
            self._views[whole] = [view(self.game, player, whole=whole) for player in players]
        return self._views[whole]

    def diagram(
        self, replies: Callable[..., NDArray[np.bool_]] | None, objective: Objective | None = None
    ) -> Diagram:
        """The profiles in which all play such replies, or else all profiles."""
        neighbours = [
            set(seen.members.tolist()) for seen in self.views(whole=objective == "welfare")
        ]
        for player, row in enumerate(neighbours):
            for other in row:
                neighbours[other].add(player)
        order = quick_order(neighbours)
        automata = self._automata(order, replies, objective)
        with contextlib.suppress(TooLargeError):
            return sweep(order, self.game.sizes, automata, _NARROW)
        if (better := careful_order(neighbours, order)) is not order:
            automata = self._automata(better, replies, objective)
        return sweep(better, self.game.sizes, automata, MAX_WIDTH)

    def _automata(
        self,
        order: list[int],
        replies: Callable[..., NDArray[np.bool_]] | None,
        objective: Objective | None,
    ) -> list[Automaton]:
        compiler, automata = Compiler(self.game, order), []
        if replies is not None:
            test = partial(replies, error=self.game.error)
            automata += (
                compiler.condition(*each, test) for each in enumerate(self.views(whole=False))
            )
        if objective == "welfare":
            for player, seen in enumerate(self.views(whole=True)):
                automata.append(compiler.objective(player, seen, lambda options: options))
        if objective == "potential":
            for player, seen in enumerate(self.views(whole=False)):
                earlier = seen.only(seen.members < player)
                automata.append(compiler.objective(player, earlier, lambda pay: pay - pay[:, :1]))
        return automata

    def extreme(self, diagram: Diagram, sign: int, limit: int) -> Extreme:
        value, reaching = diagram.best(sign, _error(self.game))
        return Extreme(value, reaching.count, reaching.first(limit))


@dataclass(frozen=True, eq=False)
class Swept:
    """Equilibria that are too many to write out."""

    sweeper: Sweeper
    diagram: Diagram
    method = "sweep"

    @property
    def count(self) -> int:
        return self.diagram.count

    @cached_property
    def strict_count(self) -> int:
        return self.sweeper.diagram(strict_replies).count

    def first(self, limit: int) -> NDArray[Any]:
        return self.diagram.first(limit)

    def extremes(self, objective: Objective, limit: int) -> tuple[Extreme, Extreme]:
        diagram = self.sweeper.diagram(best_replies, objective)
        return self.sweeper.extreme(diagram, -1, limit), self.sweeper.extreme(diagram, 1, limit)


def by_sweep(game: Game) -> Swept:
    sweeper = Sweeper(game)
    return Swept(sweeper, sweeper.diagram(best_replies))


def solve(game: Game) -> Listed | Swept:
    count, profiles = len(game.sizes), profile_count(game.sizes)
    if count > MAX_PLAYERS:
        raise TooLargeError(
            f"Equilibria are counted for up to {MAX_PLAYERS:,} players, and this game has "
            f"{count:,}. To reach one, run `gameproof simulate` with a large --beta."
        )
    backtracks = game.lookups is None and game.own.shape[1] <= _FEW_ACTIONS
    if backtracks and profiles <= _FEW_PROFILES and count < 32:
        return Listed(game, "backtracking", by_backtracking(game))
    if count < 32 and profiles <= max(_FEW_PROFILES, len(game.values)):
        return Listed(game, "tables", from_tables(game))
    try:
        found = by_sweep(game)
    except TooLargeError as refusal:
        with contextlib.suppress(TooLargeError):
            if backtracks:
                return Listed(game, "backtracking", by_backtracking(game))
            if profiles <= MAX_ENTRIES:
                return Listed(game, "tables", from_tables(game))
        digits = sum(map(math.log10, game.sizes.tolist()))
        raise TooLargeError(
            f"The equilibria among these 10^{digits:.0f} profiles are out of reach. {refusal} Use "
            "a smaller or sparser graph or, to reach single equilibria, run `gameproof simulate` "
            "with a large --beta."
        ) from None
    few = found.count * count <= _FEW_PROFILES
    return Listed(game, found.method, found.first(found.count)) if few else found
