import re
from pathlib import Path

import pytest

import gameproof
from gameproof.verify.audit import papers
from gameproof.verify.prose.account import UNWORDED

PAPER = gameproof.load(Path(papers.__file__).with_name("coordination.claims.toml"))
ITEMS = [*PAPER.claims, *PAPER.listed]


def equations(item):
    """The numbers in an id such as `eq-63-64`, or at the start of a note such as `Eq. 36, 67.`"""
    found = re.match(r"eq((?:-\d+)+)", item.id), re.match(r"Eq\. ([\d, ]+)", item.note)
    return {int(number) for match in found if match for number in re.findall(r"\d+", match[1])}


def test_every_equation_number_is_accounted_for():
    assert set().union(*map(equations, ITEMS)) == set(range(1, 71))


def test_every_named_result_is_accounted_for():
    counts = {"proposition": 2, "lemma": 3, "theorem": 3, "remark": 2, "definition": 1}
    named = {f"{kind}-{k + 1}" for kind, count in counts.items() for k in range(count)}
    assert named <= {item.id for item in ITEMS}


def test_every_false_claim_has_a_true_correction():
    false = {claim.id for claim in PAPER.claims if claim.expect == "refuted"}
    true = [claim for claim in PAPER.claims if claim.expect == "proved"]
    assert false == {claim.corrects for claim in true} - {None}
    assert len(false) + len(true) == len(PAPER.claims)


@pytest.fixture(scope="module")
def report():
    return gameproof.audit(experiments=False, timeout=120)


@pytest.mark.parametrize("claim", PAPER.claims, ids=lambda claim: claim.id)
def test_verdict(report, claim):
    assert report[claim.id].as_expected, str(report[claim.id])


@pytest.mark.parametrize(
    ("claim", "witness"),
    [
        ("proposition-1", {"theta": 0, "x": 0, "y": 0}),
        ("eq-19", {"N": 2, "theta": 1}),
        ("eq-25", {"N": 3}),
        ("eq-32", {"N": 3}),
        ("lemma-3", {"N": 4, "theta": 2}),
        ("eq-63-64", {"beta": 0}),
        ("theorem-3", {"N": 7}),
    ],
)
def test_witness(report, claim, witness):
    assert {name: report[claim].witness[name] for name in witness} == witness


@pytest.mark.parametrize(("claim", "first"), [("theorem-2-printed-proof", 1), ("theorem-3", 5)])
def test_a_printed_proof_is_walked_to_its_first_false_step(report, claim, first):
    verdicts = [line.verdict for line in report[claim].lines]
    assert verdicts[:first] == ["proved"] * (first - 1) + ["refuted"]


def test_every_proof_is_put_into_words(report):
    assert [x.claim.id for x in report if any(step.rule == UNWORDED for step in x.steps)] == []
