"""Hypothesis strategies for graphs, profiles and games.

Examples shrink as witnesses are ordered: to fewer players, fewer edges, then simpler numbers.
"""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from .errors import InputError, TooLargeError
from .numeric.games.assembly import exact, table_game
from .numeric.games.game import Game

__all__ = ["games", "graphs", "profiles"]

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
    """One action a player: 0 or 1 unless `actions` are given, and a game's own for a game."""
    if isinstance(players, Game):
        if actions is not None:
            raise InputError("A game has its own actions. Leave `actions` out.")
        return st.tuples(*map(st.sampled_from, players.actions))
    count = len(players) if isinstance(players, nx.Graph) else players
    if not isinstance(count, int) or count < 1:
        raise InputError(f"players={players!r} must be a number from 1, a graph or a game.")
    if actions is not None and not len(actions):
        raise InputError(f"actions={actions!r} must hold at least one action.")
    return st.tuples(*[st.sampled_from((0, 1) if actions is None else actions)] * count)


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
            entries = [exact(draw(numbers), "A payoff") for _ in range(math.prod(shape))]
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
