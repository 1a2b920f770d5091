"""The best few edges to add to a network.

Where the choices are few, every one is tried. Otherwise edges are added one at a time, and each is
then exchanged for a better one if there is any. An edge with table T multiplies 1/p by the mean of
exp(β·(T − T at the optimum)). Taking its two ends as independent makes that cheap for all pairs at
once, and so picks the few that are worth an exact value.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from ...errors import TooLargeError
from ..games.factors import MAX_ENTRIES, FactorSum, Indices, Integers
from ..graphs.listing.graph6 import from_graph6
from ..learning.gibbs.law import scaled
from .complete import batch_leaders, best_of
from .edge_moves import Pair
from .estimates import Value, affordable_law, deciding_beta, outlook, spectrum_value, value
from .labelled import Choice, Progress, best_listed
from .objectives import Objective
from .spectra import EdgePotential, Spectra

_BATCH = 4096
_MAX_COUNTED_NODES = 24
_COUNTED_PROFILES = 1 << 31
_VALUED_CHOICES = 1500
_FORCED = 1000
"""How many times longer a search may be when it is asked to be complete."""
_EXACT_VALUES = 400
_LEAST_LOG = -300.0
_TIE_BREAK = 1e-13


@dataclass(frozen=True, eq=False)
class Extension:
    """The problem: `count` more edges for the graph with this adjacency matrix."""

    joined: NDArray[np.uint8]
    count: int
    potential_with: Callable[[Sequence[Pair]], FactorSum]
    objective: Objective
    before: Value

    @cached_property
    def missing(self) -> Indices:
        return np.argwhere(np.triu(self.joined == 0, 1))

    @cached_property
    def choices(self) -> int:
        return math.comb(len(self.missing), self.count)

    def each_choice(self) -> Iterator[tuple[Pair, ...]]:
        return combinations([(i, j) for i, j in self.missing.tolist()], self.count)

    def at_random(self, rng: random.Random) -> list[Pair]:
        rows = rng.sample(range(len(self.missing)), self.count)
        return [(i, j) for i, j in self.missing[rows].tolist()]


def choose(
    problem: Extension,
    same_on_every_edge: EdgePotential | None,
    *,
    complete: bool | None,
    seed: int,
    progress: Progress,
) -> Choice:
    """Try every choice if told to or, when `complete` is None, if that takes seconds."""
    start = problem.potential_with(())
    effort = _FORCED if complete else 1
    if complete is not False:
        nodes = len(problem.joined)
        if same_on_every_edge and nodes <= _MAX_COUNTED_NODES:
            cost = same_on_every_edge.counting_cost(nodes, int(problem.joined.sum()) // 2)
            if cost <= MAX_ENTRIES and problem.choices * cost <= effort * _COUNTED_PROFILES:
                return _count_every_choice(problem, same_on_every_edge, progress)
        quick = affordable_law(start, often=not complete)
        if quick and problem.choices <= effort * _VALUED_CHOICES * min(1, 50 / nodes):
            choices = list(problem.each_choice())
            return best_listed(choices, problem.potential_with, problem.objective, progress)
    if complete:
        raise TooLargeError(
            "There are too many ways to add these edges for each to be valued exactly. "
            "Leave out `complete` for a good choice that is not shown to be the best."
        )
    return _add_greedily(problem, start, seed, progress)


def _count_every_choice(problem: Extension, potential: EdgePotential, progress: Progress) -> Choice:
    """For few players and a game that is the same on every edge: all choices, in batches."""
    choices, leaders, done = problem.each_choice(), [], 0
    while batch := list(islice(choices, _BATCH)):
        graphs = np.repeat(problem.joined[None], len(batch), axis=0)
        pairs, rows = np.array(batch), np.arange(len(batch))[:, None, None]
        graphs[rows, pairs, pairs[..., ::-1]] = 1
        leaders += batch_leaders(graphs, potential, problem.objective)
        leaders = [best_of(leaders, problem.objective, potential.denominator)]
        progress(done := done + len(batch), problem.choices)
    (best,) = leaders
    edges = from_graph6(best.graph6)[1].tolist()
    added = tuple((i, j) for i, j in edges if not problem.joined[i, j])
    worth = spectrum_value(Spectra.of([best.spectrum], potential.denominator), problem.objective)
    return Choice(added, worth, done, best.ties)


def _add_greedily(problem: Extension, start: FactorSum, seed: int, progress: Progress) -> Choice:
    beta = deciding_beta(start, problem.objective, problem.before.cost)
    guide = _Guide(problem, start, beta, seed)
    shortlist = _EXACT_VALUES // (2 * problem.count) if affordable_law(start, often=True) else 0
    costs: dict[frozenset[Pair], float] = {}

    def cost(added: list[Pair]) -> float:
        if (key := frozenset(added)) not in costs:
            law = affordable_law(problem.potential_with(added), often=True)
            costs[key] = law.log_mass(beta) if law else math.inf
        return costs[key]

    added: list[Pair] = []
    steps = problem.count * (2 if shortlist > 1 and problem.count > 1 else 1)
    for step in range(steps):
        held = [added.pop(0)] if step >= problem.count else []
        options = held + guide.promising(added, max(shortlist, 1))
        added.append(min(options, key=lambda e: cost([*added, e])) if shortlist > 1 else options[0])
        progress(step + 1, steps)
    worth = value(problem.potential_with(added), problem.objective, seed)
    return Choice(tuple(sorted(added)), worth, max(len(costs), 1))


class _Guide:
    """Guesses which missing edges would help most."""

    def __init__(self, problem: Extension, start: FactorSum, beta: Fraction, seed: int) -> None:
        self._joined = problem.joined
        self._optimum, self._marginals = outlook(start, beta, seed)
        i, j = problem.missing[0].tolist()
        table = _edge_table(start, problem.potential_with([(i, j)]), self._optimum, (i, j))
        self._logs = scaled(table - table.max(), beta / start.denominator).clip(_LEAST_LOG)

    def promising(self, added: list[Pair], count: int) -> list[Pair]:
        weights, marginals, joined = np.exp(self._logs), self._marginals.copy(), self._joined.copy()
        for i, j in added:
            joined[i, j] = joined[j, i] = 1
            pair = marginals[[i, j]] * (marginals[[j, i]] @ weights)
            marginals[[i, j]] = pair / pair.sum(axis=1, keepdims=True)
        rows, columns = np.nonzero(np.triu(joined == 0, 1))
        guess = np.log((marginals @ weights @ marginals.T)[rows, columns])
        guess -= self._logs[self._optimum[rows], self._optimum[columns]]
        degrees = joined.sum(axis=1)
        guess += _TIE_BREAK * (degrees[rows] + degrees[columns])
        best = np.argpartition(guess, min(count, len(guess)) - 1)[:count]
        return list(zip(rows[best].tolist(), columns[best].tolist(), strict=True))


def _edge_table(before: FactorSum, after: FactorSum, optimum: Indices, pair: Pair) -> Integers:
    """What one new edge adds, by its ends' actions, in numerators of the potential before it."""
    actions = int(before.sizes[0])
    profiles = np.tile(optimum, (actions, actions, 1))
    profiles[..., pair[0]], profiles[..., pair[1]] = np.indices((actions, actions))
    rescaled = after.at(profiles).astype(object) * before.denominator // after.denominator
    return rescaled - before.at(profiles)
