"""From the text of an expression to Python's syntax tree, which is never executed.

Signs pasted from a paper are rewritten first, and every place is mapped back to what was typed.
"""

import ast
import re
import unicodedata
import warnings
from dataclasses import dataclass
from functools import lru_cache

from ...errors import InputError, TooLargeError
from .limits import MAX_DEPTH, MAX_EXPRESSION_CHARACTERS

TOO_DEEP = f"this is nested more than {MAX_DEPTH} levels deep, which is the limit."

_LAMBDA = "ǁlambda"
_SPELLINGS = {
    **dict.fromkeys("≤⩽≦", "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys("−–‐‑", "-"),
    **dict.fromkeys("×·⋅∗", "*"),
    **{"≠": "!=", "÷": "/", "^": "**", "∞": " inf ", "∈": " in ", "∉": " not in "},
    **{"∧": " and ", "∨": " or ", "¬": " not ", "lambda": _LAMBDA},
    **{"∪": "|", "∩": "&", "∖": "-", "⊆": "<=", "⊇": ">=", "⊊": "<", "⊋": ">", "∅": "{}"},
}
_HINTS = {
    "=": "a single `=` does not compare. Write `==`.",
    "=<": "write `<=`.",
    "=>": "write `>=` to compare, or `implies(p, q)` for an implication.",
    "!": "write `not p` for a negation, and `!=` for a difference.",
    "√": "write `sqrt(x)`.",
    **dict.fromkeys(["->", "==>", "→", "⇒", "⟹"], "write an implication as `implies(p, q)`."),
    **dict.fromkeys(["<=>", "<->", "⇔", "⟺"], "write an equivalence as `(p) == (q)`."),
    "&&": "write `and`.",
    "||": "write `or` between conditions, and `sqrt(v @ v)` for a norm.",
    **dict.fromkeys("⊂⊃", "write `S <= T` for a subset, and `S < T` for a proper one."),
    **dict.fromkeys(
        "∑∏∀∃", "write `sum`, `prod`, `all` or `any`, as `sum(a[i] for i in players)`."
    ),
    "\\": "this is not LaTeX. Write `theta` for \\theta, and `x / y` for \\frac{x}{y}.",
}
_TOKEN = re.compile(
    r"""(?P<string>["“”][^"“”\n]*["“”]|'[^'\n]*')
      | (?P<blank>\#[^\n]*|\\\n|[\s\u200b\ufeff])
      | (?P<power>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)
      | [^\W⁰¹²³⁴⁵⁶⁷⁸⁹]+ | <=> | <-> | ==> | [<>=!]= | =[<>] | -> | && | \|\| | .""",
    re.VERBOSE | re.DOTALL,
)


def canonical(name: str) -> str:
    """A name as Python's parser reads it: ϕ and φ are one letter."""
    return unicodedata.normalize("NFKC", name)


def bracketed(text: str) -> str:
    """The text in brackets, unless it is a name or a call, so that it can stand as an operand."""
    outline = text
    while (shorter := re.sub(r"\([^()]*\)|\[[^][]*\]|\{[^{}]*\}", "", outline)) != outline:
        outline = shorter
    return text if re.fullmatch(r"[\w.]*", outline) else f"({text})"


def located(text: str, position: int, problem: str, *, too_large: bool = False) -> InputError:
    """An error that shows the line of the expression, with a caret under the place."""
    start = text.rfind("\n", 0, position) + 1
    line, column = text[start:].partition("\n")[0].replace("\t", " "), position - start
    place = f"column {column + 1}"
    if "\n" in text.strip():
        place += f" of its line {text.count(chr(10), 0, start) + 1}"
    hidden = max(0, column - 60)
    shown = f"    {line[hidden : hidden + 110]}\n    {' ' * (column - hidden)}^"
    return (TooLargeError if too_large else InputError)(f"{place}: {problem}\n{shown}")


@dataclass(frozen=True)
class Source:
    """An expression as typed, and its syntax tree."""

    text: str
    tree: ast.expr
    code: bytes
    """What Python parsed."""
    origins: tuple[int, ...]
    """For each byte of `code`, its position in `text`."""

    def digits(self, number: ast.Constant) -> str:
        """A number's digits, which Python's own float has rounded."""
        return self.code[number.col_offset : number.end_col_offset].decode()

    def segment(self, node: ast.expr) -> str:
        """What was typed for this node, on one line."""
        end = self.origins[node.end_col_offset or -1]
        return " ".join(self.text[self.origins[node.col_offset] : end].split())

    def is_called(self, name: ast.expr) -> bool:
        return any(isinstance(n, ast.Call) and n.func is name for n in ast.walk(self.tree))

    def error(self, node: ast.expr, problem: str, *, too_large: bool = False) -> InputError:
        return located(self.text, self.origins[node.col_offset], problem, too_large=too_large)


def _respelled(token: re.Match[str]) -> str:
    typed = token[0]
    if token.lastgroup == "string":
        return repr(typed[1:-1])  # A backslash is an ordinary character of graph6.
    if token.lastgroup == "blank":
        return " "
    if token.lastgroup == "power":
        return f"**({canonical(typed).replace('−', '-')})"
    if typed in _HINTS:
        raise located(token.string, token.start(), _HINTS[typed])
    if not typed.isprintable():
        raise located(token.string, token.start(), f"remove the character {typed!a}.")
    return _SPELLINGS.get(typed, typed)


def _advice(error: SyntaxError) -> str:
    if re.search(r"(^|[-+*/(<>=,]|\band|\bor|\bnot)\s*\|", error.text or ""):
        return "write `abs(x)` for |x|, and `len(S)` for the size of a set."
    if re.search(r"_\{", error.text or ""):
        return "this is not LaTeX. Write `a[i]` for an entry, and `M[i, j]` in a matrix."
    if "invalid decimal literal" in error.msg or "forgot a comma" in error.msg:
        return "an operator or a comma is missing. Write a product as `2 * x`."
    if error.msg == "invalid syntax":
        return "this is not an expression here. Look for a missing operand, operator or bracket."
    return f"{error.msg}."


@lru_cache(maxsize=1024)
def parse(text: str) -> Source:
    if len(text) > MAX_EXPRESSION_CHARACTERS:
        limit = f"an expression has at most {MAX_EXPRESSION_CHARACTERS:,} characters."
        raise located(text, 0, limit, too_large=True)
    code, origins = "", []
    for token in _TOKEN.finditer(text):
        piece = _respelled(token) if code else _respelled(token).lstrip()
        code += piece
        origins += [token.start()] * len(piece.encode())
    origins.append(len(text))
    if not code:
        raise located(text, 0, "the expression is empty.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code, mode="eval").body
    except SyntaxError as error:
        before = code[: error.offset - 1] if error.offset else code
        raise located(text, origins[len(before.encode())], _advice(error)) from None
    except RecursionError, MemoryError:
        raise located(text, 0, TOO_DEEP, too_large=True) from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id == _LAMBDA:
            node.id = "lambda"
    return Source(text, tree, code.encode(), tuple(origins))
