"""Tables of values for free variables. A search reads a claim on a product of tables."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm, prod

import numpy as np

from . import numbers
from .layout import BATCH, Array
from .numbers import Exact, Number


@dataclass(frozen=True)
class Table:
    columns: Mapping[str, Exact]
    """Each of shape (1 or N, 1 or N, rows), for a number, a vector or a matrix."""
    rank: Array
    """Of shape (2, rows): each row's edges, and the complexity of its numbers."""
    whole: bool
    """Whether the rows stand for every value of their variables."""
    graphs: frozenset[str] = frozenset()
    """The columns that hold graphs."""

    def __len__(self) -> int:
        return self.rank.shape[1]

    def take(self, rows: Array | slice) -> Table:
        columns = {
            name: replace(column, numerator=column.numerator[:, :, rows])
            for name, column in self.columns.items()
        }
        return replace(self, columns=columns, rank=self.rank[:, rows])

    def thinned(self, count: int) -> Table:
        """At most so many rows. A sample has its best rows first; a whole list is spread evenly."""
        if count >= len(self):
            return self
        if not self.whole:
            return self.take(slice(count))
        spread = (np.arange(count) * 0.6180339887 % 1 * (len(self) - 1)).astype(int)
        spread[-1] = len(self) - 1
        return replace(self.take(np.unique(spread)), whole=False)

    def without(self, names: Collection[str]) -> Table:
        """The other columns, ranked by themselves."""
        columns = {name: x for name, x in self.columns.items() if name not in names}
        return side_by_side(
            [
                of_graphs(name, x.numerator.transpose(2, 0, 1), whole=False)
                if name in self.graphs
                else of_numbers({name: x})
                for name, x in columns.items()
            ]
        )

    def laid(self, axis: int) -> dict[str, Number]:
        """The columns, with their rows along one of the batch axes."""
        batch = [1] * BATCH
        batch[axis] = len(self)

        def lay(array: Array) -> Array:
            stored = np.ascontiguousarray(array, object if array.dtype == object else float)
            return stored.reshape(*array.shape[:2], *batch)

        return {name: numbers.rearranged(column, lay) for name, column in self.columns.items()}

    def entries(self, name: str, row: int = 0) -> list[int | Fraction]:
        column = self.columns[name]
        return plain_numbers(column.numerator[:, :, row], column.denominator)


def plain_numbers(numerators: Array, denominator: int) -> list[int | Fraction]:
    integers = numbers.wide(numerators).ravel().tolist()
    return [Fraction(x, denominator) if x % denominator else x // denominator for x in integers]


def complexity(column: Exact) -> Array:
    """For each row, the sum over its numbers p/q of |p| + 3q, and a half more for each minus."""
    numerator = column.numerator
    if numerator.dtype != object and column.denominator < 1 << 53:
        numerator, denominator = numerator.astype(np.int64), np.int64(column.denominator)
    else:
        numerator, denominator = numbers.wide(numerator), np.array(column.denominator, object)
    sizes = (abs(numerator) + 3 * denominator) // np.gcd(numerator, denominator)
    return (np.minimum(sizes, 10**12).astype(float) + (numerator < 0) / 2).sum((0, 1))


def of_numbers(columns: Mapping[str, Exact], *, whole: bool = False) -> Table:
    weights = sum(complexity(column) for column in columns.values())
    return Table(columns, np.array([np.zeros_like(weights), weights]), whole)


def of_graphs(name: str, adjacency: Array, *, whole: bool) -> Table:
    """From adjacency matrices of shape (graphs, N, N)."""
    arcs = adjacency.sum((1, 2), dtype=float)
    column = Exact(np.ascontiguousarray(adjacency.transpose(1, 2, 0)), 1, 1)
    return Table({name: column}, np.array([arcs, np.zeros_like(arcs)]), whole, frozenset([name]))


def column_of(rows: Sequence[Sequence[Fraction | int]]) -> Exact:
    """From rows of one length: a number or a vector in each."""
    flat = numbers.rationals([x for row in rows for x in row], (len(rows), -1))
    return replace(flat, numerator=flat.numerator.T[None])


def side_by_side(tables: Sequence[Table]) -> Table:
    """Tables of one length, as one."""
    columns = {name: column for table in tables for name, column in table.columns.items()}
    rank = sum((table.rank for table in tables), np.zeros((2, 1)))
    graphs = frozenset().union(*(table.graphs for table in tables))
    return Table(columns, rank, all(table.whole for table in tables), graphs)


def stacked(tables: Sequence[Table]) -> Table:
    """The rows of tables with the same columns, one table after another."""
    columns = {}
    for name in tables[0].columns:
        parts = [table.columns[name] for table in tables]
        common = lcm(*(x.denominator for x in parts))
        scaled = [numbers.wide(x.numerator) * (common // x.denominator) for x in parts]
        columns[name] = numbers.tightened(Exact(np.concatenate(scaled, -1), common, 1))
    return Table(columns, np.hstack([table.rank for table in tables]), False, tables[0].graphs)


def different_rows(array: Array) -> Array:
    """Each row once, in the order of first appearance."""
    return np.array(list({row.tobytes(): row for row in array}.values()))


def rows_of_product(tables: Sequence[Table], rows: Sequence[Array]) -> Table:
    return side_by_side([table.take(some) for table, some in zip(tables, rows, strict=True)])


def points(tables: Sequence[Table]) -> int:
    return prod(map(len, tables))


NOTHING = side_by_side([])
"""One row, with no variables."""


def on_axes(tables: Sequence[Table]) -> list[Table]:
    """The same product as one table for each batch axis, the longest on the fastest axis."""
    ordered = sorted(tables, key=len)
    while len(ordered) > BATCH:
        pairs = np.indices((len(ordered[0]), len(ordered[1]))).reshape(2, -1)
        ordered = sorted([rows_of_product(ordered[:2], list(pairs)), *ordered[2:]], key=len)
    return [NOTHING] * (BATCH - len(ordered)) + ordered


def laid_out(tables: Sequence[Table]) -> dict[str, Number]:
    """The variables' values, from one table for each batch axis."""
    return {name: x for axis, table in enumerate(tables) for name, x in table.laid(axis).items()}
