"""Moves on integers: induction, and the terms of a sum over a range."""

import itertools
from collections.abc import Iterator

from ....symbolic.normal_form.logic import implication, negation, nonnegative
from ....symbolic.normal_form.terms import (
    INTEGER,
    ONE,
    ZERO,
    Atom,
    Poly,
    add,
    opened,
    rank_of,
    remembered,
    substitute,
    symbol,
    term,
    without,
)
from ...kernel.rules.induction import induction, termwise_in_range
from ..branch import Branch, Move
from ..proposals import Plan, planner, source
from .premises import with_premises

STEP = symbol("#step", INTEGER)


@source(2)
def inductions(branch: Branch) -> Iterator[Move]:
    """Tries to reach the opposite of a fact of the claim, one step at a time."""
    for fact in branch.facts:
        for args in _inductions(fact) if branch.depth[fact] == 0 else ():
            yield Move(induction, args, (fact,), 2)


@planner
def induction_plans(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    """The same, with the step as a goal of its own."""
    for args in _inductions(formulas[0])[:2]:
        yield with_premises(formulas, induction, *args)


@remembered
def _inductions(fact: Atom) -> list[tuple[Atom, Atom, Poly, Poly]]:
    comparison = fact.args[0] if fact.op == "not" else fact
    if comparison.op not in ("positive", "zero"):
        return []
    counters = _counters(comparison.args[0])
    sums = {part for part in fact.inside if part.op == "sum"}
    return [
        (STEP, substitute(negation(fact), {counter: STEP.value}), start, counter.value)
        for counter in counters
        if counter.op != "N" or not sums
        for start in (ZERO, ONE, *(other.value for other in counters if other is not counter))
    ]


def _counters(poly: Poly) -> list[Atom]:
    """The whole numbers on which the length of a sum, a power or a function's value depends."""
    places = (
        place
        for factor in poly.atoms
        if factor.op in ("prefix", "apply") or _is_power(factor)
        for place in factor.args[factor.op == "prefix" :]
        if isinstance(place, Poly)
    )
    found = {a for place in places for a in place.atoms if a.whole and a.kind != "player"}
    return sorted((a for a in found if not a.boolean), key=rank_of)


def _is_power(factor: Atom) -> bool:
    return factor.op == "exp" and any(part.op == "log" for part in factor.args[0].atoms)


@source(2)
def chains(branch: Branch) -> Iterator[Move]:
    """Carries what is known of f(k) and f(k + 1) to any two values of f."""
    values = branch.of_kind("apply")
    for universal in branch.universals():
        for index, body, low, high in _links(universal):
            places = [(f, k) for f in values if (k := _place(index, low, f)) is not None]
            later = substitute(low.value, {index: STEP.value})
            for (first, start), (last, stop) in itertools.permutations(places, 2):
                linked = substitute(body, {high: later, index: start})
                statement = implication(nonnegative(stop - STEP.value), linked)
                if not (stop - start).is_constant:
                    args = STEP, statement, start + 1, stop
                    yield Move(induction, args, (universal, first, last), 2)


@remembered
def _links(universal: Atom) -> list[tuple[Atom, Atom, Atom, Atom]]:
    """For `all integers k: ...`: k, the body, and each f(k) and f(k + 1) that it relates."""
    (index, *others), body = opened(universal)
    values = [a for a in sorted(body.inside, key=rank_of) if a.op == "apply"]
    return [
        (index, body, low, high)
        for low, high in itertools.permutations(values, 2)
        if index.kind == "integer" and not others
        if substitute(low.value, {index: index.value + 1}) == high.value
    ]


@remembered
def _place(index: Atom, pattern: Atom, value: Atom) -> Poly | None:
    """The index at which one value of a function is another."""
    pairs = zip(pattern.args, value.args, strict=True) if pattern.data == value.data else ()
    solved = ((x - y).solved_for(index) for x, y in pairs if isinstance(x, Poly))
    return next(
        (
            k
            for k in solved
            if k is not None and substitute(pattern.value, {index: k}) == value.value
        ),
        None,
    )


@source(2)
def range_terms(branch: Branch) -> Iterator[Move]:
    """Looks at the terms of each sum over a range, and of those that end at one place."""
    ranges = branch.of_kind("prefix")
    for factor, sign in itertools.product(ranges, (1, -1)):
        summand, stop = summand_of(factor) * sign, factor.args[1]
        yield Move(termwise_in_range, (STEP, summand, ZERO, stop), (factor,), 2)
        for other in ranges:
            if other is not factor and other.args[0] == factor.args[0]:
                args = STEP, summand, other.args[1], stop
                yield Move(termwise_in_range, args, (factor, other), 2)
    for fact, poly in branch.bounds():
        for args in _joint_terms(poly):
            yield Move(termwise_in_range, args, (fact,), 2)


@remembered
def summand_of(factor: Atom) -> Poly:
    return substitute(factor.args[0], {factor.bound[0]: STEP.value})


@remembered
def _joint_terms(poly: Poly) -> list[tuple[Atom, Poly, Poly, Poly]]:
    """For each stop, one summand for all the sums that end there and the multiples of it."""
    found = []
    for stop in dict.fromkeys(a.args[1] for a in poly.atoms if a.op == "prefix"):
        terms = (
            term(without(monomial, a)) * c * (ONE if a is stop.as_atom else summand_of(a))
            for monomial, c in poly.items
            for a, n in monomial
            if n == 1 and (a is stop.as_atom or (a.op == "prefix" and a.args[1] == stop))
        )
        found.append((STEP, add(terms), ZERO, stop))
    return found
