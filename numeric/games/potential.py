"""Whether a game has a potential, and of which kind.

When one player moves, an exact potential changes as that player's payoff does, and a weighted one
by that change over the player's weight. An ordinal potential changes with the same sign, and a
generalised ordinal one rises whenever the payoff does.
"""

import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple, Unpack, cast

import numpy as np
from numpy.typing import NDArray

from ...display import Column, Fact, Part, Shown, Table
from ...errors import InputError
from . import text as display
from .factors import Factors, FactorSum, compact, profile_count, require_table
from .game import Game
from .payoff import Definition
from .potentials.classification import Kind, Rule, classify
from .potentials.evidence import Cycle, cycle_of, evidence, rounding_facts, weights_fact
from .sources import GameOptions, Request
from .text import Number
lazy from .continuous.potential import QuadraticPotential, quadratic_potential

_LISTED_PROFILES = 32
_SHOWN_TERMS = 5
_TABLE_PROFILES = 4096
_MAX_TERMS = 100_000


class Term(NamedTuple):
    players: tuple[Hashable, ...]
    table: NDArray[Any]
    """With one axis for each of the players."""


@dataclass(frozen=True, eq=False, repr=False)
class Potential(Shown):
    """True in an `if` when the game has a potential of any kind. Call it on a profile."""

    csv_columns: ClassVar[tuple[str, ...]] = ("kind",)

    game: Game
    kind: Kind
    """The strongest of exact, weighted, ordinal, generalized-ordinal and none."""
    weights: Mapping[Hashable, Number] | None
    """For a weighted potential."""
    cycles: Mapping[Kind, tuple[Cycle, ...]]
    """For each stronger kind, what rules it out."""
    _form: FactorSum | Rule | None = field(repr=False)
    as_printed: Kind | None = None
    """The kind if floats are taken to their last digit, where that is another."""

    def __bool__(self) -> bool:
        return self.kind != "none"

    def _values(self, numerators: Any) -> NDArray[Any]:
        denominator, numerators = self._existing().denominator, np.asarray(numerators)
        tops, codes = np.unique(numerators.ravel(), return_inverse=True)
        values = [display.number(self.game, Fraction(top, denominator)) for top in tops.tolist()]
        return np.array(values, object)[codes].reshape(numerators.shape)

    def _existing(self) -> FactorSum | Rule:
        if self._form is None:
            raise InputError("The game has no potential. `cycles` shows why.")
        return self._form

    def __call__(self, profile: Mapping[Hashable, Hashable] | Sequence[Hashable]) -> Number:
        return self._values(self._existing().at(self.game.numbered(profile))).item()

    def table(self) -> NDArray[Any]:
        """The potential at every profile, with one axis a player."""
        form, sizes = self._existing(), self.game.sizes
        require_table(sizes)
        if isinstance(form, FactorSum):
            return self._values(form.table())
        tops = [form.at(np.array(profile)) for profile in np.ndindex(*sizes)]
        return self._values(np.array(tops, object).reshape(sizes))

    def terms(self) -> Iterator[Term]:
        """Small tables that add up to the potential, unless it has a `rule` in their place."""
        return itertools.chain.from_iterable(self._terms_by_shape())

    def _terms_by_shape(self) -> Iterator[Iterator[Term]]:
        def terms(batch: Factors) -> Iterator[Term]:
            shared = compact(batch.tables)
            used = (shared != 0).any(axis=tuple(range(1, shared.ndim)))
            for k in np.flatnonzero(np.broadcast_to(used, len(batch.scopes))):
                players = tuple(self.game.players[i] for i in batch.scopes[k].tolist())
                yield Term(players, self._values(batch.tables[k]))

        return map(terms, self._form.factors if isinstance(self._form, FactorSum) else ())

    @property
    def rule(self) -> str | None:
        """In words, a potential that is no sum of small tables."""
        return self._form.description if isinstance(self._form, Rule) else None

    def _has_few(self, profiles: int) -> bool:
        return profile_count(self.game.sizes) <= profiles and len(self.game.sizes) < 32

    def _shown_form(self) -> Part:
        columns = [Column("", "at"), Column("", "value")]
        if self._has_few(_LISTED_PROFILES):
            values = zip(itertools.product(*self.game.actions), self.table().flat, strict=True)
            rows = [{"at": display.tuple_text(at), "value": value} for at, value in values]
            caption = f"potential, for players {display.tuple_text(self.game.players)}:"
            return Table("", rows, columns, caption=caption)
        if self.rule:
            return f"potential: {self.rule}"
        rows, cells = [], cast("Any", {"object": str})
        for terms in itertools.islice(self._terms_by_shape(), _SHOWN_TERMS):
            for players, table in itertools.islice(terms, _SHOWN_TERMS):
                text = np.array2string(table, separator=", ", threshold=64, formatter=cells)
                rows.append(
                    {"at": display.tuple_text(players), "value": " ".join(text.split())[:400]}
                )
            if next(terms, None):
                rows.append({"at": "...", "value": ""})
        caption = "potential: a sum of tables, each read at its players' actions"
        return Table("", rows, columns, caption=caption) if rows else "potential: 0"

    def _stored_form(self) -> dict[str, Any]:
        if self._has_few(_TABLE_PROFILES):
            return {"table": self.table().tolist()}
        terms = list(itertools.islice(self.terms(), _MAX_TERMS + 1))
        if self.rule or len(terms) > _MAX_TERMS:
            return {
                "rule": self.rule or f"a sum of over {_MAX_TERMS:,} tables: see `terms` in Python"
            }
        return {
            "terms": [{"players": players, "table": table.tolist()} for players, table in terms]
        }

    def describe(self) -> Sequence[Part]:
        parts: list[Part] = [
            f"kind: {self.kind}",
            Fact("kind", self.kind),
            display.players_fact(self.game.players, shown=False),
            weights_fact(self.weights),
            Fact("potential", self._stored_form if self else None),
            *rounding_facts(self.as_printed),
        ]
        return [*parts, *([self._shown_form()] if self else ()), *evidence(self.cycles)]

    def records(self) -> list[dict[str, Any]]:
        """A row for each profile of a small game, and otherwise one row."""
        if not self or not self._has_few(_TABLE_PROFILES):
            return [{"kind": self.kind}]
        names = [f"action of {player}" for player in self.game.players]
        values = zip(itertools.product(*self.game.actions), self.table().flat, strict=True)
        return [
            {"kind": self.kind, **dict(zip(names, at, strict=True)), "potential": value}
            for at, value in values
        ]


def _classified(played: Game) -> Potential:
    found = classify(played)
    shares = zip(played.players, found.weights or (), strict=False)
    weights = {player: display.number(played, weight) for player, weight in shares}
    cycles: dict[Kind, tuple[Cycle, ...]] = {
        kind: tuple(cycle_of(played, walk) for walk in walks)
        for kind, walks in found.against.items()
    }
    return Potential(played, found.kind, weights or None, cycles, found.potential)


def classified(request: Request) -> Potential | QuadraticPotential:
    played = request.built()
    compute: Any = _classified if isinstance(played, Game) else quadratic_potential
    printed = compute(played)
    if played.tidied is None:
        return printed
    tidied = compute(played.tidied)
    return tidied if tidied.kind == printed.kind else replace(tidied, as_printed=printed.kind)


def potential(
    source: Any = None, game: Definition = None, **options: Unpack[GameOptions]
) -> Potential | QuadraticPotential:
    """Find the strongest kind of potential that a game has. The arguments are those of `game`.

    >>> potential(payoffs=[[[1, 0], [0, 1]], [[0, 1], [1, 0]]]).kind
    'none'
    """
    return classified(Request.of(source, game, options))
