"""One record for each operation of the tree. Every list of operations is computed from these.

A new primitive needs its record here and its rule in `symbolic/exact`. An engine that has no rule
for it declines. If the word can be written in the claim language, add it to `prelude.toml` instead.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from .signatures import Signature, Sort

ALWAYS, NEVER = "True", "False"
SOME_TERM = "the generator has a term"
UNSTATED = "no condition of the language says when"

NAMED, SYNTAX = True, False
RATIONAL, IRRATIONAL = True, False
ANONYMOUS, LABELLED = True, False


@dataclass(frozen=True)
class Primitive:
    head: str
    """Its name, and its parameters with their kinds. `*` marks a parameter that may repeat.

    Beside the kinds of `signatures.py`, `bound` is a variable that it binds and `lazy` an argument
    that it may leave unread. It is undefined wherever an argument that it reads is.
    """
    sort: Sort | Literal["same"]
    """The sort of its value. `same` follows the arguments: the first one, if it is named."""
    named: bool
    """Whether a claim uses it by this head. The others have a syntax of their own."""
    defined: str
    """Exactly when it has a value, given that its arguments do: a condition on its parameters in
    the claim language, or `SOME_TERM`, or `UNSTATED`. See `requirements.py`."""
    smooth: str
    """A condition under which it has derivatives of all orders, given that it is defined."""
    rational: bool
    """Whether rational arguments always give a rational value."""
    anonymous: bool
    """Whether relabelling the players in its arguments only relabels its value."""
    notation: str
    """LaTeX for a named one, or "" for `name(arguments)`. `#1` stands for the first argument, and
    `@1` for the same in brackets unless it is a single symbol."""

    @cached_property
    def signature(self) -> Signature:
        return Signature.read(self.head)

    @cached_property
    def binds(self) -> tuple[int, ...]:
        """The positions of the variables that it binds. A generator's are in its clauses."""
        return tuple(k for k, kind in enumerate(self.signature.kinds) if kind == "bound")

    @property
    def partial(self) -> bool:
        return self.defined != ALWAYS

    def kind(self, position: int) -> str:
        kinds = self.signature.kinds
        return kinds[min(position, len(kinds) - 1)]


# fmt: off
_RECORDS = (
    # Leaves. `Node.value` holds a Fraction, a bool, a name, or the sorted pairs i < j.
    Primitive("number", "number", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("truth", "condition", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("var", "same", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("N", "number", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("graph6", "graph", SYNTAX, ALWAYS, ALWAYS, RATIONAL, LABELLED, ""),
    Primitive("apply(*x: any)", "number", SYNTAX, ALWAYS, NEVER, RATIONAL, ANONYMOUS, ""),
    # Arithmetic. `mod` takes the divisor's sign, and 0**0 is 1.
    Primitive("add(x: numeric, y: numeric)", "same", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              ""),
    Primitive("sub(x: numeric, y: numeric)", "same", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              ""),
    Primitive("neg(x: numeric)", "same", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("mul(x: number, y: numeric)", "same", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              ""),
    Primitive("div(x: numeric, y: number)", "same", SYNTAX, "y != 0", ALWAYS, RATIONAL, ANONYMOUS,
              ""),
    Primitive("mod(x: number, y: number)", "number", SYNTAX, "y != 0", NEVER, RATIONAL, ANONYMOUS,
              ""),
    Primitive("pow(x: number, y: number)", "number", SYNTAX,
              "x > 0 or (y >= 0 if x == 0 else y % 1 == 0)", "x > 0", IRRATIONAL, ANONYMOUS, ""),
    Primitive("abs(x: number)", "number", NAMED, ALWAYS, NEVER, RATIONAL, ANONYMOUS,
              r"\left\vert #1 \right\vert"),
    Primitive("sqrt(x: number)", "number", NAMED, "x >= 0", "x > 0", IRRATIONAL, ANONYMOUS,
              r"\sqrt{#1}"),
    Primitive("exp(x: number)", "number", NAMED, ALWAYS, ALWAYS, IRRATIONAL, ANONYMOUS, ""),
    Primitive("log(x: number)", "number", NAMED, "x > 0", ALWAYS, IRRATIONAL, ANONYMOUS, ""),
    Primitive("greatest(*x: number)", "number", SYNTAX, ALWAYS, NEVER, RATIONAL, ANONYMOUS, ""),
    Primitive("least(*x: number)", "number", SYNTAX, ALWAYS, NEVER, RATIONAL, ANONYMOUS, ""),
    # These are x, where they are defined. The `value` of `index` names its range.
    Primitive("player(x: number)", "number", SYNTAX, "x % 1 == 0 and 0 <= x < N", NEVER, RATIONAL,
              ANONYMOUS, ""),
    Primitive("index(x: number)", "number", SYNTAX, "x % 1 == 0 and 0 <= x < len(value)", NEVER,
              RATIONAL, ANONYMOUS, ""),
    Primitive("whole(x: number)", "number", SYNTAX, "x % 1 == 0", NEVER, RATIONAL, ANONYMOUS, ""),
    Primitive("guard(p: condition, x: lazy)", "same", SYNTAX, "p", ALWAYS, RATIONAL, ANONYMOUS, ""),
    # Conditions.
    Primitive("eq(x: any, y: any)", "condition", SYNTAX, ALWAYS, NEVER, RATIONAL, ANONYMOUS, ""),
    Primitive("ne(x: any, y: any)", "condition", SYNTAX, ALWAYS, NEVER, RATIONAL, ANONYMOUS, ""),
    Primitive("lt(x: number, y: number)", "condition", SYNTAX, ALWAYS, NEVER, RATIONAL, ANONYMOUS,
              ""),
    Primitive("le(x: number, y: number)", "condition", SYNTAX, ALWAYS, NEVER, RATIONAL, ANONYMOUS,
              ""),
    Primitive("gt(x: number, y: number)", "condition", SYNTAX, ALWAYS, NEVER, RATIONAL, ANONYMOUS,
              ""),
    Primitive("ge(x: number, y: number)", "condition", SYNTAX, ALWAYS, NEVER, RATIONAL, ANONYMOUS,
              ""),
    Primitive("not(p: condition)", "condition", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("and(p: condition, *q: lazy)", "condition", SYNTAX, ALWAYS, ALWAYS, RATIONAL,
              ANONYMOUS, ""),
    Primitive("or(p: condition, *q: lazy)", "condition", SYNTAX, ALWAYS, ALWAYS, RATIONAL,
              ANONYMOUS, ""),
    Primitive("implies(p: condition, q: lazy)", "condition", SYNTAX, ALWAYS, ALWAYS, RATIONAL,
              ANONYMOUS, ""),
    Primitive("if(p: condition, x: lazy, y: lazy)", "same", SYNTAX, ALWAYS, ALWAYS, RATIONAL,
              ANONYMOUS, ""),
    # Generators, their clauses and their ranges.
    Primitive("sum(x: lazy, *c: clause)", "same", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("prod(x: lazy, *c: clause)", "number", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              ""),
    Primitive("max(x: lazy, *c: clause)", "number", SYNTAX, SOME_TERM, NEVER, RATIONAL, ANONYMOUS,
              ""),
    Primitive("min(x: lazy, *c: clause)", "number", SYNTAX, SOME_TERM, NEVER, RATIONAL, ANONYMOUS,
              ""),
    Primitive("mean(x: lazy, *c: clause)", "same", SYNTAX, SOME_TERM, ALWAYS, RATIONAL, ANONYMOUS,
              ""),
    Primitive("variance(x: lazy, *c: clause)", "number", SYNTAX, SOME_TERM, ALWAYS, RATIONAL,
              ANONYMOUS, ""),
    Primitive("all(p: lazy, *c: clause)", "condition", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              ""),
    Primitive("any(p: lazy, *c: clause)", "condition", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              ""),
    Primitive("for(r: range, *x: any)", "clause", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("where(p: condition)", "clause", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("players", "range", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, "[N]"),
    Primitive("actions", "range", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, r"\mathcal{A}"),
    Primitive("profiles", "range", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, r"\mathcal{A}^{N}"),
    Primitive("reals", "range", NAMED, ALWAYS, ALWAYS, IRRATIONAL, ANONYMOUS, r"\mathbb{R}"),
    Primitive("integers", "range", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, r"\mathbb{Z}"),
    Primitive("graphs", "range", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, r"\mathcal{G}_{N}"),
    Primitive("indices", "range", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("range(start: whole, stop: whole, step: whole)", "range", SYNTAX, "step != 0", NEVER,
              RATIONAL, ANONYMOUS, ""),
    Primitive("nbrs(G: graph, i: player)", "range", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              r"\mathcal{N}_{#1}(#2)"),
    Primitive("edges(G: graph)", "range", NAMED, ALWAYS, ALWAYS, RATIONAL, LABELLED,
              r"\text{E}(#1)"),
    Primitive("subsets(S: set)", "range", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              r"\mathcal{P}(#1)"),
    # Graphs. In a digraph `connected` and `bipartite` ignore direction, and the rest follow it.
    Primitive("adj(G: graph, i: player, j: player)", "number", NAMED, ALWAYS, ALWAYS, RATIONAL,
              ANONYMOUS, r"\text{A}(#1)_{#2, #3}"),
    Primitive("weight(G: graph, i: player, j: player)", "number", NAMED, ALWAYS, ALWAYS, RATIONAL,
              ANONYMOUS, ""),
    Primitive("deg(G: graph, i: player)", "number", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              r"{\text{deg}}_{#1}(#2)"),
    Primitive("size(G: graph)", "number", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              r"\vert \text{E}(#1) \vert"),
    Primitive("triangles(G: undirected)", "number", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("connected(G: graph)", "condition", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("regular(G: graph)", "condition", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("bipartite(G: graph)", "condition", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("tree(G: undirected)", "condition", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("reaches(G: graph, i: player, j: player)", "condition", NAMED, ALWAYS, ALWAYS,
              RATIONAL, ANONYMOUS, ""),
    Primitive("dist(G: graph, i: player, j: player)", "number", NAMED, "reaches(G, i, j)", ALWAYS,
              RATIONAL, ANONYMOUS, r"{\text{dist}}_{#1}(#2, #3)"),
    Primitive("add_edge(G: graph, i: player, j: player)", "same", NAMED, "i != j", ALWAYS, RATIONAL,
              ANONYMOUS, "@1 + (#2, #3)"),
    Primitive("graph(i: bound, j: bound, p: lazy)", "same", SYNTAX, ALWAYS, ALWAYS, RATIONAL,
              ANONYMOUS, ""),
    Primitive("A(G: graph)", "matrix", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              r"\text{A}(#1)"),
    # Sets of players.
    Primitive("set(i: bound, p: condition)", "set", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              ""),
    Primitive("member(i: player, S: set)", "condition", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              ""),
    # Vectors and matrices. `eig` counts from the largest, from 1, and with multiplicity.
    Primitive("vector(i: bound, x: number)", "vector", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              ""),
    Primitive("at(v: vector, i: player)", "number", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              ""),
    Primitive("switch(v: vector, i: player, x: number)", "vector", NAMED, ALWAYS, ALWAYS, RATIONAL,
              ANONYMOUS, r"@1[#2 \mapsto #3]"),
    Primitive("everyone(x: number)", "vector", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              r"@1 \, \mathbf{1}"),
    Primitive("matrix(i: bound, j: bound, x: number)", "matrix", SYNTAX, ALWAYS, ALWAYS, RATIONAL,
              ANONYMOUS, ""),
    Primitive("entry(M: matrix, i: player, j: player)", "number", SYNTAX, ALWAYS, ALWAYS, RATIONAL,
              ANONYMOUS, ""),
    Primitive("diag(v: vector)", "matrix", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("outer(u: vector, v: vector)", "matrix", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              r"@1 \, @2^{\top}"),
    Primitive("trace(M: matrix)", "number", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("transpose(M: matrix)", "matrix", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              r"@1^{\top}"),
    Primitive("matmul(x: numeric, y: numeric)", "same", SYNTAX, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS,
              ""),
    Primitive("matrix_power(M: matrix, k: whole)", "matrix", SYNTAX, "k >= 0", ALWAYS, RATIONAL,
              ANONYMOUS, ""),
    Primitive("det(M: matrix)", "number", NAMED, ALWAYS, ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("inv(M: matrix)", "matrix", NAMED, "det(M) != 0", ALWAYS, RATIONAL, ANONYMOUS,
              "@1^{-1}"),
    Primitive("eig(M: matrix, k: whole)", "number", NAMED, "symmetric(M) and 1 <= k <= N", NEVER,
              IRRATIONAL, ANONYMOUS, r"\lambda_{#2}(#1)"),
    Primitive("spectral_radius(M: matrix)", "number", NAMED, ALWAYS, NEVER, IRRATIONAL, ANONYMOUS,
              r"\rho(#1)"),
    # The body gives the next value of x from the last.
    Primitive("iterate(x: bound, body: lazy, start: any, k: whole)", "same", SYNTAX, "k >= 0",
              ALWAYS, RATIONAL, ANONYMOUS, ""),
    Primitive("fixpoint(x: bound, body: any, start: any)", "same", SYNTAX, UNSTATED, NEVER,
              RATIONAL, ANONYMOUS, ""),
    # `diff` is taken at t = 0, and `limit` as t goes to +infinity.
    Primitive("diff(t: bound, body: number)", "number", SYNTAX, UNSTATED, ALWAYS, RATIONAL,
              ANONYMOUS, ""),
    Primitive("limit(t: bound, body: number)", "number", SYNTAX, UNSTATED, NEVER, IRRATIONAL,
              ANONYMOUS, ""),
    # The stationary probability of the profile a, where player i gets the payoff at the profile b.
    Primitive("mu(a: vector, beta: number, i: bound, b: bound, payoff: number)", "number", SYNTAX,
              ALWAYS, ALWAYS, IRRATIONAL, ANONYMOUS, ""),
)
# fmt: on

PRIMITIVES = {record.signature.name: record for record in _RECORDS}
