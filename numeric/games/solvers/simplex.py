"""Linear programmes in exact arithmetic, by the revised simplex method.

The problem is to maximise c.x with bounds on each x_j and on each row's value A_i.x. HiGHS may
propose the first basis. Every pivot, and the test for the last one, is rational.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

lazy import highspy
lazy from flint import fmpq, fmpq_mat

lazy from ....errors import TooLargeError

type Number = int | Fraction
type Row = Sequence[Number] | Mapping[int, Number]
"""Coefficients in order, or by the index of their variable."""
type Bounds = tuple[Number | None, Number | None]
"""The least and the greatest value. None is no bound."""

MAX_PIVOTS = 20_000
_PROPOSED_FROM = 60
"""With fewer coefficients than this, asking HiGHS costs more than it saves."""


@dataclass(frozen=True)
class Optimum:
    status: Literal["optimal", "infeasible", "unbounded"]
    value: Fraction | None
    x: tuple[Fraction, ...] | None
    """A feasible point, which is optimal unless the programme is unbounded."""
    duals: tuple[Fraction, ...] | None
    """One multiplier y_i for each row, in the order `at_most`, `at_least`, `equal`.

    It is >= 0 for `at_most` and <= 0 for `at_least`, so feasible points have y.Ax <= y.b.
    If optimal, y.b plus the greatest (c - yA).x within the bounds is the value. If infeasible,
    the same sum with c = 0 is negative. After `minimise`, read -c and -value.
    """
    ray: tuple[Fraction, ...] | None = None
    """If unbounded, a feasible direction that improves the objective for ever."""


def maximise(
    objective: Sequence[Number],
    *,
    at_most: Iterable[tuple[Row, Number]] = (),
    at_least: Iterable[tuple[Row, Number]] = (),
    equal: Iterable[tuple[Row, Number]] = (),
    bounds: Sequence[Bounds] | None = None,
    max_pivots: int = MAX_PIVOTS,
) -> Optimum:
    """Each constraint is a row and its right side. Without `bounds`, every variable is >= 0."""
    rows = [
        *((row, (None, side)) for row, side in at_most),
        *((row, (side, None)) for row, side in at_least),
        *((row, (side, side)) for row, side in equal),
    ]
    limits: list[Bounds] = [(0, None)] * len(objective) if bounds is None else list(bounds)
    if len(limits) != len(objective) or any(
        low is not None and high is not None and low > high for low, high in limits
    ):
        raise ValueError("Each variable needs one pair of bounds, in order.")
    simplex = _Simplex(objective, [row for row, _ in rows], limits + [pair for _, pair in rows])
    if sum(map(len, simplex.rows)) >= _PROPOSED_FROM:
        simplex.adopt_proposal()
    return simplex.run(max_pivots)


def minimise(objective: Sequence[Number], **constraints: Any) -> Optimum:
    found = maximise([-cost for cost in objective], **constraints)
    value = None if found.value is None else -found.value
    return Optimum(found.status, value, found.x, found.duals, found.ray)


def _exact(number: Number) -> fmpq:
    return fmpq(int(number.numerator), int(number.denominator))


def _fractions(numbers: Iterable[fmpq]) -> tuple[Fraction, ...]:
    return tuple(Fraction(int(number.p), int(number.q)) for number in numbers)


class _Simplex:
    """Quantities 0 to n - 1 are the variables, and the rest are the rows' values.

    A basis holds n of them `fixed`, at a bound if they have one. Only the square block of fixed
    rows and loose variables is ever solved, so a programme may be very tall or very wide.
    """

    def __init__(self, objective: Sequence[Number], rows: list[Row], bounds: list[Bounds]) -> None:
        self.n, self.cost = len(objective), list(map(_exact, objective))
        self.rows = [
            {
                j: _exact(entry)
                for j, entry in (row.items() if isinstance(row, Mapping) else enumerate(row))
                if entry
            }
            for row in rows
        ]
        self.low, self.high = (
            [None if (x := pair[end]) is None else _exact(x) for pair in bounds] for end in (0, 1)
        )
        self.fixed = {j: self._resting(j) for j in range(self.n)}

    def _resting(self, k: int, high: bool = False) -> fmpq:
        ends = (self.high[k], self.low[k]) if high else (self.low[k], self.high[k])
        return next((end for end in ends if end is not None), fmpq())

    def adopt_proposal(self) -> None:
        try:
            statuses = self._propose()
        except OverflowError:
            return
        kinds = highspy.HighsBasisStatus
        fixed = {
            k: self._resting(k, high=status == kinds.kUpper)
            for k, status in enumerate(statuses)
            if status != kinds.kBasic
        }
        if len(fixed) == self.n and self._block(fixed)[2].det() != 0:
            self.fixed = fixed

    def _propose(self) -> list[Any]:
        """HiGHS's last basis. Rows are scaled to entries of at most 1, which floats prefer."""
        scales = [max(map(abs, row.values()), default=fmpq(1)) for row in self.rows]
        low, high = (
            [
                sign * highspy.kHighsInf if end is None else float(end / scale)
                for end, scale in zip(ends, [fmpq(1)] * self.n + scales, strict=True)
            ]
            for ends, sign in ((self.low, -1), (self.high, 1))
        )
        model, n, largest = highspy.HighsLp(), self.n, max(map(abs, self.cost)) or 1
        model.num_col_, model.num_row_ = n, len(self.rows)
        model.col_cost_ = [-float(cost / largest) for cost in self.cost]
        model.col_lower_, model.row_lower_ = low[:n], low[n:]
        model.col_upper_, model.row_upper_ = high[:n], high[n:]
        starts, columns, entries = [0], [], []
        for row, scale in zip(self.rows, scales, strict=True):
            columns += row
            entries += (float(entry / scale) for entry in row.values())
            starts.append(len(columns))
        matrix = model.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_, matrix.index_, matrix.value_ = starts, columns, entries
        solver = highspy.Highs()
        options = {
            "output_flag": False,
            "presolve": "off",
            "solver": "simplex",
            "simplex_iteration_limit": 10 * MAX_PIVOTS,
            "primal_feasibility_tolerance": 1e-10,
            "dual_feasibility_tolerance": 1e-10,
        }
        for option, value in options.items():
            solver.setOptionValue(option, value)
        solver.passModel(model)
        solver.run()
        basis = solver.getBasis()
        return [*basis.col_status, *basis.row_status] if basis.valid else []

    def _block(self, fixed: Mapping[int, fmpq]) -> tuple[list[int], list[int], fmpq_mat]:
        tight = [k - self.n for k in fixed if k >= self.n]
        loose = [j for j in range(self.n) if j not in fixed]
        entries = [self.rows[i].get(j, 0) for i in tight for j in loose]
        return tight, loose, fmpq_mat(len(tight), len(loose), entries)

    def _complete(self, given: Mapping[int, fmpq]) -> list[fmpq]:
        """Every quantity, from the values of the fixed ones. Those left out are 0."""
        x = [given.get(j, fmpq()) for j in range(self.n)]

        def value(row: dict[int, fmpq]) -> fmpq:
            return sum((entry * x[j] for j, entry in row.items() if x[j]), fmpq())

        sides = [given.get(self.n + i, 0) - value(self.rows[i]) for i in self.tight]
        for j, found in zip(self.loose, _solve(self.block, sides), strict=True):
            x[j] = found
        return x + list(map(value, self.rows))

    def _prices(self, weights: Mapping[int, Any]) -> list[fmpq]:
        """How a weighted sum of quantities grows with each fixed one.

        A loose row gets minus its weight, which makes the rows' prices a dual certificate.
        """
        prices = [fmpq(weights.get(j, 0)) for j in range(self.n)] + [fmpq()] * len(self.rows)

        def charge(i: int, price: fmpq) -> None:
            prices[self.n + i] = price
            for j, entry in self.rows[i].items() if price else ():
                prices[j] -= price * entry

        for k in (k for k in weights if k >= self.n):
            charge(k - self.n, fmpq(-weights[k]))
        sides = [prices[j] for j in self.loose]
        for i, price in zip(self.tight, _solve(self.block.transpose(), sides), strict=True):
            charge(i, price)
        return prices

    def _breach(self, k: int, value: fmpq) -> int:
        """The direction in which this quantity must move to get within its bounds, or 0."""
        low, high = self.low[k], self.high[k]
        return 1 if low is not None and value < low else -(high is not None and value > high)

    def run(self, max_pivots: int) -> Optimum:
        n, stalled = self.n, 0
        for _ in range(max_pivots + 1):
            self.tight, self.loose, self.block = self._block(self.fixed)
            values = self._complete(self.fixed)
            # While some bounds are broken, the objective is to mend them.
            broken = {k: way for k, value in enumerate(values) if (way := self._breach(k, value))}
            prices = self._prices(broken or dict(enumerate(self.cost)))
            movable = [
                k
                for k, value in self.fixed.items()
                if prices[k] and value != (self.high if prices[k] > 0 else self.low)[k]
            ]
            if not movable:
                if broken:
                    return Optimum("infeasible", None, None, _fractions(prices[n:]))
                total = sum(map(fmpq.__mul__, self.cost, values, strict=False), fmpq())
                x, duals = _fractions(values[:n]), _fractions(prices[n:])
                return Optimum("optimal", _fractions([total])[0], x, duals)
            # Bland's rule, the least index, cannot cycle.
            freed = min(movable) if stalled > n else max(movable, key=lambda k: abs(prices[k]))
            rates = self._complete({freed: fmpq(1 if prices[freed] > 0 else -1)})
            stops = self._stops(values, rates, broken)
            if not stops:
                ray = _fractions(rates[:n])
                return Optimum("unbounded", None, _fractions(values[:n]), None, ray)
            step, stopped, end = min(stops)
            stalled = 0 if step else stalled + 1
            del self.fixed[freed]
            self.fixed[stopped] = end
        raise TooLargeError(f"A linear programme needs over {max_pivots:,} exact pivots.")

    def _stops(
        self, values: list[fmpq], rates: list[fmpq], broken: Mapping[int, int]
    ) -> list[tuple[fmpq, int, fmpq]]:
        """For each quantity that moves towards a bound: the step to it, its index, the bound."""
        stops = []
        for k, rate in enumerate(rates):
            if rate and (k not in broken or (rate > 0) == (broken[k] > 0)):
                end = (self.high if (rate > 0) != (k in broken) else self.low)[k]
                if end is not None:
                    stops.append(((end - values[k]) / rate, k, end))
        return stops


def _solve(matrix: fmpq_mat, sides: list[Any]) -> list[fmpq]:
    return matrix.solve(fmpq_mat(len(sides), 1, sides)).entries() if sides else []
