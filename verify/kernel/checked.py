"""What the checker saw at each node of a derivation. The words of a proof are written from this."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...symbolic.normal_form.logic import FALSE
from ...symbolic.normal_form.terms import Atom
from .cases import Case, Origins, Part
from .derivation import Citation, Derivation, Evident, Lemma, Premise, Solve, Use
from .task import Goal


@dataclass(frozen=True)
class Checked:
    step: Derivation
    case: Case
    formulas: tuple[Atom, ...] = ()
    """Those of the step's lines, its alternatives, or the one that it adds to the case."""
    below: tuple[Checked, ...] = ()
    parts: tuple[CheckedPart, ...] = ()
    """How the added formula was shown."""
    script: str = ""

    @cached_property
    def used(self) -> Origins:
        """The assumptions that the step draws on. It may not need them all."""
        if isinstance(self.step, Evident):
            return self.case.origins[FALSE]
        lines = self.step.lines if isinstance(self.step, Solve) else ()
        own = (self.case.formulas[line.position] for line in lines if isinstance(line, Premise))
        inner = (*self.below, *(part.refutation for part in self.parts))
        return frozenset().union(*map(self.case.origins.__getitem__, own), *(x.used for x in inner))

    def nodes(self) -> Iterator[Checked]:
        yield self
        for inner in (*(part.refutation for part in self.parts), *self.below):
            yield from inner.nodes()

    def lemmas(self) -> Iterator[tuple[Lemma, Atom]]:
        for node in self.nodes():
            lines = node.step.lines if isinstance(node.step, Solve) else ()
            lines = (node.step.lemma,) if isinstance(node.step, Use) else lines
            pairs = zip(lines, node.formulas, strict=False)
            yield from ((line, formula) for line, formula in pairs if isinstance(line, Lemma))


class CheckedPart(NamedTuple):
    part: Part
    refutation: Checked


class CheckedGoal(NamedTuple):
    goal: Goal
    citations: Mapping[Atom, Citation]
    parts: tuple[CheckedPart, ...]

    @property
    def used_citations(self) -> list[Citation]:
        used = frozenset().union(*(part.refutation.used for part in self.parts))
        return [citation for formula, citation in self.citations.items() if formula in used]
