"""All pure Nash equilibria of a game, in exact arithmetic. Ties count as equilibria."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal, Unpack, overload

from numpy.typing import NDArray

from ...arguments import whole
from ...display import SHOWN, Column, Fact, Part, Shown, Table, number_text, profile_text
from ...errors import InputError, TooLargeError
from ..graphs.readers.assembly import EDGE_LIMIT
from .equilibria.methods import Listed, Swept, is_strict, solve
from .exact_potential import has_exact_potential
from .factors import MAX_ENTRIES, profile_count
from .game import Game
from .near_ties import agreed
from .payoff import Definition
from .sources import GameOptions, Request
from .text import Number, Profile, drawing, players_fact, rest_text
from .welfare import Maximisers, Welfare, judged
lazy from ...charts import Picture
lazy from .continuous.equilibria import ContinuousEquilibria, continuous_equilibria
lazy from .mixed.correlated import CorrelatedEquilibria, correlated_equilibria
lazy from .mixed.equilibria import MixedEquilibria, mixed_equilibria

MAX_EDGES = 2_000_000
_DEFAULT_LIMIT = 1000
_DEFAULT_ACTIONS = 10**6
_ALWAYS_JUDGED = 2**16
"""The number of profiles up to which welfare costs so little that it needs no asking."""


@dataclass(frozen=True, eq=False, repr=False)
class Equilibria(Shown):
    """All but `count` is computed when it is first asked for."""

    csv_columns: ClassVar[tuple[str, ...]] = ("equilibrium", "player", "action")

    game: Game
    limit: int
    _found: Listed | Swept = field(repr=False)
    _shown: int = SHOWN
    _with_welfare: bool = False

    @property
    def count(self) -> int:
        return self._found.count

    @property
    def strict_count(self) -> int:
        """The equilibria in which every deviation loses."""
        return self._found.strict_count

    @property
    def method(self) -> str:
        return self._found.method

    @cached_property
    def array(self) -> NDArray[Any]:
        """The listed equilibria as rows of action numbers, counted from 0."""
        return self._found.first(self.limit).astype(int)

    @cached_property
    def equilibria(self) -> tuple[Profile, ...]:
        """Up to `limit` of them."""
        return tuple(map(self.game.labelled, self.array))

    @cached_property
    def strict(self) -> tuple[bool, ...]:
        """Whether each of `equilibria` is strict."""
        if self.strict_count in (0, self.count):
            return (bool(self.strict_count),) * len(self.array)
        return tuple(is_strict(self.game, self.array).tolist())

    @cached_property
    def maximisers(self) -> Maximisers | None:
        """Of the exact potential that is 0 at the first profile, or None if there is none."""
        if not self.count or not has_exact_potential(self.game):
            return None
        with _needing("The potential's maximisers"):
            return Maximisers.of(self.game, self._found.extremes("potential", self.limit or 1)[1])

    @cached_property
    def welfare(self) -> Welfare:
        with _needing("The extremes of welfare"):
            extremes = self._found.extremes("welfare", self.limit or 1) if self.count else None
            return judged(self.game, extremes, self.limit or 1)

    @property
    def price_of_anarchy(self) -> Number | None:
        return self.welfare.price_of_anarchy

    @property
    def price_of_stability(self) -> Number | None:
        return self.welfare.price_of_stability

    def describe(self) -> Sequence[Part]:
        def rows() -> Iterator[dict[str, str]]:
            for row, strict in zip(self.array, self.strict, strict=True):
                yield {"text": profile_text(self.game.labelled(row)) + "  strict" * strict}

        listed = min(self._shown, len(self.array))
        strict = f", {number_text(self.strict_count)} strict" if self.count else ""
        parts: list[Part] = [
            counted(self.count) + strict,
            players_fact(self.game.players, shown=bool(listed)),
            Fact("method", self.method),
            Fact("count", self.count),
            Fact("strict_count", self.strict_count),
            Fact("equilibria", lambda: [list(each.values()) for each in self.equilibria]),
            Fact("strict", list(self.strict)),
            Table("", rows, [Column("", "text")], shown=listed),
            *rest_text(self.count - listed),
        ]
        if self._with_welfare:
            parts += [Maximisers.fact("maximisers", self.maximisers, "greatest potential")]
            parts += self.welfare.describe()
        return parts

    def records(self) -> list[dict[str, Any]]:
        """A row for each listed equilibrium and player."""
        return [
            {"equilibrium": number, "player": player, "action": action, "strict": strict}
            for number, (profile, strict) in enumerate(
                zip(self.equilibria, self.strict, strict=True), 1
            )
            for player, action in profile.items()
        ]

    def picture(self, number: int = 0) -> Picture:
        """The network, with the actions of one of `equilibria`."""
        title = f"Pure equilibrium {number + 1} of {number_text(self.count)}"
        return drawing(self.game.network, self.equilibria[number : number + 1], title)


@contextmanager
def _needing(what: str) -> Iterator[None]:
    try:
        yield
    except TooLargeError as refusal:
        advice = "Ask for the equilibria alone, or use a smaller or sparser graph."
        raise TooLargeError(f"{what} are out of reach. {refusal} {advice}") from None


def counted(count: int) -> str:
    if not count:
        return "no pure equilibrium"
    return f"{number_text(count)} pure {'equilibrium' if count == 1 else 'equilibria'}"


def pure_equilibria(game: Game, limit: int | None, with_welfare: bool = False) -> Equilibria:
    players, shown = len(game.sizes), SHOWN if limit is None else limit
    if limit is None:
        limit = min(_DEFAULT_LIMIT, _DEFAULT_ACTIONS // players)
    with_welfare = with_welfare or profile_count(game.sizes) <= _ALWAYS_JUDGED

    def compute(reading: Game) -> Equilibria:
        found = solve(reading)
        if min(limit, found.count) * players > MAX_ENTRIES:
            raise TooLargeError(
                f"There are {counted(found.count)}, and at most {MAX_ENTRIES // players:,} of this "
                "size can be listed. Lower the limit."
            )
        return Equilibria(reading, min(limit, MAX_ENTRIES // players), found, shown, with_welfare)

    def summary(found: Equilibria) -> tuple[str, bytes]:
        text = f"{counted(found.count)} ({number_text(found.strict_count)} strict)"
        return text, found.array.tobytes()

    return agreed(game, compute, summary, "which equilibria there are")


def solved(
    request: Request, *, limit: Any = None, mixed: bool = False, correlated: bool | str = False
) -> Equilibria | ContinuousEquilibria | MixedEquilibria | CorrelatedEquilibria:
    limit = None if limit is None else whole("The limit", limit, 0)
    if correlated not in (False, True, "coarse") or (mixed and correlated):
        raise InputError('Ask for one of mixed=True, correlated=True and correlated="coarse".')
    if mixed:
        return mixed_equilibria(request.finite(), limit)
    if correlated:
        return correlated_equilibria(request.finite(), coarse=correlated == "coarse")
    if isinstance(played := request.built(), Game):
        return pure_equilibria(played, limit, request.asks_welfare)
    return continuous_equilibria(played, limit)


@overload
def nash(
    source: Any = None,
    game: Definition = None,
    *,
    mixed: Literal[True],
    limit: int | None = None,
    **options: Unpack[GameOptions],
) -> MixedEquilibria: ...
@overload
def nash(
    source: Any = None,
    game: Definition = None,
    *,
    correlated: Literal[True, "coarse"],
    **options: Unpack[GameOptions],
) -> CorrelatedEquilibria: ...
@overload
def nash(
    source: Game, *, limit: int | None = None, **options: Unpack[GameOptions]
) -> Equilibria: ...
@overload
def nash(
    source: Any = None,
    game: Definition = None,
    *,
    limit: int | None = None,
    **options: Unpack[GameOptions],
) -> Any: ...
def nash(
    source: Any = None,
    game: Definition = None,
    *,
    limit: int | None = None,
    mixed: bool = False,
    correlated: bool | str = False,
    **options: Unpack[GameOptions],
) -> Any:
    """Count a game's equilibria, and list up to `limit` of them: 1,000 by default.

    They are the pure ones: `Equilibria`, or `ContinuousEquilibria` where actions are intervals.
    mixed: all mixed equilibria, of two players or of a small pairwise game.
    correlated: the best and the worst correlated equilibrium, or with "coarse" the coarse ones.
    The other arguments are those of `game`.

    >>> nash("cycle:6", parameters={"theta": 3}).count
    20
    >>> nash(payoffs=[[[2, 0], [0, 1]], [[1, 0], [0, 2]]], mixed=True).count
    3
    """
    request = Request.of(source, game, options)
    with EDGE_LIMIT.set(MAX_EDGES):
        return solved(request, limit=limit, mixed=mixed, correlated=correlated)
