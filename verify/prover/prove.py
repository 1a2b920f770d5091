"""Proves a statement for every N and every value of its variables, or says why it could not."""

from collections.abc import Sequence
from fractions import Fraction

import z3

from ...symbolic.exact.values import Assignment
from ...symbolic.language.tree import Statement
from ...symbolic.normal_form.definedness import Definedness
from ...symbolic.normal_form.failures import OutOfTimeError, UnsupportedError, until
from ...symbolic.normal_form.logic import conjunction, conjuncts, negation, nonzero
from ...symbolic.normal_form.terms import Atom, substitute
from ...symbolic.normal_form.text import Writer
from ...symbolic.normal_form.translation import Translation
from ..findings import NoProof, Proof
from ..kernel.cases import Case, cases, guesses, propagated
from .account import Account
from .branch import Move
from .proposals import openings
from .refutation import MAX_WORK, Open, plainly_contradictory, refute

_GUESS_WORK = 150


def prove(
    statement: Statement,
    deadline: float,
    lemmas: Sequence[Statement] = (),
    facts: Sequence[Statement] = (),
) -> Proof | NoProof:
    """A proof that the statement is defined and true wherever its assumptions hold."""
    try:
        with until(deadline):
            return _prove(statement)
    except (OutOfTimeError, UnsupportedError) as error:
        return NoProof(str(error))
    except RecursionError:
        return NoProof("the claim is nested too deeply for the prover")


def _prove(statement: Statement) -> Proof | NoProof:
    translation, parts = Translation(statement.actions), (*statement.given, statement.says)
    *given, says = map(translation.formula, parts)
    defined = Definedness(translation).in_turn(parts)
    # A claim about one given graph is the search's to decide.
    one_graph = any(node.op == "graph6" for part in parts for node in part.walk())
    argument = _Argument(statement, MAX_WORK // 15 if one_graph else MAX_WORK)
    if given and plainly_contradictory(conjuncts(propagated(given)), argument.context):
        return NoProof("the assumptions contradict each other")
    if left := argument.show((), defined, "the claim is defined"):
        return NoProof("no rule shows that the claim is defined", _hints(left, statement))
    argument.openings += openings(statement, translation)
    if left := argument.show(given, says, "the claim holds"):
        return NoProof("no rule shows that the claim holds", _hints(left, statement))
    return Proof(argument.account.steps({node.op for node in translation.needs}))


class _Argument:
    """Shows goals one after another, and keeps an account of how."""

    def __init__(self, statement: Statement, work: int) -> None:
        self.account = Account(Writer(statement.variables))
        self.context = z3.Context()
        self.openings: list[Move] = []
        self._work = work
        self._contradictions: list[frozenset[Atom]] = []
        self._open: dict[tuple[Atom, ...], Open] = {}

    def show(self, assumptions: Sequence[Atom], goal: Atom, aim: str) -> Open | None:
        """Shows a goal, or returns the case that is left."""
        for case in cases(assumptions, goal):
            formulas = self._with_known_values(case)
            if left := self._refute(formulas, self._work, aim, case):
                return left
        return None

    def _with_known_values(self, case: Case) -> tuple[Atom, ...]:
        """Replaces each maximum or count whose guessed value can be shown."""
        formulas = case.formulas
        for unknown, values in guesses(conjunction(*formulas)):
            known = [formula for formula in formulas if unknown not in formula.inside]
            trials = {value: (nonzero(unknown.value - value), *known) for value in values}
            for value in sorted(trials, key=lambda value: not self._is_refuted(trials[value])):
                aim = negation(trials[value][0])
                if not self._refute(trials[value], min(self._work, _GUESS_WORK), aim, case):
                    formulas = tuple(substitute(part, {unknown: value}) for part in formulas)
                    break
        return formulas

    def _is_refuted(self, formulas: Sequence[Atom]) -> bool:
        return any(core.issubset(formulas) for core in self._contradictions)

    def _refute(
        self, formulas: tuple[Atom, ...], work: int, aim: str | Atom, case: Case
    ) -> Open | None:
        if formulas not in self._open and not self._is_refuted(formulas):
            outcome = refute(formulas, self.context, work, self.openings)
            if isinstance(outcome, Open):
                self._open[formulas] = outcome
            else:
                self._contradictions.append(outcome.used)
                self.account.add(outcome, aim, case.conditions)
        return None if self._is_refuted(formulas) else self._open[formulas]


def _hints(outcome: Open, statement: Statement) -> tuple[Assignment, ...]:
    hint: dict[str, int | Fraction] = {}
    for unknown, value in outcome.model.scalars.items() if outcome.model else ():
        name = unknown.data.text if unknown.kind else "N"
        if name == "N" or (name in statement.variables and unknown.data.witness_of is None):
            hint[name] = value if unknown.kind == "real" else round(value)
    return (hint,) if hint else ()
