"""`gameproof compare`: which of two networks wins, for every rationality."""

import argparse

from ...display import Part, Table
from ...errors import InputError
from ...numeric.design.compare import Comparison, compare
from ...outputs import PICTURES
from . import game_options, graph_options
from .delivery import add_outputs, deliver, destination


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "first", metavar="GRAPH", help="a file, a family such as cycle:10, or graph6"
    )
    parser.add_argument("second", metavar="GRAPH", help="the graph to compare it with")
    game_options.add_payoff_options(parser)
    game_options.add_sweep_option(parser)
    game_options.add_actions_option(parser)
    game_options.add_tolerance_option(parser)
    parser.add_argument(
        "--plot-probabilities",
        type=destination(PICTURES),
        metavar="FILE",
        help="draw both probabilities, where --plot draws the first graph's lead",
    )
    graph_options.add_options(parser)
    add_outputs(parser, Comparison)


def run(arguments: argparse.Namespace) -> int:
    if arguments.sweep and arguments.plot_probabilities:
        raise InputError("--plot-probabilities draws one comparison, so leave out --sweep.")
    names = arguments.first, arguments.second
    first, second = networks = [graph_options.read(arguments, name) for name in names]

    def compute(point: argparse.Namespace) -> Comparison:
        options = {name: getattr(point, name) for name in ("game", "parameters", "tolerance")}
        actions = game_options.read_actions(point)
        found = compare(first, second, actions=actions, names=names, **options)
        if arguments.plot_probabilities:
            found.probability_chart.save(arguments.plot_probabilities)
        return found

    read = list(zip(names, networks, strict=True))
    graphs = [
        {"name": name, "nodes": g.nodes, "edges": g.size, "notes": g.notes} for name, g in read
    ]
    context: list[Part] = [Table("graphs", graphs), *(f"{name}: {graph}" for name, graph in read)]
    deliver(arguments, game_options.over_sweep(arguments, compute), context)
    return 0
