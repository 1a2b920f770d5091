"""Moves on polynomials in real numbers, and on the elementary functions."""

import itertools
from collections.abc import Iterator

from ....symbolic.normal_form.factors import denominator_power, factors
from ....symbolic.normal_form.functions import exp, inverse
from ....symbolic.normal_form.logic import nonnegative, positive
from ....symbolic.normal_form.terms import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    N,
    Poly,
    add,
    constant,
    remembered,
    substitute,
    term,
)
from ...kernel.rules.analysis import (
    enclosure,
    increasing,
    logarithm_of_product,
    powers_in_order,
    tangent,
)
from ...kernel.rules.signs import some_part
from ..branch import Branch, Move
from ..proposals import Have, Plan, planner, source


@source(2)
def coefficients(branch: Branch) -> Iterator[Move]:
    """Takes an inequality apart by its real parameters, which may leave ones in whole numbers."""
    for fact in branch.facts:
        own = fact.op == "positive" and branch.depth[fact] == 0
        if own and len(parts := _by_parameters(fact.args[0])) > 1:
            yield Move(some_part, (parts,), (fact,), 2)


@planner
def coefficient_by_coefficient(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    """The same with each coefficient as a goal, where the parameters are assumed not negative."""
    excess = formulas[0].args[0] if formulas[0].op == "positive" else ZERO
    parameters = [a for a in excess.atoms if not a.whole]
    signed = all(
        nonnegative(a.value) in formulas or positive(a.value) in formulas for a in parameters
    )
    if signed and len(parts := _by_parameters(excess)) > 1:
        counts = (substitute(part, dict.fromkeys(parameters, ONE)) for part in parts)
        yield tuple(Have(nonnegative(-count)) for count in counts)


@remembered
def _by_parameters(poly: Poly) -> tuple[Poly, ...]:
    parts: dict[Monomial, list[Poly]] = {}
    for monomial, c in poly.items:
        parameters = tuple(pair for pair in monomial if not pair[0].whole)
        parts.setdefault(parameters, []).append(term(monomial) * c)
    return tuple(map(add, parts.values())) if all(len(p) > 1 for p in parts.values()) else ()


@source(1)
def elementary(branch: Branch) -> Iterator[Move]:
    together = {
        frozenset(pair)
        for _, poly in branch.bounds()
        for pair in itertools.combinations(
            [a for a in poly.atoms if a.op in ("exp", "log", "root")], 2
        )
    }
    for fact, poly in branch.bounds():
        for factor, other in _exponentiated(poly):
            yield Move(increasing, ("log", factor.args[0], other), (fact,), 1)
    curves = branch.of_kind("exp", "log", "root")
    for position, factor in enumerate(curves):
        function, x = str(factor.data or factor.op), factor.args[0]
        origin = ZERO if factor.op == "exp" else ONE
        yield Move(increasing, (function, x, origin), (factor,), 3)
        for other in curves[:position]:
            if (other.op, other.data) == (factor.op, factor.data):
                near, y = frozenset([factor, other]) in together, other.args[0]
                yield Move(increasing, (function, x, y), (factor, other), 1 if near else 3)
                for args in ((x, y), (y, x)) if near and factor.op != "root" else ():
                    yield Move(tangent, (function, *args), (factor, other), 5, True)
        if factor.op != "root":
            lemma = (enclosure, (factor,)) if x.is_constant else (tangent, (function, x, origin))
            yield Move(*lemma, (factor,), 4 - 3 * x.is_constant, True)
        if factor.op == "log" and len(parts := _parts(x)) > 1:
            yield Move(logarithm_of_product, (parts,), (factor,), 2)


@source(0)
def whole_powers(branch: Branch) -> Iterator[Move]:
    """Compares each power with the first few, and with the others of its base."""
    powers = [(factor, *found) for factor in branch.of_kind("exp") if (found := _as_power(factor))]
    for factor, base, x in powers:
        for small in map(constant, range(4 if _has_cube(branch, base) else 3)):
            yield Move(powers_in_order, (base, x, small), (factor,), 1, True)
    for (one, base, x), (other, same_base, y) in itertools.combinations(powers, 2):
        if base == same_base:
            yield Move(powers_in_order, (base, x, y), (one, other), 1, True)
            for pair in ((x + 1, y), (x, y + 1)):
                yield Move(powers_in_order, (base, *pair), (one, other), 2, True)


def _has_cube(branch: Branch, base: Poly) -> bool:
    return any((base**3).items[0][0] in poly.terms for _, poly in branch.bounds(quiet_too=True))


@remembered
def _as_power(factor: Atom) -> tuple[Poly, Poly] | None:
    """A base and an exponent that varies over whole numbers."""
    for logarithm in (a for a in factor.args[0].atoms if a.op == "log"):
        parts = factor.args[0].powers_of(logarithm)
        if [*parts] == [1] and parts[1].whole and not parts[1].is_constant:
            return logarithm.args[0], parts[1]
    return None


@remembered
def _exponentiated(poly: Poly) -> list[tuple[Atom, Poly]]:
    """Each logarithm that a comparison can be solved for, with exp of the other side."""
    solved = ((a, poly.solved_for(a)) for a in poly.atoms if a.op == "log")
    return [(a, exp(x)) for a, x in solved if x is not None and not a.args[0].is_constant]


@remembered
def _parts(poly: Poly) -> tuple[Poly, ...]:
    power = denominator_power(poly)
    scale, found = factors(poly * N**power)
    if len(poly.terms) == 1:
        [(monomial, scale)] = (poly * N**power).items
        found = [(a.value, n) for a, n in monomial]
    every = [constant(scale), inverse(N**power), *(part for part, n in found for _ in range(n))]
    return tuple(part for part in every if part != ONE)
