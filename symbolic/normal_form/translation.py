"""From the claim tree to normal forms, which have the tree's value wherever it is defined.

A vector or a set is its entry at the variable ROW, and a matrix or a graph its entry at ROW and
COLUMN. A primitive that has no rule here becomes a `word`, of which only trusted rules know more.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce

from ..language import build
from ..language.actions import Actions, AnyFinite
from ..language.constraints import sort_conditions
from ..language.primitives import NEVER
from ..language.tree import REDUCTIONS, Node, Statement, Variable
from . import calculus, functions, limits, logic, potential
from .failures import UnsupportedError
from .functions import array, at, inverse
from .iteration import Iteration, powers_of
from .logic import TRUE, conjunction, for_all, indicator, negation, positive, same, zero
from .spans import Span
from .sums import total
from .terms import (
    ACTION,
    MATRIX,
    ONE,
    PLAYER,
    SUBSET,
    ZERO,
    Atom,
    Domain,
    N,
    Poly,
    add,
    constant,
    fresh,
    renaming,
    size_of,
    substitute,
    symbol,
)

ROW, COLUMN = symbol("#row", PLAYER), symbol("#column", PLAYER)
_INDICES = {"number": (), "condition": (), "vector": (ROW,), "set": (ROW,)}
_WHOLE_DOMAINS = ("players", "actions", "profiles", "reals", "integers", "graphs")
_MAX_LISTED = 64
_MAX_MATRIX_POWER = 8


def indices_of(sort: str) -> tuple[Atom, ...]:
    return _INDICES.get(sort, (ROW, COLUMN))


def entry(value: Poly, *indices: Poly) -> Poly:
    return substitute(value, dict(zip((ROW, COLUMN), indices, strict=False)))


class Translation:
    """The normal forms of trees that share an action set."""

    def __init__(self, actions: Actions, indices: Mapping[str, str] = {}) -> None:
        self._actions, self._indices = actions, indices
        listed = actions if isinstance(actions, tuple) else ()
        self._listed = tuple(constant(action).constant_term for action in listed)
        self._values: dict[Node, Poly] = {}
        self._formulas: dict[Node, Atom] = {}
        self.potentials: dict[Node, Poly] = {}
        self.needs: dict[Node, Atom] = {}
        """For a `mu`, a `limit` or a `fixpoint`, what must hold for its normal form to be right."""

    def symbol(self, variable: Node) -> Atom:
        return symbol(variable.value, self._domain(variable.domain))

    def _domain(self, kind: str) -> Domain:
        if kind not in build.SORT_OF_DOMAIN:
            return Domain("index", members=self._indices.get(kind, kind))
        if kind not in ("action", "profile"):
            return SUBSET if kind == "set" else Domain(kind)
        if isinstance(self._actions, AnyFinite):
            return ACTION if kind == "action" else Domain(kind)
        if self._listed:
            return Domain(kind, self._listed)
        return Domain("real" if kind == "action" else "vector")

    def sorts(self, variables: Mapping[str, Variable]) -> list[Atom]:
        """What intervals and probabilities demand of some free variables."""
        statement = Statement(build.TRUE, (), variables, self._actions)
        return [self.formula(condition) for condition in sort_conditions(statement)]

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
        value = indicator(self.formula(node)) if node.sort == "condition" else self.value(node)
        return array(indices, value) if (indices := indices_of(node.sort)) else value

    def _word(self, node: Node) -> Poly:
        """The value of a primitive without a rule. Where that is 0 or 1, a number with its sign."""
        if node.bound or node.value is not None or any(x.sort == "range" for x in node.args):
            raise UnsupportedError(f"`{node.op}` has no normal form")
        places = (index.value for index in indices_of(node.sort))
        return functions.word(node.op, *map(self._argument, node.args), *places)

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
            case "reaches":
                graph, *ends = map(self.value, args)
                return functions.reaches(array([ROW, COLUMN], graph), *ends)
            case "member":
                return positive(entry(self.value(args[1]), self.value(args[0])))
        if op in _CONNECTIVES:
            return _CONNECTIVES[op](*map(self.formula, args))
        return positive(self._word(node))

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
        if values.op == "actions" and self._listed:
            return Span(variables, listed=[potential.everyone(constant(x)) for x in self._listed])
        if values.op == "nbrs":
            graph, player = map(self.value, values.args)
            return Span(variables, positive(entry(graph, player, *here)))
        if values.op == "edges":
            once = TRUE if values.args[0].sort == "digraph" else positive(here[1] - here[0])
            linked = positive(entry(self.value(values.args[0]), *here))
            return Span(variables, conjunction(linked, once))
        if values.op == "subsets":
            outside = at(variables[0], ROW.value) * (1 - self.value(values.args[0]))
            return Span(variables, for_all([ROW], zero(outside)))
        if values.op in _WHOLE_DOMAINS:
            return Span(variables)
        if values.op == "indices" and variables[0].size == size_of(values.value):
            return Span(variables)
        if values.op == "indices" and variables[0].kind == "integer":
            size = size_of(values.value)
            return Span(variables, logic.within(here[0], size), bounds=(ZERO, size))
        if values.op != "range":
            raise UnsupportedError(f"the range `{values.op}` has no normal form")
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
            case "mean" | "variance":
                share = inverse(self._sum(clauses, ONE))
                mean = self._sum(clauses, body) * share
                return mean if node.op == "mean" else self._sum(clauses, body**2) * share - mean**2
        raise UnsupportedError(f"`{node.op}` has no normal form")

    def _product(self, clauses: Sequence[Node], body: Poly) -> Poly:
        for clause in reversed(clauses):
            if clause.op == "where":
                body = logic.choice(self.formula(clause.args[0]), body, ONE)
            else:
                body = self._span(clause).product(body)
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
            case "vector" | "matrix" | "set" | "graph":
                body = args[-1]
                cell = self.value(body) if body.sort == "number" else indicator(self.formula(body))
                places = renaming([*map(self.symbol, node.bound)], indices_of(node.sort))
                loops = same(ROW.value, COLUMN.value) if op == "graph" else ZERO
                return substitute(cell, places) * (1 - loops)
            case "iterate" | "fixpoint":
                return self._iterate(node)
            case "apply":
                return functions.apply(node.value, *map(self._argument, args))
            case "diff":
                return self._derivative(*args)
            case "limit":
                value, self.needs[node] = limits.limit(self.value(args[1]), self.symbol(args[0]))
                return value
            case "mu":
                return self._gibbs(node)
        match op:
            case "size":
                arcs = total([ROW, COLUMN], self.value(args[0]))
                return arcs if args[0].sort == "digraph" else arcs * Fraction(1, 2)
            case "add_edge":
                graph, i, j = map(self.value, args)
                new = _arc(i, j) if node.sort == "digraph" else _edge(i, j)
                return graph + new * (1 - same(i, j)) * (1 - graph)
            case "matmul":
                return _matmul(self.value(args[0]), self.value(args[1]), *(x.sort for x in args))
        if op in _OPERATIONS:
            return _OPERATIONS[op](*map(self.value, args))
        counts = node.sort in ("set", "graph", "digraph")
        return indicator(positive(self._word(node))) if counts else self._word(node)

    def iteration(self, node: Node) -> Iteration:
        state, (step, start) = self.symbol(node.args[0]), map(self._argument, node.args[1:3])
        if "graph" not in state.kind:
            return Iteration(state, step, start)
        [matrix] = fresh([MATRIX], step, start)
        return Iteration(matrix, substitute(step, {state: matrix}), start)

    def _iterate(self, node: Node) -> Poly:
        iteration = self.iteration(node)
        if node.op == "iterate":
            last = iteration.after(self.value(node.args[3]))
        else:
            last = iteration.settled()
            self.needs[node] = functions.equal(iteration.applied_to(last), last)
        return _as_entry(last)

    def _derivative(self, step: Node, body: Node) -> Poly:
        require_smooth(step, body)
        slope = calculus.derivative(self.value(body), self.symbol(step))
        return substitute(slope, {self.symbol(step): ZERO})

    def _gibbs(self, node: Node) -> Poly:
        beta, payoff = self.value(node.args[1]), self.value(node.args[4])
        player, state = map(self.symbol, node.args[2:4])
        # Any guess will do, since the claim is defined only where the potential is exact.
        assumed = potential.assumed_potentials(self._formulas.values(), payoff, player, state)
        found = next(assumed, None) or potential.candidate_potential(payoff, player, state)
        self.potentials[node] = found
        action, played = potential.any_action(state, payoff, found, player)
        exact = zero(potential.defect(payoff, found, player, state, played))
        listed = [potential.everyone(constant(x)) for x in self._listed] or None
        self.needs[node] = for_all([player, state], Span((action,), listed=listed).each(exact))
        own = substitute(found, {state: self._argument(node.args[0])})
        return functions.exp(beta * own) * inverse(total([state], functions.exp(beta * found)))


def require_smooth(variable: Node, body: Node) -> None:
    for part in body.walk():
        rough = part.primitive.smooth == NEVER or part.op in ("prod", "iterate")
        if variable.value in part.free and rough:
            raise UnsupportedError(
                "a derivative passes through a condition, a product over a range, "
                "`abs`, `max` or a function of its variable"
            )


def _as_entry(value: Poly | Atom) -> Poly:
    return (
        value if isinstance(value, Poly) else at(value, *(ROW.value, COLUMN.value)[: value.arity])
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
    identity = same(ROW.value, COLUMN.value)
    if exponent.is_constant and 0 <= exponent.constant_term <= _MAX_MATRIX_POWER:
        return reduce(_matmul, [matrix] * int(exponent.constant_term), identity)
    return _as_entry(powers_of(array([ROW, COLUMN], matrix)).after(exponent))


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
    **dict.fromkeys(["player", "index", "whole", "A", "everyone"], lambda x: x),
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
