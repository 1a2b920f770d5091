"""`gameproof simulate`: seeded runs of learning."""

import argparse
from typing import Any

from ...display import Shown
from ...errors import InputError
from ...numeric.learning.dynamics.moves import RULES
from ...numeric.learning.simulation import simulate
from ...numeric.learning.trajectories import Simulation
from ...terminal import progress
from .beta_option import add_beta, settle_beta
from .delivery import add_outputs, deliver
from .game_options import add_game_options, answer, over_sweep, swept_options
lazy from .world_options import read_world

_FOR_WORLDS = "resources", "nights", "capacity", "absent"


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)
    add_beta(parser, "the players' rationality", sweeps=True)
    parser.add_argument("--rule", choices=RULES, help="default: log-linear, or binary with --moves")
    parser.add_argument(
        "--moves", metavar="GRAPH", help="a graph on the actions: players move along its edges"
    )
    parser.add_argument(
        "--steps", metavar="S", help="revisions in each chain (default: 1e6, or 100 a player)"
    )
    parser.add_argument("--seed", default=0, metavar="K", help="default: 0")
    parser.add_argument("--chains", default=4, metavar="C", help="independent runs (default: 4)")
    parser.add_argument("--burn-in", metavar="S", help="steps left out (default: the first fifth)")
    parser.add_argument(
        "--start",
        metavar="PROFILE",
        help="1,0,1 in the players' order, one action for all, or random (default: far apart)",
    )
    parser.add_argument("--marginals", action="store_true", help="add each player's shares of time")
    world = parser.add_argument_group("a world in place of GRAPH, as in `gameproof rewards`")
    world.add_argument("--utility", metavar="U", help="what its agents are paid, such as wl0")
    for name in _FOR_WORLDS:
        world.add_argument(f"--{name}", metavar=name[0].upper())
    add_outputs(parser, Simulation)


def run(arguments: argparse.Namespace) -> int:
    settle_beta(arguments)
    names = "rule", "moves", "steps", "seed", "chains", "burn_in", "start", "marginals"

    def simulated(played: Any, point: argparse.Namespace) -> Shown:
        options = {name: getattr(point, name) for name in ("beta", "utility", *names)}
        with progress("simulating") as advance:
            return simulate(played, progress=advance, **options)

    if not arguments.utility and "utility" not in swept_options(arguments):
        for name in filter(vars(arguments).get, _FOR_WORLDS):
            raise InputError(f"--{name} is for a world, which needs --utility too.")
        return answer(arguments, lambda request, point: simulated(request.finite(), point))

    def in_world(point: argparse.Namespace) -> Shown:
        point.world, point.agents = point.source, point.players
        return simulated(read_world(point), point)

    deliver(arguments, over_sweep(arguments, in_world))
    return 0
