"""Instances, witnesses and maximisers."""

from ....symbolic.normal_form.functions import at, is_integer
from ....symbolic.normal_form.logic import (
    FALSE,
    TRUE,
    conjunction,
    disjunction,
    exists,
    for_all,
    implication,
    indicator,
    negation,
    nonnegative,
    positive,
    within_players,
    zero,
)
from ....symbolic.normal_form.terms import (
    PLAYER,
    Atom,
    Poly,
    add,
    fresh,
    opened,
    renaming,
    substitute,
    symbol,
)
from .registry import Value, Variables, require, rule


def in_domain(variable: Atom, value: Value) -> Atom:
    if isinstance(value, Poly):
        inside = within_players(value) if variable.kind == "player" else TRUE
        return TRUE if variable.kind == "real" else conjunction(is_integer(value), inside)
    if value.kind and value.data.domain == variable.data.domain:
        return TRUE
    [k] = fresh([PLAYER], value)
    entry = at(value, k.value)
    if actions := variable.data.domain.actions:
        return for_all([k], positive(add(indicator(zero(entry - x)) for x in actions)))
    return TRUE if variable.kind == "vector" else FALSE


def witnesses(universal: Atom) -> Variables:
    return tuple(symbol(f"w{n}", v.data.domain, universal) for n, v in enumerate(universal.bound))


@rule("quantifiers")
def witness(universal: Atom) -> Atom:
    """The one rule that is true only for a suitable value of its new constants. They are named
    after the formula, so nothing else constrains them."""
    failing = substitute(universal.args[0], renaming(universal.bound, witnesses(universal)))
    return disjunction(universal, negation(failing))


@rule("quantifiers")
def instance(universal: Atom, values: tuple[Value | None, ...]) -> Atom:
    variables, body = opened(universal, *(value for value in values if value is not None))
    chosen = {v: value for v, value in zip(variables, values, strict=True) if value is not None}
    rest = for_all([v for v in variables if v not in chosen], substitute(body, chosen))
    allowed = (in_domain(variable, value) for variable, value in chosen.items())
    return implication(conjunction(universal, *allowed), rest)


@rule("maximiser")
def maximiser(variable: Atom, objective: Poly) -> Atom:
    require(variable.kind in ("player", "profile"))
    [other] = fresh([variable.data.domain], objective, variable)
    gap = objective - substitute(objective, renaming([variable], [other]))
    return exists([variable], for_all([other], nonnegative(gap)))


@rule("maximiser")
def attained(largest: Atom) -> Atom:
    """What a `max` is."""
    variables, condition, body = opened(largest)
    gap = largest.value - body
    reached = exists(variables, conjunction(condition, zero(gap)))
    return conjunction(
        for_all(variables, implication(condition, nonnegative(gap))),
        implication(exists(variables, condition), reached),
    )
