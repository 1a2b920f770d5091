import math

import pytest
from prover.claims import claim

from gameproof import check
from gameproof.verify.prover.repair import corrections


@pytest.mark.parametrize(
    ("line", "right_side"),
    [
        ("sum(deg(G, k) for k in players) == size(G)", "2 * size(G)"),
        ("sum(3 * t for k in players) == 2 * t * N", "3 * t * N"),
        ("L(G) == diag(A(G) @ ones) + A(G)", "diag(A(G) @ ones) - A(G)"),
        ("Phi(G, ones) == 3 * (size(G) - 2 * t * size(G))", "(size(G) - 2 * t * size(G))"),
        ("(t + 1)**2 == t**2 + 1", "t**2 + 1 + 2 * t"),
        ("var(sum(c) for c in profiles) == N/2", "N/4"),
        ("i != j |- size(add_edge(G, i, j)) == size(G) + 1", "1 + size(G) - adj(G, i, j)"),
        ("all(v[k] + sum(v) == t for k in players) |- v[i] == t/N", "t/(N + 1)"),
    ],
)
def test_an_identity_gets_a_new_right_side(line, right_side):
    repair = check(claim(line)).repair
    assert repair.correction.says.partition(" == ")[2] == right_side
    assert repair.result.verdict == "proved"


@pytest.mark.parametrize(
    ("line", "conditions"),
    [
        ("t * t > 0", ["t != 0"]),
        ("n * n != 49", ["n != -7", "n != 7"]),
        ("t**2 > t", ["t < 0 or t > 1"]),
        ("nash(G, ones)", ["t <= 1"]),
        ("connected(G); N > 1; p > 0 |- mu(G, ones, p) > mu(G, zeros, p)", ["t < 1/2"]),
        ("connected(G) |- deg(G, i) > 0", ["N >= 2"]),
        ("unit(i) @ unit(j) == 0 or N < 1", ["i != j"]),
        ("size(G) >= N - 1", ["connected(G)"]),
    ],
)
def test_the_weakest_condition_is_found(line, conditions):
    repair = check(claim(line)).repair
    assert list(repair.correction.given) == conditions
    assert repair.result.verdict == "proved"


def test_a_field_makes_the_maximiser_unique():
    best = "all(Ising({}) >= Ising(c) for c in profiles)".format
    statement = claim(f"[-1, 1]: {best('a')}; {best('b')} |- a == b").statement
    witness = check(claim("[-1, 1]: N == 1; t == 0; size(G) == 0 |- a == b")).witness
    assert next(corrections(statement, witness, math.inf)).given == ("t != 0",)


def test_a_tie_is_allowed():
    assert check(claim("v @ L(G) @ v > 0")).repair.correction.says == "v @ L(G) @ v >= 0"


@pytest.mark.parametrize(
    "line", ["W(a) == W(b)", "sum(a) == sum(b)", "N % 2 == 0", "max(t, p) == t + p", "t == p"]
)
def test_no_correction_says_the_left_side_again(line):
    result = check(claim(line))
    assert result.verdict == "refuted"
    assert result.repair is None or result.repair.correction.says is None
