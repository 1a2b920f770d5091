"""Folds the indicators of three or more actions back into the conditions that a paper prints.

The normal form has no [a_i = a_j], and no indicator of the first action: both are expanded. Each is
tried in the place of a monomial's indicators, and stays if that leaves fewer terms.
"""

import itertools
from collections.abc import Iterator
from fractions import Fraction

from .functions import at, interpolated, plays
from .logic import same
from .patterns import is_pattern, over_players
from .terms import ZERO, Atom, Monomial, Poly, constant, opened, term, without


def folded(poly: Poly) -> Poly:
    """An equal polynomial, which only prints."""
    done = ZERO
    while True:
        shorter = (
            (rest, shown * share)
            for monomial, c in poly.items
            for expanded, shown in _foldings(monomial)
            if monomial in expanded.terms
            for share in [Fraction(c, 1) / expanded.terms[monomial]]
            if len((rest := poly - expanded * share).terms) + 1 < len(poly.terms)
        )
        best = min(shorter, key=lambda pair: len(pair[0].terms), default=None)
        if best is None:
            return done + poly
        poly, done = best[0], done + best[1]


def _foldings(monomial: Monomial) -> Iterator[tuple[Poly, Poly]]:
    """The monomial with a condition in the place of indicators: expanded, and as it prints."""
    patterns = [factor for factor, n in monomial if is_pattern(factor) and n == 1][:1]
    variables, whole = (), term(monomial)
    if patterns:
        variables, summand = opened(patterns[0], whole)
        whole = term(without(monomial, *patterns)) * summand
    for body, _ in whole.items[:1]:
        marks = [a for a, _ in body if a.op == "plays" and len(a.args[0].data.domain.actions) > 2]
        for replaced, *forms in _conditions(marks):
            rest = term(without(body, *replaced))
            expanded, shown = (over_players(variables, rest * form) for form in forms)
            yield expanded, shown


def _conditions(marks: list[Atom]) -> Iterator[tuple[tuple[Atom, ...], Poly, Poly]]:
    def entry(mark: Atom) -> Poly:
        return at(interpolated(mark.args[0]).args[0], mark.args[1])

    for mark in marks:
        first = mark.args[0].data.domain.actions[0]
        yield (mark,), plays(first, *mark.args), same(entry(mark), constant(first))
    for left, right in itertools.combinations(marks, 2):
        if left.data == right.data:
            agree = same(at(*left.args), at(*right.args))
            yield (left, right), agree, same(entry(left), entry(right))
