"""The equilibria of a game for every value of one real parameter.

If payoffs are affine in it, best replies change only at finitely many rational thresholds. One
value decides each open interval between them. Its equilibria are also equilibria at both its ends,
so an end belongs to the interval's region exactly when it has equally many.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ...errors import InputError
from ...symbolic.language import syntax
from ..graphs.network import Network
from . import text as display
from .building.expression import lower
from .building.structure import is_affine_in
from .equilibria.thresholds import thresholds
from .game import Game
from .nash import counted, nash
from .payoff import Definition, Parameters, Payoff
from .sources import network_for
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
class Regions:
    parameter: str
    regions: tuple[Region, ...]
    """In order, and together the whole real line."""

    def __iter__(self) -> Iterator[Region]:
        return iter(self.regions)

    def text(self, shown: int) -> str:
        lines = []
        for region in self.regions:
            lines.append(f"{region.condition(self.parameter)}: {counted(region.count)}")
            listed = region.equilibria[:shown]
            lines += (f"  {display.profile_text(profile)}" for profile in listed)
            if 0 < len(listed) < region.count:
                lines.append(f"  and {display.count_text(region.count - len(listed))} more")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.text(display.SHOWN // 4)


def nash_regions(
    source: Any,
    parameter: str,
    definition: Definition = None,
    *,
    parameters: Parameters | None = None,
    ignore_weights: bool = False,
    players: int | None = None,
    limit: int | None = None,
) -> Regions:
    """Split the real line of one parameter into intervals with the same equilibria.

    >>> [region.condition("theta") for region in nash_regions("path:2", "theta")]
    ['theta < 0', '0 <= theta <= 2', 'theta > 2']
    """
    if isinstance(source, Game):
        raise InputError("A game's parameters are fixed. Give the graph and the definition.")
    payoff = Payoff.of(definition, {**(parameters or {}), parameter: 0})
    network = network_for(payoff, source, players, ignore_weights)
    return regions_of(payoff, network, parameter, parameters or {}, limit)


def regions_of(
    payoff: Payoff, network: Network, parameter: str, others: Parameters, limit: int | None
) -> Regions:
    name = syntax.canonical(parameter)
    if name in map(syntax.canonical, others):
        raise InputError(f"`{name}` cannot both vary and be set.")
    payoff.named({**others, name: 0})
    affine = is_affine_in(lower(payoff.formula, network.nodes), name)
    if payoff.variables[name].domain != "real" or not affine:
        raise InputError(
            f"Regions need a real parameter in which `U` is linear, as in x + y * {name}. If `U` "
            f"is linear in a function of `{name}`, make that the parameter. Or try single values."
        )

    def at(value: Fraction | int) -> Game:
        return payoff.on(network, {**others, name: value})

    def region(low: Fraction | None, high: Fraction | None) -> Region:
        start = (high or 0) - 1 if low is None else low
        inside = start + 1 if high is None else (start + high) / 2
        found, point = nash(at(inside), limit=limit), low is not None and low == high
        return Region(low, high, point, point, found.count, found.equilibria)

    ends = [None, *(end for end in thresholds(at(0), at(1)) for _ in range(2)), None]
    pieces = itertools.starmap(region, itertools.pairwise(ends))
    merged = []
    for _, alike in itertools.groupby(pieces, key=lambda piece: piece.count):
        first, *rest = alike
        last = rest[-1] if rest else first
        merged.append(replace(first, high=last.high, includes_high=last.includes_high))
    return Regions(name, tuple(merged))
