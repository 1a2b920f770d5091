"""Plans for mixed play, where the chance of a profile is a product over the players."""

from collections.abc import Iterator

from ....symbolic.normal_form.logic import for_all, negation, nonnegative, zero
from ....symbolic.normal_form.patterns import is_pattern
from ....symbolic.normal_form.potential import everyone
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import ZERO, Atom, Poly, opened, rank_of, substitute, term
from ...kernel.rules.products import drawn_afresh, total_chance
from ...kernel.rules.sums import termwise_apart
from ..proposals import Have, Plan, planner
from .premises import use, with_premises
from .single_sum import FIRST, any_profile, excess_of, gatherings, players_in


@planner
def independent_play(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    """Shows that the chances are a distribution, so that what suits distributions suits them."""
    for profile, chance, weight in _laws(formulas[0])[:1]:
        known = (
            *with_premises(formulas, total_chance, profile, FIRST, chance),
            Have(for_all([profile], nonnegative(weight))),
        )
        for plan in _indifference(formulas, profile, chance, weight):
            yield *known, *plan
        yield known


def _laws(formula: Atom) -> list[tuple[Atom, Poly, Poly]]:
    """A profile that is summed over, the chance of the player FIRST, and the product of those."""
    found = []
    for whole in sorted(formula.inside, key=rank_of):
        if whole.op == "sum" and not is_pattern(whole) and whole.free <= formula.free:
            profile = any_profile(whole.bound[0].data.domain)
            for factor in substitute(whole.args[0], {whole.bound[0]: profile}).atoms:
                if factor.op == "prod" and factor.bound[0].kind == "player":
                    chance = substitute(factor.args[0], {factor.bound[0]: FIRST.value})
                    found.append((profile, chance, factor.value))
    return found


def _indifference(
    formulas: tuple[Atom, ...], profile: Atom, chance: Poly, weight: Poly
) -> Iterator[Plan]:
    """A player's losses from the actions average to 0 by their chances, and none is negative."""
    named = [v for v in sorted(formulas[0].free, key=rank_of) if v.kind == "index"]
    for universal in formulas[1:] if named else ():
        if universal.op != "all" or [v.kind for v in universal.bound] != ["player", named[0].kind]:
            continue
        (mover, action), body = opened(universal, *formulas)
        for player in players_in(formulas[0])[:1]:
            gain = excess_of(negation(substitute(body, {mover: player})))
            if gain is None:
                continue
            for way in gatherings(gain)[:1]:
                paid = way.summand.powers_of(weight.atoms[0]).get(1, ZERO)
                now = Poly({m: c for m, c in paid.items if action not in term(m).inside})
                own = substitute(chance, {FIRST: player, profile: everyone(action.value)})
                mean = use(drawn_afresh, profile, FIRST, chance, now, player)
                apart = use(termwise_apart, action, own * gain, (named[0].value,))
                yield mean, Have(zero(total([action], own * gain)), without=formulas[:1]), apart
