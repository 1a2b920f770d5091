"""Vectorised functions from outside, called so that a fault shows the input that caused it."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from typing import Any
lazy import pickle

import numpy as np
from numpy.typing import NDArray
lazy import cloudpickle

from ....errors import GameproofError, InputError
from ...games.rounding import rounding

type Array = NDArray[Any]
type Function = Callable[..., Any]

FORMULA_ROUNDING = 1e-12
"""The share of its size by which a formula's float may be off, until exact arithmetic decides."""

LARGEST = 1e100
"""Values are squared and summed, which must not overflow."""

_UNBATCHED = "A function of one input at a time needs `batched=False`."

fractions: Callable[[Array], Any] = np.frompyfunc(Fraction, 1, 1)


class RuleError(InputError):
    """A world's or a utility's function failed. The message shows the input."""


class HoldsFunctions:
    """Pickles its functions by value, so that lambdas and a notebook's functions travel too."""

    def __getstate__(self) -> bytes:
        return cloudpickle.dumps(vars(self))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))


@dataclass(eq=False)
class Rule(HoldsFunctions):
    """A function of a batch of inputs. An object array asks for exact numbers, and gets them."""

    name: str
    floats: Function
    exactly: Callable[[Array], Array] | None = None
    """Without it, the exact values are the numbers that `floats` returns, read as they print."""
    _: KW_ONLY
    batched: bool = True
    """If not, `floats` takes one input at a time."""
    noisy: bool = False
    """If so, `floats` takes one input and a seed."""
    made_of: tuple[Rule, ...] = ()
    """The rules that this one calls, and whose rounding it has."""
    calls: int = field(default=0, init=False)
    """How many inputs it has been given one at a time."""
    _coarsest: np.dtype[Any] = field(default=np.dtype(float), init=False)

    @property
    def exact(self) -> bool:
        return self.exactly is not None and all(rule.exact for rule in self.made_of)

    @property
    def precision(self) -> np.dtype[Any]:
        """The coarsest type of float that it has given."""
        kinds = [self._coarsest, *(rule.precision for rule in self.made_of)]
        return min(kinds, key=lambda kind: kind.itemsize)

    @property
    def step(self) -> float:
        return float(np.finfo(self.precision).eps)

    def rounding(self, values: Array) -> Array:
        """How far off these may be, which are its values or sums of them."""
        if self.exact:
            return FORMULA_ROUNDING * np.abs(values) + rounding(values)
        largest = float(np.finfo(self.precision).max)
        return rounding(np.clip(values, -largest, largest).astype(self.precision))

    def __call__(
        self, inputs: Array, *shapes: tuple[int, ...], seeds: Array | None = None
    ) -> Array:
        """The values, one for each row of `inputs`, which must have one of `shapes`."""
        if inputs.dtype != object:
            return self._checked(inputs, shapes, seeds).astype(float, copy=False)
        if self.exactly is not None:
            return self.exactly(inputs)
        whole = all(isinstance(x, int) for x in inputs.flat)
        return as_printed(self._checked(inputs.astype(int if whole else float), shapes, seeds))

    def _checked(
        self, inputs: Array, shapes: tuple[tuple[int, ...], ...], seeds: Array | None
    ) -> Array:
        if self.noisy and seeds is None:
            raise InputError(f"{self.name} is random, and this needs a world that is not.")
        if self.batched:
            values = self._on_batch(inputs)
        else:
            extras = seeds[:, None].tolist() if self.noisy and seeds is not None else None
            each = zip(inputs, extras or [()] * len(inputs), strict=True)
            values = np.stack([self._on_one(row, seed, shapes) for row, seed in each])
        if values.shape not in [(len(inputs), *shape) for shape in shapes]:
            wanted = " or ".join(str((len(inputs), *shape)) for shape in shapes)
            raise RuleError(
                f"{self.name} returned shape {values.shape}, where {wanted} is needed: it gets a "
                f"batch of inputs along the first axis. {_described(inputs)} {_UNBATCHED}"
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
        if values.dtype.kind == "f" and values.itemsize < self._coarsest.itemsize:
            self._coarsest = values.dtype
        return values

    def _on_batch(self, inputs: Array) -> Array:
        try:
            return self._call(inputs)
        except GameproofError:
            raise
        except Exception as error:
            culprit, error = self._narrow(inputs, error)
            raise RuleError(f"{self._raised(error)} {_described(culprit)} {_UNBATCHED}") from error

    def _on_one(
        self, row: Array, seed: Sequence[int], shapes: tuple[tuple[int, ...], ...]
    ) -> Array:
        self.calls += 1
        try:
            value = self._call(row, *seed)
        except GameproofError:
            raise
        except Exception as error:
            seeded = "".join(f" The seed was {each}." for each in seed)
            raise RuleError(f"{self._raised(error)} {_described(row[None])}{seeded}") from error
        if value.shape not in shapes:
            raise RuleError(
                f"{self.name} returned shape {value.shape}, where "
                f"{' or '.join(map(str, shapes))} is needed. {_described(row[None])}"
            )
        return value

    def _raised(self, error: Exception) -> str:
        return f"{self.name} raised {type(error).__name__}: {error}."

    def _call(self, inputs: Array, *seed: int) -> Array:
        with np.errstate(all="ignore"):
            values = np.asarray(self.floats(inputs.copy(), *seed))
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


def as_printed(values: Array) -> Array:
    """Each number as a fraction, with a float read as the decimal that it prints as."""
    distinct, places = np.unique(values, return_inverse=True)
    read = [Fraction(str(x)) if x.dtype.kind == "f" else Fraction(int(x)) for x in distinct]
    return np.array(read, object)[places].reshape(values.shape)


def python_rule(
    name: str, function: Function, *, batched: bool = True, noisy: bool = False
) -> Rule:
    if not callable(function):
        raise InputError(f"{name} must be callable, not {type(function).__name__}.")
    return Rule(name, function, batched=batched and not noisy, noisy=noisy)


def name_of(function: Function, default: str) -> str:
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else default
