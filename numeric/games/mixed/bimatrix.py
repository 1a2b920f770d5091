"""All extreme equilibria of a game of two players, by vertex enumeration.

They are the pairs of vertices of the two best-response polytopes in which every action is either
unused or a best reply (Avis, Rosenberg, Savani and von Stengel, 2010).
"""

import math
from collections.abc import Iterator

import numpy as np

from ....errors import TooLargeError
from ..factors import Indices, Integers, magnitude
from ..groups import unfold
from .polymatrix import Weights
from .vertices import Labels, Polytope, label_keys

_MAX_COMPARISONS = 5 * 10**9


def _positive(table: Integers) -> Integers:
    """Smaller integers, from 1 up, with the same best replies for the player of the rows."""
    table = table - table.min(axis=0)
    table = table // (math.gcd(*table.ravel().tolist()) or 1) + 1
    return table.astype(np.int64 if magnitude(table) < 2**62 else object)


def _covering(first: Labels, second: Labels, exactly: int) -> Iterator[tuple[Indices, Indices]]:
    """Pairs, among them all that have every label between them.

    Vertices with no label to spare must have opposite labels, and are matched by a hash.
    """
    plain, others = first.sum(axis=1) == exactly, (~second).sum(axis=1) == exactly
    keys, left, right = label_keys(first.shape[1]), np.flatnonzero(plain), np.flatnonzero(others)
    wanted, offered = (np.einsum("vk,k->v", flags, keys) for flags in (first[left], ~second[right]))
    order = np.argsort(offered)
    starts, stops = (np.searchsorted(offered[order], wanted, side) for side in ("left", "right"))
    groups, ranks = unfold(stops - starts)
    yield left[groups], right[order[starts[groups] + ranks]]
    if (~plain).sum() * len(second) + (~others).sum() * len(first) > 64 * _MAX_COMPARISONS:
        raise TooLargeError("The game has too many degenerate vertices to pair.")
    yield _scanned(first, np.flatnonzero(~plain), second, np.arange(len(second)))
    yield _scanned(second, np.flatnonzero(~others), first, left)[::-1]


def _scanned(few: Labels, chosen: Indices, many: Labels, among: Indices) -> tuple[Indices, Indices]:
    """For each chosen vertex, those of the others that have all the labels that it lacks."""
    found = [np.zeros((2, 0), np.int64)]
    having = np.packbits(np.ascontiguousarray(many[among].T), axis=1) if len(chosen) else many
    for vertex in chosen.tolist():
        common = np.bitwise_and.reduce(having[~few[vertex]], axis=0)
        if common.any():
            partners = among[np.flatnonzero(np.unpackbits(common, count=len(among)))]
            found.append(np.stack([np.full(len(partners), vertex), partners]))
    first, second = np.hstack(found)
    return first, second


def extreme_equilibria(row: Integers, column: Integers) -> set[tuple[Weights, Weights]]:
    """From both players' payoff tables."""
    height, width = row.shape
    polytopes = Polytope(_positive(column.T)), Polytope(_positive(row))
    (first_bases, first), (second_bases, second) = (each.vertices() for each in polytopes)
    pairs = np.hstack(list(_covering(first, np.roll(second, height, axis=1), height)))
    points = []
    for polytope, bases, own in zip(polytopes, (first_bases, second_bases), pairs, strict=True):
        used, codes = np.unique(own, return_inverse=True)
        points.append(list(map(polytope.points(bases[used]).__getitem__, codes.tolist())))
    return {
        (x[:height], y[:width])
        for x, y in zip(*points, strict=True)
        if x and y and not math.sumprod(x, y[width:] + y[:width])
    }
