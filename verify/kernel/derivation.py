"""The tree of a proof. Each node refutes a case: it shows that some formulas cannot all hold.

These are plain data, which anyone may make. `checker` says whether they prove anything.
"""

from typing import NamedTuple

from ...symbolic.normal_form.terms import Atom, Poly


class Premise(NamedTuple):
    """One of the case's formulas."""

    position: int


class Lemma(NamedTuple):
    """The formula that a trusted rule states."""

    rule: str
    arguments: tuple[object, ...]
    clause: int | None = None
    """Which of its clauses is needed, if not all are."""
    gives: Atom | None = None
    """For the reader: what follows from it and the lines before."""


class Remark(NamedTuple):
    """For the reader: something that follows from the lines before."""

    gives: Atom


type Line = Premise | Lemma | Remark


class Evident(NamedTuple):
    """The case's formulas simplify to False."""


class Solve(NamedTuple):
    """The solver finds that some lines contradict each other."""

    lines: tuple[Line, ...]
    linear: bool
    """Whether they do so even with each product taken as a further unknown."""


class Split(NamedTuple):
    """A condition holds or fails. With three branches, it is `x > 0`, `x == 0` or `x < 0`."""

    condition: Atom
    branches: tuple[Derivation, ...]


class Use(NamedTuple):
    """A lemma joins the case's formulas."""

    lemma: Lemma
    rest: Derivation


class Cut(NamedTuple):
    """A formula is shown from some of the case's formulas, and then joins them."""

    formula: Atom
    premises: tuple[int, ...]
    parts: tuple[Derivation, ...]
    """One for each way in which the formula could fail."""
    rest: Derivation


class Evaluate(NamedTuple):
    """A factor, such as a maximum, is shown to have a value, which then replaces it."""

    factor: Atom
    value: Poly
    premises: tuple[int, ...]
    parts: tuple[Derivation, ...]
    rest: Derivation


type Derivation = Evident | Solve | Split | Use | Cut | Evaluate


class Citation(NamedTuple):
    """A statement that is proved already, at the claim's own values of its variables."""

    source: int
    """Its place among the lemmas, which the facts follow."""
    over: tuple[str, ...]
    """The variables of which it is stated for all values instead."""


class Argument(NamedTuple):
    """Shows one goal."""

    citations: tuple[Citation, ...]
    parts: tuple[Derivation, ...]


class Certificate(NamedTuple):
    defined: Argument
    holds: Argument
