"""Sums over the players, the profiles and ranges of integers, and maxima, with N symbolic.

A sum of a polynomial over the profiles is q^N times an expectation under uniform play.
"""

from collections.abc import Sequence

from .expectations import expectation, is_polynomial, uniform
from .failures import UnsupportedError
from .functions import array, floor, power, reads_only_players
from .logic import by_cases, cases, conjunction, exists, indicator, positive
from .patterns import count, over_players, power_sum, separated
from .terms import (
    PLAYER,
    ZERO,
    Atom,
    Monomial,
    Poly,
    add,
    bind,
    builds,
    constant,
    fresh,
    linearly,
    remembered,
    substitute,
    term,
)

_MAX_PEELED = 8


@builds("sum")
def total(variables: Sequence[Atom], body: Poly) -> Poly:
    """The sum over all values of some index variables, or of one profile or action."""
    if [variable.kind for variable in variables] == ["profile"]:
        return linearly(lambda monomial: _over_profiles(variables[0], monomial), body)
    if [variable.kind for variable in variables] == ["action"]:
        [k], actions = fresh([PLAYER]), variables[0].data.domain.actions
        return add(substitute(body, {variables[0]: array([k], constant(x))}) for x in actions)
    if not all(variable.is_index for variable in variables):
        raise UnsupportedError("a sum runs over graphs, or over infinitely many values")
    return over_players(variables, body)


@remembered
def _over_profiles(profile: Atom, monomial: Monomial) -> Poly:
    fixed, varying = separated([profile], monomial)
    if profile not in varying.inside:
        return count(profile) * fixed
    if is_polynomial(profile, varying):
        return count(profile) * expectation(uniform(profile), term(monomial))
    if not reads_only_players(varying, profile):
        raise UnsupportedError("a sum over profiles reads a computed index")
    return fixed * linearly(lambda m: bind("sum", [profile], term(m)).value, varying)


@builds("prod")
def product_over(variables: Sequence[Atom], body: Poly) -> Poly:
    """The product over all values of one index variable, left unexpanded."""
    [index] = variables
    if not index.is_index:
        raise UnsupportedError("a product runs over something other than an index")
    return (
        bind("prod", variables, body).value if index in body.inside else power(body, count(index))
    )


@builds("prefix")
def prefix(variables: Sequence[Atom], body: Poly, stop: Poly) -> Poly:
    """F(floor(stop)), where F(0) = 0 and F(k + 1) = F(k) + body(k) for every integer k."""
    [index] = variables
    assert index not in stop.inside, "the stop would be bound too"

    def of_monomial(monomial: Monomial, end: Poly) -> Poly:
        fixed, varying = separated(variables, monomial)
        if varying.atoms in ((), (index,)):
            return fixed * power_sum(dict(monomial).get(index, 0), end)
        shift = int(end.constant_term) if abs(end.constant_term) <= _MAX_PEELED else 0
        base = end - shift
        steps = range(min(shift, 0), max(shift, 0))
        peeled = add(substitute(varying, {index: base + step}) for step in steps)
        rest = bind("prefix", variables, varying, base).value if base else ZERO
        return fixed * (rest + (peeled if shift > 0 else -peeled))

    return by_cases(lambda end: linearly(lambda m: of_monomial(m, end), body), floor(stop))


@builds("max")
def maximum(variables: Sequence[Atom], condition: Atom, body: Poly) -> Poly:
    """The largest value where a condition holds, which it may do only finitely often; else 0."""
    if variables[0].is_index and all(factor.boolean for factor in body.atoms):
        values = {value for _, [value] in cases([body])}
        if len(values) == 2 and all(value.is_constant for value in values):
            low, high = sorted(value.constant_term for value in values)
            some = indicator(exists(variables, condition))
            reached = indicator(exists(variables, conjunction(condition, positive(body - low))))
            return some * low + reached * (high - low)
    return bind("max", variables, condition, body).value
