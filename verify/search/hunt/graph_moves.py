"""Random networks to start from, and small random changes to them.

A move changes a whole batch in place, each candidate in its own way.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ....numeric.claims.margins.classes import Array
from .candidates import GRAPHS, Candidates, Form

type Move = Callable[[Candidates, Generator], None]


def log_uniform(rng: Generator, low: Array | float, high: Array | float, shape: object) -> Array:
    return low * (high / low) ** rng.random(shape)  # pyright: ignore


def one_of(options: Array, rng: Generator) -> Array:
    """For each row, a random place where it is true, or any place if there is none."""
    return (options + rng.random(options.shape)).argmax(-1)


def _parents(count: int, classes: int, rng: Generator) -> Array:
    """Random trees, from paths to stars, as an earlier parent for each node."""
    bias = log_uniform(rng, 0.01, 30.0, (count, 1))
    return (rng.random((count, classes)) ** bias * np.arange(classes)).astype(int)


def random_links(count: int, classes: int, domain: str, rng: Generator) -> Array:
    """Trees, regular, bipartite and nested graphs, and graphs of every density."""
    every, shape = np.arange(classes), (count, classes, classes)
    noise, density = rng.random(shape), rng.random((count, 1, 1))
    tree = _parents(count, classes, rng)[:, :, None] == every
    apart = abs(every[:, None] - every)
    side, weight = every < rng.integers(0, classes, (count, 1)), rng.random((count, classes))
    families = [
        noise < density,
        tree,
        tree | (noise < density**2 / 2),
        tree | (side[:, :, None] & side[:, None]),
        (noise[:, 0] < density[:, 0])[:, np.minimum(apart, classes - apart)],
        (side[:, :, None] != side[:, None]) & (noise < density**0.3),
        weight[:, :, None] + weight[:, None] < 2 * density,
    ]
    links = np.choose(rng.integers(0, len(families), (count, 1, 1)), families)
    lower = np.tril(links, -1)
    upper = lower.mT
    if domain == "digraph":
        upper = np.where(rng.random((count, 1, 1)) < 0.5, upper, noise < density) & (
            every[:, None] < every
        )
    cliques = rng.random((count, classes, 1)) < density * (rng.random((count, 1, 1)) < 0.7)
    return (lower | upper | (cliques & (apart == 0))).astype(float)


def start_equitable(found: Candidates, rng: Generator) -> None:
    """Degrees along a tree of classes, the sizes that they imply, and a few more links."""
    count, classes, (name,) = len(found), found.classes, found.named(*GRAPHS)
    rows, parents = np.arange(count), _parents(count, classes, rng)
    most = log_uniform(rng, 3.0, 12.0, count)
    degrees, sizes = np.zeros((count, classes, classes)), np.ones_like(found.sizes)
    for child in range(1, classes):
        parent = parents[:, child]
        down, up = log_uniform(rng, 1.0, most, (2, count)).astype(int)
        degrees[rows, parent, child], degrees[rows, child, parent] = down, up
        sizes[:, child] = sizes[rows, parent] * down
        sizes[:, :child] *= up[:, None]
    _with_degrees(found, name, degrees, sizes)
    # Dense networks start from classes of one size, between which every degree is possible.
    dense = rng.random(count) < 0.15
    found.sizes[dense] = log_uniform(rng, 2.0, 24.0, (count, 1)).astype(int)[dense]
    more = np.triu(rng.random(degrees.shape) < 0.4 * rng.random((count, 1, 1)) - 0.1)
    more = more * rng.random(degrees.shape) ** 2
    more[dense], degrees[dense] = np.triu(rng.uniform(-0.5, 1.5, more.shape)).clip(0, 1)[dense], 0
    found.values[name][:] = np.where(degrees > 0, found.values[name], np.maximum(more, more.mT))


def _degrees(found: Candidates, name: str) -> Array:
    return np.rint(found.values[name] * (found.sizes[:, None] - np.eye(found.classes)))


def _with_degrees(found: Candidates, name: str, degrees: Array, proportions: Array) -> None:
    """Set the least sizes in these proportions that have room for these degrees."""
    sizes, own = proportions // np.gcd.reduce(proportions, 1)[:, None], np.eye(found.classes)
    times = np.ceil((degrees + own) / sizes[:, None]).max((1, 2)).astype(int)
    times += times % 2 * (degrees.diagonal(0, 1, 2) * sizes % 2).max(1).astype(int)
    found.sizes[:] = np.minimum(sizes * times[:, None], 10**6)
    shares = degrees / np.maximum(found.sizes[:, None] - own, 1)
    found.values[name][:] = (
        np.maximum(shares, shares.mT) if found.domains[name] == "graph" else shares
    )


class _Edit:
    """Changes to one graph, which in some candidates the other graphs undergo too."""

    def __init__(self, found: Candidates, rng: Generator) -> None:
        names = found.named(*GRAPHS)
        self.found, self.rng, self.name = found, rng, names[rng.integers(len(names))]
        self.shares, self.rows = found.values[self.name], np.arange(len(found))
        self.jointly = np.flatnonzero(rng.random(len(found)) < 0.6)

    def any_class(self) -> Array:
        return self.rng.integers(0, self.found.classes, len(self.rows))

    def neighbour(self, of: Array, linked: bool = True) -> Array:
        others = np.arange(self.found.classes) != of[:, None]
        return one_of(((self.shares[self.rows, of] > 0) == linked) & others, self.rng)

    def set(self, start: Array, end: Array, share: Array | float) -> None:
        share = np.broadcast_to(share, start.shape)
        for name in self.found.named(*GRAPHS):
            rows, shares = self.rows if name == self.name else self.jointly, self.found.values[name]
            shares[rows, start[rows], end[rows]] = share[rows]
            if self.found.domains[name] == "graph":
                shares[rows, end[rows], start[rows]] = share[rows]

    def swap(self, start: Array, first: Array, second: Array) -> None:
        shares = self.shares[self.rows, start, first], self.shares[self.rows, start, second]
        self.set(start, first, shares[1])
        self.set(start, second, shares[0])

    def isolate(self, node: Array) -> None:
        for name in self.found.named(*GRAPHS):
            rows, shares = self.rows if name == self.name else self.jointly, self.found.values[name]
            shares[rows, node[rows]] = shares[rows, :, node[rows]] = 0


def toggle(found: Candidates, rng: Generator) -> None:
    edit = _Edit(found, rng)
    start, end = edit.any_class(), edit.any_class()
    # Half of the time a link is sought, or sparse graphs would hardly ever lose one.
    end = np.where(rng.random(len(found)) < 0.3, edit.neighbour(start), end)
    new = rng.random(len(found)) ** 2 if found.form is Form.EQUITABLE else 1.0
    edit.set(start, end, (edit.shares[edit.rows, start, end] == 0) * new)


def rewire(found: Candidates, rng: Generator) -> None:
    edit = _Edit(found, rng)
    start = edit.any_class()
    edit.swap(start, edit.neighbour(start), edit.neighbour(start, linked=False))


def exchange(found: Candidates, rng: Generator) -> None:
    """Two links trade ends, which keeps every degree."""
    edit = _Edit(found, rng)
    first = edit.any_class()
    old, new = edit.neighbour(first), edit.neighbour(first, linked=False)
    second = one_of((edit.shares[edit.rows, new] > 0) & (edit.shares[edit.rows, old] == 0), rng)
    edit.swap(first, old, new)
    edit.swap(second, old, new)


def graft(found: Candidates, rng: Generator) -> None:
    """A node leaves, with two of its neighbours joined, and returns as a leaf or within a link."""
    edit = _Edit(found, rng)
    node = edit.any_class()
    left, right = edit.neighbour(node), edit.neighbour(node)
    edit.set(left, right, np.where(left != right, 1, edit.shares[edit.rows, left, right]))
    _attach(edit, node)


def _attach(edit: _Edit, node: Array) -> None:
    edit.isolate(node)
    host = edit.any_class()
    other, within = edit.neighbour(host), edit.rng.random(len(node)) < 0.5
    edit.set(host, other, np.where(within, 0, edit.shares[edit.rows, host, other]))
    edit.set(node, other, within * 1.0)
    edit.set(node, host, 1.0)


def clone(found: Candidates, rng: Generator) -> None:
    """One class becomes a copy of another, with its links and its entries in every vector."""
    count, classes = len(found), found.classes
    rows, (copy, model) = np.arange(count), rng.integers(0, classes, (2, count))
    sources = np.where(np.arange(classes) == copy[:, None], model[:, None], np.arange(classes))
    cloned, linked = found.regrouped(sources), rng.random(count) < 0.5
    for name, value in found.values.items():
        if value.ndim > 1:
            value[:] = cloned.values[name]
        if value.ndim > 2 and found.form is Form.PLAIN:
            value[rows, copy, model] = value[rows, model, copy] = linked
    if found.form is not Form.PLAIN:
        # The two then share the members of the model.
        part = np.where(linked, 1, found.sizes[rows, model] // 2)
        found.sizes[rows, model] -= part
        found.sizes[rows, copy] = part


def grown(found: Candidates, classes: int, rng: Generator) -> Candidates:
    """With further classes, each split off an old one, or a new leaf, or a node within a link."""
    rows = np.arange(len(found))
    while (new := found.classes) < classes:
        model = rng.integers(0, new, len(found))
        found = found.regrouped(np.column_stack([np.tile(np.arange(new), (len(rows), 1)), model]))
        half = found.sizes[rows, model] // 2
        found.sizes[:, new] = np.where(rng.random(len(rows)) < 0.5, half, np.minimum(half, 1))
        found.sizes[rows, model] -= found.sizes[:, new]
        if found.named(*GRAPHS):
            part = found.rows(chosen := np.flatnonzero((half == 0) | (rng.random(len(rows)) < 0.3)))
            part.sizes[:, new] = 1
            _attach(_Edit(part, rng), np.full(len(part), new))
            found.put(chosen, part)
    found.mend()
    return found


def align(found: Candidates, rng: Generator) -> None:
    """One graph takes over some of another's links and gaps."""
    first, second = rng.permutation(found.named(*GRAPHS))[:2]
    taker, giver = found.values[first], found.values[second]
    giver = np.maximum(giver, giver.mT) if found.domains[first] == "graph" else giver
    chosen = rng.random(found.sizes.shape) < 2 * rng.random((len(found), 1))
    taker[:] = np.where(chosen[:, :, None] & chosen[:, None], giver, taker)


def resize(found: Candidates, rng: Generator) -> None:
    """One class, or every class of more than one, grows or shrinks."""
    count, sizes = len(found), found.sizes
    one = np.arange(found.classes) == rng.integers(0, found.classes, (count, 1))
    chosen = np.where(rng.random((count, 1)) < 0.25, sizes > 1, one)
    change = rng.normal(size=(count, 1)) * log_uniform(rng, 0.03, 1.5, (count, 1))
    steps = np.maximum(np.rint(abs(sizes * np.expm1(change))), 1) * np.sign(change)
    sizes += (chosen * steps).astype(int)


def transfer(found: Candidates, rng: Generator) -> None:
    rows, (giver, taker) = np.arange(len(found)), rng.integers(0, found.classes, (2, len(found)))
    moving = log_uniform(rng, 1.0, found.sizes[rows, giver], len(found)).astype(int)
    found.sizes[rows, giver] -= moving
    found.sizes[rows, taker] += moving


def nudge(found: Candidates, rng: Generator) -> None:
    """A share between two classes takes the next possible value."""
    edit = _Edit(found, rng)
    start = edit.any_class()
    end = np.where(rng.random(len(found)) < 0.5, edit.neighbour(start), edit.any_class())
    step = found.share_steps(edit.name)[edit.rows, start, end] * rng.choice([-1, 1], len(found))
    edit.set(start, end, abs(edit.shares[edit.rows, start, end] + step).round(12))


def rebalance(found: Candidates, rng: Generator) -> None:
    """One class has more or fewer neighbours in another, and the sizes follow."""
    edit = _Edit(found, rng)
    rows, start = edit.rows, edit.any_class()
    end, degrees = edit.neighbour(start), _degrees(found, edit.name)
    old = np.maximum(degrees[rows, start, end], 1).astype(int)
    change = np.ceil(old * rng.random(len(found)) ** 3).astype(int)
    new = np.maximum(old + change * rng.choice([-1, 1], len(found)), 1)
    degrees[rows, start, end] *= new / old
    beyond = np.arange(found.classes) == end[:, None]
    for _ in range(found.classes - 2):
        beyond |= np.matvec(degrees, beyond * 1.0) > 0
        beyond[rows, start] = False
    _with_degrees(
        found, edit.name, degrees, found.sizes * np.where(beyond, new[:, None], old[:, None])
    )


def match_size(found: Candidates, rng: Generator) -> None:
    """A class gets a size in a simple ratio to another's, which allows many shares between them."""
    edit = _Edit(found, rng)
    node, (above, below) = edit.any_class(), log_uniform(rng, 1.0, 5.0, (2, len(found))).astype(int)
    model = found.sizes[edit.rows, edit.neighbour(node)]
    found.sizes[edit.rows, node] = model * above // np.gcd(model, below)


def network_moves(found: Candidates) -> list[Move]:
    """A move that is listed twice is made twice as often."""
    graphs = len(found.named(*GRAPHS))
    moves: list[Move] = [toggle, toggle, rewire, graft, clone] if graphs else [clone]
    if graphs > 1:
        moves += [align]
    match found.form:
        case Form.PLAIN:
            return moves + [toggle, rewire, exchange] * (graphs > 0)
        case Form.TWINS:
            return [*moves, resize, resize, resize, transfer]
    return [*moves, nudge, nudge, nudge, rebalance, rebalance, rebalance, match_size, resize]
