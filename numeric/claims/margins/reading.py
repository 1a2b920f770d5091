"""The value of each operation on classes of players."""

import operator
from collections.abc import Callable
from functools import reduce
from math import prod
from typing import Any

import numpy as np

from ....symbolic.language.tree import REDUCTIONS, Node
from . import conditions, generators, networks
from .classes import (
    Array,
    Matrix,
    Player,
    UnreadError,
    Vector,
    entrywise,
    where_defined,
)
from .generators import SURE, player
from .scopes import Rule, Scope, shape_of

_MOST_ROUNDS = 64
_LARGEST_POWER = 1 << 10
_STENCIL = np.array([-2.0, -1, 1, 2]) / 256, np.array([1.0, -8, 8, -1]) * 256 / 12
"""The points and weights of a derivative that is exact for polynomials of degree up to 4."""


def rule(scope: Scope, node: Node) -> Any:
    if form := _FORMS.get(node.op):
        return form(scope, node)
    if node.op not in _ARITHMETIC and node.op not in _ALGEBRA:
        raise UnreadError(node.op)
    operands = [_operand(scope, arg) for arg in node.args]
    if node.op in _ARITHMETIC:
        return entrywise(_ARITHMETIC[node.op], *scope.aligned(operands))
    operands = scope.aligned(operands)
    if isinstance(first := operands[0], Matrix):
        # The work is paid for first, so that what is too costly is never started.
        count, copies = first.partition.count, prod(np.broadcast_shapes(*map(shape_of, operands)))
        scope.batch.spend(copies * count**2 * (2 + count // 12) * _COSTS.get(node.op, 1), 3)
    return _ALGEBRA[node.op](*operands)


def _operand(scope: Scope, node: Node) -> Any:
    found = scope.value(node)
    return generators.label(scope, found) if isinstance(found, Player) else found


def _finite(values: Array) -> Array:
    return values + 0 * values


def _whole(values: Array) -> Array:
    nearest = np.rint(values)
    return where_defined(abs(values - nearest) < 1e-9, nearest)


_ARITHMETIC: dict[str, Callable[..., Array]] = {
    "add": np.add,
    "sub": np.subtract,
    "neg": np.negative,
    "mul": np.multiply,
    "div": lambda x, y: x / where_defined(abs(y) > 1e-14, y),
    "pow": lambda x, y: _finite(x**y),
    "mod": lambda x, y: np.mod(np.round(x, 9), y),
    "abs": np.abs,
    "sqrt": lambda x: np.sqrt(np.where(abs(x) < 1e-13, 0, x)),
    "exp": lambda x: _finite(np.exp(x)),
    "log": lambda x: _finite(np.log(x)),
    "greatest": lambda *values: reduce(np.maximum, values),
    "least": lambda *values: reduce(np.minimum, values),
    "whole": _whole,
}


def _product(left: Vector | Matrix, right: Vector | Matrix) -> Any:
    partition = left.partition
    if isinstance(left, Matrix):
        if isinstance(right, Matrix):
            return left @ right
        return Vector(left.times(right.entries), partition)
    if isinstance(right, Matrix):
        return Vector(right.transposed.times(left.entries), partition)
    return np.vecdot(left.entries * partition.sizes, right.entries)


def _diag(vector: Vector) -> Matrix:
    count = vector.partition.count
    return Matrix(np.zeros((1, count, count)), vector.entries, vector.partition)


def _outer(left: Vector, right: Vector) -> Matrix:
    blocks = left.entries[..., None] * right.entries[..., None, :]
    return Matrix(blocks, np.zeros((1, left.partition.count)), left.partition)


def _either(test: Array, first: Any, second: Any) -> Any:
    def mixed(share: Array, x: Array, y: Array) -> Array:
        return np.where(share == 1, x, np.where(share == 0, y, y + share * (x - y)))

    if ((test == 0) | (test == 1)).all():
        return entrywise(np.where, test == 1, first, second)
    return entrywise(mixed, test, first, second)


def _power(base: Matrix, exponent: Array) -> Matrix:
    defined = (exponent >= 0) & (exponent <= _LARGEST_POWER)
    left = np.where(defined, exponent, 0).astype(int)
    ones = where_defined(defined, np.ones(1))[..., None] * np.ones(base.partition.count)
    found = _diag(Vector(ones, base.partition))
    while left.any():
        found = entrywise(np.where, left % 2 == 1, found @ base, found)
        base, left = base @ base, left // 2
    return found


_ALGEBRA: dict[str, Callable[..., Any]] = {
    "A": lambda graph: graph,
    "matmul": _product,
    "diag": _diag,
    "outer": _outer,
    "transpose": operator.attrgetter("transposed"),
    "trace": lambda matrix: np.vecdot(matrix.diagonal, matrix.partition.sizes),
    "matrix_power": _power,
    "inv": Matrix.inverse,
    "det": Matrix.determinant,
    "eig": Matrix.eigenvalue,
    "spectral_radius": Matrix.spectral_radius,
    "triangles": networks.triangles,
    **{
        name: lambda graph, defect=defect: (defect(graph) < 1e-12) * 1.0
        for name, defect in networks.DEFECTS.items()
    },
}
_COSTS = {"inv": 8, "det": 4, "eig": 20, "spectral_radius": 40, "matrix_power": 16, "triangles": 3}


def _measured(scope: Scope, node: Node, measure: Callable[[Matrix], Any]) -> tuple[Any, Matrix]:
    """A table about the graph that is a node's first argument, and that graph."""
    graph, kept = scope.value(node.args[0]), scope.batch.kept
    if (key := (measure, id(graph))) not in kept:
        kept[key] = measure(graph), graph
        cubic = measure is not networks.degrees
        scope.batch.spend(graph.blocks.size * (3 + graph.partition.count // 3 if cubic else 1), 4)
    return kept[key]


def _indexed(read: Callable[..., Array]) -> Rule:
    """The rule of an operation whose arguments after the first are players."""

    def indexed(scope: Scope, node: Node) -> Array:
        found = read(scope, node, *(player(scope, arg) for arg in node.args[1:]))
        scope.batch.spend(found.size, 2)
        return found + _flaws(scope, node.args[1:]) if _has_labels(node) else found

    return indexed


def _has_labels(node: Node) -> bool:
    return any(arg.op == "player" for arg in node.args)


def _flaws(scope: Scope, indices: tuple[Node, ...]) -> Array:
    """NaN where a computed index is no player, and 0 elsewhere."""
    return sum((0 * scope.value(x) for x in indices if x.op == "player"), np.zeros(1))


def _at(scope: Scope, vector: Node, who: Player) -> Array:
    """An entry, without building a vector that would differ for each bound player."""
    if vector.op == "switch" and not _has_labels(vector):
        before, changed, value = vector.args
        same = player(scope, changed).equals(who)
        return np.where(same, _operand(scope, value), _at(scope, before, who))
    if vector.op == "set" and any(name.startswith("#") for name in vector.free):
        return scope.given({vector.args[0].value: who}).value(vector.args[1])
    return scope.at(scope.value(vector), who)


def _degree(scope: Scope, node: Node, who: Player) -> Array:
    degrees, graph = _measured(scope, node, networks.degrees)
    return scope.at(Vector(degrees, graph.partition), who)


def _distance(scope: Scope, node: Node, start: Player, end: Player) -> Array:
    table, graph = _measured(scope, node, networks.distances)
    return np.where(start.equals(end), 0, scope.between(table, graph.partition, start, end))


def _entry(scope: Scope, node: Node, row: Player, column: Player) -> Array:
    return scope.entry(scope.value(node.args[0]), row, column)


def _size(scope: Scope, node: Node) -> Array:
    return networks.arcs(scope.value(node.args[0])) / (2 if node.args[0].sort == "graph" else 1)


def _label(scope: Scope, node: Node) -> Array:
    if not scope.batch.plain:
        raise UnreadError
    found = _whole(_operand(scope, node.args[0]))
    return where_defined((found >= 0) & (found < scope.partition().count), found)


def _switch(scope: Scope, node: Node) -> Vector:
    before, who, value = node.args
    partition = scope.partition(before.free | who.free)
    entries = scope.refined(scope.value(before), partition).entries
    chosen = scope.indicator(player(scope, who), partition)
    entries = np.where(chosen, _operand(scope, value)[..., None], entries)
    return Vector(entries + _flaws(scope, (who,))[..., None], partition)


def _add_edge(scope: Scope, node: Node) -> Matrix:
    partition = scope.partition(node.free)
    graph = scope.refined(scope.value(node.args[0]), partition)
    start, end = (player(scope, arg) for arg in node.args[1:])
    link = (
        scope.indicator(start, partition)[..., None] & scope.indicator(end, partition)[..., None, :]
    )
    shares = np.where(link | link.mT if node.sort == "graph" else link, 1.0, graph.blocks)
    flaws = where_defined(~start.equals(end), _flaws(scope, node.args[1:]))
    return Matrix.of_graph(shares + flaws[..., None, None], partition)


def _given_graph(scope: Scope, node: Node) -> Matrix:
    partition = scope.partition()
    if not scope.batch.plain or any(j >= partition.count for _, j in node.value):
        raise UnreadError
    shares = np.zeros((1, partition.count, partition.count))
    for i, j in node.value:
        shares[0, i, j] = shares[0, j, i] = 1
    return Matrix.of_graph(shares, partition)


def _everyone(scope: Scope, node: Node) -> Vector:
    partition = scope.partition()
    return Vector(_operand(scope, node.args[0])[..., None].repeat(partition.count, -1), partition)


def _if(scope: Scope, node: Node) -> Any:
    branches = scope.aligned([_operand(scope, arg) for arg in node.args[1:]])
    return _either(scope.value(node.args[0]), *branches)


def _guard(scope: Scope, node: Node) -> Any:
    flaws = where_defined(scope.value(node.args[0]) > SURE, np.ones(1))
    return entrywise(np.multiply, flaws, _operand(scope, node.args[1]))


def _derivative(scope: Scope, node: Node) -> Any:
    variable, body = node.args
    points, weights = (scope.along(each) for each in _STENCIL)
    scope.require_room(node.free, len(points))
    loop = generators.Loop(
        scope.inside({variable.value: points}), np.ones_like(points), scope.depth
    )
    if body.sort != "number":
        raise UnreadError
    slope = loop.total(_operand(loop.scope, body) * weights)
    return np.where(abs(slope) < 1e-11, 0, slope)


def _iterated(scope: Scope, node: Node) -> Any:
    """Of `iterate` and `fixpoint`."""
    variable, body, start = node.args[:3]
    state = _operand(scope, start)
    turns = scope.value(node.args[3]) if node.op == "iterate" else np.full(1, np.inf)
    going = turns > 0
    for turn in range(1, _MOST_ROUNDS + 1):
        if not going.any():
            break
        following = _operand(scope.given({variable.value: state}), body)
        state, following = scope.aligned([state, following])
        moved = conditions.distance(state, following) > 0
        state = entrywise(np.where, going, following, state)
        going = going & moved & (turn < turns)
    return entrywise(np.multiply, where_defined(~going & (turns >= 0), np.ones(1)), state)


_FORMS: dict[str, Rule] = {
    "number": lambda _, node: np.array([float(max(-(10**300), min(node.value, 10**300)))]),
    "truth": lambda _, node: np.array([float(node.value)]),
    "N": lambda scope, _: scope.batch.sizes.sum(-1),
    "graph6": _given_graph,
    "player": _label,
    "if": _if,
    "guard": _guard,
    "diff": _derivative,
    "everyone": _everyone,
    "switch": _switch,
    "add_edge": _add_edge,
    "size": _size,
    "at": _indexed(lambda scope, node, who: _at(scope, node.args[0], who)),
    "member": lambda scope, node: _at(scope, node.args[1], player(scope, node.args[0])),
    "deg": _indexed(_degree),
    "dist": _indexed(_distance),
    "reaches": _indexed(lambda *arguments: np.isfinite(_distance(*arguments)) * 1.0),
    **dict.fromkeys(["adj", "weight", "entry"], _indexed(_entry)),
    **dict.fromkeys(["vector", "set"], generators.vector),
    **dict.fromkeys(["matrix", "graph"], generators.matrix),
    **dict.fromkeys(["iterate", "fixpoint"], _iterated),
    **dict.fromkeys(["and", "or", "not", "implies"], conditions.connective),
    **dict.fromkeys(conditions.COMPARISONS, conditions.comparison),
    **dict.fromkeys(REDUCTIONS, generators.reduced),
}
