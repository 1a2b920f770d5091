"""Which of two networks makes learning succeed more often, for every rationality at once.

The reciprocal of each success probability is an exponential sum in β with whole coefficients, so
the sign of their difference, and each of its roots, is found exactly.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Literal, Unpack

import numpy as np

from ...display import Fact, Part, Shown, Table
from ...errors import InputError
from ..games.game import Game
from ..games.payoff import Definition
from ..games.rounding import NearTieError
from ..games.sources import GameOptions, finite_game
from ..games.views import UNDECIDED
from ..learning.inputs import read_beta
from .exponential_sums import signs, to_float
from .games import potential_of
from .polynomial import joint_spectra
from .spectra import Spectra
lazy from ...charts import Chart, Curve

Winner = Literal["first", "second", "neither"]
_WINNERS: dict[int, Winner] = {-1: "first", 1: "second", 0: "neither"}
_EXTREME = Fraction(2**32)


@dataclass(frozen=True)
class Crossing:
    """A β at which the two probabilities are equal. It is the only one from `low` to `high`."""

    low: Fraction
    high: Fraction

    @property
    def beta(self) -> float:
        return to_float((self.low + self.high) / 2)


@dataclass(frozen=True)
class Stretch:
    """The β between two crossings. The first starts at 0, and the last has no end."""

    start: float
    end: float | None
    winner: Winner


@dataclass(frozen=True, repr=False)
class Comparison(Shown):
    csv_columns: ClassVar[tuple[str, ...]] = ("start", "end", "winner")

    names: tuple[str, str]
    crossings: tuple[Crossing, ...]
    stretches: tuple[Stretch, ...]
    _spectra: Spectra = field(repr=False, compare=False)

    def p_optimum(self, beta: float | Fraction | str) -> tuple[float, float]:
        """The probability of one maximiser, on each network."""
        first, second = self._spectra.success(float(read_beta(beta))).tolist()
        return first, second

    @property
    def chart(self) -> Chart:
        return self.picture()

    def picture(self) -> Chart:
        """The first network's lead, which shows crossings that the two curves would hide."""
        first, second = self._spectra.success(self._betas)
        percent = tuple((100 * (first / second - 1)).tolist())
        lead = Curve(f"{self.names[0]} over {self.names[1]}", self._betas, percent)
        level = Curve("equal", self._betas, (0.0,) * len(self._betas))
        return self._chart("Who wins where", "lead in success probability (%)", (lead, level))

    @property
    def probability_chart(self) -> Chart:
        rows = zip(self.names, self._spectra.success(self._betas).tolist(), strict=True)
        curves = tuple(Curve(name, self._betas, tuple(row)) for name, row in rows)
        return self._chart("Success on each network", "probability of the optimum", curves)

    def _chart(self, title: str, y_label: str, curves: tuple[Curve, ...]) -> Chart:
        marks = tuple(crossing.beta for crossing in self.crossings)
        return Chart(title, "rationality β", y_label, curves, log_x=True, marks=marks)

    @cached_property
    def _betas(self) -> tuple[float, ...]:
        """From where the curves start to rise to where they level off, and past each crossing."""
        gaps = [Fraction(gap, self._spectra.denominator) for gap in self._spectra.gaps.tolist()[1:]]
        least, most = (
            to_float(min(gaps, default=Fraction(1))),
            to_float(max(gaps, default=Fraction(1))),
        )
        wide = np.geomspace(0.5 / most, 1000 / least, 400)
        rising = (self._spectra.success(wide) * self._spectra.counts[:, :1] < 0.999).any(axis=0)
        ends = [wide[0], wide[max(int(rising.sum()), 40)]]
        ends += [crossing.beta * factor for crossing in self.crossings for factor in (0.25, 4)]
        return tuple(np.geomspace(min(ends), max(ends), 300).tolist())

    def describe(self) -> Sequence[Part]:
        crossings = [
            {"beta": each.beta, "between": [each.low, each.high]} for each in self.crossings
        ]
        return [
            Table("stretches", list(map(asdict, self.stretches))),
            Table("crossings", crossings),
            Fact("winner_at_small_beta", self.stretches[0].winner),
            Fact("winner_at_large_beta", self.stretches[-1].winner),
            Fact("crossing_count", len(crossings)),
            Fact("first_crossing", self.stretches[0].end),
            *map(self._sentence, self.stretches),
        ]

    def _sentence(self, stretch: Stretch) -> str:
        if stretch.winner == "neither":
            return "The two are equally good at every beta."
        if stretch.end is not None:
            where = f"{stretch.start:.12g} < beta < {stretch.end:.12g}"
        else:
            where = f"beta > {stretch.start:.12g}" if stretch.start else "every beta > 0"
        return f"{self.names[stretch.winner == 'second']} wins for {where}"


def _require_moderate(crossings: Sequence[Crossing], widest_gap: Fraction) -> None:
    """The rounding of irrational payoffs can itself make a crossing, very near to 0 or far out."""
    if not all(1 / _EXTREME < crossing.low * widest_gap < _EXTREME for crossing in crossings):
        raise InputError(UNDECIDED)


def compare(
    first: Any,
    second: Any,
    game: Definition = None,
    *,
    names: Sequence[str] | None = None,
    **options: Unpack[GameOptions],
) -> Comparison:
    """On which of two graphs one maximiser of the potential is the more likely, for all β > 0.

    The graphs, `game` and the options are as for `gameproof.game`.

    >>> print(compare("cycle:6", "path:6", parameters={"theta": 2}))
    cycle:6 wins for every beta > 0
    """
    sources = first, second
    if names is None:
        texts = all(isinstance(source, str) for source in sources) and first != second
        names = sources if texts else ("the first", "the second")
    if isinstance(names, str) or len(names) != 2:
        raise InputError(f"Give two names, one for each graph, not {names!r}.")
    games = [finite_game(source, game, **options) for source in sources]
    found = _compared(games, (names[0], names[1]))
    if not any(played.tidied for played in games):
        return found
    tidied = _compared([played.tidied or played for played in games], found.names)
    if [each.winner for each in found.stretches] != [each.winner for each in tidied.stretches]:
        raise NearTieError.about("which network wins")
    return tidied


def _compared(games: Sequence[Game], names: tuple[str, str]) -> Comparison:
    both = joint_spectra(list(map(potential_of, games)))
    found = signs(both.terms(0, minus=1))
    crossings = tuple(Crossing(*root) for root in found.roots)
    if any(played.error for played in games):
        _require_moderate(crossings, Fraction(int(both.gaps[-1]), both.denominator))
    betas = [crossing.beta for crossing in crossings]
    winners: list[Winner] = [_WINNERS[sign] for sign in found.signs]
    stretches = tuple(map(Stretch, [0.0, *betas], [*betas, None], winners, strict=False))
    return Comparison(names, crossings, stretches, both)
