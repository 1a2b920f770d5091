"""Where each index of a batched value lives, and the moves that keep to that layout.

From the right, an array has `BATCH` axes for the points at which a claim is read, one for a
vector's entries (a matrix's columns), one for a matrix's rows, and then one for each bound
variable in scope. An axis that a value does not depend on has length 1, so a subexpression is
computed once for all values of the variables that it does not read.
"""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

BATCH = 4
COLUMN = -BATCH - 1
ROW = -BATCH - 2
POINT = (1,) * -ROW
"""The shape of a constant."""
DEEPEST = -32

COMFORTABLE = 1 << 19
LARGEST = 1 << 24


class TooWideError(Exception):
    """An array would be too large. Fewer points at a time may help."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__(shape)
        self.shape = shape


def require_room(shape: tuple[int, ...]) -> int:
    """The size of an array of this shape, which must be one that we can afford."""
    size = prod(shape)
    if size > (COMFORTABLE if prod(shape[-BATCH:]) > 1 else LARGEST) or len(shape) > -DEEPEST:
        raise TooWideError(shape)
    return size


def fit(*arrays: Array) -> None:
    """Make sure that there is room to broadcast the arrays together."""
    if prod(array.size for array in arrays) > COMFORTABLE:
        require_room(np.broadcast(*arrays).shape)


def lifted(array: Array, axis: int) -> Array:
    """The array with enough leading axes to have this one."""
    return (
        array if array.ndim >= -axis else array.reshape((1,) * (-axis - array.ndim) + array.shape)
    )


def length(array: Array, axis: int) -> int:
    return array.shape[axis] if array.ndim >= -axis else 1


def along(values: Array, axis: int) -> Array:
    """A list of values, laid along one axis."""
    return lifted(values.reshape((-1,) + (1,) * (-axis - 1)), ROW)


def swapped(array: Array, first: int, second: int) -> Array:
    return lifted(array, min(first, second)).swapaxes(first, second)


def as_stack(array: Array, rows: int) -> Array:
    """Matrices with their rows and columns last, as numpy's linear algebra wants them."""
    stack = np.moveaxis(array, (ROW, COLUMN), (-2, -1))
    require_room((rows, rows, *stack.shape[:-2]))
    return np.ascontiguousarray(np.broadcast_to(stack, (*stack.shape[:-2], rows, rows)), float)


def from_stack(stack: Array) -> Array:
    return np.ascontiguousarray(np.moveaxis(stack, (-2, -1), (ROW, COLUMN)))


def gather(array: Array, axis: int, index: Array) -> Array:
    """The entries along an axis that an index, itself batched, picks."""
    if length(array, axis) == 1:
        return array
    if index.size == 1:
        return array[(..., slice(index.item(), index.item() + 1)) + (slice(None),) * (-axis - 1)]
    home = int(np.argmax(index.shape)) - index.ndim
    if index.size == index.shape[home] and (home == axis or length(array, home) == 1):
        if array.size // array.shape[axis] * index.size > COMFORTABLE:
            shape = [*lifted(array, home).shape]
            shape[axis], shape[home] = 1, index.size
            require_room(tuple(shape))
        return swapped(array.take(index.ravel(), axis), axis, home)
    fit(gather(array, axis, np.zeros(1, np.intp)), index)
    rank = -max(array.ndim, index.ndim)
    return np.take_along_axis(lifted(array, rank), lifted(index, rank), axis)


def summed(array: Array, axis: int, count: int) -> Array:
    """The sum of `count` terms along an axis, on which the array may be constant."""
    return array * count if length(array, axis) == 1 else array.sum(axis, keepdims=True)


def contracted(left: Array, right: Array, axes: Sequence[int]) -> Array:
    """The sum of a product, which is never held whole, along axes on which both factors vary."""
    rank = max(left.ndim, right.ndim)
    left, right, inner = lifted(left, -rank), lifted(right, -rank), [axis + rank for axis in axes]
    if left.size * right.size < 10_000:
        return (left * right).sum(tuple(inner), keepdims=True)
    shape = [1 if k in inner else max(left.shape[k], right.shape[k]) for k in range(rank)]
    require_room(tuple(shape))
    live = [k for k in range(rank) if shape[k] > 1]
    rows = [k for k in live if right.shape[k] == 1]
    columns = [k for k in live if left.shape[k] == 1]
    if min(prod(shape[k] for k in own) for own in (rows, columns)) < 4:
        every = list(range(rank))
        kept = [k for k in every if k not in inner]
        return np.einsum(left, every, right, every, kept).reshape(shape)
    if rows[-1] > columns[-1]:  # The last axis stays the fastest in memory.
        left, right, rows, columns = right, left, columns, rows
    shared = [k for k in live if k not in rows and k not in columns]
    result = _stacked(left, shared, rows, inner) @ _stacked(right, shared, inner, columns)
    order = shared + rows + columns
    result = result.reshape([shape[k] for k in order]).transpose(np.argsort(order))
    return np.ascontiguousarray(result).reshape(shape)


def _stacked(array: Array, *groups: list[int]) -> Array:
    """The array with each group of axes made into one. Any other axis has length 1."""
    order = [k for group in groups for k in group]
    arranged = array.transpose(order + [k for k in range(array.ndim) if k not in order])
    return np.ascontiguousarray(
        arranged.reshape([prod(array.shape[k] for k in group) for group in groups])
    )
