"""An estimate of the Gibbs law where no exact method fits, by annealed importance sampling.

While beta is changed slowly along a run, the weight exp(sum of (change in beta) Phi) has the ratio
of the partition functions at its ends as its mean (Neal, 2001). That holds however badly the run
mixes, so the weights bound the ratio from below with a known confidence:

    cooled from beta = 0, where Z is known            a lower bound on the mass
    heated from the best profile, frozen              another
    heated to 0 from an exact draw of the law         an upper bound

No run can show that it has missed no basin. So the upper end comes from bounds that are certain,
and the third line counts only where a bounding chain delivers the exact draws.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from ....terminal import Progress
from ...games.assembly import pairwise_game
from ...games.factors import FactorSum, Indices
from ..dynamics.layouts import layout
from ..dynamics.learner import Learner, Run
from ..game_potential import GamePotential
from ..gibbs.law import Floats, log_sum
from ..gibbs.maximisers import proved_maximiser
from ..gibbs.pairwise import centred
from ..gibbs.rationality import allowed_log_mass, least_beta
from .certain_bounds import CertainBounds
from .confidence import RISK, log_mean_floor
lazy from .bounding_chain import BoundingChain

CHAINS = 16
_MAX_STRETCHES = 20_000
_MIN_STRETCH = 128
_FROZEN = 1e4
"""Beta times a typical payoff difference, where the heating starts."""
_PROBED_PLAYERS = 64
_PACED_PARTS = 64
_OUTWEIGHED = 3.0
"""Runs that find a log mass lower by this much are in a basin that hardly counts."""
_BETA_MIN_FACTORS = (1.02, 1.1, 1.3, 2, 4)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


class Sampling:
    """Masses are measured from `profile`, the best one known."""

    def __init__(
        self,
        potential: GamePotential,
        *,
        seed: int = 0,
        steps: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._potential, self._game, self._seed = potential, potential.game, seed
        players = len(self._game.sizes)
        self.steps = steps or max(20 * players, 2 * 10**7 // (10 + len(self._game.arcs) // players))
        self._layout = layout(self._game)
        self._learner = Learner(self._layout, 3 * CHAINS * self.steps, progress)
        self._log_profiles = float(np.log(self._game.sizes).sum())
        self._uniform = potential.uniform_profiles()
        self._warm = self._typical_beta()
        pairwise = potential.tables and centred(potential.tables)
        found = pairwise and proved_maximiser(pairwise)
        self.value = Fraction(0)  # The runs that look for a good profile use no weights.
        self.profile: Indices = self._best_found() if found is None else found
        self.value = potential.at(self.profile)
        self.bounds = CertainBounds(potential, pairwise, self.profile, proved=found is not None)
        self._coolings: dict[float, list[tuple[float, Indices]]] = {}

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
        return cls(GamePotential(game, potential), seed=seed, steps=steps)

    def guess(self, beta: float) -> tuple[float, float]:
        """The log mass and its standard error, which can steer a search but promise nothing."""
        logs = max(self._cooled(beta), self._thawed(beta), key=_log_mean)
        error = float(np.exp(logs - _log_mean(logs)).std(ddof=1)) / math.sqrt(len(logs))
        return max(_log_mean(logs), self.bounds.floor(beta)), error

    def log_mass(self, beta: float) -> Estimate:
        """Minus the logarithm of the probability of `profile`, with a 99% interval."""
        if beta == 0:
            return Estimate(*[self._log_profiles] * 3)
        runs = self._cooled(beta), self._thawed(beta)
        floor = max(self.bounds.floor(beta), self.bounds.mean_field(beta)[0])
        ceiling = self.bounds.ceiling(beta)
        low = max(floor, *(log_mean_floor(logs, RISK / 2) for logs in runs))
        high = ceiling if ceiling - low < 0.1 else min(ceiling, self._ceiling_by_exact_draws(beta))
        if low > high:  # One of the two sampled ends has had its one chance in two hundred.
            low, high = floor, ceiling
        return Estimate(min(max(self.guess(beta)[0], low), high), low, high)

    def guess_beta_min(self, delta: Fraction) -> float:
        return self._root(lambda beta: _log_mean(self._thawed(beta)), delta)

    def beta_min(self, delta: Fraction) -> Estimate:
        """Each of its numbers is infinite if the runs and the bounds give none."""
        low = self._root(lambda beta: log_mean_floor(self._thawed(beta), RISK), delta)
        if math.isinf(low):  # All that the runs show is that it lies beyond them.
            low = _FROZEN * self._warm
        low = max(low, self._root(self.bounds.floor, delta, 1e100))
        value = max(self.guess_beta_min(delta), low)
        high = self._root(self.bounds.quick_ceiling, delta, 1e100)
        for beta in (value * factor for factor in _BETA_MIN_FACTORS):
            if beta < high and self.bounds.ceiling(beta) <= allowed_log_mass(delta):
                high = beta
        return Estimate(min(value, high), min(low, high), high)

    def _root(
        self, log_mass: Callable[[float], float], delta: Fraction, top: float | None = None
    ) -> float:
        reached = log_mass(top or _FROZEN * self._warm) < allowed_log_mass(delta)
        return least_beta(log_mass, delta, self._warm) if reached else math.inf

    def marginals(self, beta: float) -> Floats:
        """Shares of time in runs that were cooled, and in runs heated from the best profile."""
        frozen, times = self._grid(_FROZEN * self._warm, self.steps), np.array([0, self.steps])
        cooled, thawed = _log_mean(self._cooled(beta)), _log_mean(self._thawed(beta))
        lead, (floor, elsewhere) = cooled - thawed, self.bounds.mean_field(beta)

        def shares(chain: int) -> Indices:
            generator, (_, start) = self._generator(2, chain), self._coolings[beta][chain]
            if floor > max(cooled, thawed) + _OUTWEIGHED:
                start = elsewhere
            elif lead < -_OUTWEIGHED or (lead < _OUTWEIGHED and chain % 2):
                path = np.maximum(frozen[::-1], beta)
                start = self._anneal(self.profile, path, generator)[1].profile
            return self._learner.run(start, start, generator, times, np.array([beta])).stays

        return np.mean(self._learner.each(shares, CHAINS), axis=0) / self.steps

    def bounding_chain(self, beta: float) -> BoundingChain | None:
        return BoundingChain.settling(self._layout, beta, CHAINS * self.steps, self._seed)

    def _cooled(self, beta: float) -> Floats:
        """Each chain's estimate of the log mass."""
        grid = self._grid(beta, self.steps)

        def cool(chain: int) -> tuple[float, Indices]:
            generator = self._generator(1, chain)
            logs, run = self._anneal(generator.integers(self._game.sizes), grid, generator)
            return logs[-1] + self._log_profiles, run.profile

        if beta not in self._coolings:
            self._coolings = {beta: self._learner.each(cool, CHAINS)}
        return np.array([log for log, _ in self._coolings[beta]])

    def _thawed(self, beta: float) -> Floats:
        """Each chain's estimate of the log mass. Its weight is linear between the grid's betas."""
        grid, curves = self._heating
        return np.array([np.interp(beta, grid, curve) for curve in curves])

    def _ceiling_by_exact_draws(self, beta: float) -> float:
        if (coupled := self.bounding_chain(beta)) is None:
            return math.inf
        draws, path = coupled.profiles(CHAINS), self._grid(beta, self.steps)[::-1]

        def heat(chain: int) -> float:
            # An unknown draw counts as the weight 0, which can only raise the bound.
            if (start := draws[chain]) is None:
                return -math.inf
            return self._anneal(start, path, self._generator(7, chain))[0][-1]

        return self._log_profiles - log_mean_floor(np.array(self._learner.each(heat, CHAINS)), RISK)

    @cached_property
    def _heating(self) -> tuple[Floats, Floats]:
        """Rising betas, and each chain's log weight at each of them, heated from frozen."""
        grid = self._thawing_grid()

        def heat(chain: int) -> Floats:
            return self._anneal(self.profile, grid[::-1], self._generator(3, chain))[0]

        return grid, np.array(self._learner.each(heat, CHAINS))[:, ::-1]

    def _thawing_grid(self) -> Floats:
        """From 0 to frozen, with most steps where a short trial saw the potential change.

        A run loses least if it keeps an even pace in sqrt(change in beta * change in potential).
        """
        plain = self._grid(_FROZEN * self._warm, self.steps)
        knots = self._grid(plain[-1], _PACED_PARTS * _MIN_STRETCH)
        _, trial = self._anneal(self.profile, knots[::-1], self._generator(5, 0))
        lengths = np.sqrt(np.abs(np.diff(trial.gains[::-1])) * np.diff(knots))
        lengths = np.convolve(lengths, np.ones(3), "same")
        progress = np.append(0, np.cumsum(lengths + (lengths.mean() or 1) / 2))
        return np.interp(np.linspace(0, progress[-1], len(plain)), progress, knots)

    def _anneal(
        self, start: Indices, path: Floats, generator: np.random.Generator
    ) -> tuple[Floats, Run]:
        """The log weight at each beta of the path, and the run."""
        times = np.linspace(0, self.steps, len(path)).astype(np.int64)
        run = self._learner.run(start, start, generator, times, path[1:])
        heights = float(self._potential.at(start) - self.value) + run.gains[:-1]
        # Rounding must not turn a return to the best height into a gain, times a huge beta.
        heights[np.abs(heights) < 1e-13 * np.abs(heights).max()] = 0
        return np.append(0, np.cumsum(np.diff(path) * heights)), run

    def _grid(self, beta: float, steps: int) -> Floats:
        """Even steps while beta is small, and even ratios after that."""
        stretches = min(max(steps // _MIN_STRETCH, 1), _MAX_STRETCHES)
        grid = self._warm * np.sinh(np.linspace(0, math.asinh(beta / self._warm), stretches + 1))
        grid[-1] = beta
        return grid

    def _best_found(self) -> Indices:
        """Among the uniform profiles, and the ends of runs that are cooled until they freeze."""
        grid = self._grid(_FROZEN * self._warm, self.steps)

        def cool(chain: int) -> Indices:
            generator = self._generator(4, chain)
            return self._anneal(generator.integers(self._game.sizes), grid, generator)[1].profile

        ends = [self._uniform[0], *self._learner.each(cool, CHAINS)]
        return max(ends, key=self._potential.at)

    def _typical_beta(self) -> float:
        generator = self._generator(0, 0)
        profiles = np.array([*self._uniform, generator.integers(self._game.sizes)])
        players = generator.permutation(len(self._game.sizes))[:_PROBED_PLAYERS]
        total = sum(int(np.ptp(self._game.options(i, profiles), axis=1).max()) for i in players)
        return len(players) * self._game.denominator / total if total else 1.0

    def _generator(self, purpose: int, chain: int) -> np.random.Generator:
        return np.random.default_rng([purpose, chain, self._seed])


def _log_mean(logs: Floats) -> float:
    return log_sum(logs) - math.log(len(logs))
