"""`gameproof replay`: whether a JSON report is right."""

import argparse

from ...terminal import progress
from ..replay.report import Replay, replay
from .delivery import add_outputs, deliver
from .verdicts import add_timeout


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("report", metavar="REPORT.json", help="from `check` or `audit`")
    add_timeout(parser)
    add_outputs(parser, Replay)


def run(arguments: argparse.Namespace) -> int:
    with progress("Replaying") as advance:
        outcome = replay(arguments.report, timeout=arguments.timeout, progress=advance)
    deliver(arguments, outcome)
    return 0 if outcome else 1
