"""Summing out many players of low degree at once, for large thin graphs.

Each round takes players who all have one degree and of whom no two are neighbours, so that array
operations replace a loop over players. A tree or a ladder is gone in a logarithmic number of
rounds. What is left, the core, is summed out one player at a time. Only players whose removal
cannot widen the core go early: those of degree 2 or less, and of degree 3 in a triangle (Arnborg
and Proskurowski, 1986). Removing others all over a strip can double its width.

Every table is a stretch of one flat store. The maximum is taken once, in integers, and each round
keeps its gaps: how far an action falls short of the best, given the neighbours. A profile's
distance from the maximum is the sum of its gaps, so the rounds need only floats at each beta.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ...games.factors import FactorSum, Indices, Integers
from .law import Floats, log_add, scaled

Mask = NDArray[np.bool_]

_MIN_PLAYERS = 200
"""Fewer are summed out faster one at a time."""
_MAX_DEGREE = 3
_MAX_TABLE = 256
_MIN_ROUND = 4
_MIN_SHARE = 0.02


@dataclass(frozen=True)
class _Tables:
    """Tables of one shape in the store."""

    scopes: Indices
    starts: Indices
    shape: tuple[int, ...]


@dataclass(frozen=True)
class _Round:
    scopes: Indices
    """Shape (B, 1 + d): each player, then its neighbours. Empty if tables were only added up."""
    sources: Indices
    """Shape (q^(1+d), T): where in the store each of T tables has each entry of a player's sum."""
    owners: Indices
    """Shape (T,), sorted: whose sum each table belongs to."""
    firsts: Indices
    results: slice
    gaps: Integers
    """Shape (q, q^d, B), at most 0."""

    def sums(self, store: Floats) -> Floats:
        return np.add.reduceat(store.take(self.sources), self.firsts, axis=1).reshape(
            self.gaps.shape
        )


class Peeling:
    def __init__(self, potential: FactorSum) -> None:
        self.sizes = potential.sizes
        self.alive = np.ones(len(self.sizes), bool)
        self._room = np.zeros(0, potential.dtype)
        self.store: Integers = self._room
        """The factors, then each round's maxima."""
        self._tables: list[_Tables] = []
        self._rounds: list[_Round] = []
        for batch in potential.factors:
            self._add(batch.scopes, batch.tables)
        self._cover()
        self._fold()
        if len(self.sizes) >= _MIN_PLAYERS and np.ptp(self.sizes) == 0:
            self._priority = np.random.default_rng(0).permutation(len(self.sizes))
            while self._peel():
                pass
            self._merge()

    @property
    def whole(self) -> bool:
        """Whether the core is the whole game."""
        return not self._rounds

    def core(self) -> list[tuple[tuple[int, ...], slice]]:
        """The scope of each table that is left, and its place in the store."""
        return [
            (tuple(scope), slice(start, start + math.prod(tables.shape)))
            for tables in self._tables
            if tables.shape
            for scope, start in zip(tables.scopes.tolist(), tables.starts.tolist(), strict=True)
        ]

    def log_masses(self, rate: Fraction) -> tuple[Floats, float]:
        """The log mass that goes with each entry of the store, and that of finished components."""
        logs = np.zeros(len(self.store))
        for each in self._rounds:
            logs[each.results] = log_add(each.sums(logs) + scaled(each.gaps, rate)).T.ravel()
        return logs, sum(float(logs[t.starts].sum()) for t in self._tables if not t.shape)

    def complete(self, profile: Indices) -> bool:
        """Extends a best profile of the core to everyone. Returns whether there was a tie."""
        tied = False
        for each in reversed(self._rounds):
            if not each.scopes.size:
                continue
            size, players = len(each.gaps), each.scopes[:, 0]
            around = profile[each.scopes[:, 1:]] @ _strides(size, each.scopes.shape[1] - 1)
            best = each.gaps[:, around, np.arange(len(players))] == 0
            profile[players] = best.argmax(axis=0)
            tied |= bool(best.sum() > len(players))
        return tied

    def spread(self, rate: Fraction, logs: Floats, chances: Floats, marginals: Floats) -> None:
        """Fills in the peeled players' marginals, from the chance of each entry of the core."""
        for tables in self._tables:
            if not tables.shape:
                chances[tables.starts] = 1
        for each in reversed(self._rounds):
            size, _, count = each.gaps.shape
            terms = each.sums(logs) + scaled(each.gaps, rate)
            joint = np.exp(terms - terms.max(axis=0))
            joint *= chances[each.results].reshape(count, -1).T / joint.sum(axis=0)
            if each.scopes.size:
                marginals[each.scopes[:, 0], :size] = joint.sum(axis=1).T
            np.add.at(
                chances, each.sources.ravel(), joint.reshape(-1, count)[:, each.owners].ravel()
            )

    def _add(self, scopes: Indices, tables: Integers) -> slice:
        start, shape = len(self.store), tables.shape[1:]
        starts = start + np.arange(len(scopes)) * math.prod(shape)
        end = start + tables.size
        if end > len(self._room):
            self._room = np.empty(3 * end, self._room.dtype)
            self._room[:start] = self.store
        self.store = self._room[:end]
        self.store[start:].reshape(tables.shape)[...] = tables
        for index, old in enumerate(self._tables):
            if old.shape == shape:
                scopes, starts = (
                    np.concatenate([old.scopes, scopes]),
                    np.concatenate([old.starts, starts]),
                )
                del self._tables[index]
                break
        self._tables.append(_Tables(scopes, starts, shape))
        return slice(start, end)

    def _cover(self) -> None:
        """Gives a table of zeros to each player whom no factor reads."""
        unread = self.alive.copy()
        for tables in self._tables:
            unread[tables.scopes] = False
        for size in set(self.sizes[unread].tolist()):
            players = np.flatnonzero(unread & (self.sizes == size))
            self._add(players[:, None], np.zeros((len(players), size), np.int64))

    def _fold(self) -> None:
        """Adds each player's own tables to one that it shares with a neighbour, to save steps."""
        by_shape = {tables.shape: tables for tables in self._tables}
        size = int(self.sizes[0])
        if (size,) not in by_shape or (size, size) not in by_shape:
            return
        own, pairs = by_shape[size,], by_shape[size, size]
        ends = np.full(len(self.sizes), -1)
        ends[pairs.scopes.ravel()] = np.arange(pairs.scopes.size)
        ends = ends[own.scopes[:, 0]]
        hosts, sides = np.divmod(ends[ends >= 0], 2)
        actions = np.indices((size, size)).reshape(2, -1)
        values = self.store[own.starts[ends >= 0, None] + actions.take(sides, 0)]
        places = pairs.starts[hosts, None] + np.arange(size**2)
        np.add.at(self.store, places.ravel(), values.ravel())
        by_shape[size,] = _Tables(own.scopes[ends < 0], own.starts[ends < 0], own.shape)
        self._tables = list(by_shape.values())

    def _pairs(self) -> tuple[Indices, Indices]:
        """Every two players who share a table, both ways round, sorted."""
        bits = len(self.sizes).bit_length()
        keys = [
            tables.scopes[:, first] << bits | tables.scopes[:, second]
            for tables in self._tables
            for first in range(len(tables.shape))
            for second in range(len(tables.shape))
            if first != second
        ]
        pairs = np.sort(np.concatenate([np.zeros(0, np.int64), *keys]))
        pairs = np.delete(pairs, (pairs[1:] == pairs[:-1]).nonzero()[0])
        return pairs >> bits, pairs & ((1 << bits) - 1)

    def _peel(self) -> bool:
        """Removes the players of least degree, if enough of them can go at once."""
        first, second = self._pairs()
        degrees = np.bincount(first, minlength=len(self.sizes))
        left = np.count_nonzero(self.alive)
        limit = min(_MAX_DEGREE, int(math.log(_MAX_TABLE + 0.5, max(self.sizes[0], 2))) - 1)
        # With a mean degree under 2, a third of the players can go without a look for triangles.
        if left <= _MIN_PLAYERS or len(first) < 2 * left:
            limit = min(limit, 2)
        free = self.alive & (degrees <= limit)
        if limit == 3 and len(threes := np.flatnonzero(free & (degrees == 3))):
            free[threes] = self._in_triangles(threes, first, second)
        chosen = self._apart(free, degrees, first, second)
        if np.count_nonzero(chosen) < max(_MIN_ROUND, _MIN_SHARE * left):
            return False
        for degree in range(limit + 1):
            group = chosen & (degrees == degree)
            if len(players := np.flatnonzero(group)):
                around = second[group[first]].reshape(len(players), degree)
                self._sum_out(np.column_stack([players, around]))
        return True

    def _in_triangles(self, players: Indices, first: Indices, second: Indices) -> Mask:
        """For players of degree 3, whether two of their neighbours are neighbours."""
        around = second[np.searchsorted(first, players)[:, None] + np.arange(3)]
        keys = first * len(self.sizes) + second
        wanted = around * len(self.sizes) + np.roll(around, 1, axis=1)
        return (keys.take(np.searchsorted(keys, wanted), mode="clip") == wanted).any(axis=1)

    def _apart(self, free: Mask, degrees: Indices, first: Indices, second: Indices) -> Mask:
        """A large set of free players of whom no two are neighbours, low degrees first."""
        rank = degrees * len(degrees) + self._priority
        chosen = np.zeros_like(free)
        for _ in range(2):
            rivals = np.flatnonzero(free[first] & free[second])
            first, second = first[rivals], second[rivals]
            winners = free.copy()
            winners[first[rank[first] > rank[second]]] = False
            chosen |= winners
            free = free & ~winners
            free[first[winners[second]]] = False
        return chosen

    def _sum_out(self, scopes: Indices) -> None:
        count, width = scopes.shape
        size = int(self.sizes[0])
        rows = np.full(len(self.sizes), -1)
        rows[scopes[:, 0]] = np.arange(count)
        actions = np.indices((size,) * width).reshape(width, -1)
        owners, sources, kept = [], [], []
        for tables in self._tables:
            owner = np.full(len(tables.starts), -1)
            for players in tables.scopes.T:
                np.maximum(owner, rows[players], out=owner)
            taken, rest = (owner >= 0).nonzero()[0], (owner < 0).nonzero()[0]
            if len(rest):
                kept.append(_Tables(tables.scopes.take(rest, 0), tables.starts[rest], tables.shape))
            if not len(taken):
                continue
            owners.append(owner[taken])
            members = scopes.take(owners[-1], 0).T
            source = tables.starts[taken]
            strides = _strides(size, len(tables.shape))
            for players, stride in zip(tables.scopes.take(taken, 0).T, strides, strict=True):
                places = np.arange(width) @ (members == players)
                source = source + (stride * actions.T).take(places, 1)
            sources.append(source)
        self._tables = kept
        self._record(scopes, scopes[:, 1:], np.concatenate(owners), np.hstack(sources))
        self.alive[scopes[:, 0]] = False

    def _merge(self) -> None:
        """Adds up tables over the same players, of which a hub may have been left thousands."""
        for tables in [tables for tables in self._tables if tables.shape and len(tables.starts)]:
            order = np.lexsort(tables.scopes.T)
            fresh = np.diff(tables.scopes[order], axis=0, prepend=-1).any(axis=1)
            if not fresh.all():
                self._tables = [other for other in self._tables if other is not tables]
                sources = np.arange(math.prod(tables.shape))[:, None] + tables.starts[order]
                scopes = tables.scopes[order[fresh]]
                self._record(scopes[:0], scopes, np.cumsum(fresh) - 1, sources)

    def _record(self, summed: Indices, scopes: Indices, owners: Indices, sources: Indices) -> None:
        """Takes a round's maxima, which become tables over `scopes`."""
        order = np.sort(owners << 32 | np.arange(len(owners)))
        owners, sources = order >> 32, sources.take(order & (1 << 32) - 1, 1)
        counts = np.bincount(owners)
        firsts = counts.cumsum() - counts
        shape = (int(self.sizes[0]),) * scopes.shape[1]
        sums = np.add.reduceat(self.store.take(sources), firsts, axis=1)
        sums = sums.reshape(-1, math.prod(shape), len(scopes))
        best = sums.max(axis=0)
        results = self._add(scopes, best.T.reshape(len(scopes), *shape))
        self._rounds.append(_Round(summed, sources, owners, firsts, results, sums - best))


def _strides(size: int, axes: int) -> Indices:
    return size ** np.arange(axes - 1, -1, -1)
