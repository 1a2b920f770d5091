"""Which tables to multiply with which, on a graph that is too wide for a simple order.

cotengrust's randomised greedy search proposes trees of products, and cotengra improves the best.
If its tables are still too large, a few players are *sliced*: each of their profiles is summed
apart, with smaller tables. The search spends a fixed share of the time that it is likely to save.
That time is predicted from the work, so the tree does not depend on the machine's load.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

lazy import cotengra
lazy import cotengrust

from .schedule import Scope

WIDEST = 2**23
_MAX_TABLES = 20_000
_ENTRY_SECONDS = 4e-9
"""To lay out or write one entry of a table."""
_TRIAL_SECONDS, _STEP_SECONDS = 6e-6, 3e-5
"""For each table: in one greedy trial, and to plan and start its product."""
_SHARE = 4
_MAX_TRIALS_SECONDS = 0.8
_MAX_BATCH = 16
_WORTH_IMPROVING = 1.0
_HOPE = 30
"""The factor by which further search may lower a cost."""


@dataclass(frozen=True)
class Tree:
    path: Sequence[Sequence[int]]
    """The tables that each product takes. Its result gets the next free number."""
    seconds: float
    widest: int
    sliced: tuple[int, ...] = ()


def find_tree(
    scopes: Sequence[Scope], sizes: Sequence[int], product_seconds: float, limit: float
) -> Tree | None:
    """A tree that takes under `limit` seconds, if each product of two numbers takes so long."""
    trial_seconds = _TRIAL_SECONDS * len(scopes)
    if not 1 < len(scopes) <= _MAX_TABLES or limit < trial_seconds + _STEP_SECONDS * len(scopes):
        return None
    names = {i: _name(k) for k, i in enumerate(dict.fromkeys(itertools.chain(*scopes)))}
    inputs = [[names[i] for i in scope] for scope in scopes]
    lengths = {name: sizes[i] for i, name in names.items()}
    best, spent, batch = Tree((), math.inf, 0), 0.0, 1
    while spent < min(best.seconds / _SHARE, limit / _SHARE, _MAX_TRIALS_SECONDS):
        path, digits = cotengrust.optimize_random_greedy_track_flops(
            inputs, [], lengths, batch, seed=round(spent / trial_seconds), use_ssa=True
        )
        if not digits < math.log10(limit * _HOPE**3 / product_seconds):
            break
        found = _priced(path, scopes, sizes, product_seconds)
        best = min(best, found, key=lambda tree: tree.seconds)
        spent, batch = spent + (batch + 1) * trial_seconds, min(2 * batch, _MAX_BATCH)
    if best.seconds < limit * _HOPE and (best.widest > WIDEST or best.seconds > _WORTH_IMPROVING):
        if limit < _WORTH_IMPROVING:
            return None
        path, cut = _improved(inputs, lengths, best)
        sliced = tuple(i for i, name in names.items() if name in cut)
        one = _priced(path, scopes, sliced_sizes(sizes, sliced), product_seconds)
        best = Tree(path, one.seconds * math.prod(sizes[i] for i in sliced), one.widest, sliced)
    return best if best.seconds < limit else None


def _name(number: int) -> str:
    """Both libraries take one character for an index. These are clear of the surrogates."""
    return chr(0x10000 + number)


def sliced_sizes(sizes: Sequence[int], sliced: Sequence[int]) -> list[int]:
    return [1 if i in sliced else size for i, size in enumerate(sizes)]


def _improved(
    inputs: list[list[str]], lengths: dict[str, int], start: Tree
) -> tuple[Sequence[Sequence[int]], set[str]]:
    tree = cotengra.ContractionTree.from_path(inputs, [], lengths, ssa_path=start.path)
    cost = "combo-64"
    tree.subtree_reconfigure_(minimize=cost, maxiter=300, seed=0)
    while tree.max_size() > WIDEST:
        tree.slice_(target_slices=2, minimize=cost, seed=0)
        tree.subtree_reconfigure_(minimize=cost, maxiter=100, seed=0)
    return tree.get_ssa_path(), set(tree.sliced_inds)


def _priced(
    path: Sequence[Sequence[int]],
    scopes: Sequence[Scope],
    sizes: Sequence[int],
    product_seconds: float,
) -> Tree:
    readers = dict.fromkeys(itertools.chain(*scopes), 0)
    for player in itertools.chain(*scopes):
        readers[player] += 1
    tables, products, entries, widest = list(map(set, scopes)), 0, 0, 0
    for first, *others in path:
        players = tables[first]
        for other in others:
            for player in players & tables[other]:
                readers[player] -= 1
            players = players | tables[other]
        tables.append({player for player in players if readers[player] > 1})
        size = math.prod(map(sizes.__getitem__, tables[-1]))
        products += math.prod(map(sizes.__getitem__, players))
        entries, widest = entries + size, max(widest, size)
    if products > 10**100:
        return Tree(path, math.inf, widest)
    seconds = products * product_seconds + entries * _ENTRY_SECONDS + len(path) * _STEP_SECONDS
    return Tree(path, seconds, widest)
