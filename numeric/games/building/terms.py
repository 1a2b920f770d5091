"""A payoff as a sum of terms that each read as few players as they can.

Products are multiplied out over sums, so `a[i] * (sum(a[j] for j in nbrs(G, i)) - c)` has one term
for each neighbour and one for the player alone. A loop over all players becomes a loop over
neighbours wherever the term is 0 without an edge, which keeps matrix notation sparse.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from .expression import ONE, PLAYER, ZERO, Expression, constant, make, variable
from .scalars import COMPARISONS

_MAX_PRODUCTS = 64
_PARTIAL = {"div", "mod", "pow", "log", "sqrt", "player", "apply", "opaque", "max", "min"}
_LINKS = {"adj", "weight", "eq", "ne"}


@dataclass(frozen=True)
class Term:
    """The sum of `body` over the clauses, which do not read the profile."""

    clauses: tuple[Expression, ...]
    body: Expression


def terms(payoff: Expression) -> list[Term]:
    return [Term(sparse(term.body, term.clauses, ZERO), term.body) for term in _split(payoff)]


def _worth_splitting(part: Expression) -> bool:
    if part.has_load or len(set(part.actions()) - {make("action", variable(PLAYER))}) > 1:
        return True
    # An entry of a matrix, whose summands may each be sparse.
    return len(part.free) > 1 and bool(part.ops & {"adj", "weight"})


def _split(part: Expression) -> list[Term]:
    if not _worth_splitting(part):
        return [] if part == ZERO else [Term((), part)]
    match part.op, part.args:
        case "add", (left, right):
            return _split(left) + _split(right)
        case "sub", (left, right):
            return _split(left) + _split(make("neg", right))
        case "neg", (inner,):
            return [Term(term.clauses, make("neg", term.body)) for term in _split(inner)]
        case "sum", (body, *clauses):
            return [Term((*clauses, *term.clauses), term.body) for term in _split(body)]
        case "div", (top, bottom) if not bottom.has_load:
            parts = [Term(t.clauses, make("div", t.body, bottom)) for t in _split(top)]
            return [*parts, Term((), make("div", ZERO, bottom))] if _loops(parts) else parts
        case "mul", (left, right) if not (left.has_load and right.has_load):
            lefts, rights = _split(left), _split(right)
            if len(lefts) * len(rights) <= _MAX_PRODUCTS:
                return [*_products(lefts, rights), *_checks(lefts, rights), *_checks(rights, lefts)]
        case "if", (test, then, other) if not test.reads_profile:
            cases = (make("where", test), then), (make("where", make("not", test)), other)
            return [Term((case, *t.clauses), t.body) for case, body in cases for t in _split(body)]
        case "if", (test, then, other) if not test.has_load:
            return [
                *(Term(t.clauses, make("if", test, t.body, ZERO)) for t in _split(then)),
                *(Term(t.clauses, make("if", test, ZERO, t.body)) for t in _split(other)),
            ]
    return [Term((), part)]


def _loops(parts: list[Term]) -> bool:
    return all(term.clauses for term in parts)


def _products(lefts: list[Term], rights: list[Term]) -> list[Term]:
    return [Term(x.clauses + y.clauses, make("mul", x.body, y.body)) for x in lefts for y in rights]


def _checks(factor: list[Term], other: list[Term]) -> list[Term]:
    """Terms worth 0, so that an undefined factor is noticed even beside an empty sum."""
    partial = [term for term in factor if term.body.ops & _PARTIAL and not term.clauses]
    return _products(partial, [Term((), ZERO)]) if _loops(other) else []


def sparse(
    body: Expression, clauses: tuple[Expression, ...], neutral: Expression
) -> tuple[Expression, ...]:
    """The clauses, with loops over all players cut down to those for whom the body matters."""
    tests = [clause.args[0] for clause in clauses if clause.op == "where"]
    pending, placed, whole = list(clauses), [], make("and", body, *tests)
    while pending:
        unbound = {name for clause in pending if clause.op == "for" for name in clause.value}
        loops = [clause for clause in pending if clause.args[0].op == "players"]
        narrowed = (
            (loop, make("for", values, value=loop.value))
            for loop in (loops if pending[0] in loops else ())
            for values, absent in _links(whole, loop.value[0], whole.free - unbound)
            if _folded(body, absent) == neutral
            or any(_folded(test, absent) == constant(False) for test in tests)
        )
        old, new = next(narrowed, (pending[0], pending[0]))
        pending.remove(old)
        placed.append(new)
    return tuple(placed)


def _links(
    part: Expression, name: str, known: frozenset[str]
) -> Iterator[tuple[Expression, dict[Expression, Expression]]]:
    """Narrower ranges for a variable, each with what is known of the players outside it."""
    for arg in part.args:
        yield from _links(arg, name, known)
    if part.op not in _LINKS or variable(name) not in part.args:
        return
    outward = part.args[1] == variable(name)
    anchor = part.args[0 if outward else 1]
    # Any other anchor might be undefined where a condition now guards it.
    if anchor.op != "var" or anchor.value not in known:
        return
    if part.op in ("eq", "ne"):
        yield make("only", anchor), {part: constant(part.op == "ne")}
    else:
        absent = {make(op, *part.args): ZERO for op in ("adj", "weight")}
        values = make("nbrs" if outward else "sources", anchor)
        yield values, absent
        ends = part.args, part.args[::-1]
        apart = {make(op, *pair): constant(op == "ne") for op in ("eq", "ne") for pair in ends}
        yield make(values.op, anchor, value="and itself"), absent | apart


def _folded(part: Expression, known: dict[Expression, Expression]) -> Expression:
    """The expression, as a constant if what is known makes it one."""
    if part in known:
        return known[part]
    args = [_folded(arg, known) for arg in part.args]
    match part.op, args:
        case "mul", _ if ZERO in args:
            return ZERO
        case (("div" | "neg" | "abs" | "sum"), [first, *_]) if first == ZERO:
            return ZERO
        case (("add" | "sub"), _) if args == [ZERO, ZERO]:
            return ZERO
        case "if", [test, then, other] if test.op == "truth" or then == other:
            return then if test.value else other
        case "not", [test] if test.op == "truth":
            return constant(not test.value)
        case (("and" | "or"), _) if constant(part.op == "or") in args:
            return constant(part.op == "or")
        case (("and" | "or"), _) if set(args) == {constant(part.op == "and")}:
            return args[0]
        case op, [left, right] if op in COMPARISONS and {left, right} <= {ZERO, ONE}:
            return constant(COMPARISONS[op](left.value, right.value))
    return part
