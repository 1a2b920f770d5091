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

from .programme import Inequality, Overlap, Programme, Values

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


def best_rule(programme: Programme) -> tuple[tuple[Fraction, ...], Values]:
    """The shares, and values whose equilibrium is one under every rule, so that none is better."""
    by_load: list[list[Inequality]] = [[] for _ in programme.totals]
    for row in programme.inequalities([Fraction()] * programme.agents):
        by_load[row.overlap.leaving + row.overlap.staying].append(row)
    efficiency, chain = Fraction(1), (programme.unmoved,)
    while True:
        least, broken = _least_shares(by_load, efficiency)
        if not broken:
            break
        efficiency, chain = min((-line.level / line.slope, line.chain) for line in broken)
    first = programme.totals[1]
    scale = first / abs(least[0]) if first and least[0] else 1
    return tuple(programme.sign * share * scale for share in least), _balanced(chain)


def _least_shares(
    by_load: Sequence[Sequence[Inequality]], efficiency: Fraction
) -> tuple[list[Fraction], list[_Line]]:
    line, share, shares, broken = _Line(Fraction(), Fraction(), ()), Fraction(), [], []
    multiple = math.lcm(*range(1, len(by_load)))
    for rows in by_load:
        unit = math.lcm(share.denominator, efficiency.denominator)
        own, rate = int(share * unit), int(efficiency * unit)
        needs = [
            (row.overlap.leaving * own + rate * row.high - unit * row.low, row) for row in rows
        ]
        if failures := [(need, row) for need, row in needs if need > 0 and not row.overlap.joining]:
            broken.append(line.through(max(failures)[1]))
        if len(broken) == _LOOKED_AT:
            break
        floors = [
            (need * (multiple // b), row) for need, row in needs if (b := row.overlap.joining)
        ]
        if floors:
            line = line.through(max(floors)[1])
            share = line.slope * efficiency + line.level
            shares.append(share)
    return shares, broken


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
