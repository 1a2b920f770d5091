"""The bar problem, against figures that were computed apart from this project."""

import numpy as np
import pytest

from gameproof import rewards
from gameproof.verify.audit.experiments import wonderful_life

OPTIMA = [6.621865, 11.090784, 12.108318, 12.228119, 11.924571, 13.614809]
UNIFORM = [3.751109, 7.202831, 7.533693, 8.018655, 8.592114, 11.755481]
SCORES = {
    "team": [0.36, 0.44, 0.47, 0.44, 0.33, 0.22],
    "wl0": [0.98, 0.96, 0.95, 0.95, 0.94, 0.88],
    "wl1": [0.63, 0.70, 0.83, 0.88, 0.96, 1.00],
    "wla": [1.00, 1.00, 0.99, 0.99, 0.98, 1.00],
    "coma": [1.00, 0.99, 0.99, 0.99, 1.00, 0.99],
}


@pytest.mark.parametrize("nights", range(1, 7))
def test_optimum_uniform_play_and_tuned_scores(nights):
    tried = list(SCORES) if nights in (1, 6) else [list(SCORES)[nights - 2]]
    learning = rewards.learn(rewards.bar(nights), tried, runs=200)
    assert learning.optimum.complete and learning.uniform.exact
    assert learning.optimum.value == pytest.approx(OPTIMA[nights - 1], abs=1e-6)
    assert learning.uniform.value == pytest.approx(UNIFORM[nights - 1], abs=1e-6)
    for name in tried:
        assert learning[name].score.value == pytest.approx(SCORES[name][nights - 1], abs=0.04), name


def test_scores_at_given_temperatures():
    learning = rewards.learn(
        rewards.bar(), ["wla", "wl0"], temperature=[0.001, 0.01, 0.05], runs=200
    )
    scores = [result.score.value for result in learning]
    assert scores == pytest.approx([0.97, 0.99, 0.49, 0.39, 0.93, 0.49], abs=0.04)


def test_selfish_agents_do_no_better_than_chance():
    assert abs(rewards.learn(rewards.bar(), "selfish")["selfish"].score.value) < 0.05


def test_with_short_memories_absence_beats_the_average_action():
    learning = rewards.learn(rewards.bar(), ["wl0", "wla"], ageing=0.5, runs=400)
    assert learning["wl0"].score.bounds[0] > learning["wla"].score.bounds[1]


def test_comparison():
    comparison = rewards.compare(rewards.bar())
    expected = {"team": 0.217, "wl0": 0.951, "wl1": 0.456, "wla": 0.994, "aristocrat": 1}
    for name, value in expected.items():
        row = comparison[name]
        assert row.learnability.exact and row.learnability.value == pytest.approx(value, abs=5e-4)
        assert row.factoredness.verdict == "proved"
    selfish = comparison["selfish"]
    assert selfish.factoredness.verdict == "refuted" and not comparison
    assert selfish.worst_equilibrium.value < UNIFORM[0] < comparison["wl0"].worst_equilibrium.value

    witness = selfish.factoredness.witness
    before, after = list(witness.profile), list(witness.profile)
    after[witness.agent] = witness.action
    loads = [np.bincount(profile, minlength=7) for profile in (before, after)]
    assert witness.world_utility == pytest.approx([(x * np.exp(-x / 3)).sum() for x in loads])
    own = [x[profile[witness.agent]] for x, profile in zip(loads, (before, after), strict=True)]
    assert witness.private_utility == pytest.approx(np.exp(-np.array(own) / 3))


def test_the_mean_clamp_is_near_the_bound_and_the_best_is_between():
    result = rewards.best_clamp(rewards.bar())
    assert result.mean_action == pytest.approx([1 / 7] * 7)
    assert result.bound.noise.value < result.best.noise.value < result.mean.noise.value
    assert 1.011 < result.mean.noise.value / result.bound.noise.value < 1.012


def test_the_team_game_fades_as_the_root_of_the_size():
    scaling = rewards.scaling(lambda n: rewards.bar(agents=n), [60, 120, 240], ["team", "wla"])
    assert scaling.exponent("team") == pytest.approx(-0.5, abs=0.06)
    assert scaling.exponent("wla") == pytest.approx(0, abs=0.01)


def test_the_audit_reproduces_all_but_the_team_games_drop():
    results = {result.id: result for result in wonderful_life.results()}
    assert all(result.as_expected and result.claim.assumptions for result in results.values())
    assert [name for name, result in results.items() if not result] == ["figure-1a-team-drops-more"]
    assert "contradicted: the fall of team" in results["figure-1a-team-drops-more"].scope
    assert len(results["C6"].charts[0].curves) == 4


@pytest.mark.parametrize(
    ("centre", "verdict", "word"),
    [
        (1, "reproduced", "closest"),
        (0, "not-reproduced", "not established"),
        (-1, "not-reproduced", "contradicted"),
    ],
)
def test_a_statement_is_reproduced_only_when_established(centre, verdict, word):
    bound = wonderful_life.Bound("x", centre + np.linspace(-1, 1.1, 20), above=0)
    result = wonderful_life.Reading("id", "says", "test", [bound]).result(())
    assert result.verdict == verdict and word in result.scope
