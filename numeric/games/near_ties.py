"""A game with float payoffs has two readings: as printed, and with its near-ties made ties.

A near-tie is between two payoffs that a player chooses from, or between the two ways round a cycle
of moves, which a potential needs to be equal. See `rounding` for the rule.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import coo_array, csgraph

from .assembly import integer_table_game, over_one_denominator
from .factors import Integers
from .game import Game
from .rounding import NearTieError, rounding, simple_fraction, simple_fractions

type Floats = NDArray[np.float64]

_FAR_APART = 2**12


class Readings(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def tidied(self) -> Self | None: ...


def agreed[G: Readings, R](
    game: G, compute: Callable[[G], R], summary: Callable[[R], Any], question: str
) -> R:
    """The result, if its summary is the same under both readings. A short text is quoted."""
    if game.tidied is None:
        return compute(game)
    printed, tidied = compute(replace(game, tidied=None)), compute(game.tidied)
    first, second = summary(printed), summary(tidied)
    if first == second:
        return tidied
    first, second = (each[0] if isinstance(each, tuple) else each for each in (first, second))
    told = isinstance(first, str) and first != second
    raise NearTieError.about(question, f"{second} with ties, {first} as printed" if told else "")


def under[G: Readings](tolerance: float | None, printed: G, tidied: G | None) -> G:
    """The game that a tolerance chooses. Without one, both readings are kept."""
    return (
        replace(printed, tidied=tidied)
        if tolerance is None
        else tidied or replace(printed, tidied=None)
    )


def tidied_tables(
    game: Game, arrays: Sequence[NDArray[Any]], tolerance: float | None
) -> Game | None:
    """The second reading of the game of these arrays, or None if it is the first."""
    if tolerance == 0 or not (tolerance or any(array.dtype.kind in "fO" for array in arrays)):
        return None
    doubts, extra = np.stack([rounding(array) for array in arrays]), tolerance or 0
    if Fraction(max(doubts.max() * _FAR_APART, extra * _FAR_APART)) * game.denominator < 1:
        return None
    if not extra and _far_from_ties(arrays, float(doubts.max())):
        return None
    tables, denominator = game.values.reshape(doubts.shape), game.denominator
    exact = (Fraction(int(top), game.denominator) for top in tables.flat)
    if (meant := simple_fractions(exact, doubts.flat)) is not None:
        tables, denominator = over_one_denominator(meant)
        tables, doubts = tables.reshape(doubts.shape), 0 * doubts
    if extra or meant is None:
        floats = np.stack([_floats(array) for array in arrays])
        tables = _tied(tables, floats, doubts + bool(extra) * np.spacing(abs(floats)), extra)
        if repaired := _with_potential(tables, floats, doubts + extra / 4):
            tables, denominator = repaired[0], denominator * repaired[1]
    found = integer_table_game(tables, denominator, game.players, game.actions, title=game.title)
    same = denominator == game.denominator and np.array_equal(found.values, game.values)
    return None if same else found


def _far_from_ties(arrays: Sequence[NDArray[Any]], doubt: float) -> bool:
    """A quick test for measured or random floats: no near-tie, no potential, and no fractions."""
    floats = [_floats(array) for array in arrays]
    if len(floats) < 2 or any(array.dtype.kind != "f" for array in arrays):
        return False
    first, second = (np.diff(np.diff(table, axis=0), axis=1) for table in floats[:2])
    opposed = (first * second < 0) & (np.minimum(abs(first), abs(second)) > 16 * doubt)
    gaps = (np.diff(np.sort(table, axis=k), axis=k) for k, table in enumerate(floats))
    if not opposed.any() or not all((gap > 4 * doubt).all() for gap in gaps):
        return False
    some = arrays[0].ravel()[:4]
    return simple_fractions(map(Fraction, map(str, some)), rounding(some)) is None


def _floats(array: NDArray[Any]) -> Floats:
    return (np.clip(array, -1e300, 1e300) if array.dtype == object else array).astype(float)


def _tied(tables: Integers, floats: Floats, doubts: Floats, extra: float) -> Integers:
    """From a player's best action down, each that is near the last leader takes its payoff."""
    tables = tables.copy()
    for player in range(len(tables)):
        exact, values, doubt = (np.moveaxis(t[player], player, 0) for t in (tables, floats, doubts))
        order = np.argsort(-values, axis=0)
        values, doubt = (np.take_along_axis(t, order, 0) for t in (values, doubt))
        leaders, lead, lead_doubt = order.copy(), values[0], doubt[0]
        for rank in range(1, len(order)):
            allowed = lead_doubt + doubt[rank] + extra
            near = (lead - values[rank] <= allowed) & (allowed > 0)
            leaders[rank] = np.where(near, leaders[rank - 1], order[rank])
            lead = np.where(near, lead, values[rank])
            lead_doubt = np.where(near, lead_doubt, doubt[rank])
        np.put_along_axis(exact, order, np.take_along_axis(exact, leaders, 0), 0)
    return tables


def _along_path(tables: Sequence[NDArray[Any]], base: Sequence[int], sign: int = -1) -> Any:
    """The gains as the players leave the base profile in turn. With sign 1, their doubts."""
    total = 0
    for player, table in enumerate(tables):
        moved = table[(..., *(slice(x, x + 1) for x in base[player + 1 :]))]
        total = total + moved + sign * moved.take([base[player]], axis=player)
    return total


def _with_potential(
    tables: Integers, floats: Floats, doubts: Floats
) -> tuple[Integers, int] | None:
    """Tables, and a further denominator, with the same preferences and a true potential."""
    shape = tables.shape[1:]
    base = [int(x) for x in np.unravel_index(doubts.sum(axis=0).argmin(), shape)]

    def fits(weights: list[Fraction]) -> bool:
        scales = np.array(weights, float).reshape(-1, *[1] * len(shape))
        values, doubt = floats / scales, doubts / scales
        rests = values - _along_path(list(values), base)
        allowed = doubt + _along_path(list(doubt), base, 1)
        return all(
            (abs(rest - rest.take([x], i)) <= room + room.take([x], i)).all()
            for i, (x, rest, room) in enumerate(zip(base, rests, allowed, strict=True))
        )

    weights = [Fraction(1)] * len(shape)
    if not fits(weights) and not fits(weights := _weights(floats, doubts, base)):
        return None
    exact = tables.astype(object)
    if set(weights) != {1}:
        exact = [table / weight for table, weight in zip(exact, weights, strict=True)]
    potential = _along_path(list(exact), base).ravel()[_tie_leaders(tables)].reshape(shape)
    repaired: list[Any] = [
        (potential + (table - potential).take([x], axis=i)) * weight
        for i, (table, x, weight) in enumerate(zip(exact, base, weights, strict=True))
    ]
    for player, (old, new) in enumerate(zip(tables, repaired, strict=True)):
        order = np.argsort(old, axis=player)
        steps: list[Any] = [
            np.diff(np.take_along_axis(t, order, player), axis=player) for t in (old, new)
        ]
        if not np.array_equal(steps[0] > 0, steps[1] > 0):
            return None
    tops, denominator = over_one_denominator(np.ravel(repaired).tolist())
    return tops.reshape(tables.shape), denominator


def _weights(floats: Floats, doubts: Floats, base: list[int]) -> list[Fraction]:
    """Each player's weight beside another's, from the cycle of four moves that shows it best."""

    def cycles(table: Floats, pair: tuple[int, int], sign: int = -1) -> Floats:
        for player in pair:
            table = table + sign * table.take([base[player]], axis=player)
        return table.ravel()

    weights: dict[int, Fraction] = {}
    for root in (player for player in range(len(base)) if player not in weights):
        weights[root], pending = Fraction(1), [root]
        while pending:
            i = pending.pop()
            for j in (player for player in range(len(base)) if player not in weights):
                terms = np.array([cycles(floats[k], (i, j)) for k in (i, j)])
                errors = np.array([cycles(doubts[k], (i, j), 1) for k in (i, j)])
                shares = (errors / np.maximum(abs(terms), 1e-300 + errors)).sum(axis=0)
                best = np.where(np.sign(terms).prod(axis=0) > 0, shares, 1).argmin()
                if shares[best] < 1 and np.sign(terms[:, best]).prod() > 0:
                    ratio = Fraction(terms[1, best]) / Fraction(terms[0, best])
                    simple = simple_fraction(ratio, float(ratio) * shares[best])
                    weights[j] = weights[i] * (simple or ratio)
                    pending.append(j)
    return [weights[player] for player in range(len(base))]


def _tie_leaders(tables: Integers) -> NDArray[np.int64]:
    """For each profile, the first that moves without gain or loss lead to."""
    count, pairs = tables[0].size, []
    numbers = np.arange(count).reshape(tables.shape[1:])
    for player, table in enumerate(tables):
        values, places = (np.moveaxis(t, player, 0) for t in (table, numbers))
        order = np.argsort(values, axis=0)
        values, places = (np.take_along_axis(t, order, 0) for t in (values, places))
        tied = values[1:] == values[:-1]
        pairs.append([places[1:][tied], places[:-1][tied]])
    ends = np.hstack(pairs)
    ties = coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(count, count))
    groups = csgraph.connected_components(ties, directed=False)[1]
    return np.unique(groups, return_index=True)[1][groups]
