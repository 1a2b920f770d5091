"""Graphs and profiles to try where there are too many to list: named families, then random ones."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...numeric.claims.layout import Array
from ...numeric.claims.tables import different_rows


def _named(nodes: int, counts: Sequence[int]) -> Iterator[Array]:
    """Each family's member on so many nodes, as the pairs i < j that it joins."""
    i, j = np.indices((nodes, nodes))
    half, side = nodes // 2, max(1, round(nodes**0.5))
    path, star, complete = j == i + 1, i == 0, i < j
    cycle = path | (star & (j == nodes - 1))
    cliques = (i < half) == (j < half)
    rim = path | ((i == 1) & (j == nodes - 1))
    matching = path & (i % 2 == 0)
    rings = (path & cliques) | ((j - i == half - 1) & (i % max(half, 1) == 0))
    yield from (complete, cycle, star, path, i > j)
    for count in (count for count in counts if count < nodes**2):
        # So many edges: packed into a clique, and hung on as few hubs as can hold them.
        yield from (j * (j - 1) // 2 + i < count, i * nodes - i * (i + 3) // 2 + j <= count)
    yield from (~cliques, cliques | path, cliques, matching)
    yield from (star | rim, star | (path & (i % 2 == 1)), (j - 1) // 2 == i, i < 2, ~cycle)
    yield from ((path & (j % side > 0)) | (j == i + side), rings | (j == i + half), rings)
    gap = np.minimum(j - i, half - (j - i))
    yield (cliques & (gap == 1 + (i >= half))) | (j == i + half)  # Petersen's, on ten nodes.
    yield from (path | (j < half), ~matching, i % 3 != j % 3, i // 3 == j // 3, star & (j == 1))
    yield from (cycle | (j - i == 2) | (j - i == nodes - 2), cycle | (j - i == half), i > 0)
    yield from (np.bitwise_count(i ^ j) == 1, ~(star & (j == 1)), (i > 0) | (j == 1), i + j < nodes)
    yield from ((star & (j <= half)) | (path & (i >= half)), star | ((i == 1) & (j == 2)))
    yield from (cycle | (star & (j == 2)), (j < half) | (star & (j > 0)), i < half)


def _random(nodes: int, random: np.random.Generator) -> Iterator[Array]:
    i, j = np.indices((nodes, nodes))
    while True:
        tree = i == (random.random(nodes) * np.arange(nodes)).astype(int)
        yield tree
        yield random.random((nodes, nodes)) < random.random()
        yield tree | (random.random((nodes, nodes)) < 2 / nodes)
        distances = random.random(nodes) < random.random()
        circulant = distances[np.minimum(j - i, nodes - (j - i)) % nodes] & (i < j)
        yield circulant
        yield _one_edge_moved(circulant, random)
        yield (random.random((nodes, nodes)) < 0.6) & ((i < nodes // 2) != (j < nodes // 2))


def _one_edge_moved(upper: Array, random: np.random.Generator) -> Array:
    moved = upper.copy()
    present, absent = np.argwhere(upper), np.argwhere(np.triu(~upper, 1))
    if len(present) and len(absent):
        moved[tuple(present[random.integers(len(present))])] = False
        moved[tuple(absent[random.integers(len(absent))])] = True
    return moved


def graphs(
    nodes: int, count: int, counts: Sequence[int], *, directed: bool, random: np.random.Generator
) -> Array:
    """Different adjacency matrices, of shape (at most `count`, nodes, nodes).

    Some have as many edges as one of `counts`.
    """
    named, others = _named(nodes, counts), _random(nodes, random)
    found: dict[bytes, Array] = {}
    for turn in range(count):
        upper = np.triu(next(others) if (pairs := next(named, None)) is None else pairs, 1)
        members = [upper | upper.T]
        if directed:
            flipped = random.random((nodes, nodes)) < 0.5
            ring = upper.copy()
            ring[0, -1], ring[-1, 0] = False, upper[0, -1]
            members += [ring, (upper & flipped) | (upper & ~flipped).T if turn % 2 else upper.T]
        found.update((member.tobytes(), member) for member in members)
    return np.array(list(found.values())[:count], np.uint8)


def relabelled(adjacency: Array, random: np.random.Generator) -> Array:
    """Each graph with its nodes in a random order."""
    order = random.random(adjacency.shape[:2]).argsort(1)
    return adjacency[np.arange(len(order))[:, None, None], order[:, :, None], order[:, None, :]]


def profiles(
    players: int, actions: int, count: int, counts: Sequence[int], random: np.random.Generator
) -> Array:
    """Different rows of positions in the list of actions."""
    k, top = np.arange(players), actions - 1
    patterns = [k % actions, k * actions // players, k == 0, k == players - 1, k % 3 == 0]
    patterns[:0] = [k < min(number, players) for number in counts]
    patterned = [np.full(players, x) for x in (0, top, *range(1, min(top, 8)))]
    patterned += [row for p in patterns for row in (p % actions, top - p % actions)]
    chosen = random.random((count, players)) < random.random((count, 1))
    mixed = np.where(chosen, random.integers(actions, size=(count, players)), 0)
    mixed[::2] = top - mixed[::2]
    return different_rows(np.vstack([*patterned, mixed]))[:count]
