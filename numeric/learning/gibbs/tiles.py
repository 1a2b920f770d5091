"""The sum over all profiles as matrix products, where one scale is not enough for floats.

As in `blocks`, the sum is the trace of ABC. Where players want to differ, A, B and C peak at
profiles that cannot go together, and what matters underflows. So each block's profiles are divided
into those that pull alike on the other blocks, until each tile fits in floats under its own scale.
Profiles that cannot matter are dropped on the way: less than 10^-14 of a maximiser's weight in all.

Exponents are integers, which floats hold exactly, until a tile's scale has been taken out.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ...games.factors import Indices, Integers
from .blocks import indicators
from .law import NEGLIGIBLE, SAFE_EXPONENT, Floats, OutOfRangeError, OverBudgetError, scaled
from .pairwise import Pairwise

_MAX_ROWS = 2**15
_MAX_WIDTH = 1024
_EXACT_BITS = 48
_MAX_REMAINDER = 0.01
"""The most that the low bits of a long integer may add to an exponent."""

Tile = list[Indices]
"""Some of each block's profiles."""


class Tiles:
    def __init__(
        self, pairwise: Pairwise, maximiser: Indices, rate: Fraction, seconds: float
    ) -> None:
        own, matrix = pairwise.own, pairwise.matrix()
        self._shape = players, size = own.shape
        everyone = np.arange(players)
        own = own - own[everyone, maximiser, None]
        at_best = matrix[everyone, maximiser][:, everyone, maximiser]
        relative = matrix - at_best[:, None, :, None]
        reach = int(np.abs(own).sum()) + int(np.abs(relative).max(axis=(1, 3)).sum())
        unit = 1 << max(0, reach.bit_length() - _EXACT_BITS)
        too_long = unit > 1 and rate * unit > _MAX_REMAINDER
        if too_long or size ** -(-players // 3) > _MAX_ROWS or players < 3:
            raise OutOfRangeError
        self._rate, self._seconds = float(rate * unit), seconds
        self._floor = -(NEGLIGIBLE + players * math.log(size)) / self._rate
        self._played = [indicators(everyone[t::3].tolist(), players, size) for t in range(3)]
        self._tops = self._pulls(own // unit, relative // unit, Fraction(1))
        self._remainders = self._pulls(own % unit, relative % unit, rate) if unit > 1 else None
        # The remainders are never negative, and are left out of a profile's bound.
        self._floor -= players**2 * (unit > 1)
        centred = scaled(matrix, Fraction(1, reach or 1)).reshape(own.size, own.size)
        self._influence = [played @ centred * ~played.any(axis=0) for played in self._played]

    def log_mass(self) -> float:
        return math.log(
            math.fsum(scale * np.vdot(b.T @ a.T, c) for scale, (a, b, c), _ in self._products())
        )

    def marginals(self) -> Floats:
        total = np.zeros(math.prod(self._shape))
        for scale, (a, b, c), tile in self._products():
            over_y, over_z = (a @ b) * c.T, (b @ c) * a.T
            masses = over_y.sum(axis=1), over_z.sum(axis=1), over_y.sum(axis=0)
            for mass, played, rows in zip(masses, self._played, tile, strict=True):
                total += (scale * mass) @ played[rows]
        return total.reshape(self._shape)

    def _pulls(self, own: Integers, matrix: Integers, rate: Fraction) -> list[Floats]:
        """For each block's profiles, the exponent that each action in the next block would add."""
        alone, pairs = scaled(own, rate).ravel(), scaled(matrix, rate).reshape(own.size, own.size)
        size, pulls = own.shape[1], []
        for t, played in enumerate(self._played):
            pull = played @ pairs
            inner = played @ alone + (pull * played).sum(axis=1) / 2
            # The next block's first player has just one action, so it can carry this block's own.
            pull[:, (t + 1) % 3 * size :][:, :size] += inner[:, None]
            pulls.append(pull[:, self._columns(t + 1)])
        return pulls

    def _columns(self, block: int) -> Indices:
        players, size = self._shape
        return np.arange(players * size).reshape(players, size)[block % 3 :: 3].ravel()

    def _exponents(self, pulls: list[Floats], tile: Tile) -> list[Floats]:
        return [
            pulls[t - 1][tile[t - 1]] @ self._played[t][tile[t]][:, self._columns(t)].T
            for t in (1, 2, 0)
        ]

    def _products(self) -> Iterator[tuple[float, list[Floats], Tile]]:
        """For each tile that matters, its scale, and A, B and C."""
        budget = self._seconds
        waiting = [[np.arange(len(played)) for played in self._played]]
        while waiting:
            tile = waiting.pop()
            if max(map(len, tile)) > _MAX_WIDTH:
                waiting += self._halves(tile, [t for t in range(3) if len(tile[t]) > _MAX_WIDTH])
                continue
            budget -= 4e-4 + 4e-9 * sum(len(tile[t]) * len(tile[t - 1]) for t in range(3))
            if budget < 0:
                raise OverBudgetError
            links = _balanced(self._exponents(self._tops, tile))
            peaks = [link.max() for link in links]
            kept = [
                links[t].max(axis=1) + links[t - 1].max(axis=0) + peaks[t - 2] >= self._floor
                for t in range(3)
            ]
            tile = [rows[mask] for rows, mask in zip(tile, kept, strict=True)]
            if not all(map(len, tile)):
                continue
            if sum(peaks) * self._rate > SAFE_EXPONENT:
                # Dropping may have left one profile, whose peaks are then taken afresh.
                several = [t for t in range(3) if len(tile[t]) > 1]
                waiting += self._halves(tile, several) if several else [tile]
                continue
            budget -= 5e-11 * math.prod(map(len, tile))
            links = [
                (links[t][kept[t]].compress(kept[t - 2], axis=1) - peaks[t]) * self._rate
                for t in range(3)
            ]
            if self._remainders:
                links = list(
                    map(np.add, links, self._exponents(self._remainders, tile), strict=False)
                )
            yield math.exp(sum(peaks) * self._rate), list(map(np.exp, links)), tile

    def _halves(self, tile: Tile, blocks: list[int]) -> list[Tile]:
        """The tile, cut across the direction in which one of these blocks' pulls differ most."""
        cuts = []
        for t in blocks:
            pulls = self._influence[t][tile[t]]
            pulls -= pulls.mean(axis=0)
            spreads, directions = np.linalg.eigh(pulls.T @ pulls / len(pulls))
            cuts.append((spreads[-1], t, pulls @ directions[:, -1]))
        _, t, places = max(cuts, key=lambda cut: cut[:2])
        order = np.argsort(places)
        # The cut that leaves the least variance on its two sides.
        counts = np.arange(1, len(order))
        gains = np.cumsum(places[order])[:-1] ** 2 / (counts * counts[::-1])
        at = int(gains.argmax()) + 1 if gains.max() > 1e-24 else len(order) // 2
        return [[*tile[:t], tile[t][part], *tile[t + 1 :]] for part in np.split(order, [at])]


def _balanced(links: list[Floats]) -> list[Floats]:
    """Moves what depends on one block alone between its two links, to lower the sum of peaks."""
    for t in range(3):
        shift = np.floor((links[t].max(axis=1) - links[t - 1].max(axis=0)) / 2)
        links[t] -= shift[:, None]
        links[t - 1] += shift
    return links
