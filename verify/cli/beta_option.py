"""`--beta`, which takes a list in every command, and may be an axis of `--sweep` instead."""

import argparse
from typing import Any

from ...numeric.games.parameter_sweep import Sweep
from ...numeric.learning.inputs import is_list, read_betas


class _Swept(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        namespace.beta = values
        if is_list(values):
            namespace.csv_columns = Sweep.csv_columns


def add_beta(parser: argparse.ArgumentParser, meaning: str, *, sweeps: bool = False) -> None:
    """`sweeps` says that a list gives a sweep, in place of a result that holds all the betas."""
    parser.add_argument(
        "--beta", metavar="B[,B...]", action=_Swept if sweeps else "store", help=meaning
    )
    parser.set_defaults(beta_sweeps=sweeps)


def settle_beta(arguments: argparse.Namespace) -> None:
    """Check the list before the work, and make it one more axis if other things are swept."""
    read_betas(arguments.beta)
    if arguments.beta_sweeps and arguments.sweep and is_list(arguments.beta):
        arguments.sweep, arguments.beta = [*arguments.sweep, f"beta={arguments.beta}"], None


def swept_names(arguments: argparse.Namespace) -> list[str]:
    return [setting.partition("=")[0].strip() for setting in arguments.sweep]


def swept_option(arguments: argparse.Namespace, parameters: Any, name: str) -> Any:
    """The option's value or that of the sweep, which then leaves the game's parameters."""
    given = getattr(arguments, name)
    # A game may have a beta of its own, which is the one swept if --beta is given too.
    is_axis = name in swept_names(arguments) and (name != "beta" or given is None)
    return parameters.pop(name) if is_axis else given
