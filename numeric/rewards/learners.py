"""Runs of independent Boltzmann learners on any world, by the fastest route that it allows.

A separable world runs wholly compiled, on its table by resource. A small world has its rewards
listed once and looked up. Any other has its function called each week, on a block of runs.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from .kernels import Lanes, choose, run_on_table, update
from .loads import MAX_TABLE, LoadWorld
from .rules import Array
from .utilities import Reward
from .worlds import World, all_profiles, strides

_COMPILED_LANES = 256
_WEEKLY_LANES = 1 << 14
_COLDEST = 1e-300

Payer = Callable[[Array, Array], tuple[Array, Array]]
"""Takes profiles and the agents' policies, and gives G and every agent's reward."""


@dataclass(frozen=True)
class Schedule:
    warmup: int
    """Weeks of uniform play, from which the agents already learn."""
    weeks: int
    """Weeks of Boltzmann play after that."""
    ageing: float

    @property
    def length(self) -> int:
        return self.warmup + self.weeks


class Learners:
    """Learners paid by one reward. Any tables are built once, for `planned` runs in all."""

    def __init__(self, world: World, reward: Reward, schedule: Schedule, planned: int) -> None:
        self._world, self._schedule = world, schedule
        self._tables = _resource_tables(world, reward)
        self._payer = None if self._tables else _payer(world, reward, planned * schedule.length)
        self._decay = schedule.ageing ** np.arange(schedule.length + 1.0)
        self._decay[self._decay < _COLDEST] = 0  # Subnormal numbers are slow.

    def run(
        self, temperatures: Array, keys: Array, *, threads: int, done: Callable[[int], None]
    ) -> tuple[Array, Array]:
        """Each run's G by week, and the agents' policies at the end of the first run."""
        lanes_in_block = _COMPILED_LANES if self._tables else _WEEKLY_LANES
        step = max(1, lanes_in_block // self._world.agents)
        history = np.empty((len(keys), self._schedule.length))
        policy = np.empty_like(self._world.uniform)

        def block(start: int) -> int:
            runs = slice(start, start + step)
            lanes = self._lanes(temperatures[runs], keys[runs])
            if self._tables:
                run_on_table(lanes, *self._tables, self._schedule.warmup, history[runs])
            else:
                self._week_by_week(lanes, history[runs])
            if start == 0:
                choose(lanes, self._schedule.length)
                policy[:] = (lanes.odds / lanes.total).T[: len(policy)] * (self._world.uniform > 0)
            return len(history[runs])

        starts = range(0, len(keys), step)
        # A user's function need not be safe to call from two threads.
        if threads == 1 or not self._tables:
            for start in starts:
                done(block(start))
            return history, policy
        pool = ThreadPoolExecutor(threads)
        try:
            for finished in pool.map(block, starts):
                done(finished)
        finally:
            pool.shutdown(cancel_futures=True)
        return history, policy

    def _lanes(self, temperatures: Array, keys: Array) -> Lanes:
        world, count = self._world, len(keys) * self._world.agents
        allowed = np.tile(world.uniform > 0, (len(keys), 1))
        memory = np.zeros((count, world.choices, 3))
        memory[~allowed, 0] = -np.inf
        # Each agent reads its own stretch of the run's stream of 2^64 numbers.
        offsets = np.arange(world.agents, dtype=np.uint64) * np.uint64(0x7F4A7C1500000000)
        return Lanes(
            keys=(keys[:, None] + offsets).ravel(),
            coldness=np.repeat(1 / np.maximum(temperatures, _COLDEST), world.agents),
            level=np.zeros(count),
            memory=memory,
            odds=np.ascontiguousarray(allowed.T, dtype=float),
            total=np.zeros(count),
            choice=np.zeros(count, np.uint64),
            reward=np.zeros(count),
            scratch=np.zeros(count),
            decay=self._decay,
        )

    def _week_by_week(self, lanes: Lanes, history: Array) -> None:
        assert self._payer is not None
        profiles = lanes.choice.view(np.int64).reshape(len(history), -1)
        for week in range(self._schedule.length):
            choose(lanes, week)
            policy = (lanes.odds / lanes.total).reshape(-1, *profiles.shape)
            history[:, week], rewards = self._payer(profiles, policy)
            lanes.reward[:] = rewards.ravel()
            update(lanes, week, self._schedule.warmup)


def _pure_policies(world: World, reward: Reward) -> Array:
    """Policies whose mixtures give the reward under any. One will do if it ignores them."""
    return np.eye(world.choices)[: world.choices if reward.follows_policy else 1]


def _resource_tables(world: World, reward: Reward) -> tuple[Array, Array, Array] | None:
    if not (reward.impersonal and isinstance(world, LoadWorld)) or world.steps is None:
        return None
    policies, values = _pure_policies(world, reward), np.ascontiguousarray(world.grid.value)
    if values.size * len(policies) > 4 * MAX_TABLE:
        return None
    rewards = np.empty((*values.shape, len(policies)))
    for index, policy in enumerate(policies):
        rewards[..., index] = reward.pay(world.grid, policy)
    return np.ascontiguousarray(world.steps), values, rewards


def _payer(world: World, reward: Reward, planned_weeks: int) -> Payer:
    policies = _pure_policies(world, reward)
    worth_listing = min(planned_weeks / len(policies), MAX_TABLE / world.agents / len(policies))
    if world.log_profiles > np.log2(worth_listing):
        return lambda profiles, policy: (
            world.played(profiles),
            reward.of_all(world, profiles, policy),
        )
    every, places = all_profiles(world.sizes), strides(world.sizes)
    values = world.played(every)
    rewards = np.stack([reward.of_all(world, every, pure[:, None, None]) for pure in policies])

    def look_up(profiles: Array, policy: Array) -> tuple[Array, Array]:
        rows = profiles @ places
        paid = rewards.take(rows, axis=1)
        return values[rows], (paid * policy).sum(axis=0) if reward.follows_policy else paid[0]

    return look_up
