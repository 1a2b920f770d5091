"""Why a matrix K has no null vector, and why Kz >= 0 makes z >= 0.

Write K as diag(c) - B. If either fails, then |z| or the negative part of z is a vector w >= 0 that
is not 0 and has c w <= |B| w, which `dominance` rules out.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ....symbolic.normal_form.functions import at
from ....symbolic.normal_form.logic import (
    conjunction,
    disjunction,
    for_all,
    greatest,
    implication,
    nonnegative,
    nonzero,
    positive,
    zero,
)
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import (
    ONE,
    VECTOR,
    ZERO,
    Atom,
    Poly,
    product,
    rank_of,
    symbol,
    term,
)
from ...kernel.rules.convexity import cauchy_schwarz
from ...kernel.rules.matrices import dot, regular, times
from ...kernel.rules.quantifiers import instance
from ...kernel.rules.spectra import no_negative_entry, scaled_gain, within_radius
from ...kernel.rules.sums import summation, termwise
from ..moves.premises import use
from ..moves.single_sum import FIRST, SECOND
from .dominance import Splitting, no_dominated_vector
from .forms import form_bounds, spectral_bounds, words
from .ground import Reach, by, close, pointwise, sums_a_vector
from .scope import Closed, Method, Scope, first
from .systems import ONES, each, entry_of, own, pairings, row, split, vector_of

_ANY = symbol("#any", VECTOR)

type Property = Callable[[Atom], Atom]


def _in_general(
    scope: Scope,
    vector: Atom,
    claim: tuple[Property, Property],
    reason: Method,
    proof: Callable[[Scope, Atom], Closed | None],
) -> bool:
    """Shows that a vector meets a premise, and that all vectors that do so meet a conclusion."""
    premise, conclusion = claim
    lemma = for_all([_ANY], implication(premise(_ANY), conclusion(_ANY)))

    scope.session.lemmas.add(lemma)

    def of_any(inner: Scope) -> Closed | None:
        [unknown] = (v for v in inner.symbols("vector") if v.data.witness_of is lemma)
        return proof(inner, unknown)

    def is_unrelated(formula: Atom) -> bool:
        return any(v.data.witness_of in scope.session.lemmas for v in formula.free)

    trial = replace(scope)  # It shares the record of failures.
    if (lemma, "lemma") in scope.failed or not trial.show(premise(vector), reason):
        return False
    if not trial.show(lemma, of_any, once="lemma", hiding=is_unrelated):
        return False
    scope.case, scope.steps = trial.case, trial.steps
    scope.state(instance, lemma, (vector,))
    return scope.show(conclusion(vector), pointwise)


def _vanishes(vector: Atom) -> Atom:
    return each(zero(own(vector)))


def show_nonnegative(scope: Scope, matrix: Atom, vector: Atom, reason: Method) -> bool:
    """Shows z >= 0. The reason must show that Kz >= 0 wherever z is negative."""
    parts = Splitting(*split(matrix))

    def premise(z: Atom) -> Atom:
        return each(disjunction(nonnegative(own(z)), nonnegative(row(matrix, z))))

    def proof(inner: Scope, z: Atom) -> Closed | None:
        below = vector_of(greatest(-own(z), ZERO))
        shown = _show_part_vanishes(inner, z, below, parts.others, parts, (-1, 0))
        return pointwise(inner) if shown else None

    return scope.show(each(nonnegative(parts.others)), pointwise, once="sign") and _in_general(
        scope, vector, (premise, no_negative_entry), reason, proof
    )


def show_zero(scope: Scope, matrix: Atom, vector: Atom, reason: Method) -> bool:
    """Shows z == 0. The reason must show that Kz is 0, or nowhere has the sign of z."""

    def null(z: Atom) -> Atom:
        return each(zero(row(matrix, z)))

    def opposed(z: Atom) -> Atom:
        return each(nonnegative(-own(z) * row(matrix, z)))

    def proof(inner: Scope, z: Atom) -> Closed | None:
        inner.show(positive(dot(z, z)), by(reach=Reach.TERMS))
        return no_null_vector(inner, z, matrix)

    return any(_in_general(scope, vector, (x, _vanishes), reason, proof) for x in (null, opposed))


def no_null_vector(scope: Scope, z: Atom, matrix: Atom) -> Closed | None:
    """Refutes that z has a positive length, where Kz is 0 or nowhere has the sign of z."""
    parts, is_null = Splitting(*split(matrix)), scope.knows(each(zero(row(matrix, z))))
    summed = [*pairings(scope, [z if is_null else ONES], [z])]

    def by_sizes(inner: Scope) -> Closed | None:
        either_sign = is_null and not any(x in matrix.inside for x in words(inner, "eig"))
        diagonal = _size(inner, parts.diagonal) if either_sign else parts.diagonal
        sizes, w = Splitting(diagonal, _size(inner, parts.others)), greatest(own(z), -own(z))
        shown = _show_part_vanishes(inner, z, vector_of(w), parts.others, sizes, (1, -1))
        return close(inner) if shown and inner.show(_vanishes(z), pointwise) else None

    return first(
        scope,
        *[partial(by_determinant, z=z), partial(_by_radius, z=z, parts=parts)] * is_null,
        by(*summed, *form_bounds(scope, z)),
        partial(by_sum_of_squares, z=z, parts=parts),
        by_sizes,
    )


def by_determinant(scope: Scope, z: Atom) -> Closed | None:
    for det in (x for x in words(scope, "det") if scope.knows(nonzero(x.value))):
        for left in (False, True):
            if scope.show(each(zero(times(det.args[0], z, FIRST.value, left))), pointwise):
                scope.state(regular, det.args[0], left)
                return close(scope, spectral_bounds(scope, z), Reach.POINTS)
    return None


def _by_radius(scope: Scope, z: Atom, parts: Splitting) -> Closed | None:
    moves = [
        use(within_radius, *args)
        for args in parts.scalings(scope, z)
        if scope.show(_vanishes(scaled_gain(*args)), pointwise)
    ]
    return close(scope, moves, Reach.POINTS) if moves else None


def by_sum_of_squares(scope: Scope, z: Atom, parts: Splitting) -> Closed | None:
    """Bounds z M z by the sum of the squares of all entries of M, if the claim speaks of that."""
    for matrix in sorted((v for v in parts.others.free if v.arity == 2), key=rank_of):
        whole = total([FIRST, SECOND], entry_of(matrix) ** 2).as_atom
        if any(whole in formula.inside for formula in scope.formulas):
            return _by_sum_of_squares(scope, z, matrix)
    return None


def _by_sum_of_squares(scope: Scope, z: Atom, matrix: Atom) -> Closed | None:
    squared, coupled = total([SECOND], entry_of(matrix) ** 2), row(matrix, z)
    bound = nonnegative(squared * dot(z, z) - coupled * coupled)

    def in_one_row(inner: Scope) -> Closed | None:
        rows = use(cauchy_schwarz, SECOND, ONE, inner.here(entry_of(matrix)), at(z, SECOND.value))
        return close(inner, [rows], Reach.POINTS)

    def in_all_rows(inner: Scope) -> Closed | None:
        rows = use(summation, (FIRST,), bound, 0, ONE)
        return close(inner, [rows, use(cauchy_schwarz, FIRST, ONE, own(z), coupled)], Reach.POINTS)

    form = total([FIRST], own(z) * coupled)
    overall = nonnegative(total([FIRST], squared) * dot(z, z) ** 2 - form * form)
    if not (scope.show(each(bound), in_one_row) and scope.show(overall, in_all_rows)):
        return None
    return close(scope, pairings(scope, [z, ONES], [z]), Reach.POINTS)


def _size(scope: Scope, entry: Poly) -> Poly:
    """The absolute value, written plainly where the sign is known."""
    for sign in (1, -1):
        if scope.show(each(nonnegative(entry * sign)), pointwise, once="sign"):
            return entry * sign
    if len(entry.terms) == 1 and len(entry.atoms) > 1:
        [(monomial, c)] = entry.items
        return product(_size(scope, term([pair])) for pair in monomial) * abs(c)
    return greatest(entry, -entry)


def _show_part_vanishes(
    scope: Scope, z: Atom, part: Atom, others: Poly, sizes: Splitting, signs: Sequence[int]
) -> bool:
    """The part w is the largest of the multiples of z by some signs, and `sizes` has |B|."""

    def dominated(w: Atom) -> Atom:
        return conjunction(
            no_negative_entry(w), each(nonnegative(sizes.spread(w) - sizes.diagonal * own(w)))
        )

    def in_one_row(inner: Scope) -> Closed | None:
        if not any(x.op == "sum" and sums_a_vector(x.value) for x in inner.formulas[0].inside):
            return pointwise(inner)
        term_of = [others * at(z, SECOND.value) * sign for sign in signs]
        gaps = [inner.here(x - sizes.others * at(part, SECOND.value)) for x in term_of]
        if not all(inner.show(each(nonnegative(-gap)), pointwise) for gap in gaps):
            return None
        return close(inner, [use(termwise, (SECOND,), gap) for gap in gaps], Reach.POINTS)

    def proof(inner: Scope, w: Atom) -> Closed | None:
        for mass in (dot(w, ONES), dot(w, w)):
            inner.show(positive(mass), by(reach=Reach.TERMS))
        return no_dominated_vector(inner, w, sizes)

    return _in_general(scope, part, (dominated, _vanishes), in_one_row, proof)
