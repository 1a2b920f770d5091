"""How a reviser chooses, and among which actions.

    log-linear      a logit choice among all its actions
    binary          a logit choice between its present action and one drawn from those in reach
    best-response   the best in reach, if that pays more than its present action

In binary log-linear learning every action in reach is drawn with the chance 1/z, where z is the
most that the player ever has in reach, and otherwise the player stays. If moves can be undone and
connect all actions, the stationary law is then the Gibbs law (Marden and Shamma, 2012).
"""

from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np

from ....errors import InputError, TooLargeError
from ...games.factors import Indices
from .kernels import LOG_LINEAR

RULES = ("log-linear", "binary", "best-response")
_MAX_LABELS = 4096
_MAX_TRIALS = 2**26

type Reach = Callable[[int, int], Iterable[int]]
"""From a player and an action to the actions in reach, all by their numbers."""


class Moves:
    """Players with the same actions and the same reach are of one kind, and share their tables."""

    def __init__(
        self,
        actions: Sequence[tuple[Hashable, ...]],
        sizes: Indices,
        rule: int = LOG_LINEAR,
        reach: Reach | None = None,
    ) -> None:
        self.sizes, self.rule, self.constrained = sizes, rule, reach is not None
        known: dict[tuple[Hashable, ...], int] = {actions[0]: 0}
        self.kinds = np.zeros(len(sizes), np.int64)
        if reach:
            self.kinds = np.arange(len(sizes))
        elif actions.count(actions[0]) < len(sizes):
            self.kinds = np.array([known.setdefault(own, len(known)) for own in actions])
        lists = list(actions if reach else known)
        if len({action for own in lists for action in own}) > max(_MAX_LABELS, sizes.max()):
            lists = [tuple(f"action {k + 1}" for k in range(len(own))) for own in lists]
        self.labels = list(dict.fromkeys(action for own in lists for action in own))
        """Every action that some player has."""
        places = {label: place for place, label in enumerate(self.labels)}
        self.columns = np.zeros((len(lists), sizes.max()), np.int64)
        """For each kind, where its actions are among the labels."""
        for row, own in zip(self.columns, lists, strict=True):
            row[: len(own)] = [places[action] for action in own]
        self._widths, self._trials = np.ones(1, np.int64), np.zeros((1, 1, 1), np.int64)
        if rule != LOG_LINEAR:
            self._list_trials([len(own) for own in lists], reach)

    @property
    def arrays(self) -> tuple[object, ...]:
        return self.columns, self.rule, self.kinds, self._widths, self._trials

    def at(self, profile: Indices) -> Indices:
        """A row of the actions in reach for each player, filled up with its present one."""
        if self.rule == LOG_LINEAR:
            actions = np.arange(self.sizes.max())
            return np.where(actions < self.sizes[:, None], actions, profile[:, None])
        return self._trials[self.kinds, profile]

    def counts(self, profile: Indices) -> Indices:
        """How many take each of `labels`."""
        return np.bincount(self.columns[self.kinds, profile], minlength=len(self.labels))

    def by_label(self, shares: np.ndarray) -> np.ndarray:
        """The mean over players of shares by player and action number."""
        totals = np.bincount(self.columns[self.kinds].ravel(), shares.ravel(), len(self.labels))
        return totals / len(self.sizes)

    def _list_trials(self, sizes: list[int], reach: Reach | None) -> None:
        def require_room(width: int) -> None:
            if len(sizes) * max(sizes) * width > _MAX_TRIALS:
                raise TooLargeError(
                    f"These players have more than {_MAX_TRIALS:,} moves in all. Constrain them."
                )

        require_room(1 if reach else max(sizes))
        rows = [
            [sorted(set(reach(kind, x) if reach else range(size)) - {x}) for x in range(size)]
            for kind, size in enumerate(sizes)
        ]
        if reach and not any(map(any, (map(len, own) for own in rows))):
            raise InputError("The moves let no player change its action. Do they name the actions?")
        self._widths = np.array([max(1, *map(len, own)) for own in rows])
        require_room(width := int(self._widths.max()))
        self._trials = np.tile(np.arange(max(sizes))[:, None], (len(sizes), 1, width))
        for table, own in zip(self._trials, rows, strict=True):
            for x, row in enumerate(own):
                table[x, : len(row)] = row
