"""The later lines of a derivation: the potential's sum, moments and cumulants, and log Z."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import sympy

from ...symbolic.derive import printers
from ...symbolic.derive.edge_game import EdgeGame
from ...symbolic.derive.expressions import Expression, N
from ...symbolic.derive.moments import Moments
from ...symbolic.derive.overlaps import Pattern
from ...symbolic.normal_form.failures import UnsupportedError, seconds_left
from .sheet import Line, Sheet

_TABLED_ORDERS = 3
_PARTS = {
    "g(x)": (
        "g, the part of it that one end decides",
        "mean($edge_potential({x}, $y) for $y in actions) - $edge_mean",
    ),
    "r(x, y)": (
        "r, the rest of it",
        "$edge_potential({x}, {y}) - $edge_mean - $g({x}) - $g({y})",
    ),
    "u(x)": (
        "u, what an action gets besides, less its mean",
        "$own_payoff({x}) - mean($own_payoff($x) for $x in actions)",
    ),
}


class Averages:
    def __init__(self, sheet: Sheet, game: EdgeGame | None) -> None:
        self._sheet = sheet
        self._game = game if game and game.is_uniform and game.edge_potential is not None else None

    @cached_property
    def exist(self) -> bool:
        potential = self._sheet.lines.get("potential")
        if self._sheet.actions and potential and not potential.withheld:
            with suppress(UnsupportedError):
                return self._game is not None or self._sheet.forms.has_moments()
        return False

    @cached_property
    def _moments(self) -> Moments | None:
        if (game := self._game) is None:
            return None
        sheet, moments = self._sheet, Moments(game, seconds_left)
        source = "mean($edge_potential($x, $y) for $x in actions for $y in actions)"
        title = "mean of an edge's potential"
        sheet.add("edge_mean", title, "m", moments.mean, (source, "$edge_mean"))
        for head, (title, source) in itertools.islice(_PARTS.items(), 2 + (game.own != 0)):
            shown = re.sub(r"[xy]", r"{\g<0>}", head)
            left = shown.format(**sheet.names)
            sheet.add(head, title, left, moments.parts[head[0]], (source, f"${shown}"))
        return moments

    def _overlaps(self, moments: Moments, order: int, graph: str) -> None:
        """The overlaps behind a cumulant, each with its mean and its weight."""
        sheet, words = self._sheet, {"g": "deg", "r": "adj"}
        for place, (pattern, ways, mean, count) in enumerate(moments.table(order), 1):
            nodes = [f"$k{k}" for k in range(len(pattern.marks))]
            letters = list(itertools.islice(sheet.notation.letters(), len(nodes)))
            entries: list[Expression] = [
                sympy.Indexed(x, *at) for x, at in _terms(pattern, letters)
            ]
            product = sympy.Mul(*entries)
            name, left = printers.one_line(product, sheet.beta), printers.latex(product, sheet.beta)
            terms = [(kind, ", ".join(at)) for kind, at in _terms(pattern, nodes)]

            key, factors = f"overlap_{order}_{place}", (f"${x}({at})" for x, at in terms)
            source = f"mean({' * '.join(factors)} {' '.join(f'for {k} in actions' for k in nodes)})"
            sheet.add(key, f"mean of {name}", rf"\mathbb{{E}}[{left}]", mean, (source, f"${key}"))

            key, title = f"weight_{order}_{place}", f"its weight among products of {order} terms"
            factors = [str(ways), *(f"{words[x]}({graph}, {at})" for x, at in terms if x in words)]
            source = f"sum({' * '.join(factors)} {' '.join(f'for {k} in players' for k in nodes)})"
            sheet.add(key, title, rf"\#[{left}]", count, (source, f"${key}"))

    def moment(self, order: int) -> Line:
        sheet, key = self._sheet, f"moment_{order}"
        if key in sheet.lines:
            return sheet.lines[key]
        moments, left = self._moments, r"\mathbb{E}[\Phi" + f"^{order}" * (order > 1) + "]"
        if moments and self._game and 1 < order <= _TABLED_ORDERS:
            self._overlaps(moments, order, self._game.graph)
        found = moments.moment(order) if moments else lambda: sheet.forms.moment(order)
        check = f"mean($potential($b)**{order} for $b in profiles)", f"${key}"
        return sheet.add(key, f"moment {order}", left, found, check)

    def total(self) -> Line:
        sheet, mean = self._sheet, self.moment(1)
        head = "total", "sum over all profiles", r"\sum_a \Phi"
        check = "sum($potential($b) for $b in profiles)", "$total"
        return sheet.resting_on([mean], *head) or sheet.add(
            *head, len(sheet.actions) ** N * mean.expression, check
        )

    def cumulant(self, order: int) -> Line:
        if order == 1:
            return self.moment(1)
        sheet, key = self._sheet, f"cumulant_{order}"
        head = key, f"cumulant {order}" + " (variance)" * (order == 2), rf"\kappa_{order}"
        lower = list(map(self.cumulant, range(1, order)))
        if known := sheet.resting_on([*lower, self.moment(order)], *head):
            return known
        source = f"$moment_{order}" + "".join(
            f" - {math.comb(order - 1, k - 1)} * ${cumulant.key} * $moment_{order - k}"
            for k, cumulant in enumerate(lower, 1)
        )
        moments = self._moments
        found = moments.cumulant(order) if moments else lambda: sheet.forms.cumulant(order)
        return sheet.add(*head, found, (source, f"${key}"))

    def log_z(self, order: int) -> Line:
        sheet, cumulants = self._sheet, list(map(self.cumulant, range(1, order + 1)))
        head = f"log_z_{order}", f"log Z to order {order}", r"\log Z"
        if known := sheet.resting_on(cumulants, *head):
            return known
        series, source = N * sympy.log(len(sheet.actions)), f"N * log({len(sheet.actions)})"
        for k, cumulant in enumerate(cumulants, 1):
            series += sheet.beta**k * (cumulant.expression / math.factorial(k))
            source += f" + ${cumulant.key} * {{beta}}**{k} / {math.factorial(k)}"
        return sheet.add(*head, series, (source, f"${head[0]}"))


def _terms[T](pattern: Pattern, nodes: Sequence[T]) -> Iterator[tuple[str, Sequence[T]]]:
    for node, marks in zip(nodes, pattern.marks, strict=True):
        yield from ((kind, [node]) for kind in marks)
    yield from (("r", [nodes[k], nodes[m]]) for k, m in pattern.edges)
