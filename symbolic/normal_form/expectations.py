"""Expectations of polynomials in a profile whose actions are drawn independently.

They follow from E[X_1 ... X_n] = sum over S of cumulant(X_1, X_S) E[the rest], since a joint
cumulant vanishes unless all its indicators belong to one player.
"""

import itertools
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from .failures import UnsupportedError
from .logic import same
from .patterns import MAX_INDICES, is_pattern, over_players, separated
from .terms import (
    ONE,
    PLAYER,
    ZERO,
    Atom,
    Monomial,
    Poly,
    Rational,
    add,
    constant,
    linearly,
    opened,
    remembered,
    substitute,
    symbol,
    term,
    without,
)

DRAWER = symbol("#drawer", PLAYER)


class Law(NamedTuple):
    """A random profile, with the chance that the player DRAWER takes each of its actions."""

    profile: Atom
    chances: tuple[Poly, ...]


def uniform(profile: Atom) -> Law:
    size = len(profile.data.domain.actions)
    return Law(profile, (constant(Fraction(1, size)),) * size)


def expectation(law: Law, poly: Poly) -> Poly:
    return linearly(lambda monomial: _expectation(law, monomial), poly)


def is_polynomial(profile: Atom, poly: Poly) -> bool:
    return all(
        is_polynomial(profile, factor.args[0])
        if is_pattern(factor)
        else factor.op == "plays" and profile not in factor.args[1].inside
        for factor in poly.atoms
        if profile in factor.inside
    )


@remembered
def _expectation(law: Law, monomial: Monomial) -> Poly:
    fixed, body = separated([law.profile], monomial)
    if body == ONE:
        return fixed
    if fixed != ONE:
        return fixed * expectation(law, body)
    variables: list[Atom] = []
    body = term(pair for pair in monomial if not is_pattern(pair[0]))
    for factor, n in monomial:
        for _ in range(n if is_pattern(factor) else 0):
            inner, summand = opened(factor, term(monomial), *law.chances, *variables)
            variables += inner
            body *= summand
    if len(variables) > MAX_INDICES:
        raise UnsupportedError(f"a sum has more than {MAX_INDICES} indices")
    reduced = over_players(variables, linearly(lambda m: _first_cumulants(law, m), body))
    return expectation(law, reduced)


def _first_cumulants(law: Law, monomial: Monomial) -> Poly:
    """A polynomial with the same expectation, in which one indicator has been averaged out."""
    marks = [a for a, _ in monomial if a.op == "plays" and a.args[0] is law.profile]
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
    return add(
        rest
        * term((mark, 1) for mark in marks if mark not in members)
        * substitute(weight, {DRAWER: first.args[1]})
        for actions, members, rest in groups
        if (weight := _cumulant(law, tuple(sorted(actions))))
    )


@remembered
def _cumulant(law: Law, actions: tuple[Rational, ...]) -> Poly:
    """The joint cumulant of the indicators of some actions, for the player DRAWER."""

    def moment(chosen: Sequence[Rational]) -> Poly:
        chance = law.chances[law.profile.data.domain.actions.index(chosen[0])]
        return chance if len(set(chosen)) == 1 else ZERO

    found = moment(actions)
    for inside in itertools.product((False, True), repeat=len(actions) - 1):
        outside = [x for x, taken in zip(actions[1:], inside, strict=True) if not taken]
        if outside:
            part = (actions[0], *itertools.compress(actions[1:], inside))
            found -= _cumulant(law, part) * moment(outside)
    return found
