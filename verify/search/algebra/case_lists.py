"""Every case at one size that the assumptions on single variables leave."""

import itertools
from math import prod

from ....symbolic.exact.values import Value
from .. import points
from ..cases import Cases, narrowed
from ..problem import Problem, is_total
from .grounder import Grounder
from .terms import UnsupportedError

type Case = dict[str, Value]

CASE_STEPS = 10


def listed_cases(grounder: Grounder, unlabelled: frozenset[str], *, by_arrays: bool) -> list[Case]:
    """Array code is quicker at leaving cases out, but a proof does not take its word."""
    problem, players = grounder.problem, grounder.players
    listed = Cases(problem, players, unlabelled, listed_nodes=9).tables()
    if by_arrays:
        listed = narrowed(problem.run(players, allowance=1e9), problem.statement.given, listed)[1]
    columns: list[list[Case]] = []
    for table in sorted(listed, key=lambda table: (not table.whole, len(table))):
        if not table.whole:
            raise UnsupportedError
        grounder.spend(len(table) * (2 + players * len(table.graphs)))
        rows = (points.values_in(problem, players, table, row) for row in range(len(table)))
        columns.append([row for row in rows if by_arrays or not _is_excluded(grounder, row)])
        if not columns[-1]:
            return []
    if prod(map(len, columns)) * CASE_STEPS > grounder.allowance:
        raise UnsupportedError
    return [
        {name: value for part in parts for name, value in part.items()}
        for parts in itertools.product(*columns)
    ]


def _is_excluded(grounder: Grounder, values: Case) -> bool:
    """Whether an assumption on these alone is false, and none before it can be undefined."""
    for assumption in grounder.problem.statement.given:
        if assumption.free <= values.keys():
            holds, defined = grounder.read(assumption, values)
            if defined is not True or holds is False:
                return defined is True
        elif not is_total(assumption):
            break
    return False


def arcs(problem: Problem, values: Case) -> int:
    graphs = [values[name] for name in problem.graphs]
    return sum(sum(map(len, getattr(graph, "neighbours", ()))) for graph in graphs)
