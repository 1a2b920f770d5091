"""The kernel accepts what the prover found, and nothing that does not prove its claim."""

import copy
import json
import math
import random
import re

import pytest
from kernel.theorems import TRUE, attempt, proof_of, statement

from gameproof.symbolic.normal_form.translation import Translation
from gameproof.verify.findings import NoProof, Proof
from gameproof.verify.kernel import checker, trials
from gameproof.verify.kernel.checker import check, verified
from gameproof.verify.kernel.derivation import Lemma
from gameproof.verify.kernel.rules.registry import RULES
from gameproof.verify.kernel.trials import failed_lemma
from gameproof.verify.prover import refutation
from gameproof.verify.prover.prove import prove

# Each is false, and close enough to the true claim in its place to have the same terms.
FALSE = [
    "Phi(G, a) < max(Phi(G, zeros), Phi(G, ones))",
    "connected(G); t <= 1/2; a != ones; N > 1 |- Phi(G, a) < Phi(G, ones)",
    "v @ L(G) @ v > 0",
    "N * (v @ v) > sum(v)**2",
    "t != 1 |- exp(t) > 1 + t",
    "all(u[k] > 0 for k in players) |- u[i] / sum(u) < 1",
    "n >= -1 |- sum(g(k + 1) - g(k) for k in range(n)) == g(n) - g(0)",
]


@pytest.mark.parametrize("line", TRUE)
def test_a_certificate_is_json_that_checks_with_no_search(line, monkeypatch):
    certificate = json.loads(json.dumps(proof_of(line).certificate))
    monkeypatch.delattr(refutation.Refutation, "continued")
    assert isinstance(check(statement(line), certificate), Proof)
    assert failed_lemma(statement(line), certificate) is None


def places(data):
    """Each container, with a key of it."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from places(data[key])


def edited(certificate, rng):
    changed = copy.deepcopy(certificate)
    container, key = rng.choice([*places(changed[rng.choice(["proof", "proof", "terms"])])])
    old, (other, place) = container[key], rng.choice([*places(certificate)])
    options = [copy.deepcopy(other[place])]
    if isinstance(old, bool):
        options = [not old]
    elif isinstance(old, int):
        options = [old + 1, old - 1, -old - 2, rng.randrange(len(certificate["terms"]))]
    elif isinstance(old, list) and old:
        options += [old[1:], old[:-1], old[::-1]]
    elif key == "rule":
        options = list(RULES)
    container[key] = rng.choice(options)
    return changed


@pytest.mark.parametrize(("line", "false"), [*zip(TRUE, FALSE, strict=False)])
def test_an_edited_certificate_fails_or_is_still_a_proof(line, false):
    """One that is accepted has only true lemmas, and none is accepted for a false claim."""
    rng, certificate, refused = random.Random(line), proof_of(line).certificate, 0
    claim, near_miss = statement(line), statement(false)
    assert isinstance(check(near_miss, certificate), NoProof)
    for _ in range(40):
        changed = edited(certificate, rng)
        assert isinstance(check(near_miss, changed), NoProof)
        if isinstance(check(claim, changed), Proof):
            assert failed_lemma(claim, changed) is None
        else:
            refused += 1
    assert refused >= 20


def test_an_unknown_rule_is_refused():
    text = json.dumps(proof_of(TRUE[3]).certificate)
    rule = next(name for name in RULES if f'"rule": "{name}"' in text)
    forged = json.loads(text.replace(f'"rule": "{rule}"', '"rule": "trust_me"'))
    assert "unknown rule 'trust_me'" in check(statement(TRUE[3]), forged).reason


@pytest.mark.parametrize(
    "data",
    [
        None,
        [],
        {},
        {"version": 1, "proof": None, "terms": []},
        {"version": 1, "proof": 0.5, "terms": []},
    ],
)
def test_what_is_no_certificate_is_refused(data):
    assert check(statement("t == t"), data).reason.startswith("the certificate is refused")


def test_a_proof_that_the_claim_holds_does_not_make_it_defined():
    certificate = proof_of("0 * t == 0").certificate
    assert isinstance(check(statement("0 * (1 / t) == 0"), certificate), NoProof)


def test_the_trials_catch_a_wrong_rule(monkeypatch):
    """With a rule that says too much, the kernel alone accepts a false claim."""
    certificate = json.loads(
        re.sub(r', "gives": {[^}]*}', "", json.dumps(proof_of(TRUE[3]).certificate))
    )
    false = statement("N * (v @ v) >= 2 * sum(v)**2")
    too_much = Translation(false.actions).formula(false.says)
    assert isinstance(check(false, certificate), NoProof)
    monkeypatch.setattr(checker, "line_formula", with_lemmas_as(too_much, checker.line_formula))
    assert isinstance(check(false, certificate), Proof)
    found = (failed_lemma(false, certificate, seed=seed) for seed in range(5))
    assert any("which is false at N = " in (text or "") for text in found)


def with_lemmas_as(formula, line_formula):
    return lambda case, line: formula if isinstance(line, Lemma) else line_formula(case, line)


def test_some_trials_are_large():
    claim = statement(TRUE[3])
    _, goals = verified(claim, proof_of(TRUE[3]).certificate, ())
    lemmas = [pair for part in goals[1].parts for pair in part.refutation.lemmas()]
    sizes = {x.point["N"] for lemma, y in lemmas for x in trials.trials(lemma.rule, y, [claim], 0)}
    assert max(sizes) >= 17


def test_a_lemma_serves_at_other_values_and_only_if_it_is_given():
    assert proof_of("t * t >= 0", lemmas=("f(t) > 0",)).uses == ((), ())
    # The prover takes what it is given for proved, so a false lemma shows that it is used.
    proof = proof_of("f(beta + 1) + f(2) > 0", lemmas=("f(t) > 0",))
    assert proof.uses == ((0,), ())
    assert "cites a lemma" in check(statement("f(beta + 1) + f(2) > 0"), proof.certificate).reason


def test_a_lemma_serves_only_under_its_assumptions():
    lemma = ("t > 0 |- f(t) > 0",)
    assert isinstance(attempt("beta > 1 |- f(beta - 1) > 0", lemmas=lemma), Proof)
    assert isinstance(attempt("beta > 0 |- f(beta - 1) > 0", lemmas=lemma), NoProof)


def test_a_line_serves_as_it_was_typed():
    given = "all((u[k] > t) == (v[k] > t) for k in players) |- "
    line = given + "all(gap(k) >= 0 for k in players)"
    proof = proof_of(given + "sum(gap(k) for k in players) >= 0", facts=(line,))
    assert "gap(k)" in proof.steps[-1].text


def test_the_goal_that_is_left_can_be_typed_as_a_line():
    stuck = attempt("t == t and abs(t) * f(t) >= 0")
    assert re.fullmatch(r"implies\(t [<>] 0, abs\(t\) \* f\(t\) >= 0\)", stuck.goal)
    assert statement(stuck.goal).variables.keys() == {"t", "f"}


def test_the_work_is_counted_and_not_timed():
    claim = statement(TRUE[1])
    assert prove(claim, math.inf, effort=0.001).reason == "no rule shows that the claim holds"
    assert prove(claim, 0).reason == "time ran out"
