"""`gameproof mixing`: how long learning takes, and the stochastically stable states."""

import argparse
from contextlib import suppress
from typing import Any

from ...errors import InputError, TooLargeError
from ...numeric.games.sources import Request
from ...numeric.learning.dynamics.chain import REVISIONS
from ...numeric.learning.inputs import read_betas, read_chance
from ...numeric.learning.learning_time import (
    Mixing,
    StableStates,
    learning_time,
    stochastically_stable,
)
from .beta_option import add_beta, settle_beta
from .delivery import add_outputs
from .game_options import add_game_options, answer


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)
    add_beta(parser, "without it, only the stable states are found")
    parser.add_argument(
        "--revision",
        choices=REVISIONS,
        help="who revises in a step (default: one at a time, and stable states for all three)",
    )
    parser.add_argument(
        "--chance", default="0.5", metavar="P", help="of revising, if independent (default: 0.5)"
    )
    parser.add_argument(
        "--epsilon", default="0.25", metavar="E", help="of the mixing time (default: 0.25)"
    )
    parser.add_argument("--start", metavar="PROFILE", help="add the time from 1,0,1 or the like")
    parser.add_argument("--target", metavar="PROFILE", help="to be reached (default: the optimum)")
    add_outputs(parser, Mixing)


def run(arguments: argparse.Namespace) -> int:
    settle_beta(arguments)

    def compute(request: Request, point: argparse.Namespace) -> Mixing:
        options: dict[str, Any] = {
            name: read_chance(getattr(point, name), name) for name in ("chance", "epsilon")
        }
        options |= {"start": point.start, "target": point.target}
        if point.beta is None and (point.start or point.target):
            raise InputError("The time from --start or to --target depends on --beta. Give it too.")
        revision = point.revision or REVISIONS[0]
        betas, game = read_betas(point.beta), request.finite()
        times = [learning_time(game, each, revision=revision, **options) for each in betas]
        stable: dict[str, StableStates | None] = {
            revision: stochastically_stable(game, revision=revision)
        }
        for other in () if point.revision else REVISIONS[1:]:
            stable[other] = None
            with suppress(TooLargeError):
                stable[other] = stochastically_stable(game, revision=other)
        return Mixing(game, times, stable)

    return answer(arguments, compute)
