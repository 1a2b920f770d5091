import itertools
import time
from pathlib import Path

import pytest
from fuzz.brute_force import Case, survey
from fuzz.comparison import proves, replayed
from fuzz.meaning import FIXED, Graph, Vector

import gameproof
from gameproof.verify.judge import Judge
from gameproof.verify.search.options import SearchOptions
from gameproof.workers import Workers

TRAPS = gameproof.load(Path(__file__).with_name("traps.toml"))
NOTATION = {
    **FIXED,
    "graph": lambda nodes, edges, directed=False: Graph(nodes, edges, directed),
    "star": lambda nodes: Graph(nodes, [(0, k) for k in range(1, nodes)], False),
    "complete": lambda nodes: Graph(nodes, itertools.combinations(range(nodes), 2), False),
}


def traps(truth):
    claims = [claim for claim in TRAPS.claims if claim.id.startswith(truth)]
    return pytest.mark.parametrize("claim", claims, ids=lambda claim: claim.id)


def as_case(claim):
    variables = {name: str(sort) for name, sort in TRAPS.variables.items()}
    define = {definition.head: definition.body for definition in TRAPS.definitions.values()}
    return Case(claim.says, claim.given, variables, define).trimmed()


def outcomes(claim):
    return {key for key in survey(as_case(claim)) if isinstance(key, str)}


def outcome_at_note(claim):
    point = eval(f"dict({claim.note})", NOTATION)
    point = {name: Vector(x) if isinstance(x, list) else x for name, x in point.items()}
    return as_case(claim).outcome(point, exact="sqrt" not in claim.note)


def verdict(claim):
    with Workers() as workers:
        return Judge(
            workers, time.monotonic() + 120, SearchOptions(max_nodes=6, workers=1)
        ).verdict(claim)


def prover_alone_proves(claim):
    with Workers() as workers:
        return proves(workers, claim, 0.3)


@traps("false")
def test_a_false_claim_is_refuted(claim):
    assert outcome_at_note(claim) == "fails"
    result = verdict(claim)
    assert result.verdict == "refuted"
    assert replayed(as_case(claim), result.witness) == "fails"
    assert not prover_alone_proves(claim)


@traps("undefined")
def test_an_undefined_claim_is_unknown_with_its_point(claim):
    assert outcome_at_note(claim) == "undefined"
    result = verdict(claim)
    assert result.verdict == "unknown"
    assert replayed(as_case(claim), result.undefined_at) == "undefined"
    assert not prover_alone_proves(claim)


@traps("vacuous")
def test_contradictory_assumptions_prove_nothing(claim):
    assert outcomes(claim) == {"excluded"}
    result = verdict(claim)
    assert result.verdict == "unknown"
    assert "nothing meets the assumptions" in result.scope


@traps("true")
def test_a_true_claim_is_proved(claim):
    assert outcomes(claim) == {"holds"}
    assert verdict(claim).verdict == "proved"
