"""Exact eigenvalues."""

import math
from functools import cmp_to_key

import flint

from . import functions, matrices, reals
from .derivatives import fixed
from .failures import Undecided, Undefined
from .matrices import Matrix
from .reals import Exact


def _real_eigenvalues(matrix: Matrix) -> list[Exact]:
    coefficients = matrices.characteristic(matrix)
    if not matrices.is_rational((tuple(coefficients),)):
        raise Undecided("the eigenvalues of a matrix of irrational numbers")
    scale = math.lcm(*(c.denominator for c in coefficients))
    factors = flint.fmpz_poly([int(c * scale) for c in coefficients]).factor()[1]
    roots = [r for f, count in factors for r in functions.real_roots(f.coeffs()) * count]
    return sorted(roots, key=cmp_to_key(lambda x, y: reals.sign(y - x)))


def _is_symmetric(matrix: Matrix) -> bool:
    return not any(
        reals.sign(fixed(x) - fixed(matrix[j][i]))
        for i, row in enumerate(matrix)
        for j, x in enumerate(row[: i + 1])
    )


def eigenvalue(matrix: Matrix, rank: int) -> Exact:
    if not _is_symmetric(matrix):
        raise Undefined("an eigenvalue of a matrix that is not symmetric")
    if not 1 <= rank <= len(matrix):
        raise Undefined("an eigenvalue whose number is not from 1 to N")
    return _real_eigenvalues(matrix)[rank - 1]


def spectral_radius(matrix: Matrix) -> Exact:
    if all(reals.sign(fixed(x)) >= 0 for row in matrix for x in row):
        return _real_eigenvalues(matrix)[0]
    raise Undecided("the spectral radius of a matrix with negative entries")
