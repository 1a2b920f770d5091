"""From the names in a file to players."""

import re
import unicodedata
from collections.abc import Hashable, Sequence
from decimal import Decimal
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

_WHOLE = re.compile(r"-?(0|[1-9]\d{0,18})(\.0*)?|-?\d(\.\d{1,20})?[eE]\+?[01]?\d")
# Pasting leaves marks of no width, and joining two files leaves a byte-order mark inside.
_UNSEEN = str.maketrans("\xa0", " ", "\xad\u200b\u200e\u200f\u202a\u202c\u2060\ufeff")
_UNSEEN |= str.maketrans("０１２３４５６７８９．", "0123456789.")


def clean(name: str) -> str:
    """One spelling for names that look the same."""
    name = name.strip()
    return name if name.isascii() else unicodedata.normalize("NFC", name.translate(_UNSEEN)).strip()


def _whole_number(name: str) -> int | None:
    """The integer that a name spells, as 12, 12.0 or 1.2e1 do. A code such as 007 spells none."""
    if not _WHOLE.fullmatch(name):
        return None
    top, bottom = Decimal(name).as_integer_ratio()
    return top if bottom == 1 and abs(top) < 2**63 else None


def as_integers(names: Sequence[str]) -> list[int] | None:
    integers = []
    for name in names:
        if (integer := _whole_number(name)) is None:
            return None
        integers.append(integer)
    return integers


def players_of(names: NDArray[Any], notes: list[str]) -> tuple[Sequence[Hashable], NDArray[Any]]:
    """The labels, and each name's player. Integers go in order, other names as first seen."""
    if names.dtype.kind == "i":
        return _in_order(names)
    first_seen: dict[str, int] = {}
    firsts = np.fromiter(map(first_seen.setdefault, names.tolist(), count()), int, len(names))
    player: dict[str, int] = {}
    players = np.empty(len(names), np.int64)
    players[list(first_seen.values())] = [
        player.setdefault(clean(name), len(player)) for name in first_seen
    ]
    labels = list(player)
    if integers := as_integers(labels):
        return _in_order(np.array(integers)[players[firsts]])
    notes += look_alikes(labels)
    return labels, players[firsts]


def _in_order(numbers: NDArray[Any]) -> tuple[Sequence[Hashable], NDArray[Any]]:
    low, high = int(numbers.min()), int(numbers.max())
    if high - low > 4 * len(numbers):
        labels, players = np.unique(numbers, return_inverse=True)
        return labels.tolist(), players
    present = np.zeros(high - low + 1, bool)
    present[numbers - low] = True
    if present.all():
        return range(low, high + 1), numbers - low
    return (np.flatnonzero(present) + low).tolist(), (np.cumsum(present) - 1)[numbers - low]


def best_labels(
    ids: Sequence[Hashable], names: Sequence[object], notes: list[str]
) -> list[Hashable]:
    """The nodes' names where they tell all nodes apart, and else their ids."""
    texts = [clean(str(name)) for name in names if name is not None]
    if len(set(texts) - {""}) < len(ids):
        if any(texts):
            notes.append("nodes go by their ids, as some names are missing or repeated")
        texts = [str(node) for node in ids]
    integers = as_integers(texts)
    return list(integers if integers and len(set(integers)) == len(ids) else texts)


def two_sides(left: Sequence[Hashable], right: Sequence[Hashable], notes: list[str]) -> list[Any]:
    """The labels of a two-mode network: its rows, and then its columns."""
    notes.append(f"two-mode, with {len(left):,} rows and {len(right):,} columns as nodes")
    if set(map(str, left)).isdisjoint(map(str, right)):
        return [*left, *right] if type(left[0]) is type(right[0]) else [*map(str, (*left, *right))]
    notes.append("the two sides are numbered apart, and are named L1, R1 and so on")
    return [*(f"L{label}" for label in left), *(f"R{label}" for label in right)]


def look_alikes(names: Sequence[str]) -> list[str]:
    """A note on the first two names that differ only as a slip of the hand would make them."""
    seen: dict[str, str] = {}
    for name in names:
        other = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name:
            return [f"`{other}` and `{name}` are different nodes"]
    return []
