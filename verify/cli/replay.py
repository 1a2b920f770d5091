"""`gameproof replay`: whether a JSON report is right."""

import argparse
from dataclasses import asdict

from ...terminal import progress, show, show_json
from ..replay import Replayed, replay
from ..reports.text import one_line
from .verdicts import add_timeout


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("report", metavar="REPORT.json", help="from `check` or `audit`")
    add_timeout(parser)


def _line(claim: Replayed) -> str:
    if claim.problem:
        return f"{claim.id}: FAILED. It is reported as {claim.reported}, but {claim.problem}"
    if claim.verdict == "unknown":
        return f"{claim.id}: unknown, so there is nothing to confirm"
    covered = f" for: {claim.scope}" if claim.verdict == "checked" else ""
    return f"{claim.id}: {claim.verdict}, confirmed{covered}"


def run(arguments: argparse.Namespace) -> int:
    with progress("Replaying") as advance:
        outcome = replay(arguments.report, timeout=arguments.timeout, progress=advance)
    if arguments.json:
        claims = [{**asdict(claim), "verdict": claim.verdict} for claim in outcome]
        show_json({"confirmed": bool(outcome), "claims": claims})
    else:
        for claim in outcome:
            show(one_line(_line(claim)))
        show(f"{sum(map(bool, outcome))} of {len(outcome.claims)} claims stand as reported.")
    return 0 if outcome else 1
