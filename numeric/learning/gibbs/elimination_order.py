"""An order in which to sum players out.

Summing a player out joins its neighbours to each other, and costs a table over it and them. No one
rule finds a cheap order on all graphs, so several are tried for as long as that is cheap beside
the best cost found: a sweep (best on lattices), least degree, a sweep in the players' own order,
then least degree and least fill with seeded noise (best on irregular graphs).
"""

import heapq
import itertools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

Neighbours = dict[int, set[int]]

# What one player costs in a trial, counted in table entries that take as long.
_QUICK, _SLOW = 2_500, 12_000
_SHARE = 4
"""Trials stop at this fraction of the cost of the best order."""
_AFTER_SWEEP = 4
"""Where the sweep leads, the greedy rules seldom catch up, and get this much less time."""
_SWEEP_PRICE = 2
"""A sweep writes out every table, while other orders sum most of theirs within one product."""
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
        self.graph, self.sizes, self.widest, self.total = graph, sizes, widest, total
        self.players: list[int] = []
        self.entries = 0

    def remove(self, player: int) -> bool:
        around = self.graph[player]
        if not self._fits(math.prod(map(self.sizes.__getitem__, around)) * self.sizes[player]):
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
        self.graph = {player: around.copy() for player, around in self.graph.items()}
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
                if (value := score(other)) != scores[other]:
                    scores[other] = value
                    heapq.heappush(heap, (value, other))
        return True

    def sweep(self, *, by_number: bool = False) -> bool:
        """Moves a front across the graph. Each table is over just the players in the front.

        The next to go is whoever brings in the fewest new players, or has the lowest number.
        """
        graph, sizes, seen = self.graph, self.sizes, set()
        unseen = {player: len(around) for player, around in graph.items()}
        score = None if by_number else unseen.__getitem__
        for first in sorted(graph, key=score):
            if first in seen:
                continue
            front, entries, new = [], 1, {first if by_number else _farthest(graph, first)}
            while front or new:
                seen |= new
                front += new
                for player in new:
                    entries *= sizes[player]
                    for other in graph[player]:
                        unseen[other] -= 1
                if not self._fits(entries):
                    return False
                front.remove(player := min(front, key=score))
                self.players.append(player)
                entries, new = entries // sizes[player], graph[player] - seen
        return True

    def _fits(self, entries: int) -> bool:
        self.entries += entries
        return entries <= self.widest and self.entries < self.total


def _farthest(graph: Neighbours, first: int) -> int:
    seen, level = {first}, {first}
    while following := set().union(*map(graph.__getitem__, level)) - seen:
        seen |= following
        level = following
    return min(level, key=lambda player: len(graph[player]))


def _rules() -> Iterator[tuple[int, Callable[[_Trial], bool]]]:
    noise = random.Random(0).random
    yield 0, _Trial.sweep
    yield 0, lambda trial: trial.greedy(trial.degree)
    yield _QUICK // 4, lambda trial: trial.sweep(by_number=True)
    while True:
        for _ in range(3):
            yield _QUICK, lambda trial: trial.greedy(lambda i: trial.degree(i) + 1.5 * noise())
        yield _SLOW, lambda trial: trial.greedy(lambda i: trial.fill(i) * (1 + noise() / 3))


def _neighbours(players: Iterable[int], scopes: Iterable[Sequence[int]]) -> Neighbours:
    graph: Neighbours = {player: set() for player in players}
    for scope in scopes:
        for player in scope:
            graph[player].update(scope)
    for player, around in graph.items():
        around.discard(player)
    return graph


def too_wide(scopes: Sequence[Sequence[int]], sizes: Sequence[int], widest: int) -> bool:
    """Whether the rules without noise all come to a table over `widest`."""
    graph = _neighbours(itertools.chain(*scopes), scopes)
    rules = itertools.islice(_rules(), 3)
    return not any(rule(_Trial(graph, sizes, widest, math.inf)) for _, rule in rules)


def find_order(
    players: Iterable[int],
    scopes: Iterable[Sequence[int]],
    sizes: Sequence[int],
    *,
    widest: int,
    total: float,
    enough: int = 0,
) -> Order | None:
    """The cheapest order found with no table over `widest`, and under `total` entries in all.

    The search ends at an order with under `enough` entries a player.
    """
    graph = _neighbours(players, scopes)
    best, spent, swept = None, 0, False
    for price, rule in _rules():
        spent += price * (len(graph) + 1) * (_AFTER_SWEEP if swept else 1)
        if spent > min(total / _SHARE, math.inf if best else _PATIENCE):
            break
        trial = _Trial(graph, sizes, widest, total)
        if rule(trial):
            best, swept = Order(trial.players, trial.entries), rule is _Trial.sweep
            total = min(total, trial.entries * (_SWEEP_PRICE if swept else 1))
            if trial.entries < enough * len(graph):
                break
    return best
