"""Quantifiers over a player's real actions, as in `nash`. A few deviations stand for them all."""

from dataclasses import dataclass

import numpy as np

from ....symbolic.language.tree import Node
from .classes import Array, padded
from .scopes import Scope

_STEPS = np.array([-0.003, 0.003, -0.3, 0.3, 3.0])


@dataclass(frozen=True)
class Deviation:
    """`switch(profile, player, action)`, where the action runs over the reals."""

    profile: Node
    player: Node
    action: Node

    @classmethod
    def within(cls, loop: Node, action: Node) -> Deviation | None:
        for node in loop.args[0].walk() if loop.op in ("all", "any") else ():
            if node.op == "switch" and node.args[2] == action:
                profile, player, _ = node.args
                if action.value not in profile.free | player.free:
                    return cls(profile, player, action)
        return None


def trials(scope: Scope, played: Array) -> Array:
    """Along the next axis: steps from the action that is played, and the ends of the interval."""
    near = played + (abs(played) + 0.1) * scope.along(_STEPS)
    ends = [end for end in scope.batch.interval if np.isfinite(end)] or [0.0]
    return np.concatenate([near, padded(0 * played, near.ndim) + scope.along(np.array(ends))])
