"""By how much a condition is violated at each point, and how that changes with the unknowns.

A violation is a list of numbers that are all 0 exactly where the condition holds. A comparison
gives its gap where it fails, a conjunction joins lists, and a disjunction takes the list of the
part that is nearest to holding. A strict comparison must hold with some clearance.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from ....numeric.claims import generators, numbers
from ....numeric.claims.layout import COLUMN, POINT, ROW, Array, fit, lifted, require_room
from ....numeric.claims.logic import FALSE, TRUE
from ....numeric.claims.numbers import TOLERANCE, Dual
from ....numeric.claims.scope import Scope
from ....numeric.claims.structure import COMPARISONS, movers
from ....symbolic.language.tree import Node

UNKNOWNS = ROW - 1
"""The axis of a slope along which the unknowns lie."""
_STUCK = 3.0
"""The violation of a false condition that no unknown can mend."""
_NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_BOUNDS = [{"number", op} for op in ("var", "at", "entry", "apply")]
_BOUND_WEIGHT = 20
"""A bound such as `x[i] >= 0` counts for more, or to cross it would be the cheapest way to fail."""
_FLAT = np.zeros(POINT)


@dataclass(frozen=True)
class Violation:
    """The list lies along `COLUMN`. The slope is kept apart, since it often varies less."""

    value: Array
    slope: Array

    @property
    def length(self) -> int:
        return self.value.shape[COLUMN]

    @property
    def cost(self) -> Array:
        squares = (self.value * self.value).sum(COLUMN, keepdims=True)
        return np.where(np.isnan(squares), np.inf, squares)

    def where(self, test: Array) -> Violation:
        if test.all():
            return self
        fit(test, self.slope)
        return Violation(np.where(test, self.value, 0), np.where(test, self.slope, 0))


def _stretched(array: Array, axis: int, count: int) -> Array:
    shape = [*lifted(array, axis).shape]
    shape[axis] = count
    require_room(tuple(shape))
    return np.broadcast_to(array, shape)


def _concatenated(arrays: Sequence[Array], lengths: Sequence[int]) -> Array:
    common = np.broadcast_shapes(*(array[..., :1, :, :, :, :].shape for array in arrays))
    shapes = [
        (*common[:COLUMN], count, *common[COLUMN + 1 :]) for count in (*lengths, sum(lengths))
    ]
    require_room(shapes[-1])
    return np.concatenate(list(map(np.broadcast_to, arrays, shapes, strict=False)), COLUMN)


def _both(parts: Sequence[Violation]) -> Violation:
    if len(parts) == 1:
        return parts[0]
    lengths = [part.length for part in parts]
    values, slopes = [part.value for part in parts], [part.slope for part in parts]
    return Violation(_concatenated(values, lengths), _concatenated(slopes, lengths))


def _either(first: Violation, second: Violation) -> Violation:
    def padded(part: Violation) -> Violation:
        missing = max(first.length, second.length) - part.length
        return (
            _both([part, Violation(_stretched(_FLAT, COLUMN, missing), _FLAT)]) if missing else part
        )

    x, y = padded(first), padded(second)
    fit(x.value, y.value, x.slope, y.slope)
    nearer = x.cost <= y.cost
    return Violation(np.where(nearer, x.value, y.value), np.where(nearer, x.slope, y.slope))


def _every(part: Violation, axis: int, count: int) -> Violation:
    """The lists along an axis, as one."""

    def folded(array: Array) -> Array:
        full = _stretched(_stretched(array, COLUMN, part.length), axis, count)
        shape = [*full.shape]
        shape[axis], shape[COLUMN] = 1, -1
        return np.moveaxis(full, axis, COLUMN - 1).reshape(shape)

    return Violation(folded(part.value), folded(part.slope))


def _some(part: Violation, axis: int) -> Violation:
    """Of the lists along an axis, the least."""
    nearest = lifted(part.cost, axis).argmin(axis, keepdims=True)
    value, slope = (
        numbers.picked(numbers.Float(x), axis, nearest) for x in (part.value, part.slope)
    )
    return Violation(numbers.floats(value), numbers.floats(slope))


@dataclass(frozen=True)
class Reader:
    """Reads conditions in a scope whose unknowns are `Dual`s with their slopes along `UNKNOWNS`."""

    unknowns: frozenset[str]
    clearance: float

    def of_all(self, scope: Scope, conditions: Sequence[Node]) -> Violation:
        with np.errstate(all="ignore"):
            return _both([self._of(scope, condition, True) for condition in conditions])

    def _of(self, scope: Scope, node: Node, wanted: bool) -> Violation:
        op, args = node.op, node.args
        if self.unknowns.isdisjoint(movers(node)):
            possible = scope.truth(node) & (TRUE if wanted else FALSE)
            return Violation(np.where(possible, 0, _STUCK), _FLAT)
        if op in ("not", "guard"):
            return self._of(scope, args[-1], wanted == (op == "guard"))
        if op in ("and", "or", "implies"):
            flips = [op == "implies" and k == 0 for k in range(len(args))]
            parts = [
                self._of(scope, arg, wanted != flip) for arg, flip in zip(args, flips, strict=True)
            ]
            return _both(parts) if wanted == (op == "and") else reduce(_either, parts)
        if op in ("all", "any"):
            return self._quantified(scope, node, wanted)
        if op == "if":
            return self._by_cases(scope, args[0], (args[1], wanted), (args[2], wanted))
        assert op in COMPARISONS
        op = op if wanted else _NEGATED[op]
        if args[0].sort == "condition":
            return self._by_cases(scope, args[0], (args[1], op == "eq"), (args[1], op != "eq"))
        return self._compared(scope, op, *args)

    def _by_cases(
        self, scope: Scope, test: Node, then: tuple[Node, bool], otherwise: tuple[Node, bool]
    ) -> Violation:
        first = _both([self._of(scope, test, True), self._of(scope, *then)])
        return _either(first, _both([self._of(scope, test, False), self._of(scope, *otherwise)]))

    def _quantified(self, scope: Scope, node: Node, wanted: bool) -> Violation:
        loop = generators.loop_of(scope, node)
        body = self._of(loop.scope, node.args[0], wanted)
        counted = np.ones(POINT, bool) if loop.active is None else loop.active == TRUE
        if wanted == (node.op == "all"):
            body = body.where(counted)
            for axis, count in loop.axes:
                body = _every(body, axis, count)
            return body
        fit(counted, body.value)
        body = Violation(np.where(counted, body.value, _STUCK), body.where(counted).slope)
        for axis, _ in loop.axes:
            body = _some(body, axis)
        return body

    def _compared(self, scope: Scope, op: str, left: Node, right: Node) -> Violation:
        if op in ("gt", "ge"):
            left, right = right, left
        gap = numbers.subtract(scope.value(left).data, scope.value(right).data)
        value = numbers.floats(gap)
        slope = numbers.floats(gap.slope) if isinstance(gap, Dual) else _FLAT
        value = _stretched(value, COLUMN, max(value.shape[COLUMN], slope.shape[COLUMN]))
        rows = max(value.shape[ROW], slope.shape[ROW])
        if op == "ne":
            fit(value, slope)
            apart = Violation(self.clearance - abs(value), np.where(value < 0, slope, -slope))
            flat = _every(apart.where(apart.value > 0), ROW, rows)
            return _some(
                Violation(*(x.swapaxes(ROW, COLUMN) for x in (flat.value, flat.slope))), ROW
            )
        part = Violation(value + self.clearance * (op in ("lt", "gt")), slope)
        if op in ("le", "ge") and {left.op, right.op} in _BOUNDS:
            part = Violation(_BOUND_WEIGHT * part.value, _BOUND_WEIGHT * part.slope)
        # A comparison that only just holds keeps its slope, so that the next step respects it.
        return _every(part if op == "eq" else part.where(~(part.value < -TOLERANCE)), ROW, rows)
