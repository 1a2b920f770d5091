"""Moves on sums that count players or pairs."""

import itertools
import math
from collections.abc import Iterator

from ....symbolic.normal_form.functions import plays
from ....symbolic.normal_form.logic import TRUE, same
from ....symbolic.normal_form.terms import (
    Atom,
    Poly,
    product,
    rank_of,
    remembered,
    renaming,
    substitute,
)
from ...kernel.rules.counting import counted, inhabited
from ...kernel.rules.sums import bounds, summation
from ..branch import Branch, Move
from ..proposals import source
from .single_sum import FIRST, INDICES, MAX_NAMED, SECOND, is_count, is_over_players, players_in

_MAX_CELLS = 36

Features = frozenset[tuple[Poly, ...]]
"""Each feature is a tuple of indicators of which exactly one is 1."""


@source(2)
def counting(branch: Branch) -> Iterator[Move]:
    """Divides the players, or the pairs of them, by the features that the sums count."""
    counts = [
        a for a in branch.of_kind("sum") if is_over_players(a) and len(a.bound) < 3 and is_count(a)
    ]
    universals = [universal for universal in branch.universals() if is_over_players(universal)]
    early = tuple(sorted(branch.players[:MAX_NAMED], key=rank_of))
    united: dict[tuple[int, object], tuple[Features, tuple[Atom, ...]]] = {}
    for pattern in counts:
        size, own = len(pattern.bound), _features(pattern)
        choices: list[tuple[Features, tuple[Atom, ...], int]] = [(own, (pattern,), 2)]
        for key, cost in (((size, players_in(pattern)), 2), ((size, None), 3)):
            features, causes = united.get(key, (frozenset(), ()))
            if not own <= features and math.prod(map(len, features | own)) <= _MAX_CELLS:
                united[key] = features | own, (*causes, pattern)
                choices.append((*united[key], cost))
        for features, causes, cost in choices:
            set_apart = {early: 1, players_in(*causes): 0} if size == 1 else {(): 0}
            for named, extra in set_apart.items():
                reasons = (*causes, *(named if extra else ()))
                for cell in _cells(features, size, named[:MAX_NAMED]):
                    args = INDICES[:size], cell
                    yield Move(counted, args, reasons, cost + extra, True)
                    yield Move(inhabited, args, reasons, cost + extra + 1, True)
                    for universal in universals:
                        for ruled_out in _exclusions(universal, *args):
                            yield Move(summation, ruled_out, (*reasons, universal), extra, True)


@remembered
def _exclusions(
    universal: Atom, variables: tuple[Atom, ...], cell: tuple[Poly, ...]
) -> list[tuple[object, ...]]:
    """How to sum a fact about all players, if it leaves a cell empty."""
    if len(universal.bound) != len(variables):
        return []
    fact, weight = (
        substitute(universal.args[0], renaming(universal.bound, variables)),
        product(cell),
    )
    return [
        (variables, fact, position, weight)
        for position, (condition, poly, relation) in enumerate(bounds(fact))
        if condition is TRUE
        and weight
        and poly * weight == (weight if relation == "==" else -weight)
    ]


@remembered
def _features(pattern: Atom) -> Features:
    indices = INDICES[: len(pattern.bound)]
    found = set()
    for order in itertools.permutations(indices):
        for factor in substitute(pattern.args[0], renaming(pattern.bound, order)).atoms:
            if factor.op == "plays":
                actions = factor.args[0].data.domain.actions
                found.add(tuple(plays(action, *factor.args) for action in actions))
            else:
                found.add((factor.value, 1 - factor.value))
    return frozenset(found)


@remembered
def _cells(features: Features, size: int, named: tuple[Poly, ...]) -> list[tuple[Poly, ...]]:
    """The indicators that single out each cell."""
    if math.prod(map(len, features)) > _MAX_CELLS:
        return []
    apart = [1 - same(FIRST.value, p) for p in ([SECOND.value] if size == 2 else named)]
    ordered = sorted(features, key=lambda options: options[0].rank)
    return [(*apart, *cell) for cell in itertools.product(*ordered)]
