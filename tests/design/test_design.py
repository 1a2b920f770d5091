import itertools
import os
import shlex
import subprocess
import sys
from fractions import Fraction

import networkx as nx
import pytest
from design import brute_force

import gameproof
from gameproof.numeric.design import complete
from gameproof.numeric.design import edge_search as adding
from gameproof.numeric.design.games import edge_potential
from gameproof.numeric.graphs.listing.shards import find_geng

COLOURING = """
actions = [0, 1, 2]
[define]
"U(G, i, a)" = "a[i] * a[i] / 7 + sum(1 if a[i] != a[j] else 0 for j in nbrs(G, i))"
"""
THETA = {"theta": 3}


def test_an_irregular_graph_is_optimal_without_geng(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    found = cli(*shlex.split("design --nodes 9 --edges 18 --set theta=4 --beta 0.5 --json")).json
    assert (found["optimal"], found["regular"], found["searched"]) == (True, False, 33_366)
    assert found["p_optimum"] == pytest.approx(0.0256467833578904, rel=1e-13)
    assert nx.is_isomorphic(brute_force.decoded(found["graph6"]), brute_force.decoded("H?BvVrw"))


@pytest.mark.parametrize(("game", "parameters"), [(None, {"theta": 2}), (COLOURING, {})])
def test_the_lowest_beta_min_is_that_of_stationary(game, parameters):
    best = gameproof.design(5, 6, game, delta="0.6", parameters=parameters)
    betas = [
        gameproof.stationary(graph, 1, game, parameters=parameters, delta="0.6").beta_min
        for graph in brute_force.connected_graphs(5, 6)
    ]
    assert best.optimal
    assert best.beta_min == pytest.approx(min(filter(None, betas)), rel=1e-11)


def test_roots_that_agree_to_millions_of_digits_are_ordered():
    # All graphs share the term of the other consensus, which alone sets beta_min's first digits.
    theta = {"theta": "3.0000001"}
    best = gameproof.design(6, 9, delta=0.1, parameters=theta)
    assert (best.optimal, best.ties) == (True, 1)
    assert best.graph6 == gameproof.design(6, 9, beta=best.beta_min, parameters=theta).graph6


@pytest.mark.parametrize(
    ("payoff", "parameters"),
    [
        ("a[i] * (sum(a[j] for j in nbrs(G, i)) - c(i))", {"c": [0, 2, 0.5, -1]}),
        ("a[i] * (sum(a[j] for j in nbrs(G, i)) - deg(G, i)**2 / 4)", {}),
        ("a[i] * sum(a[j] * (adj(G, i, j) - 1/3) for j in players if j != i)", {}),
    ],
)
def test_other_games_are_designed_over_labelled_graphs(payoff, parameters, monkeypatch):
    monkeypatch.setattr("gameproof.numeric.design.local._LABELLED_STEPS", 60)
    graphs = map(nx.Graph, itertools.combinations(itertools.combinations(range(4), 2), 3))
    trees = [nx.compose(nx.empty_graph(4), graph) for graph in graphs if nx.is_tree(graph)]
    values = [gameproof.stationary(g, 1, payoff, parameters=parameters).p_optimum for g in trees]
    top = pytest.approx(max(values), rel=1e-12)
    best = gameproof.design(4, 3, payoff, beta=1, parameters=parameters)
    assert (best.optimal, best.searched, best.ties) == (True, 16, values.count(top))
    assert gameproof.stationary(best.graph, 1, payoff, parameters=parameters).p_optimum == top
    local = gameproof.design(4, 3, payoff, beta=1, parameters=parameters, method="local")
    assert (best.p_optimum, local.p_optimum, local.optimal) == (top, top, False)


def test_a_budget_may_be_left_unspent():
    best = gameproof.design(5, 99, COLOURING, beta=3, at_most=True)
    assert [entry.network.size for entry in best.by_edges] == list(range(4, 11))
    assert best.p_optimum == max(entry.p_optimum for entry in best.by_edges)
    assert (best.network.size < 10, best.searched) == (True, 21)


def test_at_beta_zero_every_graph_ties():
    best = gameproof.design(6, 7, beta=0, parameters=THETA)
    assert (best.p_optimum, best.ties) == (pytest.approx(1 / 64), 19)


def test_without_geng_ten_nodes_are_not_called_optimal(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    command = shlex.split("design --nodes 10 --edges 10 --set theta=4 --beta 1 --json")
    found, forced = cli(*command).json, cli(*command, "--method", "complete")
    assert not found["optimal"]
    assert "geng" in found["scope"]
    assert forced.status == 2
    assert "geng" in forced.err


@pytest.mark.skipif(find_geng() is None, reason="nauty is not installed")
def test_the_cycle_is_best_on_eleven_nodes():
    best = gameproof.design(11, 11, beta=1, parameters=THETA)
    assert (best.optimal, best.regular, best.searched) == (True, True, 1806)


@pytest.mark.parametrize("goal", [{"beta": 1}, {"delta": 0.2}])
def test_a_local_search_lies_between_baseline_and_bound(goal):
    exact = gameproof.design(8, 13, parameters=THETA, **goal)
    local = gameproof.design(8, 13, parameters=THETA, method="local", **goal)
    assert not local.optimal
    assert local.bound.cost < exact.score.cost == pytest.approx(local.score.cost)
    assert local.score.cost < local.baseline.cost


@pytest.mark.parametrize(("nodes", "edges"), [(1, 0), (2, 1), (3, 2), (6, 15), (7, 20), (24, 26)])
def test_a_local_search_gives_a_connected_graph_and_its_true_value(nodes, edges):
    options = {"beta": 1, "parameters": THETA, "method": "local", "seed": 5}
    best = gameproof.design(nodes, edges, **options)
    assert (len(best.graph), best.graph.size(), nx.is_connected(best.graph)) == (nodes, edges, True)
    law = gameproof.stationary(best.graph, 1, parameters=THETA)
    assert best.p_optimum == pytest.approx(law.p_optimum, rel=1e-10)
    assert gameproof.design(nodes, edges, **options) == best


def test_a_large_design_says_that_its_value_is_an_estimate(cli, monkeypatch):
    monkeypatch.setattr("gameproof.numeric.design.shapes._SWEEPS", 4)
    monkeypatch.setattr("gameproof.numeric.design.estimates._FINE_SWEEPS", 400)
    found = cli(*shlex.split("design --nodes 130 --edges 520 --set theta=30 --beta 1 --json")).json
    assert (found["optimal"], found["estimated"], found["regular"]) == (False, True, True)
    low, high = found["interval"]
    assert low <= found["log_p_optimum"] <= high <= found["bound"]["log_p_optimum"]
    assert found["baseline"]["log_p_optimum"] < found["log_p_optimum"]


@pytest.mark.parametrize("counted", [True, False])
@pytest.mark.parametrize("beta", [Fraction(1, 10**20), 1, 25])
def test_the_best_edges_are_those_of_brute_force(counted, beta, monkeypatch):
    if not counted:
        monkeypatch.setattr(adding, "_MAX_COUNTED_NODES", 0)
    tree = nx.Graph([(0, 1), (1, 2), (1, 3), (3, 4), (4, 5)])
    potential = edge_potential(6, None, {"theta": 2})
    values = {
        added: brute_force.success(nx.Graph([*tree.edges, *added]), potential, beta)
        for added in itertools.combinations(sorted(map(tuple, map(sorted, nx.non_edges(tree)))), 2)
    }
    best = gameproof.best_edges(tree, 2, beta=beta, parameters={"theta": 2})
    top = max(values.values())
    assert (best.optimal, values[best.added]) == (True, top)
    assert best.ties == list(values.values()).count(top)


def test_edges_are_added_to_a_weighted_graph_under_its_own_labels():
    graph = nx.Graph()
    graph.add_weighted_edges_from([("ann", "bob", 0.5), ("bob", "cy", 3), ("cy", "di", 0.25)])
    payoff = "sum(weight(G, i, j) * a[i] * (a[j] - 1/4) for j in nbrs(G, i))"
    best = gameproof.best_edges(graph, 1, payoff, beta=2)
    assert (best.added, best.optimal) == ((("ann", "di"),), True)
    assert best.p_optimum == pytest.approx(gameproof.stationary(best.graph, 2, payoff).p_optimum)
    assert best.graph["ann"]["di"]["weight"] == 1


def test_a_greedy_choice_of_edges_is_good_but_not_called_optimal():
    options = {"delta": 0.1, "parameters": THETA}
    exact = gameproof.best_edges("binary-tree:9", 3, **options)
    greedy = gameproof.best_edges("binary-tree:9", 3, method="local", **options)
    assert (exact.optimal, greedy.optimal, len(set(greedy.added))) == (True, False, 3)
    assert greedy.beta_min == pytest.approx(exact.beta_min, rel=0.01)
    assert greedy.beta_min < greedy.baseline.beta_min < greedy.before.beta_min


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--nodes 6 --edges 4 --beta 1", "from 5 to 15"),
        ("--nodes 6 --edges 16 --beta 1", "from 5 to 15"),
        ("--nodes 0 --edges 0 --beta 1", "nodes must be"),
        ("--nodes 99999 --edges 99999 --beta 1", "at most 2,000 nodes"),
        ("--nodes 2000 --edges 999999 --beta 1", "at most 125,000 edges"),
        ("--nodes 6 --edges 6", "either beta"),
        ("--nodes 6 --edges 6 --beta 1 --delta 0.1", "either beta"),
        ("--nodes 6 --edges 6 --beta nan", "beta"),
        ("--nodes 6 --edges 6 --beta=-1", "beta"),
        ("--nodes 6 --edges 6 --delta 1", "delta"),
        ("--nodes 6 --edges 6 --delta 0.1", "too many maximisers"),
        ("--nodes 6 --beta 1", "--edges"),
        ("--nodes 30 --edges 60 --beta 1 --method complete", "out of reach"),
        ("--nodes 6 --edges 6 --beta 1 --method local --checkpoint x", "complete search"),
        ("path:4 --beta 1", "--add"),
        ("path:4 --add 4 --beta 1", "lacks 3 edges"),
        ("path:4 --add 1 --edges 4 --beta 1", "--edges is for a new network"),
        ("path:60 --add 9 --beta 1 --method complete", "too many ways"),
    ],
)
def test_bad_requests_say_what_is_wrong(arguments, message, cli):
    run = cli("design", *arguments.split(), "--set", "theta=3")
    assert run.status == 2
    assert message in run.err


def small_shards(monkeypatch):
    monkeypatch.setattr(complete, "_SHARD_PROFILES", 2**8 * 40)
    return {"nodes": 8, "edges": 14, "beta": 0.5, "parameters": THETA}


def test_a_cluster_that_loses_a_worker_gives_the_same_answer(cluster, monkeypatch):
    question = small_shards(monkeypatch)
    victim, lost = next(iter(cluster.workers.values())), []

    def kill_one(done, total):
        if done == 2:
            state = cluster.scheduler.workers[victim.worker_address]
            lost.append(len(state.processing) + len(state.has_what))
            os.kill(victim.pid, 9)

    best = gameproof.design(**question, scheduler=cluster.scheduler_address, progress=kill_one)
    assert lost[0] > 0
    assert best == gameproof.design(**question, workers=1)
    assert best.optimal


KILLED = """
import os, sys, gameproof
from gameproof.numeric.design import complete
from gameproof.numeric.graphs.listing import checkpoints

complete._SHARD_PROFILES = 2**8 * 40
checkpoints._REST = 0
die = lambda done, total: done == 5 and os.kill(os.getpid(), 9)
gameproof.design(8, 14, beta=0.5, parameters={"theta": 3}, checkpoint=sys.argv[1], progress=die)
"""


def test_a_killed_search_resumes_and_another_is_refused(tmp_path, monkeypatch):
    question, path, done = small_shards(monkeypatch), tmp_path / "search.json", []
    assert subprocess.run([sys.executable, "-c", KILLED, path], timeout=120).returncode == -9
    resumed = gameproof.design(**question, checkpoint=path, progress=lambda k, _: done.append(k))
    assert done[0] == 6
    assert resumed == gameproof.design(**question)
    for change in ({"beta": 0.6}, {"edges": 13}, {"parameters": {"theta": 2}}):
        with pytest.raises(gameproof.InputError, match="different search"):
            gameproof.design(**question | change, checkpoint=path)
