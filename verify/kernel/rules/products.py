"""Products over the players, and sums over the profiles with a product as their weight."""

from ....symbolic.normal_form.functions import at, reads_only_players
from ....symbolic.normal_form.logic import (
    conjunction,
    equivalence,
    for_all,
    implication,
    nonnegative,
    nonzero,
    zero,
)
from ....symbolic.normal_form.potential import any_action, everyone, switched
from ....symbolic.normal_form.spans import Span
from ....symbolic.normal_form.sums import product_over, total
from ....symbolic.normal_form.terms import ONE, Atom, Poly, substitute
from .registry import Variable, require, rule


@rule("products", "Factor by factor")
def factorwise(index: Variable, smaller: Poly, larger: Poly) -> Atom:
    low, high = (product_over([index], factor) for factor in (smaller, larger))
    ordered = for_all([index], conjunction(nonnegative(smaller), nonnegative(larger - smaller)))
    return conjunction(
        implication(ordered, conjunction(nonnegative(low), nonnegative(high - low))),
        implication(for_all([index], zero(larger - smaller)), zero(high - low)),
        equivalence(for_all([index], nonzero(smaller)), nonzero(low)),
    )


@rule("products", "A product is the exponential of a sum of logarithms")
def product_as_sum(index: Variable, factor: Poly) -> Atom:
    return zero(product_over([index], factor) - Span((index,)).product_by_logarithms(factor))


def _chances(profile: Atom, index: Atom, chance: Poly) -> tuple[Atom, Poly]:
    """That each player's chances sum to 1, and their product. A chance reads only the action of
    the player `index`."""
    require(profile.kind == "profile" and index.kind == "player")
    require(substitute(chance, {profile: everyone(at(profile, index.value))}) == chance)
    variable, action = any_action(profile, chance, index)
    whole = total([variable], substitute(chance, {profile: everyone(action)}))
    return for_all([index], zero(whole - ONE)), product_over([index], chance)


@rule("independence", "Each player's chances sum to 1, and so do those of the profiles")
def total_chance(profile: Variable, index: Variable, chance: Poly) -> Atom:
    normalised, weight = _chances(profile, index, chance)
    return implication(normalised, zero(total([profile], weight) - ONE))


@rule("independence", "By drawing the action of {player} afresh")
def drawn_afresh(
    profile: Variable, index: Variable, chance: Poly, value: Poly, player: Poly
) -> Atom:
    normalised, weight = _chances(profile, index, chance)
    require(player.is_player and reads_only_players(value, profile))
    variable, action = any_action(profile, chance, index, value, player)
    moved = {profile: switched(profile, player, action)}
    own = substitute(chance, {index: player, profile: everyone(action)})
    mean = total([variable], own * substitute(value, moved))
    return implication(normalised, zero(total([profile], weight * (value - mean))))
