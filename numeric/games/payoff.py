"""A claim file's payoff `U`, its parameters, and the game that they define on a network."""

import functools
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from ...arguments import exact, whole
from ...errors import InputError, suggestion
from ...files import StrPath
from ...symbolic.language import syntax
from ...symbolic.language.actions import Actions, AnyFinite
from ...symbolic.language.claim_file import declared, load, loads
from ...symbolic.language.claims import ClaimFile
from ...symbolic.language.names import is_built_in
from ...symbolic.language.tree import Formula, Node, Variable
from ..graphs.network import Network
from .actions import ActionSet, Menus, sets_for
from .assembly import over_one_denominator
from .building.expression import Expression, lower
from .building.fallback import Fallback
from .building.payoff import build_game, build_shares
from .building.rows import Setting
from .building.scalars import simplest
from .deferred import Deferred
from .factors import MAX_ENTRIES
from .game import Game
from .near_ties import under
from .parameters import VECTORS, Binder, sort_of
from .rounding import rounding, simple_fractions

type Definition = ClaimFile | StrPath | None
"""A claim file or its path, the text of a payoff, or None for the coordination game."""

type Parameters = Mapping[str, Any]

COORDINATION = "sum(a[i] * (a[j] - theta/N) for j in nbrs(G, i))"
_GRAPHS = ("graph", "digraph")


@functools.cache
def _coordination() -> ClaimFile:
    variables = {"G": "graph", "theta": "real"}
    return declared(variables, {"U(G, i, a)": COORDINATION}, name="the coordination game")


def _claim_file(
    definition: Definition, parameters: Parameters, welfare: str, columns: Iterable[str]
) -> ClaimFile:
    if isinstance(definition, str) and _is_typed(definition):
        text = f"{definition} + {welfare}"
        heads = {head.casefold() for head in columns}
        indexed = re.findall(r"(?<![\w.])(\w+)\s*[(\[]", text)
        own = (x for x in indexed if x.casefold() in heads and x != "a" and not is_built_in(x))
        parameters = {**dict.fromkeys(own), **parameters}
        sorts = {str(name): sort_of(str(name), value, text) for name, value in parameters.items()}
        return declared({"G": "graph", **sorts}, {"U(G, i, a)": definition}, name="the payoff")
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


def _welfare_formula(file: ClaimFile, text: str) -> Formula:
    """From an expression in the profile `a`, or the name of a definition that ends in one."""
    if definition := file.definitions.get(text):
        text = f"{text}({', '.join([*definition.parameters[:-1], 'a'])})"
    variables = {"G": Variable("graph"), **file.variables, "a": Variable("profile")}
    body = replace(file, names=replace(file.names, variables=variables)).expression(text)
    if body.sort != "number":
        raise InputError(f"The welfare `{text}` must be a number, not a {body.sort}.")
    read = {name: variables[name] for name in variables if name in body.free - {"a"}}
    return Formula(
        (Node("var", "vector", value="a", domain="profile"),),
        body,
        read,
        file.actions,
        file.indices,
    )


def _variables(formula: Formula) -> dict[str, Variable]:
    leading = {p.value: Variable(p.domain) for p in formula.parameters[:-2]}
    return {n: v for n, v in {**formula.variables, **leading}.items() if n in formula.body.free}


def _graph(file: ClaimFile, formula: Formula) -> Node | None:
    graphs = [name for name, variable in _variables(formula).items() if variable.domain in _GRAPHS]
    if len(graphs) > 1:
        raise InputError(f"{file.name}: a game reads the graphs {', '.join(graphs)}. Keep one.")
    return next((n for n in formula.body.walk() if n.op == "var" and n.value in graphs), None)


def _parameters(formula: Formula | None) -> dict[str, Variable]:
    variables = _variables(formula) if formula else {}
    return {name: each for name, each in variables.items() if each.domain not in _GRAPHS}


@dataclass(frozen=True)
class Payoff:
    file: ClaimFile
    formula: Formula
    graph: Node | None
    """The variable that stands for the network."""
    variables: Mapping[str, Variable]
    """The parameters that it reads."""
    actions: Any = None
    """In place of the file's, in any form that `sets_for` takes."""
    welfare: Formula | None = None
    """None where welfare is the sum of the payoffs."""
    welfare_text: str | None = None

    @staticmethod
    def of(
        definition: Definition,
        parameters: Parameters,
        actions: Any = None,
        welfare: str | None = None,
        columns: Iterable[str] = (),
    ) -> Payoff:
        """`welfare` is "sum", or a formula. By default it is the file's `W`, if it has one."""
        if not isinstance(parameters, Mapping):
            raise InputError(f"`parameters` is a dict from names to values, not {parameters!r}.")
        file, world = _claim_file(definition, parameters, welfare or "", columns), None
        if welfare not in (None, "sum"):
            world = _welfare_formula(file, welfare)
        elif welfare is None and "W" in file.definitions:
            with suppress(InputError):  # This `W` is something else, such as a matrix of weights.
                world = _welfare_formula(file, "W")
        formula = file.formula("U")
        return Payoff(
            file, formula, _graph(file, formula), _parameters(formula), actions, world, welfare
        )

    def over(self, actions: Actions) -> Payoff:
        """With these in place of the file's actions, wherever a formula ranges over them."""
        file = replace(self.file, names=replace(self.file.names, actions=actions))
        return (
            self
            if actions == self.file.actions
            else Payoff.of(file, {}, self.actions, self.welfare_text)
        )

    @property
    def reads_weights(self) -> bool:
        return any(node.op == "weight" for node in self.formula.body.walk())

    def named(self, parameters: Parameters, network: Network) -> dict[str, Any]:
        """The parameters under the file's own spelling. Each that `U` reads is there.

        One that has a value for each player, and is not set, is the node table's column.
        """
        named = {syntax.canonical(str(name)): value for name, value in parameters.items()}
        known = {*self.variables, *_parameters(self.welfare), *self.file.indices.values()}
        for name in named.keys() - known:
            hint = suggestion(name, self.variables) or "It has none."
            if name == "N":
                hint = "N is the number of nodes or, without a graph, --players (players=)."
            raise InputError(f"{self.file.name}: `U` has no parameter `{name}`. {hint}")
        for name, variable in {**self.variables, **_parameters(self.welfare)}.items():
            per_player = variable.domain in VECTORS or variable.parameters == ("player",)
            if per_player and name not in named and (found := column(network, name)):
                named[name] = found
        _require_set(self.variables, named)
        return named

    def action_sets(self, network: Network) -> list[ActionSet]:
        """One for each player, or a single one for all."""
        if self.actions is not None:
            return sets_for(network.labels, self.actions)
        listed = self.formula.actions
        if isinstance(listed, AnyFinite):
            raise InputError(
                f"{self.file.name}: say how many actions, with --actions K (actions=K)."
            )
        return [tuple(map(simplest, listed)) if isinstance(listed, tuple) else listed]

    def on(self, network: Network, parameters: Parameters, tolerance: float | None = None) -> Game:
        sets = self.action_sets(network)
        if not all(isinstance(own, tuple) for own in sets):
            raise InputError(
                f"{self.file.name}: this needs a finite list of actions, such as --actions "
                "0,0.5,1 (actions=[0, 0.5, 1]). Only pure `nash` and `potential` take intervals."
            )
        menus = Menus.of(sets)
        printed = Instance(
            self.over(tuple(map(Fraction, menus.actions))), network, menus, parameters
        )
        game, tidied = printed.game(), None if tolerance == 0 else printed.tidied()
        return under(tolerance, game, tidied and tidied.game())


def column(network: Network, name: str) -> dict[Any, Any] | None:
    """The node table's column of this name or, failing that, of the name in another case."""
    heads = [name] if name in network.attributes else network.attributes
    for head in (head for head in heads if head.casefold() == name.casefold()):
        return dict(zip(network.labels, network.attributes[head], strict=True))
    return None


def _require_set(variables: Mapping[str, Variable], named: Parameters, advice: str = "") -> None:
    for name, variable in variables.items():
        if name not in named:
            many = variable.domain in ("function", "matrix", "distribution", "mixed", *VECTORS)
            raise InputError(
                f"The parameter `{name}` is not set. Give --set {name}="
                f'{"@FILE.csv" if many else "NUMBER"} (parameters={{"{name}": ...}}).{advice}'
            )


class Instance:
    """A payoff with its network, its actions and the values of its parameters."""

    def __init__(
        self, payoff: Payoff, network: Network, menus: Menus | None, parameters: Parameters
    ) -> None:
        """Without `menus`, the actions are real numbers."""
        if network.weighted and not payoff.reads_weights:
            raise InputError(
                "The graph has weights other than 1, and `U` ignores them. Use `weight(G, i, j)` "
                "in `U`, or give --ignore-weights (ignore_weights=True)."
            )
        self.payoff, self.network, self.menus = payoff, network, menus
        self.parameters = payoff.named(parameters, network)
        self.sizes = {
            name: whole(f"`{name}`", self.parameters[name], 1, MAX_ENTRIES)
            for name in payoff.file.indices.values()
            if name in self.parameters
        }
        ranges = {
            s: range(self.sizes[n]) for s, n in payoff.file.indices.items() if n in self.sizes
        }
        self.binder = Binder(network.labels, menus and menus.actions, payoff.file, ranges)

    @property
    def graph(self) -> Network | None:
        """The network, unless it only names the players."""
        return self.network if self.payoff.graph is not None or self.network.size else None

    def lowered(self, formula: Formula) -> tuple[Expression, Setting]:
        network, graph = self.network, _graph(self.payoff.file, formula)
        if graph is not None and graph.sort == "digraph" and not network.directed:
            network = _both_ways(network)
        variables = _parameters(formula)
        ranges = (node.value for node in formula.body.walk() if node.op in ("index", "indices"))
        _require_set(dict.fromkeys(ranges, Variable("integer")), self.parameters)
        advice = ' The welfare reads it. For the sum of the payoffs, --welfare sum (welfare="sum").'
        _require_set(variables, self.parameters, advice)
        bound = {
            name: self.binder.bind(name, v, self.parameters[name]) for name, v in variables.items()
        }
        fallback = Fallback(formula, graph, variables, bound, network, self.sizes)
        setting = Setting(network, self.menus or Menus((0, 1)), bound, fallback)
        return lower(formula, network.nodes, self.sizes), setting

    def game(self) -> Game:
        game = build_game(*self.lowered(self.payoff.formula), self.payoff.file.title)
        game = replace(game, network=self.graph)
        if (welfare := self.payoff.welfare) is None:
            return game
        return replace(game, welfare=Deferred(lambda: build_shares(*self.lowered(welfare))))

    def tidied(self) -> Instance | None:
        """With floats such as 1/3 and 0.1 + 0.2 read as was meant, if any were met so far."""
        network, meant = _with_simple_weights(self.network), {}
        for floats in self.binder.floats.values():
            printed = (exact("A parameter", value) for value in floats)
            simple = simple_fractions(printed, rounding(np.array(floats, object)))
            pairs = zip(floats, simple or (), strict=False)
            meant |= {value: near for value, near in pairs if near != Fraction(str(value))}
        if not meant and network is self.network:
            return None
        tidied = Instance(self.payoff, network, self.menus, self.parameters)
        tidied.binder.meant = meant
        return tidied


def _with_simple_weights(network: Network) -> Network:
    """Weights of as many decimals as a float prints were floats."""
    if network.numerators is None or network.denominator % 10**15:
        return network
    tops, codes = np.unique(network.numerators, return_inverse=True)
    doubts = rounding(np.array([top / network.denominator for top in tops.tolist()]))
    simple = simple_fractions((Fraction(int(top), network.denominator) for top in tops), doubts)
    if simple is None or 0 in simple:
        return network
    tops, denominator = over_one_denominator(simple)
    return replace(network, numerators=tops[codes], denominator=denominator)


def _both_ways(network: Network) -> Network:
    arcs = np.concatenate([network.edges, network.edges[:, ::-1]])
    order = np.lexsort(arcs.T[::-1])
    tops = None if network.numerators is None else np.tile(network.numerators, 2)[order]
    return replace(network, edges=arcs[order], numerators=tops, directed=True)
