"""All extreme equilibria of a game of two players.

They are the pairs of vertices of the two best-response polytopes in which every action is either
unused or a best reply (Avis, Rosenberg, Savani and von Stengel, 2010). `faces` says where to look.
"""

import itertools
import math
from contextlib import suppress
from typing import Any

import numpy as np
lazy from flint import fmpz_mat

from ..assembly import over_one_denominator
from ..factors import Integers, magnitude
from ..solvers.double_description import polyhedron
from .faces import covering_faces
from .polymatrix import Weights


def _positive(table: Integers) -> Integers:
    """Smaller integers, from 1 up, with the same best replies for the player of the rows."""
    table = table - table.min(axis=0)
    table = table // (math.gcd(*table.ravel().tolist()) or 1) + 1
    return table.astype(np.int64 if magnitude(table) < 2**62 else object)


def _vertices(matrix: list[list[int]], unused: list[bool], tight: list[bool]) -> list[Weights]:
    """Those other than 0 of the face of {x >= 0 : Cx <= 1} on which these labels are met."""
    used = [not flag for flag in unused]
    rows, size = [list(itertools.compress(row, used)) for row in matrix], sum(used)
    equations, points = list(itertools.compress(rows, tight)), None
    if len(equations) >= size > 0:
        with suppress(ZeroDivisionError):  # Unless they are singular, they leave a single point.
            solution: Any = fmpz_mat(equations[:size]).solve(fmpz_mat(size, 1, [1] * size))
            tops, bottom = solution.numer_denom()
            heights, x = (fmpz_mat(rows) * tops).entries(), list(map(int, tops.entries()))
            fits = min(itertools.compress(heights, tight)) == max(heights) == bottom
            points = [x] if fits and min(x) >= 0 else []
    if points is None:
        signs = np.eye(size, size + 1, dtype=int).tolist()
        # With the equations first, the polyhedra on the way stay small.
        below = [[*(-entry for entry in row), 1] for row in rows]
        both = (
            [sign * x for x in row] for row in itertools.compress(below, tight) for sign in (1, -1)
        )
        face = polyhedron([*both, *signs, *below], size)
        points = [over_one_denominator(x)[0].tolist() for x in face.vertices] if face else []
    found = []
    for point in filter(any, points):
        divisor, entries = math.gcd(*point), iter(point)
        found.append(tuple([next(entries) // divisor if flag else 0 for flag in used]))
    return found


def extreme_equilibria(row: Integers, column: Integers) -> set[tuple[Weights, Weights]]:
    """From both players' payoff tables."""
    matrices, height = (_positive(column.T), _positive(row)), len(row)
    listed, known = [matrix.tolist() for matrix in matrices], {}

    def vertices(side: int, met: list[bool]) -> list[Weights]:
        if (key := (side, bytes(met))) not in known:
            parts = met[:height], met[height:]
            known[key] = _vertices(listed[side], parts[side], parts[1 - side])
        return known[key]

    found = set()
    for first, second in covering_faces(*matrices).tolist():
        if ours := vertices(0, first):
            found.update(itertools.product(ours, vertices(1, second)))
    return found
