"""What can be told about a claim from its tree alone."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from ...symbolic.language.tree import Node

REDUCTIONS = ("sum", "prod", "max", "min", "mean", "variance", "all", "any")
ORDERINGS = ("lt", "le", "gt", "ge")
COMPARISONS = ("eq", "ne", *ORDERINGS)
_KINKS = ("abs", "greatest", "least", "max", "min", "mod", "apply", "player", "whole", "limit")

_Tree = TypeVar("_Tree", bound=Node)


def distinct[Tree: Node](*roots: _Tree) -> Iterator[_Tree]:
    """Each different subtree once, parents first."""
    seen: set[Node] = set()
    pending: list[Any] = list(reversed(roots))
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
    for node in distinct(body):
        if variable.value in node.free and (node.op in _KINKS or node.sort == "condition"):
            return node
    return None


def may_depend_on_order(node: Node, is_total: Callable[[Node], bool]) -> bool:
    """Whether a part puts an edge's lower end first, or may stop short of an undefined term."""
    return any(
        (part.op == "edges" and part.args[0].sort == "graph")
        or (part.op in ("all", "any") and not is_total(part))
        for part in distinct(node)
    )
