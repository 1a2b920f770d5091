"""The elementary functions: exp, log, roots and floors."""

from fractions import Fraction

lazy from flint import arb, fmpq

from ....symbolic.normal_form import functions
from ....symbolic.normal_form.functions import exp, inverse, log
from ....symbolic.normal_form.logic import (
    TRUE,
    conjunction,
    equivalence,
    implication,
    nonnegative,
    nonzero,
    positive,
    zero,
)
from ....symbolic.normal_form.terms import ZERO, Atom, Poly, add, product
from .registry import require, rule


@rule("elementary", "By definition")
def meaning(factor: Atom) -> Atom:
    """What a root, a floor, or an exponential of a logarithm is."""
    require(factor.op in ("root", "floor", "log", "exp"))
    value, argument = factor.value, factor.args[0]
    if factor.op == "root":
        return implication(nonnegative(argument), zero(value**factor.data - argument))
    if factor.op == "floor":
        return conjunction(nonnegative(argument - value), positive(value + 1 - argument))
    if factor.op == "log":
        return implication(positive(argument), zero(exp(value) - argument))
    facts = []
    for logarithm in (a for a in argument.atoms if a.op == "log"):
        base, times = logarithm.args[0], argument.powers_of(logarithm)
        n = times.get(1, ZERO)
        if whole := int(n.constant_term):
            power = base**whole if whole > 0 else inverse(base) ** -whole
            rest = exp(argument - logarithm.value * whole)
            for sign in (1, -1):
                scaled = power * rest * sign ** abs(whole)
                facts.append(implication(positive(base * sign), zero(value - scaled)))
        if set(times) == {1} and n.whole:  # Bernoulli's inequality.
            facts.append(implication(positive(base), nonnegative(value - 1 - n * (base - 1))))
    return conjunction(*facts)


def _curve(function: str, x: Poly) -> tuple[Poly, Atom]:
    """exp(x), log(x) or the root of a degree, and that x is in its domain."""
    if function == "exp":
        return exp(x), TRUE
    if function == "log":
        return log(x), positive(x)
    require(int(function) > 1)
    return functions.root(int(function), x), nonnegative(x)


@rule("elementary", "The function is increasing")
def increasing(function: str, x: Poly, y: Poly) -> Atom:
    (fx, has_x), (fy, has_y) = _curve(function, x), _curve(function, y)
    both_ways = (equivalence(positive((x - y) * s), positive((fx - fy) * s)) for s in (1, -1))
    return implication(conjunction(has_x, has_y), conjunction(*both_ways))


@rule("elementary", "The powers of {base} are in order")
def powers_in_order(base: Poly, x: Poly, y: Poly) -> Atom:
    """They rise with the exponent if the base is above 1, and fall if it is below."""
    gap = _power(base, x) - _power(base, y)
    orders = (
        implication(
            positive((base - 1) * side),
            equivalence(positive((x - y) * s), positive(gap * s * side)),
        )
        for side in (1, -1)
        for s in (1, -1)
    )
    return implication(positive(base), conjunction(*orders, implication(zero(base - 1), zero(gap))))


def _power(base: Poly, exponent: Poly) -> Poly:
    """For a positive base, with a whole constant of the exponent multiplied out."""
    whole = max(int(exponent.constant_term), 0)
    return base**whole * exp((exponent - whole) * log(base))


@rule("elementary", "By the tangent of {function} at {y}")
def tangent(function: str, x: Poly, y: Poly) -> Atom:
    """At x, exp lies above its tangent at y, and log below."""
    require(function in ("exp", "log"))
    (fx, has_x), (fy, has_y) = _curve(function, x), _curve(function, y)
    gap = fx - fy * (1 + x - y) if function == "exp" else x - y - (fx - fy) * y
    return implication(conjunction(has_x, has_y, nonzero(x - y)), positive(gap))


@rule("elementary", "The logarithm of a product is a sum")
def logarithm_of_product(parts: tuple[Poly, ...]) -> Atom:
    gap = log(product(parts)) - add(map(log, parts))
    return implication(conjunction(*map(nonzero, parts)), zero(gap))


@rule("elementary", "By interval arithmetic")
def enclosure(factor: Atom) -> Atom:
    """Rational bounds on exp or log of a constant, by ball arithmetic."""
    require(factor.op in ("exp", "log"))
    x = factor.args[0].constant_term
    require(factor.args[0].is_constant and (abs(x) <= 100 if factor.op == "exp" else x > 0))
    ball, scale = getattr(arb(fmpq(x.numerator, x.denominator)), factor.op)(), 10**9
    low, high = (ball * scale).lower().floor(), (ball * scale).upper().ceil()
    low, high = (Fraction(int(end.unique_fmpz()), scale) for end in (low, high))
    return conjunction(nonnegative(factor.value - low), nonnegative(high - factor.value))
