"""Induction over the integers and over the players, and sums over ranges of them."""

from ....symbolic.normal_form.functions import at, is_integer, reads_only_players
from ....symbolic.normal_form.logic import (
    conjunction,
    disjunction,
    exists,
    for_all,
    implication,
    nonnegative,
    nonzero,
    positive,
    zero,
)
from ....symbolic.normal_form.potential import switched
from ....symbolic.normal_form.sums import prefix, total
from ....symbolic.normal_form.terms import PLAYER, VECTORS, Atom, Domain, N, Poly, fresh, substitute
from .quantifiers import in_domain
from .registry import Array, Formula, Variable, require, rule


@rule("induction", "By induction")
def induction(index: Variable, statement: Formula, start: Poly, target: Poly) -> Atom:
    require(index.kind == "integer" and index not in start.inside)
    k = index.value
    first, following, last = (substitute(statement, {index: x}) for x in (start, k + 1, target))
    step = implication(conjunction(nonnegative(k - start), statement), following)
    reached = is_integer(start), is_integer(target), nonnegative(target - start)
    return implication(conjunction(*reached, first, for_all([index], step)), last)


@rule("induction", "By changing {start} into {target} one player at a time")
def player_by_player(profile: Variable, statement: Formula, start: Array, target: Array) -> Atom:
    require(profile.kind in VECTORS and profile not in start.inside | target.inside)
    require(reads_only_players(statement, profile))
    [k] = fresh([PLAYER], profile, statement, start, target)
    old, now, new = (at(table, k.value) for table in (start, profile, target))
    between = for_all([k], disjunction(zero(now - old), zero(now - new)))
    first, following, last = (
        substitute(statement, {profile: x})
        for x in (start, switched(profile, k.value, new), target)
    )
    step = implication(
        conjunction(between, zero(now - old), nonzero(new - old), statement), following
    )
    allowed = in_domain(profile, start), in_domain(profile, target)
    return implication(conjunction(*allowed, first, for_all([profile, k], step)), last)


@rule("induction")
def in_order(index: Variable, summand: Poly, size: Poly) -> Atom:
    """A sum over the players, or over another finite set, is one over 0 to its size - 1."""
    members = size.as_atom.data if size.as_atom and size.as_atom.op == "members" else ""
    require(index.kind == "integer" and (members or size == N))
    [k] = fresh([Domain("index", members=members) if members else PLAYER], summand)
    return zero(total([k], substitute(summand, {index: k.value})) - prefix([index], summand, size))


@rule("termwise", "Term by term")
def termwise_in_range(index: Variable, summand: Poly, start: Poly, stop: Poly) -> Atom:
    """If no term is positive, the sum is at most 0 and at most each term."""
    require(index.kind == "integer" and index not in start.inside | stop.inside)
    whole = prefix([index], summand, stop) - prefix([index], summand, start)
    inside = conjunction(nonnegative(index.value - start), positive(stop - index.value))
    below_each = for_all([index], implication(inside, nonnegative(summand - whole)))
    return implication(
        conjunction(is_integer(start), is_integer(stop), nonnegative(stop - start)),
        disjunction(
            conjunction(nonnegative(-whole), below_each),
            exists([index], conjunction(inside, positive(summand))),
        ),
    )
