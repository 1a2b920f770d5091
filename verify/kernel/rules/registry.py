"""The names of the trusted rules, and how a lemma is filed under one."""

from collections.abc import Callable
from typing import TypeVar

from ....symbolic.normal_form.failures import UnsupportedError
from ....symbolic.normal_form.terms import Atom, Poly

Value = Poly | Atom
Variables = tuple[Atom, ...]
Lemma = TypeVar("Lemma", bound=Callable[..., Atom])

RULES = {
    "normal-form": "expressions are expanded into sums over connected patterns, for all N",
    "gibbs": "with an exact potential, `mu` is the Gibbs weight",
    "limit": "in a sum of exponentials, those of the largest rate decide the limit",
    "cases": "a condition holds or fails, and equals may replace equals",
    "quantifiers": "what holds for all holds for each, and what fails for all has a witness",
    "signs": "denominators are cleared, and a product's sign follows from its factors'",
    "congruence": "equal arguments give equal values",
    "termwise": "a sum is at most 0 if each term is, and below 0 if some term is as well",
    "summation": "a fact about every player may be weighted and summed",
    "counting": "a count is not negative, and is positive exactly when something is counted",
    "relabelling": "a sum over all profiles is the same in any order",
    "independence": "weights that are a product over the players make their actions independent",
    "induction": "what holds at an integer, and passes from each to the next, holds from there on",
    "graphs": "a connected graph has an edge across every split, and a disconnected one has not",
    "cauchy-schwarz": "Cauchy–Schwarz, with equality exactly for proportional terms",
    "jensen": "Jensen for exp and log, with equality exactly for equal terms",
    "maximiser": "a function on a finite set has a maximiser",
    "first-order": "a polynomial's derivative vanishes at a minimum",
    "elementary": "the definitions, order and tangent lines of exp, log, roots and remainders",
    "solver": "Z3 finds that the assumptions, the lemmas and the claim's negation contradict",
}
RULE_OF: dict[Callable[..., Atom], str] = {}


def rule(name: str) -> Callable[[Lemma], Lemma]:
    def register(lemma: Lemma) -> Lemma:
        RULE_OF[lemma] = name
        return lemma

    return register


def require(condition: bool) -> None:
    if not condition:
        raise UnsupportedError("a rule does not apply")
