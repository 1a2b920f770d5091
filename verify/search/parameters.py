"""Samples of the variables that have infinitely many values: numbers, vectors and functions.

Each variable has a list of values, the most telling first. A row takes one from each list, and rows
come in the order of the latest value that they use, so that any first few are a fair sample.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import ceil, floor, lcm

import numpy as np

from ...numeric.claims import functions, numbers, scalars, tables
from ...numeric.claims.layout import COMFORTABLE, Array, TooWideError
from ...numeric.claims.numbers import Exact
from ...numeric.claims.sweep import TooLargePointError
from ...numeric.claims.tables import Table
from ...symbolic.language.tree import Node
from ..exact.values import Assignment
from .boundaries import boundaries
from .problem import Problem, is_rational

_PLAIN = [Fraction(x) for x in "1 1/2 2 0 -1 1/4 3 3/4 3/2 -1/2 -2 5 1/8 1/3 4 -3 7 2/3 6".split()]
_FAR = [Fraction(x) for x in "10 -10 1/100 100 -100 9/10 -1/100 1000 1e-6 1e6 -1e6 1e15".split()]
_NEAR = [Fraction(1, 4), Fraction(1, 16)]
_VERY_NEAR = [Fraction(1, 1000), Fraction(1, 10**30)]
_MAX_DENOMINATOR = 240
_MAX_EQUATIONS = 4


def _in_turn(*lists: Iterable[Fraction]) -> list[Fraction]:
    return [x for turn in itertools.zip_longest(*lists) for x in turn if x is not None]


def _around(edges: Sequence[Fraction], steps: Sequence[Fraction]) -> list[Fraction]:
    return [edge + sign * step for step in steps for edge in edges for sign in (-1, 1)]


def _between(edges: Sequence[Fraction]) -> list[Fraction]:
    ordered = sorted(edges)
    inner = [(low + high) / 2 for low, high in itertools.pairwise(ordered)]
    return inner + [ordered[-1] + 1, ordered[0] - 1] if ordered else []


@dataclass(frozen=True)
class Sampler:
    problem: Problem
    players: int
    cases: Sequence[Table]
    """The discrete variables' tables, on which boundaries are looked for."""
    count: int
    hints: Sequence[Assignment] = ()

    def rows(self) -> Table:
        """About `count` rows or fewer. They need not meet the assumptions."""
        if not self.problem.parameters:
            return tables.NOTHING
        return self._solved(self._combined(self.lists, self.count))

    @cached_property
    def lists(self) -> dict[str, Table]:
        lists = {name: self._values(name, []) for name in self.problem.parameters}
        others = self._combined(lists, 6).thinned(8) if len(lists) > 1 else tables.NOTHING
        single = self.problem.named("real", "integer")
        return lists | {n: self._values(n, self._boundaries(n, others)) for n in single}

    def _boundaries(self, name: str, others: Table) -> list[Fraction]:
        few = [table.thinned(24 if self.players <= 8 else 4) for table in self.cases]
        while tables.points(few) > 1000:
            few.sort(key=len)
            few[-1] = few[-1].thinned(len(few[-1]) // 2)
        found = boundaries(self.problem, self.players, name, [*few, others], allowance=30_000_000)
        hinted = [x for hint in self.hints if isinstance(x := hint.get(name), int | Fraction)]
        return [*map(Fraction, hinted), *found[:24]]

    def _values(self, name: str, edges: list[Fraction]) -> Table:
        domain = self.problem.domains[name]
        if domain == "function":
            return tables.of_numbers({name: tables.column_of(functions.members(48))})
        if domain.endswith("vector"):
            return tables.of_numbers({name: self._vectors(name, whole=domain != "vector")})
        constants = [x for c in self.problem.constants[:12] for x in (c, -c)]
        main = edges[:3]
        values = _in_turn(_in_turn(_between(main), edges), _in_turn(_PLAIN, _around(main, _NEAR)))
        values += _in_turn(_between(edges), constants, _FAR, _around(edges[:6], _VERY_NEAR))
        if domain == "integer":
            values = _in_turn(values, _around(main, [Fraction(1)]), map(Fraction, range(41)))
            values = [Fraction(rounding(x)) for x in values for rounding in (floor, ceil)]
        return tables.of_numbers({name: tables.column_of([[x] for x in dict.fromkeys(values)])})

    def _vectors(self, name: str, *, whole: bool) -> Exact:
        players = self.players
        if players > COMFORTABLE // 64:
            raise TooLargePointError
        random = np.random.default_rng([players, self.problem.parameters.index(name)])
        scale, k = 1 if whole else 4 * players, np.arange(players)
        rows: list[Array] = [x * scale for x in (k % 3, k * 0, k * 0 + 1, k == 0, k + 1, (-1) ** k)]
        ranges = [(-3, 3), (0, 1), (1, 5), (-1, 1), (-5, 5), (0, 3)]
        for turn in range(max(8, min(self.count, 4096 // players))):
            low, high = ranges[turn % len(ranges)]
            row = random.integers(low, high + 1, players)
            row = np.sort(row)[:: 1 if turn % 2 else -1] if turn % 5 == 4 else row
            # Every fourth lies in the unit cube, and every eighth has a sum of at most 1.
            rows.append(
                row * scale
                if whole or turn % 4 < 3
                else abs(row) % 5 * (players if turn % 8 == 3 else 1)
            )
        rows += [np.full(players, c * scale) for c in (-1, 2)] + [np.full(players, 4)]
        array = np.array(rows, float)
        array = array[np.sort(np.unique(array, axis=0, return_index=True)[1])]
        return Exact(array.T[None], scale, int(abs(array).max()))

    def _combined(self, lists: dict[str, Table], count: int) -> Table:
        lengths = np.array([len(table) for table in lists.values()])
        side = 1
        while (
            side < lengths.max() and np.minimum(lengths, side + 1).prod(dtype=float) <= count * 0.6
        ):
            side += 1
        grid = np.array(list(itertools.product(*(range(min(side, n)) for n in lengths))))
        random = np.random.default_rng(self.players)
        # Beyond the grid: each value at least once, beside early values of the other variables.
        drawn = (
            random.random((count, len(lengths))) ** 2 * np.minimum(lengths, 2 * side + 6)
        ).astype(int)
        turns = np.arange(min(count, lengths.max() * len(lengths) * 2))
        drawn[turns, turns % len(lengths)] = turns // len(lengths) % lengths[turns % len(lengths)]
        diagonal = np.minimum(np.arange(12)[:, None], lengths - 1)
        rows = np.unique(np.vstack([grid, drawn, diagonal]), axis=0)
        rows = rows[np.argsort(rows.max(1) + rows.mean(1) / 4, kind="stable")]
        # Rows of a grid are much alike, so some from the diagonal go to the front.
        rows = np.vstack([(diagonal[:4] + np.arange(len(lengths))) % lengths, rows])
        rows = rows[np.sort(np.unique(rows, axis=0, return_index=True)[1])]
        return tables.rows_of_product(list(lists.values()), list(rows[: 2 * count].T))

    @cached_property
    def _equations(self) -> list[tuple[Node, str, int]]:
        """The assumptions `left == right` on parameters alone, each with an entry to solve for."""
        reals = self.problem.named("real", "vector")
        chosen: list[tuple[Node, str, int]] = []
        for node in self.problem.statement.given:
            if node.op != "eq" or node.args[0].sort != "number" or not is_rational(node):
                continue
            entries = [
                (name, entry)
                for name in reals[::-1]
                if name in node.free
                for entry in range(self.players if self.problem.domains[name] == "vector" else 1)[
                    ::-1
                ][:8]
                if all((name, entry) != other[1:] for other in chosen)
            ]
            if entries and node.free <= set(self.problem.parameters):
                chosen.append((node, *entries[0]))
        return chosen[:_MAX_EQUATIONS]

    def _solved(self, rows: Table) -> Table:
        """The rows, moved onto the equations wherever those are linear in the chosen entries."""
        if not self._equations:
            return rows
        try:
            solved, columns = self._solve(rows.laid(-1), self._equations), {}
        except TooWideError:
            return rows
        for name, column in rows.columns.items():
            if not isinstance(x := solved[name], Exact):
                return rows
            entries = x.numerator.reshape(1, -1, x.numerator.shape[-1])
            columns[name] = replace(x, numerator=np.broadcast_to(entries, column.numerator.shape))
        return _interleaved(tables.of_numbers(columns), rows)

    def _solve(self, values: dict, equations: list[tuple[Node, str, int]]) -> dict:
        if not equations:
            return values
        *inner, (node, name, entry) = equations
        width = self.players if self.problem.domains[name] == "vector" else 1
        place = (np.arange(width) == entry).reshape(1, -1, 1, 1, 1, 1)

        def at(x: numbers.Number) -> dict:
            return self._solve({**values, name: numbers.choose(place, x, values[name])}, inner)

        def gap(x: int) -> numbers.Number:
            scope = self.problem.run(self.players).scope(at(numbers.rationals([x])))
            return numbers.subtract(*(scope.value(side).data for side in node.args))

        first = gap(1)
        step = scalars.divide(first, numbers.subtract(gap(2), first)).data
        return at(numbers.subtract(numbers.ONE, step))


def _interleaved(first: Table, second: Table) -> Table:
    columns = {}
    for name in first.columns:
        left, right = numbers.aligned(first.columns[name], second.columns[name])
        both = np.stack([left.numerator, right.numerator], -1).reshape(
            *left.numerator.shape[:2], -1
        )
        columns[name] = Exact(both, left.denominator, max(left.bound, right.bound))
    return Table(columns, np.stack([first.rank, second.rank], -1).reshape(2, -1), False)


def batches(rows: Table, *, zeros_apart: bool) -> Iterator[Table]:
    """The rows in groups with small common denominators, so that most sums fit in floats.

    An exponential at 0 is rational, so it pays to keep rows with a zero apart from the others.
    """
    if not rows.columns:
        yield rows
        return
    groups: list[tuple[object, list[int], list[int]]] = []
    for row, (denominators, zeros, wild) in enumerate(_shapes(rows)):
        kind = (wild, zeros if zeros_apart else None)
        for other, common, members in groups:
            joint = list(map(lcm, common, denominators))
            if other == kind and (wild or max(joint) <= _MAX_DENOMINATOR):
                common[:] = joint
                members.append(row)
                break
        else:
            groups.append((kind, list(denominators), [row]))
    for _, _, members in groups:
        part = rows.take(np.array(members))
        yield replace(part, columns={n: numbers.tightened(x) for n, x in part.columns.items()})


def tame_first(rows: Table) -> tuple[Table, int]:
    """The rows with those of very large or very fine numbers last, and how many come before."""
    wild = np.array([shape[2] for shape in _shapes(rows)] if rows.columns else [False])
    return rows.take(np.argsort(wild, kind="stable")), int((~wild).sum())


def _shapes(rows: Table) -> Iterator[tuple[tuple[int, ...], tuple[bool, ...], bool]]:
    """For each row: its variables' denominators, which of them are 0, and whether it is wild."""
    denominators, zeros, wild = [], [], np.zeros(len(rows), bool)
    for column in rows.columns.values():
        entries = numbers.wide(column.numerator[0])
        common = np.gcd(np.gcd.reduce(entries, 0), np.array(column.denominator, object))
        denominators.append([column.denominator // divisor for divisor in common])
        zeros.append((entries == 0).all(0))
        wild |= (abs(entries) > 500 * column.denominator).any(0)
        wild |= np.array(denominators[-1], object) > _MAX_DENOMINATOR
    return zip(zip(*denominators, strict=True), zip(*zeros[:3], strict=True), wild, strict=True)
