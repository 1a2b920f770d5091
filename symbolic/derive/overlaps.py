"""The ways in which n terms of a sum over edges and nodes can overlap, and how often each occurs.

Counts are written as sums over all maps of a small pattern into the graph. For a connected pattern
these sums are independent of each other (Lovász), so equal formulas are written alike.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import sympy
from sympy.utilities.iterables import connected_components, multiset_partitions

from .expressions import Expression, N, Notation


class Pattern(NamedTuple):
    """A small multigraph, with marks on its nodes."""

    marks: tuple[str, ...]
    """For each node, a letter for each term on it alone. `g` comes with a factor of its degree."""
    edges: tuple[tuple[int, int], ...]

    @property
    def touches(self) -> list[int]:
        ends = Counter(itertools.chain(*self.edges))
        return [len(marks) + ends[node] for node, marks in enumerate(self.marks)]


@cache
def _canonical(pattern: Pattern) -> Pattern:
    keys = list(zip(pattern.marks, pattern.touches, strict=True))
    nodes = sorted(range(len(keys)), key=keys.__getitem__)
    alike = (
        itertools.permutations(group) for _, group in itertools.groupby(nodes, keys.__getitem__)
    )

    def edges(groups: tuple[tuple[int, ...], ...]) -> tuple[tuple[int, int], ...]:
        place = list(itertools.chain(*groups)).index
        moved = (sorted(map(place, edge)) for edge in pattern.edges)
        return tuple(sorted((k, m) for k, m in moved))

    return Pattern(
        tuple(keys[node][0] for node in nodes), min(map(edges, itertools.product(*alike)))
    )


def _extensions(pattern: Pattern, kinds: str) -> Iterator[tuple[Pattern, Fraction]]:
    """One more term. Each of its nodes is one of the pattern's, or a new one."""
    marks, count = pattern.marks, len(pattern.marks)
    for kind, node in itertools.product(kinds.replace("r", ""), range(count + 1)):
        own = "".join(sorted([*marks, ""][node] + kind))
        yield Pattern((*marks[:node], own, *marks[node + 1 :]), pattern.edges), Fraction(1)
    if "r" in kinds:
        for k, m in [*itertools.combinations(range(count + 1), 2), (count, count + 1)]:
            grown = Pattern(marks + ("",) * (m + 1 - count), (*pattern.edges, (k, m)))
            yield grown, Fraction(1, 2 if k == count else 1)  # Two new nodes come in either order.


@cache
def overlaps(order: int, kinds: str) -> dict[Pattern, Fraction]:
    """The patterns of `order` terms in which no node is in just one, each with the number of ways
    for each one-to-one map into the graph. `kinds` has `r` for edges, and the marks."""
    ways: dict[Pattern, Fraction] = {Pattern((), ()): Fraction(1)}
    for left in reversed(range(order)):
        known, ways = ways, {}
        for pattern, count in known.items():
            for grown, share in _extensions(pattern, kinds):
                if grown.touches.count(1) <= 2 * left:
                    grown = _canonical(grown)
                    ways[grown] = ways.get(grown, 0) + count * share
    return ways


def _with_degrees(marks: list[str], edges: set[tuple[int, int]]) -> Pattern:
    """Summing over an unmarked leaf gives its neighbour's degree."""
    touches, kept = Pattern(tuple(marks), tuple(edges)).touches, list(range(len(marks)))
    for edge in sorted(edges):
        for leaf, stem in (edge, edge[::-1]):
            if touches[leaf] == 1:
                marks[stem] += "g"
                edges.remove(edge)
                kept.remove(leaf)
                break
    moved = tuple((kept.index(k), kept.index(m)) for k, m in edges)
    return _canonical(Pattern(tuple(marks[node] for node in kept), moved))


@cache
def connected_count(pattern: Pattern) -> dict[Pattern, int]:
    """The number of one-to-one maps, less its terms that are products of two counts.

    Möbius inversion turns it into sums over all maps of the patterns with some nodes merged.
    """
    counts: Counter[Pattern] = Counter()
    partitions: Any = multiset_partitions(len(pattern.marks))
    for blocks in partitions:
        place = {node: k for k, block in enumerate(blocks) for node in block}
        edges = {(min(place[k], place[m]), max(place[k], place[m])) for k, m in pattern.edges}
        parts = connected_components((range(len(blocks)), edges))
        if len(parts) == 1 and all(k != m for k, m in edges):
            marks = [
                "g" * sum(pattern.marks[node].count("g") for node in block) for block in blocks
            ]
            signs = ((-1) ** (len(block) - 1) * math.factorial(len(block) - 1) for block in blocks)
            counts[_with_degrees(marks, edges)] += math.prod(signs)
    return counts


def as_sum(pattern: Pattern, notation: Notation, graph: str) -> tuple[Expression, Expression]:
    """The sum over all maps of a connected pattern, as a number times a quantity of the graph."""
    match pattern.marks, pattern.edges:
        case [[""], []]:
            return N, sympy.Integer(1)
        case [["g"], []]:
            return 2, notation.of_graph("size", graph)
        case [["", "", ""], [_, _, _]]:
            return 6, notation.of_graph("triangles", graph)
    nodes = list(itertools.islice(notation.letters(), len(pattern.marks)))
    limits = [(node, 0, N - 1) for node in reversed(nodes)]
    links = (notation.of_graph("adj", graph, nodes[k], nodes[m]) for k, m in pattern.edges)
    marked = zip(nodes, pattern.marks, strict=True)
    body = sympy.Mul(*links, *(notation.of_graph("deg", graph, k) ** len(g) for k, g in marked))
    if len(nodes) == 2 and len(set(pattern.marks)) == 1:
        return 2, sympy.Sum(body, (nodes[1], nodes[0] + 1, N - 1), limits[1])
    return 1, sympy.Sum(body, *limits)
