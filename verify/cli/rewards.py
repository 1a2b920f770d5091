"""`gameproof rewards`: one comparison of private utilities for a world."""

import argparse
from typing import Any

from ...errors import InputError
from ...terminal import progress, show, show_json
from . import world_options as options


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_world_options(parser)
    parser.add_argument(
        "--policy",
        metavar="P,P,...",
        help="each action's chance, for learnability (default: equal)",
    )
    parser.add_argument("--best-clamp", action="store_true", help="also optimise the clamp")
    parser.add_argument("--derive", action="store_true", help="also derive the noise of a clamp")
    parser.add_argument(
        "--reaction", metavar="NAME", help="also the credit when members react by NAME(a)"
    )
    parser.add_argument("--scaling", metavar="N,N,...", help="also learnability at these sizes")
    parser.add_argument("--plot", metavar="FILE", help="plot the scaling")
    parser.add_argument("--csv", metavar="FILE", help="write the comparison as CSV")


def run(arguments: argparse.Namespace) -> int:
    from ... import rewards

    policy = options.numbers("--policy", arguments.policy)
    sizes = options.numbers("--scaling", arguments.scaling)
    options.check_outputs(arguments.csv, arguments.plot)
    if arguments.plot and not sizes:
        raise InputError("--plot draws learnability by size, so it needs --scaling N,N,...")
    world, seed = options.read_world(arguments), arguments.seed
    utilities = options.read_utilities(arguments)
    with progress("Comparing") as advance:
        comparison = rewards.compare(world, utilities, policy=policy, seed=seed, progress=advance)
    more: dict[str, Any] = {}
    if sizes:
        names = [row.utility.partition(" (")[0] for row in comparison]
        more["scaling"] = rewards.scaling(
            lambda agents: options.read_world(arguments, agents),
            sizes,
            names,
            policy=policy,
            seed=seed,
        )
    if arguments.derive:
        more["decomposition"] = rewards.noise_decomposition()
    if arguments.best_clamp:
        more["best_clamp"] = rewards.best_clamp(world, policy=policy, seed=seed)
    if arguments.reaction:
        more["credits"] = rewards.effects(world, arguments.reaction, seed=seed)
    if arguments.csv:
        comparison.save(arguments.csv)
    if arguments.plot:
        more["scaling"].save(arguments.plot)
    if arguments.json:
        show_json(
            options.world_facts(world)
            | comparison.optimum.entries("optimum")
            | comparison.uniform.entries("uniform")
            | {"results": comparison.records(), "notes": comparison.notes}
            | {key: result.records() for key, result in more.items()}
        )
    else:
        show("\n\n".join(map(str, [comparison, *more.values()])))
    return 0
