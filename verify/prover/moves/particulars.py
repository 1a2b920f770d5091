"""Plans that contradict an assumption about all players, at the players whom a case names."""

import itertools
from collections.abc import Iterator

from ....symbolic.normal_form.logic import (
    conjunction,
    conjuncts,
    disjuncts,
    exists,
    negation,
    positive,
)
from ....symbolic.normal_form.terms import (
    Atom,
    Poly,
    opened,
    outer_parts,
    rank_of,
    renaming,
    substitute,
)
from ...kernel.cases import Case
from ...kernel.rules.quantifiers import instance, witness, witnesses
from ..proposals import Have, Plan, planner
from .instances import combined
from .premises import use
from .single_sum import is_count, is_over_players, players_in

_MAX_TRIES = 4


@planner
def particulars(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    sums = (part for part in formulas[0].inside if part.op in ("sum", "max", "prefix"))
    if formulas[0].op != "all" and not all(map(is_count_of_players, sums)):
        return
    for naming, facts in ((), ()), *_members(formulas):
        named = players_in(*formulas, *facts)
        tries = (
            (universal, values)
            for universal in formulas
            if universal.op == "all" and is_over_players(universal)
            for values in itertools.permutations(named, len(universal.bound))
        )
        for universal, values in itertools.islice(tries, _MAX_TRIES):
            if (left := _left_open((*formulas, *facts), universal, values)) is not None:
                denial = Have(negation(left), without=(universal,))
                yield *naming, denial, use(instance, universal, values)


@planner
def differences(formulas: tuple[Atom, ...]) -> Iterator[Plan]:
    """To show two vectors equal, contradicts what is assumed of all vectors at their difference."""
    vectors = sorted((v for v in formulas[0].free if v.kind == "vector"), key=rank_of)
    for universal in formulas[1:] if len(vectors) == 2 else ():
        if [variable.kind for variable in universal.bound] == ["vector"]:
            [gap] = combined(*vectors)
            stated = substitute(universal.args[0], {universal.bound[0]: gap})
            denial = Have(negation(disjuncts(stated)[-1]), without=(universal, formulas[0]))
            yield denial, use(instance, universal, (gap,))


def is_count_of_players(part: Atom) -> bool:
    """Whether it counts players, or tuples of them, by their links and actions alone."""
    return part.op == "sum" and is_over_players(part) and is_count(part) and part.height == 1


def _members(formulas: tuple[Atom, ...]) -> Iterator[tuple[Plan, tuple[Atom, ...]]]:
    """Names one of those whom a count counts, such as a neighbour, with what is then known."""
    comparisons = (x for x in formulas if "all" not in (x.op, negation(x).op))
    for count in dict.fromkeys(
        a for x in comparisons for a in outer_parts(x) if is_count_of_players(a)
    ):
        variables, counted = opened(count)
        each = conjunction(*(positive(factor.value) for factor in counted.atoms))
        nobody = negation(exists(variables, each))
        if nobody.op == "all":
            fact = substitute(each, renaming(variables, witnesses(nobody)))
            yield (Have(negation(nobody)), use(witness, nobody)), conjuncts(fact)


def _left_open(
    formulas: tuple[Atom, ...], universal: Atom, values: tuple[Poly, ...]
) -> Atom | None:
    """What an instance says beyond the case, if that compares sums."""
    variables, body = opened(universal, *values)
    known = Case.of(*formulas)
    stated = known.assuming(substitute(body, dict(zip(variables, values, strict=True))))
    left = conjunction(*(x for x in stated.formulas if x not in known.origins))
    return (
        left
        if any(part.op == "sum" and not is_count_of_players(part) for part in left.inside)
        and left.op != "zero"
        else None
    )
