"""A map applied k times, and the number of steps after which it leaves its argument unchanged.

The state is a number, a vector, a matrix or a set. A set has the players at which an array is 1.
Off the players a state is 0, since the form of an array is right only on them.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .failures import UnsupportedError
from .functions import array, as_array, at, on_players, padded
from .logic import FALSE, by_cases, choice, positive, same
from .sums import total
from .terms import (
    MATRIX,
    ONE,
    PLAYER,
    REAL,
    SUBSET,
    VECTOR,
    Atom,
    Poly,
    bind,
    builds,
    fresh,
    opened,
    substitute,
)

_MAX_UNFOLDED = 2


class Iteration(NamedTuple):
    """The map takes the variable `state` to `step`."""

    state: Atom
    step: Poly | Atom
    start: Poly | Atom

    @classmethod
    def of(cls, binder: Atom, *avoid: Poly | Atom) -> Iteration:
        [state], step, start, *_ = opened(binder, *avoid)
        return cls(state, step, start)

    def applied_to(self, value: Poly | Atom) -> Poly | Atom:
        return self._as_state(substitute(on_players(self.step, self.state), {self.state: value}))

    def after(self, steps: Poly) -> Poly | Atom:
        indices = fresh([PLAYER] * self.state.arity, *self, steps)
        entry = iterate([self.state], self.step, self.start, steps, *(k.value for k in indices))
        return array(indices, entry) if indices else entry

    def settled(self) -> Poly | Atom:
        return self.after(settling([self.state], self.step, self.start))

    def first(self) -> Poly | Atom:
        return self._as_state(self.start)

    def _as_state(self, value: Poly | Atom) -> Poly | Atom:
        if isinstance(value, Poly) or self.state.kind != "profile":
            return value
        [k] = fresh([PLAYER], value)
        return array([k], same(at(value, k.value), ONE))


def powers_of(matrix: Atom) -> Iteration:
    state, i, j, k = fresh([MATRIX, PLAYER, PLAYER, PLAYER], matrix)
    entry = total([k], at(matrix, i.value, k.value) * at(state, k.value, j.value))
    return Iteration(state, array([i, j], entry), array([i, j], same(i.value, j.value)))


def _checked(variables: Sequence[Atom], step: Poly | Atom, start: Poly | Atom) -> Iteration:
    [state] = variables
    shapes = {0 if isinstance(part, Poly) else part.arity or -1 for part in (step, start)}
    fits = state.data.domain in (REAL, VECTOR, MATRIX, SUBSET) and shapes == {state.arity}
    if not fits or state in start.inside:
        raise UnsupportedError("the state of an iteration is no number, vector, matrix or set")
    return Iteration(state, *(as_array(x) if isinstance(x, Atom) else x for x in (step, start)))


@builds("iterate")
def iterate(
    variables: Sequence[Atom], step: Poly | Atom, start: Poly | Atom, steps: Poly, *indices: Poly
) -> Poly:
    """An entry of the state after some steps. Unless that is a positive integer, of the start."""
    iteration = _checked(variables, step, start)
    reads_state = any(iteration.state in part.inside for part in (steps, *indices))
    if reads_state or len(indices) != iteration.state.arity:
        raise UnsupportedError("an entry has the wrong number of indices")

    def entry(count: Poly, *places: Poly) -> Poly:
        def of(value: Poly | Atom) -> Poly:
            return value if isinstance(value, Poly) else at(padded(value), *places)

        if positive(count) is FALSE:
            return of(iteration.first())
        if not (count.whole and 0 < count.constant_term <= _MAX_UNFOLDED):
            return bind("iterate", variables, *iteration[1:], count, *places).value
        following = iteration.applied_to(iteration.after(count - 1))
        return choice(positive(count), of(following), of(iteration.first()))

    return by_cases(entry, steps, *indices)


@builds("settling")
def settling(variables: Sequence[Atom], step: Poly | Atom, start: Poly | Atom) -> Poly:
    """The least k at which a further step changes no player's entry, or 0 if there is none."""
    return bind("settling", variables, *_checked(variables, step, start)[1:]).value
