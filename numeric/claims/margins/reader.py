"""A whole claim, read on a batch of networks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....symbolic.language.actions import Actions, Interval
from ....symbolic.language.tree import Node
from . import equations
from .classes import Array, Matrix, Partition, Player, Value, Vector
from .conditions import FLAT, Gauge
from .reading import rule
from .scopes import Batch, Scope
from .shortcuts import shortened
from .thresholds import CLEARANCE, thresholds

_ASSUMED = Gauge(tie=FLAT)


@dataclass(frozen=True)
class Reading:
    margin: Array
    """Of the conclusion: negative where it fails, and NaN where it is undefined."""
    shortfall: Array
    """Of the assumptions: 0 where they all hold."""
    work: int

    @property
    def fails(self) -> Array:
        return (self.shortfall == 0) & (self.margin < 0)

    @property
    def undefined(self) -> Array:
        return (self.shortfall == 0) & np.isnan(self.margin)


class Reader:
    """`domains` calls real actions and profiles reals and vectors."""

    def __init__(
        self, given: Sequence[Node], says: Node, domains: Mapping[str, str], actions: Actions
    ) -> None:
        self.actions, self.systems = actions, equations.systems(given, domains, actions)
        self.solved = {name for system in self.systems for name in system.unknowns}
        self.limit = np.inf
        """The most work that one reading may take."""
        known: dict[Node, Node] = {}
        self._thresholds = [
            replace(each, slack=shortened(each.slack, known))
            for each in thresholds(given, domains, self.solved)
        ]
        self.domains = {**domains, **{each.clearance: CLEARANCE for each in self._thresholds}}
        self._says, *self._given = (
            shortened(node, known) for node in (says, *map(_termwise, given))
        )
        self._systems = [
            replace(system, residuals=tuple(shortened(node, known) for node in system.residuals))
            for system in self.systems
        ]

    def scope(self, sizes: Array, values: Mapping[str, Array], *, plain: bool) -> Scope:
        """A value is a number, a player's class, an entry for each class, or shares of links."""
        partition = Partition(sizes.astype(float))

        def laid_out(domain: str, value: Array) -> Value:
            if domain == "player":
                return Player(value)
            if value.ndim == 3:
                return Matrix.of_graph(value, partition)
            return Vector(value, partition) if value.ndim == 2 else value

        listed = self.actions if isinstance(self.actions, tuple) else None
        batch = Batch(partition.sizes, listed, interval(self.actions), rule, plain, self.limit)
        return Scope(batch, {name: laid_out(self.domains[name], x) for name, x in values.items()})

    @np.errstate(all="ignore")
    def read(
        self, sizes: Array, values: dict[str, Array], gauge: Gauge, *, plain: bool, solve: bool
    ) -> Reading:
        """With `solve`, thresholds and equations first change their variables in `values`."""
        scope, shortfall = self.scope(sizes, values, plain=plain), np.zeros(len(sizes))
        for threshold in self._thresholds if solve else ():
            scope = threshold.kept(scope)
            values[threshold.parameter] = np.array(scope.values[threshold.parameter])
        for system in self._systems if solve else ():
            scope = equations.solved(scope, system)
            shortfall += equations.unsolved(scope, system)
            for name in filter(None, (*system.unknowns, system.eigenvalue)):
                found = scope.values[name]
                values[name] = np.array(found.entries if isinstance(found, Vector) else found)
        for condition in self._given:
            margin = _ASSUMED.margin(scope, condition)
            shortfall += np.where(margin > 0, 0, np.fmin(-margin, 4 * FLAT) + 1e-12)
        margin = gauge.margin(scope, self._says) + np.zeros(len(sizes))
        return Reading(margin, shortfall, scope.batch.work)


def interval(actions: Actions) -> tuple[float, float]:
    ends = (actions.low, actions.high) if isinstance(actions, Interval) else (None, None)
    low, high = ends
    return -np.inf if low is None else float(low), np.inf if high is None else float(high)


def _termwise(condition: Node) -> Node:
    """`max(terms) <= c` as a bound on each term, so that mending one of them shows as progress."""
    if condition.op not in ("lt", "le", "gt", "ge"):
        return condition
    extremes = ("max", "min") if condition.op in ("lt", "le") else ("min", "max")
    for place, side in enumerate(condition.args):
        if side.op == extremes[place] and all(c.args[0].op == "players" for c in side.args[1:]):
            sides = (*condition.args[:place], side.args[0], *condition.args[place + 1 :])
            each = _termwise(Node(condition.op, "condition", sides))
            return Node("all", "condition", (each, *side.args[1:]))
    return condition
