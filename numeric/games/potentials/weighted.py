"""Weighted potentials: u_i changes by w_i times as much as the potential, with each w_i > 0.

On every square of two players, their cross terms must then be in the ratio w_i : w_j. So weights
exist exactly when each pair has one positive ratio, and the ratios multiply to 1 round every ring
of players. The evidence against them is one square, two squares, or a ring of squares.
"""

from collections import deque
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from ..factors import Integers, compact, magnitude
from ..game import Game
from ..squares import Squares, squares
from ..views import decided
from .walks import Walk


class _Link(NamedTuple):
    """Two players, with cross terms that are not 0 on a square of theirs."""

    other: int
    own_term: int
    other_term: int
    square: Callable[[], Walk]


def _square(batch: Squares, pair: int, entry: int) -> Walk:
    context, x, y = map(int, np.unravel_index(entry, batch.first.shape[1:]))
    i, j = batch.pairs[pair].tolist()
    return Walk(batch.context(context), ((i, x), (j, y), (i, 0), (j, 0)))


def _flat(batch: Squares) -> tuple[Integers, Integers]:
    first, second = np.broadcast_arrays(compact(batch.first), compact(batch.second))
    shape = len(first), int(np.prod(first.shape[1:]))
    return first.reshape(shape), second.reshape(shape)


def unbalanced_square(game: Game) -> Walk:
    """A square on which the gains do not add up to 0, in a game without an exact potential."""
    for batch in squares(game):
        first, second = _flat(batch)
        for pair, entry in np.argwhere(abs(first - second) > 8 * game.error)[:1].tolist():
            return _square(batch, pair, entry)
    raise AssertionError("the game has an exact potential")


def weights(game: Game) -> list[Fraction] | tuple[Walk, ...]:
    """The weights, 1 for the first player of each group that interacts, or else the evidence."""
    links: list[list[_Link]] = [[] for _ in game.sizes]
    for batch in squares(game):
        first, second = (decided(terms, 4 * game.error) for terms in _flat(batch))
        for pair, entry in np.argwhere(np.sign(first) != np.sign(second))[:1].tolist():
            return (_square(batch, pair, entry),)
        if magnitude(first) * magnitude(second) >= 2**62:
            first, second = first.astype(object), second.astype(object)
        pivots = abs(first).argmax(axis=1)
        ours, theirs = (np.take_along_axis(t, pivots[:, None], axis=1) for t in (first, second))
        skews = first * theirs - second * ours
        decided(skews, 16 * game.error * max(magnitude(first), magnitude(second)))
        for pair, entry in np.argwhere(skews)[:1].tolist():
            return _square(batch, pair, int(pivots[pair])), _square(batch, pair, entry)
        columns = np.broadcast_arrays(*batch.pairs.T, ours[:, 0], theirs[:, 0], pivots)
        for pair, (i, j, x, y, pivot) in enumerate(
            zip(*(c.tolist() for c in columns), strict=True)
        ):
            if x:
                square = partial(_square, batch, pair, pivot)
                links[i].append(_Link(j, x, y, square))
                links[j].append(_Link(i, y, x, square))
    return _consistent(links, game.error)


def _consistent(links: list[list[_Link]], error: int) -> list[Fraction] | tuple[Walk, ...]:
    found: dict[int, Fraction] = {}
    reached_by: dict[int, tuple[int, _Link]] = {}

    def trail(player: int) -> list[_Link]:
        steps = []
        while player in reached_by:
            player, link = reached_by[player]
            steps.append(link)
        return steps

    for root in range(len(links)):
        pending = deque([] if root in found else [root])
        found.setdefault(root, Fraction(1))
        while pending:
            player = pending.popleft()
            weight = found[player]
            for link in links[player]:
                top, bottom = weight.numerator * link.other_term, weight.denominator * link.own_term
                if (known := found.get(link.other)) is None:
                    found[link.other], reached_by[link.other] = (
                        Fraction(top, bottom),
                        (player, link),
                    )
                    pending.append(link.other)
                elif top * known.denominator != bottom * known.numerator:
                    back, onward = trail(player), trail(link.other)
                    while back and onward and back[-1] is onward[-1]:
                        del back[-1], onward[-1]
                    ring = [*back[::-1], link, *onward]
                    terms = (abs(t) for step in ring for t in (step.own_term, step.other_term))
                    doubt = sum(Fraction(8 * error, term) for term in terms)
                    decided(np.array([Fraction(top, bottom) / known - 1]), doubt)
                    return tuple(step.square() for step in ring)
    return [found[player] for player in range(len(links))]
