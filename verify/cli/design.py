"""`gameproof design`: the best network of a size, or the best edges to add to one."""

import argparse
from typing import Any

from ...display import Fact, Shown
from ...errors import InputError
from ...numeric.design.best_edges import best_edges
from ...numeric.design.best_graph import design
from ...numeric.design.outcomes import Design
from ...numeric.design.questions import METHODS
from ...terminal import progress
from . import game_options, graph_options, spread_options
from .beta_option import add_beta, settle_beta
from .delivery import add_outputs, deliver

_FOR_NEW_NETWORKS = ("nodes", "edges", "at_most", "workers", "scheduler", "checkpoint")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", metavar="GRAPH", help="a network to add edges to")
    parser.add_argument("--add", type=int, metavar="K", help="how many edges to add to GRAPH")
    parser.add_argument(
        "--nodes", "--players", "--agents", type=int, metavar="N", help="the number of players"
    )
    parser.add_argument("--edges", type=int, metavar="M", help="the number of edges")
    parser.add_argument("--at-most", action="store_true", help="allow fewer edges than M too")
    add_beta(parser, "seek the highest success probability at B", sweeps=True)
    parser.add_argument("--delta", metavar="D", help="seek the lowest beta that gives 1 - D")
    game_options.add_payoff_options(parser)
    game_options.add_sweep_option(parser)
    game_options.add_actions_option(parser)
    parser.add_argument(
        "--method",
        choices=METHODS,
        default="auto",
        help="try everything, or search locally (default: everything, if that is quick)",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="K", help="for the local search")
    spread_options.add_options(parser)
    graph_options.add_options(parser)
    add_outputs(parser, Design)


def run(arguments: argparse.Namespace) -> int:
    settle_beta(arguments)
    graph = None if arguments.source is None else graph_options.read(arguments, arguments.source)

    def compute(point: argparse.Namespace) -> Shown:
        names = "beta", "delta", "add", "seed", "game", "parameters", "method", *_FOR_NEW_NETWORKS
        options = {name: getattr(point, name) for name in names}
        _require_one_question(options, adding=graph is not None)
        add, new = options.pop("add"), {name: options.pop(name) for name in _FOR_NEW_NETWORKS}
        with progress("searching") as advance:
            options |= {"actions": game_options.read_actions(point), "progress": advance}
            return design(**options, **new) if graph is None else best_edges(graph, add, **options)

    context = [] if graph is None else [Fact("", str(graph), "read")]
    deliver(arguments, game_options.over_sweep(arguments, compute), context)
    return 0


def _require_one_question(options: dict[str, Any], *, adding: bool) -> None:
    lacks_size = options["nodes"] is None or options["edges"] is None
    if adding != (options["add"] is not None) or (lacks_size and not adding):
        raise InputError("Give --nodes N and --edges M for a new network, or GRAPH and --add K.")
    for name in _FOR_NEW_NETWORKS if adding else ():
        if options[name] not in (None, False):
            raise InputError(f"--{name.replace('_', '-')} is for a new network, not for --add.")
