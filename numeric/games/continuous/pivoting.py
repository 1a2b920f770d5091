"""The one equilibrium of a game that has only one, by block principal pivoting.

Guess who is at which end of its interval, solve the others' first-order conditions, and move all
who are then misplaced. When that stops helping, move only the last, which must end (Júdice and
Pires, 1994). The same loop runs in floats, and then in fractions from where the floats stopped.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from flint import fmpz_mat
lazy from scipy.sparse import csr_array
lazy from scipy.sparse.linalg import cg, gcrotmk

from ....errors import TooLargeError
from ..assembly import over_one_denominator
from .quadratic import QuadraticGame

type Vector = NDArray[Any]
type States = NDArray[np.int64]
"""For each player, -1 at the lower end, 1 at the upper end, and 0 between."""

DENSE = 600
"""Up to this many players, matrices are written out."""
_MAX_ROUNDS = 300
_PATIENCE = 10
_ITERATIONS = 2000


@dataclass(frozen=True, eq=False)
class Exact:
    """Each player wants to lower its action as far as `matrix @ x - sides` is positive."""

    matrix: NDArray[Any]
    sides: Vector
    ends: Vector
    noise = 0

    @staticmethod
    def of(game: QuadraticGame) -> Exact:
        return Exact(-game.matrix(), game.offsets.astype(object), game.ends)

    def excess(self, x: Vector) -> Vector:
        tops, bottom = over_one_denominator(x.tolist())
        return self.matrix @ tops.astype(object) - self.sides * bottom

    def solve(self, free: NDArray[np.bool_], x: Vector) -> Vector:
        tops, bottom = over_one_denominator(
            (self.sides - self.matrix[:, x != 0] @ x[x != 0])[free].tolist()
        )
        found = fmpz_mat(self.matrix[free][:, free].tolist()).solve(
            fmpz_mat(len(tops), 1, tops.tolist())
        )
        return np.array([Fraction(int(y.p), int(y.q) * bottom) for y in found.entries()], object)


@dataclass(frozen=True, eq=False)
class Floats:
    """The same in floats, with each row divided by its diagonal entry."""

    matrix: Any
    sides: Vector
    ends: Vector
    scales: Vector
    """The square roots of the diagonal, over the largest."""
    noise = 1e-12

    @staticmethod
    def of(game: QuadraticGame) -> Floats:
        """Every payoff must be strictly concave."""
        count, (rows, columns), diagonal = len(game.offsets), game.entries.T, game.curvatures
        values = (game.slopes / diagonal[rows]).astype(float)
        if count <= DENSE:
            matrix: Any = np.zeros((count, count))
            matrix[rows, columns] = values
        else:
            matrix = csr_array((values, (rows, columns)), shape=(count, count))
        scales = np.sqrt((diagonal / diagonal.min()).astype(float))
        return Floats(
            matrix, (-game.offsets / diagonal).astype(float), game.ends.astype(float), scales
        )

    @cached_property
    def balanced(self) -> Any:
        """Scaled so that it is symmetric if the game has an exact potential."""
        scaled = self.matrix * self.scales[:, None] * (1 / self.scales)
        return scaled if isinstance(scaled, np.ndarray) else scaled.tocsr()

    def excess(self, x: Vector) -> Vector:
        return self.matrix @ x - self.sides

    def solve(self, free: NDArray[np.bool_], x: Vector) -> Vector:
        block, scales = (
            self.balanced if free.all() else self.balanced[free][:, free],
            self.scales[free],
        )
        return linear_solve(block, -self.excess(x)[free] * scales) / scales


def linear_solve(matrix: Any, sides: Vector, accuracy: float = 1e-14) -> Vector:
    """An approximate solution. Whoever relies on it checks it."""
    if isinstance(matrix, np.ndarray):
        return np.linalg.solve(matrix, sides)
    probe = np.random.default_rng(0).random(len(sides))
    if np.allclose(matrix @ probe, probe @ matrix, rtol=1e-12):
        return cg(matrix, sides, rtol=accuracy, maxiter=_ITERATIONS)[0]
    return gcrotmk(matrix, sides, rtol=accuracy, maxiter=_ITERATIONS // 40, m=10)[0]


def pivoted(system: Exact | Floats, states: States) -> tuple[Vector, States]:
    (low, high), states = system.ends, states.copy()
    fewest, patience = len(states) + 1, _PATIENCE
    for _ in range(_MAX_ROUNDS):
        free = states == 0
        x = np.where(free, 0, np.where(states < 0, low, high))
        if free.any():
            x[free] = system.solve(free, x)
        noise = system.noise and system.noise * abs(x).max()
        wanted = np.where(x < low - noise, -1, np.where(x > high + noise, 1, states))
        wanted[(states * system.excess(x) > noise) & (low != high)] = 0
        misplaced = np.flatnonzero(wanted != states)
        if not len(misplaced):
            return np.minimum(np.maximum(x, low), high), states
        patience = _PATIENCE if len(misplaced) < fewest else patience - 1
        fewest, moved = min(fewest, len(misplaced)), misplaced if patience > 0 else misplaced[-1:]
        states[moved] = wanted[moved]
    raise TooLargeError(f"The one equilibrium was not reached in {_MAX_ROUNDS} rounds of pivots.")
