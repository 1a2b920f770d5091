"""Compiled steps of Boltzmann learners, laid out so that the loops over agents vectorise.

An agent's estimate of an action is the mean of its past rewards, each weighted by ageing^(weeks
ago). Time alone scales the weights alike, so only the action just played changes its estimate,
and a week costs one exponential an agent. The odds are exp((estimate - level) / T), where the
agent's level is reset to its best estimate whenever the odds drift far from 1: nothing overflows.

A *lane* is one agent of one run. Its random numbers are a hash of its key and the week, so a run
does not depend on which others share its block or its thread.
"""

from typing import NamedTuple

import numpy as np

from ....compiled import kernel
from ..worlds.rules import Array

_compiled = kernel(error_model="numpy")
_inlined = kernel(inline="always", error_model="numpy")

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_DRIFT = 1e100
_ROUNDER = 1.5 * 2.0**52


class Lanes(NamedTuple):
    keys: Array
    coldness: Array
    """1 / temperature."""
    level: Array
    memory: Array
    """By lane and action: the estimate, the weight of its rewards, and the week last played."""
    odds: Array
    """By action and lane."""
    total: Array
    choice: Array
    reward: Array
    scratch: Array
    decay: Array
    """The powers of the ageing."""


@_inlined
def _uniform(key: np.uint64, week: int) -> float:
    """SplitMix64, with its top 52 bits as the fraction of a float in [1, 2)."""
    x = key + np.uint64(week) * _GOLDEN
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits = ((x ^ (x >> np.uint64(31))) >> np.uint64(12)) | np.uint64(0x3FF0000000000000)
    return float(np.uint64(bits).view(np.float64)) - 1.0


@_inlined
def _exp(x: float) -> float:
    """e^x to 1e-13 of itself, with x held within ±700. Unlike libm's, it vectorises."""
    x = min(max(x, -700.0), 700.0)
    shifted = x * 1.4426950408889634 + _ROUNDER
    r = x - (shifted - _ROUNDER) * 0.6931471805599453
    s = r * r
    even = 1 + s * (1 / 2 + s * (1 / 24 + s * (1 / 720 + s * (1 / 40320 + s * (1 / 3628800)))))
    odd = 1 + s * (1 / 6 + s * (1 / 120 + s * (1 / 5040 + s * (1 / 362880 + s * (1 / 39916800)))))
    power = (np.float64(shifted).view(np.int64) + 1023) << 52
    return (even + r * odd) * float(np.int64(power).view(np.float64))


@_compiled
def choose(lanes: Lanes, week: int) -> None:
    """Draw each lane's action in proportion to its odds."""
    odds, total, choice, left = lanes.odds, lanes.total, lanes.choice, lanes.scratch
    choices, count = odds.shape
    for i in range(count):
        total[i] = odds[0, i]
    for k in range(1, choices):
        for i in range(count):
            total[i] += odds[k, i]
    drifted = False
    for i in range(count):
        drifted |= (total[i] < 1 / _DRIFT) | (total[i] > _DRIFT)
    for i in range(count if drifted else 0):
        if not 1 / _DRIFT <= total[i] <= _DRIFT:
            best = -np.inf
            for k in range(choices):
                best = max(best, lanes.memory[i, k, 0])
            lanes.level[i], total[i] = best, 0.0
            for k in range(choices):
                odds[k, i] = _exp((lanes.memory[i, k, 0] - best) * lanes.coldness[i])
                total[i] += odds[k, i]
    for i in range(count):
        # A hair under the total, so that rounding never runs past an agent's last action.
        left[i] = _uniform(lanes.keys[i], week) * total[i] * (1 - 1e-12)
        choice[i] = 0
    for k in range(choices - 1):
        for i in range(count):
            left[i] -= odds[k, i]
            choice[i] += np.uint64(left[i] >= 0)


@_compiled
def update(lanes: Lanes, week: int, warmup: int) -> None:
    """Fold each lane's reward into its estimate and, once the warm-up is over, into its odds."""
    memory, choice, fresh, odds = lanes.memory, lanes.choice, lanes.scratch, lanes.odds
    reward, decay, level, coldness = lanes.reward, lanes.decay, lanes.level, lanes.coldness
    for i in range(len(choice)):
        k = choice[i]
        old, weight, last = memory[i, k, 0], memory[i, k, 1], memory[i, k, 2]
        weight = weight * decay[np.uint64(week - np.int64(last))] + 1
        new = old + (reward[i] - old) / weight
        fresh[i], memory[i, k, 0], memory[i, k, 1], memory[i, k, 2] = new, new, weight, week
    if week >= warmup:
        for i in range(len(choice)):
            fresh[i] = _exp((fresh[i] - level[i]) * coldness[i])
        for i in range(len(choice)):
            odds[choice[i], i] = fresh[i]
    elif week == warmup - 1:
        odds.fill(0)  # `choose` takes this for drift, and computes them all.


@_compiled
def run_on_table(
    lanes: Lanes,
    steps: Array,
    values: Array,
    rewards: Array,
    warmup: int,
    history: Array,
    start: int,
    stop: int,
) -> None:
    """Weeks `start` to `stop` in a separable world, writing each run's G by week into `history`.

    `values` and `rewards` are indexed by resource, the others' load and action. `rewards` has one
    more axis: of length 1, or over the actions if the reward is a mean under the agent's policy.
    """
    runs = len(history)
    choices, resources = steps.shape
    agents, policies = len(lanes.choice) // runs, rewards.shape[3]
    counts, loads = np.zeros(choices, np.int64), np.zeros(resources, np.int64)
    paid = np.zeros((choices, policies))
    choice, reward, odds, total = lanes.choice, lanes.reward, lanes.odds, lanes.total
    for week in range(start, stop):
        choose(lanes, week)
        for run in range(runs):
            first = np.uint64(run * agents)
            own = range(first, first + np.uint64(agents))
            for k in range(choices):
                counts[k] = 0
            for i in own:
                counts[choice[i]] += 1
            world, played = 0.0, choice[first]
            for d in range(resources):
                load = 0
                for k in range(choices):
                    load += counts[k] * steps[k, d]
                loads[d] = load
                world += values[d, np.uint64(load - steps[played, d]), played]
            history[run, week] = world
            for k in range(choices):
                for b in range(policies if counts[k] else 0):
                    parts = 0.0
                    for d in range(resources):
                        parts += rewards[d, np.uint64(loads[d] - steps[k, d]), k, b]
                    paid[k, b] = parts
            if policies == 1:
                for i in own:
                    reward[i] = paid[choice[i], 0]
                continue
            for i in own:
                mean, k = 0.0, choice[i]
                for b in range(policies):
                    mean += odds[b, i] * paid[k, b]
                reward[i] = mean / total[i]
        update(lanes, week, warmup)
