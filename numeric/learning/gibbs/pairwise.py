"""A pairwise potential, centred.

Each pair's table is made to sum to 0 along every row and column, and what is taken out of it goes
to the players' own tables. For two actions this is the form in spins of +1 and -1. The tables then
pull against each other as little as they can, so the sum of their maxima is a close upper bound.
"""

from dataclasses import dataclass

import numpy as np

from ...games.assembly import cast, merge_arcs
from ...games.factors import FactorSum, Indices, Integers, add_by, compact, integer_type, magnitude


@dataclass(frozen=True, eq=False)
class Pairwise:
    """Up to a constant, `scale` times the potential's numerator is the sum of these tables."""

    own: Integers
    """Shape (N, q)."""
    pairs: Indices
    """Shape (m, 2), distinct, with i < j."""
    tables: Integers
    """Shape (m, q, q)."""
    scale: int

    def matrix(self) -> Integers:
        """Entry [i, x, j, y] is what i playing x and j playing y add. It is symmetric."""
        matrix = np.zeros(self.own.shape * 2, self.own.dtype)
        first, second = self.pairs.T
        matrix[first, :, second, :] = self.tables
        matrix[second, :, first, :] = self.tables.transpose(0, 2, 1)
        return matrix

    def gains(self, profile: Indices) -> Integers:
        """Entry [i, x] is the change when player i alone turns to action x."""
        rows, (first, second) = np.arange(len(self.pairs)), self.pairs.T
        options = self.own + add_by(first, self.tables[rows, :, profile[second]], len(profile))
        options += add_by(second, self.tables[rows, profile[first], :], len(profile))
        return options - np.take_along_axis(options, profile[:, None], axis=1)

    def shortfall(self, profile: Indices) -> int:
        """How far the tables are below their maxima, in all. No profile is better by more."""
        own = self.own.max(axis=1) - self.own[np.arange(len(profile)), profile]
        played = self.tables[np.arange(len(self.pairs)), *profile[self.pairs.T]]
        return int(own.sum()) + int((compact(self.tables).max(axis=(1, 2)) - played).sum())

    def all_at_best(self, profile: Indices) -> bool:
        """Whether every table is at its maximum, which proves the profile a maximiser."""
        if (self.own[np.arange(len(profile)), profile, None] < self.own).any():
            return False
        return self.shortfall(profile) == 0

    def sole_favourite(self) -> Indices | None:
        """The only maximiser, if each player alone has one best action and no pair objects."""
        profile = self.own.argmax(axis=1)
        best = self.own == self.own[np.arange(len(profile)), profile, None]
        return profile if best.sum() == len(profile) and self.all_at_best(profile) else None


def centred(potential: FactorSum) -> Pairwise | None:
    """None unless each factor reads one or two players, and all have equally many actions."""
    batches = [batch for batch in potential.factors if len(batch.scopes)]
    if np.ptp(potential.sizes) or any(batch.scopes.shape[1] > 2 for batch in batches):
        return None
    players, size = len(potential.sizes), int(potential.sizes[0])
    bound = sum(len(batch.scopes) * magnitude(batch.tables) for batch in batches)
    dtype = integer_type(8 * size**2 * bound)
    own = np.zeros((players, size), dtype)
    pairs, tables = np.zeros((0, 2), np.int64), np.zeros((0, size, size), dtype)
    for batch in batches:
        scopes, values = batch.scopes, cast(batch.tables, dtype)
        if scopes.shape[1] == 1:
            own += size**2 * add_by(scopes[:, 0], values, players)
            continue
        if (turned := scopes[:, 0] > scopes[:, 1]).any():
            scopes = np.sort(scopes, axis=1)
            values = np.where(turned[:, None, None], values.transpose(0, 2, 1), values)
        part = compact(values)
        rows, columns = part.sum(axis=2), part.sum(axis=1)
        for ends, sums in zip(scopes.T, (rows, columns), strict=True):
            own += size * add_by(ends, np.broadcast_to(sums, (len(ends), size)), players)
        total = rows.sum(axis=1)[:, None, None]
        part = size**2 * part - size * (rows[:, :, None] + columns[:, None, :]) + total
        values = np.broadcast_to(part, values.shape)
        tables = np.concatenate([tables, values]) if len(pairs) else values
        pairs = np.concatenate([pairs, scopes])
    return Pairwise(own - own[:, :1], *merge_arcs(pairs, tables, players), size**2)
