"""The values that a witness can give to a variable."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property

lazy import networkx as nx


@dataclass(frozen=True)
class Algebraic:
    """The one root of an integer polynomial (highest power first) between two rationals."""

    poly: tuple[int, ...]
    low: Fraction
    high: Fraction

    def __str__(self) -> str:
        powers = ["", "x", *(f"x^{k}" for k in range(2, len(self.poly)))][: len(self.poly)]
        terms = [
            f"{'+-'[c < 0]} {number_text(abs(c)) if abs(c) != 1 or not power else ''}{power}"
            for c, power in zip(self.poly, reversed(powers), strict=True)
            if c
        ]
        polynomial = " ".join(terms).removeprefix("+ ")
        return (
            f"the root of {polynomial} between {number_text(self.low)} and {number_text(self.high)}"
        )


@dataclass(frozen=True)
class Graph:
    """A simple graph on the players: pairs i < j, or arcs when directed."""

    nodes: int
    edges: frozenset[tuple[int, int]]
    directed: bool = False

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """Each player's (out-)neighbours, in order."""
        lists: list[list[int]] = [[] for _ in range(self.nodes)]
        for i, j in self.edges:
            lists[i].append(j)
            if not self.directed:
                lists[j].append(i)
        return tuple(tuple(sorted(row)) for row in lists)

    def distances(self, source: int) -> Mapping[int, int]:
        """The length of a shortest path to each player that the source reaches."""
        if source not in self._distances:
            lengths, queue = {source: 0}, [source]
            for node in queue:
                for neighbour in self.neighbours[node]:
                    if neighbour not in lengths:
                        lengths[neighbour] = lengths[node] + 1
                        queue.append(neighbour)
            self._distances[source] = lengths
        return self._distances[source]

    @cached_property
    def _distances(self) -> dict[int, Mapping[int, int]]:
        return {}

    def to_networkx(self) -> nx.Graph:
        graph = nx.empty_graph(self.nodes, nx.DiGraph if self.directed else nx.Graph)
        graph.add_edges_from(sorted(self.edges))
        return graph

    def __str__(self) -> str:
        joint, kind = ("→", "arcs") if self.directed else ("–", "edges")
        listed = " ".join(f"{i}{joint}{j}" for i, j in sorted(self.edges))
        return f"{kind} {listed}" if listed else f"no {kind}"


Number = int | Fraction | Algebraic
Argument = Number | tuple[Number, ...] | tuple[tuple[Number, ...], ...] | frozenset[int] | Graph


@dataclass(frozen=True)
class FunctionTable:
    """A function that takes the listed values, and `default` everywhere else."""

    table: tuple[tuple[tuple[Argument, ...], Number], ...]
    default: Number = 0


Value = Argument | FunctionTable

Assignment = Mapping[str, Value]
"""`N` and the statement's other `sizes`, as ints, and a value for each free variable.

A vector is a tuple, a matrix a tuple of rows, and a set a frozenset. A `distribution` and a `mixed`
profile are `FunctionTable`s."""


def number_text(number: int | Fraction) -> str:
    """The number in full or, past a thousand digits, rounded and marked so."""
    if max(number.numerator.bit_length(), number.denominator.bit_length()) <= 3322:
        return str(number)
    context = Context(prec=30, Emax=10**9, Emin=-(10**9))
    return f"≈ {context.divide(Decimal(number.numerator), Decimal(number.denominator))}"


def value_text(value: Value) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, frozenset):
        return f"{{{', '.join(map(str, sorted(value)))}}}"
    if isinstance(value, FunctionTable):
        rows = (f"({', '.join(map(value_text, x))}) ↦ {value_text(y)}" for x, y in value.table)
        rest = "elsewhere" if value.table else "everywhere"
        return "; ".join([*rows, f"{value_text(value.default)} {rest}"])
    return number_text(value) if isinstance(value, int | Fraction) else str(value)
