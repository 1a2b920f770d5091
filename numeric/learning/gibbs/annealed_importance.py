"""An estimate of the Gibbs law where no exact method fits, by annealed importance sampling.

While beta is changed slowly along a run, the weight exp(sum of (change in beta) Phi) has the ratio
of the partition functions at its ends as its mean (Neal, 2001). Its logarithm errs low, so a run
and its reverse bracket the truth (Grosse, Ghahramani and Adams, 2015). There are two such pairs:

    cooled from beta = 0, where Z is known                 errs low
    heated back to 0 from where the cooling ended          errs high
    heated from the best profile, frozen, down to beta     errs low
    heated on from there to 0                              errs high

The interval runs from the higher of the low estimates to the highest of all, widened by three
standard errors, and is cut to bounds that hold for certain. Its lower end needs no more than that.
Its upper end assumes that no basin of real weight was missed by every run.

Runs that freeze at different heights show that better profiles may well have been missed. While
they mix, the variance of their log weights is about the gap between cooling and heating (Crooks,
1999); once frozen, it grows without end. Unless the best profile is proved, the upper end goes on
from the last beta at which they mixed, as steeply as the potential could possibly make it.
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...games.assembly import pairwise_game
from ...games.factors import FactorSum, Indices
from ...games.game import Game
from ..dynamics.learner import Learner, Progress, Run
from .ceiling import Ceiling
from .law import Floats, log_sum, scaled
from .maximisers import proved_maximiser
from .pairwise import centred
from .rationality import allowed_log_mass, least_beta

CHAINS = 16
ERRORS = 3.0
"""Standard errors on each side: 99% for Student's t with 15 degrees of freedom."""
_MAX_STRETCHES = 20_000
_MIN_STRETCH = 128
_FROZEN = 1e4
"""Beta times a typical payoff difference, where the heating starts."""
_PROBED_PLAYERS = 64
_PACED_PARTS = 64
_MAX_RENAMINGS = 24
_MAX_VARIANCE_RATIO = 2.0


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


class Sampling:
    """Masses are measured from `profile`, the best one known."""

    method = "sampling"

    def __init__(
        self,
        game: Game,
        potential: FactorSum | None,
        *,
        seed: int = 0,
        steps: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        """`game` has an exact potential. It is given as `potential` too, if that fits in tables."""
        self._game, self._potential, self._seed = game, potential, seed
        players = len(game.sizes)
        self.steps = steps or max(20 * players, 2 * 10**7 // (10 + len(game.arcs) // players))
        self._learner = Learner(game, 3 * CHAINS * self.steps, progress)
        self._pairwise = potential and centred(potential)
        self._log_profiles = float(np.log(game.sizes).sum())
        self._warm = self._typical_beta()
        found = self._pairwise and proved_maximiser(self._pairwise)
        self.profile: Indices = self._best_found() if found is None else found
        self.value = self.at(self.profile)
        self._unopposed = None
        choice = self._learner.size > 1
        if choice and potential and self._pairwise and self._pairwise.all_at_best(self.profile):
            unit = Fraction(1, potential.denominator * self._pairwise.scale)
            self._unopposed = Ceiling(self._pairwise, self.profile, unit)
        self.proved = found is not None or self._unopposed is not None
        """Whether `profile` is known to be a maximiser."""
        self._frozen: set[float] = set()
        """The betas at which `log_mass` found that the runs had stopped mixing."""

    @classmethod
    def of_pairwise(
        cls, potential: FactorSum, *, seed: int = 0, steps: int | None = None
    ) -> Sampling:
        """For a pairwise potential that comes without a game."""
        pairwise = centred(potential)
        assert pairwise is not None
        arcs = np.vstack([pairwise.pairs, pairwise.pairs[:, ::-1]])
        tables = np.concatenate([pairwise.tables, pairwise.tables.transpose(0, 2, 1)])
        game = pairwise_game(pairwise.own, arcs, tables, potential.denominator * pairwise.scale)
        return cls(game, potential, seed=seed, steps=steps)

    def at(self, profile: Indices) -> Fraction:
        """The potential."""
        if self._potential:
            return Fraction(int(self._potential.at(profile)), self._potential.denominator)
        partial, total = np.zeros_like(profile), 0
        for player in np.flatnonzero(profile).tolist():
            options = self._game.options(player, partial)
            total += int(options[profile[player]] - options[0])
            partial[player] = profile[player]
        return Fraction(total, self._game.denominator)

    def log_mass(self, beta: float) -> Estimate:
        """Minus the logarithm of the probability of `profile`."""
        if beta == 0:
            return Estimate(*[self._log_profiles] * 3)
        grid = self._grid(beta, self.steps)

        def there_and_back(chain: int) -> tuple[Floats, Floats]:
            generator = self._generator(1, chain)
            cooled, run = self._anneal(self._random(generator), grid, self.steps, generator)
            heated, _ = self._anneal(run.profile, grid[::-1], self.steps, generator)
            return cooled, heated[::-1] - heated[-1]

        # Each is a log mass, with one row a beta of the grid and one column a chain.
        runs = np.array(self._learner.each(there_and_back, CHAINS)) + self._log_profiles
        cooled, heated = runs.transpose(1, 2, 0)
        forward, backward = _mean(cooled[-1]), _inverse(-heated[-1])
        thawed, melted = self._from_frozen(beta)
        estimates = forward, backward, thawed, melted
        floor, ceiling = self._floor(beta), self._ceiling(beta)
        value = max((forward.value + backward.value) / 2, thawed.value)
        low, high = max(forward.low, thawed.low), max(each.high for each in estimates)
        if not self.proved:
            high = max(high, self._unproved_high(grid, cooled, heated))
        return Estimate(*np.clip([value, min(low, value), high], floor, ceiling).tolist())

    def _unproved_high(self, grid: Floats, cooled: Floats, heated: Floats) -> float:
        gaps = np.maximum((heated - cooled).mean(axis=1), 0)
        mixing = cooled.var(axis=1, ddof=1) <= _MAX_VARIANCE_RATIO * gaps + 1
        last = np.flatnonzero(mixing)[-1]
        # The heating began where the cooling ended, and so may lag by as much again.
        high = max(_mean(cooled[last]).high, _inverse(-heated[last]).high) + float(gaps[last])
        if mixing[-1]:
            return high
        self._frozen.add(float(grid[-1]))
        return high + float(grid[-1] - grid[last]) * self._headroom

    def beta_min(self, delta: Fraction) -> Estimate:
        """Each of its numbers is infinite if the runs and the bounds give none."""
        allowed, top = allowed_log_mass(delta), _FROZEN * self._warm

        def root(log_mass: Callable[[float], float], top: float) -> float:
            return least_beta(log_mass, delta, self._warm) if log_mass(top) < allowed else math.inf

        floor, ceiling = root(self._floor, 1e100), root(self._ceiling, 1e100)
        low = root(lambda beta: self._from_frozen(beta)[0].low, top)
        value = root(lambda beta: self._from_frozen(beta)[0].value, top)
        high = root(lambda beta: max(each.high for each in self._from_frozen(beta)), top)
        return Estimate(
            *np.clip([value, min(low, value), max(high, value)], floor, ceiling).tolist()
        )

    def marginals(self, beta: float) -> tuple[Floats, Floats, Floats]:
        """The share of time at each action, with the low and high ends of its interval.

        Half the chains are cooled and half are heated. The interval covers both halves, so it is
        wide where they end in different basins, and says nothing where `log_mass` saw them freeze.
        """
        grid, frozen = self._grid(beta, self.steps), self._grid(_FROZEN * self._warm, self.steps)
        times = np.array([0, self.steps])

        def shares(chain: int) -> Floats:
            generator = self._generator(2, chain)
            start, path = self._random(generator), grid
            if chain % 2:
                start, path = self.profile, np.maximum(frozen[::-1], beta)
            start = self._anneal(start, path, self.steps, generator)[1].profile
            run = self._learner.run(start, start, generator, times, np.array([beta]))
            return run.stays / self.steps

        halves = np.reshape(self._learner.each(shares, CHAINS), (-1, 2, *self._game.own.shape))
        means = halves.mean(axis=0)
        # An action that no chain took may still have the chance of a few revisions.
        margins = ERRORS * halves.std(axis=0, ddof=1) / math.sqrt(len(halves))
        margins += ERRORS * len(self.profile) / (len(halves) * self.steps)
        if beta in self._frozen:
            margins += 1
        low, high = (means - margins).min(axis=0), (means + margins).max(axis=0)
        return means.mean(axis=0), low.clip(0, 1), high.clip(0, 1)

    @cached_property
    def ties(self) -> int:
        """The least number of profiles that are as good as `profile`, itself included."""
        return 1 + int(np.count_nonzero(self._rivals == 0))

    @cached_property
    def _rivals(self) -> Floats:
        """How much worse than `profile` others are: one move away, uniform, or its own images."""
        actions = range(self._learner.size if np.ptp(self._game.sizes) == 0 else 1)
        renamings = itertools.islice(itertools.permutations(actions), 1, _MAX_RENAMINGS)
        images = [np.take(renaming, self.profile) for renaming in renamings]
        distinct = {each.tobytes(): each for each in (*self._uniform(), *images)}.values()
        others = [each for each in distinct if np.count_nonzero(each != self.profile) > 1]
        gaps = [float(self.at(each) - self.value) for each in others]
        if not (self._pairwise and self._potential):
            return np.array(gaps)
        moves = np.arange(self._learner.size) != self.profile[:, None]
        unit = Fraction(1, self._potential.denominator * self._pairwise.scale)
        return np.append(scaled(self._pairwise.gains(self.profile)[moves], unit), gaps)

    @cached_property
    def _headroom(self) -> float:
        """The most by which any profile can be better than `profile`."""
        if self.proved or not self._potential:
            return 0.0 if self.proved else math.inf
        unit = Fraction(1, self._potential.denominator)
        if self._pairwise:
            return float(self._pairwise.shortfall(self.profile) * unit / self._pairwise.scale)
        tables = (batch.tables for batch in self._potential.factors)
        top = sum(int(each.reshape(len(each), -1).max(axis=1).sum()) for each in tables)
        return float(top * unit - self.value)

    def _floor(self, beta: float) -> float:
        return log_sum(np.append(beta * self._rivals, 0))

    def _ceiling(self, beta: float) -> float:
        if self._unopposed:
            return self._unopposed.log_mass(beta)
        return self._log_profiles + beta * self._headroom

    @cached_property
    def _heating(self) -> tuple[Floats, Floats]:
        """Rising betas, and each chain's log weight at each of them, heated from frozen."""
        grid = self._thawing_grid()

        def heat(chain: int) -> Floats:
            return self._anneal(self.profile, grid[::-1], self.steps, self._generator(3, chain))[0]

        return grid, np.array(self._learner.each(heat, CHAINS))[:, ::-1]

    def _thawing_grid(self) -> Floats:
        """From 0 to frozen, with most steps where a short trial saw the potential change.

        A run loses least if it keeps an even pace in sqrt(change in beta * change in potential).
        """
        plain = self._grid(_FROZEN * self._warm, self.steps)
        knots = self._grid(plain[-1], _PACED_PARTS * _MIN_STRETCH)
        _, trial = self._anneal(self.profile, knots[::-1], self.steps, self._generator(5, 0))
        lengths = np.sqrt(np.abs(np.diff(trial.gains[::-1])) * np.diff(knots))
        lengths = np.convolve(lengths, np.ones(3), "same")
        progress = np.append(0, np.cumsum(lengths + (lengths.mean() or 1) / 2))
        return np.interp(np.linspace(0, progress[-1], len(plain)), progress, knots)

    def _from_frozen(self, beta: float) -> tuple[Estimate, Estimate]:
        grid, curves = self._heating
        here = np.array([np.interp(beta, grid, curve) for curve in curves])
        return _mean(here), _inverse(curves[:, 0] - here - self._log_profiles)

    def _anneal(
        self, start: Indices, path: Floats, steps: int, generator: np.random.Generator
    ) -> tuple[Floats, Run]:
        """The log weight at each beta of the path, and the run."""
        times = np.linspace(0, steps, len(path)).astype(np.int64)
        run = self._learner.run(start, start, generator, times, path[1:])
        heights = float(self.at(start) - self.value) + run.gains[:-1]
        return np.append(0, np.cumsum(np.diff(path) * heights)), run

    def _grid(self, beta: float, steps: int) -> Floats:
        """Even steps while beta is small, and even ratios after that."""
        stretches = min(max(steps // _MIN_STRETCH, 1), _MAX_STRETCHES)
        grid = self._warm * np.sinh(np.linspace(0, math.asinh(beta / self._warm), stretches + 1))
        grid[-1] = beta
        return grid

    def _best_found(self) -> Indices:
        grid = self._grid(_FROZEN * self._warm, self.steps)
        times = np.linspace(0, self.steps, len(grid)).astype(np.int64)

        def cool(chain: int) -> Indices:
            generator = self._generator(4, chain)
            start = self._random(generator)
            return self._learner.run(start, start, generator, times, grid[1:]).profile

        return max([*self._uniform(), *self._learner.each(cool, CHAINS)], key=self.at)

    def _typical_beta(self) -> float:
        generator = self._generator(0, 0)
        profiles = np.array([*self._uniform(), self._random(generator)])
        players = generator.permutation(len(self._game.sizes))[:_PROBED_PLAYERS]
        total = sum(int(np.ptp(self._game.options(i, profiles), axis=1).max()) for i in players)
        return len(players) * self._game.denominator / total if total else 1.0

    def _uniform(self) -> list[Indices]:
        return [np.full(len(self._game.sizes), x) for x in range(self._game.sizes.min())]

    def _random(self, generator: np.random.Generator) -> Indices:
        return generator.integers(self._game.sizes)

    def _generator(self, purpose: int, chain: int) -> np.random.Generator:
        return np.random.default_rng([purpose, chain, self._seed])


def _mean(logs: Floats) -> Estimate:
    """The logarithm of the mean of weights, with its standard error by the delta method."""
    value = log_sum(logs) - math.log(len(logs))
    margin = ERRORS * float(np.exp(logs - value).std(ddof=1)) / math.sqrt(len(logs))
    return Estimate(value, value - margin, value + margin)


def _inverse(logs: Floats) -> Estimate:
    mean = _mean(logs)
    return Estimate(-mean.value, -mean.high, -mean.low)
