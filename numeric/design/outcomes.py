"""The answer to a design question, and how it reads."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..games.text import number_text
from ..graphs.listing.graph6 import to_graph6
from ..graphs.network import Network, counted
from ..learning.text import Shown
from .estimates import Value
from .objectives import Objective, Success

if TYPE_CHECKING:
    import networkx as nx

_SHOWN = 60


@dataclass(frozen=True)
class Score:
    """How well learning does on one network: `p_optimum` at the given β, or else `beta_min`."""

    p_optimum: float | None
    log_p_optimum: float | None
    beta_min: float | None
    interval: tuple[float, float] | None = None
    """For a sampled estimate only: an interval for `log_p_optimum`, or else for `beta_min`."""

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
        elif self.log_p_optimum < -700:
            name, figure, shown = "log p_optimum", self.log_p_optimum, float
        else:
            name, figure, shown = "p_optimum", self.log_p_optimum, math.exp
        if self.interval is None:
            return f"{name} {shown(figure):.13g}"
        low, high = map(shown, self.interval)
        return f"{name} about {shown(figure):.4g} (sampled: {low:.4g} to {high:.4g})"


@dataclass(frozen=True, kw_only=True, repr=False)
class Design(Shown):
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

    def __str__(self) -> str:
        network, degrees = self.network, self.degrees
        spread = (
            f"{degrees[0]}-regular" if self.regular else f"degrees {min(degrees)} to {max(degrees)}"
        )
        ((setting, number),) = vars(self.objective).items()
        size = f"{counted(network.nodes, 'node')}, {counted(network.size, 'edge')}"
        rows: dict[str, Any] = {
            "add": _pairs(list(self.added)),
            "network": f"{size}, {spread}",
            "graph6": network.nodes <= _SHOWN and not network.weighted and self.graph6,
            "edges": not self.added and _pairs(self.edge_list),
            "value": f"{self.score} at {setting} = {number_text(number)}",
            "before": self.before,
            "baseline": self.baseline and f"{self.baseline}, by a random choice",
            "bound": self.bound and f"no graph of this size does better than {self.bound}",
            "optimal": f"{'yes' if self.optimal else 'not shown'}: {self.scope}",
        }
        rows |= {counted(d.network.size, "edge"): f"{d.score}  {d.graph6}" for d in self.by_edges}
        return "\n".join(f"{name:9} {text}" for name, text in rows.items() if text)


def _pairs(pairs: list[tuple[Hashable, Hashable]]) -> str:
    more = [f"and {len(pairs) - _SHOWN:,} more"] if len(pairs) > _SHOWN else []
    return ", ".join([f"{u}-{v}" for u, v in pairs[:_SHOWN]] + more)
