"""Bounds on eigenvalues: from inside the spectrum by test vectors, from outside by eigenvectors."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial

from ....symbolic.normal_form.functions import at
from ....symbolic.normal_form.logic import exists, negation, nonnegative, positive, same, zero
from ....symbolic.normal_form.terms import NONNEGATIVE, ONE, ZERO, Atom, N, Poly, outer_parts
from ...kernel.rules.graphs import component, crossing_edge
from ...kernel.rules.matrices import dot
from ...kernel.rules.quantifiers import attained
from ...kernel.rules.spectra import (
    eigenvalue,
    eigenvalue_order,
    eigenvector,
    no_negative_entry,
    perron,
    radius,
    radius_of_symmetric,
    second_in_hyperplane,
    second_in_plane,
    stretch,
    symmetric,
)
from ...kernel.rules.sums import termwise
from ..moves.premises import use
from ..moves.single_sum import FIRST, SECOND, excess_of
from .dominance import Splitting, no_dominated_vector
from .forms import ends, form_bounds, sets, spectral_bounds, words
from .ground import Reach, by, close, pointwise, show_constant
from .scope import Closed, Method, Scope, first
from .solutions import by_sum_of_squares, no_null_vector
from .systems import ONES, each, entry_of, matrix_of, own, pairings, vector_of

_MAX_UNITS = 3


def by_spectrum(scope: Scope) -> Closed | None:
    denial, goal = scope.formulas[0], negation(scope.formulas[0])
    if goal.op == "zero" and any(a.word for a in goal.args[0].atoms):
        halves = (nonnegative(goal.args[0] * sign) for sign in (1, -1))
        shown = all(scope.show(x, by_spectrum, hiding=lambda x: x is denial) for x in halves)
        return pointwise(scope) if shown else None
    if found := first(scope, *_by_second_eigenvalues(scope)):
        return found
    _place_in_spectrum(scope)
    # Without symmetry, a lower bound too comes from the Perron vector.
    outer = [x for x in ends(scope) if _pull(scope, *x) >= 0 or not scope.knows(symmetric(x[0]))]
    eigenvectors = [partial(by_eigenvector, matrix=matrix, side=side) for matrix, side in outer]
    tests = [_by_test_vectors] * any(_pull(scope, *x) <= 0 for x in ends(scope))
    is_outer = any(_pull(scope, *x) > 0 for x in outer)
    return first(scope, pointwise, *(eigenvectors + tests if is_outer else tests + eigenvectors))


def _place_in_spectrum(scope: Scope) -> None:
    """Puts the eigenvalues of each matrix in order, and those in the middle between the ends."""
    found = words(scope, "eig")
    for one, other in itertools.permutations(found, 2):
        if one.args[0] is other.args[0]:
            scope.state(eigenvalue_order, *one.args, other.args[1])
    for matrix, rank in (x.args for x in found if x.args[1] not in (ONE, N)):
        scope.state(eigenvalue_order, matrix, ONE, rank)
        scope.state(eigenvalue_order, matrix, rank, N)


def _pull(scope: Scope, matrix: Atom, side: int, inward: int = 0) -> int:
    """1 if the goal plainly bounds an eigenvalue from outside, -1 if from inside, and else 0."""
    excess = excess_of(scope.formulas[0]) or ZERO
    for value, sign in ((eigenvalue(matrix, side, inward), side), (radius(matrix), 1)):
        powers = excess.powers_of(value.atoms[0])
        for direction in (1, -1) if max(powers, default=0) == 1 else ():
            if (powers[1] * direction * sign).sign >= NONNEGATIVE:
                return direction
    return 0


def _name_players(scope: Scope) -> None:
    """Names the players at whom the goal's maxima are attained, or else the ends of some link."""
    for largest in (x for x in outer_parts(scope.formulas[0]) if x.op == "max"):
        scope.obtain(attained, largest)
    for graph in scope.symbols("graph"):
        some = exists([FIRST, SECOND], positive(at(graph, FIRST.value, SECOND.value)))
        if not (scope.players or sets(scope)) and scope.show(some, close):
            scope.name(some)


def _test_vectors(scope: Scope) -> Iterator[Atom]:
    units = [same(FIRST.value, player) for player in scope.players[:_MAX_UNITS]]
    given = [*map(own, (*scope.symbols("vector"), *sets(scope))), *units]
    yield from map(vector_of, given)
    yield from (vector_of(x + y * s) for x, y in itertools.combinations(units, 2) for s in (-1, 1))
    yield from (vector_of(x * N - dot(vector_of(x), ONES)) for x in given)


def _by_test_vectors(scope: Scope) -> Closed | None:
    def quotient(inner: Scope, vector: Atom) -> Closed | None:
        # A set may be empty, and then a player's own entry has to serve.
        spare = [vector_of(same(FIRST.value, ZERO))] * any(x in vector.free for x in sets(inner))
        bounds = (move for x in (vector, *spare) for move in spectral_bounds(inner, x))
        return close(inner, [*bounds, *pairings(inner, [vector])])

    def length(inner: Scope, vector: Atom) -> Closed | None:
        matrices = dict.fromkeys(matrix for matrix, _ in ends(inner))
        moves = ((use(stretch, m, vector), use(radius_of_symmetric, m)) for m in matrices)
        return close(inner, itertools.chain(*moves))

    if found := quotient(scope, ONES):
        return found
    for graph, side in itertools.product(scope.symbols("graph"), sets(scope)):
        inside = entry_of(graph) * own(side) * at(side, SECOND.value)
        scope.show(each(zero(inside)), pointwise)
    _name_players(scope)
    vectors = list(_test_vectors(scope))
    return first(
        scope,
        *(partial(quotient, vector=x) for x in vectors),
        *(partial(length, vector=x) for x in (ONES, *vectors[:1])),
    )


def by_eigenvector(
    scope: Scope, matrix: Atom, side: int, partners: Sequence[Atom] = ()
) -> Closed | None:
    """Shows that no vector has the eigenvalue, or pairs one that does with some partners."""
    is_symmetric = scope.knows(symmetric(matrix))
    if side == 1 and scope.show(no_negative_entry(matrix), pointwise, once="sign"):
        perrons = partial(_by_perron_vector, matrix=matrix, partners=partners)
        return first(scope, *(partial(perrons, left=x) for x in (False, True)[: 2 - is_symmetric]))
    if not is_symmetric or partners:
        return None
    value = eigenvalue(matrix, side)
    if radius(matrix).atoms[0] in words(scope, "spectral_radius"):
        scope.state(radius_of_symmetric, matrix)
        inside = positive(radius(matrix) - value * side)
        if not scope.show(inside, partial(_by_any_eigenvector, matrix=matrix, side=side)):
            return None
        return _by_any_eigenvector(scope, matrix, -side)
    return _by_any_eigenvector(scope, matrix, side)


def _by_any_eigenvector(scope: Scope, matrix: Atom, side: int) -> Closed | None:
    value, tie = eigenvalue(matrix, side), same(FIRST.value, SECOND.value)
    [z] = scope.obtain(eigenvector, matrix, value.atoms[0].args[1])
    return no_null_vector(scope, z, matrix_of((value * tie - entry_of(matrix)) * side))


def _by_perron_vector(
    scope: Scope, matrix: Atom, left: bool, partners: Sequence[Atom]
) -> Closed | None:
    [w] = scope.obtain(perron, matrix, left)
    scope.state(radius_of_symmetric, matrix)
    some = exists([FIRST], positive(own(w)))

    def by_a_term(inner: Scope) -> Closed | None:
        inner.name(some)
        return close(inner, reach=Reach.TERMS)

    if not (scope.show(some, close) and scope.show(positive(dot(w, ONES)), by_a_term)):
        return None
    if partners:
        return close(scope, [*pairings(scope, [w], partners), *pairings(scope, partners, [w])])
    entry = at(matrix, SECOND.value, FIRST.value) if left else entry_of(matrix)
    parts = Splitting(radius(matrix), entry)
    return no_dominated_vector(scope, w, parts) or by_sum_of_squares(scope, w, parts)


def _by_second_eigenvalues(scope: Scope) -> Iterator[Method]:
    """The first eigenvector is taken to be constant, as for a Laplacian or a regular graph."""
    for word, side in itertools.product(words(scope, "eig"), (1, -1)):
        if word.value == eigenvalue(matrix := word.args[0], side, 1):
            pull = _pull(scope, matrix, side, 1)
            yield from [partial(_in_a_plane, matrix=matrix, side=side)] * (pull <= 0)
            yield from [partial(_across_constants, matrix=matrix, side=side)] * (pull >= 0)


def _in_a_plane(scope: Scope, matrix: Atom, side: int) -> Closed | None:
    for fact in (x for x in scope.formulas if negation(x).op == "connected"):
        scope.obtain(component, *negation(fact).args)
        scope.name_witnesses()
    _name_players(scope)
    for vector in _test_vectors(scope):
        if scope.show(zero(dot(vector, ONES)), pointwise):
            plane = use(second_in_plane, matrix, ONES, vector, side)
            moves = plane, *pairings(scope, [vector]), *form_bounds(scope, vector)
            if found := close(scope, moves, Reach.TERMS if sets(scope) else Reach.SUMS):
                return found
    return None


def _across_constants(scope: Scope, matrix: Atom, side: int) -> Closed | None:
    [x] = scope.obtain(second_in_hyperplane, matrix, ONES, side)
    if found := close(scope, form_bounds(scope, x)):
        return found
    for [graph] in (fact.args for fact in scope.formulas if fact.op == "connected"):
        step: Poly = entry_of(graph) * (own(x) - at(x, SECOND.value))
        squares = use(termwise, (FIRST, SECOND), -step * step)

        def along_links(inner: Scope, graph: Atom = graph) -> Closed | None:
            inner.obtain(crossing_edge, graph, x)
            return pointwise(inner)

        flat = scope.show(each(nonnegative(step * step)), pointwise) and scope.show(
            each(zero(step)), by(squares, reach=Reach.POINTS)
        )
        if flat and show_constant(scope, x, along_links):
            return close(scope)
    return None
