"""The iterates of a map, and its fixed points."""

from ....symbolic.normal_form.functions import at, equal, is_integer, on_players
from ....symbolic.normal_form.iteration import Iteration
from ....symbolic.normal_form.logic import (
    conjunction,
    disjunction,
    for_all,
    implication,
    nonnegative,
)
from ....symbolic.normal_form.terms import (
    PLAYER,
    SUBSET,
    ZERO,
    Atom,
    Poly,
    as_argument,
    fresh,
    substitute,
)
from .registry import Formula, Value, Variable, require, rule


@rule("iteration", "By one more step")
def next_iterate(state: Variable, step: Value, start: Value, steps: Poly) -> Atom:
    iteration = Iteration(state, step, start)
    following = equal(iteration.after(steps + 1), iteration.applied_to(iteration.after(steps)))
    return conjunction(
        implication(conjunction(is_integer(steps), nonnegative(steps)), following),
        implication(nonnegative(-steps), equal(iteration.after(steps), iteration.after(ZERO))),
    )


@rule("iteration", "By induction over the steps")
def invariant(state: Variable, step: Value, start: Value, steps: Poly, statement: Formula) -> Atom:
    iteration = Iteration(state, step, start)
    statement = on_players(statement, state)
    values = iteration.after(ZERO), iteration.applied_to(as_argument(state)), iteration.after(steps)
    first, following, last = (substitute(statement, {state: value}) for value in values)
    return implication(
        conjunction(first, for_all([state], implication(statement, following))), last
    )


@rule("iteration", "Sets that only grow, or only shrink, come to rest")
def comes_to_rest(state: Variable, step: Value, start: Value, sign: int) -> Atom:
    """They grow if each step adds players, or if the map is monotone and the first step does."""
    require(state.data.domain == SUBSET and sign in (1, -1))
    iteration = Iteration(state, step, start)
    image, first, last = iteration.applied_to, iteration.after(ZERO), iteration.settled()
    [other] = fresh([SUBSET], *iteration)

    def below(low: Value, high: Value) -> Atom:
        assert isinstance(low, Atom) and isinstance(high, Atom)
        [k] = fresh([PLAYER], low, high)
        return for_all([k], nonnegative((at(high, k.value) - at(low, k.value)) * sign))

    monotone = implication(below(state, other), below(image(state), image(other)))
    growing = disjunction(
        for_all([state], below(state, image(state))),
        conjunction(below(first, image(first)), for_all([state, other], monotone)),
    )
    return implication(growing, equal(image(last), last))
