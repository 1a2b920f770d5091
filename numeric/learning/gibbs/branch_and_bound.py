"""The profiles near the maximum of a dense pairwise potential, by branch and bound.

Players are fixed one by one. A partial profile is its exact value so far, and the field h that it
exerts on the players who are left. Equal ones are merged, so graphs with many alike players, such
as complete ones, stay cheap. A partial profile is dropped once it cannot end near the maximum.

The bound: write the remaining actions as points y_i of a regular simplex, so that they add
h.y + y.Jy/2. For any diagonal D with D - J positive definite, that is at most
y.Dy/2 + h.(D - J)^-1 h/2, and y.Dy is the same at all profiles. Bounds are floats with a margin,
and only prune. Values are exact.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ...games.factors import Indices, Integers, magnitude
from .law import Floats, OverBudgetError, scaled
from .pairwise import Pairwise

_MARGIN = 1e-9
_SHIFTS = 2.0 ** np.r_[-22:-6:2, -6:3]
"""How far past the largest eigenvalue of J, in units of the players' strengths, D is tried."""
_BEAM = 64
_BATCH_ENTRIES = 2**19
_LONG_INTEGER_COST = 10


class _Partial(NamedTuple):
    values: Integers
    """Shape (S,)."""
    fields: Integers
    """Shape (S, players left, q)."""
    counts: Floats
    examples: Indices
    """Shape (S, N): one of the partial profiles that were merged."""

    def take(self, rows: Indices | slice) -> _Partial:
        return _Partial._make(part[rows] for part in self)


@dataclass(frozen=True)
class _Bound:
    projection: Floats
    inverses: Floats
    constants: Floats
    pair_maxima: float

    def of(self, fields: Floats) -> Floats:
        flat = fields.reshape(len(fields), -1)
        spectral = (self.inverses @ (self.projection @ flat.T) ** 2 + self.constants).min(axis=0)
        spectral += flat.sum(axis=1) / fields.shape[2]
        best = np.maximum.reduce([fields[:, :, action] for action in range(fields.shape[2])])
        return np.minimum(spectral, best.sum(axis=1) + self.pair_maxima)


def _bound(own: Floats, matrix: Floats) -> _Bound:
    size = own.shape[1]
    simplex = np.linalg.svd(np.ones((1, size)))[2][1:]
    strength = np.abs(matrix).max(axis=(1, 3), initial=0).sum(axis=1) + np.ptp(own, axis=1) + 1e-6
    axes = np.kron(np.diag(strength**-0.5), simplex)
    values, vectors = np.linalg.eigh(axes @ matrix.reshape(own.size, own.size) @ axes.T)
    levels = values.max(initial=0) + _SHIFTS[:, None]
    constants = levels * strength.sum() * (1 - 1 / size) / 2
    pair_maxima = matrix.max(axis=(1, 3), initial=0).sum() / 2
    return _Bound(vectors.T @ axes, 0.5 / (levels - values), constants, pair_maxima)


class Branching:
    def __init__(self, pairwise: Pairwise) -> None:
        own, matrix = pairwise.own, pairwise.matrix()
        self._unit = Fraction(1, max(magnitude(own), magnitude(matrix), 1))
        approximate = scaled(matrix, self._unit)
        self._order = _strongest_first(np.abs(approximate).max(axis=(1, 3)))
        self._own, self._matrix = own[self._order], matrix[self._order][:, :, self._order]
        own, matrix = scaled(self._own, self._unit), scaled(self._matrix, self._unit)
        self._bounds = [_bound(own[d:], matrix[d:, :, d:]) for d in range(1, len(own) + 1)]
        self._hash = np.random.default_rng(0).integers(2**63, size=own.size + 1)
        self._margin = _MARGIN * (np.abs(own).sum() + np.abs(matrix).sum())

    def maximum(self, budget: float) -> tuple[int, Indices, float]:
        """The exact maximum, one maximiser, and how many there are."""
        beam = self._root()
        for depth in range(len(self._own)):
            beam, reach = self._extend(beam, depth)
            beam = beam.take(np.argsort(-reach)[:_BEAM])
        best, example, count = int(beam.values.max()), beam.examples[0], 0.0

        def record(ends: _Partial) -> Floats:
            nonlocal best, example, count
            if (top := int(ends.values.max())) > best:
                best, count = top, 0.0
            if top == best:
                example = ends.examples[ends.values.argmax()]
                count += ends.counts[ends.values == top].sum()
            return ends.counts

        self._search(float(best * self._unit), record, budget)
        return best, example[np.argsort(self._order)].astype(np.int64), count

    def weigh(self, best: int, rate: Fraction, cut: float, budget: float) -> tuple[float, Floats]:
        """The mass of profiles that are not maximisers, and the mass with each player's actions.

        Profiles that weigh less than exp(-cut) may be left out.
        """
        masses = []

        def record(ends: _Partial) -> Floats:
            weights = np.exp(scaled(ends.values - best, rate))
            masses.append((ends.counts * weights)[ends.values != best].sum())
            return weights

        window = min(Fraction(cut) / rate * self._unit, self._matrix.size)
        marginals = self._search(float(best * self._unit - window), record, budget)
        return math.fsum(masses), marginals[np.argsort(self._order)]

    def _root(self) -> _Partial:
        example = np.zeros((1, len(self._own)), np.min_scalar_type(self._own.shape[1]))
        return _Partial(np.zeros(1, self._own.dtype), self._own[None], np.ones(1), example)

    def _extend(self, parents: _Partial, depth: int) -> tuple[_Partial, Floats]:
        """Each parent with each action of the next player, and the most that each can reach."""
        count, left, size = parents.fields.shape
        values = (parents.values[:, None] + parents.fields[:, 0]).ravel()
        fields = parents.fields[:, None, 1:] + self._matrix[depth, :, depth + 1 :]
        fields = fields.reshape(count * size, left - 1, size)
        examples = np.repeat(parents.examples, size, axis=0)
        examples[:, depth] = np.tile(np.arange(size), count)
        reach = scaled(values, self._unit) + self._bounds[depth].of(scaled(fields, self._unit))
        return _Partial(values, fields, np.repeat(parents.counts, size), examples), reach

    def _search(self, floor: float, record: Callable[[_Partial], Floats], budget: float) -> Floats:
        """Gives `record` all profiles above `floor`. It returns their weights, for marginals."""
        marginals = np.zeros(self._own.shape)
        size = self._own.shape[1]
        price = _LONG_INTEGER_COST if self._own.dtype == object else 1

        def visit(parents: _Partial, depth: int) -> Floats:
            """The weight of the endings of each parent."""
            nonlocal budget
            if depth == len(self._own):
                return record(parents)
            if (budget := budget - price * size * parents.fields.size) < 0:
                raise OverBudgetError
            children, reach = self._extend(parents, depth)
            endings = np.zeros(len(reach))
            if len(kept := np.flatnonzero(reach >= floor - self._margin)):
                children, groups = self._merged(children.take(kept))
                batch = max(1, _BATCH_ENTRIES // (size * parents.fields[0].size))
                starts = range(0, len(children.values), batch)
                parts = [visit(children.take(slice(s, s + batch)), depth + 1) for s in starts]
                endings[kept] = np.concatenate(parts)[groups]
            endings = endings.reshape(-1, size)
            marginals[depth] += parents.counts @ endings
            return endings.sum(axis=1)

        visit(self._root(), 0)
        return marginals

    def _merged(self, partial: _Partial) -> tuple[_Partial, Indices]:
        """Equal partial profiles as one, and where each has gone."""
        rows = np.column_stack([partial.values, partial.fields.reshape(len(partial.values), -1)])
        digest = (rows % 2**61).astype(np.int64) if rows.dtype == object else rows
        keys = digest @ self._hash[: rows.shape[1]]
        order = np.argsort(keys)
        alike = np.flatnonzero(np.diff(keys[order]) == 0)
        first = np.ones(len(order), bool)
        first[alike + 1] = (rows[order[alike]] != rows[order[alike + 1]]).any(axis=1)
        groups = np.empty_like(order)
        groups[order] = np.cumsum(first) - 1
        counts = np.bincount(groups, partial.counts)
        return partial.take(order[first])._replace(counts=counts), groups


def _strongest_first(strengths: Floats) -> Indices:
    """Each next player is the one most strongly tied to those before."""
    pull, order = strengths.sum(axis=1) / (2 * len(strengths)), []
    for _ in strengths:
        order.append(int(pull.argmax()))
        pull += strengths[order[-1]]
        pull[order[-1]] = -np.inf
    return np.array(order)
