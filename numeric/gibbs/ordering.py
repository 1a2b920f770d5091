"""An order in which to sum players out.

Summing a player out joins its neighbours to each other, and costs a table over it and them. No one
rule finds a cheap order on all graphs, so several are tried for as long as that is cheap beside
the best cost found: least degree, a breadth-first sweep (best on grids), then least degree
and least fill with seeded noise (best on irregular graphs).
"""

import heapq
import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

Neighbours = dict[int, set[int]]

# What one player costs in a trial, counted in table entries that take as long.
_QUICK, _SLOW = 2_500, 12_000
_SHARE = 4
"""Trials stop at this fraction of the cost of the best order."""
_AFTER_SWEEP = 16
"""Where the sweep leads, the greedy rules seldom catch up, and get this much less time."""
_PATIENCE = 10**8
"""The most that is spent on trials while none has succeeded."""


@dataclass(frozen=True)
class Order:
    players: list[int]
    entries: int
    """The size of all its tables together."""


class _Trial:
    """An order under construction, which is given up once it is over a limit."""

    def __init__(self, graph: Neighbours, sizes: Sequence[int], widest: int, total: float) -> None:
        self.graph = {player: set(around) for player, around in graph.items()}
        self.sizes, self.widest, self.total = sizes, widest, total
        self.players: list[int] = []
        self.entries = 0

    def remove(self, player: int) -> bool:
        around = self.graph[player]
        entries = math.prod(map(self.sizes.__getitem__, around)) * self.sizes[player]
        self.entries += entries
        if entries > self.widest or self.entries >= self.total:
            return False
        for other in around:
            joined = self.graph[other]
            joined |= around
            joined.discard(other)
            joined.discard(player)
        del self.graph[player]
        self.players.append(player)
        return True

    def degree(self, player: int) -> float:
        return len(self.graph[player])

    def fill(self, player: int) -> float:
        around = self.graph[player]
        if len(around) > self.widest.bit_length():
            return len(around) ** 2
        return sum([len(around - self.graph[other]) for other in around]) - len(around) / 2

    def greedy(self, score: Callable[[int], float]) -> bool:
        scores = {player: score(player) for player in self.graph}
        heap = [(value, player) for player, value in scores.items()]
        heapq.heapify(heap)
        while self.graph:
            value, player = heapq.heappop(heap)
            if scores.get(player) != value:
                continue
            del scores[player]
            around = self.graph[player]
            if not self.remove(player):
                return False
            for other in around:
                scores[other] = score(other)
                heapq.heappush(heap, (scores[other], other))
        return True

    def sweep(self) -> bool:
        for first in sorted(self.graph, key=self.degree):
            if first in self.graph:
                far = self._breadth_first(first)[-1]
                if not all(map(self.remove, self._breadth_first(far))):
                    return False
        return True

    def _breadth_first(self, first: int) -> list[int]:
        reached, seen = [first], {first}
        for player in reached:
            new = self.graph[player] - seen
            seen |= new
            reached += sorted(new, key=lambda other: len(self.graph[other] - seen))
        return reached


def _rules() -> Iterator[tuple[int, Callable[[_Trial], bool]]]:
    noise = random.Random(0).random
    yield 0, lambda trial: trial.greedy(trial.degree)
    yield 0, _Trial.sweep
    while True:
        for _ in range(3):
            yield _QUICK, lambda trial: trial.greedy(lambda i: trial.degree(i) + 1.5 * noise())
        yield _SLOW, lambda trial: trial.greedy(lambda i: trial.fill(i) * (1 + noise() / 3))


def find_order(
    players: Iterable[int],
    scopes: Iterable[Sequence[int]],
    sizes: Sequence[int],
    *,
    widest: int,
    total: float,
) -> Order | None:
    """The cheapest order found with no table over `widest`, and under `total` entries in all."""
    graph: Neighbours = {player: set() for player in players}
    for scope in scopes:
        for player in scope:
            graph[player].update(scope)
    for player, around in graph.items():
        around.discard(player)
    best, spent, swept = None, 0, False
    for price, rule in _rules():
        spent += price * (len(graph) + 1) * (_AFTER_SWEEP if swept else 1)
        if spent > min(total / _SHARE, math.inf if best else _PATIENCE):
            break
        trial = _Trial(graph, sizes, widest, total)
        if rule(trial):
            best, total = Order(trial.players, trial.entries), trial.entries
            swept = rule is _Trial.sweep
    return best
