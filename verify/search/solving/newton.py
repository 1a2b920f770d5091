"""Gauss-Newton steps that drive a violation to 0, at a batch of points at once.

On linear equations one step solves them, or projects onto their solutions. On piecewise linear
ones, such as best replies, this is the semi-smooth Newton method. On linear inequalities it is
Han's least-squares method, which finds a feasible point of a linear programme.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

import numpy as np

from ....numeric.claims import numbers
from ....numeric.claims.evaluation import Run
from ....numeric.claims.layout import BATCH, COLUMN, Array, lifted, require_room
from ....numeric.claims.numbers import Dual, Float, Number
from ....symbolic.language.tree import Node
from .violations import UNKNOWNS, Reader, Violation

type Points = Mapping[str, Number]
"""Each variable's values, laid out as the array evaluator reads them."""

_SOLVED = 1e-22
"""A sum of squares below this is rounding."""
_LEAST_DAMPING = 1e-11
_MATRIX_EFFORT = 1_500
_LARGEST_VALUE = 1e6


@dataclass(frozen=True)
class System:
    """Conditions, and the variables that may move to meet them."""

    run: Run
    conditions: tuple[Node, ...]
    shapes: Mapping[str, tuple[int, int]]
    """The unknowns, each with its numbers of rows and columns."""
    clearance: float = 0
    """By how much `solved` makes a strict inequality hold."""

    @cached_property
    def _entries(self) -> dict[str, slice]:
        ends = np.cumsum([rows * columns for rows, columns in self.shapes.values()]).tolist()
        return dict(zip(self.shapes, map(slice, [0, *ends], ends, strict=False), strict=True))

    @cached_property
    def width(self) -> int:
        return sum(rows * columns for rows, columns in self.shapes.values())

    @cached_property
    def _units(self) -> dict[str, Float]:
        identity = np.eye(self.width)
        return {
            name: Float(identity[:, part].reshape(-1, *self.shapes[name], *[1] * BATCH))
            for name, part in self._entries.items()
        }

    def violation(self, points: Points, clearance: float) -> Violation:
        duals = {name: Dual(points[name], unit, -UNKNOWNS) for name, unit in self._units.items()}
        scope = replace(self.run.scope({**points, **duals}), next_axis=UNKNOWNS - 1)
        found = Reader(frozenset(self.shapes), clearance).of_all(scope, self.conditions)
        self.run.spend(10 * (found.slope.size + found.value.size))
        return found

    def normal_equations(self, violation: Violation) -> tuple[Array, Array]:
        """JᵀJ and Jᵀr, as stacks of matrices over the batch axes."""
        slope = np.nan_to_num(lifted(violation.slope, UNKNOWNS), posinf=0, neginf=0)
        batch, width, length = slope.shape[-BATCH:], self.width, violation.length
        require_room((width, max(width, length) // 4 + 1, *batch))
        slope = slope.reshape(slope.shape[UNKNOWNS], slope.shape[COLUMN], *batch)
        transposed = np.moveaxis(np.broadcast_to(slope, (width, length, *batch)), (0, 1), (-2, -1))
        transposed = np.ascontiguousarray(transposed)
        values = violation.value.reshape(violation.value.shape[COLUMN:])
        values = np.nan_to_num(np.moveaxis(values, 0, -1)[..., None], posinf=0, neginf=0)
        self.run.spend(prod(batch) * (_MATRIX_EFFORT + width**2 * (length + 4 * width) // 8))
        return transposed @ transposed.mT, transposed @ values

    def loose_entries(self, point: Points) -> list[int]:
        """The unknowns' entries that can be fixed at a solution, and then determine the rest."""
        square = self.normal_equations(self.violation(point, 0))[0].reshape(self.width, self.width)
        determined: list[int] = []
        for k in np.argsort(-square.diagonal(), kind="stable").tolist():
            more = [*determined, k]
            if np.linalg.matrix_rank(square[np.ix_(more, more)], rtol=1e-8) == len(more):
                determined = more
        return [k for k in range(self.width) if k not in determined]

    def stepped(self, points: Points, square: Array, gradient: Array, damping: Array) -> Points:
        scale = 1 + np.einsum("...ii->...i", square).max(-1)
        damped = square + (damping * scale)[..., None, None] * np.eye(self.width)
        damped = np.nan_to_num(damped, posinf=0, neginf=0)
        try:
            shared = damped.shape[:BATCH] != gradient.shape[:BATCH]
            step = np.linalg.inv(damped) @ gradient if shared else np.linalg.solve(damped, gradient)
        except np.linalg.LinAlgError:  # Only where slopes have overflowed.
            return points
        step = np.moveaxis(np.nan_to_num(step[..., 0]), -1, 0)
        moved = {}
        for name, part in self._entries.items():
            own = step[part].reshape(*self.shapes[name], *step.shape[1:])
            moved[name] = Float(
                (numbers.floats(points[name]) - own).clip(-_LARGEST_VALUE, _LARGEST_VALUE)
            )
        return {**points, **moved}


def solved(system: System, points: Points, steps: int) -> Points:
    """The points after full steps, which stop once nearly all that converge have done so."""
    unsolved = np.inf
    with np.errstate(all="ignore"):
        for step in range(steps):
            violation = system.violation(points, system.clearance)
            before, unsolved = unsolved, (violation.cost > _SOLVED).mean()
            if not unsolved or (step > 2 and unsolved < 0.5 and before - unsolved < 0.02):
                break
            damping = np.array(_LEAST_DAMPING)
            points = system.stepped(points, *system.normal_equations(violation), damping)
    return points


def descended(system: System, points: Points, clearance: float, steps: int) -> tuple[Points, Array]:
    """Levenberg and Marquardt's descent, with each point's last sum of squares.

    A step that does not lower the sum is taken back, and the next one is shorter.
    """
    shape = np.broadcast_shapes(*(numbers.floats(x).shape[-BATCH:] for x in points.values()))
    best, damping = points, np.full(shape, 1e-4)
    kept: Sequence[Array] = np.full(shape, np.inf), np.zeros(1), np.zeros(1)
    with np.errstate(all="ignore"):
        for _ in range(steps):
            violation = system.violation(points, clearance)
            cost = violation.cost.reshape(violation.cost.shape[-BATCH:])
            better, gain = cost < kept[0], cost < 0.98 * kept[0]
            best = {
                **points,
                **{n: numbers.choose(better, points[n], best[n]) for n in system.shapes},
            }
            square, gradient = system.normal_equations(violation)
            each = better[..., None, None]
            kept = (
                np.where(better, cost, kept[0]),
                np.where(each, square, kept[1]),
                np.where(each, gradient, kept[2]),
            )
            damping = np.where(better, damping / 100, (damping * 300).clip(1e-4))
            if ((kept[0] < _SOLVED) | (better & ~gain) | (damping > 1)).all():
                break
            points = system.stepped(best, kept[1], kept[2], damping.clip(_LEAST_DAMPING))
    return best, kept[0]
