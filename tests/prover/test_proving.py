"""The prover by itself, without the search that would catch a wrong proof on small cases."""

import math
import random
from functools import cache
from pathlib import Path

import cvc5
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from prover.claims import TRUE, claim
from prover.mutation import counterexample, mutated

from gameproof import load, loads
from gameproof.verify.findings import NoProof, Proof
from gameproof.verify.kernel.smt import is_unsat
from gameproof.verify.prover import prove as proving
from gameproof.verify.prover.prove import prove

NOT_TRUE = {
    "only at large N": [
        "N < 1000",
        "size(G) <= 10 * N",
        "sum(a) != 17",
        "sum(1 / k for k in range(1, N + 1)) < 6",
        "N >= 2 |- N**10 > 2**N",
        "n * n != 1234321",
    ],
    "at one value": ["t * t != 2", "exp(t) > 1 + t", "abs(t - 1/3) > 10**-30", "n**n != 0**n"],
    "where it is undefined": [
        "t / t == 1",
        "0 * (1 / deg(G, i)) == 0",
        "t * p > 0 |- log(t * p) == log(t) + log(p)",
        "sqrt(t)**2 >= 0",
        "v[i + 1] == v[i + 1]",
        "a[1] <= 1",
        "max(v[k] for k in nbrs(G, i)) <= max(v)",
        "mean(1 for k in range(n)) == 1",
        "nash(G, v) or True",
        "size(add_edge(G, i, j)) >= size(G)",
        "limit(t, t, inf) == limit(t, t, inf)",
        "diff(sqrt(t * t), t)**2 == 1",
        "dist(G, i, j) >= 0",
        "inv(M) == inv(M)",
        "lambda_max(M) == lambda_max(M)",
        "fixpoint(flip, S) <= players",
        "fixpoint(damp, t) == fixpoint(damp, t)",
        "iterate(damp, t, n) == iterate(damp, t, n)",
        "limit(p**t, t, inf) >= 0",
        "limit(t * (exp(1 / t) - p), t, inf) == 1",
        "limit(t % 2, t, inf) >= 0",
        '"finite": mu(G, ones, t) > 0',
    ],
    "off the actions": [
        "v @ v >= sum(v)",
        "switch(a, i, t) @ switch(a, i, t) == sum(switch(a, i, t))",
        "[0, 1, 2]: a @ a == sum(a)",
        '"real": x * x >= x',
        "all(W(c) >= 0 for c in profiles) |- W(v) >= 0",
        "all(f(r) >= 0 for r in actions) |- f(1/2) >= 0",
        "all(f(k) >= 0 for k in integers) |- f(t) >= 0",
        "all(g(k) >= 0 for k in players) |- g(N) >= 0",
        "diff(a[i]**2 - a[i], a[i]) == 0",
        '"finite": x <= 1',
        '"finite": any(y != x for y in actions)',
        '"[0, 1)": any(y >= 1 for y in actions)',
        '"(0, 1]": any(all(y <= z for z in actions) for y in actions)',
        '"[0, 1]": all(z <= x for z in actions) |- x == 0',
    ],
    "on a digraph": [
        "v @ L(D) @ v >= 0",
        "sum(deg(D, k) for k in players) % 2 == 0",
        "size(D) == N * (N - 1) / 2 |- deg(D, i) == N - 1",
        "reaches(D, i, j) |- reaches(D, j, i)",
        "connected(D) |- reaches(D, i, j)",
        "connected(D); N > 1 |- deg(D, i) > 0",
        "connected(D); L(D) @ v == zeros |- v[i] == v[j]",
    ],
    "for its names or ranges": [
        "sum(sum(i for i in range(i)) for i in players) == sum(i * i for i in players)",
        "sum(around(j, v) for j in players) == sum(deg(G, j) * v[i] for k in players)",
        "all(any(k > l for k in players) for l in players)",
        "sum(1 for k in range(n)) == n",
        "sum(g(k + 1) - g(k) for k in range(n)) == g(n) - g(0)",
        "all(g(k) <= g(k + 1) for k in range(5)); 0 <= m <= n |- g(m) <= g(n)",
        "sum(v[k] for k, l in edges(G)) == sum(v[l] for k, l in edges(G))",
        "any(2 * k == n for k in integers)",
    ],
    "without a rule's side condition": [
        "t >= 0; all(f(k + 1) >= f(k) for k in integers) |- f(t) >= f(0)",
        "all(g(k + 1) >= g(k) for k in integers) |- g(n) >= g(m)",
        "n >= m; all(g(k + 1) >= g(k) for k in integers if k != 40) |- g(n) >= g(m)",
        "t > 0 |- t**p >= 1 + p * (t - 1)",
        "t != 0 |- (t - 1) * sum(t**k for k in range(n)) == t**n - 1",
        "[0, 1, 3]: sum(W(c) for c in profiles) == sum(W(3 * ones - c) for c in profiles)",
        "sum(exp(v @ c * c[i]) for c in profiles) == prod(1 + exp(v[k]) for k in players)",
        "all(W(c) >= 0 for c in profiles) |- sum(W(c) for c in profiles) >= W(a) + W(b)",
        "all(v[k] >= u[k] for k in players) |- d @ v >= d @ u",
        "all(v[k] > 0 for k in nbrs(G, i)) |- around(i, v) > 0",
        "sum(u) == 1 |- sum(u[k] * exp(v[k]) for k in players) >= exp(u @ v)",
        "all(v[k] != 0 and 1 / v[k] < 1 for k in players) |- v[i] > 1",
        '"real": any(boxed(c) and c == everyone(1 if c[0] < 1/2 else 0) for c in profiles)',
        "star(G); i != j |- dist(G, i, j) == 2",
        "t > 0; connected(G); i != j |- t**dist(G, i, j) <= t",
        "n >= 0; (M**n)[i, j] > 0 |- M[i, j] > 0 or i == j",
        "t >= 0; n >= 0 |- iterate(damp, t, n) >= 0",
        "L(G) @ v == zeros |- v[i] == v[j]",
    ],
}


@cache
def proof_of(line):
    return prove(claim(line).statement, math.inf)


def obligations(proof):
    return [obligation.smtlib for step in proof.steps for obligation in step.obligations]


def second_opinion(smtlib):
    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, smtlib, "obligation")
    answers = []
    while not (command := parser.nextCommand()).isNull():
        answers.append(command.invoke(solver, parser.getSymbolManager()))
    return "".join(answers).strip()


def soon_proved(statement):
    """A wrong rule shows in the first few lemmas, and a false claim uses all the work it gets."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(proving, "MAX_WORK", 100)
        return isinstance(prove(statement, math.inf), Proof)


@pytest.mark.parametrize("line", TRUE)
def test_a_true_claim_is_proved_and_cvc5_agrees(line):
    proof = proof_of(line)
    assert isinstance(proof, Proof)
    assert all(second_opinion(smtlib) == "unsat" for smtlib in obligations(proof))


def test_an_obligation_fails_without_its_last_assertion():
    [smtlib] = obligations(proof_of("exp(t) >= 1 + t"))
    weakened = smtlib[: smtlib.rindex("(assert")] + "(check-sat)"
    assert is_unsat(smtlib, 10)
    assert second_opinion(weakened) == "sat"
    assert not is_unsat(weakened, 10)


def test_no_name_of_a_user_reaches_an_obligation():
    names = ["ite", "Real", "x0", "p1", "θ", "true", "distinct"]
    file = loads("[variables]\n" + "".join(f'"{name}" = "real"\n' for name in names))
    squares = " + ".join(f"abs({name})" for name in names[:4])
    statement = file.claim(f"{squares} + θ >= true", ["θ >= distinct", "distinct > true"]).statement
    scripts = obligations(prove(statement, math.inf))
    assert {second_opinion(smtlib) for smtlib in scripts} == {"unsat"}
    assert all(is_unsat(smtlib, 10) and smtlib.isascii() for smtlib in scripts)


@pytest.mark.parametrize("why", NOT_TRUE)
def test_a_claim_that_fails_is_not_proved(why):
    assert [line for line in NOT_TRUE[why] if soon_proved(claim(line).statement)] == []


@settings(max_examples=40)
@given(line=st.sampled_from(TRUE), seed=st.integers())
def test_a_mutant_that_the_evaluator_rejects_is_not_proved(line, seed):
    rng = random.Random(seed)
    statement = mutated(claim(line).statement, rng)
    assume(counterexample(statement, rng))
    assert not soon_proved(statement)


@pytest.mark.parametrize(("ratio", "holds"), [("5/2", True), ("12/5", False)])
def test_the_multiplier_of_a_smoothness_argument_is_fitted_under_a_distribution(ratio, holds):
    file = loads("""
        actions = "finite"
        indices = {road = "roads"}
        variables = {takes = "function(player, action, road)", q = "distribution", b = "profile"}
        [define]
        "cars(a, r)" = "len({k for k in players if takes(k, a[k], r) == 1})"
        "U(i, a)" = "-sum(cars(a, r) for r in roads if takes(i, a[i], r) == 1)"
        "delay(a)" = "sum(cars(a, r)**2 for r in roads)"
    """)
    says = f"sum(q(a) * delay(a) for a in profiles) <= {ratio} * delay(b)"
    statement = file.claim(says, ["coarse_correlated(q)"]).statement
    assert isinstance(prove(statement, math.inf, effort=0.2), Proof) == holds


def test_contradictory_assumptions_prove_nothing():
    assert "contradict" in proof_of("t > 1; t < 0 |- size(G) < 0").reason


def test_the_deadline_holds():
    assert prove(claim("t**9 + 7 * t > size(H)").statement, 0) == NoProof("time ran out")


def test_a_proof_is_the_same_each_time():
    assert prove(claim(TRUE[1]).statement, math.inf) == proof_of(TRUE[1])


def test_an_obligation_that_one_of_z3s_methods_cannot_finish_is_confirmed():
    path = Path(__file__).parents[2] / "benchmarks/literature/second/smoothness.claims.toml"
    scripts = obligations(prove(load(path)["smoothness"].statement, math.inf))
    assert scripts and all(is_unsat(smtlib, 60) for smtlib in scripts)
