"""The price of anarchy, against published values, a float programme, and games that are solved."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

import gameproof
from gameproof import InputError, rewards


@pytest.mark.parametrize(
    ("kind", "formula", "agents", "prices"),
    [
        ("welfare", "min(x, 1)", 3, ("5/3", "2", "11/7")),
        ("welfare", "min(x, 1)", 20, ("39/20", "2", 1.581977)),
        ("welfare", "1 - (1/2)**x", 10, (1.575855, "3/2", 1.287351)),
        ("cost", "x**2", 2, ("2", "3", "5/3")),
        ("cost", "x**2", 20, ("5/2", "3", 2.012067)),
        ("cost", "x**3", 20, ("115/12", "13", 5.100974)),
    ],
)
def test_known_prices(kind, formula, agents, prices):
    result = gameproof.anarchy(agents, **{kind: formula})
    for name, price in zip(("equal-share", "wl0", "best"), prices, strict=True):
        known = Fraction(price) if isinstance(price, str) else pytest.approx(price, abs=1e-6)
        assert result[name].price_of_anarchy == known


def float_efficiency(totals, is_cost, shares=None):
    """Over all triples. Without shares they are unknowns."""
    n, w, rows, sides = len(totals), [0, *totals], [], []
    for a, x, b in np.ndindex(n + 1, n + 1, n + 1):
        if 1 <= a + x + b <= n:
            loss = np.zeros(n + 2)
            loss[a + x], loss[a + x + 1] = a, -b
            loss = loss[1:-1] * (-1 if is_cost else 1)
            low, high = (w[b + x], w[a + x]) if is_cost else (w[a + x], w[b + x])
            rows.append([high, *(loss if shares is None else [loss @ shares])])
            sides.append(low)
    bounds = [(None, None)] + ([(None, None)] * n if shares is None else [(0, None)])
    return -linprog([-1] + [0] * (len(bounds) - 1), rows, sides, bounds=bounds).fun


@st.composite
def classes(draw):
    agents = draw(st.integers(1, 5))
    totals = draw(st.lists(st.integers(0, 9), min_size=agents, max_size=agents).filter(any))
    shares = draw(st.lists(st.integers(-1, 6), min_size=agents, max_size=agents))
    return totals, shares, draw(st.sampled_from(["welfare", "cost"]))


@settings(max_examples=20)
@given(classes())
def test_any_rule_agrees_with_floats_and_its_worst_game_meets_the_bound(case):
    totals, shares, kind = case
    rules = {"own": shares, "best": "best"}
    for result in gameproof.anarchy(len(totals), utilities=rules, **{kind: totals}):
        known = float_efficiency(
            totals, kind == "cost", shares if result.utility == "own" else None
        )
        assert 1 / result.price_of_anarchy == pytest.approx(known, abs=1e-7)
        worst = result.worst_game
        solved = gameproof.nash(worst.game())
        assert [0] * worst.agents in solved.array.tolist()
        if result.price_of_anarchy < math.inf:
            assert solved.price_of_anarchy == result.price_of_anarchy


@pytest.mark.parametrize("utility", ["wl0", "equal-share", "best"])
@pytest.mark.parametrize(("kind", "sign"), [("welfare", 1), ("cost", -1)])
def test_the_listed_worst_game_is_a_world_that_the_rule_pays(utility, kind, sign):
    totals = np.array([0, 4, 6, 7, 7] if kind == "welfare" else [0, 1, 4, 9, 16])
    result = gameproof.anarchy(4, utilities=utility, **{kind: totals[1:]})[utility]
    worst = result.worst_game
    values = np.array(worst.values) * math.lcm(*(value.denominator for value in worst.values))
    world = rewards.from_loads(
        lambda x: sign * values.astype(int) * totals[x.astype(int)],
        action_sets=[list(map(set, own)) for own in worst.action_sets],
        resources=len(values),
    )
    for paid in [result.rule] + [utility] * (utility != "best"):
        ratio = rewards.optimum(world).value / rewards.worst_equilibrium(world, paid).value
        assert ratio**sign == pytest.approx(result.price_of_anarchy)


def test_a_rule_pays_only_in_the_worlds_that_it_covers():
    rule = gameproof.anarchy(5, "min(x, 1)")["best"].rule
    for world, message in [
        (rewards.from_loads(np.sqrt, agents=3, uses=2), "does not cover"),
        (rewards.from_loads(lambda x: -np.minimum(x, 1), agents=3, uses=2), "does not cover"),
        (rewards.from_loads(lambda x: np.minimum(x, 1), agents=6, uses=2), "at most 5"),
        (rewards.from_table([[1]]), "set of resources"),
    ]:
        with pytest.raises(InputError, match=message):
            rewards.compare(world, [rule])


def test_a_changed_certificate_is_rejected():
    result = gameproof.anarchy(4, cost="x**2")["best"]
    bound, first = result.bound, next(iter(result.unbeaten))
    changes = [
        {"bound": replace(bound, efficiency=bound.efficiency * factor)}
        for factor in (Fraction(999, 1000), Fraction(1001, 1000))
    ]
    changes += [
        {"bound": replace(bound, weight=2 * bound.weight)},
        {"shares": (1, 2, 3, 4)},
        {"unbeaten": {**result.unbeaten, first: 5 * result.unbeaten[first]}},
    ]
    assert result.verify() and not any(replace(result, **change).verify() for change in changes)


def test_irrational_welfare_is_not_called_exact():
    result = gameproof.anarchy(3, "sqrt(x)")
    assert isinstance(result["wl0"].price_of_anarchy, float) and "rounded" in str(result)


def test_the_command_and_its_worst_game(cli, tmp_path):
    path = tmp_path / "worst.claims.toml"
    line = ["anarchy", "--agents", 6, "--cost", "x**d", "--set", "d=2", "--json"]
    (row,) = cli(*line, "--utility", "max(x, 1)", "--worst-game", path).json["results"]
    assert (row["price_of_anarchy"], row["shares"]) == ("5/2", [1, 2, 3, 4, 5, 6])
    confirmed = cli("nash", path, "--players", row["worst_game"]["agents"])
    assert "5/2" in confirmed.out
    swept = cli("anarchy", "--sweep", "agents=2,3", "--welfare", "min(x, 1)", "--json").json
    assert [point["results"][1]["price_of_anarchy"] for point in swept["points"]] == ["3/2", "5/3"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--welfare x", "how many agents"),
        ("--agents 3", "either a welfare"),
        ("--agents 3 --welfare x --cost x", "either a welfare"),
        ("--agents 5000 --cost x", "limit is"),
        ("--agents 3 --welfare 2-x", "negative at x = 3"),
        ("--agents 3 --welfare 0*x", "no ratio"),
        ("--agents 3 --welfare 1/(x-2)**2", "no value at x = 2"),
        ("--agents 3 --welfare x>1", "number"),
        ("--agents 3 --welfare y", "`y`"),
        ("--agents 50 --cost x**x**2", "10^200"),
        ("--agents 3 --cost x --utility equal_share", "Did you mean `equal-share`"),
        ("--agents 3 --cost x --worst-game w.toml", "one utility"),
    ],
)
def test_bad_input_exits_2(cli, line, message):
    run = cli("anarchy", *line.split())
    assert run.status == 2 and message in run.err
