import math
from fractions import Fraction

import mpmath
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from learning.oracles import directed_game, law_of, table_games, times_to, transitions

import gameproof
from gameproof.numeric.learning.dynamics import relaxation
from gameproof.numeric.learning.dynamics.chain import REVISIONS, Chain
from gameproof.numeric.learning.dynamics.stability import resistances

RULES = st.sampled_from(REVISIONS)


@given(table_games(), st.sampled_from([0, 1, 30, 150]), RULES)
def test_law_and_times_solve_the_linear_systems(game, beta, revision):
    chain = Chain(game, revision)
    targets = sorted({chain.count - 1, chain.count // 2})
    with mpmath.workdps(40 + 20 * beta):
        matrix = transitions(game, beta, revision)
        law = [float(mpmath.log(p)) for p in law_of(matrix)]
        times = times_to(matrix, targets)
        times = [-math.inf if k in targets else float(mpmath.log(t)) for k, t in enumerate(times)]
    assert chain.log_law(beta).ravel() == pytest.approx(law, rel=1e-13, abs=1e-12)
    assert chain.log_times(beta, np.array(targets)).ravel() == pytest.approx(
        times, rel=1e-13, abs=1e-12
    )


@pytest.mark.parametrize("beta", [0.5, 80, 1e6])
def test_the_chain_of_a_potential_game_has_the_gibbs_law(beta):
    game = gameproof.game("cycle:8", parameters={"theta": 4})
    chain, gibbs = (gameproof.stationary(game, beta, method=m) for m in ("chain", "enumeration"))
    assert chain.p_optimum == pytest.approx(gibbs.p_optimum, rel=1e-12)
    assert chain.log_probability("01100101") == pytest.approx(
        gibbs.log_probability("01100101"), rel=1e-12
    )


@settings(max_examples=25)
@given(table_games(), RULES)
def test_resistances_are_the_costs_of_the_cheapest_trees(game, revision):
    chain = Chain(game, revision)
    tops, trees = chain.tops(), []
    for root in range(chain.count):
        moves = nx.DiGraph()
        moves.add_nodes_from(range(chain.count))
        moves.add_weighted_edges_from(
            (b, a, -int(tops[a, b])) for a, b in np.argwhere(chain.possible()) if a not in (b, root)
        )
        tree = nx.minimum_spanning_arborescence(moves)
        trees.append(sum(cost for _, _, cost in tree.edges(data="weight")))
    assert resistances(chain).tolist() == [cost - min(trees) for cost in trees]


@pytest.mark.parametrize("revision", REVISIONS)
def test_stable_states_keep_their_probability(revision):
    game = directed_game(5, 2, seed=3)
    kept = np.argwhere(Chain(game, revision).log_law(1e6) > -100)
    assert gameproof.stochastically_stable(game, revision=revision).array.tolist() == kept.tolist()


def test_stable_states_depend_on_who_revises():
    game = gameproof.game(payoffs=[np.eye(2, dtype=int)] * 2)
    states = {
        r: gameproof.stochastically_stable(game, revision=r).array.tolist() for r in REVISIONS
    }
    assert states["one-at-a-time"] == states["independent"] == [[0, 0], [1, 1]]
    assert states["synchronous"] == [[0, 0], [0, 1], [1, 0], [1, 1]]
    # With moves at the same time, a common interest need not end at its maximum.
    game = gameproof.game(payoffs=[np.array([[[7, 3], [2, 9]], [[1, 3], [6, 7]]])] * 3)
    assert gameproof.stochastically_stable(game).array.tolist() == [[0, 1, 1]]
    assert gameproof.stochastically_stable(game, revision="independent").array.tolist() == [
        [0, 0, 0]
    ]
    with mpmath.workdps(300):
        assert law_of(transitions(game, 20, "independent"))[0] > 0.999


def test_stability_is_decided_below_float_precision():
    theta = Fraction(3) + Fraction(1, 10**40)
    found = gameproof.stochastically_stable("cycle:6", parameters={"theta": theta})
    assert found.states == (dict.fromkeys(range(6), 0),)


@settings(max_examples=20)
@given(table_games(), st.sampled_from([0, Fraction(1, 2), 1]), RULES, st.sampled_from([0.25, 0.01]))
def test_mixing_time_is_the_first_step_within_epsilon(game, beta, revision, epsilon):
    matrix = transitions(game, beta, revision)
    law = np.array(law_of(matrix).tolist(), float).T
    matrix = np.array(matrix.tolist(), float)
    found = gameproof.learning_time(game, beta, revision=revision, epsilon=epsilon)

    def distance(steps):
        return np.abs(np.linalg.matrix_power(matrix, steps) - law).sum(axis=1).max() / 2

    assert distance(found.mixing_time) < epsilon + 1e-12 < distance(found.mixing_time - 1)
    if found.note is None:
        assert 1 - found.gap == pytest.approx(
            np.abs(np.linalg.eigvals(matrix - law)).max(), abs=1e-7
        )


@pytest.mark.parametrize("tilt", [0, 1])
def test_a_gap_far_below_float_precision_keeps_its_digits(tilt):
    first, second = np.array([[3, 0], [0, 2]]), np.array([[3, 0], [tilt, 2]])
    game = gameproof.game(payoffs=[first, second])
    with mpmath.workdps(150):
        moduli = sorted(map(abs, mpmath.eig(transitions(game, 60), right=False)))
        expected = float(1 - moduli[-2])
    found = gameproof.learning_time(game, 60)
    assert expected < 1e-20
    assert found.gap == pytest.approx(expected, rel=1e-11, abs=0)
    assert found.mixing_time == pytest.approx(math.log(4) / expected, rel=1e-6)


def test_a_gap_keeps_its_digits_when_the_way_to_the_top_is_long():
    ladder = np.diag(np.arange(20) * 2 + 50) + np.diag(np.arange(19) * 2 + 51, -1)
    game = gameproof.game(payoffs=[ladder, ladder])
    matrix = Chain(game).matrix(30)
    expected = 1 - np.linalg.eigvalsh(np.sqrt(matrix * matrix.T))[-2]
    assert gameproof.learning_time(game, 30).gap == pytest.approx(expected, rel=1e-12)


def test_an_ill_conditioned_gap_is_not_given_more_digits_than_it_has():
    # Each player follows the one before, so the eigenvalue 1 - 1/N is defective.
    game = gameproof.game(
        nx.path_graph(6, nx.DiGraph), "sum(1 if a[i] == a[j] else 0 for j in nbrs(G, i))"
    )
    found = gameproof.learning_time(game, 1)
    if found.gap is None:
        assert "sensitive" in found.note
    else:
        assert found.gap == pytest.approx(1 / 6, rel=0.03 if found.note else 1e-11)


def test_mixing_on_the_command_line(cli):
    found = cli(
        "mixing", "cycle:4", "--set", "theta=1", "--beta", "0,1e6", "--start", "1", "--json"
    ).json
    uniform, frozen = found["results"]
    assert uniform["spectral_gap"] == pytest.approx(1 / 4, rel=1e-12)
    assert uniform["expected_time"]["worst"] == pytest.approx(2 * 64 / 3, rel=1e-12)
    assert uniform["expected_time"]["start"] == 0
    assert (frozen["spectral_gap"], frozen["expected_time"]["worst"]) == (None, None)
    assert "Lower beta" in frozen["note"]
    assert frozen["log_expected_time"]["worst"] == pytest.approx(5e5, rel=1e-5)
    assert found["stochastically_stable"] == {name: [[1, 1, 1, 1]] for name in REVISIONS}


def test_large_games_get_their_maximiser_or_a_refusal(cli):
    text = cli("mixing", "grid:6x6", "--set", "theta=20").out
    assert "one-at-a-time: (everyone plays 0)" in text
    assert "synchronous: not found" in text
    run = cli("mixing", "cycle:30", "--set", "theta=2", "--beta", "1")
    assert run.status == 2
    assert "1,073,741,824 profiles" in run.err
    assert "simulate" in run.err


@pytest.mark.parametrize(
    ("graph", "beta", "epsilon"),
    [("cycle:7", 0, 0.25), ("wheel:7", 1.5, 0.25), ("wheel:7", 9, 0.25), ("path:7", 20, 1e-3)],
)
def test_slow_modes_agree_with_squaring(graph, beta, epsilon, monkeypatch):
    game = gameproof.game(graph, parameters={"theta": 3})
    expected = gameproof.learning_time(game, beta, epsilon=epsilon)
    monkeypatch.setattr(relaxation, "_MAX_DENSE", 0)
    monkeypatch.delattr(relaxation, "_by_squaring")
    found = gameproof.learning_time(game, beta, epsilon=epsilon)
    assert found.gap == pytest.approx(expected.gap, rel=1e-12)
    assert found.mixing_time == pytest.approx(expected.mixing_time, rel=1e-9)
