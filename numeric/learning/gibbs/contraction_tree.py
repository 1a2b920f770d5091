"""Which tables to multiply with which, on a graph that is too wide for a simple order.

cotengrust's randomised greedy search proposes trees of products, and cotengra improves the best.
If its tables are still too large, a few players are *sliced*: each of their profiles is summed
apart, with smaller tables. The search spends a fixed share of the time that it is likely to save.
That time is predicted from the work, so the tree does not depend on the machine's load.
"""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

lazy import cotengra
lazy import cotengrust

from .schedule import Scope

WIDEST = 2**23
_MAX_TABLES = 20_000
_ENTRY_SECONDS = 5e-9
"""To write one entry of a table, and lay it out for the next product."""
_TRIAL_SECONDS, _STEP_SECONDS = 5e-6, 3e-5
"""For each table: in one greedy trial, and to plan and start its product."""
_PATIENCE = 0.4
_MAX_BATCH = 16
_DENSE = 6
"""With more tables for each player, a trial is slow and no tree beats a plain order."""
_PROMISING = 5
"""A tree with this many times the fewest products may still be the quickest."""
_WORTH_SEARCHING, _WORTH_IMPROVING = 0.06, 1.5
_HOPE = 1.5
"""The factor by which improving a tree may lower its cost. The first trial may be off by 10^4."""
_MAX_SLICED = 12

type Path = Sequence[Sequence[int]]
"""The tables that each product takes. Its result gets the next free number."""


@dataclass(frozen=True)
class Tree:
    path: Path
    seconds: float
    widest: int
    sliced: tuple[int, ...] = ()


def find_tree(
    scopes: Sequence[Scope], sizes: Sequence[int], product_seconds: float, limit: float
) -> Tree | None:
    """A tree that takes under `limit` seconds, if each product of two numbers takes so long."""
    trial_seconds = _TRIAL_SECONDS * len(scopes)
    if not 1 < len(scopes) <= _MAX_TABLES or limit < _WORTH_SEARCHING + 2 * _STEP_SECONDS * len(
        scopes
    ):
        return None
    # Both libraries take one character for an index. These are clear of the surrogates.
    names = {i: chr(0x10000 + k) for k, i in enumerate(dict.fromkeys(itertools.chain(*scopes)))}
    if len(scopes) > _DENSE * len(names):
        return None
    inputs = [[names[i] for i in scope] for scope in scopes]
    lengths = {name: sizes[i] for i, name in names.items()}
    best, least, spent, batch = Tree((), math.inf, 0), math.inf, 0.0, 1
    while spent < _search_seconds(best.seconds, limit):
        path, digits = cotengrust.optimize_random_greedy_track_flops(
            inputs, [], lengths, batch, seed=round(spent / trial_seconds), use_ssa=True
        )
        if not digits < math.log10(limit / product_seconds) + 4:
            break
        if 10**digits < least * _PROMISING:
            least = min(least, 10**digits)
            found = _regrouped(path, scopes, sizes, product_seconds)
            best = min(best, found, key=lambda tree: tree.seconds)
        spent, batch = spent + (batch + 2) * trial_seconds, min(4 * batch, _MAX_BATCH)
    worthy = best.widest > WIDEST or best.seconds > _WORTH_IMPROVING
    if not (worthy and best.seconds < limit * _HOPE and limit > _WORTH_IMPROVING):
        return best if best.seconds < limit and best.widest <= WIDEST else None
    tree = cotengra.ContractionTree.from_path(inputs, [], lengths, ssa_path=best.path)
    tree.subtree_reconfigure_(minimize="combo-64", maxiter=150)
    while tree.max_size() > WIDEST:
        if len(tree.sliced_inds) >= _MAX_SLICED or tree.total_flops() * product_seconds > limit:
            return None
        tree.slice_(target_slices=2, minimize="combo-64", seed=0)
        tree.subtree_reconfigure_(minimize="combo-64", maxiter=40)
    sliced = tuple(i for i, name in names.items() if name in tree.sliced_inds)
    one = _regrouped(tree.get_ssa_path(), scopes, sliced_sizes(sizes, sliced), product_seconds)
    seconds = one.seconds * math.prod(sizes[i] for i in sliced)
    return Tree(one.path, seconds, one.widest, sliced) if seconds < limit else None


def _search_seconds(best: float, limit: float) -> float:
    """A third of a short contraction, a tenth of a long one, and little if none is in reach."""
    return min(best / 3, limit / 3, _PATIENCE + (best / 10 if best < limit else 0))


def sliced_sizes(sizes: Sequence[int], sliced: Sequence[int]) -> list[int]:
    return [1 if i in sliced else size for i, size in enumerate(sizes)]


class _Node(NamedTuple):
    reads: dict[int, int]
    """For each player who is not yet summed out, how many of the given tables read it."""
    entries: int
    seconds: float
    """Of all the products that make it."""
    parts: tuple[_Node, ...] = ()
    """Its two factors, the larger first."""
    number: int = -1
    """Of a given table."""


def _regrouped(
    path: Path, scopes: Sequence[Scope], sizes: Sequence[int], product_seconds: float
) -> Tree:
    """The tree with (large small) next turned into large (small next), where that is quicker.

    The libraries count products, and so pass over a large table once for each small one.
    """
    readers, size = Counter(itertools.chain(*scopes)), sizes.__getitem__

    def times(first: _Node, second: _Node) -> _Node:
        large, small = (first, second) if first.entries >= second.entries else (second, first)
        reads, products, summed = large.reads.copy(), large.entries, 1
        for player, count in small.reads.items():
            if player not in reads:
                reads[player], products = count, products * size(player)
            elif (total := reads.pop(player) + count) < readers[player]:
                reads[player] = total
            else:
                summed *= size(player)
        entries = products // summed
        own = min(products, 10**200) * product_seconds + min(entries, 10**200) * _ENTRY_SECONDS
        return _Node(reads, entries, large.seconds + small.seconds + own, (large, small))

    def cheaper(first: _Node, second: _Node) -> _Node:
        plain = times(first, second)
        large, following = plain.parts
        if not large.parts or large.entries * _ENTRY_SECONDS < _STEP_SECONDS:
            return plain
        other = times(large.parts[0], times(large.parts[1], following))
        narrow = other.parts[1].entries <= large.entries
        return other if narrow and other.seconds < plain.seconds else plain

    nodes = {
        k: _Node(dict.fromkeys(scope, 1), math.prod(map(size, scope)), 0.0, (), k)
        for k, scope in enumerate(scopes)
    }
    for number, tables in enumerate(path, len(scopes)):
        nodes[number] = functools.reduce(cheaper, map(nodes.pop, tables))
    inner, waiting = [], list(nodes.values())
    while waiting:
        if (node := waiting.pop()).parts:
            inner.append(node)
            waiting += node.parts
    numbers = {id(node): k for k, node in enumerate(reversed(inner), len(scopes))}
    steps = [
        [numbers[id(part)] if part.parts else part.number for part in node.parts]
        for node in reversed(inner)
    ]
    seconds = sum(node.seconds for node in nodes.values()) + len(steps) * _STEP_SECONDS
    return Tree(steps, seconds, max(node.entries for node in inner))
