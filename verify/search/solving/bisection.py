"""Every case, solved at many values of the real parameters.

Where the assumptions hold at one value and not at another, as with `d * lambda_max(A(G)) < 1`, the
gap between them is halved again and again, for each case by itself. The trials spread over what
that case allows and crowd at its threshold, and the claim is read at all of them.
"""

from collections.abc import Generator, Iterator
from math import prod

import numpy as np

from ....numeric.claims import numbers, tables
from ....numeric.claims.layout import BATCH, COMFORTABLE, Array, TooWideError
from ....numeric.claims.numbers import Float
from .newton import Points
from .space import Batch, Reading, Space, laid

_STARTS = 16
_PAIRS = 3
_HALVINGS = 6
_INNER_ROUNDS = 2
_START_AXIS = -2
_MOST_NOTED = 64


def scan(space: Space) -> Iterator[Reading]:
    """Go through the main table in its order, a block at a time."""
    *others, main = space.cases
    width = space.run.players**2 * _STARTS * prod(map(len, others))
    start, step = 0, max(1, 4 * COMFORTABLE // width)
    while start < len(main):
        rows = np.arange(start, min(start + step, len(main)))
        try:
            readings = list(_Block(space, rows).readings())
        except TooWideError as error:
            if step == 1:
                raise
            step = max(1, len(rows) // max(2, -(-prod(error.shape) // COMFORTABLE)))
            continue
        failing = sum((each.failing for each in readings[1:]), readings[0].failing)
        yield Reading(failing, readings[0].holding, sum(each.held for each in readings))
        start += step


class _Block:
    """Rows of the main table on the last batch axis, against all rows of the other tables.

    The first axis has the shortest of those, and the second the product of the rest.
    """

    def __init__(self, space: Space, rows: Array) -> None:
        self.space, self.rows = space, rows
        *others, main = space.cases
        self.cases = main.take(rows).laid(-1)
        self.places: list[Array] = []
        for axis, group in enumerate((others[:1], others[1:])):
            lengths = [len(table) for table in group]
            if prod(lengths) > COMFORTABLE // _STARTS:
                raise TooWideError((prod(lengths),))
            self.places.append(np.indices(lengths).reshape(len(group), prod(lengths)))
            self.cases |= tables.rows_of_product(group, list(self.places[-1])).laid(axis)

    def readings(self) -> Iterator[Reading]:
        space, random = self.space, self.space.random
        starts = space.starts(_STARTS)
        met = yield from self._tried(starts, None)
        if {*space.reals} <= {*space.determined} or not met.any():
            return
        # Below, the axes are: the real variable, the pair, the row of the main table.
        reals = np.array([starts[name].ravel() for name in space.reals])
        first = (random.random((_PAIRS, *met.shape)) + met).argmax(1)
        distances = np.linalg.norm(reals[:, first][:, :, None] - reals[:, None, :, None], axis=0)
        noise = np.exp(random.normal(size=distances.shape))
        second = np.where(met, np.inf, distances * noise).argmin(1)
        inside, outside = reals[:, first], reals[:, second]
        for _ in range(0 if met.all() else _HALVINGS):
            middle = (inside + outside) / 2
            holds = yield from self._tried(space.starts(_PAIRS), middle)
            inside, outside = np.where(holds, middle, inside), np.where(holds, outside, middle)
        for _ in range(_INNER_ROUNDS):
            anchors = reals[:, (random.random((_PAIRS, *met.shape)) + met).argmax(1)]
            share = random.random(inside.shape[1:]) ** 2
            yield from self._tried(space.starts(_PAIRS), inside + share * (anchors - inside))

    def _tried(
        self, starts: dict[str, Array], reals: Array | None
    ) -> Generator[Reading, None, Array]:
        """Returns, for each start and row of the main table, whether the assumptions can be met."""
        space = self.space
        points = {**self.cases, **laid(starts, _START_AXIS)}
        if reals is not None:
            own = (Float(x.reshape(1, 1, 1, 1, *x.shape)) for x in reals)
            points |= dict(zip(space.reals, own, strict=True))
        points = space.on_equations(points)
        met, fails, holds = space.outcomes(points)
        yield Reading(self._some(points, fails), self._some(points, holds), int(holds.sum()))
        return np.broadcast_to(met.any((0, 1)), (met.shape[_START_AXIS], len(self.rows)))

    def _some(self, points: Points, chosen: Array) -> Batch:
        flat = np.flatnonzero(np.moveaxis(chosen, -1, 0))
        flat = flat[:: 1 + len(flat) // _MOST_NOTED]
        last, *places = np.unravel_index(flat, (chosen.shape[-1], *chosen.shape[:-1]))
        values = {}
        for name, shape in self.space.shapes.items():
            entries = numbers.floats(points[name])
            entries = entries.reshape(*shape, *entries.shape[-BATCH:])
            values[name] = np.broadcast_to(entries, (*shape, *chosen.shape))[:, :, *places, last]
        others = [rows[:, own] for rows, own in zip(self.places, places, strict=False)]
        return Batch(np.vstack([*others, self.rows[last]]), values)
