"""Results in plain text. A refutation reads like a referee's remark."""

import itertools
from collections import Counter
from collections.abc import Iterator

from ...symbolic.exact.values import value_text
from ...terminal import printable
from ..results import Experiment, Repair, Report, Result

__all__ = ["one_line", "remark", "report_text", "source", "tally", "value_text"]


def one_line(text: str) -> str:
    return " ".join(text.split())


def source(result: Result) -> str:
    """The title of the paper or the file that a result is about."""
    claim = result.claim
    return claim.paper if isinstance(claim, Experiment) else claim.file.title


def tally(report: Report) -> str:
    counts = Counter(result.verdict for result in report)
    listed = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    return f"{len(report)} claim{'' if len(report) == 1 else 's'}: {listed or 'none'}."


def _heading(result: Result) -> str:
    missed = result.claim.expect and not result.as_expected
    return f"{result.id}: {result.verdict}" + (
        f" (EXPECTED {result.claim.expect})" if missed else ""
    )


def _repair(repair: Repair) -> Iterator[tuple[str, str]]:
    correction = repair.correction
    if correction.residual:
        yield "residual", f"left - right = {correction.residual}"
    added = f"assume {' and '.join(correction.given)}" if correction.given else ""
    yield "correction", "; ".join(filter(None, [correction.says, added]))
    proved = repair.result.verdict == "proved"
    yield "", "which is proved" if proved else f"which is only checked: {repair.result.scope}"


def _rows(result: Result, steps: bool) -> Iterator[tuple[str, str]]:
    claim = result.claim
    yield "claim", claim.says
    if claim.assumptions:
        yield "assuming", "; ".join(claim.assumptions)
    for name, value in (result.witness or {}).items():
        yield "witness", f"{name} = {value_text(value)}"
    for side in result.sides:
        yield "there", f"{side.text} {'' if side.value.startswith('≈') else '= '}{side.value}"
    yield "reason" if result.verdict == "unknown" else "scope", result.scope
    for number, step in enumerate(result.steps if steps else (), 1):
        yield "steps", f"{number}. [{step.rule}] {step.text}"
    if result.repair:
        yield from _repair(result.repair)
    if result.unneeded is not None:
        yield "not needed", "; ".join(result.unneeded) or "the proof needs every assumption"
    if not isinstance(claim, Experiment) and claim.corrects:
        yield "corrects", claim.corrects
    if claim.note:
        yield "note", claim.note


def remark(result: Result, *, steps: bool = True) -> str:
    lines = [one_line(_heading(result))]
    for label, rows in itertools.groupby(_rows(result, steps), key=lambda row: row[0]):
        for position, (_, text) in enumerate(rows):
            lines.append(f"  {'' if position else label:<11}{one_line(text)}")
    return printable("\n".join(lines))


def report_text(report: Report, *, steps: bool = False) -> str:
    blocks = []
    for title, results in itertools.groupby(report, key=source):
        blocks.append(printable(f"# {one_line(title)}"))
        blocks += [remark(result, steps=steps or len(report) == 1) for result in results]
    for file in report.whole_files:
        if file.listed:
            items = ", ".join(f"{item.id} ({item.kind})" for item in file.listed)
            blocks.append(printable(one_line(f"Listed in {file.name}, and not checked: {items}.")))
    missed = [result.id for result in report if result.claim.expect and not result.as_expected]
    surprise = printable(one_line(f"Not as expected: {', '.join(missed)}.")) if missed else ""
    return "\n\n".join([*blocks, f"{tally(report)} {surprise}".strip()])
