"""Cycles of four moves by two players, which decide exact and weighted potentials.

On the square in which i goes from action 0 to x and back, while j goes from 0 to y and back, each
mover's gains add up to its cross term, u(x, y) - u(x, 0) - u(0, y) + u(0, 0), with opposite signs.
Every other cycle of four moves is a sum of such squares.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from .factors import Indices, Integers, add_by, compact, take
from .game import Game
from .views import Reach, View, reach, view


@dataclass(frozen=True, eq=False)
class Squares:
    pairs: Indices
    """Shape (m, 2), with i < j."""
    first: Integers
    """Shape (m, contexts, q_i, q_j): i's cross terms."""
    second: Integers
    """j's cross terms, in the same shape."""
    context: Callable[[int], dict[int, int]]
    """The actions of the other players, where they are not 0."""


def cross(tables: Integers) -> Integers:
    """What is left of each table without its first row and column: the part that needs both."""
    part = compact(tables)
    part = part - part[..., :1, :] - part[..., :1] + part[..., :1, :1]
    return np.broadcast_to(part, tables.shape)


def squares(game: Game) -> Iterator[Squares]:
    """The squares of all pairs that interact, in every context that they can tell apart."""
    if game.lookups is None:
        yield _of_arcs(game)
        return
    views: dict[int, View] = {}
    known: dict[object, Reach] = {}

    def seen_by(player: int) -> View:
        return views.get(player) or views.setdefault(player, view(game, player))

    for i in range(len(game.sizes)):
        for j in seen_by(i).members.tolist():
            if i < j or i not in seen_by(j).members:
                low, high = sorted((i, j))
                yield _of_pair(game, low, high, seen_by(low), seen_by(high), known)


def _of_arcs(game: Game) -> Squares:
    count, (paid, other), terms = len(game.sizes), game.arcs.T, cross(game.tables)
    rising, falling = np.flatnonzero(paid < other), np.flatnonzero(paid > other)
    ups, downs = paid[rising] * count + other[rising], other[falling] * count + paid[falling]
    first, second = take(terms, rising), take(terms, falling).transpose(0, 2, 1)
    if np.array_equal(ups, np.sort(downs)):
        pairs = game.arcs[rising]
        second = second[np.argsort(downs)] if len(compact(second)) > 1 else second
    else:
        keys, groups = np.unique(np.concatenate([ups, downs]), return_inverse=True)
        pairs = np.stack(np.divmod(keys, count), axis=1)
        first = add_by(groups[: len(ups)], first, len(keys))
        second = add_by(groups[len(ups) :], second, len(keys))
    return Squares(pairs, first[:, None], second[:, None], lambda _: {})


def _joint(seen: View, other: int) -> tuple[View, Integers]:
    """The part of a view in which the other player takes part, and that player's steps in it."""
    moves = seen.among(np.array([other]))[0]
    columns = (moves != 0).any(axis=0)
    columns[: seen.arc_sums] = True
    steps = seen.steps[:, :, columns]
    steps[:, :, : seen.arc_sums] = 0
    part = replace(seen, steps=steps, positions=seen.positions[columns[seen.arc_sums :]])
    return part.only((steps != 0).any(axis=(1, 2)) & (seen.members != other)), moves[:, columns]


def _of_pair(
    game: Game, i: int, j: int, of_i: View, of_j: View, known: dict[object, Reach]
) -> Squares:
    (of_i, j_moves), (of_j, i_moves) = _joint(of_i, j), _joint(of_j, i)
    members = np.union1d(of_i.members, of_j.members)
    steps = np.concatenate([of_i.among(members), of_j.among(members)], axis=2).astype(np.int64)
    key = steps.shape, steps.tobytes(), game.sizes[members].tobytes()
    found = known.get(key) or reach(steps, game.sizes[members])
    if len(found.sums) < 1000:
        known[key] = found
    ours, theirs = np.split(found.sums[:, None], [of_i.steps.shape[2]], axis=2)
    first = of_i.options(ours + j_moves[: game.sizes[j]]).transpose(0, 2, 1)
    second = of_j.options(theirs + i_moves[: game.sizes[i]])

    def context(row: int) -> dict[int, int]:
        return {k: x for k, x in zip(members.tolist(), found.actions(row), strict=True) if x}

    return Squares(np.array([[i, j]]), cross(first)[None], cross(second)[None], context)
