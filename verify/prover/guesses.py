"""What to settle before a case is searched: a condition to split on, and values worth guessing."""

from collections.abc import Iterator
from typing import NamedTuple

from ...symbolic.normal_form.functions import equal
from ...symbolic.normal_form.logic import (
    TRUE,
    conjunction,
    conjuncts,
    for_all,
    implication,
    negation,
    nonnegative,
    positive,
    zero,
)
from ...symbolic.normal_form.patterns import is_pattern
from ...symbolic.normal_form.potential import everyone
from ...symbolic.normal_form.terms import (
    ZERO,
    Atom,
    N,
    Poly,
    add,
    constant,
    opened,
    outer_parts,
    substitute,
)
from ..kernel.rules.signs import simplified


def condition_in(formula: Atom) -> Atom | None:
    """A condition on the parameters, or on one link, that chooses between values in a formula."""
    parts = outer_parts(formula)
    tests = [part.args[0] for part in parts if part.op == "holds"]
    if plain := [test for test in tests if _is_scalar(test)]:
        return plain[0]
    decided = {negation(x) if x.op == "not" else x for x in conjuncts(formula)}
    for test in (test for test in tests if test.op == "positive" and len(test.args[0].terms) < 4):
        # Such as (N - 2 theta) * size(G) > 0, where the first factor decides.
        signs = [x for x in outer_parts(simplified(test)) if x.op == "positive" and _is_scalar(x)]
        if (
            signs
            and all(x.free for x in signs)
            and decided.isdisjoint([*signs, *map(zero, (x.args[0] for x in signs))])
        ):
            return signs[0]
    # A link between named players doubles the terms of each Gibbs weight that reads it.
    for poly in (
        part.args[0]
        for part in conjuncts(formula)[:1]
        for part in outer_parts(part)
        if part.op in ("positive", "zero")
    ):
        if any(a.op == "inverse" and any(x.op == "exp" for x in a.inside) for a in poly.atoms):
            return next((positive(a.value) for a in poly.atoms if a.op == "adj"), None)
    return None


def _is_scalar(formula: Atom) -> bool:
    return all(part.op in ("symbol", "N", "positive", "zero", "inverse") for part in formula.inside)


class Guess(NamedTuple):
    unknown: Atom
    value: Poly
    reason: Atom = TRUE
    """What to show first, after which the value is plain."""


def guesses(formula: Atom) -> Iterator[Guess]:
    """Values that would make a formula much simpler, and are worth trying to prove first.

    A maximum over all profiles may be at a constant one, and only constant ones may reach it. A
    product over the players may have no factor that is 0 or negative."""
    parts = outer_parts(formula)
    for part in parts:
        if part.op not in ("max", "sum") or not part.bound[0].data.domain.actions:
            continue
        [profile, *others], *test, body = opened(part)
        constants = [everyone(constant(action)) for action in profile.data.domain.actions]
        values = [substitute(body, {profile: each}) for each in constants]
        if test == [TRUE] and not others:
            for value in dict.fromkeys(values):
                yield Guess(part, value, for_all([profile], nonnegative(value - body)))
        elif _counts_ties(part) and not any(x.op == "max" for x in part.inside):
            mixed = conjunction(*(negation(equal(profile, each)) for each in constants))
            yield Guess(part, add(values), for_all([profile], implication(mixed, zero(body))))
    tested = [part.args[0] for part in parts if part.op in ("floor", "holds")]
    if any(part.op == "exp" and any(map(_sums_logarithms, part.args[0].atoms)) for part in parts):
        for part in filter(is_pattern, parts):
            counts = all(factor.op == "holds" for factor in part.args[0].atoms)
            if counts and any(part in test.inside for test in tested):
                yield from (Guess(part, ZERO), Guess(part, N))


def _counts_ties(part: Atom) -> bool:
    mark = part.args[0].as_atom if part.op == "sum" else None
    return mark is not None and mark.op == "holds" and mark.args[0].op == "zero"


def _sums_logarithms(factor: Atom) -> bool:
    return is_pattern(factor) and any(part.op == "log" for part in factor.args[0].atoms)
