"""The Markov chain of log-linear learning on all profiles of a small game.

A player who revises takes action x with probability proportional to exp(beta u(x)). Who revises is
the revision rule: one uniformly drawn player, each player independently with some chance, or all.
Every transition probability is exp(-beta cost) times a factor that stays bounded as beta grows,
where the cost is exact: the sum of what the revisers lose by not playing a best response.
"""

import math
from fractions import Fraction

import numpy as np
lazy from scipy.sparse import csr_array

from ....errors import InputError, TooLargeError, suggestion
from ...games.factors import (
    Indices,
    Integers,
    integer_type,
    magnitude,
    profile_count,
    require_table,
)
from ...games.game import Game
from ..gibbs.law import Floats, scaled
from .reduction import Reduction

REVISIONS = ("one-at-a-time", "independent", "synchronous")
MAX_PROFILES = 2**13


class Chain:
    """Profiles are numbered as in an array with one axis a player."""

    def __init__(
        self,
        game: Game,
        revision: str = REVISIONS[0],
        chance: float = 0.5,
        *,
        limit: int = MAX_PROFILES,
    ) -> None:
        if revision not in REVISIONS:
            raise InputError(
                f"`{revision}` is no revision rule. {suggestion(str(revision), REVISIONS)}"
            )
        self.count = profile_count(game.sizes, cap=limit)
        if self.count > limit:
            raise TooLargeError(
                f"The chain has {_how_many(game)} profiles. Solving it takes the "
                f"square of that in memory, and the limit is {limit:,} profiles. Use "
                "`simulate` for an estimate."
            )
        require_table(game.sizes)
        self.game, self.revision = game, revision
        self.shape = tuple(game.sizes.tolist())
        self.profiles = np.indices(self.shape).reshape(len(self.shape), -1).T
        self._chance = chance if revision == "independent" else 1.0
        options = [game.options(player, self.profiles) for player in range(len(self.shape))]
        gaps = [each - each.max(axis=1, keepdims=True) for each in options]
        self.reach = 4 * self.count * sum(map(magnitude, gaps))
        """A bound on the cost of any path or tree of moves."""
        dtype = np.int32 if self.reach < 2**30 else integer_type(self.reach)
        self._gaps = [each.astype(dtype) for each in gaps]

    def numbers(self, profiles: Indices) -> Indices:
        return np.asarray(np.ravel_multi_index(tuple(profiles.T), self.shape))

    def tops(self, places: Indices | None = None) -> Integers:
        """Minus the cost of each move, in numerators. It is 0 where there is no such move."""
        gaps = self._gaps
        if self.revision != "synchronous":
            gaps = [np.where(self._stays(i), 0, each) for i, each in enumerate(gaps)]
        return self._assemble(gaps, 0, places)

    def possible(self) -> np.ndarray:
        if self.revision != "one-at-a-time":
            return np.ones((self.count, self.count), bool)
        return self._assemble([np.ones(each.shape, bool) for each in self._gaps], False)

    def logs(self, beta: float | Fraction, places: Indices | None = None) -> Floats:
        """The logarithm of each move's probability, less beta times its top. Not the diagonal."""
        parts = []
        for player, gaps in enumerate(self._gaps):
            weights = np.exp(scaled(gaps, self._rate(beta)))
            total = weights.sum(axis=1, keepdims=True)
            factors = np.broadcast_to(self._chance / total, gaps.shape)
            if self.revision == "one-at-a-time":
                factors = factors / len(self.shape)
            elif self.revision == "independent":
                factors = np.where(
                    self._stays(player), 1 - self._chance + factors * weights, factors
                )
            parts.append(np.log(factors))
        return self._assemble(parts, -np.inf, places)

    def matrix(self, beta: float | Fraction) -> Floats:
        """The transition probabilities, as floats."""
        matrix = np.exp(self.logs(beta) + scaled(self.tops(), self._rate(beta)))
        np.fill_diagonal(matrix, 0)
        np.fill_diagonal(matrix, np.maximum(1 - matrix.sum(axis=1), 0))
        return matrix

    def sparse_matrix(self, beta: float | Fraction) -> csr_array:
        """The same, for one revision at a time."""
        weights = [np.exp(scaled(gaps, self._rate(beta))) for gaps in self._gaps]
        chances = np.hstack([each / each.sum(axis=1, keepdims=True) for each in weights])
        ends = np.hstack([self._ends(player) for player in range(len(self.shape))])
        starts = np.repeat(np.arange(self.count), ends.shape[1])
        return csr_array((chances.ravel() / len(self.shape), (starts, ends.ravel())))

    def log_law(self, beta: float | Fraction) -> Floats:
        """The logarithm of each profile's stationary probability, with one axis a player."""
        return self._reduced(beta, np.array([0])).log_law().reshape(self.shape)

    def log_times(self, beta: float | Fraction, targets: Indices) -> Floats:
        """The logarithm of the expected number of steps from each profile to any of `targets`."""
        return self._reduced(beta, targets).log_times().reshape(self.shape)

    def _reduced(self, beta: float | Fraction, roots: Indices) -> Reduction:
        # In order of distance from the roots, moves by one player keep to a band of the matrix.
        distances = np.full(self.shape, len(self.shape))
        distances.flat[roots] = 0
        for player in range(len(self.shape)):
            distances = np.minimum(distances, distances.min(axis=player, keepdims=True) + 1)
        order = np.argsort(distances.ravel(), kind="stable")
        places = np.argsort(order)
        moves = self.tops(places), self.logs(beta, places)
        return Reduction(*moves, self._rate(beta), self.reach, order, len(roots))

    def _rate(self, beta: float | Fraction) -> Fraction:
        return Fraction(beta) / self.game.denominator

    def _stays(self, player: int) -> np.ndarray:
        return self.profiles[:, player, None] == np.arange(self.shape[player])

    def _ends(self, player: int) -> Indices:
        """From each profile, where each of the player's actions leads."""
        moves = np.arange(self.shape[player]) - self.profiles[:, player, None]
        return np.arange(self.count)[:, None] + moves * math.prod(self.shape[player + 1 :])

    def _assemble(
        self, parts: list[np.ndarray], absent: object, places: Indices | None = None
    ) -> np.ndarray:
        """A matrix over pairs of profiles, from each player's part for each profile and action.

        `places` gives each profile's row and column, if that is not its number.
        """
        if self.revision != "one-at-a-time":
            total = parts[0].copy()
            for part in parts[1:]:
                total = (total[:, :, None] + part[:, None, :]).reshape(self.count, -1)
            return total if places is None else total[np.ix_(*[np.argsort(places)] * 2)]
        places = np.arange(self.count) if places is None else places
        matrix = np.full((self.count, self.count), absent, parts[0].dtype)
        for player, part in enumerate(parts):
            matrix[places[:, None], places[self._ends(player)]] = part
        return matrix


def _how_many(game: Game) -> str:
    count = profile_count(game.sizes, cap=10**12)
    return f"{count:,}" if count <= 10**12 else f"about 10^{np.log10(game.sizes).sum():,.0f}"
