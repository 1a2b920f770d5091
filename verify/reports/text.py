"""Results in plain text. A refutation reads like a referee's remark."""

import itertools
import textwrap
from collections.abc import Iterator

from ...terminal import printable, width, wrapped
from ..verdicts import AnyReport, ResultData
from .layout import Aside, Line, Section, Sign
from .outline import outline, source, tally
from .sections import first_failure, section

_PRINTED_WHOLE = 12
"""The most claims that a report prints in full without being asked to."""
_LABEL = 13


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _text(line: Line) -> str:
    forms = {Sign: " {} ", Aside: "[{}]"}
    pieces = (x if isinstance(x, str) else forms.get(type(x), "{}").format(x.text) for x in line)
    return one_line("".join(pieces))


def _heading(result: ResultData) -> str:
    missed = result.claim.expect and not result.as_expected
    expected = f" (EXPECTED {result.claim.expect})" if missed else ""
    return one_line(f"{result.id}: {result.verdict}{expected}")


def _fields(part: Section, *, steps: bool) -> Iterator[str]:
    for field in part.fields:
        if not field.short or (field.short.strip() == "steps" and not steps):
            continue
        for k, line in enumerate(field.lines):
            lead = f"  {'' if k else field.short} ".ljust(_LABEL)
            lead += f"{'  ' * field.depths[k]}{k + 1}. " if field.depths else ""
            yield wrapped(_text(line), lead, len(lead) + 2)


def remark(result: ResultData) -> str:
    return "\n".join([_heading(result), *_fields(section(result), steps=True)])


def report_text(report: AnyReport, *, whole: bool = False, steps: bool = False) -> str:
    if len(report) > _PRINTED_WHOLE and not (whole or steps):
        return _summary(report)
    plan, blocks = outline(report), []
    for title, chapters in itertools.groupby(plan.chapters, lambda chapter: chapter.title):
        blocks.append(f"# {one_line(title)}")
        for part in (part for chapter in chapters for part in chapter.sections):
            heading = _heading(report.results[part.position - 1]) if part.position else part.title
            if lines := list(_fields(part, steps=steps or len(report) == 1)):
                blocks.append("\n".join([heading, *lines]))
    return "\n\n".join([*blocks, wrapped(one_line(plan.summary))])


def _summary(report: AnyReport) -> str:
    papers: dict[str, list[ResultData]] = {}
    for result in report:
        papers.setdefault(source(result), []).append(result)
    blocks = []
    for title, results in papers.items():
        lines = [wrapped(one_line(title), "# ", 2), *filter(None, map(_alert, results))]
        counts = [wrapped(one_line(tally(results)))] if len(papers) > 1 else []
        blocks.append("\n".join(lines + counts))
    more = "See one claim with --claim ID, and every claim with --all or --html FILE."
    return "\n\n".join([*blocks, f"{wrapped(one_line(tally(list(report))))}\n{wrapped(more)}"])


def _alert(result: ResultData) -> str:
    """One line, if the result needs attention."""
    if (
        result.verdict in ("proved", "reproduced")
        and result.as_expected
        and not result.failing_line
    ):
        return ""
    notes = [f"at N = {result.witness['N']}"] if result.witness else []
    if result.repair:
        correction = result.repair.correction
        change = "a corrected formula" if correction.says else ""
        added = " and ".join(filter(None, [change, *correction.given]))
        notes.append(f"{result.repair.result.verdict} with {added}")
    if result.failing_line:
        notes.append(f"in its given proof, {first_failure(result)}")
    heading = f"  {_heading(result)}{'' if result.witness else ','} "
    room = max(width() - len(heading), 20)
    return heading + textwrap.shorten(
        one_line("; ".join(notes) or result.scope), room, placeholder=" ..."
    )
