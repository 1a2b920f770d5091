import itertools
import random
from fractions import Fraction

import numpy as np
import pytest
import z3

from gameproof import TooLargeError
from gameproof.numeric.games.solvers.complementarity import solve_complementarity
from gameproof.numeric.games.solvers.simplex import maximise, minimise

BOUNDS = [(0, None), (0, None), (None, None), (None, 1), (Fraction(-1, 2), 2), (0, 1), (1, 1)]


def dot(row, x):
    return sum(a * b for a, b in zip(row, x, strict=True))


def within(x, bounds):
    return all(
        (low is None or low <= value) and (high is None or value <= high)
        for value, (low, high) in zip(x, bounds, strict=True)
    )


def test_every_answer_of_a_programme_has_its_certificate():
    seen = set()
    for seed in range(300):
        rng = random.Random(seed)
        n = rng.randint(1, 12)
        size = rng.choice([1, 5, 10**20])

        def vector(n=n, rng=rng, size=size):
            return [Fraction(rng.randint(-size, size), rng.choice([1, 1, 3])) for _ in range(n)]

        cost, bounds = vector(), rng.choices(BOUNDS, k=n)
        groups = [[(vector(), vector(1)[0]) for _ in range(rng.randint(0, k))] for k in (9, 4, 2)]
        found = maximise(
            cost, at_most=groups[0], at_least=groups[1], equal=groups[2], bounds=bounds
        )
        seen.add(found.status)
        rows = [row for group in groups for row, _ in group]
        sides = [side for group in groups for _, side in group]
        ranges = [(None, b) for _, b in groups[0]] + [(b, None) for _, b in groups[1]]
        ranges += [(b, b) for _, b in groups[2]]
        points = [] if found.x is None else [found.x]
        if found.status == "unbounded":
            assert dot(cost, found.ray) > 0
            points.append([x + 10**90 * step for x, step in zip(found.x, found.ray, strict=True)])
        for x in points:
            assert within(x, bounds) and within([dot(row, x) for row in rows], ranges)
        if found.status != "unbounded":
            y, optimal = found.duals, found.status == "optimal"
            assert all(v == 0 or pair[v > 0] is not None for v, pair in zip(y, ranges, strict=True))
            reduced = [optimal * cost[j] - dot(y, [row[j] for row in rows]) for j in range(n)]
            ceiling = dot(y, sides) + sum(r * bounds[j][r > 0] for j, r in enumerate(reduced) if r)
            assert ceiling == found.value == dot(cost, found.x) if optimal else ceiling < 0
    assert len(seen) == 3


def test_a_programme_that_makes_the_greedy_rule_cycle():
    f = Fraction
    rows = [([f(1, 4), -8, -1, 9], 0), ([f(1, 2), -12, f(-1, 2), 3], 0), ({2: 1}, 1)]
    assert minimise([f(-3, 4), 20, f(-1, 2), 6], at_most=rows).value == f(-5, 4)


def complementary(matrix, offset, bounds, x):
    conditions = []
    for row, constant, (low, high), own in zip(matrix, offset, bounds, x, strict=True):
        w = z3.RealVal(0) + dot(row, x) + constant
        conditions.append(w <= 0 if low is None else z3.And(own >= low, z3.Or(w <= 0, own == low)))
        conditions.append(
            w >= 0 if high is None else z3.And(own <= high, z3.Or(w >= 0, own == high))
        )
    return z3.And(conditions)


@pytest.mark.parametrize("size", [1, 10**12])
def test_complementarity_lists_all_that_z3_finds_and_nothing_else(size):
    infinite = 0
    for seed in range(40):
        rng = random.Random(seed)
        n = rng.randint(1, 4)
        *matrix, offset = [[rng.randint(-size, size) for _ in range(n)] for _ in range(n + 1)]
        bounds = rng.choices(BOUNDS, k=n)
        found = solve_complementarity(matrix, offset, bounds)
        for x in [*found.points, *(piece.inner_point() for piece in found.pieces)]:
            holds = complementary(matrix, offset, bounds, list(map(z3.RealVal, x)))
            assert z3.is_true(z3.simplify(holds))
        x, solver = z3.RealVector("x", n), z3.Solver()
        solver.add(complementary(matrix, offset, bounds, x))
        solver.add([z3.Or([a != b for a, b in zip(x, p, strict=True)]) for p in found.points])
        for piece in found.pieces:
            parts = [*piece.vertices, *piece.rays]
            t = z3.RealVector("t", len(parts))
            inside = [x[k] == dot(t, [part[k] for part in parts]) for k in range(n)]
            inside += [sum(t[: len(piece.vertices)]) == 1, *(weight >= 0 for weight in t)]
            solver.add(z3.Not(z3.Tactic("qe")(z3.Exists(t, z3.And(inside))).as_expr()))
        assert solver.check() == z3.unsat
        infinite += found.count is None
    assert infinite or size > 1


def test_perfect_substitutes_on_a_complete_graph_share_one_unit():
    found = solve_complementarity(np.ones((4, 4), int).tolist(), [-1] * 4)
    assert found.count is None and len(found.pieces) == 1
    assert set(found.points) == set(itertools.permutations([1, 0, 0, 0]))
    with pytest.raises(TooLargeError):
        solve_complementarity(np.ones((9, 9), int).tolist(), [-1] * 9, max_work=10_000)
