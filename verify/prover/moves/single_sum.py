"""Ways to write a polynomial as one sum, so that its terms can be looked at one by one.

A pattern can be summed from any of its indices. Averaging over the choices gives, for example,
the symmetric term that each edge contributes to a potential.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ....symbolic.normal_form.functions import inverse
from ....symbolic.normal_form.logic import same, zero
from ....symbolic.normal_form.patterns import is_pattern, rooted
from ....symbolic.normal_form.sums import count
from ....symbolic.normal_form.terms import (
    PLAYER,
    ZERO,
    Atom,
    Domain,
    Monomial,
    N,
    Poly,
    add,
    linearly,
    product,
    rank_of,
    remembered,
    renaming,
    substitute,
    symbol,
    term,
    without,
)

MAX_NAMED = 3
INDICES = tuple(symbol(f"#index{n}", PLAYER) for n in range(3))
"""Variables for the terms. They are free in no formula of a problem."""
FIRST, SECOND = INDICES[:2]


def index_for(domain: Domain, position: int = 0) -> Atom:
    """Like FIRST and SECOND, for any finite set."""
    return symbol(f"#index{position}", domain)


def indices_for(binder: Atom) -> tuple[Atom, ...]:
    return tuple(index_for(v.data.domain, n) for n, v in enumerate(binder.bound))


def is_over_players(factor: Atom) -> bool:
    return all(variable.kind == "player" for variable in factor.bound)


def any_profile(domain: Domain) -> Atom:
    return symbol("#profile", domain)


class Gathered(NamedTuple):
    """The polynomial is `rest` plus the sum of `summand` over the variables."""

    variables: tuple[Atom, ...]
    summand: Poly
    rest: Poly


@remembered
def with_rest(way: Gathered) -> Poly:
    """The summand with an equal share of the rest."""
    return way.summand + way.rest * inverse(product(map(count, way.variables)))


def normalisers(facts: Iterable[Atom]) -> Iterator[Atom]:
    """The sums that some facts make 1, such as those of probabilities."""
    for fact in (fact for fact in facts if fact.op == "zero"):
        for whole in fact.args[0].atoms:
            if whole.op == "sum" and len(whole.bound) == 1 and fact is zero(whole.value - 1):
                yield whole


def with_weight(way: Gathered, whole: Atom) -> Poly:
    """The summand with a share of the rest, by weights whose sum `whole` is 1."""
    weight = substitute(whole.args[0], renaming(whole.bound, way.variables[:1]))
    return way.summand + way.rest * weight


def with_diagonal(way: Gathered) -> Poly | None:
    """The summand of a sum over pairs, with what is summed over single players on the diagonal."""
    if way.variables != (FIRST, SECOND):
        return None
    _, own, rest = _gathered(way.rest, (FIRST,), partial(_through_one, terms_of=_from_centres))
    powers = rest.powers_of(N.atoms[0])
    if not {*powers} <= {1, 2}:
        return None
    diagonal = (own + powers.get(1, ZERO)) * same(FIRST.value, SECOND.value)
    return way.summand + powers.get(2, ZERO) + diagonal


def evenly(way: Gathered, wholes: Sequence[Atom]) -> Poly:
    """The summand with a share of the rest, by given weights or else in equal parts."""
    domains = [variable.data.domain for variable in way.variables]
    for whole in wholes:
        if domains == [whole.bound[0].data.domain]:
            return with_weight(way, whole)
    return with_diagonal(way) or with_rest(way)


def excess_of(denial: Atom) -> Poly | None:
    """For the denial of an inequality, what it makes positive or at least 0."""
    if denial.op == "not":
        return -denial.args[0].args[0] if denial.args[0].op == "positive" else None
    return denial.args[0] if denial.op == "positive" else None


def _mean(parts: Sequence[Poly]) -> Poly:
    return add(parts) * Fraction(1, len(parts) or 1)


def _gathered(poly: Poly, variables: tuple[Atom, ...], of: Callable[[Monomial], Poly]) -> Gathered:
    summands = {monomial: of(monomial) for monomial in poly.terms}
    rest = Poly({monomial: c for monomial, c in poly.items if not summands[monomial]})
    return Gathered(variables, linearly(summands.__getitem__, poly), rest)


def _through_one(monomial: Monomial, terms_of: Callable[[Atom], list[Poly]]) -> Poly:
    """The monomial with one of its sums replaced by a term of it, averaged over the choices."""
    return _mean(
        [
            term(without(monomial, factor)) * factor.value ** (n - 1) * summand
            for factor, n in monomial
            if factor.op == "sum"
            for summand in terms_of(factor)
        ]
    )


@remembered
def from_each_index(pattern: Atom, index: Atom = FIRST) -> list[Poly]:
    positions = [n for n, v in enumerate(pattern.bound) if v.data.domain == index.data.domain]
    if not is_pattern(pattern):
        return [substitute(pattern.args[0], {pattern.bound[0]: index}) for _ in positions]
    return [rooted(pattern, {position: index.value}) for position in positions]


def _from_centres(pattern: Atom, index: Atom = FIRST, best: Callable[..., int] = max) -> list[Poly]:
    """The terms from those indices on which most depends, or with `min` least."""
    weights = [
        sum(1 if a.boolean else 3 for a in pattern.args[0].atoms if v in a.inside)
        + sum(
            a.op == "adj" and a.args[0].kind == "digraph" and a.args[1] == v.value
            for a in pattern.args[0].atoms
        )
        for v in pattern.bound
        if v.data.domain == index.data.domain
    ]
    terms = from_each_index(pattern, index)
    return [
        summand for summand, weight in zip(terms, weights, strict=False) if weight == best(weights)
    ]


@remembered
def _from_cliques(pattern: Atom, size: int) -> list[Poly]:
    """The terms from all tuples of indices in which each two share a factor.

    Pendant indices stay summed, as degrees, where that leaves a tuple."""

    def joined(u: int, v: int) -> bool:
        return any({pattern.bound[u], pattern.bound[v]} <= a.inside for a in pattern.args[0].atoms)

    def is_leaf(u: int) -> bool:
        return sum(pattern.bound[u] in a.inside for a in pattern.args[0].atoms) == 1

    cliques = [
        chosen
        for chosen in itertools.permutations(range(len(pattern.bound)), size)
        if all(pattern.bound[u].kind == "player" for u in chosen)
        if all(joined(u, v) for u, v in itertools.combinations(chosen, 2))
    ]
    inner = [chosen for chosen in cliques if not any(map(is_leaf, chosen))]
    return [
        rooted(pattern, {u: index.value for u, index in zip(chosen, INDICES, strict=False)})
        for chosen in inner or cliques
    ]


def _over_pairs(monomial: Monomial) -> Poly:
    """A product of two sums as one over pairs, and a single sum as one over pairs too."""
    patterns = [a for a, n in monomial if is_pattern(a) for _ in range(n)]
    if len(patterns) not in (1, 2):
        return ZERO
    first = _mean(_from_centres(patterns[0]))
    second = _mean(_from_centres(patterns[1], SECOND)) if patterns[1:] else inverse(count(SECOND))
    summand = term(without(monomial, *patterns)) * first * second
    return _mean([summand, substitute(summand, renaming([FIRST, SECOND], [SECOND, FIRST]))])


@remembered
def gatherings(poly: Poly) -> list[Gathered]:
    """The different ways, the most promising first."""
    return list({way: None for way in _ways(poly) if way.summand})


def _ways(poly: Poly) -> Iterator[Gathered]:
    sums = [factor for factor in poly.atoms if factor.op == "sum"]
    if domains := {factor.bound[0].data.domain for factor in sums if not is_pattern(factor)}:
        profile = any_profile(min(domains))
        of_profile = partial(from_each_index, index=profile)
        yield _gathered(poly, (profile,), partial(_through_one, terms_of=of_profile))
        return
    for domain in sorted({v.data.domain for factor in sums for v in factor.bound} - {PLAYER}):
        of_member = partial(from_each_index, index=index_for(domain))
        yield _gathered(poly, (index_for(domain),), partial(_through_one, terms_of=of_member))
    anchored = [a for a in sums if any(variable.kind == "player" for variable in a.free)]
    if anchored and anchored != sums:  # One player's sum is compared with a sum over all.
        yield _gathered(
            poly,
            (FIRST,),
            lambda m: _through_one(m, lambda a: [] if a in anchored else _from_centres(a)),
        )
    for size in (3, 2):
        if size == 2 or all(len(factor.bound) == 3 for factor in sums):
            yield _gathered(
                poly,
                INDICES[:size],
                lambda m, size=size: _through_one(m, lambda a: _from_cliques(a, size)),
            )
    for terms_of in (_from_centres, from_each_index, partial(_from_centres, best=min)):
        yield _gathered(poly, (FIRST,), lambda m, terms_of=terms_of: _through_one(m, terms_of))
    if any(sum(n for a, n in monomial if is_pattern(a)) == 2 for monomial in poly.terms):
        yield _gathered(poly, (FIRST, SECOND), _over_pairs)


def has_sums(poly: Poly) -> bool:
    return any(factor.op == "sum" for factor in poly.atoms)


def players_in(*parts: Poly | Atom) -> tuple[Poly, ...]:
    found = {v for part in parts for v in part.free if v.kind == "player"} - {*INDICES}
    return tuple(variable.value for variable in sorted(found, key=rank_of))


def is_count(pattern: Atom) -> bool:
    return all(factor.boolean for factor in pattern.args[0].atoms)
