"""The Gibbs law of a game whose payoffs read only how many players take each action.

The players fall into a few classes. A *state* says how many of each class take each action other
than the first, and arrays over states have one axis for each such count. Then

    Phi(a) = F(state of a) + sum over players i of own[i, a_i],

so the law needs only F, and each class's weight in each state. That weight is a multinomial
coefficient if the members' own terms agree, and is otherwise built up a member at a time.
A weight is held as exp(rate * top + log), where `top` is an exact integer.
"""

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ...games.factors import Indices, Integers, magnitude
from ...games.game import Game
from ...games.views import decided
from .interchangeable import classes
from .law import FROZEN, Floats, Law, Optimum, log_sum, scaled

MAX_STATES = 2**24
_MAX_KEPT = 2**26
"""Of members times states times actions, in a class whose own terms differ."""


@dataclass(frozen=True, eq=False)
class _Weights:
    tops: Integers
    logs: Floats
    """Minus infinity where the counts add up to more than the class."""
    shares: Sequence[Floats] = ()
    """For each unlike member, its chance of each action, given the state of those up to it."""


class _Class:
    def __init__(self, game: Game, members: Indices) -> None:
        self.members, self.size = members, int(game.sizes[members[0]])
        own = game.own[members, : self.size]
        self.own = own - own[:, :1]
        self.slack = 4 * len(game.sizes) * game.error
        self.alike = bool((self.own == self.own[0]).all())
        self.shape = (len(members) + 1,) * (self.size - 1)

    def counts(self) -> list[Indices]:
        """How many take each action, the first included, in each of the class's states."""
        others = np.indices(self.shape, sparse=True)
        return [np.asarray(len(self.members) - sum(others)), *others]

    def weights(self, rate: Fraction) -> _Weights:
        return self._multinomial if self.alike else self._member_by_member(rate)

    @functools.cached_property
    def _multinomial(self) -> _Weights:
        tops, logs = np.zeros(self.shape, self.own.dtype), np.zeros(self.shape)
        rest: Any = len(self.members)
        for axis, taken in enumerate(self.counts()[1:]):
            tops += taken.astype(tops.dtype) * self.own[0, axis + 1]
            # Each binomial is summed from its nearer end, so that small ones keep every digit.
            ratios = np.where(taken > 0, np.maximum(rest - taken + 1, 1) / np.maximum(taken, 1), 1)
            nearer = np.maximum(np.minimum(taken, rest - taken), 0)
            logs += np.take_along_axis(np.log(ratios).cumsum(axis), nearer, axis)
            rest = rest - taken
        return _Weights(tops, np.where(rest < 0, -np.inf, logs))

    def _member_by_member(self, rate: Fraction) -> _Weights:
        axes = self.size - 1
        tops, logs, shares = np.zeros((1,) * axes, self.own.dtype), np.zeros((1,) * axes), []
        absent = -2 * int(np.abs(self.own).sum()) - 1
        for joined, own in enumerate(self.own, 1):
            shape = (self.size, *(joined + 1,) * axes)
            ways, terms = np.full(shape, absent, tops.dtype), np.full(shape, -np.inf)
            for action, before in enumerate(self._shifts(joined)):
                ways[action][before], terms[action][before] = tops + own[action], logs
            tops = ways.max(axis=0)
            terms += scaled(decided(ways - tops, self.slack), rate)
            logs = np.logaddexp.reduce(terms, axis=0)
            shares.append(np.exp(terms - np.where(logs > -np.inf, logs, 0)))
        return _Weights(tops, logs, shares)

    def _shifts(self, joined: int) -> Iterator[tuple[slice, ...]]:
        """For each action of the last member to join, where the states before it end up."""
        for action in range(self.size):
            moved = (int(axis == action) for axis in range(1, self.size))
            yield tuple(slice(step, joined + step) for step in moved)

    def marginals(self, weights: _Weights, law: Floats) -> Floats:
        """Of the members, from the law of the class's state."""
        if self.alike:
            return np.array([(law * taken).sum() for taken in self.counts()]) / len(self.members)
        marginals = np.zeros(self.own.shape)
        for member in reversed(range(len(self.members))):
            joint = weights.shares[member] * law
            marginals[member] = joint.reshape(self.size, -1).sum(axis=1)
            parts = zip(joint, self._shifts(member + 1), strict=True)
            law = np.sum([part[before] for part, before in parts], axis=0)
        return marginals

    def best_actions(self, frozen: _Weights, state: Sequence[int]) -> Indices:
        counts = np.array([len(self.members) - sum(state), *state])
        if self.alike:
            return np.repeat(np.arange(self.size), counts)
        actions = np.zeros(len(self.members), np.int64)
        for member in reversed(range(len(actions))):
            actions[member] = frozen.shares[member][:, *counts[1:]].argmax()
            counts[actions[member]] -= 1
        return actions


class Counts(Law):
    method = "counts"

    def __init__(self, game: Game, groups: list[_Class], shared: Integers) -> None:
        self.sizes, self.denominator = game.sizes, game.denominator
        self._classes, self._shared = groups, shared
        self.seconds = shared.size * 5e-8

    @property
    def largest_term(self) -> int:
        return max(magnitude(self._shared), *(magnitude(group.own) for group in self._classes))

    def at(self, profile: Indices) -> int:
        state, own = [], 0
        for group in self._classes:
            actions = profile[group.members]
            state += np.bincount(actions, minlength=group.size)[1:].tolist()
            own += int(group.own[np.arange(len(actions)), actions].sum())
        return own + int(self._shared[tuple(state)])

    def _states(self, rate: Fraction) -> tuple[list[_Weights], Floats]:
        """Each class's weights, and the log mass of each state, with one axis a class."""
        weights = [group.weights(rate) for group in self._classes]
        logs = functools.reduce(np.add.outer, [each.logs.ravel() for each in weights])
        tops = functools.reduce(np.add.outer, [each.tops.ravel() for each in weights])
        tops = tops + self._shared.reshape(tops.shape)
        real = logs > -np.inf
        gaps = decided(np.where(real, tops - tops[real].max(), 0), self._classes[0].slack)
        return weights, logs + scaled(gaps, rate)

    def _optimum(self) -> Optimum:
        weights, logs = self._states(FROZEN)
        profile = np.zeros(len(self.sizes), np.int64)
        places = np.unravel_index(logs.argmax(), logs.shape)
        for group, frozen, place in zip(self._classes, weights, places, strict=True):
            state = np.unravel_index(place, group.shape) if group.shape else ()
            profile[group.members] = group.best_actions(frozen, list(map(int, state)))
        return Optimum(self.at(profile), profile, log_sum(logs))

    def _log_mass(self, rate: Fraction) -> float:
        return log_sum(self._states(rate)[1])

    def _marginals(self, rate: Fraction) -> Floats:
        weights, logs = self._states(rate)
        law, marginals = np.exp(logs - logs.max()), np.zeros((len(self.sizes), self.sizes.max()))
        for axis, (group, each) in enumerate(zip(self._classes, weights, strict=True)):
            own = np.moveaxis(law, axis, 0).reshape(law.shape[axis], -1).sum(axis=1)
            marginals[group.members, : group.size] = group.marginals(each, own.reshape(group.shape))
        return marginals


def count_law(game: Game) -> Counts | None:
    """None unless the payoffs read few enough counts, and have an exact potential."""
    groups = [_Class(game, members) for members in classes(game, MAX_STATES) or ()]
    unlike = [group for group in groups if not group.alike]
    if not groups or any(group.own.size * math.prod(group.shape) > _MAX_KEPT for group in unlike):
        return None
    shared = _shared_potential(game, groups)
    return None if shared is None else Counts(game, groups, shared)


def _shared_potential(game: Game, groups: list[_Class]) -> Integers | None:
    """F, as the sum of movers' gains along one axis after another, if all moves agree with it."""
    shape = tuple(length for group in groups for length in group.shape)
    axes = iter(np.indices(shape, sparse=True))
    counts = [[next(axes) for _ in group.shape] for group in groups]
    spare = [len(group.members) - sum(own) for group, own in zip(groups, counts, strict=True)]
    real = functools.reduce(np.logical_and, [rest >= 0 for rest in spare], np.ones(shape, bool))
    gains = [gain for group in groups for gain in _gains(game, group, groups, counts)]
    total = np.zeros(shape, game.own.dtype)
    for axis, gain in enumerate(gains):
        path = np.broadcast_to(gain, shape)[(..., *[slice(1)] * (len(shape) - axis - 1))]
        total += path.cumsum(axis) - path
    for axis, gain in enumerate(gains):
        before = np.broadcast_to(gain, shape)[(*[slice(None)] * axis, slice(-1))]
        if (np.diff(total, axis=axis) != before)[np.delete(real, 0, axis)].any():
            return None
    return total


def _gains(
    game: Game, own: _Class, groups: list[_Class], counts: list[list[Indices]]
) -> list[Integers]:
    """In each state, what a member of `own` gains by leaving the first action for each other."""
    mover = int(own.members[0])
    seen = [  # Another member stands for each class. The mover alone in its class sees nobody.
        (int(group.members[-1]), action, taken)
        for group, by_action in zip(groups, counts, strict=True)
        if group.members[-1] != mover
        for action, taken in enumerate(by_action, 1)
    ]
    arcs = slice(*game.arc_starts[mover : mover + 2])
    tables = dict(zip(game.arcs[arcs, 1].tolist(), game.tables[arcs], strict=True))
    payoffs = []
    for x in range(own.size):
        total = np.array(game.tables[arcs, x, 0].sum(), game.own.dtype)
        for other, y, taken in seen:
            if (table := tables.get(other)) is not None:
                total = total + taken.astype(total.dtype) * (table[x, y] - table[x, 0])
        for base, members, steps in game.lookups_of(mover):
            step = dict(zip(members.tolist(), steps.tolist(), strict=True))
            moved = sum(taken * step[other][y] for other, y, taken in seen if other in step)
            total = total + game.values.take(base + step[mover][x] + moved, mode="clip")
        payoffs.append(total)
    return [payoff - payoffs[0] for payoff in payoffs[1:]]
