"""Turns a refutation into an argument that runs forward, from the assumptions to the claim.

A refutation is a heap of clauses `p or q or r`. A reader wants to be told that p and q fail, and so
r holds. So the clauses are put in an order in which those before rule out all but one option of
each. The goal's denial comes in last, unless the argument needs it. The kernel checks the result.
"""

from collections.abc import Sequence

import z3

from ...symbolic.normal_form.logic import (
    TRUE,
    disjunction,
    disjuncts,
    negation,
    nonnegative,
    zero,
)
from ...symbolic.normal_form.terms import Atom
from ..kernel.cases import Case
from ..kernel.checker import obligation
from ..kernel.derivation import Line, Premise, Remark, Solve
from ..kernel.rules.registry import RULES
from ..kernel.smt import has_no_model
from .problem import Problem
from .refutation import Refuted

_MAX_QUESTIONS = 150
_BOOST = 0.1
_TACIT = ("increasing",)
"""Rules whose lemmas a reader supplies, once told the reason."""


def in_reading_order(case: Case, denial: Atom, refuted: Refuted, context: z3.Context) -> Solve:
    premises = {x: Premise(case.formulas.index(x)) for x in refuted.premises}
    plain = Solve((*premises.values(), *refuted.lemmas.values()), refuted.linear)
    denied = [x for x in premises if denial in case.origins[x]]
    order = _Order(refuted, context, premises, denied)
    if not order.pending:
        return plain
    lines, formulas = zip(*order.lines(), strict=True)
    if refuted.linear or has_no_model(obligation(lines, formulas, linear=False)):
        return Solve(lines, refuted.linear)
    return plain


class _Order:
    def __init__(
        self,
        refuted: Refuted,
        context: z3.Context,
        premises: dict[Atom, Premise],
        denied: Sequence[Atom],
    ) -> None:
        self._linear, self._lemmas, self._premises = refuted.linear, refuted.lemmas, premises
        self._denied = list(denied)
        self._choices = [x for x, lemma in self._lemmas.items() if lemma.rule == "witness"]
        """Each says that a formula holds for all values, or fails at its witnesses."""
        self.pending = [x for x in reversed(self._lemmas) if self._is_told(x)]
        self._known = Problem(context)
        self._lines: list[tuple[Line, Atom]] = []
        self._failing: set[Atom] = set()
        self._told = set(premises)
        self._questions = 0

    def _is_told(self, clause: Atom) -> bool:
        rule = self._lemmas[clause].rule
        return rule not in _TACIT and (RULES[rule].words is not None or rule == "instance")

    def lines(self) -> list[tuple[Line, Atom]]:
        for formula, premise in self._premises.items():
            if formula not in self._denied:
                self._add(premise, formula)
        for clause, lemma in self._lemmas.items():
            if clause in self._choices:
                self._lines.append((lemma, clause))
            elif clause not in self.pending:
                self._add(lemma, clause)
        while self.pending:
            if not (self._conclude() or self._choose() or self._prepare() or self._deny()):
                self._tell(min(self.pending, key=lambda clause: len(self._open(clause))))
        self._deny()
        return self._lines

    def _add(self, line: Line, formula: Atom) -> None:
        self._lines.append((line, formula))
        self._known.require(formula)

    def _fails(self, option: Atom) -> bool:
        if option not in self._failing and self._questions < _MAX_QUESTIONS:
            self._questions += 1
            # A formula holds for all values if it holds at its witnesses.
            assumed = [option, *self._choices] if negation(option).op == "all" else [option]
            if self._known.refutes(assumed, linear=self._linear, boost=_BOOST):
                self._failing.add(option)
        return option in self._failing

    def _open(self, clause: Atom) -> list[Atom]:
        """The options that what is known leaves. The last is taken to be the conclusion."""
        options = without_ties(disjuncts(clause))
        left = [option for option in options[:-1] if not self._fails(option)]
        return left if left and self._fails(options[-1]) else [*left, options[-1]]

    def _conclude(self) -> bool:
        clause = next((clause for clause in self.pending if len(self._open(clause)) == 1), None)
        return clause is not None and self._tell(clause)

    def _tell(self, clause: Atom) -> bool:
        left = self._open(clause)
        for option in without_ties(disjuncts(clause)):
            fact = negation(option)
            if option not in left and _is_quantified(fact) and fact not in self._told:
                self._told.add(fact)
                self._lines.append((Remark(fact), TRUE))
                self._known.require(fact)
        self._told.add(gives := disjunction(*left))
        self._add(self._lemmas[clause]._replace(gives=gives), clause)
        self.pending.remove(clause)
        return True

    def _choose(self) -> bool:
        """Names a value that is known to exist."""
        for clause in self._choices:
            [universal] = self._lemmas[clause].arguments
            assert isinstance(universal, Atom)
            if self._fails(universal):
                self._choices.remove(clause)
                gives = disjunction(*(x for x in disjuncts(clause) if x is not universal))
                self._add(self._lemmas[clause]._replace(gives=gives), clause)
                return True
        return False

    def _prepare(self) -> bool:
        """Tells, with its conditions, a lemma that serves to show a premise of another."""
        wanted = {negation(option) for clause in self.pending for option in self._open(clause)}
        for clause in self.pending:
            serves = any(variable.data.witness_of in wanted for variable in clause.free)
            if serves and not any(negation(x).op == "all" for x in self._open(clause)):
                return self._tell(clause)
        return False

    def _deny(self) -> bool:
        denied, self._denied = self._denied, []
        for formula in denied:
            self._add(self._premises[formula], formula)
        return bool(denied)


def _is_quantified(formula: Atom) -> bool:
    return "all" in (formula.op, negation(formula).op)


def without_ties(options: list[Atom]) -> list[Atom]:
    """Writes `x > 0 or x == 0` as `x >= 0`."""
    for strict in (option for option in options if option.op == "positive"):
        if (tie := zero(strict.args[0])) in options:
            rest = [x for x in options if x is not tie and x is not strict]
            return [*rest, nonnegative(strict.args[0])]
    return options
