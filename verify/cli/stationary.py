"""`gameproof stationary`: the long-run law of log-linear learning."""

import argparse

from ...numeric.games.sources import Request
from ...numeric.learning.inputs import read_betas
from ...numeric.learning.stationary import Laws, stationary
from ...numeric.learning.stationary_solver import METHODS
from ...terminal import progress
from .beta_option import add_beta, settle_beta
from .delivery import add_outputs
from .game_options import add_game_options, answer


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)
    add_beta(parser, "the players' rationality, from 0")
    parser.add_argument("--delta", metavar="D", help="find the least beta with p_optimum >= 1 - D")
    parser.add_argument(
        "--profile",
        action="append",
        default=[],
        dest="profiles",
        metavar="PROFILE",
        help="add a profile's probability: 1,0,1 in the players' order, or one action for all",
    )
    parser.add_argument("--marginals", action="store_true", help="add each player's law")
    parser.add_argument("--method", choices=METHODS, help="default: the cheapest exact one")
    parser.add_argument("--seed", default=0, metavar="K", help="for sampling (default: 0)")
    parser.add_argument("--steps", metavar="S", help="for sampling: the steps of each run")
    add_outputs(parser, Laws)


def run(arguments: argparse.Namespace) -> int:
    settle_beta(arguments)

    def compute(request: Request, point: argparse.Namespace) -> Laws:
        names = "delta", "profiles", "marginals", "method", "seed", "steps"
        options, betas = {name: getattr(point, name) for name in names}, read_betas(point.beta)
        with progress("sampling") as advance:
            first = betas[0] if betas else None
            law = stationary(request.finite(), first, progress=advance, **options)
            return law.over(betas)

    return answer(arguments, compute)
