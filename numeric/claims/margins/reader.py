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


class Reader:
    """`domains` calls real actions and profiles reals and vectors."""

    def __init__(
        self, given: Sequence[Node], says: Node, domains: Mapping[str, str], actions: Actions
    ) -> None:
        self.domains, self.actions = domains, actions
        self.systems = equations.systems(given, domains, actions)
        known: dict[Node, Node] = {}
        self._says, *self._given = (_shared(node, known) for node in (says, *given))
        self._systems = [
            replace(system, residuals=tuple(_shared(node, known) for node in system.residuals))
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
        batch = Batch(partition.sizes, listed, interval(self.actions), rule, plain)
        return Scope(batch, {name: laid_out(self.domains[name], x) for name, x in values.items()})

    @np.errstate(all="ignore")
    def read(
        self, sizes: Array, values: dict[str, Array], gauge: Gauge, *, plain: bool, solve: bool
    ) -> Reading:
        """With `solve`, the variables that equations determine are first changed in `values`."""
        scope, shortfall = self.scope(sizes, values, plain=plain), np.zeros(len(sizes))
        for system in self._systems if solve else ():
            scope = equations.solved(scope, system)
            shortfall += equations.unsolved(scope, system)
            for name in system.unknowns:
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


def _shared(root: Node, known: dict[Node, Node]) -> Node:
    """The tree with bound variables named by their depth, and equal parts made one object."""

    def rebuilt(node: Node, names: dict[str, str], depth: int) -> Node:
        names = names | {x.value: f"#{depth + k:03}" for k, x in enumerate(node.bound)}
        args = tuple(rebuilt(arg, names, depth + len(node.bound)) for arg in node.args)
        value = names.get(node.value, node.value) if node.op == "var" else node.value
        new = Node(node.op, node.sort, args, value, node.domain)
        return known.setdefault(new, new)

    return rebuilt(root, {}, 0)
