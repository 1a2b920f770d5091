"""Users' text as text, in each format that a report is written in."""

import html
import re
import unicodedata

from .terminal import printable

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau"
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK: dict[str, str] = dict(
    zip(
        f"{_SMALL} upsilon phi chi psi omega {_CAPITAL}".split(),
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ",
        strict=True,
    )
)
"""The letters that LaTeX has a command for, by the command's name."""

_COMMANDS = r"""
    ≤ \le  ≥ \ge  ≠ \ne  ≈ \approx  ≡ \equiv  ∼ \sim  ∝ \propto  ∈ \in  ∉ \notin  ⊆ \subseteq
    ⊇ \supseteq  ⊊ \subsetneq  ⊋ \supsetneq  ∪ \cup  ∩ \cap  ∖ \setminus  ∅ \emptyset
    ∑ \sum  ∏ \prod  ∂ \partial  ∞ \infty  √ \surd  ⊤ \top  … \ldots  ⌊ \lfloor  ⌋ \rfloor
    ∀ \forall  ∃ \exists  ∧ \land  ∨ \lor  ¬ \lnot  → \to  ↦ \mapsto
    ⇒ \Rightarrow  ⇔ \Leftrightarrow  ⇎ \nLeftrightarrow
    ⋅ \cdot  · \cdot  × \times  ± \pm  ÷ \div  − -  ′ '  ᵀ ^\top  ⁻ ^-  ϕ \phi  ϵ \epsilon  µ \mu
    ς \varsigma  ϑ \vartheta  ϱ \varrho  ℓ \ell
    ℝ \mathbb{R}  ℤ \mathbb{Z}  𝒜 \mathcal{A}  𝒩 \mathcal{N}
    𝟏 \mathbf{1}  𝟎 \mathbf{0}  𝐞 \mathbf{e}  𝐈 \mathbf{I}
""".split()  # noqa: SIM905
LATEX_SIGNS: dict[str, str] = dict(zip(_COMMANDS[::2], _COMMANDS[1::2], strict=True))
LATEX_SIGNS |= {letter: f"\\{name}" for name, letter in GREEK.items()}
LATEX_SIGNS |= {raised: f"^{digit}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
LATEX_SIGNS |= {lowered: f"_{digit}" for digit, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")}

_LATEX_TEXT = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"},
    **{"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "§": r"\S{}"},
    '"': r"\textquotedbl{}",
}
_NOT_IN_T1 = "ĦħĸĿŀŉŦŧſ"
FOREIGN = re.compile(r"\\foreign\{(.)\}\{\w+\}")
_LOOKS_LATIN = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo")
_ACCENTS = {
    "\u0300": r"\`{%s}",
    "\u0301": r"\'{%s}",
    "\u0302": r"\^{%s}",
    "\u0303": r"\~{%s}",
    "\u0304": r"\={%s}",
    "\u0306": r"\u{%s}",
    "\u0307": r"\.{%s}",
    "\u0308": r"\"{%s}",
    "\u0309": r"{\setbox2\hbox{%s}\ooalign{\hfil\raise1.1\ht2\hbox{\tiny?}\hfil\cr\copy2\cr}}",
    "\u030a": r"\r{%s}",
    "\u030c": r"\v{%s}",
    "\u031b": r"%s\kern-.12em{}'",
    "\u0323": r"\d{%s}",
    "\u0326": r"\textcommabelow{%s}",
    "\u0327": r"\c{%s}",
    "\u0328": r"\k{%s}",
    "\u0331": r"\b{%s}",
}
_GREEK_ACCENTS = {"\u0301": r"\ensuremath{\acute{%s}}", "\u0308": r"\ensuremath{\ddot{%s}}"}


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", printable(re.sub(r"\s+", " ", text)))


def as_html(text: str) -> str:
    return html.escape(_plain(text))


def as_markdown(text: str) -> str:
    text = html.escape(_plain(text), quote=False)
    # Also what starts a list or a heading, and what GitHub would turn into a link.
    return re.sub(
        r"[\\`*_\[\]#|~$@]|^[-+=]|(?<=\d)[.)](?= |$)|:(?=//)|(?<=www)\.", r"\\\g<0>", text
    )


def as_code(text: str) -> str:
    """A span of code in Markdown, inside more backquotes than it holds in a row."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * (len(fence) > 1)
    return f"{fence}{padding}{_plain(text).strip()}{padding}{fence}"


def as_latex(text: str) -> str:
    """pdfLaTeX has Latin letters and mathematical signs. For the rest, see `\\foreign`."""

    def escaped(letter: str) -> str:
        if letter in _LATEX_TEXT:
            return _LATEX_TEXT[letter]
        if letter in LATEX_SIGNS:
            return f"\\ensuremath{{{{}}{LATEX_SIGNS[letter]}}}"
        if letter.isascii() or ("À" <= letter <= "ž" and letter not in _NOT_IN_T1):
            return letter
        return f"\\foreign{{{letter}}}{{{ord(letter):04X}}}"

    return "".join(map(escaped, _plain(text)))


def with_accents_built(latex: str) -> str:
    """A finished document, with each `\\foreign` letter built from its accents, if it can be."""

    def built(foreign: re.Match[str]) -> str:
        base, *marks = unicodedata.normalize("NFD", foreign[1]).translate(_LOOKS_LATIN)
        text, accents = as_latex(base), _GREEK_ACCENTS if base in LATEX_SIGNS else _ACCENTS
        if FOREIGN.match(text) or not accents.keys() >= set(marks):
            return foreign[0]
        # TeX can put an accent only over a single sign, so marks below or beside it come last.
        for mark in sorted(marks, key=lambda mark: unicodedata.combining(mark) < 230):
            text = accents[mark] % text
        return text

    return FOREIGN.sub(built, latex)
