"""The answer to a design question, and how it reads."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

import numpy as np
lazy import networkx as nx

from ...display import Column, Fact, Part, Shown, Table, number_text
from ..graphs.listing.graph6 import to_graph6
from ..graphs.network import Network, counted
from ..learning.text import interval_text
from .estimates import Value
from .objectives import Objective, Success
lazy from ...charts import NetworkDrawing

_SHOWN = 60
_OPTIMAL = {True: "yes", False: "not shown"}


@dataclass(frozen=True)
class Score:
    """How well learning does on one network: `p_optimum` at the given β, or else `beta_min`."""

    p_optimum: float | None
    log_p_optimum: float | None
    beta_min: float | None
    interval: tuple[float, float] | None = None
    """For a sampled estimate only: a 99% interval for `log_p_optimum`, or else for `beta_min`."""

    @staticmethod
    def of(value: Value, objective: Objective, bound: float = 0.0) -> Score:
        value = value.at_least(bound)
        if isinstance(objective, Success):
            interval = value.interval and (-value.interval[1], -value.interval[0])
            return Score(math.exp(-value.cost), 0.0 - value.cost, None, interval)
        return Score(None, None, value.cost if value.cost < math.inf else None, value.interval)

    @property
    def cost(self) -> float:
        """Lower is better."""
        if self.log_p_optimum is not None:
            return -self.log_p_optimum
        return math.inf if self.beta_min is None else self.beta_min

    def __str__(self) -> str:
        if self.log_p_optimum is None and self.beta_min is None:
            return "no beta_min found" if self.interval else "no beta is enough"
        if self.log_p_optimum is None:
            name, figure, shown = "beta_min", self.beta_min or 0.0, float
        elif min(self.interval or [self.log_p_optimum]) < -700:
            name, figure, shown = "log p_optimum", self.log_p_optimum, float
        else:
            name, figure, shown = "p_optimum", self.log_p_optimum, math.exp
        if self.interval is None:
            return f"{name} {shown(figure):.13g}"
        ends = interval_text(*map(shown, self.interval))
        return f"{name} about {shown(figure):.4g} (sampled: {ends})"

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"estimated": bool(self.interval)}


@dataclass(frozen=True, kw_only=True, repr=False)
class Design(Shown):
    csv_columns: ClassVar[tuple[str, ...]] = ("source", "target", "added")

    network: Network
    score: Score
    objective: Objective
    optimal: bool
    """True only after a complete search, in which near-ties were settled exactly."""
    scope: str
    searched: int
    ties: int | None = None
    """After a complete search, how many are as good as this one, itself included."""
    bound: Score | None = None
    """No graph of this size does better."""
    baseline: Score | None = None
    """That of a random connected graph, or of as many edges added at random."""
    before: Score | None = None
    """That of the network before the edges were added."""
    added: tuple[tuple[Hashable, Hashable], ...] = ()
    by_edges: tuple[Design, ...] = ()
    """With `at_most`, the best for each number of edges."""

    @property
    def p_optimum(self) -> float | None:
        return self.score.p_optimum

    @property
    def beta_min(self) -> float | None:
        return self.score.beta_min

    @property
    def graph(self) -> nx.Graph[Hashable]:
        return self.network.to_networkx()

    @property
    def edge_list(self) -> list[tuple[Hashable, Hashable]]:
        labels = self.network.labels
        return [(labels[i], labels[j]) for i, j in self.network.edges.tolist()]

    @property
    def graph6(self) -> str:
        return to_graph6(self.network.nodes, self.network.edges)

    @property
    def degrees(self) -> tuple[int, ...]:
        return tuple(np.bincount(self.network.edges.ravel(), minlength=self.network.nodes).tolist())

    @property
    def regular(self) -> bool:
        return len(set(self.degrees)) == 1

    def describe(self) -> Sequence[Part]:
        network, degrees = self.network, self.degrees
        spread = (
            f"{degrees[0]}-regular" if self.regular else f"degrees {min(degrees)} to {max(degrees)}"
        )
        size = f"{counted(network.nodes, 'node')}, {counted(network.size, 'edge')}, {spread}"
        ((setting, number),) = vars(self.objective).items()
        score, goal = self.score.to_dict(), "p_optimum" if setting == "beta" else "beta_min"
        short = network.nodes <= _SHOWN and not network.weighted

        def beside(name: str, other: Score | None, form: str = "{}") -> Fact:
            return Fact(name, other and other.to_dict(), name if other else "", form.format(other))

        rows = [{"size": entry.network.size, "design": entry} for entry in self.by_edges]
        columns = [
            Column("edges", "size"),
            Column("value", lambda row: row["design"].score),
            Column("graph6", lambda row: row["design"].graph6),
        ]
        return [
            Fact("added", self.added, "add" * bool(self.added), _pairs(self.added)),
            Fact("", size, "network"),
            Fact("nodes", network.nodes),
            Fact("edges", network.size),
            Fact("graph6", self.graph6 if short else lambda: self.graph6, "graph6" * short),
            Fact(
                "edge_list", self.edge_list, "" if self.added else "edges", _pairs(self.edge_list)
            ),
            Fact("degrees", degrees),
            Fact("regular", self.regular),
            Fact(setting, number),
            Fact(
                goal, score.pop(goal), "value", f"{self.score} at {setting} = {number_text(number)}"
            ),
            *map(Fact, score, score.values(), strict=True),
            beside("before", self.before),
            beside("baseline", self.baseline, "{}, by a random choice"),
            beside("bound", self.bound, "no graph of this size does better than {}"),
            Fact("optimal", self.optimal, "optimal", f"{_OPTIMAL[self.optimal]}: {self.scope}"),
            *(Fact(key, getattr(self, key)) for key in ("scope", "searched", "ties", "by_edges")),
            Fact("notes", network.notes),
            Table("", rows, columns),
        ]

    def records(self) -> list[dict[str, Any]]:
        """One row for each edge."""
        new = set(self.added)
        return [{"source": u, "target": v, "added": (u, v) in new} for u, v in self.edge_list]

    def picture(self) -> NetworkDrawing:
        """The network, with the added edges in bold."""
        network, new = self.network, set(self.added)
        edges = [(i, j) for i, j in network.edges.tolist()]
        marked = [edge for edge, named in zip(edges, self.edge_list, strict=True) if named in new]
        return NetworkDrawing(str(self.score), network.labels, edges, marked=marked)


def _pairs(pairs: Sequence[tuple[Hashable, Hashable]]) -> str:
    more = [f"and {len(pairs) - _SHOWN:,} more"] if len(pairs) > _SHOWN else []
    return ", ".join([f"{u}-{v}" for u, v in pairs[:_SHOWN]] + more)
