"""Sets, paths, iteration, inverses and eigenvalues, for the brute force."""

import functools
import itertools
from fractions import Fraction

import sympy
from fuzz.meaning import FIXED, REALS, Real, Vector, compare, divide, need, player, real, whole


def subsets(members):
    sizes = range(len(members) + 1)
    return [frozenset(x) for size in sizes for x in itertools.combinations(sorted(members), size)]


def ends(g, *nodes):
    return tuple(player(node, g.nodes) for node in nodes)


def dist(g, i, j):
    need(ends(g, i, j) in g.distances)
    return g.distances[i, j]


def remove_edge(g, i, j):
    gone = {ends(g, i, j), *([] if g.directed else [(j, i)])}
    return g.keeping(lambda *pair: pair in g.arcs - gone)


def induced(g, members):
    return g.keeping(lambda i, j: (i, j) in g.arcs and {i, j} <= members)


def iterate(f, x, times):
    need(times >= 0)
    for _ in range(whole(times)):
        x = f(x)
    return x


def fixpoint(f, x):
    seen = []
    while (after := f(x)) != x:
        need(after not in seen)
        seen.append(x := after)
    return x


def det(m):
    rows = [list(row) for row in m]
    if len(rows) < 2:
        return rows[0][0] if rows else 1
    return sum((-1) ** k * x * det(minor(rows, 0, k)) for k, x in enumerate(rows[0]) if x)


def minor(rows, i, j):
    return [[x for k, x in enumerate(row) if k != j] for n, row in enumerate(rows) if n != i]


def inv(m):
    """Gauss-Jordan elimination."""
    size = len(m)
    rows = [[*row, *(int(i == j) for j in range(size))] for i, row in enumerate(m)]
    for k in range(size):
        pivots = [i for i in range(k, size) if compare("ne", rows[i][k], 0)]
        need(pivots)
        rows[k], rows[pivots[0]] = rows[pivots[0]], rows[k]
        pivot = Vector(divide(x, rows[k][k]) for x in rows[k])
        rows = [pivot if i == k else Vector(row) - pivot * row[k] for i, row in enumerate(rows)]
    return Vector(Vector(list(row)[size:]) for row in rows)


@functools.lru_cache(maxsize=4096)
def roots(coefficients):
    """Of each square-free factor, since a repeated root would cost digits."""
    _, factors = sympy.Poly(coefficients, sympy.Symbol("x")).sqf_list()
    parts = (([Real(x.p) / x.q for x in factor.all_coeffs()], times) for factor, times in factors)
    options = {"maxsteps": 400, "extraprec": 400}
    return [x for part, times in parts for x in REALS.polyroots(part, **options) * times]


@functools.lru_cache(maxsize=4096)
def eigenvalues(m):
    if len(m) > 8 or any(isinstance(x, Real) for row in m for x in row):
        matrix = REALS.matrix([list(map(real, row)) for row in m])
        found = REALS.eigsy(matrix)[0] if symmetric(m) else REALS.eig(matrix)[0]
        return list(found)
    # Faddeev and LeVerrier's recursion for the characteristic polynomial.
    coefficients, power, eye = [1], m, FIXED["diag"]([1] * len(m))
    for k in range(1, len(m) + 1):
        coefficients.append(-Fraction(FIXED["trace"](power), k))
        power = m @ (power + eye * coefficients[-1])
    return roots(tuple(coefficients))


def symmetric(m):
    return compare("eq", m, FIXED["transpose"](m))


def eig(m, k):
    need(symmetric(m))
    return Real(sorted((x.real for x in eigenvalues(m)), reverse=True)[player(k - 1, len(m))])


STRUCTURES = {
    "subsets": subsets,
    "support": lambda v: frozenset(i for i, x in enumerate(v) if compare("ne", x, 0)),
    "reaches": lambda g, i, j: ends(g, i, j) in g.distances,
    "dist": dist,
    "remove_edge": remove_edge,
    "induced": induced,
    "isolate": lambda g, i: induced(g, set(range(g.nodes)) - set(ends(g, i))),
    "complement": lambda g: g.keeping(lambda *pair: pair not in g.arcs),
    "complete": lambda g: len(g.arcs) == g.nodes * (g.nodes - 1),
    "star": lambda g: len(g.edges) == g.nodes - 1 == max(map(len, g.neighbours)),
    "iterate": iterate,
    "fixpoint": fixpoint,
    "det": det,
    "inv": inv,
    "symmetric": symmetric,
    "stochastic": lambda m: m >= 0 and all(compare("eq", sum(row), 1) for row in m),
    "eig": eig,
    "lambda_max": lambda m: eig(m, 1),
    "lambda_min": lambda m: eig(m, len(m)),
    "spectral_radius": lambda m: Real(max(map(abs, eigenvalues(m)))),
}
