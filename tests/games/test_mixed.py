"""Mixed and correlated equilibria, against QuantEcon, scipy and the other exact method."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from games.cases import BEST_SHOT, payoffs_of
from scipy.optimize import linprog

import gameproof
from gameproof import InputError, TooLargeError
from gameproof.numeric.games.mixed import bimatrix, polymatrix

CHICKEN = [[[0, 7], [2, 6]], [[0, 2], [7, 6]]]


def normalised(found):
    return {tuple(tuple(Fraction(x, sum(own)) for x in own) for own in each) for each in found}


def is_equilibrium(game, mixtures):
    payoffs = payoffs_of(game)
    for player, own in enumerate(mixtures):
        worth = [0] * len(own)
        for profile, paid in payoffs.items():
            others = [
                p[x] for k, (p, x) in enumerate(zip(mixtures, profile, strict=True)) if k != player
            ]
            worth[profile[player]] += paid[player] * np.prod(others)
        if sum(own) != 1 or any(
            p < 0 or (p and w < max(worth)) for p, w in zip(own, worth, strict=True)
        ):
            return False
    return True


def test_random_games_agree_with_quantecon():
    peer, rng = pytest.importorskip("quantecon.game_theory"), np.random.default_rng(0)
    for shape in [(2, 2), (3, 3), (2, 9), (7, 4), (8, 8), (11, 11)]:
        row, column = rng.normal(size=(2, *shape))
        theirs = peer.vertex_enumeration(peer.NormalFormGame(np.stack([row, column], axis=-1)))
        ours = gameproof.nash(payoffs=[row, column], mixed=True)
        flat = [
            sorted(np.hstack(each).astype(float).round(7).tolist() for each in found)
            for found in (ours.probabilities, theirs)
        ]
        assert np.allclose(*flat) and not ours.infinite


@pytest.mark.parametrize("size", [1, 2, 3, 4, 10])
def test_a_coordination_game_has_an_equilibrium_for_each_set_of_actions(size):
    table = np.diag(np.arange(1, size + 1))
    found = gameproof.nash(payoffs=[table, table], mixed=True)
    assert found.count == 2**size - 1 and not found.infinite
    assert found.payoffs[-1] == (1 / sum(Fraction(1, k + 1) for k in range(size)),) * 2


@pytest.mark.parametrize("scale", [1, 10**5, 10**30, 10**400])
def test_both_methods_agree_on_degenerate_games(scale):
    rng = np.random.default_rng(1)
    for _ in range(25):
        shape = (2, *rng.integers(1, 5, 2))
        tables = rng.integers(3, size=shape).astype(object) * scale + (rng.random(shape) < 0.15)
        game = gameproof.game(payoffs=list(tables))
        expected, infinite = polymatrix.extreme_equilibria(game)
        assert normalised(bimatrix.extreme_equilibria(*tables)) == normalised(expected)
        found = gameproof.nash(game, mixed=True)
        assert set(found.probabilities) == normalised(expected) and found.infinite == infinite
        assert all(is_equilibrium(game, each) for each in found.probabilities)


def test_dominated_actions_leave_a_large_game_within_reach():
    own, other = np.indices((80, 80))
    cournot = own * (80 - own - other)
    found = gameproof.nash(payoffs=[cournot, cournot.T], mixed=True)
    assert {x for each in found.equilibria for x, p in each[0].items() if p} == {26, 27}


def test_network_games_have_every_pure_equilibrium_and_only_equilibria():
    matching = "sum(1 + a[i] for j in nbrs(G, i) if a[j] == a[i])"
    for game in (
        gameproof.game("cycle:5", parameters={"theta": 2}),
        gameproof.game("path:3", matching, actions=3),
        gameproof.game("path:3", matching, actions=[[0, 1], [0, 1, 2], [1, 2]]),
    ):
        found = gameproof.nash(game, mixed=True)
        assert all(is_equilibrium(game, each) for each in found.probabilities)
        pure = [each for each in found.probabilities if all(1 in own for own in each)]
        assert len(pure) == gameproof.nash(game).count < found.count
        table = gameproof.game(payoffs=list(game.payoff_tables()))
        assert gameproof.nash(table, mixed=True).probabilities == found.probabilities


def test_what_is_out_of_reach_is_refused():
    with pytest.raises(InputError, match="two others jointly"):
        gameproof.nash("path:3", BEST_SHOT, mixed=True)
    for kind in ("mixed", "correlated"):
        with pytest.raises(TooLargeError, match="up to"):
            gameproof.nash("karate", parameters={"theta": 9}, **{kind: True})
    with pytest.raises(TooLargeError, match="40 x 40"):
        gameproof.nash(payoffs=list(np.random.default_rng(0).random((2, 40, 40))), mixed=True)


@pytest.mark.parametrize("kind", [True, "coarse"])
def test_correlated_equilibria_agree_with_a_programme_in_floats(kind):
    rng = np.random.default_rng(2)
    for sizes in [(2, 2), (4, 3), (2, 3, 2), (3, 3, 3)]:
        game = gameproof.game(payoffs=list(rng.integers(9, size=(len(sizes), *sizes))))
        payoffs, rows = payoffs_of(game), []
        for i, size in enumerate(sizes):
            for old, new in itertools.product(
                [None] if kind == "coarse" else range(size), range(size)
            ):
                gains = (
                    payoffs[(*a[:i], new, *a[i + 1 :])][i] - u[i] if old in (None, a[i]) else 0
                    for a, u in payoffs.items()
                )
                rows.append(list(gains))
        welfare = np.array([sum(paid) for paid in payoffs.values()])
        found = gameproof.nash(game, correlated=kind)
        for sign, value, chances in (
            (-1, found.best, found.best_distribution),
            (1, found.worst, found.worst_distribution),
        ):
            expected = linprog(sign * welfare, rows, [0] * len(rows), [[1] * len(welfare)], [1])
            p = np.array([chances.get(profile, 0) for profile in payoffs])
            assert sign * expected.fun == pytest.approx(float(value))
            assert p.sum() == 1 and p @ welfare == value and (np.array(rows) @ p <= 0).all()


def test_the_command_gives_exact_numbers(cli, tmp_path):
    gameproof.write_nfg(gameproof.game(payoffs=CHICKEN), path := tmp_path / "chicken.nfg")
    mixed = cli("nash", path, "--mixed", "--json").json
    assert mixed["count"] == 3 and mixed["equilibria"][-1] == [["1/3", "2/3"]] * 2
    assert "({0: 1/3, 1: 2/3}, {0: 1/3, 1: 2/3})" in cli("nash", path, "--mixed").out
    correlated = cli("nash", path, "--correlated", "--json").json["correlated"]
    assert correlated["best"] == "21/2" and len(correlated["best_distribution"]) == 3
