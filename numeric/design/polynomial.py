"""The exact spectrum of one potential, on any graph that is small or has low treewidth.

Σ x^Φ(a) over all profiles is a polynomial whose coefficients are the counts. It is found by
listing the profiles, or by summing the players out one at a time with polynomials for numbers.
"""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from math import lcm, prod
from typing import Any

import numpy as np
from flint import fmpz_mpoly_ctx

from ...errors import TooLargeError
from ..games.factors import MAX_ENTRIES, FactorSum, Integers, profile_count, spread
from ..learning.gibbs.elimination_order import find_order
from .spectra import MAX_SPAN, Spectra, binned, from_bins, from_values

MAX_LISTED = 2**34
_MAX_PROFILES = 2**1000
_MAX_TERM_OPERATIONS = 2 * 10**9
_QUICK_TO_LIST = 1 << 18
_WORTH_COMPILING = 1 << 23
_OVERHEAD = 100
"""An operation on a polynomial costs as much as this many terms, besides its own."""

_Factor = tuple[list[int], Integers]


def joint_spectra(potentials: Sequence[FactorSum]) -> Spectra:
    """A row for each potential, over their common denominator."""
    common = lcm(*(potential.denominator for potential in potentials))
    rows = [
        {gap * (common // one.denominator): count for gap, count in one.row(0).items()}
        for one in map(spectrum, potentials)
    ]
    return Spectra.of(rows, common)


def spectrum(potential: FactorSum) -> Spectra:
    sizes = potential.sizes.tolist()
    profiles = profile_count(sizes, cap=_MAX_PROFILES)
    if profiles > _MAX_PROFILES:
        raise TooLargeError("Exact counts are kept for at most 2^1000 profiles.")
    factors = [
        (scope, table - table.min())
        for batch in potential.factors
        for scope, table in zip(batch.scopes.tolist(), batch.tables, strict=True)
    ]
    span = sum(int(table.max()) for _, table in factors)
    binnable = span < MAX_SPAN and len(set(sizes)) == 1 and all(len(s) <= 2 for s, _ in factors)
    listable = profiles <= (MAX_LISTED if binnable else MAX_ENTRIES)
    if profiles > _QUICK_TO_LIST:
        budget = min(profiles, _MAX_TERM_OPERATIONS) if listable else _MAX_TERM_OPERATIONS
        entries = budget // (_OVERHEAD + min(span, _most_values(factors)))
        scopes = (scope for scope, _ in factors)
        if order := find_order(range(len(sizes)), scopes, sizes, widest=1 << 15, total=entries):
            return Spectra.of([_eliminated(factors, sizes, order.players)], potential.denominator)
    if not listable:
        raise TooLargeError(
            f"Exact counts for these {len(sizes):,} players are out of reach: they take a graph of "
            "low treewidth, or at most 2^34 profiles (2^26 if the payoffs have many digits). "
            "`gameproof stationary` gives the probability at chosen values of beta."
        )
    if binnable and profiles >= _WORTH_COMPILING:
        return from_bins(_bins(factors, len(sizes), sizes[0], span)[None], potential.denominator)
    return from_values(potential.table().reshape(-1, 1), potential.denominator)


def _most_values(factors: list[_Factor]) -> int:
    """A bound on how many values the sum takes, from how often each number can be added."""
    uses = Counter(value for _, table in factors for value in set(table.ravel().tolist()) if value)
    return prod(times + 1 for times in uses.values())


def _bins(factors: list[_Factor], nodes: int, actions: int, span: int) -> Integers:
    own = np.zeros((nodes, actions), np.int64)
    pair = np.zeros((nodes, nodes, actions, actions), np.int64)
    for scope, table in factors:
        if len(scope) == 1:
            own[scope[0]] += table.astype(np.int64)
        else:
            pair[max(scope), min(scope)] += table.astype(np.int64).transpose(np.argsort(scope)).T
    return binned(own, pair, span)


def _eliminated(factors: list[_Factor], sizes: list[int], order: list[int]) -> dict[int, int]:
    ring = fmpz_mpoly_ctx.get(("x",))
    power: Any = np.frompyfunc(lambda exponent: ring.from_dict({(exponent,): 1}), 1, 1)
    turn = {player: place for place, player in enumerate(order)}
    waiting: list[list[_Factor]] = [[([i], power(np.zeros(sizes[i], int)))] for i in order]
    for scope, table in factors:
        waiting[min(map(turn.__getitem__, scope))].append((scope, power(table)))
    total = ring.from_dict({(0,): 1})
    for bucket in waiting:
        players = sorted({i for scope, _ in bucket for i in scope}, key=turn.__getitem__)
        views = (spread(t, [players.index(i) for i in scope], len(players)) for scope, t in bucket)
        summed = reduce(np.multiply, views).sum(axis=0)
        bucket.clear()
        if len(players) > 1:
            waiting[turn[players[1]]].append((players[1:], summed))
        else:
            total *= summed
    (top,) = total.degrees()
    return {int(top - exponent): int(count) for (exponent,), count in total.terms()}
