"""Stationary laws and hitting times by state reduction (Grassmann, Taksar and Heyman, 1985).

States are taken out one by one, and the moves through each are added to the direct ones. The rate
of leaving a state is the sum of its moves, never 1 less the chance of staying. Nothing is
subtracted, so even the smallest result keeps its relative accuracy.

Where floats would underflow, a probability is held as exp(rate * top + log), with `top` an integer.
"""

import math
from fractions import Fraction

import numpy as np

from ....errors import TooLargeError
from ...games.factors import Indices, Integers
from ..gibbs.law import Floats, OutOfRangeError, log_sum, scaled, shortened

MAX_SPLIT_STATES = 2**12
_PANEL = 64
_SMALLEST = 1e-150
"""No product of two numbers above this underflows."""
_NEGLIGIBLE = -40.0
_BLOCK_ENTRIES = 2**15


class Reduction:
    """The chain with its states taken out, from the last in `order`, down to the roots as one.

    The matrices come in that order. Afterwards row k holds where state k went when it was taken
    out, column k the moves into it, and the diagonal its rate of leaving.
    """

    def __init__(
        self, tops: Integers, logs: Floats, rate: Fraction, reach: int, order: Indices, roots: int
    ) -> None:
        self._order, self._roots = order, roots
        if tops.dtype == object:
            tops, remainders, rate = shortened(tops, rate, reach)
            logs = logs + remainders
        self._rate = rate
        self._tops, self._logs = tops[roots - 1 :, roots - 1 :], logs[roots - 1 :, roots - 1 :]
        for row in range(1, len(self._logs) if roots > 1 else 0):
            moves = roots - 1 + row, slice(roots)
            self._tops[row, 0], self._logs[row, 0] = self._sum(tops[moves], logs[moves])
        del tops, logs
        np.fill_diagonal(self._logs, -np.inf)
        try:
            self._reduce_floats()
        except OutOfRangeError:
            self._reduce_split()

    def log_law(self) -> Floats:
        count = len(self._logs)
        tops, logs = np.zeros(count, self._tops.dtype), np.zeros(count)
        for k in range(1, count):
            top, log = self._sum(tops[:k] + self._tops[:k, k], logs[:k] + self._logs[:k, k])
            tops[k], logs[k] = top - self._tops[k, k], log - self._logs[k, k]
        logs += scaled(tops - tops.max(), self._rate)
        logs -= logs.max()
        return self._restored(logs - log_sum(logs))

    def log_times(self) -> Floats:
        count = len(self._logs)
        # First the length of a visit to each state, with its trips to those taken out before it.
        tops, logs = np.zeros(count + 1, self._tops.dtype), np.zeros(count + 1)
        for k in range(count - 1, 0, -1):
            top, log = self._sum(
                tops[k + 1 :] + np.append(self._tops[k, k + 1 :], 0),
                logs[k + 1 :] + np.append(self._logs[k, k + 1 :], 0),
            )
            tops[k], logs[k] = top - self._tops[k, k], log - self._logs[k, k]
        logs[0] = -np.inf
        for k in range(1, count):
            tops[k], logs[k] = self._sum(
                tops[: k + 1] + np.append(self._tops[k, :k], 0),
                logs[: k + 1] + np.append(self._logs[k, :k], 0),
            )
        return self._restored((logs + scaled(tops, self._rate))[:count])

    def _restored(self, values: Floats) -> Floats:
        restored = np.full(len(self._order), values[0])
        restored[self._order[self._roots :]] = values[1:]
        return restored

    def _sum(self, tops: Integers, logs: Floats) -> tuple[int, float]:
        present = np.flatnonzero(logs > -np.inf)
        if not len(present):
            return 0, -math.inf
        top = tops[present].max()
        return top, log_sum(logs[present] + scaled(tops[present] - top, self._rate))

    def _reduce_floats(self) -> None:
        matrix = np.zeros(self._logs.shape)
        for row, tops, logs in zip(matrix, self._tops, self._logs, strict=True):
            present = np.flatnonzero(logs > -np.inf)
            row[present] = np.exp(scaled(tops[present], self._rate) + logs[present])
            if row[present].min(initial=1) < _SMALLEST:
                raise OutOfRangeError
        for end in range(len(matrix), 1, -_PANEL):
            start = max(1, end - _PANEL)
            linked = matrix[start:end, :end].any(axis=0) | matrix[:end, start:end].any(axis=1)
            low = min(start, int(linked.argmax()))
            rows, columns = matrix[start:end, low:end], matrix[low:end, start:end].T.copy()
            for k in range(end - start - 1, -1, -1):
                at = start + k - low
                rows[k, :at] += columns[k + 1 :, at] @ rows[k + 1 :, :at]
                columns[k, :at] += rows[k + 1 :, at] @ columns[k + 1 :, :at]
                rows[k, at] = leaving = rows[k, :at].sum()
                rows[k, :at] /= leaving
                for part in (rows[k, :at], columns[k, :at]):
                    if ((part < _SMALLEST) & (part > 0)).any():
                        raise OutOfRangeError
                matrix[low : low + at, start + k] = columns[k, :at]
            matrix[low:start, low:start] += columns[:, : start - low].T @ rows[:, : start - low]
        with np.errstate(divide="ignore"):
            self._logs = np.log(matrix, out=matrix)
        self._tops = np.broadcast_to(np.int64(0), matrix.shape)

    def _reduce_split(self) -> None:
        tops, logs = self._tops, self._logs
        if len(logs) > MAX_SPLIT_STATES:
            raise TooLargeError(
                f"At this beta the chain's probabilities are too small for floats, and the method "
                f"that can hold them is limited to {MAX_SPLIT_STATES:,} profiles. Lower beta, or "
                "ask `mixing` for the stochastically stable states."
            )
        for k in range(len(logs) - 1, 0, -1):
            tops[k, k], logs[k, k] = self._sum(tops[k, :k], logs[k, :k])
            tops[k, :k] -= tops[k, k]
            logs[k, :k] -= logs[k, k]
            sources = np.flatnonzero(logs[:k, k] > -np.inf)
            columns = slice(int((logs[k, :k] > -np.inf).argmax()), k)
            height = 1 + _BLOCK_ENTRIES // (k - columns.start)
            for start in range(sources[0] if len(sources) else k, k, height):
                self._add_through(k, slice(start, min(k, start + height)), columns)

    def _add_through(self, k: int, rows: slice, columns: slice) -> None:
        """Adds the moves by way of state k to a block. Each entry keeps its larger term's top."""
        tops, logs = self._tops[rows, columns], self._logs[rows, columns]
        new_tops = self._tops[rows, k, None] + self._tops[k, columns]
        new_logs = self._logs[rows, k, None] + self._logs[k, columns]
        with np.errstate(invalid="ignore"):  # Neither term may be there.
            leads = scaled(new_tops - tops, self._rate) + (new_logs - logs)
        felt, ahead = leads > _NEGLIGIBLE, leads > 0
        np.copyto(tops, new_tops, where=ahead)
        np.copyto(logs, new_logs, where=ahead)
        logs[felt] += np.log1p(np.exp(-np.abs(leads[felt])))
