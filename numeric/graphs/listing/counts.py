"""How many unlabelled graphs there are, by nodes and edges, without listing any.

Burnside's lemma averages, over the permutations of the nodes, the graphs that each one fixes:
a product of 1 + x^k over its cycles on pairs. A graph is a multiset of connected ones, so the
inverse Euler transform counts those. Every listing is held to these numbers.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from math import factorial, gcd, lcm, prod


def count(nodes: int, edges: int | None = None, *, connected: bool = False) -> int:
    """The number of graphs up to isomorphism; with any number of edges if none is given."""
    by_edges = _connected(nodes) if connected else _all(nodes)
    return sum(by_edges.values()) if edges is None else by_edges[edges]


def _partitions(total: int, largest: int) -> Iterator[tuple[int, ...]]:
    if total == 0:
        yield ()
    for first in range(min(total, largest), 0, -1):
        yield from ((first, *rest) for rest in _partitions(total - first, first))


def _cycles_on_pairs(cycles: tuple[int, ...]) -> Iterator[int]:
    for length in cycles:
        yield from [length] * ((length - 1) // 2)
        if length % 2 == 0:
            yield length // 2
    for first, second in combinations(cycles, 2):
        yield from [lcm(first, second)] * gcd(first, second)


@cache
def _all(nodes: int) -> Counter[int]:
    total = Counter[int]()
    for cycles in _partitions(nodes, nodes):
        symmetries = prod(k**times * factorial(times) for k, times in Counter(cycles).items())
        fixed = Counter({0: factorial(nodes) // symmetries})
        for length in _cycles_on_pairs(cycles):
            fixed.update({edges + length: ways for edges, ways in fixed.items()})
        total.update(fixed)
    return Counter({edges: ways // factorial(nodes) for edges, ways in total.items()})


@cache
def _log_derivative(nodes: int) -> Counter[int]:
    """`nodes` times the coefficient of y^nodes in the logarithm of the series of all graphs."""
    series = Counter({edges: nodes * ways for edges, ways in _all(nodes).items()})
    for part in range(1, nodes):
        for inside, left in _log_derivative(part).items():
            for outside, right in _all(nodes - part).items():
                series[inside + outside] -= left * right
    return series


@cache
def _connected(nodes: int) -> Counter[int]:
    series = _log_derivative(nodes).copy()
    for part in range(1, nodes):
        if nodes % part == 0:
            for edges, ways in _connected(part).items():
                series[edges * (nodes // part)] -= part * ways
    return Counter({edges: ways // nodes for edges, ways in series.items()})
