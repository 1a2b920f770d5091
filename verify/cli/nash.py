"""`gameproof nash`: a game's equilibria, and how good they are."""

import argparse
import sys

from ...display import Shown
from ...numeric.games.nash import MAX_EDGES, Equilibria, solved
from ...numeric.games.sources import Request
from ...numeric.graphs.readers.assembly import EDGE_LIMIT
from .delivery import add_outputs
from .game_options import add_game_options, answer
lazy from ...numeric.games.regions import Regions, regions_of


class _Vary(argparse.Action):
    def __call__(
        self,
        parser: object,
        namespace: argparse.Namespace,
        values: object,
        option_string: object = None,
    ) -> None:
        namespace.vary, namespace.csv_columns = values, Regions.csv_columns


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)
    parser.add_argument(
        "--limit", type=int, metavar="K", help="list at most K (default: 20, or 1,000 in JSON)"
    )
    parser.add_argument(
        "--welfare",
        nargs="?",
        const=True,
        metavar="FORMULA",
        help="add the optimum and the prices of anarchy and stability, as for a small game. "
        'Welfare is this formula, or the file\'s W(a), or else the "sum" of the payoffs',
    )
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument(
        "--vary",
        action=_Vary,
        metavar="NAME",
        help="give the equilibria for every value of this parameter",
    )
    kinds.add_argument("--mixed", action="store_true", help="give all mixed equilibria")
    kinds.add_argument(
        "--correlated",
        action="store_true",
        help="give the best and the worst correlated equilibrium",
    )
    kinds.add_argument(
        "--coarse-correlated",
        dest="correlated",
        action="store_const",
        const="coarse",
        help="the same for coarse correlated equilibria",
    )
    add_outputs(parser, Equilibria)


def run(arguments: argparse.Namespace) -> int:
    sys.set_int_max_str_digits(0)  # A count can have more digits than Python prints by default.
    if isinstance(arguments.welfare, str) and not (
        arguments.source or arguments.players or arguments.payoffs or arguments.sweep
    ):
        arguments.source, arguments.welfare = arguments.welfare, True  # `--welfare GRAPH`

    def compute(request: Request, _: argparse.Namespace) -> Shown:
        if arguments.vary is not None:
            return regions_of(request, arguments.vary, arguments.limit)
        return solved(
            request, limit=arguments.limit, mixed=arguments.mixed, correlated=arguments.correlated
        )

    with EDGE_LIMIT.set(MAX_EDGES):
        return answer(arguments, compute, varies=arguments.vary is not None)
