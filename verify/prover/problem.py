"""The questions that the prover puts to Z3. The kernel asks again whatever a proof rests on."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import z3

from ...symbolic.normal_form.terms import Atom, term
from ..kernel.smt import LINEAR_EFFORT, Answer, Decision, decide, run
from ..kernel.smtlib import Script, joined

_TRUE = re.compile(r"\(define-fun (p\d+) \(\) Bool\s+true\)")


@dataclass(frozen=True)
class Model:
    true: frozenset[Atom]
    """The leaves that hold."""
    scalars: dict[Atom, Fraction]
    """The values of N and of the scalar variables, where a nonlinear model has rational ones."""


class Problem:
    """A growing set of formulas to be refuted."""

    def __init__(self, context: z3.Context, formulas: Iterable[Atom] = ()) -> None:
        self.effort = 0
        """Z3's count of the resources that `linear` and `nonlinear` have used."""
        self._context = context
        self._formulas: dict[Atom, None] = {}
        self._linear, self._nonlinear = Script(linear=True), Script(linear=False)
        self._solver = z3.SimpleSolver(context)
        self._sent, self._serials = 1, itertools.count()
        for formula in formulas:
            self.require(formula)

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
        answer = self._linear_answer(assumed)
        return _model(self._solver, self._linear) if answer == "sat" else answer

    def nonlinear(self) -> Model | Answer:
        answer, solver, effort = self._solve(self._nonlinear, self._formulas)
        self.effort += effort
        return _model(solver, self._nonlinear) if answer == "sat" else answer

    def refutes(self, assumed: Sequence[Atom], *, linear: bool, boost: float = 1) -> bool:
        """Whether some further formulas cannot hold as well."""
        if self._linear_answer(assumed) == "unsat":
            return True
        if linear or not self.has_products:
            return False
        everything = [*self._formulas, *assumed]
        return self._solve(Script(linear=False), everything, boost=boost).answer == "unsat"

    def core(self, formulas: Sequence[Atom], *, linear: bool) -> list[Atom]:
        """Of formulas that contradict each other, few that still do."""
        answer, solver, _ = self._solve(Script(linear=linear), formulas, cores=True)
        if answer == "unsat":
            core = {int(str(marker)[1:]) for marker in solver.unsat_core()}
            fewer = [formula for position, formula in enumerate(formulas) if position in core]
            if linear or self._solve(Script(linear=linear), fewer).answer == "unsat":
                return fewer
        return list(formulas)

    def _linear_answer(self, assumed: Sequence[Atom]) -> Answer:
        wanted = joined("and", [self._linear.formula(formula) for formula in assumed], "true")
        switch = f"s{next(self._serials)}"
        lines, self._sent = self._linear.lines[self._sent :], len(self._linear.lines)
        lines += [f"(declare-const {switch} Bool)", f"(assert (=> {switch} {wanted}))"]
        self._solver.from_string("\n".join(lines))
        answer, _, effort = run(self._solver, LINEAR_EFFORT, z3.Bool(switch, self._context))
        self.effort += effort
        return answer

    def _solve(
        self, script: Script, formulas: Iterable[Atom], *, cores: bool = False, boost: float = 1
    ) -> Decision:
        names = [script.formula(formula) for formula in formulas]
        demands = [
            f"(declare-const m{n} Bool)(assert (=> m{n} {name}))" if cores else f"(assert {name})"
            for n, name in enumerate(names)
        ]
        markers = [z3.Bool(f"m{n}", self._context) for n in range(len(names) if cores else 0)]
        text = "\n".join(script.lines[1:] + demands)
        return decide(text, self._context, *markers, linear=script.linear, boost=boost)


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
