"""`gameproof simulate`: seeded runs of learning."""

import argparse

from ...display import Shown
from ...numeric.games.sources import Request
from ...numeric.learning.dynamics.moves import RULES
from ...numeric.learning.simulation import simulate
from ...numeric.learning.trajectories import Simulation
from ...terminal import progress
from .beta_option import add_beta, settle_beta, swept_option
from .delivery import add_outputs
from .game_options import add_game_options, answer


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
    add_outputs(parser, Simulation)


def run(arguments: argparse.Namespace) -> int:
    settle_beta(arguments)

    def compute(request: Request) -> Shown:
        beta = swept_option(arguments, request.parameters, "beta")
        names = "rule", "moves", "steps", "seed", "chains", "burn_in", "start", "marginals"
        options = {name: getattr(arguments, name) for name in names}
        with progress("simulating") as advance:
            return simulate(request.finite(), beta, progress=advance, **options)

    return answer(arguments, compute)
