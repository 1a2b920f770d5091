"""The sort-checked tree that every engine reads.

Definitions are already expanded, constants folded and shorthand removed (`ones`, `unit`, `eye`,
`L`, `nash`, chained comparisons), so an engine needs only the operations below. Every operation
is undefined when an argument is, except the lazy ones: `and or implies if guard all any` and the
clauses of a generator, which are read left to right.

leaves
    number (value: Fraction), truth (value: bool), N, graph6 (value: sorted pairs i < j, on N
    nodes), var (value: name). A bound variable's name is `name#serial`.
arithmetic
    add(x, y) sub(x, y) neg(x) on one sort; mul(number, x) and div(x, number) on any numeric sort;
    pow mod abs sqrt exp log on numbers; greatest(x, ...) least(x, ...).
    `mod` takes the divisor's sign. pow(0, 0) is 1, and pow(0, negative) is undefined.
partial identities
    player(x) and whole(x) are x, and undefined unless x is a player, or an integer. Every index is
    a player variable or is wrapped in `player`. guard(p, x) is x, undefined unless p holds.
conditions
    eq ne (any one sort), lt le gt ge (numbers), and(...) or(...) not implies,
    if(condition, then, else) of any sort.
generators
    sum prod max min mean variance all any: (body, clause, ...). A clause is for(range, var, ...) or
    where(condition). `sum` and `mean` take any numeric sort.
ranges
    players, actions, profiles (the last player varies fastest), reals, integers,
    range(start, stop, step), nbrs(G, i), edges(G) (binds two variables, in sorted order).
    With real actions, `actions` is given as `reals`, and `profiles` is infinite.
graphs
    adj(G, i, j) weight(G, i, j) deg(G, i) size triangles connected regular bipartite tree,
    add_edge(G, i, j) (G itself if the edge is there), A(G). In a digraph, `deg` and `regular` count
    arcs out, `connected` and `bipartite` ignore direction, and `triangles` and `tree` do not occur.
vectors and matrices
    at(v, i) entry(M, i, j) switch(v, i, x) everyone(x) vector(var, body) diag(v) outer(u, v)
    trace(M) transpose(M) matmul(x, y) matrix_power(M, k) (undefined for k < 0).
functions and analysis
    apply(argument, ...) (value: the function variable's name);
    diff(var, body): the derivative of body in var, at var = 0;
    limit(var, body): the finite limit of body as var goes to +infinity;
    mu(profile, beta, player var, profile var, payoff): the two variables are bound in the payoff,
    and the profile is a true one (the parser guards it).
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

Sort = Literal["number", "condition", "vector", "matrix", "graph", "digraph", "range", "clause"]

REDUCTIONS = frozenset({"sum", "prod", "max", "min", "mean", "variance", "all", "any"})


@dataclass(frozen=True)
class Node:
    """One operation on its arguments. Equal subtrees are often one shared object."""

    op: str
    sort: Sort
    args: tuple[Node, ...] = ()
    value: Any = None
    domain: str = ""
    """For `var`: what it ranges over, as a `Variable.domain`."""
    text: str = field(default="", compare=False, repr=False)
    """What the user typed here, for messages. Empty in the inner parts of expanded shorthand."""
    free: frozenset[str] = field(init=False, compare=False, repr=False)
    """The names of the variables and functions that the value depends on, `N` apart."""

    def __post_init__(self) -> None:
        own = frozenset([self.value] if self.op in ("var", "apply") else [])
        free = own.union(*(arg.free for arg in self.args)) - {v.value for v in self.bound}
        object.__setattr__(self, "free", free)

    @property
    def bound(self) -> tuple[Node, ...]:
        """The variables that this node binds."""
        if self.op in REDUCTIONS:
            return tuple(v for part in self.args[1:] if part.op == "for" for v in part.args[1:])
        if self.op in ("vector", "diff", "limit"):
            return self.args[:1]
        return self.args[2:4] if self.op == "mu" else ()

    @cached_property
    def size(self) -> int:
        """The number of operations, counting a shared subtree each time it occurs."""
        return 1 + sum(arg.size for arg in self.args)

    @cached_property
    def depth(self) -> int:
        return 1 + max((arg.depth for arg in self.args), default=0)

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.sort, self.args, self.value))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        # A cached hash is wrong in another process.
        return Node, (self.op, self.sort, self.args, self.value, self.domain, self.text)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.args))

    def substitute(self, name: str, replacement: Node) -> Node:
        """The tree with a free variable replaced."""
        if name not in self.free:
            return self
        if self.op == "var":
            return replacement
        return replace(self, args=tuple(arg.substitute(name, replacement) for arg in self.args))


@dataclass(frozen=True)
class Variable:
    """What a free variable ranges over."""

    domain: str
    """real, integer, player, action, vector, integer-vector, profile, graph, digraph, function."""
    parameters: tuple[str, ...] = ()
    """For a function, the domains of its arguments. It is defined on every value of their sorts."""

    def __str__(self) -> str:
        return f"function({', '.join(self.parameters)})" if self.parameters else self.domain


@dataclass(frozen=True)
class Statement:
    """All that an engine sees of a claim.

    For every N >= 1 and all values of `variables`: if each of `given` holds, read in order, then
    `says` holds. A graph or a vector that is written out adds `N == n` in front of `given`.
    """

    says: Node
    given: tuple[Node, ...]
    variables: Mapping[str, Variable]
    """The free variables only, in the order of their declaration."""
    actions: tuple[Fraction, ...] | None
    """None when actions are all real numbers."""


@dataclass(frozen=True)
class Formula:
    """A definition with its parameters left open, such as the payoff `U(G, i, a)`."""

    parameters: tuple[Node, ...]
    body: Node
    variables: Mapping[str, Variable]
    """The file's variables that the body reads, such as `theta`."""
    actions: tuple[Fraction, ...] | None
