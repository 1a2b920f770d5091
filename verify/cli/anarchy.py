"""`gameproof anarchy`: a utility rule's price of anarchy over all resource games."""

import argparse

from ...errors import InputError
from ...numeric.rewards.anarchy.anarchy import Anarchy, anarchy
from . import world_options as options
from .delivery import add_outputs, deliver, destination
from .game_options import over_sweep


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_agent_options(
        parser, "wl0, equal-share, best (default: all three), or a user's share as a formula in x"
    )
    parser.add_argument("--welfare", metavar="FORMULA", help="a resource's welfare with x users")
    parser.add_argument("--cost", metavar="FORMULA", help="or its whole cost")
    options.add_set_option(parser, "p=1/2")
    parser.add_argument(
        "--worst-game",
        type=destination(["toml"]),
        metavar="FILE",
        help="write the worst game of one utility as a claim file, for `gameproof nash`",
    )
    add_outputs(parser, Anarchy)


def run(arguments: argparse.Namespace) -> int:
    if arguments.worst_game and (
        arguments.sweep or len(options.read_utilities(arguments) or ()) != 1
    ):
        raise InputError("--worst-game needs one utility, as in --utility wl0, and no --sweep.")
    deliver(arguments, over_sweep(arguments, _guarantees))
    return 0


def _guarantees(arguments: argparse.Namespace) -> Anarchy:
    result = anarchy(
        arguments.agents,
        arguments.welfare,
        options.read_utilities(arguments),
        cost=arguments.cost,
        parameters=arguments.parameters,
    )
    if arguments.worst_game:
        result.results[0].worst_game.write(arguments.worst_game)
    return result
