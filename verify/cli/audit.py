"""`gameproof audit`: verdicts on the bundled papers."""

import argparse

from ...terminal import progress
from ..audit.run import run_audit
from . import verdicts


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-experiments", action="store_true", help="check only the claim files")
    verdicts.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    settings, experiments = verdicts.settings(arguments), not arguments.no_experiments
    with progress("Auditing") as advance:
        report = run_audit(settings, arguments.claim, experiments=experiments, progress=advance)
    return verdicts.deliver(report, arguments)
