"""Definitions of a claim file as vectorised functions.

The array compiler of `numeric.claims` gives the floats, and the plain evaluator the exact values.
A point that the compiler is unsure of goes to the evaluator.
"""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from typing import Any, cast

import numpy as np

from ....arguments import exact, whole
from ....errors import InputError, TooLargeError, suggestion
from ....symbolic.exact import reals
from ....symbolic.exact.evaluator import evaluate
from ....symbolic.exact.failures import Undecided, Undefined
from ....symbolic.exact.values import Graph, value_text
from ....symbolic.language.claims import ClaimFile
from ....symbolic.language.syntax import canonical
from ....symbolic.language.tree import Node, Variable
from ...claims import numbers
from ...claims.evaluation import Run
from ...claims.layout import BATCH, POINT, TooWideError
from ...claims.scope import OutOfEffortError
from ...claims.structure import distinct
from ...games.parameters import VECTORS, Binder
from ...graphs.read import as_network
from .rules import Array, Rule, RuleError

MAX_GRAPH_NODES = 2000
MAX_EFFORT = 2e9
_ROWS = 1 << 16
_ENTRYWISE = ("everyone", "add", "sub", "neg", "mul", "div", "guard")


@dataclass(frozen=True, eq=False)
class Setting:
    """A claim file, with values for N and for its variables."""

    file: ClaimFile
    agents: int
    parameters: Mapping[str, Any]
    """Fractions, tuples of them with one for each agent, and graphs."""

    @property
    def actions(self) -> tuple[Fraction, ...]:
        return cast("tuple[Fraction, ...]", self.file.actions)

    def formula(self, name: str, domains: Sequence[str]) -> Compiled:
        """A definition. Any parameters before the last few are the file's variables."""
        definition = self.file.definitions.get(name)
        leading = definition.parameters[: -len(domains)] if definition else ()
        known = all(parameter in self.file.variables for parameter in leading)
        sorts = [self.file.variables[parameter].domain for parameter in leading if known]
        formula = self.file.formula(name, [*sorts, *domains])
        body = formula.body
        for variable, node in zip(leading, formula.parameters[: -len(domains)], strict=False):
            body = body.substitute(node.value, replace(node, value=variable))
        return self._compiled(name, formula.parameters[-len(domains) :], body)

    def vector_formula(self, name: str) -> Compiled:
        """A definition of the profile that gives a vector, such as `react(a)`."""
        if name not in self.file.definitions:
            hint = suggestion(name, self.file.definitions)
            raise InputError(f"{self.file.name}: `{name}` is not one of its definitions. {hint}")
        (a,) = self.fresh("a")
        names = replace(self.file.names, variables={**self.file.variables, a: Variable("vector")})
        body = replace(self.file, names=names).expression(self.call(name, a))
        if body.sort != "vector":
            raise InputError(f"{self.file.name}: `{name}` must give a vector, not a {body.sort}.")
        return self._compiled(name, (Node("var", "vector", value=a, domain="vector"),), body)

    def fresh(self, *letters: str) -> list[str]:
        """Names that the file does not have."""
        suffix = next(n for n in itertools.count() if str(n) not in self.file.text)
        return [f"{letter}{suffix}" for letter in letters]

    def _compiled(self, name: str, parameters: tuple[Node, ...], body: Node) -> Compiled:
        own = {parameter.value for parameter in parameters}
        for unset in sorted(body.free - own - self.parameters.keys()):
            raise InputError(
                f"{self.file.name}: `{name}` reads `{unset}`, which has no value. "
                f"Give it one with --set {unset}=VALUE, or in `parameters`."
            )
        return Compiled(self, name, parameters, _tables_as_vectors(body))

    def call(self, name: str, *last: str) -> str:
        """The text of a call to a definition, with these as its last arguments."""
        leading = self.file.definitions[name].parameters[: -len(last)]
        return f"{name}({', '.join([*leading, *last])})"


def setting_of(file: ClaimFile, agents: int | None, parameters: Mapping[str, Any]) -> Setting:
    given = {canonical(str(name)): value for name, value in parameters.items()}
    for name in given.keys() - file.variables.keys():
        hint = suggestion(name, file.variables)
        raise InputError(f"{file.name}: `{name}` is not one of its variables. {hint}".strip())
    values: dict[str, Any] = {}
    labels: Sequence[Any] | None = None if agents is None else range(agents)
    for name in (name for name in given if file.variables[name].domain in ("graph", "digraph")):
        network, domain = as_network(given[name]), file.variables[name].domain
        if network.weighted or network.directed != (domain == "digraph"):
            raise InputError(f"`{name}` must be an unweighted {domain}, but this has {network}.")
        if labels is not None and len(labels) != network.nodes:
            raise InputError(f"`{name}` has {network.nodes} nodes, for {len(labels)} agents.")
        whole(f"the number of nodes of {name}", network.nodes, 1, MAX_GRAPH_NODES)
        edges, labels = frozenset(map(tuple, network.edges.tolist())), network.labels
        values[name] = Graph(network.nodes, edges, network.directed)
    if labels is None:
        raise InputError("Say how many agents there are, with --agents N or `agents=N`.")
    for name in given.keys() - values.keys():
        values[name] = _bound(file, labels, name, given[name])
    return Setting(file, len(labels), values)


def _bound(file: ClaimFile, agents: Sequence[Any], name: str, value: Any) -> Any:
    variable = file.variables[name]
    if variable.parameters not in ((), ("player",)) or variable.domain in (
        "matrix",
        "set",
        "mixed",
        "distribution",
    ):
        raise InputError(f"`{name}` is a {variable}. Write it as a definition instead.")
    read = Binder(agents, cast("tuple[Fraction, ...]", file.actions), file).bind(
        name, variable, value
    )
    if not variable.parameters and variable.domain not in VECTORS:
        if not isinstance(number := read(), int | Fraction):
            raise InputError(f"`{name}` must be rational. Write `{value}` in the formula itself.")
        return Fraction(number)
    return tuple(exact(name, read(agent)) for agent in range(len(agents)))


def _tables_as_vectors(body: Node) -> Node:
    """The tree with each `function(player)` read from the vector that gives its values."""

    @cache
    def rewritten(node: Node) -> Node:
        args = tuple(map(rewritten, node.args))
        if node.op != "apply":
            return replace(node, args=args)
        vector = Node("var", "vector", value=node.value, domain="vector")
        return Node("at", "number", (vector, Node("player", "number", args)))

    return rewritten(body)


@dataclass(frozen=True, eq=False)
class Compiled:
    setting: Setting
    name: str
    parameters: tuple[Node, ...]
    body: Node

    def __reduce__(self) -> tuple[Any, ...]:
        return Compiled, (self.setting, self.name, self.parameters, self.body)  # Without caches.

    def __call__(self, *arguments: Array) -> Array:
        """The value at each row of the arguments: exact if one of them is an object array."""
        if any(argument.dtype == object for argument in arguments):
            rows = zip(*(argument.tolist() for argument in arguments), strict=True)
            return np.array([self._exactly(tuple(map(_frozen, row))) for row in rows], object)
        done, step, values = 0, _ROWS, []
        while done < len(arguments[0]):
            try:
                values.append(
                    self._floats([argument[done : done + step] for argument in arguments])
                )
                done += step
            except TooWideError, OutOfEffortError:
                if step == 1:
                    raise TooLargeError(
                        f"`{self.name}` is too large to evaluate for {self.setting.agents:,} "
                        "agents. Describe the world by its loads, or by a Python function."
                    ) from None
                step = max(1, min(step, len(arguments[0])) // 4)
        return np.concatenate(values)

    def _floats(self, arguments: Sequence[Array]) -> Array:
        setting, rows = self.setting, len(arguments[0])
        run = Run(setting.agents, setting.actions, [self.body], allowance=MAX_EFFORT)
        bound = {p.value: self._number(x) for p, x in zip(self.parameters, arguments, strict=True)}
        result = run.scope({**self._constants, **bound}).value(self.body)
        ball = numbers.ball(numbers.primal(result.data))
        shape = (1, setting.agents if self.body.sort == "vector" else 1, *POINT[-BATCH:-1], rows)

        def by_row(array: Array) -> Array:
            trimmed = array.reshape(array.shape[-len(shape) :])
            return np.broadcast_to(trimmed, shape).reshape(-1, rows).T

        values = by_row(ball.middle).copy()
        # The evaluator takes over where cancellation has left a wide ball, or a condition in doubt.
        doubtful = ~(by_row(ball.radius) <= 1e-9 * np.maximum(np.abs(values), 1))
        if result.flaw is not None:
            doubtful |= by_row(result.flaw) != 0
        for row in np.flatnonzero(doubtful.any(axis=1)):
            point = tuple(_frozen(argument[row].tolist()) for argument in arguments)
            values[row] = [to_float(x) for x in np.ravel(np.array(self._exactly(point), object))]
        return values if self.body.sort == "vector" else values[:, 0]

    def _number(self, values: Array) -> numbers.Number:
        """A batch in the compiler's layout: exact if it is made of actions and their mean."""
        laid = values.T.reshape(1, -1, *POINT[-BATCH:-1], len(values)).astype(float, order="C")
        scaled = laid * self._denominator
        rounded = scaled.round()
        size = np.abs(rounded).max()
        if size < 2**40 and (np.abs(scaled - rounded) <= 1e-15 * np.abs(rounded)).all():
            return numbers.Exact(rounded, self._denominator, max(int(size), 1))
        return numbers.Ball(laid, np.abs(laid - laid.round()).clip(max=2e-16 * np.abs(laid)))

    @cached_property
    def _denominator(self) -> int:
        actions = self.setting.actions
        return min(len(actions) * math.lcm(*(action.denominator for action in actions)), 2**40)

    @cached_property
    def _constants(self) -> dict[str, numbers.Number]:
        return {name: _constant(value) for name, value in self.setting.parameters.items()}

    @cached_property
    def _exactly(self) -> Callable[[tuple[Any, ...]], Any]:
        @lru_cache(maxsize=1 << 16)
        def at(point: tuple[Any, ...]) -> Any:
            setting = self.setting
            bound = {p.value: x for p, x in zip(self.parameters, point, strict=True)}
            try:
                assignment = {"N": setting.agents, **setting.parameters, **bound}
                return evaluate(self.body, assignment, setting.file.actions)
            except (Undefined, Undecided) as failure:
                shown = ", ".join(
                    f"{name.partition('#')[0]} = {value_text(x)}" for name, x in bound.items()
                )
                raise RuleError(
                    f"{setting.file.name}: `{self.name}` has no value at {shown}: {failure}."
                ) from None

        return at


@dataclass(eq=False)
class FormulaRule(Rule):
    """A rule that remembers its definition, so that claims about it can be proved."""

    source: Compiled | None = None


def rule_of(source: Compiled, *, column: Array | None = None, whole_rows: bool = True) -> Rule:
    """A definition as a function of a batch.

    With `column`, the definition's first argument takes each of those values in turn. Its last is
    the whole row, such as a profile, or else the row's entry in that column, such as a load.
    """

    def function(batch: Array) -> Array:
        if column is None and whole_rows:
            return source(batch)
        count = batch.shape[1]
        last = np.repeat(batch, count, axis=0) if whole_rows else batch.ravel()
        kind = object if batch.dtype == object else float
        first = [] if column is None else [np.tile(column.astype(kind), len(batch))]
        return source(*first, last).reshape(len(batch), count)

    return FormulaRule(f"`{source.name}`", function, function, source)


def is_symmetric(source: Compiled) -> bool:
    """Whether the tree shows that relabelling the agents leaves a function of a profile alone."""
    (profile,) = source.parameters

    nodes = list(distinct(source.body))
    loops = [node for node in nodes if node.op == "for"]
    players = {node.args[1] for node in loops if node.args[0].op == "players"}
    players |= {node.args[0] for node in nodes if node.op == "vector"}

    @cache
    def blind(node: Node) -> bool:
        """Whether it names agents only to index or compare them, as they range over all."""
        if node == profile or (node.op == "for" and node.args[0].op == "players"):
            return True
        if node.op == "vector":
            return blind(node.args[1])
        if node.op == "at":
            return node.args[1] in players and blind(node.args[0])
        if node.op in ("eq", "ne") and all(arg in players for arg in node.args):
            return True
        unnamed = node.sort in ("number", "condition", "range", "clause") and node not in players
        return (unnamed or node.op in _ENTRYWISE) and all(map(blind, node.args))

    return blind(source.body)


def to_float(number: reals.Exact) -> float:
    """The nearest float, or infinity past the largest."""
    balls = reals.tightening(lambda: reals.ball(number))
    return float(next(b for b in balls if b.rel_accuracy_bits() > 52 or b.rad() < 1e-300))


def _constant(value: Any) -> numbers.Number:
    if isinstance(value, Fraction):
        return numbers.rationals([value])
    if isinstance(value, tuple):
        return numbers.rationals(value, (1, -1, *POINT[-BATCH:]))
    adjacency = np.zeros((value.nodes, value.nodes, *POINT[-BATCH:]))
    for node, neighbours in enumerate(value.neighbours):
        adjacency[node, list(neighbours)] = 1
    return numbers.integers(adjacency)


def _frozen(value: Any) -> Any:
    """An argument for the evaluator. A float stands for the simple fraction that rounds to it."""
    if isinstance(value, list):
        return tuple(map(_frozen, value))
    if isinstance(value, float):
        simple = Fraction(value).limit_denominator(10**6)
        return simple if math.isclose(simple, value, rel_tol=1e-15) else Fraction(value)
    return value
