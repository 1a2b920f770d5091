"""Conditions: the share of cases in which they hold, and their margin.

A margin is positive where a condition holds and negative where it fails, and its size says how far
that is from changing. For a comparison it is the gap as a share of the size of the terms.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from ....symbolic.language.tree import Node
from . import generators, networks
from .classes import Array, Matrix, Player, Vector, where_defined
from .generators import SURE
from .scopes import Scope

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
FLAT = 1.0
"""The margin of a condition that gives no hint of how near it is to changing."""
_RELATIVE_TIE = 1e-8
_ABSOLUTE_TIE = 1e-11


def _holds(op: str, gap: Array, size: Array) -> tuple[Array, Array]:
    """Whether a comparison holds, and whether it is a tie. `gap` is the left side's excess."""
    tied = abs(gap) <= _RELATIVE_TIE * size + _ABSOLUTE_TIE
    if op in ("eq", "ne"):
        return (tied if op == "eq" else ~tied), tied
    strictly = ~tied & (gap < 0 if op in ("lt", "le") else gap > 0)
    return (strictly if op in ("lt", "gt") else strictly | tied), tied


def _gap(scope: Scope, node: Node) -> tuple[Array, Array]:
    """The left side less the right, and their size. Vectors and matrices give their distance."""
    x, y = scope.aligned([scope.value(arg) for arg in node.args])
    if not isinstance(x, Vector | Matrix):
        x, y = (generators.label(scope, z) if isinstance(z, Player) else z for z in (x, y))
        return x - y, abs(x) + abs(y)
    return distance(x, y), abs(_entries(x)).sum(-1) + abs(_entries(y)).sum(-1)


def distance(x: Any, y: Any) -> Array:
    """Between two numbers, vectors or matrices on one partition."""
    return abs(_entries(x) - _entries(y)).sum(-1)


def _entries(value: Any) -> Array:
    if not isinstance(value, Vector | Matrix):
        return value[..., None]
    sizes = value.partition.sizes
    if isinstance(value, Vector):
        return np.where(sizes > 0, value.entries, 0)
    own = np.eye(value.partition.count)
    pairs = np.where(sizes[..., None] * (sizes[..., None, :] - own) > 0, value.blocks, 0)
    diagonal = np.broadcast_to(np.where(sizes > 0, value.diagonal, 0), pairs.shape[:-1])
    return np.concatenate([pairs.reshape(*pairs.shape[:-2], -1), diagonal], -1)


def _is_about_links(node: Node) -> bool:
    return {arg.op for arg in node.args} in ({"adj", "number"}, {"weight", "number"})


def comparison(scope: Scope, node: Node) -> Array:
    op, (x, y) = node.op, (scope.value(arg) for arg in node.args)
    if node.args[0].sort == "condition":
        agree = x * y + (1 - x) * (1 - y)
        return agree if op == "eq" else 1 - agree
    if isinstance(x, Player) and isinstance(y, Player):
        same = x.equals(y) * 1.0
        if op in ("eq", "ne"):
            return same if op == "eq" else 1 - same
        ordered = generators.precedes(scope, *((x, y) if op in ("lt", "le") else (y, x)))
        return ordered if op in ("lt", "gt") else ordered + same
    if _is_about_links(node):
        # Between two classes `adj` is 1 for a share of the pairs and 0 for the rest.
        x, y = (scope.value(arg) for arg in node.args)
        share, gaps = (y, (x - 1, x)) if node.args[0].op == "number" else (x, (1 - y, -y))
        linked, apart = (_holds(op, gap, np.ones(1))[0] for gap in gaps)
        return share * linked + (1 - share) * apart
    gap, size = _gap(scope, node)
    scope.batch.spend(2 * gap.size, 2)
    return _holds(op, gap, size)[0] + 0 * gap


def connective(scope: Scope, node: Node) -> Array:
    shares = [scope.value(arg) for arg in node.args]
    if node.op == "not":
        return 1 - shares[0]
    if node.op == "implies":
        shares[0] = 1 - shares[0]
    if node.op == "and":
        return reduce(_both, shares)
    return 1 - reduce(_both, (1 - share for share in shares))


def _both(first: Array, second: Array) -> Array:
    return np.where(first == 0, 0, first * second)


def _terms(node: Node) -> list[Node]:
    if node.op in ("add", "sub", "neg"):
        return [term for arg in node.args for term in _terms(arg)]
    return [] if node.op == "number" and node.value == 0 else [node]


@dataclass(frozen=True)
class Gauge:
    """How margins are measured. Each field may differ between the candidates of a batch."""

    tie: Array | float
    """The margin where two sides are equal and that is enough."""
    stretch: Array | None = None
    """Without one, a gap counts as a share of the terms. With one it counts as half the logarithm
    of their ratio, which falls where the share stays near 1, times their size to this power."""

    def margin(self, scope: Scope, node: Node, wanted: bool = True) -> Array:
        """Of the condition, or of its negation if that is what is wanted."""
        op, args = node.op, node.args
        scope.batch.spend(0, 2)
        if op == "not":
            return self.margin(scope, args[0], not wanted)
        if op in ("and", "or", "implies"):
            sides = [wanted != (op == "implies" and k == 0) for k in range(len(args))]
            margins = [self.margin(scope, *pair) for pair in zip(args, sides, strict=True)]
            return reduce(_all_of if (op == "and") == wanted else _one_of, margins)
        if op in ("all", "any"):
            return self._quantified(scope, node, wanted)
        if op == "guard":
            return where_defined(scope.value(args[0]) > SURE, self.margin(scope, args[1], wanted))
        if op == "if":
            test, first, second = (
                scope.value(args[0]),
                *(self.margin(scope, x, wanted) for x in args[1:]),
            )
            mixed = np.where(test < 1 - SURE, second, np.minimum(first, second))
            return np.where(test > SURE, first, mixed) + 0 * test
        if op in COMPARISONS and args[0].sort == "condition":
            alike = wanted == (op == "eq")
            first, second = (
                _all_of(
                    self.margin(scope, args[0], side), self.margin(scope, args[1], side == alike)
                )
                for side in (True, False)
            )
            return _one_of(first, second)
        if op in networks.DEFECTS:
            defect = networks.DEFECTS[op](scope.value(args[0]))
            scope.batch.spend(8 * scope.value(args[0]).blocks.size, 10)
            return np.where(defect < 1e-12, FLAT, -defect) * (1 if wanted else -1)
        if op in COMPARISONS and not _is_about_links(node) and args[0].domain != "player":
            return self._compared(scope, node, wanted)
        share = scope.value(node)
        return np.where((share if wanted else 1 - share) > SURE, FLAT, -FLAT / 8) + 0 * share

    def _quantified(self, scope: Scope, node: Node, wanted: bool) -> Array:
        loop = generators.entered(scope, node)
        margins = self.margin(loop.scope, node.args[0], wanted)
        if (node.op == "all") != wanted:
            best = loop.fold(np.maximum, margins, -np.inf)
            return np.where(best == -np.inf, -FLAT, best)
        least = loop.fold(np.minimum, margins, np.inf)
        shortfall = loop.fold(np.add, np.minimum(margins, 0), 0.0)
        return np.where(least == np.inf, FLAT, np.where(least < 0, shortfall, least))

    def _compared(self, scope: Scope, node: Node, wanted: bool) -> Array:
        gap, size = _gap(scope, node)
        holds, tied = _holds(node.op, gap, size)
        terms = [term for arg in node.args for term in _terms(arg)]
        if len(terms) < 2:
            size = size + 1  # A number that is compared with 0 is no measure of its own gap.
        elif (
            len(terms) > 2
            and node.args[0].sort == "number"
            and not any(t.domain == "player" for t in terms)
        ):
            size = sum(abs(scope.value(term)) for term in terms) + np.zeros(1)
        size = size + _ABSOLUTE_TIE
        scope.batch.spend(4 * gap.size, 6)
        as_wanted = holds == wanted
        share = abs(gap) / size
        if self.stretch is not None:
            share = np.arctanh(share.clip(0, SURE)) * np.maximum(size, 1) ** self.stretch
        share = np.where(tied, np.where(as_wanted, self.tie, _ABSOLUTE_TIE), share)
        return np.where(as_wanted, share, -share)


def _all_of(first: Array, second: Array) -> Array:
    """Failures add up, so that mending one of several shows as progress."""
    failing = first + np.fmin(second, 0)
    return np.where(first < 0, failing, np.minimum(first, second))


def _one_of(first: Array, second: Array) -> Array:
    return np.where(first > 0, np.fmax(first, second), np.maximum(first, second))
