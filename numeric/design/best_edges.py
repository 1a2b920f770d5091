"""The edges that do most for log-linear learning on a given network."""

import math
import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arguments import whole
from ...errors import InputError
from ..games.factors import FactorSum
from ..games.payoff import Definition, Parameters, Payoff
from ..games.sources import network_for
from ..graphs.network import Network, counted
from ..learning.betas import several_betas
from .edge_moves import Pair
from .edge_search import Extension, choose
from .estimates import value
from .games import edge_potential, potential_of
from .labelled import Progress
from .outcomes import Design, Score
from .questions import (
    Number,
    asks_complete,
    reaching,
    read_game,
    read_objective,
    silent,
    ties_text,
    within_limit,
)


@several_betas
def best_edges(
    graph: Any,
    count: int,
    game: Definition = None,
    *,
    beta: Number | None = None,
    delta: Number | None = None,
    parameters: Parameters | None = None,
    actions: Any = None,
    ignore_weights: bool = False,
    method: str = "auto",
    seed: int = 0,
    progress: Progress | None = None,
    definition: Definition = None,
) -> Design:
    """The `count` new edges, each of weight 1, that do most for learning on this graph.

    The game may be any with an exact potential. The other arguments are as in `design`.

    >>> best_edges("path:6", 1, beta=1, parameters={"theta": 2}).added
    ((0, 5),)
    """
    objective, seed = read_objective(beta, delta), whole("seed", seed, 0)
    count, parameters = whole("the number of edges to add", count, 1), parameters or {}
    payoff = Payoff.of(read_game(game, definition, parameters, actions), parameters)
    network = network_for(payoff, graph, None, ignore_weights)
    joined = _adjacency(network, count)
    alike = None
    if not network.weighted:
        with suppress(InputError):  # Any other game is built anew for each choice.
            alike = edge_potential(network.nodes, payoff.file, parameters)

    def potential_with(added: Sequence[Pair]) -> FactorSum:
        extended = _extended(network, added)
        if alike:
            return alike.on(network.nodes, extended.edges)
        return potential_of(payoff.on(extended, parameters))

    before = value(potential_with(()), objective, seed)
    problem = Extension(joined, count, potential_with, objective, before)
    choice = choose(
        problem, alike, complete=asks_complete(method), seed=seed, progress=progress or silent
    )
    by_chance = value(potential_with(problem.at_random(random.Random(seed))), objective, seed)
    if choice.ties:
        scope = f"all {counted(choice.tried, 'choice')} compared{ties_text(choice.ties)}"
    else:
        scope = f"a search that valued {counted(choice.tried, 'choice')}, without settling the best"
    best = Design(
        network=_extended(network, choice.edges),
        objective=objective,
        score=Score.of(choice.value, objective),
        optimal=choice.ties is not None,
        scope=scope,
        searched=choice.tried,
        ties=choice.ties,
        baseline=Score.of(by_chance, objective),
        before=Score.of(before, objective),
        added=tuple((network.labels[i], network.labels[j]) for i, j in choice.edges),
    )
    return reaching(best)


def _adjacency(network: Network, room: int) -> NDArray[np.uint8]:
    if network.directed:
        raise InputError("Edges are added to undirected graphs. Read this one with --undirected.")
    missing = math.comb(within_limit(network.nodes), 2) - network.size
    if room > missing:
        raise InputError(
            f"The graph lacks {counted(missing, 'edge')}, so {room:,} cannot be added."
        )
    joined = np.zeros((network.nodes, network.nodes), np.uint8)
    joined[network.edges, network.edges[:, ::-1]] = 1
    return joined


def _extended(network: Network, added: Sequence[Pair]) -> Network:
    edges = np.concatenate([network.edges, np.array(added, np.int64).reshape(-1, 2)])
    order = np.lexsort(edges.T[::-1])
    weights = network.numerators
    if weights is not None:
        weights = np.array([*weights.tolist(), *[network.denominator] * len(added)], object)[order]
    return replace(network, edges=edges[order], numerators=weights)
