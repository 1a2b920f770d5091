"""Smoothness arguments: each player in turn deviates to their action in another profile.

The sum of these inequalities is added to the goal, with a multiplier that makes the result true
term by term. The multiplier is found from small values of the counts in one term.
"""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

from ....symbolic.normal_form.functions import at, plays
from ....symbolic.normal_form.logic import (
    TRUE,
    conjuncts,
    disjuncts,
    for_all,
    negation,
    nonnegative,
)
from ....symbolic.normal_form.patterns import is_pattern
from ....symbolic.normal_form.potential import any_action, everyone
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import (
    NONNEGATIVE,
    ONE,
    Atom,
    Monomial,
    Poly,
    add,
    opened,
    rank_of,
    substitute,
    term,
    without,
)
from ...kernel.rules.quantifiers import instance, instance_for_all, maximiser, witness, witnesses
from ...kernel.rules.sums import bounds, summation
from ..branch import Move
from ..proposals import Have, Plan, planner
from .premises import use
from .single_sum import FIRST, any_profile, excess_of, gatherings, normalisers, with_weight

_MAX_COUNTS = 5
_COUNTS = range(5)


@planner
def deviations(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    goal, excess = formulas[0], excess_of(formulas[0])
    if excess is None:
        return
    wholes = [whole for whole in normalisers(formulas) if not is_pattern(whole)]
    targets = [v for v in sorted(goal.free, key=rank_of) if v.kind in ("profile", "vector")]
    for target, universal in itertools.product(targets, formulas[1:]):
        if universal.op != "all" or target in universal.free:
            continue
        for loss, stated in _losses(universal, target):
            fact = nonnegative(loss)
            summed = (*stated, use(summation, (FIRST,), fact, 0, ONE))
            whole = substitute(total([FIRST], loss), dict.fromkeys(wholes, ONE))
            combined = _combined(excess, whole, wholes, universal)
            plain = (*summed, *_expectations(formulas, wholes, target))
            # With a condition on all profiles, such as smoothness, nothing is left to combine.
            assumed = any([v.arity for v in formula.bound] == [1, 1] for formula in formulas)
            yield from (plain,) if assumed else ((combined, *summed), plain)
        for cost, summed in _at_the_least_cost(universal, target):
            yield *summed, _combined(excess, cost, wholes, universal)


def _combined(excess: Poly, loss: Poly, wholes: list[Atom], source: Atom) -> Have:
    share = next(_multipliers(excess, loss, wholes), 1)
    return Have(nonnegative(-excess - loss * share), without=(source,))


def _at_the_least_cost(universal: Atom, target: Atom) -> Iterator[tuple[Poly, Plan]]:
    """Wardrop's condition: all that is in use costs the least. So moving the same total to the
    target saves nothing at today's costs. Gives what that move costs, and the argument."""
    variables, body = opened(universal, target)
    if [variable.kind for variable in variables] != ["player"] * 2 or target.kind != "vector":
        return
    for (used, other), bound in itertools.product((variables, variables[::-1]), bounds(body)):
        cost = Poly({m: c for m, c in bound.poly.items if other in term(m).inside})
        flows = [a for a in bound.condition.inside if a.op == "at" and a.args[1:] == (used.value,)]
        if len(flows) == 1 and bound.poly == cost - substitute(cost, {other: used.value}):
            own = substitute(cost, {other: FIRST.value})
            nobody = negation(maximiser(FIRST, -own))
            least = substitute(own, {FIRST: witnesses(nobody)[0].value})
            moved = at(target, FIRST.value) - at(flows[0].args[0], FIRST.value)
            fact = nonnegative(moved * (own - least))
            named = use(maximiser, FIRST, -own), use(witness, nobody)
            summed = Have(for_all([FIRST], fact)), use(summation, (FIRST,), fact, 0, ONE)
            yield total([FIRST], moved * own), (*named, *summed)


def _losses(universal: Atom, target: Atom) -> Iterator[tuple[Poly, Plan]]:
    """What the player FIRST loses by deviating to the target, and why that is not negative."""
    (player, *choices), body = opened(universal, target)
    if player.kind != "player" or [x.data.domain for x in choices] not in (
        [],
        [any_action(target)[0].data.domain],
    ):
        return
    body, own = substitute(body, {player: FIRST.value}), at(target, FIRST.value)
    if choices and (choices[0].kind == "action" or not choices[0].arity):
        value = everyone(own) if choices[0].kind == "action" else own
        parts, weights = [substitute(body, {choices[0]: value})], [ONE]
        stated = [use(instance_for_all, universal, (FIRST.value, value), (FIRST,))]
    else:  # The actions are written out, one condition for each.
        parts, stated = conjuncts(body), []
        weights = [plays(x, target, FIRST.value) for x in target.data.domain.actions]
    slacks = [negation(disjuncts(part)[-1]) for part in parts if part is not TRUE]
    if slacks and len(slacks) == len(weights) and all(x.op == "positive" for x in slacks):
        loss = -add(x.args[0] * weight for x, weight in zip(slacks, weights, strict=True))
        yield loss, (*stated, Have(for_all([FIRST], nonnegative(loss))))


def _expectations(formulas: tuple[Atom, ...], wholes: list[Atom], target: Atom) -> Iterator[Move]:
    """Takes the mean of what is assumed of all profiles, or of all pairs with the target."""
    for whole in wholes:
        profile = any_profile(whole.bound[0].data.domain)
        weight = substitute(whole.args[0], {whole.bound[0]: profile})
        for universal in formulas:
            if universal.op != "all" or [v.kind for v in universal.bound] != ["profile"] * 2:
                continue
            for values in ((None, target), (target, None)):
                yield use(instance, universal, values)
                given = [profile if x is None else x for x in values]
                fact = substitute(universal.args[0], dict(zip(universal.bound, given, strict=True)))
                for position, _ in enumerate(bounds(fact)):
                    yield use(summation, (profile,), fact, position, weight)


def _multipliers(excess: Poly, loss: Poly, wholes: list[Atom]) -> Iterator[Fraction]:
    """The simplest m for which excess + m * loss has no positive term, as far as was tried."""
    for whole in wholes[:1]:
        excess, loss = (
            with_weight(gatherings(x)[0], whole) if _has_profiles(x) else x for x in (excess, loss)
        )
    terms = [
        {way.variables: way for way in gatherings(x)[::-1] if not way.rest} for x in (excess, loss)
    ]
    for variables in (x for x in terms[0] if x in terms[1]):
        low, high = Fraction(0), math.inf
        for x, y in _samples(*(ways[variables].summand for ways in terms)):
            low = max(low, -x / y) if y < 0 else low
            high = min(high, -x / y) if y > 0 else -1 if x > 0 and not y else high
        if 0 < low <= high:
            yield low
            return


def _has_profiles(poly: Poly) -> bool:
    return any(factor.op == "sum" and not is_pattern(factor) for factor in poly.atoms)


def _samples(*polys: Poly) -> Iterator[tuple[Fraction, ...]]:
    """The coefficients of each product of parameters, at small values of the counts."""
    atoms = sorted({a for poly in polys for a in poly.atoms}, key=rank_of)
    squared = {a for poly in polys for monomial in poly.terms for a, n in monomial if n > 1}
    counts = [a for a in atoms if a.sign >= NONNEGATIVE or a.op == "sum" or a in squared]
    linked = any(part.op == "sum" for a in atoms if a.op != "sum" for part in a.inside)
    if linked or len(counts) > _MAX_COUNTS:
        return
    for values in itertools.product(*((0, 1) if a.boolean else _COUNTS for a in counts)):
        at_point, found = dict(zip(counts, values, strict=True)), dict[Monomial, list[Fraction]]()
        for position, poly in enumerate(polys):
            for monomial, c in poly.items:
                if all(n > 0 for _, n in monomial):
                    value = c * math.prod(at_point[a] ** n for a, n in monomial if a in at_point)
                    row = found.setdefault(without(monomial, *counts), [Fraction(0)] * len(polys))
                    row[position] += value
        yield from map(tuple, found.values())
