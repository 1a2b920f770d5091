"""`gameproof mixing`: how long learning takes, and the stochastically stable states."""

import argparse
from typing import Any

from ...errors import InputError, TooLargeError
from ...numeric.games.game import Game
from ...numeric.games.text import tuple_text
from ...numeric.learning.dynamics.chain import REVISIONS
from ...numeric.learning.inputs import read_beta, read_chance, read_profile
from ...numeric.learning.learning_time import (
    LearningTime,
    StableStates,
    learning_time,
    stochastically_stable,
)
from ...numeric.learning.text import finite, from_log, short_profile
from ...terminal import show, show_json
from .game_options import add_game_options, read_game


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)
    parser.add_argument(
        "--beta", metavar="B[,B...]", help="without it, only the stable states are found"
    )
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


def run(arguments: argparse.Namespace) -> int:
    betas = [] if arguments.beta is None else [read_beta(b) for b in arguments.beta.split(",")]
    chance = read_chance(arguments.chance, "chance")
    epsilon = read_chance(arguments.epsilon, "epsilon")
    if not betas and (arguments.start or arguments.target):
        raise InputError("The time from --start or to --target depends on --beta. Give it too.")
    loaded = read_game(arguments)
    game, start = loaded.game, arguments.start
    numbers = None if start is None else read_profile(game, start)
    revision = arguments.revision or REVISIONS[0]
    times = [
        learning_time(
            game, beta, revision=revision, chance=chance, epsilon=epsilon, target=arguments.target
        )
        for beta in betas
    ]
    stable: dict[str, StableStates | None] = {
        revision: stochastically_stable(game, revision=revision)
    }
    if not arguments.revision:
        stable |= {other: _stable_if_small(game, other) for other in REVISIONS[1:]}
    if arguments.json:
        states = {name: found and _lists(found.states) for name, found in stable.items()}
        results = [_result(time, start) for time in times]
        facts = {"players": list(game.players), "stochastically_stable": states, "results": results}
        show_json(loaded.facts | facts)
        return 0
    show(f"{loaded.summary}\nplayers {tuple_text(game.players)}")
    for time in times:
        show(str(time))
        if numbers is not None:
            show(
                f"    {from_log(time.log_expected_time(start))} from {short_profile(game, numbers)}"
            )
    for name, found in stable.items():
        show(str(found or f"stochastically stable, {name}: not found, as the game is too large"))
    return 0


def _stable_if_small(game: Game, revision: str) -> StableStates | None:
    try:
        return stochastically_stable(game, revision=revision)
    except TooLargeError:
        return None


def _lists(profiles: Any) -> list[list[Any]]:
    return [list(profile.values()) for profile in profiles]


def _result(time: LearningTime, start: str | None) -> dict[str, Any]:
    starts = {"worst": "worst", "random": "random"} | ({} if start is None else {"start": start})
    return {
        "beta": float(time.beta),
        "revision": time.revision,
        "spectral_gap": time.gap,
        "mixing_time": time.mixing_time,
        "epsilon": float(time.epsilon),
        "note": time.note,
        "targets": _lists(time.targets),
        "worst_start": list(time.worst_start.values()),
        "expected_time": {key: finite(time.expected_time(x)) for key, x in starts.items()},
        "log_expected_time": {key: finite(time.log_expected_time(x)) for key, x in starts.items()},
    }
