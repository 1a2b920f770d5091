"""Whether a game has a potential, and of which kind.

When one player moves, an exact potential changes as that player's payoff does, and a weighted one
by that change over the player's weight. An ordinal potential changes with the same sign, and a
generalised ordinal one rises whenever the payoff does.
"""

import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ..learning.text import Shown
from . import text as display
from .factors import Factors, FactorSum, compact, profile_count, require_table
from .game import Game
from .payoff import Definition, Parameters
from .potentials.classification import Kind, Rule, classify
from .potentials.walks import Walk
from .sources import game
from .text import Number, Profile

_LISTED_PROFILES = 32
_SHOWN_TERMS = 5
_REASONS = {
    "exact": "the gains round this cycle do not add up to 0",
    "weighted": "no positive weights make the gains add up to 0 round {these}",
    "ordinal": "round this cycle nobody loses, and somebody gains",
    "generalized-ordinal": "round this cycle every mover gains",
}


class Move(NamedTuple):
    player: Hashable
    old: Hashable
    new: Hashable
    gain: Number


@dataclass(frozen=True)
class Cycle:
    """Moves by one player at a time that end where they began."""

    start: Profile
    """The movers' actions, and all others that are not a player's first."""
    moves: tuple[Move, ...]

    def __str__(self) -> str:
        played = [f"{player}: {action}" for player, action in self.start.items()]
        lines = [f"  from {display.tuple_text(played)}, with any others on their first action"]
        for move in self.moves[: display.SHOWN]:
            gain = display.number_text(move.gain)
            lines.append(f"    `{move.player}` goes from {move.old} to {move.new} and gains {gain}")
        if len(self.moves) > display.SHOWN:
            lines.append(f"    and {len(self.moves) - display.SHOWN:,} more moves")
        return "\n".join(lines)


class Term(NamedTuple):
    players: tuple[Hashable, ...]
    table: NDArray[Any]
    """With one axis for each of the players."""


@dataclass(frozen=True, eq=False, repr=False)
class Potential(Shown):
    """True in an `if` when the game has a potential of any kind. Call it on a profile."""

    game: Game
    kind: Kind
    """The strongest of exact, weighted, ordinal, generalized-ordinal and none."""
    weights: Mapping[Hashable, Number] | None
    """For a weighted potential."""
    cycles: Mapping[Kind, tuple[Cycle, ...]]
    """For each stronger kind, what rules it out."""
    _form: FactorSum | Rule | None = field(repr=False)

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

    def _form_lines(self) -> Iterator[str]:
        if profile_count(self.game.sizes) <= _LISTED_PROFILES and len(self.game.sizes) < 32:
            yield f"potential, for players {display.tuple_text(self.game.players)}:"
            profiles = itertools.product(*self.game.actions)
            for profile, value in zip(profiles, self.table().flat, strict=True):
                yield f"  {display.tuple_text(profile)}  {display.number_text(value)}"
        elif self.rule:
            yield f"potential: {self.rule}"
        else:
            yield "potential: a sum of tables, each read at its players' actions"
            for terms in itertools.islice(self._terms_by_shape(), _SHOWN_TERMS):
                for players, table in itertools.islice(terms, _SHOWN_TERMS):
                    cells: Any = {"object": display.number_text}
                    text = np.array2string(table, separator=", ", threshold=64, formatter=cells)
                    yield f"  {display.tuple_text(players)}  {' '.join(text.split())[:400]}"
                if next(terms, None):
                    yield "  ..."

    def __str__(self) -> str:
        lines = [f"kind: {self.kind}"]
        if self.weights:
            shares = (f"{who}: {display.number_text(w)}" for who, w in self.weights.items())
            lines.append(f"weights: {display.tuple_text(shares)}")
        lines += self._form_lines() if self else ()
        # What rules out a weaker kind rules out the stronger ones too.
        for kind, cycles in list(self.cycles.items())[-1:]:
            these = "this cycle" if len(cycles) == 1 else f"all of these {len(cycles):,} cycles"
            lines.append(f"no {kind} potential: {_REASONS[kind].format(these=these)}")
            lines += map(str, cycles[:_SHOWN_TERMS])
        return "\n".join(lines)


def _cycle(played: Game, walk: Walk) -> Cycle:
    names, actions = played.players, played.actions
    start = {player: 0 for player, _ in walk.moves} | dict(walk.start)
    moves = tuple(
        Move(names[i], actions[i][old], actions[i][new], display.payoff(played, gain))
        for i, old, new, gain in walk.steps(played)
    )
    return Cycle({names[i]: actions[i][start[i]] for i in sorted(start)}, moves)


def potential(
    source: Any,
    definition: Definition = None,
    *,
    parameters: Parameters | None = None,
    ignore_weights: bool = False,
) -> Potential:
    """Find the strongest kind of potential that a game has. The arguments are those of `game`.

    >>> potential(game(payoffs=[[[1, 0], [0, 1]], [[0, 1], [1, 0]]])).kind
    'none'
    """
    played = game(source, definition, parameters=parameters, ignore_weights=ignore_weights)
    found = classify(played)
    shares = zip(played.players, found.weights or (), strict=False)
    weights = {player: display.number(played, weight) for player, weight in shares}
    cycles: dict[Kind, tuple[Cycle, ...]] = {
        kind: tuple(_cycle(played, walk) for walk in walks) for kind, walks in found.against.items()
    }
    return Potential(played, found.kind, weights or None, cycles, found.potential)
