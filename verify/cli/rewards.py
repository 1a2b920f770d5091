"""`gameproof rewards`: one comparison of private utilities for a world."""

import argparse
from dataclasses import dataclass
from typing import Any

from ... import rewards
from ...charts import Picture
from ...display import Part, Shown
from ...errors import InputError
from ...numeric.rewards.analysis.comparison import Comparison
from ...outputs import PICTURES
from ...terminal import progress
from . import world_options as options
from .delivery import add_outputs, deliver
from .game_options import add_tolerance_option, over_sweep


@dataclass(frozen=True, repr=False)
class _Findings(Shown):
    """The comparison, and what else was asked for. Any scaling comes first among those."""

    comparison: Comparison
    more: list[Shown]

    csv_columns = Comparison.csv_columns

    def describe(self) -> list[Part]:
        later = (part for result in self.more for part in ("", *result.describe()))
        return [*self.comparison.describe(), *later]

    def records(self) -> list[dict[str, Any]]:
        return self.comparison.records()

    def picture(self) -> Picture:
        return self.more[0].picture()


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_world_options(parser)
    parser.add_argument(
        "--policy",
        metavar="P,P,...",
        help="each action's chance, for learnability (default: equal)",
    )
    add_tolerance_option(parser)
    parser.add_argument("--best-clamp", action="store_true", help="also optimise the clamp")
    parser.add_argument("--derive", action="store_true", help="also derive the noise of a clamp")
    parser.add_argument(
        "--reaction", metavar="NAME", help="also the credit when members react by NAME(a)"
    )
    parser.add_argument("--scaling", metavar="N,N,...", help="also learnability at these sizes")
    add_outputs(parser, _Findings)


def run(arguments: argparse.Namespace) -> int:
    drawn = any(output.kind in PICTURES for output in arguments.saved)
    if drawn and not (arguments.scaling or arguments.sweep):
        raise InputError("The picture is of learnability by size, so it needs --scaling N,N,...")
    deliver(arguments, over_sweep(arguments, _findings))
    return 0


def _findings(arguments: argparse.Namespace) -> _Findings:
    sizes = options.numbers("--scaling", arguments.scaling)
    play: dict[str, Any] = {
        "policy": options.numbers("--policy", arguments.policy),
        "seed": arguments.seed,
    }
    world, tolerance = options.read_world(arguments), arguments.tolerance
    with progress("Comparing") as advance:
        utilities = options.read_utilities(arguments)
        comparison = rewards.compare(
            world, utilities, tolerance=tolerance, progress=advance, **play
        )
    more: list[Shown] = []
    if sizes:
        names = [row.utility.partition(" (")[0] for row in comparison]
        more.append(
            rewards.scaling(
                lambda agents: options.read_world(arguments, agents),
                sizes,
                names,
                **play,
            )
        )
    if arguments.derive:
        more.append(rewards.noise_decomposition())
    if arguments.best_clamp:
        more.append(rewards.best_clamp(world, **play))
    if arguments.reaction:
        more.append(
            rewards.effects(world, arguments.reaction, tolerance=tolerance, seed=arguments.seed)
        )
    return _Findings(comparison, more)
