"""The game that a payoff defines on a network: each term goes to the smallest structure it fits."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..assembly import merge_arcs
from ..factors import Indices, Integers, add_by, compact, integer_type, magnitude
from ..game import Game, Lookups
from ..groups import unfold
from .columns import Column
from .expression import PLAYER, Expression
from .ratios import Ratios, ratios, times
from .rows import Rows, Setting, require_rows
from .scalars import Undefined
from .terms import terms
lazy from .approximation import rounded
lazy from .loads import Tables, lookups


@dataclass
class _Parts:
    own: list[tuple[Indices, Column]] = field(default_factory=list)
    arcs: list[tuple[Indices, Column]] = field(default_factory=list)
    lookups: list[tuple[Lookups, Column]] = field(default_factory=list)

    def add(self, rows: Rows, body: Expression) -> None:
        reads = body.actions()
        if body.has_load or any(read.args[0].reads_profile for read in reads):
            return self._add_lookups(rows, body)
        owners, others, wide = rows.owners, rows.owners, np.zeros(rows.count, bool)
        for read in reads:
            players = rows.players(rows.value(read.args[0]))
            others = np.where(others == owners, players, others)
            wide |= (players != owners) & (players != others)
        alone = others == owners
        for chosen in (alone, ~alone & ~wide):
            kept = np.flatnonzero(chosen)
            if chosen.all():
                self._add_pairs(rows, body, others)
            elif len(kept):
                self._add_pairs(rows.take(kept), body, others[kept])
        if wide.any():
            self._add_lookups(rows.take(np.flatnonzero(wide)), body)

    def _add_pairs(self, rows: Rows, body: Expression, others: Indices) -> None:
        """Rows that read the owner alone, or else rows that read one more player each."""
        owners, actions = rows.owners, np.arange(rows.setting.menus.width)

        def played(_: Indices, players: Indices) -> Indices:
            mine = players == owners
            own, other = actions[:, None, None], actions[:, None]
            return own if mine.all() else np.where(mine, own, other) if mine.any() else other

        paired = others[0] != owners[0]
        require_rows(rows.count * len(actions) ** (1 + paired) / 8)
        table = replace(rows, played=played).value(body)
        rows.require_defined(table)
        table = table if isinstance(table.values, Ratios) else table.trimmed()
        if any(value != 0 for value in table.values):
            shape = (len(actions), len(actions) if paired else 1, table.codes.shape[-1])
            codes = np.broadcast_to(table.codes, shape).transpose(2, 0, 1)
            if paired:
                self.arcs.append((np.stack([owners, others], axis=1), Column(table.values, codes)))
            else:
                self.own.append((owners, Column(table.values, codes[..., 0])))

    def _add_lookups(self, rows: Rows, body: Expression) -> None:
        for inside, tables in lookups(rows, body):
            found = _tidied(inside, tables)
            _require_reachable_defined(inside, found, tables)
            values = [0 if isinstance(x, Undefined) else x for x in tables.values.values]
            if any(value != 0 for value in values):
                self.lookups.append((found, Column(values, tables.values.codes)))


def _tidied(rows: Rows, tables: Tables) -> Lookups:
    """Each player is a member once, if it moves the position or owns the lookup."""
    nodes, numbers = rows.setting.network.nodes, np.arange(rows.count)
    keys = np.concatenate([tables.rows * nodes + tables.members, numbers * nodes + rows.owners])
    keys, groups = np.unique(keys, return_inverse=True)
    steps = add_by(groups[: len(tables.steps)], tables.steps, len(keys))
    parents, members = np.divmod(keys, nodes)
    kept = steps.any(axis=1) | (members == rows.owners[parents])
    starts = np.searchsorted(parents[kept], np.arange(rows.count + 1))
    bases = tables.offsets + tables.bases
    return Lookups(rows.owners, bases, starts, members[kept], steps[kept], tables.values.codes)


def _require_reachable_defined(rows: Rows, found: Lookups, tables: Tables) -> None:
    """A table has entries that no profile leads to, and only those may be undefined."""
    bad = tables.values.mapped(lambda value: isinstance(value, Undefined), bool)
    cleared = set()
    for row in np.flatnonzero(np.logical_or.reduceat(bad, tables.offsets)).tolist():
        steps, offset = found.steps[found.span(row)], tables.offsets[row]
        own = bad[offset : offset + tables.sizes[row]]
        case = tables.bases[row], own.tobytes(), tuple(sorted(map(tuple, steps.tolist())))
        if case not in cleared:
            reached = found.bases[row : row + 1]
            for step in steps:
                reached = np.unique(np.add.outer(reached, step))
            for code in tables.values.codes[reached[bad[reached]]].tolist():
                raise rows.undefined(row, tables.values.values[code])
            cleared.add(case)


def integers(columns: Sequence[Column], summands: int) -> tuple[list[Integers], int, int]:
    """The columns' numerators, their one denominator, and the rounding error of one entry."""
    exact, error = [ratios(column.values) for column in columns], 0
    if not all(exact):
        values, error = rounded([value for column in columns for value in column.values])
        rest = iter(values)
        exact = [ratios(list(itertools.islice(rest, len(column.values)))) for column in columns]
    parts = [part for part in exact if part]
    denominator = math.lcm(*(part.denominator for part in parts))
    tops = [times(part.tops, denominator // part.denominator) for part in parts]
    dtype = integer_type(max(map(magnitude, tops), default=0) * summands)
    tables = [top.astype(dtype)[column.codes] for top, column in zip(tops, columns, strict=True)]
    return tables, denominator, math.ceil(error * denominator)


def _merged(parts: Sequence[Lookups]) -> Lookups:
    owners = np.concatenate([part.owners for part in parts])
    offsets = np.cumsum([0, *(len(part.values) for part in parts)])
    bases = np.concatenate([p.bases + offset for p, offset in zip(parts, offsets, strict=False)])
    lengths = np.concatenate([np.diff(part.starts) for part in parts])
    order = np.argsort(owners, kind="stable")
    groups, ranks = unfold(lengths[order])
    members = (np.cumsum(lengths) - lengths)[order][groups] + ranks
    return Lookups(
        owners[order],
        bases[order],
        np.concatenate([[0], np.cumsum(lengths[order])]),
        np.concatenate([part.members for part in parts])[members],
        np.concatenate([part.steps for part in parts])[members],
        np.concatenate([part.values for part in parts]),
    )


def build_game(payoff: Expression, setting: Setting, title: str = "") -> Game:
    """The game in which `PLAYER` gets the payoff."""
    parts, everyone = _Parts(), Rows.of_players(setting)
    for term in terms(payoff):
        rows, _ = everyone.expand(term.clauses)
        if rows.count:
            parts.add(rows, term.body)
    return _assembled(parts, setting, title)


def build_shares(welfare: Expression, setting: Setting) -> Game:
    """A game whose payoffs add up to a function of the profile. A term goes to one it reads."""
    parts, once = _Parts(), Rows.of_players(setting).take(np.zeros(1, np.int64))
    for term in terms(welfare):
        rows, _ = once.expand(term.clauses)
        reads = (
            part.args[0] for part in term.body.find(lambda part: part.op in ("action", "nbrs"))
        )
        known = [read for read in reads if read.op == "var" and read.value in rows.variables]
        if known:
            owners = Column(range(setting.network.nodes), rows.players(rows.value(known[0])))
            rows = replace(rows, variables={**rows.variables, PLAYER: owners})
        if rows.count:
            parts.add(rows, term.body)
    return _assembled(parts, setting, "")


def _assembled(parts: _Parts, setting: Setting, title: str) -> Game:
    nodes, menus, size = setting.network.nodes, setting.menus, setting.menus.width
    pieces = [*parts.own, *parts.arcs, *parts.lookups]
    summands = sum(len(rows) for rows, _ in pieces)
    tops, denominator, error = integers([column for _, column in pieces], summands)
    dtype, numerators = tops[0].dtype if tops else np.int64, iter(tops)
    own = np.zeros((nodes, size), dtype)
    for owners, _ in parts.own:
        own += add_by(owners, np.broadcast_to(next(numerators), (len(owners), size)), nodes)
    batches = [(a, np.broadcast_to(next(numerators), (len(a), size, size))) for a, _ in parts.arcs]
    found = [replace(part, values=next(numerators)) for part, _ in parts.lookups]
    arcs, tables = merge_arcs(*_stacked(batches, np.zeros((0, size, size), dtype)), nodes)
    sizes = np.full(nodes, size) if menus.sizes is None else menus.sizes
    if sizes.min() < size and len(arcs):
        found, arcs, tables = [*found, _as_lookups(arcs, tables)], arcs[:0], tables[:0]
    if sizes.min() < size and not found:
        # Without a lookup the game would pass for one in which all have equally many actions.
        first, steps = np.zeros(1, np.int64), np.zeros((1, size), np.int64)
        found = [Lookups(first, first, np.arange(2), first, steps, np.zeros(1, dtype))]
    merged = _merged(found) if found else None
    if sizes.min() < size:
        has = np.arange(size) < sizes[:, None]
        own, merged = (
            own * has,
            merged and replace(merged, steps=merged.steps * has[merged.members]),
        )
    labels, actions = setting.network.labels, menus.of_each(nodes)
    return Game(
        labels,
        actions,
        sizes,
        denominator,
        own,
        arcs,
        tables,
        merged,
        error * summands,
        title=title,
    )


def _as_lookups(arcs: Indices, tables: Integers) -> Lookups:
    """Arcs need all players to have equally many actions, and lookups do not."""
    count, size, _ = tables.shape
    strides = np.where(arcs[:, :1] < arcs[:, 1:], [size, 1], [1, size])
    bases = np.arange(count) % len(compact(tables)) * size**2
    members, steps = np.sort(arcs).ravel(), np.outer(strides, np.arange(size))
    starts = 2 * np.arange(count + 1)
    return Lookups(arcs[:, 0], bases, starts, members, steps, compact(tables).ravel())


def _stacked(batches: list[tuple[Indices, Integers]], empty: Integers) -> tuple[Indices, Integers]:
    if not batches:
        return np.zeros((0, 2), np.int64), empty
    arcs = batches[0][0]
    if all(np.array_equal(arcs, other) for other, _ in batches[1:]):
        total = sum(compact(tables) for _, tables in batches)
        return arcs, np.broadcast_to(total, batches[0][1].shape)
    return np.concatenate([a for a, _ in batches]), np.concatenate([t for _, t in batches])
