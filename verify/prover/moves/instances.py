"""The values at which a quantified formula is worth stating."""

import itertools
from collections.abc import Iterator
from fractions import Fraction

from ....symbolic.normal_form.functions import array, at, inverse
from ....symbolic.normal_form.logic import TRUE, same
from ....symbolic.normal_form.potential import everyone, switched
from ....symbolic.normal_form.terms import (
    ONE,
    SUBSET,
    ZERO,
    Atom,
    Poly,
    constant,
    rank_of,
    remembered,
    substitute,
)
from ...kernel.rules.counting import is_indicator
from ...kernel.rules.quantifiers import in_domain, instance
from ..branch import Branch, Cause, Move
from ..proposals import source
from .single_sum import FIRST, SECOND

Candidate = tuple[Poly | Atom, tuple[Cause, ...], int]
"""A value for a variable, what suggested it, and its cost."""

_MAX_INSTANCES = 200
_MAX_MOVERS = 4


@source(1)
def instances(branch: Branch) -> Iterator[Move]:
    named = branch.players if ZERO in branch.depth else [*branch.players, ZERO]
    for universal in branch.universals():
        # Players go first, as they decide which values are worth giving to the other variables.
        places = [n for n, variable in enumerate(universal.bound) if variable.kind == "player"]
        for players, causes, cost in _tuples(branch, named, len(places)) if places else ():
            values = tuple(
                map(dict(zip(places, players, strict=True)).get, range(len(universal.bound)))
            )
            reasons = (universal, *causes)
            if cost > 1 and all(player in branch.depth for player in players):
                met = (a for a in _factors_of_instance(universal, values) if a in branch.depth)
                if trigger := min(met, key=branch.depth.__getitem__, default=None):
                    yield Move(instance, (universal, values), (*reasons, trigger), 1)
            own = branch.depth[universal] == 0 and len(places) == 1
            yield Move(instance, (universal, values), reasons, 1 if own and causes else cost)
        options = (
            [] if places else [list(_candidates(branch, universal, v)) for v in universal.bound]
        )
        for chosen in itertools.islice(itertools.product(*options), _MAX_INSTANCES * bool(options)):
            values, causes, costs = zip(*chosen, strict=True)
            reasons = (universal, *itertools.chain(*causes))
            yield Move(instance, (universal, values), reasons, max(costs))


def _tuples(
    branch: Branch, named: list[Poly], size: int
) -> Iterator[tuple[tuple[Poly, ...], tuple[Cause, ...], int]]:
    """Tuples of players, with what suggested them and a cost: those that meet in one fact, and
    all tuples of the first few."""
    for players in itertools.product(named if size == 1 else named[:_MAX_MOVERS], repeat=size):
        causes = tuple(player for player in players if player in branch.depth)
        plain = all(branch.depth.get(player, bool(branch.players)) == 0 for player in players)
        yield players, causes, 1 if plain else 3
    for group, fact in branch.meetings.items() if size > 1 else ():
        if len(group) <= size + 1:
            for players in itertools.permutations(group, size):
                yield players, (fact,), 1


@remembered
def _factors_of_instance(universal: Atom, values: tuple[Poly | None, ...]) -> list[Atom]:
    changes = {v: x for v, x in zip(universal.bound, values, strict=True) if x is not None}
    compared = (a for poly in comparisons(universal) for a in poly.atoms if not a.kind)
    touched = (a for a in dict.fromkeys(compared) if not a.free.isdisjoint(changes))
    return [a for factor in touched for a in substitute(factor.value, changes).atoms]


def _candidates(branch: Branch, universal: Atom, variable: Atom) -> Iterator[Candidate]:
    if variable.kind in ("real", "integer"):
        return _numbers(branch, universal, variable)
    if variable.kind in ("index", "action"):
        return _indices(branch, universal, variable)
    return _matrices(branch, variable) if variable.arity == 2 else _vectors(branch, variable)


def _indices(branch: Branch, universal: Atom, variable: Atom) -> Iterator[Candidate]:
    """The actions, or the members of another finite set, that have come up."""
    yield from ((_everyone(constant(x)), (), 1) for x in variable.data.domain.actions)
    if variable.kind == "index":
        named = [index for index in branch.indices if index.size == variable.size]
        yield from ((index, (index,), 1) for index in named)
        yield ZERO, (), 3 if named else 1


def _matrices(branch: Branch, variable: Atom) -> Iterator[Candidate]:
    """The graphs that have come up, the extreme ones, and those that differ in one link."""
    yield from ((matrix, (matrix,), 1) for matrix in branch.matrices if matrix.kind)
    i, j = FIRST.value, SECOND.value
    for entry in (ZERO, 1 - same(i, j)):
        yield array([FIRST, SECOND], entry), (), 1
    graphs = [graph for graph in branch.matrices if graph.kind == variable.kind]
    for graph, (group, fact) in itertools.product(graphs, branch.meetings.items()):
        if len(group) == 2 and branch.depth[fact] <= 1:
            yield _toggled(graph, *group), (graph, fact), 2


@remembered
def _toggled(graph: Atom, tail: Poly, head: Poly) -> Atom:
    i, j = FIRST.value, SECOND.value
    there = same(i, tail) * same(j, head)
    there += same(j, tail) * same(i, head) if graph.kind == "graph" else ZERO
    present = at(graph, i, j)
    return array([FIRST, SECOND], present + there * (1 - same(tail, head)) * (1 - 2 * present))


@remembered
def combined(left: Atom, right: Atom) -> list[Atom]:
    """The difference of two real vectors, or what two sets make together."""
    x, y = at(left, FIRST.value), at(right, FIRST.value)
    if not (is_indicator(x) and is_indicator(y)):
        return [array([FIRST], x - y)] if left is not right else []
    entries = (1 - x,) if left is right else (x * y, x + y - x * y, x - x * y, y - x * y)
    return [array([FIRST], entry) for entry in entries]


def _vectors(branch: Branch, variable: Atom) -> Iterator[Candidate]:
    actions = [constant(action) for action in variable.data.domain.actions] or [ZERO, ONE]
    known: list[Candidate] = [(_everyone(action), (), 1) for action in actions]
    known += [(vector, (vector,), 1) for vector in branch.vectors if _fits(variable, vector)]
    if variable.kind == "profile" and not variable.data.domain.actions:
        known = known[:1] + known[2:]  # There may be only one action.
    yield from known
    own = [x for x, causes, _ in known if causes and branch.depth[x] == 0 and _is_whole(x)]
    if variable.kind == "vector" or variable.data.domain == SUBSET:
        for pair in itertools.combinations_with_replacement(own[:_MAX_MOVERS], 2):
            cost = 1 if variable.kind == "vector" else 2 if pair[0] is pair[1] else 3
            yield from ((vector, pair, cost) for vector in combined(*pair))
    if variable.kind == "profile" and not variable.data.domain.actions:
        actions = [index for index in branch.indices if index.is_index][:_MAX_MOVERS]
    elif not variable.data.domain.actions:
        reals = [a.value for a in branch.factors if a.kind == "real" and branch.depth[a] == 0]
        actions = [x for x in reals if x.atoms[0].data.witness_of] or reals[:_MAX_MOVERS]
    for (base, causes, _), player in itertools.product(
        known, branch.players[:_MAX_MOVERS] or [ZERO]
    ):
        if isinstance(base, Atom) and (base.kind or not causes):
            reasons = (*causes, player) if branch.players else causes
            cost = 1 if _objects_to(player, base) else 2 if branch.depth.get(player) == 0 else 4
            yield from ((_switched(base, player, action), reasons, cost) for action in actions)


_switched, _everyone = remembered(switched), remembered(everyone)


def _is_whole(vector: Poly | Atom) -> bool:
    """Whether a vector is a variable or an iterate, and not one with an entry switched."""
    return isinstance(vector, Atom) and (
        bool(vector.kind) or any(a.op == "iterate" for a in vector.inside)
    )


def _objects_to(player: Poly, profile: Atom) -> bool:
    """Whether a player is the witness that a witness profile is no equilibrium, say."""
    formula = player.atoms[0].data.witness_of if player.is_player else None
    return bool(formula and profile.kind and profile.data.witness_of and profile in formula.free)


@remembered
def _fits(variable: Atom, vector: Atom) -> bool:
    return in_domain(variable, vector) is TRUE


def _numbers(branch: Branch, universal: Atom, variable: Atom) -> Iterator[Candidate]:
    """The values that make a function's argument one that occurs, and the critical points."""
    patterns = _applications(universal, variable)
    for factor in branch.of_kind("apply"):
        for name, position, argument in patterns:
            if (
                factor.data == name
                and (value := (argument - factor.args[position]).solved_for(variable)) is not None
            ):
                yield value, (factor,), 1
    for value, cost in _critical_points(universal, variable):
        yield value, (), cost + bool(patterns)
    for factor in branch.factors:
        if factor.kind == variable.kind or (factor.op == "at" and variable.kind == "real"):
            yield factor.value, (factor,), 2
        elif factor.word == "dist" and variable.kind == "integer" and not patterns:
            yield factor.value, (factor,), 1


@remembered
def _applications(universal: Atom, variable: Atom) -> list[tuple[str, int, Poly]]:
    return [
        (part.data, position, argument)
        for part in sorted(universal.inside, key=rank_of)
        for position, argument in enumerate(part.args if part.op == "apply" else ())
        if isinstance(argument, Poly) and argument.free - universal.free == {variable}
    ]


def comparisons(formula: Atom) -> list[Poly]:
    parts = sorted(formula.inside, key=rank_of)
    return [part.args[0] for part in parts if part.op in ("positive", "zero")]


@remembered
def _critical_points(universal: Atom, variable: Atom) -> list[tuple[Poly, int]]:
    roots, turns = [], []
    for poly in comparisons(universal):
        powers = poly.powers_of(variable)
        top = max(powers)
        if top in (1, 2) and all(part.free <= universal.free for part in powers.values()):
            point = -powers.get(top - 1, ZERO) * inverse(powers[top] * top)
            (roots if top == 1 else turns).append(point)
    near = [root + step for root in roots for step in (1, -1)]
    between = [(x + y) * Fraction(1, 2) for x, y in itertools.combinations(roots, 2)]
    found = dict.fromkeys((ZERO, ONE, *near, *between), 3) | dict.fromkeys(roots + turns, 1)
    return list(found.items())
