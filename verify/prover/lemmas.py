"""The trusted rules. Each function states a formula that is true whatever its arguments.

The prover chooses which of them to state, but a poor choice can only lose a proof. With the normal
form and the solver, this file is all that a proof rests on. The tests evaluate each formula on
random graphs, and docs/trusted.md says each rule in words.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from ...symbolic.algebra import functions
from ...symbolic.algebra.calculus import derivative
from ...symbolic.algebra.factoring import denominator_power, factors
from ...symbolic.algebra.functions import at, exp, inverse, is_integer, log
from ...symbolic.algebra.logic import (
    FALSE,
    TRUE,
    cases,
    conjunction,
    conjuncts,
    disjunction,
    disjuncts,
    equivalence,
    exists,
    for_all,
    implication,
    indicator,
    negation,
    nonnegative,
    nonzero,
    positive,
    within_players,
    zero,
)
from ...symbolic.algebra.sums import count, is_pattern, total
from ...symbolic.algebra.terms import (
    PLAYER,
    POSITIVE,
    SUBSET,
    ZERO,
    Atom,
    N,
    Poly,
    UnsupportedError,
    add,
    as_argument,
    fresh,
    opened,
    product,
    remembered,
    renaming,
    substitute,
    symbol,
)

Value = Poly | Atom
Variables = tuple[Atom, ...]
Lemma = TypeVar("Lemma", bound=Callable[..., Atom])

RULES = {
    "normal-form": "expressions are expanded into sums over connected patterns, for all N",
    "gibbs": "with an exact potential, `mu` is the Gibbs weight",
    "limit": "in a sum of exponentials, those of the largest rate decide the limit",
    "cases": "a condition holds or fails, and equals may replace equals",
    "quantifiers": "what holds for all holds for each, and what fails for all has a witness",
    "signs": "denominators are cleared, and a product's sign follows from its factors'",
    "congruence": "equal arguments give equal values",
    "termwise": "a sum is at most 0 if each term is, and below 0 if some term is as well",
    "summation": "a fact about every player may be weighted and summed",
    "counting": "a count is not negative, and is positive exactly when something is counted",
    "graphs": "a connected graph has an edge across every split, and a disconnected one has not",
    "cauchy-schwarz": "Cauchy–Schwarz, with equality exactly for proportional terms",
    "jensen": "Jensen for exp and log, with equality exactly for equal terms",
    "maximiser": "a function on a finite set has a maximiser",
    "first-order": "a polynomial's derivative vanishes at a minimum",
    "elementary": "the definitions, order and tangent lines of exp, log, roots and remainders",
    "solver": "Z3 finds that the assumptions, the lemmas and the claim's negation contradict",
}
RULE_OF: dict[Callable[..., Atom], str] = {}

_MAX_SIGN_CASES = 16


def _rule(name: str) -> Callable[[Lemma], Lemma]:
    def register(lemma: Lemma) -> Lemma:
        RULE_OF[lemma] = name
        return lemma

    return register


def _require(condition: bool) -> None:
    if not condition:
        raise UnsupportedError("a rule does not apply")


def equal(left: Value, right: Value) -> Atom:
    """Equality of two numbers, vectors or matrices."""
    if isinstance(left, Poly) and isinstance(right, Poly):
        return zero(left - right)
    assert isinstance(left, Atom) and isinstance(right, Atom)
    size = len(left.bound) or (2 if "graph" in left.kind else 1)
    indices = fresh([PLAYER] * size, left, right)
    places = [index.value for index in indices]
    return for_all(indices, zero(at(left, *places) - at(right, *places)))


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


@_rule("quantifiers")
def witness(universal: Atom) -> Atom:
    """The one rule that is true only for a suitable value of its new constants. They are named
    after the formula, so nothing else constrains them."""
    failing = substitute(universal.args[0], renaming(universal.bound, witnesses(universal)))
    return disjunction(universal, negation(failing))


@_rule("quantifiers")
def instance(universal: Atom, values: tuple[Value | None, ...]) -> Atom:
    variables, body = opened(universal, *(value for value in values if value is not None))
    chosen = {v: value for v, value in zip(variables, values, strict=True) if value is not None}
    rest = for_all([v for v in variables if v not in chosen], substitute(body, chosen))
    allowed = (in_domain(variable, value) for variable, value in chosen.items())
    return implication(conjunction(universal, *allowed), rest)


@_rule("signs")
def sign_form(comparison: Atom) -> Atom:
    return equivalence(comparison, simplified(comparison))


@_rule("signs")
def trichotomy(poly: Poly) -> Atom:
    return disjunction(zero(poly), positive(poly), positive(-poly))


@remembered
def simplified(comparison: Atom) -> Atom:
    """An equivalent formula in the signs of irreducible polynomials without denominators."""
    if comparison.op == "not":
        return negation(simplified(comparison.args[0]))
    if comparison.op not in ("positive", "zero"):
        return comparison
    relation, poly = positive if comparison.op == "positive" else zero, comparison.args[0]

    def of(other: Poly) -> Atom:
        return simplified(relation(other))

    if power := denominator_power(poly):
        return of(poly * N**power)
    if reciprocal := next((a for a in poly.atoms if a.op == "inverse"), None):
        divisor, powers = reciprocal.args[0], poly.powers_of(reciprocal)
        top = max(powers)
        cleared = add(part * divisor ** (top - n) for n, part in powers.items())
        if divisor.sign == POSITIVE:
            return of(cleared)
        return conjunction(
            implication(simplified(positive(divisor)), of(cleared)),
            implication(simplified(positive(-divisor)), of(cleared * (-1) ** top)),
            implication(simplified(zero(divisor)), of(powers.get(0, ZERO))),
        )
    summed = [m for m in poly.terms if any(a.op == "sum" and not is_pattern(a) for a, _ in m)]
    if len(summed) == 1 and (weights := [a for a, _ in summed[0] if a.op == "exp"]):
        return of(poly * inverse(weights[0].value))
    if all(sum(n for a, n in monomial if not a.boolean) < 2 for monomial in poly.terms):
        return comparison
    if len(split := cases([poly], _MAX_SIGN_CASES)) > 1:
        return conjunction(
            *(implication(conjunction(*map(positive, path)), of(case)) for path, [case] in split)
        )
    scale, parts = factors(poly)
    if len(parts) == 1 and parts[0][1] == 1:
        return comparison
    if relation is zero:
        return disjunction(*(zero(part) for part, _ in parts))
    above, below = (TRUE, FALSE) if scale > 0 else (FALSE, TRUE)
    for part, n in parts:
        up, down = (positive(part), positive(-part)) if n % 2 else (nonzero(part), FALSE)
        above, below = (
            disjunction(conjunction(above, up), conjunction(below, down)),
            disjunction(conjunction(above, down), conjunction(below, up)),
        )
    return above


@_rule("congruence")
def replacement(factor: Atom, variable: Atom, value: Value) -> Atom:
    _require(functions.reads_only_players(factor, variable))
    replaced = substitute(factor.value, {variable: value})
    return implication(equal(as_argument(variable), value), zero(factor.value - replaced))


@_rule("congruence")
def congruence(left: Atom, right: Atom) -> Atom:
    _require((left.op, left.data, left.bound) == (right.op, right.data, right.bound))
    _require(not left.bound or left.args[:-1] == right.args[:-1] != ())
    pairs = [(x, y) for x, y in zip(left.args, right.args, strict=True) if x != y]
    return implication(
        conjunction(*(equal(x, y) for x, y in pairs)), zero(left.value - right.value)
    )


@_rule("congruence")
def no_loop(link: Atom) -> Atom:
    return implication(positive(link.value), nonzero(link.args[1] - link.args[2]))


@_rule("termwise")
def termwise(variables: Variables, summand: Poly) -> Atom:
    whole = total(variables, summand)
    level = conjunction(zero(whole), for_all(variables, zero(summand)))
    return disjunction(positive(-whole), exists(variables, positive(summand)), level)


def _apart(variable: Atom, summand: Poly, named: Sequence[Value]) -> tuple[Atom, Poly]:
    """That a variable is none of some values, and the sum over all values but those."""

    def is_new(value: Value, earlier: Sequence[Value]) -> Atom:
        return conjunction(*(negation(equal(value, other)) for other in earlier))

    own = (
        indicator(conjunction(in_domain(variable, value), is_new(value, named[:position])))
        * substitute(summand, {variable: value})
        for position, value in enumerate(named)
    )
    _require(functions.reads_only_players(summand, variable))
    return is_new(as_argument(variable), named), total([variable], summand) - add(own)


@_rule("termwise")
def termwise_apart(variable: Atom, summand: Poly, named: tuple[Value, ...]) -> Atom:
    """With some terms set apart, the rest is at most each of its terms if none is positive."""
    other, rest = _apart(variable, summand, named)
    below_each = for_all([variable], implication(other, nonnegative(summand - rest)))
    some_positive = exists([variable], conjunction(other, positive(summand)))
    some_nonzero = exists([variable], conjunction(other, nonzero(summand)))
    return conjunction(
        disjunction(conjunction(nonnegative(-rest), below_each), some_positive),
        disjunction(zero(rest), some_nonzero),
    )


@_rule("termwise")
def squares(variables: Variables, weight: Poly, base: Poly) -> Atom:
    _require(weight * weight == weight)
    return nonnegative(total(variables, weight * base * base))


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


@_rule("summation")
def summation(variables: Variables, fact: Atom, position: int, weight: Poly) -> Atom:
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


@_rule("counting")
def counted(variables: Variables, cell: Poly) -> Atom:
    _require(cell * cell == cell)
    return nonnegative(total(variables, cell))


@_rule("counting")
def inhabited(variables: Variables, cell: Poly) -> Atom:
    _require(cell * cell == cell)
    return equivalence(positive(total(variables, cell)), exists(variables, positive(cell)))


@_rule("counting")
def handshake(variables: Variables, cell: Poly) -> Atom:
    """Ordered pairs of two players, counted both ways, are even in number."""
    _require(cell.whole)
    i, j = variables
    both = (cell + substitute(cell, renaming([i, j], [j, i]))) * indicator(
        nonzero(i.value - j.value)
    )
    return is_integer(total(variables, both) * Fraction(1, 2))


def _links(graph: Atom, *avoid: Value) -> tuple[Atom, Atom, Poly]:
    """Two player variables, and the indicator of an edge between them in either direction."""
    i, j = fresh([PLAYER] * 2, graph, *avoid)
    out, back = at(graph, i.value, j.value), at(graph, j.value, i.value)
    return i, j, out + back - out * back


@_rule("graphs")
def connected_degrees(graph: Atom) -> Atom:
    i, j, link = _links(graph)
    spare = total([i, j], link) - 2 * (N - 1)
    facts = (
        nonnegative(spare),
        for_all([i], implication(positive(N - 1), positive(total([j], link)))),
    )
    return implication(functions.connected(graph), conjunction(*facts))


@_rule("graphs")
def tree_is_bipartite(graph: Atom) -> Atom:
    i, j, link = _links(graph)
    tree = conjunction(functions.connected(graph), zero(total([i, j], link) - 2 * (N - 1)))
    return implication(tree, functions.bipartite(graph))


def _splits(graph: Atom, vector: Atom) -> tuple[Atom, Atom]:
    """That a vector is constant, and that some edge joins two different entries of it."""
    i, j, link = _links(graph, vector)
    differ = nonzero(at(vector, i.value) - at(vector, j.value))
    constant = for_all([i], zero(at(vector, i.value) - at(vector, ZERO)))
    return constant, exists([i, j], conjunction(positive(link), differ))


@_rule("graphs")
def crossing_edge(graph: Atom, vector: Atom) -> Atom:
    return implication(functions.connected(graph), disjunction(*_splits(graph, vector)))


@_rule("graphs")
def component(graph: Atom) -> Atom:
    [side] = fresh([SUBSET], graph)
    cut_off = exists([side], negation(disjunction(*_splits(graph, side))))
    return disjunction(functions.connected(graph), cut_off)


@_rule("cauchy-schwarz")
def cauchy_schwarz(variable: Atom, x: Poly, y: Poly) -> Atom:
    xx, xy, yy = (total([variable], part) for part in (x * x, x * y, y * y))
    gap, proportional = xx * yy - xy * xy, for_all([variable], zero(x * yy - y * xy))
    return conjunction(nonnegative(gap), equivalence(positive(gap), negation(proportional)))


@_rule("jensen")
def jensen(variable: Atom, x: Poly, function: str) -> Atom:
    share = inverse(count(variable))
    mean = total([variable], x) * share
    if function == "exp":
        allowed, gap = TRUE, total([variable], exp(x)) - count(variable) * exp(mean)
    else:
        allowed = for_all([variable], positive(x))
        gap = count(variable) * log(mean) - total([variable], log(x))
    level = for_all([variable], zero(x - mean))
    facts = nonnegative(gap), equivalence(positive(gap), negation(level))
    return implication(allowed, conjunction(*facts))


@_rule("maximiser")
def maximiser(variable: Atom, objective: Poly) -> Atom:
    _require(variable.kind in ("player", "profile"))
    [other] = fresh([variable.data.domain], objective, variable)
    gap = objective - substitute(objective, renaming([variable], [other]))
    return exists([variable], for_all([other], nonnegative(gap)))


@_rule("maximiser")
def attained(largest: Atom) -> Atom:
    """What a `max` is."""
    variables, condition, body = opened(largest)
    gap = largest.value - body
    reached = exists(variables, conjunction(condition, zero(gap)))
    return conjunction(
        for_all(variables, implication(condition, nonnegative(gap))),
        implication(exists(variables, condition), reached),
    )


@_rule("first-order")
def first_order(players: Variables, unknown: Atom, poly: Poly, point: Poly) -> Atom:
    _require(all(a is unknown or unknown not in a.inside for a in poly.atoms))
    _require(unknown.kind == "real" and unknown not in point.inside)
    value, slope = (substitute(p, {unknown: point}) for p in (poly, derivative(poly, unknown)))
    return implication(
        for_all([*players, unknown], nonnegative(poly)),
        for_all(players, implication(zero(value), zero(slope))),
    )


@_rule("elementary")
def meaning(factor: Atom) -> Atom:
    """What a root, a floor, or an exponential of a logarithm is."""
    value, argument = factor.value, factor.args[0]
    if factor.op == "root":
        return implication(nonnegative(argument), zero(value**factor.data - argument))
    if factor.op == "floor":
        return conjunction(nonnegative(argument - value), positive(value + 1 - argument))
    if factor.op == "log":
        return implication(positive(argument), zero(exp(value) - argument))
    facts = []
    for logarithm in (a for a in argument.atoms if a.op == "log"):
        base, times = logarithm.args[0], argument.powers_of(logarithm)
        n = times.get(1, ZERO)
        if whole := int(n.constant_term):
            power = base**whole if whole > 0 else inverse(base) ** -whole
            rest = exp(argument - logarithm.value * whole)
            facts.append(implication(positive(base), zero(value - power * rest)))
        if set(times) == {1} and n.whole:  # Bernoulli's inequality.
            facts.append(implication(positive(base), nonnegative(value - 1 - n * (base - 1))))
    return conjunction(*facts)


def _curve(function: str, x: Poly) -> tuple[Poly, Atom]:
    """exp(x), log(x) or the root of a degree, and that x is in its domain."""
    if function == "exp":
        return exp(x), TRUE
    if function == "log":
        return log(x), positive(x)
    return functions.root(int(function), x), nonnegative(x)


@_rule("elementary")
def increasing(function: str, x: Poly, y: Poly) -> Atom:
    (fx, has_x), (fy, has_y) = _curve(function, x), _curve(function, y)
    both_ways = (equivalence(positive((x - y) * s), positive((fx - fy) * s)) for s in (1, -1))
    return implication(conjunction(has_x, has_y), conjunction(*both_ways))


@_rule("elementary")
def tangent(function: str, x: Poly, y: Poly) -> Atom:
    """At x, exp lies above its tangent at y, and log below."""
    (fx, has_x), (fy, has_y) = _curve(function, x), _curve(function, y)
    gap = fx - fy * (1 + x - y) if function == "exp" else x - y - (fx - fy) * y
    return implication(conjunction(has_x, has_y, nonzero(x - y)), positive(gap))


@_rule("elementary")
def logarithm_of_product(parts: tuple[Poly, ...]) -> Atom:
    gap = log(product(parts)) - add(map(log, parts))
    return implication(conjunction(*map(nonzero, parts)), zero(gap))


@_rule("elementary")
def enclosure(factor: Atom) -> Atom:
    """Rational bounds on exp or log of a constant, by ball arithmetic."""
    from flint import arb, fmpq

    x = factor.args[0].constant_term
    if (abs(x) > 100 and factor.op == "exp") or (x <= 0 and factor.op == "log"):
        return TRUE
    ball, scale = getattr(arb(fmpq(x.numerator, x.denominator)), factor.op)(), 10**9
    low, high = (ball * scale).lower().floor(), (ball * scale).upper().ceil()
    low, high = (Fraction(int(end.unique_fmpz()), scale) for end in (low, high))
    return conjunction(nonnegative(factor.value - low), nonnegative(high - factor.value))
