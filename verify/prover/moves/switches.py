"""Induction over the players, who change from one profile to another one at a time."""

from collections.abc import Iterator

from ....symbolic.normal_form.logic import TRUE, negation
from ....symbolic.normal_form.potential import everyone
from ....symbolic.normal_form.terms import Atom, constant, rank_of, substitute
from ...kernel.rules.induction import player_by_player
from ..proposals import Plan, planner
from .premises import with_premises
from .single_sum import any_profile


@planner
def one_player_at_a_time(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    """For a goal about the values of a function at one profile, that is plain at another."""
    goal = negation(formulas[0])
    read = frozenset().union(*(part.free for part in goal.inside if part.op == "apply"))
    vectors = sorted(
        (v for v in goal.free & read if v.arity == 1 and v.kind != "action"), key=rank_of
    )
    for target in vectors:
        domain = target.data.domain
        lowest = everyone(constant(min(domain.actions, default=0)))
        for start in (*(v for v in vectors if v.data.domain == domain), lowest):
            if substitute(goal, {target: start}) is TRUE:
                statement = substitute(goal, {target: any_profile(domain)})
                args = any_profile(domain), statement, start, target
                yield with_premises(formulas, player_by_player, *args)
                break
