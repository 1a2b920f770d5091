"""No rounding and no approximation decides a verdict, and a game's welfare is G."""

import itertools

import numpy as np
import pytest

import gameproof
from gameproof import InputError, rewards


@pytest.mark.parametrize("agents", [9, 30])
def test_the_shapley_value_of_a_weakest_link_is_factored(agents):
    world = rewards.from_formula("prod(a[i] for i in players)", agents=agents)
    assert rewards.factoredness(world, "shapley").verdict == "proved"


def test_sampled_orders_of_arrival_support_no_verdict():
    world = rewards.from_function(lambda a: a.min(axis=1), agents=12, actions=2)
    row = rewards.compare(world, "shapley")["shapley"]
    assert row.factoredness.verdict == "unknown" and not row.worst_equilibrium.complete
    assert row.worst_equilibrium.value is None


def test_the_shapley_value_by_counts_is_that_by_sets():
    def value(a):
        return np.sqrt((a**2).sum(axis=1)) * (1 + a.max(axis=1))

    profiles = list(itertools.product(range(3), repeat=5))
    by_sets, by_counts = (
        rewards.reward_function(
            rewards.from_function(value, agents=5, actions=3, anonymous=flag), "shapley"
        )(profiles)
        for flag in (False, True)
    )
    assert by_counts == pytest.approx(by_sets)
    assert by_counts.sum(axis=1) == pytest.approx(value(np.array(profiles)))


def test_our_own_division_breaks_no_tie():
    function = rewards.from_function(lambda a: a.sum(1) * (5 - a.sum(1)), agents=5, actions=2)
    formula = rewards.from_formula("sum(a) * (5 - sum(a))", agents=5)
    for world in (function, formula):
        worst = rewards.worst_equilibrium(world, "shapley")
        assert (worst.value, worst.complete) == (0, True)
        assert gameproof.nash(rewards.as_game(world, "shapley")).count == 6


@pytest.mark.parametrize("penalty", [1e6, 1e13, 1e40])
@pytest.mark.parametrize("unit", [1, 0.1])
def test_a_penalty_elsewhere_hides_no_disagreement(penalty, unit):
    def fine(a):
        return penalty * (a == 0).any(axis=1)

    world = rewards.from_function(
        lambda a: unit * a.sum(1) - fine(a),
        agents=3,
        actions=3,
        selfish=lambda a: -unit * a - fine(a)[:, None],
    )
    assert rewards.factoredness(world, "selfish").verdict == "refuted"


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("seed", range(5))
def test_a_correct_difference_reward_is_refuted_in_no_type_of_float(kind, seed):
    weights = np.random.default_rng(seed).integers(1, 9, 5).astype(kind) / kind(10)

    def value(a):
        loads = (a.astype(kind) * weights).sum(axis=1)
        return loads * (3 - loads)

    def difference(a):
        return np.stack([value(a) - value(a * others) for others in 1 - np.eye(5, dtype=int)], 1)

    world = rewards.from_function(value, agents=5, actions=3, selfish=difference)
    assert rewards.factoredness(world, "selfish").verdict != "refuted"


def test_a_near_tie_that_decides_asks_for_a_tolerance():
    world = rewards.from_table([0.1 + 0.2, 0.3], selfish=[[1, 1]])
    asked = rewards.factoredness(world, "selfish")
    assert asked.verdict == "unknown" and "tolerance=" in asked.scope and not asked
    assert rewards.factoredness(world, "selfish", tolerance=1e-9).verdict == "checked"
    assert rewards.factoredness(world, "selfish", tolerance=0).verdict == "refuted"

    ledge = rewards.from_table([[0.3, 0.1 + 0.2], [0, 5]])
    assert "tolerance=" in rewards.worst_equilibrium(ledge, "team").doubt
    assert rewards.worst_equilibrium(ledge, "team", tolerance=1e-9).value == 0.3
    assert rewards.worst_equilibrium(ledge, "team", tolerance=0).value == 5


def test_the_best_clamp_of_a_table_is_an_action_that_was_scored():
    world = rewards.from_table(np.diag([1, 2, 4]))
    result = rewards.best_clamp(world)
    noises = [rewards.learnability(world, f"wl:{k}", agent=0).noise.value for k in range(3)]
    assert result.clamp == np.argmin(noises) and result.best.noise.value == min(noises)
    assert result.mean is None and "mean action" not in str(result)


def test_the_shapley_value_of_a_table_asks_what_absence_is():
    table = [[5, 2], [3, 0]]
    with pytest.raises(InputError, match="absent="):
        rewards.factoredness(rewards.from_table(table), "shapley")
    paid = rewards.reward_function(rewards.from_table(table, absent=1), "shapley")([0, 0])
    assert paid.tolist() == [2, 3]


def coverage(kind=float):
    chance = (np.random.default_rng(3).random((4, 3, 7)) ** 3).astype(kind)

    def seen(facing):
        return (1 - (1 - facing.astype(kind).swapaxes(0, 1) @ chance).prod(axis=0)).sum(axis=1)

    return rewards.from_function(seen, agents=4, actions=np.eye(3))


@pytest.mark.parametrize("kind", [float, np.float32])
@pytest.mark.parametrize("utility", ["team", "wl0", "wla", "aristocrat", "shapley"])
def test_a_game_keeps_its_exact_potential_and_has_g_for_welfare(kind, utility):
    world = coverage(kind)
    game = rewards.as_game(world, utility)
    assert gameproof.potential(game).kind == "exact"
    ratio = rewards.optimum(world).value / rewards.worst_equilibrium(world, utility).value
    assert float(gameproof.nash(game).price_of_anarchy) == pytest.approx(ratio, rel=1e-6)
    profile = [2, 0, 1, 1]
    paid = game.payoff_tables()[:, *profile] / game.denominator
    assert list(paid) == pytest.approx(rewards.reward_function(world, utility)(profile), abs=1e-5)


@pytest.mark.parametrize("utility", ["wl0", "selfish", "shapley"])
def test_irrational_payoffs_keep_their_ties(utility):
    def worth(x):
        return x * np.exp(-x / 2)

    uses = np.eye(3, dtype=int)
    file = gameproof.loads('actions = [0, 1, 2]\n[define]\n"phi(x)" = "x * exp(-x / 2)"')
    counts = {
        gameproof.nash(rewards.as_game(world, utility)).count
        for world in (
            rewards.from_formula(file, agents=4),
            rewards.from_loads(worth, agents=4, uses=uses),
        )
    }
    assert counts == {36}


def test_a_game_asks_when_a_near_tie_decides_its_equilibria():
    ledge = rewards.from_table([[0.3, 0.1 + 0.2], [0, 5]])
    with pytest.raises(InputError, match="tolerance="):
        gameproof.nash(rewards.as_game(ledge, "wl0"))
    counts = [gameproof.nash(rewards.as_game(ledge, "wl0", tolerance=t)).count for t in (0, 1e-9)]
    assert counts == [1, 2]
