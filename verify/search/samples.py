"""Samples of the variables that have infinitely many values: numbers, vectors and functions.

Each variable has a list of values, the most telling first. A row takes one from each list, and rows
come in the order of the latest value that they use, so that any first few are a fair sample.
"""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, floor, lcm

import numpy as np

from ...numeric.claims import functions, tables
from ...numeric.claims.layout import COMFORTABLE, Array
from ...numeric.claims.numbers import Exact
from ...numeric.claims.scope import OutOfEffortError
from ...numeric.claims.sweep import TooLargePointError
from ...numeric.claims.tables import Table
from ...symbolic.exact.values import Assignment
from .boundaries import boundaries
from .cases import narrowed
from .denominators import GRID, LARGEST_TAME
from .equations import on_equations
from .problem import Problem


def _fractions(text: str) -> list[Fraction]:
    return [Fraction(word) for word in text.split()]


_PLAIN = _fractions("1 1/2 2 0 -1 1/4 3 3/4 3/2 -1/2 -2 5 1/8 1/3 4 -3 7 2/3 6 1/24")
_FAR = _fractions("10 -10 1/100 100 -100 9/10 -1/100 1000 1e-6 1e6 -1e6 1e15")
_NEAR = _fractions("1/4 1/16")
_VERY_NEAR = _fractions("1/1000 1e-30")
_ENTRY_RANGES = [(-3, 3), (0, 1), (1, 5), (-1, 1), (-5, 5), (0, 3)]
_FUNCTIONS = 48
_ADMITTING_EFFORT = 5e7
_SHARES = 12
"""The denominator of sampled probabilities and matrices."""
_LONGEST_RANGE = 100


def _in_turn(*lists: Iterable[Fraction]) -> list[Fraction]:
    return [x for turn in itertools.zip_longest(*lists) for x in turn if x is not None]


def _around(edges: Sequence[Fraction], steps: Sequence[Fraction]) -> list[Fraction]:
    return [edge + sign * step for step in steps for edge in edges for sign in (-1, 1)]


def _between(edges: Sequence[Fraction]) -> list[Fraction]:
    ordered = sorted(edges)
    inner = [(low + high) / 2 for low, high in itertools.pairwise(ordered)]
    return [*inner, ordered[-1] + 1, ordered[0] - 1] if ordered else []


def _shares(random: np.random.Generator, rows: int, outcomes: int) -> Array:
    """Rows of probabilities, times `_SHARES`. Many put all their weight on one or two outcomes."""
    parts = random.choice([1, 2, 3, 4, _SHARES])
    return random.multinomial(parts, np.ones(outcomes) / outcomes, rows) * (_SHARES // parts)


def _on_grid(table: Table, name: str) -> Array:
    """A variable's different values in order, rounded to tame ones, in steps of the grid."""
    column, most = table.columns[name], LARGEST_TAME * GRID // 4
    values = tables.plain_numbers(column.numerator, column.denominator)
    return np.unique([max(-most, min(most, round(x * GRID))) for x in values])


@dataclass(frozen=True)
class Sampler:
    problem: Problem
    players: int
    cases: Sequence[Table]
    """The discrete variables' tables, on which boundaries are looked for."""
    count: int
    hints: Sequence[Assignment] = ()

    def rows(self) -> Table:
        """From `count` rows to a few times that. They need not meet the assumptions."""
        if not self.problem.parameters:
            return tables.NOTHING
        admitted = {name: self.admitted(table) for name, table in self.lists.items()}
        return on_equations(self.problem, self.players, self._combined(admitted, self.count))

    def admitted(self, values: Table) -> Table:
        """One variable's values that assumptions on it alone allow, or all if they allow none."""
        given = [each for each in self.problem.statement.given if each.free and each.op != "eq"]
        run = self.problem.run(self.players, allowance=_ADMITTING_EFFORT)
        try:
            (kept,) = narrowed(run, given, [values])[1]
        except OutOfEffortError:
            return values
        return kept if len(kept) else values

    def scattered(self, admitted: Table, count: int, seed: int) -> Table:
        """Rows of the real variables, each at random between two neighbours in its list.

        They lie among the rows that the assumptions admitted, or just beyond.
        """
        random, columns = np.random.default_rng([self.players, seed]), {}
        for name in self.problem.named("real"):
            marks, inside = _on_grid(self.lists[name], name), _on_grid(admitted, name)
            first, last = np.searchsorted(marks, inside[[0, -1]])
            places = random.uniform(max(first - 1, 0), last + 1, count)
            values = np.rint(np.interp(places, np.arange(len(marks)), marks))
            columns[name] = Exact(values.reshape(1, 1, -1), GRID, LARGEST_TAME * GRID)
        return tables.of_numbers(columns)

    @cached_property
    def lists(self) -> dict[str, Table]:
        lists = {name: self.values(name, []) for name in self.problem.parameters}
        others = self._combined(lists, 6).thinned(8) if len(lists) > 1 else tables.NOTHING
        for name in self.problem.named("real", "integer"):
            lists[name] = self.values(name, self._boundaries(name, others))
        return lists

    def _boundaries(self, name: str, others: Table) -> list[Fraction]:
        few = [table.thinned(24 if self.players <= 8 else 4) for table in self.cases]
        while tables.points(few) > 1000:
            few.sort(key=len)
            few[-1] = few[-1].thinned(len(few[-1]) // 2)
        hinted = [x for hint in self.hints if isinstance(x := hint.get(name), int | Fraction)]
        found = boundaries(self.problem, self.players, name, [*few, others])
        return [*map(Fraction, hinted), *found]

    def values(self, name: str, edges: list[Fraction]) -> Table:
        domain = self.problem.domains[name]
        if name in self.problem.probabilities:
            column = self._probabilities(name)
        elif domain == "matrix":
            column = self._matrices(name)
        elif domain == "function":
            column = tables.column_of(functions.members(_FUNCTIONS))
        elif domain.endswith("vector"):
            column = self._vectors(name, whole=domain != "vector")
        else:
            column = tables.column_of([[x] for x in self._numbers(name, edges)])
        return tables.of_numbers({name: column})

    def _numbers(self, name: str, edges: list[Fraction]) -> list[Fraction]:
        constants, main = [x for c in self.problem.constants[:12] for x in (c, -c)], edges[:3]
        values = _in_turn(_in_turn(_between(main), edges), _in_turn(_PLAIN, _around(main, _NEAR)))
        values += _in_turn(_between(edges), constants, _FAR, _around(edges[:6], _VERY_NEAR))
        if self.problem.domains[name] == "integer":
            values = _in_turn(values, _around(main, [Fraction(1)]), map(Fraction, range(41)))
            values = [Fraction(rounding(x)) for x in values for rounding in (floor, ceil)]
        if name in self.problem.counters:
            most = max([_LONGEST_RANGE, *(x + 1 for x in (*main, *constants) if x <= 10**5)])
            values = [x for x in values if abs(x) <= most]
        return list(dict.fromkeys(values))

    def _vectors(self, name: str, *, whole: bool) -> Exact:
        players = self.players
        if players > COMFORTABLE // 64:
            raise TooLargePointError
        random = np.random.default_rng([players, self.problem.parameters.index(name)])
        unit, k = 1 if whole else 4 * players, np.arange(players)
        rows: list[Array] = [x * unit for x in (k % 3, k * 0, k * 0 + 1, k == 0, k + 1, (-1) ** k)]
        rows += [np.full(players, x) for x in (-unit, 2 * unit, 4)]
        for turn in range(max(8, min(self.count, 4096 // players))):
            low, high = _ENTRY_RANGES[turn % len(_ENTRY_RANGES)]
            row = random.integers(low, high + 1, players)
            if turn % 5 == 4:
                row = np.sort(row)[:: 1 if turn % 2 else -1]
            if whole or turn % 4 < 3:
                rows.append(row * unit)
            else:  # In the unit cube, and every other time with a sum of at most 1.
                rows.append(abs(row) % 5 * (players if turn % 8 == 3 else 1))
        array = tables.different_rows(np.array(rows, float))
        return Exact(array.T[None], unit, int(abs(array).max()))

    def _matrices(self, name: str) -> Exact:
        """General, symmetric, stochastic and adjacency matrices in turn, since claims assume so."""
        players = self.players
        if players**2 > COMFORTABLE // 64:
            raise TooLargePointError
        random = np.random.default_rng([players, self.problem.parameters.index(name)])
        eye, shape = np.eye(players), (players, players)
        rows: list[Array] = [
            _SHARES * x for x in (np.roll(eye, 1, 1), 0 * eye, eye, 1 + 0 * eye, -eye)
        ]
        for turn in range(max(12, min(self.count, 16_384 // players**2))):
            low, high = _ENTRY_RANGES[turn // 3 % len(_ENTRY_RANGES)]
            entries = random.integers(low, high + 1, shape) * random.choice([_SHARES, _SHARES // 4])
            if turn % 3 == 0:
                upper = np.triu(entries, turn // 3 % 2)
                entries = upper + np.triu(upper, 1).T
            elif turn % 6 == 1:
                entries = _shares(random, players, players)
            elif turn % 6 == 4:
                mixed = sum(random.permutation(eye) for _ in range(3)) * (_SHARES // 3)
                entries = mixed if turn % 12 == 4 else (mixed + np.transpose(mixed)) / 2
            rows.append(np.asarray(entries))
        array = tables.different_rows(np.array(rows, float))
        return Exact(array.transpose(1, 2, 0), _SHARES, int(abs(array).max()))

    def _probabilities(self, name: str) -> Exact:
        """Tables on the function's grid. Those of a mixed profile sum to 1 for each player."""
        players, grid = self.players, self.problem.grid(name, self.players)
        if players > 64 or grid.count > COMFORTABLE // 64:
            raise TooLargePointError
        random = np.random.default_rng([players, self.problem.parameters.index(name)])
        outcomes = grid.arguments[-1].count
        unit, owners = lcm(_SHARES, outcomes), grid.count // outcomes
        drawn = (_shares(random, owners, outcomes).ravel() for _ in range(max(8, self.count)))
        rows = [np.full(grid.count, unit // outcomes), *(x * (unit // _SHARES) for x in drawn)]
        return Exact(tables.different_rows(np.array(rows, float)).T[None], unit, unit)

    def _combined(self, lists: dict[str, Table], count: int) -> Table:
        lengths = np.array([len(table) for table in lists.values()])
        side, width = 1, len(lengths)
        while (
            side < lengths.max() and np.minimum(lengths, side + 1).prod(dtype=float) < count * 0.6
        ):
            side += 1
        grid = np.array(list(itertools.product(*(range(min(side, n)) for n in lengths))))
        # Beyond the grid each value comes up too, beside early values of the other variables.
        early = np.random.default_rng(self.players).random((count, width)) ** 2
        drawn = (early * np.minimum(lengths, 2 * side + 6)).astype(int)
        turns = np.arange(min(count, 2 * width * lengths.max()))
        drawn[turns, turns % width] = turns // width % lengths[turns % width]
        diagonal = np.minimum(np.arange(12)[:, None], lengths - 1)
        rows = np.vstack([grid, drawn, diagonal])
        rows = rows[np.argsort(rows.max(1) + rows.mean(1) / 4, kind="stable")]
        # The grid's first rows are much alike, so some that differ throughout go before them.
        rows = np.vstack([(diagonal[:4] + np.arange(width)) % lengths, rows])
        return tables.rows_of_product(list(lists.values()), list(tables.different_rows(rows).T))
