"""A world: agents, their actions, and the world utility.

N agents each choose one of K actions. An action puts a *contribution*, a number or a vector, in
the agent's place in the state, and the world utility G is a function of the state. A *clamp* is
any contribution, whether or not an action makes it. A *profile* lists the actions by their index.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....display import Fact
from ...graphs.network import counted
from .rules import Array, Rule

BATCH = 1 << 20
"""How many numbers a function is handed at once."""

SEEDS = 2**31
"""A simulator's seeds are under this, which every library takes."""


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class World:
    """Agents, their actions, and the world utility."""

    name: str
    sizes: Array
    """How many of the actions each agent has."""
    actions: Array
    """Each action's contribution."""
    exact_actions: Array
    menus: Array | None = None
    """Where the agents' actions differ: by agent and own action, the row of `actions`."""
    rule: Rule
    selfish: Rule | None = None
    """Each agent's own payoff in a state, where the world has one."""
    anonymous: bool = False
    """Whether G depends only on how many agents make each contribution."""
    tabulated: bool = False
    """Whether G is defined on the actions alone, and on no other clamp."""
    absent: int | None = 0
    """The contribution that stands for absence. None in a table that names none."""
    budget: int = 0
    """In a noisy world, how many calls one analysis of one utility may make."""
    assumptions: tuple[str, ...] = ()
    """Settings that the world's source leaves out, and that we chose."""

    def __repr__(self) -> str:
        fewest = "" if self.sizes.min() == self.choices else f"{self.sizes.min()} to "
        actions = fewest + counted(self.choices, "action")
        return f"{self.name}: {counted(self.agents, 'agent')}, {actions}"

    def facts(self) -> list[Fact]:
        """What each result about this world holds in JSON."""
        own = {"world": self.name, "agents": self.agents, "actions": self.choices}
        return [*(Fact(*entry) for entry in own.items()), Fact("assumptions", self.assumptions)]

    @property
    def agents(self) -> int:
        return len(self.sizes)

    @cached_property
    def choices(self) -> int:
        """The most actions that an agent has."""
        return int(self.sizes.max())

    @property
    def noisy(self) -> bool:
        return self.rule.noisy

    @property
    def width(self) -> int:
        """How many numbers a state holds."""
        return self.agents * self.actions[0].size

    @property
    def crowd_width(self) -> int:
        """How many numbers `among` handles for one value."""
        return self.width

    @cached_property
    def log_profiles(self) -> float:
        """The base-2 logarithm of the number of profiles."""
        return float(np.log2(self.sizes).sum())

    @cached_property
    def uniform(self) -> Array:
        """The policy of uniform play: a row of chances for each agent."""
        return (np.arange(self.choices) < self.sizes[:, None]) / self.sizes[:, None]

    def contributions(self, exact: bool) -> Array:
        return self.exact_actions if exact else self.actions

    def states(self, profiles: Array, exact: bool = False) -> Array:
        rows = profiles if self.menus is None else self.menus[np.arange(self.agents), profiles]
        return self.contributions(exact)[rows]

    def values(self, states: Array, seeds: Array | None = None) -> Array:
        return self.rule(states, (), seeds=seeds)

    def played(self, profiles: Array, seeds: Array | None = None) -> Array:
        """G at each profile."""
        parts = batches(len(profiles), self.width)
        return np.concatenate(
            [self.values(self.states(profiles[part]), rows_of(seeds, part)) for part in parts]
        )

    def clamped(self, states: Array, agents: Array, clamps: Array, seeds: Array | None) -> Array:
        """For each agent i in `agents[b]`, G of `states[b]` with `clamps[i]` in i's place."""
        rows, whose = np.repeat(np.arange(len(states)), agents.shape[1]), agents.ravel()
        values = []
        for part in batches(len(rows), self.width):
            changed = states[rows[part]].astype(np.result_type(states, clamps), copy=False)
            changed[np.arange(len(changed)), whose[part]] = clamps[whose[part]]
            values.append(self.values(changed, rows_of(seeds, rows[part])))
        return np.concatenate(values).reshape(agents.shape)

    def draw_seeds(self, count: int, rng: np.random.Generator) -> Array | None:
        return rng.integers(SEEDS, size=count) if self.noisy else None

    def among(self, others: Array, own: Array) -> Array:
        """In an anonymous world, G when `own` contributions join the others' counts by action."""
        actions = self.contributions(own.dtype == object)
        values = []
        for part in batches(len(others), self.width):
            states = actions[spelled_out(others[part])]
            values.append(self.values(np.concatenate([own[part, None], states], axis=1)))
        return np.concatenate(values)


def assumed(assumptions: tuple[str, ...]) -> list[str]:
    return [f"Our assumptions: {'; '.join(assumptions)}."] if assumptions else []


def rows_of(seeds: Array | None, rows: Array | slice | list[int]) -> Array | None:
    return None if seeds is None else seeds[rows]


def batches(rows: int, width: int) -> list[slice]:
    step = max(1, BATCH // width)
    return [slice(start, start + step) for start in range(0, rows, step)]


def spelled_out(counts: Array) -> Array:
    """For each row of counts by action, with one total, the sorted profile that has them."""
    labels = np.tile(np.arange(counts.shape[1]), len(counts))
    return np.repeat(labels, counts.ravel()).reshape(len(counts), counts[:1].sum())


def all_profiles(sizes: Array) -> Array:
    """Every profile, with the last agent varying fastest."""
    index = np.arange(math.prod(sizes.tolist()))
    return index[:, None] // strides(sizes) % sizes


def strides(sizes: Array) -> Array:
    """What each agent's action adds to a profile's place in `all_profiles`."""
    return np.cumprod(sizes[::-1])[::-1] // sizes


def draw_profiles(policy: Array, count: int, rng: np.random.Generator) -> Array:
    edges = np.cumsum(policy, axis=1)
    chances = rng.random((count, len(policy))) * edges[:, -1]
    profiles = np.zeros(chances.shape, np.intp)
    for edge in edges.T[:-1]:
        profiles += chances >= edge
    return profiles


def count_crowds(agents: int, choices: int) -> int:
    return math.comb(agents + choices - 1, choices - 1)


def crowds(agents: int, choices: int) -> Array:
    """Every way to divide the agents among the actions."""
    counts, left = np.zeros((1, 0), np.int64), np.array([agents])
    for _ in range(choices - 1):
        parents, taken = branches(left)
        counts, left = np.column_stack([counts[parents], taken]), left[parents] - taken
    return np.column_stack([counts, left])


def branches(left: Array) -> tuple[Array, Array]:
    """Each pair of a row and a number from 0 to what that row has left."""
    parents = np.repeat(np.arange(len(left)), left + 1)
    starts = np.cumsum(left + 1) - (left + 1)
    return parents, np.arange(len(parents)) - starts[parents]
