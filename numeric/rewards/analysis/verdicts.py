"""What is known of a utility's factoredness."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby
from typing import Any, Literal

from ....display import Fact, Part, Shown, profile_text
from ..estimates import Estimate, facts

_MOST_RUNS = 12

type Verdict = Literal["proved", "checked", "refuted", "unknown"]


@dataclass(frozen=True)
class Witness:
    """One agent's change of action that it and the world rank differently."""

    agent: int
    profile: tuple[int, ...]
    """Each agent's action, by its index."""
    action: int
    world_utility: tuple[Fraction | float, Fraction | float]
    """Before and after. An irrational value is compared exactly, and shown as a float."""
    private_utility: tuple[Fraction | float, Fraction | float]

    def __str__(self) -> str:
        return (
            f"Where {played(self.profile)}, agent {self.agent} switches from action "
            f"{self.profile[self.agent]} to {self.action}: G goes {_change(*self.world_utility)}, "
            f"but its utility goes {_change(*self.private_utility)}."
        )


def played(profile: tuple[int, ...]) -> str:
    runs = [(action, len(list(run))) for action, run in groupby(profile)]
    if len(profile) > 2 * len(runs) and 1 < len(runs) <= _MOST_RUNS < len(profile):
        return "the agents in order play " + ", ".join(
            f"{action} ({n:,} times)" if n > 1 else f"{action}" for action, n in runs
        )
    text = profile_text(dict(enumerate(profile)))
    return f"the agents play {text}" if text.startswith("(") else text


def _change(before: Fraction | float, after: Fraction | float) -> str:
    if f"{float(before):.7g}" == f"{float(after):.7g}" and before != after:
        return f"from {before} to {after}"
    return f"from {float(before):.7g} to {float(after):.7g}"


@dataclass(frozen=True, repr=False)
class Factoredness(Shown):
    """True in an `if` only when proved or checked."""

    utility: str
    verdict: Verdict
    scope: str
    degree: Estimate
    witness: Witness | None = None
    calls: int | None = field(default=None, kw_only=True)
    """In a noisy world, how many calls of the simulator it took."""

    csv_columns = ("utility", "factored", "scope")

    def __bool__(self) -> bool:
        return self.verdict in ("proved", "checked")

    def entries(self) -> dict[str, Any]:
        witness = self.witness and vars(self.witness)
        own = {"factored": self.verdict, "scope": self.scope, "witness": witness}
        return {**own, **self.degree.entries("degree")}

    def describe(self) -> list[Part]:
        more = [str(self.witness)] if self.witness else []
        if self.degree != Estimate(1.0):
            more.append(f"Degree: {self.degree}.")
        return [
            f"`{self.utility}` is factored: {self.verdict}, {self.scope}.",
            *more,
            *facts({"utility": self.utility, **self.entries()}),
            *([] if self.calls is None else [Fact("calls", self.calls)]),
        ]
