"""A game's exact potential, from its payoff alone.

If P is a potential, then what player i gains over the first action is P's part that involves i.
Summed over the players, this counts each term of P once for each player in it. So P follows by
dividing each term by its degree, from the highest degree down. With real actions the same holds
for a_i dU/da_i, by Euler's theorem. The result is only a candidate: `defect` says if it is one.
"""

from fractions import Fraction

from .calculus import derivative
from .failures import UnsupportedError
from .functions import array, at, plays
from .logic import same
from .patterns import is_pattern
from .sums import prefix, total
from .terms import (
    INTEGER,
    PLAYER,
    REAL,
    ZERO,
    Atom,
    Monomial,
    Poly,
    add,
    constant,
    fresh,
    substitute,
    term,
    without,
)


def switched(profile: Atom, player: Poly, action: Poly) -> Atom:
    """The profile in which one player has another action."""
    [k] = fresh([PLAYER], profile, player, action)
    own = at(profile, k.value)
    return array([k], own + same(k.value, player) * (action - own))


def everyone(action: Poly) -> Atom:
    return array(fresh([PLAYER], action), action)


def defect(payoff: Poly, potential: Poly, player: Atom, profile: Atom, action: Poly) -> Poly:
    """By how much a switch changes the payoff more than the potential."""
    gap = payoff - potential
    return substitute(gap, {profile: switched(profile, player.value, action)}) - gap


def candidate_potential(payoff: Poly, player: Atom, profile: Atom) -> Poly:
    rough = Poly({m: c for m, c in payoff.items if _degree(m, profile) is None})
    found = _rosenthal(rough, player, profile)
    if found is None:  # What all players are paid alike is its own potential.
        found = Poly({m: c for m, c in rough.items if player not in term(m).inside})
    left = _involvement(payoff - rough, player, profile)
    while left:
        degrees = {monomial: _degree(monomial, profile) or 0 for monomial in left.terms}
        top = max(degrees.values())
        leading = Poly({m: c for m, c in left.items if degrees[m] == top})
        if top:
            found += leading * Fraction(1, top)
            left -= _involvement(leading * Fraction(1, top), player, profile)
        if not top or any((_degree(m, profile) or 0) >= top for m in left.terms):
            raise UnsupportedError("no exact potential was found")
    return found


def _involvement(poly: Poly, player: Atom, profile: Atom) -> Poly:
    if actions := profile.data.domain.actions:
        idle = switched(profile, player.value, constant(actions[0]))
        return total([player], poly - substitute(poly, {profile: idle}))
    [step] = fresh([REAL], poly)
    scaled = switched(profile, player.value, at(profile, player.value) * (1 + step.value))
    slope = derivative(substitute(poly, {profile: scaled}), step)
    return total([player], substitute(slope, {step: ZERO}))


def _degree(monomial: Monomial, profile: Atom) -> int | None:
    """The number of actions in a product, or None if it is not a polynomial in them."""
    found = 0
    for factor, n in monomial:
        if profile not in factor.inside:
            continue
        inner = _degree(factor.args[0].items[0][0], profile) if is_pattern(factor) else None
        if inner is None and factor.op not in ("plays", "at"):
            return None
        found += n * (1 if inner is None else inner)
    return found


def _rosenthal(tolls: Poly, player: Atom, profile: Atom) -> Poly | None:
    """The potential of a payoff that depends only on one's action, and on how many share it."""
    actions = profile.data.domain.actions
    if len(actions) < 2:
        return None
    [index] = fresh([INTEGER], tolls)
    marks = {x: plays(x, profile, player.value) for x in actions}
    loads = {x: total([player], marks[x]) for x in actions}
    found = ZERO
    for action in actions:
        rivals = [marks[x].atoms[0] for x in actions[1:] if x != action]
        own = [marks[action].atoms[0]] if action != actions[0] else []
        paid = add(
            term(without(m, *own)) * c for m, c in tolls.items if not set(rivals) & set(dict(m))
        )
        unknown = next(a for a in loads[action].atoms if is_pattern(a))
        load = (loads[action] - index.value - 1).solved_for(unknown) or ZERO
        paid = substitute(paid, {unknown: load})
        if not paid.inside.isdisjoint([player, profile]):
            return None
        found += prefix([index], paid, loads[action])
    return found
