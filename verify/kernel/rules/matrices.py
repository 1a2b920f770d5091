"""Inverses and determinants. With the flag `left`, a vector multiplies the matrix from the left."""

from ....symbolic.normal_form.functions import array, at, word
from ....symbolic.normal_form.logic import (
    conjunction,
    exists,
    for_all,
    implication,
    nonzero,
    positive,
    zero,
)
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import PLAYER, VECTOR, Atom, Poly, fresh
from .registry import Array, rule


def times(matrix: Atom, vector: Atom, place: Poly, left: bool = False) -> Poly:
    """An entry of `matrix @ vector`, or of `vector @ matrix`."""
    [k] = fresh([PLAYER], matrix, vector, place)
    entry = at(matrix, k.value, place) if left else at(matrix, place, k.value)
    return total([k], entry * at(vector, k.value))


def dot(one: Atom, other: Atom) -> Poly:
    [k] = fresh([PLAYER], one, other)
    return total([k], at(one, k.value) * at(other, k.value))


def solution(matrix: Atom, side: Atom, left: bool) -> Atom:
    """`inv(matrix) @ side`, or `side @ inv(matrix)`."""
    i, j = fresh([PLAYER] * 2, matrix, side)
    inverse = array([i, j], word("inv", matrix, i.value, j.value))
    return array([i], times(inverse, side, i.value, left))


@rule("inverse", "By the meaning of the inverse")
def solves(matrix: Array, side: Array, left: bool) -> Atom:
    [i] = fresh([PLAYER], matrix, side)
    error = times(matrix, solution(matrix, side, left), i.value, left) - at(side, i.value)
    return implication(nonzero(word("det", matrix)), for_all([i], zero(error)))


def _has_null_vector(matrix: Atom, left: bool) -> Atom:
    i, x = fresh([PLAYER, VECTOR], matrix)
    null = for_all([i], zero(times(matrix, x, i.value, left)))
    return exists([x], conjunction(positive(dot(x, x)), null))


@rule("inverse", "A singular matrix has a null vector")
def singular(matrix: Array, left: bool) -> Atom:
    return implication(zero(word("det", matrix)), _has_null_vector(matrix, left))


@rule("inverse", "An invertible matrix has no null vector")
def regular(matrix: Array, left: bool) -> Atom:
    return implication(_has_null_vector(matrix, left), zero(word("det", matrix)))
