"""From the terms of a sum to the whole."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....symbolic.normal_form import functions
from ....symbolic.normal_form.functions import equal
from ....symbolic.normal_form.logic import (
    TRUE,
    cases,
    conjunction,
    conjuncts,
    disjunction,
    disjuncts,
    exists,
    for_all,
    implication,
    indicator,
    negation,
    nonnegative,
    nonzero,
    positive,
    zero,
)
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import POSITIVE, Atom, Poly, add, as_argument, substitute
from .quantifiers import in_domain
from .registry import Formula, Value, Variable, Variables, require, rule


@rule("termwise", "Term by term")
def termwise(variables: Variables, summand: Poly) -> Atom:
    whole = total(variables, summand)
    level = conjunction(zero(whole), for_all(variables, zero(summand)))
    return disjunction(positive(-whole), exists(variables, positive(summand)), level)


@rule("termwise")
def positive_terms(variable: Variable, summand: Poly) -> Atom:
    """A sum is positive if the form alone shows that of its terms, case by case."""
    require(all(value.sign == POSITIVE for _, [value] in cases([summand])))
    return positive(total([variable], summand))


def _apart(variable: Atom, summand: Poly, named: Sequence[Value]) -> tuple[Atom, Poly]:
    """That a variable is none of some values, and the sum over all values but those."""

    def is_new(value: Value, earlier: Sequence[Value]) -> Atom:
        return conjunction(*(negation(equal(value, other)) for other in earlier))

    own = (
        indicator(conjunction(in_domain(variable, value), is_new(value, named[:position])))
        * substitute(summand, {variable: value})
        for position, value in enumerate(named)
    )
    require(variable.is_index or variable.kind == "profile")
    require(functions.reads_only_players(summand, variable))
    require(all(variable not in value.inside for value in named))
    return is_new(as_argument(variable), named), total([variable], summand) - add(own)


@rule("termwise", "Term by term")
def termwise_apart(variable: Variable, summand: Poly, named: tuple[Value, ...]) -> Atom:
    """With some terms set apart, the rest is at most each of its terms if none is positive."""
    other, rest = _apart(variable, summand, named)
    below_each = for_all([variable], implication(other, nonnegative(summand - rest)))
    some_positive = exists([variable], conjunction(other, positive(summand)))
    some_nonzero = exists([variable], conjunction(other, nonzero(summand)))
    return conjunction(
        disjunction(conjunction(nonnegative(-rest), below_each), some_positive),
        disjunction(zero(rest), some_nonzero),
    )


class Bound(NamedTuple):
    """That, where a condition holds, a polynomial is > 0, >= 0 or == 0."""

    condition: Atom
    poly: Poly
    relation: str


def bounds(formula: Atom) -> Iterator[Bound]:
    """Some consequences of a formula."""
    for part in conjuncts(formula):
        options = disjuncts(part)
        if all(a.boolean and a.op != "holds" for a in _compared_atoms(part)):
            yield Bound(TRUE, 1 - indicator(part), "==")
            continue
        for option in options:
            others = negation(disjunction(*(other for other in options if other is not option)))
            if option.op == "and":
                yield from (
                    b._replace(condition=conjunction(others, b.condition)) for b in bounds(option)
                )
            elif option.op in ("positive", "zero"):
                yield Bound(others, option.args[0], ">" if option.op == "positive" else "==")
            elif negation(option).op == "positive":
                yield Bound(others, -option.args[0].args[0], ">=")


def _compared_atoms(formula: Atom) -> Iterator[Atom]:
    if formula.op in ("and", "not"):
        return itertools.chain.from_iterable(map(_compared_atoms, formula.args))
    return iter(formula.args[0].atoms if formula.op in ("positive", "zero") else [formula])


@rule("summation", "Summing")
def summation(variables: Variables, fact: Formula, position: int, weight: Poly) -> Atom:
    """One of the bounds that follow from a fact about all players, weighted and summed."""
    condition, poly, relation = list(bounds(fact))[position]
    share = weight * indicator(condition)
    whole = total(variables, share * poly)
    if relation == "==":
        return implication(for_all(variables, fact), zero(whole))
    strict = implication(positive(total(variables, share)), positive(whole))
    return implication(
        conjunction(for_all(variables, fact), for_all(variables, nonnegative(weight))),
        conjunction(nonnegative(whole), strict if relation == ">" else TRUE),
    )
