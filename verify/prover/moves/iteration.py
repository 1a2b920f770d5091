"""Moves on iterates and fixed points: one more step, and what every step preserves."""

from collections.abc import Iterator

from ....symbolic.normal_form.functions import at
from ....symbolic.normal_form.iteration import Iteration
from ....symbolic.normal_form.logic import conjunction, for_all, nonnegative
from ....symbolic.normal_form.terms import (
    ZERO,
    Atom,
    Poly,
    as_argument,
    outer_parts,
    rank_of,
    substitute,
    symbol,
)
from ...kernel.rules.induction import induction
from ...kernel.rules.iteration import comes_to_rest, invariant, next_iterate
from ..branch import Branch, Move
from ..proposals import Have, Plan, planner, source
from .premises import general_goal, rewritten, use, with_premises
from .ranges import STEP
from .single_sum import INDICES, is_over_players

type Run = tuple[Iteration, Poly]
"""An iteration, and a number of its steps."""


@source(0)
def fixed_points(branch: Branch) -> Iterator[Move]:
    for fact in branch.facts:
        for part in outer_parts(fact) if branch.depth[fact] == 0 else ():
            for sign in (1, -1) if part.op == "settling" else ():
                yield Move(comes_to_rest, (*_iteration(part), sign), (fact,), 0 if sign > 0 else 1)
    for factor in branch.of_kind("iterate"):
        steps = factor.args[2]
        if all(part.op != "settling" for part in steps.atoms):
            yield Move(next_iterate, (*_iteration(factor), steps - 1), (factor,), 2)


def _iteration(binder: Atom) -> Iteration:
    """With one name for the state, whatever else is in the formula."""
    state, step, start = Iteration.of(binder)
    named = symbol("#state", state.data.domain)
    return Iteration(named, substitute(step, {state: as_argument(named)}), start)


def _runs(*formulas: Atom) -> list[Run]:
    found: dict[Run, None] = {}
    for formula in formulas:
        for part in sorted(formula.inside, key=rank_of):
            if part.op == "iterate":
                own = frozenset().union(*(arg.free for arg in part.args[:3])) - {*part.bound}
                found |= {(_iteration(part), part.args[2]): None} if own <= formula.free else {}
    return list(found)


def _of_state(formula: Atom, run: Run) -> Atom:
    """What a formula says of an iterate, said of any state."""
    state = run[0].state

    def change(part: Atom) -> Poly | None:
        if part.op != "iterate" or part.args[2] != run[1] or _iteration(part) != run[0]:
            return None
        return at(state, *part.args[3:]) if state.arity else state.value

    return rewritten(formula, change)


def _inherited(formulas: tuple[Atom, ...], iteration: Iteration) -> Iterator[Atom]:
    """What is assumed of the start, and that the state stays on one side of it."""
    state, _, start = iteration
    indices = INDICES[: state.arity]
    places = [index.value for index in indices]

    def entry(value: Poly | Atom) -> Poly:
        return value if isinstance(value, Poly) else at(value, *places)

    for variable in sorted(start.free, key=rank_of):
        if variable.arity == state.arity and entry(as_argument(variable)) == entry(start):
            about = (
                x for x in formulas if variable in x.free and is_over_players(x) and not _runs(x)
            )
            each = [substitute(x, {variable: as_argument(state)}) for x in about]
            yield from dict.fromkeys([*each, conjunction(*each)] if each else [])
    gap = entry(as_argument(state)) - entry(start)
    yield for_all(indices, nonnegative(gap))
    if state.kind != "profile":
        yield for_all(indices, nonnegative(-gap))
        yield for_all(indices, nonnegative(entry(as_argument(state))))


@planner
def invariants(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    """Tries the goal as an invariant, after what the iterates may inherit from their start."""
    runs, goal = _runs(*formulas), general_goal(formulas)
    if not runs or any(variable.data.witness_of and _is_step(variable) for variable in goal.free):
        return
    known: list[Have | Move] = []
    for iteration, steps in runs:
        if any(part.op == "settling" for part in steps.atoms):
            known.append(use(comes_to_rest, *iteration, 1))
        for statement in _inherited(formulas, iteration):
            last = substitute(statement, {iteration.state: iteration.after(steps)})
            if last not in formulas:
                plan = with_premises(
                    formulas,
                    invariant,
                    *iteration,
                    steps,
                    statement,
                    without=tuple(filter(_runs, formulas)),
                )
                known.append(Have(last, optional=True, by=plan))
    attempts: list[Plan] = []
    for run in _runs(goal):
        iteration, steps = run
        statement = _of_state(goal, run)
        if steps.as_atom is None or not steps.as_atom.kind or steps.as_atom not in statement.free:
            attempts.append(with_premises(formulas, invariant, *iteration, steps, statement))
    counters = {a for _, steps in runs for a in steps.atoms if a.kind == "integer"}
    for counter in sorted(counters & goal.free, key=rank_of):
        statement = substitute(goal, {counter: STEP.value})
        attempts.append(with_premises(formulas, induction, STEP, statement, ZERO, counter.value))
    for attempt in (*attempts, ()):
        yield (*known, *attempt)


def _is_step(variable: Atom) -> bool:
    return variable.kind == "integer" and any(
        x.op == "iterate" for x in variable.data.witness_of.inside
    )
