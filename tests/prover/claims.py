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
S = "set"
T = "set"
M = "matrix"
{mixed}
w = "function(player, profile)"
[define]
"U(G, i, a)" = "sum(a[i] * (a[j] - t) for j in nbrs(G, i))"
"Phi(G, a)" = "a @ A(G) @ a / 2 - t * a @ A(G) @ ones"
"Ising(a)" = "sum(a[k] * a[l] for k, l in edges(G)) + t * sum(a)"
"clashes(a)" = "sum(1 for k, l in edges(G) if a[k] == a[l])"
"load(a, r)" = "sum(1 for k in players if a[k] == r)"
"around(i, v)" = "sum(v[j] for j in nbrs(G, i))"
"grow(S)" = "S | {{k for k in players if len(nbrs(G, k) & S) >= v[k]}}"
"flip(S)" = "players - S"
"damp(t)" = "p * t + 1"
"far(G, i)" = "sum(dist(G, i, k) for k in players)"
"gain(i, a, x)" = "w(i, switch(a, i, x)) - w(i, a)"
"rise(i, a, x)" = "W(switch(a, i, x)) - W(a)"
"each(f, a)" = "all(f(k, a, y) == 0 for k in players for y in actions)"
"gap(i, a, x)" = "gain(i, a, x) - rise(i, a, x)"
"rests(a)" = "all(gain(k, a, y) <= 0 for k in players for y in actions)"
"boxed(a)" = "a >= 0 and a <= 1"
"""


@cache
def file(actions="[0, 1]"):
    return loads(FILE.format(actions=actions, mixed='s = "mixed"' * (actions == '"finite"')))


def claim(line):
    """A line may start with its actions, as in `[-1, 1]: sum(a) <= N`."""
    actions, _, rest = line.rpartition(": ")
    given, _, says = rest.rpartition("|-")
    assumptions = [text.strip() for text in given.split(";") if text.strip()]
    return file(actions or "[0, 1]").claim(says.strip(), assumptions)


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
    '"finite": all(each(gap, c) for c in profiles) |- any(rests(c) for c in profiles)',
    '"finite": all(each(rise, c) for c in profiles) |- W(a) == W(b)',
    '"finite": all(W(c) <= t for c in profiles) |- sum(chance(s, c) * W(c) for c in profiles) <= t',
    '"real": any(boxed(c) and c == [min(1, abs(sum(c) - t)) for k in players] for c in profiles)',
    "S <= T; grow(T) == T |- fixpoint(grow, S) <= T",
    "p >= 0; t >= 0; n >= 0 |- iterate(damp, t, n) >= 0",
    "connected(G) |- sum(far(G, k) for k in players) >= 2 * N * (N - 1) - 2 * size(G)",
    "connected(G); i != j; adj(G, i, j) == 0 |- far(add_edge(G, i, j), i) < far(G, i)",
    "star(G) |- sum(far(G, k) for k in players) == 2 * (N - 1)**2",
    "reaches(D, i, j); all(v[k] <= v[l] for k, l in edges(D)) |- v[i] <= v[j]",
    "n == N |- sum(g(k) for k in players) == sum(g(k) for k in range(n))",
    "stochastic(M); u <= v |- M @ u <= M @ v",
    "0 < t < 1 |- sum(t**k for k in players) == (1 - t**N) / (1 - t)",
    "limit(log(exp(t * p) + exp(t * n)) / t, t, inf) == max(p, n)",
    "limit((1 + p / t)**t, t, inf) == exp(p)",
]
