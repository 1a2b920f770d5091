"""All solutions of a linear complementarity problem with bounds, in exact arithmetic.

With w = Mx + q, a solution has for each k one of three states: x_k is at its lower bound and
w_k >= 0, or at its upper bound and w_k <= 0, or within its bounds and w_k = 0. A variable without
bounds thus states an equation.

The search is a tree that chooses the states in turn. A node is a tableau, which gives every x and
w as an affine function of the variables not yet eliminated. Each choice is an equation, and
eliminates one more by an integer pivot. A node is dropped when the bounds show that some sign
cannot be met. Variables that are left at a leaf span a polyhedron of solutions.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ....errors import TooLargeError
from .double_description import Point, Polyhedron, polyhedron
from .simplex import Bounds, Number

MAX_WORK = 400_000_000
"""Entries of tableaux, where a long integer counts as several."""
_BATCH_ENTRIES = 2**18
_LOWER, _UPPER, _BETWEEN = range(3)


@dataclass(frozen=True)
class Solutions:
    points: tuple[Point, ...]
    """The isolated solutions and the vertices of the pieces, in order."""
    pieces: tuple[Polyhedron, ...]
    """The largest polyhedra of solutions that hold more than a point."""

    @property
    def count(self) -> int | None:
        """None if there are infinitely many."""
        return None if self.pieces else len(self.points)


def solve_complementarity(
    matrix: Sequence[Sequence[Number]],
    offset: Sequence[Number],
    bounds: Sequence[Bounds] | None = None,
    *,
    max_work: int = MAX_WORK,
) -> Solutions:
    """Without `bounds`, every variable is >= 0. Past `max_work`, raises `TooLargeError`."""
    tree = _Tree(matrix, offset, [(0, None)] * len(offset) if bounds is None else bounds, max_work)
    points: set[Point] = set()
    pieces: dict[frozenset[tuple[bool, Point]], Polyhedron] = {}
    for piece in tree.solutions():
        points.update(piece.vertices)
        if len(piece.vertices) + len(piece.rays) > 1:
            parts = [*((True, v) for v in piece.vertices), *((False, r) for r in piece.rays)]
            pieces[frozenset(parts)] = piece
    largest: list[frozenset[tuple[bool, Point]]] = []
    for parts in sorted(pieces, key=len, reverse=True):
        tree.spend(len(largest))
        if not any(parts < other for other in largest):
            largest.append(parts)
    return Solutions(tuple(sorted(points)), tuple(pieces[parts] for parts in largest))


class _Nodes(NamedTuple):
    """A batch of nodes of one depth."""

    tableaux: np.ndarray
    """By node, quantity (x, then w) and column (the variables, then the constant)."""
    divisors: np.ndarray
    states: np.ndarray
    variables: np.ndarray
    """Which variable each column stands for."""

    def only(self, chosen: np.ndarray | slice) -> _Nodes:
        return _Nodes(
            self.tableaux[chosen], self.divisors[chosen], self.states[chosen], self.variables
        )


class _Tree:
    def __init__(
        self,
        matrix: Sequence[Sequence[Number]],
        offset: Sequence[Number],
        bounds: Sequence[Bounds],
        max_work: int,
    ) -> None:
        self.n, self.work_left = len(offset), max_work
        ends = [end for pair in bounds for end in pair if end is not None]
        self.unit = math.lcm(*(int(end.denominator) for end in ends))
        """The search counts x in steps of 1/unit, so that its bounds are whole."""
        self.bounded = np.array([[end is not None for end in pair] for pair in bounds])
        whole = [[int((end or 0) * self.unit) for end in pair] for pair in bounds]
        self.ends = np.array(whole, object)
        self.reach = (self.n + 1) * (1 + max((abs(x) for pair in whole for x in pair), default=0))
        self.start = np.eye(2 * self.n, self.n + 1, dtype=np.int64).astype(object)
        for k, (row, constant) in enumerate(zip(matrix, offset, strict=True)):
            self.start[self.n + k] = _primitive([*row, constant * self.unit])

    def spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise TooLargeError(
                f"A complementarity problem of {self.n} variables has too many cases to list."
            )

    def solutions(self) -> Iterator[Polyhedron]:
        if not self.n:
            yield Polyhedron(((),))
            return
        root = self.start[None], np.ones(1, object), np.zeros((1, 0), np.int8), np.arange(self.n)
        stack = [_Nodes(*root)]
        while stack:
            nodes = stack.pop()
            if nodes.states.shape[1] == self.n:
                yield from filter(None, (self._leaf(nodes, k) for k in range(len(nodes.states))))
                continue
            nodes = self._children(self._narrowest(nodes))
            nodes = self._narrowest(nodes)
            nodes = nodes.only(self._possible(nodes))
            size = max(1, _BATCH_ENTRIES // math.prod(nodes.tableaux.shape[1:]))
            stack += (nodes.only(slice(k, k + size)) for k in range(0, len(nodes.states), size))

    def _narrowest(self, nodes: _Nodes) -> _Nodes:
        """Without empty columns, and in machine integers if the next step cannot overflow."""
        used = np.append((nodes.tableaux[:, :, :-1] != 0).any(axis=(0, 1)), True)
        tableaux = nodes.tableaux if used.all() else nodes.tableaux[:, :, used]
        largest = int(max(abs(tableaux).max(initial=1), nodes.divisors.max(initial=1)))
        kind = np.int64 if largest**2 * self.reach < 2**62 else object
        self.spend(
            2_000 + tableaux.size * (1 if kind is np.int64 else 8 + largest.bit_length() // 32)
        )
        return _Nodes(
            tableaux.astype(kind, copy=False),
            nodes.divisors.astype(kind, copy=False),
            nodes.states,
            nodes.variables[used[:-1]],
        )

    def _children(self, nodes: _Nodes) -> _Nodes:
        k, count = nodes.states.shape[1], len(nodes.states)
        options = [*np.flatnonzero(self.bounded[k]), _BETWEEN]
        equations = []
        for state in options:
            equation = nodes.tableaux[:, self.n + k if state == _BETWEEN else k].copy()
            if state != _BETWEEN:
                equation[:, -1] -= self.ends[k, state] * nodes.divisors
            equations.append(equation)
        rows = np.concatenate(equations)
        tableaux, divisors, states, variables = nodes.only(np.tile(np.arange(count), len(options)))
        states = np.column_stack([states, np.repeat(options, count).astype(np.int8)])
        # The first column that is not 0. If that is the constant, the equation cannot hold.
        column, each = (rows != 0).argmax(axis=1), np.arange(len(rows))
        pivots = rows[each, column]
        possible = (pivots == 0) | (column < len(variables))
        rows = np.where(pivots[:, None] < 0, -rows, rows)
        pivots = np.where(pivots == 0, divisors, abs(pivots))
        update = tableaux[each, :, column][:, :, None] * rows[:, None, :]
        tableaux = (tableaux * pivots[:, None, None] - update) // divisors[:, None, None]
        return _Nodes(tableaux, pivots, states, variables).only(possible)

    def _required(self, states: np.ndarray, side: int) -> np.ndarray:
        """By node and quantity, whether it has a bound on this side. That of a w is 0."""
        signed = np.tile(~self.bounded[:, 1 - side], (len(states), 1))
        signed[:, : states.shape[1]] = states == side
        return np.hstack([np.broadcast_to(self.bounded[:, side], signed.shape), signed])

    def _possible(self, nodes: _Nodes) -> np.ndarray:
        slopes, constants = nodes.tableaux[:, :, :-1], nodes.tableaux[:, :, -1]
        ends = self.ends.astype(slopes.dtype)
        possible, rising, falling = np.ones(len(slopes), bool), slopes > 0, slopes < 0
        for side, sign in ((_LOWER, 1), (_UPPER, -1)):
            # Each quantity at its farthest from this side, over the box of the variables.
            far, near = (nodes.variables, 1 - side), (nodes.variables, side)
            endless = (rising & ~self.bounded[far] | falling & ~self.bounded[near]).any(axis=2)
            farthest = constants + (slopes * np.where(rising, ends[far], ends[near])).sum(axis=2)
            farthest[:, : self.n] -= ends[:, side] * nodes.divisors[:, None]
            broken = self._required(nodes.states, side) & ~endless & (sign * farthest < 0)
            possible &= ~broken.any(axis=1)
        return possible

    def _leaf(self, nodes: _Nodes, index: int) -> Polyhedron | None:
        tableau, divisor = nodes.tableaux[index].astype(object), int(nodes.divisors[index])
        tableau = tableau[:, np.append((tableau[:, :-1] != 0).any(axis=0), True)]
        x, scale, free = tableau[: self.n], divisor * self.unit, tableau.shape[1] - 1
        self.spend(200 * self.n * (1 + free) ** 2)
        if not free:
            return Polyhedron((tuple(Fraction(value, scale) for value in x[:, 0]),))
        rows = []
        for side, sign in ((_LOWER, 1), (_UPPER, -1)):
            slack = tableau.copy()
            slack[: self.n, -1] -= self.ends[:, side] * divisor
            rows += (
                sign * slack[self._required(nodes.states[index : index + 1], side)[0]]
            ).tolist()
        if (found := polyhedron(rows, free)) is None:
            return None
        vertices = sorted(tuple(x @ [*vertex, Fraction(1)] / scale) for vertex in found.vertices)
        rays = sorted(tuple(map(Fraction, _primitive(x @ [*ray, 0]))) for ray in found.rays)
        return Polyhedron(tuple(vertices), tuple(rays))


def _primitive(row: Sequence[Number]) -> list[int]:
    """The least whole multiple of the row that is positive."""
    scale = math.lcm(*(int(entry.denominator) for entry in row))
    whole = [int(entry.numerator) * (scale // int(entry.denominator)) for entry in row]
    divisor = math.gcd(*whole) or 1
    return [entry // divisor for entry in whole]
