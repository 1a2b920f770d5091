"""The questions that the prover puts to Z3. The kernel asks again whatever a proof rests on."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import z3

from ...symbolic.normal_form.logic import conjunction
from ...symbolic.normal_form.terms import Atom, term
from ..kernel.smt import LINEAR_EFFORT, Answer, Decision, decide, run
from ..kernel.smtlib import Script

_MAX_MINIMISED = 80
_MAX_THINNED = 24
_BRIEF = 0.1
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
        self._sent = 1
        self._switches: dict[Atom, tuple[str, z3.BoolRef]] = {}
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

    def core(
        self,
        formulas: Sequence[Atom],
        assumed: Sequence[Atom] = (),
        *,
        linear: bool,
        least: bool = True,
    ) -> list[Atom] | None:
        """Few of some further formulas that cannot hold as well, if the solver finds that.
        With `least`, it spends some more work so that none can be spared."""
        switches = [*map(self._switch, formulas)]
        self._solver.set("core.minimize", least and len(formulas) <= _MAX_MINIMISED)
        if self._linear_answer(assumed, switches) == "unsat":
            core = {str(switch) for switch in self._solver.unsat_core()}
            return [formula for formula in formulas if self._switches[formula][0] in core]
        if linear:
            return None
        answer, solver, _ = self._solve(Script(linear=False), [*self._formulas, *assumed], formulas)
        if answer != "unsat":
            return None
        core = {int(str(marker)[1:]) for marker in solver.unsat_core()}
        fewer = [formula for position, formula in enumerate(formulas) if position in core]
        # The method for polynomials gives cores that are too large, and at times too small.
        if len(fewer) < len(formulas) and not self.refutes([*assumed, *fewer], linear=False):
            fewer = list(formulas)
        for formula in reversed(fewer) if least and len(fewer) <= _MAX_THINNED else ():
            others = [other for other in fewer if other is not formula]
            if self.refutes([*assumed, *others], linear=False, boost=_BRIEF):
                fewer = others
        return fewer

    def _switch(self, formula: Atom) -> z3.BoolRef:
        """A constant that implies a formula."""
        if formula not in self._switches:
            name, text = f"s{len(self._switches)}", self._linear.formula(formula)
            self._linear.lines += [f"(declare-const {name} Bool)", f"(assert (=> {name} {text}))"]
            self._switches[formula] = name, z3.Bool(name, self._context)
        return self._switches[formula][1]

    def _linear_answer(self, assumed: Sequence[Atom], others: Sequence[z3.BoolRef] = ()) -> Answer:
        switches = [self._switch(conjunction(*assumed))] if assumed else []
        if lines := self._linear.lines[self._sent :]:
            self._solver.from_string("\n".join(lines))
            self._sent += len(lines)
        answer, _, effort = run(self._solver, LINEAR_EFFORT, *switches, *others)
        self.effort += effort
        return answer

    def _solve(
        self,
        script: Script,
        formulas: Iterable[Atom],
        marked: Sequence[Atom] = (),
        boost: float = 1,
    ) -> Decision:
        demands = [f"(assert {script.formula(formula)})" for formula in formulas]
        demands += [
            f"(declare-const m{n} Bool)(assert (=> m{n} {script.formula(formula)}))"
            for n, formula in enumerate(marked)
        ]
        markers = [z3.Bool(f"m{n}", self._context) for n in range(len(marked))]
        text = "\n".join(script.lines[1:] + demands)
        return decide(text, self._context, *markers, linear=False, boost=boost)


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
