"""Arrays of exact values, stored as codes into a list.

An operation runs in Python once for each distinct combination of arguments, and numpy spreads the
results. So any kind of exact number works, and a million rows with few distinct values are fast.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..factors import Indices
from ..groups import distinct, unfold


@dataclass(frozen=True, eq=False)
class Column:
    values: Sequence[Any]
    """For players and other counts a `range`, so that the codes are the values."""
    codes: Indices
    """The last axis runs over rows. Axes of length 1, or missing ones, broadcast."""

    @staticmethod
    def of(value: Any) -> Column:
        return Column([value], np.zeros(1, np.int64))

    @staticmethod
    def listing(values: Sequence[Any]) -> Column:
        """One row for each value."""
        known: dict[Any, int] = {}
        codes = [known.setdefault(value, len(known)) for value in values]
        return Column(list(known), np.array(codes, np.int64))

    def take(self, rows: Any) -> Column:
        return self if self.codes.shape[-1] == 1 else Column(self.values, self.codes[..., rows])

    def rows(self, count: int) -> Indices:
        """The codes, with every row written out."""
        return np.broadcast_to(self.codes, (*self.codes.shape[:-1], count))

    def trimmed(self) -> Column:
        """Without the values that no row has."""
        used, codes = distinct(self.codes, len(self.values))
        return (
            self
            if len(used) == len(self.values)
            else Column([self.values[code] for code in used.tolist()], codes)
        )

    def mapped(self, function: Callable[[Any], Any], dtype: type) -> Any:
        """A numpy array of the function's results, in the shape of the codes."""
        used = self.trimmed()
        return np.array(list(map(function, used.values)), dtype)[used.codes]


def combinations(columns: Sequence[Column]) -> tuple[list[Indices], Indices]:
    """For each column its code in every distinct combination, and the combination at each place."""
    parts: list[Indices] = []
    codes = np.zeros(1, np.int64)
    for column in columns:
        size, count = max(len(column.values), 1), len(parts[0]) if parts else 1
        keys = codes * size + column.codes if parts else column.codes
        used, codes = distinct(keys, count * size)
        parts = [*(part[used // size] for part in parts), used % size]
    return parts, codes


def combine(function: Callable[..., Any], *columns: Column) -> Column:
    if all(len(column.values) == 1 for column in columns):
        return Column.of(function(*(column.values[0] for column in columns)))
    parts, codes = combinations(columns)
    arguments = (
        map(column.values.__getitem__, part.tolist())
        for column, part in zip(columns, parts, strict=True)
    )
    results = Column.listing(list(map(function, *arguments, strict=False)))
    if len(results.values) == 1:
        return Column.of(results.values[0])
    return Column(results.values, results.codes[codes])


def joined(parts: Sequence[tuple[Column, int]]) -> Column:
    """Columns of the given lengths, one after another."""
    offsets = np.cumsum([0, *(len(column.values) for column, _ in parts)])
    codes = [column.rows(n) + offset for (column, n), offset in zip(parts, offsets, strict=False)]
    values = Column.listing([value for column, _ in parts for value in column.values])
    return Column(values.values, values.codes[np.concatenate([np.zeros(0, np.int64), *codes])])


def fold(
    function: Callable[[Any, Any], Any], column: Column, lengths: Indices, empty: Any
) -> Column:
    """An associative function over each group of rows, by merging neighbours in rounds."""
    values, codes = list(column.values), column.rows(int(lengths.sum()))
    while lengths.max(initial=0) > 1:
        groups, ranks = unfold(lengths)
        kept = np.flatnonzero(ranks % 2 == 0)
        paired = ranks[kept] + 1 < lengths[groups[kept]]
        left = kept[paired]
        merged = combine(function, Column(values, codes[left]), Column(values, codes[left + 1]))
        codes, lengths = codes[kept], (lengths + 1) // 2
        codes[paired] = merged.codes + len(values)
        values += merged.values
    result = np.full(len(lengths), len(values))
    result[lengths > 0] = codes
    return Column([*values, empty], result)
