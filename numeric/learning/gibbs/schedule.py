"""The steps by which tables are multiplied and their players summed out, in a given order.

A step multiplies its small tables into one, and that with its largest table. The axes are grouped
so that this is a stack of matrix products, with the long axis last:

    result[shared, new, rest] = small[shared, new, summed] @ large[shared, summed, rest]

The result of step k is table number (given tables + k).
"""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Scope = tuple[int, ...]

_MAX_COMPARED = 5
_MAX_FUSED = 6
_MIN_REORDERED = 8
_MAX_SMALL = 2**8
_MAX_FUSED_TABLE = 2**27
_SUMS_AT_ONCE = 2**22


class View(NamedTuple):
    """How to lay a table along the axes of another scope."""

    table: int
    shape: list[int]
    axes: list[int]
    padded: list[int]

    def of(self, array: NDArray[Any]) -> NDArray[Any]:
        return array.reshape(self.shape).transpose(self.axes).reshape(self.padded)

    def back(self, joint: NDArray[Any]) -> NDArray[Any]:
        """The law of this table's players, in its own layout, from that of the other scope."""
        absent = tuple(axis for axis, size in enumerate(self.padded) if size == 1)
        moved = [self.shape[axis] for axis in self.axes]
        return joint.sum(axis=absent).reshape(moved).transpose(np.argsort(self.axes)).ravel()


class Step(NamedTuple):
    large: View
    small: list[View]
    small_shape: tuple[int, ...]
    """One axis a player, in the order shared, new, summed."""
    blocks: tuple[int, int, int, int]
    """The numbers of profiles of the shared, new, summed and remaining players."""
    summed: Scope
    scope: Scope
    """The players of the result."""
    rest_axes: int

    @property
    def inputs(self) -> tuple[View, ...]:
        return (self.large, *self.small)

    def large_block(self, array: NDArray[Any]) -> NDArray[Any]:
        shared, _, summed, rest = self.blocks
        return self.large.of(array).reshape(shared, summed, rest)

    def small_block(
        self, arrays: Sequence[NDArray[Any]], join: np.ufunc, dtype: Any
    ) -> NDArray[Any]:
        """The small tables, joined by addition or multiplication."""
        parts = list(map(View.of, self.small, arrays, strict=False))
        total = functools.reduce(join, parts) if parts else np.array(join.identity, dtype)
        if total.shape != self.small_shape:
            total = np.broadcast_to(total, self.small_shape)
        return total.reshape(self.blocks[:3])

    def sums(self, large: NDArray[Any], small: Sequence[NDArray[Any]]) -> Iterator[NDArray[Any]]:
        """The tables' sum, by the axes summed, shared, new, rest, in parts along the first."""
        left = self.small_block(small, np.add, large.dtype).transpose(2, 0, 1)
        right = self.large_block(large).transpose(1, 0, 2)
        stride = max(2, _SUMS_AT_ONCE * len(left) // math.prod(self.blocks))
        for start in range(0, len(left), stride):
            part = slice(start, start + stride)
            yield np.add(left[part, :, :, None], right[part, :, None, :], order="C")


def position(scope: Scope, profile: Sequence[int], sizes: Sequence[int]) -> int:
    """Of a profile's entry, in a flat table over the scope."""
    place = 0
    for player in scope:
        place = place * sizes[player] + profile[player]
    return place


def schedule(
    scopes: Sequence[Scope],
    order: Sequence[int],
    sizes: Sequence[int],
    path: Iterable[Sequence[int]] = (),
    *,
    fuse: int,
) -> list[Step]:
    """The products of `path` come first, and whoever is left is summed out in `order`.

    A step takes several players while its small table has at most `fuse` entries. That makes
    fewer passes, but more products.
    """
    planner = _Planner(scopes, order, sizes)
    for tables in path:
        *small, large = sorted(tables, key=lambda table: len(planner.scopes[table]))
        planner.contract(large, small)
    for turn, player in enumerate(order):
        while player in planner.readers:
            large, small = planner.tables_of(player)
            if fuse:
                small = planner.fused(large, small, order[turn + 1 : turn + _MAX_FUSED], fuse)
            planner.contract(large, small)
    return planner.steps


class _Planner:
    def __init__(self, scopes: Sequence[Scope], order: Sequence[int], sizes: Sequence[int]) -> None:
        self.scopes, self.sizes = list(scopes), sizes
        self.steps: list[Step] = []
        self.readers: dict[int, set[int]] = {player: set() for player in order}
        """The tables, not yet used, that read each player who is not yet summed out."""
        for table, scope in enumerate(scopes):
            for player in scope:
                self.readers[player].add(table)

    def tables_of(self, player: int) -> tuple[int, list[int]]:
        """The player's tables or, if several are large, the two whose product is smallest."""
        *small, large = sorted(self.readers[player], key=lambda table: len(self.scopes[table]))
        if len(small) < 2 or self._entries(self._players(small)) <= _MAX_SMALL:
            return large, small
        pairs = itertools.combinations([*small, large][-_MAX_COMPARED:], 2)
        first, second = min(pairs, key=self._product_entries)
        return second, [first]

    def fused(self, large: int, small: list[int], followers: Sequence[int], most: int) -> list[int]:
        scope = self.scopes[large]
        entries = self._entries(scope)
        room = min(max(entries // _MAX_SMALL, _MAX_SMALL), most)
        for follower in followers if entries > _MAX_SMALL else ():
            if follower not in scope:
                break
            more = small + sorted(self.readers[follower].difference(small, [large]))
            players = self._players(more)
            growth = self._entries(players.difference(scope))
            if self._entries(players) > room or entries * growth > _MAX_FUSED_TABLE:
                break
            small = more
        return small

    def contract(self, large: int, small: list[int]) -> None:
        scope, touched, readers = self.scopes[large], self._players(small), self.readers
        for table in (large, *small):
            for player in self.scopes[table]:
                readers[player].remove(table)
        shared, summed, rest = [], [], []
        for player in scope:
            (summed if not readers[player] else shared if player in touched else rest).append(
                player
            )
        if len(rest) > _MIN_REORDERED:
            # Copying is fast when the last axes were neighbours in the source as well.
            runs = (list(run) for kept, run in itertools.groupby(scope, rest.__contains__) if kept)
            rest = list(itertools.chain(*sorted(runs, key=len)))
        new = sorted(touched.difference(scope))
        axes, entries = shared + new + summed, self._entries
        step = Step(
            self._views([large], shared + summed + rest)[0],
            self._views(small, axes),
            tuple(map(self.sizes.__getitem__, axes)),
            (entries(shared), entries(new), entries(summed), entries(rest)),
            tuple(summed),
            tuple(shared + new + rest),
            len(rest),
        )
        for player in summed:
            del readers[player]
        for player in step.scope:
            readers[player].add(len(self.scopes))
        self.scopes.append(step.scope)
        self.steps.append(step)

    def _players(self, tables: Iterable[int]) -> set[int]:
        return set().union(*map(self.scopes.__getitem__, tables))

    def _entries(self, players: Iterable[int]) -> int:
        return math.prod(map(self.sizes.__getitem__, players))

    def _product_entries(self, pair: tuple[int, int]) -> int:
        return self._entries(i for i in self._players(pair) if self.readers[i].difference(pair))

    def _views(self, tables: Sequence[int], target: Sequence[int]) -> list[View]:
        places, views = dict(zip(target, itertools.count())), []
        for table in tables:
            shape, padded, owners = [], [1] * len(target), {}
            for axis, player in enumerate(self.scopes[table]):
                shape.append(size := self.sizes[player])
                padded[place := places[player]] = size
                owners[place] = axis
            views.append(View(table, shape, list(map(owners.__getitem__, sorted(owners))), padded))
        return views
