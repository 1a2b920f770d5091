"""Ties among algebraic numbers, limits, and quantifiers over the reals."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import gameproof
from gameproof.symbolic.exact import reals
from gameproof.symbolic.exact.algebraic import as_value
from gameproof.symbolic.exact.evaluator import evaluate, outcome
from gameproof.symbolic.exact.explanation import sides
from gameproof.symbolic.exact.values import Algebraic, Graph

FILE = gameproof.loads("""
[variables]
G = "graph"
M = "matrix"
x = "real"
y = "real"
t = "real"
[define]
normalised = "[[adj(G, i, j) / sqrt(max(1, deg(G, i) * deg(G, j))) for j in players] for i in players]"
"power_sum(k)" = "sum(eig(A(G), j + 1)**k for j in players)"
"U(i, a)" = "(i + 1) * a[i] * a[(i + 1) % N] - a[i] / 3"
""")  # noqa: E501
ROOT_TWO = Algebraic((1, 0, -2), Fraction(1), Fraction(2))


def at(graph):
    return {
        "N": len(graph),
        "G": Graph(len(graph), frozenset(map(tuple, map(sorted, graph.edges)))),
    }


def decided(says, point=None):
    point = point or {"N": 3, "t": 0, "x": ROOT_TWO, "y": Algebraic((1, -2, -1), 2, 3)}
    return [outcome(FILE.claim(text).statement, point) for text in (says, f"not ({says})")]


def number(text, point):
    with reals.precision(256):
        return float(reals.ball(evaluate(FILE.expression(text), point, None)))


@pytest.mark.parametrize(
    "says",
    [
        "y == x + 1 and x * y == 2 + x and y / x == 1 + x / 2 and x == sqrt(2) != x + 1e-200",
        "sqrt(3 + 2 * sqrt(2)) == 1 + sqrt(2) and sqrt(5 + 2 * sqrt(6)) == sqrt(2) + sqrt(3)",
        "(2 + sqrt(5))**(1/3) - (sqrt(5) - 2)**(1/3) == 1 and (y - x) * exp(1) == exp(1)",
        "(y - x) % 1 == 0 and [5, 6, 7][y - x] == 6",
        "limit(log(exp(t * x) + exp(t * y)) / t, t, inf) == y and limit((2/3)**t, t, inf) == 0",
        "limit((1 + x/t)**t, t, inf) == exp(x) and limit(t**(1/t), t, inf) == 1",
        "limit(t * (exp(1) - (1 + 1/t)**t), t, inf) == exp(1) / 2",
        "limit(sqrt(t*t + t) - t, t, inf) == 1/2 and limit(log(t)**9 / t**0.01, t, inf) == 0",
        "limit(exp(t*t - t) / t**t - exp(t*t) / exp(t + t * log(t)), t, inf) == 0",
        "limit(log(2 * exp(t) + t) - t, t, inf) == log(2) and limit(t**x / t**y, t, inf) == 0",
        "limit((exp(t) - 1 - t) / t**2, t, 0) == 1/2 and limit(log(1 + t) / t, t, 0) == 1",
        "limit(((1 + 4**t) / 2)**(1/t), t, 0) == 2 and limit((2**t + 3**t)**(1/t), t, -inf) == 2",
        "limit(exp(exp(t + exp(-t))) / exp(exp(t)), t, inf) == exp(1)",
        "limit(log(log(t + 1)) / log(log(t*t)), t, inf) == 1",
        "stochastically_stable(ones) and not stochastically_stable(zeros)",
        "all(exp(z) >= 1 + z for z in reals)",
        "all(log(1 + z) - z/4 <= log(4) - 3/4 for z in reals if z >= 0)",
        "any(log(1 + z) - z/4 > log(4.001) - 3.001/4 for z in reals if z >= 0)",
        "all(sqrt(z) - z / 3 <= 3/4 for z in reals if z >= 0)",
        "all(sqrt(z) + log(z) - 3 * z / 2 <= -1/2 for z in reals if z > 0)",
        "all(-exp(-z) - z * exp(-3/2) <= -5/2 * exp(-3/2) for z in reals)",
        "any(-exp(-z) - z / 5 > -exp(-1.6) - 1.6 / 5 for z in reals)",
        "all(x * z - z * z / 2 <= 1 for z in reals) and any(x * z == y for z in reals)",
        "all(2**k > k for k in integers)",
        "any(exp(z) > 10**6 * z > 1 for z in reals)",
    ],
)
def test_holds_and_its_negation_fails(says):
    assert decided(says) == ["holds", "fails"]


@pytest.mark.parametrize("body", ["log(t)", "(1 + 1/t)**(t*t)", "log(log(t))", "log(-t)"])
def test_a_limit_that_is_infinite_or_has_no_terms_is_undefined(body):
    assert decided(f"limit({body}, t, inf) > 0") == ["undefined"] * 2


GROWING = st.recursive(
    st.sampled_from(["t", "2", "1/3"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+*/"), inner)
        | st.builds(str.format, st.sampled_from(["sqrt({})", "log(1 + {})", "exp(-{})"]), inner)
    ),
    max_leaves=4,
)


@settings(max_examples=25)
@given(GROWING, GROWING)
def test_limits_agree_with_sympy(first, second):
    t, share = sympy.Symbol("t", positive=True), f"{first} / ({first} + {second})"
    expected = sympy.limit(sympy.sympify(share, {"t": t}, rational=True), t, sympy.oo)
    assert number(f"limit({share}, t, inf)", {"N": 1}) == pytest.approx(float(expected))


def test_a_limit_of_mu_without_a_potential_is_near_its_values():
    for profile in ("ones", "zeros", "unit(2)"):
        rate = f"log(mu({profile}, t)) / t"
        near = gameproof.loads(FILE.text).expression(rate)
        with reals.precision(256):
            far = float(reals.ball(evaluate(near, {"N": 3, "t": 400}, FILE.actions)))
        limit = evaluate(FILE.expression(f"limit({rate}, t, inf)"), {"N": 3}, FILE.actions)
        assert float(limit) == pytest.approx(far, abs=0.01)


@settings(max_examples=8)
@given(st.integers(2, 9), st.integers(0, 999))
def test_identities_of_the_spectrum_are_decided(nodes, seed):
    graph = nx.gnp_random_graph(nodes, 0.5, seed=seed)
    trees = round(nx.number_of_spanning_trees(graph))
    for says in [
        "power_sum(1) == 0 and power_sum(2) == 2 * size(G) and power_sum(3) == 6 * triangles(G)",
        f"prod(eig(L(G), k) for k in range(1, N)) == {trees} * N",
        "eig(L(complement(G)), 1) == N - eig(L(G), N - 1)",
        "lambda_max(3/7 * A(G) + eye) == 1 + 3/7 * spectral_radius(-A(G))",
        "size(G) == 0 or lambda_max(normalised) == 1",
    ]:
        assert decided(says, at(graph)) == ["holds", "fails"]


def test_a_large_bipartite_graph_has_a_symmetric_spectrum():
    graph = nx.bipartite.random_graph(25, 30, 0.3, seed=1)
    assert decided("lambda_min(A(G)) == -lambda_max(A(G))", at(graph))[0] == "holds"
    assert (
        decided("lambda_max(2 * A(G) - eye) == -2 * lambda_min(A(G)) - 1", at(graph))[0] == "holds"
    )


@settings(max_examples=10)
@given(st.lists(st.integers(-3, 3), min_size=16, max_size=16), st.integers(1, 4))
def test_eigenvalues_agree_with_numpy(entries, rank):
    matrix = np.reshape(entries, (4, 4))
    point = {"N": 4, "M": tuple(map(tuple, matrix.tolist()))}
    radius = max(abs(np.linalg.eigvals(matrix)))
    assert number("spectral_radius(M)", point) == pytest.approx(radius, abs=1e-3)
    for factor, text in [(1, "1"), (2**0.5, "sqrt(2)"), (np.e, "exp(1)")]:
        expected = np.linalg.eigvalsh(factor * (matrix + matrix.T) + np.diag([1, 0, 0, 0]))[-rank]
        typed = f"eig({text} * (M + transpose(M)) + diag(unit(0)), {rank})"
        assert number(typed, point) == pytest.approx(expected, abs=1e-9)


def test_a_computed_number_can_stand_in_a_witness():
    point = {"N": 1, "x": ROOT_TWO}
    value = as_value(evaluate(FILE.expression("1 / (x + sqrt(3))"), point, None))
    assert value.poly == (1, 0, -10, 0, 1)
    assert decided("y == sqrt(3) - x", point | {"y": value}) == ["holds", "fails"]
    assert as_value(evaluate(FILE.expression("x * sqrt(8)"), point, None)) == 4


def test_a_side_that_is_a_fraction_in_disguise_is_shown_as_one():
    statement = FILE.claim("power_sum(1) > power_sum(2) / 3").statement
    found = sides(statement, at(nx.bull_graph()))
    assert found == [("power_sum(1)", "0"), ("power_sum(2) / 3", "10/3")]


def test_threads_do_not_share_a_precision():
    def compare(k):
        return decided(f"log(1 + 10**-{5 * k}) < 10**-{5 * k}")

    before = flint.ctx.prec
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(compare, range(1, 41))) == [["holds", "fails"]] * 40
    assert flint.ctx.prec == before
