"""Long searches: every graph of a size, in shards, on local cores or on a Dask cluster.

A shard reports only counts. One that finds something is run again here, for the point itself.
"""

import itertools
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any

import numpy as np

from ...errors import InternalError
from ...numeric.claims import tables
from ...numeric.graphs.listing.counts import count
from ...numeric.graphs.listing.runner import Spread, run_shards
from ...numeric.graphs.listing.shards import Shard, shards
from .cases import labelled_graphs, numbers_of_edges, pairs
from .coverage import Covered
from .one_size import Budget, explore
from .options import SearchOptions
from .problem import Problem

_BUDGET = Budget(usual=4e8, most=inf, rows=40, plain_steps=20_000, listed_nodes=9)
_SHARD_GRAPHS = 20_000
_MAX_LABELLED_PAIRS = 21
_FORMAT = "claim search 1"
"""Changes with whatever changes a shard's result, so that an old checkpoint is refused."""


@dataclass(frozen=True)
class _Labelled:
    """The labelled graphs whose edges are the bits of the numbers in a range."""

    nodes: int
    codes: range


def _pieces(problem: Problem, name: str, players: int, free: bool) -> Sequence[Shard | _Labelled]:
    directed = problem.domains[name] == "digraph"
    if free and not directed:
        every = shards(players, size=_SHARD_GRAPHS)
        # With no shard at all, the size would not be reported.
        sizes = numbers_of_edges(problem, players, name) or (0,)
        return [shard for shard in every if shard.edges in sizes]
    if (bits := len(pairs(players, directed))) > _MAX_LABELLED_PAIRS:
        return []
    codes = range(1 << bits)
    return [_Labelled(players, codes[k : k + _SHARD_GRAPHS]) for k in codes[::_SHARD_GRAPHS]]


def _explored(
    problem: Problem, name: str, unlabelled: frozenset[str], piece: Shard | _Labelled
) -> tuple[Covered | None, int]:
    """What one piece gives, and how many graphs it had."""
    if isinstance(piece, Shard):
        batches = list(piece.batches(_SHARD_GRAPHS))
        graphs = np.concatenate(batches or [np.zeros((0, piece.nodes, piece.nodes), np.uint8)])
    else:
        directed = problem.domains[name] == "digraph"
        graphs = labelled_graphs(piece.nodes, directed, np.array(piece.codes))
    listed = tables.of_graphs(name, graphs, whole=True)
    covered = explore(
        problem, piece.nodes, _BUDGET, deadline=inf, unlabelled=unlabelled, listed=listed
    )
    if covered and isinstance(piece, Shard) and name not in covered.unlabelled:
        covered = replace(covered, sampled=covered.sampled | {name})
    return covered, len(graphs)


def _summary(
    problem: Problem, name: str, unlabelled: frozenset[str], piece: Shard | _Labelled
) -> dict[str, Any] | None:
    covered, graphs = _explored(problem, name, unlabelled, piece)
    if covered is None:
        return None
    return {
        "graphs": graphs,
        "sampled": sorted(covered.sampled),
        "labelled": sorted(unlabelled - covered.unlabelled),
        **{key: int(getattr(covered, key)) for key in ("rows", "held", "unsettled", "rounded")},
        "fails": bool(covered.counterexample),
        "shows": [key for key in _POINTS if getattr(covered, key)],
    }


_POINTS = ("undefined", "example", "undecided", "suspected")


def in_shards(
    problem: Problem,
    sizes: Sequence[int],
    unlabelled: frozenset[str],
    options: SearchOptions,
    deadline: float,
) -> Iterator[Covered | tuple[int, int]]:
    """Each size once all its shards are in, up to the first counterexample.

    In between comes the number of shards that are in, with the number of all.
    """
    name = min(problem.graphs, key=lambda name: name not in unlabelled)
    pieces = [p for players in sizes for p in _pieces(problem, name, players, name in unlabelled)]
    spread = Spread(
        workers=options.workers, scheduler=options.scheduler, checkpoint=options.checkpoint
    )
    work = partial(_summary, problem, name, unlabelled)
    # Checkpoints of format 1 name a statement by this text, which has no empty `indices`.
    statement = repr(problem.original).replace(", indices={}", "")
    identity = f"{_FORMAT}\n{statement}\n{sorted(unlabelled)}"
    done = itertools.count(1)
    with closing(run_shards(work, pieces, search=identity, spread=spread)) as results:
        for players, group in itertools.groupby(pieces, lambda piece: piece.nodes):
            own = list(group)
            free = unlabelled if isinstance(own[0], Shard) else unlabelled - {name}
            found, graphs = Covered(players=players, unlabelled=free), 0
            for piece, summary in zip(own, results, strict=False):
                if time.monotonic() > deadline:
                    raise TimeoutError
                if summary is None:
                    return
                found, graphs = _merged(found, summary), graphs + summary["graphs"]
                news = [key for key in summary["shows"] if not getattr(found, key)]
                if news or summary["fails"]:
                    again = _explored(problem, name, unlabelled, piece)[0]
                    keys = (*news, "counterexample")
                    found = replace(found, **{key: getattr(again, key) for key in keys})
                if summary["fails"]:
                    by_edges = isinstance(piece, Shard) and len(problem.graphs) == 1
                    yield replace(found, out_of_order=not by_edges)
                    return
                yield next(done), len(pieces)
            edges = {piece.edges for piece in own if isinstance(piece, Shard)}
            if edges and graphs != sum(count(players, number) for number in edges):
                raise InternalError(f"{graphs:,} graphs on {players} nodes are not all of them.")
            yield found


def _merged(found: Covered, summary: dict[str, Any]) -> Covered:
    return replace(
        found,
        sampled=found.sampled | set(summary["sampled"]),
        unlabelled=found.unlabelled - set(summary["labelled"]),
        rows=min(filter(None, (found.rows, summary["rows"])), default=0),
        held=found.held + summary["held"],
        unsettled=found.unsettled + summary["unsettled"],
        rounded=found.rounded or bool(summary["rounded"]),
    )
