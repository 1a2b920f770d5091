"""What the form of a payoff shows for all graphs and all values of a parameter."""

import math
from collections.abc import Callable

from .expression import FOLDS, ZERO, Expression, make, variable
from .terms import sparse

_GRAPH_OPS = ("adj", "weight", "deg", "size", "nbrs", "sources", "edges")
# `edges` lists the lower end first, so it is not among them.
_PLAYER_RANGES = ("players", "nbrs")


def is_affine_in(payoff: Expression, name: str) -> bool:
    """Whether the payoff is x + y * parameter."""

    def degree(part: Expression) -> float:
        if part.op == "opaque" and name in part.value[0].free:
            return math.inf
        return 1 if part == make("apply", value=name) else _degree(part, degree)

    return degree(payoff) <= 1


def is_sum_over_edges(payoff: Expression) -> bool:
    """Whether each edge adds to the payoff what it would add to a graph without edges."""

    def degree(part: Expression, present: frozenset[Expression]) -> float:
        if part in present:
            return 0
        if part.op == "opaque" and any(n.sort.endswith("graph") for n in part.value[0].walk()):
            return math.inf
        if part.op in _GRAPH_OPS:
            return 0 if part.value else 1  # With the player itself, it only stands for `players`.
        if part.op == "sum":
            clauses = sparse(part.args[0], part.args[1:], ZERO)
            part = make("sum", part.args[0], *clauses)
            for clause in clauses:
                if clause.args[0].op in ("nbrs", "sources", "edges") and not clause.args[0].value:
                    i, j = (*clause.args[0].args, *map(variable, clause.value))
                    links = {make(op, *e) for op in ("adj", "weight") for e in ((i, j), (j, i))}
                    present |= links
        return _degree(part, lambda inner: degree(inner, present))

    return degree(payoff, frozenset()) <= 1


def _degree(part: Expression, degree: Callable[[Expression], float]) -> float:
    """The degree of a polynomial, from those of its arguments. It is infinite if it is none."""
    degrees = [degree(arg) for arg in part.args]
    if part.op in ("add", "sub", "neg"):
        return max(degrees)
    if part.op in ("mul", "sum", "for"):
        return sum(degrees)
    if (part.op == "div" and not degrees[1]) or (part.op == "if" and not degrees[0]):
        return max(degrees)
    return math.inf if any(degrees) else 0


def ignores_labels(part: Expression, players: frozenset[str]) -> bool:
    """Whether these variables, and those for other players, serve only to tell players apart."""

    def is_player(arg: Expression) -> bool:
        return arg.op == "var" and arg.value in players

    if part.op in ("action", *_GRAPH_OPS):
        return part.op != "edges" and all(map(is_player, part.args))
    if part.op in ("eq", "ne") and all(map(is_player, part.args)):
        return True
    if part.op in FOLDS:
        loops = (c for c in part.args[1:] if c.op == "for" and c.args[0].op in _PLAYER_RANGES)
        players = players.union(*(clause.value for clause in loops))
    if is_player(part) or part.op == "opaque":
        return False
    return all(ignores_labels(arg, players) for arg in part.args)
