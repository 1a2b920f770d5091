"""Plans for a goal that says that something exists: name a candidate, and show that it will do."""

import itertools
from collections.abc import Iterator

from ....symbolic.normal_form.calculus import derivative
from ....symbolic.normal_form.functions import apply, array, as_array, at
from ....symbolic.normal_form.logic import TRUE, conjuncts, disjuncts, greatest, negation
from ....symbolic.normal_form.potential import everyone, switched
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import (
    REAL,
    SUBSET,
    ZERO,
    Atom,
    Poly,
    as_argument,
    fresh,
    opened,
    rank_of,
    substitute,
    term,
)
from ...kernel.rules.calculus import rest_point
from ...kernel.rules.counting import is_indicator
from ...kernel.rules.quantifiers import instance, maximiser, witness, witnesses
from ...kernel.rules.sums import Bound, bounds
from ..branch import Move, vectors_in
from ..proposals import Have, Plan, planner
from .extremes import potentials
from .premises import use, with_premises
from .single_sum import FIRST, SECOND

_MAX_CANDIDATES = 3


@planner
def candidates(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    denial = formulas[0]
    if denial.op != "all" or len(denial.bound) > 1:
        return
    [variable], body = opened(denial, *formulas)
    wanted = conjuncts(negation(body))

    def trying(value: Poly | Atom) -> Plan:
        return Have(substitute(negation(body), {variable: value}), without=(denial,)), use(
            instance, denial, (value,)
        )

    def named(plan: Plan) -> Plan:
        """The plan, whose last lemma says that something exists, and then that thing tried."""
        assert isinstance(plan[-1], Move)
        universal = negation(disjuncts(plan[-1].lemma(*plan[-1].args))[-1])
        if universal.op != "all":
            return ()
        return *plan, use(witness, universal), *trying(as_argument(witnesses(universal)[0]))

    found = (as_array(vector) for formula in formulas for vector in vectors_in(formula))
    known = sorted(dict.fromkeys(found), key=lambda vector: -vector.height)[:_MAX_CANDIDATES]
    if variable.data.domain == SUBSET:
        for vector in (x for x in known if is_indicator(x.args[0])):
            yield trying(array([FIRST], 1 - at(vector, FIRST.value)))
            yield trying(vector)
    if variable.kind == "vector":
        for args in itertools.islice(_fields(variable, wanted), _MAX_CANDIDATES):
            yield named(with_premises(formulas, rest_point, variable, *args, without=(denial,)))
    elif variable.kind not in ("real", "integer", "matrix", "integer-vector"):
        objectives = dict.fromkeys(_objectives(variable, wanted, formulas))
        for objective in itertools.islice(filter(None, objectives), _MAX_CANDIDATES):
            yield named((use(maximiser, variable, objective),))
    if variable.arity == 1 and variable.data.domain != SUBSET:
        yield from map(trying, known)


def _objectives(
    variable: Atom, wanted: tuple[Atom, ...], formulas: tuple[Atom, ...]
) -> Iterator[Poly]:
    """Functions whose maximiser may be what is wanted: assumed ones, and potentials."""
    parts = sorted((part for formula in formulas for part in formula.inside), key=rank_of)
    for part in parts:
        alone = part.op == "apply" and len(part.args) == 1
        if alone and getattr(part.args[0], "arity", 0) == variable.arity:
            yield from (apply(part.data, as_argument(variable)) * sign for sign in (1, -1))
    yield from _independent_sets(variable, formulas[0]) if variable.data.domain == SUBSET else ()
    for inner in (part for part in wanted if part.op == "all"):
        others, condition = opened(inner, variable)
        for bound in itertools.islice(bounds(condition), 2):
            yield from _unmoved(bound.poly, variable, others)
    yield from (
        _independent_sets(variable, formulas[0]) if variable.data.domain.actions == (0, 1) else ()
    )


def _independent_sets(variable: Atom, goal: Atom) -> Iterator[Poly]:
    """Members, less twice the links among them. Its maximisers are maximal independent sets."""
    for graph in (v for v in sorted(goal.free, key=rank_of) if v.kind == "graph"):
        own, other = (at(variable, index.value) for index in (FIRST, SECOND))
        yield total(
            [FIRST], own - total([SECOND], at(graph, FIRST.value, SECOND.value) * own * other)
        )


def _unmoved(slack: Poly, variable: Atom, others: tuple[Atom, ...]) -> Iterator[Poly]:
    """From what a player loses by a deviation, a potential. Else the part that reads no rival."""
    if variable.kind == "profile" and others[0].kind == "player":
        yield from potentials(slack, others[0], variable)[:1]
    yield Poly({m: c for m, c in slack.items if term(m).inside.isdisjoint(others)})


def pushes(vector: Atom, facts: tuple[Atom, ...]) -> Iterator[Poly]:
    """Where facts make a vector an equilibrium or a fixed point: how the entry FIRST would move."""
    own = at(vector, FIRST.value)
    for choices, (_, poly, relation) in _bounds_for_each_player(vector, facts):
        if [choice.kind for choice in choices] == ["real"] and vector in poly.free:
            yield -substitute(derivative(poly, choices[0]), {choices[0]: own})
        elif relation == "==" and not choices and own.items[0][0] in poly.terms:
            yield poly * (-1 if poly.terms[own.items[0][0]] > 0 else 1)


def _bounds_for_each_player(
    vector: Atom, facts: tuple[Atom, ...]
) -> Iterator[tuple[list[Atom], Bound]]:
    for fact in (fact for fact in facts if fact.op == "all" and fact.bound[0].kind == "player"):
        (player, *choices), condition = opened(fact, vector)
        yield from (
            (choices, bound) for bound in bounds(substitute(condition, {player: FIRST.value}))
        )


def _fields(vector: Atom, wanted: tuple[Atom, ...]) -> Iterator[tuple[Atom, Atom, Atom]]:
    """A field with boxes. Where none is given, nobody does more than they would alone, or 1."""
    [own] = at(vector, FIRST.value).atoms
    ends: dict[bool, list[Poly]] = {False: [], True: []}
    for choices, (condition, poly, relation) in _bounds_for_each_player(vector, wanted):
        end = poly.solved_for(own) if relation == ">=" and condition is TRUE else None
        if end is not None and not choices and vector not in end.free:
            ends[poly.terms[((own, 1),)] < 0].append(end)
    for push in itertools.islice(pushes(vector, wanted), 1):
        low, [level] = (ends[False] or [ZERO])[0], fresh([REAL], push)
        lonely = substitute(push, {vector: switched(everyone(low), FIRST.value, level.value)})
        alone = [greatest(low, x) for x in [lonely.solved_for(level)] if x is not None]
        for high in dict.fromkeys(ends[True] or [*alone, low + 1]):
            yield array([FIRST], push), array([FIRST], low), array([FIRST], high)
