"""Counterexamples that lie only on the solutions of the assumptions."""

from math import inf

import pytest

import gameproof
from gameproof.symbolic.exact.evaluator import outcome
from gameproof.symbolic.exact.values import Algebraic
from gameproof.verify.search.ledger import Ledger
from gameproof.verify.search.problem import prepared
from gameproof.verify.search.sizes import Size

NETWORK = """
actions = "ACTIONS"
[variables]
G = "graph"
x = "profile"
y = "profile"
v = "vector"
i = "player"
j = "player"
d = "real"
[define]
"near(G, i, x)" = "sum(x[k] for k in nbrs(G, i))"
"U(G, i, x)" = "PAYOFF"
"""
SUBSTITUTES = "x[i] - x[i]**2 / 2 - d * x[i] * near(G, i, x)"
ANY_GAME = gameproof.loads("""
actions = "finite"
[indices]
road = "roads"
[variables]
u = "function(player, profile)"
takes = "function(player, action, road)"
toll = "function(road)"
p = "distribution"
a = "profile"
b = "profile"
[define]
"U(i, a)" = "u(i, a)"
"on(i, a, r)" = "1 if takes(i, a[i], r) > 0 else 0"
"pays(i, a)" = "sum(on(i, a, r) * toll(r) * sum(on(k, a, r) for k in players) for r in roads)"
""")


def on_networks(says, given, actions="[0, inf)", payoff=SUBSTITUTES):
    text = NETWORK.replace("ACTIONS", actions).replace("PAYOFF", payoff)
    return gameproof.loads(text).claim(says, given).statement


def solved(statement, size, method="scan"):
    ledger = Ledger(prepared(statement), inf, (), 1)
    ledger.solve(size, method, 4e8)
    found = ledger.levels[size]
    assert found.counterexample is None or outcome(statement, found.counterexample) == "fails"
    return found, ledger


def test_a_linear_system_is_solved_on_each_graph():
    # The time that a random walk takes to reach j. A lollipop is slower than a path.
    walk = "all(v[k] == 1 + mean(v[m] for m in nbrs(G, k)) for k in players if k != j)"
    statement = on_networks("v[i] <= (N - 1)**2", ["connected(G)", "v[j] == 0", walk])
    assert solved(statement, Size(4))[0].counterexample is None
    assert max(solved(statement, Size(5))[0].counterexample["v"]) == 18


def test_a_parameter_is_pushed_to_each_graphs_own_threshold():
    given = ["d > 0", "d * lambda_max(A(G)) < 1", "regular(G)", "size(G) == 9"]
    statement = on_networks("sum(inv(eye - d * A(G))) < 40 * N", given)
    assert 0.32 < solved(statement, Size(6))[0].counterexample["d"] < 1 / 3


@pytest.mark.parametrize(
    ("actions", "payoff", "says"),
    [
        ("[0, inf)", SUBSTITUTES, "sum(x) == sum(y)"),
        ("[0, 1]", "x[i] / 10 - x[i]**2 / 2 + d * x[i] * near(G, i, x)", "max(x) < 1 or x == ones"),
        ("[0, inf)", "log(1 + x[i] + near(G, i, x)) - d * x[i]", "sum(x) == sum(y)"),
    ],
)
def test_equilibria_are_found_at_the_ends_of_an_interval(actions, payoff, says):
    given = ["0 < d < 1", "connected(G)", "nash(G, x)", "nash(G, y)"]
    assert solved(on_networks(says, given, actions, payoff), Size(4))[0].counterexample


@pytest.mark.parametrize("eigenvalue", ["d", "lambda_max(A(G))"])
def test_an_eigenvector_is_given_in_algebraic_numbers(eigenvalue):
    given = ["tree(G)", f"A(G) @ v == {eigenvalue} * v", "v > 0", "deg(G, i) <= 2"]
    witness = solved(on_networks("max(v) < 3/2 * min(v)", given), Size(4))[0].counterexample
    assert any(isinstance(entry, Algebraic) for entry in witness["v"])


def test_a_constrained_optimum_is_reached():
    statement = on_networks("v @ A(G) @ v < 0.749", ["v >= 0", "sum(v) == 1"])
    assert len(solved(statement, Size(4), "descent")[0].counterexample["G"].edges) == 6


def test_unknown_payoffs_and_distributions_are_solved_for_together():
    statement = ANY_GAME.claim("correlated(p)", ["coarse_correlated(p)"]).statement
    assert solved(statement, Size(2, (2,)), "descent")[0].counterexample is None
    assert solved(statement, Size(2, (3,)), "descent")[0].counterexample


def test_a_table_without_slopes_is_mutated_and_spare_indices_are_left_out():
    stable = "all(pays(i, a) <= pays(i, switch(a, i, t)) for i in players for t in actions)"
    says = "sum(pays(i, a) for i in players) <= 1.9 * sum(pays(i, b) for i in players)"
    statement = ANY_GAME.claim(says, ["all(toll(r) >= 0 for r in roads)", stable]).statement
    _, ledger = solved(statement, Size(2, (2, 6)), "descent")
    ledger.shrink_sizes()
    witness = ledger.conclusions.searched().counterexample
    assert witness["roads"] < 6
    assert outcome(statement, witness) == "fails"


def test_a_true_claim_is_tested_on_solutions_and_the_scope_says_how():
    statement = on_networks("x <= 1", ["d > 0", "nash(G, x)"])
    found, ledger = solved(statement, Size(4))
    assert (found.counterexample, found.suspected, found.scanned) == (None, False, True)
    assert outcome(statement, found.example) == "holds"
    assert ledger.conclusions.searched().scope.endswith("solved for in floats at N = 4")
