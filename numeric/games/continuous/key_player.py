"""The key player: the one whose removal lowers the total of all actions most.

A removed player is held at the action 0. While nobody else meets an end of its interval, that
lowers the total by x_i c_i / m_ii, where m is the inverse of the matrix of slopes and c its column
sums (Ballester, Calvó-Armengol and Zenou, 2006).
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
lazy from flint import fmpz_mat

from .pivoting import Exact, Floats, States, Vector, linear_solve, pivoted
from .quadratic import QuadraticGame

_MAX_SOLVED_AGAIN = 60
_SOLVED_ENTRIES = 10**7
"""The candidates of a large game, times its entries."""


@dataclass(frozen=True)
class KeyPlayers:
    players: tuple[Hashable, ...] = ()
    """All who tie for the greatest fall."""
    fall: Any = None
    note: str = ""
    """Why there is none."""


def _stays_inside(game: QuadraticGame, states: States) -> bool:
    """Whether no removal brings anyone to an end. Among complements, all fall, but not below 0."""
    low, high = game.ends
    if (low == -np.inf).all() and (high == np.inf).all():
        return True
    return _complements(game) and not states.any() and bool((low <= 0).all() and (high >= 0).all())


def _complements(game: QuadraticGame) -> bool:
    return bool((game.slopes[~game.own] >= 0).all() and (game.offsets >= 0).all())


def _best(game: QuadraticGame, falls: Vector, within: float = 0) -> KeyPlayers:
    top = falls.max()
    tied = np.flatnonzero(falls >= top - within * abs(top) if within else falls == top)
    return KeyPlayers(tuple(game.players[k] for k in tied.tolist()), top)


def _without(system: Exact | Floats, player: int, states: States) -> Any:
    ends, states = system.ends.copy(), states.copy()
    ends[:, player], states[player] = 0, -1
    return pivoted(replace(system, ends=ends), states)[0].sum()


def key_players(
    game: QuadraticGame, system: Exact | Floats, x: Vector, states: States
) -> KeyPlayers:
    """For a game whose equilibrium is unique, and stays so without any one player."""
    count, within = len(x), 0 if isinstance(system, Exact) else 1e-9
    if not _stays_inside(game, states):
        if count > _MAX_SOLVED_AGAIN:
            return KeyPlayers(
                note=f"actions may meet their ends, and there are over {_MAX_SOLVED_AGAIN} players"
            )
        return _best(
            game, x.sum() - np.array([_without(system, k, states) for k in range(count)]), within
        )
    if isinstance(system, Exact):
        inverted: Any = fmpz_mat(system.matrix.tolist()).inv()
        tops, _ = inverted.numer_denom()
        inverse = np.array([int(top) for top in tops.entries()], object).reshape(count, count)
        return _best(game, x * Fraction(1) * inverse.sum(axis=0) / inverse.diagonal())
    if count <= 3000:
        inverse = np.linalg.inv(
            system.matrix if isinstance(system.matrix, np.ndarray) else system.matrix.toarray()
        )
        return _best(game, x * inverse.sum(axis=0) / inverse.diagonal(), within)
    if not _complements(game):
        return KeyPlayers(note="in a game of this size, it is found only among complements")
    return _among_candidates(game, system, x)


def _among_candidates(game: QuadraticGame, system: Floats, x: Vector) -> KeyPlayers:
    """m_ii counts the closed walks at i. Those made of steps out and back bound it from below."""
    matrix, count = system.balanced, len(x)
    reach = x * linear_solve(matrix.T.tocsr(), 1 / system.scales) * system.scales
    ceilings, falls = reach * (2 - (matrix * matrix.T).sum(axis=1)), np.zeros(count)
    # A solve takes about so many times longer than where influence is weak.
    steps = 1 + int(math.sqrt(x.max() / max(system.sides.max(), 1e-300)) / 2)
    for tried, player in enumerate(np.argsort(-ceilings, kind="stable").tolist()):
        if ceilings[player] < falls.max() * (1 - 1e-9):
            break
        if tried > max(2, min(200, _SOLVED_ENTRIES // len(game.entries) // steps)):
            best = game.players[int(falls.argmax())]
            return KeyPlayers(
                note=f"too many nearly tie. Without `{best}` the total "
                f"falls by {falls.max():.9g}, and no fall exceeds {ceilings[player]:.9g}"
            )
        falls[player] = (
            reach[player] / linear_solve(matrix, np.eye(1, count, player)[0], 1e-10)[player]
        )
    return _best(game, falls, 1e-9)
