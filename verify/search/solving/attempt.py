"""The solver's turn at one size."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ....numeric.claims.layout import TooWideError
from ....numeric.claims.scope import OutOfEffortError
from ....numeric.claims.sweep import TooLargePointError
from ..cases import Cases
from ..coverage import Covered
from ..problem import Problem
from .bisection import scan
from .descent import descend
from .exact_points import Exactifier
from .space import Batch, Reading, Space, space_of

_MOST_PROPOSALS = 4
"""After so many that came to nothing, floats are not to be trusted on this claim."""
_FLAT_SHARE = 6
"""A table without slopes changes only by chance, which takes many more rounds."""
_EXACT_EFFORT = 4e8
_GIVING_UP = (OutOfEffortError, TooWideError, TooLargePointError)


def solve_at(
    problem: Problem,
    covered: Covered,
    method: Literal["scan", "descent"],
    effort: float,
    deadline: float,
    *,
    example: bool,
) -> Covered:
    """The size with what the solver adds. `example` asks for a point that meets the assumptions."""
    cases = Cases(problem.relaxed, covered.players, problem.unlabelled)
    with suppress(*_GIVING_UP):
        space = space_of(cases, deadline, effort)
        if space and (method == "descent" or space.blocks or space.has_thresholds):
            attempt = _Attempt(space, covered, example)
            if method == "descent":
                attempt.follow(descend(space), effort * (_FLAT_SHARE if space.flat_tables else 1))
            elif attempt.follow(scan(space), effort):
                listed = all(table.whole for table in space.cases if table.graphs)
                attempt.found = replace(attempt.found, scanned=listed)
            return replace(attempt.found, effort=covered.effort + space.run.effort)
    return covered


@dataclass
class _Attempt:
    space: Space
    found: Covered
    wants_example: bool
    proposals: int = 0

    def follow(self, readings: Iterator[Reading], effort: float) -> bool:
        """Whether the readings came to their end, with no counterexample."""
        run = self.space.run
        run.allowance = limit = effort
        with suppress(*_GIVING_UP):
            for reading in readings:
                self.found = replace(self.found, solved=self.found.solved + reading.held)
                run.allowance = run.effort + _EXACT_EFFORT
                if self._refutes(reading.failing) or self.proposals >= _MOST_PROPOSALS:
                    return False
                if self.wants_example and len(reading.holding):
                    example = Exactifier(self.space, "holds").point(reading.holding.take(slice(1)))
                    self.found, self.wants_example = replace(self.found, example=example), False
                run.allowance = limit
            return True
        return False

    def _refutes(self, failing: Batch) -> bool:
        if not len(failing):
            return False
        # The fewest edges come first, but floats err most on small cases, so a large one follows.
        order = np.lexsort(self.space.case(failing).rank[::-1])
        for k in dict.fromkeys(order[[0, len(order) // 2, -1]].tolist()):
            exactifier, self.proposals = Exactifier(self.space, "fails"), self.proposals + 1
            if witness := exactifier.point(failing.take(slice(k, k + 1))):
                self.found = replace(self.found, counterexample=witness)
                return True
            if exactifier.obstacle:
                self.found = replace(self.found, suspected=True, undecided=exactifier.obstacle)
        return False
