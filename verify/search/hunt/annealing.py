"""Population annealing on the margin of a claim.

The candidates form a few tribes. Each tribe has its own temperature and its own price for unmet
assumptions, for ties and for players, since no one choice suits all claims. Within a tribe, the
worse candidates keep being replaced by copies of better ones.
"""

import time
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ....numeric.claims.margins.classes import Array, TooWideError
from ....numeric.claims.margins.conditions import FLAT, Gauge
from ....numeric.claims.margins.reader import Reader, Reading
from .candidates import Candidates, Form
from .findings import Hunted
from .graph_moves import log_uniform
from .moves import Space, moved

PLAIN_GAUGE = Gauge(tie=1e-12)
_MOVE_WORK = 500_000
_SMALLEST_BATCH, _LARGEST_BATCH = 8, 384
_WIDEST_WORK = 1e8
_TIE = 1e-9
_MOST_PLAYERS = 20_000
"""Beyond this, a failure in floats is as likely to come from rounding."""
_LARGEST_REREAD = 150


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
        try:
            reading = self.reader.read(found.sizes, found.values, gauge, plain=plain, solve=solve)
        except TooWideError:
            self.work += int(min(self.reader.limit, _WIDEST_WORK))
            raise
        self.work += reading.work
        return reading

    def moved(self, found: Candidates) -> Candidates:
        self.work += _MOVE_WORK + 40 * found.sizes.size * found.classes
        return moved(found, self.space.moves(found), self.rng)


class Walk:
    """Candidates of one form and one number of classes. A failure may have `most` players."""

    def __init__(self, terrain: Terrain, form: Form, classes: int, most: int, work: float) -> None:
        self.terrain, self.form, self.classes, self.most = terrain, form, classes, most
        self.failing: Candidates | None = None
        self.beyond: Candidates | None = None
        """The smallest candidate that failed with too many players."""
        self.undefined: Candidates | None = None
        """The smallest candidate that met the assumptions and gave the conclusion no value."""
        count = self._batch(work)
        self._tribes = max(4, count // 24)
        self._count = count - count % self._tribes
        tribe = np.arange(self._count) % self._tribes

        def spread(low: float, high: float) -> Array:
            return terrain.rng.permutation(np.geomspace(low, high, self._tribes))[tribe]

        # Equality cases, such as regular graphs, would trap the walk if a tie counted as near.
        self._gauge = Gauge(tie=spread(0.1, 100), stretch=spread(0.02, 1.5))
        self._fine, self._rate = spread(0.003, 3), spread(0.3, 100.0)
        # Some tribes pay for players, since a margin may shrink as they grow and never reach 0.
        self._thrift, self._wall = spread(0.01, 0.7), spread(0.1, 100.0)
        self._heat = spread(0.01, 0.4)
        self.found = self.fresh()
        self._costs = self._cost(self.found)

    def _batch(self, work: float) -> int:
        """How many candidates to read at once, so that the work still buys enough steps."""
        sample = self.fresh(1)
        one, few = (self.terrain.read(sample.repeated(count)).work for count in (1, 3))
        # Degrees settle in a few steps, while links change one at a time.
        steps = 28 if self.form is Form.EQUITABLE else 50
        affordable = max(work / steps - one, one) / (max(few - one, 1) / 2)
        return int(np.clip(affordable, _SMALLEST_BATCH, _LARGEST_BATCH))

    def fresh(self, count: int = 0) -> Candidates:
        rng, fewest = self.terrain.rng, min(4 * self.classes, self.most)
        most = log_uniform(rng, fewest, self.most, count or self._count).astype(int)
        self.terrain.work += _MOVE_WORK
        return self.terrain.space.started(self.form, self.classes, most, rng)

    def _cost(self, found: Candidates) -> Array:
        """A logarithm, so that one temperature suits margins of every size."""
        reading, players = self.terrain.read(found, self._gauge), found.players
        allowed, lost = players <= self.most, np.isnan(reading.margin)
        if (fails := reading.fails & allowed).any():
            self.failing = found.rows(np.flatnonzero(fails))
        self.beyond = _smallest(found, reading.fails & (players < _MOST_PLAYERS), self.beyond)
        self.undefined = _smallest(found, reading.undefined & allowed, self.undefined)
        margin = np.where(lost, 1e4, reading.margin.clip(1e-9))
        penalty = (reading.shortfall > 0) * (self._fine + self._rate * reading.shortfall)
        excess = ~allowed * (np.log(players / self.most) + 0.3)
        return np.log(margin + penalty) + self._thrift * np.log(players) + self._wall * excess

    def _replace(self, chosen: Array, new: Candidates, costs: Array) -> None:
        rows = np.flatnonzero(chosen)
        self.found.put(rows, new.rows(rows))
        self._costs[rows] = costs[rows]

    def offer(self, new: Candidates) -> None:
        costs = self._cost(new)
        slack = self._heat * self.terrain.rng.exponential(size=len(new))
        self._replace(costs < self._costs + slack, new, costs)

    def adopt(self, new: Candidates, share: float) -> None:
        """This share of the tribes take these candidates, and the rest keep to their own."""
        self._replace(
            np.arange(len(new)) % self._tribes < share * self._tribes, new, self._cost(new)
        )

    def go(self, work: float) -> None:
        """Until this work is spent, or the claim fails."""
        end, count, rng = self.terrain.work + work, self._count, self.terrain.rng
        while self.failing is None and self.terrain.work < end:
            self.offer(self.terrain.moved(self.found))
            rivals = (np.arange(count) + self._tribes * rng.integers(1, count, count)) % count
            costs = self._costs[rivals]
            beaten = (costs < self._costs) & (rng.random(count) < 0.4)
            self._replace(beaten, self.found.rows(rivals), costs)
        self._last = self.terrain.read(self.found)

    def distance(self, thrift: float) -> float:
        """From a failure, on a scale that all walks share. Players count with this exponent."""
        margin, shortfall = self._last.margin, self._last.shortfall
        margin = np.where(abs(margin) > _TIE, np.arctanh(margin.clip(0, 0.999)), FLAT)
        return ((margin + shortfall + (shortfall > 0)) * self.found.players**thrift).min()

    def nearness(self) -> Hunted:
        """What the walk's last candidates show, without those that stand for no one network."""
        margin, players = self._last.margin, self.found.players
        met = (self._last.shortfall == 0) & (margin > 0) & (players <= self.most)
        found = Hunted(largest=int(players[met].max(initial=0)))
        for chosen in (met & (margin <= _TIE), met & (margin > _TIE)):
            if chosen.any():
                best = self.found.rows([np.lexsort([players, margin, ~chosen])[0]])
                if self.form is Form.EQUITABLE and best.players[0] > _LARGEST_REREAD:
                    continue
                best = best.realised() if self.form is Form.EQUITABLE else best
                again = self.terrain.read(best, solve=False)
                if again.shortfall[0] == 0 and (near := float(again.margin[0])) > 0:
                    nearest = (near, int(best.players[0])) if near > _TIE else None
                    found = found.joined(Hunted(nearest=nearest, tied=near <= _TIE))
        return found


def _smallest(found: Candidates, chosen: Array, known: Candidates | None) -> Candidates | None:
    if not chosen.any():
        return known
    best = found.rows([np.where(chosen, found.players, np.inf).argmin()])
    return known if known and known.players <= best.players else best
