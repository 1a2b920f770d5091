"""Random expressions of the claim language."""

from gameproof import loads

HEAD = """
[indices]
resource = "resources"
[variables]
f = "function(player, real)"
S = "set"
B = "matrix"
r = "resource"
G = "graph"
D = "digraph"
a = "profile"
v = "vector"
i = "player"
j = "player"
x = "action"
t = "real"
n = "integer"
[define]
"U(G, i, a)" = "sum(a[i] * (a[j] - t) for j in nbrs(G, i))"
"spread(S)" = "S | {k for k in players if len(nbrs(G, k) & S) > t}"
"flip(S)" = "{k for k in players if len(nbrs(D, k) & S) == 0}"
"mix(v)" = "A(D) @ v / N"
"damp(t)" = "1 / (1 + t)"
"close(G)" = "complement(isolate(G, i))"
"""
FILES = [
    loads(f"actions = {actions}{HEAD}")
    for actions in ("[0, 1]", "[-1, 1]", "[0, 1, 3]", '"finite"')
]

# In a form, K and L are new players, P a new profile, X a new action and M a new integer.
# fmt: off
FORMS = {
    "number": (
        ["N", "t", "x", "n", "0", "1", "2", "1/2", "{player}", "a[{player}]", "{vector}[{player}]",
         "adj({graph}, {player}, {player})", "deg({graph}, {player})", "size({graph})"],
        ["({number} + {number})", "({number} - {number})", "({number} * {number})",
         "({number} / {number})", "({number})**2", "({number} % 2)", "abs({number})",
         "max({number}, {number})", "min({number}, {number})", "exp({number})", "log({number})",
         "sqrt({number})", "({number})**n", "2**({number})", "triangles(G)", "trace({matrix})",
         "({number} if {condition} else {number})", "({vector} @ {vector})", "sum({vector})",
         "{matrix}[{player}, {player}]", "sum({number} for K in players)", "var({vector})",
         "sum({number} for K in players if {condition})", "sum({number} for K in nbrs({graph}, i))",
         "sum({number} for K, L in edges({graph}))", "mean({number} for K in nbrs(G, j))",
         "max({number} for K in players if {condition})", "min({number} for X in actions)",
         "prod({number} for K in players)", "sum({number} for P in profiles)",
         "var({number} for P in profiles)", "max({number} for P in profiles)",
         "sum({number} for M in range(n))", "sum({number} for M in range(i, N))",
         "sum({number} for M in range(1, deg(G, i) + 1))", "sum({number} for X in actions)",
         "diff({number} * t, t)", "diff({number} * a[j], a[i])", "mu(G, a, 1/2)",
         "v[(i + 1) % N]", "v[i + 1]", "limit(mu(G, a, t), t, inf)", "len({set})",
         "dist({graph}, {player}, {player})", "det({matrix})", "sum({number} for K in {set})",
         "sum({number} for X in resources)", "(r + len(resources))", "iterate(damp, {number}, n)",
         "sum(len(C & {set}) for C in subsets({set}))", "max(size(F) for F in graphs if F <= G)",
         "limit({number} / (1 + t), t, inf)", "limit({number} * exp(-t), t, inf)",
         "limit((1 + {number} / t)**2 - 1, t, 1)", "limit(t * (exp(n / t) - 1), t, inf)"],
    ),
    "condition": (
        ["{player} < {player}", "{player} == {player}", "a[{player}] == x", "t > 0"],
        ["{number} <= {number}", "{number} < {number}", "{number} == {number}",
         "not ({condition})", "({condition} and {condition})", "({condition} or {condition})",
         "implies({condition}, {condition})", "all({condition} for K in players)",
         "any({condition} for K in nbrs({graph}, i))", "any({condition} for P in profiles)",
         "{vector} == {vector}", "connected({graph})", "regular({graph})", "bipartite({graph})",
         "tree(G)", "nash(G, {vector})", "({condition}) == ({condition})", "{player} in {set}",
         "{set} <= {set}", "{set} == {set}", "reaches({graph}, {player}, {player})", "star(G)",
         "complete({graph})", "{vector} >= 0", "symmetric({matrix})"],
    ),
    "vector": (
        ["a", "v", "ones", "unit({player})"],
        ["switch({vector}, {player}, {number})", "({matrix} @ {vector})", "({vector} @ {matrix})",
         "({vector} - {vector})", "[{number} for K in players]", "switch(a, {player}, x)",
         "indicator({set})", "iterate(mix, {vector}, n)"],
    ),
    "matrix": (
        ["A({graph})", "L({graph})", "eye", "B"],
        ["outer({vector}, {vector})", "diag({vector})", "({matrix} @ {matrix})",
         "transpose({matrix})", "({matrix}**2)", "inv({matrix})", "({matrix}**n)",
         "[[{number} for K in players] for row in players]"],
    ),
    "graph": (
        ["G", "G", "D"],
        ["G", "add_edge({graph}, {player}, {player})", "remove_edge({graph}, {player}, {player})",
         "induced({graph}, {set})", "complement({graph})", "iterate(close, {graph}, n)"],
    ),
    "set": (
        ["S", "nbrs(G, i)", "support(v)"],
        ["({set} | {set})", "({set} - {set})", "fixpoint(spread, {set})", "fixpoint(flip, {set})",
         "iterate(flip, {set}, n)", "support({vector})"],
    ),
    "player": (["i", "j", "0"], ["i", "j"]),
}
# fmt: on
_USES = {
    "K": {"player": ["@", "@"], "number": ["a[@]", "v[@]", "a[@]", "deg(G, @)"]},
    "P": {"vector": ["@", "@", "@"], "number": ["@[i]", "sum(@)", "(@ \0 A(G) \0 @)"] * 2},
    "X": {"number": ["@"] * 4},
}
_USES |= {"L": _USES["K"], "M": _USES["X"]}


def expression(rng, sort, depth, bound=()):
    leaves, nodes = FORMS[sort]
    local = [
        use.replace("@", name).replace("\0", "@")
        for name in bound
        for use in _USES[name[0]].get(sort, [])
    ]
    form = rng.choice(nodes if depth > 0 and rng.random() < 0.85 else leaves + local)
    for letter in _USES:
        if f" {letter} in " in form or f" {letter}, " in form:
            bound = (*bound, name := f"{letter}{len(bound)}")
            form = form.replace(f" {letter} in ", f" {name} in ").replace(
                f" {letter}, ", f" {name}, "
            )
    head, *slots = form.split("{")
    for slot in slots:
        inner, tail = slot.split("}")
        in_range = head.endswith(("nbrs(", "edges("))
        head += (
            expression(rng, inner, 0 if in_range else depth - 1, () if in_range else bound) + tail
        )
    return head
