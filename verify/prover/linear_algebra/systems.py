"""The linear systems that a scope's facts speak of, and the sums that pair one with another."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ....symbolic.normal_form.functions import array, at
from ....symbolic.normal_form.logic import for_all, nonnegative, same, zero
from ....symbolic.normal_form.potential import everyone
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import (
    ONE,
    PLAYER,
    ZERO,
    Atom,
    Poly,
    add,
    outer_parts,
    product,
    rank_of,
    remembered,
    substitute,
    symbol,
    term,
)
from ...kernel.rules.matrices import times
from ...kernel.rules.sums import summation
from ..branch import Move
from ..moves.premises import use
from ..moves.single_sum import FIRST, SECOND
from .ground import Reach, by, close, is_about_players, opened_fact, pointwise, sums_a_vector
from .scope import Scope

ONES, ZEROS = everyone(ONE), everyone(ZERO)
_ENTRY = symbol("#entry", PLAYER)
_MAX_TESTS = 3


class System(NamedTuple):
    """A vector x, with the entry FIRST of Kx - r, which a fact compares with 0."""

    vector: Atom
    residual: Poly
    matrix: Atom
    """K, with the sign that seems to make its diagonal positive."""


def each(fact: Atom) -> Atom:
    return for_all([FIRST, SECOND], fact)


def own(vector: Atom) -> Poly:
    return at(vector, FIRST.value)


def vector_of(entry: Poly) -> Atom:
    return array([FIRST], entry)


def matrix_of(entry: Poly) -> Atom:
    return array([FIRST, SECOND], entry)


def entry_of(matrix: Atom) -> Poly:
    return at(matrix, FIRST.value, SECOND.value)


def row(matrix: Atom, vector: Atom) -> Poly:
    return times(matrix, vector, FIRST.value)


def split(matrix: Atom) -> tuple[Poly, Poly]:
    """c at FIRST and B at FIRST and SECOND, for which the matrix is diag(c) - B."""
    entry, tie = entry_of(matrix), same(FIRST.value, SECOND.value)
    marked = entry.powers_of(tie.atoms[0]).get(1)
    diagonal = substitute(marked or entry, {SECOND: FIRST.value})
    return diagonal, diagonal * tie - entry


def systems_in(formulas: Iterable[Atom]) -> list[System]:
    return list(dict.fromkeys(x for formula in formulas for x in _systems(formula)))


@remembered
def _systems(formula: Atom) -> list[System]:
    if not is_about_players(formula, 1):
        return []
    compared = (x for x in outer_parts(opened_fact(formula)[1]) if x.op in ("positive", "zero"))
    pieces = [piece for x in compared for piece in _pieces(x.args[0]) if sums_a_vector(piece)]
    found = [
        system
        for piece in pieces
        for vector in sorted(piece.free, key=rank_of)
        if vector.kind == "vector" and (system := _as_system(vector, _cleared(piece)))
    ]
    # Inside a `max`, the system is the piece that has the player's own entry too.
    return [x for x in found if own(x.vector).atoms[0] in x.residual.atoms] or found


def _pieces(poly: Poly) -> list[Poly]:
    """What a polynomial may be, if it chooses between values by the entries of a vector."""
    tests = [a for a in poly.atoms if a.op == "holds" and any(v.kind == "vector" for v in a.free)]
    if not 0 < len(tests) <= _MAX_TESTS:
        return [] if tests else [poly]
    return [x for value in (ZERO, ONE) for x in _pieces(substitute(poly, {tests[0]: value}))]


def _cleared(poly: Poly) -> Poly:
    """The polynomial times its divisors."""
    for reciprocal in (a for a in poly.atoms if a.op == "inverse"):
        powers = poly.powers_of(reciprocal)
        poly = add(part * reciprocal.args[0] ** (max(powers) - n) for n, part in powers.items())
    return poly


def _as_system(vector: Atom, residual: Poly) -> System | None:
    def at_multiple(scale: int) -> Poly:
        return substitute(
            residual, {vector: array([_ENTRY], same(_ENTRY.value, SECOND.value) * scale)}
        )

    entry = at_multiple(1) - at_multiple(0)
    matrix, summed = matrix_of(entry), (a for a in residual.atoms if a.op == "sum")
    if (
        not any(vector in a.free for a in summed)
        or row(matrix, vector) + at_multiple(0) != residual
    ):
        return None
    diagonal, others = split(matrix)
    leading = min(diagonal.items or (-others).items, key=lambda pair: len(pair[0]))[1]
    sign = 1 if leading > 0 else -1
    return System(vector, residual * sign, matrix_of(entry * sign))


def settle(scope: Scope, system: System) -> None:
    """Shows the plainest relation that the residual has to 0."""
    residual = system.residual
    if not scope.show(each(zero(residual)), pointwise, once="settle"):
        for sign in (1, -1):
            if scope.show(each(nonnegative(residual * sign)), pointwise, once="settle"):
                if scope.show(each(zero(residual * own(system.vector))), pointwise, once="settle"):
                    scope.show(each(zero(residual)), close)  # It may be that nobody is at a bound.
                return


def pair(scope: Scope, one: System, other: System) -> None:
    """Weights each of two systems by the other's solution, so that the links cancel."""
    scales = [scalar_part(split(system.matrix)[1]) for system in (other, one)]
    scales = [ONE, ONE] if scales[0] == scales[1] else scales
    weights = [own(x.vector) * scale for x, scale in zip((other, one), scales, strict=True)]
    facts = zero(one.residual), zero(other.residual)
    balance = total([FIRST], one.residual * weights[0] - other.residual * weights[1])
    is_simpler = not any(a.op == "sum" and len(a.bound) > 1 for a in balance.atoms)
    if is_simpler and all(scope.knows(each(fact)) for fact in facts):
        moves = (use(summation, (FIRST,), x, 0, w) for x, w in zip(facts, weights, strict=True))
        scope.show(zero(balance), by(*moves, reach=Reach.POINTS))


def pairings(scope: Scope, weights: Iterable[Atom], summed: Iterable[Atom] = ()) -> Iterator[Move]:
    """Sums the facts about some vectors, or about all, with the entries of others as weights."""
    entries, summed = [own(vector) for vector in weights], {*summed}
    for universal in scope.formulas:
        if is_about_players(universal, 1) and (not summed or universal.free & summed):
            variables, fact, bounds = opened_fact(universal)
            for position, (condition, poly, _) in enumerate(bounds):
                plain = all(v.is_index for v in condition.free)
                usable = entries if _systems(universal) else [x for x in entries if x == ONE]
                for weight in usable if plain and sums_a_vector(poly) else ():
                    yield use(summation, variables, fact, position, weight)


def scalar_part(entry: Poly) -> Poly:
    """The factor of an entry's simplest term that is the same throughout the matrix."""

    def varying(monomial: tuple[tuple[Atom, int], ...]) -> Poly:
        return term(pair for pair in monomial if not pair[0].free.isdisjoint((FIRST, SECOND)))

    shapes = [varying(monomial) for monomial, _ in entry.items]
    simplest = min(shapes, key=lambda shape: len(shape.atoms) or math.inf, default=ONE)
    return add(
        product(
            a.value**n if n > 0 else term([(a, n)]) for a, n in monomial if a not in shape.atoms
        )
        * c
        for (monomial, c), shape in zip(entry.items, shapes, strict=True)
        if shape == simplest
    )
