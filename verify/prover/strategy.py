"""The prover's main loop: split a case, settle values, search for lemmas, and try plans."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import z3

from ...symbolic.normal_form.failures import UnsupportedError
from ...symbolic.normal_form.logic import TRUE, conjunction, negation, zero
from ...symbolic.normal_form.terms import UNKNOWN, Atom
from ..kernel.cases import Case, Part, alternatives, parts_of
from ..kernel.derivation import Cut, Derivation, Evaluate, Evident, Lemma, Split, Use
from ..kernel.rules.quantifiers import witness
from .branch import Move
from .forward import in_reading_order
from .guesses import Guess, condition_in, guesses
from .linear_algebra.arguments import by_linear_algebra, has_matrix_words, has_systems
from .linear_algebra.scope import Session
from .problem import Model
from .proposals import Have, Plan, Planner, plans
from .refutation import HEAD_START, Budget, Refutation, Refuted, formula_of, lemma_of

_MAX_SPLITS = 3
_MAX_NAMED = 4
_MAX_PLANS = 8
_PLAN_DEPTH = 3
_PLAN_WORK = 300
BRIEF_WORK = 270


@dataclass(frozen=True)
class Aim:
    """A part of a goal, and what may still be spent on it."""

    part: Part
    work: int
    conditions: tuple[Atom, ...] = ()
    """Those of the splits so far."""
    plan_depth: int = _PLAN_DEPTH
    guessing: bool = True
    planners: tuple[Planner, ...] = ()
    """Those whose plans are being followed."""
    ignored: frozenset[Atom] = frozenset()
    """Assumptions of which the search is not told."""
    plan: Plan = ()
    """If there is one, the only way that is tried."""


@dataclass(frozen=True)
class Stuck:
    case: Case
    aim: Aim
    model: Model | None


class Strategy:
    """Refutes cases one after another, and remembers what it found."""

    def __init__(self, budget: Budget) -> None:
        self.context, self._budget = z3.Context(), budget
        self._algebra = Session(self.context, budget, budget.left * 2 / 3)
        self.openings: list[Move] = []
        self._right: set[tuple[Guess, tuple[Atom, ...]]] = set()
        self._wrong: set[tuple[Guess, tuple[Atom, ...]]] = set()
        self._refuted: list[Refuted] = []
        self._stuck: dict[tuple[tuple[Atom, ...], int, int], Stuck] = {}

    def show(
        self, cases: Iterable[tuple[Part, Case]], aim: Callable[[Part], Aim]
    ) -> tuple[Derivation, ...] | Stuck:
        found = []
        for part, case in cases:
            if isinstance(outcome := self._begin(case, aim(part)), Stuck):
                return outcome
            found.append(outcome)
        return tuple(found)

    def _begin(self, case: Case, aim: Aim, named: int = 0) -> Derivation | Stuck:
        """Gives a name to whatever is assumed to exist."""
        universal = next((x for x in map(negation, case.formulas) if x.op == "all"), None)
        if universal is not None and named < _MAX_NAMED:
            rest = self._begin(case.assuming(witness(universal)), aim, named + 1)
            return rest if isinstance(rest, Stuck) else Use(Lemma("witness", (universal,)), rest)
        if not aim.plan:
            return self._refute(case, aim)
        found = self._follow(aim.plan, case, replace(aim, plan=()), changed=True)
        return Stuck(case, aim, None) if found is None else found

    def _refute(self, case: Case, aim: Aim) -> Derivation | Stuck:
        if case.is_false:
            return Evident()
        if known := self._known(case):
            return self._leaf(case, aim, known)
        if len(aim.conditions) < _MAX_SPLITS and (
            test := condition_in(conjunction(*case.formulas))
        ):
            return self._split(case, aim, test)
        key = (
            _heeded(case, aim),
            aim.work,
            aim.plan_depth if aim.work > HEAD_START else -aim.guessing,
        )
        if key not in self._stuck:
            outcome = self._evaluate(case, aim) or self._search(case, aim)
            if not isinstance(outcome, Stuck):
                return outcome
            self._stuck[key] = outcome
        return self._stuck[key]

    def _known(self, case: Case) -> Refuted | None:
        return next((r for r in self._refuted if all(x in case.origins for x in r.premises)), None)

    def _leaf(self, case: Case, aim: Aim, refuted: Refuted) -> Derivation:
        return in_reading_order(case, negation(aim.part.conclusion), refuted, self.context)

    def _split(self, case: Case, aim: Aim, test: Atom) -> Derivation | Stuck:
        """A tie gets a case of its own, unless a brief search does without."""

        def branch(condition: Atom, work: int = aim.work) -> Derivation | Stuck:
            narrower = replace(aim, conditions=(*aim.conditions, condition), work=work)
            return self._refute(case.assuming(condition), narrower)

        if isinstance(first := branch(test), Stuck):
            return first
        _, *others = alternatives(test, with_tie=test.op == "positive" and not test.args[0].whole)
        if len(others) > 1:
            wide = branch(negation(test), min(aim.work, HEAD_START))
            if not isinstance(wide, Stuck):
                return Split(test, (first, wide))
        found = [first]
        for option in others:
            if isinstance(outcome := branch(option), Stuck):
                return outcome
            found.append(outcome)
        return Split(test, tuple(found))

    def _evaluate(self, case: Case, aim: Aim) -> Derivation | Stuck | None:
        """Replaces a maximum or a count whose guessed value can be shown."""
        found = guesses(conjunction(*case.formulas)) if aim.guessing else ()
        for guess in sorted(found, key=lambda guess: (guess, aim.conditions) not in self._right):
            if (guess, aim.conditions) not in self._wrong:
                outcome = self._with_value(case, aim, guess)
                (self._wrong if outcome is None else self._right).add((guess, aim.conditions))
                if outcome is not None:
                    return outcome
        return None

    def _with_value(self, case: Case, aim: Aim, guess: Guess) -> Derivation | Stuck | None:
        unknown, value, reason = guess
        work = min(aim.work, HEAD_START if unknown.op == "max" else _PLAN_WORK)
        brief = partial(Aim, work=work, plan_depth=0, guessing=False)

        def shown(case: Case, goal: Atom) -> tuple[tuple[int, ...], tuple[Derivation, ...] | Stuck]:
            premises = tuple(n for n, x in enumerate(case.formulas) if unknown not in x.inside)
            return premises, self.show(_denying(case, goal, premises), brief)

        premises, parts = shown(case, reason)
        if isinstance(parts, Stuck):
            return None
        case = case if reason is TRUE else case.assuming(reason)
        more, exact = shown(case, zero(unknown.value - value))
        if isinstance(exact, Stuck):
            return None
        if isinstance(rest := self._refute(case.with_value(unknown, value), aim), Stuck):
            return rest
        found = Evaluate(unknown, value, more, exact, rest)
        return found if reason is TRUE else Cut(reason, premises, parts, found)

    def _search(self, case: Case, aim: Aim) -> Derivation | Stuck:
        if self._budget.left <= 0:
            return Stuck(case, aim, None)
        algebra = partial(by_linear_algebra, self._algebra, case, negation(aim.part.conclusion))
        whole = aim.plan_depth == _PLAN_DEPTH
        if (spectral := whole and has_matrix_words(case)) and (found := algebra()) is not None:
            return found
        search = Refutation(_heeded(case, aim), self.context, aim.work, self.openings)
        refuted = search.continued(self._budget, pause=HEAD_START if aim.planners else BRIEF_WORK)
        systems = whole and not (refuted or spectral) and has_systems(case)
        if systems and (found := algebra()) is not None:
            return found
        if not refuted and aim.plan_depth and aim.work > HEAD_START:
            inner = replace(aim, work=min(aim.work, _PLAN_WORK), plan_depth=aim.plan_depth - 1)
            for planner, plan in itertools.islice(plans(case.formulas, aim.planners), _MAX_PLANS):
                if self._budget.left < aim.work:  # The plain search is owed the rest.
                    break
                within = replace(inner, planners=(*aim.planners, planner))
                if (found := self._follow(plan, case, within)) is not None:
                    return found
        if refuted := refuted or search.continued(self._budget):
            self._refuted.append(refuted)
            return self._leaf(case, aim, refuted)
        return Stuck(case, aim, search.model)

    def _follow(self, plan: Plan, case: Case, aim: Aim, changed: bool = False) -> Derivation | None:
        if case.is_false or not plan:
            outcome = self._refute(case, aim) if changed else None
            return None if isinstance(outcome, Stuck) else outcome
        step, later = plan[0], plan[1:]
        try:
            if isinstance(step, Have):
                left_out = (*step.without, *(x for x in case.formulas[:1] if _has_binders(x)))
                kept = (n for n, x in enumerate(case.formulas) if x not in left_out)
                premises, work = tuple(kept), HEAD_START if step.optional else aim.work
                own = partial(
                    Aim, work=work, plan_depth=aim.plan_depth, plan=step.by, planners=aim.planners
                )
                parts = self.show(_denying(case, step.formula, premises), own)
                if isinstance(parts, Stuck):
                    return self._follow(later, case, aim, changed) if step.optional else None
                formula, node = step.formula, partial(Cut, step.formula, premises, parts)
            else:
                formula, node = formula_of(step.lemma, step.args), partial(Use, lemma_of(step))
            if formula is TRUE:
                return self._follow(later, case, aim, changed)
            rest = self._follow(later, case.assuming(formula), aim, True)
        except UnsupportedError:
            return None
        return None if rest is None else node(rest)


def _heeded(case: Case, aim: Aim) -> tuple[Atom, ...]:
    first, *others = case.formulas or [TRUE]
    return first, *(x for x in others if case.origins[x].isdisjoint(aim.ignored))


def _has_binders(denial: Atom) -> bool:
    """Whether it compares sums or the like, other than counts such as degrees."""
    binders = (part for part in denial.inside if part.bound and denial.op != "all")
    return any(x.op != "sum" or x.height > 1 or x.sign == UNKNOWN for x in binders)


def _denying(case: Case, goal: Atom, premises: Sequence[int]) -> list[tuple[Part, Case]]:
    return [(part, case.denying(part, premises)) for part in parts_of(goal)]
