"""`gameproof design`: the best network of a size, or the best edges to add to one."""

import argparse
from dataclasses import asdict
from typing import Any

from ...errors import InputError
from ...numeric.design.best_edges import best_edges
from ...numeric.design.best_graph import design
from ...numeric.design.outcomes import Design, Score
from ...numeric.design.questions import METHODS
from ...numeric.learning.text import finite
from ...terminal import progress, show, show_json
from . import game_options, graph_options, spread_options

_FOR_NEW_NETWORKS = ("nodes", "edges", "at_most", "workers", "scheduler", "checkpoint")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", metavar="GRAPH", help="a network to add edges to")
    parser.add_argument("--add", type=int, metavar="K", help="how many edges to add to GRAPH")
    parser.add_argument("--nodes", type=int, metavar="N", help="the number of players")
    parser.add_argument("--edges", type=int, metavar="M", help="the number of edges")
    parser.add_argument("--at-most", action="store_true", help="allow fewer edges than M too")
    parser.add_argument("--beta", metavar="B", help="seek the highest success probability at B")
    parser.add_argument("--delta", metavar="D", help="seek the lowest beta that gives 1 - D")
    game_options.add_payoff_options(parser)
    parser.add_argument(
        "--method",
        choices=METHODS,
        default="auto",
        help="try everything, or search locally (default: everything, if that is quick)",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="K", help="for the local search")
    spread_options.add_options(parser)
    graph_options.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    _require_one_question(arguments)
    definition, parameters = game_options.read_payoff(arguments)
    options = {name: getattr(arguments, name) for name in ("beta", "delta", "method", "seed")}
    graph = None if arguments.source is None else graph_options.read(arguments, arguments.source)
    with progress("searching") as advance:
        options |= {"definition": definition, "parameters": parameters, "progress": advance}
        if graph is None:
            options |= {name: getattr(arguments, name) for name in _FOR_NEW_NETWORKS}
            best = design(**options)
        else:
            best = best_edges(graph, arguments.add, **options)
    if arguments.json:
        show_json(_facts(best))
    else:
        show(str(best) if graph is None else f"{'read':9} {graph}\n{best}")
    return 0


def _require_one_question(arguments: argparse.Namespace) -> None:
    adding = arguments.source is not None or arguments.add is not None
    needed = (arguments.source, arguments.add) if adding else (arguments.nodes, arguments.edges)
    if None in needed:
        raise InputError("Give --nodes N and --edges M for a new network, or GRAPH and --add K.")
    for name in _FOR_NEW_NETWORKS if adding else ():
        if getattr(arguments, name) not in (None, False):
            raise InputError(f"--{name.replace('_', '-')} is for a new network, not for --add.")


def _score(score: Score) -> dict[str, Any]:
    return asdict(score) | {"interval": finite(score.interval), "estimated": bool(score.interval)}


def _facts(best: Design) -> dict[str, Any]:
    def named(*labels: Any) -> list[int | str]:
        return [label if isinstance(label, int) else str(label) for label in labels]

    network = best.network
    scores = {"bound": best.bound, "baseline": best.baseline, "before": best.before}
    return {
        "nodes": network.nodes,
        "edges": network.size,
        "graph6": best.graph6,
        "edge_list": [named(*edge) for edge in best.edge_list],
        "added": [named(*edge) for edge in best.added],
        "degrees": best.degrees,
        "regular": best.regular,
        **asdict(best.objective),
        **_score(best.score),
        "optimal": best.optimal,
        "scope": best.scope,
        "searched": best.searched,
        "ties": best.ties,
        **{name: score and _score(score) for name, score in scores.items()},
        "by_edges": [_facts(entry) for entry in best.by_edges],
        "notes": network.notes,
    }
