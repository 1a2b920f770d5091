"""How long log-linear learning takes on a small game, and where it ends as beta grows."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, Unpack

import numpy as np

from ...display import Fact, Part, Shown, Table
from ...errors import InputError, TooLargeError
from ..games.factors import Indices, profile_count
from ..games.game import Game
from ..games.near_ties import agreed
from ..games.payoff import Definition
from ..games.sources import GameOptions, finite_game
from ..games.text import Profile
from ..games.views import decided
from ..graphs.network import counted
from .betas import several_betas
from .dynamics import relaxation
from .dynamics.chain import REVISIONS, Chain
from .dynamics.stability import resistances
from .game_potential import GamePotential
from .gibbs.law import Floats, log_sum
from .inputs import read_beta, read_chance, read_profile, require_digits, rounding
from .text import actions_of, from_log, short_profile
lazy from ...charts import Chart, Curve

ONE_AT_A_TIME = REVISIONS[0]
_MAX_LISTED = 2**22
_MIN_EPSILON = Fraction(1, 10**6)
_SHOWN = 8


@dataclass(frozen=True, eq=False, repr=False)
class StableStates(Shown):
    """The profiles whose stationary probability does not vanish as beta grows."""

    csv_columns: ClassVar[tuple[str, ...]] = ("revision", "state")

    game: Game
    revision: str
    array: Indices
    """The states as rows of action numbers."""

    @property
    def states(self) -> tuple[Profile, ...]:
        return tuple(map(self.game.labelled, self.array))

    def describe(self) -> Sequence[Part]:
        return Mixing(self.game, (), {self.revision: self}).describe()

    def records(self) -> list[dict[str, Any]]:
        return [{"revision": self.revision, "state": own} for own in _lists(self.game, self.array)]


def stochastically_stable(
    source: Any = None,
    game: Definition = None,
    *,
    revision: str = ONE_AT_A_TIME,
    **options: Unpack[GameOptions],
) -> StableStates:
    """The stochastically stable states of log-linear learning, in exact arithmetic.

    source, game, options: as for `gameproof.game`.
    revision: "one-at-a-time", "independent" or "synchronous". Under independent revision the states
        are the same for every chance of revising between 0 and 1.
    """
    played = finite_game(source, game, **options)
    return StableStates(played, revision, _tie_proof(played, revision, maximisers=False))


def _tie_proof(played: Game, revision: str, *, maximisers: bool) -> Indices:
    """The stable states, or if asked the potential's maximisers, where there is a potential."""

    def states(game: Game) -> Indices:
        if (maximisers or revision == ONE_AT_A_TIME) and (potential := GamePotential(game)).exists:
            return _maximisers(potential)
        chain = Chain(game, revision)
        slack = 4 * game.error * chain.profiles.size
        return chain.profiles[decided(resistances(chain), slack) == 0]

    return agreed(played, states, np.ndarray.tolist, "which states are stable")


def _maximisers(potential: GamePotential) -> Indices:
    """With an exact potential and one revision at a time, these are the stable states."""
    if profile_count(potential.game.sizes) <= _MAX_LISTED and potential.tables:
        table = potential.tables.table()
        return np.argwhere(decided(table.max() - table, rounding(potential.game)) == 0)
    try:
        optimum = potential.law().optimum
    except TooLargeError as refusal:
        cause = str(refusal)
    else:
        if optimum.count == 1:
            return optimum.profile[None]
        cause = f"there are several, and they are listed only up to {_MAX_LISTED:,} profiles"
    raise TooLargeError(
        f"The stochastically stable states are the potential's maximisers, but {cause}. "
        "`nash` lists maximisers on sparse graphs."
    )


@dataclass(frozen=True, eq=False, repr=False)
class LearningTime(Shown):
    """Times are in steps. Under one-at-a-time revision, a step is one player's revision."""

    csv_columns: ClassVar[tuple[str, ...]] = ("beta", "revision", "mixing_time")

    game: Game
    beta: Fraction
    revision: str
    epsilon: Fraction
    gap: float | None
    """1 less the largest modulus of the other eigenvalues. If None, `note` says why."""
    mixing_time: int | float | None
    """The first step at which every start is within `epsilon` of the law, in total variation."""
    note: str | None
    target_kind: str
    """What `targets` are: "a maximiser", "a stochastically stable state" or "the given profile"."""
    _targets: Indices
    _log_times: Floats
    _start: Indices | None

    @property
    def targets(self) -> tuple[Profile, ...]:
        return tuple(map(self.game.labelled, self._targets))

    @property
    def worst_start(self) -> Profile:
        return self.game.labelled(self._worst)

    def log_expected_time(self, start: Any = "worst") -> float:
        """From a profile, from the "worst" one, or from a "random" one, to any of `targets`."""
        logs = self._log_times
        if not (isinstance(start, str) and start in ("worst", "random")):
            return float(logs[*read_profile(self.game, start)])
        if start == "worst" or logs.max() == -math.inf:
            return float(logs.max())
        return log_sum(logs) - math.log(logs.size)

    def expected_time(self, start: Any = "worst") -> float:
        """Infinite where a float cannot hold it: see `log_expected_time`."""
        with np.errstate(over="ignore"):
            return float(np.exp(self.log_expected_time(start)))

    def describe(self) -> Sequence[Part]:
        return Mixing(self.game, (self,), {}).describe()

    @property
    def _worst(self) -> Indices:
        return np.array(np.unravel_index(self._log_times.argmax(), self._log_times.shape))

    def _row(self) -> dict[str, Any]:
        starts: dict[str, Any] = {"worst": "worst", "random": "random"}
        if self._start is not None:
            starts["start"] = self.game.labelled(self._start)
        return {
            "beta": float(self.beta),
            "revision": self.revision,
            "mixing_time": self.mixing_time,
            "spectral_gap": self.gap,
            "epsilon": float(self.epsilon),
            "note": self.note,
            "targets": _lists(self.game, self._targets),
            "worst_start": actions_of(self.game, self._worst),
            "expected_time": {key: self.expected_time(x) for key, x in starts.items()},
            "log_expected_time": {key: self.log_expected_time(x) for key, x in starts.items()},
        }

    def _lines(self) -> Iterator[str]:
        yield f"beta = {float(self.beta):.12g}, {self.revision} revision"
        if self.gap is not None:
            yield f"  spectral gap: {self.gap:.12g}"
        if (time := self.mixing_time) is not None:
            steps = counted(time, "step") if isinstance(time, int) else f"{time:.9g} steps"
            yield f"  mixing time, to within {float(self.epsilon):g}: {steps}"
        if self.note:
            yield f"  {self.note}"
        yield f"  expected steps to reach {self.target_kind}, {_listed(self.game, self._targets)}:"
        yield f"    {from_log(self.log_expected_time('random'))} from a random start"
        for name, start in ("the worst start, ", self._worst), ("", self._start):
            if start is not None:
                steps = from_log(float(self._log_times[*start]))
                yield f"    {steps} from {name}{short_profile(self.game, start)}"


@dataclass(frozen=True, eq=False, repr=False)
class Mixing(Shown):
    """Learning times at some betas, and the stable states under some revision rules."""

    csv_columns: ClassVar[tuple[str, ...]] = LearningTime.csv_columns

    game: Game
    results: Sequence[LearningTime]
    stable: Mapping[str, StableStates | None]
    """None where the game is too large."""

    def describe(self) -> Sequence[Part]:
        game = self.game
        parts: list[Part] = [Fact("players", lambda: list(game.players))]
        if self.stable:
            states = {rule: own and _lists(game, own.array) for rule, own in self.stable.items()}
            parts.append(Fact("stochastically_stable", states))
        parts.append(Table("results", [time._row() for time in self.results]))
        parts += [line for time in self.results for line in time._lines()]
        for rule, own in self.stable.items():
            text = _listed(game, own.array) if own else "not found, as the game is too large"
            parts.append(f"stochastically stable, {rule}: {text}")
        if first := next(iter(self.stable.values()), None):
            several = f"{len(first.array):,} states"
            only = short_profile(game, first.array[0]) if len(first.array) == 1 else several
            parts.append(Fact("stable", only))  # A sweep has room for so little.
        return parts

    def picture(self) -> Chart:
        times = sorted(self.results, key=lambda time: time.beta)
        if len(times) < 2:
            raise InputError("A picture of learning times needs two or more values of beta.")
        betas = tuple(float(time.beta) for time in times)
        curves = tuple(
            Curve(f"from a {x} start", betas, tuple(t.log_expected_time(x) for t in times))
            for x in ("worst", "random")
        )
        return Chart(f"Time to reach {times[0].target_kind}", "beta", "log of the steps", curves)


@several_betas
def learning_time(
    source: Any = None,
    beta: Any = None,
    game: Definition = None,
    *,
    revision: str = ONE_AT_A_TIME,
    chance: Any = 0.5,
    epsilon: Any = 0.25,
    start: Any = None,
    target: Any = None,
    **options: Unpack[GameOptions],
) -> LearningTime:
    """The spectral gap, the mixing time and the expected time to the optimum, from the whole chain.

    source, game, options: as for `gameproof.game`. A list of betas gives a sweep.
    revision, chance: who revises in a step. `chance` is each player's, under "independent".
    start: a profile from which the time is shown as well.
    target: the profile to be reached. By default, any maximiser of the exact potential or, if there
        is none, any stochastically stable state.
    """
    beta, epsilon = read_beta(beta), read_chance(epsilon, "epsilon")
    if epsilon < _MIN_EPSILON:
        raise InputError(f"epsilon must be at least 1e-6, not {float(epsilon):g}.")
    played = finite_game(source, game, **options)
    require_digits(played, beta)
    start = None if start is None else read_profile(played, start)
    chain = Chain(
        played, revision, float(read_chance(chance, "chance")), limit=relaxation.MAX_PROFILES
    )
    potential = GamePotential(played)
    if target is not None:
        kind, targets = "the given profile", read_profile(played, target)[None]
    else:
        kind = "a maximiser" if potential.exists else "a stochastically stable state"
        targets = _tie_proof(played, revision, maximisers=True)
    log_times = chain.log_times(beta, chain.numbers(targets))
    gibbs = potential.tables if potential.exists and revision == ONE_AT_A_TIME else None
    found = relaxation.relaxation(chain, beta, float(epsilon), gibbs)
    figures = found.gap, found.mixing_time, found.note
    return LearningTime(played, beta, revision, epsilon, *figures, kind, targets, log_times, start)


def _lists(played: Game, profiles: Indices) -> list[list[Any]]:
    return [actions_of(played, profile) for profile in profiles]


def _listed(played: Game, profiles: Indices) -> str:
    shown = " ".join(short_profile(played, profile) for profile in profiles[:_SHOWN])
    return shown + (f" and {len(profiles) - _SHOWN:,} more" if len(profiles) > _SHOWN else "")
