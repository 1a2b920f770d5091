"""Splits what is to be shown into cases, each a set of formulas that must contradict each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...symbolic.normal_form.functions import array, at
from ...symbolic.normal_form.logic import (
    FALSE,
    TRUE,
    conjunction,
    conjuncts,
    disjuncts,
    indicator,
    negation,
    positive,
    same,
    zero,
)
from ...symbolic.normal_form.patterns import is_pattern
from ...symbolic.normal_form.potential import everyone
from ...symbolic.normal_form.sums import total
from ...symbolic.normal_form.terms import (
    ONE,
    PLAYER,
    ZERO,
    Atom,
    N,
    Poly,
    constant,
    fresh,
    rank_of,
    renaming,
    substitute,
)
from .rules.quantifiers import witnesses

MAX_SPLITS = 3
MAX_PARTS = 12


@dataclass(frozen=True)
class Case:
    formulas: tuple[Atom, ...]
    conditions: tuple[Atom, ...]
    """The conditions that single the case out."""


def cases(assumptions: Sequence[Atom], goal: Atom) -> Iterator[Case]:
    """The goal follows if each case is contradictory. Cases that plainly are so are left out."""
    for denial in _denials(goal):
        yield from _split((denial, *assumptions), ())


def _denials(goal: Atom) -> Iterator[Atom]:
    """One formula for each way in which the goal could fail."""
    if goal.op == "all":
        yield from _denials(substitute(goal.args[0], renaming(goal.bound, witnesses(goal))))
    elif goal.op == "and" and len(goal.args) <= MAX_PARTS:
        for part in goal.args:
            yield from _denials(part)
    elif negation(goal).op == "and" and len(options := disjuncts(goal)) > 1:
        premises = [negation(option) for option in options[:-1]]
        yield from (conjunction(denial, *premises) for denial in _denials(options[-1]))
    else:
        yield negation(goal)


def _split(formulas: Sequence[Atom], conditions: tuple[Atom, ...]) -> Iterator[Case]:
    whole = propagated(formulas)
    if whole is FALSE:
        return
    tests = [
        part.args[0]
        for part in sorted(whole.inside, key=rank_of)
        if part.op == "holds" and part.free <= whole.free and _is_scalar(part.args[0])
    ]
    if not tests or len(conditions) == MAX_SPLITS:
        yield Case(conjuncts(whole), conditions)
        return
    test = tests[0]
    options = [test, negation(test)]
    if test.op == "positive" and not test.args[0].whole:  # A tie often needs its own argument.
        options[1:] = zero(test.args[0]), positive(-test.args[0])
    for condition in options:
        yield from _split((*conjuncts(whole), condition), (*conditions, condition))


def _is_scalar(formula: Atom) -> bool:
    return all(part.op in ("symbol", "N", "positive", "zero", "inverse") for part in formula.inside)


def guesses(formula: Atom) -> Iterator[tuple[Atom, list[Poly]]]:
    """Values that would make a formula much simpler, and are worth trying to prove first.

    A maximum over all profiles may be at a constant one. A product over the players may have no
    factor that is 0 or negative."""
    parts = [part for part in sorted(formula.inside, key=rank_of) if part.free <= formula.free]
    for part in parts:
        if part.op == "max" and part.args[0] is TRUE:
            [profile, *_] = part.bound
            profiles = [everyone(constant(action)) for action in profile.data.domain.actions]
            yield part, list({substitute(part.args[1], {profile: p}): None for p in profiles})
    tested = [part.args[0] for part in parts if part.op in ("floor", "holds")]
    if any(part.op == "exp" and any(map(_sums_logarithms, part.args[0].atoms)) for part in parts):
        for part in filter(is_pattern, parts):
            counts = all(factor.op == "holds" for factor in part.args[0].atoms)
            if counts and any(part in test.inside for test in tested):
                yield part, [ZERO, N]


def _sums_logarithms(factor: Atom) -> bool:
    return is_pattern(factor) and any(part.op == "log" for part in factor.args[0].atoms)


def propagated(formulas: Sequence[Atom]) -> Atom:
    """The conjunction, with what each formula fixes put into the others."""
    parts = list(conjuncts(conjunction(*formulas)))
    for _ in range(2):
        for position in range(len(parts)):
            if changes := fixed_by(parts[position]):
                parts = [
                    p if n == position else substitute(p, changes) for n, p in enumerate(parts)
                ]
        parts = list(conjuncts(conjunction(*parts)))
    return conjunction(*parts)


def fixed_by(fact: Atom) -> dict[Atom, Poly | Atom]:
    """What may be replaced where a formula holds."""
    holds, core = (False, fact.args[0]) if fact.op == "not" else (True, fact)
    if core.op == "and":
        return {}
    changes: dict[Atom, Poly | Atom] = {core: TRUE if holds else FALSE, **_extreme_graphs(fact)}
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


def _extreme_graphs(fact: Atom) -> dict[Atom, Atom]:
    """The graph that a fact gives no edge, or every edge."""
    graphs = [part for part in fact.free if "graph" in part.kind]
    if len(fact.free) != 1 or not graphs:
        return {}
    i, j = ends = fresh([PLAYER] * 2, fact)
    arcs = total(ends, at(graphs[0], i.value, j.value))
    entries = {zero(arcs): ZERO, zero(arcs - N * (N - 1)): 1 - same(i.value, j.value)}
    return {graphs[0]: array(ends, entries[fact])} if fact in entries else {}
