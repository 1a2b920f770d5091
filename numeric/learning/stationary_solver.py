"""Chooses how a game's stationary law is found, and keeps the work that all betas share."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ...errors import InputError, TooLargeError, suggestion
from ...terminal import Progress
from ..games.factors import Indices
from ..games.game import Game
from .game_potential import GamePotential
from .gibbs import rationality
from .gibbs.law import Floats, Law, marginals_of
from .inputs import require_digits
from .text import from_log
lazy from .dynamics.chain import Chain
lazy from .sampling.annealed_importance import Sampling

METHODS = ("counts", "enumeration", "elimination", "sampling", "chain")

type Interval = tuple[float, float]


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
    maximisers: int | None = None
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
        progress: Progress | None = None,
    ) -> None:
        if method is not None and method not in METHODS:
            raise InputError(f"`{method}` is not a method. {suggestion(str(method), METHODS)}")
        self.game, self.potential, self._method = game, GamePotential(game), method
        self._seed, self._steps, self._progress = seed, steps, progress
        if not self.potential.exists and method not in (None, "chain"):
            raise InputError(
                f"The game has no exact potential, so {method} does not apply. Leave the method "
                "out, and its chain is solved."
            )

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle leaves the work out. It is done again, with the same result, if it is needed."""
        return Solver, (self.game, self._method, self._seed, self._steps)

    @cached_property
    def _exact(self) -> Law | TooLargeError:
        if self._method == "sampling":
            return TooLargeError("it was asked for")
        try:
            return self.potential.law(None if self._method == "chain" else self._method)
        except TooLargeError as refusal:
            return refusal

    @property
    def _law(self) -> Law:
        if isinstance(self._exact, TooLargeError):
            raise self._exact
        return self._exact

    @cached_property
    def _sampling(self) -> Sampling:
        return Sampling(self.potential, seed=self._seed, steps=self._steps, progress=self._progress)

    @cached_property
    def _chain(self) -> Chain:
        try:
            return Chain(self.game)
        except TooLargeError as refusal:
            cause = "" if self.potential.exists else "The game has no exact potential. "
            raise TooLargeError(f"{cause}{refusal}") from None

    def solve(self, beta: Fraction) -> Solved:
        require_digits(self.game, beta)
        table = None
        if not self.potential.exists or self._method == "chain":
            table = self._chain.log_law(beta)
            if not self.potential.exists:
                likeliest = np.array(np.unravel_index(table.argmax(), table.shape))
                return Solved("chain", likeliest, float(table.max()), table=table)
        try:
            law, best = self._law, self._law.optimum
            log = -law.log_mass(beta) if table is None else float(table[*best.profile])
        except TooLargeError as refusal:
            self._allow_sampling(refusal)
            return self._sample(beta, str(refusal))
        method = law.method if table is None else "chain"
        value = Fraction(best.value, law.denominator)
        return Solved(method, best.profile, log, value, True, best.count, table=table)

    def _sample(self, beta: Fraction, why: str) -> Solved:
        sampling = self._sampling
        mass = sampling.log_mass(float(beta))
        return Solved(
            "sampling",
            sampling.profile,
            -mass.value,
            sampling.value,
            sampling.bounds.proved,
            interval=(-mass.high, -mass.low),
            why_sampled=why,
        )

    def marginals(self, solved: Solved, beta: Fraction) -> tuple[Floats, ...]:
        """If sampled, the ends of their intervals follow: 0 and 1 where nothing is guaranteed."""
        if solved.table is not None:
            return (marginals_of(np.exp(solved.table)),)
        if solved.interval:
            shares = self._sampling.marginals(float(beta))
            coupled = self._sampling.bounding_chain(float(beta))
            ends = coupled.marginal_intervals() if coupled else (0 * shares, 0 * shares + 1)
            return shares, np.minimum(ends[0], shares), np.maximum(ends[1], shares)
        try:
            return (self._law.marginals(beta),)
        except TooLargeError as refusal:
            raise _out_of_reach(refusal) from None

    def beta_min(self, delta: Fraction) -> BetaMin:
        if not self.potential.exists:
            return BetaMin(None, reason="the game has no exact potential, so no maximiser to reach")
        try:
            if (beta := rationality.beta_min(self._law, delta)) is not None:
                return BetaMin(beta)
            optimum = self._law.optimum
            return _tied(f"{optimum.count:,}" if optimum.count else from_log(optimum.log_count, 6))
        except rationality.LevelError as level:
            return BetaMin(None, reason=f"it exists, but {level}")
        except TooLargeError as refusal:
            self._allow_sampling(refusal)
        bounds = self._sampling.bounds
        if not bounds.proved:
            return BetaMin(
                None, reason="it is unknown, since no maximiser could be proved to be one"
            )
        if bounds.ties * (1 - delta) >= 1:
            return _tied(f"{bounds.ties:,}", "at least ")
        found = self._sampling.beta_min(delta)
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


def _tied(count: str, at_least: str = "") -> BetaMin:
    reason = f"{at_least}{count} maximisers tie, so the probability of each stays below 1/{count}"
    return BetaMin(None, reason=reason)


def _out_of_reach(refusal: TooLargeError) -> TooLargeError:
    return TooLargeError(
        f"The exact answer is out of reach: {refusal}. For an estimate with an interval, use "
        '--method sampling (method="sampling").'
    )
