"""Random conditions that use every operation of the language, and points to read them at."""

import itertools
import random
import time
from fractions import Fraction
from unittest import mock

import gameproof
from gameproof.symbolic.exact.values import Graph
from gameproof.verify.search.hunt import rounds
from gameproof.verify.search.smallest import search

DECLARATIONS = """
[variables]
G = "graph"
H = "graph"
D = "digraph"
a = "profile"
b = "profile"
i = "player"
j = "player"
c = "action"
x = "real"
y = "real"
z = "real"
n = "integer"
v = "vector"
w = "vector"
f = "function(real)"
cost = "function(player)"
W = "function(profile)"
theta = "real"
beta = "real"
S = "set"
T = "set"
M = "matrix"

[define]
"U(G, i, a)" = "sum(a[i] * (a[j] - theta/N) for j in nbrs(G, i))"
"Phi(G, a)" = "a @ A(G) @ a / 2 - theta/N * a @ A(G) @ ones"
"spread(S)" = "S | {k for k in players if 2 * len(nbrs(G, k) & S) >= deg(G, k) > 0}"
"flip(S)" = "{k for k in players if len(nbrs(G, k) & S) == 0}"
"halve(x)" = "x / 2 if x % 2 == 0 else 1 / (x - 1)"
"""
FILES = {
    actions: gameproof.loads(f"actions = {actions}\n{DECLARATIONS}")
    for actions in ("[0, 1]", "[-1, 0.5, 2]", '"real"')
}

OPEN_SIZES = gameproof.loads("""
actions = "finite"
[indices]
resource = "resources"
[variables]
a = "profile"
r = "resource"
u = "function(player, profile)"
slope = "function(resource)"
p = "distribution"
s = "mixed"
[define]
"U(i, a)" = "u(i, a)"
""")

# A capital in braces is a part to fill in: Scalar, Condition, Vector, Matrix, Graph, Player or
# Team, which is a set. `«` and `»` stand for the braces of a set.
# Within brackets, `{k}` and `{l}` are new players and `{p}`, `{q}` and `{t}` other new variables.
_LEAVES = {
    "S": ["0", "1", "2", "(-1)", "(1/3)", "N", "size({G})", "deg({G}, {P})", "{V}[{P}]", "c"],
    "C": ["connected({G})", "regular({G})", "bipartite({G})", "tree(G)", "{P} == {P}"],
    "V": ["a", "a", "b", "ones", "unit({P})"],
    "M": ["A({G})", "L({G})", "eye"],
    "G": ["G", "G", "G", "H", "D"],
    "P": ["i", "i", "j"],
    "T": ["S", "T", "players", "nbrs({G}, {P})", "«{P}»"],
}
_RULES = {
    "S": [
        *(f"({{S}} {sign} {{S}})" for sign in "++--**/%"),
        *("abs({S})", "max({S}, {S})", "min({S}, {S}, {S})", "{S}**2", "{S}**(-1)", "(-{S})"),
        *("({S} if {C} else {S})", "({V} @ {V})", "trace({M})", "{M}[{P}, {P}]", "triangles(G)"),
        *("adj({G}, {P}, {P})", "sum({M})", "({S} * 1e20)", "({S} / 1e20)", "2**deg(G, {P})"),
        *(f"{name}([{{S}}] for {{k}} in players)" for name in ("sum", "prod", "max", "var")),
        *(f"{name}([{{S}}] for {{k}} in nbrs({{G}}, {{P}}))" for name in ("sum", "min", "mean")),
        "sum([{S}] for {k} in players if [{C}])",
        "max([{S}] for {k} in players if [{C}])",
        "prod([{S}] for {k} in players if [{C}])",
        "sum([{S}] for {k}, {l} in edges({G}))",
        "sum(a[{k}] * a[{l}] for {k}, {l} in edges({G}))",
        "mean([{S}] for {q} in range(deg(G, {P}), 3))",
        "sum([{S}] for {q} in range(2, -deg(G, {P}), -2))",
    ],
    "C": [
        *(f"{{S}} {sign} {{S}}" for sign in ("<", "<=", "==", "!=", ">", ">=")),
        *("({C} and {C})", "({C} or {C})", "(not {C})", "implies({C}, {C})", "({C}) == ({C})"),
        *("({C} if {C} else {C})", "{V} == {V}", "{M} != {M}", "G == H", "{P} < {P}"),
        *(f"{name}([{{C}}] for {{k}} in players)" for name in ("all", "any")),
        "all([{C}] for {k} in nbrs({G}, {P}) if [{C}])",
        "any([{C}] for {k}, {l} in edges({G}))",
    ],
    "V": [
        *("switch({V}, {P}, {S})", "everyone({S})", "({V} + {V})", "({S} * {V})", "({V} / {S})"),
        *("({M} @ {V})", "({V} @ {M})", "<[{S}] for {k} in players>", "({V} if {C} else {V})"),
        "sum([{V}] for {k} in nbrs({G}, {P}))",
    ],
    "M": [
        *("({M} @ {M})", "({M} - {M})", "diag({V})", "outer({V}, {V})", "transpose({M})"),
        *("({M}**2)", "({M}**(deg(G, {P}) - 1))", "({S} * {M})"),
    ],
    "G": ["add_edge({G}, {P}, {P})", "(G if {C} else H)"],
    "T": [
        *("({T} | {T})", "({T} & {T})", "({T} - {T})", "support({V})", "({T} if {C} else {T})"),
        *(
            "«{k} for {k} in {T} if [{C}]»",
            "fixpoint(spread, {T})",
            "iterate(flip, {T}, deg(G, i))",
        ),
    ],
    "P": ["0", "(N - 1)", "({P} + 1)", "(i if {C} else j)"],
}
FINITE_ACTIONS = {"S": ["sum([{S}] for {p} in profiles)", "max([{S}] for {q} in actions)"]}
PARAMETERS = {
    "S": [*"xxxyyn", "v[{P}]", "f({S})", "cost({P})", "W({V})", "diff(x**3 / {S}, x)"],
    "V": ["v"],
}
STRUCTURES = {
    "S": [
        *("len({T})", "dist({G}, {P}, {P})", "det({M})", "sum([{S}] for {k} in {T})"),
        *("iterate(halve, {S}, deg(G, {P}) - 1)", "max(len({t}) * a[i] for {t} in subsets({T}))"),
        "sum(size({t}) for {t} in graphs if {t} <= G)",
    ],
    "C": [
        *("{P} in {T}", "{T} <= {T}", "{T} == {T}", "reaches({G}, {P}, {P})", "{M} >= {S}"),
        *("{V} < {V}", "star(G)", "complete({G})", "G <= H", "symmetric({M})"),
    ],
    "V": ["indicator({T})"],
    "M": ["inv({M})", "inv(eye - {M} / 3)", "<[([{S}]) for {k} in players] for {l} in players>"],
    "G": [
        "remove_edge({G}, {P}, {P})",
        "isolate({G}, {P})",
        "induced({G}, {T})",
        "complement({G})",
    ],
}
SPECTRA = {
    "S": [
        *("lambda_max({M})", "lambda_min(A(G) + diag({V}))", "eig(L(G), deg(G, {P}))"),
        *("spectral_radius(A({G}))", "spectral_radius({M})", "len(fixpoint(flip, {T}))"),
    ],
    "M": ["M", "(M + transpose(M))", "(exp(1) * {M})"],
}
ROOTS = {"S": ["sqrt({S})", "{S}**(3/2)", "{S}**(-1/3)"]}
ANALYSIS = {
    "S": [
        *("exp({S})", "log({S})", "{S}**{S}", "mu({G}, a, {S})", "mu(G, {V}, 1)"),
        *("diff(exp(x * {S}) * sqrt(x), x)", "diff(a @ {M} @ a, a[i], a[j])"),
        *("diff(mu(G, a, x), x)", "limit(mu(G, a, x), x, inf)"),
    ],
    "C": ["nash({G}, {V})", "any([{S}] < 1 for {t} in reals)", "all([{C}] for {t} in integers)"],
}


def condition(seed, *extras, depth=3):
    choose, serials = random.Random(seed), itertools.count()

    def part(kind, depth, bound):
        rules = [*_RULES[kind], *(rule for extra in extras for rule in extra.get(kind, []) * 2)]
        own = [name for name, sort in bound.items() if sort == kind]
        rare = kind in "GP" and choose.random() < 0.9
        if depth <= 0 or rare or (kind != "C" and choose.random() < 0.25):
            plain = [r for extra in extras for r in extra.get(kind, []) if "{" not in r]
            rules = _LEAVES[kind] + plain + own * 4
        rule = choose.choice(rules)
        inside = dict(bound)
        for letter, sort in zip("klpqt", "PPVSS", strict=True):
            if f"{{{letter}}}" in rule:
                inside[name := f"{letter}{next(serials)}"] = sort
                rule = rule.replace(f"{{{letter}}}", name)
        if rule.startswith("<"):
            rule = f"[{rule[1:-1]}]"
        while (start := rule.find("{")) >= 0:
            sort, end = rule[start + 1], start + 3
            bracketed = rule[start - 1 : start] == "[" and sort != "P"
            text = part(sort, depth - 1, inside if bracketed else bound)
            rule = rule[: start - bracketed] + text + rule[end + bracketed :]
        return f"({rule})" if kind == "C" else rule

    return part("C", depth, {}).replace("«", "{").replace("»", "}")


def graphs(players, directed):
    kind = itertools.permutations if directed else itertools.combinations
    pairs = list(kind(range(players), 2))
    for chosen in itertools.product((0, 1), repeat=len(pairs)):
        yield Graph(players, frozenset(itertools.compress(pairs, chosen)), directed)


def every_point(statement, players):
    """All labelled cases of a claim without parameters."""
    actions = [Fraction(action) for action in statement.actions]
    ranges = {
        "graph": lambda: graphs(players, False),
        "digraph": lambda: graphs(players, True),
        "profile": lambda: itertools.product(actions, repeat=players),
        "player": lambda: range(players),
        "action": lambda: actions,
        "set": lambda: (
            frozenset(itertools.compress(range(players), chosen))
            for chosen in itertools.product((0, 1), repeat=players)
        ),
    }
    columns = [ranges[variable.domain]() for variable in statement.variables.values()]
    for values in itertools.product(*columns):
        yield {"N": players, **dict(zip(statement.variables, values, strict=True))}


def statement_of(says, given=(), actions="[0, 1]"):
    return FILES[actions].claim(says, given).statement


def searched(says, given=(), *, actions="[0, 1]", quick=False, **options):
    statement = statement_of(says, given, actions)
    with mock.patch.object(rounds, "first_round", lambda *_: ()):  # The hunt has its own tests.
        *_, last = search(statement, time.monotonic() + 600, quick=quick, **options)
    return last
