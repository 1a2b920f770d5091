"""The steps by which tables are multiplied and their players summed out, in a given order.

A step multiplies its small tables into one, and that with its largest table. The axes are grouped
so that this is a stack of matrix products, with the long axis last:

    result[shared, new, rest] = sum over summed of small[shared, new, summed] large[shared, summed, rest]

The result of step k is table number (given tables + k).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Scope = tuple[int, ...]


@dataclass(frozen=True)
class View:
    """How to lay a table along the axes of another scope."""

    table: int
    shape: tuple[int, ...]
    axes: tuple[int, ...]
    padded: tuple[int, ...]

    def of(self, array: NDArray[Any]) -> NDArray[Any]:
        return array.reshape(self.shape).transpose(self.axes).reshape(self.padded)

    def back(self, joint: NDArray[Any]) -> NDArray[Any]:
        """The law of this table's players, in its own layout, from that of the other scope."""
        absent = tuple(axis for axis, size in enumerate(self.padded) if size == 1)
        moved = [self.shape[axis] for axis in self.axes]
        return joint.sum(axis=absent).reshape(moved).transpose(np.argsort(self.axes)).ravel()


@dataclass(frozen=True)
class Step:
    large: View
    small: tuple[View, ...]
    small_shape: tuple[int, ...]
    """One axis a player, in the order shared, new, summed."""
    blocks: tuple[int, int, int, int]
    """The numbers of profiles of the shared, new, summed and remaining players."""
    summed: Scope
    scope: Scope
    """The players of the result."""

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
        total = np.array(join.identity, dtype)
        for view, array in zip(self.small, arrays, strict=True):
            total = join(total, view.of(array))
        if total.shape != self.small_shape:
            total = np.broadcast_to(total, self.small_shape)
        return total.reshape(self.blocks[:3])


def schedule(scopes: Sequence[Scope], order: Sequence[int], sizes: Sequence[int]) -> list[Step]:
    scopes = list(scopes)
    readers: dict[int, set[int]] = {player: set() for player in order}
    alone: dict[int, list[int]] = {}
    for table, scope in enumerate(scopes):
        for player in scope:
            readers[player].add(table)
        if len(scope) == 1:
            alone.setdefault(scope[0], []).append(table)

    def shape(players: Sequence[int]) -> tuple[int, ...]:
        return tuple([sizes[player] for player in players])

    def view(table: int, target: Sequence[int]) -> View:
        scope = scopes[table]
        axes = tuple([scope.index(player) for player in target if player in scope])
        padded = tuple([sizes[player] if player in scope else 1 for player in target])
        return View(table, shape(scope), axes, padded)

    steps = []
    for player in order:
        if player not in readers:
            continue
        *small, large = sorted(readers[player], key=lambda table: (len(scopes[table]), table))
        touched = {other for table in small for other in scopes[table]}
        # A player's own table is used early, so that the player can be summed out with others.
        for other in touched:
            small[:0] = [t for t in alone.pop(other, ()) if t != large and t not in small]
        for other in touched.union(scopes[large]):
            readers[other].difference_update(small, [large])
        summed = [other for other in scopes[large] if not readers[other]]
        shared = [other for other in scopes[large] if other in touched and readers[other]]
        rest = [other for other in scopes[large] if other not in touched and readers[other]]
        new = sorted(touched.difference(scopes[large]))
        groups = shared, new, summed, rest
        steps.append(
            Step(
                view(large, shared + summed + rest),
                tuple([view(table, shared + new + summed) for table in small]),
                shape(shared + new + summed),
                tuple([math.prod(shape(group)) for group in groups]),  # pyright: ignore[reportArgumentType]
                tuple(summed),
                tuple(shared + new + rest),
            )
        )
        for other in summed:
            del readers[other]
        for other in steps[-1].scope:
            readers[other].add(len(scopes))
        scopes.append(steps[-1].scope)
    return steps
