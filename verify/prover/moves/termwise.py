"""The plan of last resort for a goal about sums: make one term the goal."""

from collections.abc import Iterator

from ....symbolic.normal_form.logic import (
    conjunction,
    for_all,
    implication,
    negation,
    nonnegative,
    nonzero,
    zero,
)
from ....symbolic.normal_form.terms import Atom
from ...kernel.rules.sums import termwise, termwise_apart
from ..proposals import Have, Plan, planner
from .premises import use
from .single_sum import (
    FIRST,
    MAX_NAMED,
    evenly,
    excess_of,
    gatherings,
    has_sums,
    normalisers,
    players_in,
)

_MAX_WAYS = 2


@planner
def one_term(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    """Shows that no term of a sum is positive, or that each is 0, as a goal of its own."""
    goal = negation(formulas[0])
    excess = goal.args[0] if goal.op == "zero" else excess_of(formulas[0])
    if excess is None:
        return
    for way in sorted(
        gatherings(excess),
        key=lambda way: has_sums(way.rest) and not any(a.op == "max" for a in way.summand.atoms),
    )[:_MAX_WAYS]:
        named = players_in(excess)[:MAX_NAMED] if way.variables == (FIRST,) else ()
        wholes = list(normalisers(formulas))
        if named and way.rest:
            apart = conjunction(*(nonzero(FIRST.value - player) for player in named))
            claim = zero(way.summand) if goal.op == "zero" else nonnegative(-way.summand)
            others = Have(for_all([FIRST], implication(apart, claim)))
            yield others, use(termwise_apart, FIRST, way.summand, named)
        summand = evenly(way, wholes)
        if goal.op == "zero":
            both = (use(termwise, way.variables, summand * sign) for sign in (1, -1))
            yield Have(for_all(way.variables, zero(summand))), *both
        else:
            bound = for_all(way.variables, nonnegative(-summand))
            yield Have(bound), use(termwise, way.variables, summand)
