"""Independent Boltzmann learners on a world, scored against uniform play and the optimum.

Each week an agent draws an action with odds exp(estimate / T). The estimate is the mean of that
action's past rewards, weighted by ageing^(weeks ago), and 0 before the first. A run's score is its
mean G over the last weeks, on a scale from 0 at uniform play to 1 at the optimum.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....arguments import real, whole
from ....errors import InputError, TooLargeError
from ....terminal import Progress
from ....workers import cores
from ..analysis import outcomes
from ..analysis.moments import sampled_moments
from ..analysis.outcomes import NOT_SOUGHT, Outcome
from ..estimates import Estimate, margin, mean_of
from ..utilities.named import Utilities, for_each
from ..utilities.payments import Reward
from ..worlds.inputs import require_world
from ..worlds.rules import FORMULA_ROUNDING, Array
from ..worlds.world import World, assumed
from .curves import Learned, Learning
lazy from .runs import Learners, Schedule

DEFAULT_UTILITIES = ("team", "wl0", "wl1", "wla")
MAX_HISTORY = 10**8
POINTS_A_DECADE = 8
_COARSE = np.arange(-20, 13, 4)
"""Tuning first tries these steps from the utility's own scale, and then those around the best."""
_FINE = np.array([-3, -2, -1, 1, 2, 3])


def learn(
    world: World,
    utilities: Utilities | None = None,
    *,
    temperature: float | Iterable[float] | None = None,
    runs: int = 20,
    tuning_runs: int = 20,
    warmup: int = 100,
    weeks: int = 500,
    scored: int | None = None,
    ageing: float = 0.95,
    optimum: float | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Learning:
    """Run learners paid by each utility: `warmup` weeks of uniform play, then `weeks` of learning.

    The last `scored` weeks count, 100 by default. Without a `temperature`, one is tuned for each
    utility on seeds apart from the scored ones. `optimum` replaces the computed one.
    """
    require_world(world)
    schedule = Schedule(
        whole("warmup", warmup, 0),
        whole("weeks", weeks, 1),
        real("ageing", ageing, 0, 1),
    )
    warmup, weeks = schedule.warmup, schedule.weeks
    scored = min(100, weeks) if scored is None else whole("scored", scored, 1)
    if scored > weeks:
        raise InputError(f"`scored` is {scored}, but there are only {weeks} weeks of learning.")
    temperatures = _temperatures(temperature)
    runs, tuning_runs = whole("runs", runs, 1), whole("tuning_runs", tuning_runs, 1)
    tuned = 0 if temperatures else tuning_runs * (len(_COARSE) + len(_FINE))
    planned = runs * max(len(temperatures), 1) + tuned
    if planned * schedule.length > MAX_HISTORY:
        raise TooLargeError(
            f"{planned:,} runs of {schedule.length:,} weeks pass the limit of {MAX_HISTORY:,} "
            "weeks in all. Take fewer, or give a temperature so that none is tuned."
        )
    if optimum is not None:
        best = Outcome(real("optimum", optimum), None, True)
    else:
        best = NOT_SOUGHT if world.noisy else outcomes.optimum(world)
    calls = world.rule.calls
    trial = _Trial(
        best=math.nan if best.value is None else best.value,
        uniform=outcomes.uniform_value(world),
        scored=scored,
        seed=whole("seed", seed, 0),
        threads=cores() if workers is None else whole("workers", workers, 1, 1024),
        progress=progress,
    )

    def run(reward: Reward, place: int, count: int) -> list[Learned]:
        trial.finished, trial.total = place * planned, count * planned
        learners = Learners(world, reward, schedule, planned)
        if temperatures:
            return [trial.score(learners, reward, each, runs) for each in temperatures]
        chosen, tuning = trial.tune(learners, _scale(world, reward), tuning_runs)
        return [trial.score(learners, reward, chosen, runs, tuning)]

    by_utility, notes = for_each(world, utilities, DEFAULT_UTILITIES, run)
    results = [result for each in by_utility for result in each]
    tuning_note = f", tuned on {tuning_runs} other seeds to {POINTS_A_DECADE} points a decade"
    settings = (
        f"{warmup} weeks of uniform play, then {weeks} of learning, the last {scored} scored",
        f"an estimate is the mean of past rewards, weighted {schedule.ageing:g}^(weeks ago)",
        "the temperature is constant" + ("" if temperatures else tuning_note),
    )
    if world.noisy:
        notes.append(f"The simulator was called {world.rule.calls - calls:,} times.")
    notes += assumed(world.assumptions)
    return Learning(world, tuple(results), best, trial.uniform, settings, tuple(notes))


def _temperatures(given: Any) -> list[float]:
    if given is None:
        return []
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not listed:
        raise InputError("`temperature` is empty. Give one, or None to tune it.")
    return sorted({real("temperature", each, 0) for each in listed})


def _scale(world: World, reward: Reward) -> float:
    """About how much an agent's action moves its reward under uniform play."""
    rng = np.random.default_rng(0)
    moments = sampled_moments(world, reward, world.uniform, rng.choice(world.agents, 100), rng)
    return math.sqrt(moments[:, 0].mean()) or 1.0


@dataclass
class _Trial:
    """What all the runs of one call share."""

    best: float
    uniform: Estimate
    scored: int
    seed: int
    threads: int
    progress: Progress | None
    total: int = 0
    finished: int = 0

    def score(
        self,
        learners: Learners,
        reward: Reward,
        temperature: float,
        runs: int,
        tuning: tuple[tuple[float, Estimate], ...] = (),
    ) -> Learned:
        history, policy = self._run(learners, np.array([temperature]), runs, stream=0)
        values = history[:, -self.scored :].mean(axis=1)
        mean, half = history.mean(axis=0), margin(history)
        weekly, scores = np.stack([mean, mean - half, mean + half]), self._scores(values)
        estimates = mean_of(values), mean_of(scores)
        return Learned(reward.name, temperature, *estimates, scores, weekly, tuning, policy)

    def tune(
        self, learners: Learners, scale: float, runs: int
    ) -> tuple[float, tuple[tuple[float, Estimate], ...]]:
        """The temperature with the highest mean G, and all that were tried."""
        best = round(math.log10(scale) * POINTS_A_DECADE)
        tried: dict[float, Array] = {}
        for steps in (_COARSE, _FINE):
            temperatures = 10.0 ** ((best + steps) / POINTS_A_DECADE)
            history, _ = self._run(learners, temperatures, runs, stream=1)
            values = history[:, -self.scored :].mean(axis=1).reshape(len(steps), runs)
            tried |= zip(temperatures.tolist(), values, strict=True)
            best += steps[values.mean(axis=1).argmax()]
        scores = tuple((each, mean_of(self._scores(tried[each]))) for each in sorted(tried))
        return max(tried, key=lambda each: tried[each].mean()), scores

    def _run(
        self, learners: Learners, temperatures: Array, runs: int, stream: int
    ) -> tuple[Array, Array]:
        keys = np.random.SeedSequence(self.seed, spawn_key=[stream]).generate_state(runs, np.uint64)
        return learners.run(
            np.repeat(temperatures, runs),
            np.tile(keys, len(temperatures)),
            threads=self.threads,
            done=self._advance,
        )

    def _scores(self, values: Array) -> Array:
        """NaN where uniform play is already optimal, so that there is no scale."""
        span = self.best - self.uniform.value
        return (values - self.uniform.value) / (
            span if span > FORMULA_ROUNDING * abs(self.best) else np.nan
        )

    def _advance(self, runs: int) -> None:
        self.finished += runs
        if self.progress:
            self.progress(self.finished, self.total)
