"""A large witness as a few classes of alike players, which a reader can take in.

The classes are the coarsest equitable partition: the members of a class have the same entries in
every vector and set, and equally many neighbours in each class of every graph.
"""

import itertools
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ...symbolic.exact.values import Assignment, Graph, Value, value_text
from ...symbolic.language.tree import Statement

_FEWEST_PLAYERS = 13
_MOST_CLASSES = 16
_LISTED_EDGES = 60


@dataclass(frozen=True)
class Structure:
    classes: tuple[tuple[int, ...], ...]

    @property
    def names(self) -> list[str]:
        return [f"V{k + 1}" for k in range(len(self.classes))]

    def degrees(self, graph: Graph) -> list[list[int]]:
        """How many neighbours a member of each class has in each class."""
        around = [set(graph.neighbours[members[0]]) for members in self.classes]
        return [[len(row.intersection(members)) for members in self.classes] for row in around]

    def room(self, row: int, column: int) -> int:
        """The most neighbours that a member of one class could have in another."""
        return len(self.classes[column]) - (row == column)

    def heading(self) -> str:
        if len(self.classes) == 1:
            return "one class, V1, of all the players"
        sizes = _listing(str(len(members)) for members in self.classes)
        named = zip(self.names, map(_players_text, self.classes), strict=True)
        members = "; ".join(f"{name} is {players}" for name, players in named)
        return f"{len(self.classes)} classes of sizes {sizes}: {members}"

    def lines(self, value: Value) -> list[str] | None:
        """A vector, a set or a graph, class by class. The first line follows the value's name."""
        if isinstance(value, Graph):
            return list(self._graph_lines(value))
        if isinstance(value, frozenset):
            inside = self._where([members[0] in value for members in self.classes], True)
            return [f" = {inside or '{}'}"]
        if not _is_vector(value):
            return None
        assert isinstance(value, tuple)
        entries = [value[members[0]] for members in self.classes]
        parts = (f"{value_text(x)} on {self._where(entries, x)}" for x in dict.fromkeys(entries))
        return [f" = {'; '.join(parts)}"]

    def _where(self, entries: Sequence[object], wanted: object) -> str:
        return _listing(name for name, x in zip(self.names, entries, strict=True) if x == wanted)

    def _graph_lines(self, graph: Graph) -> Iterator[str]:
        kind, verb = ("arc", "points to") if graph.directed else ("edge", "is joined to")
        count = len(graph.edges)
        yield f" has {count or 'no'} {kind}{'s' * (count != 1)}{':' * bool(count)}"
        determined = True
        for row, degrees in enumerate(self.degrees(graph)):
            parts = []
            for column, degree in enumerate(degrees):
                name, whole = self.names[column], degree == self.room(row, column)
                if degree and whole:
                    lone = len(self.classes[column]) == 1
                    parts.append(
                        name if lone else f"{'the rest' if row == column else 'all'} of {name}"
                    )
                elif degree:
                    parts.append(f"{degree} {'more ' * (row == column)}of {name}")
                    determined = False
            if parts:
                each = "each of " * (len(self.classes[row]) > 1)
                yield f"{each}{self.names[row]} {verb} {_listing(parts)}"
        if not determined:
            # Other graphs have the same counts, and the claim may hold on those.
            listed = count <= _LISTED_EDGES
            yield f"namely by the {graph}" if listed else f"the JSON report lists the {kind}s"


def structure_of(witness: Assignment, statement: Statement) -> Structure | None:
    """None if the witness is small, or its players are too unlike for classes to help."""
    values = [witness[name] for name in statement.variables if name in witness]
    graphs = [value for value in values if isinstance(value, Graph)]
    vectors = [value for value in values if isinstance(value, tuple) and _is_vector(value)]
    sets = [value for value in values if isinstance(value, frozenset)]
    players = witness["N"]
    if not isinstance(players, int) or players < _FEWEST_PLAYERS or not (graphs or vectors):
        return None
    named = [{witness[x]} for x, each in statement.variables.items() if each.domain == "player"]
    colours = _numbered(
        (*(vector[k] for vector in vectors), *(k in members for members in (*sets, *named)))
        for k in range(players)
    )
    if graphs:
        reversals = [
            Graph(players, frozenset((j, i) for i, j in g.edges), True)
            for g in graphs
            if g.directed
        ]
        colours = _refined(colours, [*graphs, *reversals])
    if (count := max(colours) + 1) > min(_MOST_CLASSES, 2 * players // 3):
        return None
    return Structure(
        tuple(tuple(k for k in range(players) if colours[k] == c) for c in range(count))
    )


def _refined(colours: list[int], graphs: list[Graph]) -> list[int]:
    """Colour refinement: split the classes by their members' neighbours, until none splits."""

    def signature(k: int) -> Hashable:
        counts = (Counter(colours[j] for j in graph.neighbours[k]) for graph in graphs)
        return colours[k], *(frozenset(count.items()) for count in counts)

    while max(colours) < _MOST_CLASSES:
        if (finer := _numbered(map(signature, range(len(colours))))) == colours:
            break
        colours = finer
    return colours


def _numbered(keys: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _is_vector(value: Value) -> bool:
    return isinstance(value, tuple) and not isinstance(value[0], tuple)


def _listing(words: Iterable[str]) -> str:
    return " and ".join(", ".join(words).rsplit(", ", 1))


def _players_text(members: Sequence[int]) -> str:
    parts = []
    for _, pairs in itertools.groupby(enumerate(members), lambda pair: pair[1] - pair[0]):
        run = [player for _, player in pairs]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run)
    return ", ".join(parts)
