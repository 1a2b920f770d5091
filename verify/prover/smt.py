"""Quantifier-free formulas as SMT-LIB, and Z3's answers about them.

Every atom becomes an unknown constant with a generated name, so no text of a user reaches a solver,
and no solver sees a division, an exponential or a quantifier. A linear script takes each product as
a further unknown. A nonlinear one multiplies, and takes integers as reals with no value strictly
between 0 and 1. Both weaken the problem, so `unsat` carries over. Effort is limited by Z3's own
resource count, which does not depend on the machine.
"""

import itertools
import math
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import z3

from ...symbolic.algebra.terms import (
    POSITIVE,
    Atom,
    Monomial,
    N,
    OutOfTimeError,
    Poly,
    Rational,
    seconds_left,
    sign_of,
    term,
    until,
)

_LINEAR_EFFORT = 2_000_000
_NONLINEAR_EFFORT = 150_000
_OWN_WORD = re.compile(
    r"[a-z]\d*|[\d.]+|[-+*/<=>]+|set-logic|QF_[A-Z]+|declare-const|assert|check-sat"
    r"|Bool|Int|Real|true|false|not|and|or|ite|to_real"
)
_TRUE = re.compile(r"\(define-fun (p\d+) \(\) Bool\s+true\)")

Answer = Literal["sat", "unsat", "unknown"]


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

    @property
    def text(self) -> str:
        return "\n".join([*self.lines, "(check-sat)", ""])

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
            text = _joined("and", [self.formula(part) for part in formula.args], "true")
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
                text = f"(ite {_joined('and', switches, '')} {text} {_number(0, sort)})"
            terms.append(text)
        return _joined("+", terms, _number(0, sort))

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
            return _joined("*", parts, "")
        name = self.unknowns[monomial] = f"x{len(self.unknowns)}"
        sort = self._sort(value)
        self.lines.append(f"(declare-const {name} {sort})")
        if sign := sign_of(monomial):
            least = _number(int(sign == POSITIVE and value.whole), sort)
            strict = sign == POSITIVE and not value.whole
            self.lines.append(f"(assert ({'>' if strict else '>='} {name} {least}))")
        if value.is_player:
            self.lines.append(f"(assert (<= {name} {self._poly(N - 1, sort)}))")
        return name


def _number(value: Rational, sort: str) -> str:
    top, point = abs(value.numerator), ".0" if sort == "Real" else ""
    text = f"{top}{point}" if value.denominator == 1 else f"(/ {top}.0 {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


def _joined(operator: str, parts: Sequence[str], empty: str) -> str:
    return f"({operator} {' '.join(parts)})" if len(parts) > 1 else parts[0] if parts else empty


@dataclass(frozen=True)
class Model:
    true: frozenset[Atom]
    """The leaves that hold."""
    scalars: dict[Atom, Fraction]
    """The values of N and of the scalar variables, where a nonlinear model has rational ones."""


class Problem:
    """A growing set of formulas to be refuted."""

    def __init__(self, context: z3.Context) -> None:
        self._context = context
        self._formulas: dict[Atom, None] = {}
        self._linear, self._nonlinear = Script(linear=True), Script(linear=False)
        self._solver = z3.SimpleSolver(context)
        self._sent, self._serials = 1, itertools.count()

    def __len__(self) -> int:
        return len(self._formulas)

    @property
    def has_products(self) -> bool:
        return self._linear.has_products

    def require(self, formula: Atom) -> None:
        if formula not in self._formulas:
            self._formulas[formula] = None
            self._linear.require(formula)

    def linear(self, assumed: Sequence[Atom] = ()) -> Model | Answer:
        """A model in which products are unknowns, and in which some further formulas hold."""
        wanted = _joined("and", [self._linear.formula(formula) for formula in assumed], "true")
        switch = f"s{next(self._serials)}"
        lines, self._sent = self._linear.lines[self._sent :], len(self._linear.lines)
        lines += [f"(declare-const {switch} Bool)", f"(assert (=> {switch} {wanted}))"]
        self._solver.from_string("\n".join(lines))
        answer = _check(self._solver, _LINEAR_EFFORT, z3.Bool(switch, self._context))
        return _model(self._solver, self._linear) if answer == "sat" else answer

    def nonlinear(self) -> Model | Answer:
        answer, solver = self._solve(self._nonlinear, self._formulas, cores=False)
        return _model(solver, self._nonlinear) if answer == "sat" else answer

    def certificate(self, *, linear: bool) -> tuple[list[Atom], str]:
        """For a refuted problem: few formulas that contradict each other, and their script."""
        needed = list(self._formulas)
        answer, solver = self._solve(Script(linear=linear), needed, cores=True)
        if answer == "unsat":
            core = {int(str(marker)[1:]) for marker in solver.unsat_core()}
            fewer = [formula for position, formula in enumerate(needed) if position in core]
            if self._solve(Script(linear=linear), fewer, cores=False)[0] == "unsat":
                needed = fewer
        script = Script(linear=linear)
        for formula in needed:
            script.require(formula)
        return needed, script.text

    def _solve(
        self, script: Script, formulas: Iterable[Atom], *, cores: bool
    ) -> tuple[Answer, z3.Solver]:
        names = [script.formula(formula) for formula in formulas]
        demands = [
            f"(declare-const m{n} Bool)(assert (=> m{n} {name}))" if cores else f"(assert {name})"
            for n, name in enumerate(names)
        ]
        markers = [z3.Bool(f"m{n}", self._context) for n in range(len(names) if cores else 0)]
        text = "\n".join(script.lines[1:] + demands)
        for solver, effort in _solvers(self._context, linear=script.linear):
            solver.from_string(text)
            if (answer := _check(solver, effort, *markers)) != "unknown":
                break
        return answer, solver  # pyright: ignore[reportPossiblyUnboundVariable]


def _solvers(context: z3.Context, *, linear: bool) -> Iterator[tuple[z3.Solver, int]]:
    """The methods to try in turn, with the effort for each."""
    yield z3.SimpleSolver(context), _LINEAR_EFFORT if linear else _NONLINEAR_EFFORT
    if not linear:
        solver = z3.Tactic("qfnra-nlsat", context).solver()
        solver.set(unsat_core=True)
        yield solver, _NONLINEAR_EFFORT


def _check(solver: z3.Solver, effort: int, *assumed: z3.BoolRef) -> Answer:
    solver.set(rlimit=effort, timeout=math.ceil(1000 * min(seconds_left(), 1e6)))
    answer = solver.check(*assumed)
    seconds_left()
    return "sat" if answer == z3.sat else "unsat" if answer == z3.unsat else "unknown"


def _model(solver: z3.Solver, script: Script) -> Model:
    model, scalars = solver.model(), {}
    for monomial, name in () if script.linear else script.unknowns.items():
        unknown = term(monomial).as_atom
        if unknown and (unknown.op == "N" or unknown.kind in ("real", "integer")):
            value = model.eval(z3.Real(name, solver.ctx), model_completion=True)
            if isinstance(value, z3.RatNumRef):
                scalars[unknown] = value.as_fraction()
    true = set(_TRUE.findall(model.sexpr()))
    return Model(frozenset(leaf for name, leaf in script.leaves.items() if name in true), scalars)


def is_unsat(smtlib: str, seconds: float) -> bool:
    """Whether Z3 shows, in the time given, that an SMT-LIB script has no model.

    The script may come from a stranger's report, and some commands open files. So it is read only
    if it keeps to the words of our own scripts."""
    if not all(_OWN_WORD.fullmatch(word) for word in re.findall(r"[^\s()]+", smtlib)):
        return False
    try:
        with until(time.monotonic() + seconds):
            for boost in (1, 10, 1000):
                for solver, effort in _solvers(z3.Context(), linear="QF_LIRA" in smtlib):
                    solver.from_string(smtlib)
                    if (answer := _check(solver, effort * boost)) != "unknown":
                        return answer == "unsat"
    except (OutOfTimeError, z3.Z3Exception):
        pass
    return False
