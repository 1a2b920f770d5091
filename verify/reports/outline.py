"""What a whole report says, and in which order."""

import itertools
from collections import Counter
from collections.abc import Iterator
lazy from importlib.metadata import version

from ...symbolic.language.actions import Actions, AnyFinite
from ...symbolic.language.claims import Claim, ClaimFile
from ..verdicts import AnyReport, Experiment, ResultData
from .layout import Chapter, Field, Formula, Inline, Line, Link, Outline, Section, Tally, Typed
from .sections import EQUALS, file_of, section, series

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


def source(result: ResultData) -> str:
    """The title of the paper or the file that a result is about."""
    claim = result.claim
    return claim.paper if isinstance(claim, Experiment) else claim.file.title


def tally(results: list[ResultData]) -> str:
    counts = Counter(result.verdict for result in results)
    listed = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    missed = [result.id for result in results if result.claim.expect and not result.as_expected]
    surprise = f" Not as expected: {', '.join(missed)}." if missed else ""
    return f"{len(results)} claim{'' if len(results) == 1 else 's'}: {listed or 'none'}.{surprise}"


def outline(report: AnyReport) -> Outline:
    links = [Link(result.id, k, result.verdict) for k, result in enumerate(report, 1)]
    groups = (Tally(verdict, [x for x in links if x.verdict == verdict]) for verdict in MEANINGS)
    chapters = list(_chapters(report, links))
    titles = {chapter.title for chapter in chapters}
    title = titles.pop() if len(titles) == 1 and "<python>" not in titles else UNTITLED
    colophon = f"Checked with gameproof {version('gameproof')}."
    return Outline(title, tally(list(report)), [x for x in groups if x.links], chapters, colophon)


def _chapters(report: AnyReport, links: list[Link]) -> Iterator[Chapter]:
    unseen = report.whole_files
    pairs = list(zip(report, links, strict=True))
    for (title, file), group in itertools.groupby(pairs, lambda p: (source(p[0]), file_of(p[0]))):
        members = list(group)
        sections = [section(r, link.position, _relatives(r, members)) for r, link in members]
        if file is not None:
            sections = [_setting(file), *sections, *(_listed(file) if file in unseen else ())]
            unseen = [other for other in unseen if other != file]
        yield Chapter(title, sections)
    yield from (Chapter(file.title, list(_listed(file))) for file in unseen if not file.claims)


def _relatives(result: ResultData, members: list[tuple[ResultData, Link]]) -> Iterator[Field]:
    """The ties between a false claim and the claims that its file offers in its place."""
    claim = result.claim
    for other, link in members:
        if isinstance(claim, Claim) and claim.corrects == other.id:
            yield Field("Corrects", "corrects", [[link, f", which is {other.verdict}"]])
        if isinstance(other.claim, Claim) and other.claim.corrects == result.id:
            file = other.claim.file
            lines: list[Line] = [
                [link, f", which is {other.verdict}:"],
                [Formula(other.claim.says, file)],
            ]
            if other.claim.given != claim.assumptions:
                lines.append(["assuming ", *(series(other.claim.given, file) or ["nothing"])])
            yield Field("Corrected in", "", lines)


def _setting(file: ClaimFile) -> Section:
    """The file's actions, variables and definitions."""
    by_sort: dict[str, list[str]] = {}
    for name, variable in file.variables.items():
        by_sort.setdefault(str(variable), []).append(name)
    variables: list[Inline] = [Formula("N"), " (the number of players, who count from 0)"]
    for sort, names in by_sort.items():
        named = [piece for name in names for piece in (", ", Formula(name, file))]
        variables += ["; ", *named[1:], f" ({sort})"]
    for sort, name in file.indices.items():
        variables += ["; ", Formula(name, file), f" (any finite set, of the sort {sort})"]
    definitions: list[Line] = [
        [Formula(d.head, file, d.parameters), EQUALS, Formula(d.body, file, d.parameters)]
        for d in file.definitions.values()
    ]
    fields = [
        Field("Actions", "", [[Formula("actions"), f": {_actions(file.actions)}"]]),
        Field("Variables", "", [variables]),
        Field("Definitions", "", definitions),
    ]
    return Section("Setting", [field for field in fields if field.lines])


def _actions(actions: Actions) -> str:
    if isinstance(actions, tuple):
        return ", ".join(map(str, actions))
    if isinstance(actions, AnyFinite):
        return "0 to K - 1, for every K"
    return f"all real numbers{f' in {actions}' if actions else ''}"


def _listed(file: ClaimFile) -> Iterator[Section]:
    lines = [
        [Typed(item.id), f" ({_LISTED[item.kind]})" + (f": {item.note}" if item.note else "")]
        for item in file.listed
    ]
    if lines:
        yield Section("Listed, and not checked", [Field("Items", "listed", lines)])
