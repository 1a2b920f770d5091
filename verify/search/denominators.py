"""Grouping rows of parameters so that each group has small common denominators.

Sums over such a group fit in floats. Rows with very large or very fine numbers are wild: they need
Python's integers, which are a hundred times slower, so they go together.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import lcm

import numpy as np

from ...numeric.claims import numbers
from ...numeric.claims.layout import Array
from ...numeric.claims.tables import Table

GRID = 240
"""The largest denominator that is tame."""
LARGEST_TAME = 500


@dataclass
class _Group:
    kind: object
    denominators: list[int]
    rows: list[int] = field(default_factory=list)


def _entries(column: numbers.Exact) -> Array:
    return numbers.wide(column.numerator).reshape(-1, column.numerator.shape[-1])


def _denominators(rows: Table) -> Array:
    """For each row, the least denominator of each variable."""
    least = []
    for column in rows.columns.values():
        denominator = np.array([column.denominator], object)
        entries = np.gcd.reduce(_entries(column), 0)
        least.append(denominator // np.gcd(entries, denominator))
    return np.array(least, object).reshape(-1, len(rows)).T


def wild(rows: Table) -> Array:
    found = _denominators(rows).max(1, initial=1) > GRID
    for column in rows.columns.values():
        found |= abs(_entries(column)).max(0) > LARGEST_TAME * column.denominator
    return found


def batches(rows: Table, *, zeros_apart: bool) -> Iterator[Table]:
    """An exponential at 0 is rational, so it can pay to keep rows with a zero apart."""
    zeros = [(x.numerator == 0).all((0, 1)) for x in rows.columns.values() if zeros_apart][:3]
    groups: list[_Group] = []
    for row, (own, is_wild) in enumerate(zip(_denominators(rows), wild(rows), strict=True)):
        kind = is_wild, [zero[row] for zero in zeros]
        for group in groups:
            joint = own if is_wild else list(map(lcm, group.denominators, own, strict=False))
            if group.kind == kind and (is_wild or max(joint, default=1) <= GRID):
                group.denominators = joint
                break
        else:
            groups.append(group := _Group(kind, own))
        group.rows.append(row)
    for group in groups:
        part = rows.take(np.array(group.rows))
        yield replace(part, columns={n: numbers.tightened(x) for n, x in part.columns.items()})
