"""What planners share: showing a lemma's premises first, and rewriting under binders."""

from collections.abc import Callable

from ....symbolic.normal_form.logic import conjuncts, for_all, negation
from ....symbolic.normal_form.terms import (
    Atom,
    Poly,
    built,
    opened,
    rank_of,
    substitute,
)
from ..branch import Move
from ..proposals import Have, Plan


def use(lemma: Callable[..., Atom], *args: object) -> Move:
    return Move(lemma, args, (), 0)


def with_premises(
    formulas: tuple[Atom, ...],
    lemma: Callable[..., Atom],
    *args: object,
    without: tuple[Atom, ...] = (),
) -> Plan:
    """Shows all that a lemma assumes, and then states it."""
    *premises, _ = conjuncts(negation(lemma(*args))) or [None]
    wanted = (x for x in premises if x not in formulas and x is not None)
    return (*(Have(premise, without=without) for premise in wanted), use(lemma, *args))


def general_goal(formulas: tuple[Atom, ...]) -> Atom:
    """The goal as it was before its variables got witnesses, and for all players of whom
    nothing is assumed."""
    origins = (variable.data.witness_of for variable in sorted(formulas[0].free, key=rank_of))
    goal = next(filter(None, origins), negation(formulas[0]))
    assumed = frozenset().union(*(formula.free for formula in formulas[1:]))
    return for_all([v for v in sorted(goal.free - assumed, key=rank_of) if v.is_index], goal)


def rewritten[Term: (Poly, Atom)](target: Term, change: Callable[[Atom], Poly | None]) -> Term:
    """The term with the outermost factors replaced for which `change` gives a value."""

    def of(part: Atom) -> Poly | Atom:
        if (new := change(part)) is not None:
            return new
        variables, *args = opened(part) if part.bound else (None, *part.args)
        changed = [rewritten(arg, change) for arg in args]
        if changed == args:
            return part.value if part.is_number else part
        return built(part.op, *(x for x in (part.data, variables) if x is not None), *changed)

    if isinstance(target, Atom):
        return of(target)  # pyright: ignore[reportReturnType]
    return substitute(target, {a: new for a in target.atoms if (new := of(a)) != a.value})
