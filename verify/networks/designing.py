"""The network on which log-linear learning does best."""

import math
from dataclasses import replace

from ...errors import InputError, TooLargeError
from ...files import StrPath
from ...numeric.design import complete
from ...numeric.design.objectives import Objective
from ...numeric.design.rewiring import MAX_EDGES
from ...numeric.design.spectra import EdgePotential, Spectra
from ...numeric.design.valuing import Value, spectrum_value
from ...numeric.listing import unlabelled
from ...numeric.listing.counting import count
from ...numeric.listing.graph6 import from_graph6
from ...numeric.listing.running import Spread
from ...numeric.listing.shards import NO_GENG, find_geng
from ...numeric.network import Network, counted
from ..analysis.learning_inputs import read_count
from ..analysis.payoff import Definition, Parameters
from .games import edge_potential
from .outcomes import Design, Score
from .questions import (
    Number,
    Progress,
    asks_complete,
    reaching,
    read_objective,
    silent,
    ties_text,
    within_limit,
)

_AUTO_SECONDS = 30
_MAX_YEARS = 100
_YEAR = 365 * 86_400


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
    objective, seed = read_objective(beta, delta), read_count(seed, "seed", 0)
    nodes = within_limit(read_count(nodes, "nodes", 1))
    sizes = _sizes(nodes, read_count(edges, "edges", 0), at_most)
    spread = Spread(workers=workers, scheduler=scheduler, checkpoint=checkpoint, progress=progress)
    potential = edge_potential(nodes, definition, parameters)
    if obstacle := _why_not_complete(nodes, sizes, potential, asks_complete(method, spread)):
        ends = sorted({sizes[0], sizes[-1]})
        found = [_local(nodes, m, potential, objective, seed, progress, obstacle) for m in ends]
        best = min(reversed(found), key=lambda entry: entry.score.cost)
        if len(ends) > 1:
            scope = f"{best.scope}; only {ends[0]} and {ends[1]} edges were tried"
            best = replace(best, scope=scope, bound=None, by_edges=tuple(found))
    else:
        best = _complete(nodes, sizes, potential, objective, spread)
    return reaching(best)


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
            f"{counted(nodes, 'node')} and {budget}, up to isomorphism{ties_text(best.ties)}",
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
        nodes, edges, potential, objective, seed=seed, progress=progress or silent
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


def _sizes(nodes: int, edges: int, at_most: bool) -> range:
    fewest, most = nodes - 1, math.comb(nodes, 2)
    if edges < fewest or (edges > most and not at_most):
        raise InputError(
            f"A connected graph with {counted(nodes, 'node')} has from {fewest:,} to {most:,} "
            f"edges, not {edges:,}."
        )
    if min(edges, most) > MAX_EDGES:
        raise TooLargeError(
            f"Networks are designed with at most {MAX_EDGES:,} edges, not {edges:,}."
        )
    return range(fewest if at_most else edges, min(edges, most) + 1)
