"""Ordinal potentials of a game in tables, from its graph of improving moves.

An ordinal potential exists exactly when no cycle of moves that lose nothing holds a strict gain
(Voorneveld and Norde, 1997). A generalised ordinal one exists exactly when no cycle has only strict
gains (Monderer and Shapley, 1996). Either potential is then a profile's height in the graph.
"""

import itertools
import math
from collections.abc import Sequence

import numpy as np
lazy from scipy.sparse import csgraph, csr_array

from ..factors import Indices, Integers
from ..groups import unfold
from ..views import decided
from .walks import Walk

MAX_PAYOFFS = 2**25
_CYCLES_TRIED = 2**16
"""Divided by the graph's size, the number of cycles from which the shortest is taken."""


def heights_or_cycle(payoffs: Sequence[Integers], error: int, *, weak: bool) -> Indices | Walk:
    """A potential over the profiles, or a cycle. `weak` lets moves that change nothing count."""
    shape = payoffs[0].shape
    nodes, gains, ties = _moves(payoffs, error, weak=weak)
    tails, heads = np.hstack([gains, ties, ties[::-1]])
    graph = csr_array((np.ones(len(tails)), (tails, heads)), shape=(nodes, nodes))
    count, groups = csgraph.connected_components(graph, connection="strong")
    inner = gains[:, groups[gains[0]] == groups[gains[1]]]
    if not inner.size:
        heights = _heights(count, *groups[gains])[groups[: math.prod(shape)]]
        return np.unique(heights, return_inverse=True)[1].reshape(shape)

    def closed(tail: int, head: int) -> Walk:
        _, before = csgraph.breadth_first_order(graph, head)
        path = [tail]
        while path[-1] != head:
            path.append(int(before[path[-1]]))
        return _walk([node for node in path[::-1] if node < math.prod(shape)], shape)

    tried = inner.T[: 1 + min(_CYCLES_TRIED // nodes, 50)].tolist()
    return min(itertools.starmap(closed, tried), key=lambda walk: len(walk.moves))


def _moves(
    payoffs: Sequence[Integers], error: int, *, weak: bool
) -> tuple[int, Integers, Integers]:
    """Enough of the gains and ties, as pairs of nodes, for the rest to follow by transitivity."""
    nodes = payoffs[0].size
    numbers = np.arange(nodes, dtype=np.int32).reshape(payoffs[0].shape)
    gains, ties = [], [np.zeros((2, 0), np.int32)]
    for player, table in enumerate(payoffs):
        size = table.shape[player]
        values, lines = (np.moveaxis(t, player, -1).reshape(-1, size) for t in (table, numbers))
        rising = np.argsort(values, axis=1)
        values, lines = (np.take_along_axis(t, rising, axis=1) for t in (values, lines))
        up = decided(np.diff(values, axis=1), 2 * error) > 0
        steps = np.stack([lines[:, :-1], lines[:, 1:]])
        if weak:
            gains.append(steps[:, up])
            ties.append(steps[:, ~up])
            continue
        plain = up.all(axis=1)
        gains.append(steps[:, plain].reshape(2, -1))
        # Between one level of equal payoffs and the next stands an extra node, as a gate.
        mixed = up.any(axis=1) & ~plain
        lines, levels = lines[mixed], np.pad(up[mixed].cumsum(axis=1), ((0, 0), (1, 0)))
        gates = nodes + size * np.arange(len(lines))[:, None] + levels
        gains += [
            np.stack([lines, gates]).reshape(2, -1),
            np.stack([gates - 1, lines])[:, levels > 0],
        ]
        nodes += gates.size
    return nodes, np.hstack(gains, dtype=np.int32), np.hstack(ties)


def _heights(count: int, tails: Indices, heads: Indices) -> Indices:
    """The length of the longest path to each node of an acyclic graph."""
    heads, degrees = heads[np.argsort(tails)], np.bincount(tails, minlength=count)
    starts, waiting = np.cumsum(degrees) - degrees, np.bincount(heads, minlength=count)
    heights, layer = np.zeros(count, np.int64), np.flatnonzero(waiting == 0)
    while len(layer):
        groups, ranks = unfold(degrees[layer])
        reached, times = np.unique(heads[starts[layer][groups] + ranks], return_counts=True)
        waiting[reached] -= times
        heights[reached] = heights[layer[0]] + 1
        layer = reached[waiting[reached] == 0]
    return heights


def _walk(cycle: list[int], shape: tuple[int, ...]) -> Walk:
    """Consecutive moves of one player are made one."""
    profiles = np.stack(np.unravel_index(cycle, shape), axis=1)
    movers = (profiles != np.roll(profiles, 1, axis=0)).argmax(axis=1)
    last = movers != np.roll(movers, -1)
    profiles, movers = profiles[last].tolist(), movers[last].tolist()
    start = {player: action for player, action in enumerate(profiles[-1]) if action}
    return Walk(start, tuple((k, profile[k]) for k, profile in zip(movers, profiles, strict=True)))
