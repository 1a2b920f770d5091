"""The lines with which the solver closes one case, as an argument that runs forward.

A line that `gives` something becomes a step. The lines just before it are its reasons.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...symbolic.normal_form.logic import conjunction, for_all, negation, zero
from ...symbolic.normal_form.terms import Atom, renaming, substitute
from ..findings import Math
from ..kernel.checked import Checked
from ..kernel.derivation import Lemma, Line, Premise, Remark, Solve
from ..kernel.rules.quantifiers import witnesses
from ..kernel.rules.registry import RULES
from ..kernel.rules.signs import simplified
from .lemmas import instance_values, lead_in
from .page import Page, Place, typed
from .readable import equation_of
from .reductions import local_reason, multiplier, restated
from .sentences import Words, assertion, listed, since, value_words

type Support = tuple[tuple[Line, Atom], ...]


class _Told(NamedTuple):
    line: Lemma | Remark
    gives: Atom
    support: Support

    @property
    def rule(self) -> str:
        return self.line.rule if isinstance(self.line, Lemma) else ""

    @property
    def universal(self) -> Atom | None:
        """The formula of which the line takes an instance or a witness."""
        first = self.line.arguments[0] if isinstance(self.line, Lemma) else None
        return first if isinstance(first, Atom) and first.op == "all" else None


def tell_argument(page: Page, leaf: Checked, place: Place) -> None:
    _Argument(page, leaf, place).tell()


def suppose_the_contrary(page: Page, place: Place, denial: Atom) -> Place:
    if not place.denying:
        words = ["Suppose, to the contrary, that ", page.stated(denial, place), "."]
        page.say("cases", words, place)
    return replace(place, denying=True)


class _Argument:
    def __init__(self, page: Page, leaf: Checked, place: Place) -> None:
        assert isinstance(leaf.step, Solve)
        self._page, self._leaf, self._place = page, leaf, place
        self._denial = negation(place.part.conclusion)
        self._told: list[_Told] = []
        self._rest: Support = ()
        for line, formula in zip(leaf.step.lines, leaf.formulas, strict=True):
            if isinstance(line, Premise) or line.gives is None:
                self._rest += ((line, formula),)
            else:
                self._place_line(_Told(line, line.gives, self._rest))
                self._rest = ()
        self._said: list[Atom] = []

    def _place_line(self, new: _Told) -> None:
        """All that is known of a witness is said at once, and an inequality before it is strict."""
        for position, old in enumerate(self._told):
            if new.rule == old.rule == "witness" and new.universal is old.universal:
                self._told[position] = old._replace(gives=conjunction(old.gives, new.gives))
                return
            last = position + 1 == len(self._told)
            if last and new.rule == old.rule and (both := equation_of(old.gives, new.gives)):
                self._told[position] = old._replace(gives=both, support=old.support + new.support)
                return
            if last and _is_tie(negation(old.gives), new.gives) and not new.rule:
                bare = tuple(pair for pair in old.support if _is_instance(pair[0]))
                support = (*(pair for pair in old.support if pair not in bare), *new.support)
                self._told[position:] = new._replace(support=support), old._replace(support=bare)
                return
        self._told.append(new)

    def tell(self) -> None:
        page, place = self._page, self._place
        denied = [x for x in self._leaf.case.formulas if self._denial in self._origins(x)]
        goal = negation(denied[0]) if denied and self._denial.op != "and" else place.part.conclusion
        form = None
        only_instances = self._told and all(_is_instance(told.line) for told in self._told)
        if self._denial in self._leaf.used and not (place.denying or only_instances):
            used = frozenset().union(*map(self._origins, denied))
            form = restated(page, place, goal, used, is_all=not self._told)
        for position, told in enumerate(self._told):
            if any(isinstance(x, Premise) and f in denied for x, f in told.support):
                self._place = suppose_the_contrary(page, self._place, negation(goal))
            is_last = position + 1 == len(self._told) and not self._reasons(self._rest)
            if is_last and form in (told.gives, simplified(told.gives)) and self._is_a_sum(told):
                ending = place.name or "what is to be shown"
                page.say("termwise", ["Summing gives ", ending, "."], place, self._leaf)
                return
            if told.gives not in self._said and not self._is_passed_on(position):
                self._step(position)
            self._said.append(told.gives)
        self._conclude(goal, form)

    def _is_a_sum(self, told: _Told) -> bool:
        return told.rule == "termwise" and not self._place.denying

    def _origins(self, formula: Atom) -> frozenset[Atom]:
        return self._leaf.case.origins.get(formula, frozenset())

    def _reasons(self, support: Support, *also: Atom) -> list[Words]:
        """The assumptions that are drawn on, and the facts about exp and log that go unsaid."""
        own = [*also, *(formula for line, formula in support if isinstance(line, Premise))]
        origins = [x for f in own if self._denial not in self._origins(f) for x in self._origins(f)]
        rising = {
            f"{function if function in ('exp', 'log') else 'a root'} is increasing": None
            for line, _ in support
            if isinstance(line, Lemma) and line.rule == "increasing"
            for function in line.arguments[:1]
        }
        return [*self._page.reasons(origins, self._place), *rising]

    def _is_passed_on(self, position: int) -> bool:
        """Whether the next line names what this one says to exist, and so says it all."""
        told, following = self._told[position], self._told[position + 1 : position + 2]
        names = any(x.rule == "witness" and x.universal is negation(told.gives) for x in following)
        return names and not _is_instance(told.line)

    def _step(self, position: int) -> None:
        page, place, told = self._page, self._place, self._told[position]
        if self._said and _is_tie(negation(told.gives), self._said[-1]):
            self._strictness(told)
        elif isinstance(told.line, Remark):
            self._remark(told.gives, told.support)
        elif told.rule == "witness":
            self._choice(position)
        elif _is_instance(told.line):
            self._instance(told, told.line)
        else:
            self._lemma(told.line, told, page.stated(told.gives, place))

    def _lemma(self, lemma: Lemma, told: _Told, said: Words) -> None:
        page, place, family = self._page, self._place, RULES[lemma.rule].family
        summed = [for_all(*lemma.arguments[:2])] if lemma.rule == "summation" else []  # type: ignore
        reasons = self._reasons(told.support, *summed) if family != "graphs" else []
        page.say(
            family, [lead_in(page, place, lemma, told.gives), said, since(reasons), "."], place
        )

    def _where(self, told: _Told) -> Words:
        """The values at which a formula that is said not to hold throughout fails."""
        lines = (told.line, *(line for line, _ in told.support))
        for line in lines:
            if (
                isinstance(line, Lemma)
                and line.rule == "instance"
                and line.arguments[0] is negation(told.gives)
            ):
                self._page.introduce(self._place, *(values := instance_values(line)))
                return [" at ", value_words(self._page.writer(self._place.known), values)]
        return ""

    def _strictness(self, told: _Told) -> None:
        where = self._where(told) or " somewhere"
        words = ["The inequality is strict", where, since(self._reasons(told.support)), "."]
        self._page.say("quantifiers", words, self._place)

    def _remark(self, fact: Atom, support: Support) -> None:
        page, place = self._page, self._place
        writer, reasons = page.writer(place.known), self._reasons(support)
        own = witnesses(fact) if fact.op == "all" else ()
        if own and place.named.issuperset(own):
            at_them = substitute(fact.args[0], renaming(fact.bound, own))
            names = listed(Math(writer.name(variable)) for variable in own)
            words = ["So, whatever ", names, " may be, ", page.stated(at_them, place)]
            page.say("quantifiers", [words, since(reasons), "."], place)
            return
        page.introduce(place, fact)
        sources = [x.arguments[0] for x, _ in support if isinstance(x, Lemma) and _is_instance(x)]
        why = None if sources else local_reason(page, place, fact, reasons)
        follows = any(source in self._said for source in sources) or fact.op != "all"
        lead = "So " if follows and self._said else ""
        said = assertion(writer, fact, opening=not lead)
        page.say("solver", [lead, said, why or since(reasons), "."], place)

    def _choice(self, position: int) -> None:
        page, place, told = self._page, self._place, self._told[position]
        assert told.universal
        said = page.chosen(told.universal, told.gives, place)
        before = self._told[position - 1] if position and self._is_passed_on(position - 1) else None
        if before and isinstance(before.line, Lemma):
            self._lemma(before.line, before, said)
        else:
            reasons = self._reasons((*(before.support if before else ()), *told.support))
            page.say("quantifiers", ["" if reasons else "So ", said, since(reasons), "."], place)

    def _instance(self, told: _Told, lemma: Lemma) -> None:
        page, place = self._page, self._place
        assert told.universal
        values = instance_values(lemma) if lemma.rule == "instance" else ()
        page.introduce(place, *values)
        where = [" at ", value_words(page.writer(place.known), values)] if values else ""
        origins = self._origins(told.universal)
        quantified = [x for x in origins if any(part.op == "all" for part in x.inside)]
        source = page.reasons(quantified if self._denial not in origins else (), place)[-1:]
        reasons = [words for words in self._reasons(told.support) if words not in source]
        page.writer(place.known).offer(values)
        said = page.stated(told.gives, place)
        page.writer(place.known).offer(())
        if told.gives is negation(told.universal) and where:
            words = [said, ", namely", where]
        elif source:
            words = ["By ", source, where, ", ", said]
        else:
            words = ["In particular, " if told.universal in self._said else "We have ", said]
        page.say("quantifiers", [words, since(reasons), "."], place)

    def _has_reached(self, goal: Atom, form: Atom | None, reasons: Sequence[Words]) -> bool:
        writer = self._page.writer(self._place.known)
        last = writer.simplified(self._said[-1]) if self._said else None
        alike = last and not reasons and simplified(last) in map(simplified, (goal, form or goal))
        return last is goal or bool(alike)

    def _conclude(self, goal: Atom, form: Atom | None) -> None:
        page, place, leaf = self._page, self._place, self._leaf
        reasons = self._reasons(self._rest)
        if place.denying or self._denial not in leaf.used:
            page.say("solver", ["This is impossible", since(reasons), "."], place, leaf)
        elif self._has_reached(goal, form, reasons):
            page.amend([". That is ", place.name, "."] if place.name else ".", leaf)
        elif form and self._said and (factor := multiplier(self._said[-1], form)):
            words = ["Multiplying by ", Math(page.writer(place.known).poly(factor)), " gives "]
            ending = [place.name or "what is to be shown", since(reasons), "."]
            page.say("solver", [words, ending], place, leaf)
        elif form and not self._told:
            page.amend([", which holds", since(reasons, ""), "."], leaf)
        else:
            as_typed = place.tree and not place.part.supposed and not _has_witnesses(goal)
            said = typed(place.tree) if place.tree and as_typed else page.stated(goal, place)
            if place.name and (form or len(str(getattr(said, "text", ""))) > 60):
                said = [place.name, " follows"]
            lead = "Hence " if self._told else "By arithmetic, "
            page.say("solver", [lead, said, since(reasons), "."], place, leaf)


def _has_witnesses(formula: Atom) -> bool:
    return any(variable.data.witness_of for variable in formula.free)


def _is_instance(line: Line) -> bool:
    return isinstance(line, Lemma) and line.rule in ("instance", "instance_for_all")


def _is_tie(equation: Atom, inequality: Atom) -> bool:
    """Whether one universal formula says that another's inequality is never strict."""
    if not (equation.op == inequality.op == "all" and equation.bound == inequality.bound):
        return False
    weak = negation(inequality.args[0])
    return weak.op == "positive" and zero(weak.args[0]) is equation.args[0]
