"""An order in which to fix the players, so that few fixed ones still have a free neighbour.

That number is the order's vertex separation, and a sweep's cost is exponential in it.
"""

import heapq
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

Neighbours = Sequence[Collection[int]]

_CHEAP = 2**9
"""An average cost for a step below which a better order would not repay the search."""
_BEAM_WORK = 8 * 10**6
_MAX_BEAM_PLAYERS = 5000
_MAX_BEAM_SEPARATION = 60


def quick_order(neighbours: Neighbours) -> list[int]:
    return _improved(neighbours, _depth_first(neighbours), 1)


def careful_order(neighbours: Neighbours, known: list[int]) -> list[int]:
    """An order at least as good as the known one, after a search of about half a second."""
    work = len(known) * (len(known) + sum(map(len, neighbours)))
    return _improved(neighbours, known, min(_BEAM_WORK // work + 1, 200))


def _improved(neighbours: Neighbours, order: list[int], width: int) -> list[int]:
    if len(order) > _MAX_BEAM_PLAYERS or _cost(neighbours, order) < _CHEAP * len(order):
        return order
    found = _beam(neighbours, width) or order
    return min(order, found, found[::-1], key=lambda each: _cost(neighbours, each))


def separations(neighbours: Neighbours, order: list[int]) -> Iterator[int]:
    """After each player, the number of fixed ones who have a free neighbour."""
    free, fixed, boundary = [len(row) for row in neighbours], [False] * len(order), 0
    for player in order:
        fixed[player] = True
        for other in neighbours[player]:
            free[other] -= 1
            boundary -= fixed[other] and not free[other]
        boundary += free[player] > 0
        yield boundary


def _cost(neighbours: Neighbours, order: list[int]) -> float:
    """A guess at the number of cases, from the players on both sides of each cut.

    A wide cut costs least when it comes early, as few fixed players can bring about few cases.
    """
    fixed, free = separations(neighbours, order), list(separations(neighbours, order[::-1]))
    total = 0.0
    for done, sides in enumerate(zip(fixed, free[-2::-1], strict=False)):
        bits_each = min(2, 0.7 + 1.5 * done / len(order))
        total += 2 ** min((3 * min(sides) + max(sides)) / 4 * bits_each, 900)
    return total


def _depth_first(neighbours: Neighbours) -> list[int]:
    """Down a spanning forest, small branches first. On a tree the separation is at most log N."""
    parents: dict[int, int] = {}
    for root in sorted(range(len(neighbours)), key=lambda player: len(neighbours[player])):
        pending = [(root, -1)]
        while pending:
            player, parent = pending.pop()
            if player not in parents:
                parents[player] = parent
                pending += ((other, player) for other in neighbours[player])
    sizes, children = [1] * (len(parents) + 1), [[] for _ in range(len(parents) + 1)]
    for player, parent in reversed(parents.items()):
        sizes[parent] += sizes[player]
        children[parent].append(player)
    order, stack = [], children[-1]
    while stack:
        order.append(stack.pop())
        stack += sorted(children[order[-1]], key=sizes.__getitem__, reverse=True)
    return order


class _Prefix(NamedTuple):
    """The start of an order. Sets of players are bit masks."""

    fixed: int
    boundary: tuple[int, ...]
    cut: int
    cost: float
    trail: tuple[int, _Prefix] | None


def _beam(neighbours: Neighbours, width: int) -> list[int] | None:
    masks = [sum(1 << other for other in row) for row in neighbours]
    starts = sorted(range(len(masks)), key=lambda player: len(neighbours[player]))
    beam = [_Prefix(0, (), 0, 0, None)]
    for _ in masks:
        moves: dict[int, tuple[float, float, int, int, int]] = {}
        for number, prefix in enumerate(beam):
            free, closes = ~prefix.fixed, {}
            for member in prefix.boundary:
                waiting = masks[member] & free
                last = waiting.bit_count() == 1
                while waiting:
                    player = waiting.bit_length() - 1
                    closes[player] = closes.get(player, 0) + last
                    waiting ^= 1 << player
            for player in closes or [p for p in starts if free >> p & 1][:width]:
                opens = (masks[player] & free).bit_count()
                cut = prefix.cut + 2 * opens - len(neighbours[player])
                score = len(prefix.boundary) - closes.get(player, 0) + (opens > 0) + cut / 2
                move = score, prefix.cost + 2 ** min(score, 900), cut, number, player
                fixed = prefix.fixed | 1 << player
                moves[fixed] = min(move, moves.get(fixed, move))
        extended = []
        for _, cost, cut, number, player in heapq.nsmallest(width, moves.values()):
            prefix = beam[number]
            fixed = prefix.fixed | 1 << player
            boundary = tuple(p for p in (*prefix.boundary, player) if masks[p] & ~fixed)
            extended.append(_Prefix(fixed, boundary, cut, cost, (player, prefix)))
        beam = extended
        if len(beam[0].boundary) > _MAX_BEAM_SEPARATION:
            return None
    order, prefix = [], beam[0]
    while prefix.trail:
        player, prefix = prefix.trail
        order.append(player)
    return order[::-1]
