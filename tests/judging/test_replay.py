"""A genuine report replays, and any change to what it says is caught."""

import json
from pathlib import Path

import pytest

import gameproof
from gameproof.verify.reports.json_report import FORMAT


@pytest.fixture(scope="module")
def genuine(paper):
    gameproof.check_file(paper, unneeded=True).save(paper.with_name("report.json"))
    return paper.with_name("report.json")


def test_a_genuine_report_replays(genuine, cli):
    run = cli("replay", genuine, "--json")
    reported = json.loads(genuine.read_text())["claims"]
    assert run.status == 0
    assert [claim["verdict"] for claim in run.json["claims"]] == [c["verdict"] for c in reported]


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_report_of_every_format_still_replays(number):
    outcome = gameproof.replay(Path(__file__).parent / "stored" / f"report-format-{number}.json")
    assert outcome
    assert {"proved", "refuted", "unknown"} <= {claim.verdict for claim in outcome}


def obligation(claim):
    return next(each for step in claim["steps"] for each in step["obligations"])


def as_statement(says):
    return lambda claim: claim.update(kind="statement", says=says)


@pytest.mark.parametrize(
    ("claim_id", "tamper"),
    [
        ("off-by-two", lambda claim: claim["witness"].update(G={"edges": [], "graph6": "A?"})),
        ("off-by-two", lambda claim: claim["witness"]["G"].update(graph6="A?")),
        ("off-by-two", lambda claim: claim["witness"].update(N=1)),
        ("off-by-two", lambda claim: claim["witness"].update(G=None)),
        ("off-by-two", lambda claim: claim["sides"][0].update(value="7")),
        ("off-by-two", lambda claim: claim["repair"].update(says="size(G) == 3")),
        ("off-by-two", lambda claim: claim["repair"].update(residual="7")),
        ("off-by-two", lambda claim: claim["repair"].update(added=["N == 1"])),
        ("undefined", lambda claim: claim["undefined_at"].update(N=0)),
        ("off-by-two", lambda claim: claim.update(verdict="proved")),
        ("off-by-two", lambda claim: (claim.pop("witness"), claim.update(verdict="checked"))),
        ("off-by-two", lambda claim: claim.update(says="size(G) == 0")),
        ("irrational", lambda claim: claim["witness"]["x"].update(poly=[1, 0, -3])),
        ("irrational", lambda claim: claim["witness"].update(x=1.4142135623730951)),
        ("any-function", lambda claim: claim["witness"]["f"].update(table=[])),
        ("undefined", lambda claim: claim.update(verdict="proved")),
        ("handshake", as_statement("x * sum(deg(G, i) for i in players) > 2 * x * size(G)")),
        ("handshake", lambda claim: claim.update(given=["connected(G)"], kind="statement")),
        ("handshake", lambda claim: claim.update(unneeded=["x > 0"])),
        ("handshake", lambda claim: claim.update(steps=[])),
        ("handshake", lambda claim: claim.update(verdict="refuted")),
        ("handshake", lambda claim: claim.update(source=9)),
        ("handshake", lambda claim: obligation(claim).update(smtlib="(check-sat)")),
        ("handshake", lambda claim: obligation(claim).update(smtlib="(assert false)(check-sat)")),
    ],
)
def test_a_tampered_report_fails(genuine, claim_id, tamper, cli, tmp_path):
    report = json.loads(genuine.read_text())
    report["claims"] = [claim for claim in report["claims"] if claim["id"] == claim_id]
    tamper(report["claims"][0])
    (tmp_path / "tampered.json").write_text(json.dumps(report))
    run = cli("replay", tmp_path / "tampered.json", "--json")
    assert (run.status, run.json["claims"][0]["verdict"]) == (1, "unknown")


@pytest.mark.parametrize(
    ("text", "advice"),
    [("{", "not JSON"), ("[]", "not a whole report"), ('{"format": 99}', "Upgrade")],
)
def test_what_is_no_report_is_bad_input(text, advice, cli, tmp_path):
    (tmp_path / "report.json").write_text(text)
    run = cli("replay", tmp_path / "report.json")
    assert run.status == 2
    assert advice in run.err
