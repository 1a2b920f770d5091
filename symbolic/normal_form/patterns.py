"""Sums over the players, or over another finite set, with its size symbolic.

A sum over players runs over all tuples, equal indices included. Indicators of equal indices are
summed out, nested sums are merged, and each monomial falls into connected patterns such as
sum_ij adj(i, j) a_i. A pattern's indices are put in a canonical order. Patterns of a simple graph
are algebraically independent, so a polynomial identity holds for all graphs exactly when its
coefficients vanish.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from .failures import UnsupportedError
from .functions import exp, power
from .logic import indicator, positive, same, within
from .terms import (
    ACTION,
    Atom,
    Monomial,
    N,
    Poly,
    add,
    bind,
    built,
    constant,
    linearly,
    opened,
    product,
    rank_of,
    remembered,
    size_of,
    substitute,
    term,
    without,
)

MAX_INDICES = 14
_MAX_ORDERS = 720


def over_players(variables: Sequence[Atom], body: Poly) -> Poly:
    return linearly(lambda monomial: _of_monomial(tuple(variables), monomial), body)


def count(variable: Atom) -> Poly:
    """How many values a variable for a player, an index, an action or a profile has."""
    if variable.size:
        return variable.size
    listed = len(variable.data.domain.actions)
    if variable.kind == "action":
        return constant(listed)
    return power(constant(listed) if listed else size_of(ACTION.members), N)


def is_pattern(factor: Atom) -> bool:
    return factor.op == "sum" and factor.bound[0].is_index


def rooted(pattern: Atom, roots: Mapping[int, Poly]) -> Poly:
    """A pattern with the indices at some positions held at given players, and the others summed."""
    variables, body = opened(pattern, *roots.values())
    held = substitute(body, {variables[position]: at for position, at in roots.items()})
    return over_players([v for position, v in enumerate(variables) if position not in roots], held)


def separated(variables: Sequence[Atom], monomial: Monomial) -> tuple[Poly, Poly]:
    """The factor that does not depend on the variables, and the one that does."""
    fixed = term(pair for pair in monomial if pair[0].inside.isdisjoint(variables))
    varying = term(without(monomial, *fixed.atoms))
    for factor in varying.atoms:
        if factor.op == "exp":
            terms = factor.args[0].items
            shift = Poly({m: c for m, c in terms if term(m).inside.isdisjoint(variables)})
            if shift:
                return fixed * exp(shift), varying * exp(-shift)
    return fixed, varying


@remembered
def _of_monomial(variables: tuple[Atom, ...], monomial: Monomial) -> Poly:
    if len(variables) > MAX_INDICES:
        raise UnsupportedError(f"a sum has more than {MAX_INDICES} indices")
    fixed, varying = separated(variables, monomial)
    if varying != term(monomial):
        return fixed * over_players(variables, varying)
    for factor, n in monomial:
        rest = term(without(monomial, factor))
        if factor.op == "holds" and factor.args[0].op == "zero":
            for variable in variables:
                only = factor.args[0].args[0].solved_for(variable)
                if only is not None and only.whole:
                    value = indicator(within(only, count(variable)))
                    value *= substitute(rest, {variable: only})
                    return over_players([v for v in variables if v is not variable], value)
        if is_pattern(factor):
            inner, body = opened(factor, varying, *variables)
            return over_players([*variables, *inner], rest * factor.value ** (n - 1) * body)
    for factor, n in monomial:
        if factor.op == "sum" and n == 1:  # A sum over the profiles goes outside.
            profile, body = opened(factor, varying, *variables)
            inner = over_players(variables, term(without(monomial, factor)) * body)
            return built("sum", profile, inner)
    return product(
        _connected(part, tuple(pair for pair in monomial if not pair[0].inside.isdisjoint(part)))
        for part in _components(variables, monomial)
    )


def _components(variables: Sequence[Atom], monomial: Monomial) -> list[list[Atom]]:
    parts = [[variable] for variable in variables]
    for factor, _ in monomial:
        joined = [v for part in parts if not factor.inside.isdisjoint(part) for v in part]
        parts = [part for part in parts if factor.inside.isdisjoint(part)] + [joined]
    return parts


def _connected(variables: Sequence[Atom], monomial: Monomial) -> Poly:
    if len(variables) == 1 and not without(monomial, *variables):
        return power_sum(dict(monomial).get(variables[0], 0), count(variables[0]))
    pattern = _canonical(variables, term(monomial))
    orders = [
        (factor, low, high)
        for factor, _ in monomial
        if factor.op == "holds"
        for low, high in itertools.permutations([v for v in factor.free if v.is_index], 2)
        if low.size == high.size and factor.args[0] is positive(high.value - low.value)
    ]
    if len(orders) != 1:
        return pattern.value
    # The sums over i < j and over i > j make up the sum over i != j, so one of them is enough.
    [(order, low, high)] = orders
    rest = term(without(monomial, order))
    mirror = _canonical(variables, rest * indicator(positive(low.value - high.value)))
    if low not in variables or (high in variables and pattern.rank < mirror.rank):
        return pattern.value
    both = over_players(variables, rest * (1 - same(low.value, high.value)))
    return both * Fraction(1, 2) if mirror is pattern else both - mirror.value


def _canonical(variables: Sequence[Atom], body: Poly) -> Atom:
    orders = itertools.islice(_orders(variables, body), _MAX_ORDERS)
    return min((bind("sum", order, body) for order in orders), key=rank_of)


def _orders(variables: Sequence[Atom], body: Poly) -> Iterator[list[Atom]]:
    """The orders of the indices that sort them by their role in the pattern."""
    colours = {variable: count(variable).rank for variable in variables}
    for _ in range(len(variables) - 1):
        roles = {
            v: (
                count(v).rank,
                sorted(
                    (f.op, repr(f.data), sorted(colours[u] for u in variables if u in f.inside))
                    for f in body.atoms
                    if v in f.inside
                ),
            )
            for v in variables
        }
        ranking = sorted(roles.values())
        colours = {v: ranking.index(roles[v]) for v in variables}
    classes = [[v for v in variables if colours[v] == c] for c in sorted(set(colours.values()))]

    def arranged(remaining: list[list[Atom]]) -> Iterator[list[Atom]]:
        if not remaining:
            yield []
            return
        for first in itertools.permutations(remaining[0]):
            yield from ([*first, *rest] for rest in arranged(remaining[1:]))

    return arranged(classes)


@remembered
def power_sum(exponent: int, stop: Poly) -> Poly:
    """0^p + ... + (stop - 1)^p, from the telescoping sum of (k + 1)^(p + 1) - k^(p + 1)."""
    lower = add(power_sum(p, stop) * math.comb(exponent + 1, p) for p in range(exponent))
    return (stop ** (exponent + 1) - lower) * Fraction(1, exponent + 1)
