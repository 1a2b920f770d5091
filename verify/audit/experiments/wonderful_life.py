"""Wolpert and Tumer's bar experiment: C4 and C5 in the bar, C6, and Figures 1a and 1b.

The report describes its results in words, so each statement is read as bounds on mean scores. It is
reproduced only if a one-sided t test establishes every one of those bounds. As all must pass, the
chance of wrongly calling it reproduced is at most the level of one test.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .... import rewards
from ....charts import Chart
from ....numeric.rewards.estimates import Estimate, mean_of
from ....numeric.rewards.learners.bar_experiment import STEPS_A_DECADE, TEMPERATURES, BarExperiment
from ....numeric.rewards.worlds.rules import Array
from ...results import Experiment, Result, Verdict

PAPER = "Wolpert and Tumer's report on the Wonderful Life Utility"
NIGHTS = range(1, 7)
UTILITIES = ("team", "wl0", "wl1", "wla")
RUNS, SWEEP_RUNS = 300, 40
LEVEL = 0.01

# How we read the report's words, in units of score.
WELL, POOR, LEVEL_WITH, CLOSE, FAR = 0.9, 0.6, 0.05, 0.15, 0.2
NEAR_BEST = 0.1
NEAR_BOUND = 0.05


@dataclass(frozen=True)
class Bound:
    """The statement that the mean of `samples`, one for each run, lies between two numbers."""

    what: str
    samples: Array
    above: float = -float("inf")
    below: float = float("inf")

    @cached_property
    def mean(self) -> Estimate:
        return mean_of(self.samples, 1 - 2 * LEVEL)

    @property
    def slack(self) -> float:
        """By how much the test passes. It is negative if the test fails."""
        low, high = self.mean.bounds
        return min(low - self.above, self.below - high)

    @property
    def contradicted(self) -> bool:
        low, high = self.mean.bounds
        return high < self.above or low > self.below

    def __str__(self) -> str:
        return f"{self.what} is {self.mean:.3f}"


@dataclass(frozen=True)
class Reading:
    id: str
    says: str
    test: str
    bounds: Sequence[Bound]
    charts: tuple[Chart, ...] = ()
    expect: str = "reproduced"

    def result(self, assumptions: tuple[str, ...]) -> Result:
        tightest = min(self.bounds, key=lambda bound: (not bound.contradicted, bound.slack))
        passed = tightest.slack > 0
        failure = "contradicted" if tightest.contradicted else "not established"
        scope = (
            f"{self.test}; one-sided t tests at level {LEVEL:g} on {len(tightest.samples)} paired "
            f"runs; {'closest to failing' if passed else failure}: {tightest}"
        )
        claim = Experiment(self.id, PAPER, self.says, assumptions, expect=self.expect)
        return Result(claim, _verdict(passed), scope, charts=self.charts)


def _verdict(passed: bool) -> Verdict:
    return "reproduced" if passed else "not-reproduced"


def results() -> list[Result]:
    by_nights = rewards.bar_experiment(NIGHTS, UTILITIES, runs=RUNS)
    sweep = rewards.bar_experiment(1, UTILITIES, temperature=TEMPERATURES, runs=SWEEP_RUNS, seed=1)
    wording = "the thresholds by which the report's words are tested"
    swept = f"temperatures from {min(TEMPERATURES):g} to {max(TEMPERATURES):g}, four a decade"
    return [
        *_learnability(by_nights),
        *(each.result((*by_nights.assumptions, wording)) for each in _figure_1a(by_nights)),
        *(each.result((*sweep.assumptions, swept, wording)) for each in _figure_1b(sweep)),
    ]


def _learnability(experiment: BarExperiment) -> Iterator[Result]:
    worlds = [learning.world for learning in experiment.by_nights.values()]
    rows = [
        {name: rewards.learnability(world, name) for name in (*UTILITIES, "aristocrat")}
        for world in worlds
    ]
    assumptions = (
        *worlds[0].assumptions,
        "learnability is sqrt(E_z Var_a u / E_a Var_z u) under uniform play",
    )
    gain = min(row[name].value / row["team"].value for row in rows for name in UTILITIES[1:])
    at_one = ", ".join(f"{rows[0][name]:.3f} ({name})" for name in UTILITIES)
    says = "In the bar problem, the Wonderful Life Utility is more learnable than the team game."
    yield Result(
        Experiment("C4-bar", PAPER, says, assumptions, expect="reproduced"),
        _verdict(gain > 1),
        f"exact, for the three clamps at N = {worlds[0].agents} and l = 1 to 6: at least "
        f"{gain:.2f} times as learnable; at l = 1, {at_one}",
    )
    excess = [row["wla"].noise.value / row["aristocrat"].noise.value - 1 for row in rows]
    says = "In the bar problem, the optimal clamp is approximately the expected action."
    yield Result(
        Experiment("C5-bar", PAPER, says, assumptions, expect="reproduced"),
        _verdict(max(excess) < NEAR_BOUND),
        f"exact: the mean clamp's noise must be within {NEAR_BOUND:.0%} of the Aristocrat "
        "Utility's, which no clamp can beat; for l = 1 to 6 it is over by "
        + ", ".join(f"{each:.2%}" for each in excess),
    )


def _figure_1a(experiment: BarExperiment) -> Iterator[Reading]:
    scores = {(r.utility, n): r.scores for n, each in experiment.by_nights.items() for r in each}

    def level(name: str, nights: int, **limits: float) -> Bound:
        return Bound(f"{name} at l = {nights}", scores[name, nights], **limits)

    def gap(first: str, second: str, nights: int, **limits: float) -> Bound:
        difference = scores[first, nights] - scores[second, nights]
        return Bound(f"{first} - {second} at l = {nights}", difference, **limits)

    def fall(name: str, start: int, end: int, **limits: float) -> Bound:
        difference = scores[name, start] - scores[name, end]
        return Bound(f"the fall of {name} from l = {start} to {end}", difference, **limits)

    overall = {name: np.mean([scores[name, n] for n in NIGHTS], axis=0) for name in UTILITIES}
    yield Reading(
        "C6",
        "The average-action clamp learns best across l, absence is close, and G is worst.",
        f"wla is best on average over l, wl0 is within {CLOSE} of it at each l, and the team game "
        "is last at each l",
        [
            *(
                Bound(f"wla - {u} over all l", overall["wla"] - overall[u], 0)
                for u in UTILITIES[:3]
            ),
            *(gap("wla", "wl0", n, below=CLOSE) for n in NIGHTS),
            *(gap(name, "team", n, above=0) for name in UTILITIES[1:] for n in NIGHTS),
        ],
        (experiment.picture(),),
    )
    yield Reading(
        "figure-1a-average-clamp",
        "The average-action clamp performs well for all problems.",
        f"wla scores over {WELL} at each l",
        [level("wla", n, above=WELL) for n in NIGHTS],
    )
    yield Reading(
        "figure-1a-ones-few-nights",
        "The clamp to all ones does poorly for few nights.",
        f"wl1 is more than {FAR} below wla at l = 1 and 2",
        [gap("wla", "wl1", n, above=FAR) for n in (1, 2)],
    )
    yield Reading(
        "figure-1a-ones-six-nights",
        "The clamp to all ones does as well as the average action at six nights.",
        f"wl1 is within {LEVEL_WITH} of wla at l = 6",
        [gap("wla", "wl1", 6, above=-LEVEL_WITH, below=LEVEL_WITH)],
    )
    yield Reading(
        "figure-1a-absence-drops",
        "The clamp to zero shows a slight drop in performance as nights increase.",
        f"wl0 falls from l = 1 to 6, by less than {FAR}",
        [fall("wl0", 1, 6, above=0, below=FAR)],
    )
    extra = fall("team", 1, 6).samples - 2 * fall("wl0", 1, 6).samples
    yield Reading(
        "figure-1a-team-drops-more",
        "G shows a much more pronounced drop as nights increase.",
        f"the team game never rises by {LEVEL_WITH} as l grows, and falls twice as far as wl0",
        [
            *(fall("team", *pair, above=-LEVEL_WITH) for pair in itertools.combinations(NIGHTS, 2)),
            Bound("the team game's fall less twice that of wl0", extra, above=0),
        ],
        expect="not-reproduced",
    )
    yield Reading(
        "figure-1a-team-ends-lower",
        "G does worse at six nights than at one: the part of its drop that reproduces.",
        "the team game falls from l = 1 to 6",
        [fall("team", 1, 6, above=0)],
    )
    yield Reading(
        "figure-1a-team-poor",
        "G performs poorly throughout.",
        f"the team game scores under {POOR} at each l",
        [level("team", n, below=POOR) for n in NIGHTS],
    )


def _figure_1b(experiment: BarExperiment) -> Iterator[Reading]:
    learning = experiment.by_nights[1]
    scores = {(result.utility, result.temperature): result.scores for result in learning}
    best = {u: max(TEMPERATURES, key=lambda t, u=u: scores[u, t].mean()) for u in UTILITIES}

    def loss(name: str, temperature: float, **limits: float) -> Bound:
        difference = scores[name, best[name]] - scores[name, temperature]
        return Bound(f"the loss of {name} at T = {temperature:.2g}", difference, **limits)

    means = [scores["wla", t].mean() for t in TEMPERATURES]
    random = next((k for k, mean in enumerate(means) if mean < LEVEL_WITH), len(means) - 1)
    yield Reading(
        "figure-1b-average-clamp",
        "At l = 1, the average-action clamp is insensitive to temperature until choice is nearly "
        "random.",
        f"wla is within {NEAR_BEST} of its best at each temperature up to a tenth of the first "
        f"at which it scores under {LEVEL_WITH}",
        [
            loss("wla", t, below=NEAR_BEST)
            for t in TEMPERATURES[: max(random - STEPS_A_DECADE, 0) + 1]
        ],
        (learning.temperature_chart(),),
    )
    cold = [t for t in TEMPERATURES if t <= best["wl0"] / 10]
    yield Reading(
        "figure-1b-absence-explores",
        "At l = 1, the clamp to zero needs more exploration.",
        f"at a tenth of its best temperature and below, wl0 loses {NEAR_BEST} more than wla does",
        [
            Bound(
                f"the extra loss of wl0 at T = {t:.2g}",
                loss("wl0", t).samples - loss("wla", t).samples,
                above=NEAR_BEST,
            )
            for t in cold or TEMPERATURES[:1]
        ],
    )

    def good(name: str) -> Array:
        """For each run, how many decades of temperature score near the utility's best."""
        top = scores[name, best[name]].mean()
        near = [scores[name, t] > top - NEAR_BEST for t in TEMPERATURES]
        return np.sum(near, axis=0) / STEPS_A_DECADE

    yield Reading(
        "figure-1b-absence-narrower",
        "At l = 1, the clamp to zero has a narrower range of good temperatures.",
        f"wla is within {NEAR_BEST} of its best over more decades of temperature than wl0",
        [Bound("the difference in decades", good("wla") - good("wl0"), above=0)],
    )
    yield Reading(
        "figure-1b-others-worse",
        "At l = 1, the clamp to all ones and G are worse.",
        "at no temperature does wl1 or the team game reach the best score of wla or of wl0",
        [
            Bound(f"{u} at its best - {v} at T = {t:.2g}", scores[u, best[u]] - scores[v, t], 0)
            for u, v, t in itertools.product(("wla", "wl0"), ("wl1", "team"), TEMPERATURES)
        ],
    )
