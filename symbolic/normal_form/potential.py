"""A game's exact potential, from its payoff alone.

If P is a potential, then what player i gains over the first action is P's part that involves i.
Summed over the players, this counts each term of P once for each player in it. So P follows by
dividing each term by its degree, from the highest degree down. With real actions the same holds
for a_i dU/da_i, by Euler's theorem. The result is only a candidate: `defect` says if it is one.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from .calculus import derivative
from .failures import UnsupportedError
from .functions import array, at, is_symmetric, plays
from .logic import same, zero
from .patterns import is_pattern, rooted
from .sums import prefix, total
from .terms import (
    ACTION,
    INTEGER,
    PLAYER,
    REAL,
    ZERO,
    Atom,
    Domain,
    Monomial,
    Poly,
    add,
    constant,
    fresh,
    opened,
    outer_parts,
    renaming,
    substitute,
    term,
    without,
)


def switched(profile: Atom, player: Poly, action: Poly) -> Atom:
    """The profile in which one player has another action."""
    [k] = fresh([PLAYER], profile, player, action)
    own = at(profile, k.value)
    return array([k], own + same(k.value, player) * (action - own))


def with_link(graph: Atom, tail: Poly, head: Poly, present: Poly) -> Atom:
    """The graph in which one link is there if `present` is 1, and is not if it is 0."""
    ends = fresh([PLAYER] * 2, graph, tail, head, present)
    i, j = (end.value for end in ends)
    there = same(i, tail) * same(j, head)
    there += same(j, tail) * same(i, head) if is_symmetric(graph) else ZERO
    return array(
        ends, at(graph, i, j) + there * (1 - same(tail, head)) * (present - at(graph, i, j))
    )


def everyone(action: Poly) -> Atom:
    return array(fresh([PLAYER], action), action)


def any_action(profile: Atom, *avoid: Poly | Atom) -> tuple[Atom, Poly]:
    """A new variable for what an entry of a profile may be, and its value."""
    if actions := profile.data.domain.actions:
        [variable] = fresh([Domain("action", actions)], profile, *avoid)
        return variable, at(variable, ZERO)
    domain = {"profile": ACTION, "integer-vector": INTEGER}.get(profile.kind, REAL)
    [variable] = fresh([domain], profile, *avoid)
    return variable, variable.value


def defect(payoff: Poly, potential: Poly, player: Atom, profile: Atom, action: Poly) -> Poly:
    """By how much a switch changes the payoff more than the potential."""
    gap = payoff - potential
    return substitute(gap, {profile: switched(profile, player.value, action)}) - gap


def assumed_potentials(
    formulas: Iterable[Atom], payoff: Poly, player: Atom, profile: Atom
) -> Iterator[Poly]:
    """The functions that some formulas declare to be exact potentials of a payoff."""
    action, played = any_action(profile, payoff, player)
    roles = {variable.data.domain: variable for variable in (player, profile, action)}
    for formula in formulas:
        domains = [variable.data.domain for variable in formula.bound]
        if formula.op == "all" and sorted(domains) == sorted(roles):
            body = substitute(formula.args[0], renaming(formula.bound, [roles[x] for x in domains]))
            for gap in body.args if body.op == "zero" else ():
                own = Poly({m: c for m, c in gap.items if not term(m).free & {player, action}})
                paid = [(c, gap.terms[m]) for m, c in payoff.items if m in gap.terms]
                for found in (own * (Fraction(-c) / d) for c, d in paid[:1]):
                    if zero(defect(payoff, found, player, profile, played)) is body:
                        yield found


def candidate_potential(payoff: Poly, player: Atom, profile: Atom) -> Poly:
    rough = Poly({m: c for m, c in payoff.items if _degree(m, profile) is None})
    found = _rosenthal(rough, player, profile)
    if found is None:
        found = add(_of_rough_term(m, player, profile) * c for m, c in rough.items)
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
    if player in found.inside:  # `defect` would accept a function of its own for each player.
        raise UnsupportedError("no exact potential was found")
    return found


def _of_rough_term(monomial: Monomial, player: Atom, profile: Atom) -> Poly:
    """Rosenthal's sum for a toll that is paid on each resource used, and depends on its load.

    What all players are paid alike is its own potential."""
    body = term(monomial)
    if player not in body.inside:
        return body
    resources: tuple[Atom, ...] = ()
    if patterns := [a for a, n in monomial if is_pattern(a) and player in a.inside and n == 1]:
        resources, summand = opened(patterns[0], body)
        body = term(without(monomial, patterns[0])) * summand
    elif not profile.data.domain.actions and profile.kind == "profile":  # An action is a resource.
        [own], resources = at(profile, player.value).atoms, fresh([ACTION], body)
        body = same(own.value, resources[0].value) * substitute(body, {own: resources[0].value})
    [index] = fresh([INTEGER], body)
    for load in (a for a in outer_parts(body) if is_pattern(a) and len(a.bound) == 1):
        uses = rooted(load, {0: player.value}) if load.bound[0].kind == "player" else ZERO
        if uses.as_atom and uses.as_atom.boolean and profile in load.inside:
            toll = substitute(body.powers_of(uses.atoms[0]).get(1, ZERO), {load: index.value + 1})
            if toll and toll.inside.isdisjoint([player, profile]):
                return total(resources, prefix([index], toll, load.value))
    return ZERO


def _involvement(poly: Poly, player: Atom, profile: Atom) -> Poly:
    if profile.kind == "profile":
        idle = switched(profile, player.value, constant((*profile.data.domain.actions, 0)[0]))
        return total([player], poly - substitute(poly, {profile: idle}))
    [step] = fresh([REAL], poly)
    scaled = switched(profile, player.value, at(profile, player.value) * (1 + step.value))
    slope = derivative(substitute(poly, {profile: scaled}), step)
    return total([player], substitute(slope, {step: ZERO}))


def _degree(monomial: Monomial, profile: Atom) -> int | None:
    """The number of actions in a product, or None if it is not a polynomial in them."""
    if profile.kind == "profile" and not profile.data.domain.actions:
        return _players_read(monomial, profile)
    found = 0
    for factor, n in monomial:
        if profile not in factor.inside:
            continue
        inner = _degree(factor.args[0].items[0][0], profile) if is_pattern(factor) else None
        if inner is None and factor.op not in ("plays", "at"):
            return None
        found += n * (1 if inner is None else inner)
    return found


def _players_read(monomial: Monomial, profile: Atom) -> int | None:
    """The number of players whose actions a term reads, unless a function reads them all."""
    found, outside = 0, set()
    for factor, n in monomial:
        parts = factor.args[0].inside if is_pattern(factor) else factor.inside
        if any(part.bound and profile in part.inside for part in parts):
            return None
        entries = {part for part in parts if part.op == "at" and part.args[0] is profile}
        summed = {entry for entry in entries if not entry.free.isdisjoint(factor.bound)}
        found, outside = found + n * len(summed), outside | entries - summed
    return found + len(outside)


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
