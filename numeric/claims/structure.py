"""What can be told about a claim from its tree alone."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from math import inf

from ...symbolic.language.primitives import NEVER
from ...symbolic.language.signatures import NUMERIC
from ...symbolic.language.tree import REDUCTIONS, Node

ORDERINGS = ("lt", "le", "gt", "ge")
COMPARISONS = ("eq", "ne", *ORDERINGS)


def distinct(*roots: Node) -> Iterator[Node]:
    """Each different subtree once, parents first."""
    seen: set[Node] = set()
    pending = list(reversed(roots))
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node
            pending.extend(reversed(node.args))


@lru_cache(maxsize=64)
def repeated(roots: tuple[Node, ...]) -> frozenset[Node]:
    """The subtrees that are used more than once, whose values are worth keeping."""
    uses = Counter(arg for node in distinct(*roots) for arg in node.args if arg.args)
    return frozenset(node for node, count in uses.items() if count > 1)


@lru_cache(maxsize=256)
def kink(derivative: Node) -> Node | None:
    """A part of a `diff` that is not a smooth function of its variable, if there is one."""
    variable, body = derivative.args
    moving = {variable.value}
    for node in distinct(body):
        if not moving.isdisjoint(node.free):
            if node.primitive.smooth == NEVER or node.sort == "condition":
                return node
            if node.op == "iterate":
                moving.add(node.args[0].value)
    return None


def may_depend_on_order(node: Node, is_total: Callable[[Node], bool]) -> bool:
    """Whether a part puts an edge's lower end first, or may stop short of an undefined term."""
    return any(
        (part.op == "edges" and part.args[0].sort == "graph")
        or (part.op in ("all", "any") and not is_total(part))
        for part in distinct(node)
    )


_LINEAR = ("add", "sub", "neg", "sum", "mean", "everyone", "vector", "matrix", "diag", "trace")
_LINEAR += ("transpose", "at", "entry", "switch", "if", "guard")
_FLAT_OPERATIONS = ("player", "index", "whole", "limit", "mod")
_BILINEAR = ("mul", "matmul", "outer")
_PIECEWISE = ("abs", "greatest", "least", "max", "min")


@lru_cache(maxsize=1 << 14)
def degree(node: Node, names: frozenset[str], piecewise: bool = False) -> float:
    """A bound on its degree as a polynomial in these variables and functions, or infinity.

    With `piecewise`, maxima and conditions count as the highest degree among their parts.
    """
    if names.isdisjoint(node.free):
        return 0
    op, degrees = node.op, [degree(arg, names, piecewise) for arg in node.args]
    if op in ("var", "apply"):
        return inf if any(degrees) else 1
    if op in _BILINEAR:
        return sum(degrees)
    if op == "pow" and node.args[1].op == "number":
        exponent = node.args[1].value
        return degrees[0] * int(exponent) if exponent > 0 and exponent % 1 == 0 else inf
    if op == "div":
        return inf if degrees[1] else degrees[0]
    branches = node.sort == "condition" or op == "where" or op in _PIECEWISE
    return max(degrees) if op in _LINEAR or (piecewise and branches) else inf


@lru_cache(maxsize=4096)
def movers(node: Node) -> frozenset[str]:
    """The variables in which a value, or the gap by which a condition fails, can have a slope.

    One that only decides an `if`, a filter, an index or a set has none.
    """
    if node.op in ("var", "apply"):
        return frozenset([node.value] if node.sort in NUMERIC else [])
    if node.sort not in (*NUMERIC, "condition") or node.op in _FLAT_OPERATIONS:
        return frozenset()
    parts = node.args[:1] if node.op in REDUCTIONS else node.args
    if node.op == "guard" or (node.op == "if" and node.sort != "condition"):
        parts = parts[1:]
    return frozenset().union(*map(movers, parts)) & node.free
