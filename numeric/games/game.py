"""A finite game with exact payoffs, stored by its structure.

    denominator * u_i(a) = own[i, a_i]
                         + sum over arcs e = (i, j) of tables[e, a_i, a_j]
                         + sum over i's lookups t of values[base_t + sum_j step_tj[a_j]]

The first two lines are a pairwise game. A lookup is a table read at a position to which each of its
members adds a step. With strides for steps it is any table over a neighbourhood, or over everyone.
With equal steps it is a function of a load, such as the number of neighbours who contribute, and
stays small however many members it has.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError, TooLargeError
from ..graphs.network import Network
from .deferred import Deferred
from .factors import MAX_ENTRIES, Indices, Integers, require_table, spread


@dataclass(frozen=True, eq=False)
class Lookups:
    """T lookups in order of owner, with E members and V values in all."""

    owners: Indices
    """Shape (T,): who is paid."""
    bases: Indices
    """Shape (T,): the position in `values` when all members play action 0."""
    starts: Indices
    """Shape (T + 1,): lookup t has the members `starts[t]:starts[t + 1]`."""
    members: Indices
    """Shape (E,): distinct and rising within a lookup. The owner is always one of them."""
    steps: Indices
    """Shape (E, q): what each action adds to the position. Action 0 adds 0."""
    values: Integers
    """Shape (V,)."""

    def __len__(self) -> int:
        return len(self.owners)

    def span(self, lookup: int) -> slice:
        return slice(self.starts[lookup], self.starts[lookup + 1])

    def of(self, player: int) -> range:
        return range(*np.searchsorted(self.owners, [player, player + 1]))


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """N players with at most q actions each. Entries for actions that a player lacks are 0."""

    players: Sequence[Hashable]
    """The user's labels."""
    actions: Sequence[tuple[Hashable, ...]]
    """For each player, the labels of its actions: numbers, or a file's names."""
    sizes: Indices
    """Shape (N,): each player's number of actions. Without lookups, or with arcs, all are q."""
    denominator: int
    own: Integers
    """Shape (N, q). `tables` and the lookups' values have its dtype."""
    arcs: Indices
    """Shape (m, 2): distinct pairs (who is paid, another player), sorted."""
    tables: Integers
    """Shape (m, q, q). It may be a read-only broadcast of one table."""
    lookups: Lookups | None = None
    """None in a pairwise game with equally many actions for all."""
    error: int = 0
    """0 for rational payoffs. Otherwise a bound, in numerators, on any payoff's rounding error."""
    _: KW_ONLY
    title: str = ""
    network: Network | None = None
    """The graph that it is played on, if there is one."""
    welfare: Deferred[Game] | None = None
    """Gives a game whose payoffs add up to the welfare. None where this game's own do."""
    tidied: Game | None = None
    """The game with its floats' near-ties made ties, while no tolerance has chosen between them."""

    def __repr__(self) -> str:
        return f"<Game {self.title!r}: {len(self.players):,} players>"

    @property
    def shares(self) -> Game:
        """A game on the same profiles whose payoffs add up to the welfare."""
        return self.welfare() if self.welfare else self

    @cached_property
    def arc_starts(self) -> Indices:
        """Player i's arcs are `arc_starts[i]:arc_starts[i + 1]`."""
        counts = np.bincount(self.arcs[:, 0], minlength=len(self.sizes))
        return np.concatenate([[0], np.cumsum(counts)])

    def labelled(self, profile: ArrayLike) -> dict[Hashable, Hashable]:
        """A profile of action numbers, in the user's labels."""
        played = zip(self.players, self.actions, np.asarray(profile).tolist(), strict=True)
        return {player: actions[action] for player, actions, action in played}

    def numbered(self, profile: Mapping[Hashable, Hashable] | Iterable[Hashable]) -> Indices:
        """The action numbers of a profile that is given by player, or in the players' order."""
        count = len(self.players)
        if isinstance(profile, Mapping):
            for missed in (player for player in self.players if player not in profile):
                raise InputError(f"The profile has no action for the player {missed!r}.")
            labels = [profile[player] for player in self.players] if len(profile) == count else []
        else:
            labels = list(profile) if isinstance(profile, Iterable) else []
        if len(labels) != count:
            raise InputError(f"A profile has one action for each of the {count:,} players.")
        numbers = []
        for player, actions, label in zip(self.players, self.actions, labels, strict=True):
            if isinstance(label, float) and label not in actions and math.isfinite(label):
                label = Fraction(str(label))
            if label not in actions:
                raise InputError(f"{label!r} is not an action of the player {player!r}.")
            numbers.append(actions.index(label))
        return np.array(numbers, np.int64)

    def options(self, player: int, profiles: ArrayLike) -> Integers:
        """The numerators of what each of a player's actions pays: (..., N) to (..., actions)."""
        profiles = np.asarray(profiles)
        arcs = np.arange(self.arc_starts[player], self.arc_starts[player + 1])
        against = profiles[..., self.arcs[arcs, 1]]
        total = self.own[player] + self.tables[arcs, :, against].sum(axis=-2)
        for base, members, steps in self.lookups_of(player):
            moves = steps[np.arange(len(members)), profiles[..., members]]
            others = base + moves[..., members != player].sum(axis=-1, keepdims=True)
            total = total + self.values[others + steps[members == player][0]]
        return total[..., : self.sizes[player]]

    @property
    def values(self) -> Integers:
        return self.lookups.values if self.lookups else self.own[0, :0]

    def lookups_of(self, player: int) -> Iterator[tuple[int, Indices, Indices]]:
        """The base, the members and the steps of each of a player's lookups."""
        if lookups := self.lookups:
            for lookup in lookups.of(player):
                span = lookups.span(lookup)
                yield int(lookups.bases[lookup]), lookups.members[span], lookups.steps[span]

    def require_factors(self) -> None:
        """Refuse to write out lookups whose tables over their members would be too large."""
        if lookups := self.lookups:
            logs = np.add.reduceat(np.log(self.sizes[lookups.members]), lookups.starts[:-1])
            if np.exp(np.minimum(logs, 600)).sum() > MAX_ENTRIES:
                raise TooLargeError(
                    f"A payoff reads {np.diff(lookups.starts).max():,} players through their load, "
                    f"and tables over them would hold more than {MAX_ENTRIES:,} numbers."
                )

    def factors(self, player: int) -> Iterator[tuple[list[int], Integers]]:
        """A player's payoff as a sum of tables, each with the players that it reads."""
        yield [player], self.own[player, : self.sizes[player]]
        for arc in range(self.arc_starts[player], self.arc_starts[player + 1]):
            yield self.arcs[arc].tolist(), self.tables[arc]
        for base, members, steps in self.lookups_of(player):
            require_table(self.sizes[members])
            positions = np.array(base)
            for member, step in zip(members, steps, strict=True):
                positions = np.add.outer(positions, step[: self.sizes[member]])
            yield members.tolist(), self.values[positions]

    def payoff_tables(self) -> Integers:
        """The numerators of all payoffs: entry [i, a_0, ..., a_{N-1}] is player i's."""
        players = len(self.sizes)
        require_table(self.sizes, copies=players)
        tables = np.empty((players, *self.sizes), self.own.dtype)
        for player in range(players):
            tables[player] = sum(spread(t, scope, players) for scope, t in self.factors(player))
        return tables
