"""Closed forms of sums over a range. Gosper's algorithm proposes one, and induction proves it."""

from collections.abc import Iterator
from fractions import Fraction

lazy import sympy
lazy from sympy.concrete.gosper import gosper_term

from ....symbolic.normal_form.functions import exp, inverse
from ....symbolic.normal_form.logic import zero
from ....symbolic.normal_form.sums import prefix
from ....symbolic.normal_form.terms import (
    INTEGER,
    ONE,
    ZERO,
    Atom,
    N,
    Poly,
    add,
    outer_parts,
    product,
    remembered,
    substitute,
    symbol,
)
from ...kernel.rules.induction import in_order, induction
from ..branch import Branch, Move
from ..proposals import Have, Plan, planner, source
from .premises import use, with_premises
from .ranges import STEP, summand_of

_COUNT = symbol("#count", INTEGER)


@source(1)
def players_as_a_range(branch: Branch) -> Iterator[Move]:
    """Links a sum over the players with one over a range that has the same terms."""
    ranges = {summand_of(part) for part in branch.of_kind("prefix")}
    for whole in branch.of_kind("sum") if ranges else ():
        if [v.kind for v in whole.bound] == ["player"] and summand_of(whole) in ranges:
            yield Move(in_order, (STEP, summand_of(whole), N), (whole,), 1)


@planner
def closed_forms(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    steps: list[Plan] = []
    for factor in outer_parts(formulas[0]):
        if factor.op not in ("sum", "prefix") or [v.arity for v in factor.bound] != [0]:
            continue
        index = factor.bound[0]
        summand, stop = summand_of(factor), index.size or factor.args[1]
        if found := _antidifference(summand):
            scale, closed = found
            partial = prefix([STEP], summand, _COUNT.value)
            growth = substitute(closed, {STEP: _COUNT.value}) - substitute(closed, {STEP: ZERO})
            statement = zero(partial * scale - growth)
            plan = with_premises(formulas, induction, _COUNT, statement, ZERO, stop)
            last = Have(substitute(statement, {_COUNT: stop}), optional=True, by=plan)
            steps.append((last, use(in_order, STEP, summand, stop)) if index.size else (last,))
    yield from [sum(steps, ())] if steps else []


@remembered
def _antidifference(summand: Poly) -> tuple[Poly, Poly] | None:
    """A c that is free of STEP, and an F with F(STEP + 1) - F(STEP) = c * summand."""
    if not _is_hypergeometric(summand):
        return None
    unknowns: dict[Atom, sympy.Symbol] = {STEP: sympy.Symbol("k")}

    def of_poly(poly: Poly) -> sympy.Expr:
        terms = (sympy.Rational(c) * sympy.Mul(*(of(a) ** n for a, n in m)) for m, c in poly.items)
        return sympy.Add(*terms)

    def of(factor: Atom) -> sympy.Expr:
        if factor is STEP or STEP not in factor.inside:
            return unknowns.setdefault(factor, sympy.Symbol(f"x{len(unknowns)}"))
        if factor.op == "inverse":
            return 1 / of_poly(factor.args[0])
        rate = factor.args[0].powers_of(STEP).get(1, ZERO)
        base = rate.as_atom.args[0] if rate.as_atom and rate.as_atom.op == "log" else exp(rate)
        return of_poly(base) ** unknowns[STEP]

    def as_poly(expression: sympy.Expr) -> Poly:
        terms = sympy.Poly(expression, *unknowns.values()).terms()
        return add(
            product(a.value**n for a, n in zip(unknowns, powers, strict=True)) * Fraction(c.p, c.q)
            for powers, c in terms
        )

    ratio = gosper_term(of_poly(summand), unknowns[STEP])
    if ratio is None:
        return None
    powers = product(a.value for a in summand.atoms if a.op == "exp")
    rational = of_poly(substitute(summand, dict.fromkeys(powers.atoms, ONE)))
    top, bottom = sympy.fraction(sympy.factor(ratio * rational))
    scale, divisor = bottom.as_independent(unknowns[STEP], as_Add=False)
    return as_poly(scale), as_poly(top) * inverse(as_poly(divisor)) * powers


def _is_hypergeometric(summand: Poly) -> bool:
    """Whether this is a rational function of STEP, times a power with STEP in its exponent."""

    def fits(factor: Atom) -> bool:
        if factor is STEP or STEP not in factor.inside:
            return True
        inner = factor.args[0] if factor.op in ("exp", "inverse") else None
        if inner is None or any(STEP in a.inside and a is not STEP for a in inner.atoms):
            return False
        return factor.op == "inverse" or max(inner.powers_of(STEP)) == 1

    return len(summand.terms) == 1 and all(map(fits, summand.atoms))
