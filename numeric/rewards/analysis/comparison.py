"""One table for a world: each utility's factoredness, learnability and worst equilibrium."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....arguments import whole
from ....display import Column, Fact, Part, Shown, Table
from ....terminal import Progress
from ...games.rounding import read_tolerance
from ..estimates import Estimate, estimate_column, facts
from ..utilities.named import NAMED, Utilities, for_each, result_for
from ..utilities.payments import Reward
from ..worlds import inputs
from ..worlds.world import World, assumed
from .factoredness import Prover, judged
from .learnability import Learnability, measured
from .outcomes import NOT_SOUGHT, Outcome, optimum, uniform_value, worst_of
from .verdicts import Factoredness


@dataclass(frozen=True)
class Row:
    utility: str
    factoredness: Factoredness
    learnability: Learnability
    worst_equilibrium: Outcome


@dataclass(frozen=True, repr=False)
class Comparison(Shown):
    """A row for each utility, in order or by name. True in an `if` only if all are factored."""

    world: World
    rows: tuple[Row, ...]
    optimum: Outcome
    uniform: Estimate
    notes: tuple[str, ...]

    csv_columns = ("utility", "factored", "scope")

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __bool__(self) -> bool:
        return all(row.factoredness for row in self.rows)

    def __getitem__(self, utility: str) -> Row:
        return result_for({row.utility: row for row in self.rows}, utility)

    def records(self) -> list[dict[str, Any]]:
        pairs = zip(super().records(), self.rows, strict=True)
        return [record | {"witness": str(row.factoredness.witness or "")} for record, row in pairs]

    def describe(self) -> list[Part]:
        results = [
            {
                "utility": row.utility,
                **row.factoredness.entries(),
                **row.learnability.entries("learnability"),
                **row.worst_equilibrium.entries("worst_equilibrium"),
            }
            for row in self.rows
        ]
        columns = [
            Column("utility", "utility"),
            Column("factored", "factored"),
            estimate_column("degree", "degree", ".3g"),
            estimate_column("learnability", "learnability", ".3f"),
            Column("worst equilibrium", lambda row: f"{self[row['utility']].worst_equilibrium:}"),
        ]
        return [
            repr(self.world),
            *self.world.facts(),
            *facts(self.optimum.entries("optimum") | self.uniform.entries("uniform")),
            Table("results", results, columns),
            f"Optimum G: {self.optimum:}. Uniform play: {self.uniform:.7g}.",
            *self._reasons(),
            *self.notes,
            Fact("notes", self.notes),
        ]

    def _reasons(self) -> Iterator[str]:
        by_reason: dict[str, list[str]] = {}
        for result in (row.factoredness for row in self.rows):
            reason = f"{result.verdict}, {result.scope}. {result.witness or ''}".strip()
            by_reason.setdefault(reason, []).append(result.utility)
        yield from (f"{', '.join(names)}: {reason}" for reason, names in by_reason.items())
        if any(row.learnability.interval or row.factoredness.degree.interval for row in self.rows):
            yield "A figure with a 95% interval is sampled. The others are exact."


def compared(
    world: World,
    utilities: Utilities | None,
    policy: Any,
    seed: int,
    tolerance: float | None,
    progress: Progress | None,
    prover: Prover,
) -> Comparison:
    inputs.require_world(world)
    seed, tolerance = whole("seed", seed, 0), read_tolerance(tolerance)
    chances, everyone = inputs.policy_of(world, policy), np.arange(world.agents)

    def row(reward: Reward, place: int, count: int) -> Row:
        if progress:
            progress(place, count)
        learnable = measured(world, reward, chances, everyone, inputs.generator(seed))
        factored = judged(world, reward, inputs.generator(seed), tolerance, prover)
        return Row(reward.name, factored, learnable, worst_of(world, reward, seed, tolerance))

    rows, notes = for_each(world, utilities, list(NAMED), row)
    notes += [*dict.fromkeys(filter(None, (row.worst_equilibrium.doubt for row in rows)))]
    if world.noisy:
        notes.append(f"Each verdict and each learnability took at most {world.budget:,} calls.")
    notes += assumed(world.assumptions)
    best = NOT_SOUGHT if world.noisy else optimum(world)
    return Comparison(world, tuple(rows), best, uniform_value(world), tuple(notes))
