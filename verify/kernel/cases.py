"""Goals and cases. A goal follows if each way in which it could fail is a contradictory case."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ...symbolic.normal_form.functions import array, at, reads_only_players
from ...symbolic.normal_form.logic import (
    FALSE,
    TRUE,
    conjuncts,
    disjuncts,
    indicator,
    negation,
    positive,
    same,
    zero,
)
from ...symbolic.normal_form.sums import total
from ...symbolic.normal_form.terms import (
    ONE,
    PLAYER,
    ZERO,
    Atom,
    N,
    Poly,
    fresh,
    remembered,
    renaming,
    substitute,
)
from .rules.quantifiers import witness, witnesses

MAX_PARTS = 12

type Origins = frozenset[Atom]
"""The assumptions from which a formula came. They only tell the reader what was used."""


class Part(NamedTuple):
    """That a conclusion holds under some suppositions, at the witnesses of its quantifiers."""

    conclusion: Atom
    supposed: tuple[Atom, ...] = ()


def parts_of(goal: Atom) -> Iterator[Part]:
    """The goal holds if all of these do."""
    if goal.op == "all":
        yield from parts_of(substitute(goal.args[0], renaming(goal.bound, witnesses(goal))))
    elif goal.op == "and" and len(goal.args) <= MAX_PARTS:
        for conjunct in goal.args:
            yield from parts_of(conjunct)
    elif negation(goal).op == "and" and len(options := disjuncts(goal)) > 1:
        for conclusion, supposed in parts_of(options[-1]):
            yield Part(conclusion, (*supposed, *map(negation, options[:-1])))
    else:
        yield Part(goal)


def alternatives(condition: Atom, *, with_tie: bool) -> tuple[Atom, ...]:
    """Conditions of which one holds."""
    if with_tie and condition.op == "positive":
        return condition, zero(condition.args[0]), positive(-condition.args[0])
    return condition, negation(condition)


class Case:
    """Formulas that are all assumed, with what each one fixes put into the others."""

    def __init__(self, formulas: Iterable[tuple[Atom, Origins]] = ()) -> None:
        self.origins = _flattened(formulas)
        for _ in range(2):
            parts = list(self.origins.items())
            for position in range(len(parts)):
                fact, origins = parts[position]
                parts = _changed(parts, fixed_by(fact), origins)
                parts[position] = fact, origins
            self.origins = _flattened(parts)

    @classmethod
    def of(cls, *formulas: Atom) -> Case:
        return cls(_assumed(formulas))

    @cached_property
    def formulas(self) -> tuple[Atom, ...]:
        return tuple(self.origins)

    @property
    def is_false(self) -> bool:
        return FALSE in self.origins

    def assuming(self, formula: Atom) -> Case:
        # "Something exists" gives way to what holds of its witness.
        for fact, origins in self.origins.items():
            if negation(fact).op == "all" and formula is witness(negation(fact)):
                named = substitute(formula, {negation(fact): FALSE}), origins
                return Case(named if x is fact else (x, y) for x, y in self.origins.items())
        return Case([*self.origins.items(), *_assumed([formula])])

    def with_value(self, factor: Atom, value: Poly) -> Case:
        origins = frozenset([zero(factor.value - value)])
        return Case(_changed(self.origins.items(), {factor: value}, origins))

    def denying(self, part: Part, premises: Iterable[int]) -> Case:
        """The case in which a part of a goal fails, though some of these formulas hold."""
        return denial(part, [(self.formulas[n], self.origins[self.formulas[n]]) for n in premises])


def denial(part: Part, premises: Iterable[tuple[Atom, Origins]]) -> Case:
    return Case([*_assumed([negation(part.conclusion), *part.supposed]), *premises])


def _assumed(formulas: Iterable[Atom]) -> list[tuple[Atom, Origins]]:
    return [(formula, frozenset([formula])) for formula in formulas]


def _flattened(formulas: Iterable[tuple[Atom, Origins]]) -> dict[Atom, Origins]:
    found: dict[Atom, Origins] = {}
    for formula, origins in formulas:
        for part in conjuncts(formula):
            if part is FALSE or negation(part) in found:
                return {FALSE: origins | found.get(negation(part), frozenset())}
            found.setdefault(part, origins)
    return found


def _changed(
    formulas: Iterable[tuple[Atom, Origins]], changes: Mapping[Atom, Poly | Atom], why: Origins
) -> list[tuple[Atom, Origins]]:
    return [
        (new, origins if new is formula else origins | why)
        for formula, origins in formulas
        for new in [substitute(formula, changes) if _may_change(formula, changes) else formula]
    ]


def _may_change(formula: Atom, changes: Mapping[Atom, Poly | Atom]) -> bool:
    """A fact fixes a graph only at the players."""
    return all(reads_only_players(formula, old) for old in changes if old.kind and old.arity)


@remembered
def fixed_by(fact: Atom) -> dict[Atom, Poly | Atom]:
    """What may be replaced where a formula holds."""
    holds, core = (False, fact.args[0]) if fact.op == "not" else (True, fact)
    if core.op == "and":
        return {}
    changes: dict[Atom, Poly | Atom] = {core: TRUE if holds else FALSE, **_fixed_graphs(fact)}
    if core.op in ("positive", "zero"):
        poly = core.args[0]
        if fact.op == "positive":
            excluded = (zero(poly), positive(-poly))
            changes |= {other: FALSE for other in excluded if other.op in ("zero", "positive")}
        if len(poly.atoms) == 1 and poly.atoms[0].boolean:
            switch, truth = poly.atoms[0].value, indicator(fact)
            if truth in (switch, 1 - switch):
                changes[poly.atoms[0]] = ONE if truth == switch else ZERO
        for variable in poly.atoms[::-1] if fact.op == "zero" else ():
            value = poly.solved_for(variable) if variable.kind else None
            if value is not None and (
                variable.kind == "real"
                or (
                    value.whole
                    and (variable.kind == "integer" or value.is_player or value.is_constant)
                )
            ):
                return {variable: value}
        if fact.op == "zero" and len(poly.terms) == 2 and [a.op for a in poly.atoms] == ["sum"] * 2:
            value = poly.solved_for(poly.atoms[0])
            return changes if value is None else {poly.atoms[0]: value}
    return changes


def _fixed_graphs(fact: Atom) -> dict[Atom, Atom]:
    """The graph of which a fact fixes each link, or which it gives no edge, or every edge."""
    graphs = [part for part in fact.free if "graph" in part.kind]
    if len(graphs) != 1:
        return {}
    i, j = ends = fresh([PLAYER] * 2, fact)
    if fact.op == "all" and [variable.kind for variable in fact.bound] == ["player"] * 2:
        body = substitute(fact.args[0], renaming(fact.bound, ends))
        [link], apart = at(graphs[0], i.value, j.value).atoms, 1 - same(i.value, j.value)
        present, absent = (substitute(body, {link: x}) for x in (ONE, ZERO))
        if graphs[0] not in present.free and not indicator(present) * indicator(absent) * apart:
            return {graphs[0]: array(ends, indicator(present) * apart)}
    arcs = total(ends, at(graphs[0], i.value, j.value))
    entries = {zero(arcs): ZERO, zero(arcs - N * (N - 1)): 1 - same(i.value, j.value)}
    return {graphs[0]: array(ends, entries[fact])} if fact in entries else {}
