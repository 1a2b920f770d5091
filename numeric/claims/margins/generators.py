"""Loops. Each variable gets an axis, and each term a weight: how many terms it stands for."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ....symbolic.language.tree import Node
from . import deviations
from .classes import (
    Array,
    Matrix,
    Player,
    TooWideError,
    UnreadError,
    Vector,
    entrywise,
    off_axis,
    onto_axis,
    padded,
    where_defined,
)
from .scopes import Scope

SURE = 1 - 1e-9
"""A share above this is the whole."""
_LONGEST_RANGE = 2_000
_MOST_PROFILES = 1 << 13
_ONE = np.ones(1)


@dataclass(frozen=True, slots=True)
class Loop:
    """The inside of a generator."""

    scope: Scope
    weights: Array
    outside: int
    """The depth of the scope around it."""

    def fold(self, how: np.ufunc, terms: Array, neutral: float) -> Array:
        """Over the terms that occur. An undefined weight makes the result undefined."""
        filler = neutral + 0 * self.weights if np.isnan(self.weights).any() else neutral
        terms = padded(np.where(self.weights > 1 - SURE, terms, filler), self.scope.depth + 1)
        self.scope.batch.spend(terms.size, 2)
        return _trimmed(how.reduce(terms, tuple(range(self.scope.depth - self.outside))), 1)

    def total(self, terms: Array) -> Array:
        return self.fold(np.add, terms * self.weights, 0.0)


def _trimmed(array: Array, rank: int) -> Array:
    while array.ndim > rank and len(array) == 1:
        array = array[0]
    return array


def entered(scope: Scope, node: Node) -> Loop:
    outside, weights, names = scope.depth, _ONE, set(node.free)
    for clause in node.args[1:]:
        if clause.op == "where":
            steps = [(scope, scope.value(clause.args[0]))]
        else:
            steps = _bindings(scope, node, clause, names)
            names = names | {variable.value for variable in clause.args[1:]}
        for scope, more in steps:
            # What is undefined behind a clause that has failed does not count.
            weights = np.where(weights == 0, 0, weights * more) if weights is not _ONE else more
            scope.batch.spend(weights.size, 2)
    return Loop(scope, weights, outside)


def _players(scope: Scope, name: str, names: set[str], but: Node | None = None) -> Any:
    """The scope in which a variable runs over the players, and the sizes of their classes."""
    partition = scope.partition(names)
    scope.require_room(names, partition.count)
    inside, sizes = scope.each_player(name, partition), onto_axis(partition.sizes, scope.depth)
    if but is not None and partition.singled == (but.value,):
        # Leaving out a player who cannot occur keeps this variable independent of that one.
        return scope.each_player(name, scope.partition()), sizes[:-1]
    return inside, sizes


def _bindings(
    scope: Scope, loop: Node, clause: Node, names: set[str]
) -> Iterator[tuple[Scope, Array]]:
    values, name = clause.args[0], clause.args[1].value
    if values.op == "players":
        yield _players(scope, name, names)
    elif values.op == "nbrs":
        graph, centre = scope.value(values.args[0]), player(scope, values.args[1])
        inside, sizes = _players(scope, name, names, but=values.args[1])
        yield inside, sizes * inside.entry(graph, centre, player(inside, clause.args[1]))
    elif values.op == "edges":
        graph = scope.value(values.args[0])
        scope, sizes = _players(scope, name, names)
        yield scope, sizes
        inside, sizes = _players(scope, clause.args[2].value, names | {name}, but=clause.args[1])
        ends = [player(inside, variable) for variable in clause.args[1:]]
        share = inside.entry(graph, *ends)
        if values.args[0].sort == "graph":
            share = share * precedes(inside, *ends)
        yield inside, sizes * share
    else:
        elements, weights = _elements(scope, loop, *clause.args)
        scope.require_room(names, len(weights))
        yield scope.inside({name: elements}), weights


def precedes(scope: Scope, first: Player, second: Player) -> Array:
    """Members of classes have no labels, so either of two comes first half of the time."""
    return (first.group < second.group) * 1.0 if scope.batch.plain else 0.5 * ~first.equals(second)


def player(scope: Scope, node: Node) -> Player:
    if isinstance(found := scope.value(node), Player):
        return found
    if not scope.batch.plain and node.op != "player":
        raise UnreadError
    return Player(np.nan_to_num(found).astype(np.intp))


def _elements(scope: Scope, loop: Node, values: Node, variable: Node) -> tuple[Any, Array]:
    """What a range of other things than players holds, along the next axis, and the weights."""
    actions = tuple(map(float, scope.batch.actions or ()))
    if values.op == "actions" and actions:
        listed = scope.along(np.array(actions))
        return listed, np.ones_like(listed)
    if values.op == "range":
        start, stop, step = (scope.value(arg) for arg in values.args)
        count = np.maximum(np.ceil((stop - start) / step), 0)
        count = where_defined(count <= _LONGEST_RANGE, count)
        turns = scope.along(np.arange(np.nan_to_num(count).max(initial=1)))
        return start + step * turns, (turns < count) + 0 * count
    if values.op == "subsets" or (values.op == "profiles" and actions):
        if not scope.batch.plain:
            raise UnreadError
        partition = scope.partition()
        choices = (0.0, 1.0) if values.op == "subsets" else actions
        rows = scope.along(_all_profiles(choices, partition.count))
        within = scope.value(values.args[0]).entries if values.op == "subsets" else np.inf
        return Vector(rows, partition), (rows <= within).all(-1) * 1.0
    deviation = deviations.Deviation.within(loop, variable) if values.op == "reals" else None
    if deviation is None or not deviation.profile.free | deviation.player.free <= {*scope.values}:
        raise UnreadError
    played = scope.at(scope.value(deviation.profile), player(scope, deviation.player))
    trials = deviations.trials(scope, played)
    return trials, scope.along(np.ones(len(trials)))


@lru_cache(maxsize=8)
def _all_profiles(actions: tuple[float, ...], players: int) -> Array:
    if len(actions) ** players > _MOST_PROFILES:
        raise TooWideError
    return np.array(actions)[np.indices((len(actions),) * players).reshape(players, -1).T]


def reduced(scope: Scope, node: Node) -> Any:
    loop = entered(scope, node)
    terms = loop.scope.value(node.args[0])
    if isinstance(terms, Player):
        terms = label(scope, terms)
    if isinstance(terms, Vector | Matrix):
        total = _total_of_arrays(scope, loop, terms)
        return total if node.op == "sum" else entrywise(np.divide, total, loop.total(_ONE))
    match node.op:
        case "sum":
            return loop.total(terms)
        case "prod":
            return loop.fold(np.multiply, terms**loop.weights, 1.0)
        case "max" | "min":
            how, neutral = (np.maximum, -np.inf) if node.op == "max" else (np.minimum, np.inf)
            found = loop.fold(how, terms, neutral)
            return where_defined(np.isfinite(found), found)
        case "all":
            return np.floor(loop.fold(np.minimum, terms, 1.0) / SURE)
        case "any":
            return np.ceil(loop.fold(np.maximum, terms, 0.0) * SURE)
    count = loop.total(_ONE)
    mean = loop.total(terms) / count
    return mean if node.op == "mean" else loop.total((terms - mean) ** 2) / count


def label(scope: Scope, who: Player) -> Array:
    """A player as a number."""
    if not scope.batch.plain:
        raise UnreadError
    return who.group.astype(float)


def _total_of_arrays(scope: Scope, loop: Loop, terms: Vector | Matrix) -> Vector | Matrix:
    if not scope.values.keys() >= set(terms.partition.singled):
        raise UnreadError

    def total(entries: Array, weights: Array) -> Array:
        own = weights.ndim - loop.weights.ndim + 1
        products = padded(np.where(weights > 0, entries * weights, 0), loop.scope.depth + own)
        return _trimmed(products.sum(tuple(range(loop.scope.depth - loop.outside))), own)

    return entrywise(total, terms, loop.weights)


def vector(scope: Scope, node: Node) -> Vector:
    """Of `vector(i, body)` or `set(i, condition)`."""
    variable, body = node.args
    partition = scope.partition(node.free)
    scope.require_room(node.free, partition.count)
    entries = _number(scope.each_player(variable.value, partition), body)
    entries = off_axis(entries, scope.depth, partition.count)
    return Vector(
        entries if scope.batch.plain else np.where(partition.sizes > 0, entries, 0), partition
    )


def matrix(scope: Scope, node: Node) -> Matrix:
    """Of `matrix(i, j, body)` or `graph(i, j, condition)`."""
    row, column, body = node.args
    partition = scope.partition(node.free)
    count, sizes = partition.count, partition.sizes
    rows = scope.each_player(row.value, partition)
    pairs = _number(rows.each_player(column.value, partition), body)
    blocks = off_axis(padded(pairs, scope.depth + 3), scope.depth + 1, count)
    blocks = np.moveaxis(padded(blocks, scope.depth + 3), 0, -2)
    blocks = _trimmed(blocks if blocks.shape[-2] == count else blocks.repeat(count, -2), 3)
    own = np.eye(count, dtype=bool)
    if node.sort == "matrix":
        same = _number(rows.given({column.value: rows.values[row.value]}), body)
        diagonal = np.where(sizes > 0, off_axis(same, scope.depth, count), 0)
    else:
        diagonal = np.zeros((1, count))
    blocks = np.where(sizes[..., None] * (sizes[..., None, :] - own) > 0, blocks, 0)
    if node.sort == "graph":
        blocks = np.maximum(blocks, blocks.mT)
    return Matrix(blocks, diagonal - blocks.diagonal(0, -2, -1), partition)


def _number(scope: Scope, node: Node) -> Array:
    found = scope.value(node)
    return label(scope, found) if isinstance(found, Player) else found
