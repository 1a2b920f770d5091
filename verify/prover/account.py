"""A proof's steps, in words and formulas that a referee can follow."""

from collections.abc import Collection, Sequence

from ...symbolic.normal_form.logic import (
    conjunction,
    disjunction,
    disjuncts,
    negation,
    nonnegative,
    zero,
)
from ...symbolic.normal_form.terms import Atom
from ...symbolic.normal_form.text import Writer
from ..findings import Obligation, Step
from .refutation import Refuted

_ROUTINE = ("quantifiers", "signs", "congruence")
_RULE_OF_OPERATION = {"mu": "gibbs", "limit": "limit"}
_MAX_SHOWN = 400


class _Names(dict[str, str]):
    def __missing__(self, rule: str) -> str:
        return rule


RULES = _Names()


class Account:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._routine: set[str] = set()
        self._steps: list[Step] = []
        self._case: Sequence[Atom] = ()

    def add(self, outcome: Refuted, aim: str | Atom, case: Sequence[Atom]) -> None:
        """Records one goal of one case. Lemmas were found from the goal down, and read upward."""
        scope = f" where {self._writer.formula(conjunction(*case))}" if case else ""
        if case and case != self._case:
            self._steps.append(Step("cases", f"take the case{scope}"))
        self._case = case
        self._routine.update(rule for rule, _ in outcome.lemmas)
        shown = [pair for pair in reversed(outcome.lemmas) if pair[0] not in _ROUTINE]
        self._steps += dict.fromkeys(self._lemma(*pair) for pair in shown)
        number = 1 + sum(len(step.obligations) for step in self._steps)
        goal = aim if isinstance(aim, str) else self._writer.formula(aim)
        obligation = Obligation(f"lemma-{number}", outcome.smtlib)
        self._steps.append(Step("solver", f"Z3 concludes that {goal}{scope}", (obligation,)))

    def steps(self, operations: Collection[str]) -> tuple[Step, ...]:
        """First the rules that are used throughout, and then the argument."""
        closed = "" if self._steps else ", and the claim reduces to True"
        rules = [rule for op, rule in _RULE_OF_OPERATION.items() if op in operations]
        rules += [rule for rule in _ROUTINE if rule in self._routine]
        return (
            Step("normal-form", RULES["normal-form"] + closed),
            *(Step(rule, RULES[rule]) for rule in rules),
            *self._steps,
        )

    def _lemma(self, rule: str, clause: Atom) -> Step:
        """The lemma as an implication. Of one that is too long, the premises say most."""
        options = _without_ties(disjuncts(clause))
        premises = [negation(x) for x in options if negation(x).op in ("all", "connected")]
        premises = premises or [negation(option) for option in options[:-1]]
        conclusions = [option for option in options if negation(option) not in premises]
        if not (premises and conclusions):
            texts = [self._writer.formula(disjunction(*options))]
        else:
            premise = self._writer.formula(conjunction(*premises))
            whole = f"implies({premise}, {self._writer.formula(disjunction(*conclusions))})"
            texts = [whole, f"{RULES[rule]}, applied to {premise}"]
        return Step(rule, next((text for text in texts if len(text) <= _MAX_SHOWN), RULES[rule]))


def _without_ties(options: list[Atom]) -> list[Atom]:
    """Writes `x > 0 or x == 0` as `x >= 0`."""
    for strict in (option for option in options if option.op == "positive"):
        if (tie := zero(strict.args[0])) in options:
            return [nonnegative(x.args[0]) if x is strict else x for x in options if x is not tie]
    return options
