"""Each trusted rule states only true formulas. The lemmas are those that real searches ask for."""

import itertools
import math
import random
from collections import defaultdict
from pathlib import Path

import pytest
from prover.reading import NUMBERS, InfiniteError, Point

from gameproof import loads
from gameproof.symbolic.algebra.logic import TRUE, negation
from gameproof.symbolic.algebra.terms import constant, substitute
from gameproof.verify.prover import proving, refutation

FILE = """
actions = {actions}
[variables]
G = "graph"
H = "graph"
D = "digraph"
a = "profile"
b = "profile"
u = "vector"
v = "vector"
i = "player"
j = "player"
t = "real"
n = "integer"
f = "function(real)"
W = "function(profile)"
[define]
"U(G, i, a)" = "sum(a[i] * (a[j] - t) for j in nbrs(G, i))"
"""
# False claims, so that each search goes on until it has tried many lemmas.
PROMPTS = [
    ("[0, 1]", "sum(a) != size(G)", ["nash(G, a)", "connected(G)", "size(G) == N - 1"]),
    ("[0, 1]", "connected(D)", ["a == b", "W(a) > W(switch(b, i, 1))"]),
    ("[0, 1]", "mu(G, a, t) > 1/3", []),
    ("[0, 1]", "not any(nash(G, c) for c in profiles) or max(u) < sum(u) % 2", []),
    ("[0, 1]", "any(nash(G, c) and c[0] == 1 for c in profiles)", []),
    ("[0, 1, 2]", "sum(a[k] for k in nbrs(G, i)) < deg(H, j)", ["regular(G)"]),
    ("[0, 1]", "u @ v >= sqrt(u @ u) * (v @ v) / t", ["t != 0"]),
    ("[0, 1]", "sum(exp(u[k]) for k in players) < exp(t) + exp(1) + 2**n", []),
    ("[0, 1]", "sum(log(u[k]) for k in players) < log(2 * t * n)", ["min(u) > 0", "t * n > 0"]),
    ("[0, 1]", "sum(f(k) for k in range(n)) < sum(f(k) for k in range(size(G)))", ["n >= 0"]),
    (
        '"real"',
        "sum(a) < 1",
        ["all(z * (t - z) <= a[k] * (t - a[k]) for k in players for z in reals)"],
    ),
]


@pytest.fixture(scope="module")
def stated():
    found, state = defaultdict(dict), refutation._formula

    def record(lemma, args):
        if (formula := state(lemma, args)) is not TRUE:
            found[lemma][formula] = args
        return formula

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(refutation, "_formula", record)
        patch.setattr(proving, "MAX_WORK", 330)
        for actions, says, given in PROMPTS:
            claim = loads(FILE.format(actions=actions)).claim(says, given)
            assert isinstance(proving.prove(claim.statement, math.inf), proving.NoProof)
    return found


def sample(formulas, size):
    return random.Random(0).sample(list(formulas), min(size, len(formulas)))


SPECIAL = (lemmas.witness, lemmas.first_order)


@pytest.mark.parametrize(
    "lemma", [f for f in lemmas.RULE_OF if f not in SPECIAL], ids=lambda f: f.__name__
)
def test_a_lemma_holds_at_random_points(stated, lemma):
    tried, formulas = 0, sample(stated[lemma], 20)
    for formula, seed in itertools.product(formulas, range(120 // max(len(formulas), 3))):
        try:
            assert Point((formula.rank, seed)).value(formula), (formula.rank, seed)
        except InfiniteError:
            continue
        tried += 1
    assert tried >= 30


def test_a_witness_exists(stated):
    tried = 0
    for formula in sample(stated[lemmas.witness], 40):
        [universal] = stated[lemmas.witness][formula]
        constants, point = lemmas.witnesses(universal), Point(formula.rank)
        if all(constant.kind == "player" for constant in constants):
            choices = itertools.product(range(point.players), repeat=len(constants))
            assert any(point.value(formula, dict(zip(constants, c, strict=True))) for c in choices)
            tried += 1
    assert tried >= 20


def test_a_minimum_is_stationary(stated):
    """Where the lemma's conclusion fails, some value close to the point refutes its premise."""
    failures = 0
    for (players, unknown, poly, at), seed in itertools.product(
        stated[lemmas.first_order].values(), range(30)
    ):
        formula, point = lemmas.first_order(players, unknown, poly, at), Point(seed)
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
    assert set(lemmas.RULE_OF.values()) <= set(lemmas.RULES)
    assert [rule for rule in lemmas.RULES if f"`{rule}`" not in page] == []
