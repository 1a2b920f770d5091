"""Terms that are not pairwise, as lookups.

A term is a function of its loads: the single actions that it reads, and its reductions over other
players' actions. A sum is indexed by its value, and any other reduction by how many members
contribute each value, so the table grows with a power of the degree. A term whose loads are not of
this kind gets a table over all profiles of the players that it reads.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from ....errors import TooLargeError
from ..assembly import over_one_denominator
from ..factors import Indices, add_by
from ..groups import unfold
from .columns import Column, joined
from .expression import FOLDS, ZERO, Expression, make, variable
from .rows import Rows, require_rows
from .scalars import OPERATIONS, Undefined, finished, simplest

_CHUNK = 2**17
_MAX_LOAD_VALUES = 2**21
_IMPOSSIBLE = Undefined("more members than there are")


@dataclass(frozen=True)
class Tables:
    """For each row, a table that is read at `base + sum of its members' steps`."""

    sizes: Indices
    offsets: Indices
    """Where each row's table starts in `values`. Rows may share one."""
    bases: Indices
    values: Column
    rows: Indices
    """For each member, its row. A player may be a member twice."""
    members: Indices
    steps: Indices


def lookups(rows: Rows, body: Expression) -> Iterator[tuple[Rows, Tables]]:
    """Tables that add up to the term on each row."""
    rows = rows.restarted()
    loads = _loads(body)
    shared = {read for load in loads for read in _outer_reads(load)}
    simple = all(_is_simple(load) for load in loads)
    if simple and shared:
        # Such a load is a sum of single contributions once that action is fixed.
        read, fixed = min(shared, key=repr), f"#fixed{len(rows.variables)}"
        case = make("eq", read, variable(fixed))
        inside, _ = rows.expand([make("for", make("actions"), value=(fixed,))])
        yield from lookups(inside, make("if", case, body.replace({read: variable(fixed)}), ZERO))
        return
    if simple:
        try:
            yield rows, _through_loads(rows, body, loads)
            return
        except TooLargeError:
            pass  # Loads that share their members can need more entries than the members do.
    yield rows, _over_neighbourhood(rows, body)


def _loads(body: Expression) -> list[Expression]:
    found = body.find(lambda p: p.op == "action" or (p.op in FOLDS and p.reads_profile))
    return list(dict.fromkeys(found))


def _outer_reads(load: Expression) -> list[Expression]:
    """The actions in a reduction that are the same for all of its members."""
    return [read for read in load.actions() if load.op != "action" and read.free <= load.free]


def _is_simple(load: Expression) -> bool:
    reads = load.actions()
    if any(read.args[0].reads_profile for read in reads):
        return False
    if load.op == "action":
        return True
    own = [read for read in reads if read not in _outer_reads(load)]
    return (
        len(own) <= 1
        and all(read.free <= load.args[0].free for read in own)
        and (not load.args[0].has_load)
    )


def _without_names(load: Expression) -> Expression:
    """The same for reductions that differ only in the names of their variables."""
    names: dict[str, int] = {}

    def renamed(part: Expression) -> Expression:
        value = part.value
        if part.op == "for":
            value = tuple(names.setdefault(name, len(names)) for name in value)
        elif part.op == "var" and value not in load.free:
            value = names.setdefault(value, len(names))
        return make(part.op, *map(renamed, part.args), value=value)

    return renamed(load)


def _through_loads(rows: Rows, body: Expression, loads: list[Expression]) -> Tables:
    first: dict[Expression, Expression] = {}
    names = {}
    for load in loads:
        names[load] = variable(f"#load{loads.index(first.setdefault(_without_names(load), load))}")
    parts = {names[load].value: _load(rows, load) for load in first.values()}
    require_rows(reduce(np.multiply, (p.sizes.astype(float) for p in parts.values())).sum())
    sizes, strides = np.ones(rows.count, np.int64), {}
    for name, part in parts.items():
        strides[name], sizes = sizes, sizes * part.sizes

    def entries(parents: Indices, places: Indices) -> Column:
        digits = {
            name: p.values.take(
                p.offsets[parents] + places // strides[name][parents] % p.sizes[parents]
            )
            for name, p in parts.items()
        }
        return rows.take(parents, **digits).value(body.replace(names))

    return Tables(
        sizes,
        np.cumsum(sizes) - sizes,
        np.array([part.bases * strides[name] for name, part in parts.items()]).sum(axis=0),
        _tabulate(entries, sizes),
        np.concatenate([part.rows for part in parts.values()]),
        np.concatenate([part.members for part in parts.values()]),
        np.concatenate([p.steps * strides[name][p.rows, None] for name, p in parts.items()]),
    )


def _tabulate(entries: Callable[[Indices, Indices], Column], sizes: Indices) -> Column:
    parents, places = unfold(sizes)
    chunks = (slice(start, start + _CHUNK) for start in range(0, len(parents), _CHUNK))
    return joined([(entries(parents[c], places[c]), len(parents[c])) for c in chunks])


def _load(rows: Rows, load: Expression) -> Tables:
    """The table of one load's own values."""
    if load.op == "action":
        op, body, inside, parents = "sum", load, rows, np.arange(rows.count)
    else:
        op, body, (inside, parents) = load.op, load.args[0], rows.inside(load)
    size = rows.setting.menus.width
    members = inside.players(inside.value(body.actions()[0].args[0]))
    given = replace(inside, played=lambda *_: np.arange(size)[:, None]).value(body)
    # A kind is what a member contributes under each of its actions.
    kinds, codes = np.unique(
        np.broadcast_to(given.codes, (size, given.codes.shape[-1])), axis=1, return_inverse=True
    )
    contributions = [[given.values[code] for code in kind] for kind in kinds.T.tolist()]
    codes = np.broadcast_to(codes.ravel(), inside.count)
    ordered = codes[np.lexsort((codes, parents))].tobytes()
    ends = (8 * np.cumsum(np.bincount(parents, minlength=rows.count))).tolist()
    mixes = Column.listing([ordered[a:b] for a, b in itertools.pairwise([0, *ends])])
    keys, steps, bases, tables, room = [], [], [], [], _MAX_LOAD_VALUES
    for number, mix in enumerate(mixes.values):
        counts = Counter(np.frombuffer(mix, np.int64).tolist())
        moves, values = _layout(op, [(contributions[k], n) for k, n in counts.items()], room)
        keys += [number * len(contributions) + kind for kind in counts]
        steps += [[move - row[0] for move in row] for row in moves]
        bases.append(sum(row[0] * n for row, n in zip(moves, counts.values(), strict=True)))
        tables.append(values)
        room -= len(values)
    sizes = np.array([len(table) for table in tables])
    places = np.searchsorted(keys, mixes.codes[parents] * len(contributions) + codes)
    return Tables(
        sizes[mixes.codes],
        (np.cumsum(sizes) - sizes)[mixes.codes],
        np.array(bases, np.int64)[mixes.codes],
        Column.listing([value for table in tables for value in table]),
        parents,
        np.broadcast_to(members, inside.count),
        np.array(steps, np.int64).reshape(-1, size)[places],
    )


def _layout(
    op: str, kinds: list[tuple[list[Any], int]], room: int
) -> tuple[list[list[int]], list[Any]]:
    """What each kind of member adds to the position, and the load's value at each position."""
    choices = [list(dict.fromkeys(values)) for values, _ in kinds]
    radices = [n + 1 for options, (_, n) in zip(choices, kinds, strict=True) for _ in options[1:]]
    by_counts = math.prod(radices)
    if op == "sum" and all(isinstance(x, int | Fraction) for values in choices for x in values):
        rises = [x - min(values) for values, _ in kinds for x in values]
        tops, bottom = over_one_denominator(rises)
        unit = math.gcd(*tops.tolist()) or 1
        moves = (tops // unit).reshape(len(kinds), -1).tolist() if kinds else []
        span = 1 + sum(max(row) * n for row, (_, n) in zip(moves, kinds, strict=True))
        if span <= min(by_counts, room):
            least, step = sum(min(v) * n for v, n in kinds), simplest(Fraction(unit, bottom))
            return moves, [simplest(least + step * k) for k in range(span)]
    if by_counts > room:
        raise TooLargeError("The load takes too many values.")
    operation, values, moves = OPERATIONS[FOLDS[op][0]], [FOLDS[op][1]], []
    for options, (contributions, members) in zip(choices, kinds, strict=True):
        strides = [0, *(len(values) * (members + 1) ** k for k in range(len(options) - 1))]
        moves.append([strides[options.index(x)] for x in contributions])
        totals = _totals(op, options, members)
        values = [operation(value, total) for total in totals for value in values]
    return moves, [finished(value) for value in values]


def _totals(op: str, options: list[Any], members: int) -> list[Any]:
    """The reduction over like members, for each way to count those with each option but one."""
    operation, empty = OPERATIONS[FOLDS[op][0]], FOLDS[op][1]
    repeated = [
        list(itertools.accumulate([x] * members, operation, initial=empty)) for x in options
    ]
    totals = []
    for counts in itertools.product(range(members + 1), repeat=len(options) - 1):
        rest = members - sum(counts)
        parts = (row[n] for row, n in zip(repeated, (rest, *counts[::-1]), strict=True))
        totals.append(reduce(operation, parts) if rest >= 0 else _IMPOSSIBLE)
    return totals


def _reads(rows: Rows, part: Expression) -> Iterator[Indices]:
    """Keys `origin * N + player` for the players whose actions may be read."""
    nodes = rows.setting.network.nodes
    if part.op == "action" and part.args[0].reads_profile:
        require_rows(rows.count * nodes)
        yield (rows.origins[:, None] * nodes + np.arange(nodes)).ravel()
    elif part.op == "action":
        yield rows.origins * nodes + rows.players(rows.value(part.args[0]))
    elif part.op in FOLDS and part.reads_profile:
        yield from _reads(rows.inside(part)[0], part.args[0])
    else:
        for arg in part.args:
            yield from _reads(rows, arg)


def _over_neighbourhood(rows: Rows, body: Expression) -> Tables:
    nodes, size = rows.setting.network.nodes, rows.setting.menus.width
    keys = np.unique(np.concatenate(list(_reads(rows, body))))
    parents, members = np.divmod(keys, nodes)
    counts = add_by(parents, np.ones(len(keys), np.int64), rows.count)
    require_rows(np.exp(np.minimum(counts * math.log(size), 600)).sum())
    sizes, strides = size**counts, size ** unfold(counts)[1]

    def entries(origins: Indices, places: Indices) -> Column:
        def played(entry: Indices, players: Indices) -> Indices:
            member = np.searchsorted(keys, origins[entry] * nodes + players)
            return places[entry] // strides[member] % size

        return replace(rows.take(origins).restarted(), played=played).value(body)

    values, steps = _tabulate(entries, sizes), np.outer(strides, np.arange(size))
    return Tables(sizes, np.cumsum(sizes) - sizes, 0 * sizes, values, parents, members, steps)
