"""`using` and `proof`: only what is proved serves as a lemma, and the first false line is named."""

import json

import pytest

import gameproof

PAPER = """
[variables]
G = "graph"
x = "real"

[[claim]]
id = "false-lemma"
says = "(2**N + 1) % 7 != 0 and N < 3"

[[claim]]
id = "only-searched"
says = "(2**N + 1) % 7 != 0"

[[claim]]
id = "rests-on-nothing"
using = ["false-lemma", "only-searched"]
says = "(2**N + 1) % 7 != 0 or N == 1"

[[claim]]
id = "true-with-a-false-step"
says = "2 * size(G) <= N**2"
proof = [
    "2 * size(G) == sum(deg(G, i) for i in players)",
    "all(deg(G, i) <= N - 2 or N == 1 for i in players)",
    "all(deg(G, i) <= N for i in players)",
]

[[claim]]
id = "false-with-true-steps"
given = ["x > 0"]
says = "x**2 >= x"
proof = ["x**2 > 0"]
"""


@pytest.fixture(scope="module")
def report():
    return gameproof.check_file(gameproof.loads(PAPER))


def test_a_lemma_that_is_not_proved_proves_nothing(report):
    result = report["rests-on-nothing"]
    assert result.verdict == "checked"
    assert "not only-searched, which is checked" in " ".join(str(result).split())


def test_a_false_line_does_not_make_its_claim_false(report):
    record = report["true-with-a-false-step"].to_dict()
    assert (record["verdict"], record["failing_line"]) == ("proved", 2)
    assert [line["verdict"] for line in record["lines"]] == ["proved", "refuted", "proved"]
    assert record["lines"][1]["witness"]["N"] == 2
    assert "line 2 is the first to fail" in str(report["true-with-a-false-step"])


def test_true_lines_do_not_make_their_claim_true(report):
    result = report["false-with-true-steps"]
    assert (result.verdict, result.failing_line) == ("refuted", None)


def test_one_claim_replays_with_the_lemmas_that_it_names(report, tmp_path):
    report["rests-on-nothing"].save(tmp_path / "one.json")
    assert len(json.loads((tmp_path / "one.json").read_text())["lemmas"]) == 2
    assert gameproof.replay(tmp_path / "one.json")
