"""The options and the outputs that `check` and `audit` share."""

import argparse
import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ...errors import InputError
from ...outputs import check_output, is_ours, write_output
from ...terminal import show, show_json
from ..check import DEFAULT_TIMEOUT, Settings
from ..reports import formats
from ..results import Report
from ..search.options import SearchOptions
from ..verdicts import ResultData
from . import spread_options
from .delivery import destination
lazy from ..reports.script import witness_script
lazy from ..reports.text import report_text

_DOCUMENTS = {
    "report": (["json"], "the JSON report, which `replay` reads"),
    "html": (["html"], "one self-contained page"),
    "markdown": (["md"], "a report in Markdown"),
    "latex": (["tex"], "an erratum in LaTeX"),
    "csv": (["csv"], "a row for each claim"),
    "save": (formats.KINDS, "any of these, or a picture, as the suffix says"),
}
_FOLDERS = {"smtlib": "smt2", "scripts": "py"}
_NUMBERED = "[0-9][0-9][0-9]*-*"


def add_timeout(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--timeout",
        type=float,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for each claim, and each line of a proof (default: %(default)g)",
    )


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--claim", action="append", default=[], metavar="ID", help="only this claim (repeatable)")
    add_timeout(parser)
    add("--all", action="store_true", help="print every claim in full, however many there are")
    add("--steps", action="store_true", help="the same, with the steps of each proof")
    add("--unneeded", action="store_true", help="say which assumptions a proof does not need")
    add = parser.add_argument_group("files to write").add_argument
    for option, (kinds, summary) in _DOCUMENTS.items():
        path = destination(kinds, formats.CSV_COLUMNS)
        add(
            f"--{option}",
            dest="saved",
            action="append",
            default=[],
            type=path,
            metavar="FILE",
            help=summary,
        )
    add("--smtlib", metavar="FOLDER", help="each proof's obligations, for any SMT solver")
    add("--scripts", metavar="FOLDER", help="each witness as a script that needs no gameproof")
    add = spread_options.add_options(parser).add_argument
    add("--max-nodes", type=int, metavar="N", help="list every graph up to this size")


def settings(arguments: argparse.Namespace) -> Settings:
    """The settings, once it is clear that the work will not be lost and will destroy nothing."""
    for option, kind in _FOLDERS.items():
        if folder := getattr(arguments, option):
            try:
                Path(folder).mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"{folder}: cannot be made a folder: {error.strerror}.") from None
            for path in (
                Path(folder, f"000-new.{kind}"),
                *Path(folder).glob(f"{_NUMBERED}.{kind}"),
            ):
                check_output(path, [kind])
    search = SearchOptions(
        max_nodes=arguments.max_nodes,
        workers=arguments.workers,
        scheduler=arguments.scheduler,
        checkpoint=arguments.checkpoint and Path(arguments.checkpoint).absolute(),
    )
    return Settings(timeout=arguments.timeout, unneeded=arguments.unneeded, search=search)


def _named(name: str, result: ResultData) -> Iterator[tuple[str, ResultData]]:
    yield name, result
    if result.repair:
        yield f"{name}-repaired", result.repair.result
    for number, line in enumerate(result.lines, 1):
        yield from _named(f"{name}-line-{number}", line)


def _files(report: Report, kind: str) -> Iterator[tuple[str, str]]:
    """The name and the text of each script or obligation."""
    for position, judged in enumerate(report, 1):
        # An id is a stranger's text, and never a path.
        stem = f"{position:03}-{re.sub(r'[^A-Za-z0-9-]+', '_', judged.id)[:80]}"
        for name, result in _named(stem, judged):
            if kind == "smt2":
                obligations = (each for step in result.steps for each in step.obligations)
                yield from ((f"{name}-{k}.smt2", o.smtlib) for k, o in enumerate(obligations, 1))
            elif result.witness is not None:
                yield f"{name}.py", witness_script(result)


def _fill(folder: Path, report: Report, kind: str) -> None:
    """Write the report's files, and remove those of an earlier run, which may no longer be true."""
    files = dict(_files(report, kind))
    for name, text in files.items():
        write_output(folder / name, text, kind)
    for path in folder.glob(f"{_NUMBERED}.{kind}"):
        if path.name not in files and is_ours(path, kind):
            path.unlink()


def deliver(report: Report, arguments: argparse.Namespace) -> int:
    """Write the files, and then print. A file that cannot be written loses nothing else."""
    failures = []
    jobs = [
        *(partial(formats.save, report, output, output.kind) for output in arguments.saved),
        *(
            partial(_fill, Path(folder), report, kind)
            for option, kind in _FOLDERS.items()
            if (folder := getattr(arguments, option))
        ),
    ]
    for job in jobs:
        try:
            job()
        except InputError as failure:
            failures.append(str(failure))
    if arguments.json:
        show_json(report.to_dict())
    else:
        show(report_text(report, whole=arguments.all, steps=arguments.steps))
    for failure in failures:
        show(f"error: {failure}", sys.stderr)
    return 2 if failures and report.exit_status != 4 else report.exit_status
