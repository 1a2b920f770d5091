"""Moves that rearrange or evaluate a sum over the profiles."""

from collections.abc import Iterator

from ....symbolic.normal_form.expectations import DRAWER
from ....symbolic.normal_form.patterns import is_pattern
from ....symbolic.normal_form.terms import Atom, Poly, remembered, substitute, term, without
from ...kernel.rules.profiles import independent, mirror_image, mirrored, over_own_actions, redrawn
from ...kernel.rules.sums import termwise
from ..branch import Branch, Move
from ..proposals import source
from .single_sum import FIRST, MAX_NAMED, gatherings, players_in, with_rest


@source(2)
def profile_sums(branch: Branch) -> Iterator[Move]:
    sums = [factor for factor in branch.of_kind("sum") if not is_pattern(factor)]
    for factor in sums:
        [profile], summand, _ = gatherings(factor.value)[0]
        if _is_symmetric(profile, summand):
            yield Move(mirrored, (profile, summand), (factor,), 2, True)
        for args in _product_weights(profile, summand):
            yield Move(independent, args, (factor,), 2, True)
        for player in players_in(*sums)[:MAX_NAMED]:
            if player.atoms[0] not in factor.free:
                yield Move(redrawn, (profile, summand, player), (factor, player), 3, True)
    for fact, poly in branch.bounds():
        for way in gatherings(poly)[:1] if branch.depth[fact] == 0 else ():
            for player in players_in(poly)[:1] if way.variables[0].kind == "profile" else ():
                # Terms that differ in one player's action are looked at together.
                args = way.variables[0], way.summand, player
                yield Move(redrawn, args, (fact,), 2, True)
                yield Move(termwise, (way.variables, over_own_actions(*args)), (fact,), 2, True)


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
