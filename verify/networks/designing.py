"""The network on which log-linear learning does best, and the best edges to add to one."""

import math
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from ...errors import InputError, TooLargeError, suggestion
from ...files import StrPath
from ...numeric.design import complete
from ...numeric.design.objectives import Objective, Success, Threshold
from ...numeric.design.rewiring import MAX_NODES, Pair
from ...numeric.design.spectra import EdgePotential, Spectra
from ...numeric.design.valuing import Value, spectrum_value, value
from ...numeric.games.factors import FactorSum
from ...numeric.listing import unlabelled
from ...numeric.listing.counting import count
from ...numeric.listing.graph6 import from_graph6
from ...numeric.listing.running import Spread
from ...numeric.listing.shards import NO_GENG, find_geng
from ...numeric.network import Network, counted
from ..analysis.game import network_for
from ..analysis.learning_inputs import read_beta, read_chance, read_count
from ..analysis.payoff import Definition, Parameters, Payoff
from .games import edge_potential, potential_of
from .outcomes import Design, Score

METHODS = ("auto", "complete", "local")
_AUTO_SECONDS = 30
_MAX_YEARS = 100
_YEAR = 365 * 86_400

Number = float | Fraction | str
Progress = Callable[[int, int], None]


def design(
    nodes: int,
    edges: int,
    definition: Definition = None,
    *,
    beta: Number | None = None,
    delta: Number | None = None,
    parameters: Parameters | None = None,
    at_most: bool = False,
    method: str = "auto",
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    checkpoint: StrPath | None = None,
    progress: Progress | None = None,
) -> Design:
    """The connected graph with the highest success probability at `beta`, or lowest β_min(`delta`).

    definition, parameters: as `game` takes them. The payoff is a sum over neighbours, the same for
        all players, with an exact potential.
    at_most: allow fewer edges too.
    method: "complete" tries every graph, and "local" searches from `seed`. "auto" is complete if
        that takes under about half a minute, or if there is a scheduler or a checkpoint.

    >>> best = design(9, 18, beta=0.5, parameters={"theta": 4})
    >>> best.optimal, best.regular, round(best.p_optimum, 12)
    (True, False, 0.025646783358)
    """
    objective, seed = _objective(beta, delta), read_count(seed, "seed", 0)
    nodes = _within_limit(read_count(nodes, "nodes", 1))
    sizes = _sizes(nodes, read_count(edges, "edges", 0), at_most)
    spread = Spread(workers=workers, scheduler=scheduler, checkpoint=checkpoint, progress=progress)
    potential = edge_potential(nodes, definition, parameters)
    if obstacle := _why_not_complete(nodes, sizes, potential, _asks_complete(method, spread)):
        ends = sorted({sizes[0], sizes[-1]})
        found = [_local(nodes, m, potential, objective, seed, progress, obstacle) for m in ends]
        best = min(reversed(found), key=lambda entry: entry.score.cost)
        if len(ends) > 1:
            scope = f"{best.scope}; only {ends[0]} and {ends[1]} edges were tried"
            best = replace(best, scope=scope, bound=None, by_edges=tuple(found))
    else:
        best = _complete(nodes, sizes, potential, objective, spread)
    return _reaching(best)


def best_edges(
    graph: Any,
    count: int,
    definition: Definition = None,
    *,
    beta: Number | None = None,
    delta: Number | None = None,
    parameters: Parameters | None = None,
    ignore_weights: bool = False,
    method: str = "auto",
    seed: int = 0,
    progress: Progress | None = None,
) -> Design:
    """The `count` new edges, each of weight 1, that do most for learning on this graph.

    The game may be any with an exact potential. The other arguments are as in `design`.

    >>> best_edges("path:6", 1, beta=1, parameters={"theta": 2}).added
    ((0, 5),)
    """
    from ...numeric.design.adding import Extension, choose

    objective, seed = _objective(beta, delta), read_count(seed, "seed", 0)
    count, parameters = read_count(count, "the number of edges to add", 1), parameters or {}
    payoff = Payoff.of(definition, parameters)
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
        problem, alike, complete=_asks_complete(method), seed=seed, progress=progress or _silent
    )
    by_chance = value(potential_with(problem.at_random(random.Random(seed))), objective, seed)
    if choice.ties:
        scope = f"all {counted(choice.tried, 'choice')} compared{_ties(choice.ties)}"
    else:
        scope = f"a search that valued {counted(choice.tried, 'choice')}, without settling the best"
    best = Design(
        network=_extended(network, choice.added),
        objective=objective,
        score=Score.of(choice.value, objective),
        optimal=choice.ties is not None,
        scope=scope,
        searched=choice.tried,
        ties=choice.ties,
        baseline=Score.of(by_chance, objective),
        before=Score.of(before, objective),
        added=tuple((network.labels[i], network.labels[j]) for i, j in choice.added),
    )
    return _reaching(best)


def _complete(
    nodes: int, sizes: range, potential: EdgePotential, objective: Objective, spread: Spread
) -> Design:
    def designed(best: complete.Best, among: range) -> Design:
        searched = sum(count(nodes, edges, connected=True) for edges in among)
        worth = spectrum_value(Spectra.of([best.spectrum], potential.denominator), objective)
        budget = f"{'at most ' * (len(among) > 1)}{counted(among[-1], 'edge')}"
        return Design(
            network=Network(range(nodes), from_graph6(best.graph6)[1]),
            objective=objective,
            score=Score.of(worth, objective),
            optimal=True,
            scope=f"a complete search of the {counted(searched, 'connected graph')} with "
            f"{counted(nodes, 'node')} and {budget}, up to isomorphism{_ties(best.ties)}",
            searched=searched,
            ties=best.ties,
        )

    found = complete.search_all(nodes, sizes, potential, objective, spread)
    overall = designed(complete.best_of(found, objective, potential.denominator), sizes)
    each = (designed(best, range(m, m + 1)) for best, m in zip(found, sizes, strict=True))
    return replace(overall, by_edges=tuple(each)) if len(sizes) > 1 else overall


def _local(
    nodes: int,
    edges: int,
    potential: EdgePotential,
    objective: Objective,
    seed: int,
    progress: Progress | None,
    obstacle: str,
) -> Design:
    from ...numeric.design.bounds import least_cost
    from ...numeric.design.local import search_locally

    found = search_locally(
        nodes, edges, potential, objective, seed=seed, progress=progress or _silent
    )
    bound = least_cost(potential, nodes, edges, objective, found.value.cost)
    return Design(
        network=Network(range(nodes), found.edges),
        objective=objective,
        score=Score.of(found.value, objective, bound),
        optimal=False,
        scope=f"the best of {found.tried:,} graphs in a local search with seed {seed}. {obstacle}",
        searched=found.tried,
        bound=Score.of(Value(bound), objective) if bound else None,
        baseline=Score.of(found.baseline, objective, bound),
    )


def _asks_complete(method: str, spread: Spread | None = None) -> bool | None:
    """None leaves it to the size of the search."""
    if method not in METHODS:
        raise InputError(f"`{method}` is not a method. {suggestion(str(method), METHODS)}")
    shared = spread is not None and (spread.scheduler, spread.checkpoint) != (None, None)
    if shared and method == "local":
        raise InputError("A scheduler or a checkpoint is for a complete search, not a local one.")
    return None if method == "auto" and not shared else method != "local"


def _why_not_complete(
    nodes: int, sizes: range, potential: EdgePotential, asked: bool | None
) -> str | None:
    if asked is False:
        return "No complete search was asked for"
    seconds = complete.seconds_needed(nodes, sizes, potential)
    if seconds > _MAX_YEARS * _YEAR:
        if asked:
            raise TooLargeError(
                f"A complete search on {nodes} nodes is out of reach: it takes at most 16 nodes, "
                f"2^26 profiles and {_MAX_YEARS} years of one core. Use the local search."
            )
        return "A complete search is out of reach"
    if not asked and seconds > _AUTO_SECONDS:
        minutes = math.ceil(seconds / 60)
        return f"The method `complete` would take roughly {counted(minutes, 'core-minute')}"
    if not asked and nodes > unlabelled.MAX_NODES and not find_geng():
        return NO_GENG.removesuffix(".")
    return None


def _reaching(best: Design) -> Design:
    if isinstance(best.objective, Threshold) and best.beta_min is None:
        reason = (
            "Every candidate has too many maximisers of the potential"
            if best.optimal
            else "The search found no candidate, and no beta, that is good enough"
        )
        raise InputError(
            f"{reason} for one maximiser to reach the probability {1 - best.objective.delta}. "
            "Raise delta, or design for a beta."
        )
    return best


def _ties(ties: int) -> str:
    return f"; {ties:,} tie for the best" if ties > 1 else ""


def _silent(done: int, total: int) -> None:
    pass


def _objective(beta: Number | None, delta: Number | None) -> Objective:
    if (beta is None) == (delta is None):
        raise InputError(
            "Give either beta, for the highest success probability there, or delta, for the lowest "
            "beta at which that probability reaches 1 - delta."
        )
    return Success(read_beta(beta)) if delta is None else Threshold(read_chance(delta, "delta"))


def _within_limit(nodes: int) -> int:
    if nodes > MAX_NODES:
        raise TooLargeError(
            f"Networks are designed with at most {MAX_NODES:,} nodes, not {nodes:,}."
        )
    return nodes


def _sizes(nodes: int, edges: int, at_most: bool) -> range:
    fewest, most = nodes - 1, math.comb(nodes, 2)
    if edges < fewest or (edges > most and not at_most):
        raise InputError(
            f"A connected graph with {counted(nodes, 'node')} has from {fewest:,} to {most:,} "
            f"edges, not {edges:,}."
        )
    return range(fewest if at_most else edges, min(edges, most) + 1)


def _adjacency(network: Network, room: int) -> Any:
    if network.directed:
        raise InputError("Edges are added to undirected graphs. Read this one with --undirected.")
    missing = math.comb(_within_limit(network.nodes), 2) - network.size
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
