"""A claim file's payoff `U`, its parameters, and the game that they define on a network."""

import functools
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError, suggestion
from ...files import StrPath
from ...symbolic.language import syntax
from ...symbolic.language.claim_file import declared, load, loads
from ...symbolic.language.claims import ClaimFile
from ...symbolic.language.tree import Formula, Node, Variable
from ..graphs.network import Network
from .building.payoff import build_game
from .building.rows import Setting
from .building.scalars import Undefined, simplest
from .game import Game
from .parameters import VECTORS, Binder

Definition = ClaimFile | StrPath | None
"""A claim file or its path, the text of a payoff, or None for the coordination game."""

Parameters = Mapping[str, Any]

_GRAPHS = ("graph", "digraph")
_SORTS_BY_BRACKET = {"(": "function(player)", "[": "vector"}


@functools.cache
def _coordination() -> ClaimFile:
    path = Path(__file__).parents[2] / "verify/audit/papers/coordination.claims.toml"
    # The declarations are enough, and the claims below them take long to read.
    return loads(path.read_text("utf-8").partition("\n[[")[0], name="the coordination game")


def _claim_file(definition: Definition, parameters: Parameters, actions: Any) -> ClaimFile:
    if isinstance(definition, str) and _is_typed(definition):
        return _typed(definition, parameters, (0, 1) if actions is None else actions)
    if actions is not None:
        raise InputError(
            "`actions` is for `payoffs` or a typed payoff. A claim file lists its own."
        )
    if definition is None or isinstance(definition, ClaimFile):
        return definition or _coordination()
    if not isinstance(definition, str | os.PathLike):
        raise InputError(
            "The game is a claim file, its path or the text of a payoff, not a "
            f"`{type(definition).__name__}`. Give parameters as `parameters={{...}}`."
        )
    whole = isinstance(definition, str) and "[define]" in definition
    return loads(str(definition)) if whole else load(definition)


def _is_typed(text: str) -> bool:
    """Whether this is a payoff, and neither a claim file nor its path."""
    is_file = "[define]" in text or text.endswith(".toml") or os.path.exists(text)
    return bool(set("[(") & set(text)) and not is_file


def _typed(definition: str, parameters: Parameters, actions: Any) -> ClaimFile:
    if not np.iterable(actions):
        raise InputError(f"The actions are a list of numbers, not {actions!r}.")
    variables = {"G": "graph"}
    for name in map(str, parameters):
        bracket = re.search(rf"\b{re.escape(name)}\s*([(\[])", definition)
        variables[name] = _SORTS_BY_BRACKET[bracket[1]] if bracket else "real"
    return declared(variables, {"U(G, i, a)": definition}, actions, name="the payoff")


@dataclass(frozen=True)
class Payoff:
    file: ClaimFile
    formula: Formula
    graph: Node | None
    """The variable that stands for the network."""
    variables: Mapping[str, Variable]
    """The parameters that it reads."""

    @staticmethod
    def of(definition: Definition, parameters: Parameters, actions: Any = None) -> Payoff:
        if not isinstance(parameters, Mapping):
            raise InputError(f"`parameters` is a dict from names to values, not {parameters!r}.")
        file = _claim_file(definition, parameters, actions)
        formula = file.formula("U")
        if formula.actions is None:
            raise InputError(
                f'{file.name}: its actions are "real", and this needs a finite list of them, '
                "such as `actions = [0, 1, 2]`."
            )
        leading = {p.value: Variable(p.domain) for p in formula.parameters[:-2]}
        read = {n: v for n, v in {**formula.variables, **leading}.items() if n in formula.body.free}
        graphs = [name for name, variable in read.items() if variable.domain in _GRAPHS]
        if len(graphs) > 1:
            raise InputError(f"{file.name}: `U` reads the graphs {', '.join(graphs)}. Keep one.")
        found = (node for node in formula.body.walk() if node.op == "var" and node.value in graphs)
        return Payoff(
            file, formula, next(found, None), {n: read[n] for n in read if n not in graphs}
        )

    @property
    def reads_weights(self) -> bool:
        return any(node.op == "weight" for node in self.formula.body.walk())

    def named(self, parameters: Parameters) -> dict[str, Any]:
        """The parameters under the file's own spelling. Each that `U` reads is there, no other."""
        named = {syntax.canonical(str(name)): value for name, value in parameters.items()}
        for name in named.keys() - self.variables.keys():
            hint = suggestion(name, self.variables) or "It has none."
            if name == "N":
                hint = "N is the number of nodes or, without a graph, --players (players=)."
            raise InputError(f"{self.file.name}: `U` has no parameter `{name}`. {hint}")
        for name, variable in self.variables.items():
            if name not in named:
                many = variable.domain in ("function", *VECTORS)
                raise InputError(
                    f"The parameter `{name}` is not set. Give --set {name}="
                    f'{"@FILE.csv" if many else "NUMBER"} (parameters={{"{name}": ...}}).'
                )
        return named

    def on(self, network: Network, parameters: Parameters) -> Game:
        if network.weighted and not self.reads_weights:
            raise InputError(
                "The graph has weights other than 1, and `U` ignores them. Use `weight(G, i, j)` "
                "in `U`, or give --ignore-weights (ignore_weights=True)."
            )
        if self.graph is not None and self.graph.sort == "digraph" and not network.directed:
            network = _both_ways(network)
        actions = tuple(map(simplest, self.formula.actions or ()))
        binder, body, bound = Binder(network.labels, actions), self.formula.body, {}
        for name, value in self.named(parameters).items():
            if self.variables[name].domain == "real" and isinstance(value, str):
                body = body.substitute(name, self._expression(name, value))
            else:
                bound[name] = binder.bind(name, self.variables[name], value)
        plainly = _Plain(self, network, binder, bound)
        setting = Setting(network, actions, bound, plainly)
        return build_game(replace(self.formula, body=body), setting, self.file.title)

    def _expression(self, name: str, text: str) -> Node:
        """A value such as 13/4, 0.45*N or sqrt(2)."""
        try:
            node = self.file.expression(text)
        except InputError:
            node = None
        if node is None or node.sort != "number" or node.free:
            raise InputError(
                f"`{name}`: `{text}` is not a number. Write it as 3, 0.25, 13/4 or 0.45*N."
            )
        return node


def _both_ways(network: Network) -> Network:
    arcs = np.concatenate([network.edges, network.edges[:, ::-1]])
    order = np.lexsort(arcs.T[::-1])
    tops = None if network.numerators is None else np.tile(network.numerators, 2)[order]
    return replace(network, edges=arcs[order], numerators=tops, directed=True)


@dataclass
class _Plain:
    """Hands the parts of a payoff that have no array form to the plain evaluator."""

    payoff: Payoff
    network: Network
    binder: Binder
    parameters: Mapping[str, Callable[..., Any]]

    @functools.cached_property
    def _point(self) -> tuple[Any, dict[str, Any]]:
        from ...symbolic.exact.evaluator import Evaluator
        from ...symbolic.exact.values import FunctionTable, Graph

        network, values = self.network, {}
        if self.payoff.graph is not None:
            edges = frozenset((i, j) for i, j in network.edges.tolist())
            values[self.payoff.graph.value] = Graph(network.nodes, edges, network.directed)
        for name, function in self.parameters.items():
            variable = self.payoff.variables[name]
            if variable.domain in VECTORS:
                values[name] = tuple(map(function, range(network.nodes)))
            elif variable.domain != "function":
                values[name] = function()
            elif points := self.binder.points(variable.parameters):
                table = tuple((point, function(*point)) for point in points)
                if not any(isinstance(value, Undefined) for _, value in table):
                    values[name] = FunctionTable(table)
        return Evaluator(network.nodes, self.payoff.formula.actions), values

    def __call__(self, node: Any, bound: Mapping[str, Any], profile: tuple[Any, ...]) -> Any:
        from ...symbolic.exact import failures

        evaluator, values = self._point
        env = {**values, **bound, self.payoff.formula.parameters[-1].value: profile}
        refusal = InputError(
            f"`{node.text or node.op}` cannot be part of a game here. Write it out with sums."
        )
        # The plain evaluator knows no weights, and these words have no meaning with directions.
        beyond = {"weight"} if self.network.weighted else set()
        beyond |= {"triangles", "tree"} if self.network.directed else set()
        unknown = node.free - env.keys() or beyond & {part.op for part in node.walk()}
        if unknown or not _rational(tuple(bound.values())):
            raise refusal
        try:
            value = evaluator.value(node, env)
        except failures.Undefined as failure:
            return Undefined(str(failure))
        except failures.Undecided:
            raise refusal from None
        if not _rational(value):
            raise refusal
        return value


def _rational(value: Any) -> bool:
    return all(map(_rational, value)) if type(value) is tuple else isinstance(value, int | Fraction)
