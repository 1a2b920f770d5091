"""Margins on classes of players, against the exact evaluator on the whole network."""

from collections import Counter
from contextlib import suppress
from math import inf

import numpy as np
import pytest
from search.claim_grammar import PARAMETERS, condition, statement_of

import gameproof
from gameproof.numeric.claims.margins.classes import UnreadError
from gameproof.numeric.claims.margins.shortcuts import shortened
from gameproof.symbolic.exact import reals
from gameproof.symbolic.exact.evaluator import evaluate
from gameproof.verify.search.hunt import witnesses
from gameproof.verify.search.hunt.candidates import Form
from gameproof.verify.search.hunt.plan import can_hunt, terrain_of

FILE = gameproof.loads("""
[variables]
G = "graph"
H = "graph"
D = "digraph"
a = "profile"
S = "set"
i = "player"
j = "player"
x = "vector"

[define]
"U(G, i, a)" = "sum(a[i] * (a[j] - 1/3) for j in nbrs(G, i))"
"m(i)" = "mean(deg(G, k) for k in nbrs(G, i))"
"spread(S)" = "S | {k for k in players if 2 * len(nbrs(G, k) & S) > deg(G, k)}"
"averaged(x)" = "[(x[k] + sum(x[l] for l in nbrs(G, k))) / (1 + deg(G, k)) for k in players]"
""")

# What the degrees between classes determine, whichever graph has them.
OF_DEGREES = [
    "size(G)",
    "sum(deg(G, k)**2 for k in players)",
    "max(m(k) / deg(G, k) for k in players)",
    "sum(sqrt(m(k) * m(l)) for k, l in edges(G))",
    "var(deg(G, k) for k in players)",
    "lambda_max(A(G))",
    "spectral_radius(A(G) + eye)",
    "ones @ A(G)**3 @ x",
    "(inv(eye - A(G) / (N + 1)) @ ones)[i]",
    "len(fixpoint(spread, S))",
    "iterate(averaged, x, 3)[i]",
    "max(U(G, k, switch(a, k, y)) - U(G, k, a) for k in players for y in actions)",
    "sum(1 for k in players if all(U(G, k, switch(a, k, y)) <= U(G, k, a) for y in actions))",
    "size(induced(G, S)) + size(complement(G))",
]
# What needs each pair of classes to be linked completely or not at all.
OF_TWINS = [
    "triangles(G)",
    "sum(dist(G, k, l) for k in players for l in players if reaches(G, k, l))",
    "sum(dist(D, i, k) for k in players)",
    "eig(L(G), 2) + 3 * lambda_min(A(G))",
    "sum(abs(eig(A(G), k)) for k in range(1, N + 1))",
    "det(L(G) + eye)",
    "trace(inv(L(G) + eye) @ A(H))",
    "spectral_radius(A(D))",
    "max(lambda_max(A(isolate(G, k))) for k in players)",
    "sum(triangles(add_edge(G, k, l)) for k in players for l in players if k != l)",
    "sum(size(remove_edge(G, k, l)) * deg(H, k) for k in players for l in nbrs(G, k))",
    "max(len(fixpoint(spread, S | {k})) for k in players)",
    "sum(len(nbrs(G, k) & nbrs(G, l)) for k in players for l in players)",
    "lambda_max([[deg(G, k) * deg(G, l) - adj(G, k, l) for l in players] for k in players])",
    "prod(2 + x[k] for k in nbrs(D, j))",
    "(1 if connected(G) else 0) + (2 if bipartite(G) else 0) + (4 if tree(G) else 0)",
]


def candidates(terrain, form, count):
    """After some moves, and with numbers that floats hold exactly."""
    found = terrain.space.started(
        form, 3 if form is not Form.PLAIN else 5, np.full(60, 9), terrain.rng
    )
    found = terrain.moved(terrain.moved(found))
    for name in found.named("real", "vector", "integer"):
        found.values[name] = np.rint(found.values[name] * 4).clip(-8, 8) / (
            1 if found.domains[name] == "integer" else 4
        )
    return found.rows(np.flatnonzero(found.players <= 14)[:count])


def replayed(terrain, statement, found, row):
    return witnesses.replayed(found.rows([row]).realised(), statement, terrain.reader)


@pytest.mark.parametrize(
    ("text", "form"),
    [(text, form) for text in OF_DEGREES for form in Form]
    + [(text, form) for text in OF_TWINS for form in (Form.PLAIN, Form.TWINS)],
)
def test_a_number_is_read_from_the_classes_as_from_the_whole_network(text, form):
    statement = FILE.claim(f"max({text}, -999) + 1000 >= 0").statement
    terrain = terrain_of(statement, inf, seed=len(text))
    found, number = candidates(terrain, form, 8), statement.says.args[0]
    scope = terrain.reader.scope(found.sizes, found.values, plain=form is Form.PLAIN)
    with np.errstate(all="ignore"):
        read = scope.value(shortened(number, {})) + np.zeros(len(found))
    exact = []
    for row in range(len(found)):
        point, outcome, _ = replayed(terrain, statement, found, row)
        value = evaluate(number, point, statement.actions) if outcome == "holds" else None
        exact.append(np.nan if value is None else reals.floor(value * 10**9) / 10**9)
    assert not np.isnan(exact).all()
    np.testing.assert_allclose(read, exact, rtol=1e-9)


@pytest.mark.parametrize("form", [Form.PLAIN, Form.TWINS])
def test_a_margin_has_the_sign_of_the_exact_outcome_on_random_claims(form):
    seen = Counter()
    for seed in range(SEEDS := 250):
        text = condition(seed, PARAMETERS)
        statement = statement_of(text)
        # Classes have no order, and floats cannot tell 1e20 from 1e20 + 1.
        ordered = form is Form.TWINS and ("edges" in text or " < " in text)
        if ordered or "1e20" in text or not can_hunt(statement):
            continue
        terrain = terrain_of(statement, inf, seed)
        found = candidates(terrain, form, 3)
        with suppress(UnreadError):
            reading = terrain.read(found, solve=False)
            for row in range(len(found)):
                point, outcome, _ = replayed(terrain, statement, found, row)
                if outcome in ("holds", "fails") and not reading.undefined[row]:
                    assert reading.fails[row] == (outcome == "fails"), (text, point)
                    seen[outcome] += 1
                elif outcome == "holds":
                    seen["lost"] += 1
    assert min(seen["holds"], seen["fails"]) > SEEDS / 4 > 10 * seen["lost"]
