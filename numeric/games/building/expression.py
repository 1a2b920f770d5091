"""A payoff written with numbers only: vectors and matrices become sums over players.

The operations are those of the parsed tree, with these changes. `action(j)` is the only way to read
the profile. Every parameter is an `apply`. Graph operations lose their graph, as there is one. A
`where` that reads the profile moves into the body. What has no array form, such as a derivative,
becomes `opaque(values...)`, and is left to the plain evaluator.
"""

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ....symbolic.language.tree import Formula, Node
from .scalars import NOTHING, Undefined, simplest

PLAYER = "#player"
"""The variable for the player who is paid."""

FOLDS = {
    "sum": ("add", 0),
    "prod": ("mul", 1),
    "max": ("greatest", NOTHING),
    "min": ("least", NOTHING),
    "all": ("and", True),
    "any": ("or", False),
}
"""Each reduction's operation, and its value over an empty range."""


@dataclass(frozen=True)
class Expression:
    op: str
    args: tuple[Expression, ...] = ()
    value: Any = None
    """A number, a name, or for a `for` clause the names that it binds."""

    @cached_property
    def free(self) -> frozenset[str]:
        if self.op == "var":
            return frozenset([self.value])
        bound = {name for arg in self.args if arg.op == "for" for name in arg.value}
        return frozenset().union(*(arg.free for arg in self.args)) - bound

    @cached_property
    def ops(self) -> frozenset[str]:
        """The operations that occur in it."""
        return frozenset([self.op]).union(*(arg.ops for arg in self.args))

    @property
    def reads_profile(self) -> bool:
        return "action" in self.ops

    @cached_property
    def has_load(self) -> bool:
        """Whether it holds a reduction that reads the profile."""
        return self.reads_profile and (self.op in FOLDS or any(a.has_load for a in self.args))

    def find(self, wanted: Callable[[Expression], bool]) -> Iterator[Expression]:
        """The outermost parts that are wanted."""
        if wanted(self):
            yield self
        else:
            for arg in self.args:
                yield from arg.find(wanted)

    def actions(self) -> list[Expression]:
        """The distinct reads of the profile."""
        return list(dict.fromkeys(self.find(lambda part: part.op == "action")))

    def replace(self, changes: Mapping[Expression, Expression]) -> Expression:
        if self in changes:
            return changes[self]
        return Expression(self.op, tuple(arg.replace(changes) for arg in self.args), self.value)


def make(op: str, *args: Expression, value: Any = None) -> Expression:
    return Expression(op, args, value)


def constant(value: Any) -> Expression:
    return make("truth" if isinstance(value, bool) else "number", value=value)


def variable(name: str) -> Expression:
    return make("var", value=name)


ZERO, ONE = constant(0), constant(1)

_ENTRYWISE = {"add", "sub", "neg", "mul", "div", "if"}
_GRAPH_OPS = {"adj", "weight", "deg", "size", "nbrs", "edges"}
_PLAIN = {
    *("pow", "mod", "abs", "sqrt", "exp", "log", "greatest", "least", "player", "whole"),
    *("lt", "le", "gt", "ge", "and", "or", "not", "N", "players", "actions", "range"),
}
_RANK = {"vector": 1, "set": 1, "matrix": 2, "graph": 2, "digraph": 2}
"""A set is read as a vector of truths, and a graph as its adjacency matrix."""
_MAX_POWER = 8

Names = Mapping[str, Expression]


class _NoArrayForm(Exception):
    pass


class _Lowering:
    def __init__(self, formula: Formula, players: int, sizes: Mapping[str, int]) -> None:
        self.profile = formula.parameters[-1].value
        self.players, self.sizes = players, sizes
        self.serials = itertools.count()

    def fresh(self) -> Expression:
        return variable(f"#{next(self.serials)}")

    def over_players(self, op: str, body: Callable[[Expression], Expression]) -> Expression:
        index = self.fresh()
        return make(op, body(index), make("for", make("players"), value=(index.value,)))

    def entry(self, node: Node, names: Names, *at: Expression) -> Expression:
        """The node's value or, for a vector or a matrix, one entry of it."""
        try:
            return self._entry(node, names, at)
        except _NoArrayForm:
            bound = tuple(sorted(node.free & names.keys()))
            everyone = range(self.players if self.profile in node.free else 0)
            played = (make("action", constant(player)) for player in everyone)
            arguments = (*at, *(names[name] for name in bound), *played)
            return make("opaque", *arguments, value=(node, len(at), bound))

    def _entry(self, node: Node, names: Names, at: tuple[Expression, ...]) -> Expression:
        op, args = node.op, node.args

        def of(part: Node, *index: Expression) -> Expression:
            return self.entry(part, names, *index)

        def like(part: Node) -> Expression:
            return of(part, *at[: _RANK.get(part.sort, 0)])

        if op in _GRAPH_OPS or op == "A":
            if args[0].op != "var":
                return self._of_changed_graph(node, names, at)
            return make("adj", *at) if op == "A" else make(op, *map(of, args[1:]))
        if op in _ENTRYWISE or op in _PLAIN:
            return make(op, *map(like, args))
        if op in FOLDS or op in ("mean", "variance"):
            return self._reduction(node, names, at)
        match op:
            case "number" | "truth":
                return constant(simplest(node.value))
            case "var" if node.value == self.profile:
                return make("action", *at)
            case "var" if node.sort.endswith("graph"):
                return make("adj", *at)
            case "var":
                return names.get(node.value) or make("apply", *at, value=node.value)
            case "apply" if all(arg.sort in ("number", "vector") for arg in args):
                return make(op, *(e for a in args for e in self._flat(a, names)), value=node.value)
            case "eq" | "ne" if args[0].sort in ("number", "condition"):
                return make(op, *map(of, args))
            case "eq" | "ne" if args[0].sort in ("vector", "set"):
                same = self.over_players("all", lambda k: make("eq", *(of(a, k) for a in args)))
                return same if op == "eq" else make("not", same)
            case "implies":
                return make("or", make("not", of(args[0])), of(args[1]))
            case "guard":
                unmet = Undefined(f"`{node.text or 'U'}` is used outside its domain")
                return make("if", of(args[0]), like(args[1]), constant(unmet))
            case "member":
                return of(args[1], of(args[0]))
            case "indices":
                return make("range", ZERO, constant(self.sizes[node.value]), ONE)
            case "index":
                index, outside = make("whole", of(args[0])), f"an index outside the {node.value}"
                ends = make("le", ZERO, index), make("lt", index, constant(self.sizes[node.value]))
                return make("if", make("and", *ends), index, constant(Undefined(outside)))
            case "graph":
                joined = self.entry(args[2], {**names, args[0].value: at[0], args[1].value: at[1]})
                return _if_same(at[0], at[1], ZERO, make("if", joined, ONE, ZERO))
            case "matrix":
                return self.entry(args[2], {**names, args[0].value: at[0], args[1].value: at[1]})
            case "at" | "entry":
                return of(args[0], *map(of, args[1:]))
            case "switch":
                return _if_same(at[0], of(args[1]), of(args[2]), of(args[0], *at))
            case "everyone":
                return of(args[0])
            case "vector" | "set":
                return self.entry(args[1], {**names, args[0].value: at[0]})
            case "diag":
                return _if_same(at[0], at[1], of(args[0], at[0]), ZERO)
            case "outer":
                return make("mul", of(args[0], at[0]), of(args[1], at[1]))
            case "trace":
                return self.over_players("sum", lambda k: of(args[0], k, k))
            case "transpose":
                return of(args[0], *at[::-1])
            case "matmul":
                left, right = at[: _RANK[args[0].sort] - 1], at[_RANK[args[0].sort] - 1 :]
                return self.over_players(
                    "sum", lambda k: make("mul", of(args[0], *left, k), of(args[1], k, *right))
                )
            case "matrix_power" if args[1].op == "number" and 1 <= args[1].value <= _MAX_POWER:

                def power(times: int, row: Expression) -> Expression:
                    if times == 1:
                        return of(args[0], row, at[1])
                    return self.over_players(
                        "sum", lambda k: make("mul", of(args[0], row, k), power(times - 1, k))
                    )

                return power(int(args[1].value), at[0])
        raise _NoArrayForm

    def _of_changed_graph(self, node: Node, names: Names, at: tuple[Expression, ...]) -> Expression:
        graph, *players = node.args
        ends = (*at, *(self.entry(player, names) for player in players))
        if node.op in ("adj", "A"):
            return self.entry(graph, names, *ends)
        if node.op == "deg":
            return self.over_players("sum", lambda k: self.entry(graph, names, *ends, k))
        raise _NoArrayForm

    def _flat(self, node: Node, names: Names) -> list[Expression]:
        if node.sort == "number":
            return [self.entry(node, names)]
        return [self.entry(node, names, constant(k)) for k in range(self.players)]

    def _reduction(self, node: Node, names: Names, at: tuple[Expression, ...]) -> Expression:
        def fold(op: str, change: Callable[[Expression], Expression]) -> Expression:
            inside, clauses, tests = dict(names), [], []
            for clause in node.args[1:]:
                if (
                    clause.op == "for"
                    and clause.args[0].op == "nbrs"
                    and clause.args[0].args[0].op != "var"
                ):
                    # In a changed graph, all players are tried.
                    (graph, centre), other = clause.args[0].args, self.fresh()
                    joined = self.entry(graph, inside, self.entry(centre, inside), other)
                    inside[clause.args[1].value] = other
                    if tests:
                        raise _NoArrayForm
                    clauses.append(make("for", make("players"), value=(other.value,)))
                    test = make("ne", joined, ZERO)
                    (tests if test.reads_profile else clauses).append(
                        test if test.reads_profile else make("where", test)
                    )
                elif clause.op == "for":
                    values = self._entry(clause.args[0], inside, ())
                    inside |= {bound.value: self.fresh() for bound in clause.args[1:]}
                    own = tuple(inside[bound.value].value for bound in clause.args[1:])
                    if values.reads_profile:
                        raise _NoArrayForm
                    clauses.append(make("for", values, value=own))
                elif (test := self.entry(clause.args[0], inside)).reads_profile or tests:
                    tests.append(test)
                else:
                    clauses.append(make("where", test))
            body = change(self.entry(node.args[0], inside, *at))
            for test in reversed(tests):
                body = make("if", test, body, constant(FOLDS[op][1]))
            return make(op, body, *clauses)

        def mean(change: Callable[[Expression], Expression]) -> Expression:
            return make("div", fold("sum", change), fold("sum", lambda _: ONE))

        def square(value: Expression) -> Expression:
            return make("pow", value, constant(2))

        if node.op == "variance":
            return make("sub", mean(square), square(mean(lambda body: body)))
        return mean(lambda body: body) if node.op == "mean" else fold(node.op, lambda body: body)


def _if_same(i: Expression, j: Expression, then: Expression, other: Expression) -> Expression:
    return then if i == j else make("if", make("eq", i, j), then, other)


def lower(formula: Formula, players: int, sizes: Mapping[str, int] = {}) -> Expression:
    """The payoff of `PLAYER` or, if the formula has no player, its value at the profile."""
    paid = {p.value: variable(PLAYER) for p in formula.parameters[-2:-1] if p.domain == "player"}
    return _Lowering(formula, players, sizes).entry(formula.body, paid)
