"""The best of some labelled graphs, for a game that has to be built anew on each.

Such a game may tell its players apart or look past their neighbours, so no two graphs can stand
for each other. All are valued in floats, and those near the best again by their exact spectra.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...errors import TooLargeError
from ..games.factors import FactorSum, Indices
from ..learning.gibbs.exact import exact_law
from .edge_moves import Pair, Wiring
from .estimates import Value, law_cost
from .objectives import Objective
from .polynomial import joint_spectra

MAX_GRAPHS = 10**6
_MAX_PROFILES = 2**16
_NEAR_TIE, _NEAR_ZERO = 1e-7, 1e-10
"""Far above the relative and the absolute error of the exact methods' floats."""

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class LabelledPotential:
    actions: int
    on: Callable[[int, Indices], FactorSum]
    """From the number of nodes and the sorted edges."""


@dataclass(frozen=True)
class Choice:
    edges: tuple[Pair, ...]
    value: Value
    tried: int
    ties: int | None = None
    """How many choices are as good. None unless this one was shown to be the best."""


def best_listed(
    choices: Sequence[tuple[Pair, ...]],
    potential_with: Callable[[Sequence[Pair]], FactorSum],
    objective: Objective,
    progress: Progress,
) -> Choice:
    costs = []
    for edges in choices:
        costs.append(law_cost(exact_law(potential_with(edges)), objective))
        progress(len(costs), len(choices))
    ceiling = min(costs) * (1 + _NEAR_TIE) + _NEAR_ZERO
    near = [k for k, cost in enumerate(costs) if cost <= ceiling]
    best, ties = min(near, key=costs.__getitem__), 1
    if len(near) > 1:
        try:
            rows = objective.best(joint_spectra([potential_with(choices[k]) for k in near]))
            best, ties = near[rows[0]], len(rows)
        except TooLargeError:
            ties = None
    return Choice(choices[best], Value(costs[best]), len(costs), ties)


def seconds_needed(nodes: int, sizes: Sequence[int], potential: LabelledPotential) -> float:
    """Roughly how long `search_all` takes; infinite if it is out of reach."""
    profiles = potential.actions**nodes
    if profiles > _MAX_PROFILES:
        return math.inf
    graphs = sum(math.comb(math.comb(nodes, 2), edges) for edges in sizes)
    return graphs * (2e-3 + 1e-7 * profiles) if graphs <= MAX_GRAPHS else math.inf


def search_all(
    nodes: int,
    sizes: Sequence[int],
    potential: LabelledPotential,
    objective: Objective,
    progress: Progress,
) -> Choice:
    """The best connected graph with any of these numbers of edges."""
    pairs = list(combinations(range(nodes), 2))
    graphs = [g for m in sizes for g in combinations(pairs, m) if Wiring(nodes, g).connected()]

    def potential_with(edges: Sequence[Pair]) -> FactorSum:
        return potential.on(nodes, np.array(edges, np.int64).reshape(-1, 2))

    return best_listed(graphs, potential_with, objective, progress)
