"""The options and the outputs that `check` and `audit` share."""

import argparse
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...errors import InputError
from ...files import write_whole
from ...terminal import show, show_json
from ..check import DEFAULT_TIMEOUT, Settings
from ..reports.text import report_text
from ..results import Report, Result
from ..search.options import SearchOptions

_DOCUMENTS = {
    "report": ("json", "the JSON report, which `replay` reads"),
    "html": ("html", "one self-contained page"),
    "markdown": ("markdown", "a report in Markdown"),
    "latex": ("latex", "an erratum in LaTeX"),
}


def add_timeout(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--timeout",
        type=float,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for each claim (default: %(default)g)",
    )


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--claim", action="append", default=[], metavar="ID", help="only this claim (repeatable)")
    add_timeout(parser)
    add("--steps", action="store_true", help="show the steps of each proof")
    add("--unneeded", action="store_true", help="say which assumptions a proof does not need")
    add = parser.add_argument_group("files to write").add_argument
    for option, (_, summary) in _DOCUMENTS.items():
        add(f"--{option}", metavar="FILE", help=summary)
    add("--smtlib", metavar="FOLDER", help="each proof's obligations, for any SMT solver")
    add("--scripts", metavar="FOLDER", help="each witness as a script that needs no gameproof")
    add = parser.add_argument_group("exhaustive search").add_argument
    add("--max-nodes", type=int, metavar="N", help="list every graph up to this size")
    add("--workers", type=int, metavar="K", help="local cores to use (default: all)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add("--checkpoint", metavar="FILE", help="save progress here, and resume from it")


def settings(arguments: argparse.Namespace, inputs: Sequence[str] = ()) -> Settings:
    """The settings, once it is clear that the work will not be lost and will destroy nothing."""
    taken = {Path(path).resolve() for path in inputs}
    for path in filter(None, (getattr(arguments, key) for key in (*_DOCUMENTS, "checkpoint"))):
        target = Path(path).resolve()
        if target in taken or target.name.endswith(".claims.toml"):
            raise InputError(f"{path}: is a claim file or another output. Choose a new name.")
        if target.is_dir() or not target.parent.is_dir():
            raise InputError(f"{path}: cannot be written. Name a file in a folder that exists.")
        taken.add(target)
    for folder in filter(None, (arguments.smtlib, arguments.scripts)):
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder}: cannot be made a folder: {error.strerror}.") from None
    search = SearchOptions(
        max_nodes=arguments.max_nodes,
        workers=arguments.workers,
        scheduler=arguments.scheduler,
        checkpoint=arguments.checkpoint and Path(arguments.checkpoint).absolute(),
    )
    return Settings(timeout=arguments.timeout, unneeded=arguments.unneeded, search=search)


def _named(report: Report) -> Iterator[tuple[str, Result]]:
    """Each result with a file name of its own. An id is a stranger's text, and never a path."""
    for position, result in enumerate(report, 1):
        yield f"{position:03}-{re.sub(r'[^A-Za-z0-9-]+', '_', result.id)[:80]}", result


def _write_obligations(folder: Path, name: str, result: Result) -> None:
    obligations = (obligation for step in result.steps for obligation in step.obligations)
    for number, obligation in enumerate(obligations, 1):
        write_whole(folder / f"{name}-{number}.smt2", obligation.smtlib)
    if result.repair:
        _write_obligations(folder, f"{name}-repaired", result.repair.result)


def deliver(report: Report, arguments: argparse.Namespace) -> int:
    if arguments.json:
        from ..reports.json_report import to_json

        show_json(to_json(report))
    else:
        show(report_text(report, steps=arguments.steps))
    for option, (kind, _) in _DOCUMENTS.items():
        if path := getattr(arguments, option):
            from ..reports.formats import render

            write_whole(path, render(report, kind))
    for name, result in _named(report):
        if arguments.smtlib:
            _write_obligations(Path(arguments.smtlib), name, result)
        if arguments.scripts and result.witness is not None:
            from ..reports.script import witness_script

            write_whole(Path(arguments.scripts, f"{name}.py"), witness_script(result))
    return report.exit_status
