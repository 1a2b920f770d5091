"""How long log-linear learning takes on a small game, and where it ends as beta grows."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from ...errors import InputError, TooLargeError
from ..games.exact_potential import exact_potential
from ..games.factors import FactorSum, Indices, profile_count
from ..games.game import Game
from ..games.payoff import Definition, Parameters
from ..games.sources import game
from ..games.text import Profile
from ..games.views import decided
from ..graphs.network import counted
from .dynamics import relaxation
from .dynamics.chain import MAX_PROFILES, REVISIONS, Chain
from .dynamics.stability import resistances
from .gibbs.law import Floats, log_sum
from .inputs import read_beta, read_chance, read_profile, require_digits, rounding
from .stationary_solver import decided_law
from .text import Shown, from_log, short_profile

ONE_AT_A_TIME = REVISIONS[0]
_MAX_LISTED = 2**22
_MIN_EPSILON = Fraction(1, 10**6)
_SHOWN = 8


@dataclass(frozen=True, eq=False, repr=False)
class StableStates(Shown):
    """The profiles whose stationary probability does not vanish as beta grows."""

    game: Game
    revision: str
    array: Indices
    """The states as rows of action numbers."""

    @property
    def states(self) -> tuple[Profile, ...]:
        return tuple(map(self.game.labelled, self.array))

    def __str__(self) -> str:
        return f"stochastically stable, {self.revision}: {_listed(self.game, self.array)}"


def stochastically_stable(
    source: Any,
    definition: Definition = None,
    *,
    parameters: Parameters | None = None,
    ignore_weights: bool = False,
    revision: str = ONE_AT_A_TIME,
) -> StableStates:
    """The stochastically stable states of log-linear learning, in exact arithmetic.

    source, definition, parameters, ignore_weights: as for `game`.
    revision: "one-at-a-time", "independent" or "synchronous". Under independent revision the states
        are the same for every chance of revising between 0 and 1.
    """
    played = game(source, definition, parameters=parameters, ignore_weights=ignore_weights)
    large = profile_count(played.sizes) > MAX_PROFILES
    if large and revision == ONE_AT_A_TIME and (potential := exact_potential(played)):
        return StableStates(played, revision, _maximisers(played, potential))
    chain = Chain(played, revision)
    return StableStates(played, revision, chain.profiles[_stable(chain)])


def _stable(chain: Chain) -> Indices:
    slack = 4 * chain.game.error * chain.profiles.size
    return np.flatnonzero(decided(resistances(chain), slack) == 0)


def _maximisers(played: Game, potential: FactorSum) -> Indices:
    """With an exact potential and one revision at a time, these are the stable states."""
    if profile_count(potential.sizes) <= _MAX_LISTED:
        table = potential.table()
        return np.argwhere(decided(table.max() - table, rounding(played)) == 0)
    try:
        optimum = decided_law(played, potential).optimum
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
    _targets: Indices = field(repr=False)
    _log_times: Floats = field(repr=False)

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
            return float(logs[tuple(read_profile(self.game, start))])
        if start == "worst" or logs.max() == -math.inf:
            return float(logs.max())
        return log_sum(logs) - math.log(logs.size)

    def expected_time(self, start: Any = "worst") -> float:
        """Infinite where a float cannot hold it: see `log_expected_time`."""
        with np.errstate(over="ignore"):
            return float(np.exp(self.log_expected_time(start)))

    @property
    def _worst(self) -> Indices:
        return np.array(np.unravel_index(self._log_times.argmax(), self._log_times.shape))

    def __str__(self) -> str:
        lines = [f"beta = {float(self.beta):.12g}, {self.revision} revision"]
        if self.gap is not None:
            lines.append(f"  spectral gap: {self.gap:.12g}")
        if (time := self.mixing_time) is not None:
            steps = counted(time, "step") if isinstance(time, int) else f"{time:.9g} steps"
            lines.append(f"  mixing time, to within {float(self.epsilon):g}: {steps}")
        if self.note:
            lines.append(f"  {self.note}")
        worst = short_profile(self.game, self._worst)
        lines += [
            f"  expected steps to reach {self.target_kind}, {_listed(self.game, self._targets)}:",
            f"    {from_log(self.log_expected_time('random'))} from a random start",
            f"    {from_log(self.log_expected_time())} from the worst start, {worst}",
        ]
        return "\n".join(lines)


def learning_time(
    source: Any,
    beta: Any,
    definition: Definition = None,
    *,
    parameters: Parameters | None = None,
    ignore_weights: bool = False,
    revision: str = ONE_AT_A_TIME,
    chance: Any = 0.5,
    epsilon: Any = 0.25,
    target: Any = None,
) -> LearningTime:
    """The spectral gap, the mixing time and the expected time to the optimum, from the whole chain.

    source, definition, parameters, ignore_weights: as for `game`.
    revision, chance: who revises in a step. `chance` is each player's, under "independent".
    target: the profile to be reached. By default, any maximiser of the exact potential or, if there
        is none, any stochastically stable state.
    """
    beta, epsilon = read_beta(beta), read_chance(epsilon, "epsilon")
    if epsilon < _MIN_EPSILON:
        raise InputError(f"epsilon must be at least 1e-6, not {float(epsilon):g}.")
    played = game(source, definition, parameters=parameters, ignore_weights=ignore_weights)
    require_digits(played, beta)
    chain = Chain(
        played, revision, float(read_chance(chance, "chance")), limit=relaxation.MAX_PROFILES
    )
    potential = exact_potential(played)
    if target is not None:
        kind, targets = "the given profile", chain.numbers(read_profile(played, target)[None])
    elif potential:
        kind, targets = "a maximiser", chain.numbers(_maximisers(played, potential))
    else:
        kind, targets = "a stochastically stable state", _stable(chain)
    log_times = chain.log_times(beta, targets)
    reversible = potential is not None and revision == ONE_AT_A_TIME
    found = relaxation.relaxation(chain, beta, float(epsilon), reversible=reversible)
    return LearningTime(
        played,
        beta,
        revision,
        epsilon,
        found.gap,
        found.mixing_time,
        found.note,
        kind,
        chain.profiles[targets],
        log_times,
    )


def _listed(played: Game, profiles: Indices) -> str:
    shown = " ".join(short_profile(played, profile) for profile in profiles[:_SHOWN])
    return shown + (f" and {len(profiles) - _SHOWN:,} more" if len(profiles) > _SHOWN else "")
