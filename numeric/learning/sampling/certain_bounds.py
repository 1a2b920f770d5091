"""Bounds on the mass, Z over the weight of one good profile, that hold for certain."""

import itertools
import math
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...games.factors import Indices
from ..game_potential import GamePotential
from ..gibbs.law import Floats, log_sum, scaled
from ..gibbs.pairwise import Pairwise
from .cut_ceiling import Ceiling
from .mean_field import log_mass_floor
from .mini_bucket import log_mass_ceiling

_MAX_RENAMINGS, _MAX_STARTS = 24, 16


class CertainBounds:
    def __init__(
        self, potential: GamePotential, pairwise: Pairwise | None, profile: Indices, *, proved: bool
    ) -> None:
        self._potential, self._pairwise, self._profile = potential, pairwise, profile
        self._sizes, self._value = potential.game.sizes, potential.at(profile)
        self._unit = Fraction(1)
        self._by_cuts = None
        if pairwise and potential.tables:
            self._unit /= potential.tables.denominator * pairwise.scale
            if self._sizes[0] > 1 and pairwise.all_at_best(profile):
                self._by_cuts = Ceiling(pairwise, profile, self._unit)
        self.proved = proved or self._by_cuts is not None
        """Whether the profile is known to be a maximiser."""

    @cached_property
    def ties(self) -> int:
        """The least number of profiles that are as good as this one, itself included."""
        return 1 + int(np.count_nonzero(self._rivals == 0))

    def floor(self, beta: float) -> float:
        return log_sum(np.append(beta * self._rivals, 0)) * (1 - 1e-12)

    def mean_field(self, beta: float) -> tuple[float, Indices]:
        """A floor that can see broad basins which runs miss, and a profile in the heaviest."""
        if not self._pairwise:
            return -math.inf, self._profile
        starts = [self._profile, *self._potential.uniform_profiles()[:_MAX_STARTS]]
        rate = Fraction(beta) * self._unit
        return log_mass_floor(self._pairwise, self._profile, starts, rate)

    def ceiling(self, beta: float) -> float:
        """It is infinite only if the potential fits in no tables."""
        quick, tables = self.quick_ceiling(beta), self._potential.tables
        if tables is None or quick - self.floor(beta) < 1e-6:
            return quick
        return min(quick, log_mass_ceiling(tables, self._profile, beta))

    def quick_ceiling(self, beta: float) -> float:
        if self._by_cuts:
            return self._by_cuts.log_mass(beta)
        return float(np.log(self._sizes).sum()) + (beta and beta * self._headroom)

    @cached_property
    def _rivals(self) -> Floats:
        """How much worse other profiles are: those one move away, uniform ones, and its images."""
        profile, size = self._profile, int(self._sizes.max())
        actions = range(size if np.ptp(self._sizes) == 0 else 1)
        renamings = itertools.islice(itertools.permutations(actions), 1, _MAX_RENAMINGS)
        images = [np.take(renaming, profile) for renaming in renamings]
        known = {each.tobytes(): each for each in (*self._potential.uniform_profiles(), *images)}
        others = [each for each in known.values() if np.count_nonzero(each != profile) > 1]
        gaps = [float(self._potential.at(each) - self._value) for each in others]
        if not self._pairwise:
            return np.array(gaps)
        moves = np.arange(size) != profile[:, None]
        return np.append(scaled(self._pairwise.gains(profile)[moves], self._unit), gaps)

    @cached_property
    def _headroom(self) -> float:
        """The most by which any profile can be better."""
        if self.proved or not (potential := self._potential.tables):
            return 0.0 if self.proved else math.inf
        if self._pairwise:
            return float(self._pairwise.shortfall(self._profile) * self._unit)
        tables = (batch.tables for batch in potential.factors)
        top = sum(int(each.reshape(len(each), -1).max(axis=1).sum()) for each in tables)
        return float(Fraction(top, potential.denominator) - self._value)
