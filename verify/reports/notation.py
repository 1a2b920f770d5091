"""The pieces of a formula, in LaTeX. A browser gets MathML that is made from it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

lazy from latex2mathml.converter import convert

from ...escaping import GREEK, LATEX_SIGNS, as_html, as_latex

_BREAK = "\n"
_IN_A_BROWSER = {
    **{LATEX_SIGNS[sign]: f"\\text{{{sign}}}" for sign in "𝟏𝟎"},
    **{r"\setminus": r"\,\text{∖}\,", r"\lbrace": r"\{", r"\rbrace": r"\}", r"\allowbreak": ""},
}
"""What the converter would set in a way that browsers or their fonts lack."""
_TEXT = re.compile(r"QUOTE([0-9a-f]*)UNQUOTE")


@dataclass(frozen=True)
class Math:
    source: str
    """LaTeX, with a new line where a line may end. A user's text is held in hexadecimal, so that it
    passes through the converter unread."""
    tall: bool = False
    """Whether brackets around it have to grow."""

    @property
    def unbroken(self) -> str:
        return self.source.replace(_BREAK, "")

    @property
    def latex(self) -> str:
        return _TEXT.sub(lambda text: as_latex(bytes.fromhex(text[1]).decode()), self.unbroken)

    def html(self) -> str:
        """Browsers do not break a formula, so it is cut where a line may end."""
        source = self.source
        for command, character in _IN_A_BROWSER.items():
            source = source.replace(command, character)
        pieces = filter(str.strip, source.split(_BREAK))
        # The empty group makes a piece's first sign stand between two operands.
        mathml = "<wbr>".join(convert(f"{{}} {piece}") for piece in pieces)
        mathml = re.sub(r"<math [^>]*>", '<math displaystyle="true">', mathml)
        return _TEXT.sub(lambda text: as_html(bytes.fromhex(text[1]).decode()), mathml)


THIN, GAP, COMMA = Math(r"\,"), Math(r"\;"), Math(",")
BREAK = Math(rf"\allowbreak{_BREAK}")


def row(*parts: Math) -> Math:
    return Math(" ".join(part.source for part in parts), any(part.tall for part in parts))


def joined(parts: Iterable[Math], separator: Math = COMMA) -> Math:
    return row(*[piece for part in parts for piece in (separator, part)][1:])


def sign(character: str) -> Math:
    """An operator between two operands. A line may break in front of it."""
    return Math(_BREAK + LATEX_SIGNS.get(character, character))


def symbol(character: str) -> Math:
    """A sign that stands by itself, or in front of its operand."""
    return Math(f"{{{LATEX_SIGNS.get(character, character)}}}")


def words(text: str, *, typed: bool = False) -> Math:
    quoted = f"\\text{{QUOTE{text.encode(errors='replace').hex()}UNQUOTE}}"
    return Math(quoted.replace("text", "texttt", 1) if typed else quoted)


def name(text: str) -> Math:
    """`theta` is θ, `c_1` and `c1` are c₁, and a longer name is upright."""
    parts = re.fullmatch(r"([^\W\d_]+)(?:_([^\W_]+)|(\d+))", text)
    if parts and len(GREEK.get(parts[1], parts[1])) == 1:
        if parts[2] == "star":
            return scripts(name(parts[1]), above=symbol("*"))
        return scripts(name(parts[1]), below=name(parts[2] or parts[3]))
    text = GREEK.get(text, text)
    if text in GREEK.values():
        return Math(LATEX_SIGNS[text])
    if text.isascii() and text.isalnum() and (len(text) == 1 or text.isdigit()):
        return Math(text)
    return words(text)


def fenced(inner: Math, left: str = "(", right: str = ")") -> Math:
    grow = (r"\left", r"\right") if inner.tall else ("", "")
    commands = {"{": r"\lbrace", "}": r"\rbrace", "[": r"\lbrack", "]": r"\rbrack", "": "."}
    commands |= {"|": r"\vert", **LATEX_SIGNS}
    opening, closing = (
        size + commands.get(end, end) for size, end in zip(grow, (left, right), strict=True)
    )
    return Math(f"{opening} {inner.unbroken} {closing}", inner.tall)


def scripts(base: Math, *, below: Math | None = None, above: Math | None = None) -> Math:
    given = [(mark, part) for mark, part in (("_", below), ("^", above)) if part]
    marks = "".join(f"{mark}{{{part.unbroken}}}" for mark, part in given)
    return Math(f"{{{base.unbroken}}}{marks}", base.tall)


def fraction(top: Math, bottom: Math) -> Math:
    return Math(f"\\frac{{{top.unbroken}}}{{{bottom.unbroken}}}", tall=True)


def under(operator: str, lines: Sequence[Math]) -> Math:
    """A large operator, such as ∑ or max, with lines of conditions below it."""
    stack = r" \\ ".join(line.unbroken for line in lines)
    below = f"\\substack{{{stack}}}" if len(lines) > 1 else stack
    command = LATEX_SIGNS.get(operator, f"\\mathop{{\\text{{{operator}}}}}")
    return row(Math(f"{command}\\limits_{{{below}}}", tall=True), THIN)


def grid(rows: Sequence[Sequence[Math]], *, align: str = "c") -> Math:
    body = r" \\ ".join(" & ".join(f"{{{cell.unbroken}}}" for cell in cells) for cells in rows)
    return Math(f"\\begin{{array}}{{{align * max(map(len, rows))}}} {body} \\end{{array}}", True)
