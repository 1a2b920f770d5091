"""A connected graph that changes by small random moves, which keep its number of edges."""

import random
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

MAX_NODES = 2000
MAX_EDGES = 125_000

Pair = tuple[int, int]
Move = list[tuple[int, Pair]]
"""Places in the list of edges, each with the edge to put there."""


def members(bits: int) -> Iterator[int]:
    while bits:
        highest = bits.bit_length() - 1
        yield highest
        bits ^= 1 << highest


class Wiring:
    def __init__(self, nodes: int, edges: Iterable[Pair]) -> None:
        self.edges = list(edges)
        self.neighbours = [0] * nodes
        """Each node's neighbours, as bits."""
        for edge in self.edges:
            self._toggle(*edge)

    def array(self) -> NDArray[np.int64]:
        """The edges as sorted rows i < j."""
        return np.array(sorted(map(sorted, self.edges)), np.int64).reshape(-1, 2)

    def propose(self, rng: random.Random, *, keep_degrees: bool) -> Move | None:
        """Exchange the ends of two edges, or move an edge or one end of it."""
        first, second = rng.randrange(len(self.edges)), rng.randrange(len(self.edges))
        a, b = self.edges[first][:: rng.choice((1, -1))]
        c, d = self.edges[second]
        if keep_degrees:
            move = [(first, (a, c)), (second, (b, d))]
            if len({a, b, c, d}) < 4:
                return None
        else:
            u, v = rng.sample(range(len(self.neighbours)), 2)
            move = [(first, (rng.choice((a, u)), v))]
        return None if any(u == v or self.neighbours[u] >> v & 1 for _, (u, v) in move) else move

    def apply(self, move: Move) -> Move:
        """Make the move, and return the one that undoes it."""
        undo = [(place, self.edges[place]) for place, _ in reversed(move)]
        for place, edge in move:
            self._toggle(*self.edges[place])
            self._toggle(*edge)
            self.edges[place] = edge
        return undo

    def connected(self) -> bool:
        return all(self._joined(0, node) for node in range(1, len(self.neighbours)))

    def still_connected(self, undo: Move) -> bool:
        """Whether paths still join the ends of the edges that the last move removed."""
        return all(self._joined(*edge) for _, edge in undo)

    def _joined(self, start: int, goal: int) -> bool:
        reached = frontier = 1 << start
        while frontier and not reached & self.neighbours[goal]:
            before = reached
            for node in members(frontier):
                reached |= self.neighbours[node]
            frontier = reached ^ before
        return bool(frontier)

    def _toggle(self, u: int, v: int) -> None:
        self.neighbours[u] ^= 1 << v
        self.neighbours[v] ^= 1 << u
