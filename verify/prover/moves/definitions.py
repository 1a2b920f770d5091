"""Moves that say what a formula or an atom means."""

from collections.abc import Iterator

from ....symbolic.normal_form.logic import negation
from ...kernel.rules.analysis import meaning
from ...kernel.rules.equality import decided, no_loop
from ...kernel.rules.quantifiers import attained, witness
from ...kernel.rules.signs import sign_form, without_divisor
from ..branch import Branch, Move
from ..proposals import source


@source(0)
def definitions(branch: Branch) -> Iterator[Move]:
    for fact in branch.facts:
        core = fact.args[0] if fact.op == "not" else fact
        if core.op == "all" and core is not fact:
            yield Move(witness, (core,), (fact,), 0)
        elif core.op in ("positive", "zero"):
            yield Move(sign_form, (core,), (fact,), 0, fact in branch.quiet)
        elif core.op == "all" and branch.depth[fact] == 0:
            yield Move(without_divisor, (core,), (fact,), 0, fact in branch.quiet)
    literals = {negation(f) if f.op == "not" else f: f for f in branch.literals()}
    for factor in branch.of_kind("apply", "word", "sum"):
        if facts := tuple(fact for core, fact in literals.items() if core in factor.inside):
            yield Move(decided, (factor, facts), (factor, *facts), 0)
    for factor in branch.factors:
        if factor.op == "adj":
            yield Move(no_loop, (factor,), (factor,), 0)
        elif factor.op == "max":
            yield Move(attained, (factor,), (factor,), 0)
        elif factor.op in ("root", "floor", "exp", "log"):
            yield Move(meaning, (factor,), (factor,), 3 if factor.op == "log" else 0)
