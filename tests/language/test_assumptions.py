"""Which variables are free in a claim, and which of the file's assumptions join it."""

import pytest

import gameproof

FILE = gameproof.loads("""
given = ["N >= 2", "y < z", "x < y", "connected(G)", "0 <= theta <= N", "beta > 0"]

[variables]
G = "graph"
a = "profile"
x = "real"
y = "real"
z = "real"
theta = "real"
beta = "real"

[define]
"U(G, i, a)" = "a[i] * (deg(G, i) - theta)"
"constant(G)" = "1"
"size(x)" = "x"
""")


@pytest.mark.parametrize(
    ("says", "joined", "free"),
    [
        ("N > 0", [], ""),
        ("x < 1", ["y < z", "x < y"], "x y z"),
        ("all(x >= 0 for x in players)", [], ""),
        ("size(3) == 3", [], ""),
        ("constant(G) == 1", ["connected(G)"], "G"),
        ("nash(G, a)", ["connected(G)", "0 <= theta <= N"], "G a theta"),
        ("limit(1 / beta, beta, inf) == 0", [], ""),
        ("limit(1 / beta, beta, inf) < beta", ["beta > 0"], "beta"),
    ],
)
def test_the_files_assumptions_join_through_shared_variables(says, joined, free):
    claim = FILE.claim(says)
    assert claim.given == ("N >= 2", *joined)
    assert list(claim.statement.variables) == free.split()


def test_a_claims_own_assumptions_come_last_and_draw_others_in():
    assert FILE.claim("N > 0", ["beta < 1"]).given == ("N >= 2", "beta > 0", "beta < 1")
    assert FILE.claim("N > 0", ["beta < 1"], inherit=False).given == ("beta < 1",)


def test_a_written_out_graph_fixes_n_first_and_once():
    assert FILE.claim('tree(graph6("Ch"))', ["N == 4"]).given == ("N == 4", "N >= 2")


def test_a_payoff_opens_its_parameters():
    payoff = FILE.formula("U")
    assert [parameter.domain for parameter in payoff.parameters] == ["graph", "player", "profile"]
    assert list(payoff.variables) == ["theta"]
