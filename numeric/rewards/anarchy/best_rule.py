"""The shares with the greatest efficiency: the same programme, with F = weight * f unknown.

Each inequality links only F(j) and F(j + 1), for the load j in the equilibrium. So at a given
efficiency, those with b > 0 fix the least F one load at a time, and those with b = 0 say whether
it will do. A broken one, traced back through the loads, is linear in the efficiency, and Newton's
method goes to its root. Errors grow as n! along the way, which defeats a basis found in floats.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from .programme import Inequality, Overlap, Programme, Values

_HUGE = 10**290
_LOOKED_AT = 8
"""After this many broken loads, the shares are too far off to show a better root."""


@dataclass(frozen=True)
class _Line:
    """slope * efficiency + level, and the overlaps that give it, from the lowest load up."""

    slope: Fraction
    level: Fraction
    chain: tuple[Overlap, ...]

    def through(self, row: Inequality) -> _Line:
        """From F(j) to the least F(j + 1) or, if nobody joins, to the amount by which it fails."""
        leaving, divisor = row.overlap.leaving, row.overlap.joining or 1
        return _Line(
            (leaving * self.slope + row.high) / divisor,
            (leaving * self.level - row.low) / divisor,
            (*(self.chain if leaving else ()), row.overlap),
        )


class _Load:
    """The inequalities of one load. Floats set aside those that are far from binding."""

    def __init__(self, rows: Sequence[Inequality], unit: int) -> None:
        self.rows, self.unit = rows, unit
        table = [(a, b, high / unit, low / unit) for (a, _, b), low, high, _ in rows]
        leaving, joining, high, low = np.array(table).T
        self.terms = np.array([leaving, high, -low]) / np.maximum(joining, 1)
        self.joined = joining > 0

    def binding(self, share: Fraction, efficiency: Fraction) -> list[Inequality | None]:
        """The most broken of those that nobody joins, and the one that asks most of F(j + 1)."""
        scaled = float(max(min(share / self.unit, _HUGE), -_HUGE))
        point = np.array([scaled, float(efficiency), 1])
        needs, doubts = point @ self.terms, 1e-12 * np.abs(point) @ np.abs(self.terms) + 1e-300
        surely = (needs - doubts)[self.joined].max(initial=-np.inf)
        near = needs + doubts >= np.where(self.joined, surely, 0)
        common = math.lcm(share.denominator, efficiency.denominator)
        own, rate = int(share * common), int(efficiency * common)
        most: list[tuple[int, int, Inequality | None]] = [(0, 1, None), (-1, 0, None)]
        for row in map(self.rows.__getitem__, np.flatnonzero(near).tolist()):
            leaving, _, joining = row.overlap
            need, (top, bottom, _) = (
                leaving * own + rate * row.high - common * row.low,
                most[joining > 0],
            )
            if need * bottom > top * (joining or 1):
                most[joining > 0] = need, joining or 1, row
        return [row for _, _, row in most]


def best_rule(programme: Programme) -> tuple[tuple[Fraction, ...], Values]:
    """The shares, and values whose equilibrium is one under every rule, so that none is better."""
    by_load: list[list[Inequality]] = [[] for _ in programme.totals]
    for row in programme.inequalities([Fraction()] * programme.agents):
        by_load[row.overlap.leaving + row.overlap.staying].append(row)
    unit = max(row.high for rows in by_load for row in rows)
    loads = [_Load(rows, unit) for rows in by_load]
    efficiency, chain = Fraction(1), (programme.unmoved,)
    while True:
        least, broken = _least_shares(loads, efficiency)
        if not broken:
            break
        efficiency, chain = min((-line.level / line.slope, line.chain) for line in broken)
    first = programme.totals[1]
    scale = first / abs(least[0]) if first and least[0] else 1
    return tuple(programme.sign * share * scale for share in least), _balanced(chain)


def _least_shares(
    loads: Sequence[_Load], efficiency: Fraction
) -> tuple[list[Fraction], list[_Line]]:
    line, shares, broken = _Line(Fraction(), Fraction(), ()), [Fraction()], []
    for load in loads:
        failure, floor = load.binding(shares[-1], efficiency)
        broken += [line.through(failure)] if failure else []
        if len(broken) == _LOOKED_AT:
            break
        if floor:
            line = line.through(floor)
            shares.append(line.slope * efficiency + line.level)
    return shares[1:], broken


def _balanced(chain: Sequence[Overlap]) -> Values:
    """Values under which each load's joiners offset the next load's leavers, whatever they get."""
    values = {chain[0]: Fraction(1)}
    for lower, upper in pairwise(chain):
        values[upper] = values[lower] * lower.joining / upper.leaving
    return values


def limits_every_rule(programme: Programme, values: Values, efficiency: Fraction) -> bool:
    """Whether these values have this efficiency, and no share has a part in their total loss."""
    net, here, there = [Fraction()] * (programme.agents + 2), Fraction(), Fraction()
    for (a, x, b), value in values.items():
        net[a + x] += a * value
        net[a + x + 1] -= b * value
        here += programme.totals[a + x] * value
        there += programme.totals[b + x] * value
    low, high = (there, here) if programme.is_cost else (here, there)
    return not any(net) and min(values.values()) > 0 and high > 0 and low == efficiency * high
