"""From the pairs that a source lists to a simple graph.

Every reader ends here, so loops, repeats, zeros and direction are treated alike in all formats:
what has one meaning is done and noted, and what has two is refused until an option settles it.
"""

import math
from collections.abc import Hashable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....errors import InputError, TooLargeError
from ..network import MAX_EDGES, MAX_NODES, Network, counted
from .weights import Place, Weights, narrowed

REPEATS = ("merge", "sum")
CHOOSE_DIRECTION = "Choose --directed or --undirected (directed=True or False)."


@dataclass(frozen=True)
class Options:
    """The user's answers to what a source leaves open. See `read_graph`."""

    directed: bool | None = None
    header: bool | None = None
    weight: str | None = None
    ignore_weights: bool = False
    drop_loops: bool = False
    repeats: str | None = None
    ends: tuple[str, ...] = ()
    relation: str | None = None


@dataclass
class Draft:
    """What a source says, before any check."""

    labels: Sequence[Hashable]
    pairs: NDArray[np.int64]
    place: Place
    weights: Weights | None = None
    directed: bool | None = None
    """None when the source does not say."""
    matrix: bool = False
    """Whether pairs are a matrix's entries, which are undirected just when it is symmetric."""
    notes: list[str] = field(default_factory=list)
    answered: set[str] = field(default_factory=set)
    """Which of `ends` and `relation` the source had a use for."""
    adds_repeats: bool = False
    """Whether the format says that repeated entries add up."""
    asks: bool = True
    """Whether to refuse what may be several relations. A graph in memory is one graph."""
    attributes: dict[str, tuple[Fraction | str, ...]] = field(default_factory=dict)

    def keep(self, rows: NDArray[np.intp]) -> None:
        """Keep the pairs at these positions, in this order."""
        place = self.place
        self.pairs, self.place = self.pairs[rows], lambda k: place(int(rows[k]))
        if self.weights is not None:
            self.weights = Weights(self.weights.numerators[rows], self.weights.denominator)

    def set_direction(self, arcs: NDArray[np.bool_]) -> None:
        """Say of each pair whether it is an arc."""
        self.directed = bool(arcs.any())
        if self.directed and not arcs.all():
            self.notes.append("it has edges beside arcs, and each edge is read as two arcs")
            self.keep(np.r_[np.arange(len(arcs)), np.flatnonzero(~arcs)])
            self.pairs[len(arcs) :] = self.pairs[len(arcs) :, ::-1]


EDGE_LIMIT = ContextVar("EDGE_LIMIT", default=MAX_EDGES)
"""A caller that cannot use a graph past some size sets this, so that none is built in vain."""


def check_size(name: str, nodes: int, edges: float = 0) -> None:
    """Refuse a graph by its stated size, before memory is taken."""
    if nodes > MAX_NODES or edges > MAX_EDGES:
        raise TooLargeError(
            f"{name}: this is past the limit of {MAX_NODES:,} nodes and {MAX_EDGES:,} edges. "
            "Take a smaller graph."
        )
    if edges > (limit := EDGE_LIMIT.get()):
        raise TooLargeError(
            f"{name}: has {edges:,.0f} edges, and this analysis takes at most {limit:,}. Take a "
            "smaller or sparser graph."
        )


def as_pairs(pairs: Any) -> NDArray[np.int64]:
    return np.asarray(pairs, np.int64).reshape(-1, 2)


def assemble(draft: Draft, options: Options) -> Network:
    nodes, notes = len(draft.labels), list(draft.notes)
    tails, heads = draft.pairs.T
    weights, denominator = draft.weights or (None, 1)
    listed = _true_edges(draft, options, notes)
    if options.ignore_weights and weights is not None:
        if (weights[listed] != denominator).any():
            notes.append("weights are ignored")
        weights, denominator = None, 1
    if len(listed) < len(tails):
        tails, heads = tails[listed], heads[listed]
        weights = None if weights is None else weights[listed]

    # The low bit of a key is the pair's orientation, so one sort gathers repeats and reversals.
    keys = (np.minimum(tails, heads) * nodes + np.maximum(tails, heads)) * 2 + (tails > heads)
    if weights is None:
        keys.sort()
    else:
        order = np.argsort(keys)
        keys, weights = keys[order], weights[order]
    arcs = _Arcs(draft, keys, weights, denominator)
    if draft.directed is False:
        arcs.keys = keys & ~1
    repeats = options.repeats or ("sum" if draft.adds_repeats and weights is not None else None)
    if repeated := arcs.merge(repeats):
        done = "added up as weights" if repeats == "sum" else "counted once"
        notes.append(f"{counted(repeated, 'repeated edge')} {done}")
    directed = _settle_direction(arcs, options, notes)
    return arcs.network(directed, notes)


def _true_edges(draft: Draft, options: Options, notes: list[str]) -> NDArray[np.intp]:
    """The positions of the pairs that are neither loops nor of weight 0."""
    kept = np.ones(len(draft.pairs), bool)
    if draft.weights is not None:
        kept = draft.weights.numerators != 0
        if not kept.all() and not draft.matrix:
            notes.append(f"{counted(int((~kept).sum()), 'pair')} of weight 0 read as no edge")
    loops = kept & (draft.pairs[:, 0] == draft.pairs[:, 1])
    if loops.any():
        first, count = int(loops.argmax()), counted(int(loops.sum()), "self-loop")
        if not options.drop_loops:
            raise InputError(
                f"{draft.place(first)}: `{draft.labels[draft.pairs[first, 0]]}` is joined to "
                f"itself ({count} in all), and no player is its own neighbour. "
                "To leave loops out, give --drop-loops (drop_loops=True)."
            )
        notes.append(f"{count} dropped")
    return np.flatnonzero(kept & ~loops)


@dataclass
class _Arcs:
    """Pairs as sorted keys, with their weights."""

    draft: Draft
    keys: NDArray[np.int64]
    weights: NDArray[Any] | None
    denominator: int

    def merge(self, repeats: str | None) -> int:
        """Make equal keys one, and count those that went."""
        again = self.keys[1:] == self.keys[:-1]
        if not again.any():
            return 0
        starts = np.flatnonzero(np.r_[True, ~again])
        if repeats == "sum":
            terms = np.ones(len(self.keys), int) if self.weights is None else self.weights
            self.weights = narrowed(np.add.reduceat(terms.astype(object), starts))
        elif self.weights is not None:
            clashes = again & (self.weights[1:] != self.weights[:-1])
            if clashes.any():
                raise InputError(
                    f"{self.clash(int(clashes.argmax()))} To add them up, give --repeats sum "
                    '(repeats="sum"). If they are no weights, give --ignore-weights.'
                )
            self.weights = self.weights[starts]
        self.keys = self.keys[starts]
        return int(again.sum())

    def both_ways(self) -> NDArray[np.intp]:
        """The position of each arc that its reverse follows."""
        return np.flatnonzero(self.keys[1:] >> 1 == self.keys[:-1] >> 1)

    def name(self, position: int) -> str:
        """Where a pair is last listed, and its ends."""
        i, j = divmod(int(self.keys[position]) >> 1, len(self.draft.labels))
        last = np.flatnonzero((np.sort(self.draft.pairs) == (i, j)).all(axis=1))[-1]
        ends = f"`{self.draft.labels[i]}` and `{self.draft.labels[j]}`"
        return f"{self.draft.place(int(last))}: the pair {ends}"

    def clash(self, position: int) -> str:
        assert self.weights is not None
        one, other = (Fraction(int(top), self.denominator) for top in self.weights[position:][:2])
        return f"{self.name(position)} is listed with two weights, {one} and {other}."

    def network(self, directed: bool, notes: list[str]) -> Network:
        nodes, weights, denominator = len(self.draft.labels), self.weights, self.denominator
        edges = np.column_stack(np.divmod(self.keys >> 1, nodes))
        if directed:
            edges = np.where(self.keys[:, None] & 1, edges[:, ::-1], edges)
            order = np.argsort(edges[:, 0] * nodes + edges[:, 1])
            edges, weights = edges[order], None if weights is None else weights[order]
        if weights is not None:
            if cancelled := int((weights == 0).sum()):
                notes.append(f"{counted(cancelled, 'pair')} with weights that cancel: no edge")
                edges, weights = edges[weights != 0], weights[weights != 0]
            common = math.gcd(denominator, int(np.gcd.reduce(weights))) if len(weights) else 1
            weights, denominator = narrowed(weights // common), denominator // common
            if (weights == denominator).all():
                weights, denominator = None, 1
        labels, attributes = self.draft.labels, self.draft.attributes
        return Network(labels, edges, weights, denominator, directed, tuple(notes), attributes)


def _settle_direction(arcs: _Arcs, options: Options, notes: list[str]) -> bool:
    """Decide whether the graph is directed, and leave `arcs` in that form."""
    draft, mutual = arcs.draft, arcs.both_ways()
    unequal = mutual[:0]
    if arcs.weights is not None:
        unequal = mutual[arcs.weights[mutual] != arcs.weights[mutual + 1]]
    symmetric = 2 * len(mutual) == len(arcs.keys) and not len(unequal)
    directed = draft.directed if options.directed is None else options.directed
    if directed is None:
        directed = draft.matrix and not symmetric
        if directed:
            notes.append("the matrix is not symmetric, so arcs run from rows to columns")
        elif len(unequal):
            raise InputError(f"{arcs.clash(int(unequal[0]))} {CHOOSE_DIRECTION}")
        elif len(mutual) and not symmetric:
            raise InputError(
                f"{arcs.name(int(mutual[0]))} is listed both ways, but other pairs only one way, "
                f"as in a directed graph. {CHOOSE_DIRECTION}"
            )
    if directed and draft.directed is False:
        notes.append("each edge is read as two arcs")
        arcs.keys = np.repeat(arcs.keys, 2) + np.tile([0, 1], len(arcs.keys))
        arcs.weights = None if arcs.weights is None else np.repeat(arcs.weights, 2)
    elif not directed:
        if draft.directed or (draft.matrix and not symmetric):
            notes.append("direction is ignored")
        # An undirected list that gives each edge both ways does not mean it twice.
        repeats = None if symmetric and not draft.directed else options.repeats
        if len(mutual) and not (symmetric and draft.matrix):
            which = "each edge is" if symmetric else f"{len(mutual):,} of the edges"
            notes.append(f"{which} listed both ways{', and added up' * (repeats == 'sum')}")
        arcs.keys = arcs.keys & ~1
        arcs.merge(repeats)
    return directed
