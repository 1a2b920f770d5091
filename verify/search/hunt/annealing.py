"""Population annealing on the margin of a claim.

The candidates form a few tribes. Each tribe has its own temperature and its own price for unmet
assumptions, for ties and for players, since no one choice suits all claims. Within a tribe, the
worse candidates are now and then replaced by copies of better ones.
"""

import time
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from ....numeric.claims.margins.classes import Array
from ....numeric.claims.margins.conditions import FLAT, Gauge
from ....numeric.claims.margins.reader import Reader, Reading
from .candidates import Candidates, Form
from .moves import Space, moved

TRIBES = 8
PLAIN_GAUGE = Gauge(tie=1e-12)
_MOVE_WORK = 500_000
_SELECTION_EVERY = 4


@dataclass
class Terrain:
    """A claim, with the work that has been spent on it."""

    reader: Reader
    space: Space
    rng: Generator
    deadline: float
    work: int = 0

    def read(self, found: Candidates, gauge: Gauge = PLAIN_GAUGE, *, solve: bool = True) -> Reading:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        plain = found.form is Form.PLAIN
        reading = self.reader.read(found.sizes, found.values, gauge, plain=plain, solve=solve)
        self.work += reading.work
        return reading

    def moved(self, found: Candidates) -> Candidates:
        self.work += _MOVE_WORK + 40 * found.sizes.size * found.classes
        return moved(found, self.space.moves(found), self.rng)


@dataclass
class Walk:
    """Candidates of one form and one number of classes."""

    terrain: Terrain
    found: Candidates
    most: int
    """A counterexample with more players is of no use."""
    failing: Candidates | None = field(default=None, init=False)
    undefined: Candidates | None = field(default=None, init=False)
    """The smallest candidate that meets the assumptions and gives the conclusion no value."""

    def __post_init__(self) -> None:
        rng, tribe = self.terrain.rng, np.arange(len(self.found)) % TRIBES

        def spread(low: float, high: float) -> Array:
            return rng.permutation(np.geomspace(low, high, TRIBES))[tribe]

        # Equality cases, such as regular graphs, would trap the walk if a tie counted as near.
        self._gauge = Gauge(tie=spread(0.03, FLAT), stretch=spread(0.05, 1.0))
        self._fine, self._rate = spread(0.003, 0.5), spread(0.3, 30.0)
        self._thrift, self._heat = spread(0.01, 0.7), spread(0.01, 0.4)
        self._steps = 0
        self._costs = self._cost(self.found)

    def _cost(self, found: Candidates) -> Array:
        """A logarithm, so that one temperature suits margins of every size."""
        reading, players = self.terrain.read(found, self._gauge), found.players
        allowed = players <= self.most
        if (fails := reading.fails & allowed).any():
            self.failing = found.rows(np.flatnonzero(fails))
        if (lost := np.isnan(reading.margin) & (reading.shortfall == 0) & allowed).any():
            row = np.where(lost, players, np.inf).argmin()
            if self.undefined is None or players[row] < self.undefined.players[0]:
                self.undefined = found.rows([row])
        margin = np.where(np.isnan(reading.margin), 100 * FLAT, reading.margin.clip(1e-9))
        penalty = (reading.shortfall > 0) * (self._fine + self._rate * reading.shortfall)
        excess = np.log(players / self.most).clip(0)
        return (
            np.log(margin + penalty) + self._thrift * np.log(players) + (20 * excess + 5) * ~allowed
        )

    def offer(self, new: Candidates) -> None:
        costs = self._cost(new)
        slack = self._heat * self.terrain.rng.exponential(size=len(new))
        rows = np.flatnonzero(costs < self._costs + slack)
        self.found.put(rows, new.rows(rows))
        self._costs[rows] = costs[rows]

    def step(self) -> None:
        self.offer(self.terrain.moved(self.found))
        self._steps += 1
        if self._steps % _SELECTION_EVERY == 0:
            count, rng = len(self.found), self.terrain.rng
            rivals = (np.arange(count) + TRIBES * rng.integers(1, count, count)) % count
            rows = np.flatnonzero((self._costs[rivals] < self._costs) & (rng.random(count) < 0.4))
            self.found.put(rows, self.found.rows(rivals[rows]))
            self._costs[rows] = self._costs[rivals[rows]]

    def go(self, work: float) -> None:
        """Until this work is spent, or the claim fails."""
        end = self.terrain.work + work
        while self.failing is None and self.terrain.work < end:
            self.step()
