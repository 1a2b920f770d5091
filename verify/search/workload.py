"""About how many steps the plain evaluator takes at a point, so that it is not asked too much."""

from collections.abc import Iterator
from functools import lru_cache
from math import comb, inf

from ...numeric.claims import tables
from ...numeric.claims.layout import TooWideError
from ...numeric.claims.tables import Table
from ...symbolic.language.tree import REDUCTIONS, Node
from .problem import Problem

SLOWEST_REPLAY = 4_000_000

_ORDERS = {"vector": 1, "set": 1, "matrix": 2, "graph": 2, "digraph": 2}
_LOOK_UPS = (
    "var",
    "at",
    "entry",
    "adj",
    "weight",
    "deg",
    "nbrs",
    "size",
    "member",
    "dist",
    "reaches",
)
_CUBIC = ("matrix_power", "triangles", "inv", "det", "eig", "spectral_radius")
_SLOW = {"exp": 30, "log": 30, "sqrt": 30, "limit": 100, "eig": 300, "spectral_radius": 300}
_TABLE_ENTRY = 50
_CELLS = 30
"""How many values stand for all reals or integers under a quantifier."""


def steps(problem: Problem, players: int) -> int:
    """From the tree alone, which takes each `range` to have N values."""
    domains = [variable.domain for variable in problem.original.variables.values()]
    entries = players * sum(domain.endswith(("vector", "profile")) for domain in domains)
    entries += players * _TABLE_ENTRY * domains.count("function")
    return 20 + entries + sum(steps_in(problem, part, players) for part in problem.conditions)


def steps_in(problem: Problem, node: Node, players: int) -> int:
    indices = max((n for name, n in problem.sizes.items() if name != "actions"), default=1)
    return _steps_of(node, players, len(problem.actions or ()), indices)


def steps_at(problem: Problem, players: int, point: Table) -> float:
    """With the true lengths of ranges, which array code finds out quickly."""
    if not problem.has_ranges:
        return steps(problem, players)
    run = problem.run(players)
    scope = run.scope(tables.laid_out(tables.on_axes([point])))
    try:
        for condition in problem.conditions:
            scope.truth(condition)
    except TooWideError:
        return inf
    return max(steps(problem, players), 4 * run.longest_loop)


@lru_cache(maxsize=4096)
def _steps_of(node: Node, players: int, actions: int, indices: int) -> int:
    """`actions` is their number, or 0 where they are real."""
    inner = sum(_steps_of(arg, players, actions, indices) for arg in node.args)
    inner += _SLOW.get(node.op, 0)
    states = (actions or _CELLS // 3) ** min(players, 64)
    if node.op in REDUCTIONS:
        lengths = {"actions": actions, "profiles": states, "reals": _CELLS, "integers": _CELLS}
        lengths |= {"edges": 1 + players**2 // 4, "nbrs": 1 + players // 2, "indices": indices}
        lengths |= {"subsets": 2 ** min(players, 64), "graphs": 2 ** min(comb(players, 2), 64)}
        # What no variable of the loop changes is computed once.
        bound, once = {variable.value for variable in node.bound}, 0
        for part in _constant_parts(node, bound):
            once += _steps_of(part, players, actions, indices) - 1
        inner = max(1, inner - once)
        for clause in node.args[1:]:
            inner *= lengths.get(clause.args[0].op, players) if clause.op == "for" else 1
        return inner + once
    if node.op == "mu":
        return states * (players * inner + 40)
    if node.op in ("limit", "diff"):
        return inner * 5
    if node.bound:
        return inner * players ** len(node.bound)
    if node.op in _LOOK_UPS:
        return inner + 1
    cubic = node.op in _CUBIC or (node.op, node.sort) == ("matmul", "matrix")
    order = 3 if cubic else max(_ORDERS.get(each.sort, 0) for each in (node, *node.args))
    return inner + 1 + players**order // 4


def _constant_parts(node: Node, bound: set[str]) -> Iterator[Node]:
    for arg in node.args:
        if not bound.isdisjoint(arg.free):
            yield from () if arg.bound else _constant_parts(arg, bound)
        elif arg.sort in _ORDERS or arg.op in _CUBIC:
            yield arg
