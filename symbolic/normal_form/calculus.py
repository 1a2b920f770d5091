"""Derivatives of normal forms, and conditions under which they are smooth or continuous."""

from collections.abc import Callable

from .failures import UnsupportedError
from .functions import inverse
from .logic import FALSE, TRUE, conjunction, disjunction, for_all, nonzero, positive, zero
from .sums import total
from .terms import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    add,
    is_outer,
    linearly,
    opened,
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


def smooth(poly: Poly, variable: Atom) -> Atom:
    """A condition under which a polynomial is smooth in a real number or vector, near its value."""
    return conjunction(*(_regular(factor, variable, smooth) for factor in poly.atoms))


def _regular(factor: Atom, variable: Atom, inside: Callable[[Poly, Atom], Atom]) -> Atom:
    """That a factor is as regular as its argument."""
    if factor is variable or variable not in factor.inside:
        return TRUE
    if factor.op == "at" and all(variable not in index.inside for index in factor.args[1:]):
        return TRUE
    if factor.op == "sum":
        indices, body = opened(factor, variable)
        return for_all(indices, inside(body, variable))
    if factor.op == "holds" and factor.args[0].op in ("positive", "zero"):
        inner = factor.args[0].args[0]
    elif factor.op in ("exp", "log", "inverse", "root"):
        inner = factor.args[0]
    else:
        raise UnsupportedError("a derivative passes through something that is not smooth")
    own = {"exp": TRUE, "root": positive(inner)}.get(factor.op, nonzero(inner))
    return conjunction(own, inside(inner, variable))


def continuous(poly: Poly, variable: Atom) -> Atom:
    """As `smooth`, but pieces may meet where they agree, as those of a `max` do."""
    tests = (a.args[0] for a in poly.atoms if a.op == "holds" and variable in a.inside)
    test = next((t for t in tests if t.op == "positive" and is_outer(t, poly)), None)
    if test is None:
        return conjunction(*(_regular(factor, variable, continuous) for factor in poly.atoms))
    margin, (above, below) = test.args[0], (substitute(poly, {test: x}) for x in (TRUE, FALSE))
    return conjunction(
        continuous(margin, variable),
        disjunction(positive(-margin), continuous(above, variable)),
        disjunction(positive(margin), continuous(below, variable)),
        disjunction(nonzero(margin), zero(above - below)),
    )
