"""The moments of a pairwise potential at a uniformly random profile, for all graphs.

Hoeffding's decomposition writes φ(x, y) = m + g(x) + g(y) + r(x, y), and h(x) = its mean + u(x),
where g, u and r have mean 0 in each argument. So

    Φ - E[Φ] = Σ_k (d_k g(a_k) + u(a_k)) + Σ over edges of r(a_k, a_l).

A product of n of these terms has mean 0 if a node is in just one of them. Otherwise its mean
depends only on how the terms overlap. A cumulant adds up over the graph's components, so it is the
part of the central moment that holds no product of two counts.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
import sympy

from .edge_game import EdgeGame, collected
from .expressions import Expression, N
from .overlaps import Pattern, as_sum, connected_count, overlaps

type Combination = dict[Expression, Any]
"""Quantities of the graph, each with its coefficient in the ring of the game's parameters."""


class Moments:
    def __init__(self, game: EdgeGame, go_on: Callable[[], object]) -> None:
        """`go_on` is called now and then, and raises if time has run out."""
        self._game, self._go_on = game, go_on
        x, y, phi, psi = game.x, game.y, game.edge_potential, game.own_potential
        self.mean = game.tidied(self._averaged(self._averaged(phi, y), x))
        node, self._own_mean = (
            game.tidied(self._averaged(phi, y) - self.mean),
            self._averaged(psi, x),
        )
        self.parts = {
            "g": node,
            "u": game.tidied(psi - self._own_mean),
            "r": game.tidied(phi - self.mean - node - game.at(node, y)),
        }
        points = {kind: [(action,) for action in game.actions] for kind in "gu"}
        points["r"] = list(itertools.product(game.actions, repeat=2))  # pyright: ignore[reportArgumentType]
        entries = [game.at(self.parts[kind], *point) for kind in "gur" for point in points[kind]]
        self._ring, (self._players, *values) = sympy.sring(
            [N, self.mean, self._own_mean, *entries], domain=sympy.QQ
        )
        size, flat = len(game.actions), np.fromiter(values[2:], object)
        self._means = values[:2]
        tables = flat[:size], flat[size : 2 * size], flat[2 * size :].reshape(size, size)
        self._tables = {kind: t for kind, t in zip("gur", tables, strict=True) if any(t.flat)}
        self._cumulant, self._moment = cache(self._new_cumulant), cache(self._new_moment)

    def _averaged(self, function: Expression, variable: Expression) -> Expression:
        actions = self._game.actions
        return sympy.Add(*(function.xreplace({variable: x}) for x in actions)) / len(actions)

    def _expectation(self, pattern: Pattern) -> Any:
        self._go_on()
        factors = [(kind, [node]) for node, marks in enumerate(pattern.marks) for kind in marks]
        factors += [("r", list(edge)) for edge in pattern.edges]
        operands = [part for kind, nodes in factors for part in (self._tables[kind], nodes)]
        # The last axis, of length 1, keeps numpy from looking inside the result.
        spare = len(pattern.marks)
        total = np.einsum(*operands, np.ones(1, object), [spare], [spare], optimize="greedy")[0]
        return total * sympy.QQ(1, len(self._game.actions) ** spare)

    def _count(self, pattern: Pattern, ways: Any) -> Combination:
        counts: Combination = defaultdict(lambda: self._ring.zero)
        for merged, times in connected_count(pattern).items():
            scale, quantity = as_sum(merged, self._game.notation, self._game.graph)
            weight = sympy.QQ(times * ways.numerator, ways.denominator)
            counts[quantity] += (self._players if scale == N else self._ring(scale)) * weight
        return counts

    def _overlaps(self, order: int) -> list[tuple[Pattern, Any, Combination]]:
        found = sorted(overlaps(order, "".join(self._tables)).items())
        means = ((pattern, ways, self._expectation(pattern)) for pattern, ways in found)
        return [
            (pattern, mean, self._count(pattern, ways)) for pattern, ways, mean in means if mean
        ]

    def table(self, order: int) -> Iterator[tuple[Pattern, Fraction, Expression, Expression]]:
        """Each overlap whose mean is not 0, with its ways, that mean, and its count."""
        ways = overlaps(order, "".join(self._tables))
        for pattern, mean, count in self._overlaps(order):
            yield pattern, ways[pattern], _written({sympy.Integer(1): mean}), _written(count)

    def _new_cumulant(self, order: int) -> Combination:
        if order == 1:
            edges = self._game.notation.of_graph("size", self._game.graph)
            return {edges: self._means[0], sympy.Integer(1): self._players * self._means[1]}
        total: Combination = defaultdict(lambda: self._ring.zero)
        for _, mean, count in self._overlaps(order):
            for quantity, coefficient in count.items():
                total[quantity] = total[quantity] + mean * coefficient
        return total

    def _new_moment(self, order: int) -> Combination:
        total: Combination = defaultdict(lambda: self._ring.zero, self._cumulant(order))
        for k in range(1, order):
            pairs = itertools.product(self._cumulant(k).items(), self._moment(order - k).items())
            for (first, x), (second, y) in pairs:
                self._go_on()
                total[first * second] = total[first * second] + x * y * math.comb(order - 1, k - 1)
        return total

    def cumulant(self, order: int) -> Expression:
        return _written(self._cumulant(order))

    def moment(self, order: int) -> Expression:
        return _written(self._moment(order))


def _written(combination: Combination) -> Expression:
    return collected((coefficient.as_expr(), x) for x, coefficient in combination.items())
