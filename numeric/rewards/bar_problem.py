"""Wolpert and Tumer's bar problem: one load world among others.

Each week an agent attends l of the seven nights. G sums phi(x) = x exp(-x / c) over the nights.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ...charts import Chart
from ...errors import InputError
from ...symbolic.language.claim_file import loads
from . import inputs
from .comparison import assumed
from .display import Page, Saved, curve
from .learn import Learning, learn
from .named_utilities import Utilities
from .sources import from_formula
from .worlds import World

AGENTS = 60
CAPACITIES = (3, 6, 8, 10, 12, 15)
"""c for l = 1 to 6, at 60 agents."""

STEPS_A_DECADE = 4
TEMPERATURES = tuple(10 ** (step / STEPS_A_DECADE) for step in range(-4 * STEPS_A_DECADE, 1))
"""Where the score is taken for the paper's Figure 1b."""

_DEFINITION = """
actions = [0, 1, 2, 3, 4, 5, 6]

[variables]
l = "integer"
c = "real"

[define]
"uses(k, night)" = "1 if (night - k) % 7 < l else 0"
"phi(x)" = "x * exp(-x / c)"
"""


def bar(nights: int = 1, *, agents: int = AGENTS, capacity: Any = None) -> World:
    """The bar in which each agent attends `nights` nights. By default c grows with the agents."""
    if inputs.whole("nights", nights, 1) > len(CAPACITIES):
        raise InputError(f"`nights` must be from 1 to {len(CAPACITIES)}, not {nights}.")
    assumptions = ["action k attends nights k to k + l - 1, cyclically"]
    if capacity is None:
        capacity = CAPACITIES[nights - 1] * Fraction(inputs.whole("agents", agents, 1), AGENTS)
        scaled = "" if agents == AGENTS else f", times N/{AGENTS}"
        assumptions.append(f"c = {', '.join(map(str, CAPACITIES))} for l = 1 to 6{scaled}")
    c = inputs.exact("capacity", capacity)
    if c <= 0:
        raise InputError(f"`capacity` must be above 0, not {capacity}.")
    assumptions.append(
        "the average clamp is the mean action, l/7 a night (`wl:1/7` is the other reading)"
    )
    file = loads(_DEFINITION, name="the bar")
    world = from_formula(file, agents=agents, parameters={"l": nights, "c": c})
    return replace(world, name=f"The bar, l = {nights}, c = {c}", assumptions=tuple(assumptions))


@dataclass(frozen=True, repr=False)
class BarExperiment(Saved):
    by_nights: dict[int, Learning]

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

    def chart(self) -> Chart:
        """The score by the number of nights, as in the paper's Figure 1a."""
        points: dict[str, list[Any]] = {}
        for nights, learning in self.by_nights.items():
            for result in learning:
                given = "" if result.tuning else f", T = {result.temperature:g}"
                points.setdefault(result.utility + given, []).append((nights, result.score))
        curves = tuple(curve(label, row) for label, row in points.items())
        return Chart("The bar: score by nights attended", "nights", "score", curves)

    def page(self) -> Page:
        rows = [
            [str(nights), *row, f"{learning.optimum}"]
            for nights, learning in self.by_nights.items()
            for row in learning.page().rows
        ]
        first = next(iter(self.by_nights.values()))
        runs = len(first.results[0].scores)
        title = f"The bar: {first.world.agents:,} agents, means of {runs} runs with 95% intervals"
        header = ["nights", *first.page().header, "optimum"]
        return Page(title, header, rows, assumed(self.assumptions))


def bar_experiment(
    nights: int | Iterable[int] = range(1, len(CAPACITIES) + 1),
    utilities: Utilities | None = None,
    *,
    agents: int = AGENTS,
    capacity: Any = None,
    progress: Callable[[int, int], None] | None = None,
    **settings: Any,
) -> BarExperiment:
    """Learning in the bar for each number of nights. The other settings are those of `learn`."""

    listed = nights if isinstance(nights, Iterable) else [nights]
    worlds = {each: bar(each, agents=agents, capacity=capacity) for each in listed}
    if not worlds:
        raise InputError("`nights` is empty.")
    results: dict[int, Learning] = {}

    def advance(done: int, total: int) -> None:
        if progress:
            progress(len(results) * total + done, len(worlds) * total)

    for each in sorted(worlds):
        results[each] = learn(worlds[each], utilities, progress=advance, **settings)
    return BarExperiment(results)
