"""How to divide the players of a dense graph, so that the sum over its profiles is cheap.

There are three main blocks, and the outer players, whose profiles are looped over. Side t lies
between blocks t and t + 1. Its players are neighbours neither of the third block nor of the other
sides, so they are summed out in passing: each divides the work by the number of actions.
"""

import itertools
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

_MAX_BLOCK = 1024
_MIN_BLOCK_WITH_SIDES = 27
_MAX_SIDE = 64
_MAX_TRIALS = 150
_TRIAL_SECONDS = 0.03
"""One trial is made for each such part of the time that the best partition would take."""
_HOPELESS_SECONDS = 1e7
"""The sides cannot bring a longer time within reach."""

_SUBSETS = [subset for n in (1, 2, 3) for subset in itertools.combinations(range(3), n)]


@dataclass(frozen=True)
class Partition:
    blocks: list[list[int]]
    sides: list[list[int]]
    outer: list[int]
    size: int

    @property
    def seconds(self) -> float:
        """The time of one sum on a typical core, roughly."""
        widths = [self.size ** len(block) for block in self.blocks]
        filling = sum(
            widths[t] * widths[t - 1] * (1.2 + self.size ** len(self.sides[t - 1]) / 20)
            for t in range(3)
        )
        nanoseconds = math.prod(widths) / 20 + filling + 60_000
        return nanoseconds * 1e-9 * math.exp(min(len(self.outer) * math.log(self.size), 600))


def partition(neighbours: Sequence[int], size: int) -> Partition:
    """The cheapest that seeded trials find. `neighbours` holds one bit mask a player."""
    players = list(range(len(neighbours)))
    widest = max(1, int(math.log(_MAX_BLOCK + 0.5, size)))
    inner = players[: 3 * widest]
    best = Partition([inner[t::3] for t in range(3)], [[], [], []], players[len(inner) :], size)
    narrowest = min(widest, math.ceil(math.log(_MIN_BLOCK_WITH_SIDES, size)))
    generator = random.Random(0)
    for trial in range(_MAX_TRIALS):
        if not (trial + 1) * _TRIAL_SECONDS <= best.seconds < _HOPELESS_SECONDS:
            break
        width = generator.randint(narrowest, max(narrowest, min(widest, len(players) // 4)))
        if 3 * width <= len(players):
            found = _with_sides(neighbours, size, width, generator)
            best = min(best, found, key=lambda each: each.seconds)
    return best


def _room(allowed: Sequence[int], needs: Sequence[int]) -> int:
    """How many players are to spare in filling the blocks: Hall's condition holds if it is >= 0."""
    return min(
        reduce(or_, [allowed[t] for t in subset]).bit_count() - sum([needs[t] for t in subset])
        for subset in _SUBSETS
    )


def _with_sides(
    neighbours: Sequence[int], size: int, width: int, generator: random.Random
) -> Partition:
    players = range(len(neighbours))
    allowed = [2 ** len(players) - 1] * 3
    free = allowed.copy()
    sides: list[list[int]] = [[], [], []]
    needs = [width] * 3

    def after(side: int, player: int) -> list[int]:
        masks = [mask & ~(1 << player) for mask in allowed]
        masks[side - 1] &= ~neighbours[player]
        return masks

    for side in list(range(3)) * int(math.log(_MAX_SIDE + 0.5, size)):
        scores = {
            player: (allowed[side - 1] & ~neighbours[player]).bit_count() + 3 * generator.random()
            for player in players
            if free[side] >> player & 1
        }
        for player in sorted(scores, key=scores.__getitem__, reverse=True)[:4]:
            if _room(masks := after(side, player), needs) >= 0:
                allowed = masks
                sides[side].append(player)
                free = [
                    mask & ~(1 << player | (0 if t == side else neighbours[player]))
                    for t, mask in enumerate(free)
                ]
                break
    blocks: list[list[int]] = [[], [], []]
    for player in players:
        places = [t for t in range(3) if allowed[t] >> player & 1 and needs[t]]
        allowed = [mask & ~(1 << player) for mask in allowed]
        for place in places:
            if _room(allowed, fewer := [need - (t == place) for t, need in enumerate(needs)]) >= 0:
                needs = fewer
                blocks[place].append(player)
                break
    placed = set(itertools.chain(*blocks, *sides))
    return Partition(blocks, sides, [player for player in players if player not in placed], size)
