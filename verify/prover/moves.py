"""Which lemmas a branch calls for. Cheap moves come first, and none of this needs trust."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from ...symbolic.algebra.factoring import denominator_power, factors
from ...symbolic.algebra.functions import array, at, exp, inverse
from ...symbolic.algebra.logic import TRUE, conjuncts, negation
from ...symbolic.algebra.potential import candidate_potential, everyone, switched
from ...symbolic.algebra.terms import (
    ONE,
    ZERO,
    Atom,
    N,
    Poly,
    UnsupportedError,
    constant,
    opened,
    rank_of,
    remembered,
    substitute,
    term,
)
from . import lemmas, sum_moves
from .branch import Branch, Cause, Move
from .gathering import FIRST

Candidate = tuple[Poly | Atom, tuple[Cause, ...], int]
"""A value for a variable, what suggested it, and its cost."""

_MAX_INSTANCES = 200
_MAX_MOVERS = 4


def _definitions(branch: Branch) -> Iterator[Move]:
    for fact in branch.facts:
        core = fact.args[0] if fact.op == "not" else fact
        if core.op == "all" and core is not fact:
            yield Move(lemmas.witness, (core,), (fact,), 0)
        elif core.op in ("positive", "zero"):
            yield Move(lemmas.sign_form, (core,), (fact,), 0, fact in branch.quiet)
    for factor in branch.factors:
        if factor.op == "adj":
            yield Move(lemmas.no_loop, (factor,), (factor,), 0)
        elif factor.op == "max":
            yield Move(lemmas.attained, (factor,), (factor,), 0)
        elif factor.op in ("root", "floor", "exp", "log"):
            yield Move(lemmas.meaning, (factor,), (factor,), 3 if factor.op == "log" else 0)


def _instances(branch: Branch) -> Iterator[Move]:
    named = branch.players if ZERO in branch.depth else [*branch.players, ZERO]
    for universal in branch.universals():
        # Players go first, as they decide which values are worth giving to the other variables.
        places = [n for n, variable in enumerate(universal.bound) if variable.kind == "player"]
        for players, causes, cost in _tuples(branch, named, len(places)) if places else ():
            values = tuple(
                map(dict(zip(places, players, strict=True)).get, range(len(universal.bound)))
            )
            reasons = (universal, *causes)
            if cost > 1:
                met = (a for a in _factors_of_instance(universal, values) if a in branch.depth)
                if trigger := min(met, key=branch.depth.__getitem__, default=None):
                    yield Move(lemmas.instance, (universal, values), (*reasons, trigger), 1)
            own = branch.depth[universal] == 0 and len(places) == 1
            yield Move(lemmas.instance, (universal, values), reasons, 1 if own and causes else cost)
        options = (
            [] if places else [list(_candidates(branch, universal, v)) for v in universal.bound]
        )
        for chosen in itertools.islice(itertools.product(*options), _MAX_INSTANCES * bool(options)):
            values, causes, costs = zip(*chosen, strict=True)
            reasons = (universal, *itertools.chain(*causes))
            yield Move(lemmas.instance, (universal, values), reasons, max(costs))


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
    compared = (a for poly in _comparisons(universal) for a in poly.atoms if not a.kind)
    touched = (a for a in dict.fromkeys(compared) if not a.free.isdisjoint(changes))
    return [a for factor in touched for a in substitute(factor.value, changes).atoms]


def _candidates(branch: Branch, universal: Atom, variable: Atom) -> Iterator[Candidate]:
    if variable.kind in ("real", "integer"):
        return _numbers(branch, universal, variable)
    return _vectors(branch, variable)


def _vectors(branch: Branch, variable: Atom) -> Iterator[Candidate]:
    actions = [constant(action) for action in variable.data.domain.actions] or [ZERO, ONE]
    known: list[Candidate] = [(_everyone(action), (), 1) for action in actions]
    known += [(vector, (vector,), 1) for vector in branch.vectors if _fits(variable, vector)]
    yield from known
    if not variable.data.domain.actions:
        reals = [a.value for a in branch.factors if a.kind == "real" and branch.depth[a] == 0]
        actions = [x for x in reals if x.atoms[0].data.witness_of] or reals[:_MAX_MOVERS]
    for (base, causes, _), player in itertools.product(
        known, branch.players[:_MAX_MOVERS] or [ZERO]
    ):
        if isinstance(base, Atom) and (base.kind or not causes):
            reasons = (*causes, player) if branch.players else causes
            cost = 2 if branch.depth.get(player) == 0 else 4
            yield from ((_switched(base, player, action), reasons, cost) for action in actions)


_switched, _everyone = remembered(switched), remembered(everyone)


@remembered
def _fits(variable: Atom, vector: Atom) -> bool:
    return lemmas.in_domain(variable, vector) is TRUE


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


@remembered
def _applications(universal: Atom, variable: Atom) -> list[tuple[str, int, Poly]]:
    return [
        (part.data, position, argument)
        for part in sorted(universal.inside, key=rank_of)
        for position, argument in enumerate(part.args if part.op == "apply" else ())
        if isinstance(argument, Poly) and argument.free - universal.free == {variable}
    ]


def _comparisons(formula: Atom) -> list[Poly]:
    parts = sorted(formula.inside, key=rank_of)
    return [part.args[0] for part in parts if part.op in ("positive", "zero")]


@remembered
def _critical_points(universal: Atom, variable: Atom) -> list[tuple[Poly, int]]:
    roots, turns = [], []
    for poly in _comparisons(universal):
        powers = poly.powers_of(variable)
        top = max(powers)
        if top in (1, 2) and all(part.free <= universal.free for part in powers.values()):
            point = -powers.get(top - 1, ZERO) * inverse(powers[top] * top)
            (roots if top == 1 else turns).append(point)
    near = [root + step for root in roots for step in (1, -1)]
    between = [(x + y) * Fraction(1, 2) for x, y in itertools.combinations(roots, 2)]
    found = dict.fromkeys((ZERO, ONE, *near, *between), 3) | dict.fromkeys(roots + turns, 1)
    return list(found.items())


def _first_order(branch: Branch) -> Iterator[Move]:
    for universal in branch.universals():
        for args in _minima(universal):
            yield Move(lemmas.first_order, args, (universal,), 0)


@remembered
def _minima(universal: Atom) -> list[tuple[tuple[Atom, ...], Atom, Poly, Poly]]:
    """For `all real x: p(x) >= 0`, the points among the atoms of p at which it vanishes."""
    (*players, unknown), body = opened(universal)
    if unknown.kind != "real" or negation(body).op != "positive":
        return []
    poly = -negation(body).args[0]
    others = [factor for factor in poly.atoms if factor is not unknown]
    if any(unknown in factor.inside for factor in others):
        return []
    points = [a.value for a in others if not substitute(poly, {unknown: a.value})]
    return [(tuple(players), unknown, poly, point) for point in points]


def _replacements(branch: Branch) -> Iterator[Move]:
    for fact in branch.facts:
        solved = _solutions(fact)
        if not solved:
            continue
        # The later of two equal things gives way, so that replacing comes to an end.
        variable, value = max(solved, key=lambda pair: _age(branch, pair[0]))
        for factor in branch.factors:
            if factor is not variable and variable in factor.inside:
                cost = 0 if variable.kind == "player" else 1
                yield Move(lemmas.replacement, (factor, variable, value), (fact, factor), cost)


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
    for bound in lemmas.bounds(body) if len(conjuncts(body)) == 1 else ():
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


def _congruences(branch: Branch) -> Iterator[Move]:
    alike: dict[object, list[Atom]] = {}
    for factor in branch.of_kind("apply", "prefix", "at", "plays", "adj"):
        owner = None if factor.op == "apply" else factor.args[0]
        earlier = alike.setdefault((factor.op, factor.data, owner, factor.bound), [])
        for other in earlier:
            if _may_meet(other, factor):
                yield Move(lemmas.congruence, (other, factor), (other, factor), 1)
        earlier.append(factor)


@remembered
def _may_meet(left: Atom, right: Atom) -> bool:
    """Whether two values differ in more than player variables, which replacement deals with."""
    pairs = [(x, y) for x, y in zip(left.args, right.args, strict=True) if x != y]
    return not all(
        isinstance(x, Poly)
        and (x.is_player or y.is_player)
        and x.whole
        and y.whole
        and (left.op != "apply" or (x.is_player and y.is_player))
        for x, y in pairs
    )


def _elementary(branch: Branch) -> Iterator[Move]:
    together = {
        frozenset(pair)
        for _, poly in branch.bounds()
        for pair in itertools.combinations(
            [a for a in poly.atoms if a.op in ("exp", "log", "root")], 2
        )
    }
    for fact, poly in branch.bounds():
        for factor, other in _exponentiated(poly):
            yield Move(lemmas.increasing, ("log", factor.args[0], other), (fact,), 1)
    curves = branch.of_kind("exp", "log", "root")
    for position, factor in enumerate(curves):
        function, x = str(factor.data or factor.op), factor.args[0]
        origin = ZERO if factor.op == "exp" else ONE
        yield Move(lemmas.increasing, (function, x, origin), (factor,), 3)
        for other in curves[:position]:
            if (other.op, other.data) == (factor.op, factor.data):
                near, y = frozenset([factor, other]) in together, other.args[0]
                yield Move(lemmas.increasing, (function, x, y), (factor, other), 1 if near else 3)
                for args in ((x, y), (y, x)) if near and factor.op != "root" else ():
                    yield Move(lemmas.tangent, (function, *args), (factor, other), 5, True)
        if factor.op != "root":
            lemma = (
                (lemmas.enclosure, (factor,))
                if x.is_constant
                else (lemmas.tangent, (function, x, origin))
            )
            yield Move(*lemma, (factor,), 4 - 3 * x.is_constant, True)
        if factor.op == "log" and len(parts := _parts(x)) > 1:
            yield Move(lemmas.logarithm_of_product, (parts,), (factor,), 2)


@remembered
def _exponentiated(poly: Poly) -> list[tuple[Atom, Poly]]:
    """Each logarithm that a comparison can be solved for, with the exponential of the other side."""
    solved = ((a, poly.solved_for(a)) for a in poly.atoms if a.op == "log")
    return [(a, exp(x)) for a, x in solved if x is not None and not a.args[0].is_constant]


@remembered
def _parts(poly: Poly) -> tuple[Poly, ...]:
    power = denominator_power(poly)
    scale, found = factors(poly * N**power)
    if len(poly.terms) == 1:
        [(monomial, scale)] = (poly * N**power).items
        found = [(a.value, n) for a, n in monomial]
    every = [constant(scale), inverse(N**power), *(part for part, n in found for _ in range(n))]
    return tuple(part for part in every if part != ONE)


def _graphs(branch: Branch) -> Iterator[Move]:
    for fact in branch.facts:
        if negation(fact).op == "connected":
            yield Move(lemmas.component, negation(fact).args, (fact,), 1)
        if fact.op == "connected":
            yield Move(lemmas.connected_degrees, fact.args, (fact,), 1, True)
            yield Move(lemmas.tree_is_bipartite, fact.args, (fact,), 4)
            for vector in (vector for vector in branch.vectors if vector.kind):
                yield Move(lemmas.crossing_edge, (*fact.args, vector), (fact, vector), 2)


def _maximisers(branch: Branch) -> Iterator[Move]:
    for universal in branch.universals():
        for args in _objectives(universal):
            yield Move(lemmas.maximiser, args, (universal,), 1)
    reals = [v for v in branch.vectors if v.kind == "vector" and not v.data.witness_of]
    # An extreme entry is of most use against a sum over neighbours.
    local = {
        v for a in branch.of_kind("sum") if "player" in {v.kind for v in a.free} for v in a.free
    }
    for pair in itertools.chain(((vector,) for vector in reals), itertools.combinations(reals, 2)):
        entries = at(pair[0], FIRST.value) - (at(pair[1], FIRST.value) if pair[1:] else ZERO)
        for sign in (1, -1):
            yield Move(
                lemmas.maximiser,
                (FIRST, entries * sign),
                pair,
                2 if {*pair} == local & {*reals} else 4,
            )


@remembered
def _objectives(universal: Atom) -> list[tuple[Atom, Poly]]:
    """For `no x is such that all y ...`: functions of x whose maximiser may be such an x."""
    variables, body = opened(universal)
    if len(variables) > 1 or variables[0].kind not in ("player", "profile"):
        return []
    found = []
    for inner in (part for part in conjuncts(negation(body)) if part.op == "all"):
        others, condition = opened(inner, *variables)
        for bound in itertools.islice(lemmas.bounds(condition), 2):
            if variables[0].kind == "profile" and [v.kind for v in others] == ["player"]:
                try:
                    found.append(candidate_potential(bound.poly, others[0], variables[0]))
                except UnsupportedError:
                    continue
            else:
                found.append(
                    Poly({m: c for m, c in bound.poly.items if term(m).inside.isdisjoint(others)})
                )
    return [(variables[0], objective) for objective in dict.fromkeys(found)]


_SOURCES: tuple[tuple[Callable[[Branch], Iterator[Move]], int], ...] = (
    (_definitions, 0),
    (_replacements, 0),
    (_first_order, 0),
    (_instances, 1),
    (_congruences, 1),
    (sum_moves.strictness, 0),
    (sum_moves.termwise, 1),
    (sum_moves.combinations, 2),
    (sum_moves.single_sums, 2),
    (sum_moves.counting, 2),
    (sum_moves.summation, 1),
    (_graphs, 1),
    (_elementary, 1),
    (_maximisers, 1),
)
"""Each with the least cost of its moves."""


def moves(branch: Branch, depth: int) -> Iterator[Move]:
    """All moves within a depth, and some beyond it."""
    parts = [branch.within(depth - cost) for cost in range(3)]
    for source, cost in _SOURCES:
        with suppress(UnsupportedError):
            yield from source(parts[cost])
