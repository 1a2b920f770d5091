"""The variational inequality, which compares two equilibria of a game with real actions.

At an equilibrium no player's payoff rises towards their action in another profile. So the change
in each player's action and the change in their marginal payoff never have opposite signs.
"""

from collections.abc import Iterator

from ....symbolic.normal_form.functions import at
from ....symbolic.normal_form.logic import for_all, nonnegative
from ....symbolic.normal_form.terms import ONE, Atom, rank_of
from ...kernel.rules.sums import summation, termwise_apart
from ..proposals import Have, Plan, planner
from .existence import pushes
from .premises import use
from .single_sum import FIRST, players_in


@planner
def variational_inequality(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    vectors = sorted((v for v in formulas[0].free if v.kind == "vector"), key=rank_of)
    if len(vectors) != 2:
        return
    own = [
        [x for x in formulas if v in x.free and other not in x.free]
        for v, other in (vectors, vectors[::-1])
    ]
    fields = [
        next(pushes(vector, tuple(facts)), None) for vector, facts in zip(vectors, own, strict=True)
    ]
    if fields[0] is None or fields[1] is None:
        return
    gap = at(vectors[0], FIRST.value) - at(vectors[1], FIRST.value)
    fact = nonnegative(gap * (fields[0] - fields[1]))
    yield (
        Have(for_all([FIRST], fact)),
        use(summation, (FIRST,), fact, 0, ONE),
        use(termwise_apart, FIRST, -gap * gap, players_in(formulas[0])),
    )
