"""Draws from the stationary law that come with a guarantee, for pairwise potential games.

Run learning from every profile at once, with the same random numbers, and keep for each player a
set that holds its action in all the runs (Huber, 2004). One of those runs began in the stationary
law, and is in it still. So each set holds an action of an exact draw, and where all sets have
shrunk to one action, that profile is the draw. With two actions that attract, this is the monotone
coupling. Where learning keeps to separate basins the sets do not shrink, and nothing is claimed.
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ....compiled import kernel
from ...games.factors import Indices
from ..dynamics.layouts import TableLayout
from ..gibbs.law import Floats
from .confidence import share_interval

Sets = NDArray[np.bool_]
"""Shape (runs, N, q)."""

_WORK_AT_ONCE = 2**22
_MIN_DRAWS, _MAX_DRAWS = 16, 100_000
_TRIAL_DRAWS = 32
_MAX_SWEEPS = 2000
_MAX_OPEN = 0.5
"""With a larger share of players undecided, the intervals would say next to nothing."""


class BoundingChain:
    def __init__(self, layout: TableLayout, beta: float, steps: int, seed: int) -> None:
        """`steps` is the number of revisions that one set of draws may take."""
        game = layout.game
        self._shape = game.own.shape
        self._model = layout.own, game.arc_starts, game.arcs[:, 1].copy(), layout.tables
        self._rate = beta * float(layout.unit)
        self._budget, self._seed = steps // len(game.sizes), seed
        work = (len(game.sizes) + len(game.arcs)) * game.own.shape[1] ** 2
        self._batch = max(1, _WORK_AT_ONCE // work)

    @classmethod
    def settling(
        cls, layout: TableLayout, beta: float, steps: int, seed: int
    ) -> BoundingChain | None:
        """The chain of a game with an exact potential, if it is pairwise and its sets shrink."""
        if layout.game.lookups or np.ptp(layout.game.sizes):
            return None
        chain = cls(layout, beta, steps, seed)
        return chain if chain.sweeps else None

    @cached_property
    def sweeps(self) -> int | None:
        """How many a draw takes, as a trial shows. None if the sets stay open."""
        sets, generator = self._open(min(self._batch, _TRIAL_DRAWS)), self._generator(0)
        most, undecided = min(self._budget // _MIN_DRAWS, _MAX_SWEEPS), math.inf
        for sweep in range(1, most + 1):
            if not (undecided := _sweep(*self._model, self._rate, sets, generator)):
                return min(most, 2 * sweep)
        return most if undecided < _MAX_OPEN * sets[..., 0].size else None

    def profiles(self, count: int) -> list[Indices | None]:
        """Independent draws, each None if its sets did not all shrink to one action."""
        draws = (sets for batch in self._draws(count, 1) for sets in batch)
        return [sets.argmax(axis=1) if sets.sum() == len(sets) else None for sets in draws]

    def marginal_intervals(self) -> tuple[Floats, Floats]:
        surely, possibly = np.zeros(self._shape, np.int64), np.zeros(self._shape, np.int64)
        for sets in self._draws(self._affordable, 2):
            surely += (sets & (sets.sum(axis=2, keepdims=True) == 1)).sum(axis=0)
            possibly += sets.sum(axis=0)
        return share_interval(surely, possibly, self._affordable)

    def probability_interval(self, profile: Indices) -> tuple[float, float]:
        surely = possibly = 0
        for sets in self._draws(self._affordable, 3):
            held = sets[:, np.arange(len(profile)), profile].all(axis=1)
            surely += np.count_nonzero(sets[held].sum(axis=(1, 2)) == len(profile))
            possibly += np.count_nonzero(held)
        low, high = share_interval(np.array([surely]), np.array([possibly]), self._affordable)
        return low.item(), high.item()

    @property
    def _affordable(self) -> int:
        assert self.sweeps is not None
        return min(self._budget // self.sweeps, _MAX_DRAWS)

    def _draws(self, count: int, purpose: int) -> Iterator[Sets]:
        # The number of sweeps is fixed beforehand: stopping once the sets shrink would bias them.
        generator = self._generator(purpose)
        for done in range(0, count, self._batch):
            sets = self._open(min(self._batch, count - done))
            for _ in range(self.sweeps or 0):
                _sweep(*self._model, self._rate, sets, generator)
            yield sets

    def _open(self, runs: int) -> Sets:
        return np.ones((runs, *self._shape), bool)

    def _generator(self, purpose: int) -> np.random.Generator:
        return np.random.default_rng([6, purpose, self._seed, 1])


@kernel
def _sweep(
    own: Indices,
    starts: Indices,
    others: Indices,
    tables: Indices,
    rate: float,
    sets: Sets,
    generator: np.random.Generator,
) -> int:
    """Each player revises once. Returns how many are left with more than one action.

    A logit choice is the best action once Gumbel noise is added to the payoffs. An action leaves
    the set if another beats it whatever the neighbours play from their sets.
    """
    runs, players, size = sets.shape
    noise, undecided = np.empty(size), 0
    for run in range(runs):
        for i in range(players):
            for x in range(size):
                noise[x] = -math.log(generator.standard_exponential() + 1e-300)
                sets[run, i, x] = True
            for x in range(size):
                for y in range(x):
                    least = most = own[i, x] - own[i, y]
                    for arc in range(starts[i], starts[i + 1]):
                        row, low, high = arc if len(tables) > 1 else 0, 2**62, -(2**62)
                        for z in range(size):
                            if sets[run, others[arc], z]:
                                lead = tables[row, x, z] - tables[row, y, z]
                                low, high = min(low, lead), max(high, lead)
                        least, most = least + low, most + high
                    sets[run, i, y] &= rate * least <= noise[y] - noise[x]
                    sets[run, i, x] &= rate * most > noise[y] - noise[x]
            left = 0
            for x in range(size):
                left += sets[run, i, x]
            undecided += left > 1
    return undecided
