"""Vectors and matrices that are constant on classes of players, and their algebra.

A number is an array of shape (..., batch). Each leading axis belongs to a bound variable, the
innermost first. A vector adds a last axis for the classes, and a matrix two. Undefined is NaN.

A matrix with a constant block for each pair of classes acts on vectors that are constant on the
classes as its small quotient matrix does. On a vector that sums to zero within one class, it acts
as multiplication by `extra`. Products, inverses and eigenvalues follow from these two parts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]

_SINGULAR = 1e9


class UnreadError(Exception):
    """The claim has a part that cannot be read on these classes."""


class TooWideError(UnreadError):
    """An array would be too large. A smaller batch may help."""


@dataclass(frozen=True, slots=True)
class Player:
    """A member of a class. Members of one class are the same player if their numbers agree."""

    group: Array
    member: Array | None = None
    """None where the class is known to have no other member."""

    def equals(self, other: Player) -> Array:
        if self.member is None or other.member is None:
            return self.group == other.group
        return (self.group == other.group) & (self.member == other.member)


@dataclass(frozen=True, slots=True)
class Partition:
    """The classes, followed by a class of one for each bound player that is singled out."""

    sizes: Array
    """Some may be 0, such as a class whose only member is singled out."""
    singled: tuple[str, ...] = ()

    @property
    def count(self) -> int:
        return self.sizes.shape[-1]


@dataclass(frozen=True, slots=True)
class Vector:
    """Also a set, as the share of each class that belongs to it."""

    entries: Array
    partition: Partition


@dataclass(frozen=True, slots=True)
class Matrix:
    """`blocks` between all pairs of players, plus `extra` on the diagonal.

    Also a graph, whose blocks are the shares of pairs that are linked.
    """

    blocks: Array
    extra: Array
    partition: Partition

    @classmethod
    def of_graph(cls, shares: Array, partition: Partition) -> Matrix:
        return cls(shares, -diagonal_of(shares), partition)

    @classmethod
    def of_quotient(cls, quotient: Array, extra: Array, partition: Partition) -> Matrix:
        sizes = partition.sizes
        extra = np.where(sizes > 1, extra, 0.0)
        return cls((quotient - diag(extra)) / np.maximum(sizes, 1)[..., None, :], extra, partition)

    @property
    def diagonal(self) -> Array:
        return diagonal_of(self.blocks) + self.extra

    @property
    def quotient(self) -> Array:
        return self.blocks * self.partition.sizes[..., None, :] + diag(self.extra)

    @property
    def transposed(self) -> Matrix:
        return Matrix(self.blocks.mT, self.extra, self.partition)

    def times(self, vector: Array) -> Array:
        return np.matvec(self.blocks, vector * self.partition.sizes) + self.extra * vector

    def __matmul__(self, other: Matrix) -> Matrix:
        blocks = self.quotient @ other.blocks + self.blocks * other.extra[..., None, :]
        return Matrix(blocks, self.extra * other.extra, self.partition)

    def _occupied(self, matrix: Array, filler: Array | float) -> tuple[Array, Array]:
        """The matrix with `filler` alone in the rows of empty classes, and where it is defined."""
        present = self.partition.sizes > 0
        if not present.all():
            pairs = present[..., None] & present[..., None, :]
            matrix = np.where(pairs, matrix, 0.0) + diag(np.where(present, 0.0, filler))
        defined = np.isfinite(matrix.sum((-1, -2)))
        if not defined.all():
            matrix = np.where(defined[..., None, None], matrix, np.eye(self.partition.count))
        return matrix, defined

    def determinant(self) -> Array:
        quotient, defined = self._occupied(self.quotient, 1.0)
        within = (self.extra ** np.maximum(self.partition.sizes - 1, 0)).prod(-1)
        return where_defined(defined, np.linalg.det(quotient) * within)

    def inverse(self) -> Matrix:
        quotient, defined = self._occupied(self.quotient, 1.0)
        # The shift keeps one singular matrix from stopping the batch, and makes its inverse huge.
        inverse = np.linalg.inv(quotient + 1.234e-15 * np.eye(self.partition.count))
        found = Matrix.of_quotient(inverse, 1 / self.extra, self.partition)
        defined = defined & (abs(found.blocks).max((-1, -2)) < _SINGULAR)
        blocks = where_defined(defined[..., None, None], found.blocks)
        return Matrix(blocks, found.extra, self.partition)

    def eigenvalue(self, rank: Array) -> Array:
        """The eigenvalue at this rank, from 1 for the largest. NaN unless it is symmetric."""
        sizes = self.partition.sizes
        roots = np.sqrt(sizes)
        balanced = self.blocks * (roots[..., None] * roots[..., None, :]) + diag(self.extra)
        bound = abs(balanced).sum((-1, -2)) + 1
        balanced, defined = self._occupied(balanced, -bound[..., None])
        defined = defined & (abs(balanced - balanced.mT).sum((-1, -2)) < 1e-9 * bound)
        values = np.linalg.eigvalsh(balanced)[..., ::-1]
        counts = (np.arange(sizes.shape[-1]) < (sizes > 0).sum(-1, keepdims=True)) * 1.0
        if (sizes > 1).any():
            values = joined([values, self.extra])
            order = np.argsort(-values, -1)
            counts = np.broadcast_to(joined([counts, np.maximum(sizes - 1, 0)]), values.shape)
            values, counts = (np.take_along_axis(each, order, -1) for each in (values, counts))
        place = (counts.cumsum(-1) < rank[..., None]).sum(-1)
        defined = defined & (rank >= 1) & (rank <= sizes.sum(-1))
        return where_defined(defined, picked(values, np.minimum(place, values.shape[-1] - 1)))

    def spectral_radius(self) -> Array:
        quotient, defined = self._occupied(self.quotient, 0.0)
        within = np.where(self.partition.sizes > 1, abs(self.extra), 0).max(-1)
        return where_defined(defined, np.maximum(abs(np.linalg.eigvals(quotient)).max(-1), within))


type Value = Array | Player | Vector | Matrix


def entrywise(function: Callable[..., Array], *operands: Any) -> Any:
    """A function that is linear in the vectors or matrices among its operands.

    Those are on one partition. Numbers among the operands are spread over the entries.
    """
    model = next((x for x in operands if isinstance(x, Vector | Matrix)), None)
    if model is None:
        return function(*operands)
    if isinstance(model, Vector):
        entries = (x.entries if isinstance(x, Vector) else x[..., None] for x in operands)
        return Vector(function(*entries), model.partition)
    blocks = (x.blocks if isinstance(x, Matrix) else x[..., None, None] for x in operands)
    extra = (x.extra if isinstance(x, Matrix) else x[..., None] for x in operands)
    return Matrix(function(*blocks), function(*extra), model.partition)


def where_defined(defined: Array, values: Array) -> Array:
    return np.where(defined, values, np.nan)


def diag(entries: Array) -> Array:
    return entries[..., None] * np.eye(entries.shape[-1])


def diagonal_of(matrix: Array) -> Array:
    return matrix.diagonal(0, -2, -1)


def joined(parts: list[Array]) -> Array:
    """Side by side along the last axis, whatever their other axes."""
    shape = np.broadcast_shapes(*(part.shape[:-1] for part in parts))
    return np.concatenate([np.broadcast_to(x, (*shape, x.shape[-1])) for x in parts], -1)


def padded(array: Array, rank: int) -> Array:
    return array.reshape((1,) * (rank - array.ndim) + array.shape)


def taken(array: Array, places: Array, axis: int = -1) -> Array:
    rank = max(array.ndim, places.ndim)
    return np.take_along_axis(padded(array, rank), padded(places, rank), axis)


def picked(entries: Array, place: Array) -> Array:
    """The entry at a place along the last axis."""
    if entries.ndim == 2 and place.shape[-1] == 1:
        return entries.T[place[..., 0]]
    return taken(entries, place[..., None])[..., 0]


def onto_axis(entries: Array, depth: int) -> Array:
    """The last axis, made into that of the variable that is bound at this depth."""
    return padded(entries, depth + 2).transpose(depth + 1, *range(depth + 1))


def off_axis(values: Array, depth: int, count: int) -> Array:
    """The inverse of `onto_axis`."""
    moved = padded(values, depth + 2).transpose(*range(1, depth + 2), 0)
    while moved.ndim > 2 and len(moved) == 1:
        moved = moved[0]
    return moved if moved.shape[-1] == count else moved.repeat(count, -1)
