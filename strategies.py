"""Hypothesis strategies for graphs, profiles, games and the other sorts of a claim.

Examples shrink as witnesses are ordered: to fewer players, fewer edges, then simpler numbers.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from .arguments import exact
from .errors import InputError, TooLargeError
from .numeric.games.assembly import table_game
from .numeric.games.game import Game
from .symbolic.exact.samples import random_action, random_chances, random_point
from .symbolic.language.actions import are_continuous, read_actions
from .symbolic.language.claims import Claim

__all__ = ["distributions", "games", "graphs", "matrices", "points", "profiles", "sets"]

_RANDOMS = st.randoms(use_true_random=False)
_FRACTIONS = st.integers(-3, 3) | st.fractions(-4, 4, max_denominator=4)
_MAX_DRAWS = 2000
"""About as many choices as Hypothesis makes for one example."""


def graphs(
    *,
    min_nodes: int = 1,
    max_nodes: int = 8,
    connected: bool = False,
    directed: bool = False,
    weights: st.SearchStrategy[Any] | None = None,
) -> st.SearchStrategy[nx.Graph[int]]:
    """NetworkX graphs on the nodes 0 to N - 1, without loops. A digraph is connected weakly."""
    sizes = _sizes("nodes", min_nodes, max_nodes)

    @st.composite
    def graph(draw: st.DrawFn) -> nx.Graph[int]:
        nodes = draw(sizes)
        result: nx.Graph[int] = nx.empty_graph(nodes, nx.DiGraph if directed else nx.Graph)
        pairs = list((itertools.permutations if directed else itertools.combinations)(result, 2))
        if len(pairs) <= _MAX_DRAWS // 2:
            result.add_edges_from(pair for pair in pairs if draw(st.booleans()))
        else:
            result.add_edges_from(draw(st.lists(st.sampled_from(pairs), max_size=2 * nodes)))
        if connected:
            parts = sorted(map(sorted, nx.connected_components(result.to_undirected())))
            for first, *_ in parts[1:]:  # Every lower node lies in an earlier part.
                result.add_edge(draw(st.integers(0, first - 1)), first)
        if weights is not None:
            for _, _, data in result.edges(data=True):
                data["weight"] = draw(weights)
        return result

    return graph()


def profiles(
    players: int | nx.Graph[Any] | Game, *, actions: Sequence[Any] | None = None
) -> st.SearchStrategy[tuple[Any, ...]]:
    """One action a player: a game's own, or else 0 or 1, or from `actions`, such as "[0, inf)"."""
    if isinstance(players, Game):
        if actions is not None:
            raise InputError("A game has its own actions. Leave `actions` out.")
        return st.tuples(*map(st.sampled_from, players.actions))
    count = _count(players)
    if isinstance(actions, str):
        if not are_continuous(interval := read_actions(actions)):
            raise InputError(f"actions={actions!r} must be a list, an interval or 'real'.")
        return st.tuples(*[_RANDOMS.map(partial(random_action, interval))] * count)  # pyright: ignore[reportArgumentType]
    if actions is not None and not len(actions):
        raise InputError(f"actions={actions!r} must hold at least one action.")
    return st.tuples(*[st.sampled_from((0, 1) if actions is None else actions)] * count)


def sets(players: int | nx.Graph[Any]) -> st.SearchStrategy[frozenset[int]]:
    """Sets of the players 0 to N - 1."""
    return st.frozensets(st.integers(0, _count(players) - 1))


def matrices(
    players: int | nx.Graph[Any],
    *,
    entries: st.SearchStrategy[Any] | None = None,
    symmetric: bool = False,
) -> st.SearchStrategy[tuple[tuple[Any, ...], ...]]:
    """N rows of N entries, by default small fractions."""
    size = range(_count(players))
    row = st.tuples(*[_FRACTIONS if entries is None else entries] * len(size))

    def mirrored(rows: Any) -> Any:
        return tuple(tuple(rows[min(i, j)][max(i, j)] for j in size) for i in size)

    return st.tuples(*[row] * len(size)).map(mirrored if symmetric else tuple)


def distributions[T](outcomes: Iterable[T]) -> st.SearchStrategy[dict[T, Fraction]]:
    """Exact probabilities on actions, profiles or the like. They shrink to the first for sure."""
    listed = list(outcomes)
    if not listed:
        raise InputError(f"outcomes={listed!r} must hold at least one outcome.")
    return _RANDOMS.map(partial(random_chances, listed))


def points(
    claim: Claim, *, min_players: int = 1, max_players: int = 4, max_size: int = 3
) -> st.SearchStrategy[dict[str, Any]]:
    """Values for a claim's variables, as a witness holds them. They need not meet its assumptions.

    `max_size` bounds the number of "finite" actions, and the size of each index set.
    """
    counts = _sizes("players", min_players, max_players)
    _sizes("size", 1, max_size)
    return st.builds(partial(random_point, claim.statement, max_size=max_size), counts, _RANDOMS)


def _count(players: int | nx.Graph[Any]) -> int:
    count = len(players) if isinstance(players, nx.Graph) else players
    if not isinstance(count, int) or count < 1:
        raise InputError(f"players={players!r} must be a number from 1, or a graph.")
    return count


def games(
    *,
    min_players: int = 2,
    max_players: int = 3,
    min_actions: int = 2,
    max_actions: int = 3,
    payoffs: st.SearchStrategy[Any] | None = None,
    potential: bool = False,
) -> st.SearchStrategy[Game]:
    """Finite games, by default with integer payoffs from -5 to 5, so that ties occur.

    With `potential`, each payoff is one shared term plus a term that its owner cannot affect,
    which are exactly the games with an exact potential.
    """
    counts = _sizes("players", min_players, max_players)
    sizes = _sizes("actions", min_actions, max_actions)
    if max_players * max_actions ** min(max_players, 64) > _MAX_DRAWS:
        raise TooLargeError(
            f"max_players={max_players} with max_actions={max_actions} needs more than "
            f"{_MAX_DRAWS:,} payoffs. Lower them, or draw a graph and put a game on it."
        )
    numbers = st.integers(-5, 5) if payoffs is None else payoffs

    @st.composite
    def game(draw: st.DrawFn) -> Game:
        def table(shape: Sequence[int]) -> Any:
            entries = [exact("A payoff", draw(numbers)) for _ in range(math.prod(shape))]
            return np.array(entries, object).reshape(shape)

        shape = [draw(sizes) for _ in range(draw(counts))]
        if not potential:
            return table_game(table([len(shape), *shape]))
        shared = table(shape)
        return table_game(
            [shared + table([*shape[:i], 1, *shape[i + 1 :]]) for i in range(len(shape))]
        )

    return game()


def _sizes(noun: str, low: int, high: int) -> st.SearchStrategy[int]:
    if not (isinstance(low, int) and isinstance(high, int) and 1 <= low <= high):
        raise InputError(f"min_{noun}={low!r} and max_{noun}={high!r} must have 1 <= min <= max.")
    return st.integers(low, high)
