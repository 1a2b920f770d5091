"""Sums over the profiles: in another order, and of weights that are a product over the players."""

from ....symbolic.normal_form.expectations import DRAWER, Law, expectation, is_polynomial
from ....symbolic.normal_form.functions import array, exp, inverse, log, plays, reads_only_players
from ....symbolic.normal_form.logic import conjunction, for_all, implication, positive, zero
from ....symbolic.normal_form.potential import any_action, everyone, switched
from ....symbolic.normal_form.sums import count, total
from ....symbolic.normal_form.terms import (
    PLAYER,
    Atom,
    Poly,
    add,
    constant,
    fresh,
    product,
    remembered,
    substitute,
)
from .registry import Variable, require, rule


def mirror_image(profile: Atom) -> Atom:
    """Each action is swapped with the one in its place from the other end of the list."""
    actions, [k] = sorted(profile.data.domain.actions), fresh([PLAYER], profile)
    pairs = zip(actions, actions[::-1], strict=True)
    return array([k], add(plays(x, profile, k.value) * y for x, y in pairs))


@rule("relabelling", "By mirroring each profile")
def mirrored(profile: Variable, summand: Poly) -> Atom:
    require(profile.kind == "profile" and profile.data.domain.actions)
    return zero(total([profile], summand - substitute(summand, {profile: mirror_image(profile)})))


@rule("relabelling", "By summing over the actions of {player} first")
def redrawn(profile: Variable, summand: Poly, player: Poly) -> Atom:
    """Setting one player to each action in turn passes through every profile equally often."""
    require(profile.kind == "profile" and player.is_player)
    each = over_own_actions(profile, summand, player)
    return zero(total([profile], summand * count(any_action(profile)[0]) - each))


@remembered
def over_own_actions(profile: Atom, summand: Poly, player: Poly) -> Poly:
    variable, action = any_action(profile, summand, player)
    return total([variable], substitute(summand, {profile: switched(profile, player, action)}))


@rule("independence", "The weights are a product, so the actions are independent")
def independent(profile: Variable, exponent: Poly, value: Poly) -> Atom:
    """Weights exp(sum over players of an exponent), in which each player DRAWER reads only their
    own action, are those of independent draws."""
    require(profile.kind == "profile" and DRAWER not in value.inside)
    require(
        profile.data.domain.actions
        and is_polynomial(profile, value)
        and reads_only_players(value, profile)
    )
    actions = profile.data.domain.actions
    own = [substitute(exponent, {profile: everyone(constant(x))}) for x in actions]
    marks = (plays(x, profile, DRAWER.value) for x in actions)
    require(exponent == add(mark * part for mark, part in zip(marks, own, strict=True)))
    weights, conditions = zip(*map(_without_logarithms, own), strict=True)
    mass = add(weights)
    law = Law(profile, tuple(weight * inverse(mass) for weight in weights))
    whole = total([profile], exp(total([DRAWER], exponent)) * value)
    factorised = exp(total([DRAWER], log(mass))) * expectation(law, value)
    return implication(for_all([DRAWER], conjunction(*conditions)), zero(whole - factorised))


def _without_logarithms(exponent: Poly) -> tuple[Poly, Atom]:
    """The exponential, with exp(log x) as x, and the condition under which that is right."""
    slopes = {a: exponent.terms.get(((a, 1),), 0) for a in exponent.atoms if a.op == "log"}
    counts = {a: int(slope) for a, slope in slopes.items() if slope in (1, -1)}
    powers = (a.args[0] if n > 0 else inverse(a.args[0]) for a, n in counts.items())
    value = product(powers) * exp(exponent - add(a.value * n for a, n in counts.items()))
    return value, conjunction(*(positive(a.args[0]) for a in counts))
