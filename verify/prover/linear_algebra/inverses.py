"""Names the vectors `inv(M) @ r`, of which it is then only known that they solve Mx = r."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....symbolic.normal_form.functions import array, at, word
from ....symbolic.normal_form.logic import conjunction, for_all, negation, nonzero, same, zero
from ....symbolic.normal_form.sums import total
from ....symbolic.normal_form.terms import (
    VECTOR,
    Atom,
    Monomial,
    Poly,
    opened,
    rank_of,
    substitute,
    symbol,
    term,
    without,
)
from ...kernel.rules.matrices import solution, solves, times
from ...kernel.rules.quantifiers import instance
from ..moves.premises import rewritten, use
from ..moves.single_sum import FIRST
from .ground import Reach, close
from .scope import Closed, Method, Scope
from .systems import each, own, vector_of

_MAX_SOLUTIONS = 6


class Solution(NamedTuple):
    matrix: Atom
    side: Atom
    left: bool


def has_inverse(term: Atom | Poly) -> bool:
    return any(part.word == "inv" for part in term.inside)


def by_solutions(scope: Scope, left: bool, argue: Method) -> Closed | None:
    """Refutes the scope for any solutions of its systems. Where a sum can be read both ways, the
    flag says on which side of the inverse the given vector stands."""
    names = _Names(frozenset().union(*(x.free for x in scope.formulas)), left)
    general = [rewritten(x, names.change) for x in scope.formulas if has_inverse(x)]
    if not 0 < len(names.found) <= _MAX_SOLUTIONS or has_inverse(general[0]):
        return None
    values: dict[Atom, Poly | Atom] = {}
    equations, moves = [], []
    for (matrix, side, flag), name in names.found.items():
        equations.append(each(zero(times(matrix, name, FIRST.value, flag) - own(side))))
        matrix, side = substitute(matrix, values), substitute(side, values)
        if not scope.show(nonzero(word("det", matrix)), argue, once="regular", hiding=has_inverse):
            return None
        values[name] = solution(matrix, side, flag)
        moves.append(use(solves, matrix, side, flag))
    kept = [x for x in general if not has_inverse(x)]
    if not has_inverse(scope.formulas[0]):
        kept.insert(0, scope.formulas[0])
    lemma = for_all([*values], negation(conjunction(*equations, *reversed(kept))))
    inner = scope.fork()
    if len(lemma.bound) != len(values) or not inner.show(lemma, argue, hiding=has_inverse):
        return None
    return close(inner, [*moves, use(instance, lemma, tuple(values.values()))], Reach.POINTS)


class _Names:
    def __init__(self, known: frozenset[Atom], left: bool) -> None:
        self.found: dict[Solution, Atom] = {}
        self._known, self._left = known, left

    def change(self, part: Atom) -> Poly | None:
        """An entry of an inverse, or a sum that has one, in terms of named solutions."""
        if not has_inverse(part):
            return part.value if part.is_number else None
        if part.word == "inv":
            return self._without_inverse((), ((part, 1),))
        if part.op != "sum" or not any(a.word == "inv" for a in part.args[0].atoms):
            return None
        variables, body = opened(part)
        [(monomial, _)] = body.items
        return self._without_inverse(variables, monomial)

    def _without_inverse(self, variables: Sequence[Atom], monomial: Monomial) -> Poly | None:
        options = sorted(self._options(variables, monomial), key=lambda option: option[0])
        if not options:
            return None
        _, found, place, rest, remaining = options[0]
        name = self.found.setdefault(found, symbol(f"#solution{len(self.found)}", VECTOR))
        self._known |= {name}
        return rewritten(total(remaining, rest * at(name, place)), self.change)

    def _options(
        self, variables: Sequence[Atom], monomial: Monomial
    ) -> Iterator[tuple[tuple[bool, ...], Solution, Poly, Poly, list[Atom]]]:
        """The ways to cut an inverse off with all that hangs on one of its indices."""
        for factor, n in (pair for pair in monomial if pair[0].word == "inv"):
            matrix, others = rewritten(factor.args[0], self.change), without(monomial, factor)
            for left in (False, True) if matrix.free <= self._known else ():
                place, end = factor.args[:0:-1] if left else factor.args[1:]
                summed = end.as_atom in variables
                branch = _branch(end.atoms[0], variables, others) if summed else []
                hanging = term(pair for pair in others if not pair[0].free.isdisjoint(branch))
                if summed and (n > 1 or has_inverse(hanging) or not place.free.isdisjoint(branch)):
                    continue
                entry = total(branch[1:], hanging)
                side = array(branch[:1], entry) if summed else vector_of(same(FIRST.value, end))
                if side.free <= self._known:
                    found = Solution(matrix, side, left)
                    rest = term(without(others, *hanging.atoms)) * factor.value ** (n - 1)
                    order = not summed, found not in self.found, left != self._left
                    yield order, found, place, rest, [v for v in variables if v not in branch]


def _branch(start: Atom, variables: Sequence[Atom], monomial: Monomial) -> list[Atom]:
    """An index, and those that the factors join to it."""
    found = [start]
    for index in found:
        joined = {v for a, _ in monomial if index in a.free for v in a.free if v in variables}
        found += sorted(joined - {*found}, key=rank_of)
    return found
