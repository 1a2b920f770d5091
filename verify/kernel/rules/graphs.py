"""What it means for a graph to be connected."""

from ....symbolic.normal_form import functions
from ....symbolic.normal_form.functions import at
from ....symbolic.normal_form.logic import (
    conjunction,
    disjunction,
    exists,
    for_all,
    implication,
    negation,
    nonnegative,
    nonzero,
    positive,
    zero,
)
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import PLAYER, SUBSET, ZERO, Atom, N, Poly, fresh
from .registry import Array, Value, require, rule


def _links(graph: Atom, *avoid: Value) -> tuple[Atom, Atom, Poly]:
    """Two player variables, and the indicator of an edge between them in either direction."""
    i, j = fresh([PLAYER] * 2, graph, *avoid)
    out, back = functions.link(graph, i.value, j.value), functions.link(graph, j.value, i.value)
    return i, j, out + back - out * back


@rule("graphs", "By connectedness")
def connected_degrees(graph: Array) -> Atom:
    i, j, link = _links(graph)
    spare = total([i, j], link) - 2 * (N - 1)
    facts = (
        nonnegative(spare),
        for_all([i], implication(positive(N - 1), positive(total([j], link)))),
    )
    return implication(functions.connected(graph), conjunction(*facts))


@rule("graphs", "A tree is bipartite")
def tree_is_bipartite(graph: Array) -> Atom:
    i, j, link = _links(graph)
    tree = conjunction(functions.connected(graph), zero(total([i, j], link) - 2 * (N - 1)))
    return implication(tree, functions.bipartite(graph))


def _splits(graph: Atom, vector: Atom) -> tuple[Atom, Atom]:
    """That a vector is constant, and that some edge joins two different entries of it."""
    i, j, link = _links(graph, vector)
    differ = nonzero(at(vector, i.value) - at(vector, j.value))
    constant = for_all([i], zero(at(vector, i.value) - at(vector, ZERO)))
    return constant, exists([i, j], conjunction(positive(link), differ))


@rule("graphs", "By following the paths of a connected graph")
def crossing_edge(graph: Array, vector: Array) -> Atom:
    return implication(functions.connected(graph), disjunction(*_splits(graph, vector)))


@rule("graphs", "By connectedness, at the edge of the extreme entries of {vector}")
def frontier(graph: Array, vector: Array, sign: int) -> Atom:
    """Unless a vector is constant, some largest (or smallest) entry has a different neighbour."""
    require(sign in (1, -1))
    i, j, link = _links(graph, vector)
    lead = (at(vector, i.value) - at(vector, j.value)) * sign
    extreme, ahead = for_all([j], nonnegative(lead)), conjunction(positive(link), positive(lead))
    found = exists([i, j], conjunction(extreme, ahead))
    return implication(functions.connected(graph), disjunction(_splits(graph, vector)[0], found))


@rule("graphs", "A graph that is not connected has a split that no edge crosses")
def component(graph: Array) -> Atom:
    [side] = fresh([SUBSET], graph)
    cut_off = exists([side], negation(disjunction(*_splits(graph, side))))
    return disjunction(functions.connected(graph), cut_off)
