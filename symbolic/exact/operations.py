"""The operations that read all their arguments. Vectors are tuples, and matrices tuples of rows."""

import itertools
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cmp_to_key, reduce
from typing import Any

from . import matrices, reals, spectra
from .derivatives import Dual, Scalar, exp, fixed, log, power, reciprocal
from .failures import Undecided, Undefined
from .values import Graph

MAX_ENTRIES = 10_000_000


def entries(count: int) -> range:
    if count > MAX_ENTRIES:
        raise Undecided(f"a vector or matrix of more than {MAX_ENTRIES:,} entries")
    return range(count)


def square(size: int, entry: Callable[[int, int], Scalar]) -> Any:
    entries(size * size)
    return tuple(tuple(entry(i, j) for j in range(size)) for i in range(size))


def add(x: Any, y: Any) -> Any:
    return tuple(map(add, x, y, strict=False)) if isinstance(x, tuple) else x + y


def scale(factor: Scalar, x: Any) -> Any:
    return tuple(scale(factor, entry) for entry in x) if isinstance(x, tuple) else factor * x


def order(x: Scalar, y: Scalar) -> int:
    if isinstance(x, int | Fraction) and isinstance(y, int | Fraction):
        return (x > y) - (x < y)
    return reals.sign(fixed(x) - fixed(y))


def equal(x: Any, y: Any) -> bool:
    if isinstance(x, tuple):
        return all(map(equal, x, y, strict=False))
    return x == y if isinstance(x, bool | Graph | frozenset) else not order(x, y)


def is_plain(x: Any) -> bool:
    """Whether Python's own `==` and `hash` are right for the value."""
    return all(map(is_plain, x)) if isinstance(x, tuple) else not isinstance(x, reals.Real | Dual)


def whole(x: Scalar) -> int:
    floor = reals.floor(fixed(x))
    if order(x, floor):
        raise Undefined("a whole number is needed, and this is none")
    return floor


def _abs(x: Scalar) -> Scalar:
    number = fixed(x)
    try:
        return reals.sign(number) * number
    except Undecided:
        if isinstance(number, reals.Real) and number.probes:
            raise
        # Perhaps zero in disguise, as in abs(x - y) < 1e-9. Its size is known without its sign.
        return reals.of_atom(reals.Enclosed(lambda: abs(reals.ball(number))))


def _mod(x: Scalar, y: Scalar) -> Scalar:
    return x - y * reals.floor(fixed(x * reciprocal(y)))


def _adjacent(graph: Graph, i: int, j: int) -> int:
    return int(((i, j) if graph.directed or i < j else (j, i)) in graph.edges)


def _add_edge(graph: Graph, i: int, j: int) -> Graph:
    if i == j:
        raise Undefined("an edge from a player to itself")
    edge = (i, j) if graph.directed or i < j else (j, i)
    return Graph(graph.nodes, graph.edges | {edge}, graph.directed)


def _distance(graph: Graph, i: int, j: int) -> int:
    if j not in graph.distances(i):
        raise Undefined("a distance where there is no path")
    return graph.distances(i)[j]


def _two_colouring(graph: Graph) -> tuple[dict[int, bool], int]:
    """Colours that alternate along a spanning forest, and the number of its trees."""
    around = Graph(graph.nodes, graph.edges).neighbours
    colours: dict[int, bool] = {}
    trees = 0
    for root in range(graph.nodes):
        if root not in colours:
            trees, colours[root], pending = trees + 1, False, [root]
            while pending:
                node = pending.pop()
                for neighbour in around[node]:
                    if neighbour not in colours:
                        colours[neighbour] = not colours[node]
                        pending.append(neighbour)
    return colours, trees


def _connected(graph: Graph) -> bool:
    return _two_colouring(graph)[1] == 1


def _bipartite(graph: Graph) -> bool:
    colours, _ = _two_colouring(graph)
    return all(colours[i] != colours[j] for i, j in graph.edges)


def _triangles(graph: Graph) -> int:
    return sum(
        k > j and _adjacent(graph, j, k) for i, j in graph.edges for k in graph.neighbours[i]
    )


_BY_SIZE = cmp_to_key(order)

STRICT: dict[str, Callable[..., Any]] = {
    "add": add,
    "sub": lambda x, y: add(x, scale(-1, y)) if isinstance(x, tuple) else x - y,
    "neg": lambda x: scale(-1, x),
    "mul": scale,
    "div": lambda x, y: scale(reciprocal(y), x),
    "pow": power,
    "mod": _mod,
    "abs": _abs,
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "exp": exp,
    "log": log,
    "greatest": lambda *xs: max(xs, key=_BY_SIZE),
    "least": lambda *xs: min(xs, key=_BY_SIZE),
    "whole": whole,
    "eq": equal,
    "ne": lambda x, y: not equal(x, y),
    "lt": lambda x, y: order(x, y) < 0,
    "le": lambda x, y: order(x, y) <= 0,
    "gt": lambda x, y: order(x, y) > 0,
    "ge": lambda x, y: order(x, y) >= 0,
    "not": operator.not_,
    "adj": _adjacent,
    "weight": _adjacent,
    "deg": lambda graph, i: len(graph.neighbours[i]),
    "size": lambda graph: len(graph.edges),
    "triangles": _triangles,
    "connected": _connected,
    "regular": lambda graph: len(set(map(len, graph.neighbours))) == 1,
    "bipartite": _bipartite,
    "tree": lambda graph: _connected(graph) and len(graph.edges) == graph.nodes - 1,
    "add_edge": _add_edge,
    "A": lambda graph: square(graph.nodes, lambda i, j: _adjacent(graph, i, j)),
    "at": operator.getitem,
    "entry": lambda matrix, i, j: matrix[i][j],
    "switch": lambda vector, i, x: (*vector[:i], x, *vector[i + 1 :]),
    "diag": lambda vector: square(len(vector), lambda i, j: vector[i] if i == j else 0),
    "outer": lambda u, v: square(len(u), lambda i, j: u[i] * v[j]),
    "trace": lambda matrix: sum(row[i] for i, row in enumerate(matrix)),
    "transpose": matrices.transpose,
    "matmul": matrices.product,
    "matrix_power": lambda matrix, k: matrices.power(matrix, whole(k)),
    "det": matrices.determinant,
    "inv": matrices.inverse,
    "eig": lambda matrix, k: spectra.eigenvalue(matrix, whole(k)),
    "spectral_radius": spectra.spectral_radius,
    "reaches": lambda graph, i, j: j in graph.distances(i),
    "dist": _distance,
    "member": lambda i, members: i in members,
}


def _mean(terms: Sequence[Any]) -> Any:
    return scale(Fraction(1, len(terms)), reduce(add, terms))


def _variance(terms: Sequence[Scalar]) -> Scalar:
    centre = _mean(terms)
    return _mean([term * term for term in terms]) - centre * centre


OF_SOME_TERMS: dict[str, Callable[[Sequence[Any]], Any]] = {
    "sum": lambda terms: reduce(add, terms),
    "prod": lambda terms: reduce(operator.mul, terms),
    "max": lambda terms: max(terms, key=_BY_SIZE),
    "min": lambda terms: min(terms, key=_BY_SIZE),
    "mean": _mean,
    "variance": _variance,
}


def of_no_terms(op: str, sort: str, players: int) -> Any:
    if op not in ("sum", "prod"):
        raise Undefined(f"`{op.removesuffix('iance')}` of nothing")
    if sort == "number":
        return int(op == "prod")
    row = tuple(itertools.repeat(0, len(entries(players))))
    return row if sort == "vector" else (row,) * players
