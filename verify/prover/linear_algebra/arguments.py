"""Chooses among the arguments of linear algebra, by what a case speaks of."""

import itertools
from contextlib import suppress
from functools import partial

from ....symbolic.normal_form.failures import UnsupportedError
from ....symbolic.normal_form.functions import at, is_symmetric
from ....symbolic.normal_form.logic import negation, zero
from ....symbolic.normal_form.terms import Atom, substitute
from ...kernel.cases import Case
from ...kernel.derivation import Derivation
from ...kernel.rules.calculus import first_order
from ...kernel.rules.matrices import null_vector
from ...kernel.rules.spectra import symmetric
from ..moves.calculus import optima
from ..moves.single_sum import FIRST, excess_of, players_in
from ..refutation import HEAD_START, Refutation
from .dominance import by_frontier
from .eigenvalues import by_eigenvector, by_spectrum
from .forms import ends, form_bounds, words
from .ground import Reach, by, close, pointwise
from .inverses import by_solutions, has_inverse
from .scope import Closed, Method, Scope, Session, derivation, first
from .solutions import no_null_vector, show_nonnegative, show_zero
from .systems import ONES, System, own, pairings, settle, systems_in, vector_of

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
    if any(map(has_inverse, scope.formulas)):
        matrices = (x.args[0] for f in scope.formulas for x in f.inside if x.word == "inv")
        sides = [False] if all(map(is_symmetric, matrices)) else [False, True]
        return first(scope, *(partial(by_solutions, left=x, argue=_argue) for x in sides))
    for formula in scope.formulas:
        for args in optima(formula) if formula.op == "all" else ():
            scope.state(first_order, *args)
    for x in words(scope, "eig", "spectral_radius"):
        scope.show(symmetric(x.args[0]), pointwise, once="symmetric")
    if any(scope.knows(zero(x.value)) for x in words(scope, "det")):
        return first(scope, pointwise, _if_singular)
    is_spectral = any(x.word for x in scope.formulas[0].inside) or not systems_in(scope.formulas)
    return first(scope, pointwise, _by_systems, *[by_spectrum] * is_spectral)


def _if_singular(scope: Scope) -> Closed | None:
    for determinant in words(scope, "det"):
        if scope.knows(zero(determinant.value)):
            [z] = scope.obtain(null_vector, determinant.args[0], False)
            return no_null_vector(scope, z, determinant.args[0])
    return None


def _by_systems(scope: Scope) -> Closed | None:
    systems = systems_in(scope.formulas)
    for system in systems:
        settle(scope, system)
    vectors = list(dict.fromkeys(x.vector for x in systems))

    def paired(inner: Scope, reach: Reach = Reach.SUMS) -> Closed | None:
        return close(inner, pairings(inner, [ONES, *vectors]), reach)

    def with_forms(inner: Scope) -> Closed | None:
        forms = [move for vector in vectors for move in form_bounds(inner, vector)]
        return close(inner, [*pairings(inner, [ONES, *inner.symbols("vector")]), *forms])

    def by_search(inner: Scope) -> Closed | None:
        """The general search may finish with what has been shown."""
        openings, session = [*pairings(inner, [ONES, *vectors])], inner.session
        search = Refutation(inner.formulas, session.context, HEAD_START, openings)
        return (refuted := search.continued(session.budget)) and inner.closed(refuted)

    if not systems:
        return None
    if found := paired(scope):
        return found
    for system in systems:
        show_nonnegative(scope, system.matrix, system.vector, close)
    if found := first(scope, *(partial(_at_the_goal, system=x, reason=close) for x in systems)):
        return found
    if found := paired(scope, Reach.TERMS):
        return found
    for one, other in itertools.permutations(systems, 2):
        if one.vector is not other.vector:
            gap = vector_of(own(one.vector) - own(other.vector))
            show_nonnegative(scope, one.matrix, gap, close)
    return first(
        scope,
        by(reach=Reach.TERMS),
        with_forms,
        *(partial(_at_the_goal, system=x, reason=paired) for x in systems),
        *(
            partial(by_eigenvector, matrix=m, side=side, partners=vectors)
            for m, side in ends(scope)
        ),
        *(partial(by_frontier, vector=x, sign=sign) for x in vectors for sign in (1, -1)),
        by_search,
    )


def _at_the_goal(scope: Scope, system: System, reason: Method) -> Closed | None:
    """Takes the goal, which is about one player, for an entry of a vector, and finds its sign."""
    denial = scope.formulas[0]
    is_equation = negation(denial).op == "zero"
    excess = denial.args[0].args[0] if is_equation else excess_of(denial)
    for player in players_in(excess) if excess is not None else ():
        assert excess is not None
        if at(system.vector, player).atoms[0] in excess.atoms:
            entry = substitute(-excess, {player.atoms[0]: FIRST.value})
            if (show_zero if is_equation else show_nonnegative)(
                scope, system.matrix, vector_of(entry), reason
            ):
                return close(scope)
    return None
