"""Z3's answers about formulas.

Effort is limited by Z3's own resource count, which does not depend on the machine.
"""

import itertools
import math
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import z3

from ...symbolic.normal_form.failures import OutOfTimeError, seconds_left, until
from ...symbolic.normal_form.terms import Atom, term
from .smtlib import Script, joined

_LINEAR_EFFORT = 2_000_000
_NONLINEAR_EFFORT = 150_000
_BRIEF_EFFORT = 45_000
# Z3's `qfnra-nlsat`, less its step `factor`, which corrupts memory if the effort runs out in it.
_NONLINEAR_METHOD = (
    *("simplify", "propagate-values", "elim-term-ite", "solve-eqs", "elim-uncnstr"),
    *("simplify", "tseitin-cnf", "simplify", "nlsat"),
)
_MAX_MINIMISED = 60
_SECONDS_PER_EFFORT = 2e-5
_OWN_WORD = re.compile(
    r"[a-z]\d*|[\d.]+|[-+*/<=>]+|set-logic|QF_[A-Z]+|declare-const|assert|check-sat"
    r"|Bool|Int|Real|true|false|not|and|or|ite|to_real"
)
_SPENT = re.compile(r":rlimit-count\s+(\d+)")
_TRUE = re.compile(r"\(define-fun (p\d+) \(\) Bool\s+true\)")

Answer = Literal["sat", "unsat", "unknown"]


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

    @property
    def effort(self) -> int:
        """Z3's count of the resources that all solvers of the context have used."""
        return sum(map(int, _SPENT.findall(repr(self._solver.statistics()))))

    def require(self, formula: Atom) -> None:
        if formula not in self._formulas:
            self._formulas[formula] = None
            self._linear.require(formula)

    def linear(self, assumed: Sequence[Atom] = ()) -> Model | Answer:
        """A model in which products are unknowns, and in which some further formulas hold."""
        wanted = joined("and", [self._linear.formula(formula) for formula in assumed], "true")
        switch = f"s{next(self._serials)}"
        lines, self._sent = self._linear.lines[self._sent :], len(self._linear.lines)
        lines += [f"(declare-const {switch} Bool)", f"(assert (=> {switch} {wanted}))"]
        self._solver.from_string("\n".join(lines))
        answer = _check(self._solver, _LINEAR_EFFORT, z3.Bool(switch, self._context))
        return _model(self._solver, self._linear) if answer == "sat" else answer

    def nonlinear(self) -> Model | Answer:
        answer, solver = self._solve(self._nonlinear, self._formulas, cores=False)
        return _model(solver, self._nonlinear) if answer == "sat" else answer

    def core(self, formulas: Sequence[Atom], *, linear: bool) -> list[Atom]:
        """Of formulas that contradict each other, few that still do."""
        answer, solver = self._solve(Script(linear=linear), formulas, cores=True)
        if answer == "unsat":
            core = {int(str(marker)[1:]) for marker in solver.unsat_core()}
            fewer = [formula for position, formula in enumerate(formulas) if position in core]
            if self._solve(Script(linear=linear), fewer, cores=False)[0] == "unsat":
                return fewer
        return list(formulas)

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
        return _decide(text, self._context, *markers, linear=script.linear)


def _decide(
    text: str, context: z3.Context, *assumed: z3.BoolRef, linear: bool, boost: int = 1
) -> tuple[Answer, z3.Solver]:
    """Polynomials go to the method that is complete for them, and then briefly to the general one,
    which can run away on them."""
    if not linear:
        solver = z3.Then(*_NONLINEAR_METHOD, ctx=context).solver()
        solver.set(unsat_core=True)
        solver.from_string(text)
        if (answer := _check(solver, boost * _NONLINEAR_EFFORT, *assumed)) != "unknown":
            return answer, solver
    solver = z3.SimpleSolver(context)
    solver.set("core.minimize", linear and len(assumed) <= _MAX_MINIMISED)
    solver.from_string(text)
    return _check(solver, boost * (_LINEAR_EFFORT if linear else _BRIEF_EFFORT), *assumed), solver


def _check(solver: z3.Solver, effort: int, *assumed: z3.BoolRef) -> Answer:
    # Work on algebraic numbers can swell without being counted, so the clock is a backstop.
    seconds = min(seconds_left(), effort * _SECONDS_PER_EFFORT)
    solver.set(rlimit=effort, timeout=math.ceil(1000 * seconds))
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
            # Either method may be the one that finishes, so each gets a short turn first.
            stated = "QF_LIRA" in smtlib
            for linear, boost in ((stated, 1), (True, 1), (stated, 10), (stated, 1000)):
                answer, _ = _decide(smtlib, z3.Context(), linear=linear, boost=boost)
                if answer != "unknown":
                    return answer == "unsat"
    except OutOfTimeError, z3.Z3Exception:
        pass
    return False
