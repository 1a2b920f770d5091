"""The options that say where an exhaustive search runs."""

import argparse
from typing import Any

from ...terminal import Progress
lazy from ...numeric.graphs.listing.runner import Spread


def add_options(parser: argparse.ArgumentParser) -> Any:
    group = parser.add_argument_group("exhaustive search")
    group.add_argument("--workers", type=int, metavar="K", help="local cores to use (default: all)")
    group.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    group.add_argument(
        "--checkpoint", metavar="FILE", help="save progress here, and resume from it"
    )
    return group


def read(arguments: argparse.Namespace, progress: Progress | None = None) -> Spread:
    return Spread(
        workers=arguments.workers,
        scheduler=arguments.scheduler,
        checkpoint=arguments.checkpoint,
        progress=progress,
    )
