"""The pairs of faces of two best-response polytopes that have every label between them.

Each polytope is {x >= 0 : Cx + s = 1, s >= 0}, and a variable's label is met where it is 0. The
search gives each label in turn to one polytope or the other, and pivots to see whether that face is
empty (Audet, Hansen, Jaumard and Savard, 2001). Pivots are in floats, and only make proposals. A
branch is cut when a sum of the original rows shows it empty, with all rounding allowed for. So the
search may keep too many pairs, and never too few.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....compiled import kernel
from ....errors import TooLargeError
from ..factors import Indices, Integers

type Floats = NDArray[np.float64]
type Flags = NDArray[np.bool_]

MAX_PAIRS = 300_000
_MAX_WORK = 3 * 10**10
_WORK_PER_CALL = 10**8
"""The kernel returns this often, so that it can be interrupted."""
_TINY = 1e-11
_EPSILON = 2.0**-52


class _Side(NamedTuple):
    """One polytope. Its x is scaled so that every variable is at most 1."""

    matrix: Floats
    first_x: int
    first_slack: int
    """The labels at which each kind of variable starts."""
    gap: float
    """At a vertex, no variable lies between 0 and this."""
    tableaux: Floats
    """By depth. Row r says: basic[r] + the sum of entry c times tight[c] = the last entry."""
    basic: Indices
    tight: Indices
    met: Flags
    """By depth, the labels that define the face."""
    weights: Floats


class _Stack(NamedTuple):
    levels: Indices
    """By depth and side, the depth at which that side last changed."""
    labels: Indices
    tried: Indices
    values: Floats


@kernel(error_model="numpy")
def _pivot(s: _Side, at: int, row: int, column: int) -> None:
    t, scale = s.tableaux, 1 / s.tableaux[at, row, column]
    t[at, row, column] = 1.0
    for c in range(t.shape[2]):
        s.weights[c] = t[at, row, c] * scale
    for r in range(t.shape[1]):
        factor, t[at, r, column] = t[at, r, column], 0.0
        for c in range(t.shape[2]):
            t[at, r, c] -= factor * s.weights[c]
    for c in range(t.shape[2]):
        t[at, row, c] = s.weights[c]
    s.basic[at, row], s.tight[at, column] = s.tight[at, column], s.basic[at, row]


@kernel(error_model="numpy")
def _ceiling(s: _Side, at: int, row: int, sign: float) -> float:
    """Adds up the original rows as this row of the tableau suggests, and fills `weights`.

    On the face, the sum over labels of weight times variable is surely at most the result.
    """
    (rows, columns), weights = s.matrix.shape, s.weights
    weights[:] = 0.0
    total = size = 0.0
    for c in range(columns + 1):
        label = s.tight[at, c] if c < columns else s.basic[at, row]
        if 0 <= label - s.first_slack < rows:
            factor = weights[label] = sign * (s.tableaux[at, row, c] if c < columns else 1.0)
            total, size = total + factor, size + abs(factor)
            for k in range(columns):
                weights[s.first_x + k] += factor * s.matrix[label - s.first_slack, k]
    error = (min(rows, columns) + 8) * _EPSILON * size + 1e-300
    for label in range(len(weights)):
        weight = 0.0 if s.met[at, label] else weights[label] - error
        total += 0.0 if weight >= 0 else -weight * (1 + 1e-9)
        weights[label] = max(weight, 0.0)
    return total + 2 * error


@kernel(error_model="numpy")
def _meet(s: _Side, at: int, label: int) -> bool:
    """Lowers a variable to 0, and keeps it there. False if that is surely impossible."""
    t, (rows, side), row = s.tableaux, s.matrix.shape, -1
    s.met[at, label] = True
    for r in range(rows):
        if s.basic[at, r] == label:
            row = r
    for _ in range(4 * (rows + side) if row >= 0 else 0):
        column, best, low = -1, _TINY, t[at, row, side] <= _TINY
        for c in range(side):
            slope = abs(t[at, row, c]) if low else t[at, row, c]
            if slope > best and not s.met[at, s.tight[at, c]]:
                column, best = c, slope
        if column < 0:
            return low or not _ceiling(s, at, row, -1.0) < 0
        leaving, step = row, t[at, row, side] / best - _TINY
        for r in range(0 if low else rows):
            if t[at, r, column] > _TINY and t[at, r, side] < step * t[at, r, column]:
                leaving, step = r, t[at, r, side] / t[at, r, column]
        _pivot(s, at, leaving, column)
        if leaving == row:
            break
    return True


@kernel(error_model="numpy")
def _meet_implied(s: _Side, at: int) -> None:
    """In a degenerate game, a face can have more labels than it was given."""
    t, (rows, side) = s.tableaux, s.matrix.shape
    for r in range(rows):
        stuck = t[at, r, side] <= _TINY
        for c in range(side if stuck else 0):
            stuck &= t[at, r, c] >= -_TINY or s.met[at, s.tight[at, c]]
        if stuck:
            most = _ceiling(s, at, r, 1.0)
            for label in range(len(s.weights)):
                s.met[at, label] |= most < s.gap * s.weights[label]


@kernel(error_model="numpy")
def _narrowed(s: _Side, source: int, at: int, label: int) -> bool:
    rows, side = s.matrix.shape
    for r in range(rows):
        s.basic[at, r] = s.basic[source, r]
        for c in range(side + 1):
            s.tableaux[at, r, c] = s.tableaux[source, r, c]
    for c in range(side):
        s.tight[at, c] = s.tight[source, c]
    for k in range(rows + side):
        s.met[at, k] = s.met[source, k]
    possible = _meet(s, at, label)
    if possible:
        _meet_implied(s, at)
    return possible


@kernel(error_model="numpy")
def _next_label(first: _Side, second: _Side, stack: _Stack, depth: int) -> int:
    """The open label that both vertices are farthest from meeting, or -1."""
    one, two, values = stack.levels[depth, 0], stack.levels[depth, 1], stack.values
    values[:] = 1e-3
    for r in range(len(first.matrix)):
        values[first.basic[one, r]] += first.tableaux[one, r, -1]
    for r in range(len(second.matrix)):
        values[second.basic[two, r]] *= 1 + 1e3 * second.tableaux[two, r, -1]
    best = -1
    for k in range(len(values)):
        if not (first.met[one, k] or second.met[two, k]) and (best < 0 or values[k] > values[best]):
            best = k
    return best


@kernel
def _search(
    first: _Side, second: _Side, stack: _Stack, depth: int, visits: int, found: Flags
) -> tuple[int, int, int]:
    """Goes on from a depth, for so many visits or until `found` is full. Depth -1 is the end."""
    count = 0
    while depth >= 0 and visits > 0 and count < len(found):
        side = stack.tried[depth]
        if side == 0:
            stack.labels[depth] = _next_label(first, second, stack, depth)
        label, one, two = stack.labels[depth], stack.levels[depth, 0], stack.levels[depth, 1]
        if label < 0:
            for k in range(found.shape[2]):
                found[count, 0, k], found[count, 1, k] = first.met[one, k], second.met[two, k]
            count += 1
        if label < 0 or side == 2:
            depth -= 1
            continue
        stack.tried[depth], visits = side + 1, visits - 1
        if (
            _narrowed(second, two, depth + 1, label)
            if side
            else _narrowed(first, one, depth + 1, label)
        ):
            depth += 1
            stack.levels[depth, 0], stack.levels[depth, 1] = one, two
            stack.levels[depth, side], stack.tried[depth] = depth, 0
    return depth, count, visits


def _side(matrix: Integers, first_x: int, first_slack: int) -> _Side:
    (rows, columns), tops = matrix.shape, matrix.max(axis=0)
    scaled, depths = (matrix / tops).astype(float), rows + columns + 1
    gap = 0.0
    if tops.max() < 2**20:
        # A variable is a ratio of minors, and Hadamard's inequality bounds those.
        lengths = np.sort(np.log(np.square(matrix, dtype=float).sum(axis=1)))[::-1]
        gap = float(np.exp(-lengths[:columns].sum() / 2)) / 2
    tableaux, met = np.ones((depths, rows, columns + 1)), np.zeros((depths, depths - 1), bool)
    basic, tight = np.zeros((depths, rows), np.int64), np.zeros((depths, columns), np.int64)
    tableaux[0, :, :-1], basic[0] = scaled, first_slack + np.arange(rows)
    tight[0] = first_x + np.arange(columns)
    return _Side(
        scaled, first_x, first_slack, gap, tableaux, basic, tight, met, np.zeros(depths - 1)
    )


def covering_faces(first: Integers, second: Integers) -> Flags:
    """Shape (pairs, 2, labels). The first polytope's x has the first labels, and its s the rest."""
    (width, height), size = first.shape, sum(first.shape)
    sides = _side(first, 0, height), _side(second, height, 0)
    levels, (labels, tried) = np.zeros((size + 1, 2), np.int64), np.zeros((2, size + 1), np.int64)
    stack, cost = _Stack(levels, labels, tried, np.zeros(size)), 200 + width * height
    depth, found, pairs, work = 0, [], 0, 0
    while depth >= 0:
        if work > _MAX_WORK or pairs > MAX_PAIRS:
            raise TooLargeError(f"The search stopped at its limit, with {pairs:,} candidates.")
        block, visits = np.zeros((1024, 2, size), bool), 1 + _WORK_PER_CALL // cost
        depth, count, left = _search(*sides, stack, depth, visits, block)
        found.append(block[:count])
        pairs, work = pairs + count, work + (visits - left) * cost
    return np.concatenate(found)
