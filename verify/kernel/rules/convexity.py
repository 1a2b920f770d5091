"""Sums of squares, and means of convex functions."""

from ....symbolic.normal_form.functions import exp, inverse, log
from ....symbolic.normal_form.logic import (
    conjunction,
    equivalence,
    for_all,
    implication,
    negation,
    nonnegative,
    positive,
    zero,
)
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import Atom, Poly
from .counting import is_indicator
from .registry import Variable, Variables, require, rule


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


def _tight_when(gap: Poly, tight: Atom) -> Atom:
    return conjunction(nonnegative(gap), equivalence(positive(gap), negation(tight)))
