"""Runs of independent Boltzmann learners on any world, by the fastest route that it allows.

A separable world runs wholly compiled, on its table by resource. A small world has its rewards
listed once and looked up. Any other has its function called each week, on a block of runs.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..utilities.payments import Reward
from ..worlds.loads import MAX_TABLE, LoadWorld
from ..worlds.rules import Array
from ..worlds.world import SEEDS, World, all_profiles, strides
from .kernels import Lanes, choose, run_on_table, update

_COMPILED_LANES = 256
_WEEKLY_LANES = 1 << 14
_COLDEST = 1e-300
_STRETCH = 1 << 25
"""How many agents' actions one compiled call goes through. Ctrl-C is heard between calls."""

type Payer = Callable[[Array, Array, Array | None], tuple[Array, Array]]
"""Takes profiles, the agents' policies and any seeds, and gives G and every agent's reward."""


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

        stopped = threading.Event()

        def block(start: int) -> int:
            runs = slice(start, start + step)
            lanes = self._lanes(temperatures[runs], keys[runs])
            if self._tables:
                self._compiled(lanes, self._tables, history[runs], stopped)
            else:
                self._week_by_week(lanes, keys[runs], history[runs])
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
            for future in [pool.submit(block, start) for start in starts]:
                while not wait([future], timeout=0.2).done:
                    pass  # A signal that another thread received wakes no wait.
                done(future.result())
        finally:
            stopped.set()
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

    def _compiled(
        self, lanes: Lanes, tables: tuple[Array, ...], history: Array, stopped: threading.Event
    ) -> None:
        schedule = self._schedule
        each = lanes.odds.size + len(history) * tables[0].size * tables[2].shape[3]
        step = max(1, _STRETCH // each)
        for start in range(0, schedule.length, step):
            if stopped.is_set():
                return
            stop = min(start + step, schedule.length)
            run_on_table(lanes, *tables, schedule.warmup, history, start, stop)

    def _week_by_week(self, lanes: Lanes, keys: Array, history: Array) -> None:
        assert self._payer is not None
        profiles = lanes.choice.view(np.int64).reshape(len(history), -1)
        for week in range(self._schedule.length):
            choose(lanes, week)
            policy = (lanes.odds / lanes.total).reshape(-1, *profiles.shape)
            # A run meets the same noise in the same week, whatever it is paid.
            seeds = ((keys + week) % SEEDS).astype(np.int64) if self._world.noisy else None
            history[:, week], rewards = self._payer(profiles, policy, seeds)
            lanes.reward[:] = rewards.ravel()
            update(lanes, week, self._schedule.warmup)


def _pure_policies(world: World, reward: Reward) -> Array:
    """Policies whose mixtures give the reward under any. One will do if it ignores them."""
    return np.eye(world.choices)[: world.choices if reward.follows_policy else 1]


def _resource_tables(world: World, reward: Reward) -> tuple[Array, Array, Array] | None:
    if not isinstance(world, LoadWorld) or world.steps is None or not reward.fits_table_of(world):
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
    if world.noisy or world.log_profiles > np.log2(worth_listing):
        return partial(reward.of_all, world)
    every, places = all_profiles(world.sizes), strides(world.sizes)
    listed = [reward.of_all(world, every, pure[:, None, None]) for pure in policies]
    values, rewards = listed[0][0], np.stack([paid for _, paid in listed])

    def look_up(profiles: Array, policy: Array, _: Array | None) -> tuple[Array, Array]:
        rows = profiles @ places
        paid = rewards.take(rows, axis=1)
        return values[rows], (paid * policy).sum(axis=0) if reward.follows_policy else paid[0]

    return look_up
