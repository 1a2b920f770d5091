"""The steps that sum out a graph's core: by a simple order, or by a tree of products if cheaper."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ....errors import TooLargeError
from ...games.factors import Indices
from .contraction_tree import find_tree, sliced_sizes
from .elimination_order import find_order
from .schedule import Scope, Step, schedule

MAX_TABLE = 2**25
MAX_SECONDS = 150.0
_MAX_ENTRIES = 2**32
_ENTRIES_PER_SECOND = 2e8
_CHEAP = 20_000
"""So many entries take about as long as a player's step takes in Python anyway."""
_MATRIX_SECONDS, _MAX_PLUS_SECONDS = 5e-11, 1e-9
"""For one product in a matrix product, and for one sum in the search for a maximiser."""


def refusal(seconds: float) -> TooLargeError:
    return TooLargeError(
        f"no order of elimination was found that takes under {min(seconds, MAX_SECONDS):g} s"
    )


class Plan:
    """A sliced player counts as having one action, and the steps are run for each in turn."""

    def __init__(
        self,
        players: Sequence[int],
        scopes: Sequence[Scope],
        sizes: Sequence[int],
        seconds: float,
        *,
        maximiser_known: bool,
    ) -> None:
        total = min(seconds * _ENTRIES_PER_SECOND, _MAX_ENTRIES)
        widest = int(min(MAX_TABLE, max(total / 64, 2**20)))  # A quick job takes little memory.
        order = find_order(players, scopes, sizes, widest=widest, total=total, enough=_CHEAP)
        self.seconds = order.entries / _ENTRIES_PER_SECOND if order else min(seconds, MAX_SECONDS)
        price, tree = _MATRIX_SECONDS if maximiser_known else _MAX_PLUS_SECONDS, None
        # No tree beats a sweep over a lattice, whose front is about the root of its size.
        each = order.entries / max(len(players), 1) if order else math.inf
        if each > _CHEAP and not (order and order.swept and math.log2(each) ** 2 < len(players)):
            tree = find_tree(scopes, sizes, price, self.seconds)
        if not (tree or order):
            raise refusal(seconds)
        self.players = order.players if order else players
        self._path, self.sliced = (tree.path, tree.sliced) if tree else ((), ())
        self.seconds = tree.seconds if tree else self.seconds
        self._scopes, self._whole_sizes = scopes, sizes
        self.sizes = sliced_sizes(sizes, self.sliced) if self.sliced else sizes
        fuse = 2**12 if maximiser_known else 2**8  # Only sums of products have a fast kernel.
        self.steps = schedule(scopes, self.players, self.sizes, self._path, fuse=fuse)
        lengths = [math.prod(map(self.sizes.__getitem__, scope)) for scope in scopes]
        ends = itertools.accumulate(lengths, initial=0)
        self.places = list(itertools.starmap(slice, itertools.pairwise(ends)))
        """Where each table is, among the entries of one slice."""

    @cached_property
    def single_steps(self) -> list[Step]:
        """For arithmetic in which a product costs as much as a pass over a table."""
        if self._path:
            return self.steps
        return schedule(self._scopes, self.players, self.sizes, fuse=0)

    @property
    def products(self) -> int:
        slices = math.prod(self._whole_sizes[i] for i in self.sliced)
        return slices * sum(math.prod(step.blocks) for step in self.single_steps)

    def slices(self) -> Iterator[tuple[tuple[int, ...], Indices | slice]]:
        """The sliced players' actions, and the entries that they read of all tables."""
        if not self.sliced:
            yield (), slice(None)
            return
        shapes = [[self._whole_sizes[i] for i in scope] for scope in self._scopes]
        starts = itertools.accumulate(map(math.prod, shapes), initial=0)
        numbered = [
            start + np.arange(math.prod(shape)).reshape(shape)
            for start, shape in zip(starts, shapes, strict=False)
        ]
        for actions in itertools.product(*(range(self._whole_sizes[i]) for i in self.sliced)):
            fixed = dict(zip(self.sliced, actions, strict=True))
            parts = (
                table[tuple(fixed.get(i, slice(None)) for i in scope)]
                for table, scope in zip(numbered, self._scopes, strict=True)
            )
            yield actions, np.concatenate(list(parts), axis=None)
