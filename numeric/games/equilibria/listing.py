"""Two ways to list every equilibrium: from tables over all profiles, and by backtracking.

In a pairwise game, "i plays x and would not gain by y" is a linear inequality in the actions. Its
slack starts at the best that the neighbours could do for x, and falls as they are fixed. A partial
profile is dropped as soon as a fixed player's slack is negative.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....errors import TooLargeError
from ..factors import MAX_ENTRIES, Integers, add_by, magnitude, require_table, spread
from ..game import Game
from ..views import decided

MAX_WORK = 2**32
"""The most slacks that backtracking computes."""
_BLOCK = 2**19


def best_replies(options: Integers, error: int, axis: int = -1) -> NDArray[np.bool_]:
    """Where an action pays as much as any other."""
    return decided(options.max(axis=axis, keepdims=True) - options, 2 * error) == 0


def strict_replies(options: Integers, error: int) -> NDArray[np.bool_]:
    best = best_replies(options, error)
    return best & (best.sum(axis=-1, keepdims=True) == 1)


def from_tables(game: Game) -> NDArray[Any]:
    require_table(game.sizes)
    count, stable = len(game.sizes), np.ones(tuple(game.sizes), bool)
    for player in range(count):
        tables = [spread(table, scope, count) for scope, table in game.factors(player)]
        stable &= best_replies(np.asarray(sum(sorted(tables, key=np.size))), game.error, player)
    _require_listable(int(np.count_nonzero(stable)), count)
    return np.argwhere(stable).astype(np.min_scalar_type(-game.sizes.max()))


def _require_listable(found: int, players: int) -> None:
    if found * players > 2 * MAX_ENTRIES:
        raise TooLargeError(f"There are over {found:,} equilibria, too many to list one by one.")


def _inequalities(game: Game, order: Sequence[int]) -> tuple[Integers, Integers]:
    """The first slacks, and what each action of each player takes from them, by rank in order."""
    count, size = game.own.shape
    played, other = np.nonzero(~np.eye(size, dtype=bool))
    paid, neighbours = np.argsort(order)[game.arcs.T]
    margins = game.tables[:, played] - game.tables[:, other]
    most = margins.max(axis=2)
    own = game.own[order]
    slacks = own[:, played] - own[:, other] + add_by(paid, most, count)
    losses = np.zeros((count, size, count, len(played)), game.own.dtype)
    losses[neighbours, :, paid] = (most[..., None] - margins).transpose(0, 2, 1)
    # To play another action lifts an inequality.
    lift = magnitude(slacks) + magnitude(losses.max(axis=1).sum(axis=0)) + 2 * game.error + 1
    lifted = np.not_equal.outer(np.arange(size), played).astype(losses.dtype)
    losses[np.arange(count), :, np.arange(count)] = -lift * lifted
    dtype = np.min_scalar_type(-2 * lift)
    return slacks.astype(dtype).ravel(), losses.astype(dtype).reshape(count, size, slacks.size)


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


def by_backtracking(game: Game) -> NDArray[Any]:
    """Partial profiles are columns, and are extended a block at a time."""
    count, size = game.own.shape
    if count**2 * size**3 > MAX_ENTRIES // 8:
        raise TooLargeError("The game has too many players or actions for backtracking.")
    order = _tightest_first(game)
    start, losses = _inequalities(game, order)
    each, block = len(start) // count, max(_BLOCK // max(len(start), 1), 1)
    pending = [(np.zeros((0, 1), np.int16), start[:, None])]
    found, listed, work = [np.zeros((count, 0), np.int16)], 0, 0
    while pending:
        profiles, slacks = pending.pop()
        depth = len(profiles)
        if depth == count:
            decided(slacks, 2 * game.error)
            found.append(profiles)
            listed += profiles.shape[1]
            _require_listable(listed, count)
            continue
        work += slacks.size * size * (50 if slacks.dtype == object else slacks.itemsize)
        if work > MAX_WORK:
            raise TooLargeError(f"Backtracking stopped at its limit, with {listed:,} found.")
        slacks = (slacks[:, None] - losses[depth].T[:, :, None]).reshape(
            len(start), size * profiles.shape[1]
        )
        alive = slacks[: (depth + 1) * each].min(axis=0, initial=0) >= -2 * game.error
        kept = np.flatnonzero(alive)
        for part in (kept[k : k + block] for k in range(0, len(kept), block)):
            actions, parents = np.divmod(part, profiles.shape[1])
            longer = np.vstack([profiles.take(parents, axis=1), actions], dtype=np.int16)
            pending.append((longer, slacks.take(part, axis=1)))
    profiles = np.hstack(found)[np.argsort(order)]
    return profiles.T[np.lexsort(profiles[::-1])]
