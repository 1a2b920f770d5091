"""Bounds on the quadratic forms of a vector."""

from collections.abc import Iterator

from ....symbolic.normal_form.functions import at
from ....symbolic.normal_form.terms import ONE, SUBSET, Atom, outer_parts
from ...kernel.rules.convexity import squares
from ...kernel.rules.quantifiers import instance
from ...kernel.rules.spectra import eigenvalue, radius_of_symmetric, rayleigh
from ..branch import Move
from ..moves.premises import use
from ..moves.single_sum import FIRST, SECOND
from .scope import Scope
from .systems import own, vector_of


def words(scope: Scope, *names: str) -> list[Atom]:
    found = (x for formula in scope.formulas for x in outer_parts(formula) if x.word in names)
    return list(dict.fromkeys(found))


def sets(scope: Scope) -> list[Atom]:
    return [v for v in scope.symbols("profile") if v.data.domain.actions == SUBSET.actions]


def ends(scope: Scope) -> list[tuple[Atom, int]]:
    """The matrices whose largest (1) or least (-1) eigenvalue matters."""
    return list(
        dict.fromkeys(
            (x.args[0], side)
            for x in words(scope, "eig", "spectral_radius")
            for side in (1, -1)
            if x.word != "eig" or x.value == eigenvalue(x.args[0], side)
        )
    )


def spectral_bounds(scope: Scope, vector: Atom) -> Iterator[Move]:
    """Rayleigh's bounds, and what is assumed of all vectors."""
    yield from (use(radius_of_symmetric, x.args[0]) for x in words(scope, "spectral_radius"))
    yield from (use(rayleigh, matrix, vector, side) for matrix, side in ends(scope))
    if len(own(vector).terms) > 1:
        yield use(squares, (FIRST,), ONE, own(vector))
    for formula in scope.formulas:
        if formula.op == "all" and [v.kind for v in formula.bound] == ["vector"]:
            yield use(instance, formula, (vector,))


def form_bounds(scope: Scope, vector: Atom) -> Iterator[Move]:
    """Also with the signs turned on one side of a split, and squares along links and gaps."""
    yield from spectral_bounds(scope, vector)
    for side in sets(scope):
        yield from spectral_bounds(scope, vector_of(own(vector) * (1 - 2 * own(side))))
    here, there = own(vector), at(vector, SECOND.value)
    for graph in scope.symbols("graph"):
        linked = at(graph, FIRST.value, SECOND.value)
        for weight, base in (
            (linked, here - there),
            (linked, here + there),
            (1 - linked, here - there),
        ):
            yield use(squares, (FIRST, SECOND), weight, base)
