"""Independent Boltzmann learners on a world, scored against uniform play and the optimum.

Each week an agent draws an action with odds exp(estimate / T). The estimate is the mean of that
action's past rewards, weighted by ageing^(weeks ago), and 0 before the first. A run's score is its
mean G over the last weeks, on a scale from 0 at uniform play to 1 at the optimum.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from ...charts import Chart, Curve
from ...errors import InputError, TooLargeError
from ...workers import cores
from . import inputs, outcomes
from .comparison import assumed, named
from .display import Page, Saved, curve
from .estimates import Estimate, margin, mean_of
from .moments import sampled_moments
from .named_utilities import Utilities, for_each, require_world
from .outcomes import Outcome
from .rules import ROUNDING, Array
from .utilities import Reward
from .worlds import World

if TYPE_CHECKING:
    from .learners import Learners

DEFAULT_UTILITIES = ("team", "wl0", "wl1", "wla")
MAX_HISTORY = 10**8
POINTS_A_DECADE = 8
_COARSE = np.arange(-20, 13, 4)
"""Tuning first tries these steps from the utility's own scale, and then those around the best."""
_FINE = np.array([-3, -2, -1, 1, 2, 3])


@dataclass(frozen=True, eq=False)
class Learned:
    """The runs of one utility at one temperature."""

    utility: str
    temperature: float
    world_utility: Estimate
    score: Estimate
    scores: Array = field(repr=False)
    """Each run's score. Run r has the same random numbers for every utility and temperature."""
    weekly: Array = field(repr=False)
    """The mean of G over the runs in each week, and the two ends of its interval."""
    tuning: tuple[tuple[float, Estimate], ...] = field(repr=False)
    """Each temperature that was tried on other seeds, with its score."""
    policy: Array = field(repr=False)
    """The agents' policies at the end of the first run."""


@dataclass(frozen=True, repr=False)
class Learning(Saved):
    """A result for each utility and temperature, in order or by the utility's name."""

    world: World
    results: tuple[Learned, ...]
    optimum: Outcome
    uniform: Estimate
    settings: tuple[str, ...]
    notes: tuple[str, ...]

    def __iter__(self) -> Iterator[Learned]:
        return iter(self.results)

    def __getitem__(self, utility: str) -> Learned:
        found = named(self._by_utility(), utility)
        if len(found) > 1:
            raise InputError(f"`{utility}` ran at several temperatures. Loop over the results.")
        return found[0]

    def _by_utility(self) -> dict[str, list[Learned]]:
        grouped: dict[str, list[Learned]] = {}
        for result in self.results:
            grouped.setdefault(result.utility, []).append(result)
        return grouped

    def summary(self) -> list[dict[str, Any]]:
        """A record for each result."""
        return [
            {
                "utility": result.utility,
                "temperature": result.temperature,
                **result.world_utility.entries("world_utility"),
                **result.score.entries("score"),
                **self.optimum.entries("optimum"),
                **self.uniform.entries("uniform"),
                "runs": len(result.scores),
            }
            for result in self.results
        ]

    def records(self) -> list[dict[str, Any]]:
        """A record for each result and week."""
        return [
            {"utility": result.utility, "temperature": result.temperature, "week": week}
            | Estimate(mean, (low, high)).entries("world_utility")
            for result in self.results
            for week, (mean, low, high) in enumerate(result.weekly.T.tolist(), 1)
        ]

    def chart(self) -> Chart:
        """The learning curves."""
        curves, weeks = [], tuple(range(1, self.results[0].weekly.shape[1] + 1))
        for result in self.results:
            mean, low, high = map(tuple, result.weekly.tolist())
            label = f"{result.utility}, T = {result.temperature:.3g}"
            curves.append(
                Curve(label, weeks, mean, (low, high) if len(result.scores) > 1 else None)
            )
        top = "optimum" if self.optimum.complete else "best known"
        curves.append(Curve(top, (1, len(weeks)), (self.optimum.value or 0.0,) * 2))
        return Chart(self.world.name, "week", "world utility", tuple(curves))

    def _by_temperature(self) -> dict[str, Sequence[tuple[float, Estimate]]]:
        return {
            name: rows[0].tuning or [(row.temperature, row.score) for row in rows]
            for name, rows in self._by_utility().items()
        }

    def temperature_chart(self) -> Chart:
        """The score by temperature: of the tuning runs or, if it was given, of the scored ones."""
        curves = tuple(curve(name, points) for name, points in self._by_temperature().items())
        warm = all(result.temperature > 0 for result in self.results)
        return Chart(self.world.name, "temperature", "score", curves, log_x=warm)

    def temperature_page(self) -> Page:
        columns = {name: dict(points) for name, points in self._by_temperature().items()}
        rows = [
            [
                f"{t:.3g}",
                *(f"{scores[t]:.2f}" if t in scores else "" for scores in columns.values()),
            ]
            for t in sorted(set().union(*columns.values()))
        ]
        return Page(f"{self.world.name}: score by temperature", ["temperature", *columns], rows)

    def page(self) -> Page:
        rows = [
            [
                each.utility,
                f"{each.temperature:.3g}",
                f"{each.world_utility:.5g}",
                f"{each.score:.2f}",
            ]
            for each in self.results
        ]
        notes = [
            f"Score is 0 at uniform play (G = {self.uniform:.7g}) and 1 at G = {self.optimum}. "
            f"Means of {len(self.results[0].scores)} runs, with 95% intervals.",
            f"Settings: {'; '.join(self.settings)}.",
            *self.notes,
        ]
        return Page(repr(self.world), ["utility", "temperature", "G", "score"], rows, notes)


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
    progress: Callable[[int, int], None] | None = None,
) -> Learning:
    """Run learners paid by each utility: `warmup` weeks of uniform play, then `weeks` of learning.

    The last `scored` weeks count, 100 by default. Without a `temperature`, one is tuned for each
    utility on seeds apart from the scored ones. `optimum` replaces the computed one.
    """
    # This loads numba, which only learning needs.
    from .learners import Learners, Schedule

    require_world(world)
    schedule = Schedule(
        inputs.whole("warmup", warmup, 0),
        inputs.whole("weeks", weeks, 1),
        inputs.real("ageing", ageing, 0, 1),
    )
    scored = min(100, weeks) if scored is None else inputs.whole("scored", scored, 1)
    if scored > weeks:
        raise InputError(f"`scored` is {scored}, but there are only {weeks} weeks of learning.")
    temperatures = _temperatures(temperature)
    runs, tuning_runs = inputs.whole("runs", runs, 1), inputs.whole("tuning_runs", tuning_runs, 1)
    tuned = 0 if temperatures else tuning_runs * (len(_COARSE) + len(_FINE))
    planned = runs * max(len(temperatures), 1) + tuned
    if planned * schedule.length > MAX_HISTORY:
        raise TooLargeError(
            f"{planned:,} runs of {schedule.length:,} weeks pass the limit of {MAX_HISTORY:,} "
            "weeks in all. Take fewer, or give a temperature so that none is tuned."
        )
    best = (
        outcomes.optimum(world)
        if optimum is None
        else Outcome(inputs.real("optimum", optimum), None, True)
    )
    trial = _Trial(
        best=best.value or 0.0,
        uniform=outcomes.uniform_value(world),
        scored=scored,
        seed=inputs.whole("seed", seed, 0),
        threads=cores() if workers is None else inputs.whole("workers", workers, 1, 1024),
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
    notes += assumed(world.assumptions)
    return Learning(world, tuple(results), best, trial.uniform, settings, tuple(notes))


def _temperatures(given: Any) -> list[float]:
    if given is None:
        return []
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not listed:
        raise InputError("`temperature` is empty. Give one, or None to tune it.")
    return sorted({inputs.real("temperature", each, 0) for each in listed})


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
    progress: Callable[[int, int], None] | None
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
            span if span > ROUNDING * abs(self.best) else np.nan
        )

    def _advance(self, runs: int) -> None:
        self.finished += runs
        if self.progress:
            self.progress(self.finished, self.total)
