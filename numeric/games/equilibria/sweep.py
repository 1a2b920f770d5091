"""The diagram of the profiles that some automata accept, in one sweep over the players.

A node stands for all the choices so far that leave every automaton in the same state. When one
automaton has only players left to read that another will read too, it is joined to the other. Their
demands then meet early, and nodes that differ only in who makes a demand become one.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....errors import TooLargeError
from ..factors import Indices
from ..groups import distinct
from .automata import REJECTED, Automaton, product
from .diagram import Diagram

MAX_NODES = 2**28
_MAX_WORDS = 2**26
_TELLING_WIDTH = 2**16
"""From this width on, its growth so far predicts the rest."""
_JOINING_WIDTH = 200
"""The number of nodes in a layer from which joining repays its cost."""
_MAX_JOINED_STATES = 2**13
_MAX_KNOWN = 20_000


class _Field(NamedTuple):
    """Where an automaton's state is kept among a node's bits."""

    word: int
    shift: int
    mask: int


@dataclass(eq=False, slots=True)
class _Run:
    """An automaton that is under way."""

    rest: Automaton
    field: _Field | None = None
    """None while it has only one state."""
    fresh: bool = True
    """Whether it has moved since it was last compared with the others."""


class _Front:
    """The nodes of the latest layer. Each holds all automata's states, packed in a few words."""

    def __init__(self) -> None:
        self.words, self.taken = np.zeros((1, 1), np.int64), (0,)
        self.remembering: dict[_Run, None] = {}
        self.waiting: dict[int, list[_Run]] = defaultdict(list)
        self._known: dict[Any, Any] = {}

    def start(self, automata: Iterable[Automaton]) -> None:
        for automaton in automata:
            self.waiting[automaton.members[0]].append(_Run(automaton))

    def _states(self, field: _Field) -> Indices:
        return (self.words[field.word] >> field.shift) & field.mask

    def _mark(self, field: _Field) -> None:
        """Takes the field's bits, or frees them."""
        taken = list(self.taken)
        taken[field.word] ^= field.mask << field.shift
        self.taken = tuple(taken)

    def _clear(self, run: _Run) -> None:
        if field := run.field:
            self.words[field.word] &= ~(field.mask << field.shift)
            self._mark(field)
            run.field = None

    def _store(self, run: _Run, states: NDArray[Any]) -> None:
        bits = (len(run.rest.moves[0]) - 1).bit_length()
        places = itertools.product(range(len(self.taken) + 1), range(64 - bits))
        word, shift = next(p for p in places if not (*self.taken, 0)[p[0]] >> p[1] & (2**bits - 1))
        if word == len(self.taken):
            self.words, self.taken = np.pad(self.words, ((0, 1), (0, 0))), (*self.taken, 0)
        self.words[word] |= states.astype(np.int64) << shift
        run.field = _Field(word, shift, 2**bits - 1)
        self._mark(run.field)

    def step(self, player: int, size: int) -> tuple[NDArray[np.int32], NDArray[Any] | None]:
        """Extends each node by each action. Gives where each step leads, and its weight."""
        runs, case = self.waiting.pop(player, ()), None
        read = [run.rest for run in runs]
        for run in runs:
            run.rest, run.fresh = run.rest.rest(), True
            self.remembering.pop(run, None)
            if run.rest.members:
                self.waiting[run.rest.members[0]].append(run)
        # Along a chain, the same few narrow steps come again and again.
        if self.words.shape[1] * size <= _JOINING_WIDTH and len(self._known) < _MAX_KNOWN:
            moving = [(id(old.moves[0]), run.field) for old, run in zip(read, runs, strict=True)]
            case = size, self.words.tobytes(), self.taken, *moving
        if known := self._known.get(case):
            layer, weight, self.words, self.taken, fields, _ = known
            for run, field in zip(runs, fields, strict=True):
                run.field = field
                if field:
                    self.remembering[run] = None
            return layer, weight
        steps, weight = self._read(read, runs, size)
        layer = np.full(steps.shape, REJECTED, np.int32)
        alive = np.flatnonzero(steps)
        if len(alive) > _JOINING_WIDTH:
            alive = alive[self._join()]
        layer.ravel()[alive] = self._merge()
        if case:
            self._known[case] = layer, weight, self.words, self.taken, [r.field for r in runs], read
        return layer, weight

    def _read(
        self, read: list[Automaton], runs: Sequence[_Run], size: int
    ) -> tuple[NDArray[np.bool_], NDArray[Any] | None]:
        alive, moved, weight = np.ones((self.words.shape[1], size), bool), {}, None
        for automaton, run in zip(read, runs, strict=True):
            states = self._states(run.field) if run.field else np.zeros(1, np.int64)
            following = automaton.moves[0].take(states, axis=0)
            alive &= following != REJECTED
            for gains in automaton.gains[:1]:
                weight = gains.take(states, axis=0) + (0 if weight is None else weight)
            if run.rest.members and len(run.rest.moves[0]) > 1:
                moved[run] = np.broadcast_to(following, alive.shape)
        steps = np.flatnonzero(alive)
        self.words = self.words.take(steps // size, axis=1)
        for run in runs:
            self._clear(run)
        for run, following in moved.items():
            self._store(run, following.ravel()[steps])
            self.remembering[run] = None
        return alive, weight

    def _join(self) -> Indices:
        """Joins what can be joined, and gives the nodes that survive."""
        alive = np.ones(self.words.shape[1], bool)
        left = {run: frozenset(run.rest.members) for run in self.remembering}
        for inner in sorted(left, key=lambda run: len(left[run])):
            joined = False
            for outer in self.remembering:
                if (
                    outer is not inner
                    and (outer.fresh or inner.fresh)
                    and left[inner] <= left[outer]
                ):
                    joined |= self._absorb(outer, inner, alive)
                    # A condition may be repeated, but an objective counts once.
                    if joined and (inner.rest.gains or left[inner] == left[outer]):
                        break
            if joined:
                del self.remembering[inner]
                self._clear(inner)
                self.waiting[inner.rest.members[0]].remove(inner)
        for run in self.remembering:
            run.fresh = False
        survivors = np.flatnonzero(alive)
        if len(survivors) < len(alive):
            self.words = self.words.take(survivors, axis=1)
        return survivors

    def _absorb(self, outer: _Run, inner: _Run, alive: NDArray[np.bool_]) -> bool:
        assert outer.field and inner.field
        size = len(inner.rest.moves[0])
        keys = self._states(outer.field) * size + self._states(inner.field)
        used, codes = distinct(keys, len(outer.rest.moves[0]) * size)
        both = product(
            outer.rest, inner.rest, np.stack(np.divmod(used, size), 1), _MAX_JOINED_STATES
        )
        if both is not None:
            outer.rest, states = both
            if (states == REJECTED).any():
                alive &= (states != REJECTED)[codes]
            self._clear(outer)
            self._store(outer, np.maximum(states, 0)[codes])
        return both is not None

    def _merge(self) -> NDArray[np.int32]:
        """Keeps one of each run of equal nodes, in the order of a hash, and says which each is.

        Where two hashes collide, equal nodes may stay apart. That costs room, and changes no count.
        """
        count, keys = self.words.shape[1], np.zeros(self.words.shape[1], np.int64)
        for word in self.words:
            keys += word
            for _ in range(2):
                keys ^= (keys >> 31) & (2**33 - 1)
                keys *= -0x61C8864680B583EB
        places = 2 ** count.bit_length() - 1
        keys &= ~places
        keys |= np.arange(count)
        keys.sort()
        keys &= places
        words, opens, codes = (
            self.words.take(keys, axis=1),
            np.ones(count, bool),
            np.empty(count, np.int32),
        )
        opens[1:] = (words[:, 1:] != words[:, :-1]).any(axis=0)
        codes[keys], self.words = (
            np.cumsum(opens, dtype=np.int32) - 1,
            words.compress(opens, axis=1),
        )
        return codes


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
        if digits > math.log10(max_width) + 0.7:
            raise TooLargeError(f"A sweep would have about 10^{digits:.0f} cases open at once.")
        if cases > max_width or total > MAX_NODES or cases * len(front.words) > _MAX_WORDS:
            raise TooLargeError(
                f"A sweep has {cases:,} cases open after {done:,} of {len(order):,} players, which "
                "is past its limit."
            )
        front.start(automata(player))
        layer, weight = front.step(player, shape[1])
        width = front.words.shape[1]
        layers.append(layer)
        weights.append(weight)
    return Diagram(order, layers, weights)
