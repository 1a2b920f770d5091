"""Each analysis, against plain loops over all profiles."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import gameproof
from gameproof import rewards

IMPERSONAL = ["team", "wl0", "wl1", "wla", "aristocrat", "coma", "selfish", "shapley"]


def switched(profile, agent, action):
    return (*profile[:agent], action, *profile[agent + 1 :])


def plain_moments(pay, sizes, policy, agent):
    """Signal and noise of `pay(agent, profile)`."""
    others = [a for a in itertools.product(*map(range, sizes)) if a[agent] == 0]
    chances = [math.prod(policy[j][k] for j, k in enumerate(a) if j != agent) for a in others]
    own = np.array(policy[agent][: sizes[agent]])
    table = np.array([[pay(agent, switched(a, agent, k)) for k in range(len(own))] for a in others])
    return (
        chances @ ((table - (table @ own)[:, None]) ** 2 @ own),
        (chances @ (table - chances @ table) ** 2) @ own,
    )


def plain_equilibria(pay, sizes):
    return [
        a
        for a in itertools.product(*map(range, sizes))
        if all(
            pay(i, a) >= pay(i, switched(a, i, k)) - 1e-9
            for i, size in enumerate(sizes)
            for k in range(size)
        )
    ]


def plain_utility(name, uses, worth, policy):
    """The textbook definitions, in a world of loads."""

    def value(rows):
        return worth(sum(rows, np.zeros(uses.shape[1]))).sum()

    def pay(agent, profile):
        rows = [uses[k] for k in profile]
        played = value(rows)
        each = np.array([value(switched(rows, agent, row)) for row in uses])
        if name == "selfish":
            return (uses[profile[agent]] * worth(sum(rows)) / np.maximum(sum(rows), 1)).sum()
        if name == "shapley":
            orders = list(itertools.permutations(range(len(rows))))
            earlier = [[rows[j] for j in order[: order.index(agent)]] for order in orders]
            return np.mean([value([*first, rows[agent]]) - value(first) for first in earlier])
        clamps = {"wl0": 0, "wl1": 1, "wla": uses.mean(axis=0)}
        baselines = {key: value(switched(rows, agent, c)) for key, c in clamps.items()}
        baselines |= {"team": 0, "aristocrat": each.mean(), "coma": each @ policy[agent]}
        return played - baselines[name]

    return pay


@st.composite
def load_worlds(draw):
    shape = draw(st.integers(1, 4)), draw(st.integers(1, 3))
    uses = draw(
        arrays(float, shape, elements=st.integers(0, draw(st.integers(1, 2))), fill=st.nothing())
    )
    phase = draw(arrays(float, shape[1], elements=st.integers(0, 5)))
    return draw(st.integers(1, 3)), uses, lambda x: np.round(4 * np.sin(x + phase)) / 4


@given(load_worlds(), st.sampled_from(IMPERSONAL), st.integers(0, 99), st.booleans())
def test_learnability_in_load_worlds(case, name, seed, shared):
    agents, uses, worth = case
    policy = np.random.default_rng(seed).dirichlet(np.ones(len(uses)), agents)
    policy = policy[[0] * agents] if shared else policy
    pay = plain_utility(name, uses, worth, policy)
    expected = np.mean(
        [plain_moments(pay, [len(uses)] * agents, policy, i) for i in range(agents)], 0
    )
    worlds = [rewards.from_loads(worth, agents=agents, uses=uses)]
    if name != "selfish":
        worlds += [
            rewards.from_loads(lambda x: worth(x).sum(axis=1), agents=agents, uses=uses),
            *(
                rewards.from_function(
                    lambda s: worth(s.sum(axis=1)).sum(axis=1),
                    agents=agents,
                    actions=uses,
                    anonymous=flag,
                )
                for flag in (False, True)
            ),
        ]
    for world in worlds:
        result = rewards.learnability(world, name, policy=policy)
        assert result.exact
        assert [result.signal.value, result.noise.value] == pytest.approx(expected, abs=1e-10)


@given(load_worlds(), st.sampled_from(["team", "selfish", "shapley"]))
def test_optimum_and_worst_equilibrium_in_load_worlds(case, name):
    agents, uses, worth = case
    world, sizes = rewards.from_loads(worth, agents=agents, uses=uses), [len(uses)] * agents
    value = plain_utility("team", uses, worth, world.uniform)
    stable = plain_equilibria(plain_utility(name, uses, worth, world.uniform), sizes)
    worst = rewards.worst_equilibrium(world, name)
    assert worst.complete and worst.value == pytest.approx(min(value(0, a) for a in stable))
    assert worst.profile in stable
    assert gameproof.nash(rewards.as_game(world, name)).count == len(stable)
    best = max(value(0, a) for a in itertools.product(*map(range, sizes)))
    assert rewards.optimum(world).value == pytest.approx(best)


@pytest.mark.parametrize("nights", [2, 3, 6])
def test_pruned_and_plain_searches_of_a_crowd_agree(nights):
    separable = rewards.bar(nights, agents=9, capacity=2)
    summed = rewards.from_loads(
        lambda x: (x * np.exp(-x / 2)).sum(axis=1), agents=9, uses=separable.actions
    )
    for find in (rewards.optimum, lambda world: rewards.worst_equilibrium(world, "team")):
        assert find(separable).complete and find(summed).complete
        assert find(separable).value == pytest.approx(find(summed).value)


@st.composite
def tables(draw):
    shape = draw(array_shapes(max_dims=3, max_side=3))
    entries = {"elements": st.integers(-2, 2), "fill": st.nothing()}
    table = draw(arrays(int, shape, **entries))
    if draw(st.booleans()):
        return table, draw(arrays(int, (len(shape), *shape), **entries))
    return table, np.array([table**3 + table.sum(axis=i, keepdims=True) for i in range(len(shape))])


@given(tables())
def test_factoredness_and_equilibria_of_tables(case):
    table, own = case
    world = rewards.from_table(table, selfish=own)
    agreement = [
        np.mean(
            [
                np.sign(table[b] - table[a]) == np.sign(own[i][b] - own[i][a])
                for a in np.ndindex(table.shape)
                for b in (switched(a, i, k) for k in range(size) if k != a[i])
            ]
        )
        for i, size in enumerate(table.shape)
        if size > 1
    ]
    degree = np.mean(agreement or [1])
    result = rewards.factoredness(world, "selfish")
    assert result.verdict == ("proved" if degree == 1 else "refuted")
    assert bool(result) == (degree == 1) and result.degree.value == pytest.approx(degree)
    if witness := result.witness:
        a, b = witness.profile, switched(witness.profile, witness.agent, witness.action)
        assert witness.world_utility == (table[a], table[b])
        assert np.sign(table[b] - table[a]) != np.sign(
            own[witness.agent][b] - own[witness.agent][a]
        )

    stable = plain_equilibria(lambda i, a: own[i][a], table.shape)
    assert gameproof.nash(rewards.as_game(world, "selfish")).count == len(stable)
    worst = rewards.worst_equilibrium(world, "selfish")
    assert worst.complete and worst.value == min((table[a] for a in stable), default=None)

    def aristocrat(i, a):
        return table[a] - np.mean([table[switched(a, i, k)] for k in range(table.shape[i])])

    result = rewards.learnability(world, "wla", agent=0)
    expected = plain_moments(aristocrat, table.shape, world.uniform, 0)
    assert [result.signal.value, result.noise.value] == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("clamp", [0, 1, -3, 0.37, Fraction(1, 7)])
def test_every_clamp_is_factored_when_measured_as_a_users_own(clamp):
    def value(a):
        return np.sin(a @ [1, 2, 3]) * (1 + a[:, 0] * a[:, 1])

    def wlu(a):
        return np.stack([value(a) - value(np.where(row, float(clamp), a)) for row in np.eye(3)], 1)

    world, own = rewards.from_function(value, agents=3, actions=3), rewards.private(wlu)
    assert rewards.factoredness(world, own).verdict == "checked"
    assert rewards.factoredness(world, rewards.wonderful_life(clamp)).verdict == "proved"
    built_in = rewards.learnability(world, rewards.wonderful_life(clamp))
    assert rewards.learnability(world, own).value == pytest.approx(built_in.value)


def test_a_disagreement_below_float_precision_is_found():
    big = 10**30
    world = rewards.from_table([big, big + 1], selfish=[[big + 1, big]])
    assert set(rewards.factoredness(world, "selfish").witness.world_utility) == {big + 1, big}


@pytest.mark.parametrize("gain", ["sum(a)", "a[0] + 2 * a[1]"])
def test_a_large_constant_makes_no_equilibrium(gain):
    world = rewards.from_formula(f"10**13 + {gain}", agents=2)
    assert rewards.worst_equilibrium(world, "team").profile == (1, 1)


def test_a_large_penalty_on_one_action_does_not_tie_the_others():
    worth = np.array([0, 1e-4, -1e9])
    world = rewards.from_function(lambda a: worth[a[:, 0].astype(int)], agents=1, actions=3)
    assert rewards.worst_equilibrium(world, "team").profile == (1,)


def test_a_files_own_payoffs_are_never_passed_over():
    def world(*definitions):
        text = "\n".join(["actions = [0, 1]", "[define]", *definitions])
        return rewards.from_formula(gameproof.loads(text), agents=3)

    own = world('"W(a)" = "sum(a)"', '"shapley(i, a)" = "-a[i]"')
    assert rewards.factoredness(own, "shapley").verdict == "refuted"
    with pytest.raises(gameproof.InputError, match="`U` reads a profile"):
        rewards.factoredness(world('"phi(x)" = "-x**2"', '"U(i, a)" = "a[i]"'), "selfish")


def test_rounding_in_a_python_function_refutes_nothing():
    world = rewards.from_function(
        lambda a: (a @ [0.1, 0.2, -0.3]) * (a.sum(axis=1) % 3 == 0) + a[:, 0] - a[:, 0] * a[:, 1],
        agents=3,
        actions=2,
        selfish=lambda a: np.outer(a[:, 0] - a[:, 0] * a[:, 1], [1, 1, 1]),
    )
    assert rewards.factoredness(world, "selfish").verdict in ("checked", "proved")


def test_a_large_formula_world_is_proved_by_the_prover():
    file = gameproof.loads("""
        [variables]
        c = "real"
        [define]
        "W(a)" = "sum(a[j] * a[k] for j in players for k in players if j != k) / 2 - c * sum(a)"
        "U(i, a)" = "a[i] * (sum(a[j] for j in players if j != i) - c)"
        "rare(i, a)" = "U(i, a) * (-1 if sum(a[j] for j in players if j != i) == N - 1 else 1)"
    """)
    world = rewards.from_formula(file, agents=22, parameters={"c": "N/4"})
    result = rewards.factoredness(world, "selfish")
    assert result.verdict == "proved" and "by the prover" in result.scope
    assert sum(rewards.factoredness(world, "rare").witness.profile) >= 21


def test_sampled_intervals_cover_the_exact_value():
    world = rewards.bar(2, agents=12)
    exact = rewards.learnability(world, "wl0").value
    intervals = [
        rewards.learnability(world, "wl0", samples=500, seed=s).interval for s in range(40)
    ]
    assert sum(low < exact < high for low, high in intervals) >= 34
    assert max(high / low for low, high in intervals) < 1.5


def test_a_sample_follows_each_agents_own_policy():
    world, policy = rewards.bar(2, agents=5), np.random.default_rng(0).dirichlet(np.ones(7), 5)
    for name in ("selfish", "coma"):
        low, high = rewards.learnability(world, name, policy=policy, samples=4000).interval
        assert low < rewards.learnability(world, name, policy=policy).value < high


def test_no_noise_is_infinite_and_no_signal_either_is_undefined():
    additive = rewards.from_function(lambda a: a @ [0.1, 0.7, 0.3], agents=3, actions=3)
    assert rewards.learnability(additive, "wl0").value == math.inf
    assert math.isnan(rewards.learnability(rewards.from_table([[1, 1], [1, 1]]), "team").value)


def test_the_limits_of_c3_c4_and_c5():
    table = rewards.from_table([[2, 0], [0, 1]])
    assert (rewards.worst_equilibrium(table, "wl0").value, rewards.optimum(table).value) == (1, 2)
    product = rewards.from_formula("prod(a[i] for i in players)", agents=50, actions=[-1, 1])
    assert rewards.learnability(product, "team").value == pytest.approx(1)
    assert rewards.learnability(product, "wl1").value == pytest.approx(0.5**0.5)
    curved = rewards.best_clamp(
        rewards.from_formula("a[0] + a[1] * a[0]**2", agents=2, actions=[-1, 1])
    )
    assert abs(curved.clamp) == 1 and (curved.best.noise.value, curved.mean.noise.value) == (0, 1)


def test_in_an_affine_world_the_best_clamp_is_the_policys_mean():
    world = rewards.from_formula("a[0] * exp(a[1] - a[2])", agents=3, actions=[0, 1, 5])
    result = rewards.best_clamp(world, policy=[0.5, 0.3, 0.2])
    assert result.clamp == pytest.approx(1.3, abs=1e-6)
    assert result.best.noise.value == pytest.approx(result.bound.noise.value)


def test_the_best_clamp_matches_a_scan():
    world = rewards.from_function(
        lambda a: np.exp(a[:, 0] * a[:, 1]), agents=2, actions=[0, 0.5, 2]
    )
    result = rewards.best_clamp(world)
    scan = [rewards.wonderful_life(c) for c in np.linspace(0, 2, 201)]
    least = min(rewards.learnability(world, each, agent=0).noise.value for each in scan)
    assert least * 0.999 < result.best.noise.value <= least < result.mean.noise.value


def test_the_derived_excess_is_least_at_the_mean_action():
    derived = rewards.noise_decomposition()
    assert str(derived.affine_clamp) == "E_a(a)" and "b(z)" not in str(derived.signal)
    assert "b(z)" in str(derived.excess) and "b(z)" not in str(derived.floor)


def test_credit_when_another_member_copies():
    world = rewards.from_formula("2 * a[1] - a[0]", agents=3)
    result = rewards.effects(world, lambda a: a[:, [0, 0, 2]])
    assert result.sets == ((0, 1), (1,), (2,)) and result.complete and not result
    assert [c.factoredness.verdict for c in result.credits] == ["refuted", "proved", "proved"]
    assert [c.by_agent for c in result.credits] == [(-0.5, 1, 0), (0.5, 1, 0), (0.5, 0, 0)]
    assert result.own_clamp.wrong_sign.value == pytest.approx(1 / 6)


def test_large_worlds_say_that_they_were_only_searched():
    weights = np.linspace(-1, 1, 40)
    world = rewards.from_function(lambda a: a @ weights, agents=40, actions=2)
    comparison = rewards.compare(
        world, ["team", rewards.private(lambda a: a * weights, name="own")]
    )
    assert not comparison.optimum.complete and not comparison["team"].learnability.exact
    assert comparison.optimum.value == pytest.approx(weights.clip(0).sum())
    assert comparison["own"].factoredness.verdict == "checked"
    assert not comparison["own"].worst_equilibrium.complete


def test_a_large_crowd_reaches_its_known_optimum():
    world = rewards.from_loads(lambda x: -((x - [1e4, 3e4, 6e4]) ** 2), agents=100_000, uses=3)
    assert rewards.optimum(world).value == rewards.worst_equilibrium(world, "team").value == 0
