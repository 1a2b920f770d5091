"""Eigenvalues of symmetric matrices, and the spectral radius of any.

`eig` of a matrix that is not symmetric, or at a rank outside 1 to N, is any number: no rule speaks
of it. A `side` is 1 for the top of the spectrum and -1 for the bottom.
"""

from ....symbolic.normal_form.functions import array, at, word
from ....symbolic.normal_form.logic import (
    conjunction,
    disjunction,
    exists,
    for_all,
    implication,
    nonnegative,
    positive,
    zero,
)
from ....symbolic.normal_form.terms import ONE, PLAYER, VECTOR, Atom, N, Poly, fresh
from .matrices import dot, times
from .quantifiers import are_players
from .registry import Array, require, rule


def eigenvalue(matrix: Atom, side: int, inward: int = 0) -> Poly:
    require(side in (1, -1))
    return word("eig", matrix, ONE + inward if side == 1 else N - inward)


def radius(matrix: Atom) -> Poly:
    return word("spectral_radius", matrix)


def symmetric(matrix: Atom) -> Atom:
    i, j = fresh([PLAYER] * 2, matrix)
    return for_all([i, j], zero(at(matrix, i.value, j.value) - at(matrix, j.value, i.value)))


def no_negative_entry(table: Atom) -> Atom:
    indices = fresh([PLAYER] * table.arity, table)
    return for_all(indices, nonnegative(at(table, *(index.value for index in indices))))


def image(matrix: Atom, vector: Atom, left: bool = False) -> Atom:
    [i] = fresh([PLAYER], matrix, vector)
    return array([i], times(matrix, vector, i.value, left))


def _is_eigenpair(matrix: Atom, vector: Atom, value: Poly, left: bool = False) -> Atom:
    [i] = fresh([PLAYER], matrix, vector, value)
    return for_all([i], zero(value * at(vector, i.value) - times(matrix, vector, i.value, left)))


def _room(matrix: Atom, vector: Atom, side: int, inward: int = 0) -> Poly:
    """How far the Rayleigh quotient stays inside an eigenvalue, times the squared length."""
    quadratic = dot(vector, image(matrix, vector))
    return (eigenvalue(matrix, side, inward) * dot(vector, vector) - quadratic) * side


@rule("eigenvalues", "By the spectral theorem")
def eigenvector(matrix: Array, rank: Poly) -> Atom:
    [x] = fresh([VECTOR], matrix, rank)
    unit = conjunction(zero(dot(x, x) - 1), _is_eigenpair(matrix, x, word("eig", matrix, rank)))
    return implication(conjunction(symmetric(matrix), are_players(rank - 1)), exists([x], unit))


@rule("eigenvalues", "The eigenvalues are in order")
def eigenvalue_order(matrix: Array, rank: Poly, later: Poly) -> Atom:
    premise = symmetric(matrix), are_players(rank - 1, later - 1), nonnegative(later - rank)
    gap = word("eig", matrix, rank) - word("eig", matrix, later)
    return implication(conjunction(*premise), nonnegative(gap))


@rule("eigenvalues", "By Rayleigh's principle at {vector}")
def rayleigh(matrix: Array, vector: Array, side: int) -> Atom:
    return implication(symmetric(matrix), nonnegative(_room(matrix, vector, side)))


@rule("eigenvalues", "By the Courant–Fischer theorem, orthogonally to {normal}")
def second_in_hyperplane(matrix: Array, normal: Array, side: int) -> Atom:
    """Every hyperplane has a vector whose quotient reaches the second eigenvalue."""
    [x] = fresh([VECTOR], matrix, normal)
    found = zero(dot(x, x) - 1), zero(dot(x, normal)), nonnegative(-_room(matrix, x, side, 1))
    premise = conjunction(symmetric(matrix), positive(N - 1))
    return implication(premise, exists([x], conjunction(*found)))


@rule("eigenvalues", "By the Courant–Fischer theorem, in the plane of {one} and {other}")
def second_in_plane(matrix: Array, one: Array, other: Array, side: int) -> Atom:
    """No plane lies wholly beyond the second eigenvalue. The two vectors are this plane's axes."""
    axes = zero(dot(one, other)), zero(dot(one, image(matrix, other)))
    within = (nonnegative(_room(matrix, x, side, 1)) for x in (one, other))
    return implication(conjunction(symmetric(matrix), positive(N - 1), *axes), disjunction(*within))


@rule("spectral-radius", "By the meaning of the spectral radius")
def radius_of_symmetric(matrix: Array) -> Atom:
    gaps = [radius(matrix) - eigenvalue(matrix, side) * side for side in (1, -1)]
    at_top = implication(no_negative_entry(matrix), zero(gaps[0]))
    largest = conjunction(*map(nonnegative, gaps), disjunction(*map(zero, gaps)), at_top)
    return conjunction(nonnegative(radius(matrix)), implication(symmetric(matrix), largest))


@rule("spectral-radius", "A symmetric matrix stretches {vector} by at most its spectral radius")
def stretch(matrix: Array, vector: Array) -> Atom:
    mapped = image(matrix, vector)
    room = radius(matrix) ** 2 * dot(vector, vector) - dot(mapped, mapped)
    return implication(symmetric(matrix), nonnegative(room))


def scaled_gain(matrix: Atom, vector: Atom, scale: Poly, value: Poly, left: bool) -> Atom:
    """`scale * matrix @ vector - value * vector`."""
    [i] = fresh([PLAYER], matrix, vector, scale, value)
    return array([i], scale * times(matrix, vector, i.value, left) - value * at(vector, i.value))


@rule("spectral-radius", "No eigenvalue is larger in size than the spectral radius")
def within_radius(matrix: Array, vector: Array, scale: Poly, value: Poly, left: bool) -> Atom:
    gain = scaled_gain(matrix, vector, scale, value, left)
    [i] = fresh([PLAYER], gain)
    premise = positive(dot(vector, vector)), for_all([i], zero(at(gain, i.value)))
    return implication(conjunction(*premise), nonnegative((scale * radius(matrix)) ** 2 - value**2))


@rule("spectral-radius", "By the Perron–Frobenius theorem")
def perron(matrix: Array, left: bool) -> Atom:
    [x] = fresh([VECTOR], matrix)
    found = (
        zero(dot(x, x) - 1),
        no_negative_entry(x),
        _is_eigenpair(matrix, x, radius(matrix), left),
    )
    return implication(no_negative_entry(matrix), exists([x], conjunction(*found)))


@rule("spectral-radius", "By the Collatz–Wielandt bound at {vector}")
def collatz_wielandt(matrix: Array, vector: Array, scale: Poly, value: Poly, left: bool) -> Atom:
    gain = scaled_gain(matrix, vector, scale, value, left)
    signs = (*map(no_negative_entry, (matrix, vector, gain)), nonnegative(scale))
    premise = conjunction(*signs, positive(dot(vector, vector)))
    return implication(premise, nonnegative(scale * radius(matrix) - value))
