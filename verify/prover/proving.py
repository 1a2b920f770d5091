"""Proves a statement for every N and every value of its variables, or says why it could not."""

from collections.abc import Sequence
from fractions import Fraction

import z3

from ...symbolic.algebra.definedness import Definedness
from ...symbolic.algebra.logic import conjunction, conjuncts, nonzero
from ...symbolic.algebra.terms import Atom, OutOfTimeError, UnsupportedError, substitute, until
from ...symbolic.algebra.text import Writer
from ...symbolic.algebra.translation import Translation
from ...symbolic.language.tree import Statement
from ..exact.values import Assignment
from ..findings import NoProof, Obligation, Proof, Step
from .goals import cases, guesses_at_maxima, propagated
from .lemmas.rules import RULES
from .refutation import BRIEF_WORK, MAX_WORK, Open, Refuted, plainly_contradictory, refute

_ROUTINE = ("quantifiers", "signs", "congruence")
_RULE_OF_OPERATION = {"mu": "gibbs", "limit": "limit"}
_MAX_SHOWN = 400


def prove(statement: Statement, deadline: float, *, brief: bool = False) -> Proof | NoProof:
    """A proof that the statement is defined and true wherever its assumptions hold.

    A `brief` attempt gives up after a fraction of the work, which is enough for most proofs."""
    try:
        with until(deadline):
            return _prove(statement, BRIEF_WORK if brief else MAX_WORK)
    except (OutOfTimeError, UnsupportedError) as error:
        return NoProof(str(error))
    except RecursionError:
        return NoProof("the claim is nested too deeply for the prover")


def _prove(statement: Statement, work: int) -> Proof | NoProof:
    translation = Translation(statement.actions)
    *given, says = map(translation.formula, (*statement.given, statement.says))
    defined = Definedness(translation).in_turn((*statement.given, statement.says))
    argument = _Argument(statement, work)
    if given and plainly_contradictory(conjuncts(propagated(given)), argument.context):
        return NoProof("the assumptions contradict each other")
    for assumptions, goal, aim in (((), defined, "is defined"), (given, says, "holds")):
        if left := argument.show(assumptions, goal, f"the claim {aim}"):
            return NoProof(f"no rule shows that the claim {aim}", _hints(left, statement))
    closed = "" if argument.steps else ", and the claim reduces to True"
    used = {node.op for node in translation.needs}
    return Proof(
        (
            Step("normal-form", RULES["normal-form"] + closed),
            *(Step(rule, RULES[rule]) for op, rule in _RULE_OF_OPERATION.items() if op in used),
            *argument.steps,
        )
    )


class _Argument:
    """The steps of a proof, as its goals are shown."""

    def __init__(self, statement: Statement, work: int) -> None:
        self.steps: list[Step] = []
        self.context = z3.Context()
        self._writer = Writer(statement.variables)
        self._outcomes: dict[tuple[Atom, ...], Open | Refuted] = {}
        # A claim about one given graph is the search's to decide.
        nodes = (node for part in (*statement.given, statement.says) for node in part.walk())
        self._work = MAX_WORK // 15 if any(node.op == "graph6" for node in nodes) else work

    def show(self, assumptions: Sequence[Atom], goal: Atom, aim: str) -> Open | None:
        """Adds the steps that show a goal, or returns the case that is left."""
        for case in cases(assumptions, goal):
            where = self._writer.formula(conjunction(*case.conditions))
            scope = f" where {where}" if case.conditions else ""
            self.steps += [Step("cases", f"take the case{scope}")] if scope else []
            formulas = self._with_known_maxima(case.formulas)
            if left := self._refute(formulas, self._work, aim + scope):
                return left
        return None

    def _with_known_maxima(self, formulas: tuple[Atom, ...]) -> tuple[Atom, ...]:
        """Replaces each maximum over profiles that a constant profile can be shown to attain."""
        for largest, values in guesses_at_maxima(conjunction(*formulas)):
            known = [formula for formula in formulas if largest not in formula.inside]
            for value in values:
                aim = f"{self._writer.poly(largest.value)} is {self._writer.poly(value)}"
                denial = nonzero(largest.value - value)
                if not self._refute((denial, *known), self._work // 6, aim):
                    formulas = tuple(substitute(part, {largest: value}) for part in formulas)
                    break
        return formulas

    def _refute(self, formulas: tuple[Atom, ...], work: int, aim: str) -> Open | None:
        if formulas not in self._outcomes:
            outcome = self._outcomes[formulas] = refute(formulas, self.context, work)
            if isinstance(outcome, Refuted):
                self.steps += self._lemma_steps(outcome)
                number = 1 + sum(len(step.obligations) for step in self.steps)
                obligation = Obligation(f"lemma-{number}", outcome.smtlib)
                self.steps.append(Step("solver", f"Z3 concludes that {aim}", (obligation,)))
        outcome = self._outcomes[formulas]
        return outcome if isinstance(outcome, Open) else None

    def _lemma_steps(self, outcome: Refuted) -> list[Step]:
        steps = {}
        for rule, formula in outcome.lemmas:
            text = "" if rule in _ROUTINE else self._writer.formula(formula)
            steps[Step(rule, text if 0 < len(text) <= _MAX_SHOWN else RULES[rule])] = None
        return list(steps)


def _hints(outcome: Open, statement: Statement) -> tuple[Assignment, ...]:
    hint: dict[str, int | Fraction] = {}
    for unknown, value in outcome.model.scalars.items() if outcome.model else ():
        name = unknown.data.text if unknown.kind else "N"
        if name == "N" or (name in statement.variables and unknown.data.witness_of is None):
            hint[name] = value if unknown.kind == "real" else round(value)
    return (hint,) if hint else ()
