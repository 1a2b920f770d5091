"""What array code found at one size, put before the plain evaluator.

It replays what is sure to be wrong, checks some of what is sure to hold, and settles doubts.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...errors import InternalError
from ...numeric.claims.sweep import Tally, order
from ...numeric.claims.tables import Table
from ...symbolic.exact.evaluator import Outcome
from ...symbolic.exact.failures import Undecided
from ...symbolic.exact.values import Assignment
from . import denominators as batching
from . import points, workload
from .coverage import Covered
from .problem import Problem

_STEP_EFFORT = 1_000
"""A step of the plain evaluator, in float operations."""
_SPOT_CHECKS = 2
_RARE_DOUBTS = 5
_MOST_FAILURES = 3


@dataclass
class Confirmer:
    problem: Problem
    found: Covered
    steps: int
    """What the plain evaluator may spend on doubts."""
    deadline: float

    def settled(self, tally: Tally) -> Covered:
        example = tally.met and self._assignment(tally.met)
        self._note(example=example, held=tally.held, unsettled=tally.doubts)
        if tally.failing:
            self._note(counterexample=self._confirmed(tally.failing, "fails"))
        if tally.undefined:
            self._note(undefined=self._confirmed(tally.undefined, "undefined"))
        for point in tally.holding[::-1][:_SPOT_CHECKS]:
            if self._cost(point) <= self.steps / 4:
                self._confirmed(point, "holds")
        self._settle_doubts(tally)
        return self.found

    def _note(self, **findings: object) -> None:
        self.found = replace(self.found, **findings)

    def _assignment(self, point: Table) -> Assignment | None:
        try:
            return points.assignment(self.problem, self.found.players, point)
        except Undecided:
            return None

    def _cost(self, point: Table) -> float:
        return workload.steps_at(self.problem, self.found.players, point)

    def _outcome(self, point: Table) -> tuple[Assignment, Outcome, str]:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        self._note(effort=self.found.effort + self._cost(point) * _STEP_EFFORT)
        values = points.values_at(self.problem, self.found.players, point)
        return points.judged(self.problem, self.found.players, values)

    def _confirmed(self, point: Table, expected: Outcome) -> Assignment | None:
        values, outcome, reason = self._outcome(point)
        if outcome == expected:
            return values
        if outcome != "undecided":
            raise InternalError(
                f"The engines disagree on `{self.problem.original.says.text}` at {dict(values)}: "
                f'array code finds "{expected}", and the plain evaluator "{outcome}".'
            )
        if expected != "holds":
            self._note(unsettled=self.found.unsettled + 1, undecided=reason, suspected=True)
        return None

    def _settle_doubts(self, tally: Tally) -> None:
        each = workload.steps(self.problem, self.found.players)
        # A doubt that is rare is likely a true tie, and a tie refutes a strict inequality.
        rare = 0 < 10 * tally.doubts < tally.held and each < 8 * self.steps
        least = _RARE_DOUBTS if rare else int(bool(tally.suspects) or not tally.held)
        limit = order(tally.failing) if tally.failing and self.found.counterexample else None
        failures = 0
        for point, suspect in _doubts(tally, max(least, self.steps // each)):
            if limit is not None and order(point) >= limit:
                self._note(unsettled=self.found.unsettled - 1)  # It could not be the smallest.
                continue
            if self._cost(point) > (workload.SLOWEST_REPLAY if suspect else max(each, self.steps)):
                continue
            values, outcome, reason = self._outcome(point)
            if outcome == "undecided":
                # At β = 10⁶ most probabilities are too close to 0 or 1, which blames no claim.
                if suspect or not batching.wild(point.without(self.problem.discrete)).any():
                    self._note(undecided=reason, suspected=self.found.suspected or suspect)
                if (failures := failures + 1) == _MOST_FAILURES:
                    return
                continue
            self._note(unsettled=self.found.unsettled - 1)
            if outcome == "fails":
                self._note(counterexample=values)
                limit = order(point)
            elif outcome == "undefined":
                self._note(undefined=self.found.undefined or values)
            elif outcome == "holds":
                self._note(example=self.found.example or values, held=self.found.held + 1)


def _doubts(tally: Tally, count: int) -> Iterator[tuple[Table, bool]]:
    """So many points in doubt, each with whether the claim surely does not hold there.

    Those come first. Of each kind come in turn the smallest, those with the simplest numbers, and
    some from all over.
    """
    for suspect, kept in ((True, tally.suspects), (False, tally.doubtful)):
        places = [(table, row) for table in kept for row in range(len(table))]
        ranks = np.hstack([np.zeros((2, 0)), *(table.rank for table in kept)])
        scattered = np.argsort(np.arange(len(places)) * 0.6180339887 % 1)
        turns = np.array([np.lexsort(ranks[::-1]), np.lexsort(ranks), scattered]).T.ravel()
        chosen = list(dict.fromkeys(turns))[:count]
        count -= len(chosen)
        for table, row in (places[k] for k in chosen):
            yield table.take(slice(row, row + 1)), suspect
