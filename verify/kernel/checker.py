"""Checks a certificate, with no search. Nothing else makes a symbolic `Proof`."""

import importlib
import math
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

from ...symbolic.language.tree import Statement
from ...symbolic.normal_form import failures
from ...symbolic.normal_form.failures import OutOfTimeError
from ...symbolic.normal_form.logic import clauses, conjunction, disjunction, negation, zero
from ...symbolic.normal_form.terms import Atom, remembered
from ..findings import NoProof, Proof, Step
from . import rules, sorts
from .cases import Case, Part, alternatives, parts_of
from .certificate import RefusedError, demand, read
from .checked import Checked, CheckedGoal, CheckedPart
from .derivation import (
    Argument,
    Cut,
    Derivation,
    Evaluate,
    Evident,
    Lemma,
    Line,
    Premise,
    Remark,
    Solve,
    Split,
    Use,
)
from .rules.registry import RULES, Rule
from .smt import has_no_model
from .smtlib import smtlib_of
from .task import Goal, Task

_MAX_CITATIONS = 1000


def check(
    statement: Statement,
    certificate: Any,
    lemmas: Sequence[Statement] = (),
    facts: Sequence[Statement] = (),
    *,
    until: float = math.inf,
    narrate: Callable[[Task, CheckedGoal, CheckedGoal], tuple[Step, ...]] | None = None,
) -> Proof | NoProof:
    """The proof that a certificate gives, or why it gives none.

    The lemmas and the facts must be proved already. `narrate` puts a checked proof into words."""
    try:
        with failures.until(until):
            task, goals = verified(statement, certificate, (*lemmas, *facts))
            steps = narrate(task, *goals) if narrate else ()
    except OutOfTimeError as error:
        return NoProof(str(error))
    except RefusedError as error:
        return NoProof(f"the certificate is refused: {error}")
    used = sorted({citation.source for goal in goals for citation in goal.used_citations})
    count = len(lemmas)
    uses = tuple(n for n in used if n < count), tuple(n - count for n in used if n >= count)
    return Proof(steps, certificate, uses)


def verified(
    statement: Statement, data: Any, sources: Sequence[Statement]
) -> tuple[Task, tuple[CheckedGoal, CheckedGoal]]:
    """Returns only if the statement is defined and true. Raises `RefusedError` otherwise."""
    all_rules()  # Their modules bring constructors too.
    try:
        task = Task(statement, sources)
        formulas = [x for goal in (task.defined, task.holds) for x in (*goal.assumptions, goal[1])]
        formulas += task.readable_sources.values()
        defined, holds = read(data, formulas)
        return task, (_goal(task, task.defined, defined), _goal(task, task.holds, holds))
    except OutOfTimeError, RefusedError:
        raise
    except Exception as error:  # Whatever stops a rule or a constructor, nothing is proved.
        known = isinstance(error, failures.UnsupportedError)
        raise RefusedError(str(error) if known else "it is malformed") from error


@cache
def all_rules() -> dict[str, Rule]:
    for module in pkgutil.iter_modules(rules.__path__):
        importlib.import_module(f".{module.name}", rules.__name__)
    return RULES


def _goal(task: Task, goal: Goal, argument: Argument) -> CheckedGoal:
    demand(len(argument.citations) <= _MAX_CITATIONS, "it cites too much")
    for citation in argument.citations:
        demand(0 <= citation.source < len(task.sources), "it cites a lemma that is not there")
    cited = [task.cited(citation, goal) for citation in argument.citations]
    parts = _parts(goal.cases(cited), argument.parts)
    return CheckedGoal(goal, dict(zip(cited, argument.citations, strict=True)), parts)


def _parts(
    cases: Iterable[tuple[Part, Case]], derivations: Sequence[Derivation]
) -> tuple[CheckedPart, ...]:
    cases = list(cases)
    demand(len(cases) == len(derivations), "it leaves out a part of a goal, or has one too many")
    pairs = zip(cases, derivations, strict=True)
    return tuple(CheckedPart(part, _refuted(case, step)) for (part, case), step in pairs)


def _shown(case: Case, formula: Atom, step: Cut | Evaluate) -> tuple[CheckedPart, ...]:
    demand(sorts.is_formula(formula), "it shows something that is no formula")
    cases = ((part, case.denying(part, step.premises)) for part in parts_of(formula))
    return _parts(cases, step.parts)


def _refuted(case: Case, step: Derivation) -> Checked:
    """Returns only if the case's formulas cannot all hold."""
    failures.seconds_left()
    match step:
        case Evident():
            demand(case.is_false, "a case that it calls evident is not")
            return Checked(step, case)
        case Solve(lines, linear):
            formulas = tuple(line_formula(case, line) for line in lines)
            script = obligation(lines, formulas, linear=linear)
            demand(has_no_model(script), "the solver does not confirm a case")
            return Checked(step, case, formulas, script=script)
        case Split(condition, branches):
            demand(sorts.is_formula(condition), "it splits on something that is no condition")
            options = alternatives(condition, with_tie=len(branches) == 3)
            demand(len(options) == len(branches), "it leaves out a case")
            below = map(_refuted, map(case.assuming, options), branches, strict=True)
            return Checked(step, case, options, tuple(below))
        case Use(lemma, rest):
            formula = line_formula(case, lemma)
            return Checked(step, case, (formula,), (_refuted(case.assuming(formula), rest),))
        case Cut(formula, _, _, rest):
            parts = _shown(case, formula, step)
            return Checked(step, case, (formula,), (_refuted(case.assuming(formula), rest),), parts)
        case Evaluate(factor, value, _, _, rest):
            demand(sorts.is_factor(factor), "it evaluates something that is no number")
            formula = zero(factor.value - value)
            parts, after = _shown(case, formula, step), case.with_value(factor, value)
            return Checked(step, case, (formula,), (_refuted(after, rest),), parts)


def line_formula(case: Case, line: Line) -> Atom:
    """What a line adds to those before it."""
    match line:
        case Premise(position):
            return case.formulas[position]
        case Remark():
            return conjunction()
        case Lemma(name, arguments, clause):
            demand(name in all_rules(), f"it uses the unknown rule {name!r}")
            lemma = RULES[name].lemma
            for parameter, value in sorts.parameters(lemma, arguments):
                fitting = sorts.fits(value, parameter.annotation)
                demand(fitting, f"the rule `{name}` has a wrong `{parameter.name}`")
            formula = stated(name, arguments)
            return formula if clause is None else list(clauses(formula))[clause]


@remembered
def stated(rule: str, arguments: tuple[object, ...]) -> Atom:
    return RULES[rule].lemma(*arguments)


def obligation(lines: Sequence[Line], formulas: Sequence[Atom], *, linear: bool) -> str:
    """A script with no model only if the lines contradict each other, and if all that they tell
    the reader follows from the lines so far."""
    rest = conjunction()
    for line, formula in zip(reversed(lines), reversed(formulas), strict=True):
        gives = None if isinstance(line, Premise) else line.gives
        demand(gives is None or sorts.is_formula(gives), "it concludes what is no formula")
        rest = conjunction(formula, rest if gives is None else disjunction(negation(gives), rest))
    return smtlib_of(rest.args if rest.op == "and" else [rest], linear=linear)
