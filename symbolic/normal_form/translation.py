"""From the claim tree to normal forms, which have the tree's value wherever it is defined.

A vector is its entry at the variable ROW, and a matrix or a graph its entry at ROW and COLUMN.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce

from ..language.tree import REDUCTIONS, Node
from . import calculus, functions, logic, potential
from .failures import UnsupportedError
from .functions import array, at, inverse
from .logic import TRUE, conjunction, for_all, indicator, negation, positive, same, zero
from .spans import Span
from .sums import total
from .terms import (
    ONE,
    PLAYER,
    ZERO,
    Atom,
    Domain,
    N,
    Poly,
    add,
    constant,
    fresh,
    substitute,
    symbol,
)

ROW, COLUMN = symbol("#row", PLAYER), symbol("#column", PLAYER)
_INDICES = {"number": (), "vector": (ROW,)}
_MAX_LISTED = 64
_MAX_MATRIX_POWER = 8


def indices_of(sort: str) -> tuple[Atom, ...]:
    return _INDICES.get(sort, (ROW, COLUMN))


def entry(value: Poly, *indices: Poly) -> Poly:
    return substitute(value, dict(zip((ROW, COLUMN), indices, strict=False)))


class Translation:
    """The normal forms of trees that share an action set."""

    def __init__(self, actions: Sequence[Fraction] | None) -> None:
        self._actions = tuple(constant(action).constant_term for action in actions or ())
        self._values: dict[Node, Poly] = {}
        self._formulas: dict[Node, Atom] = {}
        self.needs: dict[Node, Atom] = {}
        """For a `mu` or a `limit`, what must be shown for its normal form to be right."""

    def symbol(self, variable: Node) -> Atom:
        kind = variable.domain
        if kind not in ("action", "profile"):
            return symbol(variable.value, Domain(kind))
        if not self._actions:
            return symbol(variable.value, Domain("real" if kind == "action" else "vector"))
        return symbol(variable.value, Domain(kind, self._actions))

    def formula(self, node: Node) -> Atom:
        if node not in self._formulas:
            self._formulas[node] = self._formula(node)
        return self._formulas[node]

    def value(self, node: Node) -> Poly:
        if node not in self._values:
            reduction = node.op in REDUCTIONS
            self._values[node] = self._reduction(node) if reduction else self._value(node)
        return self._values[node]

    def _argument(self, node: Node) -> Poly | Atom:
        value = self.value(node)
        return value if node.sort == "number" else array(indices_of(node.sort), value)

    def _formula(self, node: Node) -> Atom:
        op, args = node.op, node.args
        match op:
            case "truth":
                return TRUE if node.value else logic.FALSE
            case "guard":
                return self.formula(args[1])
            case "all":
                return self.throughout(args[1:], self.formula(args[0]))
            case "any":
                return negation(self.throughout(args[1:], negation(self.formula(args[0]))))
            case "eq" | "ne":
                equal = self._equal(*args)
                return equal if op == "eq" else negation(equal)
            case "lt" | "le" | "gt" | "ge":
                excess = self.value(args[0]) - self.value(args[1])
                relation = positive if op in ("lt", "gt") else logic.nonnegative
                return relation(excess if op in ("gt", "ge") else -excess)
            case "connected" | "bipartite" | "regular" | "tree":
                return _graph_class(op, self.value(args[0]))
        return _CONNECTIVES[op](*map(self.formula, args))

    def _equal(self, left: Node, right: Node) -> Atom:
        if left.sort == "condition":
            return logic.equivalence(self.formula(left), self.formula(right))
        return for_all(indices_of(left.sort), zero(self.value(left) - self.value(right)))

    def throughout(self, clauses: Sequence[Node], body: Atom) -> Atom:
        """That a formula holds at every step of a generator."""
        for clause in reversed(clauses):
            if clause.op == "where":
                body = logic.implication(self.formula(clause.args[0]), body)
            else:
                body = self._span(clause).each(body)
        return body

    def _span(self, clause: Node) -> Span:
        values, variables = clause.args[0], tuple(map(self.symbol, clause.args[1:]))
        here = [variable.value for variable in variables]
        if values.op == "actions":
            return Span(variables, listed=[potential.everyone(constant(x)) for x in self._actions])
        if values.op == "nbrs":
            graph, player = map(self.value, values.args)
            return Span(variables, positive(entry(graph, player, *here)))
        if values.op == "edges":
            once = TRUE if values.args[0].sort == "digraph" else positive(here[1] - here[0])
            linked = positive(entry(self.value(values.args[0]), *here))
            return Span(variables, conjunction(linked, once))
        if values.op != "range":
            return Span(variables)
        start, stop, step = ends = [self.value(end) for end in values.args]
        if all(end.is_constant and end.whole for end in ends) and step:
            listed = range(*(int(end.constant_term) for end in ends))[: _MAX_LISTED + 1]
            if len(listed) <= _MAX_LISTED:
                return Span(variables, listed=[constant(k) for k in listed])
        inside = conjunction(
            logic.nonnegative((here[0] - start) * step),
            positive((stop - here[0]) * step),
            TRUE if step == ONE else zero(functions.remainder(here[0] - start, step)),
        )
        return Span(variables, inside, bounds=(start, stop) if step == ONE else None)

    def _sum(self, clauses: Sequence[Node], body: Poly) -> Poly:
        for clause in reversed(clauses):
            if clause.op == "where":
                body *= indicator(self.formula(clause.args[0]))
            else:
                body = self._span(clause).total(body)
        return body

    def _max(self, clauses: Sequence[Node], body: Poly) -> Poly:
        present = TRUE
        for clause in reversed(clauses):
            if clause.op == "where":
                present = conjunction(self.formula(clause.args[0]), present)
            else:
                present, body = self._span(clause).maximum(present, body)
        return body

    def _reduction(self, node: Node) -> Poly:
        body, clauses = self.value(node.args[0]), node.args[1:]
        match node.op:
            case "sum":
                return self._sum(clauses, body)
            case "max":
                return self._max(clauses, body)
            case "min":
                return -self._max(clauses, -body)
            case "prod":
                return self._product(clauses, body)
        share = inverse(self._sum(clauses, ONE))
        mean = self._sum(clauses, body) * share
        return mean if node.op == "mean" else self._sum(clauses, body * body) * share - mean * mean

    def _product(self, clauses: Sequence[Node], body: Poly) -> Poly:
        for clause in reversed(clauses):
            if clause.op == "where":
                body = logic.choice(self.formula(clause.args[0]), body, ONE)
            elif (span := self._span(clause)).listed is not None:
                factors = (substitute(body, {span.variables[0]: x}) for x in span.listed)
                body = reduce(Poly.__mul__, factors, ONE)
            else:
                negatives = span.total(indicator(positive(-body)))
                sign = indicator(span.each(logic.nonzero(body))) * functions.alternating(negatives)
                body = sign * functions.exp(span.total(functions.log(body)))
        return body

    def _value(self, node: Node) -> Poly:
        op, args = node.op, node.args
        match op:
            case "number":
                return constant(node.value)
            case "var":
                variable = self.symbol(node)
                if variable.kind == "action":
                    return at(variable, ZERO)
                indices = [index.value for index in indices_of(node.sort)]
                return at(variable, *indices) if indices else variable.value
            case "graph6":
                return add(_edge(constant(i), constant(j)) for i, j in node.value)
            case "guard":
                return self.value(args[1])
            case "if":
                return logic.choice(self.formula(args[0]), *map(self.value, args[1:]))
            case "vector":
                return substitute(self.value(args[1]), {self.symbol(args[0]): ROW.value})
            case "apply":
                return functions.apply(node.value, *map(self._argument, args))
            case "diff":
                return self._derivative(*args)
            case "limit":
                require_smooth(*args)
                value, self.needs[node] = calculus.limit(self.value(args[1]), self.symbol(args[0]))
                return value
            case "mu":
                return self._gibbs(node)
        values = [self.value(arg) for arg in args]
        match op:
            case "size":
                arcs = total([ROW, COLUMN], values[0])
                return arcs if args[0].sort == "digraph" else arcs * Fraction(1, 2)
            case "add_edge":
                graph, i, j = values
                new = _arc(i, j) if node.sort == "digraph" else _edge(i, j)
                return graph + new * (1 - same(i, j)) * (1 - graph)
            case "matmul":
                return _matmul(values[0], values[1], args[0].sort, args[1].sort)
        return _OPERATIONS[op](*values)

    def _derivative(self, step: Node, body: Node) -> Poly:
        require_smooth(step, body)
        slope = calculus.derivative(self.value(body), self.symbol(step))
        return substitute(slope, {self.symbol(step): ZERO})

    def _gibbs(self, node: Node) -> Poly:
        beta, payoff = self.value(node.args[1]), self.value(node.args[4])
        player, state = map(self.symbol, node.args[2:4])
        found = potential.candidate_potential(payoff, player, state)
        exact = (
            zero(potential.defect(payoff, found, player, state, constant(action)))
            for action in self._actions
        )
        self.needs[node] = for_all([player, state], conjunction(*exact))
        own = substitute(found, {state: self._argument(node.args[0])})
        return functions.exp(beta * own) * inverse(total([state], functions.exp(beta * found)))


def require_smooth(variable: Node, body: Node) -> None:
    rough = ("abs", "greatest", "least", "max", "min", "mod", "prod", "apply", "player", "whole")
    for part in body.walk():
        if variable.value in part.free and (
            part.op in (*rough, "limit") or part.sort in ("condition", "range")
        ):
            raise UnsupportedError(
                "a derivative or a limit passes through a condition, a product over a range, "
                "`abs`, `max` or a function of its variable"
            )


def _arc(i: Poly, j: Poly) -> Poly:
    return same(ROW.value, i) * same(COLUMN.value, j)


def _edge(i: Poly, j: Poly) -> Poly:
    return _arc(i, j) + _arc(j, i)


def _matmul(left: Poly, right: Poly, left_sort: str = "matrix", right_sort: str = "matrix") -> Poly:
    [k] = fresh([PLAYER], left, right)
    row = substitute(left, {indices_of(left_sort)[-1]: k.value})
    kept = ROW if left_sort == "vector" else COLUMN
    return total([k], row * entry(right, k.value, kept.value))


def _matrix_power(matrix: Poly, exponent: Poly) -> Poly:
    if not (exponent.is_constant and 0 <= exponent.constant_term <= _MAX_MATRIX_POWER):
        raise UnsupportedError(f"a matrix power is not a constant from 0 to {_MAX_MATRIX_POWER}")
    identity = same(ROW.value, COLUMN.value)
    return reduce(_matmul, [matrix] * int(exponent.constant_term), identity)


def _trace(matrix: Poly) -> Poly:
    return total([ROW], entry(matrix, ROW.value, ROW.value))


def _graph_class(name: str, graph: Poly) -> Atom:
    arcs, adjacency = total([ROW, COLUMN], graph), array([ROW, COLUMN], graph)
    if name == "regular":
        return for_all([ROW], zero(total([COLUMN], graph) - arcs * inverse(N)))
    if name == "tree":
        return conjunction(functions.connected(adjacency), zero(arcs - 2 * (N - 1)))
    return (functions.connected if name == "connected" else functions.bipartite)(adjacency)


_CONNECTIVES: dict[str, Callable[..., Atom]] = {
    "and": conjunction,
    "or": logic.disjunction,
    "not": negation,
    "implies": logic.implication,
    "if": logic.branching,
}
_OPERATIONS: dict[str, Callable[..., Poly]] = {
    "N": lambda: N,
    **dict.fromkeys(["player", "whole", "A", "everyone"], lambda x: x),
    **dict.fromkeys(["adj", "weight", "at", "entry"], entry),
    "add": Poly.__add__,
    "sub": Poly.__sub__,
    "neg": Poly.__neg__,
    "mul": Poly.__mul__,
    "div": lambda x, y: x * inverse(y),
    "pow": functions.power,
    "mod": functions.remainder,
    "abs": lambda x: logic.greatest(x, -x),
    "sqrt": lambda x: functions.root(2, x),
    "exp": functions.exp,
    "log": functions.log,
    "greatest": lambda *xs: reduce(logic.greatest, xs),
    "least": lambda *xs: -reduce(logic.greatest, (-x for x in xs)),
    "deg": lambda graph, i: total([COLUMN], entry(graph, i)),
    "triangles": lambda graph: _trace(_matrix_power(graph, constant(3))) * Fraction(1, 6),
    "switch": lambda v, i, x: v + same(ROW.value, i) * (x - v),
    "diag": lambda v: v * same(ROW.value, COLUMN.value),
    "outer": lambda u, v: u * entry(v, COLUMN.value),
    "trace": _trace,
    "transpose": lambda matrix: entry(matrix, COLUMN.value, ROW.value),
    "matrix_power": _matrix_power,
}
