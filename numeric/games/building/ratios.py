"""Arithmetic in numpy for columns with many distinct rational values, such as measured weights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ..assembly import over_one_denominator
from ..factors import Indices, Integers, add_by, integer_type, magnitude
from .columns import Column, combine, fold
from .scalars import OPERATIONS, finished, simplest

MANY = 1000


@dataclass(frozen=True, eq=False)
class Ratios(Sequence[Any]):
    tops: Integers
    denominator: int

    def __len__(self) -> int:
        return len(self.tops)

    def __getitem__(self, code: Any) -> Any:
        return simplest(Fraction(int(self.tops[code]), self.denominator))


def ratios(values: Sequence[Any]) -> Ratios | None:
    """The values over one denominator, if all are rational."""
    if isinstance(values, Ratios):
        return values
    rational = all(type(value) in (int, Fraction) for value in values)
    return Ratios(*over_one_denominator(values)) if rational else None


def times(tops: Integers, factor: Integers | int) -> Integers:
    factor = np.atleast_1d(np.asarray(factor, object) if isinstance(factor, int) else factor)
    dtype = integer_type(max(magnitude(tops), 1) * max(magnitude(factor), 1))
    return tops.astype(dtype, copy=False) * factor.astype(dtype, copy=False)


def _column(tops: Integers, denominator: int) -> Column:
    return Column(Ratios(tops.ravel(), denominator), np.arange(tops.size).reshape(tops.shape))


def calculate(op: str, *columns: Column) -> Column:
    """Any operation on values, by the faster way."""
    if op == "pow" and len(columns[1].values) == 1 and columns[1].values[0] == 2:
        return calculate("mul", columns[0], columns[0])
    if op in ("add", "sub", "mul", "div", "neg") and max(len(c.values) for c in columns) > MANY:
        if op == "neg":
            return calculate("mul", Column.of(-1), *columns)
        left, right = columns
        if op == "div":
            return calculate("mul", left, combine(OPERATIONS["div"], Column.of(1), right))
        if (x := ratios(left.values)) and (y := ratios(right.values)):
            first, second = x.tops[left.codes], y.tops[right.codes]
            if op == "mul":
                return _column(times(first, second), x.denominator * y.denominator)
            common = math.lcm(x.denominator, y.denominator)
            scale = common // y.denominator * (1 if op == "add" else -1)
            return _column(times(first, common // x.denominator) + times(second, scale), common)
    return combine(OPERATIONS[op], *columns)


def total(op: str, column: Column, groups: Indices, count: int, empty: Any) -> Column:
    """An associative operation over each of `count` groups of rows, which lie in order."""
    if op == "add" and len(column.values) > MANY and (x := ratios(column.values)):
        tops = x.tops.astype(integer_type(magnitude(x.tops) * len(groups)))
        return _column(add_by(groups, tops[column.rows(len(groups))], count), x.denominator)
    result = fold(OPERATIONS[op], column, np.bincount(groups, minlength=count), empty)
    return combine(finished, result)
