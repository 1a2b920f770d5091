"""A case that grows by facts shown on trial, of which only the needed ones enter the proof."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import z3

from ....symbolic.normal_form.failures import UnsupportedError
from ....symbolic.normal_form.logic import FALSE, TRUE, conjuncts, negation
from ....symbolic.normal_form.terms import Atom, Poly, rank_of, substitute
from ...kernel.cases import Case, Part, denial, parts_of
from ...kernel.derivation import Cut, Derivation, Evident, Lemma, Use
from ...kernel.rules.quantifiers import witness, witnesses
from ..forward import in_reading_order
from ..moves.single_sum import FIRST
from ..refutation import Budget, Refuted, formula_of

_MAX_NAMED = 4

type Method = Callable[[Scope], Closed | None]
"""A way to find a contradiction in a scope."""


class Shown(NamedTuple):
    formula: Atom
    premises: frozenset[Atom]
    parts: tuple[Closed, ...]


class Step(NamedTuple):
    formula: Atom
    reason: Shown | Lemma
    needs: frozenset[Atom]
    """The origins of the formulas on which it rests."""


class Closed(NamedTuple):
    """A contradiction, after some steps."""

    steps: tuple[Step, ...]
    refuted: Refuted
    needs: frozenset[Atom]


@dataclass
class Session:
    """What all scopes of one claim share."""

    context: z3.Context
    budget: Budget
    left: float
    """How much of the budget these arguments may still take."""
    shown: dict[Atom, Shown] = field(default_factory=dict)
    given: frozenset[Atom] = frozenset()
    """The symbols of the assumptions."""
    lemmas: set[Atom] = field(default_factory=set)
    """Formulas about all vectors, whose proofs need not know of each other's vectors."""

    def spend(self, work: float) -> None:
        self.left -= work
        self.budget.spend(work)


@dataclass
class Scope:
    session: Session
    case: Case
    steps: tuple[Step, ...] = ()
    failed: set[tuple[Atom, object]] = field(default_factory=set)
    subject: Atom | None = None
    """If the goal is about all players, the one at whom it fails."""

    @property
    def formulas(self) -> tuple[Atom, ...]:
        """The goal's denial is the first."""
        return self.case.formulas

    @property
    def players(self) -> list[Poly]:
        return [v.value for v in self.symbols("player")]

    def symbols(self, *kinds: str) -> list[Atom]:
        found = (v for x in self.formulas for v in sorted(x.free, key=rank_of) if v.kind in kinds)
        return list(dict.fromkeys(found))

    def here(self, entry: Poly) -> Poly:
        """An entry at FIRST, taken at the subject."""
        if self.subject is None:
            raise UnsupportedError("the goal is about no player")
        return substitute(entry, {FIRST: self.subject.value})

    def fork(self) -> Scope:
        """A copy, for an attempt that may come to nothing."""
        return replace(self, failed=set(self.failed))

    def knows(self, formula: Atom) -> bool:
        return all(part in self.case.origins for part in conjuncts(formula))

    def state(self, lemma: Callable[..., Atom], *args: object) -> list[Atom]:
        """Adds what a rule says, and gives the new formulas."""
        before, formula = self.case.origins, formula_of(lemma, args)
        if formula is not TRUE:
            self._add(Step(formula, Lemma(lemma.__name__, args), frozenset()))
        return [x for x in self.formulas if x not in before]

    def name(self, existential: Atom) -> tuple[Atom, ...]:
        """The witnesses of a known formula that says that something exists."""
        universal = negation(existential)
        if universal.op != "all" or existential not in self.case.origins:
            raise UnsupportedError("nothing is known to exist")
        needs = self.case.origins[existential]
        self._add(Step(witness(universal), Lemma("witness", (universal,)), needs))
        return witnesses(universal)

    def name_witnesses(self) -> None:
        for _ in range(_MAX_NAMED):
            if existential := next((x for x in self.formulas if negation(x).op == "all"), None):
                self.name(existential)

    def obtain(self, lemma: Callable[..., Atom], *args: object) -> tuple[Atom, ...]:
        """Names what a rule says to exist. Its premises must be known."""
        found = [x for x in self.state(lemma, *args) if negation(x).op == "all"]
        return self.name(found[0]) if found else ()

    def show(
        self,
        formula: Atom,
        method: Method,
        *,
        once: object = None,
        keep_players: bool = False,
        hiding: Callable[[Atom], bool] = lambda _: False,
    ) -> bool:
        """Adds a formula if the method refutes each way in which it could fail.

        An attempt with a label `once` is not repeated after it has failed."""
        if formula is FALSE or (formula, once) in self.failed:
            return False
        if self.knows(formula):
            return True
        shown = self.session.shown.get(formula)
        if shown is None or not all(x in self.case.origins for x in shown.premises):
            # A player who was named for another purpose would only distract.
            idle = {v for v in self.symbols("player") if v.data.witness_of} - formula.free
            idle -= {v for x in self.formulas if x.op == "all" for v in x.free}
            idle -= {self.subject, *self.session.given}
            premises = [x for x in self.formulas if keep_players or x.free.isdisjoint(idle)]
            premises = [x for x in premises if not hiding(x)]
            shown = self._shown(formula, method, premises)
        if shown is None:
            self.failed.update([(formula, once)] if once else [])
            return False
        self.session.shown[formula] = shown
        self._add(Step(formula, shown, self._origins(shown.premises)))
        return True

    def _shown(self, formula: Atom, method: Method, premises: list[Atom]) -> Shown | None:
        parts = []
        for part in parts_of(formula):
            new = frozenset().union(*(x.free for x in (part[0], *part[1]))) - formula.free
            subject = min((v for v in new if v.kind == "player"), key=rank_of, default=None)
            inner = Scope(self.session, _denying(part, premises), (), set(self.failed), subject)
            if (closed := inner.attempt(method)) is None:
                return None
            parts.append(closed)
        needed = frozenset(x for x in premises if any(x in part.needs for part in parts))
        return Shown(formula, needed, tuple(parts))

    def attempt(self, method: Method) -> Closed | None:
        if self.case.is_false:
            return self.closed(Refuted((FALSE,), {}, True))
        try:
            return method(self) if self.session.left > 0 else None
        except UnsupportedError:
            return None

    def _add(self, step: Step) -> None:
        self.session.spend(1)
        self.steps, self.case = (*self.steps, step), self.case.assuming(step.formula)

    def _origins(self, formulas: Iterable[Atom]) -> frozenset[Atom]:
        return frozenset().union(*(self.case.origins[x] for x in formulas))

    def closed(self, refuted: Refuted) -> Closed:
        needs, kept = self._origins(refuted.premises), list[Step]()
        named = frozenset().union(*(x.free for x in refuted.premises))
        for step in reversed(self.steps):
            names = isinstance(step.reason, Lemma) and step.reason.rule == "witness"
            constants = {v for v in step.formula.free if v.data.witness_of in step.formula.inside}
            if step.formula in needs or (names and not named.isdisjoint(constants)):
                kept.append(step)
                used = step.reason.premises if isinstance(step.reason, Shown) else ()
                needs, named = needs | step.needs, named.union(*(x.free for x in used))
        return Closed(tuple(reversed(kept)), refuted, needs)


def first(scope: Scope, *methods: Method) -> Closed | None:
    """Tries each method on a copy of the scope."""
    return next(filter(None, (scope.fork().attempt(method) for method in methods)), None)


def _denying(part: Part, premises: Iterable[Atom]) -> Case:
    return denial(part, [(x, frozenset([x])) for x in premises])


def derivation(closed: Closed, case: Case, denied: Atom, context: z3.Context) -> Derivation:
    """The proof in the kernel's terms."""
    if case.is_false:
        return Evident()
    if not closed.steps:
        if not all(x in case.origins for x in closed.refuted.premises):
            raise UnsupportedError("a step that was left out had simplified a premise")
        return in_reading_order(case, denied, closed.refuted, context)
    (formula, reason, _), *later = closed.steps
    rest = derivation(closed._replace(steps=tuple(later)), case.assuming(formula), denied, context)
    if isinstance(reason, Lemma):
        return Use(reason, rest)
    places = tuple(n for n, x in enumerate(case.formulas) if x in reason.premises)
    premises = [case.formulas[n] for n in places]
    parts = (
        derivation(inner, _denying(part, premises), negation(part.conclusion), context)
        for part, inner in zip(parts_of(formula), reason.parts, strict=True)
    )
    return Cut(formula, places, tuple(parts), rest)
