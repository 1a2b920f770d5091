"""A report as one page that needs no network and runs no script, and as a notebook's output."""

import base64
from pathlib import Path

from ...charts import Chart
from ...escaping import as_html
from ..verdicts import AnyReport, ResultData
from .drawing import NODE_RADIUS, Drawing
from .formulas import Piece, set_line
from .layout import Aside, Field, Line, Link, Outline, Section, Typed
from .notation import Math
from .outline import MEANINGS, outline
from .sections import section

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_PIXELS = 72
"""To the length of an edge."""


def page(report: AnyReport) -> str:
    plan = outline(report)
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{as_html(plan.title)}</title>
{_style()}
</head>
<body class="gameproof page">
{_document(plan)}
</body>
</html>
"""


def report_fragment(report: AnyReport) -> str:
    return _fragment(_document(outline(report)))


def result_fragment(result: ResultData) -> str:
    return _fragment(_section(section(result)))


def _fragment(content: str) -> str:
    # A notebook's MathJax would take the text between two dollar signs for LaTeX.
    return f'{_style()}\n<div class="gameproof tex2jax_ignore mathjax_ignore">\n{content}\n</div>'


def _style() -> str:
    return f"<style>\n{Path(__file__).with_name('report.css').read_text('utf-8')}</style>"


def _document(plan: Outline) -> str:
    parts = [f"<header><h1>{as_html(plan.title)}</h1><p>{as_html(plan.summary)}</p></header>"]
    parts.append('<nav aria-label="Summary">')
    for tally in plan.tallies:
        parts.append(
            f'<div class="tally {tally.verdict}"><b>{len(tally.links)}</b><div><p>'
            f"<strong>{tally.verdict}</strong>: {MEANINGS[tally.verdict]}</p>"
            f"{' '.join(map(_inline, tally.links))}</div></div>"
        )
    parts.append("</nav><main>")
    for chapter in plan.chapters:
        if chapter.title != plan.title:
            parts.append(f"<h2>{as_html(chapter.title)}</h2>")
        parts += map(_section, chapter.sections)
    return "\n".join([*parts, f"</main><footer>{as_html(plan.colophon)}</footer>"])


def _section(section: Section) -> str:
    anchor = f' id="claim-{section.position}"' if section.position else ""
    badge = f' <span class="verdict">{section.verdict}</span>' if section.verdict else ""
    return (
        f'<section class="{section.verdict or "plain"}"{anchor}>'
        f"<h3><span>{as_html(section.title)}</span>{badge}</h3>"
        f"<dl>\n{''.join(map(_field, section.fields))}</dl></section>"
    )


def _field(field: Field) -> str:
    lines = map(_line, field.lines)
    if field.depths:
        steps = zip(field.depths, lines, strict=True)
        items = (f'<li style="margin-left: {depth}em">{line}</li>' for depth, line in steps)
        body = f"<ol>{''.join(items)}</ol>"
    else:
        body = "".join(f"<p>{line}</p>" for line in lines)
    if pictures := field.pictures():
        body += f'<div class="pictures">{"".join(map(_figure, pictures))}</div>'
    kind = field.label.rpartition(": ")[2].lower().replace(" ", "-")
    return f'<dt>{field.label}</dt><dd class="{kind}">{body}</dd>\n'


def _line(line: Line) -> str:
    return "".join(map(_inline, set_line(line)))


def _inline(piece: Piece) -> str:
    match piece:
        case Math():
            return piece.html()
        case Typed(text):
            return f"<code>{as_html(text)}</code>"
        case Aside(text):
            return f"<small>[{as_html(text)}]</small>"
        case Link(text, position, verdict):
            return f'<a class="{verdict}" href="#claim-{position}">{as_html(text)}</a>'
    return as_html(piece)


def _figure(picture: Drawing | Chart) -> str:
    if isinstance(picture, Chart):
        data = base64.b64encode(picture.image("svg")).decode()
        image = f'<img alt="{as_html(picture.title)}" src="data:image/svg+xml;base64,{data}">'
        return f"<figure>{image}</figure>"
    return f"<figure>{_svg(picture)}<figcaption>{as_html(picture.caption)}</figcaption></figure>"


def _svg(drawing: Drawing) -> str:
    def at(point: complex, suffix: str = "", prefix: str = "") -> str:
        x, y = point.real * _PIXELS, -point.imag * _PIXELS
        return f'{prefix}x{suffix}="{x:.1f}" {prefix}y{suffix}="{y:.1f}"'

    shapes = []
    for start, end in drawing.segments():
        shapes.append(f"<line {at(start, '1')} {at(end, '2')}/>")
        if drawing.graph.directed:
            back = (start - end) / abs(start - end) * 0.15
            corners = (end, end + back * (1 + 0.4j), end + back * (1 - 0.4j))
            points = " ".join(f"{p.real * _PIXELS:.1f},{-p.imag * _PIXELS:.1f}" for p in corners)
            shapes.append(f'<polygon points="{points}"/>')
    extent = []
    for dot in drawing.dots:
        radius = NODE_RADIUS * _PIXELS
        shapes.append(f'<circle {at(dot.at, prefix="c")} r="{radius:.1f}" fill="#{dot.fill}"/>')
        shapes.append(f"<text {at(dot.at)}>{dot.name}</text>")
        extent += [dot.at + 0.25 + 0.25j, dot.at - 0.25 - 0.25j]
    for place, text in drawing.texts():
        shapes.append(f'<text class="tag" {at(place)}>{as_html(text)}</text>')
        corner = 0.05 * len(text) + 0.15j
        extent += [place + corner, place - corner]
    xs, ys = [p.real * _PIXELS for p in extent], [-p.imag * _PIXELS for p in extent]
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    return (
        f'<svg role="img" aria-label="{as_html(drawing.caption)}" width="{width:.0f}" '
        f'viewBox="{min(xs):.0f} {min(ys):.0f} {width:.0f} {height:.0f}">{"".join(shapes)}</svg>'
    )
