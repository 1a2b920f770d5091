"""The sizes at which a claim is worth reading."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, total_ordering
from math import ceil, floor, isqrt

from ...numeric.claims.structure import COMPARISONS, distinct
from ...symbolic.exact.evaluator import outcome
from ...symbolic.exact.values import Assignment
from ...symbolic.language.build import TRUE
from ...symbolic.language.tree import Node, Statement
from .problem import Problem, is_total

_SCANNED = 1200
_MIRRORED = {"eq": "eq", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "ne": "ne"}
_SIZED = ("N", "players", "player", "profiles", "mu", "graph6")
_LADDER = (
    16,
    20,
    24,
    32,
    48,
    64,
    100,
    128,
    200,
    256,
    500,
    1000,
    10**4,
    10**5,
    10**6,
    10**9,
    10**18,
)


@total_ordering
@dataclass(frozen=True)
class Size:
    """Smaller means fewer players, actions and further indices in all, then fewer players."""

    players: int
    others: tuple[int, ...] = ()
    """One for each of the problem's `open_sizes`."""

    @property
    def total(self) -> int:
        return self.players + sum(self.others)

    def __lt__(self, other: Size) -> bool:
        return (self.total, self.players, self.others) < (other.total, other.players, other.others)


class Sizes:
    def __init__(self, problem: Problem, hints: Iterable[Assignment] = ()) -> None:
        self._problem = problem
        self._hinted = [int(n) for hint in hints if isinstance(n := hint.get("N"), int) and n >= 1]
        self._allowed: dict[int, bool] = {}
        leading = []
        for condition in problem.statement.given:
            if not condition.free and not _grows(condition):
                leading.append(condition)
            if not is_total(condition):
                break
        self._leading = tuple(leading)
        """The assumptions on N alone that no undefined one can come before."""

    @cached_property
    def matters(self) -> bool:
        """Whether anything in the claim depends on N."""
        return any(
            node.op in _SIZED or node.domain == "player" or node.sort not in _SCALAR_SORTS
            for node in self._problem.nodes
        )

    @cached_property
    def bound(self) -> int | None:
        """A number of players beyond which the assumptions hold nowhere, or nothing changes."""
        bounds = [limit for each in self._leading if (limit := _upper_bound(each)) is not None]
        return min(bounds, default=None) if self.matters else 1

    def allows(self, players: int) -> bool:
        if players < 1 or (self.bound is not None and players > self.bound):
            return False
        if players not in self._allowed:
            only = Statement(TRUE, self._leading, {}, self._problem.actions)
            self._allowed[players] = outcome(only, {"N": players}) != "excluded"
        return self._allowed[players]

    def ascending(self) -> Iterator[int]:
        """Every allowed size from the least, as far as sizes are scanned."""
        last = _SCANNED if self.bound is None else min(self.bound, _SCANNED)
        return filter(self.allows, range(1, last + 1))

    def in_order(self) -> Iterator[Size]:
        """The same with the other sizes, smallest first."""
        count = len(self._problem.open_sizes)
        if not count:
            yield from map(Size, self.ascending())
            return
        for total in range(count + 1, _SCANNED) if next(self.ascending(), None) else ():
            for players in itertools.takewhile(total.__gt__, self.ascending()):
                # The other sizes are the lengths of the pieces into which the rest is cut.
                rest = total - players
                for cuts in itertools.combinations(range(1, rest), count - 1):
                    pieces = itertools.pairwise((0, *cuts, rest))
                    yield Size(players, tuple(end - start for start, end in pieces))

    @property
    def roomy(self) -> list[Size]:
        """Few players and actions, with enough of every further index for most constructions."""
        allowed = list(itertools.islice(self.ascending(), 3))
        most, fewer = allowed[-1:], allowed[-2:][:1]
        shapes = [(n, k) for counts, k in ((most, 2), (fewer, 3), (most, 3)) for n in counts]
        names = self._problem.open_sizes
        return [Size(n, tuple(k if x == "actions" else n * k for x in names)) for n, k in shapes]

    def is_scanned(self, players: int) -> bool:
        return players <= _SCANNED

    @property
    def all_scanned(self) -> bool:
        bounded = self.bound is not None and not self._problem.open_sizes
        return bounded and self.is_scanned(self.bound or 0)

    @property
    def hinted(self) -> list[int]:
        return sorted(filter(self.allows, self._hinted))

    @cached_property
    def suggested(self) -> list[int]:
        """The sizes at which N, or a count such as N², passes one of the constants."""
        centres: list[int] = []
        for constant in map(abs, self._problem.constants):
            for value in (constant, 1 / constant) if constant else ():
                if 5 <= value < 10**30:
                    whole = floor(value)
                    centres += [
                        whole,
                        isqrt(whole),
                        isqrt(2 * whole),
                        2 * whole,
                        whole.bit_length(),
                    ]
        near = {centre + step for centre in centres[:60] for step in (0, 1, 2, -1)}
        return sorted(filter(self.allows, near))

    @cached_property
    def ladder(self) -> list[int]:
        """Sizes that grow about geometrically. Each has its successor, for the sake of parity."""
        pairs = (size + step for size in _LADDER for step in (0, 1))
        return list(filter(self.allows, pairs))


_SCALAR_SORTS = ("number", "condition", "range", "clause")


def _grows(condition: Node) -> bool:
    """Whether reading it costs more as N grows."""
    return any(
        n.sort not in ("number", "condition")
        or n.op in ("index", "iterate", "fixpoint")
        or (n.op == "pow" and n.args[1].op != "number")
        for n in distinct(condition)
    )


def _upper_bound(condition: Node) -> int | None:
    """An integer above which the condition on N is surely false."""
    if condition.op in ("and", "or"):
        limits = [_upper_bound(part) for part in condition.args]
        known = [limit for limit in limits if limit is not None]
        if not is_total(condition) or not known:
            return None
        return min(known) if condition.op == "and" else max(known) if known == limits else None
    if condition.op not in COMPARISONS:
        return None
    op, (left, right) = condition.op, condition.args
    if right.op == "N":
        op, left, right = _MIRRORED[op], right, left
    if left.op != "N" or right.op != "number" or op not in ("eq", "le", "lt"):
        return None
    return ceil(right.value) - 1 if op == "lt" else floor(right.value)
