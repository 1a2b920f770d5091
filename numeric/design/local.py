"""A seeded search for a good connected graph, where there are too many to list.

Graphs of several shapes are valued. Where exact values are quick, the best two are then rewired
for as long as that helps. Effort is counted in steps and never in seconds, so a seed fixes the
answer.
"""

import math
import random
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

import numpy as np

from ..games.factors import Indices
from ..graphs.listing.graph6 import from_graph6
from .complete import batch_leaders, best_of
from .edge_moves import Move, Wiring
from .estimates import Value, affordable_law, deciding_beta, guess, value
from .labelled import LabelledPotential, Progress
from .objectives import Objective, Success
from .shapes import random_connected, starting_shapes
from .spectra import EdgePotential

_FINALISTS = 2
_BATCH = 64
_PATIENCE = 12
_COUNTED_PROFILES = 1 << 32
_MAX_ROUNDS = 80
_LAW_STEPS, _LABELLED_STEPS = 120, 2000

Potential = EdgePotential | LabelledPotential


@dataclass(frozen=True)
class Found:
    edges: Indices
    value: Value
    tried: int
    baseline: Value
    """That of a graph chosen at random."""


def search_locally(
    nodes: int,
    edges: int,
    potential: Potential,
    objective: Objective,
    *,
    seed: int,
    progress: Progress,
) -> Found:
    rng = random.Random(seed)

    def valued(wiring: Wiring) -> tuple[Value, Indices]:
        array = wiring.array()
        return guess(potential.on(nodes, array), objective, rng.getrandbits(32)), array

    shapes = list(starting_shapes(nodes, edges, potential.actions, rng))
    shapes.append(random_connected(nodes, edges, rng))
    entries = []
    for shape in shapes:
        entries.append(valued(shape))
        progress(len(entries), len(shapes) + _FINALISTS)
    (baseline, array), tried = entries[-1], len(shapes)
    if baseline.noise is not None:
        baseline = value(potential.on(nodes, array), objective, seed, rough=True)
    for start, array in sorted(entries, key=lambda entry: entry[0].cost)[:_FINALISTS]:
        if start.noise is not None or edges < 2:
            break
        wiring = Wiring(nodes, map(tuple, array.tolist()))
        beta = deciding_beta(potential.on(nodes, array), objective, start.cost)
        if steps := _climb(wiring, potential, beta, rng):
            tried += steps
            entries.append(valued(wiring))
        progress(len(entries), len(shapes) + _FINALISTS)
    # The shapes come in order of promise, and a lucky estimate must not displace an earlier one.
    best, array = entries[0]
    for rival, its_edges in entries[1:]:
        if rival.clearly_below(best):
            best, array = rival, its_edges
    if best.noise is not None:  # The least of several guesses is too low on average.
        best = value(potential.on(nodes, array), objective, rng.getrandbits(32))
    return Found(array, best, tried, baseline)


def _neighbour(wiring: Wiring, rng: random.Random) -> tuple[Move, Indices] | None:
    """A move that keeps the graph connected, and the edges after it. It is not made."""
    if (move := wiring.propose(rng, keep_degrees=rng.random() < 0.6)) is None:
        return None
    undo = wiring.apply(move)
    found = (move, wiring.array()) if wiring.still_connected(undo) else None
    wiring.apply(undo)
    return found


def _climb(wiring: Wiring, potential: Potential, beta: Fraction, rng: random.Random) -> int:
    """Rewire towards a higher success probability at β, and say how many graphs were tried."""
    if isinstance(potential, LabelledPotential):
        # The shapes take no account of who is who, so more is left to the rewiring.
        return _climb_by_law(wiring, potential, beta, rng, _LABELLED_STEPS)
    nodes = len(wiring.neighbours)
    cost = potential.counting_cost(nodes, len(wiring.edges))
    rounds = min(_MAX_ROUNDS, _COUNTED_PROFILES // (_BATCH * cost))
    if rounds < _PATIENCE:
        return _climb_by_law(wiring, potential, beta, rng, _LAW_STEPS)
    leader, stale, tried = None, 0, 0
    for _ in range(rounds):
        drawn = (_neighbour(wiring, rng) for _ in range(20 * _BATCH))
        moves = [*islice(filter(None, drawn), _BATCH - 1), ([], wiring.array())]
        graphs = np.zeros((len(moves), nodes, nodes), np.uint8)
        for graph, (_, edges) in zip(graphs, moves, strict=True):
            graph[edges, edges[:, ::-1]] = 1
        leaders = list(batch_leaders(graphs, potential, Success(beta)))
        best = best_of(leaders, Success(beta), potential.denominator)
        chosen = from_graph6(best.graph6)[1]
        wiring.apply(next(move for move, edges in moves if np.array_equal(edges, chosen)))
        tried += len(moves) - 1
        leader, stale = best.spectrum, stale + 1 if best.spectrum == leader else 0
        if stale == _PATIENCE:
            break
    return tried


def _climb_by_law(
    wiring: Wiring, potential: Potential, beta: Fraction, rng: random.Random, steps: int
) -> int:
    def cost(edges: Indices) -> float:
        law = affordable_law(potential.on(len(wiring.neighbours), edges), often=True)
        return law.log_mass(beta) if law else math.inf

    if (least := cost(wiring.array())) == math.inf:
        return 0
    moves = filter(None, (_neighbour(wiring, rng) for _ in range(steps)))
    tried = 0
    for move, edges in moves:
        tried += 1
        if (after := cost(edges)) < least:
            least = after
            wiring.apply(move)
    return tried
