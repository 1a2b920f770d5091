"""Looks at the terms of a claim's sums as they were typed, which the normal form has regrouped."""

from collections.abc import Iterator
from dataclasses import replace

from ....symbolic.language import build
from ....symbolic.language.tree import Node, Statement
from ....symbolic.normal_form.terms import ZERO, Poly, substitute
from ....symbolic.normal_form.translation import Translation, entry
from ...kernel.rules.sums import termwise
from ..branch import Move
from ..proposals import opening
from .single_sum import FIRST, gatherings

_SIGNS = {"le": (1,), "lt": (1,), "ge": (-1,), "gt": (-1,), "eq": (1, -1)}
_INDEX = build.variable("#term", "player")


@opening
def typed_terms(statement: Statement, translation: Translation) -> Iterator[Move]:
    says = statement.says
    if says.op not in _SIGNS or says.args[0].sort != "number":
        return
    left, right = (_term(side, translation) for side in says.args)
    summand = substitute(left - right, {translation.symbol(_INDEX): FIRST.value})
    whole = translation.value(says.args[0]) - translation.value(says.args[1])
    if summand and all(way.summand != summand for way in gatherings(whole)[:1]):
        yield from (
            Move(termwise, ((FIRST,), summand * sign), (), 1, True) for sign in _SIGNS[says.op]
        )


def _term(node: Node, translation: Translation) -> Poly:
    """What one player adds to the sums over the players of which a number is made up."""
    match node.op, node.args:
        case "add" | "sub", (left, right):
            return _term(left, translation) + _term(right, translation) * (
                1 if node.op == "add" else -1
            )
        case "neg", (inner,):
            return -_term(inner, translation)
        case "mul", (left, right):
            own, other = (left, right) if _term(left, translation) else (right, left)
            return _term(own, translation) * translation.value(other)
        case "div", (top, bottom):
            return _term(top, translation) * translation.value(
                replace(node, args=(build.number(1), bottom))
            )
        case "matmul", (left, right) if left.sort == right.sort == "vector":
            return entry(
                translation.value(left) * translation.value(right), translation.value(_INDEX)
            )
        case "sum", (body, first, *later) if [x.domain for x in first.args[1:]] == ["player"]:
            only = Node("where", first.sort, (build.condition("eq", first.args[1], _INDEX),))
            return translation.value(replace(node, args=(body, first, only, *later)))
    return ZERO
