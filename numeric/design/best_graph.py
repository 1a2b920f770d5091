"""The network on which log-linear learning does best."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ...arguments import whole
from ...errors import InputError, TooLargeError
from ...files import StrPath
from ..games.payoff import Definition, Parameters
from ..graphs.listing import unlabelled
from ..graphs.listing.counts import count
from ..graphs.listing.graph6 import from_graph6
from ..graphs.listing.runner import Spread
from ..graphs.listing.shards import NO_GENG, find_geng
from ..graphs.network import Network, counted
from ..learning.betas import several_betas
from . import complete, labelled
from .edge_moves import MAX_EDGES
from .estimates import Value, spectrum_value
from .games import potential_on_graphs
from .labelled import LabelledPotential, Progress
from .objectives import Objective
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
from .spectra import EdgePotential, Spectra
lazy from .bounds import least_cost
lazy from .local import search_locally

_AUTO_SECONDS = 30
_MAX_YEARS = 100
_YEAR = 365 * 86_400


@several_betas
def design(
    nodes: int,
    edges: int,
    game: Definition = None,
    *,
    beta: Number | None = None,
    delta: Number | None = None,
    parameters: Parameters | None = None,
    actions: Any = None,
    at_most: bool = False,
    method: str = "auto",
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    checkpoint: StrPath | None = None,
    progress: Progress | None = None,
    definition: Definition = None,
) -> Design:
    """The connected graph with the highest success probability at `beta`, or lowest β_min(`delta`).

    game, parameters, actions: as for `gameproof.game`. It has an exact potential on every graph.
        The search reaches furthest if `U` is a sum over neighbours, the same for all players.
    beta: one, or a list, which gives a sweep.
    at_most: allow fewer edges too.
    method: "complete" tries every graph, and "local" searches from `seed`. "auto" is complete if
        that takes under about half a minute, or if there is a scheduler or a checkpoint.

    >>> best = design(9, 18, beta=0.5, parameters={"theta": 4})
    >>> best.optimal, best.regular, round(best.p_optimum, 12)
    (True, False, 0.025646783358)
    """
    objective, seed = read_objective(beta, delta), whole("seed", seed, 0)
    nodes = within_limit(whole("nodes", nodes, 1))
    sizes = _sizes(nodes, whole("edges", edges, 0), at_most)
    spread = Spread(workers=workers, scheduler=scheduler, checkpoint=checkpoint, progress=progress)
    game = read_game(game, definition, parameters or {}, actions)
    potential = potential_on_graphs(nodes, game, parameters or {})
    if obstacle := _why_not_complete(nodes, sizes, potential, asks_complete(method, spread)):
        ends = sorted({sizes[0], sizes[-1]})
        found = [_local(nodes, m, potential, objective, seed, progress, obstacle) for m in ends]
        best = min(reversed(found), key=lambda entry: entry.score.cost)
        if len(ends) > 1:
            scope = f"{best.scope}; only {ends[0]} and {ends[1]} edges were tried"
            best = replace(best, scope=scope, bound=None, by_edges=tuple(found))
    elif isinstance(potential, LabelledPotential):
        best = _complete_labelled(nodes, sizes, potential, objective, spread)
    else:
        best = _complete(nodes, sizes, potential, objective, spread)
    return reaching(best)


def _complete(
    nodes: int, sizes: range, potential: EdgePotential, objective: Objective, spread: Spread
) -> Design:
    def designed(best: complete.Best, among: range) -> Design:
        searched = sum(count(nodes, edges, connected=True) for edges in among)
        worth = spectrum_value(Spectra.of([best.spectrum], potential.denominator), objective)
        return Design(
            network=Network(range(nodes), from_graph6(best.graph6)[1]),
            objective=objective,
            score=Score.of(worth, objective),
            optimal=True,
            scope=f"{_covered(searched, nodes, among)}, up to isomorphism{ties_text(best.ties)}",
            searched=searched,
            ties=best.ties,
        )

    found = complete.search_all(nodes, sizes, potential, objective, spread)
    overall = designed(complete.best_of(found, objective, potential.denominator), sizes)
    each = (designed(best, range(m, m + 1)) for best, m in zip(found, sizes, strict=True))
    return replace(overall, by_edges=tuple(each)) if len(sizes) > 1 else overall


def _complete_labelled(
    nodes: int, sizes: range, potential: LabelledPotential, objective: Objective, spread: Spread
) -> Design:
    if (spread.scheduler, spread.checkpoint) != (None, None):
        raise InputError(
            "A scheduler or a checkpoint needs a `U` that is a sum over neighbours, the same for "
            "all players. Leave it out for this game."
        )
    best = labelled.search_all(nodes, sizes, potential, objective, spread.progress or silent)
    outcome = ties_text(best.ties) if best.ties else "; a near-tie was not settled"
    return Design(
        network=Network(range(nodes), np.array(best.edges, np.int64).reshape(-1, 2)),
        objective=objective,
        score=Score.of(best.value, objective),
        optimal=best.ties is not None,
        scope=f"{_covered(best.tried, nodes, sizes)}, in every labelling{outcome}",
        searched=best.tried,
        ties=best.ties,
    )


def _covered(searched: int, nodes: int, sizes: range) -> str:
    budget = f"{'at most ' * (len(sizes) > 1)}{counted(sizes[-1], 'edge')}"
    graphs = counted(searched, "connected graph")
    return f"a complete search of the {graphs} with {counted(nodes, 'node')} and {budget}"


def _local(
    nodes: int,
    edges: int,
    potential: EdgePotential | LabelledPotential,
    objective: Objective,
    seed: int,
    progress: Progress | None,
    obstacle: str,
) -> Design:
    found = search_locally(
        nodes, edges, potential, objective, seed=seed, progress=progress or silent
    )
    bound = 0.0
    if isinstance(potential, EdgePotential):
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
    nodes: int, sizes: range, potential: EdgePotential | LabelledPotential, asked: bool | None
) -> str | None:
    if asked is False:
        return "No complete search was asked for"
    if isinstance(potential, LabelledPotential):
        seconds = labelled.seconds_needed(nodes, sizes, potential)
        reach = f"for this game it takes at most {labelled.MAX_GRAPHS:,} labelled graphs"
    else:
        seconds = complete.seconds_needed(nodes, sizes, potential)
        reach = f"it takes at most 16 nodes, 2^26 profiles and {_MAX_YEARS} years of one core"
    if seconds > _MAX_YEARS * _YEAR:
        if asked:
            raise TooLargeError(
                f"A complete search on {nodes} nodes is out of reach: {reach}. Search locally."
            )
        return "A complete search is out of reach"
    if not asked and seconds > _AUTO_SECONDS:
        minutes = math.ceil(seconds / 60)
        return f"The method `complete` would take roughly {counted(minutes, 'core-minute')}"
    by_geng = isinstance(potential, EdgePotential) and nodes > unlabelled.MAX_NODES
    if not asked and by_geng and not find_geng():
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
