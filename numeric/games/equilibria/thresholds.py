"""The values of a parameter at which a best reply can change, if payoffs are affine in it."""

from fractions import Fraction

import numpy as np

from ....errors import InputError, TooLargeError
from ..game import Game
from ..groups import distinct_rows
from ..views import reach, view

MAX_THRESHOLDS = 2_000


def thresholds(at_zero: Game, at_one: Game) -> list[Fraction]:
    """Where some player, in some situation, is indifferent between two actions."""
    if at_zero.error or at_one.error:
        raise InputError("Regions need rational payoffs, and these involve exp, log or a root.")
    found: set[Fraction] = set()
    for player, size in enumerate(at_zero.sizes.tolist()):
        low, high = view(at_zero, player), view(at_one, player)
        members = np.union1d(low.members, high.members)
        steps = np.concatenate([low.among(members), high.among(members)], axis=2)
        sums = np.split(reach(steps, at_zero.sizes[members]).sums, [low.steps.shape[2]], axis=1)
        x, y = np.triu_indices(size, 1)
        options = low.options(sums[0]), high.options(sums[1])
        gains = np.stack([(pay[:, x] - pay[:, y]).ravel() for pay in options], axis=1)
        for first, second in gains[distinct_rows(gains)[0]].tolist():
            start, end = first * at_one.denominator, second * at_zero.denominator
            if start != end:
                found.add(Fraction(start, start - end))
            if len(found) > MAX_THRESHOLDS:
                raise TooLargeError(
                    f"Best replies change at more than {MAX_THRESHOLDS:,} values of the parameter, "
                    "which is the limit. Round the weights, or try single values."
                )
    return sorted(found)
