"""The values of a parameter at which something in a claim changes sign.

The claim is read at four values of the parameter, on a sample of the other variables. Wherever the
gap in a comparison turns out to be at most quadratic, its roots and its vertex are boundaries. So
are those of a divisor, of a power's base, of the argument of `abs`, `sqrt` or `log`, and of the
rational factor in an irrational product.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import isqrt

import numpy as np

from ...numeric.claims import numbers, tables
from ...numeric.claims.layout import BATCH, TooWideError
from ...numeric.claims.logic import Value
from ...numeric.claims.numbers import Exact, Number
from ...numeric.claims.scope import OutOfEffortError
from ...numeric.claims.structure import COMPARISONS
from ...numeric.claims.tables import Table
from ...symbolic.language.tree import Node
from .problem import Problem

_PROBES = (1, 2, 3, 4)
_GAPS_READ = 48
_MOST = 24
_EFFORT = 30_000_000
_WATCHED_OPERAND = {"div": 1, "mod": 1, "abs": 0, "sqrt": 0, "log": 0, "pow": 0}


def boundaries(
    problem: Problem, players: int, name: str, others: Sequence[Table]
) -> list[Fraction]:
    """The most telling first: those of the parts that read fewest variables, and the commonest."""
    found: list[tuple[int, list[Fraction]]] = []
    laid = tables.on_axes(others)
    while len(laid[0]) > 1:  # The parameter needs an axis to itself.
        laid = tables.on_axes([tables.side_by_side([t.thinned(1) for t in laid[:2]]), *laid[2:]])
    probe = Table({name: tables.column_of([[x] for x in _PROBES])}, np.zeros((2, 4)), False)

    def listen(node: Node, operands: list[Value], _: Value | None) -> None:
        for gap in _gaps(node, [each.data for each in operands]) if name in node.free else ():
            if isinstance(gap, Exact) and gap.numerator.shape[-BATCH] == len(_PROBES):
                found.append((len(node.free), _roots(gap)))

    values = {**tables.laid_out(laid), **probe.laid(0)}
    scope = problem.run(players, listener=listen, allowance=_EFFORT).scope(values)
    for condition in problem.conditions[::-1]:
        for part in _parts(condition, name):
            with suppress(TooWideError, OutOfEffortError):
                scope.truth(part)
    ranked = [(rank + 2 * reads, root) for reads, roots in found for rank, root in enumerate(roots)]
    return list(dict.fromkeys(root for _, root in sorted(ranked, key=lambda pair: pair[0])))[:_MOST]


def _gaps(node: Node, operands: list[Number]) -> list[Number]:
    """The numbers whose sign matters to an operation."""
    if node.op in (*COMPARISONS, "greatest", "least"):
        return [numbers.subtract(operands[0], operands[-1])]
    if node.op in ("mul", "div") and not all(isinstance(x, Exact) for x in operands):
        return operands
    return [operands[_WATCHED_OPERAND[node.op]]] if node.op in _WATCHED_OPERAND else []


def _parts(condition: Node, name: str) -> Iterator[Node]:
    """The conditions that read the parameter, without the laziness that could hide some."""
    if condition.op in ("and", "or", "not", "implies", "if"):
        for part in condition.args:
            yield from _parts(part, name)
    elif name in condition.free:
        yield condition


def _roots(gap: Exact) -> list[Fraction]:
    rows = np.moveaxis(gap.numerator, -BATCH, -1).reshape(-1, len(_PROBES))
    rows = rows[(rows[:, :1] != rows[:, 1:]).any(1)]
    shapes = Counter(map(tuple, rows[:: 1 + len(rows) // 1500 | 1].tolist()))
    roots: Counter[Fraction] = Counter()
    for values, count in shapes.most_common(_GAPS_READ):
        for root in _quadratic_roots(*map(int, values)):
            roots[root] += count
    return [root for root, _ in roots.most_common()]


def _quadratic_roots(first: int, second: int, third: int, fourth: int) -> list[Fraction]:
    """Of the polynomial with these values at 1, 2, 3 and 4. An irrational root comes rounded."""
    a = third - 2 * second + first
    if a != fourth - 2 * third + second:
        return []
    b = 2 * (second - first) - 3 * a
    c = 2 * first - a - b
    if a == 0:
        return [Fraction(-c, b)] if b else []
    vertex, discriminant = Fraction(-b, 2 * a), b * b - 4 * a * c
    if discriminant <= 0:
        return [vertex]
    if isqrt(discriminant) ** 2 == discriminant:
        reach = Fraction(isqrt(discriminant), 2 * a)
        return [vertex - reach, vertex + reach, vertex]
    reach = Fraction(isqrt(discriminant << 40), 2 * a << 20)
    return [vertex, *(x.limit_denominator(16) for x in (vertex - reach, vertex + reach))]
