"""The values of the variables at one place in a tree, and the classes that they tell apart.

A bound player runs over the classes. Inside its binder it is no longer like the rest of its class,
so a vector such as `switch(a, i, x)` or a second player sees it as one more class, of one member.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import prod
from typing import Any

import numpy as np

from ....symbolic.language.tree import Node
from .classes import (
    Array,
    Matrix,
    Partition,
    Player,
    TooWideError,
    Value,
    Vector,
    joined,
    onto_axis,
    picked,
    taken,
)

STEP_WORK = 6_000
"""What a step costs before it touches any data. A unit of work is about a nanosecond."""
_ENTRY_WORK = 4
_WIDEST = 1 << 22
_MOST_KEPT = 1 << 25

type Rule = Callable[[Scope, Node], Any]


@dataclass
class Batch:
    """What all parts of one reading share."""

    sizes: Array
    """Of the classes, by candidate."""
    actions: tuple[Fraction, ...] | None
    interval: tuple[float, float]
    """The ends of the actions, if they are real."""
    rule: Rule
    """Gives the value of a node that is not a variable."""
    plain: bool
    """Whether each class is one player, whose label is the class's."""
    limit: float
    """The most work that the reading may take."""
    work: int = 0
    entries: int = 0
    kept: dict[Any, Any] = field(default_factory=dict)

    def spend(self, entries: int, steps: int = 1) -> None:
        self.work += _ENTRY_WORK * entries + STEP_WORK * steps
        if self.work > self.limit:
            raise TooWideError


@dataclass(frozen=True, slots=True)
class Scope:
    batch: Batch
    values: Mapping[str, Value]
    depth: int = 0
    """How many axes the bound variables take."""

    def value(self, node: Node) -> Any:
        """A condition's value is the share of the cases in which it holds."""
        if node.op == "var":
            return self.values[node.value]
        read = [self.values[name] for name in node.free]
        key, batch = (id(node), *map(id, read)), self.batch
        if key not in batch.kept:
            if node.sort not in ("number", "condition"):
                order = 1 if node.sort in ("vector", "set") else 2
                self.require_room(node.free, batch.sizes.shape[-1] ** order)
            found = batch.rule(self, node)
            # The variables' values are kept too, so that their ids stay theirs.
            batch.kept[key] = found, read
            batch.spend(size := _array_of(found).size)
            batch.entries += size
            if batch.entries > _MOST_KEPT:
                raise TooWideError
        return batch.kept[key][0]

    def require_room(self, names: Iterable[str], count: int) -> None:
        """For an array with this many entries at each value of these variables."""
        lengths = {1: len(self.batch.sizes)}
        for name in names:
            for axis, length in enumerate(reversed(shape_of(self.values[name])), 1):
                lengths[axis] = max(length, lengths.get(axis, 1))
        if prod(lengths.values()) * count > _WIDEST:
            raise TooWideError

    def given(self, values: Mapping[str, Value]) -> Scope:
        return Scope(self.batch, {**self.values, **values}, self.depth)

    def inside(self, values: Mapping[str, Value]) -> Scope:
        """The scope in which these values lie along one more axis."""
        return Scope(self.batch, {**self.values, **values}, self.depth + 1)

    def along(self, values: Array) -> Array:
        """A list of values, laid along the next axis."""
        return values.reshape(len(values), *[1] * (self.depth + 1), *values.shape[1:])

    def partition(self, names: Iterable[str] = ()) -> Partition:
        """The classes, with those bound players singled out that these variables depend on."""
        singled: set[str] = set()
        for name in () if self.batch.plain else names:
            value = self.values[name]
            if isinstance(value, Player) and value.member is not None:
                singled.add(name)
            elif isinstance(value, Vector | Matrix):
                singled.update(value.partition.singled)
        if not singled:
            return Partition(self.batch.sizes)
        order = tuple(sorted(singled))
        players = self._players(order)
        key = (order, *map(id, players))
        if key not in self.batch.kept:
            self.batch.kept[key] = Partition(self._sizes_without(players), order), players
        return self.batch.kept[key][0]

    def _players(self, names: tuple[str, ...]) -> list[Any]:
        return [self.values[name] for name in names]

    def _sizes_without(self, players: list[Player]) -> Array:
        sizes, singles = self.batch.sizes, []
        for position, player in enumerate(players):
            new = np.ones(1)
            for earlier in players[:position]:
                new = new * ~player.equals(earlier)
            singles.append(new[..., None])
            sizes = sizes - singles[-1] * (player.group[..., None] == np.arange(sizes.shape[-1]))
        found = joined([np.maximum(sizes, 0), *singles])
        self.batch.spend(2 * found.size, 4 * len(players))
        return found

    def members(self, partition: Partition) -> Player:
        """One player of each class, along the last axis. Only the singled ones are bound so far."""
        groups = np.arange(self.batch.sizes.shape[-1])[None]
        if self.batch.plain:
            return Player(groups)
        fresh = np.full((1, 1), self.depth)
        if not partition.singled:
            return Player(groups, fresh)
        players = self._players(partition.singled)
        return Player(
            joined([groups, *(player.group[..., None] for player in players)]),
            joined([groups * 0 + fresh, *(player.member[..., None] for player in players)]),
        )

    def each_player(self, name: str, partition: Partition) -> Scope:
        """The scope in which a variable runs over the classes."""
        members = self.members(partition)
        member = None if members.member is None else onto_axis(members.member, self.depth)
        return self.inside({name: Player(onto_axis(members.group, self.depth), member)})

    def place(self, player: Player, partition: Partition) -> Array:
        """Which class of a partition a player is in."""
        place, first = player.group, self.batch.sizes.shape[-1]
        for position, other in reversed(list(enumerate(self._players(partition.singled)))):
            place = np.where(player.equals(other), first + position, place)
        return place

    def at(self, vector: Vector, player: Player) -> Array:
        return picked(vector.entries, self.place(player, vector.partition))

    def between(self, blocks: Array, partition: Partition, row: Player, column: Player) -> Array:
        place = self.place(row, partition) * partition.count + self.place(column, partition)
        return picked(blocks.reshape(*blocks.shape[:-2], -1), place)

    def entry(self, matrix: Matrix, row: Player, column: Player) -> Array:
        found, same = self.between(matrix.blocks, matrix.partition, row, column), row.equals(column)
        if not same.any():
            return found
        return found + same * self.at(Vector(matrix.extra, matrix.partition), row)

    def indicator(self, player: Player, partition: Partition) -> Array:
        """Of a player who is alone in a class of the partition."""
        return self.place(player, partition)[..., None] == np.arange(partition.count)

    def refined[T](self, value: T, partition: Partition) -> T:
        """A value on a partition that singles out more players."""
        if not isinstance(value, Vector | Matrix) or value.partition.singled == partition.singled:
            return value
        first = self.batch.sizes.shape[-1]
        own = (self.place(each, value.partition) for each in self._players(partition.singled))
        places = joined([np.arange(first)[None], *(place[..., None] for place in own)])
        if isinstance(value, Vector):
            return replace(value, entries=taken(value.entries, places), partition=partition)
        blocks = taken(taken(value.blocks, places[..., None, :]), places[..., None], -2)
        self.batch.spend(4 * blocks.size, 4)
        return replace(value, blocks=blocks, extra=taken(value.extra, places), partition=partition)

    def aligned(self, values: list[Any]) -> list[Any]:
        """The values, with their vectors and matrices on one partition."""
        singled = {x.partition.singled for x in values if isinstance(x, Vector | Matrix)}
        if len(singled) <= 1:
            return values
        partition = self.partition(name for names in singled for name in names)
        return [self.refined(value, partition) for value in values]


def _array_of(value: Value) -> Array:
    if isinstance(value, Player):
        return value.group
    if isinstance(value, Vector):
        return value.entries
    return value.blocks if isinstance(value, Matrix) else value


def shape_of(value: Value) -> tuple[int, ...]:
    """The lengths of the axes of the bound variables and of the batch."""
    shape = _array_of(value).shape
    return shape[: len(shape) - isinstance(value, Vector) - 2 * isinstance(value, Matrix)]
