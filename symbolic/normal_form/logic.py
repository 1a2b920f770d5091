"""Formulas, and their indicators as polynomials.

A formula is built from `positive` and `zero` with `not`, `and` and `all`. An operation on finitely
many cases is a polynomial in the indicators of those cases, so on a finite action set conditions
and functions of actions expand like everything else.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from .terms import (
    NONNEGATIVE,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    N,
    Poly,
    add,
    atom,
    bind,
    builds,
    built,
    opened,
    product,
    remembered,
    substitute,
    term,
    without,
)

MAX_CASES = 128
_MAX_SWITCHES = 5

TRUE = atom("and")
FALSE = atom("not", TRUE)


@builds("not")
def negation(formula: Atom) -> Atom:
    return formula.args[0] if formula.op == "not" else atom("not", formula)


@builds("and")
def conjunction(*formulas: Atom) -> Atom:
    parts = dict.fromkeys(p for f in formulas for p in (f.args if f.op == "and" else [f]))
    if FALSE in parts or any(part.op == "not" and part.args[0] in parts for part in parts):
        return FALSE
    return next(iter(parts)) if len(parts) == 1 else atom("and", *parts)


def disjunction(*formulas: Atom) -> Atom:
    return negation(conjunction(*map(negation, formulas)))


def implication(premise: Atom, conclusion: Atom) -> Atom:
    return disjunction(negation(premise), conclusion)


def branching(condition: Atom, then: Atom, otherwise: Atom) -> Atom:
    return conjunction(implication(condition, then), disjunction(condition, otherwise))


def equivalence(left: Atom, right: Atom) -> Atom:
    return TRUE if left is right else branching(left, right, negation(right))


def conjuncts(formula: Atom) -> tuple[Atom, ...]:
    return formula.args if formula.op == "and" else (formula,)


def disjuncts(formula: Atom) -> list[Atom]:
    return [negation(part) for part in conjuncts(negation(formula))]


def clauses(formula: Atom) -> Iterator[Atom]:
    """Formulas that together say the same: `p or (q and r)` is `p or q` and `p or r`."""
    for part in conjuncts(formula):
        options = disjuncts(part)
        joint = [option for option in options if option.op == "and"]
        if len(joint) != 1 or part is TRUE:
            yield part
            continue
        for piece in joint[0].args:
            yield from clauses(disjunction(*(piece if x is joint[0] else x for x in options)))


@builds("all")
def for_all(variables: Sequence[Atom], body: Atom) -> Atom:
    # No domain is empty, so a variable that does not occur can go.
    if body.op == "all":
        inner, body = opened(body, *variables)
        variables = [*variables, *inner]
    used = [variable for variable in variables if variable in body.inside]
    return bind("all", used, body) if used else body


def exists(variables: Sequence[Atom], body: Atom) -> Atom:
    return negation(for_all(variables, negation(body)))


@builds("positive")
@remembered
def positive(poly: Poly) -> Atom:
    if poly.sign == POSITIVE or (-poly).sign >= NONNEGATIVE:
        return TRUE if poly.sign == POSITIVE else FALSE
    poly *= 1 / poly.content
    if len(poly.atoms) <= _MAX_SWITCHES and all(factor.boolean for factor in poly.atoms):
        values = [case for _, [case] in cases([poly])]
        if all(v.is_constant for v in values) and len({v.constant_term > 0 for v in values}) == 1:
            return positive(values[0])
    if poly.size:
        return negation(zero(poly))
    if len(poly.terms) == 2 and any(a.size and a.size - a.value == poly for a in poly.atoms):
        return TRUE
    if poly.whole and poly.constant_term > 0:
        return negation(positive(1 - poly))
    return atom("positive", poly)


def nonnegative(poly: Poly) -> Atom:
    return negation(positive(-poly))


@builds("zero")
@remembered
def zero(poly: Poly) -> Atom:
    for signed in (poly, -poly):
        if signed.sign >= NONNEGATIVE and not (signed * (1 / signed.content)).size:
            return negation(positive(signed))
    return atom("zero", poly * ((1 if poly.items[-1][1] > 0 else -1) / poly.content))


def nonzero(poly: Poly) -> Atom:
    return negation(zero(poly))


def within(index: Poly, size: Poly = N) -> Atom:
    """That an integer is one of 0 to size - 1, for a size that is at least 1."""
    if all(x.size == size or x in (ZERO, size - 1) for _, [x] in cases([index])):
        return TRUE
    return conjunction(nonnegative(index), positive(size - index))


def _assigned(poly: Poly, switch: Atom, value: bool) -> Poly:
    """The polynomial where an indicator has a known value."""
    if not value:
        return Poly({m: c for m, c in poly.terms.items() if (switch, 1) not in m})
    rivals = [a for a in poly.atoms if a.op == "plays" and a.args == switch.args and a != switch]
    for rival in rivals if switch.op == "plays" else ():
        poly = _assigned(poly, rival, False)
    return add(term(without(monomial, switch)) * c for monomial, c in poly.terms.items())


Case = tuple[tuple[Poly, ...], Sequence[Poly]]


def _cases(polys: Sequence[Poly], path: tuple[Poly, ...]) -> Iterator[Case]:
    switches = [a for poly in polys for a in poly.atoms if a.boolean]
    if not switches:
        yield path, polys
        return
    # Whether two players are one is asked first, as the answer removes other indicators.
    switch = next((a for a in switches if a.merges), switches[0])
    merged = dict([switch.merges] if switch.merges else [])
    where_true = [substitute(_assigned(poly, switch, True), merged) for poly in polys]
    yield from _cases(where_true, (*path, switch.value))
    yield from _cases([_assigned(poly, switch, False) for poly in polys], (*path, 1 - switch.value))


def cases(polys: Sequence[Poly], limit: int = MAX_CASES) -> list[Case]:
    """The polynomials for each value of their indicators, with the factors that select the case.
    Past the limit there is one case, in which the indicators stay."""
    if len({a for poly in polys for a in poly.atoms if a.boolean}) <= limit:
        found = list(islice(_cases(polys, ()), limit + 1))
        if len(found) <= limit:
            return found
    return [((), polys)]


def by_cases(operation: Callable[..., Poly], *args: Poly) -> Poly:
    """An operation's value, with the indicators in its arguments brought outside."""
    return add(product([*path, operation(*values)]) for path, values in cases(args))


@builds("holds")
@remembered
def indicator(formula: Atom) -> Poly:
    """1 where the formula holds, and 0 elsewhere."""
    if formula.op == "not":
        return ONE - indicator(formula.args[0])
    if formula.op == "and":
        return product(map(indicator, formula.args))
    if formula.op in ("positive", "zero"):
        relation = positive if formula.op == "positive" else zero
        return by_cases(lambda poly: _plain_indicator(relation(poly)), formula.args[0])
    if formula.op == "all" and all(variable.is_index for variable in formula.bound):
        variables, body = opened(formula)
        return ONE - indicator(positive(built("sum", variables, ONE - indicator(body))))
    return _plain_indicator(formula)


def _plain_indicator(formula: Atom) -> Poly:
    if formula.op == "not":
        return ONE - _plain_indicator(formula.args[0])
    return ONE if formula is TRUE else atom("holds", formula).value


def same(left: Poly, right: Poly) -> Poly:
    return indicator(zero(left - right))


def choice(condition: Atom, then: Poly, otherwise: Poly) -> Poly:
    return otherwise + indicator(condition) * (then - otherwise)


def greatest(left: Poly, right: Poly) -> Poly:
    # One comparison serves max(x, y) and max(y, x), so that they get one form.
    if (left - right) and (left - right).items[-1][1] < 0:
        left, right = right, left
    return choice(positive(left - right), left, right)
