"""Worlds from a table of G, with an axis for each agent."""

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ....arguments import exact, whole
from ....errors import InputError
from ....files import StrPath, read_text
from ....symbolic.language.numbers import rational
from . import inputs
from .actions import MAX_ACTIONS
from .rules import Array, Rule
from .world import World

MAX_TABLE_BYTES = 50 * 2**20
_KEYS = {"world", "selfish", "absent"}


def from_table(
    table: Any, *, selfish: Any = None, absent: int | None = None, name: str = "table"
) -> World:
    """A world whose utility is `table[a_0][a_1]...`: an array, nested lists or a .json file.

    `selfish[i]` is agent i's own table, and `absent` is the action that stands for absence, which
    the Shapley value needs. A file gives them as {"world": ..., "selfish": ..., "absent": ...}.
    Short decimals are exact: 0.1 is 1/10. A table with longer floats carries their rounding.
    """
    if isinstance(table, str | os.PathLike):
        name, table = str(table), _read_table(table)
    if isinstance(table, Mapping) and "world" in table and table.keys() <= _KEYS:
        absent = table.get("absent") if absent is None else absent
        table, selfish = table["world"], table.get("selfish", selfish)
    entries, floats = _entries(name, table)
    if not floats.ndim:
        raise InputError(f"`{name}` needs an axis for each agent, such as [[2, 0], [0, 1]].")
    choices = whole("the number of actions", max(floats.shape), 1, MAX_ACTIONS)
    if absent is not None and whole("absent", absent, 0) >= min(floats.shape):
        raise InputError(f"`absent` is {absent}, but some agent has no action of that index.")
    own = None
    if selfish is not None:
        tables = _entries("selfish", selfish)
        if tables[0].shape != (floats.ndim, *floats.shape):
            raise InputError(f"`selfish` needs a table of shape {floats.shape} for each agent.")
        own = _table_rule(
            np.moveaxis(tables[0], 0, -1), np.moveaxis(tables[1], 0, -1), floats.shape
        )
    return World(
        name=name,
        sizes=np.array(floats.shape),
        actions=np.arange(choices),
        exact_actions=np.arange(choices).astype(object),
        rule=_table_rule(entries, floats, floats.shape),
        selfish=own,
        tabulated=True,
        absent=None if absent is None else whole("absent", absent, 0),
    )


def _read_table(path: StrPath) -> Any:
    try:
        return json.loads(read_text(path, max_bytes=MAX_TABLE_BYTES), parse_float=rational)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path}: this is not a JSON table like [[2, 0], [0, 1]]: {error}."
        ) from None


def _entries(name: str, table: Any) -> tuple[Array, Array]:
    """A table's numbers as they were given, and as floats."""
    if isinstance(table, np.ndarray) and table.dtype != object:
        return table.copy(), inputs.array(name, table).astype(float)
    arrays = table if isinstance(table, list | tuple) and all(map(_is_floats, table)) else ()
    if len({each.shape for each in arrays}) == 1:  # An object array would widen a float32.
        kind = min((each.dtype for each in arrays), key=lambda kind: kind.itemsize)
        return _entries(name, np.array(arrays, kind))
    try:
        entries = np.array(table, object)
        flat = entries.reshape(-1)
        flat[:] = [exact(name, x) if isinstance(x, str) else x for x in flat]
    except InputError:
        raise
    except ValueError:
        raise InputError(f"`{name}` must be numbers, in rows of equal length.") from None
    return entries, inputs.array(name, entries)


def _is_floats(table: Any) -> bool:
    return isinstance(table, np.ndarray) and table.dtype.kind == "f"


def _is_rounded(entries: Array) -> bool:
    """Whether some float has so many digits that it was computed, and not typed."""
    if entries.dtype == object:
        entries = np.array([x for x in entries.flat if isinstance(x, float | np.floating)])
    if not _is_floats(entries):
        return False
    digits = np.finfo(entries.dtype).precision * 4 // 5
    return any(x != type(x)(f"{x:.{digits}g}") for x in np.unique(entries))


def _table_rule(entries: Array, floats: Array, shape: tuple[int, ...]) -> Rule:
    def read(values: Array) -> Array:
        return np.array([exact("table", x) for x in values.flat], object).reshape(values.shape)

    def place(states: Array) -> tuple[Array, ...]:
        # An action that an agent lacks is asked for only with weight 0.
        return tuple(np.minimum(states.astype(int), np.array(shape) - 1).T)

    if _is_rounded(entries):
        given = entries if _is_floats(entries) else floats
        return Rule("The table", lambda s: given[place(s)])
    return Rule("The table", lambda s: floats[place(s)], lambda s: read(entries[place(s)]))
