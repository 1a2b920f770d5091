"""A checked derivation as steps that a referee can follow."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ...symbolic.language.tree import Node, Statement
from ...symbolic.normal_form.logic import (
    TRUE,
    conjunction,
    for_all,
    implication,
    negation,
)
from ...symbolic.normal_form.terms import Atom, rank_of
from ...symbolic.normal_form.text import Writer
from ..findings import Math, NoProof, Obligation, Proof, Step
from ..kernel import sorts
from ..kernel.cases import Case, Part
from ..kernel.checked import Checked, CheckedGoal, CheckedPart
from ..kernel.checker import check
from ..kernel.derivation import Evident, Lemma, Premise, Remark, Solve, Split, Use
from ..kernel.rules.registry import RULES
from ..kernel.task import Goal, Task
from .folding import FoldingWriter
from .phrases import Phrase, Phrasebook
from .preamble import identities, preamble
from .sentences import Words, assertion, filled, introduced, listed, step
lazy from ...symbolic.language.claims import ClaimFile

_MAX_SHOWN = 600


def explained(
    statement: Statement,
    certificate: Any,
    lemmas: Sequence[Statement] = (),
    facts: Sequence[Statement] = (),
    *,
    until: float = math.inf,
    file: ClaimFile | None = None,
) -> Proof | NoProof:
    """The kernel's answer to a certificate, with steps in the terms of a file's definitions."""
    narrate = partial(_steps, file=file, lemmas=len(lemmas))
    return check(statement, certificate, lemmas, facts, until=until, narrate=narrate)


def _steps(
    task: Task, defined: CheckedGoal, holds: CheckedGoal, *, file: ClaimFile | None, lemmas: int
) -> tuple[Step, ...]:
    account = _Account(task, file, lemmas)
    account.definedness(defined)
    account.claim(holds)
    writer = account.writer(Case.of(*holds.goal.assumptions).formulas)
    return (*preamble(task, account.book, writer, account.steps), *account.steps)


def open_goal(
    task: Task,
    goal: Goal,
    case: Case,
    part: Part,
    conditions: Sequence[Atom],
    file: ClaimFile | None,
) -> str:
    """What is left to show in a case, as a condition that could be a line of a `proof`."""
    if goal is task.holds and not conditions and part.conclusion is goal.formula:
        return task.statement.says.text or Writer(task.statement.variables).formula(goal.formula)
    known, denied = _divided(case, part)
    left = implication(conjunction(*conditions, *part.supposed), negation(conjunction(*denied)))
    named = sorted((variable for variable in left.free if variable.data.witness_of), key=rank_of)
    known = [x for x in known if x not in (*conditions, *part.supposed)]
    writer, closed = _Account(task, file, 0).writer(known), for_all(named, left)
    if closed is not left or not (conditions or part.supposed):
        return writer.formula(closed)
    premise = writer.formula(conjunction(*conditions, *part.supposed))
    return f"implies({premise}, {writer.formula(negation(conjunction(*denied)))})"


def _divided(case: Case, part: Part) -> tuple[list[Atom], list[Atom]]:
    """The formulas that do not come from the denial of a part, and those that do."""
    denied = [x for x in case.formulas if negation(part.conclusion) in case.origins[x]]
    return [x for x in case.formulas if x not in denied], denied


@dataclass(frozen=True)
class _Place:
    """Where in the proof a step stands."""

    part: Part
    name: Words
    """What to call the goal, once it is reached."""
    depth: int = 0
    known: tuple[Atom, ...] = ()
    """The assumptions, with the conditions of the cases around."""
    trees: tuple[Node, ...] = ()
    """The claim's conclusion, if the part is all of it."""
    named: set[Atom] = field(default_factory=set)
    """The witnesses that the reader has met."""
    denying: bool = False

    def inner(self, **changes: object) -> _Place:
        return replace(self, named={*self.named}, **changes)


class _Account:
    def __init__(self, task: Task, file: ClaimFile | None, lemmas: int) -> None:
        self.steps: list[Step] = []
        self.book = file and Phrasebook(task, file)
        self._task, self._lemmas, self._numbers = task, lemmas, itertools.count(1)
        self._writers: dict[tuple[Atom, ...], FoldingWriter] = {}
        self._witnesses: dict[Atom, str] = {}
        self._reasons: dict[Atom, Words] = {
            task.translation.formula(node): Math(" ".join(node.text.split()))
            for node in task.statement.given
            if node.text
        }

    def writer(self, known: Sequence[Atom]) -> FoldingWriter:
        if (key := tuple(known)) not in self._writers:
            book, taken = self.book, self._task.statement.variables

            def phrases() -> list[Phrase]:
                return book.phrases if book else []

            names = book.names if book else taken
            self._writers[key] = FoldingWriter(names, phrases, known, self._witnesses)
        return self._writers[key]

    def definedness(self, goal: CheckedGoal) -> None:
        """Conditions that plain arithmetic shows share one step."""
        self._cite(goal)
        live = [part for part in goal.parts if not isinstance(part.refutation.step, Evident)]
        plain = [part for part in live if _is_plain(part.refutation)]
        if plain:
            needed = dict.fromkeys(part.part.conclusion for part in plain)
            texts = [self.writer(()).formula(formula) for formula in needed]
            short = sum(map(len, texts)) <= _MAX_SHOWN and not any(
                variable.data.witness_of for formula in needed for variable in formula.free
            )
            why = [listed(map(Math, texts)), " where needed"] if short else "the assumptions say so"
            scripts = [self._obligation(x) for part in plain for x in _leaves(part.refutation)]
            self.steps.append(step("solver", ["The claim is defined, as ", why, "."], 0, scripts))
        for part in (part for part in live if part not in plain):
            place = _Place(part.part, None, 1)
            self._say("cases", ["For the claim to be defined, we show this."], place.inner(depth=0))
            self._part(part, place, announce=True)

    def claim(self, goal: CheckedGoal) -> None:
        self._cite(goal)
        says, known = self._task.statement.says, goal.goal.assumptions
        live = [part for part in goal.parts if not isinstance(part.refutation.step, Evident)]
        whole = len(goal.parts) == 1 and goal.parts[0].part.conclusion is goal.goal.formula
        if len(live) < len(goal.parts) or not live:
            place = _Place(Part(goal.goal.formula), "the claim", known=known, trees=(says,))
            self._evident(place, alone=not live)
        for number, part in enumerate(live, 1):
            name = "the claim" if len(live) == 1 else None
            place = _Place(part.part, name, known=known, trees=(says,) * whole)
            if len(live) > 1 and not _is_plain(part.refutation):
                words = [f"Part {number}: ", self._stated(part.part, place), "."]
                self._say("cases", words, place)
                place = place.inner(depth=1)
            self._part(part, place, announce=place.depth == 0)

    def _cite(self, goal: CheckedGoal) -> None:
        for formula, citation in goal.citations.items():
            said = Math(" ".join(self._task.sources[citation.source].says.text.split()))
            line = citation.source - self._lemmas + 1
            self._reasons.setdefault(formula, ["the lemma " if line < 1 else "the line ", said])

    def _stated(self, part: Part, place: _Place) -> Words:
        conclusion = self._formula(part.conclusion, place)
        if not part.supposed:
            return conclusion
        return ["if ", self._formula(conjunction(*part.supposed), place), ", then ", conclusion]

    def _part(self, checked: CheckedPart, place: _Place, *, announce: bool) -> None:
        part = checked.part
        if announce and part.supposed:
            supposed = self._formula(conjunction(*part.supposed), place)
            self._say("cases", ["Suppose ", supposed, "."], place)
        self._node(checked.refutation, replace(place, known=(*place.known, *part.supposed)))

    def _writer_at(self, place: _Place) -> FoldingWriter:
        case = Case.of(*place.known)
        return self.writer(() if case.is_false else case.formulas)

    def _formula(self, formula: Atom, place: _Place, *, as_sentence: bool = False) -> Words:
        """Introduces the formula's witnesses first, where they are new."""
        writer = self._writer_at(place)
        new = [v for v in formula.free if v.data.witness_of and v not in place.named]
        if new := sorted(new, key=lambda v: (v.data.witness_of.rank, v.data.text)):
            place.named.update(new)
            self._say("quantifiers", ["Take ", introduced(writer, new, "any"), "."], place)
        return assertion(writer, formula) if as_sentence else Math(writer.formula(formula))

    def _say(self, rule: str, words: Words, place: _Place, *scripts: Obligation) -> None:
        self.steps.append(step(rule, words, place.depth, scripts))

    def _obligation(self, leaf: Checked) -> Obligation:
        return Obligation(f"lemma-{next(self._numbers)}", leaf.script)

    def _node(self, node: Checked, place: _Place) -> None:
        match node.step:
            case Evident():
                self._evident(place, alone=True)
            case Solve():
                self._solved(node, place)
            case Split():
                self._split(node, place)
            case Use(lemma):
                self._lemma(lemma._replace(gives=node.formulas[0]), [], place)
                self._node(node.below[0], place)
            case _:
                self._cut(node, place)

    def _split(self, node: Checked, place: _Place) -> None:
        options = [
            (condition, below)
            for condition, below in zip(node.formulas, node.below, strict=True)
            if not Case.of(*place.known, condition).is_false
        ]
        for condition, below in options:
            inner = place.inner(known=(*place.known, condition))
            if len(options) > 1:
                self._say("cases", ["Case ", self._formula(condition, place), "."], place)
                inner = replace(inner, depth=place.depth + 1, named={*place.named})
            self._node(below, inner)

    def _cut(self, node: Checked, place: _Place) -> None:
        [formula], [rest] = node.formulas, node.below
        if any(negation(place.part.conclusion) in part.refutation.used for part in node.parts):
            place = self._denying(place)
        said = self._formula(formula, place, as_sentence=True)
        if all(_is_plain(part.refutation) for part in node.parts):
            scripts = [self._obligation(x) for part in node.parts for x in _leaves(part.refutation)]
            self._say("solver", ["By the definitions, ", said, "."], place, *scripts)
        else:
            self._say("cases", ["We first show that ", said, "."], place)
            for part in node.parts:
                if not isinstance(part.refutation.step, Evident):
                    inner = _Place(
                        part.part, None, place.depth + 1, place.known, (), {*place.named}
                    )
                    self._part(part, inner, announce=True)
        self._node(rest, replace(place, known=(*place.known, formula)))

    def _denying(self, place: _Place) -> _Place:
        if not place.denying:
            opposite = self._writer_at(place).simplified(negation(place.part.conclusion))
            words = ["Suppose, to the contrary, that ", self._formula(opposite, place), "."]
            self._say("cases", words, place)
        return replace(place, denying=True)

    def _evident(self, place: _Place, *, alone: bool) -> None:
        writer = self._writer_at(place)
        found = [words for tree in place.trees for words in identities(self._task, tree, writer)]
        for words in found:
            self._say("normal-form", words, place)
        if alone and not found:
            goal = place.name or self._formula(place.part.conclusion, place)
            self._say("normal-form", ["Written out, ", goal, " is what is assumed."], place)

    def _solved(self, leaf: Checked, place: _Place) -> None:
        assert isinstance(leaf.step, Solve)
        lines = list(zip(leaf.step.lines, leaf.formulas, strict=True))
        denial = negation(place.part.conclusion)
        told = [n for n, (x, _) in enumerate(lines) if not isinstance(x, Premise) and x.gives]
        tacit = [(x, f) for x, f in lines if isinstance(x, Lemma) and not x.gives and _words(x)]
        last = None
        for line, formula in lines[: told[-1] + 1] if told else ():
            if isinstance(line, Premise):
                place = self._denying(place) if denial in leaf.case.origins[formula] else place
            elif line.gives:
                reasons = _reasons_for(line.gives, tacit)
                self._lemma(line, self._tacit(reasons, place), place)
                last = line.gives
        reasons = self._tacit(tacit, place) if tacit else []
        used = [words for formula, words in self._reasons.items() if formula in leaf.used]
        because = [["as ", listed(reasons), ", "]] if reasons else []
        because += [["with ", listed(used), ", "]] if used else []
        if place.denying or denial not in leaf.used:
            words = [because, "this is impossible."]
        else:
            goal = self._writer_at(place).simplified(place.part.conclusion)
            said = self._formula(goal, place) if goal not in (TRUE, last) else "that"
            name = [", which is " if said != "that" else " is ", place.name] if place.name else []
            opening = "hence, " if told and because else "hence " if told else ""
            plain = "" if told or because else "by arithmetic, "
            words = [opening, because, plain, said, name, "."]
        self._say("solver", words, place, self._obligation(leaf))

    def _tacit(self, lemmas: Sequence[tuple[Lemma, Atom]], place: _Place) -> list[Words]:
        writer = self._writer_at(place)
        return list({repr(w): w for x, _ in lemmas for w in [_opening(writer, x)]}.values())

    def _lemma(self, line: Lemma | Remark, reasons: Sequence[Words], place: _Place) -> None:
        assert line.gives
        writer = self._writer_at(place)
        if isinstance(line, Lemma) and line.rule == "witness":
            [universal] = line.arguments
            new = [v for v in line.gives.free if v.data.witness_of is universal]
            place.named.update(new := sorted(new, key=lambda variable: variable.data.text))
            chosen = ["Choose ", introduced(writer, new, "a"), " with "] if new else "So "
            self._say("quantifiers", [chosen, self._formula(line.gives, place), "."], place)
            return
        said = self._formula(line.gives, place, as_sentence=True)
        because = [listed(reasons), ", "] if reasons else ""
        if isinstance(line, Remark):
            self._say("quantifiers", [because or "We have ", said, "."], place)
        else:
            self._say(RULES[line.rule].family, [_opening(writer, line), ", ", said, "."], place)


def _words(lemma: Lemma) -> str | None:
    return RULES[lemma.rule].words


def _opening(writer: Writer, lemma: Lemma) -> Words:
    rule = RULES[lemma.rule]
    values = {p.name: value for p, value in sorts.parameters(rule.lemma, lemma.arguments)}
    return filled(writer, rule.words or "In particular", values)


def _reasons_for(fact: Atom, tacit: list[tuple[Lemma, Atom]]) -> list[tuple[Lemma, Atom]]:
    """Takes from the tacit lemmas those about the witnesses of a fact."""
    own = [pair for pair in tacit if any(v.data.witness_of is fact for v in pair[1].free)]
    tacit[:] = [pair for pair in tacit if pair not in own]
    return own


def _leaves(node: Checked) -> Iterator[Checked]:
    if node.script:
        yield node
    for inner in (*(part.refutation for part in node.parts), *node.below):
        yield from _leaves(inner)


def _is_plain(node: Checked) -> bool:
    """Whether no lemma in it needs telling."""
    return not node.parts and not any(x.gives or _words(x) for x, _ in node.lemmas())
