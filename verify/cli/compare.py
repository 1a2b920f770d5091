"""`gameproof compare`: which of two networks wins, for every rationality."""

import argparse
from dataclasses import asdict

from ...charts import image_format
from ...numeric.design.compare import compare
from ...terminal import show, show_json
from . import game_options, graph_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "first", metavar="GRAPH", help="a file, a family such as cycle:10, or graph6"
    )
    parser.add_argument("second", metavar="GRAPH", help="the graph to compare it with")
    game_options.add_payoff_options(parser)
    parser.add_argument("--plot", metavar="FILE", help="draw the first graph's lead against beta")
    parser.add_argument("--plot-probabilities", metavar="FILE", help="draw both probabilities")
    graph_options.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    for path in filter(None, (arguments.plot, arguments.plot_probabilities)):
        image_format(path)
    names = arguments.first, arguments.second
    first, second = networks = [graph_options.read(arguments, name) for name in names]
    definition, parameters = game_options.read_payoff(arguments)
    found = compare(first, second, definition, parameters=parameters, names=names)
    if arguments.plot:
        found.chart.save(arguments.plot)
    if arguments.plot_probabilities:
        found.probability_chart.save(arguments.plot_probabilities)
    described = list(zip(names, networks, strict=True))
    if arguments.json:
        graphs = [
            {"name": name, "nodes": graph.nodes, "edges": graph.size, "notes": graph.notes}
            for name, graph in described
        ]
        crossings = [{"beta": c.beta, "between": [c.low, c.high]} for c in found.crossings]
        stretches = [asdict(stretch) for stretch in found.stretches]
        show_json({"graphs": graphs, "crossings": crossings, "stretches": stretches})
    else:
        show("\n".join([*(f"{name}: {graph}" for name, graph in described), str(found)]))
    return 0
