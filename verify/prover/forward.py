"""Turns a refutation into an argument that runs forward, from the assumptions to the claim.

A refutation is a heap of clauses `p or q or r`. A reader wants to be told that p and q fail, and so
r holds. So the clauses are put in an order in which those before rule out all but one option of
each. The goal's denial comes in last, unless the argument needs it. The kernel checks the result.
"""

from collections.abc import Sequence
from typing import cast

import z3

from ...symbolic.normal_form.logic import (
    FALSE,
    TRUE,
    disjunction,
    disjuncts,
    negation,
)
from ...symbolic.normal_form.terms import Atom, Poly
from ..kernel.cases import Case
from ..kernel.checker import obligation
from ..kernel.derivation import Line, Premise, Remark, Solve
from ..kernel.rules.registry import RULES
from ..kernel.smt import has_no_model
from ..prose.sentences import without_ties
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
    ordered = _with_reasons_in_place(order.lines(), Problem(context), linear=refuted.linear)
    lines, formulas = zip(*ordered, strict=True)
    if refuted.linear or has_no_model(obligation(lines, formulas, linear=False)):
        return Solve(lines, refuted.linear)
    return plain


def _with_reasons_in_place(
    lines: Sequence[tuple[Line, Atom]], known: Problem, *, linear: bool
) -> list[tuple[Line, Atom]]:
    """Moves each line that gives nothing to just before the first line that needs it."""
    placed: list[tuple[Line, Atom]] = []
    waiting: dict[Atom, Line] = {}
    for line, formula in (*lines, (Remark(FALSE), TRUE)):
        if isinstance(line, Premise) or line.gives is None:
            waiting[formula] = line
            continue
        waiting.pop(formula, None)
        known.require(formula)
        needed = known.core([*waiting], [negation(line.gives)], linear=linear) if waiting else []
        for reason in [*waiting] if needed is None else needed:
            placed.append((waiting.pop(reason), reason))
            known.require(reason)
        placed.append((line, formula))
        known.require(line.gives)
    return placed[:-1]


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
        self._chosen = {self._lemmas[clause].arguments[0] for clause in self._choices}
        self.pending = [x for x in reversed([*self._lemmas]) if self._is_told(x)]
        self._known = Problem(context)
        self._lines: list[tuple[Line, Atom]] = []
        self._failing: set[Atom] = set()
        self._possible: dict[Atom, int] = {}
        """Each option that was not ruled out, with how much was known then."""
        self._told = {*premises, *(x for x in self._lemmas if x not in self.pending)}
        self._questions = 0

    def _is_told(self, clause: Atom) -> bool:
        rule, arguments, *_ = self._lemmas[clause]
        if rule == "attained":  # That a maximum bounds each term goes without saying.
            return clause.op != "all"
        if not rule.startswith("instance"):
            return rule not in _TACIT and RULES[rule].words is not None
        # Nor need a reader be shown an instance at values that the argument has just named.
        values = [
            value for value in cast("tuple[Poly | Atom | None]", arguments[1]) if value is not None
        ]
        named = {
            v for choice in self._choices for v in choice.free if v.data.witness_of in self._chosen
        }
        plain = all(
            len(value.inside) <= 1 and (value.free or isinstance(value, Poly)) for value in values
        )
        return not (plain and any(not value.free.isdisjoint(named) for value in values))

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
            ways = self._choose, self._conclude, self._prepare, self._deny
            if not any(way() for way in ways):
                self._tell(min(self.pending, key=lambda clause: len(self._open(clause))))
        self._deny()
        return self._lines

    def _add(self, line: Line, formula: Atom) -> None:
        self._lines.append((line, formula))
        self._known.require(formula)

    def _fails(self, option: Atom) -> bool:
        is_new = option not in self._failing and self._possible.get(option) != len(self._known)
        if is_new and self._questions < _MAX_QUESTIONS:
            self._questions += 1
            self._possible[option] = len(self._known)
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
        """Tells a lemma with one open option. One about values that are yet to be named waits."""
        unnamed = {self._lemmas[choice].arguments[0] for choice in self._choices}
        ordered = sorted(
            self.pending, key=lambda x: any(v.data.witness_of in unnamed for v in x.free)
        )
        clause = next((clause for clause in ordered if len(self._open(clause)) == 1), None)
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
