"""Shortest paths. A distance is N where there is no path, and any positive entry is an arc."""

from fractions import Fraction

from ....symbolic.normal_form.functions import (
    at,
    connected,
    distance,
    is_integer,
    is_symmetric,
    link,
    reaches,
)
from ....symbolic.normal_form.iteration import powers_of
from ....symbolic.normal_form.logic import (
    conjunction,
    disjunction,
    equivalence,
    exists,
    for_all,
    implication,
    indicator,
    nonnegative,
    positive,
    zero,
)
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import PLAYER, Atom, N, Poly, fresh, substitute
from .quantifiers import are_players
from .registry import Array, Formula, Variable, require, rule


def _arc(graph: Atom, tail: Poly, head: Poly) -> Atom:
    return positive(link(graph, tail, head))


@rule("distances", "By the meaning of distance")
def short_distance(graph: Array, source: Poly, target: Poly) -> Atom:
    """It is 0 to oneself and 1 to a neighbour, and a path needs an arc at each end."""
    [k] = fresh([PLAYER], graph, source, target)
    length, near = distance(graph, source, target), reaches(graph, source, target)
    out, into = total([k], link(graph, source, k.value)), total([k], link(graph, k.value, target))
    facts = (
        nonnegative(N - length),
        equivalence(zero(length), zero(source - target)),
        equivalence(conjunction(near, zero(length - 1)), _arc(graph, source, target)),
        implication(
            conjunction(near, positive(length)), conjunction(positive(out), positive(into))
        ),
    )
    return implication(are_players(source, target), conjunction(*facts))


@rule("distances", "By the triangle inequality through {middle}")
def triangle(graph: Array, source: Poly, middle: Poly, target: Poly) -> Atom:
    legs = (source, middle), (middle, target)
    slack = sum(distance(graph, *leg) for leg in legs) - distance(graph, source, target)
    joined = implication(
        conjunction(*(reaches(graph, *leg) for leg in legs)), reaches(graph, source, target)
    )
    return implication(are_players(source, middle, target), conjunction(nonnegative(slack), joined))


@rule("distances", "Take the first or last step of a shortest path from {source} to {target}")
def next_on_path(graph: Array, source: Poly, target: Poly, first: bool) -> Atom:
    [k] = fresh([PLAYER], graph, source, target)
    legs = (source, k.value), (k.value, target)
    step, rest = legs if first else legs[::-1]
    length = distance(graph, source, target)
    nearer = conjunction(_arc(graph, *step), zero(distance(graph, *rest) + 1 - length))
    apart = are_players(source, target), positive(length), reaches(graph, source, target)
    return implication(conjunction(*apart), exists([k], nearer))


@rule("distances", "By induction along a shortest path from {source} to {target}")
def along_path(
    graph: Array, source: Poly, target: Poly, player: Variable, statement: Formula
) -> Atom:
    require(player.kind == "player" and player not in graph.inside | source.inside)
    [k] = fresh([PLAYER], graph, source, statement, player)
    first, following, last = (substitute(statement, {player: x}) for x in (source, k.value, target))
    onward = zero(distance(graph, source, k.value) - distance(graph, source, player.value) - 1)
    step = conjunction(reaches(graph, source, k.value), _arc(graph, player.value, k.value), onward)
    kept = for_all([player, k], implication(conjunction(step, statement), following))
    there = are_players(source, target), reaches(graph, source, target)
    return implication(conjunction(*there, first, kept), last)


def _gained(smaller: Atom, larger: Atom, *avoid: Poly) -> tuple[Atom, Atom, Poly]:
    """Two player variables, and the indicator of an arc that only the larger graph has."""
    i, j = fresh([PLAYER] * 2, smaller, larger, *avoid)
    return i, j, link(larger, i.value, j.value) * (1 - link(smaller, i.value, j.value))


def is_subgraph(smaller: Atom, larger: Atom) -> Atom:
    i, j, lost = _gained(larger, smaller)
    return for_all([i, j], zero(lost))


@rule("distances", "More links make no distance longer")
def shortcut(smaller: Array, larger: Array, source: Poly, target: Poly) -> Atom:
    saved = distance(smaller, source, target) - distance(larger, source, target)
    return implication(is_subgraph(smaller, larger), nonnegative(saved))


def only_new_link(smaller: Atom, larger: Atom, tail: Poly, head: Poly) -> Atom:
    i, j, gained = _gained(smaller, larger, tail, head)
    for p, q in ((tail, head), (head, tail)):
        gained *= 1 - indicator(conjunction(zero(i.value - p), zero(j.value - q)))
    return for_all([i, j], zero(gained))


@rule("distances", "A shortest path uses the link between {tail} and {head} at most once")
def detour(
    smaller: Array, larger: Array, tail: Poly, head: Poly, source: Poly, target: Poly
) -> Atom:
    old = distance(smaller, source, target)
    through = (
        distance(smaller, source, p) + 1 + distance(smaller, q, target)
        for p, q in ((tail, head), (head, tail))
    )
    routes = (nonnegative(distance(larger, source, target) - x) for x in (old, *through))
    premise = are_players(tail, head, source, target), only_new_link(smaller, larger, tail, head)
    return implication(conjunction(*premise), disjunction(*routes))


@rule("distances", "Each further player within reach takes a further link")
def reach_and_links(graph: Array) -> Atom:
    i, j = fresh([PLAYER] * 2, graph)
    share = Fraction(1, 2 if is_symmetric(graph) else 1)
    links = total([i, j], link(graph, i.value, j.value)) * share
    reached = total([j], indicator(reaches(graph, i.value, j.value)))
    return for_all([i], nonnegative(links + 1 - reached))


@rule("distances", "The powers of a matrix count walks")
def first_walk(matrix: Array, steps: Poly, source: Poly, target: Poly) -> Atom:
    """With no negative entry, an entry of the powers is first positive at the distance."""
    i, j = fresh([PLAYER] * 2, matrix)
    length, near = distance(matrix, source, target), reaches(matrix, source, target)

    def walks(count: Poly) -> Poly:
        power = powers_of(matrix).after(count)
        assert isinstance(power, Atom)
        return at(power, source, target)

    facts = (
        nonnegative(walks(steps)),
        implication(positive(walks(steps)), conjunction(near, nonnegative(steps - length))),
        implication(near, positive(walks(length))),
    )
    signs = for_all([i, j], nonnegative(at(matrix, i.value, j.value)))
    premise = signs, are_players(source, target), is_integer(steps), nonnegative(steps)
    return implication(conjunction(*premise), conjunction(*facts))


@rule("distances", "A graph is connected when everyone reaches everyone")
def connected_by_paths(graph: Array) -> Atom:
    i, j = fresh([PLAYER] * 2, graph)
    everyone = for_all([i, j], reaches(graph, i.value, j.value))
    return (equivalence if is_symmetric(graph) else implication)(everyone, connected(graph))
