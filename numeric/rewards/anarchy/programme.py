"""The price of anarchy as a linear programme, after Paccagnan, Chandan and Marden.

A resource of value v with x users is worth v w(x), and pays each of them v f(x). Compare an
equilibrium with an optimum, and sort the resources by their *overlap* (a, x, b): a agents use it
only in the equilibrium, x in both, and b only in the optimum. Summed over the agents, the loss from
a lone switch to the optimum's action is the sum over the resources of

    v g,   where g = a f(a + x) - b f(a + x + 1),

and at an equilibrium that is not negative. So if some weight >= 0 gives, at every overlap,

    w(a + x) >= efficiency * w(b + x) + weight * g,

every equilibrium has at least that share of the optimum. By duality the greatest such efficiency
is met by some values on a few overlaps. For costs the two loads change places, and g its sign.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from ...games.solvers.simplex import maximise

type Values = Mapping[Overlap, Fraction]
"""The total value of the resources of each overlap."""


class Overlap(NamedTuple):
    leaving: int
    staying: int
    joining: int


class Inequality(NamedTuple):
    """low >= efficiency * high + weight * loss, in whole numbers."""

    overlap: Overlap
    low: int
    high: int
    loss: int


@dataclass(frozen=True)
class Bound:
    """An efficiency, the weight that shows it is kept, and the values that show no more is."""

    efficiency: Fraction
    weight: Fraction
    values: Values


@dataclass(frozen=True)
class Programme:
    totals: tuple[Fraction, ...]
    """w at the loads 0 to n."""
    is_cost: bool

    @property
    def agents(self) -> int:
        return len(self.totals) - 1

    @property
    def sign(self) -> int:
        return -1 if self.is_cost else 1

    @cached_property
    def overlaps(self) -> list[Overlap]:
        """At given loads the inequality is linear in x, so its least and greatest x suffice."""
        loads = range(self.agents + 1)
        return [
            Overlap(here - both, both, there - both)
            for here in loads
            for there in loads
            for both in {max(here + there - self.agents, 0), min(here, there)}
            if here or there
        ]

    @property
    def unmoved(self) -> Overlap:
        """Of a resource with some worth and the same users in both. It bounds efficiency by 1."""
        return Overlap(0, next(load for load, total in enumerate(self.totals) if total), 0)

    def inequalities(self, shares: Sequence[Fraction]) -> list[Inequality]:
        """`shares` is f at the loads 1 to n."""
        unit = math.lcm(*(number.denominator for number in (*self.totals, *shares)))
        w = [int(total * unit) for total in self.totals]
        f = [0, *(int(self.sign * share * unit) for share in shares), 0]
        rows = []
        for overlap in self.overlaps:
            a, x, b = overlap
            low, high = (w[b + x], w[a + x]) if self.is_cost else (w[a + x], w[b + x])
            rows.append(Inequality(overlap, low, high, a * f[a + x] - b * f[a + x + 1]))
        return rows

    def bound(self, shares: Sequence[Fraction]) -> Bound:
        """The rule's efficiency, with values on overlaps of as few agents as will meet it."""
        rows = self.inequalities(shares)
        first = next(row for row in rows if row.overlap == self.unmoved)
        found = _greatest(first, rows)
        tight = [row for row, gap in zip(rows, _gaps(rows, found), strict=True) if not gap]

        def within(agents: int) -> Bound:
            return _greatest(first, [row for row in tight if sum(row.overlap) <= agents])

        counts = range(self.agents + 1)
        fewest = bisect_left(counts, True, key=lambda n: within(n).efficiency == found.efficiency)
        return Bound(found.efficiency, found.weight, within(fewest).values)

    def confirms(self, shares: Sequence[Fraction], bound: Bound) -> bool:
        """Whether both halves of the bound hold, by substitution alone."""
        rows = self.inequalities(shares)
        used = [(row, bound.values[row.overlap]) for row in rows if row.overlap in bound.values]
        low = sum(row.low * value for row, value in used)
        high = sum(row.high * value for row, value in used)
        loss = sum(row.loss * value for row, value in used)
        kept = bound.weight >= 0 and min(_gaps(rows, bound)) >= 0
        met = high > 0 and low == bound.efficiency * high and loss >= 0
        return kept and met and len(used) == len(bound.values) and min(v for _, v in used) > 0


def _gaps(rows: Sequence[Inequality], bound: Bound) -> list[int]:
    """A positive multiple of each inequality's slack."""
    unit = math.lcm(bound.efficiency.denominator, bound.weight.denominator)
    efficiency, weight = int(bound.efficiency * unit), int(bound.weight * unit)
    return [unit * low - efficiency * high - weight * loss for _, low, high, loss in rows]


def _greatest(first: Inequality, rows: Sequence[Inequality]) -> Bound:
    """Cutting planes: solve on a few inequalities, add the most broken one, and solve again."""
    taken = [first]
    while True:
        best = maximise(
            [1, 0],
            at_most=[((row.high, row.loss), row.low) for row in taken],
            bounds=[(None, None), (0, None)],
        )
        assert best.x and best.duals
        pairs = [(row, dual) for row, dual in zip(taken, best.duals, strict=True) if dual]
        least = min(dual for _, dual in pairs)
        bound = Bound(best.x[0], best.x[1], {row.overlap: dual / least for row, dual in pairs})
        gaps = _gaps(rows, bound)
        if min(gaps, default=0) >= 0:
            return bound
        taken.append(rows[gaps.index(min(gaps))])
