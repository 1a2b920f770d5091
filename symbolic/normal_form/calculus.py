"""Derivatives, and limits at infinity, of normal forms.

For a limit, each term is written as exp(t * rate) * (scale + o(1)). Rates add in a product, and in
a sum only the terms of the largest rate count.
"""

from functools import reduce
from typing import NamedTuple

from .failures import UnsupportedError
from .functions import exp, inverse
from .logic import (
    FALSE,
    TRUE,
    conjunction,
    disjunction,
    for_all,
    greatest,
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
    linearly,
    opened,
    product,
    substitute,
    term,
    without,
)


def derivative(poly: Poly, variable: Atom) -> Poly:
    """Right wherever the conditions in the polynomial do not change near the point."""

    def of_monomial(monomial: Monomial) -> Poly:
        return add(
            term(without(monomial, factor)) * factor.value ** (n - 1) * of_factor(factor) * n
            for factor, n in monomial
            if variable in factor.inside
        )

    def of_factor(factor: Atom) -> Poly:
        if factor is variable or factor.op == "holds":
            return ONE if factor is variable else ZERO
        if factor.op == "sum":
            indices, body = opened(factor, variable)
            return total(indices, derivative(body, variable))
        inner = factor.args[0]
        match factor.op:
            case "exp":
                outer = factor.value
            case "log":
                outer = inverse(inner)
            case "inverse":
                outer = -(factor.value**2)
            case "root":
                outer = factor.value * inverse(inner * factor.data)
            case _:
                raise UnsupportedError("a derivative passes through something that is not smooth")
        return outer * derivative(inner, variable)

    return linearly(of_monomial, poly)


class _Growth(NamedTuple):
    rate: Poly
    scale: Poly
    needs: Atom = TRUE


def limit(poly: Poly, variable: Atom) -> tuple[Poly, Atom]:
    """The limit as the variable grows, and a condition under which that is right."""
    far = variable.value
    poly = substitute(poly, {zero(far): FALSE, positive(far): TRUE, positive(-far): FALSE})
    growths = [_growth_of_term(monomial, variable) for monomial, _ in poly.items]
    value = add(
        growth.scale * same(growth.rate, ZERO) * c
        for growth, (_, c) in zip(growths, poly.items, strict=True)
    )
    if any(_is_exponential(factor, variable) for factor in poly.inside) and _is_power(
        poly, variable
    ):
        raise UnsupportedError("a limit mixes powers and exponentials")
    needs = [conjunction(g.needs, nonnegative(-g.rate)) for g in growths]
    absent = [
        zero(term(pair for pair in m if variable not in pair[0].inside)) for m, _ in poly.items
    ]
    return value, conjunction(*map(disjunction, needs, absent, strict=False))


def _is_exponential(factor: Atom, variable: Atom) -> bool:
    return factor.op == "exp" and variable in factor.inside


def _is_power(poly: Poly, variable: Atom) -> bool:
    """Whether the variable occurs outside exponents. It is then read as exp(t) itself."""
    return any(
        factor is variable
        or (factor.op in ("sum", "inverse") and _is_power(factor.args[0], variable))
        for factor in poly.atoms
    )


def _growth_of_term(monomial: Monomial, variable: Atom) -> _Growth:
    parts = [(_growth_of_factor(factor, variable), n) for factor, n in monomial if n > 0]
    return _Growth(
        add(part.rate * n for part, n in parts),
        product(part.scale**n for part, n in parts) * term(p for p in monomial if p[1] < 0),
        conjunction(*(part.needs for part, _ in parts)),
    )


def _growth(poly: Poly, variable: Atom) -> _Growth:
    parts = [(_growth_of_term(monomial, variable), c) for monomial, c in poly.items]
    rate = reduce(greatest, dict.fromkeys(part.rate for part, _ in parts))
    scale = add(part.scale * same(part.rate, rate) * c for part, c in parts)
    return _Growth(rate, scale, conjunction(*(part.needs for part, _ in parts)))


def _growth_of_factor(factor: Atom, variable: Atom) -> _Growth:
    if variable not in factor.inside:
        return _Growth(ZERO, factor.value)
    if factor is variable:
        return _Growth(ONE, ONE)
    if factor.op == "exp":
        powers = factor.args[0].powers_of(variable)
        if set(powers) <= {0, 1} and not any(variable in p.inside for p in powers.values()):
            return _Growth(powers[1], exp(powers.get(0, ZERO)))
    if factor.op == "inverse":
        rate, scale, needs = _growth(factor.args[0], variable)
        return _Growth(-rate, inverse(scale), conjunction(needs, nonzero(scale)))
    if factor.op == "sum":
        indices, body = opened(factor, variable)
        rate, scale, needs = _growth(body, variable)
        top = maximum(indices, TRUE, rate)
        return _Growth(top, total(indices, scale * same(rate, top)), for_all(indices, needs))
    raise UnsupportedError("a limit is not one of powers, or of exponentials of linear terms")
