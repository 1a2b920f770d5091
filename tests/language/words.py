"""A point with a value of every sort, and conditions whose truth there was worked out on paper."""

from fractions import Fraction

import gameproof
from gameproof.symbolic.exact.values import FunctionTable, Graph

HALF = Fraction(1, 2)
FILE = gameproof.loads("""
[indices]
resource = "resources"

[variables]
G = "graph"
D = "digraph"
S = "set"
M = "matrix"
a = "profile"
i = "player"
x = "real"
r = "resource"
p = "distribution"
s = "mixed"
price = "function(resource)"
worth = "function(set)"

[define]
"U(i, a)" = "sum(1 for j in players if j != i and a[j] == a[i])"
"spread(S)" = "S | {j for k in S for j in nbrs(G, k)}"
"halve(y)" = "y / 2"
"square(y)" = "y * y"
"flip(y)" = "1 - y"
"uniform(b)" = "1 / 2**N"
"heavy(b)" = "1"
"revenue(P, x)" = "diff(P * x, x)"
cube = "x**3"
"ignore(y)" = "0"
"partial(y, z)" = "diff(y * z, y)"
""")
POINT = {
    "N": 4,
    "resources": 2,
    "G": Graph(4, frozenset({(0, 1), (1, 2), (2, 3)})),
    "D": Graph(4, frozenset({(0, 1), (1, 0), (1, 2)}), directed=True),
    "S": frozenset({0, 2}),
    "M": ((0, -2, 0, 0), (2, 0, 0, 0), (0, 0, 1, 0), (0, 0, 0, HALF)),
    "a": (1, 1, 0, 1),
    "i": 1,
    "x": 1,
    "r": 1,
    "p": FunctionTable(((((0, 0, 0, 0),), HALF), (((1, 1, 1, 1),), HALF))),
    "s": FunctionTable((), HALF),
    "price": FunctionTable((((1,), 5),), 2),
    "worth": FunctionTable((((frozenset({0, 2}),), 7),)),
}


HOLDING = [
    "S | {i} == {0, 1, 2} and S & nbrs(G, 3) == {2} and players - S == {1, 3} and S - S == {}",
    "S ∪ {i} ⊆ players and S < players and not S < S and S >= {0} and S ∩ {1} == ∅ == set()",
    "len(S) == 2 and len(players) == N and len(edges(G)) == 3 and len(actions) == 2",
    "i not in S and 2 in S and 1/2 not in S and 9 not in S and x in {1, 1/2}",
    "sum(k for k in S) == 2 and sum(k for k in nbrs(G, i) & {2, 3}) == 2",
    "{k + 1 for k in S} == {1, 3} and {k for k in players if a[k] == 0} == {2}",
    "support(a) == {0, 1, 3} and indicator(S) == [1, 0, 1, 0] and worth({2, 0}) == 7",
    "sum(len(T) for T in subsets(S)) == 4 and len(graphs) == 64",
    "sum(1 for H in graphs if star(H)) == 4 and sum(1 for H in graphs if complete(H)) == 1",
    "dist(G, 0, 3) == 3 and dist(G, i, i) == 0 and reaches(D, 0, 2) and not reaches(D, 2, 0)",
    "remove_edge(G, 2, 1) < G and remove_edge(G, 0, 3) == G == remove_edge(G, i, i)",
    "size(remove_edge(D, 1, 0)) == 2 and size(complement(D)) == 9 and size(isolate(D, 1)) == 0",
    "size(induced(G, {0, 1, 3})) == 1 and complement(complement(G)) == G",
    "det(M) == 2 and inv(M) @ M == eye == M**-2 @ M**2 and det(sqrt(2) * M) == 8",
    "inv(sqrt(2) * eye + M) @ (sqrt(2) * eye + M) == eye and diff(det(x * eye), x) == 4",
    "[[k - l for l in players] for k in players][3, 1] == 2",
    "[a for k in players][0, 2] == 0",
    "a >= 0 and not a > 0 and a <= ones and 2 > A(G) and zeros == 0 and a != 0 and a != 1",
    "symmetric(A(G)) and not symmetric(M) and stochastic(eye) and not stochastic(A(G))",
    "lambda_min(A(G)) == -lambda_max(A(G)) and lambda_max(A(G)) == (1 + sqrt(5)) / 2",
    "eig(L(G), 2) == 2 and eig(L(G), 3) == 2 - sqrt(2) and eig(eye, 3) == 1",
    "lambda_max(sqrt(2) * A(G) + eye) == 1 + sqrt(3 + sqrt(5))",
    "spectral_radius(M) == 2 and spectral_radius(A(D)) == 1 and spectral_radius(-L(G)) > 3",
    "iterate(spread, {0}, 2) == {0, 1, 2} and fixpoint(spread, {0}) == players",
    "iterate(halve, x, 3) == 1/8 and iterate(halve, x, 0) == x == iterate(flip, x, 10**30)",
    "iterate(complement, G, 2) == G and diff(iterate(square, x, 2), x) == 4",
    "chance(s, a) == 1/16 and nash(s) and correlated(p) and coarse_correlated(p)",
    "correlated(uniform) and p(ones) == 1/2 and s(i, 0) == 1/2",
    "stochastically_stable(ones) and not stochastically_stable(a)",
    "sum(price(q) for q in resources) == 7 and price(r) == 5 and len(resources) == 2",
    "diff(cube, x, x) == 6 == diff(diff(cube, x), x) and limit(diff(cube, x), x, 2) == 12",
    "ignore(len(resources)) == 0",
    "revenue(10 - x, x) == 10 - 2 * x and partial(x + 0, x) == x",
    "all(diff(k * x, x) == k for k in [x, 2]) and all(limit(k, x, inf) == k for k in [x])",
]
UNDEFINED = [
    *["inv(L(G)) >= 0", "eig(M, 1) > 0", "eig(eye, 0) > 0", "eig(eye, N + 1) > 0"],
    *["dist(D, 2, 0) > 0", "{N} == S", "{k + 3 for k in S} == S", "players | {N} == players"],
    *["iterate(halve, x, -1) > 0", "fixpoint(flip, x) > 0", "price(2) > 0", "s(i, 2) > 0"],
    *["p(a / 2) > 0", "correlated(heavy)", "x in [1, 1 / (x - 1)]", "partial(x, x) > 0"],
]


def game(actions, payoff="-(a[i] - 2)**2"):
    return gameproof.loads(
        f'actions = "{actions}"\n[variables]\na = "profile"\n[define]\n"U(i, a)" = "{payoff}"'
    )
