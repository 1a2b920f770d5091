"""Two ways to list every equilibrium of a small game, with no compiled code to wait for."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....errors import TooLargeError
from ..factors import MAX_ENTRIES, Integers, magnitude, require_table, spread
from ..game import Game
from ..views import decided
from .inequalities import inequalities

MAX_LISTED_ACTIONS = 2 * MAX_ENTRIES
_BLOCK = 2**19


def best_replies(options: Integers, error: int, axis: int = -1) -> NDArray[np.bool_]:
    """Where an action pays as much as any other."""
    return decided(options.max(axis=axis, keepdims=True) - options, 2 * error) == 0


def strict_replies(options: Integers, error: int) -> NDArray[np.bool_]:
    best = best_replies(options, error)
    return best & (best.sum(axis=-1, keepdims=True) == 1)


def in_order(columns: NDArray[Any]) -> NDArray[Any]:
    """Profiles that are given as columns, as sorted rows."""
    rows = np.ascontiguousarray(columns.T, ">u4" if columns.itemsize > 1 else "u1")
    return columns.T[
        np.argsort(rows.view(f"S{rows.shape[1] * rows.itemsize}")[:, 0], kind="stable")
    ]


def _require_listable(found: int, players: int) -> None:
    if found * players > MAX_LISTED_ACTIONS:
        raise TooLargeError(f"There are over {found:,} equilibria, too many to list one by one.")


def from_tables(game: Game) -> NDArray[Any]:
    """Each player in turn strikes out profiles. The later players' profiles are packed in bits."""
    require_table(game.sizes)
    sizes, count = tuple(game.sizes.tolist()), len(game.sizes)
    logs = np.log(sizes).cumsum()
    middle = int(np.searchsorted(logs, logs[-1] / 2))
    later = math.prod(sizes[middle:])
    kept = np.full((*sizes[:middle], -(-later // 8)), 255, np.uint8)
    for player in range(count):
        tables = [spread(table, scope, count) for scope, table in game.factors(player)]
        stable = best_replies(np.asarray(sum(sorted(tables, key=np.size))), game.error, player)
        rows = stable.reshape(*stable.shape[:middle], -1)
        places = np.arange(rows.shape[-1]).reshape(stable.shape[middle:])
        kept &= np.packbits(rows.take(np.broadcast_to(places, sizes[middle:]).ravel(), -1), -1)
    found = np.flatnonzero(np.unpackbits(kept, axis=-1, count=later).view(bool))
    _require_listable(len(found), count)
    return np.array(np.unravel_index(found, sizes), np.min_scalar_type(-max(sizes))).T


def _tightest_first(game: Game) -> list[int]:
    """Next comes the player with the largest share of its neighbours fixed."""
    linked = np.zeros((len(game.sizes),) * 2)
    linked[tuple(game.arcs.T)] = linked[tuple(game.arcs.T[::-1])] = 1
    pulls = linked / np.maximum(linked.sum(axis=1), 1)
    scores, order = linked.sum(axis=1) * 1e-6, []
    for _ in linked:
        order.append(int(scores.argmax()))
        scores += pulls[order[-1]]
        scores[order[-1]] = -np.inf
    return order


def _by_rank(game: Game, order: list[int]) -> tuple[Integers, Integers]:
    """All slacks in one row, and what each action of each player takes from that row."""
    (count, size), (played, slacks, by_arc) = game.own.shape, inequalities(game)
    paid, neighbours = np.argsort(order)[game.arcs.T]
    losses = np.zeros((count, size, *slacks.shape), slacks.dtype)
    losses[neighbours, :, paid] = by_arc
    # To play another action lifts an inequality.
    lift = magnitude(slacks) + magnitude(losses.max(axis=1).sum(axis=0)) + 2 * game.error + 1
    lifted = np.not_equal.outer(np.arange(size), played).astype(losses.dtype)
    losses[np.arange(count), :, np.arange(count)] = -lift * lifted
    dtype = np.min_scalar_type(-2 * lift)
    return slacks[order].astype(dtype).ravel(), losses.astype(dtype).reshape(
        count, size, slacks.size
    )


def by_backtracking(game: Game) -> NDArray[Any]:
    """For a pairwise game. Partial profiles are columns, and are extended a block at a time."""
    (count, size), order = game.own.shape, _tightest_first(game)
    start, losses = _by_rank(game, order)
    each, block = len(start) // count, _BLOCK // max(len(start), 1)
    pending: list[tuple[NDArray[Any], NDArray[Any]]] = [(np.zeros((0, 1), np.int8), start[:, None])]
    found, listed = [np.zeros((count, 0), np.int8)], 0
    while pending:
        profiles, slacks = pending.pop()
        depth, width = profiles.shape
        if depth == count:
            decided(slacks, 2 * game.error)
            found.append(profiles)
            listed += width
            _require_listable(listed, count)
            continue
        slacks = (slacks[:, None] - losses[depth].T[:, :, None]).reshape(len(start), size * width)
        kept = np.flatnonzero(
            slacks[: (depth + 1) * each].min(axis=0, initial=0) >= -2 * game.error
        )
        for part in (kept[k : k + block] for k in range(0, len(kept), block)):
            actions, parents = np.divmod(part, width)
            longer = np.vstack([profiles.take(parents, axis=1), actions], dtype=np.int8)
            pending.append((longer, slacks.take(part, axis=1)))
    return in_order(np.hstack(found)[np.argsort(order)])
