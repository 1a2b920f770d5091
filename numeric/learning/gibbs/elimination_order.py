"""An order in which to sum players out.

Summing a player out joins its neighbours to each other, and costs a table over it and them. No one
rule finds a cheap order on all graphs, so three are tried: a sweep (best on lattices), least
degree, and a sweep in the players' own order.
"""

import heapq
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

Neighbours = dict[int, set[int]]

_SWEEP_PRICE = 2
"""A sweep writes out every table, while other orders sum most of theirs within one product."""


@dataclass(frozen=True)
class Order:
    players: list[int]
    entries: int
    """The size of all its tables together."""
    swept: bool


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

    def least_degree(self) -> bool:
        self.graph = {player: around.copy() for player, around in self.graph.items()}
        scores = {player: len(around) for player, around in self.graph.items()}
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
                if (value := len(self.graph[other])) != scores[other]:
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


_RULES: tuple[Callable[[_Trial], bool], ...] = (
    _Trial.sweep,
    _Trial.least_degree,
    lambda trial: trial.sweep(by_number=True),
)


def _neighbours(players: Iterable[int], scopes: Iterable[Sequence[int]]) -> Neighbours:
    graph: Neighbours = {player: set() for player in players}
    for scope in scopes:
        for player in scope:
            graph[player].update(scope)
    for player, around in graph.items():
        around.discard(player)
    return graph


def too_wide(scopes: Sequence[Sequence[int]], sizes: Sequence[int], widest: int) -> bool:
    """Whether the rules all come to a table over `widest`."""
    graph = _neighbours(itertools.chain(*scopes), scopes)
    return not any(rule(_Trial(graph, sizes, widest, math.inf)) for rule in _RULES)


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
    best = None
    for rule in _RULES:
        trial = _Trial(graph, sizes, widest, total)
        if rule(trial):
            best = Order(trial.players, trial.entries, rule is _Trial.sweep)
            total = min(total, trial.entries * (_SWEEP_PRICE if best.swept else 1))
            if trial.entries < enough * len(graph):
                break
    return best
