"""The Gibbs law of a small game, from a table of the potential at every profile."""

import math
from fractions import Fraction

import numpy as np

from ...games.factors import FactorSum
from .law import FactorLaw, Floats, Optimum, log_sum, marginals_of, scaled


class Listing(FactorLaw):
    method = "enumeration"

    def __init__(self, potential: FactorSum) -> None:
        super().__init__(potential)
        self._table = potential.table()
        self._levels, self._counts = np.unique(self._table, return_counts=True)
        self.seconds = self._table.size * 2e-8

    def _optimum(self) -> Optimum:
        profile = np.array(np.unravel_index(self._table.argmax(), self._table.shape))
        return Optimum(int(self._levels[-1]), profile, math.log(self._counts[-1]))

    def _log_mass(self, rate: Fraction) -> float:
        return log_sum(scaled(self._levels - self._levels[-1], rate) + np.log(self._counts))

    def _marginals(self, rate: Fraction) -> Floats:
        return marginals_of(np.exp(scaled(self._table - self._levels[-1], rate)))
