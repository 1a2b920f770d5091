"""What learners reached: their scores, and their curves by week and by temperature."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ....charts import Chart, Curve
from ....display import Column, Fact, Part, Shown, Table
from ....errors import InputError
from ..analysis.outcomes import Outcome
from ..estimates import Estimate, curve, estimate_column
from ..utilities.named import result_for
from ..worlds.rules import Array
from ..worlds.world import World

COLUMNS = (
    Column("utility", "utility"),
    Column("temperature", lambda row: f"{row['temperature']:.3g}"),
    estimate_column("G", "world_utility", ".5g"),
    estimate_column("score", "score", ".2f"),
)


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
class Learning(Shown):
    """A result for each utility and temperature, in order or by the utility's name."""

    world: World
    results: tuple[Learned, ...]
    optimum: Outcome
    uniform: Estimate
    settings: tuple[str, ...]
    notes: tuple[str, ...]

    csv_columns = ("utility", "temperature", "week")

    def __iter__(self) -> Iterator[Learned]:
        return iter(self.results)

    def __getitem__(self, utility: str) -> Learned:
        found = result_for(self._by_utility(), utility)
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

    def picture(self) -> Chart:
        """The learning curves."""
        curves, weeks = [], tuple(range(1, self.results[0].weekly.shape[1] + 1))
        for result in self.results:
            mean, low, high = map(tuple, result.weekly.tolist())
            label = f"{result.utility}, T = {result.temperature:.3g}"
            curves.append(
                Curve(label, weeks, mean, (low, high) if len(result.scores) > 1 else None)
            )
        top = "optimum" if self.optimum.complete else "best known"
        if self.optimum.value is not None:
            curves.append(Curve(top, (1, len(weeks)), (self.optimum.value,) * 2))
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

    def temperature_table(self) -> Table:
        by_utility = self._by_temperature()
        rows: dict[float, dict[str, Any]] = {}
        for place, points in enumerate(by_utility.values()):
            for temperature, score in points:
                rows.setdefault(temperature, {"temperature": temperature}).update(
                    score.entries(str(place))
                )
        scores = (estimate_column(name, str(place), ".2f") for place, name in enumerate(by_utility))
        caption = f"{self.world.name}: score by temperature"
        return Table("", [rows[t] for t in sorted(rows)], [COLUMNS[1], *scores], caption=caption)

    def describe(self) -> list[Part]:
        scale = f"Score is 0 at uniform play (G = {self.uniform:.7g}) and 1 at G = {self.optimum:}."
        if self.optimum.value is None:
            scale = f"Uniform play has G = {self.uniform:.7g}. Scores need `optimum=`."
        return [
            repr(self.world),
            *self.world.facts(),
            Table(
                "results",
                self.summary(),
                COLUMNS if self.optimum.value is not None else COLUMNS[:-1],
            ),
            f"{scale} Means of {len(self.results[0].scores)} runs, with 95% intervals.",
            f"Settings: {'; '.join(self.settings)}.",
            *self.notes,
            Fact("settings", self.settings),
            Fact("notes", self.notes),
        ]
