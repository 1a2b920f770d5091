"""The Gibbs law on a graph of low treewidth, by summing players out one after another.

The sum over a player's actions of the product of the tables that read it is a table over its
neighbours (bucket elimination). The same steps with max and + give an exact maximiser. Going back
through them gives the marginals.
"""

import contextlib
import math
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ....errors import TooLargeError
from ...games.factors import FactorSum, Indices, Integers
from .arithmetic import Arithmetic, Plain, Split, joint_sums
from .elimination_order import find_order
from .law import FROZEN, Floats, Law, Optimum, OutOfRangeError, excess_bits, marginals_of, shortened
from .low_degree import Peeling
from .pairwise import centred
from .schedule import Step, schedule
from .width_test import hopeless

MAX_TABLE = 2**25
MAX_ENTRIES = 2**32
MAX_CORE = 500_000
ENTRIES_PER_SECOND = 2e8
_MAX_KEPT = 2**27
"""The most entries that are kept for the way back, which marginals need."""
_MAX_LONG_TABLE = 2**23
"""The widest table of Python integers, which take 50 bytes each."""
_CHEAP = 20_000
"""So many entries take about as long as a player's step takes in Python anyway."""
_FEW_STEPS = 20
_MAX_TRACED = 4096
"""Tied maximisers are counted one by one while they have this many actions in all."""
_MIN_PLAIN_LOG = 1e-4
"""A plain step may add 1e-16 to the log mass, which needs this much a step to keep 12 digits."""

Answer = TypeVar("Answer")


class Elimination(Law):
    method = "elimination"

    def __init__(self, potential: FactorSum, seconds: float = math.inf) -> None:
        max_entries = min(seconds * ENTRIES_PER_SECOND, MAX_ENTRIES)
        self.potential = potential
        refusal = TooLargeError(
            f"no order of elimination was found with tables of at most {MAX_TABLE:,} entries, "
            f"and {max_entries:,.0f} in all"
        )
        if hopeless(potential, MAX_TABLE):
            raise refusal
        self._peeling = Peeling(potential)
        players = np.flatnonzero(self._peeling.alive).tolist()
        if len(players) > MAX_CORE:
            raise refusal
        core, sizes = self._peeling.core(), potential.sizes.tolist()
        self._scopes = [scope for scope, _ in core]
        order = find_order(
            players, self._scopes, sizes, widest=MAX_TABLE, total=max_entries, enough=_CHEAP
        )
        if not order:
            raise refusal
        self.seconds = order.entries / ENTRIES_PER_SECOND
        self._order = order.players
        self._steps = schedule(self._scopes, self._order, sizes, fuse=True)
        self._lengths = np.array([place.stop - place.start for _, place in core], np.int64)
        self._starts = np.cumsum(self._lengths) - self._lengths
        offsets = np.array([place.start for _, place in core], np.int64) - self._starts
        self._entries = np.repeat(offsets, self._lengths) + np.arange(self._lengths.sum())
        """Where in the peeling's store the core's tables are, end to end."""
        ends = self._starts + self._lengths
        self._places = list(map(slice, self._starts.tolist(), ends.tolist(), strict=False))

    @cached_property
    def _single_steps(self) -> list[Step]:
        """For arithmetic in which a product costs as much as a pass over a table."""
        return schedule(self._scopes, self._order, self.potential.sizes.tolist(), fuse=False)

    def _optimum(self) -> Optimum:
        profile, count = self._maximiser
        log_count = math.log(count) if count else self._log_mass(FROZEN)
        return Optimum(int(self.potential.at(profile)), profile, log_count)

    @cached_property
    def _maximiser(self) -> tuple[Indices, int | None]:
        """One maximiser, and their number if that shows on the way."""
        pairwise = centred(self.potential) if len(self._steps) > _FEW_STEPS else None
        if pairwise and (profile := pairwise.sole_favourite()) is not None:
            return profile, 1
        exact = self._peeling.store[self._entries]
        short, unit = self._shorten(exact)
        # Rounding moves a profile by under 1 a table, so only those within that can be the best.
        profiles, listed = self._trace(self._steps, short, 0 if unit else len(self._places))
        if not unit and listed:
            values = exact[self._positions(profiles)].sum(axis=1)
            profiles = profiles[values == values.max()]
        elif not unit:
            self._require_narrow()
            profiles, listed = self._trace(self._single_steps, exact, 0)
        profile = profiles[0].copy()
        tied = self._peeling.complete(profile)
        counted = listed and (self._peeling.whole or (len(profiles) == 1 and not tied))
        return profile, len(profiles) if counted else None

    def _shorten(self, exact: Integers) -> tuple[Integers, int]:
        """The core's tables in the shortest dtype, and their unit: 0 if they had to be rounded."""
        unit = int(np.gcd.reduce(exact)) or 1
        reach = self._reach(exact)
        if excess_bits(reach // unit):
            return (exact >> excess_bits(reach)).astype(np.int64), 0
        return (exact // unit).astype(np.min_scalar_type(-2 * (reach // unit) - 1)), unit

    def _reach(self, exact: Integers) -> int:
        return sum(np.maximum.reduceat(np.abs(exact), self._starts).tolist())

    def _require_narrow(self) -> None:
        widest = max(math.prod(step.blocks) for step in self._single_steps)
        if widest > _MAX_LONG_TABLE:
            raise TooLargeError(
                f"settling ties between payoffs of so many digits needs a table of {widest:,} long "
                f"integers, and the limit is {_MAX_LONG_TABLE:,}"
            )

    def _trace(self, steps: list[Step], values: Integers, slack: int) -> tuple[Indices, bool]:
        """The core's profiles with each choice within `slack` of the best, and if these are all."""
        tables: dict[int, Integers] = {t: values[place] for t, place in enumerate(self._places)}
        choices = []
        for result, step in enumerate(steps, len(tables)):
            large, *small = (tables.pop(view.table) for view in step.inputs)
            sums = joint_sums(step, large, small)
            sums = sums.reshape(len(sums), -1)
            tables[result] = best = sums.max(axis=0)
            choices.append(np.packbits(sums >= (best - slack if slack else best), axis=1))
        sizes = self.potential.sizes.tolist()
        profiles, listed = [[0] * len(sizes)], True
        most = max(1, _MAX_TRACED // len(sizes))
        for step, bits in zip(reversed(steps), reversed(choices), strict=True):
            for profile in profiles.copy():
                byte, bit = divmod(_position(step.scope, profile, sizes), 8)
                first, *others = (bits[:, byte] & (128 >> bit)).nonzero()[0].tolist()
                if listed := listed and len(profiles) + len(others) <= most:
                    profiles += [_assign(profile.copy(), step.summed, x, sizes) for x in others]
                _assign(profile, step.summed, first, sizes)
        return np.array(profiles), listed

    def _positions(self, profiles: Indices) -> Indices:
        """Each profile's entry in each of the core's tables."""
        sizes = self.potential.sizes.tolist()
        rows = [[_position(s, row, sizes) for s in self._scopes] for row in profiles.tolist()]
        return self._starts + np.array(rows, np.int64)

    @cached_property
    def _at_maximiser(self) -> Indices:
        return self._positions(self._maximiser[0][None])[0]

    def _from_maximiser(self, values: Any) -> Any:
        return values - np.repeat(values[self._at_maximiser], self._lengths)

    def _in_best_arithmetic(
        self,
        rate: Fraction,
        logs: Floats,
        work: Callable[[Arithmetic[Any], list[Step], list[Any]], Answer],
    ) -> Answer:
        tops = self._from_maximiser(self._peeling.store[self._entries])
        logs = self._from_maximiser(logs)
        with contextlib.suppress(OutOfRangeError):
            plain = Plain(rate)
            return work(plain, self._steps, plain.tables(tops, logs, self._places))
        short, unit = self._shorten(tops)
        if unit:
            split = Split(rate * unit)
        else:
            short, remainders, rate = shortened(tops, rate, self._reach(tops))
            split, logs = Split(rate), logs + remainders
            if short.dtype == object:
                self._require_narrow()
        return work(split, self._single_steps, split.tables(short, logs, self._places))

    def _log_mass(self, rate: Fraction) -> float:
        logs, outside = self._peeling.log_masses(rate)
        if not self._steps:
            return outside
        logs = logs[self._entries]
        outside += float(logs[self._at_maximiser].sum())

        def total(arithmetic: Arithmetic[Any], steps: list[Step], given: list[Any]) -> float:
            tables = dict(enumerate(given))
            for result, step in enumerate(steps, len(tables)):
                large, *small = (tables.pop(view.table) for view in step.inputs)
                tables[result] = arithmetic.step(step, large, small)
            log_mass = math.fsum([outside, *map(arithmetic.log, tables.values())])
            if isinstance(arithmetic, Plain) and log_mass < _MIN_PLAIN_LOG * len(self._order):
                raise OutOfRangeError
            return log_mass

        return self._in_best_arithmetic(rate, logs, total)

    def _marginals(self, rate: Fraction) -> Floats:
        sizes = self.potential.sizes
        marginals = np.zeros((len(sizes), sizes.max()))
        logs, _ = self._peeling.log_masses(rate)
        chances = np.zeros(len(logs))

        def backward(arithmetic: Arithmetic[Any], steps: list[Step], tables: list[Any]) -> Floats:
            kept = sum(math.prod(step.blocks) // step.blocks[2] for step in steps)
            if kept > _MAX_KEPT:
                raise TooLargeError(
                    f"marginals by elimination would keep {kept:,} numbers, and the limit is "
                    f"{_MAX_KEPT:,}"
                )
            for step in steps:
                large, *small = (tables[view.table] for view in step.inputs)
                tables.append(arithmetic.step(step, large, small))
            laws: dict[int, Floats] = {}
            for step in reversed(steps):
                tables.pop()
                large, *small = (tables[view.table] for view in step.inputs)
                law = laws.pop(len(tables), np.ones(1))
                of_large, of_small = arithmetic.shares(step, large, small, law)
                laws[step.large.table] = step.large.back(of_large.reshape(step.large.padded))
                for view in step.small:
                    laws[view.table] = view.back(of_small.reshape(step.small_shape))
                if summed := list(step.summed):
                    own = marginals_of(of_small.sum(axis=(0, 1)).reshape(sizes[summed]))
                    marginals[summed, : own.shape[1]] = own
            return np.concatenate([laws[table] for table in range(len(tables))])

        if self._steps:
            chances[self._entries] = self._in_best_arithmetic(rate, logs[self._entries], backward)
        self._peeling.spread(rate, logs, chances, marginals)
        return marginals


def _position(scope: tuple[int, ...], profile: list[int], sizes: list[int]) -> int:
    position = 0
    for player in scope:
        position = position * sizes[player] + profile[player]
    return position


def _assign(
    profile: list[int], scope: tuple[int, ...], position: int, sizes: list[int]
) -> list[int]:
    for player in reversed(scope):
        position, profile[player] = divmod(position, sizes[player])
    return profile
