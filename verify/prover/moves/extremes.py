"""Moves that pick an extreme player or profile, or an edge across a split."""

import itertools
from collections.abc import Iterator
from contextlib import suppress

from ....symbolic.language.tree import Statement
from ....symbolic.normal_form.failures import UnsupportedError
from ....symbolic.normal_form.functions import at
from ....symbolic.normal_form.logic import conjuncts, negation
from ....symbolic.normal_form.potential import candidate_potential, defect
from ....symbolic.normal_form.terms import (
    ONE,
    Atom,
    Poly,
    add,
    constant,
    opened,
    rank_of,
    remembered,
    term,
)
from ....symbolic.normal_form.translation import Translation
from ...kernel.rules.graphs import (
    component,
    connected_degrees,
    crossing_edge,
    frontier,
    tree_is_bipartite,
)
from ...kernel.rules.quantifiers import maximiser
from ...kernel.rules.sums import bounds
from ..branch import Branch, Move
from ..proposals import opening, source
from .single_sum import FIRST, players_in


@source(1)
def connectivity(branch: Branch) -> Iterator[Move]:
    for fact in branch.facts:
        if negation(fact).op == "connected":
            yield Move(component, negation(fact).args, (fact,), 1)
        if fact.op == "connected":
            yield Move(connected_degrees, fact.args, (fact,), 1, True)
            yield Move(tree_is_bipartite, fact.args, (fact,), 4)
            for vector in (vector for vector in branch.vectors if vector.kind):
                yield Move(crossing_edge, (*fact.args, vector), (fact, vector), 2)
            for vector in _local(branch):
                for sign in (1, -1):
                    yield Move(frontier, (*fact.args, vector, sign), (fact, vector), 1)


def _local(branch: Branch) -> list[Atom]:
    """The claim's real vectors that are summed over one player's neighbours.

    An extreme entry is of most use against such a sum."""
    sums = (factor for factor in branch.of_kind("sum") if players_in(factor))
    summed = frozenset().union(*(factor.free for factor in sums))
    return [vector for vector in _reals(branch) if vector in summed]


def _reals(branch: Branch) -> list[Atom]:
    return [v for v in branch.vectors if v.kind == "vector" and not v.data.witness_of]


@source(1)
def maximisers(branch: Branch) -> Iterator[Move]:
    for universal in branch.universals():
        for args in _objectives(universal):
            yield Move(maximiser, args, (universal,), 1)
    reals, local = _reals(branch), {*_local(branch)}
    for pair in itertools.chain(*(itertools.combinations(reals, size) for size in (1, 2))):
        entries = at(pair[0], FIRST.value) - add(at(other, FIRST.value) for other in pair[1:])
        for sign in (1, -1):
            yield Move(maximiser, (FIRST, entries * sign), pair, 1 if {*pair} == local else 4)


@opening
def potential_maximisers(statement: Statement, translation: Translation) -> Iterator[Move]:
    """Where a claim speaks of some equilibrium, a maximiser of the potential is one.

    This reads the tree, since the normal form keeps only the differences of a payoff."""
    for search in (node for node in statement.says.walk() if node.op == "any"):
        profiles = [variable for variable in search.bound if variable.domain == "profile"]
        for test in search.walk() if profiles else ():
            kinds = [variable.domain for variable in test.bound]
            if test.op == "all" and test.args[0].op == "le" and kinds == ["player", "action"]:
                player, profile = map(translation.symbol, (test.bound[0], profiles[0]))
                payoff = translation.value(test.args[0].args[1])
                listed = profile.data.domain.actions and all(
                    x.op != "apply" for x in payoff.inside if profile in x.free
                )
                for potential in potentials(payoff, player, profile)[:1] if listed else ():
                    yield Move(maximiser, (profile, potential), (), 1)


def potentials(payoff: Poly, player: Atom, profile: Atom) -> list[Poly]:
    """Candidates for a potential, plain or weighted by one of the vectors, the exact ones first."""
    found: dict[Poly, bool] = {}
    first = constant((*profile.data.domain.actions, 0)[0])
    vectors = sorted((part for part in payoff.free if "vector" in part.kind), key=rank_of)
    for weight in (ONE, *(at(vector, player.value) for vector in vectors)):
        with suppress(UnsupportedError):
            potential = candidate_potential(payoff * weight, player, profile)
            found[potential] = bool(defect(payoff * weight, potential, player, profile, first))
    return sorted(found, key=found.__getitem__)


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
                with suppress(UnsupportedError):
                    found.append(candidate_potential(bound.poly, others[0], variables[0]))
            else:
                found.append(
                    Poly({m: c for m, c in bound.poly.items if term(m).inside.isdisjoint(others)})
                )
    return [(variables[0], objective) for objective in dict.fromkeys(found)]
