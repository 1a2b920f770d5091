import math
import subprocess
import sys
from functools import partial

import mpmath
import networkx as nx
import numpy as np
import pytest

import gameproof
from gameproof.numeric.learning.gibbs import low_degree as peeling

KNOWN = [
    (nx.path_graph(4), 1, "1", 0.2285915171662343, "1/10", 4.142614403214575),
    (nx.path_graph(10), 7, "2", 0.2665894633713415, "1/10", 4.622416219962437),
    (nx.cycle_graph(10), 5, "3", 0.1320254404542253, "3/5", 5.218059483603139),
    (nx.petersen_graph(), 3, "1", 0.1977955785499577, "1/10", 2.226394703387541),
    (nx.grid_2d_graph(4, 4), 6, "3/2", 0.2054241855657477, "1/10", 3.190427795369574),
    (nx.complete_bipartite_graph(10, 10), 9, "1/2", 0.1868675717652415, "1/10", 0.9613299387975894),
]
ANTI = "sum(abs(a[i] - a[j]) for j in nbrs(G, i))"


def coordination(graph, theta="0.45*N"):
    return gameproof.game(graph, parameters={"theta": theta})


@pytest.mark.parametrize("method", [None, "enumeration", "elimination"])
@pytest.mark.parametrize("graph, theta, beta, p_optimum, delta, beta_min", KNOWN)
def test_known_values(graph, theta, beta, p_optimum, delta, beta_min, method):
    law = gameproof.stationary(graph, beta, parameters={"theta": theta}, delta=delta, method=method)
    assert law.exact
    assert (law.p_optimum, law.beta_min) == pytest.approx((p_optimum, beta_min), rel=1e-13)


@pytest.mark.parametrize("beta", [0, 1, 30, 1e6])
def test_a_large_star_has_its_closed_form(beta):
    leaves = 99_999
    law = gameproof.stationary(coordination(f"star:{leaves + 1}"), beta)
    assert len(law.game.players) == leaves + 1
    hub_on = leaves * math.log1p(math.exp(-0.55 * beta))
    hub_off = leaves * (math.log1p(math.exp(-0.45 * beta)) - 0.1 * beta)
    assert law.method == "elimination"
    assert law.log_p_optimum == pytest.approx(-np.logaddexp(hub_on, hub_off), rel=1e-12, abs=0)


@pytest.mark.parametrize("method", ["counts", "enumeration"])
@pytest.mark.parametrize("beta", [0.01, 2, 1e6])
def test_a_large_complete_graph_has_its_closed_form(beta, method):
    law = gameproof.stationary(coordination("complete:60", 30), beta, method=method)
    mass = math.fsum(math.comb(60, k) * math.exp(-beta * k * (60 - k) / 2) for k in range(61))
    assert (law.method, law.maximisers) == (method, 2)
    assert law.p_optimum == pytest.approx(1 / mass, rel=1e-12, abs=0)


@pytest.mark.parametrize("peeled", [True, False])
def test_rounding_does_not_build_up_round_a_wheel(peeled, monkeypatch):
    rim = 5000
    if not peeled:
        monkeypatch.setattr(peeling, "_MIN_PLAYERS", math.inf)
    law = gameproof.stationary(coordination(f"wheel:{rim + 1}", "0.2*N"), 1)
    with mpmath.workdps(30):
        edge = [[0, -mpmath.mpf("0.2")], [-mpmath.mpf("0.2"), mpmath.mpf("0.6")]]
        steps = [
            mpmath.matrix([[mpmath.exp(edge[x][y] + spoke[y]) for y in (0, 1)] for x in (0, 1)])
            for spoke in edge
        ]
        z = sum((step**rim)[x, x] for step in steps for x in (0, 1))
        expected = float(2 * rim * edge[1][1] - mpmath.log(z))
    assert law.log_p_optimum == pytest.approx(expected, rel=2e-14)


def test_a_grid_with_tied_maximisers():
    law = gameproof.stationary("grid:14x14", 1e6, ANTI, delta=0.5)
    assert (law.method, law.maximisers, law.beta_min) == ("elimination", 2, None)
    assert "2 maximisers tie" in law.beta_min_reason
    assert (law.p_optimum, law.log_z) == pytest.approx((0.5, 364e6 + math.log(2)), rel=1e-14)


def test_results_use_the_users_labels():
    graph = nx.Graph([("Zoë", "Ann"), ("Ann", (1, 2))])
    law = gameproof.stationary(graph, 2, parameters={"theta": 1})
    assert law.optimum == {"Zoë": 1, "Ann": 1, (1, 2): 1}
    assert law.probability(law.optimum) == law.p_optimum
    with_ann = [{"Ann": 1, "Zoë": x, (1, 2): y} for x in (0, 1) for y in (0, 1)]
    assert law.marginals()["Ann"][1] == pytest.approx(sum(map(law.probability, with_ann)))
    assert "p_optimum" in repr(law)
    with pytest.raises(gameproof.InputError, match="'Ann' has no action"):
        law.probability({"Zoë": 1, (1, 2): 1})


def test_a_game_without_a_potential_gets_its_chain():
    pennies = np.array([[1, -1], [-1, 1]])
    law = gameproof.stationary(gameproof.game(payoffs=[pennies, -pennies]), 1e6, delta=0.1)
    assert (law.method, law.log_z, law.p_optimum, law.beta_min) == ("chain", None, None, None)
    assert law.probability([0, 1]) == pytest.approx(0.25, rel=1e-13)


def test_the_command_gives_a_tiny_probability_by_its_logarithm(cli):
    arguments = "stationary", "path:2000", "--set", "theta=1", "--beta", "0,1", "--profile", "0"
    found = cli(*arguments, "--delta", "0.1", "--marginals", "--json").json
    assert (found["nodes"], found["edges"], found["method"]) == (2000, 1999, "elimination")
    uniform, warm = found["results"]
    assert (uniform["p_optimum"], uniform["marginals"][7]) == (0, [0.5, 0.5])
    assert uniform["log_p_optimum"] == pytest.approx(-2000 * math.log(2))
    assert warm["profiles"][0]["log_probability"] == pytest.approx(-warm["log_z"])
    assert "p_optimum = 8.7098098162e-603" in cli(*arguments).out


@pytest.mark.parametrize(
    "options, words",
    [
        (["--beta=-1"], "beta must be"),
        (["--beta", "nan"], "not a number"),
        (["--beta", "1,,2"], "not a number"),
        (["--beta", "1", "--delta", "1"], "strictly between"),
        (["--beta", "1", "--profile", "0,1"], "2 actions, for 1,600 players"),
        (["--beta", "1", "--profile", "2"], "no action `2`"),
        (["--beta", "1", "--method", "elimination"], "--method sampling"),
        (["--beta", "1", "--method", "enumeration"], "10^482 profiles"),
        ([], "Give --beta"),
    ],
)
def test_bad_requests_name_the_cause(cli, options, words):
    run = cli("stationary", "grid:40x40", "--set", "theta=1", *options)
    assert run.status == 2
    assert words in run.err


@pytest.mark.parametrize("graph", ["path:3", "grid:5x5"])
@pytest.mark.parametrize("analyse", [gameproof.stationary, gameproof.stochastically_stable])
def test_a_tie_between_irrationals_is_not_split_by_rounding(graph, analyse):
    game = gameproof.game(graph, "a[i] * (sqrt(5 + 2 * sqrt(6)) - sqrt(3) - sqrt(2))")
    with pytest.raises(gameproof.InputError, match="agree to over 50 digits"):
        analyse(game, 1) if analyse is gameproof.stationary else analyse(game)


def test_irrational_payoffs_keep_their_exact_ties():
    law = gameproof.stationary("grid:5x5", 1e6, f"sqrt(2) * {ANTI}")
    assert (law.maximisers, law.p_optimum) == (2, 0.5)
    with pytest.raises(gameproof.InputError, match="Lower beta"):
        law.at(1e99)


def test_small_inputs_do_not_load_numba():
    script = (
        "import sys, gameproof as g; x = g.game('cycle:8', parameters={'theta': 3});"
        "g.stationary(x, 1); g.learning_time(x, 1); g.simulate(x, 1, steps=1000);"
        "sys.exit('numba' in sys.modules or 'sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(
    "game, beta",
    [
        (lambda: coordination("grid:7x7"), 1),
        (lambda: coordination("grid:7x7", "N/2"), 5),
        (lambda: coordination("complete:30"), 0.15),
        (lambda: coordination("complete:30"), 1e6),
        (lambda: gameproof.game(nx.gnp_random_graph(20, 0.5, 1), ANTI), 1.5),
    ],
)
def test_sampled_intervals_cover_the_exact_values(game, beta):
    game = game()
    exact = gameproof.stationary(game, beta)
    sampled = gameproof.stationary(game, beta, method="sampling", steps=50_000)
    low, high = sampled.log_z_interval
    assert low <= exact.log_z <= high < low + 2
    assert not sampled.exact
    assert "ESTIMATE" in str(sampled)
    _, low, high = sampled.marginal_arrays
    assert np.mean((low <= exact.marginal_arrays[0]) & (exact.marginal_arrays[0] <= high)) > 0.95


def test_sampled_beta_min_covers_the_exact_one():
    game = coordination("grid:7x7")
    sampled = gameproof.stationary(game, 0, delta=0.1, method="sampling", steps=50_000)
    exact = gameproof.stationary(game, 0, delta=0.1).beta_min
    assert sampled.beta_min_interval[0] <= exact <= sampled.beta_min_interval[1]
    assert sampled.beta_min == pytest.approx(exact, rel=0.1)


def test_certain_bounds_close_the_interval_at_large_beta():
    law = gameproof.stationary(coordination("regular:200,8", "N/2"), 20, steps=20_000)
    assert law.p_optimum_interval == pytest.approx((0.5, 0.5), rel=1e-9)


def test_sampling_gives_no_beta_min_where_maximisers_may_tie():
    options = {"delta": 0.1, "method": "sampling", "steps": 50_000}
    mirrored = gameproof.stationary("grid:6x6", 0, ANTI, **options)
    assert "at least 2 maximisers tie" in mirrored.beta_min_reason
    # The second clique can turn round by itself, which no renaming of the actions shows.
    cliques = nx.disjoint_union(nx.complete_graph(8), nx.complete_graph(8))
    payoff = "sum(1 if a[i] == a[j] else 0 for j in nbrs(G, i)) + (9 * a[i] if i < 8 else 0)"
    hidden = gameproof.stationary(cliques, 0, payoff, **options)
    assert (hidden.beta_min, hidden.beta_min_interval[1]) == (None, math.inf)


def test_an_unproved_maximiser_has_no_p_optimum():
    law = gameproof.stationary(nx.random_regular_graph(8, 200, 1), 1, ANTI, delta=0.1, steps=20_000)
    assert (law.method, law.p_optimum, law.optimum, law.beta_min) == ("sampling", None, None, None)
    assert "best profile found" in str(law)


@pytest.mark.parametrize("beta", [0.5, 4, 1e6])
def test_an_interval_allows_for_better_profiles_than_frozen_runs_found(beta):
    graph = nx.grid_2d_graph(6, 60)
    weights = np.random.default_rng(0).normal(size=graph.size()).round(2)
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    game = gameproof.game(graph, "sum(weight(G, i, j) * abs(a[i] - a[j]) for j in nbrs(G, i))")
    exact = gameproof.stationary(game, beta)
    sampled = gameproof.stationary(game, beta, method="sampling", steps=50_000)
    assert exact.log_probability(sampled.likeliest) < exact.log_p_optimum
    low, high = sampled.log_z_interval
    assert low <= exact.log_z <= high < low + 100 * beta**3


def test_the_command_marks_an_estimate(cli):
    options = "--set", "theta=700", "--beta", "1", "--steps", "2e4", "--json"
    found = cli("stationary", "grid:40x40", *options).json
    assert (found["method"], found["exact"]) == ("sampling", False)
    low, high = found["results"][0]["log_z_interval"]
    assert low < found["results"][0]["log_z"] < high


def test_the_rounding_of_floats_hides_no_potential_and_decides_no_tie():
    world = np.array([[0.1, 0.2], [0.3, 0.7]])
    law = gameproof.stationary(beta=2, payoffs=[world - world[0], world - world[:, [0]]])
    assert law.p_optimum == pytest.approx(math.exp(1.4) / np.exp(2 * world).sum())
    tied = [np.diag([0.1 + 0.2, 0.3])] * 2
    for analyse in partial(gameproof.stationary, beta=1), gameproof.stochastically_stable:
        with pytest.raises(gameproof.InputError, match="tolerance"):
            analyse(payoffs=tied)
    counts = [gameproof.stationary(beta=1, payoffs=tied, tolerance=t).maximisers for t in (0, 1e-9)]
    assert counts == [1, 2]
