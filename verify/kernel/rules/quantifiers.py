"""Instances, witnesses and maximisers."""

from ....symbolic.normal_form.functions import at, is_integer, reads_only_players
from ....symbolic.normal_form.logic import (
    TRUE,
    conjunction,
    conjuncts,
    disjunction,
    exists,
    for_all,
    implication,
    indicator,
    negation,
    nonnegative,
    positive,
    same,
    within,
    zero,
)
from ....symbolic.normal_form.terms import (
    ACTION,
    NUMBERS,
    PLAYER,
    Atom,
    Poly,
    add,
    fresh,
    opened,
    renaming,
    size_of,
    substitute,
    symbol,
)
from .registry import Formula, Value, Variable, Variables, require, rule

_FINITE = ("player", "index", "action", "profile", "graph", "digraph")


def in_domain(variable: Atom, value: Value) -> Atom:
    """That a value is one which the variable may take. An array is looked at on the players."""
    if isinstance(value, Poly):
        require(variable.kind in NUMBERS)
        inside = within(value, variable.size) if variable.size else TRUE
        return TRUE if variable.kind == "real" else conjunction(is_integer(value), inside)
    require(variable.arity == value.arity > 0)
    if variable.kind in ("vector", "matrix"):
        return TRUE
    if value.kind and value.data.domain == variable.data.domain:
        return TRUE
    indices = fresh([PLAYER] * value.arity, value)
    places = [index.value for index in indices]
    entry = at(value, *places)
    if actions := variable.data.domain.actions:
        return for_all(indices, positive(add(indicator(zero(entry - x)) for x in actions)))
    if variable.arity == 1:
        inside = within(entry, size_of(ACTION.members)) if variable.kind == "profile" else TRUE
        return for_all(indices, conjunction(is_integer(entry), inside))
    back = at(value, *places[::-1]) if variable.kind == "graph" else entry
    simple = zero(entry * entry - entry), zero(entry * same(*places)), zero(entry - back)
    return for_all(indices, conjunction(*simple))


def may_stand_for(variable: Atom, value: Value, *wholes: Poly | Atom) -> Atom:
    """The condition under which a value may be put for a variable in some terms."""
    # Off the players an array may be anything, which only real and listed entries can bear.
    if variable.arity and variable.kind not in ("vector", "matrix"):
        alike = isinstance(value, Atom) and value.kind and value.data.domain == variable.data.domain
        listed = variable.data.domain.actions
        require(alike or listed or all(reads_only_players(whole, variable) for whole in wholes))
    return in_domain(variable, value)


def are_players(*values: Poly) -> Atom:
    return conjunction(*(conjunction(is_integer(value), within(value)) for value in values))


def witnesses(universal: Atom) -> Variables:
    return tuple(symbol(f"w{n}", v.data.domain, universal) for n, v in enumerate(universal.bound))


@rule("quantifiers")
def witness(universal: Formula) -> Atom:
    """The one rule that is true only for a suitable value of its new constants. They are named
    after the formula, so nothing else constrains them."""
    require(universal.op == "all")
    failing = substitute(universal.args[0], renaming(universal.bound, witnesses(universal)))
    return disjunction(universal, negation(failing))


@rule("quantifiers")
def instance(universal: Formula, values: tuple[Value | None, ...]) -> Atom:
    """A variable whose value is None stays bound."""
    return instance_for_all(universal, values, ())


@rule("quantifiers")
def instance_for_all(universal: Formula, values: tuple[Value | None, ...], over: Variables) -> Atom:
    """An instance at values that read some new variables, for all values of those."""
    require(universal.op == "all" and universal.free.isdisjoint(over))
    variables, body = opened(universal, *over, *(value for value in values if value is not None))
    chosen = {v: value for v, value in zip(variables, values, strict=True) if value is not None}
    allowed = conjunction(*(may_stand_for(v, value, body) for v, value in chosen.items()))
    rest = for_all([v for v in variables if v not in chosen], substitute(body, chosen))
    return implication(universal, for_all(over, implication(allowed, rest)))


@rule("maximiser", "By maximising over a finite set")
def maximiser(variable: Variable, objective: Poly) -> Atom:
    return maximiser_among(variable, objective, TRUE)


@rule("maximiser", "By maximising over a finite set")
def maximiser_among(variable: Variable, objective: Poly, condition: Formula) -> Atom:
    require(variable.kind in _FINITE)
    require(
        variable.is_index or all(reads_only_players(x, variable) for x in (objective, condition))
    )
    [other] = fresh([variable.data.domain], objective, condition, variable)
    rival = renaming([variable], [other])
    gap = objective - substitute(objective, rival)
    best = for_all([other], implication(substitute(condition, rival), nonnegative(gap)))
    some = exists([variable], condition)
    return implication(some, exists([variable], conjunction(condition, best)))


@rule("maximiser", "By the definition of the maximum")
def attained(largest: Atom) -> Atom:
    require(largest.op == "max")
    variables, condition, body = opened(largest)
    require(all(v.kind in _FINITE or _is_bounded(v, variables, condition) for v in variables))
    require(all(reads_only_players(body, v) for v in variables))  # So it has finitely many values.
    gap = largest.value - body
    reached = exists(variables, conjunction(condition, zero(gap)))
    return conjunction(
        for_all(variables, implication(condition, nonnegative(gap))),
        implication(exists(variables, condition), reached),
    )


def _is_bounded(integer: Atom, variables: Variables, condition: Atom) -> bool:
    """Whether a condition keeps an integer between two ends that read none of the variables."""
    sides = set()
    for part in conjuncts(condition):
        core = negation(part) if part.op == "not" else part
        end = core.args[0].solved_for(integer) if core.op == "positive" else None
        if end is not None and end.inside.isdisjoint(variables):
            sides.add((core.args[0].terms[((integer, 1),)] > 0) == (core is part))
    return integer.kind == "integer" and len(sides) == 2
