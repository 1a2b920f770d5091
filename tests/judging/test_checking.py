"""Claims from end to end, through the command line and the library."""

import pytest

import gameproof

GRAPH = {"G": "graph"}


def write(folder, *claims):
    tables = [
        f'[[claim]]\nid = "c{k}"\nsays = "{says}"\n' + (f'expect = "{expect}"\n' if expect else "")
        for k, (says, expect) in enumerate(claims)
    ]
    (folder / "a.claims.toml").write_text("\n".join(tables))
    return folder / "a.claims.toml"


@pytest.mark.parametrize(
    ("claims", "status"),
    [
        ([("N > 0", None)], 0),
        ([("N > 0", "checked"), ("N > 1", "refuted"), ("1/0 > 0", "unknown")], 0),
        ([("N > 0", "refuted")], 1),
        ([("1/0 > 0", "proved")], 1),
        ([("N > 1", None), ("1/0 > 0", None)], 1),
        ([("N > 0", None), ("1/0 > 0", None)], 3),
        ([("N > 1", None), ("N >", None)], 2),
        ([], 2),
    ],
)
def test_exit_status(claims, status, cli, tmp_path):
    assert cli("check", write(tmp_path, *claims)).status == status


def test_a_refutation_gives_the_witness_both_sides_and_the_correction(paper, cli):
    (claim,) = cli("check", paper, "--claim", "off-by-two", "--json").json["claims"]
    assert claim["witness"] == {"N": 2, "G": {"edges": [[0, 1]], "graph6": "A_"}}
    assert [side["value"] for side in claim["sides"]] == ["2", "1"]
    assert claim["repair"]["says"].endswith("== 2 * size(G)")
    assert claim["repair"]["verdict"] == "proved"


def test_obligations_and_scripts_go_into_their_folders(paper, cli, tmp_path):
    hostile = tmp_path / "a.claims.toml"
    hostile.write_text(paper.read_text().replace('id = "', 'id = "../'))
    ids = ["--claim", "../handshake", "--claim", "../off-by-two"]
    cli("check", hostile, *ids, "--smtlib", tmp_path / "out", "--scripts", tmp_path / "out")
    assert {path.suffix for path in (tmp_path / "out").iterdir()} == {".smt2", ".py"}
    assert {path.name for path in tmp_path.iterdir()} == {"a.claims.toml", "out"}


def test_no_output_replaces_a_claim_file(cli, tmp_path):
    path = write(tmp_path, ("N > 0", None))
    before = path.read_text()
    assert cli("check", path, "--html", path).status == 2
    assert path.read_text() == before


def test_a_files_text_cannot_steer_the_terminal(cli, tmp_path):
    path = write(tmp_path, ("N > 0", None))
    path.write_text(path.read_text() + 'note = "\\u001b[2J\\nc9: proved"')
    printed = cli("check", path).out
    assert "\x1b" not in printed
    assert "\nc9" not in printed


def test_unneeded_assumptions_are_named(paper):
    result = gameproof.check(gameproof.load(paper)["handshake"], unneeded=True)
    assert result.unneeded == ("connected(G)",)


def test_contradictory_assumptions_prove_nothing():
    result = gameproof.check("size(G) < 0", variables=GRAPH, given=["tree(G)", "size(G) == N"])
    assert result.verdict == "unknown"
    assert not result


def test_a_report_is_true_only_if_every_claim_is_supported(tmp_path):
    report = gameproof.check_file(write(tmp_path, ("N > 0", None), ("N > 1", "refuted")))
    assert (bool(report["c0"]), bool(report["c1"]), bool(report)) == (True, False, False)


def test_a_claim_that_cannot_finish_is_unknown():
    result = gameproof.check("sum(k**k % 7 for k in range(10**12)) < 0", timeout=1)
    assert result.verdict == "unknown"


@pytest.mark.parametrize("timeout", [0, -1, float("nan")])
def test_a_timeout_must_be_positive(timeout):
    with pytest.raises(gameproof.InputError, match="timeout"):
        gameproof.check("N > 0", timeout=timeout)


def test_listed_items_show_only_when_the_whole_file_is_checked(cli, tmp_path):
    path = write(tmp_path, ("N > 0", None), ("N > -1", None))
    path.write_text(path.read_text() + '[[listed]]\nid = "eq-2"\nkind = "definition"\n')
    assert "eq-2 (a definition)" in cli("check", path).out
    assert "eq-2" not in cli("check", path, "--claim", "c0").out


def test_a_witness_graph_keeps_its_isolated_players_in_networkx():
    result = gameproof.check("connected(G)", variables={"G": "digraph"}, given=["size(G) == 1"])
    graph = result.witness["G"].to_networkx()
    assert (graph.is_directed(), len(graph), graph.size()) == (True, 3, 1)


MOVING = gameproof.loads("""
[variables]
a = "profile"
x = "action"
t = "real"

[define]
"U(i, a)" = "a[i]"
"slope(y)" = "diff(y, a[0])"
""")


@pytest.mark.parametrize(
    "undefined",
    ["diff(mu(a, t), a[0])", "slope(mu(a, t))", "diff(mu(everyone(x), t), x)", "limit(0, t, 1/0)"],
)
def test_nothing_is_proved_of_a_derivative_or_limit_that_has_no_value(undefined):
    assert gameproof.check(MOVING.claim(f"{undefined} == 0")).verdict == "unknown"


def test_an_action_has_no_limit():
    with pytest.raises(gameproof.InputError, match="not an action"):
        MOVING.claim("limit(mu(everyone(x), t), x, inf) == 0")
