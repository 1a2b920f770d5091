"""Whether a witness's value is of its variable's sort, and the evaluator's form of it."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ..language.actions import Actions, are_continuous, surely_an_action
from ..language.tree import Variable
from . import functions
from .values import Algebraic, FunctionTable, Graph

_ENTRIES = {"vector": "real", "integer-vector": "integer", "profile": "action", "matrix": "vector"}
# A function is defined on every value of its arguments' sorts, true actions or not.
_WIDENED = {"action": "real", "profile": "vector", "integer-vector": "vector"}


def exact_value(value: Any) -> Any:
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else value
    if isinstance(value, tuple):
        return tuple(map(exact_value, value))
    if isinstance(value, FunctionTable):
        return FunctionTable(exact_value(value.table), exact_value(value.default))
    return exact_value(functions.algebraic(value)) if isinstance(value, Algebraic) else value


def in_domain(
    value: object, variable: Variable, sizes: Mapping[str, int], actions: Actions
) -> bool:
    """`sizes` counts the values of `player`, of each index sort and, if that varies, of `action`.

    What an interval or probabilities demand is left to `constraints.sort_conditions`.
    """
    players = sizes["player"]

    def fits(value: object, domain: str) -> bool:
        if domain in _ENTRIES:
            entries = value if isinstance(value, tuple) else ()
            return len(entries) == players and all(fits(x, _ENTRIES[domain]) for x in entries)
        if domain in ("graph", "digraph"):
            return isinstance(value, Graph) and _is_simple(value, players, domain == "digraph")
        if domain == "set":
            return isinstance(value, frozenset) and all(fits(x, "player") for x in value)
        unrestricted = domain == "real" or (domain == "action" and are_continuous(actions))
        if isinstance(value, Algebraic):
            return unrestricted and functions.algebraic(value) is not None
        if not isinstance(value, int | Fraction) or isinstance(value, bool):
            return False
        if domain in sizes:
            return value.denominator == 1 and 0 <= value < sizes[domain]
        if domain == "action":
            return unrestricted or surely_an_action(Fraction(value), actions)
        return unrestricted or value.denominator == 1

    if not variable.parameters:
        return fits(value, variable.domain)
    domains = [_WIDENED.get(domain, domain) for domain in variable.parameters]
    return (
        isinstance(value, FunctionTable)
        and fits(value.default, "real")
        and all(len(point) == len(domains) for point, _ in value.table)
        and all(
            fits(y, "real") and all(map(fits, x, domains, strict=False)) for x, y in value.table
        )
    )


def _is_simple(graph: Graph, players: int, directed: bool) -> bool:
    return (graph.nodes, graph.directed) == (players, directed) and all(
        0 <= i < players and 0 <= j < players and (i != j if directed else i < j)
        for i, j in graph.edges
    )
