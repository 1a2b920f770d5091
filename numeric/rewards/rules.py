"""Vectorised functions from outside, called so that a fault shows the input that caused it."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import GameproofError, InputError

Array = NDArray[Any]

ROUNDING = 1e-12
"""Floats that differ by less than this share of their size count as tied."""

LARGEST = 1e100
"""Values are squared and summed, which must not overflow."""

fractions: Callable[[Array], Any] = np.frompyfunc(Fraction, 1, 1)


class RuleError(InputError):
    """A world's or a utility's function failed. The message shows the input."""


@dataclass(frozen=True)
class Rule:
    """A function of a batch of inputs. An object array asks for exact numbers, and gets them."""

    name: str
    floats: Callable[[Array], Any]
    exactly: Callable[[Array], Array] | None = None
    """Without it, the exact values are taken to be the numbers that `floats` returns."""

    def __call__(self, inputs: Array, *shapes: tuple[int, ...]) -> Array:
        """The values, one for each row of `inputs`, which must have one of `shapes`."""
        if inputs.dtype != object:
            return self._checked(inputs, shapes).astype(float, copy=False)
        if self.exactly is not None:
            return self.exactly(inputs)
        whole = all(isinstance(x, int) for x in inputs.flat)
        return fractions(self._checked(inputs.astype(int if whole else float), shapes).astype("O"))

    def _checked(self, inputs: Array, shapes: tuple[tuple[int, ...], ...]) -> Array:
        try:
            values = self._call(inputs)
        except GameproofError:
            raise
        except Exception as error:
            culprit, error = self._narrow(inputs, error)
            raise RuleError(
                f"{self.name} raised {type(error).__name__}: {error}. {_described(culprit)}"
            ) from error
        if values.shape not in [(len(inputs), *shape) for shape in shapes]:
            wanted = " or ".join(str((len(inputs), *shape)) for shape in shapes)
            raise RuleError(
                f"{self.name} returned shape {values.shape}, where {wanted} is needed: it gets a "
                f"batch of inputs along the first axis. {_described(inputs)}"
            )
        if values.dtype.kind not in "biuf":
            raise RuleError(
                f"{self.name} returned {values.dtype.name} values, not real numbers. "
                f"{_described(inputs)}"
            )
        if values.size and not -LARGEST < float(values.min()) <= float(values.max()) < LARGEST:
            place = tuple(np.argwhere(~(np.abs(values.astype(float)) < LARGEST))[0])
            raise RuleError(
                f"{self.name} is {values[place]}, where a number smaller than {LARGEST:g} is "
                f"needed. {_described(inputs[place[0]][None])}"
            )
        return values

    def _call(self, inputs: Array) -> Array:
        with np.errstate(all="ignore"):
            values = np.asarray(self.floats(inputs.copy()))
        if values.dtype == object and all(isinstance(x, int | Fraction) for x in values.flat):
            return values.astype(float)
        return values

    def _narrow(self, inputs: Array, error: Exception) -> tuple[Array, Exception]:
        """The smallest batch that halving finds on which the function still raises."""
        for half in np.array_split(inputs, 2) if len(inputs) > 1 else ():
            try:
                self._call(half)
            except Exception as again:
                return self._narrow(half, again)
        return inputs, error


def _described(inputs: Array) -> str:
    first = np.array2string(inputs[0], separator=", ", threshold=200, max_line_width=10**6)
    first = " ".join(first.split())
    if len(inputs) == 1:
        return f"The input was {first}."
    return f"The input had shape {inputs.shape}, and began with {first}."


def signs(differences: Array, scale: Array | float) -> Array:
    """-1, 0 or 1. What is within rounding of `scale` is 0."""
    slack = ROUNDING * scale
    return (differences > slack).astype(np.int8) - (differences < -slack).astype(np.int8)
