"""What a report says, and in which order. HTML, Markdown and LaTeX each lay this out."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from ...charts import Chart
from ...symbolic.exact.values import Assignment, FunctionTable, Value, value_text
from ...symbolic.language.claims import Claim, ClaimFile
from ..results import Repair, Report, Result
from . import notation
from .drawing import Drawing, drawings
from .notation import Math
from .text import source, tally
from .typesetting import typeset

MEANINGS = {
    "refuted": "false, with a counterexample that was replayed in exact arithmetic",
    "not-reproduced": "an experiment does not bear the statement out",
    "unknown": "not decided, for the reason given",
    "checked": "no counterexample within the stated scope, which is not a proof",
    "reproduced": "an experiment bears the statement out, by the stated test",
    "proved": "holds for everything that the claim ranges over",
}
UNTITLED = "Claims checked"
_LISTED = {"definition": "a definition", "cited": "a cited result", "informal": "informal"}


@dataclass(frozen=True)
class Typed:
    """Text in the claim language, to be shown as it was typed."""

    text: str


@dataclass(frozen=True)
class Link:
    """A result's id, which leads to the result."""

    text: str
    position: int
    verdict: str


Inline = str | Math | Typed | Link
Line = Sequence[Inline]


@dataclass(frozen=True)
class Field:
    """A labelled part of a section, such as the scope."""

    label: str
    lines: Sequence[Line]
    numbered: bool = False
    pictures: Sequence[Drawing | Chart] = ()


@dataclass(frozen=True)
class Section:
    title: str
    fields: Sequence[Field]
    verdict: str = ""
    position: int = 0


@dataclass(frozen=True)
class Chapter:
    """All about one paper or file."""

    title: str
    sections: Sequence[Section]


@dataclass(frozen=True)
class Tally:
    verdict: str
    count: int
    links: Sequence[Link]


@dataclass(frozen=True)
class Outline:
    title: str
    summary: str
    tallies: Sequence[Tally]
    chapters: Sequence[Chapter]
    colophon: str


def outline(report: Report) -> Outline:
    links = [Link(result.id, k, result.verdict) for k, result in enumerate(report, 1)]
    counts = Counter(link.verdict for link in links)
    tallies = [
        Tally(verdict, counts[verdict], [link for link in links if link.verdict == verdict])
        for verdict in MEANINGS
        if verdict in counts
    ]
    summary = tally(report)
    if missed := [r.id for r in report if r.claim.expect and not r.as_expected]:
        summary += f" Not as expected: {', '.join(missed)}."
    chapters = list(_chapters(report, links))
    titles = {chapter.title for chapter in chapters}
    title = titles.pop() if len(titles) == 1 and "<python>" not in titles else UNTITLED
    return Outline(
        title, summary, tallies, chapters, f"Checked with gameproof {version('gameproof')}."
    )


def _file(result: Result) -> ClaimFile | None:
    return result.claim.file if isinstance(result.claim, Claim) else None


def _chapters(report: Report, links: list[Link]) -> Iterator[Chapter]:
    unseen = report.whole_files
    pairs = list(zip(report, links, strict=True))
    for (title, file), group in itertools.groupby(pairs, lambda p: (source(p[0]), _file(p[0]))):
        members = list(group)
        sections = [section(r, link.position, _relatives(r, members)) for r, link in members]
        if file is not None:
            sections = [*_setting(file), *sections, *(_listed(file) if file in unseen else ())]
            unseen = [other for other in unseen if other != file]
        yield Chapter(title, sections)
    yield from (Chapter(file.title, list(_listed(file))) for file in unseen if not file.claims)


def _relatives(result: Result, members: list[tuple[Result, Link]]) -> Iterator[Field]:
    """The ties between a false claim and the claims that its file offers in its place."""
    claim = result.claim
    for other, link in members:
        if isinstance(claim, Claim) and claim.corrects == other.id:
            yield Field("Corrects", [[link, f", which is {other.verdict}"]])
        if isinstance(other.claim, Claim) and other.claim.corrects == result.id:
            lines = [
                [link, f", which is {other.verdict}:"],
                [_formula(other.claim.says, _file(other))],
            ]
            if other.claim.given != claim.assumptions:
                lines.append(
                    ["assuming ", *(_series(other.claim.given, _file(other)) or ["nothing"])]
                )
            yield Field("Corrected in", lines)


def _formula(text: str, file: ClaimFile | None) -> Inline:
    return typeset(text, file) or text


def _term(text: str, file: ClaimFile | None = None, parameters: Sequence[str] = ()) -> Inline:
    return typeset(text, file, parameters, side=True) or text


def _series(texts: Sequence[str], file: ClaimFile | None) -> list[Inline]:
    return [piece for text in texts for piece in ("; ", _formula(text, file))][1:]


def _equation(left: Inline, right: Inline, sign: str = "=") -> list[Inline]:
    if isinstance(left, Math) and isinstance(right, Math):
        return [notation.row(left, notation.sign(sign), right)]
    return [left, f" {sign} ", right]


def _prose(text: str) -> list[Inline]:
    """Our own sentences, in which backquotes mark the claim language."""
    pieces = text.split("`")
    if len(pieces) % 2 == 0:
        return [text]
    return [Typed(piece) if k % 2 else piece for k, piece in enumerate(pieces) if piece]


def _setting(file: ClaimFile) -> Iterator[Section]:
    """The file's actions, variables and definitions."""
    actions = notation.symbol("ℝ")
    if file.actions is not None:
        listed = (typeset(value_text(action), None) for action in file.actions)
        actions = notation.fenced(notation.joined(filter(None, listed)), "{", "}")
    fields = [Field("Actions", [_equation(_term("actions"), actions)])]
    by_sort: dict[str, list[str]] = {}
    for name, variable in file.variables.items():
        by_sort.setdefault(str(variable), []).append(name)
    names = (
        [notation.joined(map(notation.name, names)), f" ({sort})"]
        for sort, names in by_sort.items()
    )
    variables = [piece for group in names for piece in ("; ", *group)]
    fields.append(
        Field(
            "Variables",
            [[notation.name("N"), " (the number of players, who count from 0)", *variables]],
        )
    )
    definitions = [
        _equation(_term(d.head, file, d.parameters), _term(d.body, file, d.parameters))
        for d in file.definitions.values()
    ]
    yield Section(
        "Setting", [*fields, Field("Definitions", definitions)] if definitions else fields
    )


def _listed(file: ClaimFile) -> Iterator[Section]:
    lines = [
        [Typed(item.id), f" ({_LISTED[item.kind]})" + (f": {item.note}" if item.note else "")]
        for item in file.listed
    ]
    if lines:
        yield Section("Listed, and not checked", [Field("Items", lines)])


def section(result: Result, position: int = 0, relatives: Iterator[Field] | None = None) -> Section:
    fields = [*_statement(result), *_evidence(result), *(relatives or ()), *_remarks(result)]
    return Section(result.id, fields, result.verdict, position)


def _statement(result: Result) -> Iterator[Field]:
    claim, file = result.claim, _file(result)
    yield Field("Claim", [[_formula(claim.says, file) if file else claim.says]])
    if claim.assumptions and file:
        yield Field("Assuming", [_series(claim.assumptions, file)])
    elif claim.assumptions:
        yield Field("Our settings", [[text] for text in claim.assumptions])
    if claim.note:
        yield Field("Note", [[claim.note]])


def _evidence(result: Result) -> Iterator[Field]:
    claim, file = result.claim, _file(result)
    for label, point in (("Counterexample", result.witness), ("Undefined at", result.undefined_at)):
        if point is not None and isinstance(claim, Claim):
            yield Field(label, _assignment(point), pictures=drawings(claim, point))
    if result.sides:
        sides = [_side(_term(side.text, file), side.value) for side in result.sides]
        yield Field("Values there", sides)
    yield Field("Reason" if result.verdict == "unknown" else "Scope", [_prose(result.scope)])
    if result.steps:
        yield _steps("Proof" if result.verdict == "proved" else "Steps", result)
    if result.repair:
        yield from _repair(result.repair, file)
    if result.charts:
        yield Field("Figures" if result.charts[1:] else "Figure", [], pictures=result.charts)


def _remarks(result: Result) -> Iterator[Field]:
    if result.unneeded is not None:
        spare = _series(result.unneeded, _file(result))
        yield Field("Not needed", [spare or ["The proof needs every assumption."]])
    if result.claim.expect and not result.as_expected:
        yield Field("Expected", [[f"{result.claim.expect}, which this verdict does not meet"]])
    if _file(result):
        yield Field("As typed", [[Typed(result.claim.says)]])


def _steps(label: str, result: Result) -> Field:
    lines = []
    for step in result.steps:
        lemma = typeset(step.text, _file(result))
        lines.append([*([lemma] if lemma else _prose(step.text)), " ", Typed(f"[{step.rule}]")])
    return Field(label, lines, numbered=True)


def _side(left: Inline, value: str) -> Line:
    exact, near, rounded = (part.strip() for part in value.partition("≈"))
    line = _equation(left, _term(exact)) if exact else [left]
    return [*line[:-1], *_equation(line[-1], _term(rounded), "≈")] if near else line


def _assignment(point: Assignment) -> list[Line]:
    """Numbers share a line, and each larger value has its own."""
    numbers: list[Inline] = []
    lines: list[Line] = []
    for name, value in point.items():
        if isinstance(value, FunctionTable):
            lines.append(_table(name, value))
        elif math := typeset(value_text(value), None):
            numbers += ["; ", *_equation(notation.name(name), math)]
        else:
            lines.append([notation.name(name), f": {value_text(value)}"])
    return [numbers[1:], *lines]


def _table(name: str, function: FunctionTable) -> Line:
    def call(arguments: Sequence[Value]) -> Inline:
        only = arguments[0]
        listed = only if len(arguments) == 1 and isinstance(only, tuple) else arguments
        return _term(f"{name}({', '.join(map(value_text, listed))})", None, [name])

    rows = (_equation(call(x), _term(value_text(y))) for x, y in function.table)
    rest = _equation(notation.name(name), _term(value_text(function.default)))
    where = " elsewhere" if function.table else " everywhere"
    return [*(piece for row in rows for piece in (*row, "; ")), *rest, where]


def _repair(repair: Repair, file: ClaimFile | None) -> Iterator[Field]:
    correction, result = repair.correction, repair.result
    if correction.residual:
        yield Field("Residual", [["left − right = ", _formula(correction.residual, file)]])
    lines: list[Line] = [[_formula(correction.says, file)]] if correction.says else []
    if correction.given:
        lines.append(["Assume also ", *_series(correction.given, file)])
    lines.append([f"The corrected claim is {result.verdict}: ", *_prose(result.scope)])
    yield Field("Correction", lines)
    if result.verdict == "proved" and result.steps:
        yield _steps("Its proof", result)
