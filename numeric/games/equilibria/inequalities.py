"""The equilibrium conditions of a pairwise game, as linear inequalities.

"If i plays x, it would not gain by y" has a slack that starts at the best that the neighbours could
do for x, and falls as their actions are fixed. Where it is negative, i cannot play x.
"""

from typing import NamedTuple

import numpy as np

from ..factors import Indices, Integers, add_by
from ..game import Game


class Inequalities(NamedTuple):
    played: Indices
    """The action x of each of a player's inequalities."""
    slacks: Integers
    """Shape (players, inequalities)."""
    losses: Integers
    """Shape (arcs, actions, inequalities): what the other player's action takes from the slack."""


def inequalities(game: Game) -> Inequalities:
    played, other = np.nonzero(~np.eye(game.own.shape[1], dtype=bool))
    margins = game.tables[:, played] - game.tables[:, other]
    most = margins.max(axis=2)
    slacks = game.own[:, played] - game.own[:, other] + add_by(game.arcs[:, 0], most, len(game.own))
    return Inequalities(played, slacks, (most[..., None] - margins).transpose(0, 2, 1))
