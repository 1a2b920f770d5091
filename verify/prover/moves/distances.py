"""Moves on shortest paths."""

import itertools
from collections.abc import Iterator

from ....symbolic.normal_form.functions import connected, link, reaches
from ....symbolic.normal_form.logic import (
    FALSE,
    TRUE,
    for_all,
    indicator,
    negation,
    nonnegative,
    same,
)
from ....symbolic.normal_form.patterns import is_pattern
from ....symbolic.normal_form.terms import (
    ONE,
    Atom,
    N,
    Poly,
    constant,
    opened,
    outer_parts,
    rank_of,
    remembered,
    substitute,
)
from ...kernel.rules.distances import (
    along_path,
    connected_by_paths,
    detour,
    is_subgraph,
    next_on_path,
    only_new_link,
    reach_and_links,
    short_distance,
    shortcut,
    triangle,
)
from ...kernel.rules.sums import summation, termwise
from ..branch import Branch, Move
from ..proposals import Have, Plan, planner, source
from .premises import use, with_premises
from .single_sum import FIRST, SECOND, players_in

_MAX_STOPS = 4


@source(0)
def lengths(branch: Branch) -> Iterator[Move]:
    found = branch.words("dist")
    for length in found:
        yield Move(short_distance, length.args, (length,), 0)
    for one, other in itertools.permutations(found, 2):
        (smaller, *ends), (larger, *others) = one.args, other.args
        if smaller is not larger and {*ends} == {*others} and _may_grow(smaller, larger):
            yield Move(shortcut, (smaller, larger, *ends), (one, other), 0)
            for new in _new_links(smaller, larger):
                yield Move(detour, (smaller, larger, *new, *ends), (one, other), 1)
    for fact in branch.facts:
        core = negation(fact) if fact.op == "not" else fact
        if core.op == "connected" and any(x.word == "dist" for f in branch.facts for x in f.inside):
            yield Move(connected_by_paths, core.args, (fact,), 0)


@remembered
def _may_grow(smaller: Atom, larger: Atom) -> bool:
    """Whether a graph may be a subgraph of another, which it is not plainly more than."""
    return is_subgraph(larger, smaller) is not TRUE and is_subgraph(smaller, larger) is not FALSE


@remembered
def _new_links(smaller: Atom, larger: Atom) -> list[tuple[Poly, Poly]]:
    pairs = itertools.combinations(players_in(smaller, larger), 2)
    return [pair for pair in pairs if only_new_link(smaller, larger, *pair) is TRUE][:1]


@source(1)
def paths(branch: Branch) -> Iterator[Move]:
    for length in branch.words("dist"):
        graph, start, end = length.args
        for middle in branch.players[:_MAX_STOPS]:
            if middle not in (start, end):
                cost = 1 if branch.depth[length] == 0 else 2
                yield Move(triangle, (graph, start, middle, end), (length, middle), cost)
        for first in (True, False):
            yield Move(next_on_path, (*length.args, first), (length,), 3)


@planner
def path_inductions(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    """Carries the goal from one end of a path to the other."""
    found = {part for formula in formulas for part in outer_parts(formula) if part.word == "dist"}
    for length in sorted(found, key=rank_of) if len({x.args[0] for x in found}) == 1 else ():
        graph, *ends = length.args
        for start, end in (ends, ends[::-1]):
            if end.is_player and end.atoms[0] in formulas[0].free - graph.free:
                statement = substitute(negation(formulas[0]), {end.atoms[0]: FIRST.value})
                if (
                    length not in formulas[0].inside
                    or substitute(statement, {FIRST: start}) is TRUE
                ):
                    yield with_premises(formulas, along_path, graph, start, end, FIRST, statement)


@planner
def two_steps(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    """Bounds a sum over distances by taking all who are not neighbours to be two steps away."""
    summed = (
        part for whole in filter(is_pattern, outer_parts(formulas[0])) for part in whole.inside
    )
    lengths = (part for part in sorted(summed, key=rank_of) if part.word == "dist")
    graphs = dict.fromkeys(length.args[0] for length in lengths)
    if len(graphs) > 1 and players_in(*graphs):
        return
    steps: list[Have | Move] = []
    for pattern in filter(is_pattern, outer_parts(formulas[0])):
        variables, body = opened(pattern)
        found = [a for a in outer_parts(body) if a.word == "dist"]
        if len(found) == 1 and all(v in found[0].free for v in variables):
            error = body - _within_two_steps(body, found[0])
            for sign in (1, -1) if error else ():
                steps += [Have(for_all(variables, nonnegative(-error * sign)), optional=True)]
                steps += [use(termwise, variables, error * sign)]
    for graph in (graph for graph in graphs if graph.free <= formulas[0].free):
        steps += _counts_of_reach(graph, connected(graph) in formulas)
    yield from [tuple(steps)] if steps else []


def _within_two_steps(body: Poly, length: Atom) -> Poly:
    graph, start, end = length.args
    near, test = indicator(reaches(graph, start, end)), reaches(graph, start, end)
    itself, linked = same(start, end), link(graph, start, end)
    at = [substitute(substitute(body, {test: TRUE}), {length: constant(k)}) for k in range(3)]
    if test not in body.inside:
        return itself * at[0] + linked * at[1] + (1 - itself - linked) * at[2]
    beyond = substitute(body, {length: N}) * (1 - near)
    return itself * at[0] + linked * at[1] + (near - itself - linked) * at[2] + beyond


def _counts_of_reach(graph: Atom, is_connected: bool) -> list[Move]:
    """Bounds on the number of pairs with a path."""
    [i], each = opened(reach_and_links(graph))
    near = reaches(graph, FIRST.value, SECOND.value)
    found = [use(reach_and_links, graph), use(summation, (i,), each, 0, ONE)]
    found += [use(termwise, (FIRST, SECOND), indicator(near) - 1)]
    everyone = [use(connected_by_paths, graph), use(termwise, (FIRST, SECOND), 1 - indicator(near))]
    return found + everyone * is_connected
