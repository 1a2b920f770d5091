"""Determinants, inverses and eigenvalues of batched matrices.

Determinants and inverses are exact where that is affordable. Otherwise LAPACK gives the middle of
a ball, and a residual or a perturbation bound gives its radius.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import inf, prod

import numpy as np

from . import logic, numbers, scalars
from .graphs import closure
from .layout import BATCH, COLUMN, ROW, Array, as_stack, fit, from_stack, swapped
from .logic import Value
from .numbers import ROUNDING, TINY, Ball, Dual, Exact, Float, Number, Plain, multiply, negate

_LAPACK_ERROR = 64 * ROUNDING
"""A generous bound on an eigenvalue's error, for each row and unit of the matrix's norm."""
_FEW_PRODUCTS = 60_000
"""So many products are affordable even in Python's own integers."""
_CALL_EFFORT = 1_500
_PERRON_GAP = 1e-7


@dataclass(frozen=True)
class Square:
    """The operations on matrices with so many rows."""

    rows: int
    times: Callable[[Number, Number], Number]
    spend: Callable[[int], None]

    @property
    def _eye(self) -> Exact:
        return numbers.integers(np.eye(self.rows).reshape(self.rows, self.rows, *[1] * BATCH))

    def _stack(self, array: Array, passes: int = 1) -> Array:
        stack = as_stack(array, self.rows)
        count = stack.size // self.rows**2
        self.spend(passes * (count * _CALL_EFFORT + stack.size * (30 + self.rows // 4)))
        return stack

    def _trace(self, matrix: Number) -> Number:
        return numbers.contract(matrix, self._eye, [(ROW, self.rows), (COLUMN, self.rows)])

    def _stays_exact(self, matrix: Number) -> bool:
        if not isinstance(matrix, Exact):
            return False
        few = self.rows**4 * prod(matrix.numerator.shape[-BATCH:]) <= _FEW_PRODUCTS
        return few or (self.rows <= 9 and (2 * numbers.tightened(matrix).bound) ** self.rows < 1e13)

    def _adjugate(self, matrix: Number) -> tuple[Number, Number]:
        """The adjugate and the determinant, by the recurrence of Faddeev and LeVerrier."""
        adjugate: Number = self._eye
        for k in range(1, self.rows + 1):
            moved = self.times(matrix, adjugate)
            coefficient = multiply(numbers.rationals([Fraction(1, k)]), self._trace(moved))
            if k == self.rows:
                return adjugate, coefficient
            adjugate = numbers.subtract(multiply(coefficient, self._eye), moved)
            if isinstance(adjugate, Exact):
                adjugate = numbers.tightened(adjugate)
        raise ValueError("a matrix has at least one row")

    def determinant(self, matrix: Number) -> Number:
        if isinstance(matrix, Float):
            return Float(_as_number(np.linalg.det(self._stack(matrix.middle))))
        return self._adjugate(matrix)[1]

    def inverse(self, matrix: Number) -> Value:
        if isinstance(matrix, Dual):
            inverse = self.inverse(matrix.value)
            slope = negate(self.times(self.times(inverse.data, matrix.slope), inverse.data))
            return Value(Dual(inverse.data, slope, matrix.level), inverse.flaw)
        if self._stays_exact(matrix):
            return scalars.divide(*self._adjugate(matrix))
        middle = _finite(self._stack(numbers.floats(matrix)))
        try:
            guess = np.linalg.inv(middle)
        except np.linalg.LinAlgError:
            singular = np.linalg.slogdet(middle).sign[..., None, None] == 0
            guess = np.linalg.inv(np.where(singular, np.eye(self.rows), middle))
            guess = np.where(singular, np.nan, guess)
        if isinstance(matrix, Float):
            regular = _as_number(abs(guess).max((-1, -2)) < 1 / numbers.TOLERANCE)
            return Value(Float(from_stack(guess)), logic.unknown_where(~regular))
        radius = self._stack(numbers.ball(matrix).radius, passes=2)
        # With R = I - XM, the inverse is X + RX + R²X + ..., which converges if R is small.
        slack = abs(guess) @ (radius + abs(middle) * (self.rows + 2) * ROUNDING)
        norm = (abs(np.eye(self.rows) - guess @ middle) + slack).sum(-1).max(-1)
        error = 4 * norm[..., None, None] * abs(guess).max(-2, keepdims=True) + TINY
        linked = closure((middle != 0) | (radius != 0)) > 0  # Elsewhere the inverse is exactly 0.
        ball = Ball(from_stack(guess * linked), from_stack(error * linked))
        return Value(ball, logic.unknown_where(~_as_number(norm < 0.5)))

    def eigenvalue(self, matrix: Number, rank: Number) -> Value:
        plain, whole = numbers.primal(matrix), scalars.whole(rank)[0].numerator
        counted = logic.sure((whole >= 1) & (whole <= self.rows))
        index = self.rows - np.where(counted == logic.TRUE, whole, 1).astype(np.intp)
        value = numbers.picked(self._spectrum(plain), COLUMN, index)
        flaw = logic.unless_true(logic.conjunction(counted, _is_symmetric(plain)))
        if isinstance(matrix, Dual):
            # The slope of a simple eigenvalue. `diff` never asks for it; Newton's method does.
            vectors = np.linalg.eigh(_finite(self._stack(numbers.floats(plain), passes=3)))[1]
            column = numbers.picked(Float(from_stack(vectors)), COLUMN, index)
            row = numbers.rearranged(column, lambda array: swapped(array, ROW, COLUMN))
            axes = [(ROW, self.rows), (COLUMN, self.rows)]
            slope = numbers.contract(multiply(column, row), matrix.slope, axes)
            value = Dual(value, slope, matrix.level)
        return Value(value, flaw)

    def _spectrum(self, matrix: Plain) -> Plain:
        """The eigenvalues of a symmetric matrix in rising order, as a vector."""
        middle = self._stack(numbers.floats(matrix), passes=2)
        values = from_stack(np.linalg.eigvalsh(_finite(middle))[..., None, :])
        if isinstance(matrix, Float):
            return Float(values)
        # By Weyl's inequality, no eigenvalue moves further than the norm of a change.
        change = as_stack(numbers.ball(matrix).radius, self.rows).sum((-1, -2))
        size = abs(middle).sum(-1).max(-1)
        radius = _as_number(2 * change + _LAPACK_ERROR * self.rows * size + TINY * (size > 0))
        return Ball(values, np.broadcast_to(radius, values.shape))

    def spectral_radius(self, matrix: Number) -> Value:
        plain = numbers.primal(matrix)
        if (_is_symmetric(plain) == logic.TRUE).all():
            largest, least = (
                self.eigenvalue(matrix, numbers.rationals([k])).data for k in (1, self.rows)
            )
            return Value(scalars.larger(largest, negate(least)))
        middle = _finite(self._stack(numbers.floats(plain), passes=12))
        values, vectors = np.linalg.eig(middle)
        guess = abs(values).max(-1)
        if isinstance(plain, Float):
            return Value(Float(_as_number(guess)))
        if not isinstance(matrix, Exact):
            return logic.UNREAD
        # Collatz and Wielandt: without negative entries, Mx >= cx bounds it from below for any
        # x >= 0 but 0, and Mx <= cx from above for any x > 0.
        perron = abs(np.take_along_axis(vectors, np.real(values).argmax(-1)[..., None, None], -1))
        perron = np.where(perron > _PERRON_GAP, perron, 0)
        low = np.where(perron > 0, middle @ perron / perron, inf).min((-1, -2))
        shift = (guess + _PERRON_GAP * (1 + guess))[..., None, None] * np.eye(self.rows)
        positive = abs(np.linalg.pinv(shift - middle).sum(-1, keepdims=True))
        high = (middle @ positive / positive).max((-1, -2))
        radius = abs(high - low) + _LAPACK_ERROR * self.rows * high + TINY * (high > 0)
        radius = np.where((middle >= 0).all((-1, -2)), radius, inf)
        return Value(Ball(_as_number(np.where(high > 0, low, 0)), _as_number(radius)))


def _finite(stack: Array) -> Array:
    """LAPACK refuses what has overflowed. The radius of such an entry is infinite anyway."""
    return np.nan_to_num(stack, posinf=0, neginf=0)


def _as_number(values: Array) -> Array:
    return from_stack(values[..., None, None])


def _is_symmetric(matrix: Plain) -> Array:
    mirrored = numbers.rearranged(matrix, lambda array: swapped(array, ROW, COLUMN))
    fit(numbers.floats(matrix), numbers.floats(mirrored))
    return logic.equal_entries(matrix, mirrored)
