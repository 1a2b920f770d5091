"""What to settle before a case is searched: a condition to split on, and values worth guessing."""

from collections.abc import Iterator

from ...symbolic.normal_form.logic import TRUE, conjuncts, negation, positive, zero
from ...symbolic.normal_form.patterns import is_pattern
from ...symbolic.normal_form.potential import everyone
from ...symbolic.normal_form.terms import (
    ZERO,
    Atom,
    N,
    Poly,
    constant,
    outer_parts,
    rank_of,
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


def guesses(formula: Atom) -> Iterator[tuple[Atom, list[Poly]]]:
    """Values that would make a formula much simpler, and are worth trying to prove first.

    A maximum over all profiles may be at a constant one. A product over the players may have no
    factor that is 0 or negative."""
    parts = [part for part in sorted(formula.inside, key=rank_of) if part.free <= formula.free]
    for part in parts:
        if part.op == "max" and part.args[0] is TRUE:
            [profile, *_] = part.bound
            profiles = [everyone(constant(action)) for action in profile.data.domain.actions]
            yield part, list({substitute(part.args[1], {profile: p}): None for p in profiles})
    tested = [part.args[0] for part in parts if part.op in ("floor", "holds")]
    if any(part.op == "exp" and any(map(_sums_logarithms, part.args[0].atoms)) for part in parts):
        for part in filter(is_pattern, parts):
            counts = all(factor.op == "holds" for factor in part.args[0].atoms)
            if counts and any(part in test.inside for test in tested):
                yield part, [ZERO, N]


def _sums_logarithms(factor: Atom) -> bool:
    return is_pattern(factor) and any(part.op == "log" for part in factor.args[0].atoms)
