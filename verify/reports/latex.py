"""An erratum in LaTeX: a summary of all verdicts, then each claim that fails or is undecided,
with the claims that correct it."""

from ...escaping import as_latex, with_accents_built
from ...symbolic.language.claims import Claim
from ..verdicts import AnyReport
from .drawing import NODE_RADIUS, Drawing
from .formulas import Piece, set_line
from .layout import Aside, Field, Line, Link, Section, Typed
from .notation import Math
from .outline import MEANINGS, UNTITLED, outline

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[margin=25mm]{geometry}
\usepackage{amsmath,amssymb,iftex,tikz}
% pdfLaTeX shows a letter of another script by its code point. XeLaTeX and LuaLaTeX can set it.
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
  \newcommand{\foreign}[2]{[U+#2]}
\else
  \newcommand{\foreign}[2]{\iffontchar\font"#2 #1\else[U+#2]\fi}
\fi
\renewcommand{\allowbreak}{\penalty900 }
\newcommand{\step}[3]{{\leftskip=#1em\advance\leftskip2em\parskip=2pt\noindent\llap{#2.\ }#3\par}}
\setlength{\parindent}{0pt}
\setlength{\parskip}{5pt}
\setlength{\lineskip}{4pt}
\setlength{\lineskiplimit}{2pt}"""
_CENTIMETRES = 1.4
"""To the length of an edge."""


def document(report: AnyReport) -> str:
    plan = outline(report)
    shown = {
        position
        for position, result in enumerate(report, 1)
        if not result or result.lines or (isinstance(result.claim, Claim) and result.claim.corrects)
    }
    wrong = any(result.verdict in ("refuted", "not-reproduced") for result in report)
    title = as_latex(plan.title)
    if wrong:
        title = "Erratum" if plan.title == UNTITLED else f"Erratum: {title}"
    blocks = [
        _PREAMBLE,
        f"\\title{{{title}}}\n\\author{{}}\n\\date{{}}",
        "\\begin{document}\n\\maketitle\n\\raggedright",
        as_latex(plan.summary),
    ]
    for tally in plan.tallies:
        ids = ",\n".join(as_latex(link.text) for link in tally.links)
        blocks.append(
            f"\\textbf{{{tally.verdict.capitalize()}}} ({MEANINGS[tally.verdict]}): {ids}."
        )
    for chapter in plan.chapters:
        # A report with nothing to correct shows its proofs instead.
        sections = [
            s for s in chapter.sections if not s.verdict or s.position in shown or not shown
        ]
        if chapter.title != plan.title and sections:
            blocks.append(f"\\section*{{{as_latex(chapter.title)}}}")
        blocks += map(_section, sections)
    blocks += [f"\\bigskip\n{as_latex(plan.colophon)}", "\\end{document}\n"]
    return with_accents_built("\n\n".join(blocks))


def _section(section: Section) -> str:
    verdict = f": {section.verdict}" if section.verdict else ""
    fields = (
        _field(field) for field in section.fields if field.lines and field.label != "As typed"
    )
    return "\n\n".join([f"\\subsection*{{{as_latex(section.title)}{verdict}}}", *fields])


def _field(field: Field) -> str:
    lines = [_line(line) for line in field.lines]
    if field.depths:
        numbered = enumerate(zip(field.depths, lines, strict=True), 1)
        lines = ["", *(f"\\step{{{depth}}}{{{k}}}{{{line}}}" for k, (depth, line) in numbered)]
    text = f"\\textbf{{{field.label}.}}\n" + "\n\n".join(lines)
    if pictures := [_tikz(p) for p in field.pictures() if isinstance(p, Drawing)]:
        text += "\n\\begin{center}\n" + "\\qquad\n".join(pictures) + "\n\\end{center}"
    return text


def _line(line: Line) -> str:
    return "".join(map(_inline, set_line(line)))


def _inline(piece: Piece) -> str:
    match piece:
        case Math():
            return f"$\\displaystyle {piece.latex}$"
        case Typed(text):
            return f"\\texttt{{{as_latex(text)}}}"
        case Aside(text):
            return f"{{\\footnotesize({as_latex(text)})}}"
        case Link(text):
            return f"\\emph{{{as_latex(text)}}}"
    return as_latex(piece)


def _tikz(drawing: Drawing) -> str:
    def at(point: complex) -> str:
        return f"({point.real:.2f},{point.imag:.2f})"

    span = max(abs(p.at - q.at) for p in drawing.dots for q in drawing.dots)
    scale = min(_CENTIMETRES, 13 / (span + 1))
    lines = [f"\\begin{{tikzpicture}}[scale={scale:.2f}, >=latex, font=\\scriptsize]"]
    arrow = "[->]" if drawing.graph.directed else ""
    lines += (f"\\draw{arrow} {at(start)} -- {at(end)};" for start, end in drawing.segments())
    for dot in drawing.dots:
        circle = f"\\draw[fill=dot] {at(dot.at)} circle ({NODE_RADIUS}) node {{{dot.name}}};"
        lines.append(f"\\definecolor{{dot}}{{HTML}}{{{dot.fill}}}{circle}")
    for place, text in drawing.texts():
        lines.append(f"\\node[font=\\tiny] at {at(place)} {{{as_latex(text)}}};")
    caption = f"{{{as_latex(drawing.caption)}}}"
    lines.append(f"\\node[below, font=\\small\\itshape] at (current bounding box.south) {caption};")
    return "\n".join([*lines, "\\end{tikzpicture}"])
