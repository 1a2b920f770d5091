"""When an operation is defined, and when it is smooth: its record's condition, as a tree."""

import itertools
from functools import lru_cache

from . import build
from .elaboration import scope_of
from .names import Names
from .primitives import SOME_TERM, UNSTATED
from .scope import Notes
from .tree import REDUCTIONS, Node

_SERIALS = 10**9
"""Where the bound variables of a requirement start, clear of those in any claim."""


def defined_when(node: Node) -> Node | None:
    """A condition that holds exactly where the operation has a value, given that the arguments
    that it reads have one. None if no condition says so, and then nothing may be assumed."""
    if not build.is_partial(node):
        return build.TRUE
    if node.primitive.defined == SOME_TERM:
        return build.condition("any", build.TRUE, *node.args[1:])
    return None if node.primitive.defined == UNSTATED else _condition(node.primitive.defined, node)


def needed_for_a_value(tree: Node) -> list[Node]:
    """Conditions, to be read in order, that hold wherever the tree has a value. For arithmetic,
    sums and choices they are all that it takes."""
    op, args = tree.op, tree.args
    if not build.may_be_undefined(tree):
        return []
    if op == "diff":
        return needed_for_a_value(args[1].substitute(args[0].value, build.number(0)))
    if op == "guard":
        return [*needed_for_a_value(args[0]), args[0], *needed_for_a_value(args[1])]
    if op == "if":
        branches = (build.condition("and", build.TRUE, *needed_for_a_value(x)) for x in args[1:])
        return [*needed_for_a_value(args[0]), Node("if", "condition", (args[0], *branches))]
    needs = []
    if op in REDUCTIONS and tree.sort != "condition":
        needs = [build.condition("all", need, *args[1:]) for need in needed_for_a_value(args[0])]
    elif tree.bound or "lazy" in tree.primitive.signature.kinds:
        return []
    else:
        needs = [need for arg in args for need in needed_for_a_value(arg)]
    own = defined_when(tree)
    return needs if own is None or own == build.TRUE else [*needs, own]


def smooth_when(node: Node) -> Node:
    """A condition under which the operation, where defined, is smooth in its arguments."""
    if node.op == "pow" and node.args[1].op == "number" and node.args[1].value.denominator == 1:
        return build.TRUE
    return _condition(node.primitive.smooth, node)


@lru_cache(maxsize=4096)
def _condition(text: str, node: Node) -> Node:
    local = dict(zip(node.primitive.signature.parameters, node.args, strict=False))
    indices = {}
    if node.op == "index":
        local["value"], indices = (
            Node("indices", "range", value=node.value),
            {"integer": node.value},
        )
    scope = scope_of(Names(None, {}, {}, indices), Notes(itertools.count(_SERIALS)), text)
    inside = scope.inside(text, local, in_prelude=True)
    return inside.read(inside.source.tree)
