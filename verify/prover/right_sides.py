"""Corrected right sides for a false identity."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from ...symbolic.exact.evaluator import outcome
from ...symbolic.exact.values import Assignment
from ...symbolic.language import build
from ...symbolic.language.syntax import parse
from ...symbolic.language.tree import Node, Statement
from ...symbolic.normal_form.logic import conjunction, conjuncts
from ...symbolic.normal_form.patterns import is_pattern
from ...symbolic.normal_form.terms import Poly
from ...symbolic.normal_form.text import signed_sum
from ...symbolic.normal_form.translation import Translation
from ..findings import Correction
from ..prose.readable import ReadableWriter

_MAX_LENGTH = 600
_WORD = re.compile(r"\w+")
_WITH_A_FACTOR = re.compile(r"(\d+) *\* *((?!.*(?:%|//))[\w(].*)")
_PLAIN = ("var", "N", "number", "at", "mul", "div", "pow", "neg", "apply", "adj", "deg", "size")


class _Term(NamedTuple):
    """One term of a side, as it was typed."""

    scale: Fraction
    node: Node

    def __str__(self) -> str:
        if self.node.op == "number":
            return str(self.scale * self.node.value)
        size, text = abs(self.scale), operand(self.node.text, ast.Add, ast.Sub, ast.USub, ast.Mod)
        if size != 1 and (typed := _WITH_A_FACTOR.fullmatch(text)):
            size, text = size * int(typed[1]), typed[2]
        text = text if size.numerator == 1 else f"{size.numerator} * {text}"
        return "-" * (self.scale < 0) + text + f"/{size.denominator}" * (size.denominator > 1)


def right_sides(
    statement: Statement, point: Assignment, taken: Collection[str]
) -> Iterator[Correction]:
    says = statement.says
    if says.op != "eq" or says.args[0].sort not in ("number", "vector", "matrix"):
        return
    if not (says.text and isinstance(parse(says.text).tree, ast.Compare)):
        return
    if all(side.text for side in says.args):
        typed = operand(says.args[0].text)
        for text, residual in [*_from_residual(statement, taken)] or _off_by_one(statement, point):
            if len(text) <= _MAX_LENGTH:
                yield Correction(says=f"{typed} == {text}", residual=residual)


def _from_residual(
    statement: Statement, taken: Collection[str]
) -> Iterator[tuple[str, str | None]]:
    translation = Translation(statement.actions, statement.indices)
    facts = conjuncts(conjunction(*map(translation.formula, statement.given)))
    writer = ReadableWriter({*statement.variables, *taken}, facts)

    def value(node: Node) -> Poly:
        return writer.simplified(translation.value(node))

    typed, claimed = statement.says.args
    left, gap = value(typed), value(typed) - value(claimed)
    if not gap or not _is_closed(gap):
        return
    whole, residual = (writer.array(poly, typed.sort) for poly in (left, gap))
    for terms in ([*_terms(claimed, Fraction(1))], [_Term(Fraction(1), claimed)]):
        for wrong in terms:
            if change := _ratio(gap, value(wrong.node)):
                right = wrong._replace(scale=wrong.scale + change)
                fixed = (right if term is wrong else term for term in terms)
                if texts := [str(term) for term in fixed if term.scale]:
                    yield signed_sum(texts), residual
                    return
    options = [] if _restates(typed, left, whole) else [whole]
    if len(gap.terms) < len(left.terms):  # Most of the right side is right.
        options.append(f"{operand(claimed.text)} + {residual}".replace(" + -", " - "))
    yield from ((text, residual) for text in sorted(dict.fromkeys(options), key=len))


def _terms(node: Node, scale: Fraction) -> Iterator[_Term]:
    # The parts of a definition were typed in another scope.
    typed_here = isinstance(parse(node.text).tree, ast.BinOp) and all(x.text for x in node.args)
    match node.op, node.args if typed_here else ():
        case "add" | "sub", (left, right):
            yield from _terms(left, scale)
            yield from _terms(right, scale if node.op == "add" else -scale)
        case "mul", (Node(op="number") as factor, rest):
            yield _Term(scale * factor.value, rest)
        case "div", (rest, Node(op="number") as divisor) if divisor.value:
            yield _Term(scale / divisor.value, rest)
        case _:
            yield _Term(scale, node)


def _ratio(poly: Poly, unit: Poly) -> Fraction | None:
    size = poly.content / unit.content
    return next((ratio for ratio in (size, -size) if poly == unit * ratio), None)


def _off_by_one(statement: Statement, point: Assignment) -> Iterator[tuple[str, str | None]]:
    """Where only the assumptions settle a value, N is often put for N + 1 or for N - 1."""
    typed, claimed = statement.says.args

    def shifted(node: Node, step: int) -> Node:
        if node.op == "N":
            return build.arithmetic("add", "number", node, build.number(step))
        return replace(node, args=tuple(shifted(arg, step) for arg in node.args))

    if not statement.given or claimed.op not in ("div", "mul") or claimed.sort != "number":
        return
    for step, text in ((1, "(N + 1)"), (-1, "(N - 1)")):
        says = replace(statement.says, args=(typed, shifted(claimed, step)))
        moved = re.sub(r"\bN\b", text, claimed.text)
        if moved != claimed.text and outcome(replace(statement, says=says), point) == "holds":
            yield moved, None


def _is_closed(poly: Poly) -> bool:
    """Whether a polynomial is a formula that a paper could print, and not a list of cases."""
    return not any(
        (part.op == "holds" and not part.merges)
        or (part.op == "sum" and not is_pattern(part))
        or part.op in ("max", "root", "array", "floor")
        for part in poly.inside
    )


def _restates(side: Node, value: Poly, text: str) -> bool:
    """Whether a side's normal form only says it again, which would correct nothing."""
    if sorted(_WORD.findall(text)) == sorted(_WORD.findall(side.text)):
        return True
    if len(value.terms) != 1:
        return False
    return text.startswith("sum(") or all(node.op in _PLAIN for node in side.walk())


def operand(text: str, *looser: type[ast.AST]) -> str:
    """Typed text on one line, in brackets if it is an `if` or has one of some operators on top."""
    tree = parse(text).tree
    top = tree.op if isinstance(tree, ast.BinOp | ast.UnaryOp) else tree
    return f"({text})" if isinstance(top, (ast.IfExp, *looser)) else text
