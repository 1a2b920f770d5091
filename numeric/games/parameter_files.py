"""A parameter's values from a text table, such as a cost for each player."""

import itertools
import re
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ...errors import InputError, suggestion
from ...files import StrPath
from ...symbolic.language.numbers import rational
from ..graphs.readers.cells import Row, Table
from ..graphs.readers.columns import plain
from ..graphs.readers.containers import read_data
from ..graphs.readers.labels import clean
from ..graphs.readers.weights import exact_weights, is_number

Axis = Sequence[Hashable] | None
"""The labels that an argument ranges over, or None for any number."""

_PLAYER_HEADS = re.compile(r"(player|node|vertex|agent)(id|name)?"), re.compile(r"id|name|label")
"""In order: beside `player`, an `id` only numbers the rows."""


def read_values(path: StrPath, name: str, axes: Sequence[Axis]) -> dict[tuple[Any, ...], Fraction]:
    """Rows of arguments and then a value, or a bare list or matrix of values in the axes' order."""
    text = read_data(path)[0]
    if not any(map(str.isdigit, text)):
        raise InputError(f"{path}: holds no numbers.")
    table = Table(text, str(path), titles=False)
    rows = _tidied(list(table.rows()), axes)
    if entries := _bare(table, rows, axes):
        return _numbers(table, entries)
    spellings = [{clean(str(label)): label for label in axis or ()} for axis in axes]
    starts = (
        k
        for k, row in enumerate(rows)
        if _is_data(row, axes, spellings)
        or (k and _is_header(rows[k - 1], name, len(axes)) and any(map(is_number, row.cells)))
    )
    if (first := next(starts, None)) is None:
        layout = ",".join(["ARGUMENT"] * len(axes) if len(axes) > 1 else ["PLAYER"])
        raise InputError(f"{path}: has no rows of the form {layout},VALUE.")
    header = [cell.casefold() for cell in rows[first - 1].cells] if first else []
    width = max(len(row.cells) for row in rows[first:])
    if len(header) == width - 1 and name.casefold() in header and table.separator != ",":
        header = ["", *header]  # R leaves its row numbers out of the header.
    keys, column = _columns(table, rows[first:], header, name.casefold(), len(axes), width)
    if len(axes) == 1 and len(header) == width:
        player = _player_column(rows[first:], header, name.casefold(), spellings[0])
        if player is not None:
            keys, column = [player], keys[0] if player == column else column
    entries = {}
    for row in rows[first:]:
        cells = row.cells + [""] * (column + len(axes) + 1)
        key = tuple(
            _label(table, row, cells[k], axis, known)
            for k, axis, known in zip(keys, axes, spellings, strict=True)
        )
        if key in entries:
            shown = ", ".join(cells[k] for k in keys)
            raise table.error(row.line, f"`{shown}` has a value on line {entries[key][0]} already.")
        entries[key] = row.line, cells[column]
    return _numbers(table, entries)


def _tidied(rows: list[Row], axes: Sequence[Axis]) -> list[Row]:
    """Without empty columns, and with a labelled matrix as one row for each entry."""
    if len(axes) == 2 and rows and rows[0].cells == ["", *filter(None, rows[0].cells)]:
        heads = rows[0].cells[1:]
        if set(heads) == set(map(str, axes[1] or ())):
            pairs = (
                (row, itertools.zip_longest(heads, row.cells[1:], fillvalue="")) for row in rows[1:]
            )
            return [Row(row.line, [row.cells[0], *pair]) for row, each in pairs for pair in each]
    used = {k for row in rows for k, cell in enumerate(row.cells) if cell}
    return [Row(line, [x for k, x in enumerate(cells) if k in used]) for line, cells in rows]


def _is_header(row: Row, name: str, arity: int) -> bool:
    named = name.casefold() in map(str.casefold, row.cells)
    return named and len(row.cells) > arity and not any(map(is_number, row.cells))


def _is_data(row: Row, axes: Sequence[Axis], spellings: Sequence[Mapping[str, Hashable]]) -> bool:
    """A title or a header is passed over. If that loses a player's value, the player is missed."""
    if row.cells[0] in spellings[0]:
        return True
    named = any(cell in spellings[0] or is_number(cell) for cell in row.cells[:2])
    return bool(row.cells[0]) and named and any(map(is_number, row.cells[len(axes) :]))


def _bare(
    table: Table, rows: list[Row], axes: Sequence[Axis]
) -> dict[tuple[Any, ...], tuple[int, str]]:
    first = next((k for k, row in enumerate(rows) if all(map(is_number, row.cells))), len(rows))
    body, shape = rows[first:], [len(axis or ()) for axis in axes]
    widths = {len(row.cells) for row in body}
    cells = [(row.line, cell) for row in body for cell in row.cells]
    if len(axes) == 2 and widths == {shape[1]} and len(body) == shape[0]:
        keys = [(x, y) for x in axes[0] or () for y in axes[1] or ()]
        return dict(zip(keys, cells, strict=True))
    labels = axes[0]
    if (
        len(axes) > 1
        or not labels
        or not (widths == {1} or len(body) == 1 < len(cells) == shape[0])
    ):
        return {}
    numbers = [label for label in labels if isinstance(label, int | Fraction)]
    if sorted(numbers) != list(labels):
        raise table.error(body[0].line, "the order is not clear, so each row needs NAME,VALUE.")
    if len(cells) != len(labels):
        raise table.error(body[0].line, f"{len(labels):,} values are needed, not {len(cells):,}.")
    return {(label,): cell for label, cell in zip(labels, cells, strict=True)}


def _columns(
    table: Table, rows: list[Row], header: list[str], name: str, arity: int, width: int
) -> tuple[list[int], int]:
    """The columns of the arguments, and that of the value."""
    if header.count(name) > 1:
        raise InputError(f"{table.name}: two columns are named `{name}`.")
    if header == [name] and width == 2 and table.separator == ",":
        raise table.error(
            rows[0].line,
            f"the comma may mark decimals, as the header names only `{name}`. Write decimals with "
            "a point, or name both columns.",
        )
    if name in header and len(header) >= width > arity:
        column = header.index(name)
        # A column without a name is a data frame's row number, unless it is all there is.
        others = [k for k in range(width) if k != column]
        named = [k for k in others if header[k]]
        return (named if len(named) >= arity else others)[:arity], column
    if width == arity + 2 and header[:1] == [""] and len(header) == width:
        return list(range(1, arity + 1)), arity + 1
    if width > arity + 1:
        line = next(row.line for row in rows if len(row.cells) == width)
        raise table.error(
            line,
            f"has {width} cells, where {arity + 1} are expected. Name the column `{name}` in a "
            "header, quote a name that holds the separator, and write decimals with a point.",
        )
    return list(range(arity)), arity


def _player_column(
    rows: list[Row], header: list[str], name: str, known: Mapping[str, Hashable]
) -> int | None:
    """The column that the header says holds players: of `id` and `label`, the one that fits."""
    for words in _PLAYER_HEADS:
        if named := [k for k, x in enumerate(header) if x != name and words.fullmatch(plain(x))]:
            fit = (k for k in named if all("".join(row.cells[k : k + 1]) in known for row in rows))
            return next(fit, named[0])
    return None


def _label(table: Table, row: Row, cell: str, axis: Axis, known: Mapping[str, Hashable]) -> Any:
    if cell in known:
        return known[cell]
    if is_number(cell) and "," not in cell:
        number = rational(cell)
        if axis is None or str(number) in known:
            return known.get(str(number), number)
    hint = suggestion(cell, list(known)[:1000]) if len(known) > 0 and not is_number(cell) else ""
    problem = "is not a number" if axis is None else "is no player or action of this game"
    if axis is not None:
        hint = f"{hint[:200]} For people without ties, give the file as --node-table {table.name}."
    raise table.error(row.line, f"`{cell}` {problem}. {hint.strip()}".strip())


def _numbers(
    table: Table, entries: Mapping[tuple[Any, ...], tuple[int, str]]
) -> dict[tuple[Any, ...], Fraction]:
    lines, cells = zip(*entries.values(), strict=True)
    for line, cell in entries.values():
        if not is_number(cell):
            problem = f"`{cell[:40]}` is not a finite number" if cell else "the value is missing"
            raise table.error(line, f"{problem}. Write it as 3, 0.25 or 13/4.")
    tops, bottom = exact_weights(
        np.array(cells, object), lambda k: f"{table.name}, line {lines[k]}"
    )
    return {key: Fraction(top, bottom) for key, top in zip(entries, tops.tolist(), strict=True)}
