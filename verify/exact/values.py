"""The values that a witness can give to a variable."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property


@dataclass(frozen=True)
class Algebraic:
    """The one root of an integer polynomial (highest power first) between two rationals."""

    poly: tuple[int, ...]
    low: Fraction
    high: Fraction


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


Number = int | Fraction | Algebraic
Argument = Number | tuple[Number, ...] | Graph


@dataclass(frozen=True)
class FunctionTable:
    """A function that takes the listed values, and `default` everywhere else."""

    table: tuple[tuple[tuple[Argument, ...], Number], ...]
    default: Number = 0


Value = Argument | FunctionTable

Assignment = Mapping[str, Value]
"""`N`, as an int, and a value for each free variable. Vectors are tuples."""
