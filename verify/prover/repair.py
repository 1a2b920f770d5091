"""Proposes corrections to a false statement. The judge checks each before it is shown."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from ...symbolic.algebra.factoring import denominator_power, factors
from ...symbolic.algebra.logic import conjunction, conjuncts
from ...symbolic.algebra.notation import groups
from ...symbolic.algebra.patterns import is_pattern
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
from ...symbolic.language.tree import Node, Statement
from ..exact.evaluator import outcome
from ..exact.values import Assignment
from ..findings import Correction
from .goals import fixed_by

_MAX_LENGTH = 600
_WORD = re.compile(r"\w+")
_PLAIN = ("var", "N", "number", "at", "mul", "div", "pow", "neg", "apply", "adj", "deg", "size")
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
    left, right = (translation.value(side) for side in says.args)
    for fact in conjuncts(conjunction(*map(translation.formula, statement.given))):
        left, right = (substitute(side, fixed_by(fact)) for side in (left, right))
    if left == right or not all(side.text for side in says.args) or not _is_closed(left - right):
        return
    typed, claimed = (_operand(side.text) for side in says.args)
    value, residual = (writer.array(poly, says.args[0].sort) for poly in (left, left - right))
    options = [] if _restates(says.args[0], left, value) else [value]
    if len(groups(left - right)) < len(groups(left)):  # Most of the right side is right.
        options.append(f"{claimed} + {residual}".replace(" + -", " - "))
    for text in sorted(options, key=len):
        if len(text) <= _MAX_LENGTH:
            yield Correction(says=f"{typed} == {text}", residual=residual)


def _is_closed(poly: Poly) -> bool:
    """Whether a polynomial is a formula that a paper could print, and not a list of cases."""
    for part in poly.inside:
        unresolved = part.op == "holds" and not part.merges
        if (
            unresolved
            or part.op in ("max", "root", "array")
            or (part.op == "sum" and not is_pattern(part))
        ):
            return False
    return True


def _restates(side: Node, value: Poly, text: str) -> bool:
    """Whether a side's normal form only says it again, which would correct nothing."""
    if sorted(_WORD.findall(text)) == sorted(_WORD.findall(side.text)):
        return True
    if len(value.terms) != 1:
        return False
    return text.startswith("sum(") or all(node.op in _PLAIN for node in side.walk())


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
        variable = next((v for v in scalars if poly.powers_of(v).keys() - {0} == {1}), None)
        line = substitute(poly, {a: x for a, x in values.items() if a is not variable})
        if variable and (edge := line.solved_for(variable)) is not None:
            rising = line.terms[((variable, 1),)] > 0
            for rank, sign in _safe_sides(statement, point, variable, edge.constant_term):
                turned = sign if rising else sign.translate(str.maketrans("<>", "><"))
                found.append((rank, writer.comparison(poly, turned)))
    for _, text in sorted(dict.fromkeys(found), key=lambda ranked: ranked[0]):
        yield Correction(given=(text,))


def _safe_sides(
    statement: Statement, point: Assignment, variable: Atom, edge: int | Fraction
) -> Iterator[tuple[int, str]]:
    """Relations to a threshold at which the counterexample stops being one, weak ones ranked first."""

    def passes(*offsets: int | Fraction) -> bool | None:
        return _passes(statement, point, variable, [edge + offset for offset in offsets])

    at_edge, above, below = passes(0), passes(*_STEPS), passes(*(-step for step in _STEPS))
    if at_edge is False and False not in (above, below) and (above or below):
        yield 0, "!="
    nearest = _STEPS[0] if variable.kind == "real" else 1
    for sign, safe, beyond in ((">", above, -nearest), ("<", below, nearest)):
        if safe and (at_edge is False or passes(beyond) is False):
            yield (2, sign) if at_edge is False else (1, f"{sign}=")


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
