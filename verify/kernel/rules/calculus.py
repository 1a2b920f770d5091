"""First-order conditions, the mean value theorem, and Brouwer's fixed points."""

from fractions import Fraction

from ....symbolic.normal_form.calculus import continuous, derivative, smooth
from ....symbolic.normal_form.functions import at, reads_only_players
from ....symbolic.normal_form.logic import (
    conjunction,
    conjuncts,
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
from ....symbolic.normal_form.terms import PLAYER, Atom, Poly, fresh, substitute
from .registry import Array, Formula, Variable, Variables, require, rule


@rule("first-order", "By the first-order conditions at {point}")
def first_order(others: Variables, unknown: Variable, fact: Formula, point: Poly) -> Atom:
    """What holds for all real numbers holds just right of a point and just left of it.

    For "no allowed action pays more", this gives the Kuhn-Tucker conditions."""
    require(unknown.kind == "real" and unknown not in (*point.inside, *others))
    failure = conjuncts(negation(fact))
    sides = (conjunction(*(_just_beside(part, unknown, s) for part in failure)) for s in (1, -1))
    nearby = substitute(negation(disjunction(*sides)), {unknown: point})
    return implication(for_all([*others, unknown], fact), for_all(others, nearby))


def _just_beside(comparison: Atom, unknown: Atom, side: int) -> Atom:
    """Enough for a comparison to hold when the unknown moves a little to one side."""
    if unknown not in comparison.inside:
        return comparison
    core = negation(comparison) if comparison.op == "not" else comparison
    require(core.op == "positive" or (core.op == "zero" and core is not comparison))
    margin = core.args[0] if core is comparison else -core.args[0]
    slope = derivative(margin, unknown) * side
    if core.op == "zero":
        return conjunction(smooth(margin, unknown), disjunction(nonzero(margin), nonzero(slope)))
    rising = conjunction(nonnegative(margin), disjunction(positive(margin), positive(slope)))
    return conjunction(smooth(margin, unknown), rising)


@rule("mean-value", "By the mean value theorem")
def mean_value(unknown: Variable, poly: Poly, start: Poly, stop: Poly, second_order: bool) -> Atom:
    """At second order, this is Taylor's theorem with Lagrange's remainder."""
    require(unknown.kind == "real" and unknown not in start.inside | stop.inside)
    t = unknown.value
    change = substitute(poly, {unknown: stop}) - substitute(poly, {unknown: start})
    slope, step = derivative(poly, unknown), stop - start
    if second_order:
        slope = substitute(slope, {unknown: start}) + derivative(slope, unknown) * step * Fraction(
            1, 2
        )
    attained = zero(slope * step - change)
    facts = []
    for low, high in ((start, stop), (stop, start)):
        closed = conjunction(nonnegative(t - low), nonnegative(high - t))
        premise = (
            positive(high - low),
            for_all([unknown], implication(closed, smooth(poly, unknown))),
        )
        somewhere = exists([unknown], conjunction(positive(t - low), positive(high - t), attained))
        facts.append(implication(conjunction(*premise), somewhere))
    return conjunction(*facts)


@rule("brouwer", "By Brouwer's fixed-point theorem")
def rest_point(vector: Variable, field: Array, low: Array, high: Array) -> Atom:
    """A continuous field on a box has a point at which each entry vanishes or points outward."""
    require(vector.kind == "vector" and vector not in low.inside | high.inside)
    require(reads_only_players(field, vector))
    [k] = fresh([PLAYER], vector, field, low, high)
    bottom, entry, top, push = (at(table, k.value) for table in (low, vector, high, field))
    some = for_all([k], nonnegative(top - bottom))
    inside = for_all([k], conjunction(nonnegative(entry - bottom), nonnegative(top - entry)))
    at_rest = conjunction(
        implication(positive(entry - bottom), nonnegative(push)),
        implication(positive(top - entry), nonnegative(-push)),
    )
    throughout = for_all([vector], implication(inside, for_all([k], continuous(push, vector))))
    found = exists([vector], conjunction(inside, for_all([k], at_rest)))
    return implication(conjunction(some, throughout), found)
