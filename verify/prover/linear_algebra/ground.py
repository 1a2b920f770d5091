"""The last step of each argument: a contradiction among numbers, found in one question to Z3.

Facts about all players are stated at those who have names, and summed with the weights that bring
up the sums at hand.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum

from ....symbolic.normal_form.functions import at
from ....symbolic.normal_form.logic import (
    TRUE,
    clauses,
    for_all,
    indicator,
    negation,
    nonnegative,
    same,
    zero,
)
from ....symbolic.normal_form.patterns import is_pattern, rooted
from ....symbolic.normal_form.terms import (
    NONNEGATIVE,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    outer_parts,
    remembered,
    renaming,
    substitute,
    term,
)
from ...kernel.derivation import Lemma
from ...kernel.rules.analysis import meaning
from ...kernel.rules.counting import counted
from ...kernel.rules.equality import no_loop, replacement
from ...kernel.rules.graphs import connected_degrees
from ...kernel.rules.quantifiers import attained, instance
from ...kernel.rules.signs import sign_form
from ...kernel.rules.sums import Bound, bounds, summation, termwise
from ..branch import Move
from ..moves.premises import use
from ..moves.single_sum import FIRST, INDICES, SECOND, is_count, is_over_players
from ..problem import Problem
from ..refutation import Refuted, formula_of, lemma_of
from .relevance import (
    about_same_vectors,
    contradictory_part,
    leaves,
    numbers_in,
    vectors_of,
    without_idle,
)
from .scope import Closed, Method, Scope

_MAX_PLAYERS = 4
_MAX_LEMMAS = 300
_EFFORT_PER_WORK = 2000


class Reach(IntEnum):
    POINTS = 0
    """Facts are only stated at the named players."""
    SUMS = 1
    TERMS = 2
    """The named players' terms are also set apart from the sums, for strict inequalities."""


def by(*moves: Move, reach: Reach = Reach.SUMS) -> Method:
    return lambda scope: close(scope, moves, reach)


def pointwise(scope: Scope) -> Closed | None:
    """What is assumed of vectors is left out, unless the goal or a step speaks of one."""
    subjects = (scope.formulas[0], *(step.formula for step in scope.steps))
    if any(map(vectors_of, subjects)):
        return close(scope, (), Reach.POINTS)
    return close(scope, (), Reach.POINTS, hiding=lambda x: bool(vectors_of(x)))


def at_a_link(scope: Scope, reach: Reach = Reach.SUMS) -> Closed | None:
    """Also uses that the ends of a link are two players."""
    links = (a for x in scope.formulas for a in outer_parts(x) if a.op == "adj")
    return close(scope, [use(no_loop, link) for link in dict.fromkeys(links)], reach)


def show_constant(scope: Scope, vector: Atom, method: Method) -> bool:
    """The method may assume that it is not, in the words of the rules on graphs."""
    constant = for_all([FIRST], zero(at(vector, FIRST.value) - at(vector, ZERO)))

    def denied(inner: Scope) -> Closed | None:
        return method(inner) if inner.show(negation(constant), pointwise) else None

    return scope.show(constant, denied, keep_players=True)


def close(
    scope: Scope,
    moves: Iterable[Move] = (),
    reach: Reach = Reach.SUMS,
    hiding: Callable[[Atom], bool] = lambda _: False,
) -> Closed | None:
    if scope.case.is_false or scope.session.left <= 0:
        return scope.attempt(lambda _: None)
    moves = list(moves)
    seeds = [scope.formulas[0], *(formula_of(move.lemma, move.args) for move in moves)]
    seeds += [step.formula for step in scope.steps]
    formulas = about_same_vectors([x for x in scope.formulas if not hiding(x)], seeds)
    ground = _Ground(scope, formulas)
    if found := ground.closed(moves, reach):
        return found
    # If that was too much for the solver, the goal's own players may be enough.
    others = {v for v in scope.symbols("player") if v not in scope.formulas[0].free}
    fewer = [x for x in formulas if x.free.isdisjoint(others)]
    retry = ground.gave_up and len(fewer) < len(formulas)
    return _Ground(scope, fewer).closed(moves, reach) if retry else None


@remembered
def opened_fact(universal: Atom) -> tuple[tuple[Atom, ...], Atom, list[Bound]]:
    """A fact about all players or pairs at FIRST and SECOND, with the bounds that it gives."""
    variables = INDICES[: len(universal.bound)]
    fact = substitute(universal.args[0], renaming(universal.bound, variables))
    return variables, fact, list(bounds(fact))


def is_about_players(formula: Atom, most: int = 2) -> bool:
    return formula.op == "all" and is_over_players(formula) and len(formula.bound) <= most


def sums_a_vector(poly: Poly) -> bool:
    return any(a.op == "sum" and any(v.kind == "vector" for v in a.free) for a in poly.atoms)


class _Ground:
    def __init__(self, scope: Scope, formulas: list[Atom]) -> None:
        self.formulas = formulas
        named = frozenset().union(*(formula.free for formula in formulas))
        self.scope, self.gave_up = scope, False
        zeroth = any(a.op in ("at", "plays") and ZERO in a.args for x in formulas for a in x.inside)
        self.players = [x for x in scope.players if x.free <= named][:_MAX_PLAYERS]
        self.players += [ZERO] * zeroth
        self.lemmas: dict[Atom, Lemma] = {}
        self.promised: dict[Atom, None] = {}
        """Signs that are plain from those of the factors, to be shown if they are used."""
        self._moves: set[Move] = set()
        self._unread = list(formulas)
        self._certain = {*formulas}
        self._leaves: dict[Atom, None] = {}
        self._numbers: dict[Atom, None] = {}

    def closed(self, moves: Iterable[Move], reach: Reach) -> Closed | None:
        self.state(moves, whole=True)
        for level in range(reach + 1):
            size = len(self.lemmas)
            self.extend(Reach(level))
            if (not level or len(self.lemmas) > size) and (found := self.refuted()):
                return found
        return None

    def state(self, moves: Iterable[Move], *, whole: bool = False) -> None:
        for move in moves:
            if move not in self._moves and len(self.lemmas) < _MAX_LEMMAS:
                self._moves.add(move)
                for position, clause in enumerate(clauses(formula_of(move.lemma, move.args))):
                    if position and move.lemma is termwise and not whole:
                        break  # That each term of a vanishing sum vanishes is seldom needed.
                    if clause is not TRUE and clause not in self.lemmas:
                        self.lemmas[clause] = lemma_of(move)._replace(clause=position)
                        self._unread.append(clause)

    def extend(self, reach: Reach) -> None:
        if reach:
            self.state([*self._summed(reach)])
        while self._unread:
            formula = self._unread.pop(0)
            for leaf in leaves(formula):
                if leaf not in self._leaves:
                    self._leaves[leaf] = None
                    self.state(self._about_leaf(leaf))
            for number in numbers_in(formula):
                if number not in self._numbers:
                    self._numbers[number] = None
                    self.state(_about_number(number))
        if not reach:
            self.state([*self._ties()])

    def _about_leaf(self, leaf: Atom) -> Iterator[Move]:
        core = negation(leaf) if leaf.op == "not" else leaf
        if is_about_players(leaf, 3):
            for values in itertools.product(self.players, repeat=len(leaf.bound)):
                yield use(instance, leaf, values)
            for player in self.players if len(leaf.bound) == 2 else ():
                for values in ((player, None), (None, player)):
                    if leaf in self._certain:
                        self._certain.update(leaves(formula_of(instance, (leaf, values)))[1:])
                    yield use(instance, leaf, values)
        elif leaf.op == "connected":
            yield use(connected_degrees, *leaf.args)
        elif core.op in ("positive", "zero") and any(
            a.op == "inverse" or n < 0 for monomial in core.args[0].terms for a, n in monomial
        ):
            yield use(sign_form, core)

    def _ties(self) -> Iterator[Move]:
        """Where two players may be one, what is said of either holds of the other."""
        cores = (negation(x) if x.op == "not" else x for x in self._leaves)
        ties = [indicator(x).as_atom for x in cores if x.op == "zero" and len(x.args[0].terms) < 3]
        for tie in dict.fromkeys([*ties, *self._numbers]):
            for number in self._numbers if tie and tie.merges else ():
                assert tie and tie.merges
                if tie.merges[0] in number.free and not number.kind and number is not tie:
                    yield use(replacement, number, *tie.merges)

    def _summed(self, reach: Reach) -> Iterator[Move]:
        sums = [a for a in self._numbers if is_pattern(a) and is_over_players(a)]
        facts = [x for x in self._leaves if is_about_players(x)]
        signed = {a for x in facts if self.scope.knows(x) for a in _signed_factors(x)}
        apart = [1 - same(FIRST.value, player) for player in self.players]

        def shares(variables: Sequence[Atom], weight: Poly) -> Iterator[Poly]:
            if all(n % 2 == 0 or a.sign >= NONNEGATIVE or a in signed for a, n in _only(weight)):
                for share in apart if reach == Reach.TERMS else [ONE]:
                    self.promised[for_all(variables, nonnegative(weight * share))] = None
                    yield weight * share

        for pattern in sums:
            variables = INDICES[: len(pattern.bound)]
            body = substitute(pattern.args[0], renaming(pattern.bound, variables))
            if len(variables) == 1 or (reach == Reach.SUMS and len(variables) == 2):
                yield from (use(termwise, variables, -x) for x in shares(variables, body))
            if is_count(pattern) and len(variables) == 1:
                absent = [
                    x for x in apart if reach == Reach.TERMS or x.free - {FIRST} <= pattern.free
                ]
                yield from (use(counted, variables, (1 - body, share)) for share in (ONE, *absent))
        for universal in facts:
            variables, fact, found = opened_fact(universal)
            if universal in self._certain and (excess := _as_order(found)):
                for weight in _all_weights(variables, excess, sums):
                    for share in shares(variables, weight):
                        self.promised[for_all(variables, nonnegative(-excess * share))] = None
                        yield use(termwise, variables, excess * share)
                continue
            for position, (condition, poly, relation) in enumerate(found):
                if sums_a_vector(poly):
                    continue
                for weight in _all_weights(variables, poly * indicator(condition), sums):
                    for share in [weight] if relation == "==" else shares(variables, weight):
                        yield use(summation, variables, fact, position, share)

    def refuted(self) -> Closed | None:
        scope, session = self.scope, self.scope.session
        lemmas = without_idle(self.formulas, [*self.lemmas])
        everything = [*dict.fromkeys([*self.formulas, *self.promised, *lemmas])]
        problem = Problem(session.context, everything)
        answer = problem.linear()
        linear = answer == "unsat"
        if not linear and problem.has_products:
            answer = problem.nonlinear()
        session.spend(3 + len(everything) // 8 + problem.effort // _EFFORT_PER_WORK)
        self.gave_up = answer == "unknown"
        if self.gave_up:
            everything, effort = contradictory_part(everything, session.context)
            session.spend(effort // _EFFORT_PER_WORK)
        if answer not in ("unsat", "unknown") or not everything:
            return None
        needed = Problem(session.context).core(everything, linear=linear) or everything
        scope = scope.fork()
        if not all(scope.show(x, pointwise) for x in needed if x in self.promised):
            return None
        premises = tuple(x for x in needed if x in scope.case.origins)
        used = {x: self.lemmas[x] for x in needed if x in self.lemmas and x not in premises}
        if len(premises) + len(used) < len(needed):
            return None
        return scope.closed(Refuted(premises, used, linear))


def _about_number(number: Atom) -> Iterator[Move]:
    if number.op == "root":
        yield use(meaning, number)
    if number.op == "max":
        yield use(attained, number)
    for inner in outer_parts(number) if number.op == "root" else ():
        yield from [use(attained, inner)] if inner.op == "max" else []


def _only(poly: Poly) -> Monomial:
    return poly.items[0][0]


@remembered
def _signed_factors(universal: Atom) -> list[Atom]:
    """The entries that a fact keeps from being negative, at each choice of indices."""
    variables, _, found = opened_fact(universal)
    entries = [x.poly for x in found if x.condition is TRUE and x.poly.as_atom]
    anchors = [FIRST, SECOND]
    return [
        a
        for entry in entries
        for places in itertools.product(anchors, repeat=len(variables))
        for a in substitute(entry, renaming(variables, places)).atoms
    ]


def _as_order(found: Sequence[Bound]) -> Poly | None:
    """If p * (1 - q) is 0 for two indicators, as between two graphs or sets, then p - q <= 0."""
    match found:
        case [(condition, poly, "==")] if condition is TRUE and len(poly.terms) == 2:
            p, both = sorted(
                (term(monomial) for monomial in poly.terms), key=lambda x: len(x.atoms)
            )
            q = term((a, 1) for a in both.atoms if a not in p.atoms)
            if poly == p * (1 - q) and all(a.boolean for a in poly.atoms):
                return p - q
    return None


def _all_weights(variables: tuple[Atom, ...], summand: Poly, sums: Iterable[Atom]) -> list[Poly]:
    return list(dict.fromkeys(x for a in sums for x in _weights(variables, summand, a)))


@remembered
def _weights(variables: tuple[Atom, ...], summand: Poly, pattern: Atom) -> list[Poly]:
    """The factors by which a monomial of the summand becomes a term of the pattern."""
    found: dict[Poly, None] = {}
    for places in itertools.permutations(range(len(pattern.bound)), len(variables)):
        whole = rooted(pattern, {n: v.value for n, v in zip(places, variables, strict=True)})
        for (target, _), (monomial, _) in itertools.product(whole.items, summand.items):
            powers = dict(target)
            taken = {a: n for a, n in monomial if not a.free.isdisjoint(variables)}
            if taken and all(powers.get(a, 0) >= n for a, n in taken.items()):
                left = ((a, n - taken.get(a, 0)) for a, n in target)
                found[term(pair for pair in left if pair[1])] = None
    return list(found)
