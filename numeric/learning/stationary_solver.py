"""Chooses how a game's stationary law is found, and keeps the work that all betas share."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...errors import InputError, TooLargeError, suggestion
from ..games.exact_potential import has_exact_potential, path_potential
from ..games.factors import FactorSum, Indices, magnitude
from ..games.game import Game
from ..games.views import UNDECIDED
from .dynamics.chain import Chain
from .gibbs import rationality
from .gibbs.exact import exact_law
from .gibbs.law import Floats, Law, marginals_of
from .inputs import require_digits, rounding
from .text import from_log

if TYPE_CHECKING:
    from .dynamics.learner import Progress
    from .gibbs.annealed_importance import Sampling

METHODS = ("enumeration", "elimination", "sampling", "chain")

Interval = tuple[float, float]


@dataclass(frozen=True)
class BetaMin:
    value: float | None
    interval: Interval | None = None
    """Only when it was sampled. Its upper end may be infinite."""
    reason: str | None = None
    """Why there is no value."""


@dataclass(frozen=True, eq=False)
class Solved:
    """The law at one beta, measured from one profile: a maximiser, where one is known."""

    method: str
    profile: Indices
    log_probability: float
    value: Fraction | None = None
    """The potential at `profile`."""
    maximal: bool = False
    interval: Interval | None = None
    """Of the log probability, when it was sampled."""
    table: Floats | None = None
    """Every profile's log probability, when the chain was solved."""
    why_sampled: str | None = None


class Solver:
    def __init__(
        self,
        game: Game,
        method: str | None,
        seed: int,
        steps: int | None,
        progress: Progress | None,
    ) -> None:
        if method is not None and method not in METHODS:
            raise InputError(f"`{method}` is not a method. {suggestion(str(method), METHODS)}")
        self.game, self._method = game, method
        self._seed, self._steps, self._progress = seed, steps, progress
        self.has_potential = has_exact_potential(game)
        if not self.has_potential and method not in (None, "chain"):
            raise InputError(
                f"The game has no exact potential, so {method} does not apply. Leave the method "
                "out, and its chain is solved."
            )

    @cached_property
    def _potential(self) -> FactorSum | TooLargeError:
        try:
            return path_potential(self.game)
        except TooLargeError:
            return TooLargeError("the potential's tables would not fit in memory")

    @cached_property
    def _exact(self) -> Law | TooLargeError:
        if self._method == "sampling":
            return TooLargeError("it was asked for")
        if isinstance(self._potential, TooLargeError):
            return self._potential
        try:
            method = None if self._method == "chain" else self._method
            return decided_law(self.game, self._potential, method)
        except TooLargeError as refusal:
            return refusal

    @property
    def law(self) -> Law:
        if isinstance(self._exact, TooLargeError):
            raise self._exact
        return self._exact

    @cached_property
    def sampling(self) -> Sampling:
        from .gibbs.annealed_importance import Sampling

        potential = None if isinstance(self._potential, TooLargeError) else self._potential
        return Sampling(
            self.game, potential, seed=self._seed, steps=self._steps, progress=self._progress
        )

    @cached_property
    def _chain(self) -> Chain:
        try:
            return Chain(self.game)
        except TooLargeError as refusal:
            cause = "" if self.has_potential else "The game has no exact potential. "
            raise TooLargeError(f"{cause}{refusal}") from None

    def solve(self, beta: Fraction) -> Solved:
        require_digits(self.game, beta)
        if not self.has_potential or self._method == "chain":
            table = self._chain.log_law(beta)
            if not self.has_potential:
                likeliest = np.array(np.unravel_index(table.argmax(), table.shape))
                return Solved("chain", likeliest, float(table.max()), table=table)
            profile = self.law.optimum.profile
            log = float(table[tuple(profile)])
            return Solved("chain", profile, log, self.potential(profile), True, table=table)
        try:
            log, profile = -self.law.log_mass(beta), self.law.optimum.profile
            return Solved(self.law.method, profile, log, self.potential(profile), True)
        except TooLargeError as refusal:
            self._allow_sampling(refusal)
            why = str(refusal)
        sampling = self.sampling
        mass = sampling.log_mass(float(beta))
        return Solved(
            "sampling",
            sampling.profile,
            -mass.value,
            sampling.value,
            sampling.proved,
            interval=(-mass.high, -mass.low),
            why_sampled=why,
        )

    def potential(self, profile: Indices) -> Fraction:
        if isinstance(self._potential, TooLargeError):
            return self.sampling.at(profile)
        return Fraction(int(self._potential.at(profile)), self._potential.denominator)

    def marginals(self, solved: Solved, beta: Fraction) -> tuple[Floats, ...]:
        """The marginals, followed by the ends of their intervals if they were sampled."""
        if solved.table is not None:
            return (marginals_of(np.exp(solved.table)),)
        if solved.interval:
            return self.sampling.marginals(float(beta))
        try:
            return (self.law.marginals(beta),)
        except TooLargeError as refusal:
            raise _out_of_reach(refusal) from None

    def beta_min(self, delta: Fraction) -> BetaMin:
        if not self.has_potential:
            return BetaMin(None, reason="the game has no exact potential, so no maximiser to reach")
        try:
            if (beta := rationality.beta_min(self.law, delta)) is not None:
                return BetaMin(beta)
            optimum = self.law.optimum
            return _tied(f"{optimum.count:,}" if optimum.count else from_log(optimum.log_count, 6))
        except rationality.LevelError as level:
            return BetaMin(None, reason=f"it exists, but {level}")
        except TooLargeError as refusal:
            self._allow_sampling(refusal)
        if not self.sampling.proved:
            return BetaMin(
                None, reason="it is unknown, since no maximiser could be proved to be one"
            )
        if self.sampling.ties * (1 - delta) >= 1:
            return _tied(f"{self.sampling.ties:,}", "at least ")
        found = self.sampling.beta_min(delta)
        if math.isinf(found.value):
            return BetaMin(None, reason="it is unknown, since no sampled beta was large enough")
        if math.isinf(found.high):
            reason = (
                f"it is unknown: at least about {found.low:.4g}, but other maximisers may tie, and "
                "then there is none"
            )
            return BetaMin(None, (found.low, found.high), reason)
        return BetaMin(found.value, (found.low, found.high))

    def _allow_sampling(self, refusal: TooLargeError) -> None:
        if self._method not in (None, "sampling"):
            raise _out_of_reach(refusal) from None


def decided_law(game: Game, potential: FactorSum, method: str | None = None) -> Law:
    """The exact law, unless the rounding of irrational payoffs may have split a tie at the top."""
    law = exact_law(potential, method)
    if game.error:
        reach = sum(len(each.scopes) * magnitude(each.tables) for each in potential.factors)
        # The coarser look is in short integers, and nearly always settles it.
        for gap in max(reach >> 50, rounding(game)), rounding(game):
            if law.log_mass(Fraction(potential.denominator, gap)) - law.optimum.log_count < 1e-9:
                return law
        raise InputError(UNDECIDED)
    return law


def _tied(count: str, at_least: str = "") -> BetaMin:
    reason = f"{at_least}{count} maximisers tie, so the probability of each stays below 1/{count}"
    return BetaMin(None, reason=reason)


def _out_of_reach(refusal: TooLargeError) -> TooLargeError:
    return TooLargeError(
        f"The exact answer is out of reach: {refusal}. For an estimate with an interval, use "
        '--method sampling (method="sampling").'
    )
