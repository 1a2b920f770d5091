"""Why no vector w >= 0 other than 0 has c w <= B w, for a diagonal c and a matrix B >= 0.

Each of the usual conditions that B is small rules such a vector out: a bound on the spectral radius
or on a quadratic form, or a diagonal that dominates the rows, the columns or linked pairs of rows.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ....symbolic.normal_form.functions import at, inverse
from ....symbolic.normal_form.logic import (
    conjunction,
    exists,
    implication,
    nonnegative,
    positive,
)
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import ZERO, Atom, Poly, rank_of, substitute, term
from ...kernel.rules.graphs import frontier
from ...kernel.rules.quantifiers import maximiser, maximiser_among
from ...kernel.rules.spectra import collatz_wielandt, no_negative_entry, scaled_gain
from ...kernel.rules.sums import termwise
from ..moves.premises import use
from ..moves.single_sum import FIRST, SECOND
from .forms import form_bounds, words
from .ground import Reach, at_a_link, by, close, pointwise, show_constant
from .scope import Closed, Method, Scope, first
from .systems import (
    ONES,
    each,
    entry_of,
    matrix_of,
    own,
    pairings,
    row,
    scalar_part,
    split,
    vector_of,
)


class Splitting(NamedTuple):
    """The matrix diag(c) - B, by c at FIRST and B at FIRST and SECOND."""

    diagonal: Poly
    others: Poly

    def spread(self, vector: Atom) -> Poly:
        return row(matrix_of(self.others), vector)

    def scalings(self, scope: Scope, vector: Atom) -> Iterator[tuple[Atom, Atom, Poly, Poly, bool]]:
        """If c w is B w, then scale * M w is value * w, for an M that is like B up to a shift."""
        even = Poly({m: c for m, c in self.diagonal.items if FIRST not in term(m).free})
        for radius in words(scope, "spectral_radius"):
            shift, rest = split(matrix := radius.args[0])
            if FIRST in shift.free:
                shift, rest = ZERO, -entry_of(matrix)
            scale = scalar_part(self.others)
            value = scale * shift - scalar_part(rest) * even
            yield from ((matrix, vector, scale, value, left) for left in (False, True))


def no_dominated_vector(scope: Scope, w: Atom, parts: Splitting) -> Closed | None:
    """It must be known that w has a positive sum and a positive length."""
    found = first(scope, partial(by_collatz_wielandt, w=w, parts=parts), partial(_by_form, w=w))
    for p in () if found else _weights(scope, w, parts):
        rows = (partial(method, w=w, p=p, parts=parts) for method in (_by_rows, _by_linked_rows))
        if found := first(scope, *rows, partial(_by_columns, w=w, p=p)):
            break
    return found or scope.attempt(partial(by_frontier, vector=w, sign=1))


def _by_form(scope: Scope, w: Atom) -> Closed | None:
    return close(scope, [*pairings(scope, [w], [w]), *form_bounds(scope, w)])


def by_collatz_wielandt(scope: Scope, w: Atom, parts: Splitting) -> Closed | None:
    moves = [
        use(collatz_wielandt, *args)
        for args in parts.scalings(scope, w)
        if all(scope.show(no_negative_entry(x), close) for x in (args[0], scaled_gain(*args)))
    ]
    return close(scope, moves, Reach.POINTS) if moves else None


def _by_columns(scope: Scope, w: Atom, p: Atom) -> Closed | None:
    return close(scope, [*pairings(scope, [p], [w]), *pairings(scope, [w], [p])])


def _has_maximum(scope: Scope, indices: int) -> bool:
    return any(x.op == "max" and len(x.bound) == indices for f in scope.formulas for x in f.inside)


def _weights(scope: Scope, w: Atom, parts: Splitting) -> Iterator[Atom]:
    """Positive weights for the rows or the columns: equal ones, the claim's own, and degrees."""
    yield ONES
    candidates = [v for v in scope.symbols("vector") if v is not w]
    if _has_maximum(scope, 1) or _has_maximum(scope, 2):
        candidates.append(vector_of(total([SECOND], parts.others)))
    yield from (p for p in candidates if scope.show(each(positive(own(p))), pointwise, once="sign"))


def _at(entry: Poly, player: Atom) -> Poly:
    return substitute(entry, {FIRST: player.value})


def _largest_ratio(scope: Scope, w: Atom, p: Atom) -> Atom | None:
    """Names a player at whom w / p is largest, and so positive."""

    def by_the_sum(inner: Scope) -> Closed | None:
        return close(inner) if inner.show(each(nonnegative(-own(w))), pointwise) else None

    [top] = scope.obtain(maximiser, FIRST, own(w) * inverse(own(p)))
    return top if scope.show(positive(at(w, top.value)), by_the_sum) else None


def _row_bound(scope: Scope, w: Atom, p: Atom, parts: Splitting, i: Atom, top: Atom) -> Atom | None:
    """Bounds the row i, among whose links w / p is largest at `top`."""
    gap = at(w, SECOND.value) * _at(own(p), top) - _at(own(w), top) * at(p, SECOND.value)
    terms = gap * _at(parts.others, i)
    bound = nonnegative(
        _at(parts.spread(p), i) * _at(own(w), top)
        - _at(parts.diagonal * own(w), i) * _at(own(p), top)
    )
    summed = by(use(termwise, (SECOND,), terms), reach=Reach.POINTS)
    shown = scope.show(each(nonnegative(-terms)), pointwise) and scope.show(bound, summed)
    return bound if shown else None


def _by_rows(scope: Scope, w: Atom, p: Atom, parts: Splitting) -> Closed | None:
    """The maximum principle: where w / p is largest, c p <= B p."""
    excess = parts.spread(p) - parts.diagonal * own(p)

    def at_largest_row(inner: Scope) -> Closed | None:
        inner.obtain(maximiser, FIRST, excess)
        return close(inner)

    ways: list[Method] = [close, *[at_largest_row] * (p is ONES and _has_maximum(scope, 1))]
    if not scope.show(
        each(positive(-excess)), lambda inner: first(inner, *ways), hiding=lambda x: w in x.free
    ):
        return None
    top = _largest_ratio(scope, w, p)
    return pointwise(scope) if top and _row_bound(scope, w, p, parts, top, top) else None


def _by_linked_rows(scope: Scope, w: Atom, p: Atom, parts: Splitting) -> Closed | None:
    """Brauer's refinement: multiply that row by the one of the neighbour with the largest ratio."""
    if not _has_maximum(scope, 2):
        return None
    linked, weight = positive(parts.others), parts.diagonal * own(p)
    across = [x * substitute(x, {FIRST: SECOND.value}) for x in (weight, parts.spread(p))]
    dominant = each(
        implication(linked, conjunction(positive(weight), positive(across[0] - across[1])))
    )

    if not scope.show(dominant, at_a_link, hiding=lambda x: w in x.free):
        return None
    if (top := _largest_ratio(scope, w, p)) is None:
        return None
    near = substitute(linked, {FIRST: top.value})
    if not scope.show(exists([SECOND], near), close):
        return None
    [other] = scope.obtain(maximiser_among, SECOND, _at(own(w) * inverse(own(p)), SECOND), near)
    rows = [_row_bound(scope, w, p, parts, *pair) for pair in ((top, other), (other, top))]
    return (
        close(
            scope,
            reach=Reach.POINTS,
            hiding=lambda x: x.op == "all" and w in x.free and x is not no_negative_entry(w),
        )
        if all(rows)
        else None
    )


def _reads_first_player(formula: Atom) -> bool:
    return any(part.op == "at" and ZERO in part.args for part in formula.inside)


def by_frontier(scope: Scope, vector: Atom, sign: int) -> Closed | None:
    """In a connected graph, an extreme entry has a different neighbour, or all are equal."""
    for [linked] in (fact.args for fact in scope.formulas if fact.op == "connected"):

        def at_the_edge(inner: Scope, graph: Atom = linked) -> Closed | None:
            ends = {*inner.obtain(frontier, graph, vector, sign)}
            lead = total([SECOND], entry_of(graph) * (own(vector) - at(vector, SECOND.value)))
            apart = partial(close, reach=Reach.TERMS, hiding=lambda x: x.free.isdisjoint(ends))
            for end in sorted(ends, key=rank_of):
                inner.show(positive(_at(lead, end) * sign), apart, keep_players=True)
            return close(inner, hiding=_reads_first_player)

        if show_constant(scope, vector, at_the_edge):
            return close(scope, reach=Reach.TERMS)
    return None
