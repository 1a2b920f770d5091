"""The equilibria of a game for every value of one real parameter.

If payoffs are affine in it, best replies change only at finitely many rational thresholds. One
value decides each open interval between them. Its equilibria are also equilibria at both its ends,
so an end belongs to the interval's region exactly when it has equally many.
"""

import itertools
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, Unpack

from ...arguments import whole
from ...display import SHOWN, Column, Fact, Part, Shown, Table, profile_text
from ...errors import InputError
from ...symbolic.language import syntax
from . import text as display
from .actions import Menus
from .building.expression import lower
from .building.structure import is_affine_in
from .equilibria.thresholds import thresholds
from .game import Game
from .nash import counted, pure_equilibria
from .payoff import Definition, Instance
from .sources import GameOptions, Request
from .text import Profile


@dataclass(frozen=True)
class Region:
    """An interval on which the equilibria stay the same. An end of None is infinite."""

    low: Fraction | None
    high: Fraction | None
    includes_low: bool
    includes_high: bool
    count: int
    equilibria: tuple[Profile, ...]

    def condition(self, name: str) -> str:
        """The interval, in the claim language."""
        below, above = ("<=" if end else "<" for end in (self.includes_low, self.includes_high))
        if self.low is None:
            return f"any {name}" if self.high is None else f"{name} {above} {self.high}"
        if self.high is None:
            return f"{name} {below.replace('<', '>')} {self.low}"
        if self.low == self.high:
            return f"{name} == {self.low}"
        return f"{self.low} {below} {name} {above} {self.high}"


@dataclass(frozen=True, repr=False)
class Regions(Shown):
    csv_columns: ClassVar[tuple[str, ...]] = ("low", "high")

    parameter: str
    regions: tuple[Region, ...]
    """In order, and together the whole real line."""
    players: Sequence[Hashable]
    _shown: int

    def __iter__(self) -> Iterator[Region]:
        return iter(self.regions)

    def records(self) -> list[dict[str, Any]]:
        return [
            {key: value for key, value in row.items() if key != "equilibria"}
            for row in self._rows()
        ]

    def _rows(self) -> Iterator[dict[str, Any]]:
        for region in self.regions:
            listed = [list(profile.values()) for profile in region.equilibria]
            yield vars(region) | {
                "equilibria": listed,
                "condition": region.condition(self.parameter),
            }

    def describe(self) -> Sequence[Part]:
        parts: list[Part] = [
            display.players_fact(self.players),
            Fact("parameter", self.parameter),
            Table("regions", self._rows),
        ]
        for region in self.regions:
            lines = list(map(profile_text, region.equilibria[: self._shown]))
            lines += display.rest_text(region.count - len(lines)) if lines else ()
            parts.append(f"{region.condition(self.parameter)}: {counted(region.count)}")
            parts.append(Table("", [{"text": line} for line in lines], [Column("", "text")]))
        return parts


def nash_regions(
    source: Any,
    parameter: str,
    game: Definition = None,
    *,
    limit: int | None = None,
    **options: Unpack[GameOptions],
) -> Regions:
    """Split the real line of one parameter into intervals with the same equilibria.

    >>> [region.condition("theta") for region in nash_regions("path:2", "theta")]
    ['theta < 0', '0 <= theta <= 2', 'theta > 2']
    """
    return regions_of(Request.of(source, game, options, varies=True), parameter, limit)


def regions_of(request: Request, parameter: str, limit: Any) -> Regions:
    if not request.has_formula:
        raise InputError("A table has no parameter to vary. Give a graph and a formula.")
    limit = None if limit is None else whole("The limit", limit, 0)
    (payoff, network), others = request.formula(parameter), request.parameters or {}
    name = syntax.canonical(parameter)
    if name in map(syntax.canonical, others):
        raise InputError(f"`{name}` cannot both vary and be set.")
    real = name in payoff.variables and payoff.variables[name].domain == "real"
    instance = Instance(payoff, network, Menus((0, 1)), {**others, name: 0})
    if not real or not is_affine_in(lower(payoff.formula, network.nodes, instance.sizes), name):
        raise InputError(
            f"Regions need a real parameter in which `U` is linear, as in x + y * {name}. If `U` "
            f"is linear in a function of `{name}`, make that the parameter. Or try single values."
        )

    def at(value: Fraction | int) -> Game:
        # A float's rounding moves a threshold by as little, so either reading serves.
        found = payoff.on(network, {**others, name: value}, request.tolerance)
        return found.tidied or found

    def region(low: Fraction | None, high: Fraction | None) -> Region:
        start = (high or 0) - 1 if low is None else low
        inside = start + 1 if high is None else (start + high) / 2
        found, point = pure_equilibria(at(inside), limit), low is not None and low == high
        return Region(low, high, point, point, found.count, found.equilibria)

    ends = [None, *(end for end in thresholds(at(0), at(1)) for _ in range(2)), None]
    pieces = itertools.starmap(region, itertools.pairwise(ends))
    merged = []
    for _, alike in itertools.groupby(pieces, key=lambda piece: piece.count):
        first, *rest = alike
        last = rest[-1] if rest else first
        merged.append(replace(first, high=last.high, includes_high=last.includes_high))
    return Regions(name, tuple(merged), network.labels, SHOWN // 4 if limit is None else limit)
