"""Conditions on a parameter under which a false statement may hold.

The statement's own formulas suggest the values at which something changes. The parameter is moved
across them in the counterexample, and the exact evaluator says where it stops being one.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from ...symbolic.exact.evaluator import outcome
from ...symbolic.exact.values import Assignment
from ...symbolic.language.tree import Statement
from ...symbolic.normal_form.factors import denominator_power, factors
from ...symbolic.normal_form.notation import groups
from ...symbolic.normal_form.terms import Atom, N, Poly, Rational, constant, rank_of, substitute
from ...symbolic.normal_form.text import Writer
from ...symbolic.normal_form.translation import Translation
from ..findings import Correction

_STEPS = (Fraction(1, 97), Fraction(1, 3), 1, 7)
_MAX_THRESHOLDS = 8
_EXCEPT, _OUTSIDE, _CLOSED, _OPEN, _UNTESTED = range(5)
"""The kinds of condition, the weakest first. An untested one never met the assumptions."""

Proposal = tuple[int, tuple[str, ...]]


def parameter_conditions(statement: Statement, point: Assignment) -> Iterator[Correction]:
    translation, writer = Translation(statement.actions), Writer(statement.variables)
    formulas = [translation.formula(part) for part in (statement.says, *statement.given)]
    unknowns = {*N.atoms}.union(*(formula.free for formula in formulas))
    values = {
        unknown: constant(value)
        for unknown in sorted(unknowns, key=rank_of)
        if unknown.kind in ("real", "integer", "")
        and isinstance(value := point.get(writer.poly(unknown.value)), int | Fraction)
    }
    parameters = [unknown for unknown in values if unknown.kind]
    lines = {parameter: _Line(statement, point, parameter, writer) for parameter in parameters}
    for poly in dict.fromkeys([*_thresholds(formulas, values), *(p.value for p in parameters)]):
        for parameter in [p for p in parameters if poly.powers_of(p).keys() - {0} == {1}][:1]:
            others = {unknown: x for unknown, x in values.items() if unknown is not parameter}
            lines[parameter].mark(poly, substitute(poly, others))
    found = (proposal for line in lines.values() for proposal in line.conditions())
    for _, given in sorted(dict.fromkeys(found), key=lambda proposal: proposal[0]):
        yield Correction(given=given)


class _Line:
    """The values of one parameter, with the rest of a counterexample held fixed."""

    def __init__(
        self, statement: Statement, point: Assignment, parameter: Atom, writer: Writer
    ) -> None:
        self._statement, self._point, self._writer = statement, point, writer
        self._parameter = parameter
        self._edges: list[tuple[Rational, Poly]] = []
        """Each threshold's value here, and a polynomial that rises through 0 at it."""

    def mark(self, poly: Poly, here: Poly) -> None:
        edge = here.solved_for(self._parameter)
        if edge is not None and len(self._edges) < _MAX_THRESHOLDS:
            rising = here.terms[((self._parameter, 1),)] > 0
            self._edges.append((edge.constant_term, poly if rising else -poly))

    def _outcomes(self) -> dict[Rational, str]:
        name, edges = self._parameter.data.text, sorted({edge for edge, _ in self._edges})
        near = (edge + sign * step for edge in edges for sign in (1, -1) for step in (0, *_STEPS))
        between = (Fraction(x + y, 2) for x, y in itertools.pairwise(edges))
        return {
            x: outcome(self._statement, {**self._point, name: x})
            for x in {*near, *between, self._point[name]}
            if isinstance(x, int | Fraction)
            and (self._parameter.kind == "real" or x.denominator == 1)
        }

    def conditions(self) -> Iterator[Proposal]:
        outcomes, write = self._outcomes(), self._writer.comparison
        bad = sorted(x for x, found in outcomes.items() if found in ("fails", "undefined"))
        good = [x for x, found in outcomes.items() if found == "holds"]
        at_edges = [[poly for edge, poly in self._edges if edge == x] for x in bad]
        if not bad:
            return
        if all(at_edges):
            for polys in itertools.islice(itertools.product(*at_edges), 2):
                yield _EXCEPT if good else _UNTESTED, tuple(write(poly, "!=") for poly in polys)
        below, above = (list(self._beyond(bad, good, side)) for side in (-1, 1))
        for (low, [left]), (high, [right]) in zip(below, above, strict=False):
            if _UNTESTED not in (low, high) and not all(at_edges):
                yield _OUTSIDE, (f"{left} or {right}",)
        yield from (*above, *below)

    def _beyond(
        self, bad: Sequence[Rational], good: Sequence[Rational], side: int
    ) -> Iterator[Proposal]:
        """The nearest thresholds on one side of all the failures."""
        last, sign = max(x * side for x in bad), ">" if side > 0 else "<"
        clear = [(edge * side, poly) for edge, poly in self._edges if edge * side >= last]
        for edge, poly in clear:
            if edge == min(other for other, _ in clear):
                kind, relation = (_OPEN, sign) if edge == last else (_CLOSED, f"{sign}=")
                tested = any(x * side > edge for x in good)
                if tested or edge == last:
                    yield kind if tested else _UNTESTED, (self._writer.comparison(poly, relation),)


def _thresholds(formulas: Sequence[Atom], scalars: Mapping[Atom, Poly]) -> Iterator[Poly]:
    """The irreducible polynomials in the parameters that decide a comparison or a coefficient."""
    for formula in formulas:
        for part in sorted(formula.inside, key=rank_of):
            decides = part.op in ("positive", "zero", "exp")
            for poly in _parameter_parts(part.args[0]) if decides else ():
                if poly.atoms and all(unknown in scalars for unknown in poly.atoms):
                    for factor, _ in factors(poly * N ** denominator_power(poly))[1]:
                        yield factor * (1 if factor.items[-1][1] > 0 else -1) * (1 / factor.content)


def _parameter_parts(poly: Poly) -> Iterator[Poly]:
    """The coefficients, and the values where each indicator is 1 and each count is 1 or 2, or 0."""
    yield from (base for group in groups(poly) for base, _ in group.powers)
    others = [a for a in poly.atoms if a.op == "sum" or a.boolean]
    for count in (1, 2, 0):
        yield substitute(poly, {a: constant(min(count, 1) if a.boolean else count) for a in others})
