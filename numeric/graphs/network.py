"""A simple graph or digraph on labelled players, with exact weights.

Player k is `labels[k]`. Edge e joins `edges[e, 0]` to `edges[e, 1]`, and its weight is
`numerators[e] / denominator`. There are no loops, no repeated edges and no weights of 0.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import networkx as nx

MAX_NODES = 20_000_000
MAX_EDGES = 50_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Made by `read_graph` and `as_network`, which check and order what they are given."""

    labels: Sequence[Hashable]
    edges: NDArray[np.int64]
    """Shape (m, 2), in sorted order. Without direction, each edge is there once, as i < j."""
    numerators: NDArray[Any] | None = None
    """None when every weight is 1. They are int64, or Python integers where that is too small."""
    denominator: int = 1
    directed: bool = False
    notes: tuple[str, ...] = ()
    """Each decision that was taken in reading, such as "each edge is listed both ways"."""
    attributes: Mapping[str, tuple[Fraction | str, ...]] = field(default_factory=dict)
    """The columns of a node table, in the players' order. What is no number stays text."""

    @property
    def nodes(self) -> int:
        return len(self.labels)

    @property
    def size(self) -> int:
        """The number of edges, or of arcs."""
        return len(self.edges)

    @property
    def weighted(self) -> bool:
        return self.numerators is not None

    def weights(self) -> list[Fraction]:
        """Each edge's exact weight."""
        if self.numerators is None:
            return [Fraction(1)] * self.size
        return [Fraction(top, self.denominator) for top in self.numerators.tolist()]

    def to_networkx(self) -> nx.Graph[Hashable]:
        graph: nx.Graph[Hashable] = nx.DiGraph() if self.directed else nx.Graph()
        graph.add_nodes_from(self.labels)
        for name, values in self.attributes.items():
            nx.set_node_attributes(graph, dict(zip(self.labels, values, strict=True)), name)
        pairs = [(self.labels[i], self.labels[j]) for i, j in self.edges.tolist()]
        if self.weighted:
            for (u, v), weight in zip(pairs, self.weights(), strict=True):
                graph.add_edge(u, v, weight=weight)
        else:
            graph.add_edges_from(pairs)
        return graph

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Network)
            and (list(self.labels), self.directed) == (list(other.labels), other.directed)
            and np.array_equal(self.edges, other.edges)
            and self.weights() == other.weights()
        )

    def __str__(self) -> str:
        facts = [
            counted(self.nodes, "node"),
            counted(self.size, "arc" if self.directed else "edge"),
            "directed" if self.directed else "undirected",
            "weighted" if self.weighted else "unweighted",
        ]
        return ", ".join(facts) + (f" ({'; '.join(self.notes)})" if self.notes else "")

    def __repr__(self) -> str:
        return f"<Network: {self}>"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
