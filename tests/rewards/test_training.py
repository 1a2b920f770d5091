"""Rewards for a trainer, unequal action sets, noisy simulators and PettingZoo."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gameproof
from gameproof import InputError, rewards

MENUS = st.lists(
    st.lists(st.sets(st.integers(0, 2)), min_size=1, max_size=3), min_size=1, max_size=3
)


@given(MENUS, st.sampled_from(["team", "wl0", "wla", "aristocrat", "shapley"]))
def test_rewards_with_unequal_action_sets_follow_their_definitions(menus, name):
    def value(rows):
        return (np.sqrt(sum(rows, np.zeros(3))) * [1, 2, 5]).sum()

    tables = [np.array([np.isin(range(3), list(action)) for action in own]) * 1 for own in menus]

    def plain(agent, profile):
        rows = [table[k] for table, k in zip(tables, profile, strict=True)]
        others = rows[:agent] + rows[agent + 1 :]
        if name == "shapley":
            orders = itertools.permutations(range(len(rows)))
            earlier = [[rows[j] for j in order[: order.index(agent)]] for order in orders]
            return np.mean([value([*first, rows[agent]]) - value(first) for first in earlier])
        baselines = {
            "team": 0,
            "wl0": value(others),
            "wla": value([*others, tables[agent].mean(axis=0)]),
            "aristocrat": np.mean([value([*others, row]) for row in tables[agent]]),
        }
        return value(rows) - baselines[name]

    profiles = list(itertools.product(*(range(len(own)) for own in menus)))
    expected = np.array([[plain(i, a) for i in range(len(menus))] for a in profiles])
    for world in (
        rewards.from_loads(lambda x: np.sqrt(x) * [1, 2, 5], action_sets=menus, resources=3),
        rewards.from_function(value, action_sets=tables, batched=False),
    ):
        assert rewards.reward_function(world, name)(profiles) == pytest.approx(expected)
        best = max(value([t[k] for t, k in zip(tables, a, strict=True)]) for a in profiles)
        assert rewards.optimum(world).value == pytest.approx(best)


def test_a_batch_keeps_its_shape_and_coma_reads_each_policy():
    world = rewards.from_table([[1, 2, 4], [8, 16, 32]])
    coma = rewards.reward_function(world, "coma")
    policy = np.array([[[[1, 0, 0], [0, 0, 1]]], [[[0.5, 0.5, 0], [1, 0, 0]]]])
    assert coma([[[1, 0]], [[0, 1]]], policy=policy).tolist() == [[[7, -24]], [[-7, 1]]]
    assert coma.world_utility([[1, 2]]).tolist() == [32]
    for actions, message in [([2, 0], "0 to 1"), ([0, -1], "0 to 2"), ([0], "last axis")]:
        with pytest.raises(InputError, match=message):
            coma(actions, policy=policy[0, 0])


def test_a_formula_takes_action_sets():
    world = rewards.from_formula("a[0] - a[1]**2", action_sets=[[0, "1/2"], [3, -2, 5]])
    assert (rewards.optimum(world).value, rewards.optimum(world).profile) == (-3.5, (1, 1))
    assert gameproof.nash(rewards.as_game(world, "wla")).count == 1


def test_the_command_line_takes_action_sets(cli, tmp_path):
    (path := tmp_path / "w.toml").write_text(
        'actions = [1, 2, 4]\n[define]\n"phi(x)" = "min(x, 1)"'
    )
    optima = [
        cli("rewards", path, "--actions", sets, "--json").json["optimum"]
        for sets in ("1,2;2,4;1,2", "1,2;2,1;1,2")
    ]
    assert optima == [3, 2]
    assert "not one of the file's" in cli("rewards", path, "--actions", "1,2;3,4").err


def crowded(a, seed):
    rng = np.random.default_rng(seed)
    return a.sum() * (3.5 - a.sum()) + 10 * rng.normal() + 0.3 * a @ rng.normal(size=len(a))


def noisy(**options):
    return rewards.from_simulator(crowded, agents=4, actions=2, **options)


def test_a_noisy_world_is_never_proved_and_keeps_to_its_budget():
    made = []

    def counted(a, seed):
        made.append(seed)
        return crowded(a, seed)

    world = rewards.from_simulator(counted, agents=4, actions=2, calls=1500)
    for analysis in (rewards.factoredness, rewards.learnability):
        made.clear()
        result = analysis(world, "wl0")
        assert 700 < result.calls == len(made) <= 1500
    assert rewards.factoredness(world, "wl0").verdict == "checked"
    with pytest.raises(InputError, match="calls="):
        rewards.factoredness(noisy(calls=20), "wl0")


def test_common_seeds_find_a_clash_under_heavy_noise():
    world = noisy(calls=3000, selfish=lambda a, seed: a + np.random.default_rng(seed).normal())
    witness = rewards.factoredness(world, "selfish").witness
    assert sum(witness.profile) - witness.profile[witness.agent] >= 2


def test_noise_alone_refutes_nothing():
    def own(a, seed):
        mean = a.sum() * (3 - a.sum())
        return mean + a * np.random.default_rng(seed + 1).normal(size=4)

    def value(a, seed):
        return a.sum() * (3 - a.sum()) + a @ np.random.default_rng(seed).normal(size=4)

    world = rewards.from_simulator(value, agents=4, actions=2, selfish=own, calls=800)
    assert "refuted" not in {
        rewards.factoredness(world, "selfish", seed=s).verdict for s in range(8)
    }


def test_noisy_intervals_hold_the_true_learnability():
    steady = rewards.from_function(lambda a: a.sum(1) * (3.5 - a.sum(1)), agents=4, actions=2)
    known = rewards.learnability(steady, "wl0")
    truth = (known.signal.value / (known.noise.value + 0.3**2 / 2)) ** 0.5
    world = noisy(calls=1200)
    intervals = [rewards.learnability(world, "wl0", seed=seed).interval for seed in range(20)]
    assert sum(low < truth < high for low, high in intervals) >= 18
    assert max(high / low for low, high in intervals) < 2


def test_a_simulator_that_ignores_its_seed_is_refused():
    with pytest.raises(InputError, match="randomness from the seed"):
        rewards.from_simulator(
            lambda a, seed: np.random.default_rng().random(), agents=2, actions=2
        )
    with pytest.raises(InputError, match="noisy"):
        rewards.optimum(noisy())


@pytest.fixture
def spread(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    return pytest.importorskip("pettingzoo.mpe.simple_spread.simple_spread")


def episode(env, plan, seed):
    env.reset(seed=seed)
    steps = [env.step(dict(zip(env.possible_agents, row, strict=True)))[1] for row in plan]
    return np.array([list(paid.values()) for paid in steps])


@pytest.mark.parametrize("wrapper", [rewards.DifferenceRewards, rewards.TeamRewards])
def test_the_wrappers_pass_pettingzoos_own_tests(spread, wrapper):
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    parallel_api_test(wrapper(spread.parallel_env(max_cycles=8)), num_cycles=20)
    parallel_seed_test(lambda: wrapper(lambda: spread.parallel_env(max_cycles=5)), num_cycles=10)


def test_a_difference_reward_is_the_teams_less_that_of_an_episode_without_the_agent(spread):
    env, plan = spread.parallel_env(), np.random.default_rng(0).integers(5, size=(10, 3))
    team = episode(env, plan, 7).sum(axis=1)
    without = [episode(env, plan * others, 7).sum(axis=1) for others in 1 - np.eye(3, dtype=int)]
    paid = episode(rewards.DifferenceRewards(env), plan, 7)
    assert paid == pytest.approx((team - without).T) and np.abs(paid).sum(axis=0).min() > 0.01


def test_a_world_from_an_environment(spread):
    env = spread.parallel_env(N=2, max_cycles=4)
    world = rewards.from_pettingzoo(env, seed=3)
    returns = {a: episode(env, [a] * 4, 3).sum() for a in itertools.product(range(5), repeat=2)}
    assert rewards.optimum(world).profile == max(returns, key=returns.get)

    policies = {"agent_0": [0, lambda seen: 1 + (seen[4] > 0)], "agent_1": [0, 3, 4]}
    random = rewards.from_pettingzoo(env, actions=policies, steps=2, calls=400)
    low, high = rewards.learnability(random, "team").interval
    assert random.sizes.tolist() == [2, 3] and low < 0.1 < high + 0.1
    with pytest.raises(InputError, match="turn by turn"):
        rewards.from_pettingzoo(spread.env())
    with pytest.raises(InputError, match="cannot be listed"):
        rewards.from_pettingzoo(spread.parallel_env(continuous_actions=True))
    with pytest.raises(InputError, match="clamp="):
        rewards.DifferenceRewards(env, clamp=9)
