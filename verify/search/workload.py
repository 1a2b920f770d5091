"""About how many steps the plain evaluator takes at a point, so that it is not asked too much."""

from functools import lru_cache
from math import inf

from ...numeric.claims import tables
from ...numeric.claims.layout import TooWideError
from ...numeric.claims.tables import Table
from ...symbolic.language.tree import REDUCTIONS, Node
from .problem import Problem

SLOWEST_REPLAY = 4_000_000

_ORDERS = {"vector": 1, "matrix": 2, "graph": 2, "digraph": 2}
_LOOK_UPS = ("var", "at", "entry", "adj", "weight", "deg", "nbrs", "size")
_SLOW = {"exp": 30, "log": 30, "sqrt": 30, "limit": 100}
_TABLE_ENTRY = 50
_CELLS = 30
"""How many values stand for all reals or integers under a quantifier."""


def steps(problem: Problem, players: int) -> int:
    """From the tree alone, which takes each `range` to have N values."""
    domains = [variable.domain for variable in problem.original.variables.values()]
    entries = players * sum(domain.endswith(("vector", "profile")) for domain in domains)
    entries += players * _TABLE_ENTRY * domains.count("function")
    actions = len(problem.statement.actions or ())
    return 20 + entries + sum(steps_of(part, players, actions) for part in problem.conditions)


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
def steps_of(node: Node, players: int, actions: int) -> int:
    """`actions` is their number, or 0 where they are real."""
    inner = sum(steps_of(arg, players, actions) for arg in node.args) + _SLOW.get(node.op, 0)
    states = (actions or _CELLS // 3) ** min(players, 64)
    if node.op in REDUCTIONS:
        lengths = {"actions": actions, "profiles": states, "reals": _CELLS, "integers": _CELLS}
        lengths |= {"edges": 1 + players**2 // 4, "nbrs": 1 + players // 2}
        for clause in node.args[1:]:
            inner *= lengths.get(clause.args[0].op, players) if clause.op == "for" else 1
        return inner
    if node.op == "mu":
        return states * (players * inner + 40)
    if node.op in ("limit", "diff", "vector"):
        return inner * (players if node.op == "vector" else 5)
    if node.op in _LOOK_UPS:
        return inner + 1
    cubic = node.op in ("matrix_power", "triangles") or (node.op, node.sort) == ("matmul", "matrix")
    order = 3 if cubic else max(_ORDERS.get(each.sort, 0) for each in (node, *node.args))
    return inner + 1 + players**order // 4
