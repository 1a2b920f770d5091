"""Hands the parts of a payoff that have no array form to the exact evaluator."""

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ....errors import InputError
from ....symbolic.exact import failures
from ....symbolic.language.tree import Formula, Node, Variable
from ...graphs.network import Network
from .scalars import Undefined, simplest
lazy from ....symbolic.exact.evaluator import Evaluator
lazy from ....symbolic.exact.values import FunctionTable, Graph

_MAX_FUNCTION_POINTS = 10_000


@dataclass
class Fallback:
    formula: Formula
    graph: Node | None
    variables: Mapping[str, Variable]
    parameters: Mapping[str, Callable[..., Any]]
    network: Network
    sizes: Mapping[str, int]

    @cached_property
    def _point(self) -> tuple[Evaluator, dict[str, Any]]:
        network, values = self.network, {}
        if self.graph is not None:
            edges = frozenset((i, j) for i, j in network.edges.tolist())
            values[self.graph.value] = Graph(network.nodes, edges, network.directed)
        for name, function in self.parameters.items():
            values[name] = self._whole(self.variables[name], function)
        known = {name: value for name, value in values.items() if value is not None}
        return Evaluator(network.nodes, self.formula.actions, self.sizes), known

    def _whole(self, variable: Variable, function: Callable[..., Any]) -> Any:
        """A parameter as one value. None for a function of too many points, or a partial one."""
        players = range(self.network.nodes)
        if variable.domain in ("vector", "integer-vector", "profile"):
            return tuple(map(function, players))
        if variable.domain == "matrix":
            return tuple(tuple(function(i, j) for j in players) for i in players)
        if variable.domain == "set":
            return frozenset(filter(function, players))
        if not variable.parameters:
            return function()
        actions = self.formula.actions if isinstance(self.formula.actions, tuple) else ()
        ranges: dict[str, Any] = {
            sort: range(self.sizes.get(n, 0)) for sort, n in self.formula.indices.items()
        }
        ranges |= {"player": players, "action": tuple(map(simplest, actions))}
        if actions and len(players) < 32 and len(actions) ** len(players) <= _MAX_FUNCTION_POINTS:
            ranges["profile"] = tuple(itertools.product(ranges["action"], repeat=len(players)))
        axes = [ranges.get(domain) for domain in variable.parameters]
        if 0 < math.prod(len(axis or ()) for axis in axes) <= _MAX_FUNCTION_POINTS:
            points = itertools.product(*(axis or () for axis in axes))
            table = tuple((point, function(*_flat(point))) for point in points)
            if not any(isinstance(value, Undefined) for _, value in table):
                return FunctionTable(table)
        return None

    def __call__(self, node: Node, bound: Mapping[str, Any], profile: tuple[Any, ...]) -> Any:
        evaluator, values = self._point
        env = {**values, **bound, self.formula.parameters[-1].value: profile}
        refusal = f"`{node.text or node.op}` cannot be part of a game here"
        # The exact evaluator knows no weights, and these words have no meaning with directions.
        beyond = {"weight"} if self.network.weighted else set()
        beyond |= {"triangles", "tree"} if self.network.directed else set()
        if node.free - env.keys() or beyond & {part.op for part in node.walk()}:
            raise InputError(f"{refusal}. Write it out with sums.")
        try:
            return evaluator.value(node, env)
        except failures.Undefined as failure:
            return Undefined(str(failure))
        except failures.Undecided as failure:
            raise InputError(f"{refusal}: {failure}.") from None


def _flat(point: tuple[Any, ...]) -> list[Any]:
    return [x for part in point for x in (part if isinstance(part, tuple) else [part])]
