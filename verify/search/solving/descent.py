"""Solving the assumptions and the negated claim together, from many starts.

This finds what lies at an optimum or in a thin region: the worst payoffs, slopes or distribution
for a bound, or the one weight vector that breaks it. What has no slope, such as the case or a table
that is only compared with 0, changes between rounds, by mutating the points that came nearest.
"""

from collections.abc import Iterator

import numpy as np

from ....numeric.claims.layout import Array, TooWideError
from ....symbolic.language.build import condition
from .newton import System, descended
from .space import Batch, Reading, Space

_POPULATION = 256
_CLEARANCES = (0.1, 0.002)
_STEPS = 8
_NEARLY_SOLVED = 1e-8
"""As a share of the clearance's square. The exact solver closes what is left."""
_ELITE = 16
"""One point in so many becomes a parent."""
_PATIENCE = 20
_PROGRESS = 0.99


def descend(space: Space) -> Iterator[Reading]:
    """Stop after some rounds in a row that came no nearer to a failure."""
    statement = space.problem.statement
    conditions = (*statement.given, condition("not", statement.says))
    if not (names := space.moving(*conditions)):
        return
    system, count = space.system(conditions, names), _POPULATION
    patience = _PATIENCE if space.flat_tables else 0
    while True:
        try:
            start = space.drawn(count)
            start = space.batch(start.rows, space.on_equations(space.points(start)))
            batch, costs, reading = _round(space, system, start, _CLEARANCES[0])
            break
        except TooWideError:
            if (count := count // 3) == 0:
                raise
    yield reading
    least, idle = costs.min(), 0
    while idle < patience:
        # One point for each cost, or copies of one near miss would crowd out all the others.
        order = np.unique(np.log(costs + 1e-30).round(3), return_index=True)[1][
            : 1 + count // _ELITE
        ]
        elite, elite_costs = batch.take(order), costs[order]
        mutants = _mutated(space, elite.take(np.arange(count - count // 4) % len(elite)))
        mutants += space.drawn(count // 4)
        batch, costs, reading = _round(space, system, mutants, _CLEARANCES[0])
        yield reading
        batch, costs = batch + elite, np.hstack([costs, elite_costs])
        least, idle = (costs.min(), 0) if costs.min() < _PROGRESS * least else (least, idle + 1)
    # A claim may fail only narrowly.
    nearest = batch.take(np.argsort(costs)[: 1 + count // 4])
    nearest, _, reading = _round(space, system, nearest, _CLEARANCES[1])
    yield reading
    # Those points strike a balance between the conditions. This puts them on the assumptions.
    if names := space.moving(*statement.given):
        yield _round(space, space.system(statement.given, names), nearest, _CLEARANCES[1])[2]


def _round(
    space: Space, system: System, batch: Batch, clearance: float
) -> tuple[Batch, Array, Reading]:
    points, costs = descended(system, space.points(batch), clearance, _STEPS)
    _, fails, holds = (x.ravel() for x in space.outcomes(points))
    batch, costs = space.batch(batch.rows, points), costs.ravel()
    if len(system.conditions) > len(space.problem.statement.given):
        fails = fails | (costs < _NEARLY_SOLVED * clearance**2)
    return batch, costs, Reading(batch.take(fails), batch.take(holds), int(holds.sum()))


def _mutated(space: Space, parents: Batch) -> Batch:
    """Each with about two entries, or rows of the tables of cases, drawn anew."""
    fresh, random = space.drawn(len(parents)), space.random

    def mixed(old: Array, new: Array, chance: float) -> Array:
        return np.where(random.random(old.shape) < chance, new, old)

    values = {
        name: mixed(x, fresh.values[name], min(0.3, 2 * len(parents) / x.size))
        for name, x in parents.values.items()
    }
    return Batch(mixed(parents.rows, fresh.rows, 0.15), values)
