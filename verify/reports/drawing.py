"""A witness's graphs as pictures: where each node goes, and what it shows."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

lazy import networkx as nx

from ...symbolic.exact.values import Assignment, Graph, Value, value_text
from ...symbolic.language.claims import Claim
from .structure import Structure, structure_of

MAX_NODES = 40
_LEGIBLE_NODES, _LEGIBLE_EDGES = 24, 36
"""A larger graph is drawn as its classes, if it has few."""
_CLASS_SPACING = 1.8
_ROW_WIDTH = 6
_MAX_PICTURES = 6
NODE_RADIUS = 0.2
_CLEARANCE = 1.5 * NODE_RADIUS
# White for the first action, then colours that stay distinct in colour blindness and in print.
FILLS = ("FFFFFF", "8FBCE6", "F5C26B", "8FD3B6", "E3A6C9", "F3EC8B", "BDBDBD")


@dataclass(frozen=True)
class Dot:
    at: complex
    name: str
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
    counts: tuple[tuple[complex, str], ...] = ()
    """Between classes, how many neighbours a member has along each line, and where that stands."""

    def texts(self) -> list[tuple[complex, str]]:
        """All that stands outside the dots."""
        return [*((dot.tag_at, dot.tag) for dot in self.dots if dot.tag), *self.counts]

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
    structure = structure_of(witness, statement)
    if not isinstance(nodes, int) or (nodes > MAX_NODES and not structure):
        return []
    graphs = {name: value for name, value in witness.items() if isinstance(value, Graph)}
    for node in (node for top in (statement.says, *statement.given) for node in top.walk()):
        if (
            node.op == "graph6"
            and (graph := Graph(nodes, frozenset(node.value))) not in graphs.values()
        ):
            graphs[node.text or "the given graph"], structure = graph, None
    domains = {name: v.domain for name, v in statement.variables.items() if name in witness}
    shown = [name for name, domain in domains.items() if domain in ("profile", "set")]
    named = [name for name, domain in domains.items() if domain == "player"]
    found = []
    pictures = itertools.product(graphs.items(), shown or [""])
    for (name, graph), variable in itertools.islice(pictures, _MAX_PICTURES):
        marks = [
            (fill, " ".join(filter(None, [", ".join(x for x in named if witness[x] == k), action])))
            for k, (fill, action) in enumerate(_marks(claim, witness.get(variable), nodes))
        ]
        caption = f"{name}, with the {domains[variable]} {variable}" if variable else name
        caption += " shaded" * (domains.get(variable) == "set")
        if structure and (nodes > _LEGIBLE_NODES or len(graph.edges) > _LEGIBLE_EDGES):
            found.append(_of_classes(caption, graph, marks, structure))
        elif nodes <= MAX_NODES:
            dots = _dots(graph, _layout(graph), list(map(str, range(nodes))), marks)
            found.append(Drawing(caption, graph, dots))
    return found


def _marks(claim: Claim, value: Value | None, nodes: int) -> list[tuple[str, str]]:
    """Each node's colour and words, for a profile or a set."""
    if not isinstance(value, tuple):
        return [(FILLS[isinstance(value, frozenset) and k in value], "") for k in range(nodes)]
    actions = claim.file.actions
    order: list[object] = [*(actions if isinstance(actions, tuple) else dict.fromkeys([0, *value]))]
    shades = (min(order.index(x), len(FILLS) - 1) if x in order else 0 for x in value)
    return [
        (FILLS[k], f"plays {_short(value_text(x))}") for k, x in zip(shades, value, strict=True)
    ]


def _dots(
    graph: Graph, places: list[complex], names: list[str], marks: list[tuple[str, str]]
) -> tuple[Dot, ...]:
    return tuple(
        Dot(places[k], names[k], fill, tag, _beside(k, places, graph, len(tag)))
        for k, (fill, tag) in enumerate(marks)
    )


def _of_classes(
    caption: str, graph: Graph, marks: list[tuple[str, str]], structure: Structure
) -> Drawing:
    """A dot for each class. A number stands wherever not all possible links are there."""
    degrees, count = structure.degrees(graph), len(structure.classes)
    links = [(i, j) for i, j in itertools.permutations(range(count), 2) if degrees[i][j]]
    edges = frozenset((i, j) for i, j in links if graph.directed or i < j)
    quotient, own = Graph(count, edges, graph.directed), []
    for k, members in enumerate(structure.classes):
        fill, tag = marks[members[0]]
        within = "a clique" if degrees[k][k] == len(members) - 1 else f"{degrees[k][k]}-regular"
        words = [f"×{len(members)}" * (len(members) > 1), within * bool(degrees[k][k]), tag]
        own.append((fill, ", ".join(filter(None, words))))
    places = [place * _CLASS_SPACING for place in _layout(quotient)]
    counts = []
    for i, j in links:
        if degrees[i][j] < structure.room(i, j):
            along = (places[j] - places[i]) / abs(places[j] - places[i])
            counts.append((places[i] + along * (0.5 + 0.13j), str(degrees[i][j])))
    key = (
        "; a number is a member's neighbours along that line"
        if counts
        else ", fully joined along each line"
    )
    dots = _dots(quotient, places, structure.names, own)
    return Drawing(f"{caption}: classes of players{key}", quotient, dots, tuple(counts))


def _short(text: str) -> str:
    return text if len(text) <= 8 else "…"


def _layout(graph: Graph) -> list[complex]:
    """Of a few layouts in which no edge touches a third node, the one with fewest crossings."""
    count, parts = (
        graph.nodes,
        sorted(nx.connected_components(graph.to_networkx().to_undirected()), key=min),
    )
    if len(parts) > 1 and graph.edges:
        return _side_by_side(graph, [sorted(part) for part in parts])
    radius = 0.6 / math.sin(math.pi / max(count, 2))
    turns = (2 * math.pi * (k + 0.5) / count for k in range(count))
    circle = [radius * complex(-math.sin(turn), math.cos(turn)) for turn in turns]
    clear = [places for places in _spring_layouts(graph) if _is_clear(places, graph)]
    return min([*clear, circle], key=lambda places: _crossings(places, graph))


def _side_by_side(graph: Graph, components: list[list[int]]) -> list[complex]:
    """Each component by itself, in rows."""
    places, corner, lowest = [0j] * graph.nodes, 0j, 0.0
    for nodes in components:
        edges = frozenset((nodes.index(i), nodes.index(j)) for i, j in graph.edges if i in nodes)
        own = _layout(Graph(len(nodes), edges, graph.directed))
        shift = corner - complex(min(p.real for p in own), max(p.imag for p in own))
        for node, place in zip(nodes, own, strict=True):
            places[node] = place + shift
        right = max(p.real for p in own) + shift.real + 1.2
        lowest = min(lowest, min(p.imag for p in own) + shift.imag - 1.2)
        corner = complex(right, corner.imag) if right < _ROW_WIDTH else lowest * 1j
    return places


def _spring_layouts(graph: Graph) -> Iterator[list[complex]]:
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
