"""The mixing time and the spectral gap of a chain, from powers of its transition matrix.

Squaring a matrix of probabilities only adds positive terms, and rescaling its rows to sum to 1
stops rounding from compounding. So the powers keep their accuracy even where the gap is far below
the precision of floats. In the power at which the chain is about to mix, the second eigenvalue
stands well clear of 1, and is easy to find. Where it is too near 0 by then, an earlier power
serves.
"""

import math
from collections import deque
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
lazy from scipy.sparse.linalg import ArpackError, eigs

from ...games.factors import FactorSum
from ..gibbs.law import Floats, log_sum, scaled
from .chain import Chain
lazy from .slow_modes import gap_and_mixing_time

MAX_PROFILES = 2**12
_MAX_DENSE = 2**10
_MAX_SQUARINGS = 800
"""What underflows, below 10^-300 a step, cannot add up to anything in 2^800 steps."""
_MAX_WORK = 2**42
_KEPT_BITS = 44
_MIN_MODULUS = 0.01
_DENSE_EIGENVALUES = 512
_SLACK = 1 + 1e-12
"""A distance that equals epsilon exactly must not be rounded to above it."""


@dataclass(frozen=True)
class Relaxation:
    mixing_time: int | float | None
    """An int while it is right to the last digit."""
    gap: float | None
    note: str | None = None
    """Why a figure is missing, or has fewer than 12 digits."""


def relaxation(chain: Chain, beta: Fraction, epsilon: float, gibbs: FactorSum | None) -> Relaxation:
    """`gibbs` is the potential, if the chain is reversible."""
    if gibbs is None:
        log_law = chain.log_law(beta).ravel()
    else:
        table = gibbs.table().ravel()
        log_law = scaled(table - table.max(), beta / gibbs.denominator)
        log_law -= log_sum(log_law)
        if chain.count > _MAX_DENSE:
            found = gap_and_mixing_time(chain.sparse_matrix(beta), log_law, epsilon * _SLACK)
            if found:
                return Relaxation(_whole(found[1], epsilon), found[0])
    return _by_squaring(chain, beta, epsilon, np.exp(log_law), gibbs is not None)


def _whole(time: float, epsilon: float) -> int | float:
    return int(time) if time <= min(1e9, epsilon * 1e12) else float(time)


def _by_squaring(
    chain: Chain, beta: Fraction, epsilon: float, law: Floats, reversible: bool
) -> Relaxation:
    most = min(_MAX_SQUARINGS, _MAX_WORK // chain.count**3)
    too_slow = Relaxation(
        None,
        None,
        f"No gap or mixing time: the chain needs over 2^{most} steps to mix, which is the limit at "
        "this size. Lower beta.",
    )
    # After the mixing time t, the likeliest profile is hit within 8 t n log2(2n) steps on average.
    longest = chain.log_times(beta, np.array([law.argmax()])).max()
    if longest > math.log(2**most * 8 * chain.count * math.log2(2 * chain.count)):
        return too_slow
    # Large matrices keep only every few powers, and make up the rest by repeated products.
    stride = 1 + chain.count // 2048
    kept: deque[tuple[int, Floats]] = deque(maxlen=_KEPT_BITS // stride + 1)
    power = first = chain.matrix(beta)
    slow = 1, power
    for squarings in range(most + 1):
        distance = _distances(power, law).max()
        if distance > 0.25:
            slow = 2**squarings, power
        if distance > epsilon * _SLACK and squarings % stride == 0:
            kept.append((2**squarings, power))
        if distance <= min(epsilon, 0.25) * _SLACK:
            gap, note = _gap(first, *slow, law, reversible)
            return Relaxation(_mixing_time(kept, law, epsilon), gap, note)
        power = _product(power, power)
    return too_slow


def _product(first: Floats, second: Floats) -> Floats:
    product = first @ second
    product /= product.sum(axis=1, keepdims=True)
    product[product < 1e-300] = 0
    return product


def _distances(rows: Floats, law: Floats) -> Floats:
    return np.abs(rows - law).sum(axis=1) / 2


def _mixing_time(powers: deque[tuple[int, Floats]], law: Floats, epsilon: float) -> int | float:
    """A start's distance only falls, so each search for a digit keeps just the unmixed starts."""
    if not powers:
        return int(1 - law.min() > epsilon * _SLACK)
    time, rows = powers[-1]
    for steps, power in reversed(powers):
        while (unmixed := _distances(later := _product(rows, power), law) > epsilon * _SLACK).any():
            time, rows = time + steps, later[unmixed]
    return _whole(time + 1, epsilon)


def _gap(
    first: Floats, steps: int, power: Floats, law: Floats, reversible: bool
) -> tuple[float | None, str | None]:
    """`power` is `first` after `steps`, a power of 2."""

    def second_modulus(matrix: Floats) -> float:
        if not reversible:
            return _largest_modulus(matrix - law)
        roots = np.sqrt(law)
        symmetric = np.sqrt(matrix) * np.sqrt(matrix.T) - np.outer(roots, roots)
        return np.abs(np.linalg.eigvalsh(symmetric)).max()

    def from_modulus(modulus: float, steps: int) -> float:
        return -math.expm1(math.log(modulus) / steps) if modulus > 1e-14 else 1.0

    # A chain with a long way to go mixes well after its eigenvalue has sunk into the rounding.
    while (modulus := second_modulus(power)) < _MIN_MODULUS and steps > 1:
        steps, power = max(1, steps // 8), first
        for _ in range(steps.bit_length() - 1):
            power = _product(power, power)
    gap = from_modulus(modulus, steps)
    if reversible:
        return gap, None
    # Eigenvalues of other chains can be ill-conditioned. Two powers then disagree.
    again = from_modulus(second_modulus(_product(power, power)), 2 * steps)
    if not (gap > 0 and abs(gap - again) < 1e-3 * gap):
        return None, "No gap: the eigenvalue is too sensitive to rounding to be trusted."
    digits = int(-math.log10(max(abs(gap - again) / gap, 1e-13))) - 1
    if digits >= 11:
        return gap, None
    note = f"The gap is good to about {digits} digits: the eigenvalue is sensitive to rounding."
    return float(f"{gap:.{digits}g}"), note


def _largest_modulus(matrix: Floats) -> float:
    if len(matrix) > _DENSE_EIGENVALUES:
        start = np.random.default_rng(0).random(len(matrix))
        try:
            return np.abs(eigs(matrix, 3, v0=start, maxiter=50, return_eigenvectors=False)).max()
        except ArpackError:
            return math.inf
    return np.abs(np.linalg.eigvals(matrix)).max()
