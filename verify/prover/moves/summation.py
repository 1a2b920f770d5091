"""Moves that sum a fact about all players."""

from collections.abc import Iterator, Sequence

from ....symbolic.normal_form.logic import indicator
from ....symbolic.normal_form.patterns import is_pattern
from ....symbolic.normal_form.terms import (
    ONE,
    Atom,
    Monomial,
    Poly,
    remembered,
    renaming,
    substitute,
    term,
)
from ...kernel.rules.sums import bounds, summation
from ..branch import Branch, Move
from ..proposals import source
from .single_sum import FIRST, INDICES, any_profile, from_each_index


@source(1)
def summed_facts(branch: Branch) -> Iterator[Move]:
    """Sums each fact about all players, with weights that bring up the sums of the branch."""
    patterns = [factor for factor in branch.of_kind("sum") if is_pattern(factor)]
    for universal in branch.universals():
        variables, fact, bounds = _summable(universal)
        for position, summand in bounds:
            yield Move(summation, (variables, fact, position, ONE), (universal,), 2, True)
            for pattern in patterns if variables == (FIRST,) else ():
                for weight in _weights(summand, pattern):
                    args = variables, fact, position, weight
                    yield Move(summation, args, (universal, pattern), 3, True)


@remembered
def _summable(universal: Atom) -> tuple[tuple[Atom, ...], Atom, Sequence[tuple[int, Poly]]]:
    variables = INDICES[: len(universal.bound)]
    if [v.kind for v in universal.bound] == ["profile"]:
        variables = (any_profile(universal.bound[0].data.domain),)
    elif len(universal.bound) > 2 or any(v.kind != "player" for v in universal.bound):
        return variables, universal, ()
    fact = substitute(universal.args[0], renaming(universal.bound, variables))
    plain = [
        (position, bound.poly * indicator(bound.condition))
        for position, bound in enumerate(bounds(fact))
        if not any(part.op == "sum" for part in bound.condition.inside)
    ]
    return variables, fact, plain


@remembered
def _weights(summand: Poly, pattern: Atom) -> list[Poly]:
    """The factors by which a monomial of the summand becomes a term of the pattern."""
    quotients = (
        _quotient(target, tuple(pair for pair in monomial if FIRST in pair[0].inside))
        for whole in from_each_index(pattern)
        for target, _ in whole.items
        for monomial, _ in summand.items
    )
    return list({quotient: None for quotient in quotients if quotient and quotient != ONE})


def _quotient(monomial: Monomial, divisor: Monomial) -> Poly | None:
    powers, taken = dict(monomial), dict(divisor)
    if not divisor or any(powers.get(factor, 0) < n for factor, n in divisor):
        return None
    return term((a, n - taken.get(a, 0)) for a, n in monomial if n > taken.get(a, 0))
