"""Where regular networks are not the best for the coordination game, over all θ and all β > 0.

Let T be the players who depart from the optimum, cut(T) the edges that leave T, and vol(T) the sum
of its degrees. With x = exp(−β/2) and y = exp(−β·|1/2 − θ/N|), the reciprocal of the success
probability is the polynomial Σ x^cut(T)·y^vol(T). So a statement about all θ and β is one about the
sign of a polynomial on 0 < x < 1, 0 < y ≤ 1. The square is quartered until each cell is settled by
Bernstein's test, or shows a failure, which is then confirmed exactly at a rational θ and β.

A graph is near-regular if its degrees differ by at most 1: regular, where the edges allow it.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from math import log
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ....numeric.design.bernstein import Cell, keeps_sign
from ....numeric.design.objectives import Success
from ....numeric.design.spectra import EdgePotential, Spectra, count_profiles
from ....numeric.graphs.listing.counts import count
from ....numeric.graphs.listing.graph6 import matrix_graph6
from ....numeric.graphs.listing.runner import ALL_CORES, Spread, run_shards
from ....numeric.graphs.listing.shards import LostShardError, shards

_DEPTH = 7
_GUARDS = 3
_BATCH = 256


@dataclass(frozen=True)
class Finding:
    status: Literal["holds", "fails", "open"]
    """`holds` is proved for all θ and β > 0; `open` means that some cell was not settled."""
    irregular: str | None = None
    regular: str | None = None
    theta: Fraction | None = None
    beta: Fraction | None = None

    def __str__(self) -> str:
        if self.status != "fails":
            return self.status
        where = f"theta = {self.theta}, beta = {self.beta}"
        return f"fails, as {self.irregular} beats {self.regular} at {where}"


@dataclass(frozen=True)
class Size:
    """What is true of the connected graphs with these numbers of nodes and edges."""

    nodes: int
    edges: int
    every_regular_wins: Finding | None
    """Theorem 3: each regular graph beats each irregular one. None if no graph is regular."""
    some_near_regular_wins: Finding
    """Remark 2: at each θ and β, some near-regular graph is at least as good as all others."""


def survey(sizes: Sequence[tuple[int, int]], *, spread: Spread = ALL_CORES) -> Iterator[Size]:
    """Settle both statements for each pair (nodes, edges)."""

    def finding(status: Any, *witness: str) -> Finding:
        if not witness:
            return Finding(status)
        return Finding(status, witness[0], witness[1], Fraction(witness[2]), Fraction(witness[3]))

    with closing(run_shards(_settle, sizes, search="regularity", spread=spread)) as results:
        for size, (theorem, remark) in zip(sizes, results, strict=True):
            yield Size(*size, theorem and finding(*theorem), finding(*remark))


@dataclass(frozen=True)
class _Graphs:
    matrices: NDArray[np.uint8]
    polynomials: NDArray[np.int32]
    """The number of sets T, by graph, cut and volume."""

    @staticmethod
    def of(matrices: NDArray[np.uint8], edges: int) -> _Graphs:
        cuts, volumes = min(edges, matrices.shape[1] ** 2 // 4) + 1, 2 * edges + 1
        # This potential's gap is cut·volumes + volume, so its spectrum is the polynomial.
        edge = -np.array([[0, volumes + 1], [volumes + 1, 2]])
        polynomials, start = np.zeros((len(matrices), cuts * volumes), np.int32), 0
        for spectra in count_profiles(matrices, EdgePotential(np.zeros(2, int), edge, 1)):
            polynomials[start : start + len(spectra), spectra.gaps] = spectra.counts
            start += len(spectra)
        return _Graphs(matrices, polynomials.reshape(-1, cuts, volumes))

    def __getitem__(self, rows: Any) -> _Graphs:
        return _Graphs(self.matrices[rows], self.polynomials[rows])

    def __len__(self) -> int:
        return len(self.matrices)

    def at(self, x: float, y: float) -> NDArray[np.float64]:
        _, cuts, volumes = self.polynomials.shape
        return self.polynomials @ y ** np.arange(volumes) @ x ** np.arange(cuts)


class _Guards:
    """Graphs of which one must be as good as any rival, at each point."""

    def __init__(self, graphs: _Graphs) -> None:
        self.graphs = graphs
        self._leaders: dict[tuple[float, float], _Graphs] = {}

    def leaders(self, point: tuple[float, float]) -> _Graphs:
        if point not in self._leaders:
            self._leaders[point] = self.graphs[np.argsort(self.graphs.at(*point))[:_GUARDS]]
        return self._leaders[point]


def _listed(nodes: int, edges: int, *, near_regular: bool) -> Iterator[NDArray[np.uint8]]:
    seen = 0
    for shard in shards(nodes, edges, connected=True):
        for batch in shard.batches():
            seen += len(batch)
            chosen = batch[(np.ptp(batch.sum(axis=2), axis=1) <= 1) == near_regular]
            yield from (chosen[start : start + _BATCH] for start in range(0, len(chosen), _BATCH))
    if seen != count(nodes, edges, connected=True):
        raise LostShardError(f"Some graphs with {nodes} nodes and {edges} edges were not listed.")


def _settle(size: tuple[int, int]) -> tuple[list[str] | None, list[str]]:
    nodes, edges = size
    even = _Graphs.of(np.concatenate(list(_listed(nodes, edges, near_regular=True))), edges)

    def against(teams: list[_Guards], *, strict: bool) -> list[str]:
        status = "holds"
        for team in teams:
            for matrices in _listed(nodes, edges, near_regular=False):
                outcome = _contest(team, _Graphs.of(matrices, edges), strict=strict)
                if outcome[0] == "fails":
                    return outcome
                status = "open" if outcome[0] == "open" else status
        return [status]

    remark = against([_Guards(even)], strict=False)
    if 2 * edges % nodes:
        return None, remark
    weakest_first = np.argsort(-even.at(0.75, 1.0))
    return against([_Guards(even[[row]]) for row in weakest_first], strict=True), remark


def _contest(guards: _Guards, rivals: _Graphs, *, strict: bool) -> list[str]:
    status = "holds"
    cells = deque([(Cell(), rivals)])
    while cells:
        cell, rivals = cells.popleft()
        points = cell.point(0.5, 0.5), cell.point(0.5, 1)
        for guard in (guard for point in points for guard in guards.leaders(point).polynomials):
            excess = (rivals.polynomials - guard).astype(float)
            rivals = rivals[~keeps_sign(excess, cell, strict=strict)]
        if not len(rivals):
            continue
        for point in points:
            values = rivals.at(*point)
            if values.min() < guards.leaders(point).at(*point)[0] * (1 - 1e-13) and (
                witness := _confirmed(guards.graphs, rivals[[values.argmin()]], *point)
            ):
                return ["fails", *witness]
        if cell.depth < _DEPTH:
            cells.extend((quarter, rivals) for quarter in cell.quarters())
        else:
            status = "open"
    return [status]


def _confirmed(guards: _Graphs, rival: _Graphs, x: float, y: float) -> list[str] | None:
    """The rival, the best guard, and a simple θ and β near the point where it beats them all."""
    nodes = rival.matrices.shape[1]
    matrices = np.concatenate([guards.matrices, rival.matrices])
    for largest in (2, 4, 10, 100, 10_000):
        beta = Fraction(-2 * log(x)).limit_denominator(largest)
        theta = Fraction(nodes * (1 - log(y) / log(x)) / 2).limit_denominator(largest)
        cost, scale = (theta / nodes).as_integer_ratio()
        edge = np.array([[0, -cost], [-cost, scale - 2 * cost]])
        batches = count_profiles(matrices, EdgePotential(np.zeros(2, int), edge, scale))
        rows = [spectra.row(row) for spectra in batches for row in range(len(spectra))]
        if Success(beta).best(Spectra.of(rows, scale)).tolist() == [len(guards)]:
            guard = Success(beta).best(Spectra.of(rows[:-1], scale))[0]
            return [*map(matrix_graph6, matrices[[-1, guard]]), str(theta), str(beta)]
    return None
