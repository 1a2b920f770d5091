"""The best that a world allows, and the worst that a utility can settle on.

The pure equilibria of a factored utility are those of the team game: the profiles from which no
one agent can raise G. So the optimum is the team game's best equilibrium.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from ....arguments import whole
from ....display import Part, Shown
from ....symbolic.exact.failures import Undecided
from ...games.rounding import NearTieError, read_tolerance
from ..estimates import Estimate, facts, mean_of
from ..utilities.named import reward_of
from ..utilities.payments import TEAM, Reward, Utility
from ..worlds.inputs import require_world
from ..worlds.rules import Array
from ..worlds.world import World, all_profiles, draw_profiles, spelled_out
from . import equilibria
from .moments import exact_laws
from .rankings import exact_limit, exact_signs, exact_table, hidden_rounding, is_exact
from .situations import WORK, Situations, affordable, drawn, listed, sample_size
from .verdicts import played

_UNIFORM_CALLS = 2000


@dataclass(frozen=True, repr=False)
class Outcome(Shown):
    value: float | None
    """G there, or None if no such profile was found."""
    profile: tuple[int, ...] | None
    complete: bool
    """Whether every profile was covered. If not, it is only the most extreme one found."""
    doubt: str = ""
    """Why it is not complete, if the reason is not that the search was local."""

    csv_columns = ("world_utility", "world_utility_complete")

    def __format__(self, spec: str) -> str:
        if self.value is None:
            return "none" if self.complete else "unknown" if self.doubt else "none found"
        remark = "" if self.complete else " (near-ties)" if self.doubt else " (local search)"
        return f"{self.value:{spec or '.7g'}}{remark}"

    def entries(self, key: str) -> dict[str, Any]:
        return {key: self.value, f"{key}_complete": self.complete}

    def describe(self) -> list[Part]:
        where = f", where {played(self.profile)}" if self.profile else ""
        more = {"profile": self.profile, "doubt": self.doubt or None}
        return [
            f"{self:}{where}. {self.doubt}".strip(),
            *facts(self.entries("world_utility") | more),
        ]


NOT_SOUGHT = Outcome(None, None, False, "A noisy world's optimum and equilibria are not sought.")


def _extreme(world: World, profiles: Array, *, best: bool, complete: bool) -> Outcome:
    if not len(profiles):
        return Outcome(None, None, complete)
    values = world.played(profiles)
    place = values.argmax() if best else values.argmin()
    return Outcome(float(values[place]), tuple(profiles[place].tolist()), complete)


def optimum(world: World) -> Outcome:
    """The highest G: by a complete search where there is time, and else by a local one."""
    require_world(world, steady_for="`optimum`")
    return _optimum(world)


@lru_cache(maxsize=8)
def _optimum(world: World) -> Outcome:
    rng = np.random.default_rng(0)
    if world.anonymous and (counts := _extreme_crowds(world, TEAM, 0)) is not None:
        return _extreme(world, spelled_out(counts[-1:]), best=True, complete=True)
    if world.log_profiles + math.log2(world.width) <= math.log2(WORK):
        return _extreme(world, all_profiles(world.sizes), best=True, complete=True)
    if world.anonymous:
        found = spelled_out(equilibria.climbed_crowd(world, rng)[None])
    else:
        found, _ = equilibria.best_reply_ends(world, TEAM, rng)
    return _extreme(world, found, best=True, complete=False)


_extreme_crowds = lru_cache(maxsize=8)(equilibria.extreme_crowds)


def worst_equilibrium(
    world: World, utility: str | Utility, *, tolerance: float | None = None, seed: int = 0
) -> Outcome:
    """The pure equilibrium with the lowest G, ties allowed.

    If that depends on floats that nearly agree, and there is no `tolerance`, the result says so.
    """
    require_world(world, steady_for="`worst_equilibrium`")
    reward = reward_of(world, utility)
    return worst_of(world, reward, whole("seed", seed, 0), read_tolerance(tolerance))


def worst_of(world: World, reward: Reward, seed: int, tolerance: float | None) -> Outcome:
    if world.noisy:
        return NOT_SOUGHT
    if reward.approximate:
        return Outcome(None, None, False, f"`{reward.name}` cannot show what is an equilibrium.")
    reward = TEAM if reward.aligned else reward
    return _worst_of(world, reward, seed, 0 if is_exact(world, reward) else tolerance)


@lru_cache(maxsize=8)
def _worst_of(world: World, reward: Reward, seed: int, tolerance: float | None) -> Outcome:
    alike, extra = world.anonymous and reward.impersonal, tolerance or 0
    if alike and (counts := _extreme_crowds(world, reward, extra)) is not None:
        return _confirmed(world, reward, counts, tolerance, counted=True)
    limit = affordable(world, reward, counted=False)
    every = listed(world, np.arange(world.agents), counted=False, limit=limit)
    if every is not None:
        replies = equilibria.best_replies(every, reward, extra, exactly=True)
        stable = all_profiles(world.sizes)[every.by_profile(replies).all(axis=0)]
        order = world.played(stable).argsort(kind="stable") if len(stable) else []
        return _confirmed(world, reward, stable[order], tolerance, counted=False)
    rng = np.random.default_rng(seed)
    if alike:
        counts = equilibria.settled_crowds(world, reward, rng, extra)
        return _extreme(world, spelled_out(counts), best=False, complete=False)
    ends, settled = equilibria.best_reply_ends(world, reward, rng, extra)
    return _extreme(world, ends[settled], best=False, complete=False)


def _confirmed(
    world: World, reward: Reward, found: Array, tolerance: float | None, *, counted: bool
) -> Outcome:
    """The worst of these equilibria up to rounding, which are in order, once ties are exact."""

    def outcome(rows: Array) -> Outcome:
        return _extreme(world, spelled_out(rows) if counted else rows, best=False, complete=True)

    loose = outcome(found[:1])
    if tolerance or loose.value is None:
        return loose
    seats = world.choices if counted else world.agents
    tried = found[: min(equilibria.KEPT, 1 + 4 * exact_limit(world, reward, counted) // seats)]
    try:
        strict = next((row[None] for row in tried if _is_stable(world, reward, row, counted)), None)
    except Undecided:
        return replace(loose, complete=False, doubt="Exact arithmetic could not decide a near-tie.")
    if strict is None and len(tried) < len(found):
        doubt = "It is an equilibrium only if near-ties are ties, as are all that were tried."
        return replace(loose, complete=False, doubt=f"{doubt} The true value is no lower.")
    printed = outcome(found[:0] if strict is None else strict)
    if tolerance == 0:
        return printed
    values = np.array([loose.value, loose.value if printed.value is None else printed.value])
    slack = world.rule.rounding(values).sum() + hidden_rounding(world.rule, values)
    if printed.value is not None and values[1] - values[0] <= slack:
        return printed
    detail = f"it is {loose:} with them as ties, and {printed:} without"
    return replace(
        loose, complete=False, doubt=str(NearTieError.about("the worst equilibrium", detail))
    )


def _is_stable(world: World, reward: Reward, row: Array, counted: bool) -> bool:
    """Whether exact arithmetic shows that no agent gains by a change, in a profile or in counts."""
    if counted:
        own = np.flatnonzero(row)
        others = row - np.eye(world.choices, dtype=int)[own]
        seen = Situations(world, np.zeros(len(own), int), others, counted)
    else:
        own = row
        seen = Situations(world, np.arange(world.agents), np.tile(row, (len(row), 1)), counted)
    table = exact_table(seen, reward)
    return bool((exact_signs(table - table[np.arange(len(own)), own, None]) <= 0).all())


@lru_cache(maxsize=8)
def uniform_value(world: World) -> Estimate:
    """The mean of G under uniform play."""
    first, rng = np.zeros(1, int), np.random.default_rng(0)
    if world.noisy:
        count = min(world.budget, _UNIFORM_CALLS)
        return mean_of(
            world.played(draw_profiles(world.uniform, count, rng), world.draw_seeds(count, rng))
        )
    for law in exact_laws(world, TEAM, world.uniform, first, pairs=False) or ():
        return Estimate(float(law.mean(law.table(TEAM)) @ law.own))
    agents = np.repeat(first, sample_size(world, TEAM, world.anonymous))
    sample = drawn(world, agents, world.uniform, rng, counted=world.anonymous)
    return mean_of(sample.table(TEAM, world.uniform) @ world.uniform[0])
