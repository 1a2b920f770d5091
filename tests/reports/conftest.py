import json
from fractions import Fraction

import pytest

import gameproof
from gameproof.charts import Chart, Curve
from gameproof.symbolic.exact.values import FunctionTable, Graph
from gameproof.verify.findings import Correction, Step
from gameproof.verify.results import Experiment, Repair, Report, Result, Side

HOSTILE = (
    "<script>alert(1)</script> <img src=x onerror=alert(1)> [a](http://x.invalid) `c` **b** | "
    "\\input{secret} \\end{document} ^^5c $5 & 100% #1 ~ _ θ ≤ é 網 \x1b[31m\n# two"
)

FILE = """
title = {text}
given = ["N >= 2"]
[variables]
G = "graph"
D = "digraph"
a = "profile"
i = "player"
theta = "real"
cost = "function(player)"
[define]
"U(G, i, a)" = "sum(a[i] * (a[j] - theta/N) for j in nbrs(G, i))"
"best()" = "ones if theta < N/2 else zeros"
[[claim]]
id = "handshake"
says = "sum(deg(G, i) for i in players) == size(G)"
[[claim]]
id = "handshake-corrected"
corrects = "handshake"
says = "sum(deg(G, i) for i in players) == 2 * size(G)"
[[claim]]
id = {text}
note = {text}
says = "U(G, i, a) + cost(i) > a @ A(D) @ a # </code><script>alert(1)</script> `` \\\\input{{x}}"
[[claim]]
id = "odd"
says = "1 / theta > 0 or graph6('C`') == G"
[[listed]]
id = "eq-1"
kind = "definition"
note = {text}
"""


@pytest.fixture(scope="session")
def report():
    """One of each thing that a report can hold, with hostile text wherever a user's can stand."""
    file = gameproof.loads(FILE.format(text=json.dumps(HOSTILE, ensure_ascii=False)))
    false, true, hostile, odd = file.claims
    proved = Result(true, "proved", "every graph", (Step("normal-form", "Both sides agree."),))
    witness = {
        "N": 4,
        "G": Graph(4, frozenset({(0, 1), (1, 2), (2, 3)})),
        "D": Graph(4, frozenset({(0, 1), (1, 0), (1, 2)}), directed=True),
        "a": (1, 1, 0, 0),
        "i": 2,
        "theta": Fraction(13, 4),
        "cost": FunctionTable((((2,), -1),), 0),
    }
    chart = Chart(
        HOSTILE.replace("網", "").replace("\x1b", ""), "x", "y", (Curve("c", (0, 1), (0, 1)),)
    )
    results = (
        Result(
            false,
            "refuted",
            "the smallest case",
            witness={"N": 2, "G": Graph(2, frozenset({(0, 1)}))},
            sides=(Side("sum(deg(G, i) for i in players)", "2"), Side("size(G)", "1")),
            repair=Repair(Correction(true.says, residual="size(G)"), proved),
        ),
        proved,
        Result(hostile, "refuted", HOSTILE, witness=witness, sides=(Side(HOSTILE, "≈ 0.25"),)),
        Result(odd, "unknown", "undefined", undefined_at={"N": 4, "theta": 0, "G": witness["G"]}),
        Result(
            Experiment("figure", HOSTILE, HOSTILE, (HOSTILE,)), "reproduced", "", charts=(chart,)
        ),
    )
    return Report(results, (file,))


@pytest.fixture
def hostile():
    return HOSTILE
