"""`gameproof check`: verdicts on the claims in claim files."""

import argparse

from ...symbolic.language.claim_file import load
from ...terminal import progress
from ..check import check_files
from . import verdicts


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a *.claims.toml file")
    verdicts.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    files = [load(path) for path in arguments.files]
    settings = verdicts.settings(arguments)
    with progress("Checking") as advance:
        report = check_files(files, settings, arguments.claim, advance)
    return verdicts.deliver(report, arguments)
