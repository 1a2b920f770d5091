"""Payoff tables as users hold them: arrays, data frames, and the cells of a file."""

import math
import os
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from .assembly import payoff_arrays
from .table_layouts import Grid, Matrix, PayoffTable, matrix_in, table_in
lazy from .table_files import read_grids

_CELLS = "`list(np.moveaxis(payoffs, -1, 0))`"


def payoff_table(given: Any, actions: Any = None) -> PayoffTable:
    """`actions` names the actions of arrays. Of labelled tables, it gives their order."""
    table = _table(given)
    if actions is None:
        return table
    if isinstance(actions, Mapping):
        players = table.players or list(actions)
        if set(players) != set(actions):
            raise InputError(f"`actions` must have a list for each of the players {players}.")
        table, actions = replace(table, players=players), [actions[player] for player in players]
    if not np.iterable(actions) or isinstance(actions, str):
        raise InputError("With payoff tables, `actions` has a list of labels for each player.")
    actions = list(actions)
    if any(isinstance(own, str) or not np.iterable(own) for own in actions):
        actions = [actions] * len(table.arrays)
    actions = list(map(tuple, actions))
    if table.actions is None:
        return replace(table, actions=actions)
    order = np.ix_(*_places(table.actions, actions, "`actions`"))
    welfare = None if table.welfare is None else table.welfare[order]
    return PayoffTable([array[order] for array in table.arrays], table.players, actions, welfare)


def _is_frame(given: Any) -> bool:
    return hasattr(given, "index") and hasattr(given, "to_numpy")


def _table(given: Any) -> PayoffTable:
    if isinstance(given, Mapping):
        return replace(_table(list(given.values())), players=list(given))
    if _is_frame(given):
        return table_in(_grid(given))
    given = [given] if isinstance(given, str | os.PathLike) else given
    if not isinstance(given, np.ndarray) and np.iterable(given):
        given = list(given)
        if given and all(isinstance(path, str | os.PathLike) for path in given):
            grids = [grid for path in given for grid in read_grids(path)]
            return table_in(grids[0]) if len(grids) == 1 else _joined(list(map(matrix_in, grids)))
        if any(map(_is_frame, given)):
            return _joined([_matrix(each, f"Table {k}") for k, each in enumerate(given, 1)])
    return PayoffTable(payoff_arrays(_by_player(given)))


def _by_player(given: Any) -> Any:
    """The players' axis may come first, or last as in a table with all payoffs in each cell."""
    if isinstance(given, list) and all(isinstance(each, np.ndarray) for each in given):
        return given
    try:
        array = np.asarray(given, None if isinstance(given, np.ndarray) else object)
        if array.dtype == object and array.size and isinstance(array.flat[0], tuple):
            return list(np.moveaxis(np.array(array.tolist(), object), -1, 0))
    except TypeError, ValueError:
        return given
    count = array.ndim - 1
    if count < 2 or array.shape[-1] != count:
        return given
    in_cells = np.moveaxis(array, -1, 0)
    if array.shape[0] != count:
        return list(in_cells)
    inner = given
    for _ in range(count - 1):
        inner = inner[0]
    tuples_in_lists = isinstance(inner, list) and isinstance(inner[0], tuple)
    if (isinstance(given, np.ndarray) or tuples_in_lists) and not np.array_equal(array, in_cells):
        raise InputError(
            f"Payoffs of shape {array.shape} may be one table for each player, or one table with "
            f"{'a pair of payoffs' if count == 2 else 'all payoffs'} in each cell. For the first, "
            f"give `list(np.array(payoffs))`. For the second, {_CELLS}."
        )
    return given


def _grid(frame: Any) -> Grid:
    """A data frame's cells, with its labels around them as in a file."""
    if not hasattr(frame, "columns"):
        raise InputError("A series holds one player's payoffs. Give a list with one for each.")
    cells = frame.astype(object).to_numpy().tolist()
    if frame.index.nlevels > 1:
        rows = [
            [*frame.index.names, *frame.columns],
            *([*k, *r] for k, r in zip(frame.index, cells, strict=True)),
        ]
        return Grid("The data frame", list(enumerate(rows)), "row")
    names = frame.index.name, frame.columns.name
    corner = "\\".join(map(str, names)) if None not in names else ""
    rows = [[corner, *frame.columns], *([k, *r] for k, r in zip(frame.index, cells, strict=True))]
    return Grid("The data frame", list(enumerate(rows)), "row")


def _matrix(given: Any, name: str) -> Matrix:
    if not _is_frame(given):
        raise InputError(f"{name} has no labels, and another has. Make both data frames, or none.")
    if hasattr(given, "columns"):
        names = given.index.name, given.columns.name
        return Matrix(name, given.to_numpy(), [list(given.index), list(given.columns)], names)
    levels = [given.index.get_level_values(k).factorize() for k in range(given.index.nlevels)]
    labels = [list(distinct) for _, distinct in levels]
    if not given.index.is_unique or len(given) != math.prod(map(len, labels)):
        raise InputError(f"{name} needs exactly one payoff for each profile.")
    values = np.empty(list(map(len, labels)), given.to_numpy().dtype)
    values[tuple(codes for codes, _ in levels)] = given.to_numpy()
    return Matrix(name, values, labels, tuple(given.index.names))


def _joined(matrices: list[Matrix]) -> PayoffTable:
    first = matrices[0]
    arrays = [_aligned(each, first.labels, first.players) for each in matrices]
    if len(arrays) != first.values.ndim:
        raise InputError(
            f"There are {len(arrays)} tables ({', '.join(each.name for each in matrices[:4])}), "
            f"and a game of {first.values.ndim} players needs one for each."
        )
    named = None not in first.players and len(set(first.players)) == len(arrays)
    actions = [tuple(own or range(n)) for own, n in zip(first.labels, arrays[0].shape, strict=True)]
    return PayoffTable(payoff_arrays(arrays), first.players if named else None, actions)


def _aligned(matrix: Matrix, labels: Sequence[Any], players: Sequence[Any] = ()) -> NDArray[Any]:
    """The axes are matched by their players' names or, failing that, by their labels."""
    axes = list(range(matrix.values.ndim))
    own, wanted = ([set(each or ()) for each in side] for side in (matrix.labels, labels))
    if len(set(players) - {None}) == len(axes) and set(players) == set(matrix.players):
        axes = [matrix.players.index(player) for player in players]
    elif own != wanted and own[::-1] == wanted:
        axes.reverse()
    values, own = matrix.values.transpose(axes), [matrix.labels[axis] for axis in axes]
    if not any(own) and not any(labels):
        return values
    both = [
        [each or range(size) for each, size in zip(side, values.shape, strict=False)]
        for side in (own, labels)
    ]
    return values[np.ix_(*_places(both[0], both[1], matrix.name))]


def _places(
    own: Sequence[Sequence[Any]], wanted: Sequence[Sequence[Any]], name: str
) -> list[list[int]]:
    if len(own) != len(wanted):
        raise InputError(f"{name} is for {len(own)} players, and the game has {len(wanted)}.")
    found = []
    for labels, order in zip(own, wanted, strict=True):
        places = {label: k for k, label in enumerate(labels)}
        if len(places) < len(labels) or len(order) != len(labels) or places.keys() != set(order):
            raise InputError(
                f"{name}: the labels {list(labels)[:8]} and {list(order)[:8]} must name the same "
                "actions, once each."
            )
        found.append([places[label] for label in order])
    return found


def aligned(given: Any, actions: Sequence[Sequence[Hashable]], name: str) -> NDArray[Any]:
    """One number for each profile, from an array or, by its labels, from a data frame."""
    if _is_frame(given):
        return _aligned(_matrix(given, name), actions)
    array, shape = np.asarray(given, getattr(given, "dtype", object)), tuple(map(len, actions))
    if array.shape != shape:
        raise InputError(f"{name} needs the shape {shape}, one axis a player, not {array.shape}.")
    return array
