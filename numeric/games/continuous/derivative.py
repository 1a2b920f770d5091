"""A payoff's derivative in the player's own action, as a sum of terms that read one action each."""

from typing import NamedTuple

from ..building.expression import ONE, PLAYER, ZERO, Expression, constant, make, variable

_ME = variable(PLAYER)


class NotQuadratic(Exception):
    """The derivative is not affine in the profile."""


class Monomial(NamedTuple):
    """The sum, over the clauses, of a coefficient times one player's action."""

    clauses: tuple[Expression, ...]
    coefficient: Expression
    player: Expression | None
    """None for a term without an action."""


def _plus(x: Expression, y: Expression) -> Expression:
    return y if x == ZERO else x if y == ZERO else make("add", x, y)


def _times(x: Expression, y: Expression) -> Expression:
    return ZERO if ZERO in (x, y) else y if x == ONE else x if y == ONE else make("mul", x, y)


def _kept_apart(clause: Expression) -> list[Expression]:
    """What this clause shows to be a player other than the one who is paid."""
    inner = clause.args[0]
    if inner.op == "nbrs" and inner.args == (_ME,):
        return [variable(clause.value[0])]
    return list(set(inner.args) - {_ME}) if inner.op == "ne" and _ME in inner.args else []


def derivative(part: Expression, others: frozenset[Expression] = frozenset()) -> Expression:
    def of(inner: Expression) -> Expression:
        return derivative(inner, others)

    if not part.reads_profile:
        return ZERO
    match part.op, part.args:
        case "action", (player,) if not player.reads_profile:
            same = make("if", make("eq", player, _ME), ONE, ZERO)
            return ONE if player == _ME else ZERO if player in others else same
        case "add", (left, right):
            return _plus(of(left), of(right))
        case "sub", (left, right):
            return _plus(of(left), _times(constant(-1), of(right)))
        case "neg", (inner,):
            return _times(constant(-1), of(inner))
        case "mul", (left, right):
            return _plus(_times(of(left), right), _times(left, of(right)))
        case "div", (top, bottom) if of(bottom) == ZERO:
            return _times(of(top), make("div", ONE, bottom))
        case "pow", (base, power) if power in (ONE, constant(2)):
            return of(base) if power == ONE else _times(_times(power, of(base)), base)
        case "if", (test, then, other) if of(test) == ZERO:
            branches = of(then), of(other)
            return ZERO if branches == (ZERO, ZERO) else make("if", test, *branches)
    clauses = [arg for arg in part.args if arg.op in ("for", "where")]
    others = others.union(*map(_kept_apart, clauses))
    inner = [of(arg) for arg in part.args]
    if part.op != "action" and all(each == ZERO for each in inner):
        return ZERO
    if part.op == "sum":
        return make("sum", inner[0], *clauses)
    raise NotQuadratic


def monomials(part: Expression) -> list[Monomial]:
    def scaled(inner: Expression, factor: Expression) -> list[Monomial]:
        return [m._replace(coefficient=_times(m.coefficient, factor)) for m in monomials(inner)]

    def within(inner: Expression, *clauses: Expression) -> list[Monomial]:
        return [m._replace(clauses=(*clauses, *m.clauses)) for m in monomials(inner)]

    if not part.reads_profile:
        return [] if part == ZERO else [Monomial((), part, None)]
    match part.op, part.args:
        case "action", (player,) if not player.reads_profile:
            return [Monomial((), ONE, player)]
        case "add", (left, right):
            return monomials(left) + monomials(right)
        case "sub", (left, right):
            return monomials(left) + scaled(right, constant(-1))
        case "neg", (inner,):
            return scaled(inner, constant(-1))
        case "mul", (left, right) if not (left.reads_profile and right.reads_profile):
            return scaled(left, right) if left.reads_profile else scaled(right, left)
        case "div", (top, bottom) if not bottom.reads_profile:
            return scaled(top, make("div", ONE, bottom))
        case "sum", (body, *clauses):
            return within(body, *clauses)
        case "if", (test, then, other) if not test.reads_profile:
            return within(then, make("where", test)) + within(
                other, make("where", make("not", test))
            )
    raise NotQuadratic
