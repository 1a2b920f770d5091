"""The parser and the plain evaluator, against values worked out on paper."""

from fractions import Fraction

import networkx as nx
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import gameproof
from gameproof.symbolic.exact.evaluator import evaluate, outcome
from gameproof.symbolic.exact.values import Algebraic, FunctionTable, Graph

FILE = gameproof.loads("""
[variables]
G = "graph"
D = "digraph"
a = "profile"
i = "player"
theta = "real"
beta = "real"
r = "real"
lambda = "real"
"ϕ" = "real"
W = "function(profile)"
cost = "function(player)"

[define]
"U(G, i, a)" = "sum(a[i] * (a[j] - theta/N) for j in nbrs(G, i))"
"Phi(G, a)" = "a @ A(G) @ a / 2 - theta/N * a @ A(G) @ ones"
t = "theta / N"
"around(j)" = "sum(j for i in players)"
"slope(x)" = "diff(x * theta, x)"
"ignore(x)" = "0"
"twice(f, x)" = "f(f(x))"
"marginal(price)" = "diff(price * theta, theta)"
"square(x)" = "x * x"
"reads_theta()" = "theta"
""")
POINT = {
    "N": 4,
    "G": Graph(4, frozenset({(0, 1), (1, 2), (2, 3)})),
    "D": Graph(4, frozenset({(1, 0), (1, 2), (3, 2)}), directed=True),
    "a": (1, 1, 0, 1),
    "i": 1,
    "theta": 1,
    "beta": 1,
    "r": Algebraic((1, 0, -2), Fraction(1), Fraction(2)),
    "lambda": 3,
    "φ": 5,
    "W": FunctionTable(((((1, Fraction(1, 2), 0, 1),), 7),), default=-1),
    "cost": FunctionTable((((1,), 5),)),
}


def outcome_of(says, file=FILE, point=POINT):
    return outcome(file.claim(says).statement, point)


@pytest.mark.parametrize(
    "says",
    [
        "0.1 + 0.2 == 0.3 and 1e-30 > 0 and 0**0 == 1 and -2**2 == -4",
        "2^3*2 == 16 and theta² ≤ 1 and 3 − 1 ≠ 1 and 2 × 2 ≥ 4 and lambda + ϕ == 8",
        "-7 % 3 == 2 and 7 % -3 == -2 and (7/2) % 1 == 1/2 and -7 // 2 == -4",
        "1 < 2 < 3 and not 1 < 3 < 2 and (1 < 2) == (2 < 3)",
        "U(G, i, a) == 1/2 and Phi(G, a) == 0 and t == 1/4",
        "around(i) == 4 and all(reads_theta() == 1 for theta in range(5))",
        "twice(square, 3) == 81",
        "marginal(10 - theta) == 10 - 2 * theta",
        "size(G) == 3 and triangles(add_edge(G, 2, 0)) == 1 and tree(G) and not regular(G)",
        "bipartite(G) and not bipartite(add_edge(G, 0, 2)) and add_edge(G, 1, 0) == G",
        "G == graph6('Ch') and sum(j - k for k, j in edges(G)) == 3",
        "connected(D) and deg(D, 1) == 2 and adj(D, 0, 1) == 0 and L(D) @ ones == zeros",
        "A(D) @ [1, 2, 3, 4] == [0, 4, 0, 3] and [1, 2, 3, 4] @ A(D) == [2, 0, 6, 0]",
        "trace(A(G)**2) == 6 and A(G)**0 == eye and a @ L(G) @ a == 2 and sum(A(G)) == 6",
        "outer(unit(0), unit(1))[0, 1] == 1 and transpose(A(D))[0, 1] == 1",
        "mean(b for b in profiles) == ones / 2 and var(b[0] for b in profiles) == 1/4",
        "sum(b for b in profiles if False) == zeros and prod(2 for k in range(0)) == 1",
        "sum(a) == 3 and max(a) == 1 and min(3, 1, 2) == 1 and sum([5, 6]) == 11",
        "sum(x for x in [2, 3, 7]) == 12 and 0 in nbrs(G, 1) and 3 not in nbrs(G, 1)",
        "sum(k for k in range(7, 0, -3)) == 12 and 3 in players and 1/2 not in actions",
        "W(switch(a, i, 1/2)) == 7 and W(a) == -1 and cost(i) + cost(0) == 5",
        "nash(G, ones) and nash(G, zeros) and not nash(G, a)",
        "theta == 1 or 1/0 > 0",
        "implies(theta != 1, 1/(theta - 1) > 0) and (1 if True else log(0)) == 1",
        "sqrt(8) == 2 * sqrt(2) and 8**(1/3) == 2 and 1/sqrt(2) == sqrt(2)/2",
        "r * r == 2 and 1.414 < r < 1.415 and 1/(r - 1) == r + 1 and r % 1 == r - 1",
        "log(6) == log(2) + log(3) and exp(log(5)) == 5 and log(exp(r)) == r",
        "exp(1) * exp(2) == exp(3) and exp(1e-100) > 1 and exp(-10**9) > 0",
        "sqrt(1 + exp(1))**2 == 1 + exp(1) and 2**r > 2.665",
        "0.2285915171662342 < mu(G, ones, beta) < 0.2285915171662344",
        "sum(mu(G, b, beta) for b in profiles) == 1 and mu(G, a, 0) == 1/16",
        "diff(U(G, i, a), a[i], a[0]) == 1 and diff(Phi(G, a), theta) == -1",
        "diff(a[i]**2, a[i], a[i]) == 2 and slope(beta) == 1 and diff(sqrt(theta), theta) == 1/2",
        "diff(mu(G, ones, beta), beta) > 0 and diff(2**theta, theta) == 2 * log(2)",
        "limit(mu(G, ones, beta), beta, inf) == 1 and limit(exp(beta), beta, -inf) == 0",
        "limit((beta**2 - 1) / (beta - 1), beta, 1) == 2",
        "limit(abs(3 - beta) / (2 * beta + sqrt(beta)), beta, inf) == 1/2",
        "all(x * x >= 0 for x in reals) and not all(x * x != 2 for x in reals)",
        "all(x * x != 2 for x in integers) and any(7 * k == 700 for k in integers)",
        "any(0 < x < 1e-40 for x in reals) and not any(0 < k < 1 for k in integers)",
        "not all(x < 50 or (x - 77)**2 > 0 for x in reals)",
        "all(1/x != 0 for x in reals if x != 0)",
    ],
)
def test_holds_and_its_negation_fails(says):
    assert outcome_of(says) == "holds"
    assert outcome_of(f"not ({says})") == "fails"


@pytest.mark.parametrize(
    "expression",
    [
        *["(theta - 1) / (theta - 1)", "1 % 0", "0**-1", "log(0)", "sqrt(-1)", "(-8)**(1/3)"],
        *[f"{name}(k for k in range(0))" for name in ("max", "min", "mean", "var")],
        *["a[-1]", "a[N]", "a[1/2]", "cost(4)", "size(add_edge(G, i, i))", "ignore(1/0)"],
        *["mu(G, everyone(2), 1)", "(1 if nash(G, everyone(1/2)) else 0)", "1 / (r*r - 2)"],
        "diff(sqrt(theta - 1), theta)",
        *["limit(beta, beta, inf)", "limit(abs(beta)/beta, beta, 0)", "diff(1/(theta-1), theta)"],
        *["(1 if all(1/(x - 33) != 0 for x in reals) else 0)", "sum(1 for k in range(1/2))"],
        "sum(0 for k in [2, 1/0])",
        "(1 if 1/0 in range(0) else 0)",
    ],
)
def test_undefined(expression):
    assert outcome_of(f"{expression} == 0") == "undefined"


@pytest.mark.parametrize(
    "says",
    [
        "diff(abs(theta), theta) == 1",
        "diff(W(a), a[i]) == 0",
        "log(1 + sqrt(2)) + log(sqrt(2) - 1) != 0",
        "all(exp(x) != 3 for x in reals)",
        "all(x * x + y * y >= 0 for x in reals for y in reals)",
        "(N + 5)**(9**9) > 0",
    ],
)
def test_what_exact_arithmetic_cannot_settle_is_undecided(says):
    assert outcome_of(says) == "undecided"


@pytest.mark.parametrize(
    "change",
    [
        {"a": (2, 0, 0, 0)},
        {"a": (0, 0)},
        {"i": 4},
        {"N": 0},
        {"theta": 0.5},
        {"theta": Algebraic((1, 0, -2), Fraction(-2), Fraction(2))},
        {"G": Graph(4, frozenset({(1, 1)}))},
        {"G": POINT["D"]},
    ],
)
def test_a_value_outside_its_sort_is_no_counterexample(change):
    assert outcome_of("U(G, i, a) > 100") == "fails"
    assert outcome_of("U(G, i, a) > 100", point={**POINT, **change}) == "excluded"


@pytest.mark.parametrize("players", [2, 3])
def test_mu_without_a_potential_balances_the_chain(players):
    file = gameproof.loads("""
        [define]
        "U(i, a)" = "(i + 1) * a[i] * a[(i + 1) % N] - a[i] / 3"
        "move(b, i, x)" = "exp(U(i, switch(b, i, x))) / sum(exp(U(i, switch(b, i, y))) for y in actions)"
        inflow = "sum(mu(switch(ones, i, y), 1) * move(ones, i, 1) for i in players for y in actions) / N"
    """)  # noqa: E501
    assert outcome_of("abs(inflow - mu(ones, 1)) < 1e-40", file, {"N": players}) == "holds"
    assert outcome_of("mu(ones, 1) > mu(ones, 0)", file, {"N": players}) == "holds"


@given(st.integers(1, 7), st.floats(0, 1), st.integers(0, 999))
def test_graph_words_agree_with_networkx(nodes, density, seed):
    graph = nx.gnp_random_graph(nodes, density, seed=seed)
    typed = nx.to_graph6_bytes(graph, header=False).decode().strip()
    expected = {
        "connected": nx.is_connected(graph),
        "bipartite": nx.is_bipartite(graph),
        "regular": nx.is_regular(graph),
        "tree": nx.is_tree(graph),
        "triangles": sum(nx.triangles(graph).values()) // 3,
        "size": graph.size(),
    }
    for word, value in expected.items():
        assert evaluate(FILE.expression(f'{word}(graph6("{typed}"))'), {"N": nodes}, None) == value


TERMS = st.recursive(
    st.sampled_from(["theta", "2", "3/2"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+*/"), inner)
        | st.builds(str.format, st.sampled_from(["sqrt({})", "log(1 + {})", "exp(-{})"]), inner)
    ),
    max_leaves=5,
)


@given(TERMS)
def test_irrational_values_and_derivatives_agree_with_sympy(term):
    theta = sympy.Symbol("theta")
    formula = sympy.sympify(term, {"theta": theta}, rational=True)
    for typed, exact in [(term, formula), (f"diff({term}, theta)", formula.diff(theta))]:
        expected = sympy.N(exact.subs(theta, 1), 40)
        assert outcome_of(f"abs({typed} - ({expected})) < 1e-30") == "holds"
