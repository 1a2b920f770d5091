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
    keys = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        keys += column.astype(np.uint64)
        keys *= np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    order = np.argsort(keys)
    keys = keys[order]
    opens = np.concatenate([[True], keys[1:] != keys[:-1]])
    places, codes = order[opens], np.empty(len(rows), np.int64)
    codes[order] = np.cumsum(opens) - 1
    if len(places) == len(rows) or np.array_equal(rows[places[codes]], rows):
        return places, codes
    return distinct_rows(rows.astype(object))  # Two rows share a key.


def unfold(lengths: Indices) -> tuple[Indices, Indices]:
    """For groups of these lengths laid end to end, each place's group and its rank in it."""
    groups = np.repeat(np.arange(len(lengths)), lengths)
    return groups, np.arange(len(groups)) - (np.cumsum(lengths) - lengths)[groups]
