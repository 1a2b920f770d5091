"""A batch of points at which a claim might fail, each made of classes of alike players."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
lazy import networkx as nx

from ....numeric.claims.margins.classes import Array

GRAPHS = ("graph", "digraph")


class Form(Enum):
    PLAIN = auto()
    """Each class is one player."""
    TWINS = auto()
    """Two classes are linked completely or not at all, and so is each class within itself."""
    EQUITABLE = auto()
    """All members of a class have equally many neighbours in each class."""


@dataclass(frozen=True)
class Candidates:
    """Each array has one row for each candidate."""

    form: Form
    domains: Mapping[str, str]
    sizes: Array
    values: dict[str, Array]
    """A number; a player's class; an entry for each class; or the shares of linked pairs."""

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def classes(self) -> int:
        return self.sizes.shape[1]

    @property
    def players(self) -> Array:
        return self.sizes.sum(1)

    @property
    def arcs(self) -> Array:
        pairs = self.sizes[:, :, None] * (self.sizes[:, None] - np.eye(self.classes))
        linked = ((self.values[name] * pairs).sum((1, 2)) for name in self.named(*GRAPHS))
        return np.rint(sum(linked, np.zeros(len(self))))

    def named(self, *domains: str) -> list[str]:
        return [name for name, domain in self.domains.items() if domain in domains]

    def rows(self, rows: Array | Sequence[int | np.intp]) -> Candidates:
        """A copy of these rows."""
        chosen: Array = np.asarray(rows) if len(rows) else np.empty(0, int)
        values = {name: value[chosen] for name, value in self.values.items()}
        return Candidates(self.form, self.domains, self.sizes[chosen], values)

    def repeated(self, count: int) -> Candidates:
        return self.rows(np.arange(count) % len(self))

    def put(self, rows: Array, others: Candidates) -> None:
        self.sizes[rows] = others.sizes
        for name, value in self.values.items():
            value[rows] = others.values[name]

    def regrouped(self, sources: Array) -> Candidates:
        """The candidates whose classes are copies of these. A player whose class goes is moved."""
        rows, values = np.arange(len(self))[:, None], {}
        for name, value in self.values.items():
            if self.domains[name] == "player":
                value = (sources == value[:, None]).argmax(1)
            elif value.ndim == 2:
                value = value[rows, sources]
            elif value.ndim == 3:
                value = value[rows[..., None], sources[:, :, None], sources[:, None]]
            values[name] = value.copy()
        return replace(self, sizes=self.sizes[rows, sources], values=values)

    def without_each_class(self) -> Candidates:
        """Of one candidate."""
        every = np.arange(self.classes)
        return self.repeated(self.classes).regrouped(np.array([np.delete(every, k) for k in every]))

    def alike_together(self) -> Candidates:
        """One plain candidate, relabelled so that players who look alike are consecutive."""
        keys = [x[0].round(9) for x in self.values.values() if x.ndim == 2]
        keys += [np.arange(self.classes) != self.values[x] for x in self.named("player")]
        for name in self.named(*GRAPHS):
            links, walks = self.values[name][0], [np.ones(self.classes)]
            for _ in range(4):
                walks.append(links @ walks[-1])
            keys += [-counts for counts in reversed(walks)]
        return self.regrouped(np.lexsort(keys)[None]) if keys else self

    def largest_component(self) -> Candidates:
        """Of one plain candidate with one graph."""
        links = self.values[self.named(*GRAPHS)[0]][0]
        graph = nx.from_numpy_array(links + links.T)
        return self.regrouped(np.array([sorted(max(nx.connected_components(graph), key=len))]))

    def mend(self) -> None:
        """Make the sizes and shares those of a network of this form, after a move."""
        np.maximum(self.sizes, 1, out=self.sizes)
        for name in self.named("player"):
            self.sizes[np.arange(len(self)), self.values[name]] = 1
        for name in self.named(*GRAPHS):
            shares = self.values[name]
            if self.form is Form.EQUITABLE:
                steps = self.share_steps(name)
                whole = np.clip(np.rint(shares / steps), shares > 1e-9, np.floor(1 / steps + 1e-9))
                shares[:] = whole * steps
            elif self.form is Form.PLAIN:
                shares *= 1 - np.eye(self.classes)

    def share_steps(self, name: str) -> Array:
        """The shares that give whole degrees on both sides are the multiples of these."""
        sizes, every = self.sizes, np.arange(self.classes)
        steps = 1 / np.gcd(sizes[:, :, None], sizes[:, None])
        # An odd number of players cannot each have an odd number of neighbours among themselves.
        least = 1 + (sizes % 2) * (self.domains[name] == "graph")
        steps[:, every, every] = np.minimum(least / np.maximum(sizes - 1, 1), 1)
        return steps

    def realised(self) -> Candidates:
        """One candidate, player by player."""
        if self.form is Form.PLAIN:
            return self
        sizes = self.sizes[0]
        classes = np.repeat(np.arange(self.classes), sizes)
        spread = self.regrouped(classes[None])
        places = np.arange(len(classes)) - (sizes.cumsum() - sizes)[classes]
        apart, own = places[:, None] - places, sizes[classes]
        for name in self.named(*GRAPHS):
            shares, period = spread.values[name][0], np.gcd(own[:, None], own)
            ahead = np.where(classes[:, None] < classes, apart, -apart) % period
            within = _circulant(apart % own, own, np.rint(shares * (own - 1)), self.domains[name])
            linked = np.where(classes[:, None] == classes, within, ahead < np.rint(shares * period))
            spread.values[name] = linked[None].astype(float)
        return replace(spread, form=Form.PLAIN, sizes=np.ones_like(spread.sizes))


def _circulant(ahead: Array, size: Array, degree: Array, domain: str) -> Array:
    """Whether two players on a circle, one so far ahead, are linked in a regular graph."""
    if domain == "digraph":
        return (ahead > 0) & (ahead <= degree)
    distance = np.minimum(ahead, size - ahead)
    opposite = (2 * distance == size) & (degree % 2 == 1)
    return (distance > 0) & ((2 * distance <= degree) | opposite)
