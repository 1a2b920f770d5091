"""Profiles counted by how far their potential lies below the highest.

With nₖ profiles at gap gₖ, one maximiser has stationary probability 1 / S(β), where
S(β) = Σ nₖ·exp(−β·gₖ). The counts are exact, and every β follows from them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..games.factors import Factors, FactorSum, Integers, integer_type, magnitude
from ..learning.gibbs.law import scaled
lazy from .kernels import bin_profiles, with_node

MAX_SPAN = 1 << 22
"""Potentials that differ by less than this are counted in bins, and the others by sorting."""
_BATCH_PROFILES = 1 << 19
_WORTH_COMPILING = 1 << 26
_LONG_ROW = 1 << 14
_PROFILES_PER_BIN = 4


@dataclass(frozen=True, eq=False)
class EdgePotential:
    """Φ(a) = (Σᵢ node[aᵢ] + Σ over edges ij of edge[aᵢ, aⱼ]) / denominator, on any graph."""

    node: Integers
    edge: Integers
    denominator: int

    @property
    def actions(self) -> int:
        return len(self.node)

    def span(self, nodes: int, edges: int) -> int:
        """A bound on the difference between two numerators of the potential."""
        node, edge = (int(table.max()) - int(table.min()) for table in (self.node, self.edge))
        return nodes * node + max(edges, 1) * edge

    def counting_cost(self, nodes: int, edges: int) -> int:
        """The work for one graph's spectrum, in profiles. Sorting is far slower than binning."""
        profiles = self.actions**nodes
        return profiles * (1 if self.span(nodes, edges) < min(MAX_SPAN, 32 * profiles) else 100)

    def on(self, nodes: int, edges: NDArray[np.int64]) -> FactorSum:
        largest = nodes * magnitude(self.node) + (len(edges) + 1) * magnitude(self.edge)

        def repeated(scopes: NDArray[np.int64], table: Integers) -> Factors:
            table = table.astype(integer_type(largest))
            return Factors(scopes, np.broadcast_to(table, (len(scopes), *table.shape)))

        factors = repeated(np.arange(nodes)[:, None], self.node), repeated(edges, self.edge)
        return FactorSum(np.full(nodes, self.actions), factors, self.denominator)

    def __repr__(self) -> str:
        return f"EdgePotential({self.node.tolist()}, {self.edge.tolist()}, {self.denominator})"


@dataclass(frozen=True, eq=False)
class Spectra:
    """In graph r, `counts[r, k]` profiles lie `gaps[k] / denominator` below the highest."""

    gaps: Integers
    """Increasing from 0."""
    counts: Integers
    denominator: int

    @staticmethod
    def of(rows: Sequence[dict[int, int]], denominator: int) -> Spectra:
        """From each graph's counts by gap."""
        gaps = sorted(set().union(*rows))
        counts = [[row.get(gap, 0) for gap in gaps] for row in rows]
        return Spectra(
            np.array(gaps, integer_type(gaps[-1])),
            np.array(counts, integer_type(max(map(sum, counts)))),
            denominator,
        )

    def row(self, index: int) -> dict[int, int]:
        present = self.counts[index] != 0
        pairs = zip(self.gaps[present].tolist(), self.counts[index, present].tolist(), strict=True)
        return dict(pairs)

    def terms(self, index: int, minus: int | None = None) -> dict[Fraction, int]:
        """S of one graph, or its excess over another's, as an exponential sum."""
        counts = self.counts[index] - (0 if minus is None else self.counts[minus])
        pairs = zip(self.gaps.tolist(), counts.tolist(), strict=True)
        return {Fraction(-gap, self.denominator): count for gap, count in pairs if count}

    def success(self, betas: ArrayLike) -> NDArray[np.float64]:
        """One maximiser's probability, by graph and β. For games of under 10³⁰⁰ profiles."""
        gaps = scaled(self.gaps, Fraction(1, self.denominator))
        return 1 / (self.counts.astype(float) @ np.exp(-np.multiply.outer(gaps, betas)))

    def __len__(self) -> int:
        return len(self.counts)


def count_profiles(
    graphs: NDArray[np.uint8], potential: EdgePotential, *, may_compile: bool = True
) -> Iterator[Spectra]:
    """The spectra of adjacency matrices, in order, and in batches that take little memory."""
    nodes = graphs.shape[1]
    profiles = potential.actions**nodes
    span = potential.span(nodes, int(graphs.sum(axis=(1, 2)).max()) // 2)
    node, edge = potential.node - potential.node.min(), potential.edge - potential.edge.min()
    long_job = profiles >= _LONG_ROW and profiles * len(graphs) >= _WORTH_COMPILING
    if may_compile and long_job and span < MAX_SPAN:
        step = MAX_SPAN // (span + 1)
        node, edge = node.astype(np.int64), edge.astype(np.int64)
        for start in range(0, len(graphs), step):
            bins = np.array([_bins(g, node, edge, span) for g in graphs[start : start + step]])
            yield from_bins(bins, potential.denominator)
        return
    # Sorted potentials may all differ, and then a batch's counts grow with its size squared.
    step = max(1, _BATCH_PROFILES // max(profiles, min(span, 32 * profiles)))
    dtype = np.min_scalar_type(span) if span < MAX_SPAN else np.dtype(integer_type(span))
    for start in range(0, len(graphs), step):
        batch = graphs[start : start + step].astype(dtype)
        values = _potentials(batch, node.astype(dtype), edge.astype(dtype))
        yield from_values(values, potential.denominator)


def _bins(graph: NDArray[np.uint8], node: Integers, edge: Integers, span: int) -> Integers:
    """How many profiles give the potential each value from 0 to `span`.

    With two actions, a node's terms depend only on how many of its neighbours play the second.
    So a few unjoined nodes are left out, those numbers are binned too, and the nodes go back in.
    """
    degrees = graph.sum(axis=1).tolist()
    own = np.tile(node, (len(graph), 1))
    left_out: list[int] = []
    size = span + 1
    for i in np.argsort(degrees)[:-1].tolist() if len(node) == 2 else ():
        room = min(MAX_SPAN, 2 ** (len(graph) - len(left_out)) // _PROFILES_PER_BIN)
        if size * (degrees[i] + 1) <= room and not graph[i, left_out].any():
            left_out.append(i)
            own[graph[i] == 1, 1] += size
            size *= degrees[i] + 1
    kept = np.delete(np.arange(len(graph)), left_out)
    bins = binned(own[kept], np.multiply.outer(graph[kept][:, kept], edge), size - 1)
    for i in reversed(left_out):
        bins = with_node(bins.reshape(degrees[i] + 1, -1), node, edge)
    return bins


def _potentials(graphs: NDArray[Any], node: Integers, edge: Integers) -> Integers:
    """The potential by profile and graph, built up a node at a time."""
    count = len(graphs)
    joined = np.ascontiguousarray(graphs.transpose(1, 2, 0))
    values = np.zeros((1, count), node.dtype)
    for newest in range(len(joined)):
        gain = np.broadcast_to(node[:, None, None], (len(node), 1, count))
        for earlier in range(newest):
            link = edge[:, :, None, None] * joined[newest, earlier]
            gain = (link + gain[:, None]).reshape(len(node), -1, count)
        values = (gain + values).reshape(-1, count)
    return values


def from_values(values: Integers, denominator: int) -> Spectra:
    """From the potential's numerators, by profile and graph."""
    places = values.max(axis=0) - values
    if (widest := int(places.max())) < min(MAX_SPAN, 32 * len(values)):
        gaps = np.arange(widest + 1)
    else:
        gaps, places = np.unique(places, return_inverse=True)
    graphs = values.shape[1]
    cells = places.astype(np.intp, copy=False)
    cells += len(gaps) * np.arange(graphs)
    counts = np.bincount(cells.ravel(), minlength=graphs * len(gaps)).reshape(graphs, -1)
    present = counts.any(axis=0)
    return Spectra(gaps[present], counts[:, present], denominator)


def binned(own: Integers, pair: Integers, span: int) -> NDArray[np.int64]:
    """How many profiles give Σ own[i, aᵢ] + Σ over i > j of pair[i, j, aᵢ, aⱼ] each value.

    The tables have no negative entry, and the sum is at most `span`, which is below `MAX_SPAN`.
    """
    return bin_profiles(own.astype(np.uint32, order="C"), pair.astype(np.uint32, order="C"), span)


def from_bins(bins: NDArray[np.int64], denominator: int) -> Spectra:
    counts = np.zeros_like(bins)
    for row, by_value in zip(counts, bins, strict=True):
        by_gap = by_value[np.flatnonzero(by_value)[-1] :: -1]
        row[: len(by_gap)] = by_gap
    gaps = np.flatnonzero(counts.any(axis=0))
    return Spectra(gaps, counts[:, gaps], denominator)
