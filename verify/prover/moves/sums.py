"""Moves that look at the terms of a sum."""

import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction

from ....symbolic.normal_form.logic import negation
from ....symbolic.normal_form.patterns import is_pattern
from ....symbolic.normal_form.potential import everyone
from ....symbolic.normal_form.terms import (
    ONE,
    ZERO,
    Atom,
    Poly,
    constant,
    remembered,
    substitute,
    term,
)
from ...kernel.rules.counting import handshake
from ...kernel.rules.signs import simplified, trichotomy
from ...kernel.rules.sums import termwise, termwise_apart
from ..branch import Branch, Move
from ..proposals import source
from .single_sum import (
    MAX_NAMED,
    Gathered,
    gatherings,
    has_sums,
    is_count,
    normalisers,
    players_in,
    with_diagonal,
    with_rest,
    with_weight,
)

_MAX_PARTNERS = 6
_MAX_TESTS = 4


@source(1)
def term_by_term(branch: Branch) -> Iterator[Move]:
    """Looks at the terms of each compared sum."""
    for fact, poly in branch.bounds():
        if has_sums(poly) and simplified(fact) is fact:
            pieces = _pieces(poly)
            unpromising = pieces or _multiplies_counts(poly)
            for position, way in enumerate(gatherings(poly)):
                yield from _termwise(branch, way, (fact,), 3 if position or unpromising else 1)
            yield from (Move(trichotomy, (piece,), (fact,), 1) for piece in pieces)


@remembered
def _multiplies_counts(poly: Poly) -> bool:
    """Such a comparison is one of a few whole numbers, which the solver handles best."""
    sums = [factor for factor in poly.atoms if factor.op == "sum"]
    counts = all(is_pattern(a) and len(a.bound) == 1 and is_count(a) for a in sums)
    return counts and any(sum(n for a, n in m if a in sums) > 1 for m in poly.terms)


@remembered
def _pieces(poly: Poly) -> list[Poly]:
    """What a polynomial may be, if it is a `max` of sums or otherwise chooses between them."""
    tests = [a for a in poly.atoms if a.op == "holds" and any(x.op == "sum" for x in a.inside)]
    choices = itertools.product((ZERO, ONE), repeat=len(tests))
    if not 0 < len(tests) <= _MAX_TESTS:
        return []
    values = (substitute(poly, dict(zip(tests, chosen, strict=True))) for chosen in choices)
    return [value for value in dict.fromkeys(values) if has_sums(value)]


@source(2)
def combinations(branch: Branch) -> Iterator[Move]:
    """Adds two comparisons in which all but the sums cancels, and looks at the terms."""
    by_rest: dict[Poly, list[tuple[Atom, Poly]]] = {}
    for fact, poly in branch.bounds(quiet_too=True):
        rest, opposite, scaled = _rest(poly)
        if has_sums(poly) and not rest.is_constant and simplified(fact) is fact:
            for other, complement in by_rest.get(opposite, [])[:_MAX_PARTNERS]:
                for way in _combined(scaled, complement):
                    yield Move(termwise, way[:2], (fact, other), 2, True)
            by_rest.setdefault(rest, []).append((fact, scaled))
    yield from _without_constants(branch)


def _without_constants(branch: Branch) -> Iterator[Move]:
    """Adds a bound of the claim to another in which its constant cancels."""
    bounded = [
        (fact, poly * (1 / abs(Fraction(poly.constant_term))))
        for fact, poly in branch.bounds(quiet_too=True)
        if poly.constant_term and has_sums(poly) and not poly.whole and simplified(fact) is fact
    ]
    for (fact, left), (other, right) in itertools.combinations(bounded, 2):
        opposite = left.constant_term + right.constant_term == 0
        if opposite and branch.depth[fact] == 0 and branch.depth[other] <= 1:
            for way in _combined(left, right):
                yield from _termwise(branch, way, (fact, other), 1)


@remembered
def _combined(left: Poly, right: Poly) -> list[Gathered]:
    return gatherings(left + right)[:1]


@source(0)
def strictness(branch: Branch) -> Iterator[Move]:
    """Asks of each unequal sum on which side it lies."""
    for fact in branch.facts:
        core = negation(fact)
        unequal = core.op == "zero" and fact not in branch.quiet and has_sums(core.args[0])
        if unequal and simplified(fact) is fact:
            yield Move(trichotomy, (core.args[0],), (fact,), 0)


@remembered
def _rest(poly: Poly) -> tuple[Poly, Poly, Poly]:
    """The terms without sums, their negative and the whole, all divided by their content."""
    rest = Poly({m: c for m, c in poly.items if not has_sums(term(m))})
    return rest * (1 / rest.content), rest * (-1 / rest.content), poly * (1 / rest.content)


def _termwise(branch: Branch, way: Gathered, causes: tuple[Atom, ...], cost: int) -> Iterator[Move]:
    variables, summand, rest = way
    if not rest or len(variables) > 1:
        yield Move(termwise, (variables, summand), causes, cost + bool(rest), True)
    if not rest:
        claimed = (x for x in branch.vectors if x.kind == "profile" and not x.data.witness_of)
        for own in claimed if way.variables[0].kind == "profile" else ():
            yield Move(
                termwise_apart, (*variables, summand, (own,)), (*causes, own), cost + 1, True
            )
        return
    for whole in normalisers(branch.facts):
        if [whole.bound[0].data.domain] == [variable.data.domain for variable in variables]:
            yield Move(termwise, (variables, with_weight(way, whole)), (*causes, whole), cost, True)
    if (on_pairs := with_diagonal(way)) is not None:
        yield Move(termwise, (variables, on_pairs), causes, cost, True)
    if len(variables) == 1 or not has_sums(rest):
        spread = variables, with_rest(way)
        yield Move(termwise, spread, causes, cost + len(variables) ** 2, True)
    if way.variables[0].kind == "profile":
        args = *variables, summand
        yield Move(termwise_apart, (*args, _constants(way.variables[0])), causes, cost, True)
        profiles = [vector for vector in branch.vectors if vector.kind == "profile"]
        for own in profiles:
            extra = 2 * bool(own.data.witness_of)
            yield Move(termwise_apart, (*args, (own,)), (*causes, own), cost + extra, True)
        if len(named := tuple(own for own in profiles if not own.data.witness_of)) == 2:
            yield Move(termwise_apart, (*args, named), causes, cost + 1, True)
    elif len(variables) == 1:
        named = (
            (players_in(rest) or players_in(summand))[:MAX_NAMED]
            if variables[0].kind == "player"
            else ()
        )
        yield Move(termwise_apart, (*variables, summand, named), causes, cost + 1, True)


@remembered
def _constants(profile: Atom) -> tuple[Atom, ...]:
    return tuple(everyone(constant(action)) for action in profile.data.domain.actions)


@source(2)
def single_sums(branch: Branch) -> Iterator[Move]:
    """Bounds each sum by itself, and each by others of its shape."""
    sums = branch.of_kind("sum")
    for factor in sums:
        yield from _about(factor)
    weighted = [factor for factor in sums if is_pattern(factor) and not is_count(factor)]
    for left, right in itertools.permutations(weighted, 2):
        if len(left.bound) == len(right.bound) and players_in(left) == players_in(right):
            for way in gatherings(left.value - right.value)[:1]:
                yield Move(termwise, way[:2], (left, right), 4, True)


@remembered
def _about(factor: Atom) -> list[Move]:
    variables, summand, _ = gatherings(factor.value)[0]

    def move(lemma: Callable[..., Atom], *args: object) -> Move:
        return Move(lemma, args, (factor,), 3, True)

    signed = summand, -summand
    if not is_pattern(factor):
        named = _constants(variables[0])
        return [move(termwise_apart, *variables, part, named) for part in signed]
    if len(factor.bound) > 2 or not is_count(factor):
        return [move(termwise, variables, part) for part in signed]
    return [move(handshake, variables, summand)] if len(variables) == 2 else []
