"""The best of all connected graphs of a size, by listing every one.

Each shard sends back its best graph, and those are compared exactly too. The search counts as
complete only if it saw as many graphs as Burnside's lemma says exist.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from math import inf

import numpy as np
from numpy.typing import NDArray

from ..games.factors import MAX_ENTRIES
from ..graphs.listing.counts import count
from ..graphs.listing.graph6 import from_graph6, matrix_graph6
from ..graphs.listing.runner import Spread, run_shards
from ..graphs.listing.shards import MAX_NODES, MAX_SHARDS, LostShardError, Shard, shards
from ..graphs.listing.unlabelled import Columns, adjacency
from . import screen as screening
from .objectives import Objective
from .polynomial import spectrum
from .spectra import EdgePotential, Spectra, count_profiles

_SHARD_PROFILES = 1 << 29
_BATCH = 1 << 18
_WORTH_SCREENING = 1 << 26
_SAMPLE = 64


@dataclass(frozen=True)
class Best:
    """The first of the best graphs among some, and how many are as good, itself included."""

    graph6: str
    spectrum: dict[int, int]
    ties: int


def best_of(entries: Sequence[Best], objective: Objective, denominator: int) -> Best:
    rows = objective.best(Spectra.of([entry.spectrum for entry in entries], denominator))
    return replace(entries[rows[0]], ties=sum(entries[row].ties for row in rows))


def batch_leaders(
    graphs: NDArray[np.uint8], potential: EdgePotential, objective: Objective
) -> Iterator[Best]:
    """The best of each of some batches, which together hold all these adjacency matrices."""
    start = 0
    for spectra in count_profiles(graphs, potential) if len(graphs) else ():
        rows = objective.best(spectra)
        yield Best(matrix_graph6(graphs[start + rows[0]]), spectra.row(rows[0]), len(rows))
        start += len(spectra)


def seconds_needed(nodes: int, sizes: Sequence[int], potential: EdgePotential) -> float:
    """Roughly how long `search_all` takes on one core; infinite if it is out of reach."""
    if nodes > MAX_NODES or potential.actions**nodes > MAX_ENTRIES:
        return inf
    if screening.fits(nodes, potential.actions):
        each = 0.5e-9 * potential.actions**nodes
    else:
        each = 4e-9 * potential.counting_cost(nodes, max(sizes))
    return (0.5e-6 + each) * sum(count(nodes, edges, connected=True) for edges in sizes)


def search_all(
    nodes: int, sizes: Sequence[int], potential: EdgePotential, objective: Objective, spread: Spread
) -> list[Best]:
    """The best connected graph for each number of edges."""
    profiles = potential.actions**nodes
    total = sum(count(nodes, edges, connected=True) for edges in sizes)
    counting = total * potential.counting_cost(nodes, max(sizes))
    screened = counting > _WORTH_SCREENING and screening.fits(nodes, potential.actions)
    size = max(_SHARD_PROFILES // profiles, total // MAX_SHARDS, 1)
    pieces = [piece for edges in sizes for piece in shards(nodes, edges, connected=True, size=size)]
    work = partial(_search_shard, potential, objective, screened)
    seen = dict.fromkeys(sizes, 0)
    found: dict[int, Best] = {}
    search = f"design {potential} {objective}"
    with closing(run_shards(work, pieces, search=search, spread=spread)) as results:
        for piece, (graphs, best) in zip(pieces, results, strict=True):
            seen[piece.edges] += graphs
            for graph6, ties in best:
                counts = spectrum(potential.on(*from_graph6(graph6))).row(0)
                entry = Best(graph6, counts, ties)
                rivals = [found[piece.edges], entry] if piece.edges in found else [entry]
                found[piece.edges] = best_of(rivals, objective, potential.denominator)
    for edges in sizes:
        if seen[edges] != (expected := count(nodes, edges, connected=True)):
            raise LostShardError(f"The search saw {seen[edges]:,} of {expected:,} graphs.")
    return [found[edges] for edges in sizes]


def _search_shard(
    potential: EdgePotential, objective: Objective, screened: bool, shard: Shard
) -> tuple[int, list[tuple[str, int]]]:
    def leaders(graphs: Columns) -> Iterator[Best]:
        return batch_leaders(adjacency(graphs), potential, objective)

    def reduced(entries: Iterable[Best]) -> list[Best]:
        listed = list(entries)
        return [best_of(listed, objective, potential.denominator)] if listed else []

    seen, best = 0, []
    for graphs in shard.columns(_BATCH):
        seen += len(graphs)
        # Each round, the best of a sample sets a bar that few of the rest can reach.
        while screened and len(graphs) > 2 * _SAMPLE:
            (rival,) = reduced([*best, *leaders(graphs[:: len(graphs) // _SAMPLE])])
            bar = objective.bar(Spectra.of([rival.spectrum], potential.denominator), 0)
            if bar is None:
                break
            before = len(graphs)
            graphs = graphs[screening.may_reach(graphs, potential, *bar)]
            if 2 * len(graphs) > before:
                break
        best = reduced([*best, *leaders(graphs)])
    return seen, [(entry.graph6, entry.ties) for entry in best]
