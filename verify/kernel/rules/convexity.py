"""Sums of squares, and means of convex functions."""

from ....symbolic.normal_form.calculus import derivative, smooth
from ....symbolic.normal_form.functions import at, exp, inverse, log
from ....symbolic.normal_form.logic import (
    conjunction,
    equivalence,
    for_all,
    greatest,
    implication,
    negation,
    nonnegative,
    positive,
    zero,
)
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import PLAYER, ZERO, Atom, Poly, fresh, substitute
from .counting import is_indicator
from .registry import Array, Variable, Variables, require, rule


@rule("termwise", "A sum of squares is not negative")
def squares(variables: Variables, weight: Poly, base: Poly) -> Atom:
    require(is_indicator(weight))
    return nonnegative(total(variables, weight * base * base))


@rule("cauchy-schwarz", "By the Cauchy–Schwarz inequality")
def cauchy_schwarz(variable: Variable, weight: Poly, x: Poly, y: Poly) -> Atom:
    xx, xy, yy = (total([variable], weight * part) for part in (x * x, x * y, y * y))
    gap, proportional = xx * yy - xy * xy, for_all([variable], zero(weight * (x * yy - y * xy)))
    return implication(for_all([variable], nonnegative(weight)), _tight_when(gap, proportional))


@rule("jensen", "By Jensen's inequality")
def jensen(variable: Variable, weight: Poly, x: Poly, function: str) -> Atom:
    require(function in ("exp", "log"))
    mass = total([variable], weight)
    mean = total([variable], weight * x) * inverse(mass)
    allowed = [for_all([variable], nonnegative(weight)), positive(mass)]
    if function == "exp":
        gap = total([variable], weight * exp(x)) - mass * exp(mean)
    else:
        allowed.append(for_all([variable], positive(x)))
        gap = mass * log(mean) - total([variable], weight * log(x))
    level = for_all([variable], zero(weight * (x - mean)))
    return implication(conjunction(*allowed), _tight_when(gap, level))


@rule("jensen", "By Karamata's inequality")
def karamata(unknown: Variable, curve: Poly, x: Array, y: Array) -> Atom:
    """If y majorises x, a convex function has the larger sum on y.

    It does if the sums agree and x exceeds no entry of y by more, in all, than y does."""
    require(unknown.kind == "real" and unknown not in x.inside | y.inside)
    slope, (k, level) = derivative(curve, unknown), fresh([PLAYER] * 2, unknown, curve, x, y)
    curvature = nonnegative(derivative(slope, unknown))
    convex = conjunction(smooth(curve, unknown), smooth(slope, unknown), curvature)

    def gap(function: Poly) -> Poly:
        upper, lower = (substitute(function, {unknown: at(v, k.value)}) for v in (y, x))
        return total([k], upper - lower)

    beyond = nonnegative(gap(greatest(unknown.value - at(y, level.value), ZERO)))
    premises = for_all([unknown], convex), zero(gap(unknown.value)), for_all([level], beyond)
    return implication(conjunction(*premises), nonnegative(gap(curve)))


def _tight_when(gap: Poly, tight: Atom) -> Atom:
    return conjunction(nonnegative(gap), equivalence(positive(gap), negation(tight)))
