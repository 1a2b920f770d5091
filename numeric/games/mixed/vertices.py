"""The vertices of a best-response polytope {x >= 0 : Cx <= 1}, where C has positive integers.

A vertex has a basis: the labels of the inequalities that it meets, first those of x and then the
rows. The search pivots from basis to basis. It computes with balls, each a float and a bound on its
error, and follows every pivot that the balls do not rule out. So it may find too many bases, and
never too few. Entries are kept as minors of C, so a ball narrower than 1 shows an exact integer.

A second right side breaks ties, as if the rows were moved outwards by tiny, unequal amounts. That
spares most of the many bases of a degenerate vertex, and loses no vertex.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from flint import fmpz_mat

from ....compiled import kernel
from ....errors import TooLargeError
from ..factors import Integers, magnitude

type Balls = NDArray[np.float64]
"""Shape (2, rows, columns + 2): midpoints and radii. Row r says that its basic variable times the
determinant is the last column but one, less the other columns times their variables."""
type Labels = NDArray[np.bool_]

MAX_BASES = 2**22
_MAX_WORK = 4 * 10**9
_WORK_PER_CALL = 5 * 10**7
_EPSILON = 2.0**-51
_WHOLE = 2**24
"""Larger entries are scaled down, and their minors are never known exactly."""


class _Space(NamedTuple):
    start: Balls
    whole: bool
    tableau: Balls
    basic: NDArray[np.int64]
    """The label of each row of the tableau."""
    tight: NDArray[np.int64]
    """The label of each column."""
    keys: NDArray[np.int64]
    """A random number for each label. Their sum is a basis's hash."""


class _Found(NamedTuple):
    bases: Labels
    labels: Labels
    """All inequalities that the vertex may meet. None are set if the basis is no vertex."""
    hashes: NDArray[np.int64]
    slots: NDArray[np.int32]
    """A hash table of places in `bases`."""


@kernel(inline="always", error_model="numpy")
def _minor(a, ra, p, rp, b, rb, c, rc, d, rd, whole):  # noqa: ANN001, ANN202
    """The ball of (a p - b c) / d, where d > 0."""
    left, right = a * p, b * c
    value = (left - right) / d
    spread = (abs(a) + ra) * rp + abs(p) * ra + (abs(b) + rb) * rc + abs(c) * rb
    spread += _EPSILON * (abs(left) + abs(right)) + abs(value) * rd + 1e-290
    radius = spread / (d - rd) * (1 + 16 * _EPSILON) + _EPSILON * abs(value)
    sure = whole and radius < 0.5
    return (np.rint(value) if sure else value), (0.0 if sure else radius)


@kernel(error_model="numpy")
def _eliminate(s: _Space, basis: Labels) -> tuple[float, float]:
    """Fills the tableau of a basis, and gives its determinant, or 0 if a pivot is in doubt."""
    mid, rad = s.tableau[0], s.tableau[1]
    rows, columns = len(s.basic), len(s.tight)
    for r in range(rows):
        s.basic[r] = columns + r
        for c in range(columns + 2):
            mid[r, c], rad[r, c] = s.start[0, r, c], s.start[1, r, c]
    d, rd = 1.0, 0.0
    for column in range(columns):
        s.tight[column] = column
        if basis[column]:
            continue
        row, best = -1, 0.0
        for r in range(rows):
            size = abs(mid[r, column])
            if s.basic[r] >= columns and basis[s.basic[r]] and size > max(best, 2 * rad[r, column]):
                row, best = r, size
        if row < 0 or not best < 1e140 or not rad[row, column] < best:
            return 0.0, 0.0
        sign, rp = math.copysign(1.0, mid[row, column]), rad[row, column]
        for r in range(rows):
            if r != row:
                b, rb = sign * mid[r, column], rad[r, column]
                for c in range(columns + 2):
                    mid[r, c], rad[r, c] = _minor(
                        mid[r, c],
                        rad[r, c],
                        best,
                        rp,
                        b,
                        rb,
                        mid[row, c],
                        rad[row, c],
                        d,
                        rd,
                        s.whole,
                    )
                mid[r, column], rad[r, column] = -b, rb
        mid[row, column], rad[row, column] = d, rd
        for c in range(columns + 2):
            mid[row, c] *= sign
        s.basic[row], s.tight[column], d, rd = column, s.basic[row], best, rp
    return d, rd


@kernel(inline="always")
def _add(s: _Space, f: _Found, count: int, parent: int, freed: int, met: int) -> int:
    code = f.hashes[parent] - s.keys[freed] + s.keys[met]
    slot, new = code & (len(f.slots) - 1), f.bases[count]
    for k in range(len(new)):
        new[k] = f.bases[parent, k]
    new[freed], new[met] = False, True
    while f.slots[slot] >= 0:
        other = f.slots[slot]
        same = f.hashes[other] == code
        for k in range(len(new) if same else 0):
            same &= f.bases[other, k] == new[k]
        if same:
            return count
        slot = (slot + 1) & (len(f.slots) - 1)
    f.slots[slot], f.hashes[count] = count, code
    return count + 1


@kernel(error_model="numpy")
def _expand(s: _Space, f: _Found, index: int, count: int, d: float, rd: float, whole: bool) -> int:
    """Labels the basis whose tableau this is, and adds its neighbours."""
    mid, rad = s.tableau[0], s.tableau[1]
    rows, side = len(s.basic), len(s.tight)
    for r in range(rows):
        if mid[r, side] < -rad[r, side]:
            return count
    for r in range(rows):
        f.labels[index, s.basic[r]] = not mid[r, side] > rad[r, side]
    for c in range(side):
        f.labels[index, s.tight[c]] = True
        first, least = -1, np.inf
        for r in range(rows):
            if mid[r, c] > rad[r, c] and mid[r, side] < least * mid[r, c]:
                first, least = r, mid[r, side] / mid[r, c]
        ceiling = np.inf
        if first >= 0:
            ceiling = (mid[first, side] + rad[first, side]) / (mid[first, c] - rad[first, c])
        for r in range(rows):
            # A row is passed over if it surely does not fall, or surely reaches 0 after the first.
            later = mid[r, c] <= -rad[r, c]
            later |= (
                mid[r, side] - rad[r, side]
                > ceiling * (mid[r, c] + rad[r, c]) * (1 + 1e-12) + 1e-290
            )
            for k in range(side, side + 2 if first >= 0 and r != first and not later else side):
                p, rp, x, rx = mid[first, c], rad[first, c], mid[first, k], rad[first, k]
                gap, doubt = _minor(
                    mid[r, k], rad[r, k], p, rp, mid[r, c], rad[r, c], x, rx, d, rd, whole
                )
                later = gap > doubt
                if gap != 0 or doubt != 0:
                    break
            if not later:
                count = _add(s, f, count, index, s.tight[c], s.basic[r])
    return count


@kernel
def _search(s: _Space, f: _Found, index: int, stop: int, count: int) -> tuple[int, int, bool]:
    """Goes on until `stop`, or the end, or lack of room, or a basis in doubt."""
    while index < min(stop, count) and count + s.start[0].size < len(f.bases):
        d, rd = _eliminate(s, f.bases[index])
        if not d:
            return index, count, True
        count, index = _expand(s, f, index, count, d, rd, s.whole), index + 1
    return index, count, False


@kernel
def _rehash(f: _Found, count: int) -> None:
    for index in range(count):
        slot = f.hashes[index] & (len(f.slots) - 1)
        while f.slots[slot] >= 0:
            slot = (slot + 1) & (len(f.slots) - 1)
        f.slots[slot] = index


@kernel
def _read_off(s: _Space, bases: Labels, values: NDArray[np.float64]) -> None:
    """For each basis, all variables times the determinant, or NaN unless they are exact."""
    side = len(s.tight)
    for index in range(len(bases)):
        known = _eliminate(s, bases[index])[0] != 0 and s.whole
        for r in range(len(s.basic)):
            exact = known and s.tableau[1, r, side] == 0
            values[index, s.basic[r]] = s.tableau[0, r, side] if exact else np.nan


class Polytope:
    def __init__(self, matrix: Integers) -> None:
        self.matrix, (rows, columns), top = matrix, matrix.shape, magnitude(matrix)
        self.whole, start = top < _WHOLE, np.zeros((2, rows, columns + 2))
        self.sides = np.stack([np.ones(rows, np.int64), 1 + np.arange(rows) ** 2 * 37 % 101], 1)
        start[0] = np.hstack([matrix if self.whole else matrix / top, self.sides])
        start[1, :, :columns] = 0 if self.whole else 2 * _EPSILON * start[0, :, :columns] + 1e-300
        places = np.zeros(rows, np.int64), np.zeros(columns, np.int64)
        self.space = _Space(start, self.whole, start.copy(), *places, label_keys(rows + columns))

    def vertices(self) -> tuple[Labels, Labels]:
        """The bases that may be vertices other than 0, and the labels that each may have."""
        space, (rows, columns) = self.space, self.matrix.shape
        found, index, count = _room(None, 0, 4 * space.start.size + 512, rows + columns), 0, 1
        found.bases[0, :columns], found.slots[0] = True, 0
        cost = rows * columns * min(rows, columns) // 3 + columns * (rows + columns)
        while index < count:
            if count > MAX_BASES or count * cost > _MAX_WORK:
                raise TooLargeError(f"A player's best replies change at over {count:,} mixtures.")
            if count + space.start.size >= len(found.bases):
                found = _room(found, count, 2 * len(found.bases), rows + columns)
            stop = index + 1 + _WORK_PER_CALL // cost
            index, count, in_doubt = _search(space, found, index, stop, count)
            if in_doubt and self._fill_exactly(found.bases[index]):
                count = _expand(space, found, index, count, 1.0, 0.0, False)
            index += in_doubt
        kept = 1 + np.flatnonzero(found.labels[1:count].any(axis=1))
        return found.bases[kept], found.labels[kept]

    def _solved(self, basis: Labels, sides: Integers) -> tuple[Integers, int] | None:
        """Each variable's values for these right sides, over a positive denominator."""
        columns = self.matrix.shape[1]
        support, tight = np.flatnonzero(~basis[:columns]), np.flatnonzero(basis[columns:])
        used = self.matrix[:, support].astype(object)
        try:
            solution = fmpz_mat(used[tight].tolist()).solve(fmpz_mat(sides[tight].tolist()))
        except ZeroDivisionError:
            return None
        tops, bottom = solution.numer_denom()
        values = np.zeros((len(basis), sides.shape[1]), object)
        values[support] = [list(map(int, row)) for row in tops.tolist()]
        values[columns:] = sides.astype(object) * int(bottom) - used @ values[support]
        return values, int(bottom)

    def _fill_exactly(self, basis: Labels) -> bool:
        """The tableau from exact arithmetic, with each row scaled to fit. False if singular."""
        space, rows = self.space, len(self.matrix)
        space.tight[:], space.basic[:] = np.flatnonzero(basis), np.flatnonzero(~basis)
        whole = np.hstack([self.matrix, np.eye(rows, dtype=np.int64)])
        solved = self._solved(basis, np.hstack([whole[:, space.tight], self.sides]))
        if solved is None:
            return False
        tableau = solved[0][space.basic]
        space.tableau[0] = tableau / abs(tableau).max(axis=1, keepdims=True)
        space.tableau[1] = (_EPSILON * abs(space.tableau[0]) + 1e-300) * (tableau != 0)
        return True

    def points(self, bases: Labels) -> list[tuple[int, ...] | None]:
        """Each basis's x and slacks as coprime integers, exactly. None if it is no vertex."""
        values = np.zeros(bases.shape)
        _read_off(self.space, bases, values)
        unknown = np.isnan(values).any(axis=1)
        whole = np.nan_to_num(values).astype(np.int64)
        found: list[Any] = (whole // np.gcd.reduce(whole, axis=1).clip(1)[:, None]).tolist()
        for index in np.flatnonzero(unknown).tolist():
            solved = self._solved(bases[index], self.sides[:, :1])
            point = solved[0][:, 0].tolist() if solved else [-1]
            divisor = math.gcd(*point)
            found[index] = [x // divisor for x in point]
        return [tuple(point) if min(point) >= 0 else None for point in found]


def label_keys(count: int) -> NDArray[np.int64]:
    mixed = (np.arange(1, count + 1) * -0x61C8864680B583EB) ** 3
    return mixed ^ (mixed >> 29)


def _room(old: _Found | None, count: int, size: int, width: int) -> _Found:
    flags = (np.zeros((size, width), bool) for _ in range(2))
    new = _Found(
        next(flags),
        next(flags),
        np.zeros(size, np.int64),
        np.full(2 << size.bit_length(), -1, np.int32),
    )
    if old is not None:
        for larger, kept in zip(new[:3], old[:3], strict=True):
            larger[:count] = kept[:count]
        _rehash(new, count)
    return new
