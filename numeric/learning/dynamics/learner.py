"""Seeded runs of log-linear learning on a game of any size.

At each step a uniformly drawn player takes action x with probability proportional to
exp(beta u(x)), where u is its payoff against the others' current actions. Each chain has its own
stream of random numbers, so results do not depend on the number of cores.
"""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ....errors import InputError
from ....terminal import Progress
from ....workers import cores
from ...games.factors import Indices
from ..gibbs.law import Floats
from . import kernels
from .layouts import Layout, TableLayout
lazy from .compilation import compiled

_STEPS_AT_ONCE, _WORK_AT_ONCE = 2**18, 2**27
"""After so many steps, or numbers touched, progress is shown and an interrupt is heeded."""
_MAX_INTERPRETED_STEPS = 50_000
"""Python takes these in less time than numba takes to load."""
_MAX_ROUNDING = 1e-6
"""The most by which the rounding of one payoff may change an exponent."""


@dataclass(frozen=True, eq=False)
class Run:
    """Row 0 of a series is the start, and row k the state after the k-th stretch."""

    gains: Floats
    """The sum of the movers' gains so far: the change in an exact potential."""
    hits: Floats
    """The number of steps so far that ended at the target."""
    distances: Floats
    """The number of players who differ from the target."""
    counts: Floats
    """The number who play each action, in the order of `Moves.labels`."""
    stays: Indices
    """Shape (N, q): the steps that each player spent at each action."""
    profile: Indices


class Learner:
    """Runs chains on one game, `total_steps` in all."""

    def __init__(self, layout: Layout, total_steps: int, progress: Progress | None = None) -> None:
        self.players, self.size = len(layout.moves.sizes), int(layout.moves.sizes.max())
        self._layout = layout
        self._stride = max(1, min(_STEPS_AT_ONCE, _WORK_AT_ONCE // layout.work))
        self._progress, self._done, self._total = progress, 0, total_steps
        self._stop, self._lock = threading.Event(), threading.Lock()
        self._long = isinstance(layout, TableLayout) and total_steps > _MAX_INTERPRETED_STEPS

    def each[Outcome](self, work: Callable[[int], Outcome], chains: int) -> list[Outcome]:
        """`work` on each chain's number, on all cores."""
        threads = int(os.environ.get("NUMBA_NUM_THREADS") or cores())
        if not self._long or min(threads, chains) == 1:
            return list(map(work, range(chains)))
        with ThreadPoolExecutor(threads) as pool:
            try:
                return list(pool.map(work, range(chains)))
            except BaseException:
                self._stop.set()
                raise

    def run(
        self,
        start: Indices,
        target: Indices,
        generator: np.random.Generator,
        times: Indices,
        betas: Floats,
    ) -> Run:
        """Runs from `start` at step 0, with `betas[k]` between `times[k]` and `times[k + 1]`."""
        rates, state = self._rates(betas), self._layout.state(start)
        actions, target = state[0], target.astype(state[0].dtype)
        total, distance = int(times[-1]), int(np.count_nonzero(start != target))
        counts = self._layout.moves.counts(start)
        records = np.zeros((len(times), kernels.COUNTS + len(counts)))
        records[0, kernels.DISTANCE] = distance
        records[0, kernels.COUNTS :] = counts
        stays = np.zeros((self.size, self.players), np.int64)
        key = generator.integers(2**64, dtype=np.uint64)
        for clock in range(0, total, self._stride):
            stop = min(total, clock + self._stride)
            first, last = times.searchsorted([clock + 1, stop])
            changes = np.zeros((last + 1 - first, records.shape[1]))
            plan = key, times[first - 1 : last + 1].clip(clock, stop), rates[first - 1 : last]
            kernel, model = self._layout.kernel(state, float(rates[first - 1]))
            with np.errstate(over="ignore"):  # The generator wraps round on purpose.
                advance = compiled(kernel) if self._long else kernel
                advance(model, state, (*plan, target, distance), (changes, stays))
            records[first : last + 1] += changes
            distance += int(changes[:, kernels.DISTANCE].sum())
            self._report(stop - clock)
        stays[actions, np.arange(self.players)] += total
        stays[0] = total - stays[1:].sum(axis=0)
        gains, hits, distances, *counts = records.cumsum(axis=0).T
        gains = gains * float(self._layout.unit)
        return Run(gains, hits, distances, np.transpose(counts), stays.T, actions.astype(np.int64))

    def _rates(self, betas: Floats) -> Floats:
        rates = betas * float(self._layout.unit)
        if self._layout.rounded and rates.max() > _MAX_ROUNDING:
            raise InputError(
                f"At beta = {betas.max():g} these payoffs matter to more than the 16 digits that a "
                "simulation keeps. Round the weights and parameters, or lower beta."
            )
        return rates

    def _report(self, steps: int) -> None:
        if self._stop.is_set():
            raise KeyboardInterrupt
        if self._progress:
            with self._lock:
                self._done += steps
                self._progress(min(self._done, self._total), self._total)
