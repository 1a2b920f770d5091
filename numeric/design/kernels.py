"""Compiled loops over all profiles. Only long jobs import them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...compiled import kernel

_BLOCK = 1024


@kernel
def _outer_sum(terms: NDArray[np.uint32], out: NDArray[np.uint32]) -> None:
    """Set out[a₀ + q·a₁ + ...] to out[0] + Σ terms[j, aⱼ]."""
    size = 1
    for row in terms:
        for action in range(len(row) - 1, -1, -1):
            term, part = row[action], out[action * size : (action + 1) * size]
            for place in range(size):
                part[place] = out[place] + term
        size *= len(row)


@kernel
def bin_profiles(own: NDArray[np.uint32], pair: NDArray[np.uint32], span: int) -> NDArray[np.int64]:
    """The first players' profiles form a vector, to which each later player adds its field."""
    nodes, actions = own.shape
    inner = 0
    while inner < nodes - 1 and actions ** (inner + 1) <= _BLOCK:
        inner += 1
    width = actions**inner
    fields = np.zeros((nodes, actions, width), np.uint32)
    sums = np.zeros((nodes + 1, width), np.uint32)
    for node in range(nodes):
        size = actions ** min(node, inner)
        for action in range(actions):
            field = fields[node, action]
            field[0] = own[node, action]
            _outer_sum(pair[node, : min(node, inner), action], field)
            if node < inner:
                for place in range(size):
                    sums[node + 1, action * size + place] = sums[node, place] + field[place]
    bins = np.zeros(span + 1, np.int64)
    profile = np.zeros(nodes, np.int64)
    changed = inner
    while changed >= inner:
        for node in range(changed, nodes):
            among_outer = np.uint32(0)
            for other in range(inner, node):
                among_outer += pair[node, other, profile[node], profile[other]]
            before, field, after = sums[node], fields[node, profile[node]], sums[node + 1]
            for place in range(width):
                after[place] = before[place] + field[place] + among_outer
        values = sums[nodes]
        for place in range(width):
            bins[values[place]] += 1
        changed = nodes - 1
        while changed >= inner and profile[changed] == actions - 1:
            profile[changed] = 0
            changed -= 1
        profile[changed] += 1
    return bins


@kernel
def with_node(
    by_count: NDArray[np.int64], node: NDArray[np.int64], edge: NDArray[np.int64]
) -> NDArray[np.int64]:
    """The bins once a node joins, from those by how many of its neighbours play action 1."""
    degree, size = len(by_count) - 1, by_count.shape[1]
    bins = np.zeros(size, np.int64)
    for count in range(degree + 1):
        for action in range(2):
            gain = node[action] + (degree - count) * edge[action, 0] + count * edge[action, 1]
            before, after = by_count[count], bins[gain:]
            for place in range(len(after)):
                after[place] += before[place]
    return bins


@kernel(fastmath={"reassoc", "contract"})
def rest_and_largest(
    graphs: NDArray[np.uint16], low: NDArray[Any], high: NDArray[Any]
) -> NDArray[np.float64]:
    """Of each graph's Gibbs weights, the sum of all but one largest, and that largest.

    A node that plays a and is joined to the set s of earlier nodes multiplies the weight of their
    profile p by low[s % len(low), a, p] · high[s // len(low), a, p]. A graph reuses the work on
    the first nodes that it shares with the one before it, which is most of them in geng's order.
    """
    count, nodes = graphs.shape
    actions = low.shape[1]
    weights = np.ones((nodes + 1, actions**nodes))
    last = weights[nodes]
    ordered = last.view(np.int64)  # Floats ≥ 0 sort as their bits do, and this maximum vectorises.
    found = np.empty((2, count))
    for index in range(count):
        shared = 0
        while index and shared < nodes and graphs[index, shared] == graphs[index - 1, shared]:
            shared += 1
        for node in range(shared, nodes):
            size = actions**node
            upper, lower = divmod(graphs[index, node], len(low))
            for action in range(actions):
                before, after = weights[node], weights[node + 1, action * size :]
                first, second = low[lower, action], high[upper, action]
                for place in range(size):
                    after[place] = before[place] * first[place] * second[place]
        largest, rest, equals = 0, 0.0, 0
        for place in range(len(last)):
            largest = max(largest, ordered[place])
        for place in range(len(last)):
            rest += last[place] if ordered[place] < largest else 0.0
            equals += ordered[place] == largest
        found.view(np.int64)[1, index] = largest
        found[0, index] = rest + (equals - 1) * found[1, index]
    return found
