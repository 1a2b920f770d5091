"""Wolpert and Tumer's experiment: learning in the bar, by the number of nights attended."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ....charts import Chart
from ....display import Column, Fact, Part, Shown, Table
from ....errors import InputError
from ....terminal import Progress
from ..estimates import curve
from ..utilities.named import Utilities
from ..worlds.bar import CAPACITIES, bar
from ..worlds.world import assumed
from .curves import COLUMNS, Learning
from .learn import learn

STEPS_A_DECADE = 4
TEMPERATURES = tuple(10 ** (step / STEPS_A_DECADE) for step in range(-4 * STEPS_A_DECADE, 1))
"""Where the score is taken for the paper's Figure 1b."""


@dataclass(frozen=True, repr=False)
class BarExperiment(Shown):
    by_nights: dict[int, Learning]
    by_temperature: BarExperiment | None = None
    """The same at many temperatures, as in the paper's Figure 1b."""

    csv_columns = ("nights", "utility", "temperature")

    @property
    def assumptions(self) -> tuple[str, ...]:
        """The settings that the paper leaves out."""
        first = next(iter(self.by_nights.values()))
        scale = "score is 0 at uniform play's expected G and 1 at the optimum"
        return (*first.world.assumptions, *first.settings, scale)

    def records(self) -> list[dict[str, Any]]:
        return [
            {"nights": nights, **record}
            for nights, learning in self.by_nights.items()
            for record in learning.summary()
        ]

    def picture(self) -> Chart:
        """The score by the number of nights, as in the paper's Figure 1a."""
        points: dict[str, list[Any]] = {}
        for nights, learning in self.by_nights.items():
            for result in learning:
                given = "" if result.tuning else f", T = {result.temperature:g}"
                points.setdefault(result.utility + given, []).append((nights, result.score))
        curves = tuple(curve(label, row) for label, row in points.items())
        return Chart("The bar: score by nights attended", "nights", "score", curves)

    def describe(self) -> list[Part]:
        first = next(iter(self.by_nights.values()))
        runs = len(first.results[0].scores)
        best = Column("optimum", lambda row: f"{self.by_nights[row['nights']].optimum:}")
        parts: list[Part] = [
            f"The bar: {first.world.agents:,} agents, means of {runs} runs with 95% intervals",
            Table("results", self.records(), [Column("nights", "nights"), *COLUMNS, best]),
            Fact("assumptions", self.assumptions),
            *assumed(self.assumptions),
        ]
        if sweep := self.by_temperature:
            parts += [Table("temperatures", sweep.records())]
            parts += [learning.temperature_table() for learning in sweep.by_nights.values()]
        return parts


def bar_experiment(
    nights: int | Iterable[int] = range(1, len(CAPACITIES) + 1),
    utilities: Utilities | None = None,
    *,
    agents: int | None = None,
    players: int | None = None,
    capacity: Any = None,
    progress: Progress | None = None,
    **settings: Any,
) -> BarExperiment:
    """Learning in the bar for each number of nights. The other settings are those of `learn`."""

    listed = nights if isinstance(nights, Iterable) else [nights]
    worlds = {each: bar(each, agents=agents, players=players, capacity=capacity) for each in listed}
    if not worlds:
        raise InputError("`nights` is empty.")
    results: dict[int, Learning] = {}

    def advance(done: int, total: int) -> None:
        if progress:
            progress(len(results) * total + done, len(worlds) * total)

    for each in sorted(worlds):
        results[each] = learn(worlds[each], utilities, progress=advance, **settings)
    return BarExperiment(results)
