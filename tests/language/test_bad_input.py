"""Bad claim files get a message with the place and a way out, and never a traceback."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gameproof

HEAD = """
[variables]
G = "graph"
D = "digraph"
a = "profile"
theta = "real"
cost = "function(player)"
[define]
"Phi(G, a)" = "a @ A(G) @ a"
"""


def claim_file(says, head=HEAD):
    return f"{head}\n[[claim]]\nid = \"lemma\"\nsays = '''{says}'''\n"


def message(text, kind=gameproof.InputError):
    with pytest.raises(kind) as caught:
        gameproof.loads(text, name="paper.claims.toml")
    return str(caught.value)


@pytest.mark.parametrize(
    ("says", "column", "advice"),
    [
        ("theta = 1", 7, "Write `==`"),
        ("1 < thetaa", 5, "Did you mean `theta`?"),
        ("1 ≤ 2 ≤ zzz", 9, "Declare it under [variables]"),
        ("limit(theta, theta, not inf) > 0", 25, "`inf` is no number"),
        ("ones_k > 0", 1, "write `ones[k]`"),
        ("factorial(N) > 0", 1, "prod(k for k"),
        ("2theta > 0", 1, "2 * x"),
        ("theta(1 + 2) > 0", 1, "theta * (...)"),
        ("Phi(G) > 0", 1, "Write `Phi(G, a)`"),
        ("deg(G) > 0", 1, "Write `deg(G, i)`"),
        ("theta + 1", 1, "needs a condition"),
        ("a + 1 > 0", 1, "everyone(x)"),
        ("a * a == a", 1, "Write `@`"),
        ("1 + connected(G) > 0", 1, "(1 if ... else 0)"),
        ("cost[0] > 0", 1, "cost(...)"),
        ("theta > 0 -> theta > -1", 11, "implies(p, q)"),
        ("|theta| >= 0", 1, "abs(x)"),
        ("sum(x for x in reals) > 0", 16, "infinite"),
        ("sum(1 for e in edges(G)) > 0", 11, "for i, j in edges(G)"),
        ("sum(1 for j in G) > 0", 16, "not a range"),
        ("len(a) > 0", 1, "sum(1 for ...)"),
        ("nash(G, a)", 1, "[define]"),
        ("tree(D)", 1, "several meanings"),
        ('connected(graph6("Chh"))', 11, "graph6"),
        ("(theta > 0", 1, "never closed"),
        ('__import__("os").system("true") == 0', 1, "not part of the claim language"),
    ],
)
def test_a_bad_expression_is_placed_and_explained(says, column, advice):
    text = message(claim_file(says))
    assert text.startswith(f"paper.claims.toml, line 13, claim `lemma`, `says`, column {column}:")
    assert advice in text


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("title = oops", "line 1"),
        ('[define]\nU(i, a) = "1"', "Quote a name"),
        ('titel = "x"', "Did you mean `title`?"),
        ('[[claim]]\nid = "x"\nsay = "True"', "claim `x`: unknown key `say`. Did you mean `says`?"),
        ('[[claim]]\nsays = "True"', "claim number 1: `id` is missing"),
        ('[claim]\nid = "x"', "[[claim]]"),
        (claim_file("True") + 'expect = "proven"', "Did you mean `proved`?"),
        (claim_file("True") + 'corrects = "nothing"', "names no other claim"),
        (claim_file("True") + claim_file("True", ""), "duplicate id"),
        ('[variables]\nG = "grahp"', "Did you mean `graph`?"),
        ('[variables]\nN = "integer"', "number of players"),
        ('[variables]\n"ϕ" = "real"\n"φ" = "real"', "declared twice"),
        ('[variables]\nx = "real"\ngiven = ["x > 0"]', "Move it above"),
        ('[define]\n"f(x)" = "g(x)"\n"g(x)" = "f(x)"', "circular definition: "),
        ('[define]\n"f(x)" = "x + y"', "definition `f(x)`, column 5: unknown name `y`"),
        ("actions = [0, 0.0]", "listed twice"),
        ("actions = [0, inf]", "not a number"),
        ("actions = []", "list of numbers"),
        ('given = ["N >"]', "`given`, column 4"),
        ("format = 2", "Upgrade"),
        (claim_file('graph6("Ch") == graph6("A_")'), "2 and 4 players"),
        (claim_file("Phi(a, G) > 0"), "in the definition `Phi(G, a)`, column 5"),
    ],
)
def test_a_bad_file_names_the_cause(text, advice):
    assert advice in message(text)


DOUBLING = '[define]\n"f0(x)" = "x + x"\n' + "".join(
    f'"f{k + 1}(x)" = "f{k}(x) + f{k}(x)"\n' for k in range(40)
)


@pytest.mark.parametrize(
    "text",
    [
        claim_file("9**9**9**9 > 0"),
        claim_file("1e999999999 > 0"),
        claim_file("-" * 5000 + "1 > 0"),
        claim_file("1 + " * 9000 + "1 > 0"),
        claim_file("f40(1) > 0", DOUBLING),
        claim_file("f40(N) > 0", DOUBLING),
        claim_file("f(f, 1) > 0", '[define]\n"f(g, x)" = "g(g, x)"'),
        *(claim_file(f"diff(a[0]{', a[0]' * order}) == 0") for order in (60, 2000)),
        "actions = " + "[" * 5000,
        "actions = [1e99999999]",
        ".".join("a" * 5000) + " = 1",
    ],
    ids=range(12),
)
def test_what_explodes_is_refused(text):
    assert "paper.claims.toml" in message(text, gameproof.TooLargeError)


def test_a_file_from_windows_reads_like_a_clean_one(tmp_path):
    text = claim_file("theta\n  >= 0  # a remark")
    (tmp_path / "saved").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    saved, clean = gameproof.load(tmp_path / "saved"), gameproof.loads(text)
    assert saved["lemma"].statement == clean["lemma"].statement
    (tmp_path / "saved").write_bytes(text.encode("utf-16"))
    assert gameproof.load(tmp_path / "saved")["lemma"].statement == clean["lemma"].statement


WORDS = (
    "G D a theta cost Phi N i j sum all max var diff limit inf nash A deg switch edges nbrs range "
    "players reals ones graph6 for in if else and not lambda ( ) ( ) [ ] , , + - * / ** @ % == < "
    '0 1 0.5 1e5 "Ch" ² ≤ ^ = : . # \\ \0'
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=14).map(" ".join) | st.text())
def test_any_text_is_a_condition_or_bad_input(says):
    with contextlib.suppress(gameproof.InputError):
        assert gameproof.loads(HEAD).claim(says).statement.says.sort == "condition"
