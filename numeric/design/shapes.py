"""Connected graphs of unlike shapes, from which a local search starts.

At small β, log Z tells graphs of one size apart first by the spread of their degrees, then by
their triangles, then by their 4-cycles. At large β, it matters whether the graph can be coloured
as the game would like. The shapes are the extremes of each, so no game is assumed.
"""

import random
from collections.abc import Iterable, Iterator
from itertools import chain, combinations

import numpy as np

from .edge_moves import Move, Pair, Wiring, members

_SWEEPS = 60
_MAX_VISITS = 1_000_000
"""How many neighbours the removal of short cycles may look at."""


def starting_shapes(nodes: int, edges: int, actions: int, rng: random.Random) -> Iterator[Wiring]:
    for parts in (1, *range(2, min(actions, 5) + 1)):
        even = _even(nodes, edges, parts, rng)
        _open_short_cycles(even, parts, rng)
        yield even
    path = [(i, i + 1) for i in range(nodes - 1)]
    ring = ((i, (i + step) % nodes) for step in range(1, nodes) for i in range(nodes))
    yield _first(nodes, edges, ring)
    hubs = combinations(range(nodes), 2)
    yield _first(nodes, edges, hubs)
    clique = ((i, j) for j in range(nodes) for i in range(j))
    yield _first(nodes, edges, chain(path, clique))


def random_connected(nodes: int, edges: int, rng: random.Random) -> Wiring:
    """A uniformly random spanning tree, by a random walk, and uniformly random further edges."""
    tree: dict[int, int] = {0: 0}
    here = 0
    while len(tree) < nodes:
        before, here = here, rng.randrange(nodes)
        tree.setdefault(here, before)
    draws = iter(lambda: (rng.randrange(nodes), rng.randrange(nodes)), None)
    return _first(nodes, edges, chain(tree.items(), draws))


def _first(nodes: int, edges: int, pairs: Iterable[Pair]) -> Wiring:
    chosen: dict[Pair, None] = {}
    for u, v in pairs:
        if len(chosen) == edges:
            break
        if u != v:
            chosen[min(u, v), max(u, v)] = None
    return Wiring(nodes, chosen)


def _even(nodes: int, edges: int, parts: int, rng: random.Random) -> Wiring:
    """A path, then edges between nodes of least degree, in different parts while that can be."""
    noise = np.random.default_rng(rng.getrandbits(64))
    free = ~np.eye(nodes, dtype=bool)
    degrees, part = np.zeros(nodes), np.arange(nodes) % parts
    chosen = []
    for count in range(edges):
        u, v = count, count + 1
        if v >= nodes:
            need = degrees + noise.random(nodes)
            u = int(need.argmin())
            v = int(np.where(free[u], need + nodes * (part == part[u]), np.inf).argmin())
        free[u, v] = free[v, u] = False
        degrees[[u, v]] += 1
        chosen.append((u, v))
    return Wiring(nodes, chosen)


def _open_short_cycles(wiring: Wiring, parts: int, rng: random.Random) -> None:
    """Descend to even degrees, then to no edge within a part, few triangles and few 4-cycles."""
    around, nodes = wiring.neighbours, len(wiring.neighbours)
    degree = 2 * len(wiring.edges) // nodes + 1

    def cost(move: Move) -> tuple[int, int, int]:
        """What these edges, which are in the graph, add. Cycles through two count twice."""
        degrees = inside = cycles = 0
        for _, (u, v) in move:
            degrees += around[u].bit_count() + around[v].bit_count()
            inside += u % parts == v % parts
            ends = around[v] ^ 1 << u
            cycles += degree * (around[u] & around[v]).bit_count()
            cycles += sum((around[w] & ends).bit_count() for w in members(around[u] ^ 1 << v))
        return degrees, inside, cycles

    for step in range(min(_SWEEPS * len(wiring.edges), _MAX_VISITS // (degree + 10))):
        if move := wiring.propose(rng, keep_degrees=step % 4 > 0):
            before = cost([(place, wiring.edges[place]) for place, _ in move])
            undo = wiring.apply(move)
            if cost(move) > before or not wiring.still_connected(undo):
                wiring.apply(undo)
