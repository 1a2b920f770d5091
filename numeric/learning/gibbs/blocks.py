"""The sum over all profiles of a pairwise potential, as matrix products.

With the players in three blocks, the weight of a profile is A[x, y] B[y, z] C[z, x], and the sum is
the trace of ABC. All terms are positive, so nothing cancels. Each factor is scaled to a largest
entry of 1. Where the scales together exceed the maximiser's weight by so much that something that
matters could underflow, the sum is not attempted.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ...games.factors import Indices
from .law import SAFE_EXPONENT, Floats, OutOfRangeError, log_sum, scaled
from .pairwise import Pairwise
from .partition import Partition


class Blocks:
    """The groups of players are numbered: blocks 0 to 2, sides 3 to 5, and the outer players 6."""

    def __init__(
        self, pairwise: Pairwise, parts: Partition, maximiser: Indices, rate: Fraction
    ) -> None:
        own, matrix = pairwise.own, pairwise.matrix()
        players, size = own.shape
        everyone = np.arange(players)
        own = scaled(own - own[everyone, maximiser, None], rate).ravel()
        at_best = matrix[everyone, maximiser][:, everyone, maximiser]
        matrix = scaled(matrix - at_best[:, None, :, None], rate).reshape(own.size, own.size)
        self._shape = players, size
        self._played = [
            indicators(group, players, size) for group in (*parts.blocks, *parts.sides, parts.outer)
        ]
        self._pulls = [played @ matrix for played in self._played]
        self._inner = [
            played @ own + (pull * played).sum(axis=1) / 2
            for played, pull in zip(self._played, self._pulls, strict=True)
        ]
        self._shift = 0.0
        self._links = [
            (self._link(t, (t + 1) % 3), self._link(t, t + 3), self._link(t + 3, (t + 1) % 3))
            for t in range(3)
        ]
        if max(shift for shift, _ in self._slices()) > SAFE_EXPONENT:
            raise OutOfRangeError

    def log_mass(self) -> float:
        logs = []
        for shift, matrices, _ in self._products():
            total = np.vdot(matrices[1].T @ matrices[0].T, matrices[2])
            logs.append(shift + math.log(total) if total > 0 else -math.inf)
        return log_sum(np.array(logs))

    def marginals(self) -> Floats:
        masses = [np.zeros(len(played)) for played in self._played]
        for outer, (shift, matrices, alone) in enumerate(self._products()):
            scale = math.exp(shift)
            for t, (direct, into, out_of) in enumerate(self._links):
                others = matrices[t - 1].T @ matrices[t - 2].T
                others *= direct
                joint = (others @ out_of.T) * into * np.outer(alone[t], alone[t + 3]) * scale
                masses[t] += joint.sum(axis=1)
                masses[t + 3] += joint.sum(axis=0)
                masses[6][outer] = joint.sum()
        total = sum(mass @ played for mass, played in zip(masses, self._played, strict=True))
        return np.reshape(total, self._shape)

    def _link(self, first: int, second: int) -> Floats:
        exponents = self._pulls[first] @ self._played[second].T
        peak = exponents.max()
        self._shift += peak
        exponents -= peak
        return np.exp(exponents, out=exponents)

    def _slices(self) -> Iterator[tuple[float, list[Floats]]]:
        """For each outer profile, the log of the scale, and each other group's own exponents."""
        played, inner = np.vstack(self._played[:6]), np.concatenate(self._inner[:6])
        lengths = np.array([len(each) for each in self._inner[:6]], np.int64)
        starts = np.cumsum(lengths) - lengths
        for value, pull in zip(self._inner[6], self._pulls[6], strict=True):
            exponents = played @ pull + inner
            peaks = np.maximum.reduceat(exponents, starts)
            exponents -= np.repeat(peaks, lengths)
            yield self._shift + value + peaks.sum(), np.split(exponents, starts[1:])

    def _products(self) -> Iterator[tuple[float, list[Floats], list[Floats]]]:
        """For each outer profile, the log of the scale, A, B and C, and the groups' own weights."""
        matrices = [np.empty_like(direct) for direct, _, _ in self._links]
        for shift, exponents in self._slices():
            alone = [np.exp(each) for each in exponents]
            for t, (direct, into, out_of) in enumerate(self._links):
                if len(out_of) == 1:
                    np.multiply(direct, alone[t][:, None], out=matrices[t])
                else:
                    np.matmul(into * alone[t][:, None] * alone[t + 3], out_of, out=matrices[t])
                    matrices[t] *= direct
            yield shift, matrices, alone


def indicators(group: list[int], players: int, size: int) -> Floats:
    """One row for each profile of the group, with a 1 at each of its players' actions."""
    count = size ** len(group)
    actions = np.indices((size,) * len(group)).reshape(len(group), count).T
    rows = np.zeros((count, players * size))
    np.put_along_axis(rows, actions + size * np.array(group, np.int64), 1, axis=1)
    return rows
