"""What the solver moves through at one size: listed cases, and continuous variables as floats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....numeric.claims import logic, numbers, tables
from ....numeric.claims.evaluation import Run
from ....numeric.claims.grids import Grid
from ....numeric.claims.layout import BATCH, Array
from ....numeric.claims.logic import FALSE, TRUE
from ....numeric.claims.numbers import Float, Number
from ....numeric.claims.structure import degree, distinct, movers
from ....numeric.claims.tables import Table
from ....symbolic.language.tree import Node
from ..cases import Cases, narrowed
from ..problem import Problem, conjuncts
from ..samples import Sampler
from .newton import Points, System, solved

_PIECEWISE_STEPS = 9
_DRAWS = 1500
_PILOT = 48
_SELDOM = 0.05
_LARGEST_GRID = 256
_SAMPLED_ROWS = 12


@dataclass(frozen=True)
class Batch:
    """Some points. The last axis of each array runs over them."""

    rows: Array
    """A row of each table of cases."""
    values: Mapping[str, Array]

    def __len__(self) -> int:
        return self.rows.shape[-1]

    def take(self, chosen: Array | slice) -> Batch:
        return Batch(self.rows[:, chosen], {n: x[..., chosen] for n, x in self.values.items()})

    def __add__(self, other: Batch) -> Batch:
        values = {n: np.concatenate([x, other.values[n]], -1) for n, x in self.values.items()}
        return Batch(np.hstack([self.rows, other.rows]), values)


@dataclass(frozen=True)
class Reading:
    """Points that seem to meet the assumptions."""

    failing: Batch
    holding: Batch
    """A few of those at which the claim seems to hold."""
    held: int


def space_of(cases: Cases, deadline: float, allowance: float) -> Space | None:
    """None if nothing is continuous, a function fits no table, or no case is left."""
    problem, players = cases.problem, cases.players
    grids = {name: grid for name in problem.named("function") if (grid := _grid(cases, name))}
    if len(grids) < len(problem.named("function")):
        return None
    by_domain = {"real": (1, 1), "vector": (1, players), "matrix": (players, players)}
    shapes = {name: by_domain[problem.domains[name]] for name in problem.named(*by_domain)}
    shapes |= {name: (1, grid.count) for name, grid in grids.items()}
    if not shapes:
        return None
    run = problem.run(players, grids=grids, deadline=deadline, allowance=allowance)
    listed, sampler = cases.tables(), Sampler(problem, players, [], _SAMPLED_ROWS)
    for name in problem.parameters:
        if name not in shapes:
            listed.append(sampler.admitted(sampler.values(name, [])).thinned(_SAMPLED_ROWS))
    listed = narrowed(run, problem.statement.given, listed)[1]
    if not tables.points(listed):
        return None
    *others, main = sorted(listed or [tables.NOTHING], key=lambda t: (bool(t.graphs), len(t)))
    random = np.random.default_rng([players, *problem.sizes.values()])
    return Space(problem, run, [*others, main], shapes, random)


def _grid(cases: Cases, function: str) -> Grid | None:
    """A table serves a function whose arguments are few, and do not move."""
    problem = cases.problem
    continuous = {*problem.named("real", "vector", "matrix")}
    uses = (node for node in problem.nodes if node.op == "apply" and node.value == function)
    if any(arg.sort == "matrix" or arg.free & continuous for use in uses for arg in use.args):
        return None
    grid = problem.grid(function, cases.players)
    return grid if grid.count <= _LARGEST_GRID else None


@dataclass(frozen=True)
class Space:
    problem: Problem
    run: Run
    cases: Sequence[Table]
    """The tables of all the variables that are not continuous. The last is the main one."""
    shapes: Mapping[str, tuple[int, int]]
    """The continuous variables, each with its numbers of rows and columns."""
    random: np.random.Generator

    @cached_property
    def reals(self) -> list[str]:
        return self.problem.named("real")

    def moving(self, *conditions: Node) -> list[str]:
        return [name for name in self.shapes if any(name in movers(each) for each in conditions)]

    @cached_property
    def flat_tables(self) -> list[str]:
        """The arrays and functions in which nothing has a slope."""
        steered = {*self.moving(*self.problem.conditions), *self.reals}
        return [name for name in self.shapes if name not in steered]

    @property
    def has_thresholds(self) -> bool:
        """Whether an assumption restricts a real variable differently in each case."""
        reals, discrete = {*self.reals}, {*self.problem.discrete}
        return any(c.free & reals and c.free & discrete for c in self.problem.statement.given)

    def system(self, conditions: Sequence[Node], names: Sequence[str]) -> System:
        return System(self.run, tuple(conditions), {name: self.shapes[name] for name in names})

    @cached_property
    def _equations(self) -> list[Node]:
        """The conditions that a counterexample meets, and that tie continuous variables down."""
        given, says = self.problem.statement.given, self.problem.statement.says
        return [
            condition
            for condition in (*given, *(conjuncts(says.args[0]) if says.op == "not" else ()))
            if any(self._ties(node) for node in distinct(condition)) and self.moving(condition)
        ]

    def _ties(self, node: Node) -> bool:
        return node.op == "eq" and node.args[0].sort != "condition" and bool(self.moving(node))

    @cached_property
    def blocks(self) -> list[System]:
        """What is solved, in turn. If real numbers cannot be chosen first, as an eigenvalue cannot,
        then all the assumptions are solved together."""
        apart = self._separate_blocks()
        if not apart or (share := self._share_met(apart)) > _SELDOM:
            return apart
        conditions = [each for each in self.problem.statement.given if self.moving(each)]
        together = [replace(self.system(conditions, self.moving(*conditions)), clearance=0.1)]
        return together if conditions and self._share_met(together) > 4 * share + _SELDOM else apart

    def _share_met(self, blocks: Sequence[System]) -> float:
        """Of the assumptions on continuous variables."""
        points = _solved_in_turn(blocks, self.points(self.drawn(_PILOT)))
        scope, met = self.run.scope(points), np.ones(1, bool)
        for assumption in self.problem.statement.given:
            met = met & (scope.truth(assumption) == TRUE) if self.moving(assumption) else met
        return float(met.mean())

    def _separate_blocks(self) -> list[System]:
        """The equations, grouped by the unknowns that they determine.

        An equation determines the arrays and functions that no earlier one does. If it reads none
        at all, it determines a real number.
        """
        groups: list[tuple[list[Node], list[str]]] = []
        on_reals: list[Node] = []
        for equation in self._equations:
            arrays = [name for name in self.moving(equation) if name not in self.reals]
            owners = [group for group in groups if not set(group[1]).isdisjoint(arrays)]
            if new := [name for name in arrays if all(name not in names for _, names in groups)]:
                groups.append(([equation], new))
            elif owners:
                owners[-1][0].append(equation)
            elif self._is_seldom_met(equation):
                on_reals.append(equation)
        if on_reals:
            groups.insert(0, (on_reals, self.moving(*on_reals)))
        return [self.system(*group) for group in groups]

    def _is_seldom_met(self, condition: Node) -> bool:
        """`b[i] == max(b)` looks like an equation, but only picks a player."""
        drawn = self.drawn(_PILOT)
        uneven = {n: x + 1e-3 * self.random.random(x.shape) for n, x in drawn.values.items()}
        met = self.run.scope(self.points(Batch(drawn.rows, uneven))).truth(condition)
        return (met == TRUE).mean() < _SELDOM

    def on_equations(self, points: Points) -> Points:
        return _solved_in_turn(self.blocks, points)

    @cached_property
    def determined(self) -> list[str]:
        return [name for block in self.blocks for name in block.shapes]

    def outcomes(self, points: Points) -> tuple[Array, Array, Array]:
        """Where the assumptions seem to hold, where the claim then fails, and where it holds."""
        scope, met = self.run.scope(points), logic.constant(TRUE)
        for assumption in self.problem.statement.given:
            if (met == TRUE).any():
                met = logic.conjunction(met, scope.truth(assumption))
        meets = met == TRUE
        says = scope.truth(self.problem.statement.says) if meets.any() else met
        found = meets, meets & (says == FALSE), meets & (says == TRUE)
        shape = np.broadcast_shapes(*(numbers.floats(x).shape[-BATCH:] for x in points.values()))
        met, fails, holds = (np.broadcast_to(x.reshape(x.shape[-BATCH:]), shape) for x in found)
        return met, fails, holds

    def case(self, batch: Batch) -> Table:
        return tables.rows_of_product(self.cases, list(batch.rows))

    def points(self, batch: Batch) -> dict[str, Number]:
        return {**self.case(batch).laid(-1), **laid(batch.values, -1)}

    def batch(self, rows: Array, points: Points) -> Batch:
        """The inverse of `points`."""
        values = {
            name: np.broadcast_to(
                numbers.floats(points[name]).reshape(*shape, -1), (*shape, rows.shape[-1])
            )
            for name, shape in self.shapes.items()
        }
        return Batch(rows, values)

    def drawn(self, count: int) -> Batch:
        rows = np.array([self.random.integers(len(table), size=count) for table in self.cases])
        return Batch(rows, self.starts(count))

    def starts(self, count: int) -> dict[str, Array]:
        """Random values of the continuous variables."""
        chosen = self.random.integers(next(map(len, self._admitted.values()), 1), size=count)
        return {
            name: self._admitted[name][chosen][None, None]
            if name in self.reals
            else self._random_entries(name, count)
            for name in self.shapes
        }

    def _random_entries(self, name: str, count: int) -> Array:
        """Dense and sparse, whole and not, with and without negative entries."""
        size, random = (*self.shapes[name], count), self.random
        if name in self.flat_tables:  # Only its signs, or its ties, are likely to matter.
            values = np.where(random.random(count) < 0.8, 1, random.integers(-2, 4, size))
            return values * (random.random(size) < random.choice([0.3, 0.5, 0.6], count)) * 1.0
        kept = random.random(size) < random.choice([1, 1, 0.5, 0.5, 0.3], count)
        uniform = random.random(size)
        styles = uniform, np.ones(size), 3 * uniform, random.integers(-3, 4, size)
        signed = name not in self.problem.probabilities
        return kept * np.choose(random.integers(3 + signed, size=count), styles)

    @cached_property
    def _admitted(self) -> dict[str, Array]:
        """Values of the real variables that meet the inequalities on them alone."""
        if not self.reals:
            return {}
        drawn = {name: self._random_reals() for name in self.reals}
        scope = self.run.scope(laid({n: x[None, None] for n, x in drawn.items()}, -1))
        met = np.ones(_DRAWS, bool)
        for assumption in self.problem.statement.given:
            if assumption.free <= drawn.keys() and assumption not in self._equations:
                met &= scope.truth(assumption).ravel() & TRUE > 0
        return {name: x[met] if met.any() else x for name, x in drawn.items()}

    def _random_reals(self) -> Array:
        random, uniform = self.random, self.random.random(_DRAWS)
        ordinary = [float(x) for x in self.problem.constants if 1e-4 < abs(x) < 1e4]
        near = random.choice([1.0, *ordinary], _DRAWS) * (0.5 + uniform)
        simple = np.rint(12 * uniform - 4) / 4
        styles = uniform, uniform, 10 ** (2 * uniform - 1), 6 * uniform - 3, near, simple
        return np.choose(random.integers(len(styles), size=_DRAWS), styles)


def _solved_in_turn(blocks: Sequence[System], points: Points) -> Points:
    for block in blocks:
        names = frozenset(block.shapes)
        linear = all(_is_linear(condition, names) for condition in block.conditions)
        points = solved(block, points, 3 if linear else _PIECEWISE_STEPS)
    return points


def _is_linear(condition: Node, names: frozenset[str]) -> bool:
    """Whether it only asks for linear equations, which one step solves."""
    if condition.op in ("all", "and"):
        parts = condition.args[:1] if condition.op == "all" else condition.args
        return all(_is_linear(part, names) for part in parts)
    return condition.op == "eq" and all(degree(side, names) <= 1 for side in condition.args)


def laid(values: Mapping[str, Array], axis: int) -> dict[str, Number]:
    """Arrays of shape (rows, columns, points), with the points along one of the batch axes."""
    batch = [1] * BATCH
    batch[axis] = -1
    return {name: Float(x.reshape(*x.shape[:2], *batch)) for name, x in values.items()}
