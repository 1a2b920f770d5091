"""A small world under a utility, as a game whose welfare is G.

The payoffs are computed exactly from G's values where there is time, so that our own sums break no
tie and no potential. A Python function's floats have two readings, as those of any payoff table do.
"""

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np

from ....errors import InputError, TooLargeError
from ....symbolic.exact.failures import Undecided
from ...games.assembly import integer_table_game, numerators_of
from ...games.building.approximation import rounded
from ...games.deferred import Deferred
from ...games.game import Game
from ...games.near_ties import tidied_tables, under
from ...games.rounding import read_tolerance, simple_fraction
from ..utilities.named import reward_of
from ..utilities.payments import TEAM, Reward, Utility
from ..worlds.inputs import require_world
from ..worlds.rules import Array, as_printed
from ..worlds.world import World, all_profiles, count_crowds
from .rankings import MAX_EXACT_WORK, hidden_rounding, is_exact
from .situations import affordable

MAX_GAME_SITUATIONS = 1 << 20
_FUNCTIONS_ARE_FASTER = 8


def as_game(world: World, utility: str | Utility, *, tolerance: float | None = None) -> Game:
    """The game that the agents play under a utility, for `nash`, `potential` and `stationary`."""
    require_world(world, steady_for="`as_game`")
    reward, tolerance = reward_of(world, utility), read_tolerance(tolerance)
    if reward.approximate:
        raise InputError(f"`{reward.name}` only estimates the Shapley value. Take fewer agents.")
    limit = min(affordable(world, replace(reward, cost=1), counted=False), MAX_GAME_SITUATIONS)
    if world.log_profiles + math.log2((1 / world.sizes).sum()) > math.log2(limit + 0.5):
        raise TooLargeError(
            f"This world has about 2^{world.log_profiles:.0f} profiles, too many to list as a "
            "game. Take fewer agents, or use `worst_equilibrium` or `simulate` on the world."
        )
    values = _readings(world, TEAM, tolerance)
    paid = values if reward.aligned else _readings(world, reward, tolerance)
    baseline = _baseline(world, reward) if reward.aligned else 0

    def finished(payoffs: Game, welfare: Game) -> Game:
        error = max(Fraction(each.error, each.denominator) for each in (payoffs, welfare))
        shares = _game_of(_fractions(welfare)[:1], error)
        found = _game_of(_fractions(payoffs) - baseline, error)
        return replace(found, title=world.name, welfare=Deferred(lambda: shares))

    printed, tidied = finished(paid, values), None
    if paid.tidied or values.tidied:
        tidied = finished(paid.tidied or paid, values.tidied or values)
    return replace(printed, tidied=tidied)


def _fractions(played: Game) -> Array:
    return played.payoff_tables().astype(object) * Fraction(1, played.denominator)


def _game_of(tables: Array, error: Fraction = Fraction()) -> Game:
    played = integer_table_game(*numerators_of(list(tables)))
    return replace(played, error=math.ceil(error * played.denominator))


def _by_agent(world: World, reward: Reward, *, exact: bool) -> Array:
    """Entry [i, a_0, ..., a_{N-1}] is agent i's reward."""
    profiles, policy = all_profiles(world.sizes), world.uniform.T[:, None]
    if world.anonymous and reward.impersonal:
        order = profiles.argsort(axis=1)
        crowds, places = np.unique(np.sort(profiles), axis=0, return_inverse=True)
        in_order = reward.of_all(world, crowds, policy, exact=exact)[1][places.ravel()]
        paid = np.take_along_axis(in_order, order.argsort(axis=1), axis=1)
    else:
        paid = reward.of_all(world, profiles, policy, exact=exact)[1]
    return paid.T.reshape(world.agents, *world.sizes)


def _readings(world: World, reward: Reward, tolerance: float | None) -> Game:
    """The game of these payoffs alone."""
    rule, has_formula = reward.rule or world.rule, is_exact(world, reward)
    alike = world.anonymous and reward.impersonal
    count = count_crowds(world.agents, world.choices) if alike else 2**world.log_profiles
    allowed = MAX_EXACT_WORK * (1 if has_formula else _FUNCTIONS_ARE_FASTER)
    floats = tables = _by_agent(world, reward, exact=False)
    if count * reward.cost * world.width <= allowed:
        with suppress(Undecided):
            tables = _by_agent(world, reward, exact=True)
    if has_formula and tables is not floats:
        return _exact_game(tables)
    floats = floats.astype(rule.precision)
    printed = _game_of(tables if tables.dtype == object else floats)
    whole = not (floats % 1).any() and rule.rounding(floats).max() < 0.5
    if tolerance == 0 or (whole and tolerance is None):
        return printed
    near = (tolerance or 0) + hidden_rounding(rule, floats)
    return under(tolerance, printed, tidied_tables(printed, list(floats), near))


def _exact_game(tables: Array) -> Game:
    error = Fraction()
    if not all(isinstance(entry, int | Fraction) for entry in tables.flat):
        distinct = {id(entry): entry for entry in tables.flat}
        close, error = rounded(list(distinct.values()))
        near = dict(zip(distinct, close, strict=True))
        tables = np.array([near[id(entry)] for entry in tables.flat], object).reshape(tables.shape)
    return _game_of(tables, error)


def _baseline(world: World, reward: Reward) -> Array:
    """What an aligned reward takes off G. It moves no preference, so floats will do."""
    values = _by_agent(world, TEAM, exact=False)
    terms = values - _by_agent(world, reward, exact=False)
    doubts = world.rule.rounding(np.abs(values) + np.abs(terms))

    @cache
    def meant(number: Fraction, doubt: float) -> Fraction:
        return found if (found := simple_fraction(number, doubt)) is not None else number

    tables = np.empty(terms.shape, object)
    for agent in range(world.agents):
        term, doubt = (table[agent].take([0], axis=agent) for table in (terms, doubts))
        tables[agent] = np.frompyfunc(meant, 2, 1)(as_printed(term), doubt)
    return tables
