"""The pieces of a formula. Each is built as LaTeX and as MathML at once, so the two agree."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...escaping import GREEK, LATEX_SIGNS, as_html, as_latex

_BREAK = "\n"


@dataclass(frozen=True)
class Math:
    latex: str
    mathml: str
    tall: bool = False
    """Whether brackets around it have to grow."""

    def html(self) -> str:
        """Browsers do not break a formula, so it is cut where a line may end."""
        pieces = self.mathml.split(_BREAK)
        return "<wbr>".join(f'<math displaystyle="true">{piece}</math>' for piece in pieces)

    @property
    def element(self) -> str:
        return f"<mrow>{self.mathml.replace(_BREAK, '')}</mrow>"


THIN = Math(r"\,", '<mspace width="0.17em"></mspace>')
GAP = Math(r"\;", '<mspace width="0.4em"></mspace>')
COMMA = Math(",", "<mo>,</mo>")
BREAK = Math(r"\allowbreak", _BREAK)


def row(*parts: Math) -> Math:
    latex, mathml = " ".join(part.latex for part in parts), "".join(part.mathml for part in parts)
    return Math(latex, mathml, any(part.tall for part in parts))


def joined(parts: Iterable[Math], separator: Math = COMMA) -> Math:
    return row(*[piece for part in parts for piece in (separator, part)][1:])


def sign(character: str) -> Math:
    """An operator between two operands. A line may break in front of it."""
    mathml = f'{_BREAK}<mo form="infix" stretchy="false">{as_html(character)}</mo>'
    return Math(LATEX_SIGNS.get(character, character), mathml)


def symbol(character: str) -> Math:
    """A sign that stands by itself, or in front of its operand."""
    mathml = f'<mi mathvariant="normal">{as_html(character)}</mi>'
    return Math(f"{{{LATEX_SIGNS.get(character, character)}}}", mathml)


def numeral(digits: str) -> Math:
    return Math(digits, f"<mn>{digits}</mn>")


def words(text: str, *, typed: bool = False) -> Math:
    if typed:
        return Math(
            f"\\texttt{{{as_latex(text)}}}", f'<mtext class="typed">{as_html(text)}</mtext>'
        )
    return Math(f"\\text{{{as_latex(text)}}}", f"<mtext>{as_html(text)}</mtext>")


def name(text: str) -> Math:
    """`theta` is θ, `c_1` and `c1` are c₁, and a longer name is upright."""
    parts = re.fullmatch(r"([^\W\d_]+)(?:_([^\W_]+)|(\d+))", text)
    if parts and len(GREEK.get(parts[1], parts[1])) == 1:
        if parts[2] == "star":
            return scripts(name(parts[1]), above=symbol("*"))
        return scripts(name(parts[1]), below=name(parts[2] or parts[3]))
    text = GREEK.get(text, text)
    if text.isascii() and text.isdigit():
        return numeral(text)
    if text in GREEK.values():
        return symbol(text) if text.isupper() else Math(LATEX_SIGNS[text], f"<mi>{text}</mi>")
    if text.isascii() and text.isalnum():
        return Math(text if len(text) == 1 else f"\\mathrm{{{text}}}", f"<mi>{text}</mi>")
    return words(text)


def fenced(inner: Math, left: str = "(", right: str = ")") -> Math:
    grow = (r"\left", r"\right") if inner.tall else ("", "")
    commands = {"{": r"\lbrace", "}": r"\rbrace", "[": r"\lbrack", "]": r"\rbrack", "": "."}
    commands |= {"|": r"\vert", **LATEX_SIGNS}
    opening, closing = (
        size + commands.get(end, end) for size, end in zip(grow, (left, right), strict=True)
    )
    stretchy = f'stretchy="{str(inner.tall).lower()}" lspace="0" rspace="0"'
    first, last = (f"<mo {stretchy}>{end}</mo>" if end else "" for end in (left, right))
    mathml = f"<mrow>{first}{inner.element}{last}</mrow>"
    return Math(f"{opening} {inner.latex} {closing}", mathml, inner.tall)


def scripts(base: Math, *, below: Math | None = None, above: Math | None = None) -> Math:
    given = [(mark, part) for mark, part in (("_", below), ("^", above)) if part]
    tag = "m" + "".join({"_": "sub", "^": "sup"}[mark] for mark, _ in given)
    latex = f"{{{base.latex}}}" + "".join(f"{mark}{{{part.latex}}}" for mark, part in given)
    inner = base.element + "".join(part.element for _, part in given)
    return Math(latex, f"<{tag}>{inner}</{tag}>", base.tall)


def fraction(top: Math, bottom: Math) -> Math:
    mathml = f"<mfrac>{top.element}{bottom.element}</mfrac>"
    return Math(f"\\frac{{{top.latex}}}{{{bottom.latex}}}", mathml, tall=True)


def root(inner: Math) -> Math:
    return Math(f"\\sqrt{{{inner.latex}}}", f"<msqrt>{inner.element}</msqrt>", inner.tall)


def under(operator: str, lines: Sequence[Math]) -> Math:
    """A large operator, such as ∑ or max, with lines of conditions below it."""
    stack = r" \\ ".join(line.latex for line in lines)
    below = f"\\substack{{{stack}}}" if len(lines) > 1 else stack
    command = LATEX_SIGNS.get(operator, f"\\operatorname*{{{operator}}}")
    mathml = f'<mo movablelimits="false" lspace="0" rspace="0">{operator}</mo>'
    for line in lines:
        mathml = f"<munder>{mathml}{line.element}</munder>"
    return row(Math(f"{command}_{{{below}}}", mathml, tall=True), THIN)


def grid(rows: Sequence[Sequence[Math]], *, align: str = "c") -> Math:
    body = r" \\ ".join(" & ".join(f"{{{cell.latex}}}" for cell in cells) for cells in rows)
    latex = f"\\begin{{array}}{{{align * max(map(len, rows))}}} {body} \\end{{array}}"
    lines = ("".join(f"<mtd>{cell.element}</mtd>" for cell in cells) for cells in rows)
    table = "".join(f"<mtr>{line}</mtr>" for line in lines)
    return Math(latex, f'<mtable class="{align}">{table}</mtable>', tall=True)
