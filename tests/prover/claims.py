"""Claims in one line each, `assumption; assumption |- conclusion`, about one set of variables."""

from functools import cache

from gameproof import loads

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
d = "integer-vector"
i = "player"
j = "player"
x = "action"
t = "real"
p = "real"
n = "integer"
m = "integer"
f = "function(real)"
g = "function(integer)"
W = "function(profile)"
[define]
"U(G, i, a)" = "sum(a[i] * (a[j] - t) for j in nbrs(G, i))"
"Phi(G, a)" = "a @ A(G) @ a / 2 - t * a @ A(G) @ ones"
"Ising(a)" = "sum(a[k] * a[l] for k, l in edges(G)) + t * sum(a)"
"clashes(a)" = "sum(1 for k, l in edges(G) if a[k] == a[l])"
"load(a, r)" = "sum(1 for k in players if a[k] == r)"
"around(i, v)" = "sum(v[j] for j in nbrs(G, i))"
"""


@cache
def file(actions="[0, 1]"):
    return loads(FILE.format(actions=actions))


def claim(line):
    """A line may start with its actions, as in `[-1, 1]: sum(a) <= N`."""
    actions, _, rest = line.rpartition(": ")
    given, _, says = rest.rpartition("|-")
    assumptions = [text.strip() for text in given.split(";") if text.strip()]
    return file(actions or "[0, 1]").claim(says.strip(), assumptions)


# Between them, these need every rule.
TRUE = [
    "Phi(G, a) <= max(Phi(G, zeros), Phi(G, ones))",
    "connected(G); t < 1/2; a != ones; N > 1 |- Phi(G, a) < Phi(G, ones)",
    "t <= 1 |- nash(G, ones)",
    "any(nash(G, c) for c in profiles)",
    "p > 0; t <= 1/2 |- mu(G, zeros, p) <= mu(G, ones, p)",
    "v @ L(G) @ v <= N * (v @ v)",
    "N * sum(deg(G, k)**2 for k in players) >= 4 * size(G)**2",
    "sum(deg(G, k) % 2 for k in players) % 2 == 0",
    "any(deg(D, k) >= sum(adj(D, l, k) for l in players) for k in players)",
    "connected(G); all(around(k, v) >= deg(G, k) * v[k] for k in players) |- v[i] == v[j]",
    "min(u) >= 0 |- sum(u) * (v @ diag(u) @ v) >= (u @ v)**2",
    "any(all(W(c) >= W(e) for e in profiles) for c in profiles)",
    "a == b; a[i] == x |- W(switch(a, i, x)) == W(b)",
    "abs(t) * size(G) >= t * size(G)",
    "mean(exp(u[k]) for k in players) >= exp(mean(u))",
    "size(G) == N * (N - 1) / 2 |- v @ L(G) @ v == N * (v @ v) - sum(v)**2",
    "all(0 < u[k] <= v[k] for k in players) |- prod(u) <= prod(v)",
    "d @ d >= sum(d)",
    "exp(t) >= 1 + t",
    "t != 0 |- t / t == 1",
    "limit(1 / (1 + exp(-t)), t, inf) == 1",
    "n >= 0 |- sum(g(k + 1) - g(k) for k in range(n)) == g(n) - g(0)",
    "0 < t < 1; n >= 0 |- sum(t**k for k in range(n)) < 1 / (1 - t)",
    "sum(1 / k for k in range(1, N + 1)) <= N",
    "[-1, 1]: sum(exp(t * sum(c)) for c in profiles) == (exp(t) + exp(-t))**N",
    "[-1, 1]: sum(c[i] * exp(p * c @ A(G) @ c) for c in profiles) == 0",
    "[-1, 1]: t > 0; a != ones |- Ising(a) < Ising(ones)",
    "[0, 1, 2]: clashes(a) - clashes(switch(a, i, x)) == "
    "sum((1 if a[k] == a[i] else 0) - (1 if a[k] == x else 0) for k in nbrs(G, i))",
    "[0, 1, 2]: max(load(a, r) for r in actions) >= N / 3",
    "[0, 1, 2]: sum(W(c) - mean(W(switch(c, i, r)) for r in actions) for c in profiles) == 0",
    '"real": all(z * (t - z) <= a[i] * (t - a[i]) for z in reals) |- a[i] == t / 2',
]
