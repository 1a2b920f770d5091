"""One table for a world: each utility's factoredness, learnability and worst equilibrium."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import InputError, suggestion
from ...files import StrPath
from . import inputs
from .display import Page, Shown, write_csv
from .estimates import Estimate
from .factoredness import Factoredness, judged
from .learnability import Learnability, measured
from .named_utilities import Utilities, for_each
from .outcomes import Outcome, optimum, uniform_value, worst_of
from .utilities import NAMED, Reward
from .worlds import World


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

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __bool__(self) -> bool:
        return all(row.factoredness for row in self.rows)

    def __getitem__(self, utility: str) -> Row:
        return named({row.utility: row for row in self.rows}, utility)

    def records(self) -> list[dict[str, Any]]:
        return [
            {
                "utility": row.utility,
                **row.factoredness.entries(),
                **row.learnability.entries("learnability"),
                **row.worst_equilibrium.entries("worst_equilibrium"),
            }
            for row in self.rows
        ]

    def save(self, path: StrPath) -> None:
        """Write the table as CSV."""
        witnesses = (str(row.factoredness.witness or "") for row in self.rows)
        pairs = zip(self.records(), witnesses, strict=True)
        write_csv(path, [{**record, "witness": witness} for record, witness in pairs])

    def page(self) -> Page:
        rows = [
            [
                row.utility,
                row.factoredness.verdict,
                f"{row.factoredness.degree:.3g}",
                f"{row.learnability:.3f}",
                f"{row.worst_equilibrium}",
            ]
            for row in self.rows
        ]
        notes = [f"Optimum G: {self.optimum}. Uniform play: {self.uniform:.7g}."]
        by_reason: dict[str, list[str]] = {}
        for result in (row.factoredness for row in self.rows):
            reason = f"{result.verdict}, {result.scope}. {result.witness or ''}".strip()
            by_reason.setdefault(reason, []).append(result.utility)
        notes += [f"{', '.join(names)}: {reason}" for reason, names in by_reason.items()]
        if any(row.learnability.interval or row.factoredness.degree.interval for row in self.rows):
            notes.append("A figure with a 95% interval is sampled. The others are exact.")
        header = ["utility", "factored", "degree", "learnability", "worst equilibrium"]
        return Page(repr(self.world), header, rows, [*notes, *self.notes])


def named(results: dict[str, Any], utility: str) -> Any:
    """The result for a utility, whose name may be followed by a remark in brackets."""
    for name, result in results.items():
        if utility in (name, name.partition(" (")[0]):
            return result
    raise InputError(f"There is no result for `{utility}`. {suggestion(str(utility), results)}")


def assumed(assumptions: tuple[str, ...]) -> list[str]:
    return [f"Our assumptions: {'; '.join(assumptions)}."] if assumptions else []


def compare(
    world: World,
    utilities: Utilities | None = None,
    *,
    policy: Any = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Comparison:
    """Compare utilities: by default, each built-in one that the world has.

    `policy` is the play under which learnability is measured, uniform by default.
    """

    def row(reward: Reward, place: int, count: int) -> Row:
        if progress:
            progress(place, count)
        chances, everyone = inputs.policy_of(world, policy), np.arange(world.agents)
        learnable = measured(world, reward, chances, everyone, inputs.generator(seed))
        factored = judged(world, reward, inputs.generator(seed))
        return Row(reward.name, factored, learnable, worst_of(world, reward, seed))

    rows, notes = for_each(world, utilities, list(NAMED), row)
    notes += assumed(world.assumptions)
    return Comparison(world, tuple(rows), optimum(world), uniform_value(world), tuple(notes))
