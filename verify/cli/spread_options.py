"""The options that say where an exhaustive search runs."""

import argparse

from ...numeric.graphs.listing.runner import Spread
from ...terminal import Progress


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("exhaustive search")
    group.add_argument("--workers", type=int, metavar="K", help="local cores to use (default: all)")
    group.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    group.add_argument(
        "--checkpoint", metavar="FILE", help="save progress here, and resume from it"
    )


def read(arguments: argparse.Namespace, progress: Progress | None = None) -> Spread:
    return Spread(
        workers=arguments.workers,
        scheduler=arguments.scheduler,
        checkpoint=arguments.checkpoint,
        progress=progress,
    )
