"""Equal keys, equal rows and ragged groups, in numpy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .factors import Indices


def distinct(keys: Indices, bound: int) -> tuple[Indices, Indices]:
    """The distinct keys in order, all below `bound`, and each key's position among them."""
    if bound > 4 * keys.size + 64:
        used, codes = np.unique(keys, return_inverse=True)
        return used, codes.reshape(keys.shape)
    seen = np.zeros(bound, bool)
    seen[keys] = True
    return np.flatnonzero(seen), keys if seen.all() else (np.cumsum(seen) - 1)[keys]


def distinct_rows(rows: NDArray[Any]) -> tuple[Indices, Indices]:
    """One place of each distinct row, and for every row which of those it equals."""
    if rows.dtype == object or len(rows) < 32:
        known: dict[tuple[int, ...], int] = {}
        codes = np.array([known.setdefault(tuple(r), len(known)) for r in rows.tolist()], np.int64)
        places = np.empty(len(known), np.int64)
        places[codes] = np.arange(len(codes))
        return places, codes
    # The rows are packed into one word each. The low bits keep a row's place through the sort.
    shift = len(rows).bit_length()
    keys, bound, room = np.zeros(len(rows), np.int64), 1, 2 ** (62 - shift)
    for column in rows.T:
        low = int(column.min())
        size = int(column.max()) - low + 1
        if bound * size > room:
            used, keys = distinct(keys, bound)
            bound = len(used)
        if bound * size > room:
            used, column = np.unique(column, return_inverse=True)
            low, size = 0, len(used)
        keys *= size
        keys += column
        if low:
            keys -= low
        bound *= size
    if bound > room:
        order = np.argsort(keys)
        keys = keys[order]
    else:
        keys = np.sort((keys << shift) | np.arange(len(rows)))
        order, keys = keys & (2**shift - 1), keys >> shift
    opens, codes = np.concatenate([[True], keys[1:] != keys[:-1]]), np.empty(len(rows), np.int64)
    codes[order] = np.cumsum(opens) - 1
    return order[opens], codes


def unfold(lengths: Indices) -> tuple[Indices, Indices]:
    """For groups of these lengths laid end to end, each place's group and its rank in it."""
    groups = np.repeat(np.arange(len(lengths)), lengths)
    return groups, np.arange(len(groups)) - (np.cumsum(lengths) - lengths)[groups]
