"""Compiled search with propagation, for pairwise games that are too dense for a sweep.

After each choice, every action that would make a slack negative is struck out, and a player with
one action left is fixed in turn. Random descents first estimate the size of the search. Payoffs too
long for a machine word are rounded so that no equilibrium is lost, and what the search finds is
then checked exactly.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....compiled import kernel
from ....errors import TooLargeError
from ..factors import Indices, add_by, magnitude
from ..game import Game
from .enumeration import MAX_LISTED_ACTIONS, best_replies, in_order
from .inequalities import inequalities

_PROBES = 1000
_VISITS_PER_CALL = 2**18
"""The kernel returns this often, so that it can be interrupted."""
_SECONDS_PER_SLACK = 2e-8


class _Problem(NamedTuple):
    choices: int
    """Each action has this many inequalities, side by side."""
    greatest: Indices
    """The most that one neighbour can take from each slack."""
    starts: Indices
    heads: Indices
    losses: Indices
    """Each player's arcs out, their other ends, and what those take from its slacks."""
    watcher_starts: Indices
    watchers: Indices
    watcher_losses: Indices
    """The same for its arcs in."""
    pulls: NDArray[np.float32]
    """For each arc in, how much it settles of the watcher's choice."""


class _Stack(NamedTuple):
    """One row for each depth."""

    slacks: Indices
    allowed: NDArray[np.int32]
    """Each player's actions as a bit mask, which is negated once the player is fixed."""
    settled: NDArray[np.float32]
    players: Indices
    untried: Indices
    queue: Indices


@kernel(inline="always")
def _lowest(mask: int) -> int:
    action = 0
    while not mask >> action & 1:
        action += 1
    return action


@kernel
def _descend(p: _Problem, s: _Stack, depth: int, action: int) -> bool:
    """Fills the next row with all that follows from an action. False if that is a contradiction."""
    slacks, allowed, settled = s.slacks[depth + 1], s.allowed[depth + 1], s.settled[depth + 1]
    for k in range(len(allowed)):
        allowed[k], settled[k] = s.allowed[depth, k], s.settled[depth, k]
        for c in range(slacks.shape[1]):
            slacks[k, c] = s.slacks[depth, k, c]
    queue, done, waiting = s.queue, 0, 1
    queue[0] = s.players[depth]
    allowed[queue[0]] = 1 << action
    while done < waiting:
        player, done = queue[done], done + 1
        action = _lowest(allowed[player])
        allowed[player] = -allowed[player]
        first, last = p.watcher_starts[player], p.watcher_starts[player + 1]
        for arc in range(first, last):
            watcher = p.watchers[arc]
            mask = before = abs(allowed[watcher])
            for x in range(p.choices + 1):
                for c in range(x * p.choices, (x + 1) * p.choices):
                    slacks[watcher, c] -= p.watcher_losses[arc, action, c]
                    if slacks[watcher, c] < 0:
                        mask &= ~(1 << x)
            settled[watcher] += p.pulls[arc]
            if not mask:
                return False
            if mask != before:
                allowed[watcher] = mask
                if not mask & (mask - 1):
                    queue[waiting], waiting = watcher, waiting + 1
        # The fixed players whose slack has changed may now rule out their neighbours' actions.
        for arc in range(first, last + 1):
            fixed = p.watchers[arc] if arc < last else player
            if allowed[fixed] > 0:
                continue
            x = _lowest(-allowed[fixed])
            for c in range(x * p.choices, (x + 1) * p.choices):
                if slacks[fixed, c] >= p.greatest[fixed, c]:
                    continue
                for out in range(p.starts[fixed], p.starts[fixed + 1]):
                    other = p.heads[out]
                    mask = before = allowed[other]
                    if before > 0:
                        for y in range(p.choices + 1):
                            if p.losses[out, y, c] > slacks[fixed, c]:
                                mask &= ~(1 << y)
                        if not mask:
                            return False
                        allowed[other] = mask
                        if mask != before and not mask & (mask - 1):
                            queue[waiting], waiting = other, waiting + 1
    return True


@kernel
def _choose(s: _Stack, depth: int) -> bool:
    """Picks the free player whose choice is most nearly settled. False if all are fixed."""
    best, score = -1, -1.0
    for player in range(s.allowed.shape[1]):
        if s.allowed[depth, player] > 0 and s.settled[depth, player] > score:
            best, score = player, s.settled[depth, player]
    s.players[depth], s.untried[depth] = best, s.allowed[depth, best] if best >= 0 else 0
    return best >= 0


@kernel
def _search(p: _Problem, s: _Stack, depth: int, found: NDArray[np.int8]) -> tuple[int, int]:
    """Goes on from a depth until it has visited enough. Depth -1 is the end."""
    count = visits = 0
    while depth >= 0 and visits < _VISITS_PER_CALL:
        if not s.untried[depth]:
            depth -= 1
            continue
        action, visits = _lowest(s.untried[depth]), visits + 1
        s.untried[depth] &= s.untried[depth] - 1
        if _descend(p, s, depth, action):
            depth += 1
            if not _choose(s, depth):
                for player in range(found.shape[1]):
                    found[count, player] = _lowest(-s.allowed[depth, player])
                count += 1
    return depth, count


@kernel
def _probe(p: _Problem, s: _Stack, draws: NDArray[np.float64]) -> float:
    """One random descent's estimate of the number of visits."""
    depth, width, visits, living = 0, 1.0, 0.0, np.empty(p.choices + 1, np.int64)
    while _choose(s, depth):
        alive = 0
        for action in range(p.choices + 1):
            if s.untried[depth] >> action & 1:
                visits += width
                if _descend(p, s, depth, action):
                    living[alive], alive = action, alive + 1
        if not alive:
            break
        _descend(p, s, depth, living[int(draws[depth] * alive)])
        depth, width = depth + 1, width * alive
    return visits


class Search:
    def __init__(self, game: Game) -> None:
        self.game, (count, size), (paid, others) = game, game.own.shape, game.arcs.T
        _, slacks, losses = inequalities(game)
        slacks = slacks + 2 * game.error
        self.shift = max(max(map(magnitude, (slacks, losses))).bit_length() - 48, 0)
        slacks, losses = ((each >> self.shift).astype(np.int64) for each in (slacks, losses))
        spans, inward = losses.max(axis=1), np.argsort(others, kind="stable")
        greatest = np.zeros_like(slacks)
        np.maximum.at(greatest, paid, spans)
        shares = spans.sum(axis=1) / np.maximum(add_by(paid, spans.sum(axis=1), count), 1)[paid]
        self.problem = _Problem(
            size - 1,
            greatest,
            game.arc_starts,
            np.ascontiguousarray(others),
            np.ascontiguousarray(losses),
            np.searchsorted(others[inward], np.arange(count + 1)),
            paid[inward],
            np.ascontiguousarray(losses[inward]),
            shares[inward].astype(np.float32),
        )
        self.stack = _Stack(
            np.zeros((count + 1, *slacks.shape), np.int64),
            np.zeros((count + 1, count), np.int32),
            np.zeros((count + 1, count), np.float32),
            *(np.zeros(count + 1, np.int64) for _ in range(3)),
        )
        possible = (slacks >= 0).reshape(count, size, size - 1).all(axis=2)
        self.stack.slacks[0], self.stack.allowed[0] = slacks, possible @ 2 ** np.arange(size)
        # Players who sway many others come early, and those with no choice come first.
        sway = np.bincount(others, shares, count)
        self.stack.settled[0] = sway / 100 + 10 * (possible.sum(axis=1) == 1)

    @cached_property
    def seconds(self) -> float:
        """A rough estimate of the search's time, which is the same on every machine."""
        count, rng = len(self.game.sizes), np.random.default_rng(0)
        probes = min(_PROBES, 1 + 10**7 // count**2)
        visits = sum(_probe(self.problem, self.stack, rng.random(count)) for _ in range(probes))
        return visits / probes * self._visit_seconds

    @property
    def _visit_seconds(self) -> float:
        degree = len(self.game.arcs) / len(self.game.sizes)
        return _SECONDS_PER_SLACK * self.stack.slacks.shape[2] * (len(self.game.sizes) / 4 + degree)

    def run(self, seconds: float) -> NDArray[Any]:
        """All equilibria, if the estimate is within the seconds and not far too low."""
        if self.seconds > seconds:
            raise TooLargeError(f"A search would take about {self.seconds:.2g} seconds.")
        count, depth, found, listed = len(self.game.sizes), 0, [], 0
        _choose(self.stack, 0)
        while depth >= 0:
            block = np.empty((_VISITS_PER_CALL, count), np.int8)
            depth, new = _search(self.problem, self.stack, depth, block)
            found.append(self._confirmed(block[:new]))
            listed += len(found[-1])
            seconds -= _VISITS_PER_CALL * self._visit_seconds / 3
            if listed * count > MAX_LISTED_ACTIONS or (depth >= 0 and seconds < 0):
                raise TooLargeError(f"A search stopped at its limit, with {listed:,} found.")
        return in_order(np.concatenate(found).T)

    def _confirmed(self, profiles: NDArray[np.int8]) -> NDArray[np.int8]:
        for player in range(len(self.game.sizes) if self.shift or self.game.error else 0):
            best = best_replies(self.game.options(player, profiles), self.game.error)
            profiles = profiles[best[np.arange(len(profiles)), profiles[:, player]]]
        return profiles.copy()
