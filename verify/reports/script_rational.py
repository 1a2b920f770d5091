# ruff: noqa: ANN001, ANN002, ANN201, ANN202, ANN204
# pyright: reportOperatorIssue=false, reportIncompatibleMethodOverride=false
# pyright: reportAttributeAccessIssue=false, reportMissingImports=false
"""The claim language in plain Python. A witness script gets a copy of each part that it uses.

This module is read as text. `N` and `actions` are the script's own, and `script_symbolic`
replaces some of the parts where rational numbers are not enough.
"""

import itertools
import math
import operator
from collections import namedtuple
from fractions import Fraction
from fractions import Fraction as Q
from typing import Any

import gameproof.symbolic.exact.operations as exact_rules
import gameproof.symbolic.exact.values as exact_values

N: Any = 1
actions: Any = ()

players = range(N)


def require(condition, problem):
    if not condition:
        raise ArithmeticError(problem)


def assume(condition, text):
    require(condition, f"the assumption {text} is not met")
    print("Assumption met:", text)


def exact(x):
    return Q(x)


def compare(x, relation, y):
    return getattr(operator, relation)(x, y)


def whole(x):
    require(x == int(x), f"{x} is not a whole number")
    return int(x)


def index(i, values):
    require(whole(i) in values, f"{i} is not in {values}")
    return whole(i)


def player(i):
    return index(i, players)


def power(x, k):
    if isinstance(x, tuple):
        return x ** whole(k)
    return Q(x) ** whole(k)


def floor(x):
    return math.floor(x)


def mod(x, y):
    return x - y * floor(x / exact(y))


class Array(tuple):
    """A vector, or a matrix as a vector of rows."""

    def __getitem__(self, index):
        if isinstance(index, tuple):
            return self[index[0]][index[1]]
        return super().__getitem__(player(index))

    def __add__(self, other):
        return Array(x + y for x, y in zip(self, other, strict=True))

    def __radd__(self, zero):
        return self

    def __mul__(self, factor):
        return Array(x * factor for x in self)

    def __rmul__(self, factor):
        return self * factor

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __truediv__(self, divisor):
        return self * (1 / divisor)

    def __matmul__(self, other):
        if isinstance(self[0], Array):
            return Array(row @ other for row in self)
        return sum(y * x for x, y in zip(self, other, strict=True))

    def __pow__(self, k):
        require(k >= 0, "a negative power of a matrix")
        result = Array(Array(int(i == j) for j in players) for i in players)
        for _ in range(k):
            result = result @ self
        return result


def everyone(x):
    return Array([x] * N)


def switch(a, i, x):
    return Array(x if k == player(i) else y for k, y in enumerate(a))


def diag(v):
    return Array(switch(everyone(0), i, v[i]) for i in players)


def outer(u, v):
    return Array(v * x for x in u)


def trace(M):
    return sum(M[i, i] for i in players)


def transpose(M):
    return Array(map(Array, zip(*M, strict=True)))


def eliminated(M):
    """The determinant and the inverse, by Gauss and Jordan. A singular matrix gives 0 and None."""
    rows = [[*row, *unit] for row, unit in zip(M, diag(everyone(1)), strict=True)]
    determinant = 1
    for i in players:
        k = next((k for k in players[i:] if compare(rows[k][i], "ne", 0)), None)
        if k is None:
            return 0, None
        rows[i], rows[k] = rows[k], rows[i]
        pivot = exact(rows[i][i])
        determinant *= pivot if k == i else -pivot
        rows[i] = [x / pivot for x in rows[i]]
        for k, row in enumerate(rows):
            if k != i:
                rows[k] = [tidy(x - row[i] * y) for x, y in zip(row, rows[i], strict=True)]
    return determinant, Array(Array(row[N:]) for row in rows)


def tidy(x):
    return x


def det(M):
    return eliminated(M)[0]


def inv(M):
    inverse = eliminated(M)[1]
    require(inverse, "the inverse of a singular matrix")
    return inverse


def iterate(f, x, times):
    require(whole(times) >= 0, "a negative number of iterations")
    seen = {}
    for done in range(whole(times)):
        if x in seen:  # From here on it goes round in a cycle.
            return list(seen)[seen[x] + (whole(times) - done) % (done - seen[x])]
        seen[x], x = done, f(x)
    return x


def fixpoint(f, x):
    seen = set()
    while compare(image := f(x), "ne", x):
        require(x not in seen and len(seen) < 10**6, "the iterates do not settle")
        seen.add(x)
        x = image
    return x


def subsets(S):
    members = list(enumerate(sorted(S)))
    return (frozenset(x for k, x in members if code >> k & 1) for code in range(2 ** len(S)))


def profiles():
    return map(Array, itertools.product(actions, repeat=N))


def count_up(*bounds):
    return range(*map(whole, bounds))


Graph = namedtuple("Graph", "arcs directed")


def graph(edges, directed=False):
    reverses = [] if directed else [(j, i) for i, j in edges]
    return Graph(frozenset([*edges, *reverses]), directed)


def graph_where(joined, directed):
    return graph([pair for pair in itertools.permutations(players, 2) if joined(*pair)], directed)


def graphs():
    return map(graph, subsets(list(itertools.combinations(players, 2))))


def edges(G):
    return sorted((i, j) for i, j in G.arcs if G.directed or i < j)


def adj(G, i, j):
    return int((player(i), player(j)) in G.arcs)


def weight(G, i, j):
    return adj(G, i, j)


def nbrs(G, i):
    return [j for j in players if adj(G, i, j)]


def deg(G, i):
    return len(nbrs(G, i))


def size(G):
    return len(edges(G))


def triangles(G):
    return sum(adj(G, i, k) * adj(G, j, k) for i, j in edges(G) for k in range(j + 1, N))


def distances(G, start):
    """The length of a shortest path to each node that has one."""
    found = {start: 0}
    for i in (queue := [start]):
        for j in nbrs(G, i):
            if j not in found:
                found[j] = found[i] + 1
                queue.append(j)
    return found


def reaches(G, i, j):
    return j in distances(G, i)


def dist(G, i, j):
    require(reaches(G, i, j), "a distance where there is no path")
    return distances(G, i)[j]


def connected(G):
    return len(distances(graph(G.arcs), 0)) == N


def regular(G):
    return len({deg(G, i) for i in players}) == 1


def bipartite(G):
    levels = (distances(graph(G.arcs), start) for start in players)
    return not any(i in level and level[i] == level[j] for level in levels for i, j in G.arcs)


def tree(G):
    return connected(G) and size(G) == N - 1


def add_edge(G, i, j):
    require(player(i) != player(j), "a loop")
    return graph([*G.arcs, (player(i), player(j))], G.directed)


def A(G):
    return Array(Array(adj(G, i, j) for j in players) for i in players)


def prod(values):
    return math.prod(values)


def mean(values):
    values = list(values)
    return sum(values) / exact(len(values))


def var(values):
    values = list(values)
    centre = mean(values)
    return mean((x - centre) ** 2 for x in values)


def largest(values, relation="gt"):
    values = list(values)
    require(values, "the largest or least of nothing")
    best = values[0]
    for x in values:
        best = x if compare(x, relation, best) else best
    return best


def least(values):
    return largest(values, "lt")


def function(table, otherwise):
    """The function with these values at these arguments, and one value everywhere else."""
    return lambda *x: next((y for at, y in table if compare(x, "eq", at)), otherwise)


def is_profile(a):
    return not actions or all(any(compare(x, "eq", y) for y in actions) for x in a)


def borrowed(word, *arguments):
    """A word that this script has no rule for, by gameproof's own rule on rational numbers."""

    def given(x):
        if isinstance(x, Graph):
            return exact_values.Graph(N, frozenset(edges(x)), x.directed)
        if isinstance(x, tuple):
            return tuple(map(given, x))
        return x if isinstance(x, int | frozenset) else Fraction(str(x))

    def taken(x):
        if isinstance(x, exact_values.Graph):
            return graph(x.edges, x.directed)
        if isinstance(x, tuple):
            return Array(map(taken, x))
        return x if isinstance(x, int | frozenset) else Q(x.numerator, x.denominator)

    try:
        return taken(exact_rules.STRICT[word](*map(given, arguments)))
    except Exception as problem:
        raise ArithmeticError(f"`{word}` has no rational value here ({problem})") from None


def written(x):
    if isinstance(x, Array):
        return f"({', '.join(map(written, x))})"
    if isinstance(x, Graph | frozenset):
        return str(edges(x) if isinstance(x, Graph) else sorted(x))
    return str(x) if isinstance(x, int | Q) else f"about {x.evalf(15)}"


def show(text, x):
    print(text, "=", written(x))
