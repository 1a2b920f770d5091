"""Exact eigenvalues, as roots of the characteristic polynomial."""

import itertools
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

import flint

from . import algebraic, matrices, polynomials, reals
from .derivatives import fixed
from .failures import Undecided, Undefined
from .matrices import Matrix
from .reals import BY_SIZE, Enclosed, Exact, Probe, Real

_MAX_ENCLOSED_BITS = 1024


def _value(coefficients: list[Any], x: Exact) -> Exact:
    total: Any = 0
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def _multiplicity(coefficients: list[Any], x: Exact) -> int:
    count = 0
    while not reals.sign(_value(coefficients, x)):
        coefficients, count = [k * c for k, c in enumerate(coefficients)][1:], count + 1
    return count


def _counted_roots(coefficients: list[Any]) -> Iterator[tuple[Exact, int]]:
    if not any(isinstance(c, Real) for c in coefficients):
        return algebraic.counted_roots(coefficients)
    letter = Probe()
    norm = algebraic.norm(reals.parts(_value(coefficients, reals.of_atom(letter)))[0], letter)
    if norm is None:
        raise Undecided("the exact eigenvalues of a matrix that is not plainly algebraic")
    return ((root, _multiplicity(coefficients, root)) for root in algebraic.real_roots(norm))


@lru_cache(maxsize=64)
def _real_eigenvalues(matrix: Matrix) -> list[Exact]:
    """From the largest, with multiplicity."""
    roots = _counted_roots(matrices.characteristic(matrix))
    falling = sorted(roots, key=lambda pair: BY_SIZE(pair[0]), reverse=True)
    return [root for root, count in falling for _ in range(count)]


def _is_symmetric(matrix: Matrix) -> bool:
    pairs = itertools.combinations(range(len(matrix)), 2)
    return not any(reals.sign(matrix[i][j] - matrix[j][i]) for i, j in pairs)


def _constant(matrix: Matrix) -> Matrix:
    if any(isinstance(fixed(x), Real) and x.probes for row in matrix for x in row):
        raise Undecided("an eigenvalue that varies under a `limit` or a quantifier over numbers")
    return matrix


def _weyl_ball(matrix: Matrix, rank: int) -> Any:
    """Moving each entry by at most r moves no eigenvalue by more than N·r."""
    if flint.ctx.prec > _MAX_ENCLOSED_BITS:
        raise Undecided("an eigenvalue of a matrix of irrational numbers is too close to call")
    size, scale = range(len(matrix)), 2**flint.ctx.prec
    balls = [[reals.ball(matrix[min(i, j)][max(i, j)]) * scale for j in size] for i in size]
    if not all(x.is_finite() for row in balls for x in row):
        return flint.arb("nan")
    near = tuple(tuple(int(x.mid().floor().unique_fmpz()) for x in row) for row in balls)
    error = len(matrix) * (max(x.rad() for row in balls for x in row) + 1)
    return (reals.ball(_real_eigenvalues(near)[rank - 1]) + flint.arb(0, error.upper())) / scale


def eigenvalue(matrix: Matrix, rank: int) -> Exact:
    if not _is_symmetric(_constant(matrix)):
        raise Undefined("an eigenvalue of a matrix that is not symmetric")
    if not 1 <= rank <= len(matrix):
        raise Undefined("an eigenvalue whose number is not from 1 to N")
    try:
        return _real_eigenvalues(matrix)[rank - 1]
    except Undecided:
        return reals.of_atom(Enclosed(lambda: _weyl_ball(matrix, rank)))


def spectral_radius(matrix: Matrix) -> Exact:
    negative = any(reals.sign(x) < 0 for row in _constant(matrix) for x in row)
    if _is_symmetric(matrix):
        ends = [eigenvalue(matrix, 1), *([-eigenvalue(matrix, len(matrix))] if negative else [])]
        return max(ends, key=BY_SIZE)
    if not negative:
        return _real_eigenvalues(matrix)[0]  # By Perron and Frobenius.
    coefficients = matrices.characteristic(matrix)
    if any(isinstance(c, Real) for c in coefficients):
        raise Undecided("the spectral radius of an unsymmetric irrational matrix of mixed signs")
    # Among the products of two eigenvalues, the largest real one is λ times its conjugate.
    characteristic = flint.fmpq_poly(list(map(polynomials.fmpq, coefficients)))
    squares = polynomials.of_products(characteristic, characteristic)
    moduli = squares(flint.fmpq_poly([0, 0, 1])).coeffs()
    return max(algebraic.real_roots(Fraction(int(c.p), int(c.q)) for c in moduli), key=BY_SIZE)
