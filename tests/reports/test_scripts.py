"""A witness script must agree with the plain evaluator, on counterexamples and on other points."""

import json
import subprocess
import sys
from fractions import Fraction as F

import pytest
from language import words

import gameproof
from gameproof import InputError, witness_script
from gameproof.symbolic.exact.evaluator import outcome
from gameproof.symbolic.exact.values import Algebraic, FunctionTable, Graph
from gameproof.verify.results import Result

NAMES = """
[variables]
G = "graph"
D = "digraph"
a = "profile"
v = "vector"
i = "player"
k = "integer"
t = "real"
r = "real"
lambda = "real"
W = "function(profile)"
f = "function(graph, real)"
Q = "real"
print = "real"
[define]
"U(G, i, a)" = "sum(a[i] * (a[j] - t/N) for j in nbrs(G, i))"
"twice(g, x)" = "g(g(x))"
"square(x)" = "x * x"
"unused(g)" = "1"
"evil(x)" = "x.__class__.__base__.__subclasses__()"
"size_of" = "t * t * size(G)"
"""
PAW = Graph(4, frozenset({(0, 1), (0, 2), (1, 2), (2, 3)}))
POINT = {
    "N": 4,
    "G": PAW,
    "D": Graph(4, frozenset({(0, 1), (1, 0), (2, 1), (3, 2)}), directed=True),
    "a": (1, 0, 1, 1),
    "v": (F(1, 2), -2, 0, 3),
    "i": 2,
    "k": -3,
    "t": F(3, 2),
    "r": Algebraic((1, 0, -2), F(1), F(2)),
    "lambda": F(1, 3),
    "W": FunctionTable(((((1, 0, F(1, 2), 1),), 7),), -1),
    "f": FunctionTable((((PAW, F(3, 2)), 5),), 0),
    "Q": 2,
    "print": 3,
}
CONDITIONS = [
    "0.1 + 0.2 == 0.3 and 1/3 + deg(G, i) / size(G) == 13/12",
    "k % 2 + k // 2 + 2**k + 0**0 + t % -1 == -3/8",
    "1 + 1e-40 > 1 > lambda >= 1/3 != Q * print",
    "a @ A(G) @ a / 2 == 2 and L(G) @ ones == zeros and trace(A(G)**3) == 6 * triangles(G)",
    "transpose(A(D)) @ v == v @ A(D) and outer(a, v)[2, 3] == 3",
    "(2 * eye - diag(v))[1, 1] == 4 and mean(b for b in profiles) == ones/2",
    "t * a @ A(G) @ a / 2 == 3 and a * t - a / 2 == a",
    "sum(A(D)) + sum(v) + mean(A(G)) + max(v) + min(v) + prod(a) + var(a) == 115/16",
    "sum(unit(j) * deg(D, j) for j in players) == [1, 1, 1, 1]",
    "sum(unit(j) for j in nbrs(G, i) if j > 9) == zeros",
    "connected(D) and bipartite(D) and regular(D) and not (tree(G) or bipartite(G) or regular(G))",
    "add_edge(G, 0, 3) != G and add_edge(G, 1, 0) == G and size(graph6('Ch')) == 3",
    "sum(weight(G, p, q) * q for p, q in edges(G)) + sum(q for p, q in edges(D)) == 12",
    "W(switch(a, i, 1/2)) + W(everyone(t)) + f(G, t) + f(G, 1) == 11",
    "twice(square, k) + unused(evil) == 82",
    "sum(i for j in range(2) for i in range(i, 0, -1)) == 6",
    "sum(j for j in [1, 2] for j in [j, 5]) == 13 and any([k < 0, 1/0 > 0])",
    "i in nbrs(G, 3) and t not in [1, 2] and a in profiles and max(1, t, k) == abs(-t)",
    "implies(k > 0, 1/0 > 0) and (1 if k < 0 else 1/0) == sum([1, 2, -2])",
    "nash(G, ones) and not nash(G, a) == (t > 0)",
    "1 / (k + 3) > 0",
    "unused(exp(t)) + 1 == 2",
    "a[k] == 0",
    "max(j for j in range(k)) > 0",
    "r**2 == 2 and sqrt(8) > 2 * r - 1e-60 and 4**t == 8 and r // 1 == 1",
    "exp(t) * exp(-t) == 1 and log(6) == log(2) + log(3) and exp(1e-50) > 1",
    "log(k) > 0",
    "sqrt(k) > 0",
    "diff(U(G, i, a), a[i], a[0]) == 1 and diff(size_of, t, t) == 8",
    "all(diff(x**3, x) == 3 * x * x for x in [1, t])",
    "limit(1 / (1 + exp(-t)), t, inf) == 1 and limit((t**2 - 1) / (t - 1), t, 1) == 2",
    "mu(G, ones, t) == exp(t) * mu(G, zeros, t)",
    "mu(G, ones, 1) > mu(G, zeros, 1) and mu(G, a, 0) == 1/16",
    "limit(mu(G, ones, lambda), lambda, inf) == 1",
    "all(x * x - 2 * t * x + 3 > 0 for x in reals)",
    "any(x * x == 2 and x < 0 for x in reals) and not any(x * x == 2 for x in integers)",
    "all(abs(x - 1000) + max(x, 0) >= 1000 for x in reals)",
    "all(log(x * j) < 1 for j in [1, 2] for x in reals if x < 5 for m in players)",
    "any(50 < x * x < 51 for x in reals) and t not in integers",
]


def run(script, capsys):
    """The script's exit status, and what it printed."""
    names = {"__name__": "__main__"}
    try:
        exec(script, names)
    except SystemExit as stop:
        return stop.code, capsys.readouterr().out
    return 0, capsys.readouterr().out


def refutation(says, point=POINT, names=NAMES, **options):
    claim = gameproof.loads(names).claim(says, **options)
    witness = {name: point[name] for name in ("N", *claim.statement.variables)}
    return Result(claim, "refuted", "", witness=witness)


@pytest.mark.parametrize("form", ["{}", "not ({})", "exp(t) > 0 and not ({})"])
@pytest.mark.parametrize("condition", CONDITIONS)
def test_the_script_agrees_with_the_evaluator(condition, form, capsys):
    result = refutation(form.format(condition))
    truth = outcome(result.claim.statement, result.witness)
    status, _ = run(witness_script(result), capsys)
    expected = {"fails": "0", "holds": "Not a counterexample", "undefined": "Not a confirmed"}
    assert str(status).startswith(expected[truth])


@pytest.mark.parametrize("condition", [*words.HOLDING, *words.UNDEFINED])
def test_the_script_knows_sets_matrices_paths_and_probabilities(condition, capsys):
    claim = words.FILE.claim(f"not ({condition})")
    status, _ = run(witness_script(Result(claim, "refuted", "", witness=words.POINT)), capsys)
    assert status == 0 if condition in words.HOLDING else status.startswith("Not a confirmed")


@pytest.mark.parametrize(
    ("actions", "payoff", "best"),
    [
        ("[0, 1]", "a[i]", 1),
        ("[0, inf)", "log(1 + a[i]) - a[i] / 4", 3),
        ("[0, inf)", "sqrt(a[i]) - a[i] / 4", 4),
        ("finite", "-abs(a[i] - 2)", 2),
    ],
)
def test_intervals_and_any_number_of_actions(actions, payoff, best, capsys):
    claim = words.game(actions, payoff).claim("not nash(a)")
    for action in (best, best - 1, -1):
        point = {"N": 1, "actions": 3, "a": (action,)}
        status, _ = run(witness_script(Result(claim, "refuted", "", witness=point)), capsys)
        assert (status == 0) == (action == best) == (outcome(claim.statement, point) == "fails")


def test_a_chain_without_a_potential_is_solved(capsys):
    point = {**POINT, "N": 3, "D": Graph(3, frozenset({(0, 1), (1, 2)}), directed=True)}
    for says in ("mu(D, ones, 1) < 1/5", "mu(D, ones, 1) > 1/5", "mu(D, ones, 0) != 1/8"):
        result = refutation(says, point)
        fails = outcome(result.claim.statement, result.witness) == "fails"
        assert (run(witness_script(result), capsys)[0] == 0) == fails


def test_real_actions(capsys):
    names = (
        'actions = "real"\n[variables]\na = "profile"\n[define]\n"U(i, a)" = "a[i] * (1 - sum(a))"'
    )
    for quantity, status in (
        (F(1, 2), 0),
        (F(1, 3), "Not a counterexample: the claim holds here."),
    ):
        result = refutation("nash(a)", {"N": 2, "a": (quantity, quantity)}, names)
        assert run(witness_script(result), capsys)[0] == status


def test_a_rational_witness_needs_only_the_standard_library(tmp_path):
    script = witness_script(refutation("U(G, i, a) > 1", given=["t > 0"]))
    for text, status, said in (
        (script, 0, "U(G, i, a) = 7/8"),
        (script.replace("t = Q(3, 2)", "t = 1"), 1, "the claim holds"),
        (script.replace("t = Q(3, 2)", "t = -1"), 1, "t > 0 is not met"),
        (script.replace("Array([1, 0,", "Array([0.5, 0,"), 1, "not a profile"),
    ):
        (tmp_path / "witness.py").write_text(text, "utf-8")
        done = subprocess.run(
            [sys.executable, "-I", "-S", tmp_path / "witness.py"], capture_output=True, text=True
        )
        assert done.returncode == status
        assert said in done.stdout + done.stderr


def test_a_strangers_file_cannot_put_code_in_a_script(capsys):
    attack = "\"\"\"''')\nraise SystemExit(99) #\r\\"
    names = f"""title = {json.dumps(attack)}
        [variables]
        __builtins__ = "real"
        sys = "real"
        my_sys = "real"
        [define]
        "exec(require)" = "require + 1 # ')); raise SystemExit(99)"
    """
    point = {"N": 1, "__builtins__": 1, "sys": 2, "my_sys": 3}
    says = "exec(__builtins__) + sys # '); raise SystemExit(99)\n != my_sys + 1"
    status, printed = run(witness_script(refutation(says, point, names, id=attack)), capsys)
    assert status == 0
    assert "my_sys + 1 = 4" in printed


def test_only_a_refutation_has_a_script(report):
    with pytest.raises(InputError, match="has no witness"):
        witness_script(report["handshake-corrected"])
