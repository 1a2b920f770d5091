"""Reading a claim at every point of a product of tables, a block at a time.

Assumptions are read in order. Rows that they exclude are dropped before the next is read, and where
few points of a product are left they become one table, so the conclusion costs only what it must.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import prod

import numpy as np

from ...symbolic.language.tree import Node
from . import logic
from .evaluation import Run
from .layout import BATCH, COMFORTABLE, Array, TooWideError, require_room
from .logic import FALSE, TRUE, UNDEFINED
from .tables import Table, laid_out, on_axes, points, rows_of_product

HOLDS, FAILS, EXCLUDED = TRUE, FALSE, 8
"""With `UNDEFINED`, the bits of an outcome. More than one is a doubt."""
_IS_DOUBT = np.array([outcome.bit_count() > 1 for outcome in range(16)])
_KEPT_DOUBTS = 400
_KEPT_MARGINS = 128
_TIE = 1e-12


@dataclass
class Tally:
    """What a sweep has seen. A point is a table of one row."""

    failing: Table | None = None
    """The smallest point at which the claim surely fails."""
    undefined: Table | None = None
    met: Table | None = None
    """A point at which the assumptions surely hold."""
    holding: list[Table] = field(default_factory=list)
    """A few points at which the claim surely holds."""
    held: int = 0
    doubts: int = 0
    suspects: list[Table] = field(default_factory=list)
    """Some of the doubts, at which the claim cannot hold."""
    doubtful: list[Table] = field(default_factory=list)
    """Some of the other doubts: all of them, while they are few."""
    closest: dict[str, tuple[float, Table]] = field(default_factory=dict)
    """For some values of the parameters, the least margin that was measured, and where."""


def order(point: Table) -> tuple[object, ...]:
    """Smaller points have fewer edges, then simpler numbers, then smaller entries."""
    return (*point.rank[:, 0], *(point.entries(name) for name in sorted(point.columns)))


def smaller(*candidates: Table | None) -> Table | None:
    return min(filter(None, candidates), key=order, default=None)


def in_blocks(tables: Sequence[Table], work: Callable[[list[Table]], None]) -> None:
    """Do the work on the product, split as finely as it needs. It must fail before it acts."""
    laid = on_axes(tables)
    try:
        return work(laid)
    except TooWideError as error:
        shape = error.shape
    axis = int(np.argmax(shape[-BATCH:]))
    if shape[axis - BATCH] == 1 or shape[axis - BATCH] != len(laid[axis]):
        raise TooLargePointError
    start, step = 0, _fitting(len(laid[axis]), shape)
    while start < len(laid[axis]):
        part = [*laid[:axis], laid[axis].take(slice(start, start + step)), *laid[axis + 1 :]]
        in_blocks(part, work)
        start += step


def _fitting(rows: int, shape: tuple[int, ...]) -> int:
    # Later arrays are often wider than the first that was too wide.
    parts = max(2, -(-prod(shape) // COMFORTABLE))
    return -(-rows // min(parts, max(2, rows // 24)))


class TooLargePointError(Exception):
    """The arrays are too large even for a single point."""


def answers(run: Run, condition: Node, table: Table) -> Array:
    """The condition at each row of a table that has all its variables."""
    found: list[Array] = []

    def read(laid: list[Table]) -> None:
        truth = run.scope(laid_out(laid)).truth(condition)
        found.append(np.broadcast_to(truth.ravel(), points(laid)))

    in_blocks([table], read)
    return np.concatenate(found)


def sweep(
    run: Run, says: Node, given: Sequence[Node], tables: Sequence[Table], tally: Tally
) -> None:
    """Add the outcomes on a product of tables to the tally."""

    def read(laid: list[Table]) -> None:
        shape = tuple(map(len, laid))
        if prod(shape) > 16 * COMFORTABLE:
            require_room(shape)
        scope, met = run.scope(laid_out(laid)), logic.constant(TRUE)
        for position, assumption in enumerate(given):
            met = logic.conjunction(met, scope.truth(assumption))
            if not (met & TRUE).any():
                return _count(_batch(met & UNDEFINED | (met & FALSE) << 2), met, laid, tally)
            if fewer := _compacted(_batch(met), laid):
                rest = given[position + 1 :] if met.max() <= FALSE else given
                return sweep(run, says, rest, fewer, tally)
        outcomes = logic.conjunction(met & (TRUE | UNDEFINED), scope.truth(says))
        _count(_batch(outcomes | (met & FALSE) << 2), met, laid, tally)
        if run.measured and run.margin is not None:
            margins = np.where((outcomes == HOLDS) & (run.margin > _TIE), run.margin, np.inf)
            _note_closest(np.broadcast_to(_batch(margins), shape), laid, tally)

    if points(tables):
        in_blocks(tables, read)


def _batch(array: Array) -> Array:
    return array.reshape(array.shape[-BATCH:])


def _compacted(met: Array, tables: list[Table]) -> list[Table] | None:
    """Tables without the excluded points, if few enough are left for that to pay."""
    alive = met != FALSE
    left, axes = np.count_nonzero(alive), [k for k in range(BATCH) if met.shape[k] > 1]
    if 2 * left > met.size or left > 4 * max(met.shape):
        return None
    rows = np.nonzero(alive)
    joined = rows_of_product([tables[k] for k in axes], [rows[k] for k in axes])
    return [joined, *(table for k, table in enumerate(tables) if k not in axes)]


def _count(outcomes: Array, met: Array, tables: list[Table], tally: Tally) -> None:
    copies = points(tables) // outcomes.size
    seen = int(np.bitwise_or.reduce(outcomes, None))
    if tally.met is None:
        tally.met = next(_spread(_batch(met) == TRUE, tables, 1), None)
    holds = outcomes == HOLDS
    tally.held += int(np.count_nonzero(holds)) * copies
    if len(tally.holding) < 4:
        tally.holding += _spread(holds, tables, 2)
    if seen & UNDEFINED:
        tally.undefined = smaller(tally.undefined, _smallest(outcomes == UNDEFINED, tables))
    if seen & FAILS:
        tally.failing = smaller(tally.failing, _smallest(outcomes == FAILS, tables))
    if not seen & (FAILS | UNDEFINED):
        return  # Whether a point holds or is excluded makes no difference.
    doubts = _IS_DOUBT[outcomes] & (outcomes & (FAILS | UNDEFINED) != 0)
    if doubts.any():
        tally.doubts += int(np.count_nonzero(doubts)) * copies
        suspects = doubts & (outcomes & (HOLDS | FAILS) == FAILS)
        for kept, chosen in ((tally.suspects, suspects), (tally.doubtful, doubts & ~suspects)):
            room = max(4, _KEPT_DOUBTS - sum(map(len, kept)))
            if chosen.any() and len(kept) < _KEPT_DOUBTS:
                kept.append(_some(np.broadcast_to(chosen, tuple(map(len, tables))), tables, room))


def _note_closest(margins: Array, tables: list[Table], tally: Tally) -> None:
    # The parameters are in the table that is only a sample, and that has no graphs if any is so.
    axis = max(range(BATCH), key=lambda k: (not tables[k].whole, not tables[k].graphs))
    for row in range(min(len(tables[axis]), _KEPT_MARGINS // 4)):
        key = repr(order(tables[axis].take(slice(row, row + 1))))
        own = margins.take([row], axis)
        known = tally.closest.get(key, (np.inf if len(tally.closest) < _KEPT_MARGINS else 0,))
        if own.min() < known[0]:
            place = [np.array([k]) for k in np.unravel_index(own.argmin(), own.shape)]
            place[axis] += row
            tally.closest[key] = own.min(), rows_of_product(tables, place)


def _some(chosen: Array, tables: list[Table], count: int) -> Table:
    """The chosen points, or so many of them, spread evenly."""
    flat = np.flatnonzero(chosen)
    if len(flat) > count:
        flat = flat[np.unique((np.arange(count) * 0.6180339887 % 1 * len(flat)).astype(int))]
    return rows_of_product(tables, np.unravel_index(flat, chosen.shape))


def _spread(chosen: Array, tables: list[Table], count: int) -> Iterator[Table]:
    if chosen.any():
        some = _some(chosen, tables, count)
        yield from (some.take(slice(row, row + 1)) for row in range(len(some)))


def _smallest(chosen: Array, tables: list[Table]) -> Table | None:
    if not chosen.any():
        return None
    rows = list(np.nonzero(chosen))
    for axis, table in enumerate(tables):
        if chosen.shape[axis] == 1:
            rows[axis] = rows[axis] + np.lexsort(table.rank[::-1])[0]
    for level in range(2):
        ranks = sum(table.rank[level, some] for table, some in zip(tables, rows, strict=True))
        rows = [some[ranks == np.min(ranks)] for some in rows]
    ties = rows_of_product(tables, [some[:4096] for some in rows])
    entries = [ties.columns[name].numerator.reshape(-1, len(ties)) for name in sorted(ties.columns)]
    first = min(range(len(ties)), key=lambda row: [list(each[:, row]) for each in entries])
    return ties.take(slice(first, first + 1))
