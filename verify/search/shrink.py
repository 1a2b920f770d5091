"""Making a counterexample smaller: fewer edges, then simpler numbers."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

import numpy as np

from ...numeric.claims import tables
from ...numeric.claims.sweep import Tally
from ...numeric.claims.tables import Table
from .problem import Problem

_DENOMINATORS = (1, 2, 3, 4, 6, 10, 20, 50)
_MOST_RUNS = 64


def shrunk(
    problem: Problem,
    point: Table,
    samples: Sequence[Table],
    sweep: Callable[[list[Table], Table, Tally], None],
) -> Iterator[Table]:
    """Ever smaller points at which the claim fails. `samples` has values for the parameters."""
    while True:
        tally = Tally(failing=point)
        for name in problem.graphs:
            fewer = _with_fewer_edges(point, name, problem.domains[name] == "digraph")
            sweep([point.without([name]), fewer], tables.NOTHING, tally)
        if tally.failing is point:
            for rows in (*samples, *(_rounded(point, name) for name in problem.named("real"))):
                sweep([point.without(rows.columns)], rows, tally)
        if tally.failing is point or tally.failing is None:
            return
        yield (point := tally.failing)


def _rounded(point: Table, name: str) -> Table:
    value = Fraction(point.entries(name)[0])
    nearby = [[value.limit_denominator(most)] for most in _DENOMINATORS]
    return tables.of_numbers({name: tables.column_of(nearby)})


def _with_fewer_edges(point: Table, name: str, directed: bool) -> Table:
    """The point's graph without runs of its edges, from long runs to single edges."""
    adjacency = point.columns[name].numerator[:, :, 0].astype(np.uint8)
    edges = np.argwhere(adjacency if directed else np.triu(adjacency))
    candidates, size = [adjacency], len(edges)
    while size:
        starts = range(0, len(edges), size)
        for start in starts[:: 1 + len(starts) // _MOST_RUNS]:
            fewer = adjacency.copy()
            fewer[tuple(edges[start : start + size].T)] = 0
            candidates.append(fewer if directed else fewer & fewer.T)
        size = size // 3 if size != 2 else 1
    return tables.of_graphs(name, np.array(candidates), whole=False)
