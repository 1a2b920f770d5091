"""The ways to describe a world, and what happens to bad ones."""

import itertools

import numpy as np
import pytest

import gameproof
from gameproof import InputError, TooLargeError, rewards


def by_function(function, **options):
    return rewards.from_function(function, **{"agents": 4, "actions": 3} | options)


@pytest.mark.parametrize(
    ("text", "anonymous"),
    [
        ("sum(sqrt(sum(1 for i in players if a[i] == k)) for k in actions)", True),
        ("sum(a)**2 / N - max(a[i] for i in players)", True),
        ("sum(a[i] * a[j]**2 for i in players for j in players if i != j)", True),
        ("sum(a[i] * a[j]**2 for i in players for j in players if i < j)", False),
        ("sum(i * a[i] for i in players)", False),
        ("a[0] - sum(a)", False),
        ("sum(a[i] for i in range(2))", False),
        ("sum(a[i] * a[(i + 1) % N]**2 for i in players)", False),
        ("a @ [1, 2, 3]", False),
        ("(a - ones) @ [a[i]**2 for i in players]", True),
        ("sum(switch(a, 0, 1))", False),
        ("a @ unit(1)", False),
    ],
)
def test_a_formula_is_anonymous_only_if_order_cannot_matter(text, anonymous):
    world = rewards.from_formula(text, agents=3, actions=[0, "1/3", 2])
    profiles = np.array(list(itertools.product(range(3), repeat=3)))
    assert world.anonymous == anonymous
    assert np.allclose(world.played(profiles), world.played(np.sort(profiles))) == anonymous


def test_a_formula_on_a_graph_matches_its_function():
    file = gameproof.loads("""
        actions = [0, "1/3", 1]
        [variables]
        G = "graph"
        cost = "function(player)"
        [define]
        "W(G, a)" = '''log(1 + a @ A(G) @ a) - sum(cost(i) * a[i] for i in players)
          + sum(1 for i in players if a[i] == 1/3)'''
    """)
    costs, path = np.array([0.1, 0.5, 0.2, 0]), np.eye(4, k=1) + np.eye(4, k=-1)
    formula = rewards.from_formula(file, parameters={"G": "path:4", "cost": costs})
    function = by_function(
        lambda a: np.log(1 + (a @ path * a).sum(1)) - a @ costs + (a == 1 / 3).sum(1),
        actions=[0, 1 / 3, 1],
    )
    for utility in ("team", "wla", "shapley", rewards.wonderful_life(0.123456789)):
        expected = rewards.learnability(function, utility).value
        assert rewards.learnability(formula, utility).value == pytest.approx(expected)


def test_an_expression_takes_each_kind_of_parameter():
    parameters = {"G": "path:3", "c": "N/6", "d": "1/8", "w": [1, 2, 3], "cost": [0, 0, 0.5]}
    text = "c * a @ A(G) @ a + d + w @ a - sum(cost(i) * a[i] for i in players)"
    assert rewards.optimum(rewards.from_formula(text, parameters=parameters)).value == 7.625


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda a: np.where((a == [2, 0, 1, 2]).all(1), np.nan, 1), r"nan.*\[2, 0, 1, 2\]"),
        (lambda a: np.where((a == [2, 0, 1, 2]).all(1), -np.inf, 1), r"inf.*\[2, 0, 1, 2\]"),
        (lambda a: np.ones(8)[a.sum(1)], r"IndexError.*input was \[2, 2, 2, 2\]"),
        (lambda a: a.sum(), r"shape \(\), where \(\d+,\).*began with \["),
        (lambda a: a.sum(axis=0), r"shape \(4,\)"),
        (lambda a: a[:, :1], r"shape \(\d+, 1\)"),
        (lambda a: None, "shape"),
        (lambda a: a[:, 0] * 1j, "not real"),
        (lambda a: np.random.default_rng().random(len(a)), "two values"),
        (lambda a: a[:, 0] + np.arange(len(a)), "two values"),
        ("a[0]", "callable"),
    ],
)
def test_a_faulty_function_is_shown_its_input(function, message):
    with pytest.raises(InputError, match=message):
        rewards.compare(by_function(function))


def test_a_function_may_change_its_argument():
    def careless(a):
        a += 1
        return a.prod(axis=1)

    expected = rewards.learnability(by_function(lambda a: (a + 1).prod(axis=1)), "shapley")
    assert rewards.learnability(by_function(careless), "shapley") == expected


def test_only_a_default_utility_is_left_out_where_its_clamp_has_no_value():
    world = rewards.from_formula("sum(log(a[i]) for i in players)", agents=2, actions=[1, 2])
    comparison = rewards.compare(world)
    assert [row.utility for row in comparison] == ["team", "wl1", "wla", "aristocrat", "coma"]
    assert "`wl0` is left out" in str(comparison)
    with pytest.raises(InputError, match=r"no value at a = \[0, "):
        rewards.factoredness(world, "wl0")


TABLE = rewards.from_table([[2, 0], [0, 1]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rewards.from_table([[1, 2], [3]]), "equal length"),
        (lambda: rewards.from_table([[1, np.nan]]), r"at \[0, 1\]"),
        (lambda: rewards.from_table([[1, None]]), r"at \[0, 1\]"),
        (lambda: rewards.from_table([]), "empty"),
        (lambda: rewards.from_table(3), "axis"),
        (lambda: rewards.from_table([1, 2], selfish=[1, 2]), "shape"),
        (lambda: by_function(lambda a: a[:, 0], agents=0), "agents"),
        (lambda: by_function(lambda a: a[:, 0], actions=2.5), "actions"),
        (lambda: by_function(lambda a: a[:, 0], anonymous=True), "not anonymous"),
        (
            lambda: rewards.from_loads(lambda x: x / (1 + x[:, ::-1]), agents=9, uses=2),
            "other resources",
        ),
        (lambda: rewards.from_formula("a[0]"), "how many agents"),
        (lambda: rewards.from_formula("b * a[0]", agents=2), "`b`"),
        (lambda: rewards.from_formula("__import__('os')", agents=2), "the formula"),
        (lambda: rewards.bar(7), "1 to 6"),
        (lambda: rewards.bar(capacity=0), "above 0"),
        (lambda: rewards.compare(TABLE, "wlo"), "Did you mean"),
        (lambda: rewards.compare(TABLE, []), "at least one"),
        (lambda: rewards.compare(TABLE, [np.sum]), "rewards.private"),
        (lambda: rewards.compare([[1]]), "needs a world"),
        (lambda: rewards.compare(TABLE, "wl:0.5"), "no value at the clamp"),
        (lambda: rewards.compare(rewards.bar(), "wl:0:1"), r"shape \(7,\)"),
        (lambda: rewards.compare(TABLE, policy=[0.5, 0.6]), "sum to 1"),
        (lambda: rewards.compare(TABLE, policy=[1.5, -0.5]), "sum to 1"),
        (lambda: rewards.compare(TABLE, policy=[1]), "each of the 2 actions"),
        (lambda: rewards.learnability(TABLE, "team", agent=2), "0 to 1"),
        (lambda: rewards.learn(TABLE, temperature=-1), "temperature"),
        (lambda: rewards.learn(TABLE, temperature=np.nan), "temperature"),
        (lambda: rewards.learn(TABLE, ageing=1.5), "ageing"),
        (lambda: rewards.learn(TABLE, weeks=10, scored=11), "only 10 weeks"),
        (lambda: rewards.learn(TABLE, seed=-1), "seed"),
        (lambda: rewards.effects(TABLE, lambda a: a + 1), "not in the table"),
        (lambda: rewards.effects(TABLE, lambda a: a[:, 0]), "shape"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: rewards.bar(agents=10**9),
        lambda: rewards.learn(TABLE, weeks=10**9),
        lambda: rewards.as_game(rewards.bar(), "team"),
    ],
)
def test_too_much_is_refused(call):
    with pytest.raises(TooLargeError):
        call()
