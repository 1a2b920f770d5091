"""The gap and the mixing time of a large reversible chain, without a dense power of its matrix.

With one revision at a time, P is sparse, and S = D P / D with D = sqrt(law) is symmetric, with
eigenvalues from 0 to 1. Subspace iteration gives its slowest modes. Their rates come from the
Dirichlet form, a sum of squares, so a tiny gap keeps its digits. A chain that mixes soon is then
stepped from every start. In one that does not, only the slow modes are left by the time it mixes.
All is done twice, from other random vectors, and nothing is returned unless the two agree.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, triu

from ....compiled import kernel
from ...games.factors import Indices
from ..gibbs.law import Floats

_MODES = 64
_PASSES, _STEPS_A_PASS = 12, 24
_FEW_STEPS, _MAX_STEPPED = 60, 600
_MAX_SMOOTHING = 600
_STARTS_AT_ONCE = 128
_MIN_GAP = 1e-16


@dataclass(frozen=True)
class _Modes:
    vectors: Floats
    """Columns, slowest first, without the law's own."""
    gaps: Floats
    residuals: Floats


def gap_and_mixing_time(
    matrix: csr_array, log_law: Floats, epsilon: float
) -> tuple[float, float] | None:
    roots = np.exp(log_law / 2)
    if roots.min() < 1e-150:
        return None
    halves = matrix.power(0.5)
    symmetric = halves.multiply(halves.T).tocsr()
    first, second = (_slowest(symmetric, roots, seed) for seed in range(2))
    gap = float(first.gaps[0])
    if gap < _MIN_GAP or first.residuals[0] > 1e-10 or abs(second.gaps[0] / gap - 1) > 1e-12:
        return None

    def by_modes(soonest: int) -> tuple[float, float] | None:
        # Each errs on its own side by what its dropped modes could add.
        runs = (first, -1), (second, 1)
        early, late = (_by_modes(matrix, roots, *run, epsilon, soonest) for run in runs)
        return (gap, late) if abs(late - early) <= 1e-9 * early else None

    soonest = int((1 / gap - 1) * math.log(0.5 / epsilon))  # No reversible chain mixes before this.
    found = by_modes(soonest - 1) if soonest > _FEW_STEPS else None
    if found or soonest > _MAX_STEPPED:
        return found
    time = _stepped(matrix, np.exp(log_law), epsilon)
    return (gap, time) if time <= _MAX_STEPPED else by_modes(_MAX_STEPPED)


def _slowest(symmetric: csr_array, roots: Floats, seed: int) -> _Modes:
    basis = np.random.default_rng(seed).normal(size=(len(roots), _MODES))
    for _ in range(_PASSES):
        for _ in range(_STEPS_A_PASS):
            basis = symmetric @ basis
        basis = np.ascontiguousarray(np.linalg.qr(np.column_stack([roots, basis]))[0][:, 1:])
    # (1 - S) is B'B, where B has a row for each pair of neighbouring profiles.
    pairs = triu(symmetric, 1).tocoo()
    ratios = np.sqrt(roots[pairs.col] / roots[pairs.row])[:, None]
    slopes = np.sqrt(pairs.data)[:, None] * (basis[pairs.row] * ratios - basis[pairs.col] / ratios)
    _, values, turn = np.linalg.svd(np.linalg.qr(slopes, mode="r"))
    vectors, gaps = basis @ turn[::-1].T, np.minimum(values[::-1] ** 2, 1 - 1e-16)
    residuals = np.linalg.norm(symmetric @ vectors - vectors * (1 - gaps), axis=0)
    return _Modes(vectors, gaps, residuals)


def _by_modes(
    matrix: csr_array, roots: Floats, modes: _Modes, side: int, epsilon: float, soonest: int
) -> float:
    """The first time at which all starts' distances, plus `side` times their errors, are within."""
    logs = np.log1p(-modes.gaps)
    # An improbable start magnifies every error, so the first steps are taken exactly.
    head = min(soonest // 2, _MAX_SMOOTHING)
    rest = soonest - head
    dropped = np.exp(logs[-1] * rest) + (modes.residuals * np.exp(logs * rest)).max()
    errors = np.minimum(1, (dropped + 1e-16) / roots)
    carried = np.column_stack([errors, modes.vectors * ((errors < 1) / roots)[:, None]])
    for _ in range(head):
        carried = matrix @ carried
    errors, heights, shapes = carried[:, 0], carried[:, 1:], modes.vectors.T * roots

    def excess(starts: Indices, time: int) -> Floats:
        decays = np.exp(logs * (time - head))
        live = decays > 1e-30
        parts = np.array_split(starts, 1 + len(starts) // 256)
        sums = [
            np.abs(heights[x][:, live] * decays[live] @ shapes[live]).sum(axis=1) for x in parts
        ]
        return np.concatenate(sums) / 2 + side * errors[starts] - epsilon

    starts, time = np.arange(len(roots)), soonest
    if errors.max() > epsilon / 2 or excess(starts, time).max() <= 0:
        return math.nan
    while (over := excess(starts, time)).max() > 0:
        worst, starts, low = starts[[over.argmax()]], starts[over > 0], time
        while excess(worst, time) > 0:
            low, time = time, 2 * time
        while time - low > max(1, time >> 44):
            middle = (low + time) // 2
            low, time = (middle, time) if excess(worst, middle) > 0 else (low, middle)
        if not len(starts := starts[starts != worst]):
            break
    return time


def _stepped(matrix: csr_array, law: Floats, epsilon: float) -> int:
    """The mixing time, or more than `_MAX_STEPPED`. Improbable starts, often slow, go first."""
    into, slowest = matrix.T.tocsr(), 0
    for starts in np.array_split(np.argsort(law), len(law) // _STARTS_AT_ONCE):
        now, later = np.zeros((2, len(law), len(starts)))
        now[starts, np.arange(len(starts))] = 1
        for time in range(_MAX_STEPPED + 2):
            slowest = max(slowest, time)
            looks = time == slowest or time % 32 == 0
            if looks and np.abs(now - law[:, None]).sum(axis=0).max() <= 2 * epsilon:
                break
            _step(into.indptr, into.indices, into.data, now, later)
            now, later = later, now
        if slowest > _MAX_STEPPED:
            break
    return slowest


@kernel(fastmath={"contract"})
def _step(firsts: Indices, sources: Indices, chances: Floats, now: Floats, later: Floats) -> None:
    """A sparse product, four rows at a pass, which is several times as fast as scipy's."""
    for state in range(len(now)):
        row, end = later[state], firsts[state + 1]
        row[:] = 0
        for move in range(firsts[state], end - 3, 4):
            a, b, c, d = (
                now[sources[move]],
                now[sources[move + 1]],
                now[sources[move + 2]],
                now[sources[move + 3]],
            )
            p, q, r, s = chances[move], chances[move + 1], chances[move + 2], chances[move + 3]
            for k in range(len(row)):
                row[k] += p * a[k] + q * b[k] + r * c[k] + s * d[k]
        for move in range(end - (end - firsts[state]) % 4, end):
            a, p = now[sources[move]], chances[move]
            for k in range(len(row)):
                row[k] += p * a[k]
