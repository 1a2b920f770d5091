"""The options that say which game is meant, for every command that takes one."""

import argparse
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...display import Fact, Part, Shown
from ...errors import InputError
from ...numeric.games.game import Game
from ...numeric.games.rounding import read_tolerance
from ...numeric.games.sources import MAX_GAME_EDGES, GameOptions, Request
from ...numeric.graphs.network import Network, counted
from ...numeric.graphs.readers.assembly import EDGE_LIMIT
from . import graph_options
from .delivery import deliver
lazy from ...numeric.games.parameter_sweep import SIZES, Sweep, names_read, stepped, swept

_SWEPT_OPTIONS = {
    *("players", "agents", "nodes", "actions", "tolerance", "edges", "add", "seed", "method"),
    *("beta", "delta", "epsilon", "chance", "revision", "start", "target"),
    *("rule", "moves", "steps", "chains", "burn_in", "utility"),
    *("nights", "capacity", "resources", "absent"),
    *("temperature", "ageing", "runs", "tuning_runs", "warmup", "weeks", "scored"),
}


def add_payoff_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--game",
        metavar="FILE",
        help="a claim file whose U is the payoff, or its formula (default: the coordination game)",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a parameter: theta=9, theta=0.45*N, cost=@costs.csv or M=[[4,0],[3,2]]",
    )


class _Sweep(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        namespace.sweep, namespace.csv_columns = [*namespace.sweep, values], Sweep.csv_columns


def add_sweep_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sweep",
        action=_Sweep,
        default=[],
        metavar="NAME=LIST",
        help="run at each value of a parameter: theta=1,2,5, or FROM:TO:STEP as in theta=0:1:0.1",
    )


def add_actions_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--actions",
        metavar="LIST",
        help='a list 0,1,2, a count, "real", an interval "[0, inf)", or one for each player, '
        'as "0,1;0,1,2" or @FILE.csv',
    )


def add_tolerance_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tolerance", metavar="T", help="floats this near are tied; 0 takes them as printed"
    )


def add_game_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        metavar="GRAPH",
        help="a graph file, a family such as cycle:10, a Gambit .nfg file, or a table of payoffs",
    )
    add_payoff_options(parser)
    add_sweep_option(parser)
    parser.add_argument(
        "--players", "--agents", type=int, metavar="N", help="their number, if U needs no graph"
    )
    add_actions_option(parser)
    parser.add_argument(
        "--payoffs", nargs="+", metavar="FILE", help="a table of payoffs, or one for each player"
    )
    add_tolerance_option(parser)
    graph_options.add_options(parser)
    # So that `--actions -1,1` is read as a value.
    parser._negative_number_matcher = re.compile(r"-[.\d]|-\w*[\[(]")  # pyright: ignore


def _named(option: str, settings: Sequence[str], example: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for setting in settings:
        name, _, value = (part.strip() for part in setting.partition("="))
        if not name or not value:
            raise InputError(f"{option} {setting}: write NAME=VALUE, as in {option} {example}.")
        if name in found:
            raise InputError(f"{option} {setting}: `{name}` is set twice.")
        found[name] = value
    return found


def read_payoff(arguments: argparse.Namespace) -> tuple[str | None, dict[str, Any]]:
    """The definition and the parameters, as `game` takes them."""
    settings = _named("--set", arguments.set, "theta=9")
    return arguments.game, {name: _value(name, text) for name, text in settings.items()}


def _value(name: str, text: str) -> Any:
    if text.startswith("@"):
        return Path(text[1:]).expanduser()
    if not text.startswith("["):
        return text
    try:
        return json.loads(re.sub(r"[^\[\],\s][^\[\],]*", lambda x: json.dumps(x[0]), text))
    except ValueError, RecursionError:
        raise InputError(f"{name}={text}: write a list as [1, 0.5] or [[4,0],[3,2]].") from None


def read_actions(arguments: argparse.Namespace) -> str | Path | None:
    text = arguments.actions
    return Path(text[1:]).expanduser() if text and text.startswith("@") else text


def _values(name: str, text: str) -> list[Any]:
    if values := stepped(f"--sweep {name}", text):
        return values
    entries, depth = [""], 0
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if letter == "," and not depth:
            entries.append("")
        else:
            entries[-1] += letter
    return [_value(name, entry.strip()) for entry in entries if entry.strip()]


def swept_options(arguments: argparse.Namespace) -> dict[str, str]:
    """The option that each swept name stands for, unless the game needs it as a parameter."""
    options, found = vars(arguments), {}
    for name in _named("--sweep", arguments.sweep, "theta=1,2,5"):
        spellings = SIZES if name in SIZES else [name.replace("-", "_")]
        for option in _SWEPT_OPTIONS & options.keys() & set(spellings):
            found[name] = option
    sources = map(options.get, ("game", "source", "world", "welfare")) if found else ()
    unset = names_read(*sources) - read_payoff(arguments)[1].keys()
    return {name: option for name, option in found.items() if name not in unset}


def over_sweep(
    arguments: argparse.Namespace, compute: Callable[[argparse.Namespace], Shown]
) -> Shown:
    """The result, or one for each point of --sweep. `compute` gets options and `parameters`."""
    parameters, over = read_payoff(arguments)[1], _named("--sweep", arguments.sweep, "theta=1,2,5")
    options = swept_options(arguments)
    for name in over.keys() & parameters.keys() - options.keys():
        raise InputError(f"`{name}` cannot both be swept and be set.")

    def at(point: dict[str, Any]) -> Shown:
        own = {options[name]: value for name, value in point.items() if name in options}
        rest = {name: value for name, value in point.items() if name not in options}
        return compute(argparse.Namespace(**vars(arguments) | own, parameters=parameters | rest))

    return swept(at, {name: _values(name, text) for name, text in over.items()}) if over else at({})


def read_request(arguments: argparse.Namespace, *, varies: bool = False) -> Request:
    """With the graph or the table read, so that a sweep reads it once."""
    definition, parameters = read_payoff(arguments)
    if arguments.source is None and definition is None and not arguments.payoffs:
        raise InputError("Give a graph, a family such as cycle:10, an .nfg file or a payoff table.")
    options = GameOptions(
        parameters=parameters,
        players=arguments.players,
        actions=read_actions(arguments),
        payoffs=arguments.payoffs,
        tolerance=arguments.tolerance,
        welfare=getattr(arguments, "welfare", None),
    )
    varies |= len(arguments.sweep) > len(swept_options(arguments))
    request = Request.of(arguments.source, definition, options, varies=varies)
    if not request.has_formula:
        return Request(request.finite(), asks_welfare=request.asks_welfare)
    if request.source is None:
        return request
    with EDGE_LIMIT.set(min(EDGE_LIMIT.get(), MAX_GAME_EDGES)):
        return replace(request, source=graph_options.read(arguments, request.source))


def context(request: Request) -> list[Part]:
    """What was read."""
    if isinstance(network := request.source, Network):
        facts = {"nodes": network.nodes, "edges": network.size, "directed": network.directed}
        facts |= {"weighted": network.weighted, "notes": list(network.notes)}
        return [str(network), *(Fact(key, value) for key, value in facts.items())]
    if not isinstance(request.source, Game):
        count = request.players
        return (
            [counted(count, "player"), Fact("nodes", count), Fact("edges", None)]
            if isinstance(count, int)
            else []
        )
    sizes = request.source.sizes.tolist()
    alike = len(set(sizes)) == 1
    actions = (
        f"{counted(sizes[0], 'action')} each" if alike else f"{' x '.join(map(str, sizes))} actions"
    )
    return [
        f"{counted(len(sizes), 'player')}, {actions}",
        Fact("nodes", len(sizes)),
        Fact("edges", None),
    ]


def answer(
    arguments: argparse.Namespace,
    compute: Callable[[Request, argparse.Namespace], Shown],
    *,
    varies: bool = False,
) -> int:
    """Read the game, compute the result once or for each point of a sweep, and deliver it."""
    request, options = read_request(arguments, varies=varies), swept_options(arguments).values()

    def at(point: argparse.Namespace) -> Shown:
        own = {name: getattr(point, name) for name in ("players", "actions") if name in options}
        if "tolerance" in options:
            own["tolerance"] = read_tolerance(point.tolerance)
        return compute(replace(request, parameters=point.parameters, **own), point)

    deliver(arguments, over_sweep(arguments, at), context(request))
    return 0
