"""Each trusted rule states only true formulas. The lemmas are those that real searches ask for."""

import itertools
import math
import random
from collections import defaultdict
from pathlib import Path

import pytest
from prover.claims import claim
from prover.reading import NUMBERS, InfiniteError, Point

from gameproof.symbolic.normal_form.logic import TRUE, negation
from gameproof.symbolic.normal_form.terms import constant, substitute
from gameproof.verify.kernel.rules.calculus import first_order
from gameproof.verify.kernel.rules.induction import induction, termwise_in_range
from gameproof.verify.kernel.rules.quantifiers import witness, witnesses
from gameproof.verify.kernel.rules.registry import RULE_OF, RULES
from gameproof.verify.prover import prove as proving
from gameproof.verify.prover import refutation

# False claims, so that each search goes on until it has tried many lemmas.
PROMPTS = [
    "nash(G, a); connected(G); size(G) == N - 1 |- sum(a) != size(G)",
    "a == b; W(a) > W(switch(b, i, 1)) |- connected(D)",
    "mu(G, a, t) > 1/3",
    "all(v[k] == 0 or u[k] / v[k] <= t or 1 / v[k]**2 == 1 for k in players) |- t > 0",
    "not any(nash(G, c) for c in profiles) or max(u) < sum(u) % 2",
    "[0, 1, 2]: regular(G) |- sum(a[k] for k in nbrs(G, i)) < deg(H, j)",
    "t != 0 |- u @ v >= sqrt(u @ u) * (v @ v) / t",
    "connected(D); connected(G) |- around(i, v) < v @ A(D) @ u",
    "size(G) % 3 < sum(u[k] * v[k]**2 for k in players)",
    "t * (sum(a) - 1) + p * (sum(b) - N) <= 0",
    "sum(u[k] * exp(v[k]) for k in players) < exp(t) + exp(1) + 2**n + p**(n + 1)",
    "min(u) > 0; t * n > 0 |- sum(log(u[k]) for k in players) < log(2 * t * n)",
    "n >= 0 |- sum(f(k) for k in range(n)) < sum(f(k) for k in range(size(G)))",
    "[0, 1, 3]: sum(W(c) for c in profiles) < sum(W(switch(c, i, 1)) for c in profiles)",
    "[0, 1, 3]: sum(exp(v @ c) * c[i] * sum(c) for c in profiles) < 1",
    "0 < p < 1 |- sum(p**sum(c) * (1 - p)**(N - sum(c)) * Phi(G, c) for c in profiles) < 1",
    '"real": all(z * (t - z) <= a[k] * (t - a[k]) for k in players for z in reals) |- sum(a) < 1',
]


@pytest.fixture(scope="module")
def stated():
    found, state = defaultdict(dict), refutation.formula_of

    def record(lemma, args):
        if (formula := state(lemma, args)) is not TRUE:
            found[lemma][formula] = args
        return formula

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(refutation, "formula_of", record)
        patch.setattr(proving, "MAX_WORK", 210)
        for line in PROMPTS:
            assert isinstance(proving.prove(claim(line).statement, math.inf), proving.NoProof)
    return found


def sample(formulas, size):
    return random.Random(0).sample(list(formulas), min(size, len(formulas)))


SPECIAL = (witness, first_order)
# These stay true if their integers run only over a window that holds both ends of each range.
ON_INTEGERS, WINDOW = (induction, termwise_in_range), range(-4, 9)


@pytest.mark.parametrize(
    "lemma", [f for f in RULE_OF if f not in SPECIAL], ids=lambda f: f.__name__
)
def test_a_lemma_holds_at_random_points(stated, lemma):
    tried, formulas = 0, sample(stated[lemma], 20)
    for formula, seed in itertools.product(formulas, range(120 // max(len(formulas), 3))):
        try:
            point = Point((formula.rank, seed), WINDOW if lemma in ON_INTEGERS else None)
            assert point.value(formula), (formula.rank, seed)
        except InfiniteError:
            continue
        tried += 1
    assert tried >= 30


def test_a_witness_exists(stated):
    tried = 0
    for formula in sample(stated[witness], 40):
        [universal] = stated[witness][formula]
        constants, point = witnesses(universal), Point(formula.rank)
        if all(constant.kind == "player" for constant in constants):
            choices = itertools.product(range(point.players), repeat=len(constants))
            assert any(point.value(formula, dict(zip(constants, c, strict=True))) for c in choices)
            tried += 1
    assert tried >= 20


def test_a_minimum_is_stationary(stated):
    """Where the lemma's conclusion fails, some value close to the point refutes its premise."""
    failures = 0
    for (players, unknown, poly, at), seed in itertools.product(
        stated[first_order].values(), range(30)
    ):
        formula, point = first_order(players, unknown, poly, at), Point(seed)
        conclusion = negation(formula.args[0].args[1])
        if not point.value(conclusion):
            near = [
                substitute(poly, {unknown: at + constant(step) * NUMBERS[-1] ** -20})
                for step in (1, -1)
            ]
            scopes = [dict.fromkeys(players, k) for k in range(point.players)]
            assert any(point.value(value, scope) < 0 for value in near for scope in scopes)
            failures += 1
    assert failures


def test_the_trusted_page_lists_each_rule():
    page = (Path(__file__).parents[2] / "docs" / "trusted.md").read_text(encoding="utf-8")
    assert set(RULE_OF.values()) <= set(RULES)
    assert [rule for rule in RULES if f"`{rule}`" not in page] == []
