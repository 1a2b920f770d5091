"""The operations on vectors, matrices and graphs. A graph is its adjacency matrix."""

from functools import partial

import numpy as np

from ...symbolic.language.tree import Node
from . import logic, numbers, scalars
from .graphs import PROPERTIES, distances, graph_property
from .layout import BATCH, COLUMN, ROW, Array, fit, require_room, swapped
from .linear_algebra import Square
from .logic import Value
from .numbers import ZERO, Number, choose, multiply, picked, total
from .scope import Scope


def operation(scope: Scope, node: Node, operands: list[Number]) -> Number | Value:
    players = scope.run.players
    match node.op, *operands:
        case "A" | "everyone", x:
            return x
        case "at", vector, i:
            return picked(vector, COLUMN, scope.indices(i))
        case "entry" | "adj" | "weight", matrix, i, j:
            return picked(picked(matrix, ROW, scope.indices(i)), COLUMN, scope.indices(j))
        case "switch", vector, i, x:
            return choose(_is(scope, COLUMN, i), x, vector)
        case "deg", graph, i:
            return picked(total(graph, COLUMN, players), ROW, scope.indices(i))
        case "size", graph:
            arcs = numbers.signs(graph)[2].sum((ROW, COLUMN), keepdims=True)
            return numbers.integers(arcs // 2 if node.args[0].sort == "graph" else arcs, players**2)
        case "triangles", graph:
            count = graph_property("triangles", numbers.signs(graph)[2])
            return numbers.integers(count, players**3)
        case "add_edge", graph, i, j:
            return _with_edge(scope, node, graph, i, j)
        case "diag", vector:
            return choose(_diagonal(players), vector, ZERO)
        case "trace", matrix:
            return total(
                total(choose(_diagonal(players), matrix, ZERO), ROW, players), COLUMN, players
            )
        case "outer", left, right:
            return multiply(_moved(left, COLUMN, ROW), right)
        case "transpose", matrix:
            return _moved(matrix, COLUMN, ROW)
        case "matmul", left, right:
            return _product(scope, node.args[0].sort, node.args[1].sort, left, right)
        case "matrix_power", matrix, k:
            exponent = scalars.whole(k)[0]
            times = partial(_product, scope, "matrix", "matrix")
            power = scalars.repeated(times, numbers.integers(_diagonal(players)), matrix, exponent)
            negative = logic.unless_true(logic.sure(exponent.numerator >= 0))
            return Value(power.data, logic.worst([power.flaw, negative]))
        case "det", matrix:
            return _square(scope).determinant(matrix)
        case "inv", matrix:
            return _square(scope).inverse(matrix)
        case "eig", matrix, k:
            return _square(scope).eigenvalue(matrix, k)
        case "spectral_radius", matrix:
            return _square(scope).spectral_radius(matrix)
        case "dist", graph, i, j:
            length = distance(scope, graph, i, j)
            return Value(length, logic.unless_true(logic.comparison("ge", length, ZERO)))
        case ("graph6",):
            return _given_graph(node, players)
    # Without a rule the value may be anything, which leaves each point to the exact evaluator.
    return Value(ZERO, logic.unless_true(logic.constant(logic.ANYTHING)))


def condition(scope: Scope, node: Node, operands: list[Number]) -> Array | None:
    """Where a condition on sets or graphs holds, or None if there is no rule for it."""
    match node.op, *operands:
        case "member", i, members:
            return numbers.signs(picked(members, COLUMN, scope.indices(i)))[2]
        case "reaches", graph, i, j:
            return ~numbers.signs(distance(scope, graph, i, j))[0]
        case op, graph if op in PROPERTIES:
            scope.run.spend(numbers.effort(graph) * (8 + scope.run.players // 4))
            return graph_property(op, numbers.signs(graph)[2])
    return None


def distance(scope: Scope, graph: Number, i: Number, j: Number) -> Number:
    """-1 where there is no path."""

    def every_pair() -> Number:
        lengths = distances(numbers.signs(graph)[2])
        scope.run.spend(lengths.size * int(2 + lengths.max()) * (5 + scope.run.players // 16))
        return numbers.integers(lengths, scope.run.players)

    lengths = scope.once("distances", [graph], every_pair)
    return picked(picked(lengths, ROW, scope.indices(i)), COLUMN, scope.indices(j))


def _square(scope: Scope) -> Square:
    return Square(scope.run.players, partial(_product, scope, "matrix", "matrix"), scope.run.spend)


def _given_graph(node: Node, players: int) -> Number:
    adjacency = np.zeros_like(_diagonal(players))
    for i, j in node.value:
        adjacency[i, j] = adjacency[j, i] = True
    return numbers.integers(adjacency)


def _diagonal(players: int) -> Array:
    shape = (players, players, *[1] * BATCH)
    require_room(shape)
    return np.eye(players, dtype=bool).reshape(shape)


def _is(scope: Scope, axis: int, player: Number) -> Array:
    everyone, index = scope.indices(scope.each_player(axis)), scope.indices(player)
    fit(everyone, index)
    return everyone == index


def _moved(x: Number, source: int, target: int) -> Number:
    return numbers.rearranged(x, lambda array: swapped(array, source, target))


def _with_edge(scope: Scope, node: Node, graph: Number, i: Number, j: Number) -> Value:
    tails, heads, edges = _is(scope, ROW, i), _is(scope, COLUMN, j), numbers.signs(graph)[2]
    fit(tails, heads, edges)
    arc = tails & heads
    new = arc | arc.swapaxes(ROW, COLUMN) if node.sort == "graph" else arc
    apart = logic.sure(scope.indices(i) != scope.indices(j))
    return Value(numbers.integers(edges | new), logic.unless_true(apart))


def _product(scope: Scope, left_sort: str, right_sort: str, left: Number, right: Number) -> Number:
    players, spare = scope.run.players, scope.next_axis
    if right_sort == "vector":
        result = _moved(numbers.contract(left, right, [(COLUMN, players)]), ROW, COLUMN)
    elif left_sort == "vector":
        result = numbers.contract(_moved(left, COLUMN, ROW), right, [(ROW, players)])
    else:
        left, right = _moved(left, COLUMN, spare), _moved(right, ROW, spare)
        result = numbers.contract(left, right, [(spare, players)])
        scope.run.spend(12 * numbers.effort(result))  # For moving the axes into place, and back.
    scope.run.spend(numbers.effort(result) * (1 + players // 8))
    return result
