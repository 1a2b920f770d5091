"""Where one thing may stand for another."""

from collections.abc import Iterator

from ....symbolic.normal_form.functions import array, at
from ....symbolic.normal_form.logic import TRUE, conjuncts, zero
from ....symbolic.normal_form.terms import Atom, Poly, opened, remembered, substitute
from ...kernel.rules.equality import congruence, replacement
from ...kernel.rules.sums import bounds
from ..branch import Branch, Move
from ..proposals import source


@source(0)
def replacements(branch: Branch) -> Iterator[Move]:
    for fact in branch.facts:
        for inner, value in _values_of_binders(fact):
            for factor in branch.of_kind("exp", "log", "inverse", "root", "apply", "word"):
                if inner in factor.inside:
                    yield Move(replacement, (factor, inner, value), (fact, factor), 1)
        solved = _solutions(fact)
        if not solved:
            continue
        # The later of two equal things gives way, so that replacing comes to an end.
        variable, value = max(solved, key=lambda pair: _age(branch, pair[0]))
        for factor in branch.factors:
            if factor is not variable and variable in factor.inside:
                cost = 0 if variable.is_index else 1
                yield Move(replacement, (factor, variable, value), (fact, factor), cost)


@remembered
def _values_of_binders(fact: Atom) -> list[tuple[Atom, Poly]]:
    """A maximum that an equation determines, or its only sum."""
    binders = [a for a in fact.args[0].atoms if a.bound] if fact.op == "zero" else []
    chosen = binders if len(binders) == 1 else [a for a in binders if a.op == "max"]
    return [(a, x) for a in chosen if (x := fact.args[0].solved_for(a)) is not None]


def _age(branch: Branch, variable: Atom) -> tuple[int, int]:
    return branch.depth.get(variable, branch.depth.get(variable.value, 0)), variable.rank


@remembered
def _solutions(fact: Atom) -> list[tuple[Atom, Poly | Atom]]:
    """The variables that an equation determines, with their values."""
    if fact.op == "zero":
        poly = fact.args[0]
        values = ((a, poly.solved_for(a)) for a in poly.atoms if a.kind)
        return [(a, x) for a, x in values if x is not None and (a.kind == "real" or x.whole)]
    if fact.op != "all" or any(variable.kind != "player" for variable in fact.bound):
        return []
    indices, body = opened(fact)
    found = []
    for bound in bounds(body) if len(conjuncts(body)) == 1 else ():
        for entry in bound.poly.atoms if bound.condition is TRUE and bound.relation == "==" else ():
            if entry.op in ("at", "plays", "adj") and {*entry.args[1:]} == {
                k.value for k in indices
            }:
                owner = entry.args[0]
                whole = at(owner, *(index.value for index in indices))
                part = bound.poly.solved_for(entry)
                value = None if part is None else substitute(whole, {entry: part})
                if value is not None and owner not in value.inside:
                    found.append((owner, array(indices, value)))
    return found


@source(1)
def congruences(branch: Branch) -> Iterator[Move]:
    alike: dict[object, list[Atom]] = {}
    for factor in branch.of_kind("apply", "word", "prefix", "at", "plays", "adj"):
        owner = None if factor.op in ("apply", "word") else factor.args[0]
        earlier = alike.setdefault((factor.op, factor.data, owner, factor.bound), [])
        for other in earlier:
            if _may_meet(other, factor):
                # Pairs multiply, so those of two late values wait.
                cost = 1 if min(branch.depth[other], branch.depth[factor]) <= 1 else 2
                apart = any(not branch.holds(zero(x - y)) for x, y in _other_players(other, factor))
                yield Move(congruence, (other, factor), (other, factor), cost + 2 * apart)
        earlier.append(factor)


def _other_players(left: Atom, right: Atom) -> Iterator[tuple[Poly, Poly]]:
    """Where a function's values at two profiles are those of different players."""
    pairs = list(zip(left.args, right.args, strict=True))
    if any(isinstance(x, Atom) and x is not y for x, y in pairs):
        yield from ((x, y) for x, y in pairs if isinstance(x, Poly) and (x.is_index or y.is_index))


@remembered
def _may_meet(left: Atom, right: Atom) -> bool:
    """Whether two values differ in more than player variables, which replacement deals with."""
    pairs = [(x, y) for x, y in zip(left.args, right.args, strict=True) if x != y]
    return not all(
        isinstance(x, Poly)
        and (x.is_player or y.is_player)
        and x.whole
        and y.whole
        and (left.op not in ("apply", "word") or (x.is_player and y.is_player))
        for x, y in pairs
    )
