"""Constructors of tree nodes, which fold constants and mark what may be undefined."""

import operator
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from ...errors import TooLargeError
from .actions import Actions, surely_an_action
from .numbers import MAX_BITS, TOO_LONG, bits
from .primitives import ALWAYS, SOME_TERM
from .signatures import Sort
from .tree import REDUCTIONS, Node

SORT_OF_DOMAIN: dict[str, Sort] = {
    **dict.fromkeys(["real", "integer", "player", "action"], "number"),
    **dict.fromkeys(["vector", "integer-vector", "profile"], "vector"),
    "matrix": "matrix",
    "set": "set",
    "graph": "graph",
    "digraph": "digraph",
}
N = Node("N", "number")
TRUE = Node("truth", "condition", value=True)
PLAYERS = Node("players", "range")
_FOLDS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "mod": operator.mod,
    "neg": operator.neg,
    "pow": operator.pow,
}
_SOMETIMES_EMPTY = ("range", "nbrs", "edges")


def sort_of(domain: str) -> Sort:
    """The sort of a variable's value. A domain that is not built in is a file's index sort."""
    return SORT_OF_DOMAIN.get(domain, "number")


def number(value: int | Fraction) -> Node:
    if bits(Fraction(value)) > MAX_BITS:
        raise TooLargeError(f"{TOO_LONG}.")
    return Node("number", "number", value=Fraction(value))


def variable(name: str, domain: str) -> Node:
    return Node("var", sort_of(domain), value=name, domain=domain)


def condition(op: str, *args: Node) -> Node:
    return args[0] if op in ("and", "or") and len(args) == 1 else Node(op, "condition", args)


def arithmetic(op: str, sort: Sort, *args: Node) -> Node:
    """The operation, or its value where that is a defined rational constant."""
    if all(arg.op == "number" for arg in args):
        values = [arg.value for arg in args]
        if op == "pow" and (bits(values[0]) - 1) * abs(values[1]) > MAX_BITS:
            raise TooLargeError(f"{TOO_LONG}.")
        if op != "pow" or values[1].denominator == 1:
            try:
                return number(_FOLDS[op](*values))
            except ZeroDivisionError:
                pass
    return Node(op, sort, args)


def everyone(value: Node) -> Node:
    return Node("everyone", "vector", (value,))


def at(vector: Node, index: Node) -> Node:
    return Node("at", "number", (vector, index))


def entry(array: Node, *indices: Node) -> Node:
    return Node("at" if array.sort == "vector" else "entry", "number", (array, *indices))


def linked(*graph_and_ends: Node) -> Node:
    return condition("eq", Node("adj", "number", graph_and_ends), number(1))


def switch(vector: Node, index: Node, value: Node) -> Node:
    return Node("switch", "vector", (vector, index, value))


def each(values: Node, *variables: Node) -> Node:
    return Node("for", "clause", (values, *variables))


def where(test: Node) -> Node:
    return Node("where", "clause", (test,))


def guard(requirement: Node, value: Node) -> Node:
    return Node("guard", value.sort, (requirement, value))


def needing(values: Iterable[Node], node: Node) -> Node:
    """The node, undefined wherever one of the values is, even one that it does not read."""
    for value in values:
        if may_be_undefined(value) and not always_reads(node, value):
            node = guard(condition("eq", value, value), node)
    return node


def choice(index: Node, options: Sequence[Node]) -> Node:
    """The option at an index that is known to be in range."""

    def among(low: int, high: int) -> Node:
        if high - low == 1:
            return options[low]
        middle = (low + high) // 2
        test = condition("lt", index, number(middle))
        return Node("if", options[0].sort, (test, among(low, middle), among(middle, high)))

    return among(0, len(options))


def player(index: Node) -> Node:
    known = index.domain == "player" or index.op == "player" or index == number(0)
    return index if known else Node("player", "number", (index,))


def whole(value: Node) -> Node:
    return value if _is_whole(value) else Node("whole", "number", (value,))


def _is_whole(node: Node) -> bool:
    if node.op in ("add", "sub", "mul", "neg"):
        return all(map(_is_whole, node.args))
    if node.op == "number":
        return node.value.denominator == 1
    counts = ("N", "deg", "size", "triangles", "adj", "dist", "player", "index", "whole")
    return node.op in counts or node.domain in ("player", "integer")


def holds_only_actions(node: Node, actions: Actions) -> bool:
    """Whether a number is surely an action, or a vector surely a profile."""
    if actions is None or node.domain in ("action", "profile"):
        return True
    if node.op == "number":
        return surely_an_action(node.value, actions)
    sources = {"everyone": [0], "at": [0], "switch": [0, 2], "if": [1, 2], "vector": [1]}
    return node.op in sources and all(
        holds_only_actions(node.args[k], actions) for k in sources[node.op]
    )


def is_partial(node: Node) -> bool:
    """Whether the operation itself may be undefined, though its arguments are defined."""
    if not node.primitive.partial:
        return False
    if node.primitive.defined == SOME_TERM:
        return not _runs_at_least_once(node)
    last = node.args[-1]
    if node.op in ("div", "mod"):
        return not (last == N or (last.op == "number" and last.value))
    if node.op in ("pow", "iterate"):
        return not (last.op == "number" and last.value.denominator == 1 and last.value >= 0)
    if node.op == "diff":
        return not all(map(_differentiable, _moving(node)))
    return True


def _moving(derivative: Node) -> Iterable[Node]:
    step, body = derivative.args
    return (part for part in body.walk() if step.value in part.free)


def _differentiable(node: Node) -> bool:
    return node.primitive.smooth == ALWAYS or (node.op == "pow" and not is_partial(node))


def may_be_undefined(tree: Node) -> bool:
    return any(map(is_partial, tree.walk()))


def _runs_at_least_once(reduction: Node) -> bool:
    return all(c.op == "for" and c.args[0].op not in _SOMETIMES_EMPTY for c in reduction.args[1:])


def always_reads(tree: Node, part: Node) -> bool:
    """Whether every evaluation of the tree that gives a value evaluates this part of it."""
    if tree == part:
        return True
    if tree.op in REDUCTIONS and not _runs_at_least_once(tree):
        read = tree.args[1:3] if _opens_with_a_test(tree) else tree.args[1:2]
    elif tree.op in (*REDUCTIONS, "guard"):
        read = tree.args
    else:
        read = [arg for k, arg in enumerate(tree.args) if tree.primitive.kind(k) != "lazy"]
    return any(always_reads(arg, part) for arg in read)


def _opens_with_a_test(reduction: Node) -> bool:
    return reduction.args[1].args[0] == PLAYERS and reduction.args[2].op == "where"
