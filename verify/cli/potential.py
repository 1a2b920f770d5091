"""`gameproof potential`: the strongest kind of potential, and what rules out the stronger ones."""

import argparse
import sys

from ...numeric.games.potential import Potential, classified
from .delivery import add_outputs
from .game_options import add_game_options, answer


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)
    add_outputs(parser, Potential)


def run(arguments: argparse.Namespace) -> int:
    sys.set_int_max_str_digits(0)  # Weights can have more digits than Python prints by default.
    return answer(arguments, lambda request, _: classified(request))
