"""Witnesses to and from JSON data. Exact numbers are integers, or strings such as "13/4"."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ...errors import InputError
from ...symbolic.exact.values import Algebraic, Assignment, FunctionTable, Graph, Value
from ...symbolic.language.limits import MAX_DIGITS
from ...symbolic.language.numbers import rational
from ...symbolic.language.tree import Statement, Variable
lazy from ...numeric.graphs.listing.graph6 import to_graph6

_GRAPH6_NODES = 5_000
_FRACTION = re.compile(r"(-?[0-9]{1,100000})(?:/([1-9][0-9]{0,100000}))?")


def _graph6(graph: Graph) -> str | None:
    fits = not graph.directed and graph.nodes <= _GRAPH6_NODES
    return to_graph6(graph.nodes, sorted(graph.edges)) if fits else None


def _encoded(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_encoded(entry) for entry in value]
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, Graph):
        name = {"directed": True} if value.directed else {"graph6": _graph6(value)}
        return {"edges": _encoded(tuple(sorted(value.edges))), **name}
    if isinstance(value, FunctionTable):
        return {"table": _encoded(value.table), "else": _encoded(value.default)}
    if isinstance(value, Algebraic):
        return {"poly": _encoded(value.poly), "between": _encoded((value.low, value.high))}
    # Decimal writes and reads digits past the length at which `int` refuses to.
    top, bottom = (str(Decimal(int(part))) for part in (value.numerator, value.denominator))
    if bottom != "1":
        return f"{top}/{bottom}"
    return int(value) if len(top) <= MAX_DIGITS else top


def encode(assignment: Assignment) -> dict[str, Any]:
    return {name: _encoded(value) for name, value in assignment.items()}


def _rational(data: Any) -> int | Fraction:
    if isinstance(data, bool) or not isinstance(data, int | str):
        raise InputError(f"{data!r} is not an exact number")
    if isinstance(data, str) and (parts := _FRACTION.fullmatch(data)):
        data = Fraction(int(Decimal(parts[1])), int(Decimal(parts[2] or 1)))
    number = rational(data) if isinstance(data, str) else data
    return int(number) if number.denominator == 1 else number


def _integer(data: Any) -> int:
    if not isinstance(number := _rational(data), int):
        raise InputError(f"{data!r} is not an integer")
    return number


def _decoded(data: Any, variable: Variable, players: int) -> Any:
    if variable.parameters:

        def point(arguments: Any) -> tuple[Value, ...]:
            pairs = zip(arguments, variable.parameters, strict=True)
            return tuple(_decoded(x, Variable(domain), players) for x, domain in pairs)

        rows = tuple((point(x), _decoded(y, Variable("real"), players)) for x, y in data["table"])
        return FunctionTable(rows, _decoded(data["else"], Variable("real"), players))  # pyright: ignore[reportArgumentType]
    if variable.domain in ("graph", "digraph"):
        edges = frozenset((_integer(i), _integer(j)) for i, j in data["edges"])
        graph = Graph(players, edges, variable.domain == "digraph")
        if "graph6" in data and data["graph6"] != _graph6(graph):
            raise InputError("its edges and its graph6 are different graphs")
        return graph
    if variable.domain == "set":
        if not isinstance(data, list) or len(members := frozenset(map(_integer, data))) < len(data):
            raise InputError(f"{data!r} is not a list of different players")
        return members
    if isinstance(data, list):
        return tuple(_decoded(entry, Variable("real"), players) for entry in data)
    if isinstance(data, dict):
        low, high = (Fraction(_rational(end)) for end in data["between"])
        return Algebraic(tuple(map(_integer, data["poly"])), low, high)
    return _rational(data)


def decode(data: Any, statement: Statement) -> Assignment:
    """The witness. Whether each value is of its sort is for the evaluator to say."""
    counted, variables = ["N", *statement.sizes], statement.variables
    try:
        counts = {name: _integer(data[name]) for name in counted}
        values = {name: _decoded(data[name], sort, counts["N"]) for name, sort in variables.items()}
    except InputError:
        raise
    except LookupError, TypeError, ValueError:
        names = ", ".join([*counted, *variables])
        raise InputError(f"it does not give a value to each of {names}") from None
    return {**counts, **values}
