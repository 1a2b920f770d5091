"""Induction over the integers, and sums over ranges of them."""

from ....symbolic.normal_form.functions import is_integer
from ....symbolic.normal_form.logic import (
    conjunction,
    disjunction,
    exists,
    for_all,
    implication,
    nonnegative,
    positive,
)
from ....symbolic.normal_form.sums import prefix
from ....symbolic.normal_form.terms import Atom, Poly, substitute
from .registry import require, rule


@rule("induction")
def induction(index: Atom, statement: Atom, start: Poly, target: Poly) -> Atom:
    require(index.kind == "integer" and index not in start.inside)
    k = index.value
    first, following, last = (substitute(statement, {index: x}) for x in (start, k + 1, target))
    step = implication(conjunction(nonnegative(k - start), statement), following)
    reached = is_integer(start), is_integer(target), nonnegative(target - start)
    return implication(conjunction(*reached, first, for_all([index], step)), last)


@rule("termwise")
def termwise_in_range(index: Atom, summand: Poly, start: Poly, stop: Poly) -> Atom:
    """If no term is positive, the sum is at most 0 and at most each term."""
    require(index.kind == "integer" and index not in start.inside | stop.inside)
    whole = prefix([index], summand, stop) - prefix([index], summand, start)
    inside = conjunction(nonnegative(index.value - start), positive(stop - index.value))
    below_each = for_all([index], implication(inside, nonnegative(summand - whole)))
    return implication(
        conjunction(is_integer(start), is_integer(stop), nonnegative(stop - start)),
        disjunction(
            conjunction(nonnegative(-whole), below_each),
            exists([index], conjunction(inside, positive(summand))),
        ),
    )
