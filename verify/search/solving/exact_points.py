"""From a point in floats to one that the plain evaluator confirms.

The variables that are free to move are rounded to simple fractions. With those pinned, equations,
best replies and tight inequalities are mostly linear in the rest, and Z3 solves them exactly.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ....numeric.claims.layout import Array
from ....numeric.claims.structure import degree
from ....symbolic.exact.evaluator import Outcome
from ....symbolic.exact.values import Assignment, Value
from ....symbolic.language.build import TRUE, sort_of
from .. import points
from ..algebra import terms
from ..algebra.grounder import Grounder
from ..algebra.letters import flattened
from ..algebra.terms import Scalar, Truth, UnsupportedError
from .elimination import by_elimination
from .space import Batch, Space
lazy from ..algebra.z3_query import Query

_DENOMINATORS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30, 50, 100, 300, 1000, 10**4, 10**6)
_COARSE_TO_FINE = (2, 12, 1000)
_GROUNDING_STEPS = 400_000
_SOLVER_STEPS = 200_000
_ATTEMPT_EFFORT = 15_000_000


@dataclass
class Exactifier:
    space: Space
    wanted: Outcome
    obstacle: str | None = None
    """Why an exact point near the proposal could not be judged."""
    _gave_up: bool = False

    def point(self, proposal: Batch) -> Assignment | None:
        """A point with the wanted outcome in the proposal's case, if one is found near it."""
        met = False
        for values in self._candidates(proposal):
            problem, players = self.space.problem, self.space.run.players
            statement = problem.original
            if self.wanted == "holds":
                statement = replace(statement, says=TRUE)
            point, outcome, reason = points.judged(problem, players, values, statement)
            if outcome == self.wanted:
                return point
            self.obstacle = reason if outcome == "undecided" else self.obstacle
            met |= outcome != "excluded"
        if self._gave_up and not met:
            self.obstacle = "a solution of the assumptions was found only in floats"
        return None

    def _candidates(self, proposal: Batch) -> Iterator[dict[str, Value]]:
        space, determined = self.space, self.space.determined
        linear = self._linear_among(determined)
        for denominator, variant in self._rounded(proposal):
            yield self._values(variant, denominator, fine=determined)
            yield from self._solved(variant, denominator, linear)
        every = sorted(space.moving(*space.problem.conditions), key=lambda n: n not in determined)
        for denominator in _COARSE_TO_FINE:
            yield from self._solved(proposal, denominator, self._linear_among(every))
        if len(linear) < len(determined):
            for denominator in _COARSE_TO_FINE[1:]:
                yield from self._solved(proposal, denominator, determined)

    def _rounded(self, proposal: Batch) -> Iterator[tuple[int, Batch]]:
        """The two simplest roundings that have the outcome, once the equations are solved anew."""
        space = self.space
        values = {
            name: np.concatenate([_fractions(x, most).astype(float) for most in _DENOMINATORS], -1)
            for name, x in proposal.values.items()
        }
        rows = np.repeat(proposal.rows, len(_DENOMINATORS), 1)
        solved = space.on_equations(space.points(Batch(rows, values)))
        _, fails, holds = space.outcomes(solved)
        for k in np.flatnonzero(fails if self.wanted == "fails" else holds)[:2]:
            yield _DENOMINATORS[k], space.batch(rows, solved).take(slice(k, k + 1))

    def _values(self, point: Batch, denominator: int, fine: Sequence[str] = ()) -> dict[str, Value]:
        space, players = self.space, self.space.run.players
        values: dict[str, Value] = {}
        for name, x in point.values.items():
            fractions = _fractions(x, max(denominator, 10**4) if name in fine else denominator)
            entries = list(map(points.plain, fractions.flat))
            if name in space.run.grids:
                values[name] = points.on_grid(space.run.grids[name], entries)
            else:
                values[name] = points.shaped(entries, sort_of(space.problem.domains[name]), players)
        return values | points.values_in(space.problem, players, space.case(point))

    def _linear_among(self, names: Sequence[str]) -> list[str]:
        """As many as can be taken in this order, with the assumptions piecewise linear in them."""
        chosen: list[str] = []
        for name in names:
            together = frozenset([*chosen, name])
            given = self.space.problem.statement.given
            if all(degree(each, together, piecewise=True) <= 1 for each in given):
                chosen.append(name)
        return chosen

    def _solved(self, near: Batch, denominator: int, free: list[str]) -> Iterator[dict[str, Value]]:
        """With all but the free variables pinned."""
        space, problem, names = self.space, self.space.problem, frozenset(free)
        linear = all(degree(each, names, piecewise=True) <= 1 for each in problem.conditions)
        # A conclusion that is hard to solve for keeps its value close to the proposal.
        if not (asks := linear and self.wanted == "fails"):
            problem = replace(problem, statement=replace(problem.statement, says=TRUE))
        if not (free := [name for name in free if name in problem.domains]):
            return
        space.run.spend(_ATTEMPT_EFFORT)
        grounder = Grounder(problem, space.run.players, _GROUNDING_STEPS, free)
        values = self._values(near, denominator, fine=free)
        try:
            met, fails, _ = grounder.case(values)
            if grounder.letters.constants:
                solution = by_elimination(grounder, met, self._values(near, denominator))
            else:
                solution = self._by_z3(grounder, fails if asks else met, near, denominator, asks)
        except UnsupportedError:
            self._gave_up |= {*free} >= {*space.determined}
            return
        if solution:
            yield values | solution

    def _by_z3(
        self, grounder: Grounder, wanted: Truth, near: Batch, denominator: int, anywhere: bool
    ) -> dict[str, Value] | None:
        goal = [wanted]
        if not terms.is_linear(wanted, *grounder.letters.facts):
            goal += self._with_few_unknowns(grounder, near, denominator)
        elif not anywhere:
            radius = Fraction(1, 2 * denominator) if self.wanted == "fails" else Fraction(1)
            centre = self._values(near, denominator, fine=list(grounder.unknowns))
            goal += _within(grounder, centre, radius)
        query = Query(grounder.letters, terms.both(*goal), self.space.run.deadline)
        solution = query.solution(_SOLVER_STEPS, simple=anywhere)
        return solution and solution.values(grounder.unknowns)

    def _with_few_unknowns(self, grounder: Grounder, near: Batch, denominator: int) -> list[Truth]:
        """Z3 is slow on polynomials, so each entry that the equations leave loose is pinned too."""
        space, unknowns = self.space, grounder.unknowns
        if any(isinstance(unknown, str) for unknown in unknowns.values()):
            raise UnsupportedError
        system = space.system(space.problem.statement.given or [TRUE], list(unknowns))
        letters = list(flattened(tuple(unknowns.values())))
        floats = np.concatenate([near.values[name].ravel() for name in unknowns])
        loose = system.loose_entries(space.points(near))
        rounded, fine = _fractions(floats, denominator), _fractions(floats, 100 * denominator)
        goal = [terms.compared("eq", letters[k], rounded[k]) for k in loose]
        radius = Fraction(4, denominator)
        return goal + [_near(x, y, radius) for x, y in zip(letters, fine, strict=True)]


def _fractions(values: Array, denominator: int) -> Array:
    nearest = [Fraction(x).limit_denominator(denominator) for x in values.flat]
    return np.array(nearest, object).reshape(values.shape)


def _within(grounder: Grounder, centre: Assignment, radius: Fraction) -> list[Truth]:
    pairs = []
    for name, unknown in grounder.unknowns.items():
        if isinstance(unknown, str):
            table = dict(getattr(centre[name], "table", ()))
            own = (each for each in grounder.letters.applications.values() if each.function == name)
            pairs += [(each.value, table.get(each.arguments, 0)) for each in own]
        else:
            pairs += zip(flattened(unknown), flattened(centre[name]), strict=True)
    return [_near(letter, value, radius) for letter, value in pairs]


def _near(letter: Scalar, value: Scalar, radius: Fraction) -> Truth:
    above = terms.compared("ge", letter, value - radius)
    return terms.both(above, terms.compared("le", letter, value + radius))
