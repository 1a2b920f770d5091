"""Chooses among the arguments of linear algebra, by what a case speaks of."""

import itertools
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from ....symbolic.normal_form.failures import UnsupportedError
from ....symbolic.normal_form.functions import at, is_symmetric
from ....symbolic.normal_form.logic import negation, nonnegative, positive, zero
from ....symbolic.normal_form.terms import ONE, ZERO, Atom, substitute
from ...kernel.cases import Case
from ...kernel.derivation import Derivation
from ...kernel.rules.calculus import first_order
from ...kernel.rules.convexity import squares
from ...kernel.rules.matrices import dot, singular
from ...kernel.rules.spectra import no_negative_entry, symmetric
from ..moves.calculus import optima
from ..moves.premises import use
from ..moves.single_sum import FIRST, excess_of, players_in
from ..refutation import HEAD_START, Refutation
from .dominance import Splitting, by_collatz_wielandt, by_frontier
from .eigenvalues import by_eigenvector, by_spectrum
from .forms import ends, form_bounds, spectral_bounds, words
from .ground import Reach, at_a_link, by, close, pointwise
from .inverses import by_solutions, has_inverse
from .scope import Closed, Scope, Session, derivation, first
from .solutions import by_determinant, no_null_vector, show_nonnegative, show_zero
from .systems import (
    ONES,
    System,
    each,
    entry_of,
    own,
    pair,
    pairings,
    settle,
    split,
    systems_in,
    vector_of,
)

_MAX_PAIRED = 3
_MAX_SQUARES = 15
_WORDS = ("inv", "det", "eig", "spectral_radius")


def has_matrix_words(case: Case) -> bool:
    return any(part.word in _WORDS for formula in case.formulas for part in formula.inside)


def has_systems(case: Case) -> bool:
    return bool(systems_in(case.formulas)) or any(
        x.op == "all" and any(optima(x)) for x in case.formulas
    )


def by_linear_algebra(session: Session, case: Case, denial: Atom) -> Derivation | None:
    session.given = frozenset().union(*(x.free for x in case.formulas[1:]))
    closed = Scope(session, case).attempt(_argue)
    with suppress(UnsupportedError):
        return closed and derivation(closed, case, denial, session.context)
    return None


def _argue(scope: Scope) -> Closed | None:
    scope.name_witnesses()
    matrices = [x.args[0] for x in words(scope, "det") if scope.knows(zero(x.value))]
    if any(map(has_inverse, scope.formulas)) and not matrices:
        inverted = (x.args[0] for f in scope.formulas for x in f.inside if x.word == "inv")
        sides = [False] if all(map(is_symmetric, inverted)) else [False, True]
        return first(scope, *(partial(by_solutions, left=x, argue=_argue) for x in sides))
    for formula in scope.formulas:
        for args in optima(formula) if formula.op == "all" else ():
            scope.state(first_order, *args)
    for x in words(scope, "eig", "spectral_radius"):
        scope.show(symmetric(x.args[0]), pointwise, once="symmetric")
    for graphs in itertools.permutations(scope.symbols("graph", "digraph"), 2):
        if any(x.op == "all" and {*graphs} <= x.free for x in scope.formulas):
            inclusion = nonnegative(entry_of(graphs[1]) - entry_of(graphs[0]))
            scope.show(each(inclusion), partial(at_a_link, reach=Reach.POINTS), once="subgraph")
    if matrices:
        return first(scope, pointwise, *(partial(_by_null_vector, matrix=x) for x in matrices))
    if negation(scope.formulas[0]).op == "zero" and words(scope, "det"):
        for z in (ONES, *scope.symbols("vector")):
            usable = scope.show(positive(dot(z, z)), by(reach=Reach.TERMS))
            if usable and (found := first(scope, partial(by_determinant, z=z))):
                return found
    is_spectral = any(x.word for x in scope.formulas[0].inside) or not systems_in(scope.formulas)
    return first(scope, pointwise, _by_systems, *[by_spectrum] * is_spectral)


def _by_null_vector(scope: Scope, matrix: Atom) -> Closed | None:
    [z] = scope.obtain(singular, matrix, False)
    return no_null_vector(scope, z, matrix)


def _by_systems(scope: Scope) -> Closed | None:
    """Learns more and more about the solutions, and looks for a contradiction after each stage."""
    systems = systems_in(scope.formulas)
    vectors = list(dict.fromkeys(x.vector for x in systems))
    if not systems:
        return None
    for system in systems:
        settle(scope, system)
    for one, other in itertools.combinations(systems, 2):
        pair(scope, one, other)
    paired = partial(_paired, vectors=vectors)
    if found := paired(scope):
        return found
    for x in systems:
        if not scope.show(no_negative_entry(x.vector), pointwise):
            show_nonnegative(scope, x.matrix, x.vector, close)
    at_the_goal = [partial(_at_the_goal, matrix=x.matrix, vectors=vectors) for x in systems]
    at_the_goal = list({x.keywords["matrix"]: x for x in at_the_goal}.values())
    strict = [partial(paired, reach=Reach.TERMS)] * (len(systems) <= _MAX_PAIRED)
    if found := first(scope, *at_the_goal, *strict):
        return found
    is_new = _compare(scope, systems)
    return first(
        scope,
        *[_among_numbers, by(reach=Reach.TERMS), *at_the_goal] * is_new,
        partial(_by_forms, vectors=vectors),
        *(partial(_by_radius, system=x) for x in systems),
        *(partial(by_eigenvector, matrix=m, side=s, partners=vectors) for m, s in ends(scope)),
        *(partial(by_frontier, vector=x, sign=sign) for x in vectors for sign in (1, -1)),
        partial(_by_search, vectors=vectors),
    )


def _among_numbers(scope: Scope) -> Closed | None:
    return close(scope, reach=Reach.POINTS, hiding=lambda x: x.op == "all")


def _paired(scope: Scope, vectors: Sequence[Atom], reach: Reach = Reach.SUMS) -> Closed | None:
    return close(scope, pairings(scope, [ONES, *vectors]), reach)


def _compare(scope: Scope, systems: Sequence[System]) -> bool:
    """Puts the solutions and their sums in order, and says whether that gave anything."""
    known, compared = len(scope.steps), set[frozenset[Atom]]()
    signed = [x for x in systems if scope.knows(no_negative_entry(x.vector))]
    wanted = [x for x in systems if x.vector in scope.formulas[0].free]
    for one, other in (x for group in (signed, wanted) for x in itertools.permutations(group, 2)):
        gap, both = vector_of(own(one.vector) - own(other.vector)), frozenset([one[0], other[0]])
        if own(gap) and both not in compared and show_nonnegative(scope, one.matrix, gap, close):
            compared.add(both)
            scope.show(positive(dot(gap, ONES)), partial(_somewhere_apart, gap=gap))
    for system in signed:
        if any(x.op == "connected" for x in scope.formulas):
            from_least = partial(by_frontier, vector=system.vector, sign=-1)
            scope.show(each(positive(own(system.vector))), from_least)
        scope.show(positive(dot(system.vector, ONES)), close)
    return len(scope.steps) > known


def _by_forms(scope: Scope, vectors: Sequence[Atom]) -> Closed | None:
    """Bounds the quadratic form of each solution, or completes a square with another vector."""
    every = scope.symbols("vector")
    summed = [*pairings(scope, [ONES, *every])]
    pairs = [(own(x), own(y)) for x, y in itertools.combinations(every, 2)]
    plain = [move for vector in vectors for move in form_bounds(scope, vector)]
    plain += [use(squares, (FIRST,), ONE, x - y) for x, y in pairs]
    wanted = [v for v in every if v in vectors or v in scope.formulas[0].free]
    gaps = (
        vector_of(own(x) * p - own(y) * q)
        for p, q in ((1, 1), (2, 1), (1, 2))
        for x, y in itertools.combinations(wanted, 2)
        if x in vectors or y in vectors
    )
    completed = ([*spectral_bounds(scope, gap)] for gap in itertools.islice(gaps, _MAX_SQUARES))
    return first(scope, *(by(*summed, *moves) for moves in (plain, *completed) if moves))


def _by_radius(scope: Scope, system: System) -> Closed | None:
    w = system.vector
    usable = scope.knows(no_negative_entry(w)) and words(scope, "spectral_radius")
    if not (usable and scope.show(positive(dot(w, w)), by(reach=Reach.TERMS))):
        return None
    return by_collatz_wielandt(scope, w, Splitting(*split(system.matrix)))


def _by_search(scope: Scope, vectors: Sequence[Atom]) -> Closed | None:
    """The general search may finish with what has been shown."""
    openings, session = [*pairings(scope, [ONES, *vectors])], scope.session
    search = Refutation(scope.formulas, session.context, HEAD_START, openings)
    refuted = search.continued(session.budget)
    return refuted and scope.closed(refuted)


def _somewhere_apart(scope: Scope, gap: Atom) -> Closed | None:
    """Refutes that a vector without negative entries has a sum of 0."""
    vanishes = scope.show(each(zero(own(gap))), by(reach=Reach.TERMS))
    return close(scope, reach=Reach.TERMS) if vanishes else None


def _at_the_goal(scope: Scope, matrix: Atom, vectors: Sequence[Atom]) -> Closed | None:
    """Takes the goal, which is about one player, for an entry of a vector, and finds its sign."""
    goal = negation(scope.formulas[0])
    excess = (goal.args[0] if goal.op == "zero" else excess_of(scope.formulas[0])) or ZERO
    show = show_zero if goal.op == "zero" else show_nonnegative
    # A player on whom no system depends is the likeliest to be the index.
    fixed = {v for x in scope.formulas[1:] if x.op == "all" for v in x.free}
    for player in sorted(players_in(excess), key=lambda player: player.atoms[0] in fixed):
        entries = {a for vector in vectors for a in at(vector, player).atoms} & {*excess.atoms}
        is_linear = all(sum(n for a, n in m if a in entries) <= 1 for m in excess.terms)
        entry = substitute(-excess, {player.atoms[0]: FIRST.value})
        if entries and is_linear and show(scope, matrix, vector_of(entry), close):
            return close(scope)
    return None
