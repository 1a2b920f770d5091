"""Which lemmas about sums a branch calls for."""

import itertools
import math
from collections.abc import Iterator, Sequence

from ...symbolic.algebra.functions import plays
from ...symbolic.algebra.logic import indicator, negation, same
from ...symbolic.algebra.potential import everyone
from ...symbolic.algebra.sums import is_pattern, total
from ...symbolic.algebra.terms import (
    ONE,
    Atom,
    Monomial,
    Poly,
    constant,
    product,
    rank_of,
    remembered,
    renaming,
    substitute,
    term,
)
from . import lemmas
from .branch import Branch, Move
from .gathering import FIRST, INDICES, SECOND, Gathered, any_profile, from_each_index, gatherings

_MAX_CELLS = 36
_MAX_NAMED = 3
_MAX_PARTNERS = 6

Features = frozenset[tuple[Poly, ...]]
"""Each feature is a tuple of indicators of which exactly one is 1."""


def _has_sums(poly: Poly) -> bool:
    return any(factor.op == "sum" for factor in poly.atoms)


def _players_in(*parts: Poly | Atom) -> tuple[Poly, ...]:
    found = {v for part in parts for v in part.free if v.kind == "player"} - {*INDICES}
    return tuple(variable.value for variable in sorted(found, key=rank_of))


def termwise(branch: Branch) -> Iterator[Move]:
    """Looks at the terms of each compared sum."""
    for fact, poly in branch.bounds():
        if _has_sums(poly) and lemmas.simplified(fact) is fact:
            for position, way in enumerate(gatherings(poly)):
                yield from _termwise(branch, way, (fact,), 3 if position else 1)


def combinations(branch: Branch) -> Iterator[Move]:
    """Adds two comparisons in which all but the sums cancels, and looks at the terms."""
    by_rest: dict[Poly, list[tuple[Atom, Poly]]] = {}
    for fact, poly in branch.bounds(quiet_too=True):
        rest, opposite, scaled = _rest(poly)
        if _has_sums(poly) and not rest.is_constant and lemmas.simplified(fact) is fact:
            for other, complement in by_rest.get(opposite, [])[:_MAX_PARTNERS]:
                for way in _combined(scaled, complement):
                    yield Move(lemmas.termwise, way[:2], (fact, other), 2, True)
            by_rest.setdefault(rest, []).append((fact, scaled))


@remembered
def _combined(left: Poly, right: Poly) -> list[Gathered]:
    return gatherings(left + right)[:1]


def strictness(branch: Branch) -> Iterator[Move]:
    """Asks of each unequal sum on which side it lies."""
    for fact in branch.facts:
        core = negation(fact)
        if core.op == "zero" and fact not in branch.quiet and _has_sums(core.args[0]):
            if lemmas.simplified(fact) is fact:
                yield Move(lemmas.trichotomy, (core.args[0],), (fact,), 0)


@remembered
def _rest(poly: Poly) -> tuple[Poly, Poly, Poly]:
    """The terms without sums, their negative and the whole, all divided by their content."""
    rest = Poly({m: c for m, c in poly.items if not _has_sums(term(m))})
    return rest * (1 / rest.content), rest * (-1 / rest.content), poly * (1 / rest.content)


def _termwise(branch: Branch, way: Gathered, causes: tuple[Atom, ...], cost: int) -> Iterator[Move]:
    variables, summand, rest = way
    if not rest or len(variables) > 1:
        yield Move(lemmas.termwise, (variables, summand), causes, cost + bool(rest), True)
    if not rest:
        return
    if len(variables) == 1 or not _has_sums(rest):
        spread = variables, _with_rest(way)
        yield Move(lemmas.termwise, spread, causes, cost + len(variables) ** 2, True)
    if variables[0].kind == "profile":
        own = [(v,) for v in branch.vectors if v.kind == "profile" and not v.data.witness_of]
        for named in [_constants(variables[0]), *own]:
            yield Move(lemmas.termwise_apart, (*variables, summand, named), causes, cost, True)
    elif len(variables) == 1:
        named = _players_in(rest)[:_MAX_NAMED]
        yield Move(lemmas.termwise_apart, (*variables, summand, named), causes, cost + 1, True)


_with_rest = remembered(Gathered.with_rest.fget)


@remembered
def _constants(profile: Atom) -> tuple[Atom, ...]:
    return tuple(everyone(constant(action)) for action in profile.data.domain.actions)


def single_sums(branch: Branch) -> Iterator[Move]:
    """Bounds each sum by itself, and each by others of its shape."""
    sums = branch.of_kind("sum")
    for factor in sums:
        for lemma, args, cost in _about_sum(factor):
            yield Move(lemma, args, (factor,), cost, True)
    weighted = [factor for factor in sums if is_pattern(factor) and not _is_count(factor)]
    for left, right in itertools.permutations(weighted, 2):
        if len(left.bound) == len(right.bound) and _players_in(left) == _players_in(right):
            for way in gatherings(left.value - right.value)[:1]:
                yield Move(lemmas.termwise, way[:2], (left, right), 4, True)
        x, y = _square_root(left), _square_root(right)
        if x and y and left.rank < right.rank and total([FIRST], x * y).as_atom in branch.depth:
            yield Move(lemmas.cauchy_schwarz, (FIRST, x, y), (left, right), 2, True)


def _is_count(pattern: Atom) -> bool:
    return all(factor.boolean for factor in pattern.args[0].atoms)


@remembered
def _square_root(pattern: Atom) -> Poly | None:
    """An x for which the pattern is the sum of x**2 over the players."""
    for summand in from_each_index(pattern):
        monomial = summand.items[0][0]
        if len(summand.terms) == 1 and not all(a.boolean for a, _ in monomial):
            if all(a.boolean or n % 2 == 0 for a, n in monomial):
                return term((a, max(n // 2, 1)) for a, n in monomial)
    return None


@remembered
def _about_sum(factor: Atom) -> list[tuple[object, tuple[object, ...], int]]:
    found = []
    way = gatherings(factor.value)[0]
    variable, inner = way.variables[0], way.summand.as_atom
    if len(factor.bound) == 1 and inner and inner.op in ("exp", "log"):
        found.append(
            (lemmas.jensen, (variable, inner.args[0], inner.op), 2 + (not is_pattern(factor)))
        )
    if not is_pattern(factor):
        return found + [
            (lemmas.termwise_apart, (variable, way.summand * sign, _constants(variable)), 3)
            for sign in (-1, 1)
        ]
    if x := _square_root(factor):
        weight = product(a.value for a in x.atoms if a.boolean)
        found.append((lemmas.cauchy_schwarz, (FIRST, x, weight), 2))
    if len(factor.bound) == 2 and not _is_count(factor):
        found += [(lemmas.squares, (INDICES[:2], *pair), 2) for pair in _completed_squares(factor)]
    if len(factor.bound) > 2 or not _is_count(factor):
        found += [(lemmas.termwise, (way.variables, way.summand * sign), 3) for sign in (1, -1)]
    elif len(factor.bound) == 2:
        found.append((lemmas.handshake, way[:2], 3))
    return found


def _completed_squares(pattern: Atom) -> Iterator[tuple[Poly, Poly]]:
    """For a sum of w * x_i * y_j: the weights w and 1 - w, each with x_i + y_j and x_i - y_j."""
    monomial = substitute(pattern.args[0], renaming(pattern.bound, INDICES[:2])).items[0][0]
    weight = term(pair for pair in monomial if pair[0].boolean)
    x = term(pair for pair in monomial if not pair[0].boolean and SECOND not in pair[0].inside)
    y = term(pair for pair in monomial if not pair[0].boolean and SECOND in pair[0].inside)
    if ONE not in (x, y):
        yield from itertools.product((weight, 1 - weight), (x + y, x - y))


def counting(branch: Branch) -> Iterator[Move]:
    """Divides the players, or the pairs of them, by the features that the sums count."""
    counts = [
        a for a in branch.of_kind("sum") if is_pattern(a) and len(a.bound) < 3 and _is_count(a)
    ]
    early = tuple(sorted(branch.players[:_MAX_NAMED], key=rank_of))
    united: dict[tuple[int, object], tuple[Features, tuple[Atom, ...]]] = {}
    for pattern in counts:
        size, own = len(pattern.bound), _features(pattern)
        choices = [(own, (pattern,), 2)]
        for key, cost in (((size, _players_in(pattern)), 2), ((size, None), 3)):
            features, causes = united.get(key, (frozenset(), ()))
            if not own <= features and math.prod(map(len, features | own)) <= _MAX_CELLS:
                united[key] = features | own, (*causes, pattern)
                choices.append((*united[key], cost))
        for features, causes, cost in choices:
            for named, extra in (
                dict([(early, 1), (_players_in(*causes), 0)]).items() if size == 1 else [((), 0)]
            ):
                reasons = (*causes, *(named if extra else ()))
                for cell in _cells(features, size, named[:_MAX_NAMED]):
                    args = INDICES[:size], cell
                    yield Move(lemmas.counted, args, reasons, cost + extra, True)
                    yield Move(lemmas.inhabited, args, reasons, cost + extra + 1, True)


@remembered
def _features(pattern: Atom) -> Features:
    indices = INDICES[: len(pattern.bound)]
    found = set()
    for order in itertools.permutations(indices):
        for factor in substitute(pattern.args[0], renaming(pattern.bound, order)).atoms:
            if factor.op == "plays":
                actions = factor.args[0].data.domain.actions
                found.add(tuple(plays(action, *factor.args) for action in actions))
            else:
                found.add((factor.value, 1 - factor.value))
    return frozenset(found)


@remembered
def _cells(features: Features, size: int, named: tuple[Poly, ...]) -> list[Poly]:
    if math.prod(map(len, features)) > _MAX_CELLS:
        return []
    apart = product(1 - same(FIRST.value, p) for p in ([SECOND.value] if size == 2 else named))
    cells = [apart]
    for feature in sorted(features, key=lambda options: options[0].rank):
        cells = [narrowed for cell in cells for option in feature if (narrowed := cell * option)]
    return cells


def summation(branch: Branch) -> Iterator[Move]:
    """Sums each fact about all players, with weights that bring up the sums of the branch."""
    patterns = [factor for factor in branch.of_kind("sum") if is_pattern(factor)]
    for universal in branch.universals():
        variables, fact, bounds = _summable(universal)
        for position, summand in bounds:
            yield Move(lemmas.summation, (variables, fact, position, ONE), (universal,), 2, True)
            for pattern in patterns if variables == (FIRST,) else ():
                for weight in _weights(summand, pattern):
                    args = variables, fact, position, weight
                    yield Move(lemmas.summation, args, (universal, pattern), 3, True)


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
        for position, bound in enumerate(lemmas.bounds(fact))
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
