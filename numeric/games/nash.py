"""All pure Nash equilibria of a game, in exact arithmetic. Ties count as equilibria."""

import numbers
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from ...errors import InputError, TooLargeError
from ..learning.text import Shown
from . import text as display
from .equilibria.methods import Listed, Swept, is_strict, solve
from .exact_potential import has_exact_potential
from .factors import MAX_ENTRIES
from .game import Game
from .payoff import Definition, Parameters
from .sources import game
from .text import Number, Profile
from .welfare import Maximisers, Welfare, judged

_DEFAULT_LIMIT = 1000
_DEFAULT_ACTIONS = 10**6


@dataclass(frozen=True, eq=False, repr=False)
class Equilibria(Shown):
    """All but `count` is computed when it is first asked for."""

    game: Game
    limit: int
    _found: Listed | Swept = field(repr=False)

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

    def text(self, shown: int) -> str:
        if not self.count:
            return "no pure equilibrium"
        lines = [f"{counted(self.count)}, {display.count_text(self.strict_count)} strict"]
        rows = self.array[:shown]
        if len(rows):
            lines.append(f"players {display.tuple_text(self.game.players)}")
        for row, strict in zip(rows, is_strict(self.game, rows), strict=True):
            lines.append(
                f"  {display.profile_text(self.game.labelled(row))}{'  strict' * int(strict)}"
            )
        if len(rows) < self.count:
            lines.append(
                f"  and {display.count_text(self.count - len(rows))} more: raise the limit"
            )
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.text(display.SHOWN)


@contextmanager
def _needing(what: str) -> Iterator[None]:
    try:
        yield
    except TooLargeError as refusal:
        advice = "Ask for the equilibria alone, or use a smaller or sparser graph."
        raise TooLargeError(f"{what} are out of reach. {refusal} {advice}") from None


def counted(count: int) -> str:
    return f"{display.count_text(count)} pure {'equilibrium' if count == 1 else 'equilibria'}"


def nash(
    source: Any,
    definition: Definition = None,
    *,
    parameters: Parameters | None = None,
    ignore_weights: bool = False,
    limit: int | None = None,
) -> Equilibria:
    """Count all pure equilibria, and list up to `limit` of them: 1,000 by default.

    The other arguments are those of `game`.

    >>> nash("cycle:6", parameters={"theta": 3}).count
    20
    """
    if limit is not None and (not isinstance(limit, numbers.Integral) or limit < 0):
        raise InputError(f"The limit must be a whole number from 0, not {limit!r}.")
    played = game(source, definition, parameters=parameters, ignore_weights=ignore_weights)
    found, players = solve(played), len(played.sizes)
    if limit is None:
        limit = min(_DEFAULT_LIMIT, _DEFAULT_ACTIONS // players)
    if min(limit, found.count) * players > MAX_ENTRIES:
        raise TooLargeError(
            f"There are {counted(found.count)}, and at most {MAX_ENTRIES // players:,} of this "
            "size can be listed. Lower the limit."
        )
    return Equilibria(played, min(int(limit), MAX_ENTRIES // players), found)
