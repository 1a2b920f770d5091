"""Equal arguments give equal values."""

from ....symbolic.normal_form import functions
from ....symbolic.normal_form.functions import at
from ....symbolic.normal_form.logic import (
    conjunction,
    for_all,
    implication,
    nonzero,
    positive,
    zero,
)
from ....symbolic.normal_form.terms import PLAYER, Atom, Poly, as_argument, fresh, substitute
from .registry import Value, require, rule

_INDEXED = ("prefix", "at", "plays", "adj")


def equal(left: Value, right: Value) -> Atom:
    """Equality of two numbers, vectors or matrices."""
    if isinstance(left, Poly) and isinstance(right, Poly):
        return zero(left - right)
    assert isinstance(left, Atom) and isinstance(right, Atom)
    size = len(left.bound) or (2 if "graph" in left.kind else 1)
    indices = fresh([PLAYER] * size, left, right)
    places = [index.value for index in indices]
    return for_all(indices, zero(at(left, *places) - at(right, *places)))


@rule("congruence")
def replacement(factor: Atom, old: Atom, new: Value) -> Atom:
    """What is replaced is a variable, or a sum or a maximum inside the factor."""
    require(functions.reads_only_players(factor, old) and old.free <= factor.free)
    replaced = substitute(factor.value, {old: new})
    premise = equal(as_argument(old) if old.kind else old.value, new)
    return implication(premise, zero(factor.value - replaced))


@rule("congruence")
def congruence(left: Atom, right: Atom) -> Atom:
    require((left.op, left.data, left.bound) == (right.op, right.data, right.bound))
    # Only a function's arguments may differ in more than numbers.
    require(left.op == "apply" or (left.op in _INDEXED and left.args[0] == right.args[0]))
    pairs = [(x, y) for x, y in zip(left.args, right.args, strict=True) if x != y]
    return implication(
        conjunction(*(equal(x, y) for x, y in pairs)), zero(left.value - right.value)
    )


@rule("congruence")
def no_loop(link: Atom) -> Atom:
    return implication(positive(link.value), nonzero(link.args[1] - link.args[2]))
