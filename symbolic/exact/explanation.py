"""Why a statement fails at a point: the comparison that is false, and the values of its sides."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ..language.tree import Node, Statement
from . import reals
from .evaluator import Environment, Evaluator, at_point
from .failures import Undecided, Undefined
from .operations import equal
from .reals import Real
from .values import Assignment, Graph, number_text, value_text

_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_DIGITS = (12, 24, 60, 200, 1000)


def sides(statement: Statement, assignment: Assignment) -> list[tuple[str, str]]:
    """Parts of the conclusion as typed, each with its value."""
    evaluator, env = at_point(assignment, statement.actions)
    try:
        return list(dict.fromkeys(_reasons(evaluator, statement.says, env)))
    except Undefined, Undecided:
        return []


def _reasons(evaluator: Evaluator, node: Node, env: Environment) -> Iterator[tuple[str, str]]:
    """What makes a condition true, or false, as the case may be."""
    truth, args = evaluator.value(node, env), node.args
    parts: tuple[Node, ...] = ()
    if node.op in _COMPARISONS:
        values = _distinguished([evaluator.value(side, env) for side in args])
        for side, value in zip(args, values, strict=True):
            if side.text != value:
                yield side.text or "the other side", value
        parts = args if args[0].sort == "condition" else ()
    elif node.op in ("and", "or"):
        decisive = (part for part in args if evaluator.value(part, env) == truth)
        parts = args if truth == (node.op == "and") else (next(decisive),)
    elif node.op in ("not", "guard") or (node.op == "implies" and not truth):
        parts = args[-1:]
    elif node.op == "if":
        parts = (args[1] if evaluator.value(args[0], env) else args[2],)
    elif node.op in ("all", "any") and (found := evaluator.find(node, truth, env)) is not None:
        if truth == (node.op == "any"):
            for variable in node.bound:
                name = variable.text or variable.value.partition("#")[0]
                yield name, _text(found[variable.value], _DIGITS[0])
            yield from _reasons(evaluator, args[0], found)
        else:
            yield node.text, str(truth)
    elif node.text and node.op != "truth":
        yield node.text, str(truth)
    for part in parts:
        yield from _reasons(evaluator, part, env)


def _distinguished(values: list[Any]) -> list[str]:
    """The values, with enough digits to show a difference between them."""
    try:
        tied = equal(*values)
    except Undecided:
        tied = True
    for digits in () if tied else _DIGITS:
        texts = [_text(value, digits) for value in values]
        if texts[0] != texts[1]:
            return texts
    return [_text(value, _DIGITS[0]) for value in values]


def _simple_fraction(value: Real) -> Fraction | None:
    """The value, if it is one in disguise, as the sum of a graph's eigenvalues is."""
    with reals.precision(reals.PRECISIONS[1]):
        near = float(reals.ball(value))
    with suppress(Undecided):
        if abs(near) < 1e9 and not reals.sign(
            value - (guess := Fraction(near).limit_denominator(1000))
        ):
            return guess
    return None


def _text(value: Any, digits: int) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(_text(entry, digits) for entry in value)}]"
    if isinstance(value, Graph | frozenset):
        return value_text(value)
    if isinstance(value, Real) and (simple := _simple_fraction(value)) is not None:
        return str(simple)
    if isinstance(value, Real):
        for ball in reals.tightening(lambda: reals.ball(value)):
            if ball.rel_accuracy_bits() > 4 * digits:
                return f"≈ {ball.str(digits, radius=False)}"
    return number_text(value) if isinstance(value, int | Fraction) else str(value)
