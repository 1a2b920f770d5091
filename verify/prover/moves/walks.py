"""Moves that turn the powers of a matrix, which count walks, into distances."""

from collections.abc import Iterator

from ....symbolic.normal_form.functions import at, distance, reaches
from ....symbolic.normal_form.iteration import Iteration, powers_of
from ....symbolic.normal_form.logic import (
    TRUE,
    conjunction,
    conjuncts,
    implication,
    indicator,
    negation,
    nonzero,
    positive,
    zero,
)
from ....symbolic.normal_form.terms import (
    ONE,
    Atom,
    Poly,
    opened,
    outer_parts,
    remembered,
    substitute,
)
from ...kernel.rules.distances import first_walk
from ...kernel.rules.quantifiers import attained, instance
from ..branch import Branch, Move
from ..proposals import Have, Plan, planner, source
from .premises import rewritten, use, with_premises
from .single_sum import excess_of


@source(0)
def walks(branch: Branch) -> Iterator[Move]:
    for factor in branch.of_kind("iterate"):
        if (matrix := _base_of_power(factor)) is not None:
            yield Move(first_walk, (matrix, *factor.args[2:]), (factor,), 0)


@remembered
def _base_of_power(factor: Atom) -> Atom | None:
    matrix = Iteration.of(factor).after(ONE) if factor.bound[0].arity == 2 else ONE
    if isinstance(matrix, Poly):
        return None
    power = powers_of(matrix).after(factor.args[2])
    fits = isinstance(power, Atom) and at(power, *factor.args[3:]) == factor.value
    return matrix if fits else None


@remembered
def _at_the_shortest(largest: Atom) -> tuple[Poly, Atom, Poly, Poly] | None:
    """For a maximum over the lengths of walks: its term at the shortest, the matrix, the ends."""
    if largest.op != "max" or len(largest.bound) != 1:
        return None
    [length], _, body = opened(largest)
    for power in (a for a in outer_parts(body) if a.op == "iterate" and a.args[2] == length.value):
        if (matrix := _base_of_power(power)) is not None:
            start, end = power.args[3:]
            value = substitute(body, {positive(power.value): TRUE})
            value = substitute(value, {length: distance(matrix, start, end)})
            return indicator(reaches(matrix, start, end)) * value, matrix, start, end
    return None


@planner
def shortest_walks(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    steps = []
    for largest in outer_parts(conjunction(*formulas)):
        if (found := _at_the_shortest(largest)) and found[2] != found[3]:
            value, matrix, start, end = found
            shortest = distance(matrix, start, end)
            reasons = (
                use(attained, largest),
                use(instance, conjuncts(attained(largest))[0], (shortest,)),
                *with_premises(formulas, first_walk, matrix, shortest, start, end),
            )
            equation = implication(nonzero(start - end), zero(largest.value - value))
            steps.append(Have(equation, by=reasons))
    yield from [tuple(steps)] if steps else []


@planner
def sums_of_shortest_walks(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    """Restates a goal in distances, one matrix at a time."""
    excess = excess_of(formulas[0])
    if excess is None or all(part.op != "iterate" for part in excess.inside):
        return

    def in_distances[Term: (Poly, Atom)](target: Term) -> Term:
        return rewritten(target, lambda part: (_at_the_shortest(part) or [None])[0])

    parts: dict[frozenset[Atom], Poly] = {}
    for monomial, c in excess.items:
        whole = Poly({monomial: c})
        graphs = frozenset(variable for variable in whole.free if variable.arity)
        parts[graphs] = whole + parts.get(graphs, 0)
    equations = [zero(part - in_distances(part)) for part in parts.values()]
    if any(equation is not TRUE for equation in equations) and any(
        a.op == "sum" for a in excess.atoms
    ):
        yield *map(Have, equations), Have(negation(in_distances(formulas[0])))
