"""Normal forms regrouped for reading: in edges, degrees and triangles, with factored coefficients.

The atoms made here (`size`, `triangles`, `deg`, and sums over `players`, `neighbours` or `edges`)
only print.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from .factors import denominator_power, factors
from .functions import adjacent, interpolated
from .indicators import folded
from .patterns import is_pattern
from .sums import total
from .terms import (
    ONE,
    PLAYER,
    Atom,
    Monomial,
    N,
    Poly,
    add,
    atom,
    builds,
    fresh,
    linearly,
    product,
    remembered,
    renaming,
    substitute,
    term,
    without,
)

_PRINT_ONLY = ("size", "triangles", "deg", "players", "neighbours", "edges")
_MAX_FOLDED = 40


class Group(NamedTuple):
    """One printed term: a rational times some powers."""

    scale: Fraction
    powers: tuple[tuple[Poly, int], ...]


@remembered
def groups(poly: Poly) -> list[Group]:
    """The terms of a polynomial, collected by all but their scalar parameters."""
    by_structure: dict[Monomial, list[Poly]] = {}
    for monomial, c in linearly(_in_graph_terms, _in_actions(poly)).items:
        scalars = [a for a, _ in monomial if is_coefficient(a.value)]
        rest = without(monomial, *scalars)
        by_structure.setdefault(rest, []).append(term(without(monomial, *dict(rest))) * c)
    found = []
    for rest in sorted(by_structure, key=lambda m: sum(len(a.inside) * n for a, n in m)):
        coefficient = add(by_structure[rest])
        below = denominator_power(coefficient)
        scale, parts = factors(coefficient * N**below)
        powers = []
        for part, n in parts:
            # 1/4 - theta/N reads better than (N - 4*theta)/N.
            if below >= n and len(part.terms) > 1 and N.items[0][0] in part.terms:
                part, below = part * term([(N.atoms[0], -1)]), below - n
            unit = part.content * (-1 if in_reading_order(part)[0][1] < 0 else 1)
            scale *= unit**n
            powers += [(part * (1 / unit), n)] if not part.is_constant else []
        powers += [(N, -below)] if below else []
        found.append(Group(scale, (*powers, *((a.value, n) for a, n in rest))))
    return found


def is_coefficient(poly: Poly) -> bool:
    """Whether only N, parameters and the like of a payoff matrix's entries occur."""
    return all(
        factor.op == "N"
        or factor.kind in ("real", "integer")
        or (
            factor.op == "apply" and all(isinstance(x, Poly) and x.is_constant for x in factor.args)
        )
        for factor in poly.atoms
    )


def in_reading_order(poly: Poly) -> list[tuple[Monomial, int | Fraction]]:
    return sorted(poly.items, key=lambda item: (not _is_headline(item[0]), item[1] < 0))


def _is_headline(monomial: Monomial) -> bool:
    return not without(monomial, *N.atoms)


def _in_actions(poly: Poly) -> Poly:
    """The polynomial in the actions themselves, unless their indicators take fewer terms."""
    changes = {
        variable: interpolated(variable)
        for variable in poly.free
        if variable.data.domain.actions not in ((), (0, 1))
    }
    if any(part.op in _PRINT_ONLY or len(part.bound) > 3 for part in poly.inside):
        return poly
    other = substitute(poly, changes)
    if all(len(variable.data.domain.actions) == 2 for variable in changes):
        return other
    return min(
        (other, folded(poly)) if len(poly.terms) <= _MAX_FOLDED else (other, poly), key=_length
    )


def _length(poly: Poly) -> int:
    inner = (arg for part in poly.inside for arg in part.args if isinstance(arg, Poly))
    return len(poly.terms) + sum(len(arg.terms) - 1 for arg in inner)


def _in_graph_terms(monomial: Monomial) -> Poly:
    return product(_read(a) ** n if is_pattern(a) else term([(a, n)]) for a, n in monomial)


@builds("deg")
def _degree(graph: Atom, player: Poly) -> Poly:
    return atom("deg", graph, player).value


def _read(pattern: Atom) -> Poly:
    i, j, k = indices = fresh([PLAYER] * 3, pattern)
    for graph in (part for part in pattern.free if part.kind in ("graph", "digraph")):
        ij, jk, ki = (adjacent(graph, u.value, v.value) for u, v in ((i, j), (j, k), (k, i)))
        if pattern.value == total([i, j], ij):
            return atom("size", graph).value * (2 if graph.kind == "graph" else 1)
        if graph.kind == "graph" and pattern.value == total(indices, ij * jk * ki):
            return atom("triangles", graph).value * 6
    return linearly(lambda m: _with_degrees(pattern.bound, m), pattern.args[0])


def _with_degrees(indices: Sequence[Atom], monomial: Monomial) -> Poly:
    """A pattern whose pendant edges are read as degrees."""
    variables, degrees = list(indices), ONE
    for leaf in (index for index in indices if index.kind == "player"):
        touching = [a for a, _ in monomial if leaf in a.inside]
        if len(touching) != 1 or touching[0].op != "adj" or leaf in degrees.inside:
            continue
        graph, tail, head = touching[0].args
        if graph.kind == "graph" and tail == leaf.value:
            tail, head = head, tail
        if head == leaf.value and leaf not in tail.inside:
            degrees *= _degree(graph, tail)
            monomial = without(monomial, *touching)
            variables.remove(leaf)
    body, ends = term(monomial) * degrees, {variable.value for variable in variables}
    for link in (a for a in body.atoms if a.op == "adj" and len(variables) == 1):
        graph, tail, head = link.args
        if graph.kind == "graph" and tail in ends:
            tail, head = head, tail
        if head in ends and variables[0] not in tail.inside:
            summand = term(without(monomial, link)) * degrees
            return atom("neighbours", summand, graph, tail, bound=tuple(variables)).value
    for link in body.atoms if len(variables) == 2 else ():
        undirected = link.op == "adj" and link.args[0].kind == "graph"
        if undirected and {*link.args[1:]} == ends:
            summand = term(without(monomial, link)) * degrees
            summand += substitute(summand, renaming(variables, variables[::-1]))
            scale = summand.content
            edges = atom("edges", summand * (1 / scale), link.args[0], bound=tuple(variables))
            return edges.value * scale
    return atom("players", body, bound=tuple(variables)).value if variables else body
