"""The values of the variables that have finitely many: graphs, profiles, sets, players, ..."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import comb

import numpy as np

from ...numeric.claims import numbers, tables
from ...numeric.claims.evaluation import Run
from ...numeric.claims.layout import COMFORTABLE, LARGEST, Array
from ...numeric.claims.logic import FALSE
from ...numeric.claims.sweep import TooLargePointError, answers
from ...numeric.claims.tables import Table
from ...numeric.graphs.listing import unlabelled
from ...symbolic.exact.evaluator import outcome
from ...symbolic.exact.values import Graph
from ...symbolic.language.build import TRUE
from ...symbolic.language.tree import Node
from . import families
from .problem import Problem, is_total

_SAMPLES = 64
"""How many values stand in for a variable that has too many."""
_MAX_PAIRS = 15
_MAX_PROFILES = 1 << 15


def pairs(nodes: int, directed: bool) -> list[tuple[int, int]]:
    return list((itertools.permutations if directed else itertools.combinations)(range(nodes), 2))


def labelled_graphs(nodes: int, directed: bool, codes: Array) -> Array:
    """The graphs whose edges are the bits of these codes."""
    adjacency = np.zeros((len(codes), nodes, nodes), np.uint8)
    for bit, (i, j) in enumerate(pairs(nodes, directed)):
        adjacency[:, i, j] = codes >> bit & 1
    return adjacency if directed else adjacency | adjacency.mT


@lru_cache(maxsize=16)
def _unlabelled_graphs(nodes: int, sizes: tuple[int, ...]) -> Array:
    listed = [unlabelled.graphs(nodes, edges) for edges in sizes]
    return np.concatenate([np.zeros((0, nodes, nodes), np.uint8), *listed])


@lru_cache(maxsize=16)
def _listed_graphs(nodes: int, directed: bool, up_to_relabelling: bool) -> Array | None:
    bits = nodes * (nodes - 1) // (1 if directed else 2)
    if up_to_relabelling and nodes <= 5:
        return _digraphs_by_degree(nodes)
    return labelled_graphs(nodes, directed, np.arange(1 << bits)) if bits <= _MAX_PAIRS else None


def _digraphs_by_degree(nodes: int) -> Array:
    """Those whose (out, in) degrees never rise. Every class has one, and most have few."""
    codes = np.arange(1 << nodes * (nodes - 1), dtype=np.uint32)
    arcs = pairs(nodes, True)
    keys = np.zeros((nodes, len(codes)), np.uint8)
    for end in (0, 1):
        masks = [sum(1 << k for k, arc in enumerate(arcs) if arc[end] == i) for i in range(nodes)]
        keys = keys * nodes + np.array([np.bitwise_count(codes & mask) for mask in masks])
        falling = (keys[:-1] >= keys[1:]).all(0)
        codes, keys = codes[falling], keys[:, falling]
    return labelled_graphs(nodes, True, codes)


@dataclass(frozen=True)
class Cases:
    """Tables for the discrete variables at one size."""

    problem: Problem
    players: int
    unlabelled: frozenset[str]
    listed_nodes: int = 8
    """Up to this size long lists are wanted. Beyond it there are only samples."""

    @property
    def listing(self) -> bool:
        return self.players <= self.listed_nodes

    @property
    def _counts(self) -> list[int]:
        """The claim's constants that could be a number of edges, or of players."""
        return [int(x) for x in map(abs, self.problem.constants) if x % 1 == 0 and x > 4][:4]

    def tables(self) -> list[Table]:
        return [self.table(name) for name in self.problem.discrete]

    def table(self, name: str) -> Table:
        domain = self.problem.domains[name]
        random = np.random.default_rng([self.players, self.problem.discrete.index(name)])
        if domain in ("graph", "digraph"):
            return self._graphs(name, domain == "digraph", random)
        if domain == "player":
            last = self.players - 1
            some = (0, last, 1, last // 2, *(last * k // 13 for k in range(1, 13)))
            values = range(self.players) if last < 64 else dict.fromkeys(some)
            return tables.of_numbers(
                {name: tables.column_of([[i] for i in values])}, whole=last < 64
            )
        choices = self.problem.choices(domain, self.players) or ()
        digits, whole = np.arange(len(choices))[:, None], True
        if domain in ("profile", "set"):
            digits, whole = self._profiles(name, len(choices), random)
        column = numbers.rationals(choices, (-1,))
        column = replace(column, numerator=column.numerator[digits.T[None]])
        return tables.of_numbers({name: column}, whole=whole)

    def _graphs(self, name: str, directed: bool, random: np.random.Generator) -> Table:
        nodes, free = self.players, name in self.unlabelled
        if nodes * nodes > LARGEST // 64:
            raise TooLargePointError
        if self.listing and free and not directed:
            listed = _unlabelled_graphs(nodes, numbers_of_edges(self.problem, nodes, name))
            return tables.of_graphs(name, listed, whole=True)
        if self.listing and (listed := _listed_graphs(nodes, directed, free)) is not None:
            return tables.of_graphs(name, listed, whole=True)
        count = max(6, min(_SAMPLES, 4 * COMFORTABLE // nodes**2))
        sample = families.graphs(nodes, count, self._counts, directed=directed, random=random)
        if self.listing and not directed and nodes <= 7:
            sample = np.vstack([sample, unlabelled.graphs(nodes)])
        elif self.listing and nodes <= 7:
            bits = random.random((2000, nodes, nodes)) < random.random((2000, 1, 1))
            sample = np.vstack([sample, bits & ~np.eye(nodes, dtype=bool)])
        if not free:
            shuffled = [families.relabelled(sample, random) for _ in range(4 if nodes <= 7 else 1)]
            sample = np.vstack([sample, sample[:, ::-1, ::-1], *shuffled])
        return tables.of_graphs(name, sample, whole=False)

    def _profiles(self, name: str, actions: int, random: np.random.Generator) -> tuple[Array, bool]:
        players = self.players
        if players > COMFORTABLE // 4:
            raise TooLargePointError
        most = min(_MAX_PROFILES if self.listed_nodes else 4 * _SAMPLES, COMFORTABLE * 2 // players)
        if name in self.unlabelled and comb(players + actions - 1, actions - 1) <= most:
            rising = itertools.combinations_with_replacement(range(actions), players)
            return np.array(list(rising)), True
        if (count := actions ** min(players, 64)) <= most:
            steps = actions ** np.arange(players - 1, -1, -1)
            return np.arange(count)[:, None] // steps % actions, True
        return families.profiles(players, actions, min(most, _SAMPLES), self._counts, random), False


def numbers_of_edges(problem: Problem, players: int, name: str) -> tuple[int, ...]:
    """Those that assumptions on a graph's `size` allow, so that no others need be listed."""
    leading = itertools.takewhile(is_total, problem.statement.given)
    on_size = tuple(each for each in leading if each.free == {name} and _reads_only_size(each))
    only, edges = (
        replace(problem.statement, says=TRUE, given=on_size, variables={}),
        pairs(players, False),
    )
    point = {"N": players, **problem.sizes}
    return tuple(
        size
        for size in range(len(edges) + 1)
        if outcome(only, {**point, name: Graph(players, frozenset(edges[:size]))}) != "excluded"
    )


def _reads_only_size(node: Node) -> bool:
    """Whether it depends on its graphs only through their numbers of edges."""
    if node.op == "size" and node.args[0].op == "var":
        return True
    return node.sort != "graph" and all(map(_reads_only_size, node.args))


def narrowed(
    run: Run, given: Sequence[Node], listed: Sequence[Table]
) -> tuple[list[Node], list[Table]]:
    """The assumptions that are left, and the tables, once those on a single table are applied.

    An assumption may go ahead only of those that are defined everywhere.
    """
    left: list[Node] = []
    listed = list(listed)
    for assumption in given if all(map(len, listed)) else ():
        homes = [k for k, table in enumerate(listed) if assumption.free <= table.columns.keys()]
        if homes and all(map(is_total, left)):
            truth = answers(run, assumption, listed[homes[0]])
            listed[homes[0]] = listed[homes[0]].take(np.flatnonzero(truth != FALSE))
            if not len(listed[homes[0]]):
                break
            if truth.max() <= FALSE:
                continue
        left.append(assumption)
    return left, listed


def thinned(cases: Sequence[Table], factor: float) -> list[Table]:
    """Fewer cases by about this factor. Graphs give way last, once little else is left."""
    lengths = [float(len(table)) for table in cases]
    while factor > 1 and max(lengths, default=1) > 1:
        spare = [k for k, table in enumerate(cases) if lengths[k] > 8 and not table.graphs]
        longest = max(spare or range(len(cases)), key=lambda k: lengths[k])
        step = min(2, factor)
        lengths[longest], factor = max(1, lengths[longest] // step), factor / step
    return [table.thinned(int(length)) for table, length in zip(cases, lengths, strict=True)]
