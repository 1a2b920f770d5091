"""A report in Markdown, with mathematics between dollar signs."""

from collections.abc import Iterator

from ...charts import Chart
from ...escaping import FOREIGN, LATEX_SIGNS, as_code, as_latex, as_markdown
from ..verdicts import AnyReport
from .formulas import Piece, set_line
from .layout import Aside, Field, Line, Link, Typed
from .notation import Math
from .outline import MEANINGS, outline

# Markdown would take the left ones for its own marks, before the mathematics is read.
_PORTABLE = {
    **{"_{": " _ {", "<": r"\lt ", ">": r"\gt ", "*": "", r"\allowbreak": ""},
    **{r"\,": r"\thinspace ", r"\;": r"\enspace ", r" \\ ": r" \cr "},
}
# In running text, a browser takes any letter as it is, and lacks the erratum's commands for them.
_LETTERS = {as_latex(letter): letter for letter in LATEX_SIGNS}


def document(report: AnyReport) -> str:
    plan = outline(report)
    table = ["| Verdict | Means | Claims |", "|---|---|---|"]
    for tally in plan.tallies:
        ids = ", ".join(as_markdown(link.text) for link in tally.links)
        table.append(
            f"| **{tally.verdict}** ({len(tally.links)}) | {MEANINGS[tally.verdict]} | {ids} |"
        )
    blocks = [f"# {as_markdown(plan.title)}", as_markdown(plan.summary), "\n".join(table)]
    for chapter in plan.chapters:
        if chapter.title != plan.title:
            blocks.append(f"## {as_markdown(chapter.title)}")
        for section in chapter.sections:
            verdict = f": {section.verdict}" if section.verdict else ""
            blocks.append(f"### {as_markdown(section.title)}{verdict}")
            blocks += (block for field in section.fields for block in _field(field))
    return "\n\n".join([*blocks, as_markdown(plan.colophon)]) + "\n"


def _field(field: Field) -> Iterator[str]:
    lines = [_line(line) for line in field.lines]
    charts = (picture for picture in field.pictures() if isinstance(picture, Chart))
    lines += (f"{as_markdown(chart.title)} (drawn in the HTML report)" for chart in charts)
    if len(lines) == 1:
        yield f"**{field.label}.** {lines[0]}"
    else:
        yield f"**{field.label}.**"
        yield "\n".join(f"{f'{k}.' if field.depths else '-'} {x}" for k, x in enumerate(lines, 1))


def _line(line: Line) -> str:
    return "".join(map(_inline, set_line(line)))


def _inline(piece: Piece) -> str:
    match piece:
        case Math():
            latex = FOREIGN.sub(r"\1", piece.latex)
            for command, portable in (*_LETTERS.items(), *_PORTABLE.items()):
                latex = latex.replace(command, portable)
            return f"${' '.join(latex.split())}$"
        case Typed(text):
            return as_code(text)
        case Aside(text):
            return as_markdown(f"[{text}]")
        case Link(text):
            return f"**{as_markdown(text).strip()}**"
    return as_markdown(piece)
