"""What a hunt has found, and how a scope says it. This module imports nothing heavy."""

import re
from dataclasses import dataclass, replace
from decimal import ROUND_UP, Context

from ....symbolic.exact.values import Assignment
from ...findings import Searched

GUIDED = "a guided search"
_NEAR = 0.3


@dataclass(frozen=True)
class Hunted:
    """The exact evaluator has confirmed its points. Its figures come from floats."""

    counterexample: Assignment | None = None
    undefined: Assignment | None = None
    largest: int = 0
    """The most players in a candidate that met the assumptions."""
    nearest: tuple[float, int] | None = None
    """The least margin that was not a tie, and at how many players."""
    tied: bool = False
    suspect: tuple[int, str] | None = None
    """Where floats show a clear failure, and why the exact evaluator could not tell."""
    least: int = 1
    """Every smaller size was covered whole before the hunt."""

    def joined(self, other: Hunted) -> Hunted:
        return Hunted(
            self.counterexample or other.counterexample,
            self.undefined or other.undefined,
            max(self.largest, other.largest),
            min(filter(None, (self.nearest, other.nearest)), default=None),
            self.tied or other.tied,
            min(filter(None, (self.suspect, other.suspect)), default=None),
        )

    def added_to(self, found: Searched, *, sized: bool) -> Searched:
        """The search's findings with these. `sized` is whether the claim depends on N at all."""
        if found.counterexample is not None:
            if found.counterexample != self.counterexample or found.smallest or not sized:
                return found
            if found.counterexample["N"] == self.least:
                rest = "none has fewer players, but one may have fewer edges or simpler numbers"
            else:
                rest = "a smaller one may exist"
                rest += f", with {self.least} players or more" * (self.least > 2)
            return replace(found, scope=f"found by {GUIDED}; {rest}")
        if self.suspect and not found.whole:
            where = f" at N = {self.suspect[0]}" * sized
            doubt = f"a failure{where} is neither confirmed nor ruled out: {self.suspect[1]}"
            found = replace(found, obstacle=found.obstacle or doubt)
        if found.whole or not self.largest:
            return found
        scope = f"{found.scope}; {self._nearness(sized)}"
        return replace(found, scope=scope, undefined=found.undefined or self.undefined)

    def _nearness(self, sized: bool) -> str:
        notes = ["met equality"] * self.tied
        if self.nearest and self.nearest[0] < _NEAR:
            margin, players = self.nearest
            # One digit, rounded up, is all that a walk's luck deserves.
            percent = Context(prec=1, rounding=ROUND_UP).create_decimal(f"{100 * margin:.6g}")
            near = f"came within {percent:f}% of failing{f' at N = {players}' * sized}"
            notes.append(f"otherwise {near}" if self.tied else near)
        reach = f" up to N = {self.largest}" * sized
        return f"{GUIDED}{reach} {', and '.join(notes) or 'came near no failure'}"


def without_figures(scope: str) -> str:
    """A scope less what a hunt adds, which may differ where floats round differently."""
    return re.sub(f"; {GUIDED}[^;]*", "", scope)
