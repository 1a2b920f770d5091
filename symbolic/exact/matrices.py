"""Products, inverses and characteristic polynomials. FLINT takes the rational matrices."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import flint

from .derivatives import Scalar, plain, reciprocal
from .failures import Undecided, Undefined
from .reals import sign

type Matrix = tuple[tuple[Any, ...], ...]

MAX_IRRATIONAL_ROWS = 24
_MAX_POWER = 10_000
_FLINT_PAYS_FROM = 6


def is_rational(matrix: Matrix) -> bool:
    return all(type(x) is int or type(x) is Fraction for row in matrix for x in row)


def to_flint(matrix: Matrix) -> Any:
    return flint.fmpq_mat(
        [
            [x if type(x) is int else flint.fmpq(x.numerator, x.denominator) for x in row]
            for row in matrix
        ]
    )


def from_flint(number: Any) -> int | Fraction:
    return int(number.p) if number.q == 1 else Fraction(int(number.p), int(number.q))


def _rows(matrix: Any) -> Matrix:
    return tuple(tuple(map(from_flint, row)) for row in matrix.tolist())


def identity(size: int) -> Matrix:
    return tuple(tuple(int(i == j) for j in range(size)) for i in range(size))


def transpose(matrix: Matrix) -> Matrix:
    return tuple(zip(*matrix, strict=True))


def _dot(u: Sequence[Any], v: Sequence[Any]) -> Scalar:
    return sum(x * y for x, y in zip(u, v, strict=True) if x and y)


def product(x: Any, y: Any) -> Any:
    """Of any two vectors or matrices."""
    if not isinstance(y[0], tuple):
        return tuple(_dot(row, y) for row in x) if isinstance(x[0], tuple) else _dot(x, y)
    if not isinstance(x[0], tuple):
        return product(transpose(y), x)
    if len(x) >= _FLINT_PAYS_FROM and is_rational(x) and is_rational(y):
        return _rows(to_flint(x) * to_flint(y))
    columns = transpose(y)
    return tuple(product(columns, row) for row in x)


def power(matrix: Matrix, count: int) -> Matrix:
    if count < 0:
        raise Undefined("a negative power of a matrix")
    if count > _MAX_POWER:
        raise Undecided("a power has millions of digits")
    if count <= 1:
        return matrix if count else identity(len(matrix))
    half = power(matrix, count // 2)
    return product(product(half, half), matrix) if count % 2 else product(half, half)


def _faddeev_leverrier(matrix: Matrix) -> tuple[list[Any], Matrix]:
    """The coefficients of det(xI - M), highest first, and the adjugate of -M.

    It divides by integers only, so its entries may be irrational, or carry a derivative.
    """
    if len(matrix) > MAX_IRRATIONAL_ROWS:
        raise Undecided(f"a matrix of irrational numbers with over {MAX_IRRATIONAL_ROWS} rows")
    coefficients: list[Any] = [1]
    term = adjugate = identity(len(matrix))
    for k in range(1, len(matrix) + 1):
        adjugate, moved = term, product(matrix, term)
        coefficients.append(sum(row[i] for i, row in enumerate(moved)) * Fraction(-1, k))
        term = tuple((*r[:i], r[i] + coefficients[-1], *r[i + 1 :]) for i, r in enumerate(moved))
    return coefficients, adjugate


def characteristic(matrix: Matrix) -> list[Any]:
    """The coefficients of det(xI - M), lowest first."""
    if is_rational(matrix):
        return [from_flint(c) for c in to_flint(matrix).charpoly().coeffs()]
    return _faddeev_leverrier(matrix)[0][::-1]


def determinant(matrix: Matrix) -> Scalar:
    if is_rational(matrix):
        return from_flint(to_flint(matrix).det())
    return characteristic(matrix)[0] * (-1) ** len(matrix)


def inverse(matrix: Matrix) -> Matrix:
    singular = Undefined("the inverse of a singular matrix")
    if is_rational(matrix):
        try:
            return _rows(to_flint(matrix).inv())
        except ZeroDivisionError:
            raise singular from None
    coefficients, adjugate = _faddeev_leverrier(matrix)
    if not sign(plain(coefficients[-1])):
        raise singular
    scale = -reciprocal(coefficients[-1])
    return tuple(tuple(scale * x for x in row) for row in adjugate)
