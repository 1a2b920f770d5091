"""The stationary law of log-linear learning: a random player draws x with odds e^(β · payoff)."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from math import prod
from typing import Any

import flint

from . import reals
from .derivatives import Scalar, exp, fixed, reciprocal, vanishes
from .failures import Undecided
from .limits import Solved
from .reals import Enclosed, Exact, Probe, Real

State = tuple[int, ...]
"""Each player's action, by its position in the list of actions."""

MAX_STATES = 2**17
MAX_STATES_WITHOUT_POTENTIAL = 512
MAX_STATES_IN_A_LIMIT = 32
_SQUARE = ((0, 0), (0, 1), (1, 1), (1, 0))


class Chain:
    def __init__(self, players: int, actions: int, payoff: Callable[[int, State], Scalar]) -> None:
        if actions ** min(players, 64) > MAX_STATES:
            raise Undecided(f"`mu` on more than {MAX_STATES:,} profiles")
        self.players, self.actions = range(players), range(actions)
        self.states = list(itertools.product(self.actions, repeat=players))
        self.payoffs = {(i, state): payoff(i, state) for state in self.states for i in self.players}
        self.potential = self._exact_potential()

    def _moves(self, state: State, player: int) -> Iterator[State]:
        return ((*state[:player], x, *state[player + 1 :]) for x in self.actions)

    def _exact_potential(self) -> Mapping[State, Scalar] | None:
        potential: dict[State, Scalar] = {}
        for state in self.states:
            # Each player who has left the first action gives a value, and all must agree.
            origins = ((i, next(self._moves(state, i))) for i in self.players if state[i])
            values = [
                potential[o] + self.payoffs[i, state] - self.payoffs[i, o] for i, o in origins
            ]
            if not all(vanishes(value - values[0]) for value in values[1:]):
                return None
            potential[state] = values[0] if values else 0
        return potential

    def law(self, beta: Scalar) -> Callable[[State], Scalar]:
        if (potential := self.potential) is not None:
            levels: dict[Scalar, int] = {}
            for level in potential.values():
                levels[level] = levels.get(level, 0) + 1
            scale = reciprocal(sum(count * exp(beta * level) for level, count in levels.items()))
            return lambda state: exp(beta * potential[state]) * scale
        if vanishes(beta):
            return lambda state: reciprocal(len(self.states))
        if len(self.players) == len(self.actions) == 2:
            return self._on_a_square(beta).__getitem__
        if len(self.states) > MAX_STATES_WITHOUT_POTENTIAL:
            raise Undecided(
                f"`mu` without a potential, on more than {MAX_STATES_WITHOUT_POTENTIAL} profiles"
            )

        @cache
        def balls(precision: int) -> Mapping[State, Any]:
            if precision * len(self.states) > 2**17:
                raise Undecided("two stationary probabilities are too close to tell apart")
            return self._solved(lambda u: reals.ball(fixed(beta * u)).exp())

        @cache
        def expansions(expand: Callable[[Exact], Any]) -> Mapping[State, Any]:
            if len(self.states) > MAX_STATES_IN_A_LIMIT:
                raise Undecided(
                    f"a limit of `mu` without a potential, on over {MAX_STATES_IN_A_LIMIT} profiles"
                )
            return self._solved(lambda u: expand(fixed(exp(beta * u))))

        exponents = (fixed(beta * payoff) for payoff in self.payoffs.values())
        probes = frozenset[Probe]().union(*(x.probes for x in exponents if isinstance(x, Real)))

        def mass(state: State) -> Scalar:
            if probes:
                return reals.of_atom(Solved(lambda expand: expansions(expand)[state], probes))
            return reals.of_atom(Enclosed(lambda: balls(flint.ctx.prec)[state]))

        return cache(mass)

    def _on_a_square(self, beta: Scalar) -> dict[State, Scalar]:
        """The Markov chain tree theorem: a state's mass sums the trees of moves that lead to it.

        Each tree leaves out one side. Times all four sides' total odds, its weight has no divisor.
        """

        def odds(source: State, target: State) -> Any:
            mover = int(source[0] == target[0])
            return exp(beta * self.payoffs[mover, target])

        mass = {}
        for k, state in enumerate(_SQUARE):
            sides = list(itertools.pairwise(_SQUARE[k:] + _SQUARE[: k + 1]))
            back, forth = [odds(y, x) for x, y in sides], [odds(x, y) for x, y in sides]
            mass[state] = sum(
                prod([*back[:cut], back[cut] + forth[cut], *forth[cut + 1 :]]) for cut in range(4)
            )
        scale = reciprocal(sum(mass.values()))
        return {state: weight * scale for state, weight in mass.items()}

    def _solved(self, odds: Callable[[Scalar], Any]) -> dict[State, Any]:
        rates: dict[State, dict[State, Any]] = {state: {} for state in self.states}
        for state, player in itertools.product(self.states, self.players):
            weights = {to: odds(self.payoffs[player, to]) for to in self._moves(state, player)}
            scale = 1 / sum(weights.values())
            rates[state] |= {to: weight * scale for to, weight in weights.items() if to != state}
        return _eliminated(self.states, rates)


def _eliminated(states: Sequence[State], rates: dict[State, dict[State, Any]]) -> dict[State, Any]:
    """Grassmann, Taksar and Heyman's elimination, which never subtracts."""
    inflows: dict[State, dict[State, Any]] = {}
    for last in reversed(states[1:]):
        onward = rates.pop(last)
        scale = 1 / sum(onward.values())
        inflows[last] = {s: row.pop(last) * scale for s, row in rates.items() if last in row}
        for source, share in inflows[last].items():
            for target, rate in onward.items():
                if target != source:
                    rates[source][target] = rates[source].get(target, 0) + share * rate
    mass: dict[State, Any] = {states[0]: 1}
    for state in states[1:]:
        mass[state] = sum(mass[source] * share for source, share in inflows[state].items())
    scale = 1 / sum(mass.values())
    return {state: weight * scale for state, weight in mass.items()}
