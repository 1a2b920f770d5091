"""How a function becomes a trusted rule, and the types of a rule's arguments.

A certificate may come from anyone, so a rule's formula must be true for all arguments that fit its
annotations and get past its `require`s.
"""

from collections.abc import Callable
from typing import NamedTuple

from ....symbolic.normal_form.failures import UnsupportedError
from ....symbolic.normal_form.terms import Atom, Poly

type Variable = Atom
"""A symbol."""
type Variables = tuple[Atom, ...]
"""Symbols that differ from each other."""
type Formula = Atom
type Array = Atom
"""A vector, a matrix or a graph: a symbol, or an `array`."""
Value = Poly | Atom
"""A number or an array."""


class Rule(NamedTuple):
    family: str
    words: str | None
    """What opens the step of a proof that uses the rule. `{name}` stands for an argument.
    A rule without words is bookkeeping, which a reader skips."""
    lemma: Callable[..., Atom]


RULES: dict[str, Rule] = {}
"""By the name of the function, which is its name in certificates."""
RULE_OF: dict[Callable[..., Atom], str] = {}


def rule[F: Callable[..., Atom]](family: str, words: str | None = None) -> Callable[[F], F]:
    def register(lemma: F) -> F:
        assert lemma.__name__ not in RULES, f"two rules are called `{lemma.__name__}`"
        RULES[lemma.__name__], RULE_OF[lemma] = Rule(family, words, lemma), family
        return lemma

    return register


def require(condition: object) -> None:
    if not condition:
        raise UnsupportedError("a rule does not apply")
