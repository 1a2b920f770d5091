"""Finds the few formulas that matter, as the method for polynomials is slowed by all others."""

from collections import Counter
from collections.abc import Iterable, Sequence

import z3

from ....symbolic.normal_form.logic import negation
from ....symbolic.normal_form.terms import NONNEGATIVE, Atom, remembered
from ...kernel.smt import decide
from ...kernel.smtlib import Script

_ROUNDS = 14
_ADDED = 3
_MAX_FORMULAS = 220


@remembered
def leaves(formula: Atom) -> tuple[Atom, ...]:
    """The comparisons and quantified formulas in it, negated where they are under a negation."""
    core = negation(formula) if formula.op == "not" else formula
    if core.op != "and":
        return (formula,)
    return tuple(x for arg in core.args for x in leaves(arg if core is formula else negation(arg)))


@remembered
def numbers_in(formula: Atom) -> tuple[Atom, ...]:
    """The factors that the solver sees."""
    cores = (negation(x) if x.op == "not" else x for x in leaves(formula))
    own = [a for x in cores if x.op in ("positive", "zero") for a in x.args[0].atoms]
    inner = (a for x in own if x.op == "holds" for a in numbers_in(x.args[0]))
    return tuple(dict.fromkeys([*own, *inner]))


def vectors_of(formula: Atom) -> set[Atom]:
    return {v for v in formula.free if v.kind == "vector"}


def about_same_vectors(formulas: Sequence[Atom], seeds: Iterable[Atom]) -> list[Atom]:
    """Less the facts about vectors that no chain of facts ties to those of the seeds.

    An equation between numbers, such as any two systems give, is no tie."""
    tied, size = set[Atom]().union(*map(vectors_of, seeds)), 0
    general = [x for x in formulas if x.op != "zero"]
    while len(tied) > size:
        size = len(tied)
        tied = tied.union(*(x for x in map(vectors_of, general) if x & tied))
    return [x for x in formulas if not tied or vectors_of(x) <= tied]


@remembered
def _unsquared(formula: Atom) -> frozenset[Atom]:
    compared = (x.args[0] for x in formula.inside if x.op in ("positive", "zero"))
    squared = {a for poly in compared for monomial in poly.terms for a, n in monomial if n > 1}
    return frozenset(numbers_in(formula)) - squared


def without_idle(formulas: Sequence[Atom], lemmas: list[Atom]) -> list[Atom]:
    """Less the lemmas with a sum that occurs nowhere else, and so can be chosen to satisfy them."""
    while True:
        seen = Counter(a for x in (*formulas, *lemmas) for a in numbers_in(x))
        idle = {a for a, n in seen.items() if n == 1 and a.op == "sum" and a.sign < NONNEGATIVE}
        kept = [x for x in lemmas if idle.isdisjoint(_unsquared(x))]
        if len(kept) == len(lemmas):
            return kept
        lemmas = kept


def contradictory_part(formulas: Sequence[Atom], context: z3.Context) -> tuple[list[Atom], int]:
    """Starts from the first formula, and adds some that the latest model violates, the nearest
    first. Gives those that have no model, or none, and the solver's effort."""
    script, effort = Script(linear=False), 0
    names = {formula: script.formula(formula) for formula in formulas}
    definitions = "\n".join(script.lines[1:])
    chosen = [formulas[0], *(x for x in formulas if not numbers_in(x))]
    for _ in range(_ROUNDS if len(formulas) <= _MAX_FORMULAS else 0):
        demands = "".join(f"(assert {names[formula]})" for formula in chosen)
        answer, solver, spent = decide(definitions + demands, context, linear=False)
        effort += spent
        if answer != "sat":
            return chosen if answer == "unsat" else [], effort
        model, known = solver.model(), {a for x in chosen for a in numbers_in(x)}
        violated = [x for x in formulas if x not in chosen and not _holds(model, names[x])]
        violated.sort(key=lambda x: (len({*numbers_in(x)} - known), len(x.inside)))
        if not violated:
            break
        chosen += violated[:_ADDED]
    return [], effort


def _holds(model: z3.ModelRef, name: str) -> bool:
    negated = name.startswith("(not ")
    value = model.eval(z3.Bool(name.removeprefix("(not ").rstrip(")"), model.ctx), True)
    return z3.is_true(value) != negated
