"""The stationary law of log-linear learning, from a table of payoffs.

Where the payoffs have an exact potential Φ, the law is proportional to exp(βΦ). Elsewhere the chain
itself is solved by the elimination of Grassmann, Taksar and Heyman, which never subtracts, so that
each probability has a small relative error (O'Cinneide, 1993).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from . import logic, numbers, scalars
from .layout import Array, along, lifted, require_room
from .logic import Value
from .numbers import ROUNDING, ZERO, Ball, Dual, Number, add, multiply, picked, subtract

_MAX_STATES = 256
_LEAST_RATE = 1e-200


@dataclass(frozen=True)
class Payoffs:
    """Each player's payoff at each profile. The last player's action varies fastest."""

    table: Number
    players: int
    actions: int
    player_axis: int
    state_axis: int

    @property
    def states(self) -> int:
        return self.actions**self.players

    def of(self, player: int) -> Number:
        return picked(self.table, self.player_axis, np.array([player]))

    def at(self, values: Number, states: Array) -> Number:
        return picked(values, self.state_axis, along(states, self.state_axis))

    def moved(self, states: Array, player: int, action: int) -> Array:
        """The profiles in which one player has switched to an action."""
        step = self.actions ** (self.players - 1 - player)
        return states + (action - states // step % self.actions) * step

    @cached_property
    def potential(self) -> Number:
        """The gains along the path on which players leave the first action in turn."""
        potential: Number = ZERO
        for player in range(self.players):
            prefixes = np.arange(self.actions ** (player + 1))
            states = prefixes * (self.states // len(prefixes))
            gain = self._gain(self.of(player), states, player)
            potential = add(self.at(potential, prefixes // self.actions), gain)
        return potential

    @cached_property
    def has_potential(self) -> Array:
        """Where `potential` is shown to be exact."""
        states, exact = np.arange(self.states), np.ones(1, bool)
        # The last player's gains are the potential's by construction.
        for player in range(self.players - 1 if self.actions > 1 else 0):
            away = states[self.moved(states, player, 0) != states]
            gap = self._gain(subtract(self.of(player), self.potential), away, player)
            exact = exact & lifted(_vanishes(gap), self.state_axis).all(
                self.state_axis, keepdims=True
            )
        return exact

    def _gain(self, values: Number, states: Array, player: int) -> Number:
        return subtract(self.at(values, states), self.at(values, self.moved(states, player, 0)))


def _vanishes(x: Number) -> Array:
    return _vanishes(x.value) & _vanishes(x.slope) if isinstance(x, Dual) else numbers.signs(x)[1]


def _shares(energy: Number, axis: int, count: int) -> tuple[Number, Number]:
    """Weights proportional to exp(energy) along an axis, and one over their sum."""
    weights = scalars.exp(subtract(energy, numbers.greatest(numbers.primal(energy), axis)))
    return weights, numbers.reciprocal(numbers.total(weights, axis, count))


def stationary(payoffs: Payoffs, beta: Number, state: Array, spend: Callable[[int], None]) -> Value:
    """The probability of the profile with this index. `spend` is told the effort."""
    axis = payoffs.state_axis
    weights, scale = _shares(multiply(beta, payoffs.potential), axis, payoffs.states)
    gibbs = multiply(picked(weights, axis, state), scale)
    spend(4 * numbers.effort(payoffs.table) + 2 * numbers.effort(weights))
    known = payoffs.has_potential
    if known.all():
        return Value(gibbs)
    if payoffs.states > _MAX_STATES or isinstance(payoffs.table, Dual) or isinstance(beta, Dual):
        return Value(gibbs, logic.unknown_where(~known))
    law = _solved(payoffs, beta, spend)
    if numbers.any_float(payoffs.table, beta):
        law = numbers.Float(law.middle)
    return Value(numbers.choose(known, gibbs, picked(law, axis, state)))


def frozen(payoffs: Payoffs, state: Array) -> Value:
    """The limit of that probability as β grows: the potential's maximisers share it."""
    potential, axis = numbers.primal(payoffs.potential), payoffs.state_axis
    if isinstance(potential, Ball):
        return logic.UNREAD
    best = numbers.integers(
        numbers.signs(subtract(potential, numbers.greatest(potential, axis)))[1]
    )
    share = numbers.reciprocal(numbers.total(best, axis, payoffs.states))
    return Value(
        multiply(picked(best, axis, state), share), logic.unknown_where(~payoffs.has_potential)
    )


def _solved(payoffs: Payoffs, beta: Number, spend: Callable[[int], None]) -> Ball:
    count, states, axis = payoffs.states, np.arange(payoffs.states), payoffs.state_axis
    energy = numbers.ball(numbers.primal(multiply(beta, payoffs.table)))
    shape = [*lifted(energy.middle, min(axis, payoffs.player_axis)).shape]
    shape[axis], shape[payoffs.player_axis] = count, payoffs.players
    middle = np.moveaxis(np.broadcast_to(energy.middle, shape), (payoffs.player_axis, axis), (0, 1))
    require_room((count // 8 + 1, *middle.shape[1:]))
    spend(middle[0].size * count * (8 + count // 2))
    rates = np.zeros((count, *middle.shape[1:]))
    for player in range(payoffs.players):
        targets = np.array([payoffs.moved(states, player, x) for x in range(payoffs.actions)])
        options = middle[player][targets]
        weights = np.exp(options - options.max(0))
        rates[states, targets] = weights / weights.sum(0)
    # Every rate that the elimination makes is at least that of a path through all the players.
    spread = np.ptp(middle, axis=1).max(0)
    safe = (spread + np.log(payoffs.actions)) * 2 * payoffs.players < -np.log(_LEAST_RATE)
    for last in range(count - 1, 0, -1):
        rates[:last, last] /= rates[last, :last].sum(0)
        rates[:last, :last] += rates[:last, last, None] * rates[last, :last]
    law = np.ones(rates.shape[1:])
    for state in range(1, count):
        law[state] = (law[:state] * rates[:state, state]).sum(0)
    law /= law.sum(0)
    # By the Markov chain tree theorem, a relative error in the rates grows at most 2·count times.
    rate_error = 4 * energy.radius.max() + (2 * spread + 20 + payoffs.actions) * ROUNDING
    error = 4 * count * rate_error + 4 * (count + 2) ** 3 * ROUNDING
    radius = np.where(safe & (error < 0.1), law * error, np.inf)
    return Ball(*(np.moveaxis(x[None], (0, 1), (payoffs.player_axis, axis)) for x in (law, radius)))
