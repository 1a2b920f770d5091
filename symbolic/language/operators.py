"""The trees of the signs, such as `+`, `@` and `<=`, by the sorts of their operands."""

from ...errors import InputError
from . import build, syntax
from .scope import Scope, require
from .signatures import NUMERIC
from .tree import Call, Node
from .vocabulary import derived

RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_ARRAYS = ("vector", "matrix")


def binary(scope: Scope, sign: str, left: Node, right: Node) -> Node:
    if sign in ("|", "&") or (sign == "-" and left.sort == "set"):
        return derived(scope, sign, [left, right])
    return arithmetic(sign, left, right)


def arithmetic(sign: str, left: Node, right: Node) -> Node:
    where = f"`{sign}`"
    if sign == "@":
        sorts = [require(side, _ARRAYS, where).sort for side in (left, right)]
        return Node("matmul", NUMERIC[sorts.count("matrix")], (left, right))
    require(left, NUMERIC, where)
    if sign in ("+", "-"):
        require(right, (left.sort,), f"{where} after a {left.sort}")
        return build.arithmetic("add" if sign == "+" else "sub", left.sort, left, right)
    if sign == "*":
        require(right, NUMERIC, where)
        if "number" not in (left.sort, right.sort):
            raise InputError("`*` needs a number on one side. Write `@` for a matrix product.")
        scalar, other = (left, right) if left.sort == "number" else (right, left)
        return build.arithmetic("mul", other.sort, scalar, other)
    require(right, ("number",), f"the right side of {where}")
    if sign == "/":
        return build.arithmetic("div", left.sort, left, right)
    if sign == "**" and left.sort == "matrix":
        if right.op == "number" and right.value < 0:
            inverse = Node("inv", "matrix", (left,))
            return (
                inverse
                if right.value == -1
                else arithmetic(sign, inverse, build.number(-right.value))
            )
        return Node("matrix_power", "matrix", (left, build.whole(right)))
    require(left, ("number",), where)
    if sign == "//":
        return arithmetic("/", arithmetic("-", left, arithmetic("%", left, right)), right)
    return build.arithmetic("pow" if sign == "**" else "mod", "number", left, right)


def comparison(scope: Scope, op: str, left: Node, right: Node) -> Node:
    sorts = {left.sort, right.sort}
    if "number" in sorts and not sorts.isdisjoint(_ARRAYS):
        return _entry_by_entry(scope, op, left, right)
    require(right, (left.sort,), f"a comparison with a {left.sort}")
    if op in ("eq", "ne") or left.sort == "number":
        return build.condition(op, left, right)
    if left.sort in _ARRAYS:
        return _entry_by_entry(scope, op, left, right)
    if left.sort == "condition":
        require(left, ("number",), "an inequality")
    inside = derived(scope, "<=", [left, right] if op in ("lt", "le") else [right, left])
    if op in ("le", "ge"):
        return inside
    return build.condition("and", inside, build.condition("ne", left, right))


def _entry_by_entry(scope: Scope, op: str, left: Node, right: Node) -> Node:
    if op == "ne":
        return build.condition("not", _entry_by_entry(scope, "eq", left, right))
    letters = "kl" if "matrix" in (left.sort, right.sort) else "k"
    names = [scope.unclaimed(letter) for letter in letters]
    indices = [scope.fresh(name, "player") for name in names]

    def entry(side: Node) -> Node:
        if side.sort == "number":
            return side
        text = f"{syntax.bracketed(side.text)}[{', '.join(names)}]"
        return build.entry(side, *indices).named(text)

    clauses = (build.each(build.PLAYERS, index) for index in indices)
    every = build.condition("all", build.condition(op, entry(left), entry(right)), *clauses)
    return every.named("", Call(RELATIONS[op], (left, right), built_in=True))
