import pickle

import networkx as nx
import numpy as np
import pytest

import gameproof
from gameproof import rewards
from gameproof.numeric.learning.dynamics import learner

ACTIONS = [[0, 1, 2, 3], [1, 2], [0, 1, 2]]
PAYOFF = "a[i] / 2 - abs(sum(a) - 4)"


def payoff(i, a):
    return a[i] / 2 - abs(sum(a) - 4)


@pytest.mark.parametrize(
    "options",
    [
        {"beta": 1},
        {"beta": 1, "rule": "binary"},
        {"beta": 1, "moves": nx.path_graph(4)},
        {"rule": "best-response", "moves": lambda player, x: [x - 1, x + 1]},
    ],
)
def test_a_function_its_tables_and_their_compiled_loop_make_the_same_moves(options, monkeypatch):
    options |= {"players": 3, "actions": ACTIONS, "steps": 300, "start": "random"}
    runs = [gameproof.simulate(payoff, **options), gameproof.simulate(game=PAYOFF, **options)]
    monkeypatch.setattr(learner, "_MAX_INTERPRETED_STEPS", 0)
    runs.append(gameproof.simulate(game=PAYOFF, **options))
    assert runs[0].shares.tolist() == runs[1].shares.tolist() == runs[2].shares.tolist()


@pytest.mark.parametrize("moves", [None, "path:4", {0: [1, 2, 3], 1: [0, 2], 2: [0, 1], 3: [0]}])
def test_binary_learning_has_the_gibbs_law_where_moves_can_be_undone(moves):
    game = gameproof.game(None, PAYOFF, players=3, actions=ACTIONS)
    run = gameproof.simulate(game, 1, rule="binary", moves=moves, steps=200_000)
    assert run.converged
    exact = gameproof.stationary(game, 1).marginal_arrays[0]
    assert run.marginal_array == pytest.approx(exact, abs=0.01)


def test_no_player_jumps_past_its_moves():
    options = {"players": 1, "actions": 9, "steps": 300, "burn_in": 0, "start": 0, "chains": 1}
    run = gameproof.simulate(lambda i, a: a[0], 0.5, moves="path:9", **options)
    assert set(np.diff(run.shares[0].argmax(axis=1))) == {-1, 0, 1}


def test_best_responses_end_at_equilibria_or_say_that_they_cycle(cli):
    game = gameproof.game("cycle:9", "a[i] * (0.5 - max(a[j] for j in nbrs(G, i)))")
    run = gameproof.simulate(game, rule="best-response", steps=500, chains=6)
    assert run.converged
    assert all(profile in gameproof.nash(game).equilibria for profile in run.final_profiles())
    pennies = "(1 if a[0] == a[1] else -1) * (1 - 2 * i)"
    options = "--players", "2", "--game", pennies, "--rule", "best-response", "--steps", "99"
    found = cli("simulate", *options, "--json").json
    assert (found["converged"], found["at_equilibrium"]) == (False, [False] * 4)


def test_twenty_named_players_learn_to_cover_their_targets():
    reach = {f"car {k}": [f"t{k}", f"t{(k + 1) % 20}", "idle"][: 2 + k % 2] for k in range(20)}

    def covered(a):
        return len(set(a.values()) - {"idle"})

    options = {"actions": reach, "welfare": covered, "steps": 1000, "chains": 2, "start": "random"}
    run = gameproof.simulate(lambda i, a: covered(a) - covered(a | {i: "idle"}), 9, **options)
    assert run.welfare[:, -1].tolist() == list(map(covered, run.final_profiles()))
    assert run.welfare[:, -1].min() >= 19 > run.welfare[:, 0].max()
    assert str(pickle.loads(pickle.dumps(run))) == str(run)


def test_a_world_is_learnt_under_its_utility():
    table = np.random.default_rng(0).integers(0, 4, (3, 3, 3))
    run = gameproof.simulate(rewards.from_table(table), 1, utility="wl0", steps=4000, chains=2)
    weights = np.exp(table) / np.exp(table).sum()
    assert run.marginal_array[0] == pytest.approx(weights.sum(axis=(1, 2)), abs=0.06)
    assert run.welfare[0, -1] == table[*run.final_profiles()[0].values()]


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (payoff, {"beta": 1}, "how many play"),
        (lambda i, a: None, {"beta": 1, "players": 2}, "one number"),
        (lambda i, a: np.nan, {"beta": 1, "players": 2}, "finite"),
        (payoff, {"beta": 1, "players": 2, "parameters": {"c": 1}}, "cannot take `parameters`"),
        (payoff, {"players": 2}, "rationality"),
        (payoff, {"beta": 1, "players": 2, "rule": "best-response"}, "leave out beta"),
        (payoff, {"beta": 1, "players": 2, "moves": {0: [1]}}, "in reach of the action `1`"),
        (payoff, {"beta": 1, "players": 2, "moves": lambda i, x: ["up"]}, "let no player"),
        (payoff, {"beta": 1, "players": 2, "moves": "path:2", "rule": "log-linear"}, "binary"),
        ("path:3", {"beta": 1, "utility": "wl0"}, "no world"),
    ],
)
def test_bad_requests_name_the_cause(source, options, words):
    with pytest.raises(gameproof.InputError, match=words):
        gameproof.simulate(source, **options)


def test_the_command_runs_a_world_under_each_utility(cli):
    options = "--agents", "20", "--beta", "30", "--steps", "300", "--chains", "1", "--json"
    best = 6 * 3 / np.e + 2 * np.exp(-2 / 3)
    found = cli("simulate", "bar", "--capacity", "3", *options, "--sweep", "utility=team,wl0").json
    assert [point["welfare"] for point in found["points"]] == pytest.approx([best] * 2, abs=0.1)
