"""The best profiles of a sum of integer tables, by the steps of an elimination with max and +."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from ...games.factors import Indices, Integers
from .elimination_plan import Plan
from .schedule import Scope, Step, position

_MAX_TRACED = 4096
"""Tied maximisers are counted one by one while they have this many actions in all."""
_MAX_PACKED = 16
"""Up to so many summed profiles, a bit for each takes less room than the step's tables."""

type _Choices = Callable[[int], np.ndarray]
"""From an entry of a step's result to whether each summed profile is near the best there."""


def best_profiles(
    plan: Plan, steps: list[Step], values: Integers, slack: int
) -> tuple[Indices, bool]:
    """The profiles with each choice within `slack` of the best, and whether these are all."""
    found = []
    for actions, entries in plan.slices():
        top, profiles, listed = _trace(plan, steps, values[entries], slack)
        profiles[:, list(plan.sliced)] = actions
        found.append((top, profiles, listed))
    found.sort(key=lambda each: -each[0])
    near = [each for each in found if each[0] >= found[0][0] - slack]
    return np.concatenate([each[1] for each in near]), all(each[2] for each in near)


def _trace(
    plan: Plan, steps: list[Step], values: Integers, slack: int
) -> tuple[int, Indices, bool]:
    tables: dict[int, Integers] = {t: values[place] for t, place in enumerate(plan.places)}
    choices = []
    for result, step in enumerate(steps, len(tables)):
        large, *small = (tables.pop(view.table) for view in step.inputs)
        tables[result], near_best = _step(step, large, small, slack)
        choices.append(near_best)
    sizes = plan.sizes
    profiles, listed = [[0] * len(sizes)], True
    most = max(1, _MAX_TRACED // len(sizes))
    for step, near_best in zip(reversed(steps), reversed(choices), strict=True):
        for profile in profiles.copy():
            first, *others = near_best(position(step.scope, profile, sizes)).nonzero()[0].tolist()
            if listed := listed and len(profiles) + len(others) <= most:
                profiles += [_assign(profile.copy(), step.summed, x, sizes) for x in others]
            _assign(profile, step.summed, first, sizes)
    return sum(table.item() for table in tables.values()), np.array(profiles), listed


def _step(
    step: Step, large: Integers, small: list[Integers], slack: int
) -> tuple[Integers, _Choices]:
    shared, new, summed, rest = step.blocks
    if summed <= _MAX_PACKED:
        parts = list(step.sums(large, small))
        sums = (np.concatenate(parts) if len(parts) > 1 else parts[0]).reshape(summed, -1)
        best = sums.max(axis=0)
        bits = np.packbits(sums >= (best - slack if slack else best), axis=1)
        return best, lambda entry: bits[:, entry // 8] & (128 >> entry % 8)
    left, right = step.small_block(small, np.add, large.dtype), step.large_block(large)

    def near_best(entry: int) -> np.ndarray:
        both, own, other = np.unravel_index(entry, (shared, new, rest))
        sums = left[both, own] + right[both, :, other]
        return sums >= sums.max() - slack

    tops = (sums.max(axis=0) for sums in step.sums(large, small))
    return functools.reduce(np.maximum, tops), near_best


def _assign(profile: list[int], scope: Scope, place: int, sizes: Sequence[int]) -> list[int]:
    for player in reversed(scope):
        place, profile[player] = divmod(place, sizes[player])
    return profile
