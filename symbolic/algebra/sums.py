"""Sums over the players, the profiles and ranges of integers, with N symbolic.

A sum over players runs over all tuples, equal indices included. Indicators of equal indices are
summed out, nested sums are merged, and each monomial falls into connected patterns such as
sum_ij adj(i, j) a_i. A pattern's indices are put in a canonical order. Patterns of a simple graph
are algebraically independent, so a polynomial identity holds for all graphs exactly when its
coefficients vanish.

A sum over profiles is q^N times an expectation over independent uniform actions, which follows from
E[X_1 ... X_n] = sum over S of cumulant(X_1, X_S) E[the rest], since a joint cumulant vanishes
unless all its indicators belong to one player.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from .functions import exp, power, reads_only_players
from .logic import by_cases, indicator, positive, same, within_players
from .terms import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    N,
    Poly,
    Rational,
    UnsupportedError,
    add,
    bind,
    builds,
    constant,
    linearly,
    opened,
    product,
    rank_of,
    remembered,
    substitute,
    term,
    without,
)

MAX_INDICES = 14
_MAX_ORDERS = 720
_MAX_PEELED = 8


@builds("sum")
def total(variables: Sequence[Atom], body: Poly) -> Poly:
    """The sum over all values of some player variables, or of one profile variable."""
    if variables and variables[0].kind == "profile":
        return linearly(lambda monomial: _over_profiles(variables[0], monomial), body)
    return linearly(lambda monomial: _over_players(tuple(variables), monomial), body)


def count(variable: Atom) -> Poly:
    """How many values a player or profile variable has."""
    if variable.kind == "player":
        return N
    return power(constant(len(variable.data.domain.actions)), N)


def is_pattern(factor: Atom) -> bool:
    return factor.op == "sum" and factor.bound[0].kind == "player"


def rooted(pattern: Atom, roots: Mapping[int, Poly]) -> Poly:
    """A pattern with the indices at some positions held at given players, and the others summed."""
    variables, body = opened(pattern, *roots.values())
    held = substitute(body, {variables[position]: at for position, at in roots.items()})
    return total([v for position, v in enumerate(variables) if position not in roots], held)


def _separated(variables: Sequence[Atom], monomial: Monomial) -> tuple[Poly, Poly]:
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
def _over_players(variables: tuple[Atom, ...], monomial: Monomial) -> Poly:
    if len(variables) > MAX_INDICES:
        raise UnsupportedError(f"a sum has more than {MAX_INDICES} indices")
    fixed, varying = _separated(variables, monomial)
    if varying != term(monomial):
        return fixed * total(variables, varying)
    for factor, n in monomial:
        rest = term(without(monomial, factor))
        if factor.op == "holds" and factor.args[0].op == "zero":
            for variable in variables:
                only = factor.args[0].args[0].solved_for(variable)
                if only is not None and only.whole:
                    value = indicator(within_players(only)) * substitute(rest, {variable: only})
                    return total([v for v in variables if v is not variable], value)
        if is_pattern(factor):
            inner, body = opened(factor, varying, *variables)
            return total([*variables, *inner], rest * factor.value ** (n - 1) * body)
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
        return _power_sum(dict(monomial).get(variables[0], 0), N)
    pattern = _canonical(variables, term(monomial))
    orders = [
        (factor, low, high)
        for factor, _ in monomial
        if factor.op == "holds"
        for low, high in itertools.permutations([v for v in factor.free if v.kind == "player"], 2)
        if factor.args[0] is positive(high.value - low.value)
    ]
    if len(orders) != 1:
        return pattern.value
    # The sums over i < j and over i > j make up the sum over i != j, so one of them is enough.
    [(order, low, high)] = orders
    rest = term(without(monomial, order))
    mirror = _canonical(variables, rest * indicator(positive(low.value - high.value)))
    if low not in variables or (high in variables and pattern.rank < mirror.rank):
        return pattern.value
    both = total(variables, rest * (1 - same(low.value, high.value)))
    return both * Fraction(1, 2) if mirror is pattern else both - mirror.value


def _canonical(variables: Sequence[Atom], body: Poly) -> Atom:
    orders = itertools.islice(_orders(variables, body), _MAX_ORDERS)
    return min((bind("sum", order, body) for order in orders), key=rank_of)


def _orders(variables: Sequence[Atom], body: Poly) -> Iterator[list[Atom]]:
    """The orders of the indices that sort them by their role in the pattern."""
    colours = dict.fromkeys(variables, 0)
    for _ in range(len(variables) - 1):
        roles = {
            v: sorted(
                (f.op, repr(f.data), sorted(colours[u] for u in variables if u in f.inside))
                for f in body.atoms
                if v in f.inside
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
def _power_sum(exponent: int, stop: Poly) -> Poly:
    """0^p + ... + (stop - 1)^p, from the telescoping sum of (k + 1)^(p + 1) - k^(p + 1)."""
    lower = add(_power_sum(p, stop) * math.comb(exponent + 1, p) for p in range(exponent))
    return (stop ** (exponent + 1) - lower) * Fraction(1, exponent + 1)


@remembered
def _over_profiles(profile: Atom, monomial: Monomial) -> Poly:
    fixed, varying = _separated([profile], monomial)
    if _is_polynomial(profile, varying):
        return count(profile) * _expectation(profile, monomial)
    if not reads_only_players(varying, profile):
        raise UnsupportedError("a sum over profiles reads a computed index")
    return fixed * linearly(lambda m: bind("sum", [profile], term(m)).value, varying)


def _is_polynomial(profile: Atom, poly: Poly) -> bool:
    return all(
        _is_polynomial(profile, factor.args[0])
        if is_pattern(factor)
        else factor.op == "plays" and profile not in factor.args[1].inside
        for factor in poly.atoms
        if profile in factor.inside
    )


@remembered
def _expectation(profile: Atom, monomial: Monomial) -> Poly:
    fixed, body = _separated([profile], monomial)
    if body == ONE:
        return fixed
    if fixed != ONE:
        return fixed * linearly(lambda m: _expectation(profile, m), body)
    variables: list[Atom] = []
    body = term(pair for pair in monomial if not is_pattern(pair[0]))
    for factor, n in monomial:
        for _ in range(n if is_pattern(factor) else 0):
            inner, summand = opened(factor, term(monomial), *variables)
            variables += inner
            body *= summand
    if len(variables) > MAX_INDICES:
        raise UnsupportedError(f"a sum has more than {MAX_INDICES} indices")
    reduced = total(variables, linearly(lambda m: _first_cumulants(profile, m), body))
    return linearly(lambda m: _expectation(profile, m), reduced)


def _first_cumulants(profile: Atom, monomial: Monomial) -> Poly:
    """A polynomial with the same expectation, in which one indicator has been averaged out."""
    marks = [a for a, _ in monomial if a.op == "plays" and a.args[0] is profile]
    first, *others = marks
    # Each group is what joins the first indicator: its actions, and the rest of the monomial.
    groups = [((first.data,), (first,), term(without(monomial, *marks)))]
    for mark in others:
        joined = same(first.args[1], mark.args[1])
        groups += [
            ((*actions, mark.data), (*members, mark), narrowed)
            for actions, members, rest in groups
            if (narrowed := rest * joined)
        ]
    size = len(profile.data.domain.actions)
    return add(
        rest * term((mark, 1) for mark in marks if mark not in members) * weight
        for actions, members, rest in groups
        if (weight := _cumulant(tuple(sorted(actions)), size))
    )


@remembered
def _cumulant(actions: tuple[Rational, ...], size: int) -> Fraction:
    """The joint cumulant of the indicators of some actions, for one uniform player."""

    def moment(chosen: Sequence[Rational]) -> Fraction:
        return Fraction(len(set(chosen)) == 1, size) if chosen else Fraction(1)

    found = moment(actions)
    for inside in itertools.product((False, True), repeat=len(actions) - 1):
        outside = [x for x, taken in zip(actions[1:], inside, strict=True) if not taken]
        if outside:
            part = (actions[0], *itertools.compress(actions[1:], inside))
            found -= _cumulant(part, size) * moment(outside)
    return found


@builds("prefix")
def prefix(variables: Sequence[Atom], body: Poly, stop: Poly) -> Poly:
    """F(stop), where F(0) = 0 and F(k + 1) = F(k) + body(k) for every integer k."""
    [index] = variables

    def of_monomial(monomial: Monomial, end: Poly) -> Poly:
        fixed, varying = _separated(variables, monomial)
        if varying.atoms in ((), (index,)):
            return fixed * _power_sum(dict(monomial).get(index, 0), end)
        shift = int(end.constant_term) if abs(end.constant_term) <= _MAX_PEELED else 0
        base = end - shift
        steps = range(min(shift, 0), max(shift, 0))
        peeled = add(substitute(varying, {index: base + step}) for step in steps)
        rest = bind("prefix", variables, varying, base).value if base else ZERO
        return fixed * (rest + (peeled if shift > 0 else -peeled))

    return by_cases(lambda end: linearly(lambda m: of_monomial(m, end), body), stop)


@builds("max")
def maximum(variables: Sequence[Atom], condition: Atom, body: Poly) -> Poly:
    """The largest value where a condition holds, which it may do only finitely often; else 0."""
    return bind("max", variables, condition, body).value
