"""Why a game has exactly one equilibrium, or none. Floats propose a reason, which is then checked.

Write B for minus the matrix of slopes. The equilibrium is unique on all intervals if B dominates
its diagonal under some positive weights, or if B + B' is positive definite (Rosen, 1965).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from scipy.linalg import cholesky_banded
lazy from scipy.sparse import coo_array, csgraph, csr_array, eye_array

from .pivoting import Floats, Vector, linear_solve
from .quadratic import QuadraticGame

_EPSILON = float(np.finfo(float).eps)
_MAX_BAND_ENTRIES = 4 * 10**7
_MAX_BAND_WORK = 10**11
_POWER_STEPS = 200
_LANCZOS_STEPS = 300
_DOUBTFUL = 2e-3
"""So many steps estimate an eigenvalue to about this share of the largest."""


@dataclass(frozen=True)
class Uniqueness:
    reason: str
    distance: Callable[[Vector], float]
    """From each player's distance to its best reply, a bound on any action's to the equilibrium."""
    proved: bool = True


def _whole(vector: Vector) -> Vector:
    """Python's integers, in about the same proportions."""
    return (np.nan_to_num(vector / abs(vector).max()) * 2.0**60).astype(np.int64).astype(object)


def _identity(matrix: Any) -> Any:
    return (np.eye if isinstance(matrix, np.ndarray) else eye_array)(matrix.shape[0])


def _spectral_weights(system: Floats) -> Vector:
    """Near the leading left eigenvector of the players' influence on each other."""
    influence, vector = abs(system.balanced), np.ones(len(system.sides))
    for _ in range(_POWER_STEPS):
        vector = vector @ influence
        vector /= vector.max()
    return vector * system.scales


def contraction(game: QuadraticGame, system: Floats) -> Uniqueness | None:
    comparison, weights = (
        2 * _identity(system.matrix) - abs(system.balanced),
        np.ones(len(system.sides)),
    )
    signed = np.where(game.own, 1, -1) * abs(game.slopes)
    for attempt in ("equal weights", "solved weights"):
        if attempt == "solved weights":
            try:
                weights = linear_solve(comparison, system.scales, 1e-6) / system.scales
            except np.linalg.LinAlgError:
                return None
        if not (weights > 0).all() or not ((comparison @ (weights * system.scales)) > 0).all():
            continue
        whole = _whole(weights)
        margins = game.times(signed, whole)
        if (whole > 0).all() and (margins > 0).all():
            slack = (margins / abs(game.curvatures.astype(object)) / whole.max()).astype(float)
            return Uniqueness(
                "best replies are a contraction: the matrix of the others' influence on each, in "
                "absolute values, has a spectral radius below 1",
                lambda residuals: float((residuals / slack).max()),  # noqa: B023
            )
    return None


def _least_eigenvalue(matrix: Any) -> float:
    """An estimate from above."""
    if isinstance(matrix, np.ndarray):
        return float(np.linalg.eigvalsh(matrix)[0])
    # Lanczos's method. Only the extreme value is wanted, so lost orthogonality does no harm.
    vector = np.random.default_rng(0).standard_normal(matrix.shape[0])
    vector, last, diagonal, beside = vector / np.linalg.norm(vector), 0 * vector, [], [0.0]
    while len(diagonal) < _LANCZOS_STEPS and (not diagonal or beside[-1] > 1e-10):
        image = matrix @ vector - beside[-1] * last
        diagonal.append(image @ vector)
        image -= diagonal[-1] * vector
        beside.append(float(np.linalg.norm(image)))
        vector, last = image / (beside[-1] or 1), vector
    return float(np.linalg.eigvalsh(np.diag(diagonal) + np.diag(beside[1:-1], -1))[0])


def _exceeds(matrix: Any, least: float) -> bool | None:
    """Whether all eigenvalues surely exceed `least`. None if the factor would be too large.

    A Cholesky factor in floats is exact for a matrix within (n + 1) eps trace of the given one.
    """
    count = matrix.shape[0]
    shift = least + 8 * (count + 2) * count * _EPSILON
    try:
        if isinstance(matrix, np.ndarray):
            return bool(np.isfinite(np.linalg.cholesky(matrix - shift * np.eye(count))).all())
        ranks = np.argsort(csgraph.reverse_cuthill_mckee(csr_array(matrix), symmetric_mode=True))
        listed = coo_array(matrix)
        rows, columns = ranks[listed.row], ranks[listed.col]
        width, lower = int((rows - columns).max()) + 1, rows >= columns
        if count * width > _MAX_BAND_ENTRIES or count * width**2 > _MAX_BAND_WORK:
            return None
        band = np.zeros((width, count), order="F")
        band[(rows - columns)[lower], columns[lower]] = listed.data[lower]
        band[0] -= shift
        return bool(np.isfinite(cholesky_banded(band, overwrite_ab=True, lower=True)[0]).all())
    except np.linalg.LinAlgError:
        return False


def monotonicity(system: Floats) -> Uniqueness | None:
    symmetric = (system.balanced + system.balanced.T) / 2
    # Against larger entries the symmetric part's rounding would not be within the shift.
    if abs(system.balanced).max() > len(system.sides) + 2:
        return None
    least = _least_eigenvalue(symmetric)
    sure = least > 0 and _exceeds(symmetric, least / 2)
    if sure is False or (sure is None and least < _DOUBTFUL * abs(symmetric).sum(axis=1).max()):
        return None
    reason = (
        "the game is strictly monotone: with minus each player's own curvature scaled to 1, the "
        f"least eigenvalue of the symmetrised slopes is about {least:.3g}, which is above 0"
    )
    if not sure:
        reason += ". That is an estimate in floats, since the network is too large for a proof"
    bound = 2 / least / system.scales.min()
    return Uniqueness(
        reason, lambda gaps: float(np.linalg.norm(gaps * system.scales) * bound), bool(sure)
    )


def error_bound(system: Floats, found: Uniqueness, x: Vector) -> float:
    """How far an action of x can be from the equilibrium's, all rounding included."""
    excess, (low, high) = system.excess(x), system.ends
    gaps = np.where(
        x <= low, np.minimum(excess, 0), np.where(x >= high, np.maximum(excess, 0), excess)
    )
    terms = 4 + (system.matrix != 0).sum(axis=1)
    rounding = terms * _EPSILON * (abs(system.matrix) @ abs(x) + abs(system.sides))
    return 1.01 * found.distance(abs(gaps) + rounding) + _EPSILON * float(abs(x).max())


def explodes(game: QuadraticGame, system: Floats) -> bool:
    """Whether some weighted sum of marginal payoffs is positive at every profile.

    Only players without an upper end have weight, and so one of them always wants more.
    """
    low, high = game.ends
    if (low == -np.inf).any() or (game.slopes < 0).all():
        return False
    weights = _spectral_weights(system)
    if weights @ system.matrix @ weights > 0:
        return False
    weights = _whole(weights)
    scaled = (weights * 2**60 * game.curvatures.min()) // game.curvatures.astype(object)
    scaled[high != np.inf] = 0
    for _ in range(_POWER_STEPS // 10):
        rising = game.times(game.slopes, scaled, left=True)
        if not scaled[rising < 0].any():
            return bool(
                (rising >= 0).all() and rising @ low + scaled @ game.offsets.astype(object) > 0
            )
        scaled[rising < 0] = 0
    return False
