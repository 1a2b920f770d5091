"""Every field of a report is edited in turn. `replay` must reject whatever changes its meaning."""

import copy
import json
import random

import pytest

import gameproof

PAPER = """
[variables]
G = "graph"
x = "real"

[[claim]]
id = "lemma"
given = ["x > 0", "N > 1"]
says = "x * size(G) >= 0"
expect = "proved"
note = "A note."

[[claim]]
id = "slip"
using = ["lemma"]
says = "sum(deg(G, i) for i in players) == size(G)"
proof = ["size(G) == 0"]

[[claim]]
id = "undefined"
says = "x / x == 1"

[[claim]]
id = "left-out"
says = "N > 0"

[[listed]]
id = "eq-1"
kind = "definition"
"""
# These assert nothing about a claim. An example may be swapped for another, and the kernel's own
# tests edit certificates.
FREE = {"seconds", "gameproof", "search", "example", "certificate"}


def fields(value, path=()):
    if path:
        yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            if key not in FREE:
                yield from fields(value[key], (*path, key))


def edited(value, rng):
    verdicts = ["proved", "checked", "refuted", "unknown"]
    if value in verdicts:
        return rng.choice([verdict for verdict in verdicts if verdict != value])
    match value:
        case str():
            return rng.choice([f"1 + {value}", f"{value} or True"])
        case int():
            return value + 1
        case list():
            return value[1:] if value else ["N > 5"]
        case dict():
            return dict(list(value.items())[1:])
    return "N"


@pytest.fixture(scope="module")
def genuine():
    only = ["lemma", "slip", "undefined"]
    return gameproof.check_file(gameproof.loads(PAPER), only=only, unneeded=True).to_dict()


def stands(report, path):
    path.write_text(json.dumps(report))
    try:
        return bool(gameproof.replay(path))
    except gameproof.InputError:
        return False


def test_every_edit_is_rejected(genuine, tmp_path):
    assert stands(genuine, tmp_path / "r.json")
    rng, accepted = random.Random(0), []
    for *route, key in fields(genuine):
        report = holder = copy.deepcopy(genuine)
        for step in route:
            holder = holder[step]
        holder[key] = edited(holder[key], rng)
        if stands(report, tmp_path / "r.json"):
            accepted.append(key)
    # With an entry dropped, these two lists say less, and what they say is true.
    assert set(accepted) <= {"unneeded", "sides"}


def test_a_dropped_claim_is_named(genuine, tmp_path):
    report = genuine | {"claims": genuine["claims"][:2]}
    assert not stands(report, tmp_path / "r.json")
    assert gameproof.replay(tmp_path / "r.json").missing == ("undefined", "left-out")


@pytest.mark.parametrize("disguise", [{}, {"format": 1}, {"gameproof": "0.0.1"}])
def test_a_true_statement_cannot_stand_in_for_a_false_claim(genuine, tmp_path, disguise):
    report = copy.deepcopy(genuine) | disguise
    report["claims"][1] = report["claims"][0] | {"id": "slip", "kind": "statement"}
    assert not stands(report, tmp_path / "r.json")
    assert "not the claim" in gameproof.replay(tmp_path / "r.json").claims[1].problem
