"""Functions that are held as tables: one entry for each point of a finite grid of arguments.

The entries lie along `COLUMN`. Off its grid such a function is 0.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod

import numpy as np

from . import logic, numbers, scalars
from .layout import BATCH, COLUMN, ROW, Array, fit
from .logic import TRUE, Value
from .numbers import ZERO, Number


@dataclass(frozen=True)
class Argument:
    """The values of one argument. Each of its entries is one of `choices`."""

    sort: str
    choices: tuple[Fraction | int, ...]
    players: int

    @cached_property
    def _places(self) -> Array:
        """Which digit of the argument's position each entry is, or -1 if it is none."""
        n = self.players
        if self.sort == "number":
            return np.zeros((1, 1), int)
        chosen = np.ones((1, n), bool)
        if self.sort in ("graph", "digraph"):
            chosen = ~(np.eye(n, dtype=bool) if self.sort == "digraph" else np.tri(n, dtype=bool))
        return np.where(chosen, chosen.sum() - chosen.cumsum().reshape(chosen.shape), -1)

    @cached_property
    def count(self) -> int:
        return len(self.choices) ** int(self._places.max() + 1)

    @cached_property
    def _steps(self) -> Array:
        return np.where(self._places >= 0, len(self.choices) ** self._places.clip(0), 0)

    def entries(self) -> Iterator[list[Fraction | int]]:
        """Each value in order, as a flat list. A graph has each edge above the diagonal."""
        steps, base = self._steps.ravel().tolist(), len(self.choices)
        for position in range(self.count):
            yield [self.choices[position // step % base if step else 0] for step in steps]

    def position(self, x: Number) -> tuple[Array, Array]:
        """Where a value comes in that order, and the condition that it is there at all."""
        if self.choices == tuple(range(len(self.choices))):
            whole, listed = scalars.whole(numbers.primal(x))
            inside = (whole.numerator >= 0) & (whole.numerator < len(self.choices))
            digits = np.where(inside, whole.numerator, 0).astype(np.intp)
            if isinstance(numbers.primal(x), numbers.Ball):
                return digits, listed
            listed = logic.conjunction(listed, logic.sure(inside))
        else:
            matches = [logic.comparison("eq", x, numbers.rationals([c])) for c in self.choices]
            digits = np.asarray(sum(k * (match == TRUE) for k, match in enumerate(matches)))
            listed = logic.constant(logic.FALSE)
            for match in matches:
                listed = logic.disjunction(listed, match)
        steps = self._steps.reshape(*self._steps.shape, *[1] * BATCH)
        fit(steps, digits)
        position = (digits * steps).sum((ROW, COLUMN), keepdims=True)
        return position, logic.every(logic.every(listed, ROW), COLUMN)


@dataclass(frozen=True)
class Grid:
    """The last argument varies fastest."""

    arguments: tuple[Argument, ...]

    @property
    def count(self) -> int:
        return prod(argument.count for argument in self.arguments)

    def points(self) -> Iterator[tuple[list[Fraction | int], ...]]:
        return itertools.product(*(argument.entries() for argument in self.arguments))

    def looked_up(self, table: Number, arguments: Sequence[Number]) -> Value:
        position, listed = np.zeros(1, np.intp), logic.constant(TRUE)
        for argument, x in zip(self.arguments, arguments, strict=True):
            own, is_listed = argument.position(x)
            fit(position, own)
            position, listed = position * argument.count + own, logic.conjunction(listed, is_listed)
        entry = numbers.picked(table, COLUMN, position)
        if (listed == TRUE).all():
            return Value(entry)
        return scalars.selected(listed, Value(entry), Value(ZERO))
