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
