"""`gameproof simulate`: seeded runs of log-linear learning."""

import argparse
from typing import Any

from ...charts import image_format
from ...numeric.learning.inputs import read_beta
from ...numeric.learning.simulation import Simulation, simulate
from ...numeric.learning.text import finite
from ...terminal import progress, show, show_json
from .game_options import add_game_options, read_game


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)
    parser.add_argument("--beta", required=True, metavar="B", help="the players' rationality")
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
    parser.add_argument("--csv", metavar="FILE", help="save the trajectories")
    parser.add_argument("--plot", metavar="FILE", help="draw them, as .svg, .png or .pdf")
    parser.add_argument("--marginals", action="store_true", help="add each player's shares of time")


def run(arguments: argparse.Namespace) -> int:
    beta = read_beta(arguments.beta)
    if arguments.plot:
        image_format(arguments.plot)
    loaded = read_game(arguments)
    with progress("simulating") as advance:
        found = simulate(
            loaded.game,
            beta,
            steps=arguments.steps,
            seed=arguments.seed,
            chains=arguments.chains,
            burn_in=arguments.burn_in,
            start=arguments.start,
            progress=advance,
        )
    if not arguments.json:
        show(f"{loaded.summary}\n{found}")
        for player, shares in found.marginals().items() if arguments.marginals else ():
            show(f"  {player}: " + ", ".join(f"{p:.4f} at {x}" for x, p in shares.items()))
    if arguments.csv:
        found.write_csv(arguments.csv)
    if arguments.plot:
        found.chart().save(arguments.plot)
    if arguments.json:
        show_json(loaded.facts | _facts(found) | (_marginals(found) if arguments.marginals else {}))
    return 0


def _facts(found: Simulation) -> dict[str, Any]:
    diagnosis = found.diagnosis
    return {
        "beta": float(found.beta),
        "steps": found.steps,
        "burn_in": found.burn_in,
        "chains": len(found.shares),
        "seed": found.seed,
        "p_optimum": found.p_optimum,
        "p_optimum_interval": found.p_optimum_interval,
        "p_optimum_by_chain": found.p_optimum_by_chain,
        "shares": found.marginal_array.mean(axis=0).tolist(),
        "converged": found.converged,
        "stuck": found.stuck,
        "basins": diagnosis.basins,
        "r_hat": finite(diagnosis.r_hat),
        "effective_samples": diagnosis.effective_samples,
    }


def _marginals(found: Simulation) -> dict[str, Any]:
    marginals = found.marginals()
    return {
        "players": list(marginals),
        "marginals": [[*row.values()] for row in marginals.values()],
    }
