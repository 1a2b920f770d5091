"""The strongest kind of potential that a game has, with evidence for it and against the others."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Literal

import numpy as np

from ....errors import TooLargeError
from ..assembly import over_one_denominator
from ..exact_potential import has_exact_potential, path_gains_at, path_potential
from ..factors import Factors, FactorSum, Indices, Integers, profile_count
from ..game import Game
from ..views import view
from .cycle_search import hunt
from .improvement import MAX_PAYOFFS, heights_or_cycle
from .structured import has_ties, hierarchy_potential, threshold_potential
from .walks import Walk
from .weighted import unbalanced_square, weights

Kind = Literal["exact", "weighted", "ordinal", "generalized-ordinal", "none"]

_FEW_PROFILES = 2**13
_ORDINAL: tuple[Kind, ...] = ("ordinal", "generalized-ordinal")


@dataclass(frozen=True, eq=False)
class Rule:
    """A potential that has no small tables."""

    description: str
    at: Callable[[Indices], int]
    denominator: int = 1


@dataclass(frozen=True, eq=False)
class Finding:
    kind: Kind
    potential: FactorSum | Rule | None
    against: dict[Kind, tuple[Walk, ...]] = field(default_factory=dict)
    weights: list[Fraction] | None = None


def classify(game: Game) -> Finding:
    if has_exact_potential(game):
        return Finding("exact", _along_path(game, None))
    against: dict[Kind, tuple[Walk, ...]] = {"exact": (unbalanced_square(game),)}
    found = weights(game)
    if isinstance(found, list):
        return Finding("weighted", _along_path(game, found), against, found)
    against["weighted"] = found
    profiles = profile_count(game.sizes)
    fits = profiles * len(game.sizes) <= MAX_PAYOFFS and len(game.sizes) < 32
    if not fits or profiles > max(_FEW_PROFILES, len(game.values)):
        try:
            return _by_structure(game, against)
        except TooLargeError:
            if not fits:
                raise
    payoffs = list(game.payoff_tables())
    for kind in _ORDINAL:
        outcome = heights_or_cycle(payoffs, game.error, weak=kind == "ordinal")
        if not isinstance(outcome, Walk):
            whole = Factors(np.arange(len(payoffs))[None], outcome[None])
            return Finding(kind, FactorSum(game.sizes, (whole,), 1), against)
        against[kind] = (outcome,)
    return Finding("none", None, against)


def _along_path(game: Game, found: list[Fraction] | None) -> FactorSum | Rule:
    scales, unit = over_one_denominator([1 / weight for weight in found or ()])
    scales = scales.astype(object) if found else None
    with contextlib.suppress(TooLargeError):
        return replace(path_potential(game, scales), denominator=game.denominator * unit)
    return Rule(
        f"the sum of the movers' gains{', each over its weight,' if found else ''} as the players "
        "leave their first actions one by one",
        partial(_path_gain, game, scales),
        game.denominator * unit,
    )


def _path_gain(game: Game, scales: Integers | None, profile: Indices) -> int:
    return int(path_gains_at(game, profile[None], scales)[0])


def _by_structure(game: Game, against: dict[Kind, tuple[Walk, ...]]) -> Finding:
    suspects = [player for walk in against["weighted"] for player, _ in walk.moves]
    views = [view(game, player) for player in range(len(game.sizes))]
    with contextlib.suppress(TooLargeError):
        if potential := threshold_potential(game, views):
            return Finding("ordinal", potential, against)
    ranked = hierarchy_potential(game, views)
    known = "This game has no exact or weighted potential."
    if ranked is None:
        if cycle := hunt(game, suspects, weak=False):
            return Finding("none", None, {**against, _ORDINAL[0]: (cycle,), _ORDINAL[1]: (cycle,)})
    else:
        rule = Rule("minus a weighted sum of each player's number of better actions", ranked)
        if not has_ties(game, views):
            return Finding("ordinal", rule, against)
        if cycle := hunt(game, suspects, weak=True):
            return Finding("generalized-ordinal", rule, {**against, "ordinal": (cycle,)})
        known += " It has a generalised ordinal one."
    raise TooLargeError(
        f"{known} A search found no cycle against more, and to settle the rest takes a table of "
        f"10^{np.log10(game.sizes).sum():.0f} profiles. The limit is {MAX_PAYOFFS:,} payoffs, or "
        "20 players with two actions. Try the same payoff on a smaller graph."
    )
