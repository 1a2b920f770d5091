"""Factoredness: whether each agent ranks its own actions as the world does, the others fixed.

A utility G - b(z), with b beyond the agent's reach, is factored in every world. Any other is
searched in floating point, and exact arithmetic then decides. The *degree* is the share of
comparisons that it ranks as G does, over uniform agents, others' actions and pairs of own actions.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from ....symbolic.exact.failures import Undecided
from ..estimates import Estimate, share_of
from ..utilities.payments import TEAM, Reward
from ..worlds.formulas import to_float
from ..worlds.rules import Array
from ..worlds.world import World
from .noisy_factoredness import sampled_factoredness
from .rankings import (
    Rounded,
    can_list_exactly,
    exact_limit,
    exact_order,
    exact_table,
    hidden_rounding,
    is_exact,
    signs,
)
from .situations import Situations, affordable, countable, drawn, listed, sample_size
from .verdicts import Factoredness, Witness

MAX_COMPARISONS = 1 << 23
_REPLAYS = 20
_LOPSIDED_POLICIES = 16
_ASK = (
    "Give tolerance=1e-9 (--tolerance), or another small number, to count them as ties, "
    "or tolerance=0 to take floats as printed"
)

type Prover = Callable[[World, Reward, Factoredness], Factoredness]
"""Improves, if it can, on a result that is neither proved nor refuted."""


def judged(
    world: World,
    reward: Reward,
    rng: np.random.Generator,
    tolerance: float | None = None,
    prover: Prover | None = None,
) -> Factoredness:
    if reward.approximate:
        scope = "as a few orders of arrival stand in for the Shapley value, and support no verdict"
        return Factoredness(reward.name, "unknown", scope, Estimate(math.nan))
    if world.noisy:
        return sampled_factoredness(world, reward, rng)
    counted, everyone = countable(world, reward, world.uniform), np.arange(world.agents)
    limit = affordable(world, reward, counted)
    if reward.aligned:
        # The argument holds wherever the utility has a value. One that has none must not pass.
        every = listed(world, everyone, counted=counted, limit=limit // 16)
        some = drawn(world, rng.choice(everyone, 8), world.uniform, rng, counted=counted)
        (every or some).table(reward, world.uniform)
        scope = "as it is G less a term that the agent's action does not change"
        return Factoredness(reward.name, "proved", scope, Estimate(1.0))
    most = max(MAX_COMPARISONS // world.choices**2, 1)
    every = listed(world, everyone, counted=counted, limit=min(limit, most))
    if every is None:
        count = min(sample_size(world, reward, counted), most)
        result = _on_samples(world, reward, count, rng, tolerance)
    else:
        result = _on_every_situation(every, reward, tolerance)
    undecided = result.verdict in ("checked", "unknown")
    return prover(world, reward, result) if prover and undecided else result


@dataclass(frozen=True, eq=False)
class _Clashes:
    """By situation and two actions, where G and the reward may rank differently."""

    situations: Situations
    unlike: Array
    """With near-ties as ties."""
    suspects: list[Array]
    """Where to look for a witness, likeliest first."""
    doubtful: bool
    """Whether the answer depends on near-ties, if there is no witness."""
    exact: bool = False
    """Whether no rounding entered."""

    def agreement(self) -> Array:
        """In each situation, the share of pairs of the agent's actions that are ranked alike."""
        return 1 - self.situations.share_of_pairs(self.unlike)


def _in_floats(seen: Situations, reward: Reward, tolerance: float | None) -> _Clashes:
    world = seen.world
    tables = Rounded.of(seen, TEAM), Rounded.of(seen, reward)
    gains, slacks = [table.gains for table in tables], [table.slack for table in tables]
    printed = np.sign(gains[0]) != np.sign(gains[1])
    opposite = np.sign(gains[0]) * np.sign(gains[1]) < 0
    exact = is_exact(world, reward)
    if not exact and reward.rule and _whole(*tables):
        tolerance = tolerance or 0
    if tolerance == 0 and not exact:
        unrounded = reward.rule is not None and _whole(*tables)
        return _Clashes(seen, printed, [opposite, printed], False, exact=unrounded)
    extra = 0 if exact else tolerance or 0
    apart = signs(gains[0], slacks[0] + extra) != signs(gains[1], slacks[1] + extra)
    # A utility may be a difference of values of G, and so carry their rounding as well as its own.
    rules = world.rule, reward.rule or world.rule
    common = (
        sum(slacks)
        + extra
        + sum(map(hidden_rounding, rules, (t.values for t in tables), strict=True))
    )
    clear = printed & (signs(gains[0], common) != signs(gains[1], common))
    if exact:
        return _Clashes(seen, clear, [clear & opposite, clear, apart, printed], bool(apart.any()))
    doubtful = tolerance is None and (apart.any() or _differ_as_printed(seen, reward, printed))
    return _Clashes(seen, clear, [clear & opposite, clear], doubtful)


def _whole(*tables: Rounded) -> bool:
    """Whether all are whole numbers so small that their type rounds none of them."""
    return all((t.values % 1 == 0).all() and t.errors.max() < 0.5 for t in tables)


def _differ_as_printed(seen: Situations, reward: Reward, printed: Array) -> bool:
    """Whether the floats' disagreements remain once our own sums are done exactly."""
    rows = np.flatnonzero(printed.any(axis=(1, 2)))
    if not 0 < len(rows) <= exact_limit(seen.world, reward, seen.counted):
        return len(rows) > 0
    return bool(_exact_clashes(seen[rows], reward).any())


def _exact_clashes(seen: Situations, reward: Reward) -> Array:
    return exact_order(exact_table(seen, TEAM)) != exact_order(exact_table(seen, reward))


def _on_every_situation(every: Situations, reward: Reward, tolerance: float | None) -> Factoredness:
    world = every.world
    clashes = _in_floats(every, reward, tolerance)
    witness = _witness(clashes, reward)
    if not witness and can_list_exactly(every, reward):
        with suppress(Undecided):
            unlike = _exact_clashes(every, reward)
            clashes = _Clashes(every, unlike, [unlike], bool(unlike.any()), exact=True)
            witness = _witness(clashes, reward)
    chances = every.chances(world.uniform) * (world.sizes[every.agents] > 1)
    lost = 1 - clashes.agreement()
    degree = Estimate(1 - float(lost @ chances / chances.sum()) if lost.any() else 1.0)
    scope = f"in all {len(every):,} situations"
    if clashes.exact and not witness and not clashes.unlike.any():
        return Factoredness(reward.name, "proved", f"{scope}, in exact arithmetic", degree)
    return _concluded(world, reward, degree, witness, scope, clashes.doubtful, tolerance)


def _on_samples(
    world: World, reward: Reward, count: int, rng: np.random.Generator, tolerance: float | None
) -> Factoredness:
    counted = countable(world, reward, world.uniform)

    def sampled(size: int, policy: Array) -> _Clashes:
        seen = drawn(world, rng.choice(world.agents, size), policy, rng, counted=counted)
        return _in_floats(seen, reward, tolerance)

    clashes = sampled(count, world.uniform)
    degree, doubtful = share_of(clashes.agreement()), clashes.doubtful
    witness = _witness(clashes, reward)
    # Uniform play seldom comes near a profile in which most agents act alike.
    for _ in range(0 if witness else _LOPSIDED_POLICIES):
        leaning = rng.dirichlet(np.full(world.choices, 0.2)) + 1e-9
        policy = world.uniform * leaning / (world.uniform @ leaning)[:, None]
        clashes = sampled(1 + count // _LOPSIDED_POLICIES, policy)
        doubtful |= clashes.doubtful
        if witness := _witness(clashes, reward):
            break
    scope = f"in {2 * count:,} sampled situations"
    return _concluded(world, reward, degree, witness, scope, doubtful, tolerance)


def _witness(clashes: _Clashes, reward: Reward) -> Witness | None:
    """The first suspect that exact arithmetic confirms."""
    seen = clashes.situations
    shown = _plain if is_exact(seen.world, reward) else float
    # One exact situation may cost as much as the whole search, as a large Shapley value does.
    replays = min(_REPLAYS, 1 + 4 * exact_limit(seen.world, reward, seen.counted))
    places = [place for marked in clashes.suspects for place in np.flatnonzero(marked)[:replays]]
    for place in dict.fromkeys(places):
        row, before, after = map(int, np.unravel_index(place, clashes.unlike.shape))
        agent = int(seen.agents[row])
        pair = np.minimum([before, after], seen.world.sizes[agent] - 1).tolist()
        values = [exact_table(seen[[row]], each)[:, pair] for each in (TEAM, reward)]
        with suppress(Undecided):
            if exact_order(values[0])[0, 0, 1] != exact_order(values[1])[0, 0, 1]:
                changes = [(shown(_plain(t[0, 0])), shown(_plain(t[0, 1]))) for t in values]
                return Witness(agent, seen.profile(row, pair[0]), pair[1], *changes)
    return None


def _plain(number: Any) -> Fraction | float:
    if isinstance(number, float):
        return number
    return Fraction(number) if isinstance(number, int | Fraction) else to_float(number)


def _concluded(
    world: World,
    reward: Reward,
    degree: Estimate,
    witness: Witness | None,
    scope: str,
    doubtful: bool,
    tolerance: float | None,
) -> Factoredness:
    exact = is_exact(world, reward)
    result = Factoredness(reward.name, "checked", f"{scope}, to within rounding", degree)
    if witness:
        scope = "in exact arithmetic" if exact else "for the numbers that the functions return"
        return replace(result, verdict="refuted", scope=scope, witness=witness)
    if doubtful:
        scope = f"as the answer {scope} depends on floats that differ only by rounding"
        return replace(result, verdict="unknown", scope=scope if exact else f"{scope}. {_ASK}")
    if tolerance is None or exact:
        return result
    return replace(result, scope=f"{scope}, with a tolerance of {tolerance:g}")
