"""A tree rewritten so that it has the same value, and costs less to read on classes."""

from ....symbolic.language import build
from ....symbolic.language.tree import REDUCTIONS, Node


def shortened(root: Node, known: dict[Node, Node]) -> Node:
    """Equal parts become one object, here and in all trees that share `known`."""
    return _shared(_rewritten(root, frozenset(), {}), {}, known)


def _rewritten(node: Node, apart: frozenset[frozenset[Node]], bound: dict[str, Node]) -> Node:
    """`apart` holds pairs of players who differ, since one runs over the other's neighbours."""
    inside = bound | {variable.value: variable for variable in node.bound}
    for clause in node.args[1:] if node.op in REDUCTIONS else ():
        if clause.args[0].op == "reals":
            return node  # Its `switch` tells which deviations to try.
        if clause.args[0].op == "nbrs":
            apart |= {frozenset([clause.args[0].args[1], clause.args[1]])}
    args = tuple(_rewritten(arg, apart, inside) for arg in node.args)
    if node.op == "at" and args[0].op == "switch" and args[0].args[2].op != "player":
        (before, changed, value), who = args[0].args, args[1]
        if not build.may_be_undefined(args[0]):
            if changed == who and value.domain != "player":
                return value
            if frozenset([changed, who]) in apart:
                return build.at(before, who)
    node = Node(node.op, node.sort, args, node.value, node.domain)
    if node.op not in REDUCTIONS or node.sort != "number":
        return node
    if product := _as_a_product(node):
        return product
    # A loop that depends on one bound player is worked out once for each class.
    outer = [bound[name] for name in node.free if name in bound]
    if len(outer) == 1 and outer[0].domain == "player":
        return build.at(Node("vector", "vector", (outer[0], node)), outer[0])
    return node


def _as_a_product(loop: Node) -> Node | None:
    """A sum or mean over a player's neighbours, of terms that do not depend on that player."""
    body, clause, *others = loop.args
    if loop.op not in ("sum", "mean") or others or clause.args[0].op != "nbrs":
        return None
    graph, centre = clause.args[0].args
    if centre.op != "var" or centre.value in body.free or build.may_be_undefined(body):
        return None
    terms = Node("vector", "vector", (clause.args[1], body))
    total = build.at(Node("matmul", "vector", (Node("A", "matrix", (graph,)), terms)), centre)
    count = Node("deg", "number", (graph, centre))
    return total if loop.op == "sum" else Node("div", "number", (total, count))


def _shared(node: Node, names: dict[str, str], known: dict[Node, Node]) -> Node:
    """Bound variables are named by their depth, so that equal parts look equal."""
    if node.free.isdisjoint(names):
        names = {}
    first = 1 + max((int(name[1:]) for name in names.values()), default=-1)
    names = names | {x.value: f"#{first + k:03}" for k, x in enumerate(node.bound)}
    args = tuple(_shared(arg, names, known) for arg in node.args)
    value = names.get(node.value, node.value) if node.op == "var" else node.value
    new = Node(node.op, node.sort, args, value, node.domain)
    return known.setdefault(new, new)
