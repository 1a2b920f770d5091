"""Whether a witness's value is of its variable's sort, and the evaluator's form of it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ..language.tree import Variable
from . import functions
from .values import Algebraic, FunctionTable, Graph

_ENTRIES = {"vector": "real", "integer-vector": "integer", "profile": "action"}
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
    value: object, variable: Variable, players: int, actions: Sequence[Fraction] | None
) -> bool:
    def fits(value: object, domain: str) -> bool:
        if domain in _ENTRIES:
            entries = value if isinstance(value, tuple) else ()
            return len(entries) == players and all(fits(x, _ENTRIES[domain]) for x in entries)
        if domain in ("graph", "digraph"):
            return isinstance(value, Graph) and _is_simple(value, players, domain == "digraph")
        unrestricted = domain == "real" or (domain == "action" and actions is None)
        if isinstance(value, Algebraic):
            return unrestricted and functions.algebraic(value) is not None
        if not isinstance(value, int | Fraction) or isinstance(value, bool):
            return False
        if unrestricted or domain == "action":
            return unrestricted or value in (actions or ())
        return value.denominator == 1 and (domain == "integer" or 0 <= value < players)

    if variable.domain != "function":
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
