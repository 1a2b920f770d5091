"""The long-run law of log-linear learning: how often each profile is played."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from ...errors import InputError
from ..games.game import Game
from ..games.payoff import Definition, Parameters
from ..games.sources import game
from ..games.text import Profile
from .gibbs.law import Floats
from .inputs import MAX_STEPS, read_beta, read_chance, read_count, read_profile
from .stationary_solver import BetaMin, Interval, Solved, Solver
from .text import Shown, by_label, from_log, short_profile


@dataclass(frozen=True, eq=False, repr=False)
class Stationary(Shown):
    """The law at one beta. Intervals are None unless `exact` is false."""

    beta: Fraction
    delta: Fraction | None
    _solver: Solver = field(repr=False)
    _solved: Solved = field(repr=False)
    _least: BetaMin = field(repr=False)

    @property
    def game(self) -> Game:
        return self._solver.game

    @property
    def method(self) -> str:
        """One of "enumeration", "elimination", "chain" and "sampling"."""
        return self._solved.method

    @property
    def exact(self) -> bool:
        return self._solved.interval is None

    @property
    def log_z(self) -> float | None:
        """With the potential 0 where everyone plays the first action. None if there is none."""
        return self._log_z(self._solved.log_probability)

    @property
    def log_z_interval(self) -> tuple[float | None, ...] | None:
        return self._solved.interval and tuple(map(self._log_z, reversed(self._solved.interval)))

    @property
    def optimum(self) -> Profile | None:
        """One maximiser of the potential. None if there is no potential, or none was proved."""
        return self.likeliest if self._solved.maximal else None

    @property
    def likeliest(self) -> Profile:
        """A profile of the greatest probability. When sampling, it is the best that was found."""
        return self.game.labelled(self._solved.profile)

    @property
    def maximisers(self) -> int | None:
        """Their number, if it is known and below 10^12."""
        return self._solver.law.optimum.count if self.exact and self._solved.maximal else None

    @property
    def log_p_optimum(self) -> float | None:
        return self._solved.log_probability + 0.0 if self._solved.maximal else None

    @property
    def p_optimum(self) -> float | None:
        """The probability of one maximiser. Below 1e-308 it is 0.0: see `log_p_optimum`."""
        return math.exp(self._solved.log_probability) if self._solved.maximal else None

    @property
    def p_optimum_interval(self) -> Interval | None:
        if not (self._solved.interval and self._solved.maximal):
            return None
        low, high = self._solved.interval
        return math.exp(low), math.exp(high)

    @property
    def beta_min(self) -> float | None:
        """The least beta with `p_optimum >= 1 - delta`. If None, `beta_min_reason` says why."""
        return self._least.value

    @property
    def beta_min_interval(self) -> Interval | None:
        """None unless `beta_min` was sampled. Its upper end may be infinite."""
        return self._least.interval

    @property
    def beta_min_reason(self) -> str | None:
        return self._least.reason

    def at(self, beta: Any) -> Stationary:
        """The law at another beta. What does not depend on beta is not computed again."""
        beta = read_beta(beta)
        return replace(self, beta=beta, _solved=self._solver.solve(beta))

    def log_probability(self, profile: Any) -> float:
        """Of a mapping from players to actions, or a sequence of actions in the players' order."""
        solved, numbers = self._solved, read_profile(self.game, profile)
        if solved.table is not None:
            return float(solved.table[tuple(numbers)])
        gap = self._solver.potential(numbers) - self._solver.potential(solved.profile)
        return min(0.0, _float(self.beta * gap) + solved.log_probability)

    def probability(self, profile: Any) -> float:
        return math.exp(self.log_probability(profile))

    def log_probability_interval(self, profile: Any) -> Interval | None:
        if self._solved.interval is None:
            return None
        shift = self.log_probability(profile) - self._solved.log_probability
        low, high = self._solved.interval
        return low + shift, min(0.0, high + shift)

    @cached_property
    def marginal_arrays(self) -> tuple[Floats, ...]:
        """The marginals by player and action number, then their intervals' ends if sampled."""
        return self._solver.marginals(self._solved, self.beta)

    def marginals(self) -> dict[Hashable, dict[Hashable, float]]:
        """For each player, the probability of each action."""
        return by_label(self.game, self.marginal_arrays[0])

    def _log_z(self, log_probability: float) -> float | None:
        value = self._solved.value
        return None if value is None else _float(self.beta * value) - log_probability

    def method_text(self) -> str:
        if self.method == "sampling":
            return f"method: sampling, an ESTIMATE with 99% intervals ({self._solved.why_sampled})"
        if self._solved.value is None:
            return "method: chain, solved exactly (the game has no exact potential, so no log Z)"
        count = self.maximisers
        several = "" if count == 1 else f", one of {f'{count:,}' if count else 'over 10^12'}"
        return f"method: {self.method}, exact\nmaximiser {self._best_text()}{several}"

    def beta_text(self) -> str:
        solved = self._solved
        name = "p_optimum" if solved.maximal else f"P{self._best_text()}"
        parts = [f"{name} = {self.probability_text(solved.log_probability, solved.interval)}"]
        if self.log_z_interval:
            low, high = self.log_z_interval
            parts.insert(0, f"log Z = about {self.log_z:.3f} ({low:.3f} to {high:.3f})")
        elif self.log_z is not None:
            parts.insert(0, f"log Z = {self.log_z:.12g}")
        if not solved.maximal:
            parts.append("the likeliest profile" if self.exact else "the best profile found")
        return f"beta = {float(self.beta):.12g}: {', '.join(parts)}"

    def beta_min_text(self) -> str:
        if self.delta is None:
            return ""
        name, least = f"beta_min({float(self.delta):.12g})", self._least
        if least.value is None:
            return f"{name} has no value: {least.reason}"
        if least.interval is None:
            return f"{name} = {least.value:.12g}"
        low, high = least.interval
        return f"{name} = about {least.value:.4g} (sampled: {low:.4g} to {high:.4g})"

    @staticmethod
    def probability_text(log: float, interval: Interval | None) -> str:
        if interval is None:
            return from_log(log)
        return (
            f"about {from_log(log, 3)} ({from_log(interval[0], 3)} to {from_log(interval[1], 3)})"
        )

    def _best_text(self) -> str:
        return short_profile(self.game, self._solved.profile)

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.method_text(), self.beta_text(), self.beta_min_text()]))


def _float(value: Fraction) -> float:
    if abs(value) > 10**300:
        raise InputError(
            "beta times the potential is beyond the range of floats. Scale the payoffs."
        )
    return float(value)


def stationary(
    source: Any,
    beta: Any,
    definition: Definition = None,
    *,
    parameters: Parameters | None = None,
    ignore_weights: bool = False,
    delta: Any = None,
    method: str | None = None,
    seed: int = 0,
    steps: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Stationary:
    """The stationary law of log-linear learning at rationality `beta`.

    source, definition, parameters, ignore_weights: as for `game`.
    delta: also find `beta_min`.
    method: by default the cheapest exact one, and "sampling" only if none fits.
    seed, steps: for sampling. More steps a run give a narrower interval.

    >>> round(stationary("path:4", 1, parameters={"theta": 1}).p_optimum, 12)
    0.228591517166
    """
    beta, delta = read_beta(beta), None if delta is None else read_chance(delta, "delta")
    seed = read_count(seed, "seed", 0)
    steps = None if steps is None else read_count(steps, "steps", 1000, MAX_STEPS)
    solver = Solver(
        game(source, definition, parameters=parameters, ignore_weights=ignore_weights),
        method,
        seed,
        steps,
        progress,
    )
    solved = solver.solve(beta)
    least = BetaMin(None, reason="no delta was given") if delta is None else solver.beta_min(delta)
    return Stationary(beta, delta, solver, solved, least)
