"""A game's exact potential, in whichever form fits: by counts, as tables, or only move by move."""

import math
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ...errors import InputError, TooLargeError
from ..games.exact_potential import has_exact_potential, path_gains_at, path_potential
from ..games.factors import FactorSum, Indices, magnitude
from ..games.game import Game
from ..games.views import UNDECIDED
from .gibbs.counts import Counts, count_law
from .gibbs.exact import exact_law
from .gibbs.law import Floats, Law
from .gibbs.maximisers import quick_maximiser
from .inputs import rounding

_QUICK_SECONDS = 0.3
_KNOWN: WeakKeyDictionary[Game, dict[str, Any]] = WeakKeyDictionary()


class GamePotential:
    """It is 0 where everyone plays the first action."""

    def __init__(self, game: Game, tables: FactorSum | None = None) -> None:
        """`tables` spares the work, where the caller has them."""
        self.game = game
        if tables:
            vars(self).update(tables=tables, exists=True, counts=None)

    @classmethod
    def remembered(cls, game: Game) -> GamePotential:
        """With its maximiser, kept while the game lives, since one game is often run many times."""
        potential = cls(game)
        if game not in _KNOWN:
            _ = potential.maximiser
            _KNOWN[game] = {name: own for name, own in vars(potential).items() if name != "game"}
        vars(potential).update(_KNOWN[game])
        return potential

    @cached_property
    def counts(self) -> Counts | None:
        return count_law(self.game)

    @cached_property
    def exists(self) -> bool:
        return self.counts is not None or has_exact_potential(self.game)

    @cached_property
    def tables(self) -> FactorSum | None:
        with suppress(TooLargeError):
            return path_potential(self.game)

    def at(self, profile: Indices) -> Fraction:
        if self.counts:
            return Fraction(self.counts.at(profile), self.game.denominator)
        if self.tables:
            return Fraction(int(self.tables.at(profile)), self.tables.denominator)
        return Fraction(int(path_gains_at(self.game, profile[None])[0]), self.game.denominator)

    def uniform_profiles(self) -> list[Indices]:
        """Everyone at one action, the best first."""
        sizes = self.game.sizes
        profiles = [np.full(len(sizes), action) for action in range(sizes.min())]
        return sorted(profiles, key=self.at, reverse=True) if self.exists else profiles

    @cached_property
    def maximiser(self) -> Indices | None:
        """One that could be proved within a few seconds."""
        if self.counts:
            return self.counts.optimum.profile
        with suppress(TooLargeError):
            return quick_maximiser(self.tables) if self.exists and self.tables else None

    def quick_figures(self, beta: Fraction | int) -> tuple[float, Floats] | None:
        """The exact probability of one maximiser and the marginals, if they take little time."""
        with suppress(TooLargeError):
            law = self.counts or (self.tables and exact_law(self.tables, seconds=_QUICK_SECONDS))
            if law and law.seconds <= _QUICK_SECONDS:
                return math.exp(-law.log_mass(Fraction(beta))), law.marginals(Fraction(beta))

    def law(self, method: str | None = None) -> Law:
        """The exact law, unless the rounding of irrational payoffs may have split a top tie."""
        if method in (None, "counts") and self.counts:
            return self.counts
        if method == "counts":
            raise TooLargeError("the payoffs do not read just the counts in a few large classes")
        if self.tables is None:
            raise TooLargeError("the potential's tables would not fit in memory")
        law = exact_law(self.tables, method)
        if not self.game.error:
            return law
        reach = sum(len(each.scopes) * magnitude(each.tables) for each in self.tables.factors)
        # The coarser look is in short integers, and nearly always settles it.
        for gap in max(reach >> 50, rounding(self.game)), rounding(self.game):
            if law.log_mass(Fraction(law.denominator, gap)) - law.optimum.log_count < 1e-9:
                return law
        raise InputError(UNDECIDED)
