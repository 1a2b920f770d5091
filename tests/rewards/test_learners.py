import tracemalloc
import warnings

import numpy as np
import pytest

from gameproof import rewards
from gameproof.numeric.rewards.learners import kernels

SHORT = {"warmup": 5, "weeks": 30, "runs": 6}
USES = np.array([[1, 0], [0, 1], [1, 1]])


def worth(x):
    return x * np.exp(-x / np.array([2, 3]))


def test_the_learners_follow_their_definition():
    """Plain learners, given the same random numbers, make the same choices."""
    agents, temperature, ageing = 4, 0.05, 0.8
    world = rewards.from_loads(worth, agents=agents, uses=USES)
    result = rewards.learn(
        world, "coma", temperature=temperature, ageing=ageing, **SHORT | {"runs": 1}
    )

    key = int(np.random.SeedSequence(0, spawn_key=[0]).generate_state(1, np.uint64)[0])
    keys = [np.uint64((key + i * 0x7F4A7C1500000000) % 2**64) for i in range(agents)]
    sums, weights, values = np.zeros((agents, 3)), np.zeros((agents, 3)), []
    for week in range(35):
        estimates = sums / np.where(weights > 0, weights, 1)
        odds = np.exp(estimates / temperature * (week >= 5))
        policy = odds / odds.sum(axis=1, keepdims=True)
        draws = [kernels._uniform(key, week) for key in keys]
        choices = [np.searchsorted(row.cumsum(), u) for row, u in zip(policy, draws, strict=True)]
        loads = USES[choices].sum(axis=0)
        values.append(worth(loads).sum())
        sums, weights = sums * ageing, weights * ageing
        for i, k in enumerate(choices):
            sums[i, k] += values[-1] - policy[i] @ worth(loads - USES[k] + USES).sum(axis=1)
            weights[i, k] += 1
    assert result["coma"].weekly[0] == pytest.approx(values)


@pytest.mark.parametrize("agents", [3, 12])
@pytest.mark.parametrize("utility", ["team", "wl0", "wla", "aristocrat", "coma"])
def test_compiled_listed_and_weekly_runs_agree(utility, agents):
    worlds = [
        rewards.from_loads(worth, agents=agents, uses=USES),
        rewards.from_loads(lambda x: worth(x).sum(axis=1), agents=agents, uses=USES),
        rewards.from_function(lambda s: worth(s.sum(1)).sum(1), agents=agents, actions=USES),
    ]
    runs = [rewards.learn(w, utility, temperature=0.03, optimum=9, **SHORT) for w in worlds]
    for other in runs[1:]:
        assert other[utility].weekly == pytest.approx(runs[0][utility].weekly)


def test_a_seed_fixes_each_run_whatever_the_cores_and_the_other_runs():
    def scores(**settings):
        return rewards.learn(rewards.bar(), "wl0", tuning_runs=2, weeks=50, **settings)[
            "wl0"
        ].scores

    assert (scores(workers=1, runs=30) == scores(workers=3, runs=30)).all()
    assert (scores(runs=30)[:7] == scores(runs=7)).all()
    assert (scores(runs=7, seed=1) != scores(runs=7)).all()


@pytest.mark.parametrize("temperature", [0, 5e-324, 1e-300, 1e-9])
def test_cold_learners_are_greedy_and_do_not_overflow(temperature):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        world = rewards.from_table([[-1e9, 0], [0, 1e9]])
        result = rewards.learn(world, "wl0", temperature=temperature, **SHORT | {"warmup": 30})
    assert result["wl0"].score.value == 1


def test_hot_learners_play_uniformly_over_the_actions_that_they_have():
    world = rewards.from_table([[0, 1, 2, 3], [40, 50, 60, 70]])
    result = rewards.learn(world, "team", temperature=1e9, runs=50)["team"]
    assert result.policy == pytest.approx(world.uniform)
    assert abs(result.score.value) < 0.03


def test_the_vectorised_exponential():
    points = np.linspace(-700, 700, 2001)
    assert [kernels._exp(x) for x in points] == pytest.approx(np.exp(points), rel=1e-12, abs=0)


def test_memory_is_linear_in_the_agents():
    def peak(agents):
        world = rewards.bar(agents=agents)
        tracemalloc.start()
        rewards.learn(world, "wla", temperature=0.01, runs=1, warmup=2, weeks=3, optimum=agents)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(10)
    assert peak(100_000) < min(12 * peak(10_000), 300e6)
