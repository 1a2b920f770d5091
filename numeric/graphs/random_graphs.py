"""Seeded random graphs, built with array operations so that a million nodes take seconds."""

import math

import numpy as np
from numpy.typing import NDArray
lazy from numpy.random import Generator

from ...errors import InputError
from .readers.assembly import as_pairs, check_size

Built = tuple[int, NDArray[np.int64]]
"""The number of nodes, and the edges."""


def need(condition: bool, what: str) -> None:
    if not condition:
        raise InputError(f"this family needs {what}.")


def ring(nodes: int, degree: int) -> Built:
    """Each node is joined to the `degree` nearest on a circle."""
    need(degree % 2 == 0 and degree < nodes, "an even degree below the number of nodes")
    check_size("ring", nodes, nodes * degree // 2)
    i, step = np.indices((nodes, degree // 2)).reshape(2, -1)
    return nodes, np.column_stack([i, (i + step + 1) % nodes])


def tree(nodes: int, *, rng: Generator) -> Built:
    """Uniform over labelled trees, by Aldous's construction."""
    children = np.arange(1, nodes)
    parents = np.minimum(rng.integers(nodes, size=nodes - 1), children - 1)
    return nodes, rng.permutation(nodes)[np.column_stack([parents, children])]


def uniform(nodes: int, edges: int, *, rng: Generator) -> Built:
    """Uniform over the graphs with this many edges."""
    pairs = math.comb(nodes, 2)
    need(edges <= pairs, f"at most {pairs:,} edges")
    check_size("random", nodes, edges)
    # The pair i < j has the rank j (j - 1) / 2 + i.
    ranks = rng.choice(pairs, edges, replace=False, shuffle=False)
    j = ((1 + np.sqrt(1 + 8.0 * ranks)) / 2).astype(np.int64)
    return nodes, np.column_stack([ranks - j * (j - 1) // 2, j])


def independent(nodes: int, probability: float, *, rng: Generator) -> Built:
    need(probability <= 1, "a probability between 0 and 1")
    return uniform(nodes, int(rng.binomial(math.comb(nodes, 2), probability)), rng=rng)


def regular(nodes: int, degree: int, *, rng: Generator) -> Built:
    """Ends are paired at random; loops and repeats are then switched away. Nearly uniform."""
    need(degree < nodes, "a degree below the number of nodes")
    need(nodes * degree % 2 == 0, "an even number of nodes or an even degree")
    check_size("regular", nodes, nodes * degree // 2)
    if 2 * degree >= nodes:
        joined = np.tri(nodes, k=-1, dtype=bool)
        absent = np.sort(regular(nodes, nodes - 1 - degree, rng=rng)[1])
        joined[absent[:, 1], absent[:, 0]] = False
        return nodes, np.argwhere(joined)
    pairs = as_pairs(rng.permutation(np.repeat(np.arange(nodes), degree)))
    while len(bad := _faulty(nodes, pairs)):
        # Each faulty edge swaps an end with another edge, unless that repeats an edge.
        mates = rng.permutation(np.setdiff1d(rng.integers(len(pairs), size=4 * len(bad)), bad))
        bad = rng.permutation(bad)[: len(mates)]
        mates = mates[: len(bad)]
        theirs = rng.permuted(pairs[mates], axis=1)
        first, second = (np.column_stack([pairs[bad, k], theirs[:, k]]) for k in (0, 1))
        taken = _keys(nodes, pairs)
        free = ~np.isin(_keys(nodes, np.vstack([first, second])), taken, kind="sort")
        fine = free.reshape(2, -1).all(axis=0)
        pairs[bad[fine]], pairs[mates[fine]] = first[fine], second[fine]
        if not fine.any() and len(pairs) < 100:  # A small graph may have no such swap.
            pairs = as_pairs(rng.permutation(pairs.ravel()))
    return nodes, pairs


def small_world(nodes: int, degree: int, probability: float, *, rng: Generator) -> Built:
    """Watts and Strogatz: each edge of a ring moves one end with this probability."""
    need(probability <= 1, "a probability between 0 and 1")
    need(2 * degree <= nodes, "a degree of at most half the number of nodes")
    pairs = ring(nodes, degree)[1]
    moved = rng.random(len(pairs)) < probability
    pairs = np.vstack([pairs[~moved], pairs[moved]])  # Of two equal edges, the later is redrawn.
    redrawn = np.arange(int((~moved).sum()), len(pairs))
    while len(redrawn):
        pairs[redrawn, 1] = rng.integers(nodes, size=len(redrawn))
        redrawn = _faulty(nodes, pairs)
    return nodes, pairs


def scale_free(nodes: int, links: int, *, rng: Generator) -> Built:
    """Barabási and Albert: from a star, each new node links to earlier ones, drawn by degree."""
    need(0 < links < nodes, "at least 1 link a node, and fewer links than nodes")
    size = (nodes - links) * links
    check_size("scale-free", nodes, size)
    ends = np.repeat(np.arange(links, nodes), 2 * links)
    ends[1 : 2 * links : 2] = np.arange(links)
    # To draw by degree is to copy an end of an earlier edge, which may itself be a copy.
    copied = np.arange(2 * size)
    redrawn = np.arange(links, size)
    while len(redrawn):
        copied[2 * redrawn + 1] = rng.integers(redrawn // links * links * 2)
        while not np.array_equal(further := copied[copied], copied):
            copied = further
        redrawn = _faulty(nodes, as_pairs(ends[copied]))
    return nodes, as_pairs(ends[copied])


def _keys(nodes: int, pairs: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.minimum(*pairs.T) * nodes + np.maximum(*pairs.T)


def _faulty(nodes: int, pairs: NDArray[np.int64]) -> NDArray[np.intp]:
    """The positions of the loops, and of each edge that an earlier one equals."""
    keys = _keys(nodes, pairs)
    ordered = np.sort(keys)
    suspects = np.flatnonzero(np.isin(keys, ordered[1:][ordered[1:] == ordered[:-1]]))
    repeats = np.delete(suspects, np.unique(keys[suspects], return_index=True)[1])
    return np.union1d(repeats, np.flatnonzero(pairs[:, 0] == pairs[:, 1]))
