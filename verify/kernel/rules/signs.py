"""A comparison, in terms of the signs of simpler polynomials."""

from ....symbolic.normal_form.factors import denominator_power, factors
from ....symbolic.normal_form.functions import inverse
from ....symbolic.normal_form.logic import (
    FALSE,
    TRUE,
    cases,
    conjunction,
    disjunction,
    equivalence,
    for_all,
    implication,
    negation,
    nonzero,
    positive,
    zero,
)
from ....symbolic.normal_form.patterns import is_pattern
from ....symbolic.normal_form.terms import (
    POSITIVE,
    ZERO,
    Atom,
    N,
    Poly,
    add,
    opened,
    product,
    rank_of,
    remembered,
    substitute,
    term,
    without,
)
from .registry import Formula, require, rule

_MAX_SIGN_CASES = 16


@rule("signs")
def sign_form(comparison: Formula) -> Atom:
    return equivalence(comparison, simplified(comparison))


@rule("signs")
def trichotomy(poly: Poly) -> Atom:
    return disjunction(zero(poly), positive(poly), positive(-poly))


@rule("signs")
def some_part(parts: tuple[Poly, ...]) -> Atom:
    """A sum is positive only if a part of it is."""
    return implication(positive(add(parts)), disjunction(*map(positive, parts)))


@rule("signs")
def without_divisor(universal: Formula) -> Atom:
    """A divisor that is positive throughout may be cleared from a fact about all players."""
    require(universal.op == "all")
    premise, cleared = clearing(universal)
    return implication(conjunction(universal, premise), cleared)


@remembered
def clearing(universal: Atom) -> tuple[Atom, Atom]:
    """That a divisor is positive, and the fact without it. With no divisor, the fact itself."""
    variables, body = opened(universal)
    parts = sorted((part for part in body.inside if part.free <= body.free), key=rank_of)
    compared = [part for part in parts if part.op in ("positive", "zero")]
    atoms = (factor for part in compared for factor in part.args[0].atoms)
    varying = [a for a in atoms if a.op == "inverse" and not a.free.isdisjoint(variables)]
    if not varying:
        return TRUE, universal
    changes = {
        part: (positive if part.op == "positive" else zero)(_cleared(part.args[0], varying[0]))
        for part in compared
    }
    premise = for_all(variables, positive(varying[0].args[0]))
    return premise, for_all(variables, substitute(body, changes))


def _cleared(poly: Poly, reciprocal: Atom) -> Poly:
    """The polynomial times the least power of a divisor that removes it."""
    powers = poly.powers_of(reciprocal)
    top = max(powers)
    return add(part * reciprocal.args[0] ** (top - n) for n, part in powers.items())


@remembered
def simplified(comparison: Atom) -> Atom:
    """An equivalent formula in the signs of irreducible polynomials without denominators."""
    if comparison.op == "not":
        return negation(simplified(comparison.args[0]))
    if comparison.op not in ("positive", "zero"):
        return comparison
    relation, poly = positive if comparison.op == "positive" else zero, comparison.args[0]

    def of(other: Poly) -> Atom:
        return simplified(relation(other))

    if power := denominator_power(poly):
        return of(poly * N**power)
    if reciprocal := next((a for a in poly.atoms if a.op == "inverse"), None):
        divisor, powers = reciprocal.args[0], poly.powers_of(reciprocal)
        top, cleared = max(powers), _cleared(poly, reciprocal)
        if divisor.sign == POSITIVE:
            return of(cleared)
        return conjunction(
            implication(simplified(positive(divisor)), of(cleared)),
            implication(simplified(positive(-divisor)), of(cleared * (-1) ** top)),
            implication(simplified(zero(divisor)), of(powers.get(0, ZERO))),
        )
    if weight := _leading_weight(poly):
        return of(poly * inverse(weight.value))
    if gap := gap_of_exponents(poly):
        return of(gap)
    if all(sum(n for a, n in monomial if not a.boolean) < 2 for monomial in poly.terms):
        return comparison
    if len(split := cases([poly], _MAX_SIGN_CASES)) > 1:
        return conjunction(
            *(implication(conjunction(*map(positive, path)), of(case)) for path, [case] in split)
        )
    scale, parts = factors(poly)
    if len(parts) == 1 and parts[0][1] == 1:
        return comparison
    if relation is zero:
        return disjunction(*(zero(part) for part, _ in parts))
    above, below = (TRUE, FALSE) if scale > 0 else (FALSE, TRUE)
    for part, n in parts:
        up, down = (positive(part), positive(-part)) if n % 2 else (nonzero(part), FALSE)
        above, below = (
            disjunction(conjunction(above, up), conjunction(below, down)),
            disjunction(conjunction(above, down), conjunction(below, up)),
        )
    return above


def gap_of_exponents(poly: Poly) -> Poly | None:
    """x - y, if in each case a polynomial is a positive multiple of exp(x) - exp(y)."""
    if not any(factor.op == "exp" for factor in poly.atoms):
        return None
    pieces = []
    for path, [value] in cases([poly], _MAX_SIGN_CASES):
        scales, exponents = [], []
        for monomial, c in sorted(value.items, key=lambda item: -item[1]):
            rising = [factor for factor, _ in monomial if factor.op == "exp"]
            scales.append(term(without(monomial, *rising)) * c)
            exponents.append(add(factor.args[0] for factor in rising))
        if len(scales) == 2 and scales[0] == -scales[1] and scales[0].sign == POSITIVE:
            pieces.append(product([*path, exponents[0] - exponents[1]]))
        elif value:
            return None
    return add(pieces)


def _leading_weight(poly: Poly) -> Atom | None:
    """The exponential in the one term that has the most sums over profiles."""
    degrees = {m: sum(n for a, n in m if a.op == "sum" and not is_pattern(a)) for m in poly.terms}
    leading = [m for m, degree in degrees.items() if degree == max(degrees.values()) > 0]
    return next((a for a, _ in leading[0] if a.op == "exp"), None) if len(leading) == 1 else None
