"""What to settle before a case is searched: a condition to split on, and values worth guessing."""

from collections.abc import Iterator

from ...symbolic.normal_form.logic import TRUE
from ...symbolic.normal_form.patterns import is_pattern
from ...symbolic.normal_form.potential import everyone
from ...symbolic.normal_form.terms import ZERO, Atom, N, Poly, constant, rank_of, substitute


def condition_in(formula: Atom) -> Atom | None:
    """A condition on the parameters alone that chooses between values in a formula."""
    tests = [
        part
        for part in formula.inside
        if part.op == "holds" and part.free <= formula.free and _is_scalar(part.args[0])
    ]
    return min(tests, key=rank_of).args[0] if tests else None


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
