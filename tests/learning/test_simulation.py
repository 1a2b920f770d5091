import csv

import networkx as nx
import numpy as np
import pytest
from learning.oracles import directed_game

import gameproof
from gameproof.numeric.games.exact_potential import exact_potential
from gameproof.numeric.learning.dynamics import diagnostics, layouts, learner

BEST_SHOT = "max(a[i], max(a[j] for j in nbrs(G, i))) - 0.3 * a[i]"


def coordination(graph, theta="0.45*N"):
    return gameproof.game(graph, parameters={"theta": theta})


@pytest.mark.parametrize(
    "game",
    [
        lambda: coordination("grid:9x9"),
        lambda: directed_game(7, 2, seed=1),
        lambda: directed_game(4, 3, seed=2),
        lambda: gameproof.game("wheel:6", BEST_SHOT),
        lambda: gameproof.game(payoffs=list(np.random.default_rng(0).random((3, 2, 4, 3)))),
    ],
)
def test_shares_of_time_approach_the_stationary_law(game):
    game = game()
    run = gameproof.simulate(game, 1, steps=30_000 * len(game.players), seed=1)
    assert run.converged
    exact = gameproof.stationary(game, 1).marginal_arrays[0]
    assert run.marginal_array == pytest.approx(exact, abs=0.02)


def test_the_interval_covers_the_exact_probability():
    game = coordination("petersen", 3)
    runs = [gameproof.simulate(game, 1, steps=100_000, seed=seed) for seed in range(5)]
    intervals = [run.p_optimum_interval for run in runs]
    assert all(low < 0.1977955785 < high for low, high in intervals)
    assert max(high - low for low, high in intervals) < 0.06


def fingerprint(game):
    run = gameproof.simulate(game, 0.7, steps=3000, seed=5)
    return run.shares.tolist(), run.marginal_array.tolist(), run.p_optimum_by_chain


@pytest.mark.parametrize("game", [lambda: coordination("cycle:6"), lambda: directed_game(4, 3, 2)])
def test_the_seed_alone_decides_the_result(game, monkeypatch):
    game = game()
    interpreted = fingerprint(game)
    monkeypatch.setattr(learner, "_MAX_INTERPRETED_STEPS", 0)
    monkeypatch.setattr(learner, "_STEPS_AT_ONCE", 101)
    for cores, restless in ("1", -1), ("3", 1):
        monkeypatch.setenv("NUMBA_NUM_THREADS", cores)
        monkeypatch.setattr(layouts, "_RESTLESS", restless)
        assert fingerprint(game) == interpreted


def test_the_tracked_potential_is_that_of_the_final_profile():
    graph = nx.gnm_random_graph(300, 900, 1)
    weights = np.random.default_rng(0).random(900)
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    game = gameproof.game(graph, "sum(weight(G, i, j) * a[i] * (a[j] - 0.4) for j in nbrs(G, i))")
    run, potential = gameproof.simulate(game, 1, steps=100_000), exact_potential(game)
    finals = potential.at([list(profile.values()) for profile in run.final_profiles()])
    assert run.potentials[:, -1] == pytest.approx(finals / potential.denominator, rel=1e-10)


def test_chains_in_different_basins_are_reported(cli):
    arguments = "simulate", "complete:30", "--set", "theta=14", "--beta", "1", "--steps", "1e5"
    found = cli(*arguments, "--json").json
    assert (found["stuck"], found["converged"], found["p_optimum_interval"]) == (True, False, None)
    assert [0 in basin and 1 in basin for basin in found["basins"]] == [False, False]
    assert "STUCK" in cli(*arguments).out


@pytest.mark.parametrize("seed", range(12))
def test_basins_that_mirror_each_other_are_told_apart(seed):
    anti = "sum(abs(a[i] - a[j]) for j in nbrs(G, i))"
    run = gameproof.simulate(nx.complete_bipartite_graph(8, 8), 3, anti, steps=20_000, seed=seed)
    assert len(run.diagnosis.basins) == 2


def test_a_short_run_is_neither_converged_nor_stuck():
    run = gameproof.simulate(coordination("grid:200x200"), 1, steps=50_000)
    assert (run.converged, run.stuck) == (False, False)
    assert "each player revised only" in str(run)


def test_effective_samples_of_a_known_process():
    generator, series = np.random.default_rng(0), np.zeros((1, 4, 5000))
    for time in range(1, 5000):
        series[0, :, time] = 0.8 * series[0, :, time - 1] + generator.normal(size=4)
    found = diagnostics.diagnose(series, np.full((4, 1, 2), 0.5), sweeps=1000)
    assert found.effective_samples == pytest.approx(20_000 / 9, rel=0.15)
    assert found.converged


def test_trajectories_and_plot_are_saved(cli, tmp_path):
    table, plot = tmp_path / "run.csv", tmp_path / "run.svg"
    options = "--set", "theta=1", "--beta", "1", "--steps", "50", "--chains", "2", "--start", "1"
    assert cli("simulate", "path:4", *options, "--csv", table, "--plot", plot).status == 0
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert rows[0] == {
        "chain": "0",
        "step": "0",
        "share_0": "0.0",
        "share_1": "1.0",
        "potential": "1.5",
    }
    assert [row["step"] for row in rows] == [str(step) for step in range(51)] * 2
    assert "<svg" in plot.read_text()


@pytest.mark.parametrize(
    "options",
    [
        ["--steps", "0"],
        ["--steps", "2.5"],
        ["--seed=-1"],
        ["--burn-in=-1"],
        ["--plot", "x.doc"],
    ],
)
def test_bad_options_are_refused(cli, options):
    run = cli("simulate", "path:4", "--set", "theta=1", "--beta", "1", *options)
    assert run.status == 2
    assert "must" in run.err
