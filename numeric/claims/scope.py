"""What every rule of the array evaluator is given: the run's setting, and the variables' values."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf
from typing import Any

import numpy as np

from ...symbolic.language.tree import Node
from . import numbers, scalars, structure
from .grids import Grid
from .layout import BATCH, Array, along, require_room
from .logic import Flaw, Value
from .numbers import Exact, Number

STEP_EFFORT = 12_000
"""What one step costs before it touches any data, in float operations."""


class OutOfEffortError(Exception):
    """A run has used up its allowance."""


@dataclass
class Setting:
    """What all parts of one evaluation share, and what is learnt on the way."""

    players: int
    actions: tuple[Fraction, ...] | None
    roots: Sequence[Node]
    is_total: Callable[[Node], bool] = lambda _: False
    """Whether a part is known to be defined everywhere."""
    sizes: Mapping[str, int] = field(default_factory=dict)
    """How many values each range of the file's `[indices]` has."""
    grids: Mapping[str, Grid] = field(default_factory=dict)
    """The functions that are held as tables. The others are members of `functions`."""
    allowance: float = inf
    deadline: float = inf
    watch_labels: bool = False
    listener: Callable[[Node, list[Value], Value | None], None] | None = None
    """Told the operands of each comparison, and the operands and value of each operation."""
    measured: Node | None = None
    """A comparison whose margin is wanted."""

    margin: Array | None = field(default=None, init=False)
    """How far apart its sides were when it was last read, as a share of their size."""
    longest_loop: int = field(default=0, init=False)
    """The most terms that a generator had, counting those of the generators around it."""
    effort: int = field(default=0, init=False)
    """Float operations so far, roughly. Unlike the clock, it is the same on every machine."""
    rounded: bool = field(default=False, init=False)
    labels_mattered: bool = field(default=False, init=False)
    """Whether a result may have depended on the order of players, or of an edge's ends."""

    def spend(self, effort: int) -> None:
        self.effort += effort + STEP_EFFORT
        if self.effort > self.allowance:
            raise OutOfEffortError
        if time.monotonic() > self.deadline:
            raise TimeoutError

    def leave_unread(self, node: Node) -> None:
        """Note a part that is not read at every value of its variables, and so is not watched."""
        if self.watch_labels and structure.may_depend_on_order(node, self.is_total):
            self.labels_mattered = True


@dataclass(frozen=True, slots=True)
class Scope(ABC):
    """The values of the variables at one place in the tree."""

    run: Setting
    values: Mapping[str, Number]
    next_axis: int
    turns: int
    """How many times a plain loop would come here."""
    _repeated: frozenset[Node]
    _kept: dict[Any, tuple[Any, list[Number]]]

    def binding(self, variable: Node, values: Number, count: int = 1) -> Scope:
        """The scope inside a binder, whose variable has `count` values along `next_axis`."""
        require_room((1,) * -self.next_axis)
        inside = {**self.values, variable.value: values}
        turns = self.turns * count
        self.run.longest_loop = max(self.run.longest_loop, turns)
        return replace(self, values=inside, next_axis=self.next_axis - 1, turns=turns)

    def each_player(self, axis: int) -> Exact:
        require_room((self.run.players, *[1] * BATCH))
        return numbers.integers(along(np.arange(self.run.players), axis), self.run.players - 1)

    @abstractmethod
    def truth(self, node: Node) -> Array:
        """A condition's possible answers at each point."""

    @abstractmethod
    def value(self, node: Node) -> Value:
        """The value of any other node at each point."""

    def index(self, node: Node) -> tuple[Array, Flaw]:
        """A player, as an index that is in range even where the player is undefined."""
        value = self.value(node)
        return self.indices(value.data), value.flaw

    def indices(self, players: Number) -> Array:
        whole = scalars.whole(players)[0].numerator
        return np.minimum(np.maximum(whole, 0), self.run.players - 1).astype(np.intp)

    def once[T](self, name: object, inputs: list[Number], compute: Callable[[], T]) -> T:
        key = (name, *map(id, inputs))
        if key not in self._kept:
            # The inputs are kept too, so that their ids stay theirs.
            self._kept[key] = compute(), inputs
        return self._kept[key][0]
