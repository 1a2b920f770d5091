"""A small file of true claims, and their proofs."""

import math
from functools import cache

from gameproof import loads
from gameproof.verify.findings import Proof
from gameproof.verify.prover.prove import prove

FILE = loads("""
[variables]
G = "graph"
a = "profile"
u = "vector"
v = "vector"
i = "player"
j = "player"
n = "integer"
t = "real"
beta = "real"
f = "function(real)"
g = "function(integer)"
[define]
"U(G, i, a)" = "sum(a[i] * (a[j] - t) for j in nbrs(G, i))"
"Phi(G, a)" = "a @ A(G) @ a / 2 - t * a @ A(G) @ ones"
"gap(k)" = "(u[k] - t) * (v[k] - t)"
""")

TRUE = [
    "Phi(G, a) <= max(Phi(G, zeros), Phi(G, ones))",
    "connected(G); t < 1/2; a != ones; N > 1 |- Phi(G, a) < Phi(G, ones)",
    "v @ L(G) @ v >= 0",
    "N * (v @ v) >= sum(v)**2",
    "t != 0 |- exp(t) > 1 + t",
    "all(u[k] > 0 for k in players) |- u[i] / sum(u) <= 1",
    "n >= 0 |- sum(g(k + 1) - g(k) for k in range(n)) == g(n) - g(0)",
    "any(nash(G, c) for c in profiles)",
    "i != j; beta > 0; 0 < t < 1/2 |- mu(add_edge(G, i, j), ones, beta) >= mu(G, ones, beta)",
    "beta > 0 |- (nash(G, a) and a[i] == 1) == (nash(G, a) and beta * a[i] > 0)",
]


def statement(line):
    """From `assumption; assumption |- conclusion`."""
    given, _, says = line.rpartition("|-")
    return FILE.claim(says.strip(), [x.strip() for x in given.split(";") if x.strip()]).statement


@cache
def attempt(line, lemmas=(), facts=()):
    known = ([*map(statement, lines)] for lines in (lemmas, facts))
    return prove(statement(line), math.inf, *known, FILE, effort=0.3)


def proof_of(line, **known):
    proof = attempt(line, **known)
    assert isinstance(proof, Proof), proof
    return proof
