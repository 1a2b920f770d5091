"""Assumptions that determine a variable, solved on each network by Newton's method.

A walk never meets `b - d * (A(G) @ b) == ones`, or `nash(G, x)` on real actions. Each becomes
a residual that is 0 at a solution. For `nash` that is the action less its step along the marginal
payoff, kept within the interval. Newton's method starts from the variable's present value, so that
the walk chooses among several solutions.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ....symbolic.language import build
from ....symbolic.language.actions import Actions, Interval
from ....symbolic.language.tree import Node
from .classes import Array, Vector, joined, padded
from .deviations import Deviation
from .scopes import Scope

_PAYOFF_STEP = Fraction(1, 2**13)
"""Of the central difference that gives a marginal payoff. It is exact for a quadratic."""
_STEP = 2.0**-10
_ROUNDS = 4
_SOLVED = 1e-10
_ENOUGH_SOLVED = 0.7


@dataclass(frozen=True)
class System:
    unknowns: tuple[str, ...]
    residuals: tuple[Node, ...]
    """Numbers or vectors."""
    eigenvalue: str | None = None
    """A real variable that gives way if the equations are homogeneous, as in `M @ x == c * x`."""

    @property
    def free(self) -> frozenset[str]:
        return frozenset().union(*(residual.free for residual in self.residuals))


def systems(given: Sequence[Node], domains: Mapping[str, str], actions: Actions) -> list[System]:
    """In an order in which none changes a variable that an earlier one reads."""
    found: list[System] = []
    for condition in given:
        for residual, preferred in _residuals(condition, actions):
            taken = {name for system in found for name in system.unknowns}
            read = {name for system in found for name in system.free}
            wanted = ("vector",) if residual.sort == "vector" else ("real", "vector")
            options = [name for name in sorted(residual.free) if domains[name] in wanted]
            if not options:
                continue
            # The variable that other assumptions restrict least is the one to give way.
            unknown = min(
                options,
                key=lambda x: (
                    x in taken,
                    x in read,
                    x != preferred,
                    sum(x in c.free for c in given),
                ),
            )
            if unknown in read:
                unknowns = dict.fromkeys([*(x for each in found for x in each.unknowns), unknown])
                residuals = [*(x for each in found for x in each.residuals), residual]
                found = [System(tuple(unknowns), tuple(residuals))]
            else:
                reals = (x for x in sorted(residual.free - read) if domains[x] == "real")
                eigenvalue = next(reals, None) if residual.sort == "vector" else None
                found.append(System((unknown,), (residual,), eigenvalue))
    return found


def _less(left: Node, right: Node) -> Node:
    return Node("sub", left.sort, (left, right))


def _residuals(condition: Node, actions: Actions) -> Iterator[tuple[Node, str | None]]:
    """Each with the variable that it is meant to determine, if that is plain."""
    if condition.op == "eq" and condition.args[0].sort in ("number", "vector"):
        if condition.args[0] != condition.args[1]:
            yield _less(*condition.args), None
        return
    if condition.op != "all" or condition.args[1].args[0] != build.PLAYERS:
        return
    body, first, *rest = condition.args
    player = first.args[1]
    if body.op == "and":
        for part in body.args:
            yield from _residuals(Node("all", "condition", (part, first, *rest)), actions)
    elif body.op == "eq" and body.args[0].sort == "number" and all(c.op == "where" for c in rest):
        gap = _less(*body.args)
        for clause in reversed(rest):
            gap = Node("if", "number", (clause.args[0], gap, build.number(0)))
        left = body.args[0].args[0] if body.args[0].op == "at" else body
        yield Node("vector", "vector", (player, gap)), left.value if left.op == "var" else None
    elif body.op in ("le", "ge") and rest and rest[0].args[0].op == "reals":
        deviation = Deviation.within(condition, rest[0].args[1])
        if deviation and deviation.profile.op == "var" and deviation.player == player:
            gain = _less(*(body.args if body.op == "le" else body.args[::-1]))
            yield _best_replies(deviation, gain, actions), deviation.profile.value


def _best_replies(deviation: Deviation, gain: Node, actions: Actions) -> Node:
    played = build.at(deviation.profile, deviation.player)
    below, above = (
        gain.substitute(deviation.action.value, _less(played, build.number(step)))
        for step in (_PAYOFF_STEP, -_PAYOFF_STEP)
    )
    slope = Node("mul", "number", (build.number(1 / (2 * _PAYOFF_STEP)), _less(above, below)))
    reply = Node("add", "number", (played, slope))
    if isinstance(actions, Interval):
        for op, end in (("greatest", actions.low), ("least", actions.high)):
            reply = reply if end is None else Node(op, "number", (reply, build.number(end)))
    return Node("vector", "vector", (deviation.player, _less(played, reply)))


def solved(scope: Scope, system: System) -> Scope:
    """The scope with its unknowns at a solution, or as near to one as a few steps come."""
    point = joined([_row(scope.values[name]) for name in system.unknowns])
    count = point.shape[-1]
    shifts = scope.along(np.vstack([np.zeros(count), np.eye(count)]))
    for _ in range(_ROUNDS):
        step = _STEP * (abs(point).max(-1, keepdims=True) + 1e-3)
        around = _residual(scope.inside(_at(scope, system, point + shifts * step)), system)
        around = np.broadcast_to(padded(around, 3), (count + 1, len(point), around.shape[-1]))
        around = np.where(np.isfinite(around), around, 0).clip(-1e50, 1e50)
        slopes = ((around[1:] - around[0]) / step).transpose(1, 2, 0)
        normal = slopes.mT @ slopes
        damping = 1e-13 * np.trace(normal, 0, 1, 2) + 1e-30
        inverse = np.linalg.inv(normal + damping[:, None, None] * np.eye(count))
        scope.batch.spend(normal.size * (12 + count // 2), 25)
        if count > 1 and _is_small(around[0] - np.matvec(slopes, point), point).all():
            # Newton's step would give the solution 0. Inverse iteration gives any other.
            point = _inverse_iterate(inverse, point)
            if not system.eigenvalue:
                break
            scope = _fitted(scope.given(_at(scope, system, point)), system, system.eigenvalue)
            continue
        residual = around[0]
        for _ in range(2):  # The second step removes the error of the slopes.
            point = point - np.matvec(inverse, np.vecmat(residual, slopes))
            residual = np.nan_to_num(_residual(scope.given(_at(scope, system, point)), system))
        if _is_small(residual, point).mean() > _ENOUGH_SOLVED:
            break
        point = np.where(abs(point) < 1e9, point, 0)
    sound = (abs(point) < 1e9) & (abs(point) > 1e-12)
    return scope.given(_at(scope, system, np.where(sound, point, 0)))


def _inverse_iterate(inverse: Array, point: Array) -> Array:
    for _ in range(3):
        point = np.matvec(inverse, point + 1e-6)
        point = point / np.take_along_axis(point, abs(point).argmax(-1)[:, None], -1)
    return np.nan_to_num(point)


def _fitted(scope: Scope, system: System, name: str) -> Scope:
    """The value of a real that fits best, which for an eigenvalue is the Rayleigh quotient."""
    old = np.asarray(scope.values[name])
    here = _residual(scope, system)
    rise = _residual(scope.given({name: old + 1}), system) - here
    sizes = scope.batch.sizes
    new = old - np.vecdot(here * sizes, rise) / np.vecdot(rise * sizes, rise)
    return scope.given({name: np.where(abs(new) < 1e9, new, old)})


def unsolved(scope: Scope, system: System) -> Array:
    """The size of the residuals beside that of the unknowns, or 0 where they are solved."""
    point = joined([_row(scope.values[name]) for name in system.unknowns])
    residual = _residual(scope, system)
    share = abs(residual).max(-1) / (abs(point).max(-1) + 1e-3)
    return np.where(_is_small(residual / 10, point), 0, np.fmin(share, 1))


def _is_small(residual: Array, point: Array) -> Array:
    return abs(residual).max(-1) <= _SOLVED * (abs(point).max(-1) + 1)


def _row(value: object) -> Array:
    return value.entries if isinstance(value, Vector) else np.asarray(value)[..., None]


def _residual(scope: Scope, system: System) -> Array:
    return joined([_row(scope.value(residual)) for residual in system.residuals])


def _at(scope: Scope, system: System, point: Array) -> dict[str, Array | Vector]:
    values: dict[str, Array | Vector] = {}
    for name in system.unknowns:
        if isinstance(old := scope.values[name], Vector):
            count = old.partition.count
            values[name], point = Vector(point[..., :count], old.partition), point[..., count:]
        else:
            values[name], point = point[..., 0], point[..., 1:]
    return values
