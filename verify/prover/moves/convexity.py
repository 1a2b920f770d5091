"""Moves that bound a sum by Cauchy–Schwarz, by Jensen, or by completing a square."""

import itertools
from collections.abc import Iterator

from ....symbolic.normal_form.functions import inverse
from ....symbolic.normal_form.patterns import is_pattern
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import (
    ONE,
    Atom,
    Monomial,
    Poly,
    product,
    remembered,
    renaming,
    substitute,
    term,
    without,
)
from ...kernel.rules.convexity import cauchy_schwarz, jensen, squares
from ..branch import Branch, Move
from ..proposals import source
from .single_sum import from_each_index, gatherings, index_for, indices_for


@source(2)
def convexity(branch: Branch) -> Iterator[Move]:
    sums = branch.of_kind("sum")
    for factor in sums:
        yield from _about(factor)
    for left, right in itertools.combinations(sums, 2):
        for (*shared, x), (*others, y) in itertools.product(_squares(left), _squares(right)):
            if shared == others and _joint(*shared, x, y) in branch.depth:
                yield Move(cauchy_schwarz, (*shared, x, y), (left, right), 2, True)


@remembered
def _joint(variable: Atom, weight: Poly, x: Poly, y: Poly) -> Atom | None:
    return total([variable], weight * x * y).as_atom


@remembered
def _about(factor: Atom) -> list[Move]:
    found = []
    for variable, weight, x in _squares(factor):
        present = product(a.value for a in x.atoms if a.boolean)
        args = variable, weight, x, present
        found.append(Move(cauchy_schwarz, args, (factor,), 2 if weight == ONE else 3, True))
    for variable, monomial in _terms(factor) if len(factor.bound) == 1 else ():
        for curve in (a for a, n in monomial if a.op in ("exp", "log") and n == 1):
            weight, x = term(without(monomial, curve)), curve.args[0]
            cost = 2 if weight == ONE and is_pattern(factor) else 3
            if any(part.op == "sum" for part in weight.atoms):
                continue
            # Entropy is the mean of the logarithm of a reciprocal.
            for point in (x, inverse(x)) if curve.op == "log" and weight != ONE else (x,):
                args = variable, weight, point, curve.op
                found.append(Move(jensen, args, (factor,), cost, True))
    if is_pattern(factor) and len(factor.bound) <= 2:
        found += [Move(squares, args, (factor,), 2, True) for args in _completed_squares(factor)]
    return found


def _terms(factor: Atom) -> Iterator[tuple[Atom, Monomial]]:
    """The ways to write a sum as that of one monomial over one variable."""
    if is_pattern(factor):
        indices = dict.fromkeys(index_for(variable.data.domain) for variable in factor.bound)
        ways = [(index, summand) for index in indices for summand in from_each_index(factor, index)]
    else:
        ways = [(way.variables[0], way.summand) for way in gatherings(factor.value)]
    return (
        (variable, summand.items[0][0]) for variable, summand in ways if len(summand.terms) == 1
    )


@remembered
def _squares(factor: Atom) -> list[tuple[Atom, Poly, Poly]]:
    """A variable, a weight and an x for which a sum is that of weight * x**2, if there are any."""
    found = [
        (
            variable,
            term((a, 1) for a, n in monomial if n % 2 and not a.boolean),
            term((a, n // 2 or 1) for a, n in monomial if n > 1 or a.boolean),
        )
        for variable, monomial in _terms(factor)
        if any(n > 1 for _, n in monomial)
    ]
    return sorted(found, key=lambda way: len(way[1].atoms))[:1]


def _completed_squares(pattern: Atom) -> Iterator[tuple[tuple[Atom, ...], Poly, Poly]]:
    """For a sum of w * x * y: the weights w and 1 - w, each with x + y and x - y."""
    indices = indices_for(pattern)
    monomial = substitute(pattern.args[0], renaming(pattern.bound, indices)).items[0][0]
    weight = term(pair for pair in monomial if pair[0].boolean)
    numbers = without(monomial, *weight.atoms)
    if indices[1:]:
        x = term(pair for pair in numbers if indices[1] not in pair[0].inside)
    else:
        x = term(numbers[:1]) if [n for _, n in numbers] == [1, 1] else ONE
    y = term(without(numbers, *x.atoms))
    if ONE not in (x, y):
        for share, base in itertools.product((weight, 1 - weight), (x + y, x - y)):
            yield indices, share, base
