"""A claim's tree as a sympy expression, in the notation of a paper.

|E| is the number of edges, |T| that of triangles, d[i] a degree and A[i, j] the adjacency. Nothing
is parsed by sympy, so `beta` and `E` are plain symbols.
"""

import itertools
import operator
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

import sympy

from ..language import build, syntax
from ..language.tree import Node

type Expression = Any
type Bound = Mapping[str, Expression]

N: Expression = sympy.Symbol("N")
_LETTERS = {"size": "E", "triangles": "T", "deg": "d", "adj": "A"}
_FUNCTIONS: dict[str, Callable[..., Expression]] = {
    **{"add": operator.add, "sub": operator.sub, "pow": operator.pow, "abs": sympy.Abs},
    **{"sqrt": sympy.sqrt, "exp": sympy.exp, "log": sympy.log},
    **{"greatest": sympy.Max, "least": sympy.Min, "mod": lambda x, y: x - y * sympy.floor(x / y)},
}
_RELATIONS: dict[str, Callable[..., Expression]] = {
    **{"eq": sympy.Eq, "ne": sympy.Ne, "lt": sympy.Lt},
    **{"le": sympy.Le, "gt": sympy.Gt, "ge": sympy.Ge},
}


class Typed(sympy.Symbol):
    """A part that sympy has no notation for. Its name is its text in the claim language."""


class NoNotationError(Exception):
    pass


def _positive(x: Expression) -> Expression:
    at_zero: Any = 0
    return sympy.Heaviside(x, at_zero)


_INDICATORS: dict[str, Callable[..., Expression]] = {
    "eq": sympy.KroneckerDelta,
    "ne": lambda x, y: 1 - sympy.KroneckerDelta(x, y),
    "gt": lambda x, y: _positive(x - y),
    "lt": lambda x, y: _positive(y - x),
    "ge": lambda x, y: 1 - _positive(y - x),
    "le": lambda x, y: 1 - _positive(x - y),
}


class Notation:
    """The symbols for one game, clear of the names that its file uses."""

    def __init__(self, taken: Collection[str], graphs: Mapping[str, bool]) -> None:
        """`graphs` says of each graph variable whether it is directed."""
        self.taken, self.graphs = set(taken), graphs
        self.words: dict[str, tuple[str, str]] = {}
        """For a symbol such as `d`, the word that it stands for, and the graph."""

    def claim(self, name: str) -> str:
        """This name or a numbered one, which nothing else may then have."""
        names = itertools.chain([name], (f"{name}{k}" for k in itertools.count(1)))
        self.taken.add(free := next(name for name in names if name not in self.taken))
        return free

    def letters(self) -> Iterator[Expression]:
        """Names for the indices of sums."""
        names = itertools.chain("klmnpq", (f"k{k}" for k in itertools.count(1)))
        return (sympy.Symbol(name) for name in names if name not in self.taken)

    def of_graph(self, word: str, graph: str, *players: Expression) -> Expression:
        name = _LETTERS[word]
        name += f"^{graph}" if len(self.graphs) > 1 or name in self.taken else ""
        name = name if players else f"|{name}|"
        self.words[name] = word, graph
        if len(set(players)) < len(players):
            return sympy.Integer(0)
        ordered = players if self.graphs[graph] else sorted(players, key=str)
        return sympy.Indexed(sympy.Symbol(name), *ordered) if players else sympy.Symbol(name)

    def expression(self, node: Node, bound: Bound | None = None) -> Expression:
        try:
            return self._number(node, bound or {})
        except NoNotationError:
            if not node.text:
                raise
            return Typed(syntax.bracketed(node.text))

    def _number(self, node: Node, bound: Bound) -> Expression:
        op, args = node.op, node.args

        def each(nodes: Collection[Node]) -> list[Expression]:
            return [self.expression(part, bound) for part in nodes]

        match op:
            case "number":
                return sympy.Rational(node.value.numerator, node.value.denominator)
            case "N":
                return N
            case "var":
                return bound.get(node.value) or sympy.Symbol(node.value)
            case "player" | "whole" | "index" | "guard":
                return self.expression(args[-1], bound)
            case "mul" | "div" | "neg":
                return sympy.Mul(*self._factors(node, bound))
            case "at" | "entry":
                return self._entry(args[0], each(args[1:]), bound)
            case "apply":
                function: Any = sympy.Function(node.value)
                return function(*each(args))
            case "size" | "triangles" | "deg" | "adj" | "weight" if args[0].op == "var":
                word = "adj" if op == "weight" else op
                return self.of_graph(word, args[0].value, *each(args[1:]))
            case "if" if any(map(build.may_be_undefined, args)):
                then, otherwise = each(args[1:])
                return sympy.Piecewise((then, self._condition(args[0], bound)), (otherwise, True))
            case "if":
                then, otherwise = each(args[1:])
                return otherwise + self._indicator(args[0], bound) * (then - otherwise)
            case "sum" if node.sort == "number":
                return self._sum(node, bound)
            case "matmul" if node.sort == "number":
                return self._entry(node, [], bound)
        if op in _FUNCTIONS and node.sort == "number":
            return _FUNCTIONS[op](*each(args))
        raise NoNotationError("sympy has no notation for a part of it")

    def _factors(self, node: Node, bound: Bound) -> list[Expression]:
        """All at once, since sympy multiplies out a number times a bracket."""
        if node.op not in ("mul", "div", "neg") or node.sort != "number":
            return [self.expression(node, bound)]
        first, last = self._factors(node.args[0], bound), node.args[-1]
        if node.op == "neg":
            return [sympy.Integer(-1), *first]
        return first + [x if node.op == "mul" else 1 / x for x in self._factors(last, bound)]

    def _index(self, name: str, bound: Bound) -> Expression:
        options = itertools.chain([sympy.Symbol(name)] * (name not in self.taken), self.letters())
        return next(option for option in options if option not in bound.values())

    def _entry(self, array: Node, at: list[Expression], bound: Bound) -> Expression:
        op, args = array.op, array.args
        match op:
            case "var":
                return sympy.Indexed(self._number(array, bound), *at)
            case "add" | "sub":
                return _FUNCTIONS[op](*(self._entry(part, at, bound) for part in args))
            case "mul":
                return self.expression(args[0], bound) * self._entry(args[1], at, bound)
            case "div":
                return self._entry(args[0], at, bound) / self.expression(args[1], bound)
            case "neg":
                return -self._entry(args[0], at, bound)
            case "everyone":
                return self.expression(args[0], bound)
            case "diag":
                return sympy.KroneckerDelta(*at) * self._entry(args[0], at[:1], bound)
            case "A" if args[0].op == "var":
                return self.of_graph("adj", args[0].value, *at)
            case "matmul":
                k = self._index("k", bound)
                inner, rows = {**bound, str(k): k}, int(args[0].sort == "matrix")
                left = self._entry(args[0], [*at[:rows], k], inner)
                return sympy.Sum(left * self._entry(args[1], [k, *at[rows:]], inner), (k, 0, N - 1))
        raise NoNotationError("sympy has no notation for a part of it")

    def _condition(self, node: Node, bound: Bound) -> Expression:
        if node.op in _RELATIONS and node.args[0].sort == "number":
            return _RELATIONS[node.op](*(self.expression(side, bound) for side in node.args))
        if node.op in ("and", "or", "not"):
            connective = getattr(sympy, node.op.title())
            return connective(*(self._condition(part, bound) for part in node.args))
        return sympy.Eq(self._indicator(node, bound), 1)

    def _indicator(self, node: Node, bound: Bound) -> Expression:
        op, args = node.op, node.args
        if op in _INDICATORS and args[0].sort == "number":
            return _INDICATORS[op](*(self.expression(side, bound) for side in args))
        if op == "and":
            return sympy.Mul(*(self._indicator(part, bound) for part in args))
        if op in ("or", "not"):
            none = sympy.Mul(*(1 - self._indicator(part, bound) for part in args))
            return none if op == "not" else 1 - none
        if not node.text:
            raise NoNotationError("sympy has no notation for a part of it")
        return Typed(f"(1 if {node.text} else 0)")

    def _sum(self, node: Node, outer: Bound) -> Expression:
        bound, limits, links, tests = dict(outer), [], [], []
        for clause in node.args[1:]:
            values, *variables = clause.args
            if clause.op == "where":
                tests.append(values)
                continue
            for variable in variables:
                bound[variable.value] = self._index(variable.value.partition("#")[0], bound)
            indices = [bound[variable.value] for variable in variables]
            first, last = 0, N - 1
            if values.op in ("nbrs", "edges") and values.args[0].op == "var":
                graph = values.args[0].value
                ends = [*(self.expression(centre, bound) for centre in values.args[1:]), *indices]
                links.append(self.of_graph("adj", graph, *ends))
                if values.op == "edges":
                    limits.append((indices[0], first, last))
                    first = first if self.graphs[graph] else indices[0] + 1
            elif values.op == "range" and values.args[2] == build.number(1):
                first, stop = (self.expression(end, bound) for end in values.args[:2])
                # sympy would run an empty range backward.
                last = sympy.Max(first, stop, evaluate=False) - 1
            elif values.op != "players":
                raise NoNotationError("sympy has no notation for a part of it")
            limits.append((indices[-1], first, last))
        body = self.expression(node.args[0], bound)
        if (links or tests) and any(map(build.may_be_undefined, [node.args[0], *tests])):
            met = [*(sympy.Eq(x, 1) for x in links), *(self._condition(x, bound) for x in tests)]
            body = sympy.Piecewise((body, sympy.And(*met)), (0, True))
        else:
            body = sympy.Mul(body, *links, *(self._indicator(test, bound) for test in tests))
        if isinstance(body, sympy.Indexed) and limits == [(k := limits[0][0], 0, N - 1)]:
            word, graph = self.words.get(str(body.base), ("", ""))
            for centre in (end for end in body.indices if word == "adj" and not end.has(k)):
                if body == self.of_graph("adj", graph, centre, k):
                    return self.of_graph("deg", graph, centre)
        return sympy.Sum(body, *reversed(limits))
