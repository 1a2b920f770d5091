"""The ways to a game: a payoff on a network, payoff arrays, or a Gambit file."""

import numbers
import os
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import InputError, TooLargeError
from ...files import StrPath, read_text, write_whole
from ..graphs.network import MAX_NODES, Network, as_network
from . import nfg
from .assembly import table_game
from .game import Game
from .payoff import Definition, Parameters, Payoff


def game(
    source: Any = None,
    definition: Definition = None,
    *,
    parameters: Parameters | None = None,
    ignore_weights: bool = False,
    players: int | Sequence[Hashable] | None = None,
    payoffs: Any = None,
    actions: Sequence[Any] | None = None,
) -> Game:
    """A finite game with exact payoffs.

    source: a graph in any form that `read_graph` takes, the path of an .nfg file, or a game.
    definition: a claim file with a payoff `U`, its path, or the text of `U(G, i, a)`. By
        default, the coordination game.
    parameters: a number for each of U's parameters. For a function or a vector: a mapping from
        labels, an array, a callable, or the `Path` of a table.
    ignore_weights: take every edge's weight as 1.
    players: their number or their labels, for a `U` that needs no graph, or for `payoffs`.
    payoffs: in place of all the above, one array a player, with one axis a player.
    actions: for the text of a payoff, a list of numbers; 0 and 1 by default. With `payoffs`, the
        labels of each player's actions.

    >>> game("cycle:6", "a[i] * (sum(a[j] for j in nbrs(G, i)) - c)", parameters={"c": 0.5})
    <Game 'the payoff': 6 players>
    """
    if payoffs is not None:
        _refuse_extras("Payoff arrays", source=source, definition=definition, parameters=parameters)
        match payoffs:
            case [[tuple((_, _)), tuple((_, _))] as row, [_, _]] if isinstance(row, list):
                raise InputError(
                    "These may be a table with a pair of payoffs in each cell. Give one matrix a "
                    "player, as [A, B], with lists for their rows."
                )
        return table_game(payoffs, None if players is None else _labels(players), actions)
    if isinstance(source, Game) or is_nfg(source):
        extras = {"definition": definition, "parameters": parameters, "actions": actions}
        _refuse_extras("A whole game", players=players, **extras)
        return source if isinstance(source, Game) else read_nfg(source)
    payoff = Payoff.of(definition, parameters or {}, actions)
    return payoff.on(network_for(payoff, source, players, ignore_weights), parameters or {})


def network_for(
    payoff: Payoff, source: Any, players: int | Sequence[Hashable] | None, ignore_weights: bool
) -> Network:
    if source is not None:
        _refuse_extras("A graph", players=players)
        if isinstance(source, list | tuple | np.ndarray) and np.asarray(source, object).ndim > 2:
            raise InputError("These look like payoff arrays. Give them as `game(payoffs=...)`.")
        network = as_network(source)
        return replace(network, numerators=None, denominator=1) if ignore_weights else network
    if payoff.graph is not None:
        raise InputError(
            f"{payoff.file.name}: `U` reads a graph. Give one: a file, or a name such as cycle:10."
        )
    if players is None:
        raise InputError(f"{payoff.file.name}: say how many play, with --players N (players=N).")
    return Network(_labels(players), np.zeros((0, 2), np.int64))


def _labels(players: Any) -> Sequence[Hashable]:
    if isinstance(players, numbers.Integral):
        if int(players) > MAX_NODES:
            raise TooLargeError(f"A game has at most {MAX_NODES:,} players, not {players:,}.")
        labels = range(int(players))
    else:
        labels = tuple(players) if np.iterable(players) and not isinstance(players, str) else ()
    if not labels or (isinstance(labels, tuple) and len(set(labels)) < len(labels)):
        raise InputError(f"The players are a number from 1, or distinct labels, not {players!r}.")
    return labels


def _refuse_extras(what: str, **given: Any) -> None:
    for name, value in given.items():
        if value is not None and not (isinstance(value, dict) and not value):
            raise InputError(f"{what} cannot take `{name}` as well. Leave one of them out.")


def is_nfg(source: Any) -> bool:
    """Whether this is the path of a Gambit file, by its name or by its first word."""
    if not isinstance(source, str | os.PathLike):
        return False
    if os.fspath(source).lower().endswith((".nfg", ".efg")):
        return True
    if not (os.path.isfile(source) and os.access(source, os.R_OK)):
        return False
    with open(source, "rb") as file:
        return file.read(64).removeprefix(b"\xef\xbb\xbf").split()[:2] == [b"NFG", b"1"]


def read_nfg(path: StrPath) -> Game:
    """The game in a Gambit .nfg file, with exact payoffs."""
    return nfg.parse_nfg(read_text(path, max_bytes=nfg.MAX_BYTES), str(path))


def write_nfg(source: Game, path: StrPath) -> None:
    """Save a game, with every profile's payoffs, as a Gambit .nfg file."""
    if not isinstance(source, Game):
        raise InputError("Give the game first and then the path: `write_nfg(game, path)`.")
    write_whole(path, nfg.nfg_text(source))
