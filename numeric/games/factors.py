"""Exact functions of a profile, as sums of small integer tables over one denominator.

    f(a) = sum over factors t of table_t[a_j for j in scope_t] / denominator

Actions are numbered from 0. Integers are int64 where no sum of them can overflow, and otherwise
Python's own, in arrays of dtype object.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...errors import TooLargeError

Integers = NDArray[Any]
"""Exact integers, of dtype int64 or object."""

Indices = NDArray[np.int64]

MAX_ENTRIES = 2**26
"""The most numbers that one table may hold."""

_HEADROOM = 2**58


def integer_type(bound: int) -> type:
    """The dtype for sums up to `bound` in size, with room for the differences of a few of them."""
    return np.int64 if bound < _HEADROOM else object


def compact(tables: Integers) -> Integers:
    """One table if all rows share it in memory, and otherwise all. It broadcasts to `tables`."""
    return tables[:1] if tables.strides[0] == 0 else tables


def magnitude(values: Integers) -> int:
    values = compact(values)
    return max(int(values.max()), -int(values.min())) if values.size else 0


def profile_count(sizes: Iterable[int], *, cap: int = MAX_ENTRIES) -> int:
    """The number of profiles, or `cap + 1` if there are more than `cap`."""
    count = 1
    for size in sizes:
        count *= int(size)
        if count > cap:
            return cap + 1
    return count


def require_table(sizes: Indices, copies: int = 1) -> None:
    """Refuse `copies` tables over all profiles, if they would not fit."""
    if profile_count(sizes) * copies > MAX_ENTRIES or len(sizes) > 32:
        digits = float(np.log10(sizes).sum()) + math.log10(copies)
        raise TooLargeError(
            f"A table over all profiles of these {len(sizes):,} players would hold about "
            f"10^{digits:.1f} numbers, and the limit is {MAX_ENTRIES:,}. Use fewer players."
        )


def spread(table: NDArray[Any], scope: Sequence[int], players: int) -> NDArray[Any]:
    """A view of a factor's table with one axis a player, ready to broadcast."""
    shape = np.ones(players, np.int64)
    shape[list(scope)] = table.shape
    return table.transpose(np.argsort(scope)).reshape(shape)


@dataclass(frozen=True, eq=False)
class Factors:
    """Factors of one shape."""

    scopes: Indices
    """Shape (m, k): the distinct players that each factor reads."""
    tables: Integers
    """Shape (m, q_1, ..., q_k). It may be a read-only broadcast of one table."""


@dataclass(frozen=True, eq=False)
class FactorSum:
    """A function of the profile, such as a potential or the welfare."""

    sizes: Indices
    """Each player's number of actions."""
    factors: tuple[Factors, ...]
    denominator: int

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.result_type(np.int64, *(batch.tables.dtype for batch in self.factors))

    def at(self, profiles: ArrayLike) -> Integers:
        """The numerators at profiles of shape (..., N)."""
        profiles = np.asarray(profiles)
        total = np.zeros(profiles.shape[:-1], self.dtype)
        for batch in self.factors:
            played = (profiles[..., players] for players in batch.scopes.T)
            total += batch.tables[(np.arange(len(batch.scopes)), *played)].sum(axis=-1)
        return total

    def table(self) -> Integers:
        """The numerators at all profiles, with one axis a player."""
        require_table(self.sizes)
        players = len(self.sizes)
        by_first: list[list[Integers]] = [[] for _ in range(players)]
        for batch in self.factors:
            for scope, table in zip(batch.scopes.tolist(), batch.tables, strict=True):
                by_first[min(scope)].append(spread(table, scope, players))
        # The table grows a player at a time, so most additions are of small arrays.
        total = np.zeros((1,) * players, self.dtype)
        for tables in reversed(by_first):
            total = total + sum(sorted(tables, key=lambda table: table.shape))
        return np.ascontiguousarray(np.broadcast_to(total, tuple(self.sizes)))


def batched(factors: Iterable[tuple[Sequence[int], Integers]]) -> tuple[Factors, ...]:
    """Single factors, added up where their scopes agree, and grouped by shape."""
    by_scope: dict[tuple[int, ...], Integers] = {}
    for scope, table in factors:
        key = tuple(sorted(scope))
        by_scope[key] = by_scope.get(key, 0) + table.transpose(np.argsort(scope))
    by_shape: dict[tuple[int, ...], list[tuple[int, ...]]] = {}
    for scope, table in by_scope.items():
        if table.any():
            by_shape.setdefault(table.shape, []).append(scope)
    return tuple(
        Factors(np.array(scopes, np.int64), np.stack([by_scope[scope] for scope in scopes]))
        for scopes in by_shape.values()
    )


def add_by(groups: Indices, values: Integers, count: int) -> Integers:
    """The sums of the rows of `values` in each of `count` groups."""
    if len(values) and values.strides[0] == 0:
        times = np.bincount(groups, minlength=count).astype(values.dtype)
        return np.multiply.outer(times, values[0])
    width = math.prod(values.shape[1:])
    total = np.zeros((width, count), values.dtype)
    for column, entries in zip(total, values.reshape(len(values), width).T, strict=True):
        np.add.at(column, groups, entries)
    return np.ascontiguousarray(total.T).reshape(count, *values.shape[1:])


def take(tables: Integers, rows: Indices) -> Integers:
    """`tables[rows]`, which stays a broadcast if `tables` is one."""
    if len(tables) and tables.strides[0] == 0:
        return np.broadcast_to(tables[0], (len(rows), *tables.shape[1:]))
    return tables[rows]
