"""Proposes corrections to a false statement. The judge checks each before it is shown."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from ...symbolic.algebra.factoring import denominator_power, factors
from ...symbolic.algebra.logic import conjunction, conjuncts
from ...symbolic.algebra.notation import groups
from ...symbolic.algebra.terms import (
    Atom,
    N,
    OutOfTimeError,
    Poly,
    UnsupportedError,
    constant,
    rank_of,
    substitute,
    until,
)
from ...symbolic.algebra.text import Writer
from ...symbolic.algebra.translation import Translation
from ...symbolic.language.syntax import parse
from ...symbolic.language.tree import Statement
from ..exact.evaluator import outcome
from ..exact.values import Assignment
from ..findings import Correction
from .goals import fixed_by

_MAX_LENGTH = 600
_STEPS = (Fraction(1, 97), Fraction(1, 3), 1, 7)


def corrections(
    statement: Statement, counterexample: Assignment, deadline: float
) -> Iterator[Correction]:
    """For an identity, a new right side. Then conditions on parameters, the weakest first."""
    for proposals in (_right_sides(statement), _conditions(statement, counterexample)):
        while True:
            proposal = None
            with suppress(OutOfTimeError, UnsupportedError, RecursionError), until(deadline):
                proposal = next(proposals, None)
            if proposal is None:
                break
            yield proposal


def _right_sides(statement: Statement) -> Iterator[Correction]:
    says = statement.says
    if says.op != "eq" or says.args[0].sort not in ("number", "vector", "matrix"):
        return
    translation, writer = Translation(statement.actions), Writer(statement.variables)
    sides = [translation.value(side) for side in says.args]
    if translation.needs or not all(side.text for side in says.args):
        return
    for fact in conjuncts(conjunction(*map(translation.formula, statement.given))):
        sides = [substitute(side, fixed_by(fact)) for side in sides]
    left, right = (_operand(side.text) for side in says.args)
    value, residual = (writer.array(p, says.args[0].sort) for p in (sides[0], sides[0] - sides[1]))
    amended = f"{right} - {residual[1:]}" if residual.startswith("-") else f"{right} + {residual}"
    # The left side in other words corrects nothing, unless those words are fewer.
    options = [amended] if _squeezed(value) == _squeezed(left) else [value, amended]
    for text in sorted(options, key=len) if sides[0] != sides[1] else ():
        if len(text) <= _MAX_LENGTH:
            yield Correction(says=f"{left} == {text}", residual=residual)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _operand(text: str) -> str:
    text = " ".join(text.split())
    return f"({text})" if isinstance(parse(text).tree, ast.IfExp) else text


def _conditions(statement: Statement, point: Assignment) -> Iterator[Correction]:
    """Conditions that exclude the counterexample, and under which it passes when moved a little."""
    translation, writer = Translation(statement.actions), Writer(statement.variables)
    formulas = [translation.formula(part) for part in (statement.says, *statement.given)]
    scalars = {
        variable: value
        for variable in sorted(frozenset().union(*(f.free for f in formulas)), key=rank_of)
        if variable.kind in ("real", "integer")
        and isinstance(value := point.get(variable.data.text), int | Fraction)
    }
    size = point["N"]
    assert isinstance(size, int)
    values = {a: constant(x) for a, x in [*scalars.items(), (N.atoms[0], size)]}
    found: list[tuple[int, str]] = []
    for poly in dict.fromkeys([*_thresholds(formulas, values), *(v.value for v in scalars)]):
        for variable in (v for v in scalars if poly.powers_of(v).keys() == {0, 1}):
            others = {a: x for a, x in values.items() if a is not variable}
            edge = substitute(poly, others).solved_for(variable)
            if edge is None:
                continue
            rising = substitute(poly, others).terms[((variable, 1),)] > 0
            name, at_edge = variable.data.text, edge.constant_term
            passes = {
                side: _passes(statement, point, variable, [at_edge + side * s for s in _STEPS])
                for side in (1, -1)
            }
            signs = {side: ">" if (side > 0) == rising else "<" for side in (1, -1)}
            if point[name] == at_edge and False not in passes.values() and any(passes.values()):
                found.append((0, writer.comparison(poly, "!=")))
            for side in (1, -1):
                if passes[side] and (scalars[variable] - at_edge) * side <= 0:
                    closed = _passes(statement, point, variable, [at_edge])
                    found.append(
                        (
                            2 - bool(closed),
                            writer.comparison(poly, signs[side] + "=" * bool(closed)),
                        )
                    )
            break
    for _, text in sorted(dict.fromkeys(found), key=lambda ranked: ranked[0]):
        yield Correction(given=(text,))


def _passes(
    statement: Statement, point: Assignment, variable: Atom, values: list[int | Fraction]
) -> bool | None:
    """False if the statement fails at one of the values, else True if it holds at one."""
    tried = [x for x in values if variable.kind == "real" or x.denominator == 1]
    outcomes = {outcome(statement, {**point, variable.data.text: x}) for x in tried}
    return False if outcomes & {"fails", "undefined"} else True if "holds" in outcomes else None


def _thresholds(formulas: list[Atom], scalars: dict[Atom, Poly]) -> Iterator[Poly]:
    """The irreducible polynomials in the parameters that decide a comparison or a coefficient."""
    for formula in formulas:
        for part in sorted(formula.inside, key=rank_of):
            for poly in _parameter_parts(part.args[0]) if part.op in ("positive", "zero") else ():
                if poly.atoms and all(unknown in scalars for unknown in poly.atoms):
                    for factor, _ in factors(poly * N ** denominator_power(poly))[1]:
                        yield factor * (1 if factor.items[-1][1] > 0 else -1) * (1 / factor.content)


def _parameter_parts(poly: Poly) -> Iterator[Poly]:
    """The coefficients of a polynomial, and its values where each count and indicator is 0, 1 or 2."""
    yield from (base for group in groups(poly) for base, _ in group.powers)
    others = [a for a in poly.atoms if a.op == "sum" or a.boolean]
    for count in (1, 2):
        yield substitute(poly, {a: constant(1 if a.boolean else count) for a in others})
    yield substitute(poly, {a: constant(0) for a in others})
