"""Whether a payoff has an exact potential, for all graphs: the conditions, and the potential."""

from dataclasses import dataclass
from fractions import Fraction

import z3

from ...symbolic.language.claims import ClaimFile
from ...symbolic.language.tree import Formula
from ...symbolic.normal_form.calculus import derivative
from ...symbolic.normal_form.failures import UnsupportedError
from ...symbolic.normal_form.functions import at
from ...symbolic.normal_form.logic import conjunction, negation, nonzero, zero
from ...symbolic.normal_form.potential import candidate_potential, defect, everyone, switched
from ...symbolic.normal_form.terms import (
    PLAYER,
    REAL,
    ZERO,
    Atom,
    Domain,
    Poly,
    constant,
    fresh,
    substitute,
    symbol,
)
from ...symbolic.normal_form.translation import Translation, require_smooth
from ..kernel.cases import fixed_by
from .refutation import MAX_WORK, Refuted, refute


@dataclass(frozen=True)
class Symbols:
    """The player, a second player, the profile and the rationality, named apart from the file."""

    i: Atom
    j: Atom
    a: Atom
    beta: Atom
    taken: frozenset[str]
    graphs: int


def read_payoff(formula: Formula, actions: tuple[Fraction, ...] | None) -> tuple[Symbols, Poly]:
    translation = Translation(actions)
    player, profile = map(translation.symbol, formula.parameters[-2:])
    value = translation.value(formula.body)
    taken = {*formula.variables, *(parameter.value for parameter in formula.parameters[:-2])}

    def named(text: str, domain: Domain) -> Atom:
        while text in taken:
            text += "_"
        taken.add(text)
        return symbol(text, domain)

    i, j = named("i", PLAYER), named("j", PLAYER)
    a, beta = named("a", profile.data.domain), named("beta", REAL)
    graphs = sum("graph" in variable.kind for variable in value.free)
    payoff = substitute(value, {player: i.value, profile: a})
    return Symbols(i, j, a, beta, frozenset(taken), graphs), payoff


def _gap(payoff: Poly, names: Symbols) -> Poly:
    return payoff - substitute(payoff, {names.i: names.j.value})


def _for_two_players(poly: Poly, names: Symbols) -> Poly:
    return substitute(poly, fixed_by(nonzero(names.i.value - names.j.value)))


def four_cycle_of(payoff: Poly, names: Symbols) -> Poly:
    gap, first = _gap(payoff, names), constant(names.a.data.domain.actions[0])
    for player in (names.i, names.j):
        gap -= substitute(gap, {names.a: switched(names.a, player.value, first)})
    return _for_two_players(gap, names)


def cross_derivative_of(formula: Formula) -> Poly | None:
    try:
        require_smooth(formula.parameters[-1], formula.body)
        names, payoff = read_payoff(formula, None)
        gap = _gap(payoff, names)
        for player in (names.i.value, names.j.value):
            [step] = fresh([REAL], gap)
            moved = switched(names.a, player, at(names.a, player) + step.value)
            gap = substitute(derivative(substitute(gap, {names.a: moved}), step), {step: ZERO})
    except UnsupportedError:
        return None
    return _for_two_players(gap, names)


def exact_potential(
    file: ClaimFile, payoff: Poly, names: Symbols
) -> tuple[Poly | None, tuple[str, ...]]:
    """The potential, once it is shown to be exact, and the assumptions that this took."""
    try:
        found = candidate_potential(payoff, names.i, names.a)
    except UnsupportedError:
        return None, ()
    actions = [constant(action) for action in names.a.data.domain.actions]
    found -= substitute(found, {names.a: everyone(actions[0] if actions else ZERO)})
    targets = actions or [fresh([REAL], payoff)[0].value]
    defects = (defect(payoff, found, names.i, names.a, action) for action in targets)
    denial = negation(conjunction(*map(zero, defects)))
    translation = Translation(file.actions)
    # An assumption on the file's own player or profile is none on the game.
    shared = {text: translation.formula(file.expression(text)) for text in file.given}
    shared = {
        text: fact for text, fact in shared.items() if fact.free <= payoff.free - {names.i, names.a}
    }
    for given in ({}, shared)[: 1 + bool(shared)]:
        if isinstance(refute([denial, *given.values()], z3.Context(), MAX_WORK // 5), Refuted):
            return found, tuple(given)
    return None, ()
