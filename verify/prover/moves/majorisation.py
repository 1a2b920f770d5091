"""Compares the sums of one function over two vectors, of which one may majorise the other."""

import itertools
from collections.abc import Iterator

from ....symbolic.normal_form.functions import at
from ....symbolic.normal_form.logic import negation
from ....symbolic.normal_form.terms import REAL, ZERO, Atom, rank_of, substitute, symbol, term
from ...kernel.rules.convexity import karamata
from ..proposals import Plan, planner
from .premises import with_premises
from .single_sum import FIRST, gatherings

_ENTRY = symbol("#value", REAL)


@planner
def majorisation(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    vectors = sorted((v for v in formulas[0].free if v.kind.endswith("vector")), key=rank_of)
    if formulas[0].op != "positive" or len(vectors) != 2:
        return
    plans = []
    for way, (x, y) in itertools.product(
        gatherings(formulas[0].args[0])[:1], (vectors, vectors[::-1])
    ):
        [entry], [other] = (at(vector, FIRST.value).atoms for vector in (x, y))
        curve = substitute(way.summand, {entry: _ENTRY.value, other: ZERO})
        if FIRST not in curve.inside and way.summand.inside > {entry, other}:
            lemma = karamata(_ENTRY, curve, x, y)
            if formulas[0] in negation(lemma).args:
                falling = any(c < 0 for m, c in curve.items if _ENTRY in term(m).inside)
                plans.append((falling, with_premises(formulas, karamata, _ENTRY, curve, x, y)))
    yield from (plan for _, plan in sorted(plans, key=lambda pair: pair[0]))
