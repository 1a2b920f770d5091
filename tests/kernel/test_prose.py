"""Printed proofs say true things, briefly, in the user's terms."""

import math
import random
from contextlib import suppress

import pytest
from kernel.theorems import FILE, TRUE, proof_of, statement

from gameproof import InputError, loads
from gameproof.symbolic.exact.evaluator import evaluate, outcome
from gameproof.symbolic.exact.failures import Undecided, Undefined
from gameproof.symbolic.exact.samples import random_point
from gameproof.symbolic.normal_form.text import Writer
from gameproof.verify.audit.run import bundled_files
from gameproof.verify.findings import Math
from gameproof.verify.kernel.checker import verified
from gameproof.verify.prose import account
from gameproof.verify.prose.page import Page
from gameproof.verify.prover.prove import prove
from gameproof.verify.prover.repair import corrections

SUM = "sum(g(k) for k in range({}))"


def texts(line):
    return [step.text for step in proof_of(line).steps]


@pytest.mark.parametrize("line", TRUE)
def test_each_step_is_a_sentence_and_each_obligation_is_under_one(line):
    proof = proof_of(line)
    assert all(step.text[0].isupper() and step.text.endswith(".") for step in proof.steps)
    assert all(step.rule != account.UNWORDED and len(step.text) < 400 for step in proof.steps)
    _, goals = verified(statement(line), proof.certificate, ())
    nodes = [x for goal in goals for part in goal.parts for x in part.refutation.nodes()]
    told = [each.smtlib for step in proof.steps for each in step.obligations]
    assert sorted(told) == sorted(node.script for node in nodes if node.script)


def test_a_formula_in_the_users_terms_means_what_the_normal_form_does():
    rng, tried = random.Random(0), 0
    for line in TRUE:
        claim = statement(line)
        task, (_, holds) = verified(claim, proof_of(line).certificate, ())
        writer = Page(task, FILE).writer(task.holds.assumptions)
        nodes = [node for part in holds.parts for node in part.refutation.nodes()]
        for formula in dict.fromkeys(x for node in nodes for x in node.formulas):
            if any(variable.data.witness_of for variable in formula.free):
                continue
            pair = [writer.formula(formula), Writer(FILE.variables).formula(formula)]
            with suppress(InputError):  # A quantifier over real vectors has no spelling.
                folded, plain = map(FILE.expression, pair)
                for point in (random_point(claim, rng.randint(2, 3), rng) for _ in range(6)):
                    with suppress(Undecided, Undefined):
                        if outcome(claim, point) == "holds":
                            values = [evaluate(x, point, claim.actions) for x in (folded, plain)]
                            assert values[0] == values[1], (pair, point)
                            tried += pair[0] != pair[1]
    assert tried >= 30


def test_an_identity_shows_what_its_sides_reduce_to():
    [step] = proof_of(
        "Phi(G, switch(a, i, 1)) - Phi(G, switch(a, i, 0)) == U(G, i, switch(a, i, 1))"
    ).steps
    assert step.text.startswith("Writing out Phi and U, both sides reduce to ")
    assert step.parts[-2] == Math("sum(a[k] for k in nbrs(G, i)) - t * deg(G, i)")


def test_an_inequality_shows_the_local_fact_and_the_sum():
    steps = texts("t <= 1/2 |- Phi(G, a) <= Phi(G, ones)")
    local = next(n for n, text in enumerate(steps) if text.startswith("For every edge from "))
    assert "since t <= 1/2" in steps[local]
    assert steps[local + 1].startswith("Summing")


def test_a_square_is_shown_as_one():
    assert any(")**2 >= 0" in text for text in texts("v @ L(G) @ v >= 0"))


def test_theorem_2_fits_on_half_a_page():
    claim = bundled_files()[0]["theorem-2"]
    steps = prove(claim.statement, math.inf, file=claim.file).steps
    assert len(steps) <= 18
    assert sum(math.ceil(len(step.text) / 110) for step in steps) <= 28
    assert any("Z(G) > Z(G_s)" in step.text for step in steps)


def test_the_potential_that_is_named_is_the_one_that_was_used():
    file = loads("""
        [variables]
        u = "function(player, profile)"
        P = "function(profile)"
        a = "profile"
        beta = "real"
        [define]
        "U(i, a)" = "u(i, a)"
    """)
    exact = """all(u(i, switch(c, i, x)) - u(i, c) == P(switch(c, i, x)) - P(c)
                   for i in players for c in profiles for x in actions)"""
    claim = file.claim("mu(a, beta) > 0", [exact])
    steps = prove(claim.statement, math.inf, file=file).steps
    assert [step.parts[1] for step in steps if step.rule == "gibbs"] == [Math("P")]


def test_a_proof_stands_if_its_words_fail(monkeypatch):
    monkeypatch.setattr(account, "tell_readings", lambda *_: 1 / 0)
    [step] = account.explained(statement(TRUE[2]), proof_of(TRUE[2]).certificate).steps
    assert step.rule == account.UNWORDED
    assert step.obligations


@pytest.mark.parametrize(
    ("define", "says", "given", "residual"),
    [
        ('"deg(G, i)" = "1"', "2 * (v @ L(G) @ v) == v @ L(G) @ v", [], "sum(1 for"),
        ('"size(G)" = "7"', "ones @ A(G) @ ones == 0", [], "in edges(G))"),
        ("", f"3 * {SUM.format('-n, n')} == {SUM.format('-n, n')}", ["n >= 0"], "(-n, n)"),
        ("", f"2 * {SUM.format('n, 2*n')} == {SUM.format('n, 2*n')}", ["n >= 0"], "(n, 2 * n)"),
    ],
)
def test_a_residual_is_the_difference_as_the_file_reads_it(define, says, given, residual):
    sorts = 'G = "graph"\nv = "vector"\nn = "integer"\ng = "function(integer)"'
    file, rng = loads(f"[variables]\n{sorts}\n[define]\n{define}"), random.Random(1)
    claim = file.claim(says, given).statement
    points = [random_point(claim, 3, rng) for _ in range(30)]
    witness = next(point for point in points if outcome(claim, point) == "fails")
    found = next(corrections(claim, witness, math.inf, file.definitions)).residual
    assert residual in found
    left, right = says.split(" == ")
    identity = file.claim(f"({left}) - ({right}) == {found}", given).statement
    assert {outcome(identity, point) for point in points} - {"excluded"} == {"holds"}
