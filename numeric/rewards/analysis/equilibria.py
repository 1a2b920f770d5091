"""Pure equilibria of anonymous games, as counts by action, and local search for other worlds.

In a separable world the counts are fixed one action at a time. A resource's load is known once
the remaining actions all use it alike, and a move from action k to j is judged as soon as every
load that it reads is known. Most branches die there, long before all the counts are fixed.
"""

import itertools
from contextlib import suppress

import numpy as np

from ....symbolic.exact.failures import Undecided
from ..utilities.payments import TEAM, Reward
from ..worlds.loads import LoadWorld
from ..worlds.rules import Array
from ..worlds.world import World, batches, branches, count_crowds, crowds, draw_profiles
from .rankings import Rounded, can_list_exactly, exact_order, exact_table, hidden_rounding
from .situations import Situations, affordable

KEPT = 200
"""How many of the worst equilibria are kept, since exact arithmetic may yet reject some."""

MAX_BRANCHES = 40_000_000
_FRONTIER = 1 << 16
_COST_OF_A_MOVE = 1000
_STARTS = 16
_TURNS = 500


def extreme_crowds(world: World, reward: Reward, tolerance: float) -> Array | None:
    """The counts of the worst equilibria of an impersonal reward, in order, and then of the best.

    Near-ties count as ties. No rows if there is no equilibrium, and None if a complete search would
    take too long.
    """
    if isinstance(world, LoadWorld) and reward.fits_table_of(world):
        extremes = _Sweep(world, reward, tolerance).extremes()
        if extremes is not None:
            return extremes
    if count_crowds(world.agents, world.choices) * world.choices > affordable(world, reward, True):
        return None
    counts = crowds(world.agents, world.choices)
    for own in range(world.choices):
        playing = np.flatnonzero(counts[:, own])
        others = counts[playing] - np.eye(world.choices, dtype=int)[own]
        if len(playing):
            seen = Situations(world, np.zeros(len(playing), int), others, counted=True)
            counts = np.delete(
                counts,
                playing[~best_replies(seen, reward, tolerance, exactly=True)[:, own]],
                axis=0,
            )
    return _extremes(world, counts)


def _extremes(world: World, counts: Array) -> Array:
    if not len(counts):
        return counts
    order = crowd_values(world, counts).argsort(kind="stable")
    return counts[np.append(order[:KEPT], order[KEPT:][-1:])]


def best_replies(
    seen: Situations, reward: Reward, tolerance: float = 0, *, exactly: bool = False
) -> Array:
    """Which actions pay the most in each situation. Near-ties are ties, unless all can be exact."""
    if exactly and can_list_exactly(seen, reward):
        with suppress(Undecided):
            return exact_order(exact_table(seen, reward)).max(axis=2) == 0
    table = Rounded.of(seen, reward)
    surely = (table.values - table.errors).max(axis=1, keepdims=True)
    hidden = hidden_rounding(reward.rule or seen.world.rule, table.values)
    return table.values + table.errors + hidden + tolerance >= surely


class _Sweep:
    """Until their action's turn comes, the agents who are left stand on the final action."""

    def __init__(self, world: LoadWorld, reward: Reward, tolerance: float) -> None:
        assert world.steps is not None
        self.world, self.steps, self.last = world, world.steps, world.choices - 1
        self.table = np.ascontiguousarray(reward.pay(world.grid, world.uniform[0]).swapaxes(1, 2))
        terms = (reward.terms or reward.pay)(world.grid, world.uniform[0]).swapaxes(1, 2)
        self.errors = world.rule.rounding(terms)
        self.slack = tolerance + hidden_rounding(world.rule, self.table)
        # A load is known once the last action that uses it unlike the final one has its count.
        differs = self.steps != self.steps[self.last]
        known_at = np.where(differs, np.arange(world.choices)[:, None], 0).max(axis=0)
        self.moves: list[list[tuple[int, int, Array]]] = [[] for _ in range(world.choices)]
        for k, j in itertools.permutations(range(world.choices), 2):
            read = np.flatnonzero((self.table[:, k] != self.table[:, j]).any(axis=1))
            turn = min(max(k, known_at[read].max(initial=0)), self.last - 1)
            self.moves[turn].append((k, j, read))

    def extremes(self) -> Array | None:
        first_cut = next((turn for turn, moves in enumerate(self.moves) if moves), 0)
        if count_crowds(self.world.agents, first_cut + 2) > MAX_BRANCHES:
            return None
        start = np.zeros((1, self.world.choices), np.intp)
        start[0, self.last] = self.world.agents
        found, pending, budget = start[:0], [(0, start)], MAX_BRANCHES
        while pending:
            turn, counts = pending.pop()
            if turn == self.last:
                found = _extremes(self.world, np.concatenate([found, counts]))
                budget -= len(counts) * self.world.crowd_width
                continue
            budget -= (counts[:, self.last] + 1).sum() + _COST_OF_A_MOVE * len(self.moves[turn])
            if budget < 0:
                return None
            counts = self._unmoved(counts, turn)
            cuts = np.flatnonzero(np.diff(np.cumsum(counts[:, self.last] + 1) // _FRONTIER)) + 1
            pending += [(turn + 1, part) for part in np.split(counts, cuts) if len(part)]
        return found

    def _unmoved(self, counts: Array, turn: int) -> Array:
        """Each way to give this action its count in which no move that can now be judged gains."""
        parents, taken = branches(counts[:, self.last])
        loads = self.steps.T @ counts.T
        shift = self.steps[turn] - self.steps[self.last]
        for k, j, read in self.moves[turn]:
            gain = np.zeros(len(parents))
            for d in read:
                stay = self.table[d, k] + self.errors[d, k]
                move = self.table[d, j] - self.errors[d, j]
                others = (loads[d] - self.steps[k, d])[parents] + shift[d] * taken
                gain += (move - stay).take(others, mode="clip")
            players = counts[:, k][parents] + ((k == turn) - (k == self.last)) * taken
            content = np.flatnonzero((gain <= self.slack) | (players == 0))
            parents, taken = parents[content], taken[content]
        counts = counts[parents]
        counts[:, turn] = taken
        counts[:, self.last] -= taken
        return counts


def crowd_values(world: World, counts: Array) -> Array:
    """G for each row of counts by action."""
    values = []
    for part in batches(len(counts), world.crowd_width):
        own = counts[part].argmax(axis=1)
        others = counts[part] - (np.arange(world.choices) == own[:, None])
        values.append(world.among(others, world.actions[own]))
    return np.concatenate(values)


def best_reply_ends(
    world: World, reward: Reward, rng: np.random.Generator, tolerance: float = 0
) -> tuple[Array, Array]:
    """Where best replies lead from random profiles, and which of those ends are equilibria."""
    budget = 2 * affordable(world, reward, False)
    starts = int(np.clip(budget // (8 * world.agents), 1, 256))
    profiles = draw_profiles(world.uniform, starts, rng)
    quiet = np.zeros(starts, int)
    for turn in range(min(budget // starts, 50 * world.agents)):
        moving = np.flatnonzero(quiet < world.agents)
        if not len(moving):
            break
        agent = turn % world.agents
        seen = Situations(world, np.full(len(moving), agent), profiles[moving], counted=False)
        best = best_replies(seen, reward, tolerance)
        stays = best[np.arange(len(moving)), profiles[moving, agent]]
        profiles[moving[~stays], agent] = best[~stays].argmax(axis=1)
        quiet[moving] = np.where(stays, quiet[moving] + 1, 1)
    return profiles, quiet >= world.agents


def settled_crowds(
    world: World, reward: Reward, rng: np.random.Generator, tolerance: float
) -> Array:
    """The equilibria that best replies reach from random counts. Many move at first, then fewer."""
    counts = rng.multinomial(world.agents, rng.dirichlet(np.ones(world.choices), _STARTS))
    eye, settled = np.eye(world.choices, dtype=int), [counts[:0]]
    turns = min(4 * affordable(world, reward, True) // counts.size, _TURNS)
    for movers in np.geomspace(world.agents / 8, 0.1, turns).astype(int):
        rows, own = np.nonzero(counts)
        seen = Situations(world, np.zeros(len(rows), int), counts[rows] - eye[own], counted=True)
        best = best_replies(seen, reward, tolerance)
        restless = rng.permutation(np.flatnonzero(~best[np.arange(len(own)), own]))
        moving, first = np.unique(rows[restless], return_index=True)
        settled.append(np.delete(counts, moving, axis=0))
        if not len(moving):
            break
        source, target = own[restless[first]], best[restless[first]].argmax(axis=1)
        amounts = np.minimum(counts[moving, source], 1 + movers)
        counts = counts[moving] + amounts[:, None] * (eye[target] - eye[source])
    return np.concatenate(settled)


def climbed_crowd(world: World, rng: np.random.Generator) -> Array:
    """Counts with a high G, by moving any number of agents between two actions while that gains."""
    amounts = np.unique(np.geomspace(1, world.agents, 48).round().astype(int))
    eye = np.eye(world.choices, dtype=int)
    best, best_value = eye[0] * world.agents, -np.inf
    budget = 4 * world.choices * affordable(world, TEAM, True)
    for start in range(_STARTS):
        shares = rng.dirichlet(np.full(world.choices, 0.3)) if start else world.uniform[0]
        counts = rng.multinomial(world.agents, shares)
        value = crowd_values(world, counts[None])[0]
        while budget > 0:
            pairs = rng.permutation(world.choices**2)[:400]
            directions = eye[pairs // world.choices] - eye[pairs % world.choices]
            moved = (counts + amounts[:, None, None] * directions).reshape(-1, world.choices)
            moved = moved[moved.min(axis=1) >= 0]
            budget -= len(moved)
            values = crowd_values(world, moved) if len(moved) else np.array([value])
            if values.max() <= value:
                break
            counts, value = moved[values.argmax()], values.max()
        if value > best_value:
            best, best_value = counts, value
    return best
