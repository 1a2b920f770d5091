"""Limits at infinity of normal forms.

Each term is written as exp(rate * t) * t**power * (scale + o(1)). Rates and powers add in a
product, and in a sum only the fastest terms count. Where the leading terms cancel, Taylor's theorem
in 1/t takes over. Each result comes with a condition under which it is right.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from .calculus import derivative, smooth
from .failures import UnsupportedError
from .functions import exp, inverse, log, root
from .logic import (
    FALSE,
    TRUE,
    choice,
    conjunction,
    disjunction,
    for_all,
    greatest,
    implication,
    nonnegative,
    nonzero,
    positive,
    same,
    zero,
)
from .sums import maximum, total
from .terms import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    add,
    opened,
    outer_parts,
    product,
    substitute,
    term,
    without,
)


class _Growth(NamedTuple):
    rate: Poly
    power: Poly
    scale: Poly
    needs: Atom = TRUE


_UNKNOWN = _Growth(ZERO, ZERO, ZERO, FALSE)


def limit(poly: Poly, far: Atom) -> tuple[Poly, Atom]:
    """The limit as a variable grows, and a condition under which that is right."""
    poly, settled = _settled(poly, far)
    value, needs = ZERO, [settled]
    for monomial, c in poly.items:
        rate, power, scale, known = _of_term(monomial, far)
        value += scale * same(rate, ZERO) * same(power, ZERO) * c
        bounded = conjunction(nonnegative(-rate), disjunction(positive(-rate), nonnegative(-power)))
        absent = zero(term(pair for pair in monomial if far not in pair[0].inside))
        needs.append(disjunction(conjunction(known, bounded), absent))
    if any(far in factor.inside for factor in poly.atoms) and (found := _by_taylor(poly, far)):
        return found[0], conjunction(settled, found[1])
    return value, conjunction(*needs)


def eventually(formula: Atom, far: Atom) -> Atom:
    """Enough for a formula to hold once a variable is large."""
    late, settled = _settled(formula, far)
    beyond = (for_all([far], implication(positive(far.value - 1), x)) for x in (formula, late))
    return disjunction(next(beyond), conjunction(settled, next(beyond)))


def _settled[Term: (Poly, Atom)](target: Term, far: Atom) -> tuple[Term, Atom]:
    """The term with each comparison replaced by what it comes to, and when that is right."""
    tests = (a for a in outer_parts(target) if a.op in ("positive", "zero") and far in a.inside)
    for test in sorted(tests, key=lambda test: len(test.inside)):
        growth = _of_sum(test.args[0], far)
        if (known := conjunction(growth.needs, nonzero(growth.scale))) is not FALSE:
            outcome = positive(growth.scale) if test.op == "positive" else FALSE
            rest, needs = _settled(substitute(target, {test: outcome}), far)
            return rest, conjunction(known, needs)
    return target, TRUE


def _by_taylor(poly: Poly, far: Atom) -> tuple[Poly, Atom] | None:
    """The limit of t**k * g(1/t), for a smooth g whose first k Taylor coefficients vanish."""
    small, powers = inverse(far.value), poly.powers_of(far)
    order = max(powers)
    g = add(_at_reciprocal(part, far) * far.value ** (order - n) for n, part in powers.items())
    if not order or small.atoms[0] in g.inside:
        return None
    try:
        needs = [smooth(g, far)]
        for _ in range(order):
            needs.append(zero(g))
            g = derivative(g, far)
    except UnsupportedError:
        return None
    at_zero = substitute(conjunction(*needs), {far: ZERO})
    value = substitute(g, {far: ZERO}) * Fraction(1, math.factorial(order))
    return None if at_zero is FALSE else (value, at_zero)


def _at_reciprocal(poly: Poly, far: Atom) -> Poly:
    return substitute(poly, {far: inverse(far.value)})


def _of_term(monomial: Monomial, far: Atom) -> _Growth:
    parts = [(_of_factor(factor, far), n) for factor, n in monomial if n > 0]
    return _Growth(
        add(part.rate * n for part, n in parts),
        add(part.power * n for part, n in parts),
        product(part.scale**n for part, n in parts) * term(p for p in monomial if p[1] < 0),
        conjunction(*(part.needs for part, _ in parts)),
    )


def _largest(values: Sequence[Poly]) -> Poly:
    return reduce(greatest, dict.fromkeys(values))


def _of_sum(poly: Poly, far: Atom) -> _Growth:
    parts = [(_of_term(monomial, far), c) for monomial, c in poly.items]
    if not parts:
        return _Growth(ZERO, ZERO, ZERO)
    rate, least = _largest([x.rate for x, _ in parts]), -_largest([-x.power for x, _ in parts])
    power = _largest([choice(zero(x.rate - rate), x.power, least) for x, _ in parts])
    scale = add(x.scale * same(x.rate, rate) * same(x.power, power) * c for x, c in parts)
    return _Growth(rate, power, scale, conjunction(*(x.needs for x, _ in parts)))


def _of_factor(factor: Atom, far: Atom) -> _Growth:
    if far not in factor.inside:
        return _Growth(ZERO, ZERO, factor.value)
    if factor is far:
        return _Growth(ZERO, ONE, ONE)
    if factor.op == "exp":
        return _of_exponential(factor.args[0], far)
    if factor.op == "sum":
        indices, body = opened(factor, far)
        rate, power, scale, needs = _of_sum(body, far)
        top = maximum(indices, TRUE, rate)
        leading = total(indices, scale * same(rate, top))
        uniform = power.inside.isdisjoint(indices)
        return _Growth(top, power, leading, for_all(indices, needs)) if uniform else _UNKNOWN
    if factor.op not in ("inverse", "log", "root"):
        return _UNKNOWN
    rate, power, scale, needs = _of_sum(factor.args[0], far)
    needs = conjunction(needs, positive(scale) if factor.op == "root" else nonzero(scale))
    if factor.op == "inverse":
        return _Growth(-rate, -power, inverse(scale), needs)
    if factor.op == "root":
        share = Fraction(1, factor.data)
        return _Growth(rate * share, power * share, root(factor.data, scale), needs)
    if rate or power:  # The logarithm is rate * t + o(t).
        return _Growth(ZERO, ONE, rate, needs)
    return _Growth(ZERO, ZERO, log(scale), needs)


def _of_exponential(exponent: Poly, far: Atom) -> _Growth:
    """The exponent is rate * t + power * log(t), and a rest that has a limit."""

    def coefficient(unit: Atom) -> Poly:
        linear = ((without(m, unit), c) for m, c in exponent.items if (unit, 1) in m)
        return Poly({m: c for m, c in linear if far not in term(m).inside})

    [logarithm] = log(far.value).atoms
    rate, power = coefficient(far), coefficient(logarithm)
    rest, needs = limit(exponent - rate * far.value - power * logarithm.value, far)
    return _Growth(rate, power, exp(rest), needs)
