"""Equal arguments give equal values."""

from collections.abc import Iterable

from ....symbolic.normal_form import functions
from ....symbolic.normal_form.functions import equal
from ....symbolic.normal_form.logic import (
    FALSE,
    TRUE,
    conjunction,
    implication,
    negation,
    nonzero,
    positive,
    zero,
)
from ....symbolic.normal_form.terms import (
    Atom,
    as_argument,
    is_outer,
    substitute,
)
from .registry import Formula, Value, require, rule

_INDEXED = ("prefix", "at", "plays", "adj")


@rule("congruence")
def replacement(factor: Atom, old: Atom, new: Value) -> Atom:
    """What is replaced is a variable, or a sum or a maximum inside the factor."""
    require(factor.is_number and (old.kind or old.is_number) and is_outer(old, factor))
    require(not old.arity or functions.reads_only_players(factor, old))
    premise = equal(as_argument(old) if old.kind else old.value, new)
    return implication(premise, zero(factor.value - substitute(factor.value, {old: new})))


@rule("congruence")
def decided(factor: Atom, facts: tuple[Formula, ...]) -> Atom:
    """What is known may be used inside a sum or an argument."""
    require(factor.is_number and all(is_outer(fact, factor) for fact in facts))
    return implication(
        conjunction(*facts), zero(factor.value - substitute(factor.value, truths(facts)))
    )


def truths(facts: Iterable[Atom]) -> dict[Atom, Atom]:
    """The truth values that some facts give to formulas."""
    return dict((negation(fact), FALSE) if fact.op == "not" else (fact, TRUE) for fact in facts)


@rule("congruence")
def congruence(left: Atom, right: Atom) -> Atom:
    require((left.op, left.data, left.bound) == (right.op, right.data, right.bound))
    # Only a function's arguments may differ in more than numbers.
    indexed = left.op in _INDEXED and left.args[0] == right.args[0]
    require(left.op in ("apply", "word") or indexed)
    pairs = [(x, y) for x, y in zip(left.args, right.args, strict=True) if x != y]
    return implication(
        conjunction(*(equal(x, y) for x, y in pairs)), zero(left.value - right.value)
    )


@rule("congruence")
def no_loop(link: Atom) -> Atom:
    require(link.op == "adj")
    return implication(positive(link.value), nonzero(link.args[1] - link.args[2]))
