"""What the prover and the search hand to the judge. None of it is a verdict yet."""

from dataclasses import dataclass
from typing import Any

from ..symbolic.exact.values import Assignment


@dataclass(frozen=True)
class Obligation:
    """A lemma that a proof rests on, as a whole SMT-LIB script whose answer is `unsat`."""

    name: str
    smtlib: str


@dataclass(frozen=True)
class Math:
    """A formula in the claim language. It may have names that the proof itself introduces."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Step:
    """One use of a trusted rule, in words that a referee can follow."""

    rule: str
    text: str
    obligations: tuple[Obligation, ...] = ()
    parts: tuple[str | Math, ...] = ()
    """The text with its formulas apart from its prose. Empty where all of it is prose."""
    depth: int = 0
    """How many cases or auxiliary claims the step stands in."""


@dataclass(frozen=True)
class Proof:
    """The statement is defined and true wherever its assumptions hold, which may be nowhere."""

    steps: tuple[Step, ...]
    certificate: dict[str, Any] | None = None
    """JSON data that the kernel accepts. A proof by exhaustion has none."""
    uses: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())
    """The places of the lemmas, and of the facts, that it draws on."""


@dataclass(frozen=True)
class NoProof:
    reason: str
    hints: tuple[Assignment, ...] = ()
    """Partial assignments, such as a large `N`, at which a lemma failed: places worth a search."""
    goal: str | None = None
    """The goal at which the prover stopped, in the claim language."""


@dataclass(frozen=True)
class Correction:
    """A proposed change to a false statement, in the claim language. It is yet to be checked."""

    says: str | None = None
    """The new conclusion, or None to keep it."""
    given: tuple[str, ...] = ()
    """Assumptions to add."""
    residual: str | None = None
    """For an identity, its left side minus its right side."""


@dataclass(frozen=True)
class Searched:
    """What a search has established so far."""

    scope: str
    """What was covered: sizes, numbers of graphs, labelled or not, parameters sampled or whole."""
    counterexample: Assignment | None = None
    smallest: bool = False
    """Whether every smaller case was covered whole, and not only sampled."""
    undefined: Assignment | None = None
    """A point at which the statement is undefined."""
    example: Assignment | None = None
    """A point that meets the assumptions, so that the statement is not vacuous."""
    whole: tuple[Step, ...] = ()
    """Set only when exact methods covered everything the statement ranges over: then a proof."""
    obstacle: str | None = None
    """Why nothing can be called checked, such as an operation that the search cannot read."""
    shards: tuple[int, int] | None = None
    """In a long search, how many shards are in, and of how many."""
