"""A set of profiles as the paths through a layered diagram, with one layer for each player.

Paths are counted, listed and optimised layer by layer, however many there are.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..factors import Integers, integer_type, magnitude
from ..views import decided
from .automata import REJECTED
from .enumeration import in_order

_NARROW = 8


@dataclass(frozen=True, eq=False)
class Diagram:
    order: list[int]
    layers: list[NDArray[Any]]
    """For each player in order, entry [node, action] is the next node, or REJECTED."""
    weights: list[Integers | None]
    """What each of those steps adds to the objective."""

    @cached_property
    def _counted(self) -> tuple[int, list[NDArray[np.bool_]]]:
        """The number of paths, and in each layer the steps that lie on one."""
        counts: Any = [1]
        useful, known = [], {}
        for layer in reversed(self.layers):
            if len(layer) > _NARROW or len(counts) > _NARROW:
                counts = np.array(counts, object) if isinstance(counts, list) else counts
                counts = counts.astype(integer_type(magnitude(counts) * layer.shape[1]), copy=False)
                onward = np.append(counts, 0).take(layer)
                useful.append(onward > 0)
                counts = reduce(np.add, onward.T)
                continue
            # A long chain has very many narrow layers, which lists pass sooner than arrays.
            counts = [*map(int, counts), 0]
            if (case := (id(layer), *map(bool, counts))) not in known:
                known[case] = np.array(case[1:])[layer], layer.tolist()
            useful.append(known[case][0])
            counts = [sum(map(counts.__getitem__, row)) for row in known[case][1]]
        return int(counts[0]), useful[::-1]

    @property
    def count(self) -> int:
        return self._counted[0]

    def first(self, limit: int) -> NDArray[Any]:
        """Up to `limit` of the profiles, one a row."""
        nodes, trail, known = np.zeros(min(limit, 1), np.int32), [], {}
        for layer, useful in zip(self.layers, self._counted[1], strict=True):
            if (case := (id(useful), nodes.tobytes())) not in known:
                parents, actions = (each[:limit] for each in np.nonzero(useful[nodes]))
                known[case] = (
                    layer[nodes[parents], actions],
                    parents.astype(np.int32),
                    actions.astype(np.int16),
                )
            nodes, *step = known[case]
            trail.append(step)
        profiles = np.zeros((len(self.order), len(nodes)), np.int16)
        rows: Any = np.arange(len(nodes))
        for player, (parents, actions) in zip(self.order[::-1], trail[::-1], strict=True):
            profiles[player], rows = actions[rows], parents[rows]
        return in_order(profiles)

    def best(self, sign: int, error: int) -> tuple[int, Diagram]:
        """The greatest objective, or the least for sign -1, and the paths that reach it."""
        bound = sum(magnitude(weights) for weights in self.weights if weights is not None)
        values: Integers = np.zeros(1, integer_type(bound))
        layers = []
        steps = zip(self.layers, self.weights, self._counted[1], strict=True)
        for layer, weights, useful in reversed(list(steps)):
            onward = np.append(values, 0)[layer] + (0 if weights is None else sign * weights)
            onward[~useful] = -bound
            values = onward.max(axis=1)
            shortfalls = decided((values[:, None] - onward) * useful, error)
            layers.append(np.where(useful & (shortfalls == 0), layer, REJECTED))
        return sign * int(values[0]), Diagram(self.order, layers[::-1], self.weights)
