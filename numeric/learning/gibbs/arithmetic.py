"""Three ways to hold the weights exp(beta Phi) of an elimination. In all, a maximiser weighs 1.

`Unscaled` holds floats, and each step is a matrix product. It is for weights that cannot grow so
much that an underflow would matter. `Plain` also rescales, and gives up before any underflow.
`Split` holds a weight as exp(rate * top + log), where `top` is an exact integer and `log` is of the
size of a logarithm of a number of profiles. It is several times slower, and right at every beta.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol

import numpy as np

from ...games.factors import Indices, Integers
from .law import SAFE_EXPONENT, Floats, OutOfRangeError, log_add, scaled
from .schedule import Step, position

_MAX_LOG = 64
_TINY = 1e-305
_STRIP, _MIN_WIDTH, _MIN_RUN = 2**16, 2**9, 2**5


class Arithmetic[Table](Protocol):
    def tables(self, tops: Integers, logs: Floats, places: list[slice]) -> list[Table]:
        """The weights exp(rate * tops + logs), cut into tables."""
        ...

    def step(self, step: Step, large: Table, small: list[Table]) -> Table: ...

    def shares(
        self, step: Step, large: Table, small: list[Table], chances: Floats
    ) -> tuple[Floats, Floats]:
        """The laws of the large and the small block's players, from that of the result's."""
        ...

    def log(self, number: Table) -> float: ...


class _Weights(NamedTuple):
    values: Floats
    twos: int
    """The values are to be multiplied by this power of 2."""
    reach: float
    """A bound on the size of their logarithms."""


class Plain:
    def __init__(self, rate: Fraction) -> None:
        self.rate = rate

    def tables(self, tops: Integers, logs: Floats, places: list[slice]) -> list[_Weights]:
        exponents = scaled(tops, self.rate) + logs
        reaches = np.maximum.reduceat(np.abs(exponents), [place.start for place in places])
        if reaches.max() > SAFE_EXPONENT:
            raise OutOfRangeError
        values = np.exp(exponents)
        return [_Weights(values[p], 0, r) for p, r in zip(places, reaches.tolist(), strict=True)]

    def step(self, step: Step, large: _Weights, small: list[_Weights]) -> _Weights:
        reach, twos = large.reach + math.log(step.blocks[2]), large.twos
        for table in small:
            reach, twos = reach + table.reach, twos + table.twos
        if reach > SAFE_EXPONENT:
            raise OutOfRangeError
        values = _product(step, large.values, [table.values for table in small])
        if reach > SAFE_EXPONENT / 3:
            low, high = math.log2(values.min()), math.log2(values.max())
            middle = round((low + high) / 2)
            values *= 2.0**-middle
            twos, reach = twos + middle, (high - low + 1) / 2 * math.log(2)
        return _Weights(values, twos, reach)

    def shares(
        self, step: Step, large: _Weights, small: list[_Weights], chances: Floats
    ) -> tuple[Floats, Floats]:
        return _shares(*_blocks(step, large.values, [table.values for table in small]), chances)

    def log(self, number: _Weights) -> float:
        fraction, twos = math.frexp(number.values.item())
        return math.log(fraction) + (twos + number.twos) * math.log(2)


def _blocks(step: Step, large: Floats, small: list[Floats]) -> tuple[Floats, Floats]:
    left = step.small_block(small, np.multiply, float)
    return np.ascontiguousarray(left), np.ascontiguousarray(step.large_block(large))


def _shares(left: Floats, right: Floats, chances: Floats) -> tuple[Floats, Floats]:
    ratios = left @ right
    np.divide(chances.reshape(ratios.shape), ratios, out=ratios, where=ratios > _TINY)
    return right * (left.mT @ ratios), left * (ratios @ right.mT)


def _product(step: Step, large: Floats, small: list[Floats]) -> Floats:
    """A large table goes in strips, each laid out and multiplied while it is in the cache."""
    shared, new, summed, rest = step.blocks
    if large.size <= _STRIP:
        return np.matmul(*_blocks(step, large, small))
    left = np.ascontiguousarray(step.small_block(small, np.multiply, float))
    right, first = step.large.of(large), len(step.large.padded) - step.rest_axes
    last, width = first, rest
    while last < right.ndim and shared * summed * width > _STRIP and width > _MIN_WIDTH:
        width, last = width // right.shape[last], last + 1
    product = np.empty((shared, new, rest // width, width))
    right, outer = np.moveaxis(right, range(first, last), range(last - first)), last - first
    groups = 1
    while groups < shared and shared * summed * width > _STRIP * groups:
        groups, outer = groups * right.shape[outer], outer + 1
    for k, strip in enumerate(_strips(right, large, outer)):
        part = slice(k % groups * shared // groups, (k % groups + 1) * shared // groups)
        np.matmul(left[part], strip.reshape(-1, summed, width), out=product[part, :, k // groups])
    return product


def _strips(view: Floats, table: Floats, outer: int) -> Iterator[Floats]:
    """The parts of a table's view along its `outer` first axes. Each overwrites the one before."""
    steps = [
        np.arange(n) * (s // view.itemsize) for n, s in zip(view.shape, view.strides, strict=True)
    ]
    run = 1
    for length, stride in zip(view.shape[::-1], view.strides[::-1], strict=True):
        if stride != run * view.itemsize and length > 1:
            break
        run *= length
    if run >= _MIN_RUN:
        yield from map(view.__getitem__, np.ndindex(view.shape[:outer]))
        return
    # numpy copies short runs far more slowly than it looks entries up.
    starts, places = (_offsets(part) for part in (steps[:outer], steps[outer:]))
    strip, flat = np.empty(len(places)), table.reshape(-1)
    for start in starts.tolist():
        yield flat[start:].take(places, out=strip, mode="clip")


def _offsets(steps: list[Indices]) -> Indices:
    offsets = np.zeros(1, np.int64)
    for step in reversed(steps):
        offsets = np.add.outer(step, offsets).ravel()
    return offsets


class Unscaled:
    def __init__(
        self, rate: Fraction, maximiser: tuple[Sequence[int], Sequence[int]] | None = None
    ) -> None:
        """`maximiser` is a profile and the players' sizes, if `excesses` are wanted."""
        self.rate, self._maximiser = rate, maximiser
        self.excesses: list[float] = []
        """The log mass that each step adds to the maximiser's, found without subtracting."""

    def tables(self, tops: Integers, logs: Floats, places: list[slice]) -> list[Floats]:
        values = np.exp(scaled(tops, self.rate) + logs)
        return [values[place] for place in places]

    def step(self, step: Step, large: Floats, small: list[Floats]) -> Floats:
        if self._maximiser:
            left, right = _blocks(step, large, small)
            both, place = divmod(
                position(step.scope, *self._maximiser), left.shape[1] * step.blocks[3]
            )
            terms = left[both, place // step.blocks[3]] * right[both, :, place % step.blocks[3]]
            best = position(step.summed, *self._maximiser)
            own, terms[best] = terms[best], 0
            self.excesses.append(math.log1p(terms.sum() / own))
        return _product(step, large, small)

    def shares(
        self, step: Step, large: Floats, small: list[Floats], chances: Floats
    ) -> tuple[Floats, Floats]:
        return _shares(*_blocks(step, large, small), chances)

    def log(self, number: Floats) -> float:
        return math.log(number.item()) if number.item() else -math.inf


class _Parts(NamedTuple):
    top: Integers
    log: Floats
    whole: int = 0
    """It is to be added to every log. Kept apart, it leaves their digits for later steps."""


class Split:
    def __init__(self, rate: Fraction) -> None:
        self.rate = rate

    def tables(self, tops: Integers, logs: Floats, places: list[slice]) -> list[_Parts]:
        return [_Parts(tops[place], logs[place]) for place in places]

    def step(self, step: Step, large: _Parts, small: list[_Parts]) -> _Parts:
        top, log = self._summed(step, large, small)
        whole = large.whole + sum([table.whole for table in small])
        if np.abs(log).max() > _MAX_LOG:
            heaviest = int(log.flat[(scaled(top - top.max(), self.rate) + log).argmax()])
            log, whole = log - heaviest, whole + heaviest
        return _Parts(top, log, whole)

    def shares(
        self, step: Step, large: _Parts, small: list[_Parts], chances: Floats
    ) -> tuple[Floats, Floats]:
        (top, log), of_large, of_small = self._summed(step, large, small), [], []
        for tops, logs in self._terms(step, large, small):
            joint = np.exp(logs - log + scaled(tops - top, self.rate)) * chances.reshape(top.shape)
            of_large.append(joint.sum(axis=2))
            of_small.append(joint.sum(axis=3))
        return np.vstack(of_large).transpose(1, 0, 2), np.vstack(of_small).transpose(1, 2, 0)

    def log(self, number: _Parts) -> float:
        return scaled(number.top, self.rate).item() + number.log.item() + number.whole

    def _terms(
        self, step: Step, large: _Parts, small: list[_Parts]
    ) -> Iterator[tuple[Integers, Floats]]:
        tops = step.sums(large.top, [table.top for table in small])
        return zip(tops, step.sums(large.log, [table.log for table in small]), strict=True)

    def _summed(self, step: Step, large: _Parts, small: list[_Parts]) -> tuple[Integers, Floats]:
        total = None
        for tops, logs in self._terms(step, large, small):
            if total:
                tops, logs = np.vstack([tops, total[0][None]]), np.vstack([logs, total[1][None]])
            top = tops.max(axis=0)
            tops -= top
            logs += scaled(tops, self.rate)
            total = top, log_add(logs)
        assert total
        return total
