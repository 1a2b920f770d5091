"""Moves that rearrange or evaluate a sum over the profiles."""

import itertools
from collections.abc import Iterator

from ....symbolic.normal_form.expectations import DRAWER
from ....symbolic.normal_form.patterns import is_pattern
from ....symbolic.normal_form.terms import ONE, Atom, Poly, remembered, substitute, term, without
from ...kernel.rules.products import drawn_afresh, factorwise, product_as_sum, total_chance
from ...kernel.rules.profiles import independent, mirror_image, mirrored, over_own_actions, redrawn
from ...kernel.rules.sums import positive_terms, termwise
from ..branch import Branch, Move
from ..proposals import source
from .single_sum import FIRST, MAX_NAMED, gatherings, indices_for, players_in, with_rest


@source(0)
def partition_functions(branch: Branch) -> Iterator[Move]:
    """A sum of weights is positive, though its normal form may have terms of each sign."""
    for factor in branch.of_kind("inverse"):
        for variables, summand, rest in gatherings(factor.args[0])[:1]:
            if not rest and variables[0].kind == "profile":
                yield Move(positive_terms, (*variables, summand), (factor,), 0, True)


@source(2)
def profile_sums(branch: Branch) -> Iterator[Move]:
    sums = [factor for factor in branch.of_kind("sum") if not is_pattern(factor)]
    for factor in sums:
        [profile], summand, _ = gatherings(factor.value)[0]
        listed = profile.data.domain.actions
        if listed and _is_symmetric(profile, summand):
            yield Move(mirrored, (profile, summand), (factor,), 2, True)
        for args in _product_weights(profile, summand) if listed else ():
            yield Move(independent, args, (factor,), 2, True)
        for player in players_in(*sums)[:MAX_NAMED]:
            if player.atoms[0] not in factor.free:
                yield Move(redrawn, (profile, summand, player), (factor, player), 3, True)
    for fact, poly in branch.bounds():
        for way in gatherings(poly)[:1] if branch.depth[fact] == 0 else ():
            for player in players_in(poly)[:1] if way.variables[0].kind == "profile" else ():
                # Terms that differ in one player's action are looked at together.
                args = way.variables[0], way.summand, player
                yield Move(redrawn, args, (fact,), 3, True)
                yield Move(termwise, (way.variables, over_own_actions(*args)), (fact,), 3, True)


@source(0)
def products(branch: Branch) -> Iterator[Move]:
    found = branch.of_kind("prod")
    for factor in found:
        index, body = _factor_of(factor)
        yield Move(factorwise, (index, body, body), (factor,), 0)
        yield Move(factorwise, (index, body, ONE), (factor,), 2)
        yield Move(factorwise, (index, ONE, body), (factor,), 2)
        yield Move(product_as_sum, (index, body), (factor,), 3)
    for pair in itertools.permutations(found, 2):
        (index, smaller), (other, larger) = map(_factor_of, pair)
        if index is other:
            yield Move(factorwise, (index, smaller, larger), pair, 2)
    sums = [factor for factor in branch.of_kind("sum") if not is_pattern(factor)]
    for factor in sums:
        [profile], summand, _ = gatherings(factor.value)[0]
        for weight in (a for a in summand.atoms if a.op == "prod"):
            law, value = (profile, *_factor_of(weight)), summand.powers_of(weight).get(1, ONE)
            yield Move(total_chance, law, (factor,), 0)
            for player in players_in(*sums)[:MAX_NAMED] if value != ONE else ():
                yield Move(drawn_afresh, (*law, value, player), (factor, player), 2)


@remembered
def _factor_of(factor: Atom) -> tuple[Atom, Poly]:
    [index] = indices_for(factor)
    return index, substitute(factor.args[0], {factor.bound[0]: index.value})


@remembered
def _is_symmetric(profile: Atom, summand: Poly) -> bool:
    """Whether the mirror image of a sum has the same weights."""
    image = substitute(summand, {profile: mirror_image(profile)})
    return all(factor in image.atoms for factor in summand.atoms if factor.op in ("exp", "holds"))


@remembered
def _product_weights(profile: Atom, summand: Poly) -> list[tuple[Atom, Poly, Poly]]:
    """Each player's share of the summand's exponent, with the summand's other factors."""
    return [
        (
            profile,
            substitute(with_rest(way), {FIRST: DRAWER.value}),
            term(without(monomial, weight)),
        )
        for monomial in summand.terms
        for weight, _ in monomial
        if weight.op == "exp"
        for way in gatherings(weight.args[0])
        if way.variables == (FIRST,)
    ]
