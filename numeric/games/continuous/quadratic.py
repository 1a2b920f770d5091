"""A game in which each player's marginal payoff is affine in the profile x:

denominator * du_i/dx_i = offsets[i] + sum over entries e = (i, j) of slopes[e] * x_j
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....errors import InputError
from ....symbolic.language.actions import Interval
from ....symbolic.language.tree import Formula
from ...graphs.network import Network
from ..actions import ActionSet, Menus
from ..assembly import merge_arcs
from ..building.columns import Column
from ..building.expression import ZERO
from ..building.payoff import integers
from ..building.ratios import total
from ..building.rows import Rows
from ..building.terms import sparse
from ..factors import Indices, Integers, add_by
from ..near_ties import under
from ..payoff import Instance, Parameters, Payoff
from .derivative import NotQuadratic, derivative, monomials

LINE = Interval(None, None, False, False)
ON_A_GRID = "For any other payoff, give a grid such as --actions 0,0.5,1 (actions=[0, 0.5, 1])."


@dataclass(frozen=True, eq=False, repr=False)
class QuadraticGame:
    instance: Instance
    intervals: Sequence[Interval]
    """Each player's actions."""
    entries: Indices
    """Shape (m, 2): distinct pairs, sorted. A player's own action is among them."""
    slopes: Integers
    offsets: Integers
    denominator: int
    tidied: QuadraticGame | None = None
    """With its float parameters read as was meant, while no tolerance has chosen."""

    def __repr__(self) -> str:
        return f"<Game {self.instance.payoff.file.title!r}: {len(self.players):,} players>"

    @property
    def players(self) -> Sequence[Hashable]:
        return self.instance.network.labels

    @property
    def network(self) -> Network | None:
        return self.instance.graph

    @cached_property
    def own(self) -> NDArray[np.bool_]:
        """Which entries are on the diagonal."""
        return self.entries[:, 0] == self.entries[:, 1]

    @cached_property
    def curvatures(self) -> Integers:
        return add_by(self.entries[self.own, 0], self.slopes[self.own], len(self.offsets))

    @cached_property
    def ends(self) -> NDArray[np.object_]:
        """Shape (2, N): the lower and the upper ends, which may be infinite."""
        known = {id(own): own for own in self.intervals}
        ends = {
            key: (-np.inf if own.low is None else own.low, np.inf if own.high is None else own.high)
            for key, own in known.items()
        }
        return np.array([ends[id(own)] for own in self.intervals], object).T

    def matrix(self) -> Integers:
        dense = np.zeros((len(self.offsets),) * 2, object)
        dense[tuple(self.entries.T)] = self.slopes.tolist()
        return dense

    def times(self, slopes: Integers, vector: NDArray[Any], *, left: bool = False) -> NDArray[Any]:
        """The exact product of a matrix on these entries with a vector on its right, or left."""
        rows, columns = self.entries.T[::-1] if left else self.entries.T
        return add_by(rows, slopes.astype(object) * vector[columns], len(vector))

    def payoffs(self, profile: Sequence[Any]) -> Column:
        return self._value(self.instance.payoff.formula, profile, len(profile))

    def welfare(self, profile: Sequence[Any]) -> Any:
        """At a profile of exact numbers. It is refused if a payoff is undefined there."""
        paid, world = self.payoffs(profile), self.instance.payoff.welfare
        if world is not None:
            paid = self._value(world, profile, 1)
        count = len(profile) if world is None else 1
        summed = total("add", paid, np.zeros(count, np.int64), 1, 0)
        return summed.values[summed.codes[0]]

    def _value(self, formula: Formula, profile: Sequence[Any], count: int) -> Column:
        body, setting = self.instance.lowered(formula)
        rows = Rows.of_players(replace(setting, menus=Menus(profile))).take(np.arange(count))
        found = replace(rows, played=lambda _, players: players).value(body)
        rows.require_defined(found)
        return found


def _built(instance: Instance, intervals: Sequence[Interval]) -> QuadraticGame:
    payoff, setting = instance.lowered(instance.payoff.formula)
    name, count = instance.payoff.file.name, len(intervals)
    try:
        parts = monomials(derivative(payoff))
    except NotQuadratic:
        raise InputError(
            f"{name}: with continuous actions, `U` must be quadratic in the own action, with a "
            f"derivative that is linear in all actions. {ON_A_GRID}"
        ) from None
    # The offsets are gathered as the column `count`.
    places, columns = [np.zeros((0, 2), np.int64)], [Column([0], np.zeros(0, np.int64))]
    for clauses, coefficient, player in parts:
        rows, _ = Rows.of_players(setting).expand(sparse(coefficient, clauses, ZERO))
        found, read = rows.value(coefficient), np.full(rows.count, count)
        rows.require_defined(found)
        if player is not None:
            rows.require_defined(index := rows.value(player))
            read[:] = rows.players(index)
        if rows.count:
            places.append(np.stack([rows.owners, read], axis=1))
            columns.append(Column(found.values, found.rows(rows.count)).trimmed())
    tops, denominator, error = integers(columns, sum(map(len, places)))
    if error:
        raise InputError(
            f"{name}: with continuous actions, the coefficients of `U` must be rational."
        )
    entries, values = merge_arcs(np.concatenate(places), np.concatenate(tops), count + 1)
    alone = entries[:, 1] == count
    offsets, kept = add_by(entries[alone, 0], values[alone], count), ~alone & (values != 0)
    return QuadraticGame(instance, intervals, entries[kept], values[kept], offsets, denominator)


def quadratic_game(
    payoff: Payoff,
    network: Network,
    sets: Sequence[ActionSet],
    parameters: Parameters,
    tolerance: float | None,
) -> QuadraticGame:
    if any(isinstance(own, tuple) for own in sets):
        raise InputError("Give every player an interval of actions, or every player a list.")
    intervals = [own if isinstance(own, Interval) else LINE for own in sets]
    intervals *= network.nodes // len(intervals)
    instance = Instance(payoff.over(sets[0]), network, None, parameters)
    printed = _built(instance, intervals)
    tidied = None if tolerance == 0 else instance.tidied()
    return under(tolerance, printed, tidied and _built(tidied, intervals))
