"""Moves that sum a fact about all players."""

from collections.abc import Iterator, Sequence

from ....symbolic.normal_form.logic import indicator
from ....symbolic.normal_form.sums import total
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
from ...kernel.rules.quantifiers import instance
from ...kernel.rules.sums import bounds, summation
from ..branch import Branch, Move
from ..proposals import source
from .single_sum import any_profile, from_each_index, indices_for


@source(0)
def summed_facts(branch: Branch) -> Iterator[Move]:
    """Sums each fact about all players, with weights that bring up the sums of the branch."""
    patterns = branch.of_kind("sum")
    for universal in branch.universals():
        variables, fact, bounds = _summable(universal)
        for position, summand in bounds:
            known = [v.kind for v in variables] == ["index"] and _is_comparison(
                branch, variables[0], summand, ONE
            )
            yield Move(
                summation, (variables, fact, position, ONE), (universal,), 0 if known else 2, True
            )
            for pattern in patterns if len(variables) == 1 else ():
                for weight in _weights(variables[0], summand, pattern):
                    args = variables, fact, position, weight
                    cost = 0 if _is_comparison(branch, variables[0], summand, weight) else 3
                    yield Move(summation, args, (universal, pattern), cost, True)


def plain_sums(universal: Atom) -> Iterator[Move]:
    """A fact about all players, summed as it stands."""
    variables, fact, bounds = _summable(universal)
    yield from (
        Move(summation, (variables, fact, n, ONE), (universal,), 1, True) for n, _ in bounds
    )


def _is_comparison(branch: Branch, index: Atom, summand: Poly, weight: Poly) -> bool:
    """Whether a weighted sum only compares sums that have come up, by weights such as those of a
    graph, a stochastic matrix or a distribution."""
    signed = {name for universal in branch.universals() for name in _functions_bounded(universal)}
    plain = all(
        a.boolean or a.op == "prod" or a.data in signed or (a.op == "at" and a.args[0].arity == 2)
        for a in weight.atoms
    )
    return plain and all(x in branch.depth for x in _new_sums(index, summand, weight))


@remembered
def _functions_bounded(universal: Atom) -> list[str]:
    """The function whose values a fact bounds, if it speaks of only one value."""
    names = [part.data for part in universal.inside if part.op == "apply"]
    return names if len(names) == 1 else []


@remembered
def _new_sums(index: Atom, summand: Poly, weight: Poly) -> list[Atom]:
    found = (a for a in total([index], summand * weight).atoms if a.op == "sum")
    return [a for a in found if a not in total([index], weight).atoms]


@source(1)
def partial_sums(branch: Branch) -> Iterator[Move]:
    """Fixes one of two indices in a fact, so that it can be summed over the other."""
    for universal in branch.universals():
        if len(universal.bound) == 2 and all(v.kind == "index" for v in universal.bound):
            for index in (x for x in branch.indices if x.is_index and not branch.depth[x]):
                for values in ((None, index), (index, None)):
                    yield Move(instance, (universal, values), (universal, index), 1)


@remembered
def _summable(universal: Atom) -> tuple[tuple[Atom, ...], Atom, Sequence[tuple[int, Poly]]]:
    variables = indices_for(universal)
    if [v.kind for v in universal.bound] == ["profile"]:
        variables = (any_profile(universal.bound[0].data.domain),)
    elif len(universal.bound) > 2 or not all(v.is_index for v in universal.bound):
        return variables, universal, ()
    fact = substitute(universal.args[0], renaming(universal.bound, variables))
    plain = [
        (position, bound.poly * indicator(bound.condition))
        for position, bound in enumerate(bounds(fact))
        if not any(part.op == "sum" for part in bound.condition.inside)
    ]
    return variables, fact, plain


@remembered
def _weights(index: Atom, summand: Poly, pattern: Atom) -> list[Poly]:
    """The factors by which a monomial of the summand becomes a term of the pattern."""
    quotients = (
        _quotient(target, tuple(pair for pair in monomial if index in pair[0].inside))
        for whole in from_each_index(pattern, index)
        for target, _ in whole.items
        for monomial, _ in summand.items
    )
    return list({quotient: None for quotient in quotients if quotient and quotient != ONE})


def _quotient(monomial: Monomial, divisor: Monomial) -> Poly | None:
    powers, taken = dict(monomial), dict(divisor)
    if not divisor or any(powers.get(factor, 0) < n for factor, n in divisor):
        return None
    return term((a, n - taken.get(a, 0)) for a, n in monomial if n > taken.get(a, 0))
