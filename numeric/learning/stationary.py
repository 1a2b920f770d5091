"""The long-run law of log-linear learning: how often each profile is played."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Unpack

from ...arguments import whole
from ...display import Fact, Part, Shown, Table
from ...errors import InputError
from ...terminal import Progress
from ..games.factors import Indices
from ..games.game import Game
from ..games.payoff import Definition
from ..games.rounding import NearTieError
from ..games.sources import GameOptions, finite_game
from ..games.text import Profile
from .betas import several_betas
from .game_potential import GamePotential
from .gibbs.law import Floats
from .inputs import MAX_STEPS, read_beta, read_betas, read_chance, read_profile
from .stationary_solver import BetaMin, Interval, Solved, Solver
from .text import (
    actions_of,
    by_label,
    by_player,
    from_log,
    interval_text,
    log_interval_text,
    short_profile,
)
lazy from ...charts import Chart, Curve, NetworkDrawing, Picture


@dataclass(frozen=True, eq=False, repr=False)
class Stationary(Shown):
    """The law at one beta. Intervals are None unless `exact` is false, and hold at 99%."""

    csv_columns: ClassVar[tuple[str, ...]] = ("beta", "method", "p_optimum")

    beta: Fraction
    delta: Fraction | None
    _solver: Solver
    _solved: Solved
    _least: BetaMin
    _profiles: Sequence[Indices]
    _with_marginals: bool

    @property
    def game(self) -> Game:
        return self._solver.game

    @property
    def method(self) -> str:
        """One of "counts", "enumeration", "elimination", "chain" and "sampling"."""
        return self._solved.method

    @property
    def exact(self) -> bool:
        return self._solved.interval is None

    @property
    def log_z(self) -> float | None:
        """With the potential 0 where everyone plays the first action. None if there is none."""
        return self._log_z(self._solved.log_probability)

    @property
    def log_z_interval(self) -> tuple[Any, ...] | None:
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
        return self._solved.maximisers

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

    def over(self, betas: Any) -> Laws:
        """The same for a list of betas, as one result."""
        return Laws(self, tuple(self if b == self.beta else self.at(b) for b in read_betas(betas)))

    def log_probability(self, profile: Any) -> float:
        """Of a mapping from players to actions, or a sequence of actions in the players' order."""
        return self._log_probability(read_profile(self.game, profile))[0]

    def probability(self, profile: Any) -> float:
        return math.exp(self.log_probability(profile))

    def log_probability_interval(self, profile: Any) -> Interval | None:
        return self._log_probability(read_profile(self.game, profile))[1]

    @cached_property
    def marginal_arrays(self) -> tuple[Floats, ...]:
        """The marginals by player and action number, then their intervals' ends if sampled."""
        return self._solver.marginals(self._solved, self.beta)

    def marginals(self) -> dict[Hashable, dict[Hashable, float]]:
        """For each player, the probability of each action."""
        return by_label(self.game, self.marginal_arrays[0])

    def describe(self) -> Sequence[Part]:
        return _described(self, [self])

    def picture(self) -> Picture:
        """The network, coloured by each player's probability of its last action."""
        game, network = self.game, self.game.network
        amounts = [row[-1] for row in by_player(game, self.marginal_arrays[0])]
        last = game.actions[0][-1] if len(set(game.actions)) == 1 else "the last action"
        title = f"{'P' if self.exact else 'Estimated p'}robability of playing {last}"
        title += f" at beta = {float(self.beta):g}"
        edges = list(map(tuple, network.edges.tolist())) if network else []
        directed = bool(network and network.directed)
        return NetworkDrawing(title, game.players, edges, directed, amounts=amounts)

    def _log_probability(self, profile: Indices) -> tuple[float, Interval | None]:
        solved, potential = self._solved, self._solver.potential
        if solved.table is not None:
            return float(solved.table[*profile]), None
        shift = _float(self.beta * (potential.at(profile) - potential.at(solved.profile)))
        low, high = (min(0.0, end + shift) for end in solved.interval or (0, 0))
        return min(0.0, solved.log_probability + shift), solved.interval and (low, high)

    def _log_z(self, log_probability: float) -> float | None:
        value = self._solved.value
        return None if value is None else _float(self.beta * value) - log_probability


@dataclass(frozen=True, eq=False, repr=False)
class Laws(Shown):
    """The law of one game at several betas."""

    csv_columns: ClassVar[tuple[str, ...]] = Stationary.csv_columns

    _first: Stationary
    results: tuple[Stationary, ...]

    def describe(self) -> Sequence[Part]:
        return _described(self._first, self.results)

    def picture(self) -> Picture:
        laws = sorted(self.results or [self._first], key=lambda law: law.beta)
        if len(laws) == 1:
            return laws[0].picture()
        logs = [law._solved.log_probability for law in laws]
        ends = [law._solved.interval or (log, log) for law, log in zip(laws, logs, strict=True)]
        low, high = (tuple(map(math.exp, side)) for side in zip(*ends, strict=True))
        name = "one maximiser" if laws[0].optimum else "the likeliest profile found"
        betas = tuple(float(law.beta) for law in laws)
        curve = Curve(name, betas, tuple(map(math.exp, logs)), (low, high))
        return Chart("The long-run law of log-linear learning", "beta", "probability", (curve,))


def _described(first: Stationary, laws: Sequence[Stationary]) -> list[Part]:
    exact = all(law.exact for law in laws) and first.beta_min_interval is None
    game, solved = first.game, first._solved
    parts: list[Part] = [
        Fact("method", first.method if exact else "sampling"),
        Fact("exact", exact),
        Fact("players", lambda: list(game.players)),
        Fact("optimum", lambda: actions_of(game, solved.profile) if solved.maximal else None),
        Fact("maximisers", first.maximisers),
        Fact("delta", first.delta and float(first.delta)),
        Fact("beta_min", first.beta_min),
        Fact("beta_min_interval", first.beta_min_interval),
        Fact("beta_min_reason", first.beta_min_reason),
        Table("results", lambda: map(_row, laws)),
    ]
    for k, law in enumerate(laws):
        if k == 0 or law.method != laws[k - 1].method:
            parts += _method_lines(law)
        parts += _lines(law)
    if first.delta is not None:
        name, value = f"beta_min({float(first.delta):.12g})", first.beta_min
        if value is None:
            parts.append(f"{name} has no value: {first.beta_min_reason}")
        elif interval := first.beta_min_interval:
            parts.append(f"{name} = about {value:.4g} (sampled: {interval_text(*interval)})")
        else:
            parts.append(f"{name} = {value:.12g}")
    return parts


def _row(law: Stationary) -> dict[str, Any]:
    def about(profile: Indices) -> dict[str, Any]:
        log, interval = law._log_probability(profile)
        return {
            "profile": actions_of(law.game, profile),
            "probability": math.exp(log),
            "log_probability": log,
            "log_probability_interval": interval,
        }

    keys = ["method", "p_optimum", "log_z", "log_p_optimum"]
    keys += [] if law.exact else ["log_z_interval", "p_optimum_interval"]
    row = {"beta": float(law.beta)} | {key: getattr(law, key) for key in keys}
    if law.p_optimum is None:
        row["likeliest"] = about(law._solved.profile)
    if law._profiles:
        row["profiles"] = list(map(about, law._profiles))
    if law._with_marginals:
        arrays = (by_player(law.game, array) for array in law.marginal_arrays)
        row.update(zip(("marginals", "marginals_low", "marginals_high"), arrays, strict=False))
    return row


def _method_lines(law: Stationary) -> list[str]:
    solved, count = law._solved, law.maximisers
    if law.method == "sampling":
        return [f"method: sampling, an ESTIMATE with 99% intervals ({solved.why_sampled})"]
    if solved.value is None:
        return ["method: chain, solved exactly (the game has no exact potential, so no log Z)"]
    several = "" if count == 1 else f", one of {f'{count:,}' if count else 'over 10^12'}"
    best = short_profile(law.game, solved.profile)
    return [f"method: {law.method}, exact", f"maximiser {best}{several}"]


def _lines(law: Stationary) -> Iterator[str]:
    def chance(profile: Indices, name: str = "") -> str:
        name = name or f"P{short_profile(law.game, profile)}"
        log, interval = law._log_probability(profile)
        if interval is None:
            return f"{name} = {from_log(log)}"
        return f"{name} = about {from_log(log, 3)} ({log_interval_text(*interval)})"

    parts = [chance(law._solved.profile, "p_optimum" * law._solved.maximal)]
    if law.log_z_interval:
        parts.insert(0, f"log Z = about {law.log_z:.6g} ({interval_text(*law.log_z_interval)})")
    elif law.log_z is not None:
        parts.insert(0, f"log Z = {law.log_z:.12g}")
    if not law._solved.maximal:
        parts.append("the likeliest profile" if law.exact else "the best profile found")
    yield f"beta = {float(law.beta):.12g}: {', '.join(parts)}"
    yield from (f"  {chance(profile)}" for profile in law._profiles)
    if law._with_marginals:
        yield from _marginal_lines(law.game, *law.marginal_arrays)


def _marginal_lines(game: Game, shares: Floats, *ends: Floats) -> Iterator[str]:
    guaranteed = bool(ends) and (ends[1] - ends[0] < 1).any()
    if ends and not guaranteed:
        yield "  These marginals have no interval. They are wrong if the runs missed a basin."
    for i, (player, actions) in enumerate(zip(game.players, game.actions, strict=True)):
        cells = [f"{share:.{4 if ends else 12}g}" for share in shares[i, : len(actions)]]
        for x in range(len(actions) * guaranteed):
            cells[x] += f" ({interval_text(ends[0][i, x], ends[1][i, x])})"
        yield f"  {player} plays ({', '.join(map(str, actions))}): {', '.join(cells)}"


def _float(value: Fraction) -> float:
    if abs(value) > 10**300:
        raise InputError(
            "beta times the potential is beyond the range of floats. Scale the payoffs."
        )
    return float(value)


@several_betas
def stationary(
    source: Any = None,
    beta: Any = None,
    game: Definition = None,
    *,
    delta: Any = None,
    profiles: Sequence[Any] = (),
    marginals: bool = False,
    method: str | None = None,
    seed: int = 0,
    steps: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[GameOptions],
) -> Stationary:
    """The stationary law of log-linear learning at rationality `beta`, or a sweep over a list.

    source, game, options: as for `gameproof.game`.
    delta: also find `beta_min`.
    profiles, marginals: what the text, the JSON and saved tables hold besides.
    method: by default the cheapest exact one, and "sampling" only if none fits.
    seed, steps: for sampling. More steps a run give a narrower interval.

    >>> round(stationary("path:4", 1, parameters={"theta": 1}).p_optimum, 12)
    0.228591517166
    """
    if beta is None and delta is None:
        raise InputError("Give --beta, as in --beta 0.5,1,2 (beta=1), or --delta, or both.")
    beta = read_beta(0 if beta is None else beta)
    delta = None if delta is None else read_chance(delta, "delta")
    steps = None if steps is None else whole("steps", steps, 1000, MAX_STEPS)
    seed, played = whole("seed", seed, 0), finite_game(source, game, **options)
    asked = [read_profile(played, profile) for profile in profiles]
    solver = Solver(played.tidied or played, method, seed, steps, progress)
    solved = solver.solve(beta)
    printed = played.tidied and solved.maximisers and GamePotential(played)
    if printed and printed.exists and printed.law().optimum.count != solved.maximisers:
        raise NearTieError.about("how many maximisers there are")
    least = BetaMin(None, reason="no delta was given") if delta is None else solver.beta_min(delta)
    return Stationary(beta, delta, solver, solved, least, asked, marginals)
