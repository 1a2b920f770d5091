"""Quantifier-free formulas as SMT-LIB.

Every atom becomes an unknown constant with a generated name, so no text of a user reaches a solver,
and no solver sees a division, an exponential or a quantifier. A linear script takes each product as
a further unknown. A nonlinear one multiplies, and takes integers as reals with no value strictly
between 0 and 1. Both weaken the problem, so `unsat` carries over.
"""

from collections.abc import Iterable, Sequence

from ...symbolic.normal_form.terms import POSITIVE, Atom, Monomial, Poly, Rational, sign_of, term


class Script:
    """Declarations and definitions, which grow as formulas are named."""

    def __init__(self, *, linear: bool) -> None:
        self.linear = linear
        self.lines = [f"(set-logic {'QF_LIRA' if linear else 'QF_NRA'})"]
        self.leaves: dict[str, Atom] = {}
        """The formulas that have no connective at the top, by name."""
        self.unknowns: dict[Monomial, str] = {}
        self._formulas: dict[Atom, str] = {}
        self._switches: dict[Atom, str] = {}

    @property
    def has_products(self) -> bool:
        return any(sum(abs(n) for _, n in monomial) > 1 for monomial in self.unknowns)

    def require(self, formula: Atom) -> None:
        self.lines.append(f"(assert {self.formula(formula)})")

    def formula(self, formula: Atom) -> str:
        if formula.op == "not":
            return f"(not {self.formula(formula.args[0])})"
        if formula not in self._formulas:
            self._define(formula)
        return self._formulas[formula]

    def _define(self, formula: Atom) -> None:
        text, gap = "", ""
        if formula.op == "and":
            text = joined("and", [self.formula(part) for part in formula.args], "true")
        elif formula.op in ("positive", "zero"):
            poly = formula.args[0]
            sort = self._sort(poly)
            total, nought = self._poly(poly, sort), _number(0, sort)
            text = f"({'>' if formula.op == 'positive' else '='} {total} {nought})"
            if poly.whole and not self.linear:
                below = (
                    f"(<= {total} 0.0)"
                    if formula.op == "positive"
                    else f"(<= {total} (- 1.0)) {text}"
                )
                gap = f"(assert (or (>= {total} 1.0) {below}))"
        name = self._formulas[formula] = f"p{len(self._formulas)}"
        self.lines.append(f"(declare-const {name} Bool)")
        self.lines += [f"(assert (= {name} {text}))"] if text else []
        self.lines += [gap] if gap else []
        if formula.op != "and":
            self.leaves[name] = formula

    def _sort(self, poly: Poly) -> str:
        return "Int" if self.linear and poly.whole else "Real"

    def _poly(self, poly: Poly, sort: str) -> str:
        terms = []
        for monomial, c in poly.items:
            numeric = tuple(pair for pair in monomial if not pair[0].boolean)
            text = _number(c, sort)
            if numeric:
                value = self._unknown(numeric)
                value = value if self._sort(term(numeric)) == sort else f"(to_real {value})"
                text = value if c == 1 else f"(* {text} {value})"
            if switches := [self._switch(a) for a, _ in monomial if a.boolean]:
                text = f"(ite {joined('and', switches, '')} {text} {_number(0, sort)})"
            terms.append(text)
        return joined("+", terms, _number(0, sort))

    def _switch(self, factor: Atom) -> str:
        if factor.op == "holds":
            return self.formula(factor.args[0])
        if factor not in self._switches:
            name = f"b{len(self._switches)}"
            self.lines.append(f"(declare-const {name} Bool)")
            for rival, other in self._switches.items():
                if factor.op == rival.op == "plays" and factor.args == rival.args:
                    self.lines.append(f"(assert (not (and {name} {other})))")
            self._switches[factor] = name
        return self._switches[factor]

    def _unknown(self, monomial: Monomial) -> str:
        if monomial in self.unknowns:
            return self.unknowns[monomial]
        value = term(monomial)
        opaque = value.as_atom or any(n < 0 or a.op == "inverse" for a, n in monomial)
        if not (self.linear or opaque):
            parts = [self._unknown(((a, 1),)) for a, n in monomial for _ in range(n)]
            return joined("*", parts, "")
        name = self.unknowns[monomial] = f"x{len(self.unknowns)}"
        sort = self._sort(value)
        self.lines.append(f"(declare-const {name} {sort})")
        if sign := sign_of(monomial):
            least = _number(int(sign == POSITIVE and value.whole), sort)
            strict = sign == POSITIVE and not value.whole
            self.lines.append(f"(assert ({'>' if strict else '>='} {name} {least}))")
        if value.size:
            self.lines.append(f"(assert (<= {name} {self._poly(value.size - 1, sort)}))")
        return name


def smtlib_of(formulas: Iterable[Atom], *, linear: bool) -> str:
    """A whole script that asks whether the formulas can all hold."""
    script = Script(linear=linear)
    for formula in formulas:
        script.require(formula)
    return "\n".join([*script.lines, "(check-sat)", ""])


def _number(value: Rational, sort: str) -> str:
    top, point = abs(value.numerator), ".0" if sort == "Real" else ""
    text = f"{top}{point}" if value.denominator == 1 else f"(/ {top}.0 {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


def joined(operator: str, parts: Sequence[str], empty: str) -> str:
    return f"({operator} {' '.join(parts)})" if len(parts) > 1 else parts[0] if parts else empty
