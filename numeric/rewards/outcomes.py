"""The best that a world allows, the worst that a utility can settle on, and the game between.

The pure equilibria of a factored utility are those of the team game: the profiles from which no
one agent can raise G. So the optimum is the team game's best equilibrium.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ...errors import TooLargeError
from ...symbolic.exact.failures import Undecided
from . import equilibria, inputs
from .display import abridged
from .estimates import Estimate, mean_of
from .exact_tables import can_list_exactly, exact_order, exact_table
from .learnability import sample_size
from .moments import exact_laws
from .named_utilities import require_world, reward_of
from .rules import Array
from .situations import WORK, Situations, affordable, drawn, listed
from .utilities import TEAM, Reward, Utility
from .worlds import World, all_profiles, spelled_out, strides

if TYPE_CHECKING:
    from ..games.game import Game

MAX_GAME_SITUATIONS = 1 << 20


@dataclass(frozen=True, repr=False)
class Outcome:
    value: float | None
    """G there, or None if no such profile was found."""
    profile: tuple[int, ...] | None
    complete: bool
    """Whether every profile was covered. If not, it is only the most extreme one found."""

    def __format__(self, spec: str) -> str:
        if self.value is None:
            return "none" if self.complete else "none found"
        return f"{self.value:{spec or '.7g'}}" + ("" if self.complete else " (local search)")

    def __repr__(self) -> str:
        return format(self) + (f" at {abridged(self.profile)}" if self.profile else "")

    def entries(self, key: str) -> dict[str, Any]:
        return {key: self.value, f"{key}_complete": self.complete}


def _extreme(world: World, profiles: Array, *, best: bool, complete: bool) -> Outcome:
    if not len(profiles):
        return Outcome(None, None, complete)
    values = world.played(profiles)
    place = values.argmax() if best else values.argmin()
    return Outcome(float(values[place]), tuple(profiles[place].tolist()), complete)


def optimum(world: World) -> Outcome:
    """The highest G: by a complete search where there is time, and else by a local one."""
    require_world(world)
    return _optimum(world)


@lru_cache(maxsize=8)
def _optimum(world: World) -> Outcome:
    rng = np.random.default_rng(0)
    if world.anonymous and (counts := _extreme_crowds(world, TEAM)) is not None:
        return _extreme(world, spelled_out(counts), best=True, complete=True)
    if world.log_profiles + math.log2(world.width) <= math.log2(WORK):
        return _extreme(world, all_profiles(world.sizes), best=True, complete=True)
    if world.anonymous:
        found = spelled_out(equilibria.climbed_crowd(world, rng)[None])
    else:
        found, _ = equilibria.best_reply_ends(world, TEAM, rng)
    return _extreme(world, found, best=True, complete=False)


@lru_cache(maxsize=8)
def _extreme_crowds(world: World, reward: Reward) -> Array | None:
    return equilibria.extreme_crowds(world, reward, _best_replies)


def worst_equilibrium(world: World, utility: str | Utility, *, seed: int = 0) -> Outcome:
    """The pure equilibrium with the lowest G, ties allowed."""
    return worst_of(world, reward_of(world, utility), inputs.whole("seed", seed, 0))


def worst_of(world: World, reward: Reward, seed: int) -> Outcome:
    return _worst_of(world, TEAM if reward.aligned else reward, seed)


@lru_cache(maxsize=8)
def _worst_of(world: World, reward: Reward, seed: int) -> Outcome:
    alike = world.anonymous and reward.impersonal
    if alike and (counts := _extreme_crowds(world, reward)) is not None:
        return _extreme(world, spelled_out(counts), best=False, complete=True)
    limit = affordable(world, reward, counted=False)
    every = listed(world, np.arange(world.agents), counted=False, limit=limit)
    if every is not None:
        stable = _by_profile(every, _best_replies(every, reward)).all(axis=0)
        return _extreme(world, all_profiles(world.sizes)[stable], best=False, complete=True)
    rng = np.random.default_rng(seed)
    if alike:
        counts = equilibria.settled_crowds(world, reward, rng)
        return _extreme(world, spelled_out(counts), best=False, complete=False)
    ends, settled = equilibria.best_reply_ends(world, reward, rng)
    return _extreme(world, ends[settled], best=False, complete=False)


def _best_replies(seen: Situations, reward: Reward) -> Array:
    if can_list_exactly(seen, reward):
        with suppress(Undecided):
            return exact_order(exact_table(seen, reward)).max(axis=2) == 0
    return equilibria.best_replies(seen, reward)


def _by_profile(every: Situations, table: Array) -> Array:
    """A table by situation and action, rearranged by agent and profile."""
    sizes = every.world.sizes
    steps, own = strides(sizes), np.arange(every.world.choices)
    places = (every.others @ steps)[:, None] + steps[every.agents, None] * own
    rows, actions = np.nonzero(own < sizes[every.agents, None])
    arranged = np.empty((len(sizes), math.prod(sizes.tolist())), table.dtype)
    arranged[every.agents[rows], places[rows, actions]] = table[rows, actions]
    return arranged


@lru_cache(maxsize=8)
def uniform_value(world: World) -> Estimate:
    """The mean of G under uniform play."""
    first = np.zeros(1, int)
    for law in exact_laws(world, TEAM, world.uniform, first, pairs=False) or ():
        return Estimate(float(law.mean(law.table(TEAM)) @ law.own))
    agents = np.repeat(first, sample_size(world, TEAM, world.anonymous))
    rng = np.random.default_rng(0)
    sample = drawn(world, agents, world.uniform, rng, counted=world.anonymous)
    return mean_of(sample.table(TEAM, world.uniform) @ world.uniform[0])


def as_game(world: World, utility: str | Utility) -> Game:
    """The game that the agents play under a utility, for `nash`, `potential` and `stationary`.

    Payoffs that are not rational, or come from Python functions, are rounded to 12 digits, in such
    a way that G stays an exact potential of every utility of the form G - b(z).
    """
    from ..games.assembly import table_game

    reward = reward_of(world, utility)
    limit = min(affordable(world, reward, counted=False), MAX_GAME_SITUATIONS)
    every = listed(world, np.arange(world.agents), counted=False, limit=limit)
    if every is None:
        raise TooLargeError(
            f"This world has about 2^{world.log_profiles:.0f} profiles, too many to list as a "
            "game. Take fewer agents."
        )
    payoffs = _rational_table(every, TEAM if reward.aligned else reward)
    if reward.aligned:
        baseline = every.table(TEAM, world.uniform) - every.table(reward, world.uniform)
        payoffs = payoffs - _rounded(baseline[:, :1])
    return table_game(_by_profile(every, payoffs).reshape(world.agents, *world.sizes))


def _rational_table(every: Situations, reward: Reward) -> Array:
    def rational(table: Array) -> bool:
        return all(isinstance(entry, int | Fraction) for entry in table.flat)

    # Irrational numbers are slow, and one situation usually shows that there are some.
    promising = can_list_exactly(every, reward) and rational(exact_table(every[-1:], reward))
    if promising and rational(table := exact_table(every, reward)):
        return table
    return _rounded(every.table(reward, every.world.uniform))


def _rounded(table: Array) -> Array:
    unit = Fraction(10) ** (math.ceil(math.log10(max(np.abs(table).max(), 1e-200))) - 12)
    return (table / float(unit)).round().astype(np.int64).astype(object) * unit
