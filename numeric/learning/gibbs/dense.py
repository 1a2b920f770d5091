"""The Gibbs law of a pairwise potential on a dense graph.

Three ways of enumerating cover each other. Matrix products take every profile, until beta is so
large that they would underflow. By then few profiles matter as a rule, and branch and bound lists
just those: it leaves out less than 10^-14 of the mass beyond the maximisers'. Where many still do,
the products are taken tile by tile.
"""

import contextlib
import math
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

import numpy as np

from ....errors import TooLargeError
from ...games.factors import FactorSum, Indices
from .blocks import Blocks
from .branch_and_bound import Branching
from .law import NEGLIGIBLE, FactorLaw, Floats, Optimum, OutOfRangeError, OverBudgetError
from .pairwise import Pairwise
from .partition import partition
from .tiles import Tiles

MAX_PLAYERS = 128
MAX_SECONDS = 150.0
"""The longest estimate for one sum by matrix products."""
_MAX_OUTER = 2**17
_ENTRIES_PER_SECOND = 6e7
"""How fast branch and bound goes. Budgets are counted in entries, so that results repeat."""
_SEARCH_SECONDS = 60.0
_QUICK_SEARCH_SECONDS = 0.5
_MIN_PLAIN_LOG = 0.01
"""Matrix products give the log mass to 1e-14, which is too few digits of one smaller than this."""


class Dense(FactorLaw):
    method = "enumeration"

    def __init__(self, potential: FactorSum, pairwise: Pairwise, seconds: float = math.inf) -> None:
        super().__init__(potential)
        self._pairwise = pairwise
        self._limit = min(seconds, MAX_SECONDS)
        players, size = pairwise.own.shape
        neighbours = [0] * players
        for i, j in pairwise.pairs.tolist():
            neighbours[i] |= 1 << j
            neighbours[j] |= 1 << i
        self._parts = partition(neighbours, size)
        self.seconds = self._parts.seconds
        self._in_reach = (
            self.seconds <= self._limit and size ** len(self._parts.outer) <= _MAX_OUTER
        )
        self._patience = min(seconds, _SEARCH_SECONDS if self._in_reach else _QUICK_SEARCH_SECONDS)
        self._too_warm = Fraction(0)
        """The largest rate at which a short search has run over its budget."""

    @cached_property
    def _branching(self) -> Branching:
        return Branching(self._pairwise)

    @cached_property
    def _maximum(self) -> tuple[int, Indices, float]:
        try:
            return self._branching.maximum(self._patience * _ENTRIES_PER_SECOND)
        except OverBudgetError:
            raise self._refusal() from None

    def _optimum(self) -> Optimum:
        _, profile, count = self._maximum
        return Optimum(int(self.potential.at(profile)), profile, math.log(count))

    def _log_mass(self, rate: Fraction) -> float:
        rate /= self._pairwise.scale
        found = self._sum(rate, lambda products: products.log_mass())
        if not isinstance(found, tuple):
            log_mass = max(found, self.optimum.log_count)
            if log_mass >= _MIN_PLAIN_LOG or not (found := self._search(rate, 0.2 + self.seconds)):
                return log_mass
        return self.optimum.log_count + math.log1p(found[0] / self._maximum[2])

    def _marginals(self, rate: Fraction) -> Floats:
        found = self._sum(rate / self._pairwise.scale, lambda products: products.marginals())
        return found[1] if isinstance(found, tuple) else found

    def _sum[Answer: (float, Floats)](
        self, rate: Fraction, read: Callable[[Blocks | Tiles], Answer]
    ) -> Answer | tuple[float, Floats]:
        """What `read` makes of matrix products, or else the result of a search."""
        if self._in_reach:
            if rate > self._too_warm:
                if found := self._search(rate, self.seconds / 20):
                    return found
                self._too_warm = rate
            with contextlib.suppress(OutOfRangeError):
                return read(Blocks(self._pairwise, self._parts, self._maximum[1], rate))
            if found := self._search(rate, 0.05 + self.seconds / 4):
                return found
            with contextlib.suppress(OutOfRangeError, OverBudgetError):
                return read(Tiles(self._pairwise, self._maximum[1], rate, self._limit))
        if found := self._search(rate, self._patience):
            return found
        raise self._refusal()

    def _search(self, rate: Fraction, seconds: float) -> tuple[float, Floats] | None:
        best, profile, _ = self._maximum
        losses = -self._pairwise.gains(profile)
        runner_up = min(min(losses[losses > 0].tolist(), default=0) * rate, 750)
        cut = float(runner_up) + float(np.log(self.potential.sizes).sum()) + NEGLIGIBLE
        with contextlib.suppress(OverBudgetError):
            return self._branching.weigh(best, rate, cut, seconds * _ENTRIES_PER_SECOND)

    def _refusal(self) -> TooLargeError:
        players, size = self._pairwise.own.shape
        if self._in_reach:
            return TooLargeError(
                "the weights span more than floats can hold, and too many profiles lie near the "
                "maximum to list them"
            )
        return TooLargeError(
            f"enumerating {size}^{players} profiles would take about {self.seconds:.0e} s, and the "
            f"limit is {self._limit:g} s"
        )
