"""Games put together from their parts."""

import math
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...arguments import exact
from ...errors import InputError
from .factors import Indices, Integers, add_by, compact, integer_type, magnitude, take
from .game import Game, Lookups
lazy from ..graphs.readers.weights import exact_weights


def over_one_denominator(values: Sequence[Fraction | int]) -> tuple[Integers, int]:
    denominator = math.lcm(*{value.denominator for value in values})
    numerators = [value.numerator * (denominator // value.denominator) for value in values]
    return np.array(numerators, integer_type(max(map(abs, numerators), default=0))), denominator


def cast(tables: Integers, dtype: Any) -> Integers:
    """The tables in another dtype. A broadcast stays one."""
    return np.broadcast_to(compact(tables).astype(dtype, copy=False), tables.shape)


def merge_arcs(arcs: Indices, tables: Integers, players: int) -> tuple[Indices, Integers]:
    """Arcs in order, with the tables of repeated ones added up."""
    keys = arcs[:, 0] * players + arcs[:, 1]
    if (keys[1:] > keys[:-1]).all():
        return arcs, tables
    distinct, first, groups = np.unique(keys, return_index=True, return_inverse=True)
    if len(distinct) == len(keys):
        return arcs[first], take(tables, first)
    return arcs[first], add_by(groups, tables, len(distinct))


def pairwise_game(
    own: ArrayLike,
    arcs: ArrayLike,
    tables: ArrayLike,
    denominator: int = 1,
    players: Sequence[Hashable] | None = None,
    actions: tuple[Hashable, ...] | None = None,
) -> Game:
    """The game with these integer tables. One table serves for all arcs."""
    own, arcs = np.asarray(own), np.asarray(arcs, np.int64).reshape(-1, 2)
    count, size = own.shape
    tables = np.broadcast_to(tables, (len(arcs), size, size))
    dtype = integer_type(count * magnitude(own) + len(arcs) * magnitude(tables))
    return Game(
        range(count) if players is None else players,
        (actions or tuple(range(size)),) * count,
        np.full(count, size),
        denominator,
        own.astype(dtype),
        *merge_arcs(arcs, cast(tables, dtype), count),
    )


def table_game(
    payoffs: ArrayLike,
    players: Sequence[Hashable] | None = None,
    actions: Sequence[Sequence[Hashable]] | None = None,
    *,
    title: str = "",
) -> Game:
    """The game in which player i gets `payoffs[i][a_0, ..., a_{N-1}]`."""
    return integer_table_game(*numerators_of(payoff_arrays(payoffs)), players, actions, title=title)


def integer_table_game(
    numerators: Integers,
    denominator: int,
    players: Sequence[Hashable] | None = None,
    actions: Sequence[Sequence[Hashable]] | None = None,
    *,
    title: str = "",
) -> Game:
    """With fewer tables than players, the later players get nothing."""
    values, shape = numerators.ravel(), numerators.shape
    count, sizes = len(shape) - 1, np.array(shape[1:], np.int64)
    players = range(count) if players is None else tuple(players)
    labels = tuple(map(tuple, map(range, shape[1:]) if actions is None else actions))
    if len(set(players)) != count or len(players) != count:
        raise InputError(f"The payoffs are for {count} players, who need a distinct name each.")
    if [(len(row), len(set(row))) for row in labels] != [(size, size) for size in shape[1:]]:
        raise InputError(f"The players need {list(shape[1:])} distinct names for their actions.")
    values = values.astype(integer_type(count * magnitude(values)))
    size = int(sizes.max())
    strides = math.prod(shape[1:]) // np.cumprod(sizes)
    steps = np.where(np.arange(size) < sizes[:, None], np.outer(strides, np.arange(size)), 0)
    paid = np.arange(shape[0])
    lookups = Lookups(
        owners=paid,
        bases=paid * math.prod(shape[1:]),
        starts=np.arange(len(paid) + 1) * count,
        members=np.tile(np.arange(count), len(paid)),
        steps=np.tile(steps, (len(paid), 1)),
        values=values,
    )
    own, tables = np.zeros((count, size), values.dtype), np.zeros((0, size, size), values.dtype)
    no_arcs = np.zeros((0, 2), np.int64)
    return Game(players, labels, sizes, denominator, own, no_arcs, tables, lookups, title=title)


def payoff_arrays(payoffs: Any) -> list[NDArray[Any]]:
    layout = "Give one array a player, each with one axis a player, as in [A, B] for two players."
    try:
        # Numpy would round large integers to floats in order to put them beside others.
        arrays = [np.asarray(p, None if isinstance(p, np.ndarray) else object) for p in payoffs]
    except TypeError, ValueError:
        raise InputError(f"The payoffs are not arrays of numbers. {layout}") from None
    shapes = [array.shape for array in arrays]
    if len(set(shapes)) != 1 or len(shapes[0]) != len(arrays) or 0 in shapes[0]:
        raise InputError(f"The payoffs have the shapes {shapes[:4]}. {layout}")
    return arrays


def numerators_of(arrays: Sequence[NDArray[Any]]) -> tuple[Integers, int]:
    """Arrays of one shape, stacked, as integers over one denominator."""
    shape = (len(arrays), *arrays[0].shape)
    if all(np.can_cast(array.dtype, np.int64) for array in arrays):
        return np.concatenate(arrays, axis=None, dtype=np.int64).reshape(shape), 1
    if all(array.dtype == float and np.isfinite(array).all() for array in arrays):
        tops, bottom = exact_weights(np.concatenate(arrays, axis=None), lambda _: "The payoffs")
        return tops.reshape(shape), bottom
    entries = [
        entry if type(entry) in (int, Fraction) else exact(f"A payoff of player {player}", entry)
        for player, array in enumerate(arrays)
        for entry in array.flat
    ]
    tops, bottom = over_one_denominator(entries)
    return tops.reshape(shape), bottom
