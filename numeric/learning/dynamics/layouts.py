"""A game laid out for the kernels of log-linear learning, chosen by its structure."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from ....errors import InputError
from ...games.factors import Indices, Integers, add_by, compact, magnitude
from ...games.game import Game, Lookups
from . import kernels
from .kernels import Arrays, Kernel
from .moves import Moves

_PAYOFF_BITS = 55
_UNITS = Fraction(1, 10**150), 10**100
_RESTLESS = 0.08
"""Where more than this share of steps are moves, it pays to treat every step as one."""
_PROBED = 256


class Layout(ABC):
    moves: Moves
    unit = Fraction(1)
    """The payoff that 1 stands for in a kernel."""
    rounded = False
    work: int
    """Roughly how many numbers one step may touch."""

    @abstractmethod
    def state(self, profile: Indices) -> Arrays:
        """What a kernel changes as it runs. The first array is the profile."""

    @abstractmethod
    def kernel(self, state: Arrays, rate: float) -> tuple[Kernel, Arrays]:
        """The kernel for the next steps, and what it reads."""

    @abstractmethod
    def at_equilibrium(self, profile: Indices) -> bool:
        """Whether no player gains by a move that is open to it."""


class FunctionLayout(Layout):
    work = 2**20

    def __init__(
        self,
        options: Callable[[int, Indices, Indices], object],
        height: Callable[[Indices], float],
        moves: Moves,
    ) -> None:
        self._options, self.moves = options, moves
        self._model = self.options, height, moves.sizes, *moves.arrays

    def options(self, player: int, profile: Indices, tried: Indices) -> np.ndarray:
        payoffs = np.asarray(self._options(player, profile, tried), float)
        if payoffs.shape != tried.shape or not np.isfinite(payoffs).all():
            raise InputError(f"Each action needs one finite payoff, and these are {payoffs}.")
        return payoffs

    def at_equilibrium(self, profile: Indices) -> bool:
        for player, row in enumerate(self.moves.at(profile)):
            payoffs = self.options(player, profile, tried := np.union1d(row, profile[player]))
            if payoffs.max() > payoffs[tried == profile[player]].item():
                return False
        return True

    def state(self, profile: Indices) -> Arrays:
        return (np.array(profile, np.int64),)

    def kernel(self, state: Arrays, rate: float) -> tuple[Kernel, Arrays]:
        return kernels.by_function, self._model


class TableLayout(Layout):
    def __init__(self, game: Game, moves: Moves) -> None:
        self.game, self.moves, self.players = game, moves, len(game.sizes)
        reads = len(game.arcs) + (len(game.lookups.members) if game.lookups else 0)
        self.work = game.own.shape[1] * (1 + reads // self.players)
        self._shift = 0
        if game.own.dtype == object:
            terms = int(np.diff(game.arc_starts).max()) + 1
            reach = terms * max(magnitude(game.own), magnitude(game.tables))
            if lookups := game.lookups:
                reach += int(np.bincount(lookups.owners).max()) * magnitude(game.values)
            self._shift = max(0, reach.bit_length() - _PAYOFF_BITS)
        self.rounded = self._shift > 0
        self.unit = Fraction(2**self._shift, game.denominator)
        if not _UNITS[0] < self.unit < _UNITS[1]:
            raise InputError("These payoffs are too large or too small to simulate. Scale them.")
        self.own, self.tables = self._short(game.own), self._short(compact(game.tables))
        self._varied = int(len(self.tables) > 1)
        self._starts, self._order = _grouped(game.arcs[:, 1], self.players)
        self._paid = game.arcs[:, 0].astype(np.uint32)[self._order]

    def at_equilibrium(self, profile: Indices) -> bool:
        payoffs = all_options(self.game, profile)
        present = np.take_along_axis(payoffs, profile[:, None], axis=1)
        gains = np.take_along_axis(payoffs, self.moves.at(profile), axis=1) - present
        return not (gains > 2 * self.game.error).any()

    def _short(self, values: Integers) -> Indices:
        return np.array(values >> self._shift if self._shift else values, np.int64)


class _TwoActions(TableLayout):
    def __init__(self, game: Game, moves: Moves) -> None:
        super().__init__(game, moves)
        gains, arcs = self.tables[:, 1] - self.tables[:, 0], game.arcs
        against_zeros = add_by(arcs[:, 0], np.broadcast_to(gains[:, 0], len(arcs)), self.players)
        self._alone = self.own[:, 1] - self.own[:, 0] + against_zeros
        couplings = gains[:, 1] - gains[:, 0]
        reach = magnitude(self._alone) + int(np.diff(game.arc_starts).max()) * magnitude(couplings)
        effects = 2 * (couplings[self._order] if self._varied else couplings)
        self._effects = effects.astype(np.int32 if reach < 2**29 else np.int64)
        self._by_cell = self._starts.astype(np.uint32), self._paid, self._effects, self._varied
        self._by_word = None
        if self.players <= kernels.WORD_PLAYERS:
            count = -(-self.players // 8)
            matrix = np.zeros((self.players, 8 * count), np.int64)
            matrix[tuple(arcs.T)] = couplings
            bits = np.arange(256) >> np.arange(8)[:, None] & 1
            by_byte = matrix.reshape(self.players, count, 8) @ bits
            by_byte[:, 0] += self._alone[:, None]
            self._by_word = by_byte.ravel(), (0,) * count

    def state(self, profile: Indices) -> Arrays:
        actions = profile.astype(np.int8)
        cells = (2 * self._alone + actions).astype(self._effects.dtype)
        np.add.at(cells, self._paid, self._effects * np.repeat(actions, np.diff(self._starts)))
        return actions, cells

    def kernel(self, state: Arrays, rate: float) -> tuple[Kernel, Arrays]:
        # The two kernels make the same moves, so the choice changes only the speed.
        if self._by_word:
            state[1][:] = self.state(state[0])[1]
        actions, cells = (each[:: 1 + self.players // _PROBED] for each in state)
        moves = 1 + np.tanh(rate / 2 * (cells >> 1) * (1 - 2 * actions))
        restless = bool(moves.mean() / 2 > _RESTLESS)
        if restless and self._by_word:
            return kernels.in_one_word, self._by_word
        return kernels.two_actions, (*self._by_cell, restless)


class _AnyGame(TableLayout):
    def __init__(self, game: Game, moves: Moves) -> None:
        super().__init__(game, moves)
        none = np.zeros(0, np.int64)
        lookups = game.lookups or Lookups(none, none, np.array([0]), none, self.own[:0], none)
        self._lookups = lookups
        self._lookup_of = np.repeat(np.arange(len(lookups)), np.diff(lookups.starts))
        tables = self.tables[self._order] if self._varied else self.tables
        own_starts = np.searchsorted(lookups.owners, np.arange(self.players + 1))
        own_steps = lookups.steps[lookups.members == lookups.owners[self._lookup_of]]
        member_starts, order = _grouped(lookups.members, self.players)
        self._model = (
            *(np.array(game.sizes), self._starts, self._paid, tables),
            *(own_starts, own_steps, self._short(lookups.values)),
            *(member_starts, self._lookup_of[order], lookups.steps[order]),
            *moves.arrays,
        )

    def state(self, profile: Indices) -> Arrays:
        lookups, (paid, other) = self._lookups, self.game.arcs.T
        against = self.tables[np.arange(len(paid)) * self._varied, :, profile[other]]
        steps = lookups.steps[np.arange(len(lookups.members)), profile[lookups.members]]
        positions = lookups.bases + add_by(self._lookup_of, steps, len(lookups))
        return (
            np.array(profile, np.int64),
            self.own + add_by(paid, against, self.players),
            positions,
        )

    def kernel(self, state: Arrays, rate: float) -> tuple[Kernel, Arrays]:
        return kernels.any_game, self._model


def layout(game: Game, moves: Moves | None = None) -> TableLayout:
    moves = moves or Moves(game.actions, game.sizes)
    plain = moves.rule == kernels.LOG_LINEAR and len(moves.columns) == 1
    two_actions = plain and game.lookups is None and (game.sizes == 2).all()
    return (_TwoActions if two_actions else _AnyGame)(game, moves)


def all_options(game: Game, profile: Indices) -> Integers:
    """Entry [i, x] is the numerator of what action x would pay player i."""
    against = game.tables[np.arange(len(game.arcs)), :, profile[game.arcs[:, 1]]]
    payoffs = game.own + add_by(game.arcs[:, 0], against, len(profile))
    if lookups := game.lookups:
        of_member = np.repeat(np.arange(len(lookups)), np.diff(lookups.starts))
        steps = lookups.steps[np.arange(len(of_member)), profile[lookups.members]]
        own = lookups.members == lookups.owners[of_member]
        others = lookups.bases + np.add.reduceat(steps, lookups.starts[:-1]) - steps[own]
        values = lookups.values[others[:, None] + lookups.steps[own]]
        payoffs = payoffs + add_by(lookups.owners, values, len(profile))
    return payoffs


def _grouped(groups: Indices, count: int) -> tuple[Indices, Indices]:
    """Where each group starts, and the items in order of group."""
    bits = len(groups).bit_length()
    order = np.sort(groups << bits | np.arange(len(groups))) & ((1 << bits) - 1)
    return np.concatenate([[0], np.cumsum(np.bincount(groups, minlength=count))]), order
