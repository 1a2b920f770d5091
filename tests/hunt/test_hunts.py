"""Whole hunts: what they find is confirmed apart from gameproof, and what they say is no more."""

import json
import time
from math import inf
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import gameproof
from gameproof.numeric.claims.margins.classes import TooWideError
from gameproof.symbolic.exact.evaluator import outcome
from gameproof.symbolic.exact.values import Algebraic
from gameproof.verify.findings import Searched
from gameproof.verify.prover import refutation
from gameproof.verify.search.hunt import rounds, witnesses
from gameproof.verify.search.hunt.candidates import Form
from gameproof.verify.search.hunt.findings import Hunted, without_figures
from gameproof.verify.search.hunt.glance import prove_unless_refuted
from gameproof.verify.search.hunt.plan import Hunt, terrain_of
from gameproof.verify.search.options import SearchOptions

CLAIMS = Path(__file__).parents[2] / "benchmarks" / "counterexamples"
FILE = gameproof.loads("""
[variables]
G = "graph"
x = "vector"
t = "real"
i = "player"
j = "player"
""")


def first_find(statement, least=8, effort=1.0):
    """Before any shrinking, which takes most of the time."""
    return next(Hunt(statement, least, inf, inf, seed=0).run(effort))


def adjacency(witness):
    return nx.to_numpy_array(witness["G"].to_networkx())


def test_a_bound_on_the_laplacian_fails_where_numpy_says_it_does():
    mean = "mean(deg(G, l) for l in nbrs(G, k))"
    says = f"lambda_max(L(G)) <= max(2 * {mean}**2 / deg(G, k) for k in players)"
    links = adjacency(
        first_find(FILE.claim(says, ["N >= 2", "connected(G)"]).statement).counterexample
    )
    degrees = links.sum(1)
    assert nx.is_connected(nx.from_numpy_array(links))
    bound = max(2 * (links @ degrees / degrees) ** 2 / degrees)
    assert np.linalg.eigvalsh(np.diag(degrees) - links)[-1] > bound


def test_an_equilibrium_of_151_players_is_solved_exactly():
    claim = gameproof.load(CLAIMS / "substitutes.claims.toml")["weak-substitutes-keep-all-active"]
    witness = first_find(claim.statement).counterexample
    plays, around = witness["x"], witness["G"].neighbours
    replies = [max(0, 1 - witness["d"] * sum(plays[j] for j in row)) for row in around]
    assert list(plays) == replies
    assert min(plays) == 0
    assert witness["N"] >= 151


def test_a_parameter_follows_its_threshold():
    claim = gameproof.load(CLAIMS / "centralities.claims.toml")["half-way-to-the-threshold"]
    witness = first_find(claim.statement).counterexample
    links, decay = adjacency(witness), float(witness["d"])
    assert decay * np.linalg.eigvalsh(links)[-1] <= 0.5 + 1e-12
    assert np.linalg.solve(np.eye(len(links)) - decay * links, np.ones(len(links))).max() > 5


@pytest.mark.parametrize("eigenvalue", ["t", "lambda_max(A(G))"])
def test_an_irrational_eigenvector_is_written_exactly(eigenvalue):
    given = ["tree(G)", f"A(G) @ x == {eigenvalue} * x", "x > 0", "N == 19"]
    statement = FILE.claim("x[i] <= 4.2 * x[j] or deg(G, i) < 18", given).statement
    witness = first_find(statement).counterexample
    assert any(isinstance(entry, Algebraic) for entry in witness["x"])
    assert outcome(statement, witness) == "fails"


def test_shrinking_reaches_the_least_star():
    # The radius of a star with n leaves is sqrt(n), which first exceeds 6n / (n + 1) at n = 34.
    claim = gameproof.load(CLAIMS / "graphs.claims.toml")["radius-three-mean-degrees"]
    *_, last = Hunt(claim.statement, 9, inf, inf, seed=0).run(0.3)
    assert last.counterexample["N"] == 35


def test_a_true_bound_is_said_to_meet_equality_and_the_same_each_time():
    statement = FILE.claim("lambda_max(A(G)) >= 2 * size(G) / N").statement
    first, second = (first_find(statement, effort=0.15) for _ in range(2))
    assert first == second
    assert (first.counterexample, first.suspect, first.undefined) == (None, None, None)
    scope = first.added_to(Searched("small cases"), sized=True).scope
    assert "met equality, and otherwise came within" in scope
    assert without_figures(f"{scope}; more") == "small cases; more"


def test_a_tie_that_only_floats_see_refutes_nothing():
    found = first_find(FILE.claim("size(G) + exp(-40 - N) > size(G)").statement, effort=0.1)
    assert (found.counterexample, found.suspect) == (None, None)


def test_a_point_where_the_claim_is_undefined_is_found():
    statement = FILE.claim("sqrt(30 - max(deg(G, k) for k in players)) >= 0").statement
    point = first_find(statement, effort=0.2).undefined
    assert outcome(statement, point) == "undefined"
    assert point["N"] < 40


def test_a_failure_too_large_to_replay_is_an_obstacle(monkeypatch):
    monkeypatch.setattr(witnesses, "most_players", lambda _: 30)
    found = first_find(FILE.claim("lambda_max(A(G)) <= 30").statement, effort=0.2)
    assert found.counterexample is None
    assert "a failure at N = " in found.added_to(Searched("s"), sized=True).obstacle


def test_the_nearest_margin_is_rounded_away_from_a_failure():
    scope = Hunted(largest=40, nearest=(0.00121, 17)).added_to(Searched("s"), sized=True).scope
    assert scope == "s; a guided search up to N = 40 came within 0.2% of failing at N = 17"


def test_later_rounds_give_the_same_on_one_core_and_on_a_cluster(cluster):
    statement = FILE.claim("size(G) != 45 or not regular(G)").statement

    def found(**where):
        options = SearchOptions(effort=2, **where)
        return list(rounds.later_rounds(statement, 10, inf, options, inf))

    here = found(workers=1)
    assert here[-1].counterexample["N"] == 10
    assert found(scheduler=cluster.scheduler_address) == here
    assert not list(rounds.later_rounds(statement, 10, inf, SearchOptions(), inf))


def test_a_large_witness_prints_as_classes_and_replays_from_its_json(cli, tmp_path):
    report, page = tmp_path / "report.json", tmp_path / "report.html"
    arguments = ("--claim", "irregularity", "--report", report, "--html", page)
    printed = " ".join(cli("check", CLAIMS / "graphs.claims.toml", *arguments).out.split())
    assert "2 classes of sizes 14 and 29" in printed
    assert "a smaller one may exist" in printed
    assert "smallest" not in printed
    assert page.read_text(encoding="utf-8").count("<circle") == 2
    (record,) = json.loads(report.read_text(encoding="utf-8"))["claims"]
    assert len(record["witness"]["G"]["edges"]) == 14 * 13 // 2 + 14 * 29
    assert cli("replay", report).status == 0


def test_a_slow_proof_is_given_up_for_a_counterexample(monkeypatch):
    monkeypatch.setattr(refutation, "_QUICK_WORK", -1)
    statement = gameproof.load(CLAIMS / "graphs.claims.toml")["irregularity"].statement
    (hint,) = prove_unless_refuted(statement, time.monotonic() + 600).hints
    assert outcome(statement, hint) == "fails"


def test_a_reading_that_costs_too_much_is_not_started():
    terrain = terrain_of(FILE.claim("trace(A(G)**N) >= 0").statement, inf, seed=0)
    found = terrain.space.started(Form.PLAIN, 20, np.full(100, 20), terrain.rng)
    terrain.reader.limit = terrain.read(found).work / 2
    with pytest.raises(TooWideError):
        terrain.read(found)
