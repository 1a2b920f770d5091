"""Sums that count players or pairs."""

from collections.abc import Sequence
from fractions import Fraction

from ....symbolic.normal_form.functions import is_integer
from ....symbolic.normal_form.logic import (
    conjunction,
    equivalence,
    exists,
    nonnegative,
    positive,
    same,
)
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import Atom, Poly, product, remembered, renaming, substitute
from .registry import Variables, require, rule


def _cell(indicators: Sequence[Poly]) -> Poly:
    require(all(map(is_indicator, indicators)))
    return product(indicators)


@remembered
def is_indicator(poly: Poly) -> bool:
    return poly * poly == poly


@rule("counting", "A count is not negative")
def counted(variables: Variables, indicators: tuple[Poly, ...]) -> Atom:
    return nonnegative(total(variables, _cell(indicators)))


@rule("counting", "A count is positive exactly when something is counted")
def inhabited(variables: Variables, indicators: tuple[Poly, ...]) -> Atom:
    some = conjunction(*map(positive, indicators))
    return equivalence(positive(total(variables, _cell(indicators))), exists(variables, some))


@rule("counting", "Each pair is counted twice")
def handshake(variables: Variables, count: Poly) -> Atom:
    """What is the same for (i, j) and (j, i) has an even sum over the pairs of two players."""
    i, j = variables
    require(i.size and i.size == j.size and count.whole)
    require(count == substitute(count, renaming([i, j], [j, i])))
    return is_integer(total(variables, count * (1 - same(i.value, j.value))) * Fraction(1, 2))
