"""A closed walk through the profiles, on which one player moves at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ..game import Game


@dataclass(frozen=True)
class Walk:
    start: Mapping[int, int]
    """The action of each player who does not start on action 0."""
    moves: tuple[tuple[int, int], ...]
    """Who moves, and to which action."""

    def steps(self, game: Game) -> Iterator[tuple[int, int, int, int]]:
        """The mover, its old and its new action, and the numerator of its gain."""
        profile = np.zeros(len(game.sizes), np.int64)
        profile[list(self.start)] = list(self.start.values())
        for player, action in self.moves:
            old, options = int(profile[player]), game.options(player, profile)
            yield player, old, action, int(options[action] - options[old])
            profile[player] = action
