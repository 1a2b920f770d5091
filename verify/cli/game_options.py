"""The options that say which game is meant, for every command that takes one."""

import argparse
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...numeric.games.game import Game
from ...numeric.games.payoff import Payoff
from ...numeric.games.sources import is_nfg, network_for, read_nfg
from ...numeric.graphs.network import Network, counted
from . import graph_options


@dataclass(frozen=True)
class Loaded:
    game: Game
    network: Network | None
    """None for a game that has no graph."""
    summary: str
    """What was read."""
    facts: dict[str, Any]
    """The same, for JSON."""


def _described(network: Network | None, sizes: Sequence[int]) -> tuple[str, dict[str, Any]]:
    if network is None:
        alike = len(set(sizes)) == 1
        actions = (
            f"{counted(sizes[0], 'action')} each"
            if alike
            else f"{' x '.join(map(str, sizes))} actions"
        )
        return f"{counted(len(sizes), 'player')}, {actions}", {"nodes": len(sizes), "edges": None}
    return str(network), {
        "nodes": network.nodes,
        "edges": network.size,
        "directed": network.directed,
        "weighted": network.weighted,
        "notes": list(network.notes),
    }


def add_payoff_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--game",
        metavar="FILE",
        help="a claim file whose U is the payoff (default: the coordination game)",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a parameter: theta=9, theta=0.45*N, cost=@costs.csv or M=[[4,0],[3,2]]",
    )


def add_game_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        metavar="GRAPH",
        help="a graph file, a family such as cycle:10, or a Gambit .nfg file",
    )
    add_payoff_options(parser)
    parser.add_argument(
        "--players", type=int, metavar="N", help="the number of players, if U needs no graph"
    )
    graph_options.add_options(parser)


def read_payoff(arguments: argparse.Namespace) -> tuple[str | None, dict[str, Any]]:
    """The definition and the parameters, as `game` takes them."""
    parameters: dict[str, Any] = {}
    for setting in arguments.set:
        name, _, value = (part.strip() for part in setting.partition("="))
        if not name or not value:
            raise InputError(f"--set {setting}: write NAME=VALUE, as in --set theta=9.")
        if name in parameters:
            raise InputError(f"--set {setting}: `{name}` is set twice.")
        parameters[name] = _value(setting, value)
    return arguments.game, parameters


def _value(setting: str, text: str) -> Any:
    if text.startswith("@"):
        return Path(text[1:]).expanduser()
    if not text.startswith("["):
        return text
    try:
        return json.loads(re.sub(r"[^\[\],\s][^\[\],]*", lambda x: json.dumps(x[0]), text))
    except ValueError, RecursionError:
        raise InputError(f"--set {setting}: write a list as [1, 0.5] or [[4,0],[3,2]].") from None


@dataclass(frozen=True)
class Request:
    """A payoff and where it is played, before the parameters are put in."""

    payoff: Payoff
    network: Network
    parameters: dict[str, Any]
    has_graph: bool

    def described(self) -> tuple[str, dict[str, Any]]:
        sizes = [len(self.payoff.formula.actions or ())] * self.network.nodes
        return _described(self.network if self.has_graph else None, sizes)


def read_request(arguments: argparse.Namespace, *varied: str) -> Request:
    source, (definition, parameters) = arguments.source, read_payoff(arguments)
    if source is not None and source.lower().endswith(".toml") and definition is None:
        source, definition = None, source
    if source is None and definition is None:
        raise InputError("Give a graph file, a family such as cycle:10, or an .nfg file.")
    payoff = Payoff.of(definition, parameters | dict.fromkeys(varied))
    if source is None and payoff.graph is not None:
        raise InputError(
            f"{definition}: `U` reads a graph, so put one first, as in `gameproof "
            f"{arguments.command} cycle:10 --game {definition}`. For the potential on all graphs "
            f"at once, run `gameproof derive {definition}`."
        )
    graph = None if source is None else graph_options.read(arguments, source)
    network = network_for(payoff, graph, arguments.players, ignore_weights=False)
    return Request(payoff, network, parameters, has_graph=graph is not None)


def read_game(arguments: argparse.Namespace) -> Loaded:
    if is_nfg(arguments.source):
        if arguments.game or arguments.set or arguments.players is not None:
            raise InputError(
                f"{arguments.source}: holds a whole game, so leave out --game, --set and --players."
            )
        game = read_nfg(arguments.source)
        return Loaded(game, None, *_described(None, game.sizes.tolist()))
    request = read_request(arguments)
    game = request.payoff.on(request.network, request.parameters)
    return Loaded(game, request.network if request.has_graph else None, *request.described())
