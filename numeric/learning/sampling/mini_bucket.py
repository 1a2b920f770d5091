"""An upper bound on the mass that holds for certain, by weighted mini-bucket elimination.

Players are summed out one by one. Where a player's tables would join into too large a one, they are
split into k groups, and Hoelder's inequality bounds the sum of their product by the product of
their k-norms. The groups first trade terms in the player's action, so that they agree on its law.
That changes no product, and tightens the bound (Liu and Ihler, 2011). With no split it is exact.
"""

import math
from fractions import Fraction

import numpy as np
lazy from scipy.sparse import csgraph, csr_array

from ...games.factors import FactorSum, Indices
from ..gibbs.law import Floats, scaled

MAX_TABLES = 40_000
_ENTRIES = 2**26
"""Shared out among the potential's tables, this sets the size of a group."""
_WIDEST = 2**16
_MAX_GROUPS_TRIED = 16
_ROUNDING = 1e-14
"""For each step, and relative to the size of all exponents together."""

type _Table = tuple[tuple[int, ...], Floats]
"""Its players, numbered by their turn and in that order, and its exponents."""


def log_mass_ceiling(potential: FactorSum, profile: Indices, beta: float) -> float:
    """At least the logarithm of Z over the weight of `profile`. Infinite for a huge game."""
    count = sum(len(batch.scopes) for batch in potential.factors)
    if count > MAX_TABLES:
        return math.inf
    order = _order(potential)
    turns, sizes = np.argsort(order), potential.sizes[order].tolist()
    buckets: list[list[_Table]] = [[((turn,), np.zeros(size))] for turn, size in enumerate(sizes)]
    rate, reach = Fraction(beta) / potential.denominator, float(len(sizes))
    for batch in potential.factors:
        for scope, table in zip(batch.scopes, batch.tables, strict=True):
            exponents = scaled(table - table[*profile[scope]], rate)
            reach += float(np.abs(exponents).max())
            players = tuple(sorted(turns[scope].tolist()))
            buckets[players[0]].append((players, exponents.transpose(np.argsort(turns[scope]))))
    widest, total, steps = min(_WIDEST, _ENTRIES // max(count, 1) // 4), 0.0, 0
    for bucket in buckets:
        groups = _grouped(bucket, sizes, widest)
        bucket.clear()
        weight = 1 / len(groups)
        laws = [_norm(table.reshape(len(table), -1).T, weight) for _, table in groups]
        common = np.mean(laws, axis=0)
        for (players, table), law in zip(groups, laws, strict=True):
            summed = _norm((table.T + (common - law)).T, weight)
            steps += 1
            if len(players) > 1:
                buckets[players[1]].append((players[1:], summed))
            else:
                total += float(summed)
    return total + _ROUNDING * reach * (steps + count)


def _norm(exponents: Floats, weight: float) -> Floats:
    """The logarithm of the (1 / weight)-norm along the first axis."""
    top = exponents.max(axis=0)
    return top + weight * np.log(np.exp((exponents - top) / weight).sum(axis=0))


def _grouped(bucket: list[_Table], sizes: list[int], widest: int) -> list[_Table]:
    """The sums of groups of tables, each group filled largest table first."""
    groups: list[tuple[set[int], list[_Table]]] = []
    for table in sorted(bucket, key=lambda table: -len(table[0])):
        for players, members in groups[-_MAX_GROUPS_TRIED:]:
            joined = players.union(table[0])
            if joined == players or math.prod(sizes[i] for i in joined) <= widest:
                players |= joined
                members.append(table)
                break
        else:
            groups.append((set(table[0]), [table]))
    sums = []
    for players, members in groups:
        scope = tuple(sorted(players))
        views = (t.reshape([sizes[i] if i in own else 1 for i in scope]) for own, t in members)
        sums.append((scope, sum(sorted(views, key=np.size), np.zeros(()))))
    return sums


def _order(potential: FactorSum) -> Indices:
    """Neighbours are kept close together, so that few tables are open at a time."""
    count = len(potential.sizes)
    links = [
        batch.scopes[:, [0, axis]]
        for batch in potential.factors
        for axis in range(batch.scopes.shape[1])
    ]
    pairs = np.concatenate([np.zeros((0, 2), np.int64), *links])
    graph = csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(count, count))
    return csgraph.reverse_cuthill_mckee(graph).astype(np.int64)
