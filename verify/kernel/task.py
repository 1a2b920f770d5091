"""A statement as two goals: that it is defined, and that it holds under its assumptions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from ...symbolic.language import build
from ...symbolic.language.tree import Statement
from ...symbolic.normal_form.definedness import Definedness
from ...symbolic.normal_form.failures import UnsupportedError
from ...symbolic.normal_form.labels import has_only_labels, with_open_actions
from ...symbolic.normal_form.logic import conjunction, conjuncts, for_all, implication
from ...symbolic.normal_form.terms import Atom
from ...symbolic.normal_form.translation import Translation
from .cases import Case, Part, denial, parts_of
from .derivation import Citation


class Goal(NamedTuple):
    assumptions: tuple[Atom, ...]
    formula: Atom
    established: tuple[Atom, ...] = ()
    """What an earlier goal has shown under these assumptions."""

    def cases(self, cited: Sequence[Atom] = ()) -> Iterator[tuple[Part, Case]]:
        """The goal follows if each case is contradictory."""
        premises = [(formula, frozenset([formula])) for formula in (*self.assumptions, *cited)]
        return ((part, denial(part, premises)) for part in parts_of(self.formula))


class Task:
    """What there is to prove. The `sources` are statements that are proved already."""

    def __init__(self, statement: Statement, sources: Sequence[Statement] = ()) -> None:
        if has_only_labels(statement):
            statement, *sources = map(with_open_actions, (statement, *sources))
        self.statement, self.sources = statement, tuple(sources)
        self.translation = Translation(statement.actions, statement.indices)
        *given, says = map(self.translation.formula, (*statement.given, statement.says))
        sorts = _sorts(statement, self.translation)
        self.defined = Goal(sorts, _defined(statement, self.translation))
        established = conjuncts(Definedness(self.translation)(statement.says))
        self.holds = Goal((*given, *sorts), says, established)

    @cached_property
    def readable_sources(self) -> dict[int, Atom]:
        """Those that have a normal form, by their places."""
        found = {}
        for place in range(len(self.sources)):
            with suppress(UnsupportedError):
                found[place] = self.cited(Citation(place, ()), self.defined)
        return found

    def cited(self, citation: Citation, goal: Goal) -> Atom:
        """A source as a formula, less those of its assumptions that the goal has too."""
        source = self.sources[citation.source]
        translation = Translation(source.actions, source.indices)
        *given, says = map(translation.formula, (*source.given, source.says))
        given += _sorts(source, translation)
        nodes = (node for part in (*source.given, source.says) for node in part.walk())
        # Such a normal form is right only on conditions that a proof by exhaustion does not show.
        if any(node in translation.needs or node.op == "diff" for node in nodes):
            defined = Definedness(translation)
            given += conjuncts(conjunction(defined.in_turn(source.given), defined(source.says)))
        variables = [
            translation.symbol(build.variable(name, source.variables[name].domain))
            for name in dict.fromkeys(citation.over)
        ]
        known = {*goal.assumptions, *goal.established}
        left = [x for x in given if x not in known or not x.free.isdisjoint(variables)]
        return for_all(variables, implication(conjunction(*left), says))


def _sorts(statement: Statement, translation: Translation) -> tuple[Atom, ...]:
    return tuple(translation.sorts(statement.variables))


def _defined(statement: Statement, translation: Translation) -> Atom:
    return Definedness(translation).in_turn((*statement.given, statement.says))
