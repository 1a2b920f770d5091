"""The steps of a proof so far, and what the reader knows at each place in it."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...symbolic.language.tree import Node
from ...symbolic.normal_form.logic import FALSE, TRUE
from ...symbolic.normal_form.terms import Atom, Poly
from ..findings import Math, Obligation, Step
from ..kernel.cases import Case, Part
from ..kernel.checked import Checked
from ..kernel.rules.quantifiers import witnesses
from ..kernel.task import Task
from .folding import FoldingWriter
from .phrases import Phrasebook
from .sentences import Words, assertion, introduced, step
lazy from ...symbolic.language.claims import ClaimFile

_MAX_REASON = 50


@dataclass(frozen=True)
class Place:
    """Where in the proof a step stands."""

    part: Part
    name: str | None = None
    """What to call the goal, once it is reached."""
    depth: int = 0
    known: tuple[Atom, ...] = ()
    """The assumptions, with the conditions of the cases around."""
    tree: Node | None = None
    """The goal as it was typed, if it was."""
    named: set[Atom] = field(default_factory=set)
    """The witnesses that the reader has met."""
    denying: bool = False
    """Whether the goal's contrary has been supposed."""

    def knowing(self, *formulas: Atom) -> Place:
        return replace(self, known=(*self.known, *formulas))

    def indented(self) -> Place:
        return replace(self, depth=self.depth + 1, named={*self.named})


class Page:
    def __init__(self, task: Task, file: ClaimFile | None) -> None:
        self.task, self.book = task, file and Phrasebook(task, file)
        self.steps: list[Step] = []
        self.cited: dict[Atom, Words] = {
            task.translation.formula(node): typed(node)
            for node in task.statement.given
            if node.text
        }
        """How to refer to each assumption, lemma and line."""
        self.shown: dict[Atom, list[set[Atom]]] = {}
        """The auxiliary claims so far, each with the conditions under which it was shown."""
        self.latest: Atom | None = None
        """What the last step gave, if it used a lemma."""
        self._writers: dict[tuple[tuple[Atom, ...], bool], FoldingWriter] = {}
        self._witnesses: dict[Atom, str] = {}
        self._numbers = itertools.count(1)

    def writer(self, known: Sequence[Atom], *, folding: bool = True) -> FoldingWriter:
        """Without `folding`, it writes the user's definitions out."""
        if (key := (tuple(known), folding)) not in self._writers:
            case, book = Case.of(*known), self.book
            self._writers[key] = FoldingWriter(
                book.names if book else self.task.statement.variables,
                () if case.is_false else case.formulas,
                book,
                self._witnesses,
                folding=folding,
            )
            if self.task.statement.actions:
                self._writers[key].real_vectors = "vectors"
            self._writers[key].per_player = self._per_player
        return self._writers[key]

    @property
    def has_limit(self) -> bool:
        return any(node.op == "limit" for node in self.task.translation.needs)

    @cached_property
    def _per_player(self) -> set[Atom]:
        statement = self.task.statement
        nodes = (node for tree in (statement.says, *statement.given) for node in tree.walk())
        tops = (node.args[0] for node in nodes if node.op == "div" and node.args[1].op == "N")
        return {self.task.translation.symbol(top) for top in tops if top.op == "var"}

    def say(self, rule: str, words: Words, place: Place, *leaves: Checked) -> None:
        self.latest = None
        self.steps.append(step(rule, words, place.depth, self._obligations(leaves)))

    def amend(self, ending: Words, *leaves: Checked) -> None:
        """Puts an ending in the place of the last step's full stop."""
        last = self.steps.pop()
        *parts, stop = last.parts
        scripts = [*last.obligations, *self._obligations(leaves)]
        self.steps.append(step(last.rule, [parts, str(stop)[:-1], ending], last.depth, scripts))

    def _obligations(self, leaves: Iterable[Checked]) -> list[Obligation]:
        return [Obligation(f"lemma-{next(self._numbers)}", leaf.script) for leaf in leaves]

    def strangers(self, formula: Atom | Poly, place: Place) -> list[Atom]:
        """The witnesses in a formula that the reader has yet to meet."""
        new = [v for v in formula.free if v.data.witness_of and v not in place.named]
        return sorted(new, key=lambda v: (len(v.data.witness_of.inside), v.data.text, v.rank))

    def introduce(self, place: Place, *terms: Atom | Poly) -> None:
        if new := [*dict.fromkeys(v for term in terms for v in self.strangers(term, place))]:
            place.named.update(new)
            writer = self.writer(place.known)
            self.say("quantifiers", ["Take ", introduced(writer, new, "any"), "."], place)

    def stated(self, formula: Atom, place: Place) -> Words:
        """A formula as the clause of a sentence. Its witnesses are introduced first."""
        self.introduce(place, formula)
        writer = self.writer(place.known)
        simpler = writer.simplified(formula)
        return assertion(writer, formula if simpler in (TRUE, FALSE) else simpler)

    def chosen(self, universal: Atom, fact: Atom, place: Place) -> Words:
        """Names the values at which a formula fails, with a fact about them."""
        self.introduce(place, universal)
        own = [variable for variable in witnesses(universal) if variable in fact.free]
        if not own:
            return self.stated(fact, place)
        verb = "there are " if own[1:] else "there is "
        verb = verb if place.named.isdisjoint(own) else "we may take "
        place.named.update(own)
        names = introduced(self.writer(place.known), own, "a")
        return [verb, names, " such that ", self.stated(fact, place)]

    def reasons(self, origins: Iterable[Atom], place: Place | None = None) -> list[Words]:
        """The assumptions among some formulas and, at a place, the short conditions around it."""
        used = {*origins}
        found = [words for formula, words in self.cited.items() if formula in used]
        given = self.task.holds.assumptions
        for formula in place.known if place else ():
            if formula in used and formula not in self.cited and formula not in given:
                text = self.writer(given).formula(formula)
                found += [Math(text)] if len(text) <= _MAX_REASON else []
        return found


def typed(node: Node) -> Math:
    return Math(" ".join(node.text.split()))
