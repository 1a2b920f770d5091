"""Moves that pick an extreme player or profile, or an edge across a split."""

import itertools
from collections.abc import Iterator

from ....symbolic.algebra.functions import array, at
from ....symbolic.algebra.logic import conjuncts, negation, same
from ....symbolic.algebra.potential import candidate_potential
from ....symbolic.algebra.terms import (
    ZERO,
    Atom,
    Poly,
    UnsupportedError,
    add,
    opened,
    remembered,
    substitute,
    term,
)
from ..branch import Branch, Move
from ..lemmas.graphs import component, connected_degrees, crossing_edge, tree_is_bipartite
from ..lemmas.quantifiers import maximiser
from ..lemmas.sums import bounds
from .gathering import FIRST, players_in


def connectivity(branch: Branch) -> Iterator[Move]:
    for fact in branch.facts:
        if negation(fact).op == "connected":
            yield Move(component, negation(fact).args, (fact,), 1)
        if fact.op == "connected":
            yield Move(connected_degrees, fact.args, (fact,), 1, True)
            yield Move(tree_is_bipartite, fact.args, (fact,), 4)
            for vector in (vector for vector in branch.vectors if vector.kind):
                yield Move(crossing_edge, (*fact.args, vector), (fact, vector), 2)
            # A maximum principle: some extreme player has a neighbour who is not one.
            for extreme in branch.universals():
                for level in _level_sets(extreme):
                    yield Move(crossing_edge, (*fact.args, level), (fact, extreme), 1)


@remembered
def _level_sets(universal: Atom) -> list[Atom]:
    """For `all k: f(k) <= f(p)`, the players who attain the bound."""
    variables, body = opened(universal)
    if [v.kind for v in variables] != ["player"] or negation(body).op != "positive":
        return []
    excess = negation(body).args[0]
    named = players_in(universal)
    extreme = any(not substitute(excess, {variables[0]: player}) for player in named)
    return [array(variables, same(excess, ZERO))] * extreme


def maximisers(branch: Branch) -> Iterator[Move]:
    for universal in branch.universals():
        for args in _objectives(universal):
            yield Move(maximiser, args, (universal,), 1)
    reals = [v for v in branch.vectors if v.kind == "vector" and not v.data.witness_of]
    # An extreme entry is of most use against a sum over neighbours.
    local = {
        v for a in branch.of_kind("sum") if "player" in {v.kind for v in a.free} for v in a.free
    }
    for pair in itertools.chain(*(itertools.combinations(reals, size) for size in (1, 2))):
        entries = at(pair[0], FIRST.value) - add(at(other, FIRST.value) for other in pair[1:])
        for sign in (1, -1):
            yield Move(
                maximiser, (FIRST, entries * sign), pair, 2 if {*pair} == local & {*reals} else 4
            )


@remembered
def _objectives(universal: Atom) -> list[tuple[Atom, Poly]]:
    """For `no x is such that all y ...`: functions of x whose maximiser may be such an x."""
    variables, body = opened(universal)
    if len(variables) > 1 or variables[0].kind not in ("player", "profile"):
        return []
    found = []
    for inner in (part for part in conjuncts(negation(body)) if part.op == "all"):
        others, condition = opened(inner, *variables)
        for bound in itertools.islice(bounds(condition), 2):
            if variables[0].kind == "profile" and [v.kind for v in others] == ["player"]:
                try:
                    found.append(candidate_potential(bound.poly, others[0], variables[0]))
                except UnsupportedError:
                    continue
            else:
                found.append(
                    Poly({m: c for m, c in bound.poly.items if term(m).inside.isdisjoint(others)})
                )
    return [(variables[0], objective) for objective in dict.fromkeys(found)]
