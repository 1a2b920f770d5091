"""Proves a statement for every N and every value of its variables, or says why it could not."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

import z3

from ...symbolic.algebra.definedness import Definedness
from ...symbolic.algebra.logic import conjunction, conjuncts
from ...symbolic.algebra.terms import Atom, OutOfTimeError, UnsupportedError, until
from ...symbolic.algebra.text import Writer
from ...symbolic.algebra.translation import Translation
from ...symbolic.language.tree import Statement
from ..exact.values import Assignment
from ..findings import NoProof, Obligation, Proof, Step
from .goals import cases, propagated
from .lemmas import RULES
from .refutation import MAX_WORK, Open, plainly_contradictory, refute

_ROUTINE = ("quantifiers", "signs", "congruence")
_MAX_SHOWN = 400


def prove(statement: Statement, deadline: float) -> Proof | NoProof:
    """A proof that the statement is defined and true wherever its assumptions hold."""
    try:
        with until(deadline):
            return _prove(statement)
    except (OutOfTimeError, UnsupportedError) as error:
        return NoProof(str(error))
    except RecursionError:
        return NoProof("the claim is nested too deeply for the prover")


def _prove(statement: Statement) -> Proof | NoProof:
    translation = Translation(statement.actions)
    *given, says = map(translation.formula, (*statement.given, statement.says))
    defined = Definedness(translation).in_turn((*statement.given, statement.says))
    context, writer = z3.Context(), Writer(statement.variables)
    if given and plainly_contradictory(conjuncts(propagated(given)), context):
        return NoProof("the assumptions contradict each other")

    steps = [Step("normal-form", RULES["normal-form"])]
    used = {node.op for node in translation.needs}
    steps += [
        Step(rule, RULES[rule]) for op, rule in (("mu", "gibbs"), ("limit", "limit")) if op in used
    ]
    # A claim about one given graph is the search's to decide.
    nodes = (node for part in (*statement.given, statement.says) for node in part.walk())
    work = MAX_WORK // 15 if any(node.op == "graph6" for node in nodes) else MAX_WORK
    numbers = itertools.count(1)
    for assumptions, goal, aim in (((), defined, "is defined"), (given, says, "holds")):
        for case in cases(assumptions, goal):
            outcome = refute(case.formulas, context, work)
            if isinstance(outcome, Open):
                return NoProof(f"no rule shows that the claim {aim}", _hints(outcome, statement))
            where = conjunction(*case.conditions)
            scope = f" where {writer.formula(where)}" if case.conditions else ""
            steps += [Step("cases", f"take the case{scope}")] if scope else []
            steps += _lemma_steps(outcome.lemmas, writer)
            obligation = Obligation(f"lemma-{next(numbers)}", outcome.smtlib)
            steps.append(Step("solver", f"Z3 concludes that the claim {aim}{scope}", (obligation,)))
    if steps[-1].rule != "solver":
        steps[0] = Step("normal-form", f"{steps[0].text}, and the claim reduces to True")
    return Proof(tuple(steps))


def _lemma_steps(lemmas: Sequence[tuple[str, Atom]], writer: Writer) -> Iterator[Step]:
    said = set()
    for rule, formula in lemmas:
        text = "" if rule in _ROUTINE else writer.formula(formula)
        text = text if 0 < len(text) <= _MAX_SHOWN else RULES[rule]
        if text not in said:
            said.add(text)
            yield Step(rule, text)


def _hints(outcome: Open, statement: Statement) -> tuple[Assignment, ...]:
    hint: dict[str, int | Fraction] = {}
    for unknown, value in outcome.model.scalars.items() if outcome.model else ():
        name = unknown.data.text if unknown.kind else "N"
        if name == "N" or (name in statement.variables and unknown.data.witness_of is None):
            hint[name] = value if unknown.kind == "real" else round(value)
    return (hint,) if hint else ()
