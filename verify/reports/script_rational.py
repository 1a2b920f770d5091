# ruff: noqa: ANN001, ANN002, ANN201, ANN204
# pyright: reportOperatorIssue=false, reportIncompatibleMethodOverride=false
"""The claim language in plain Python. A witness script gets a copy of each part that it uses.

This module is read as text. `N` and `actions` are the script's own, and `script_symbolic`
replaces some of the parts where rational numbers are not enough.
"""

import itertools
import math
import operator
from collections import namedtuple
from fractions import Fraction as Q
from typing import Any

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


def player(i):
    require(whole(i) in players, f"{i} is not a player")
    return whole(i)


def power(x, k):
    if isinstance(x, tuple):
        return x ** whole(k)
    return Q(x) ** whole(k)


def floor(x):
    return math.floor(x)


def quotient(x, y):
    return floor(x / exact(y))


def mod(x, y):
    return x - y * quotient(x, y)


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


def unit(i):
    return switch(zeros, i, 1)


def diag(v):
    return Array(unit(i) * v[i] for i in players)


def outer(u, v):
    return Array(v * x for x in u)


def trace(M):
    return sum(M[i, i] for i in players)


def transpose(M):
    return Array(map(Array, zip(*M, strict=True)))


zeros = everyone(0)
ones = everyone(1)
eye = diag(ones)


def profiles():
    return map(Array, itertools.product(actions, repeat=N))


def count_up(*bounds):
    return range(*map(whole, bounds))


Graph = namedtuple("Graph", "arcs directed")


def graph(edges, directed=False):
    reverses = [] if directed else [(j, i) for i, j in edges]
    return Graph(frozenset([*edges, *reverses]), directed)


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
    """The length of a shortest path to each node that has one, whatever the arcs' direction."""
    found, both_ways = {start: 0}, graph(G.arcs)
    for i in (queue := [start]):
        for j in nbrs(both_ways, i):
            if j not in found:
                found[j] = found[i] + 1
                queue.append(j)
    return found


def connected(G):
    return len(distances(G, 0)) == N


def regular(G):
    return len({deg(G, i) for i in players}) == 1


def bipartite(G):
    levels = (distances(G, start) for start in players)
    return not any(i in level and level[i] == level[j] for level in levels for i, j in G.arcs)


def tree(G):
    return connected(G) and size(G) == N - 1


def add_edge(G, i, j):
    require(player(i) != player(j), "a loop")
    return graph([*G.arcs, (player(i), player(j))], G.directed)


def A(G):
    return Array(Array(adj(G, i, j) for j in players) for i in players)


def L(G):
    return diag(A(G) @ ones) - A(G)


def terms(values):
    """What a generator yields, or the entries of a vector or a matrix."""
    if isinstance(values, Array) and isinstance(values[0], Array):
        return [x for row in values for x in row]
    return list(values)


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


def member(x, values):
    return x in values


def function(table, otherwise):
    """The function with these values at these arguments, and one value everywhere else."""
    return lambda *x: next((y for at, y in table if compare(x, "eq", at)), otherwise)


def nash(U, *arguments):
    *game, a = arguments
    require(is_profile(a), "`nash` off the profiles")
    return all(
        compare(U(*game, i, switch(a, i, x)), "le", U(*game, i, a))
        for i in players
        for x in each_action()
    )


def is_profile(a):
    return not actions or all(member(x, actions) for x in a)


def each_action():
    return actions


def written(x):
    return f"({', '.join(map(written, x))})" if isinstance(x, Array) else str(x)


def show(text, x):
    print(text, "=", written(x))
