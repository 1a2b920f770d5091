"""Random values for a statement's variables. They are small, so that zeros and ties occur."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from random import Random
from typing import Any

from ..language.actions import AnyFinite, Interval
from ..language.tree import Statement, Variable
from .values import FunctionTable, Graph

_NUMBERS = (0, 1, -1, 2, 3, -2, Fraction(1, 2), Fraction(-1, 3), Fraction(3, 2), 5)
_ENTRIES = {"vector": "real", "integer-vector": "integer", "profile": "action", "matrix": "vector"}
_TABLE_ROWS = 40


def random_action(actions: Sequence[Any] | Interval | None, rng: Random) -> Any:
    if not isinstance(actions, Interval):
        return rng.choice(actions or _NUMBERS)
    low = actions.low if actions.low is not None else (actions.high or 0) - 4
    high = actions.high if actions.high is not None else low + 4
    grid = (low + (high - low) * Fraction(k, 8) for k in range(9))
    return rng.choice([x for x in grid if x in actions])


def random_chances[T](outcomes: Iterable[T], rng: Random) -> dict[T, Fraction]:
    listed = list(outcomes)
    draws = Counter(rng.choice(listed) for _ in range(rng.randint(1, 12)))
    return {outcome: Fraction(draws[outcome], draws.total()) for outcome in listed}


def random_point(
    statement: Statement, players: int, rng: Random, max_size: int = 3
) -> dict[str, Any]:
    """A value of its sort for each variable. The assumptions need not hold there."""
    sizes = {"N": players} | {name: rng.randint(1, max_size) for name in statement.sizes}
    actions: Any = statement.actions
    actions = range(sizes["actions"]) if isinstance(actions, AnyFinite) else actions
    assumed = (node for condition in statement.given for node in condition.walk())
    numbers = [*_NUMBERS, *sorted({node.value for node in assumed if node.op == "number"})]

    def value(domain: str) -> Any:
        match domain:
            case "real":
                return rng.choice(numbers)
            case "integer":
                return rng.choice([x for x in numbers if x.denominator == 1])
            case "action":
                return random_action(actions, rng)
            case "set":
                return frozenset(k for k in range(players) if rng.randint(0, 1))
            case "graph" | "digraph":
                directed, density = domain == "digraph", rng.randint(1, 4)
                choose: Any = itertools.permutations if directed else itertools.combinations
                pairs = (p for p in choose(range(players), 2) if rng.randint(0, 4) > 4 - density)
                return Graph(players, frozenset(pairs), directed)
        if domain not in _ENTRIES:
            return rng.randrange(sizes[statement.indices.get(domain, "N")])
        rows = tuple(value(_ENTRIES[domain]) for _ in range(players))
        if domain != "matrix" or rng.randint(0, 1):
            return rows
        return tuple(
            tuple(rows[min(i, j)][max(i, j)] for j in range(players)) for i in range(players)
        )

    def function(variable: Variable) -> FunctionTable:
        if variable.domain == "distribution":
            chances = random_chances(itertools.product(actions, repeat=players), rng)
            return FunctionTable(tuple(((a,), p) for a, p in chances.items() if p))
        if variable.domain == "mixed":
            each = [random_chances(actions, rng) for _ in range(players)]
            return FunctionTable(tuple(((i, x), p[x]) for i, p in enumerate(each) for x in p))
        table, mirrored = {}, len(set(variable.parameters)) == 1 and rng.randint(0, 1)
        for _ in range(rng.randint(0, 1) * _TABLE_ROWS + rng.randint(0, 3)):
            point = tuple(map(value, variable.parameters))
            table[point] = table[point[::-1] if mirrored else point] = value("real")
        return FunctionTable(tuple(table.items()), value("real"))

    variables = statement.variables.items()
    return sizes | {x: function(v) if v.parameters else value(v.domain) for x, v in variables}
