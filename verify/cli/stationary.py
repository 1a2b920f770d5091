"""`gameproof stationary`: the long-run law of log-linear learning."""

import argparse
import math
from typing import Any

from ...errors import InputError
from ...numeric.games.text import tuple_text
from ...numeric.learning.inputs import read_beta, read_profile
from ...numeric.learning.stationary import Stationary, stationary
from ...numeric.learning.stationary_solver import METHODS
from ...numeric.learning.text import finite, short_profile
from ...terminal import progress, show, show_json
from .game_options import add_game_options, read_game


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)
    parser.add_argument("--beta", metavar="B[,B...]", help="the players' rationality, from 0")
    parser.add_argument("--delta", metavar="D", help="find the least beta with p_optimum >= 1 - D")
    parser.add_argument(
        "--profile",
        action="append",
        default=[],
        help="add a profile's probability: 1,0,1 in the players' order, or one action for all",
    )
    parser.add_argument("--marginals", action="store_true", help="add each player's law")
    parser.add_argument("--method", choices=METHODS, help="default: the cheapest exact one")
    parser.add_argument("--seed", default=0, metavar="K", help="for sampling (default: 0)")
    parser.add_argument("--steps", metavar="S", help="for sampling: the steps of each run")


def run(arguments: argparse.Namespace) -> int:
    if arguments.beta is None and arguments.delta is None:
        raise InputError("Give --beta, as in --beta 0.5,1,2, or --delta, or both.")
    betas = [] if arguments.beta is None else [read_beta(b) for b in arguments.beta.split(",")]
    loaded = read_game(arguments)
    for profile in arguments.profile:
        read_profile(loaded.game, profile)
    with progress("sampling") as advance:
        first = stationary(
            loaded.game,
            betas[0] if betas else 0,
            delta=arguments.delta,
            method=arguments.method,
            seed=arguments.seed,
            steps=arguments.steps,
            progress=advance,
        )
        laws = [first, *map(first.at, betas[1:])][: len(betas)]
        results = [(_result if arguments.json else _text)(law, arguments) for law in laws]
    if arguments.json:
        show_json({**loaded.facts, **_overall(first, laws), "results": results})
        return 0
    show(loaded.summary)
    method = None
    for law, text in zip(laws, results, strict=True):
        if law.method != method:
            show(law.method_text())
        method = law.method
        show(str(text))
    if first.delta is not None:
        show(first.beta_min_text())
    return 0


def _overall(first: Stationary, laws: list[Stationary]) -> dict[str, Any]:
    exact = all(law.exact for law in laws) and first.beta_min_interval is None
    optimum = first.optimum
    return {
        "method": first.method if exact else "sampling",
        "exact": exact,
        "players": list(first.game.players),
        "optimum": optimum and list(optimum.values()),
        "maximisers": first.maximisers,
        "delta": first.delta and float(first.delta),
        "beta_min": first.beta_min,
        "beta_min_interval": finite(first.beta_min_interval),
        "beta_min_reason": first.beta_min_reason,
    }


def _result(law: Stationary, arguments: argparse.Namespace) -> dict[str, Any]:
    names = "method", "log_z", "p_optimum", "log_p_optimum"
    result = {"beta": float(law.beta)} | {name: getattr(law, name) for name in names}
    if not law.exact:
        result["log_z_interval"] = finite(law.log_z_interval)
        result["p_optimum_interval"] = law.p_optimum_interval
    if law.p_optimum is None:
        result["likeliest"] = _profile(law, list(law.likeliest.values()))
    if arguments.profile:
        result["profiles"] = [_profile(law, profile) for profile in arguments.profile]
    if arguments.marginals:
        keys = "marginals", "marginals_low", "marginals_high"
        for key, array in zip(keys, law.marginal_arrays, strict=False):
            rows = zip(array.tolist(), law.game.actions, strict=True)
            result[key] = [row[: len(actions)] for row, actions in rows]
    return result


def _profile(law: Stationary, profile: Any) -> dict[str, Any]:
    log = law.log_probability(profile)
    return {
        "profile": list(law.game.labelled(read_profile(law.game, profile)).values()),
        "probability": math.exp(log),
        "log_probability": log,
        "log_probability_interval": finite(law.log_probability_interval(profile)),
    }


def _text(law: Stationary, arguments: argparse.Namespace) -> str:
    lines = [law.beta_text()]
    for profile in arguments.profile:
        log, interval = law.log_probability(profile), law.log_probability_interval(profile)
        name = short_profile(law.game, read_profile(law.game, profile))
        lines.append(f"  P{name} = {law.probability_text(log, interval)}")
    if arguments.marginals:
        rows = zip(law.game.players, law.game.actions, *law.marginal_arrays, strict=True)
        form = "{:.12g}" if law.exact else "{:.4f} ({:.4f} to {:.4f})"
        for player, actions, *columns in rows:
            shares = [form.format(*each) for each in zip(*columns, strict=True)][: len(actions)]
            lines.append(f"  {player} plays {tuple_text(actions)}: {', '.join(shares)}")
    return "\n".join(lines)
