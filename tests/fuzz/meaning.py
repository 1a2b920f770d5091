"""The claim language, read by Python itself. Nothing here imports the product.

Rational values are exact. Irrational ones have 80 digits, and two that agree to 60 count as equal.
"""

import functools
import itertools
import math
import operator
from fractions import Fraction

import mpmath

REALS = mpmath.mp.clone()
REALS.dps = 80
Real = REALS.mpf
Real.__rsub__ = lambda self, other: -self + other  # mpmath's own refuses a Fraction.
TOLERANCE = Real(10) ** -60
NEAR_INFINITY = 10**6
# The derivative at 0 of a polynomial of degree at most 6, from its values at these steps.
STENCIL = {1: 45, -1: -45, 2: -9, -2: 9, 3: 1, -3: -1}


class Undefined(Exception):
    pass


def need(condition):
    if not condition:
        raise Undefined


def real(x):
    return Real(x.numerator) / x.denominator if isinstance(x, int | Fraction) else x


def whole(x):
    need(x == int(x))
    return int(x)


def player(k, players):
    need(0 <= k < players)
    return whole(k)


class Vector(tuple):
    """A vector of numbers or, as a vector of rows, a matrix."""

    def __getitem__(self, k):
        if isinstance(k, tuple):
            return self[k[0]][k[1]]
        return tuple.__getitem__(self, player(k, len(self)))

    def __add__(self, other):
        return Vector(map(operator.add, self, other, strict=False))

    def __radd__(self, zero):
        return self

    def __sub__(self, other):
        return Vector(map(operator.sub, self, other, strict=False))

    def __mul__(self, scalar):
        return Vector(entry * scalar for entry in self)

    __rmul__ = __mul__

    def __neg__(self):
        return self * -1

    def __eq__(self, other):
        return tuple.__eq__(self, other) if isinstance(other, tuple) else compare("eq", self, other)

    def __ne__(self, other):
        return not self == other

    __hash__ = tuple.__hash__
    __lt__, __le__, __gt__, __ge__ = (
        functools.partialmethod(lambda self, name, other: compare(name, self, other), name)
        for name in ("lt", "le", "gt", "ge")
    )

    def __matmul__(self, other):
        if isinstance(self[0], Vector):
            return Vector(row @ other for row in self)
        return sum(map(operator.mul, self, other, strict=False))


class Graph:
    def __init__(self, nodes, edges, directed):
        self.nodes, self.edges, self.directed = nodes, sorted(edges), directed
        self.arcs = {*self.edges, *(() if directed else ((j, i) for i, j in self.edges))}
        everyone = range(nodes)
        self.matrix = Vector(Vector(int((i, j) in self.arcs) for j in everyone) for i in everyone)
        self.neighbours = Vector(
            frozenset(j for j in everyone if (i, j) in self.arcs) for i in everyone
        )

    def __repr__(self):
        return str(self.edges)

    def __eq__(self, other):
        return self.arcs == other.arcs

    def __hash__(self):
        return hash(tuple(self.edges))

    def __le__(self, other):
        return self.arcs <= other.arcs

    def __lt__(self, other):
        return self.arcs < other.arcs

    def keeping(self, test):
        """The graph of the pairs that pass the test."""
        pairs = (itertools.permutations if self.directed else itertools.combinations)(
            range(self.nodes), 2
        )
        return Graph(self.nodes, [pair for pair in pairs if test(*pair)], self.directed)

    @functools.cached_property
    def distances(self):
        found = {(i, i): 0 for i in range(self.nodes)}
        for i, j in (queue := list(found)):
            for k in self.neighbours[j]:
                if (i, k) not in found:
                    found[i, k] = found[i, j] + 1
                    queue.append((i, k))
        return found

    @functools.cached_property
    def connected(self):
        seen = {0}
        for _ in range(self.nodes):
            seen |= {end for edge in self.edges if seen.intersection(edge) for end in edge}
        return len(seen) == self.nodes

    @functools.cached_property
    def bipartite(self):
        sides = range(2**self.nodes)
        return any(all((s >> i ^ s >> j) & 1 for i, j in self.edges) for s in sides)

    @functools.cached_property
    def triangles(self):
        triples = itertools.combinations(range(self.nodes), 3)
        return sum({(i, j), (j, k), (i, k)} <= self.arcs for i, j, k in triples)

    def plus(self, i, j):
        i, j = player(i, self.nodes), player(j, self.nodes)
        need(i != j)
        edge = (i, j) if self.directed else (min(i, j), max(i, j))
        return Graph(self.nodes, {*self.edges, edge}, self.directed)


def compare(name, left, right):
    if isinstance(left, Vector) or isinstance(right, Vector):
        if name == "ne":
            return not compare("eq", left, right)
        sides = (x if isinstance(x, Vector) else itertools.repeat(x) for x in (left, right))
        return all(map(functools.partial(compare, name), *sides, strict=False))
    if isinstance(left, Real) or isinstance(right, Real):
        left, right = real(left), real(right)
        if abs(left - right) <= TOLERANCE * (1 + abs(left)):
            right = left
    return getattr(operator, name)(left, right)


def divide(x, y):
    need(compare("ne", y, 0))
    if isinstance(x, Vector):
        return Vector(divide(entry, y) for entry in x)
    if isinstance(x, Real) or isinstance(y, Real):
        return real(x) / real(y)
    if not isinstance(x, int | Fraction) or not isinstance(y, int | Fraction):
        return x / y
    return x // y if x % y == 0 else Fraction(x, y)


def remainder(x, y):
    return x - y * math.floor(divide(x, y))


def diagonal(v):
    return Vector(Vector(x * (i == j) for j in range(len(v))) for i, x in enumerate(v))


def power(x, k):
    if isinstance(x, Vector):
        need(k >= 0)
        return functools.reduce(operator.matmul, [x] * whole(k), diagonal([1] * len(x)))
    if k < 0:
        return divide(1, power(x, -k))
    if k == int(k):
        return x ** int(k)
    need(compare("ge", x, 0))
    return abs(real(x)) ** real(k)


def logarithm(x):
    need(compare("gt", x, 0))
    return REALS.log(real(x))


def some(values):
    values = list(values)
    need(values)
    return values


def mean(values):
    values = some(values)
    return divide(sum(values), len(values))


def variance(values):
    values = some(values)
    centre = mean(values)
    return mean((x - centre) ** 2 for x in values)


def switch(v, i, x):
    i = player(i, len(v))
    return Vector(x if k == i else old for k, old in enumerate(v))


def stationary(rates):
    """The stationary law of a chain, by censoring its states one at a time."""
    size = len(rates)
    for last in range(size - 1, 0, -1):
        leaving = sum(rates[last][:last])
        for row in rates[:last]:
            row[last] /= leaving
            if row[last]:
                for k in range(last):
                    row[k] += row[last] * rates[last][k]
    weights = [Real(1)]
    for state in range(1, size):
        weights.append(sum(weights[k] * rates[k][state] for k in range(state)))
    return [weight / sum(weights) for weight in weights]


FIXED = {
    "Fraction": Fraction,
    "NEAR_INFINITY": NEAR_INFINITY,
    "Vector": Vector,
    "compare": compare,
    "divide": divide,
    "remainder": remainder,
    "power": power,
    "slope": lambda f: divide(sum(weight * f(step) for step, weight in STENCIL.items()), 60),
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "exp": lambda x: REALS.exp(real(x)),
    "log": logarithm,
    "max": lambda *xs: max(xs if len(xs) > 1 else some(xs[0]), key=real),
    "min": lambda *xs: min(xs if len(xs) > 1 else some(xs[0]), key=real),
    "prod": math.prod,
    "mean": mean,
    "var": variance,
    "range": lambda *ends: range(*map(whole, ends)),
    "edges": lambda g: g.edges,
    "nbrs": lambda g, i: g.neighbours[i],
    "deg": lambda g, i: len(g.neighbours[i]),
    "adj": lambda g, i, j: g.matrix[i][j],
    "weight": lambda g, i, j: g.matrix[i][j],
    "size": lambda g: len(g.edges),
    "triangles": lambda g: g.triangles,
    "connected": lambda g: g.connected,
    "regular": lambda g: len(set(map(len, g.neighbours))) == 1,
    "bipartite": lambda g: g.bipartite,
    "tree": lambda g: g.connected and len(g.edges) == g.nodes - 1,
    "add_edge": Graph.plus,
    "switch": switch,
    "A": lambda g: g.matrix,
    "L": lambda g: diagonal([len(row) for row in g.neighbours]) - g.matrix,
    "diag": diagonal,
    "outer": lambda u, v: Vector(v * x for x in u),
    "trace": lambda m: sum(row[k] for k, row in enumerate(m)),
    "transpose": lambda m: Vector(map(Vector, zip(*m, strict=True))),
}
