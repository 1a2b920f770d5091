"""The diagram of the profiles that some automata accept, in one sweep over the players.

A node stands for all the choices so far that leave every automaton in the same state. When one
automaton has only players left to read that another will read too, it is joined to the other. Their
demands then meet early, and nodes that differ only in who makes a demand become one.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....errors import TooLargeError
from ..factors import Indices
from ..groups import distinct, distinct_rows
from .automata import REJECTED, Automaton, product
from .diagram import Diagram

MAX_NODES = 2**28
_MAX_CELLS = 2**29
_TELLING_WIDTH = 2**16
"""From this width on, its growth so far predicts the rest."""
_JOINING_WIDTH = 200
"""The number of nodes in a layer from which joining repays its cost."""
_MAX_JOINED_STATES = 2**13


@dataclass(eq=False)
class _Run:
    """An automaton that is under way."""

    rest: Automaton
    states: NDArray[Any] | None = None
    """Its state at each node, or None while it has only one."""
    fresh: bool = True
    """Whether it has moved since it was last compared with the others."""


class _Front:
    def __init__(self) -> None:
        self.remembering: list[_Run] = []
        self.waiting: dict[int, list[_Run]] = defaultdict(list)

    def start(self, automata: Iterable[Automaton]) -> None:
        for automaton in automata:
            self.waiting[automaton.members[0]].append(_Run(automaton))

    def read(self, player: int, shape: tuple[int, int]) -> tuple[Indices, NDArray[Any] | None]:
        """Extends each node by each action. Gives the steps that live on, and all weights."""
        alive, moved, weight = np.ones(shape, bool), {}, None
        for run in self.waiting.pop(player, ()):
            moves = run.rest.moves[0]
            following = moves if run.states is None else moves.take(run.states, axis=0)
            alive &= following != REJECTED
            for gains in run.rest.gains[:1]:
                gained = gains if run.states is None else gains.take(run.states, axis=0)
                weight = gained if weight is None else weight + gained
            run.rest, run.states, run.fresh = run.rest.rest(), None, True
            if run.rest.members:
                self.waiting[run.rest.members[0]].append(run)
                if len(run.rest.moves[0]) > 1:
                    moved[run] = np.broadcast_to(following, shape)
        steps = np.flatnonzero(alive)
        self.remembering = [run for run in self.remembering if run.states is not None]
        self.keep(steps // shape[1])
        for run, following in moved.items():
            run.states = following.ravel()[steps]
        self.remembering += moved
        return steps, weight

    def keep(self, nodes: Indices) -> None:
        for run in self.remembering:
            assert run.states is not None
            run.states = run.states.take(nodes)

    def join(self, count: int) -> Indices:
        """Joins what can be joined, and gives the nodes that survive."""
        alive = np.ones(count, bool)
        left = {run: frozenset(run.rest.members) for run in self.remembering}
        for inner in sorted(left, key=lambda run: len(left[run])):
            joined = False
            for outer in self.remembering:
                if (
                    outer is not inner
                    and (outer.fresh or inner.fresh)
                    and left[inner] <= left[outer]
                ):
                    joined |= _absorb(outer, inner, alive)
                    # A condition may be repeated, but an objective counts once.
                    if joined and (inner.rest.gains or left[inner] == left[outer]):
                        break
            if joined:
                self.remembering.remove(inner)
                self.waiting[inner.rest.members[0]].remove(inner)
        for run in self.remembering:
            run.fresh = False
        if not alive.all():
            self.keep(np.flatnonzero(alive))
        return np.flatnonzero(alive)

    def merge(self, count: int) -> tuple[int, Indices]:
        """The number of distinct nodes, and which of them each node is."""
        columns = np.array([run.states for run in self.remembering])
        places, codes = distinct_rows(columns.reshape(len(columns), count).T)
        self.keep(places)
        return len(places), codes


def _absorb(outer: _Run, inner: _Run, alive: NDArray[np.bool_]) -> bool:
    assert outer.states is not None and inner.states is not None
    size = len(inner.rest.moves[0])
    keys = outer.states.astype(np.int64) * size + inner.states
    used, codes = distinct(keys, len(outer.rest.moves[0]) * size)
    both = product(outer.rest, inner.rest, np.stack(np.divmod(used, size), 1), _MAX_JOINED_STATES)
    if both is not None:
        outer.rest, states = both
        if (states == REJECTED).any():
            alive &= (states != REJECTED)[codes]
        outer.states = np.maximum(states, 0).astype(np.min_scalar_type(-2 - states.max()))[codes]
    return both is not None


def sweep(
    order: list[int],
    separations: Indices,
    sizes: Indices,
    automata: Callable[[int], Iterable[Automaton]],
    max_width: int,
) -> Diagram:
    """`automata(player)` gives each automaton once, no later than at its first member."""
    front, layers, weights, width, total = _Front(), [], [], 1, 0
    ahead = np.maximum.accumulate(separations[::-1])[::-1] / np.maximum.accumulate(
        separations
    ).clip(1)
    for done, player in enumerate(order):
        shape = width, int(sizes[player])
        cases, total = math.prod(shape), total + width
        digits = math.log10(width) * ahead[done] if width > _TELLING_WIDTH else 0
        if digits > math.log10(max_width) + 1.5:
            raise TooLargeError(f"A sweep would have about 10^{digits:.0f} cases open at once.")
        if cases > max_width or total > MAX_NODES or cases * len(front.remembering) > _MAX_CELLS:
            raise TooLargeError(
                f"A sweep has {cases:,} cases open after {done:,} of {len(order):,} players, which "
                "is past its limit."
            )
        front.start(automata(player))
        steps, weight = front.read(player, shape)
        if len(steps) > _JOINING_WIDTH:
            steps = steps[front.join(len(steps))]
        layer = np.full(cases, REJECTED, np.int32)
        width, layer[steps] = front.merge(len(steps))
        layers.append(layer.reshape(shape))
        weights.append(weight)
    return Diagram(order, layers, weights)
