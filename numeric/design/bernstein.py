"""Proofs that integer polynomials in x and y are not negative on a cell of the unit square.

On a cell, a polynomial is a combination of Bernstein's basis, which is positive inside it. If no
coefficient is negative, neither is the polynomial. The coefficients are whole numbers, found by
two matrix products. Floats give them exactly while the sum of their terms' sizes stays below 2⁵³,
and to within 10⁻¹² of that sum above it; a coefficient that is left in doubt fails the test.
"""

from dataclasses import dataclass
from functools import cache
from math import gcd

import numpy as np
from flint import fmpz_poly
from numpy.typing import NDArray


@dataclass(frozen=True)
class Cell:
    """column < x·2^depth ≤ column + 1, and row < y·2^depth ≤ row + 1."""

    depth: int = 0
    column: int = 0
    row: int = 0

    def quarters(self) -> list[Cell]:
        corners = ((1, 1), (0, 1), (1, 0), (0, 0))
        return [Cell(self.depth + 1, 2 * self.column + i, 2 * self.row + j) for i, j in corners]

    def point(self, across: float, up: float) -> tuple[float, float]:
        return (self.column + across) / 2**self.depth, (self.row + up) / 2**self.depth


def keeps_sign(polynomials: NDArray[np.float64], cell: Cell, *, strict: bool) -> NDArray[np.bool_]:
    """Which are shown to be ≥ 0 on the cell or, if strict, > 0 on it wherever x < 1.

    `polynomials[k, i, j]` is the coefficient of xⁱyʲ in polynomial k.
    """
    across = _basis(polynomials.shape[1] - 1, cell.depth, cell.column).T
    up = _basis(polynomials.shape[2] - 1, cell.depth, cell.row)
    sizes = across @ abs(polynomials) @ up
    least = across @ polynomials @ up - np.where(sizes < 2.0**53, 0, 1e-12 * sizes)
    shown = least.min(axis=(1, 2)) >= 0
    if strict:
        at_right_edge = cell.column + 1 == 2**cell.depth
        shown &= (least[:, :, -1] > 0).any(axis=1) if at_right_edge else least[:, -1, -1] > 0
    return shown


@cache
def _basis(degree: int, depth: int, index: int) -> NDArray[np.float64]:
    """Row i holds the Bernstein coefficients of xⁱ, each column up to a positive factor."""
    x, one = fmpz_poly([index, index + 1]), fmpz_poly([1, 1]) * 2**depth
    rows = [map(int, (x**i * one ** (degree - i)).coeffs()) for i in range(degree + 1)]
    columns = [(column, gcd(*column)) for column in zip(*rows, strict=True)]
    return np.array([[entry // common for entry in column] for column, common in columns], float).T
