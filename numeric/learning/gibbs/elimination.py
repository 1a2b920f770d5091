"""The Gibbs law on a graph of low treewidth, by summing players out one after another.

The sum over a player's actions of the product of the tables that read it is a table over its
neighbours (bucket elimination). The same steps with max and + give an exact maximiser. Going back
through them gives the marginals.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ....errors import TooLargeError
from ...games.factors import Factors, FactorSum, Indices, Integers
from .arithmetic import Arithmetic, Plain, Split, Unscaled
from .elimination_plan import MAX_TABLE, Plan, refusal
from .law import (
    FROZEN,
    SAFE_EXPONENT,
    FactorLaw,
    Floats,
    Optimum,
    OutOfRangeError,
    excess_bits,
    log_sum,
    marginals_of,
    scaled,
    shortened,
)
from .low_degree import Peeling
from .max_sum import best_profiles
from .pairwise import centred
from .schedule import Step, position
from .width_test import hopeless

MAX_CORE = 500_000
_MAX_KEPT = 2**27
"""The most entries that are kept for the way back, which marginals need."""
_MAX_LONG_TABLE = 2**23
"""The widest table of Python integers, which take 50 bytes each."""
_MAX_SPLIT_PRODUCTS = 2**33
_FEW_PLAYERS = 20
_MIN_PLAIN_LOG = 1e-4
"""A plain step may add 1e-16 to the log mass, which needs this much a step to keep 12 digits."""
_LOG_UNDERFLOW = -650
"""All that underflows in a sum adds up to 10^-14 of this, times what it is later multiplied by."""

type _Work[Answer] = Callable[[Arithmetic[Any], list[Step], list[Any]], Answer]


class Elimination(FactorLaw):
    method = "elimination"

    def __init__(self, potential: FactorSum, seconds: float = math.inf) -> None:
        super().__init__(potential)
        if hopeless(potential, MAX_TABLE):
            raise refusal(seconds)
        self._favourite, self._scale = None, 1
        self._peeling = Peeling(self._centred(potential))
        players = np.flatnonzero(self._peeling.alive).tolist()
        if len(players) > MAX_CORE:
            raise refusal(seconds)
        core, known = self._peeling.core(), self._favourite is not None
        self._scopes = [scope for scope, _ in core]
        self._plan = Plan(
            players, self._scopes, self.sizes.tolist(), seconds, maximiser_known=known
        )
        self.seconds = self._plan.seconds
        self._lengths = np.array([place.stop - place.start for _, place in core], np.int64)
        self._starts = np.cumsum(self._lengths) - self._lengths
        offsets = np.array([place.start for _, place in core], np.int64) - self._starts
        self._entries = np.repeat(offsets, self._lengths) + np.arange(self._lengths.sum())
        """Where in the peeling's store the core's tables are, end to end."""

    def _centred(self, potential: FactorSum) -> FactorSum:
        """The same up to a constant and `_scale`, with all tables best at one profile if can be."""
        players = len(potential.sizes)
        links = sum(len(batch.scopes) for batch in potential.factors if batch.scopes.shape[1] > 1)
        pairwise = centred(potential) if links > players > _FEW_PLAYERS else None
        if not pairwise or (favourite := pairwise.sole_favourite()) is None:
            return potential
        self._favourite, self._scale = favourite, pairwise.scale
        own = Factors(np.arange(players)[:, None], pairwise.own)
        factors = own, Factors(pairwise.pairs, pairwise.tables)
        return FactorSum(potential.sizes, factors, potential.denominator * pairwise.scale)

    def _optimum(self) -> Optimum:
        profile, count = self._maximiser
        log_count = math.log(count) if count else self._log_mass(FROZEN)
        return Optimum(int(self.potential.at(profile)), profile, log_count)

    @cached_property
    def _maximiser(self) -> tuple[Indices, int | None]:
        """One maximiser, and their number if that shows on the way."""
        if self._favourite is not None:
            return self._favourite, 1
        plan, exact = self._plan, self._peeling.store[self._entries]
        short, unit = self._shorten(exact)
        # Rounding moves a profile by under 1 a table, so only those within that can be the best.
        profiles, listed = best_profiles(plan, plan.steps, short, 0 if unit else len(plan.places))
        if not unit and listed:
            values = exact[self._positions(profiles)].sum(axis=1)
            profiles = profiles[values == values.max()]
        elif not unit:
            self._require_narrow()
            profiles, listed = best_profiles(plan, plan.single_steps, exact, 0)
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
        widest = max(math.prod(step.blocks) for step in self._plan.single_steps)
        if widest > _MAX_LONG_TABLE or self._plan.sliced:
            raise TooLargeError(
                "settling ties between payoffs of so many digits needs tables of over "
                f"{_MAX_LONG_TABLE:,} long integers"
            )

    def _positions(self, profiles: Indices) -> Indices:
        """Each profile's entry in each of the core's tables."""
        sizes = self.sizes.tolist()
        rows = [[position(s, row, sizes) for s in self._scopes] for row in profiles.tolist()]
        return self._starts + np.array(rows, np.int64)

    @cached_property
    def _at_maximiser(self) -> Indices:
        return self._positions(self._maximiser[0][None])[0]

    def _from_maximiser(self, values: Any) -> Any:
        return values - np.repeat(values[self._at_maximiser], self._lengths)

    @cached_property
    def _tops(self) -> Integers:
        return self._from_maximiser(self._peeling.store[self._entries])

    @cached_property
    def _splittable(self) -> bool:
        """Whether the slow arithmetic, which is right at every beta, is in reach."""
        return self._plan.products <= _MAX_SPLIT_PRODUCTS

    def _by_slice[Answer](
        self, arithmetic: Arithmetic[Any], tops: Integers, logs: Floats, work: _Work[Answer]
    ) -> list[Answer]:
        plan = self._plan
        steps = plan.single_steps if isinstance(arithmetic, Split) else plan.steps
        return [
            work(arithmetic, steps, arithmetic.tables(tops[entries], logs[entries], plan.places))
            for _, entries in plan.slices()
        ]

    def _split(self, rate: Fraction, logs: Floats) -> tuple[Split, Integers, Floats]:
        if not self._splittable:
            raise TooLargeError("at this beta the weights span more than floats can hold")
        short, unit = self._shorten(self._tops)
        if unit:
            return Split(rate * unit), short, logs
        short, remainders, rate = shortened(self._tops, rate, self._reach(self._tops))
        if short.dtype == object:
            self._require_narrow()
        return Split(rate), short, logs + remainders

    def _growth(self, rate: Fraction, logs: Floats) -> float:
        """A bound on the logarithm of any sum of products of the core's weights."""
        peaks = np.maximum.reduceat(scaled(self._tops, rate) + logs, self._starts)
        return float(peaks.sum() + np.log(self.sizes[self._plan.players]).sum())

    def _log_mass(self, rate: Fraction) -> float:
        rate /= self._scale
        logs, outside = self._peeling.log_masses(rate)
        if not self._plan.steps:
            return outside
        logs = logs[self._entries]
        outside += float(logs[self._at_maximiser].sum())
        logs, enough = self._from_maximiser(logs), _MIN_PLAIN_LOG * len(self._plan.players)

        def total(arithmetic: Arithmetic[Any], tops: Integers, logs: Floats) -> float:
            return outside + log_sum(np.array(self._by_slice(arithmetic, tops, logs, _log_total)))

        if (growth := self._growth(rate, logs)) < SAFE_EXPONENT:
            if (log_mass := total(Unscaled(rate), self._tops, logs)) < enough:
                log_mass = outside + self._small_log_mass(rate, logs)
            if log_mass > math.exp(growth + _LOG_UNDERFLOW) or not self._splittable:
                return log_mass
        with suppress(OutOfRangeError):
            if (log_mass := total(Plain(rate), self._tops, logs)) >= enough:
                return log_mass
        return total(*self._split(rate, logs))

    def _small_log_mass(self, rate: Fraction, logs: Floats) -> float:
        """With every digit, where nearly all the mass is the maximiser's."""
        plan, best, parts = self._plan, self._maximiser[0], []
        within = np.where(np.array(plan.sizes) > 1, best, 0).tolist()
        for actions, entries in plan.slices():
            own = list(actions) == best[list(plan.sliced)].tolist()
            arithmetic = Unscaled(rate, (within, plan.sizes) if own else None)
            tables = arithmetic.tables(self._tops[entries], logs[entries], plan.places)
            log_total = _log_total(arithmetic, plan.steps, tables)
            parts.append(math.fsum(arithmetic.excesses) if own else log_total)
        return log_sum(np.array(parts))

    def _marginals(self, rate: Fraction) -> Floats:
        rate /= self._scale
        marginals = np.zeros((len(self.sizes), self.sizes.max()))
        logs, _ = self._peeling.log_masses(rate)
        chances = np.zeros(len(logs))
        if self._plan.steps:
            found = self._core_laws(rate, self._from_maximiser(logs[self._entries]))
            top = max(log for log, _, _ in found)
            for (actions, entries), (log, of_tables, of_players) in zip(
                self._plan.slices(), found, strict=True
            ):
                share = math.exp(log - top)
                of_players[list(self._plan.sliced)] = np.eye(marginals.shape[1])[list(actions)]
                chances[self._entries[entries]] += share * of_tables
                marginals += share * of_players
        self._peeling.spread(rate, logs, chances, marginals)
        return marginals

    def _core_laws(self, rate: Fraction, logs: Floats) -> list[tuple[float, Floats, Floats]]:
        with suppress(OutOfRangeError):
            return self._by_slice(Plain(rate), self._tops, logs, self._there_and_back)
        if not self._splittable and self._growth(rate, logs) < SAFE_EXPONENT:
            return self._by_slice(Unscaled(rate), self._tops, logs, self._there_and_back)
        return self._by_slice(*self._split(rate, logs), self._there_and_back)

    def _there_and_back(
        self, arithmetic: Arithmetic[Any], steps: list[Step], tables: list[Any]
    ) -> tuple[float, Floats, Floats]:
        """A slice's log mass, the chance of each entry of its tables, and its marginals."""
        kept = sum(math.prod(step.blocks) // step.blocks[2] for step in steps)
        if kept > _MAX_KEPT:
            raise TooLargeError(
                f"marginals by elimination would keep {kept:,} numbers, and the limit is "
                f"{_MAX_KEPT:,}"
            )
        for step in steps:
            large, *small = (tables[view.table] for view in step.inputs)
            tables.append(arithmetic.step(step, large, small))
        sizes, laws, logs = np.array(self._plan.sizes), {}, []
        marginals = np.zeros((len(sizes), self.sizes.max()))
        for step in reversed(steps):
            result = tables.pop()
            if len(tables) not in laws:
                logs.append(arithmetic.log(result))
            large, *small = (tables[view.table] for view in step.inputs)
            law = laws.pop(len(tables), np.ones(1))
            of_large, of_small = arithmetic.shares(step, large, small, law)
            laws[step.large.table] = step.large.back(of_large.reshape(step.large.padded))
            for view in step.small:
                laws[view.table] = view.back(of_small.reshape(step.small_shape))
            if summed := list(step.summed):
                own = marginals_of(of_small.sum(axis=(0, 1)).reshape(sizes[summed]))
                marginals[summed, : own.shape[1]] = own
        return math.fsum(logs), np.concatenate([laws[t] for t in range(len(tables))]), marginals


def _log_total(arithmetic: Arithmetic[Any], steps: list[Step], given: list[Any]) -> float:
    tables = dict(enumerate(given))
    for result, step in enumerate(steps, len(tables)):
        large, *small = (tables.pop(view.table) for view in step.inputs)
        tables[result] = arithmetic.step(step, large, small)
    return math.fsum(map(arithmetic.log, tables.values()))
