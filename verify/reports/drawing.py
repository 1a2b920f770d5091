"""A witness's graphs as pictures: where each node goes, and what it shows."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from ...symbolic.exact.values import Assignment, Graph, value_text
from ...symbolic.language.claims import Claim

MAX_NODES = 40
_MAX_PICTURES = 6
NODE_RADIUS = 0.2
_CLEARANCE = 1.5 * NODE_RADIUS
# White for the first action, then colours that stay distinct in colour blindness and in print.
FILLS = ("FFFFFF", "8FBCE6", "F5C26B", "8FD3B6", "E3A6C9", "F3EC8B", "BDBDBD")


@dataclass(frozen=True)
class Dot:
    at: complex
    fill: str
    tag: str
    """What stands beside the node: its action, and the variables that name it."""
    tag_at: complex


@dataclass(frozen=True)
class Drawing:
    """Lengths are such that an edge is about 1 long."""

    caption: str
    graph: Graph
    dots: tuple[Dot, ...]

    def segments(self) -> Iterator[tuple[complex, complex]]:
        """Each edge from rim to rim. Opposite arcs run side by side."""
        for i, j in sorted(self.graph.edges):
            start, end = self.dots[i].at, self.dots[j].at
            along = (end - start) / abs(end - start) * NODE_RADIUS
            aside = along * 0.25j if (j, i) in self.graph.edges else 0
            yield start + along + aside, end - along + aside


def drawings(claim: Claim, witness: Assignment) -> list[Drawing]:
    """Each graph with each profile."""
    nodes, statement = witness["N"], claim.statement
    if not isinstance(nodes, int) or nodes > MAX_NODES:
        return []
    graphs = {name: value for name, value in witness.items() if isinstance(value, Graph)}
    for node in (node for top in (statement.says, *statement.given) for node in top.walk()):
        if (
            node.op == "graph6"
            and (graph := Graph(nodes, frozenset(node.value))) not in graphs.values()
        ):
            graphs[node.text or "the given graph"] = graph
    domains = {name: v.domain for name, v in statement.variables.items() if name in witness}
    profiles = [name for name, domain in domains.items() if domain == "profile"]
    named = [name for name, domain in domains.items() if domain == "player"]
    found = []
    pictures = itertools.product(graphs.items(), profiles or [None])
    for (name, graph), profile in itertools.islice(pictures, _MAX_PICTURES):
        plays = witness[profile] if profile else ()
        assert isinstance(plays, tuple)
        order = list(claim.file.actions or dict.fromkeys([Fraction(0), *plays]))
        places, dots = _layout(graph), []
        for k, place in enumerate(places):
            tags = [variable for variable in named if witness[variable] == k]
            shade = order.index(plays[k]) if plays and plays[k] in order else 0  # pyright: ignore[reportArgumentType]
            action = f"plays {_short(value_text(plays[k]))}" if plays else ""
            tag = " ".join(filter(None, [", ".join(tags), action]))
            fill = FILLS[min(shade, len(FILLS) - 1)]
            dots.append(Dot(place, fill, tag, _beside(k, places, graph, len(tag))))
        found.append(
            Drawing(f"{name}, with the profile {profile}" if profile else name, graph, tuple(dots))
        )
    return found


def _short(text: str) -> str:
    return text if len(text) <= 8 else "…"


def _layout(graph: Graph) -> list[complex]:
    """Of a few layouts in which no edge touches a third node, the one with fewest crossings."""
    count = graph.nodes
    radius = 0.6 / math.sin(math.pi / max(count, 2))
    turns = (2 * math.pi * (k + 0.5) / count for k in range(count))
    circle = [radius * complex(-math.sin(turn), math.cos(turn)) for turn in turns]
    clear = [places for places in _spring_layouts(graph) if _is_clear(places, graph)]
    return min([*clear, circle], key=lambda places: _crossings(places, graph))


def _spring_layouts(graph: Graph) -> Iterator[list[complex]]:
    import networkx as nx

    network = nx.Graph(sorted(graph.edges))
    if len(network) < max(graph.nodes, 3) or not nx.is_connected(network):
        return
    for seed in range(3):
        springs = nx.kamada_kawai_layout(network, pos=nx.spring_layout(network, seed=seed))
        places = [complex(*springs[k]) for k in range(graph.nodes)]
        gaps = [p - q for p, q in itertools.combinations(places, 2)]
        widest, nearest = max(gaps, key=abs), min(map(abs, gaps))
        if nearest * graph.nodes > abs(widest):
            # The longest extent lies flat, and the nearest two nodes are 1 apart.
            yield [place / widest * abs(widest) / -nearest for place in places]


def _crossings(places: list[complex], graph: Graph) -> int:
    def parts(edge: tuple[int, int], other: tuple[int, int]) -> bool:
        start, end = (places[k] for k in edge)
        return math.prod(((places[k] - start) / (end - start)).imag for k in other) < -1e-9

    return sum(parts(e, f) and parts(f, e) for e, f in itertools.combinations(graph.edges, 2))


def _distance(point: complex, start: complex, end: complex) -> float:
    share = min(1.0, max(0.0, ((point - start) / (end - start)).real))
    return abs(point - start - share * (end - start))


def _is_clear(places: list[complex], graph: Graph) -> bool:
    return all(
        _distance(place, places[i], places[j]) > _CLEARANCE
        for i, j in graph.edges
        for k, place in enumerate(places)
        if k not in (i, j)
    )


def _beside(node: int, places: list[complex], graph: Graph, letters: int) -> complex:
    """The centre of a node's tag, on the side with the most room."""
    half = 0.04 * letters
    offsets = (-0.36j, 0.36j, 0.29 + half, -0.29 - half)
    others = [place for k, place in enumerate(places) if k != node]

    def room(offset: complex) -> float:
        points = [places[node] + offset + shift for shift in (-half, 0, half)]
        to_edges = (_distance(p, places[i], places[j]) for p in points for i, j in graph.edges)
        to_nodes = (abs(point - other) - 0.4 for point in points for other in others)
        return round(min([0.28, *to_edges, *to_nodes]), 2)

    return places[node] + max(offsets, key=room)
