"""What it takes for a claim to be defined, in words."""

from ...symbolic.language.tree import Node, Statement

_DOMAINS = {
    **dict.fromkeys(["div", "mod"], "no divisor is 0"),
    **dict.fromkeys(["max", "min", "mean"], "no mean or extreme is taken over nothing"),
    **dict.fromkeys(["log", "sqrt", "pow"], "each root, power and logarithm is real"),
    "limit": "the limit is finite",
    "mu": "the potential is exact",
    "dist": "each distance is that of a path",
    "inv": "the matrix is invertible",
    "eig": "the matrix is symmetric",
    "fixpoint": "the iteration comes to rest",
}


def domain_conditions(statement: Statement) -> list[str]:
    nodes = (node for tree in (statement.says, *statement.given) for node in tree.walk())
    return [*dict.fromkeys(_DOMAINS[node.op] for node in nodes if _may_fail(node))]


def _may_fail(node: Node) -> bool:
    if node.op in ("div", "mod"):
        return node.args[1].op not in ("number", "N")
    if node.op in ("max", "min", "mean"):
        return any(x.args[0].op not in ("players", "profiles", "actions") for x in node.args[1:])
    return node.args[1].op != "number" if node.op == "pow" else node.op in _DOMAINS
