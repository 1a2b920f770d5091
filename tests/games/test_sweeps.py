"""A sweep runs over a game's parameters and a command's options in one way everywhere."""

import json
import pickle
import shlex
from xml.etree import ElementTree

import networkx as nx
import pytest

import gameproof
from gameproof import InputError
from gameproof.charts import Chart, Curve

OWN_DELTA = "a[i] * (delta * sum(a[j] for j in nbrs(G, i)) - 1)"
CROWD = "'a[i] * (2 - sum(a))'"
BAR = "--nights 1 --agents 9 --runs 2 --weeks 100 --temperature 1 --utility wl0"


@pytest.fixture
def printed(cli):
    def run(command):
        found = cli(*shlex.split(command), "--json")
        assert found.status == 0, found.out + found.err
        return json.loads(found.out)

    return run


@pytest.mark.parametrize(
    ("command", "name", "values"),
    [
        (f"nash --game {CROWD}", "agents", "2,3"),
        ("stationary path:3 --set theta=1", "delta", "0.1,0.2"),
        ("mixing path:3 --set theta=1 --beta 1", "epsilon", "0.01,0.2"),
        ("design --edges 4 --set theta=1 --beta 1", "players", "4,5"),
        ("rewards --game 'sum(a) * (3 - sum(a))' --utility wl0", "players", "2,3"),
        ("rewards 'sum(a) * (3 - sum(a))' --players 3", "utility", "wl0,team"),
        (f"bar {BAR}", "ageing", "0.5,0.9"),
    ],
)
def test_each_point_is_the_run_with_that_option(printed, command, name, values):
    points = printed(f"{command} --sweep {name}={values}")["points"]
    for point, value in zip(points, values.split(","), strict=True):
        del point["parameters"]
        assert point.items() <= printed(f"{command} --{name} {value}").items()
    assert points[0] != points[1]


def test_a_game_keeps_a_parameter_that_is_named_like_an_option(printed, tmp_path):
    laws = [gameproof.stationary("path:3", 1, OWN_DELTA, parameters={"delta": d}) for d in (2, 3)]
    (path := tmp_path / "own.claims.toml").write_text(
        'actions = [0, 1]\n[variables]\nG = "graph"\ndelta = "real"\nbeta = "real"\n'
        f'[define]\n"U(G, i, a)" = "{OWN_DELTA}"\n'
    )
    for game in (OWN_DELTA, path):
        found = printed(f"stationary path:3 --game '{game}' --sweep beta=1 --sweep delta=2,3")
        assert [p["results"][0]["log_z"] for p in found["points"]] == [law.log_z for law in laws]
        swept = gameproof.sweep(gameproof.stationary, "path:3", 1, game, over={"delta": [2, 3]})
        assert [law.log_z for law in swept.results] == [law.log_z for law in laws]


def test_beta_takes_the_forms_of_a_sweep(printed):
    command = "stationary path:3 --set theta=1 --beta"
    assert printed(f"{command} 0:1:0.5") == printed(f"{command} 0,1/2,1")


def test_a_chart_shows_a_single_point_and_labels_a_short_axis():
    lone = Chart("", "x", "y", (Curve("one", (1,), (2,)),)).plot()
    assert lone.lines[0].get_marker() == "."
    short = Chart("", "x", "y", (Curve("two", (5, 9), (1, 2)),), log_x=True).plot()
    assert list(short.get_xticks()) == [5, 9]


def test_a_control_character_in_a_label_leaves_a_picture_readable(tmp_path):
    found = gameproof.nash(nx.Graph([("a\x1b[31m", "b")]), parameters={"theta": 1})
    found.save(tmp_path / "network.svg")
    assert ElementTree.parse(tmp_path / "network.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize("text", ["0,0,1,,1", "x,y,M\n0,"])
def test_a_ragged_parameter_file_is_refused(text, tmp_path):
    (path := tmp_path / "M.csv").write_text(text)
    with pytest.raises(InputError, match=r"M\.csv"):
        gameproof.game("path:3", "M(a[i], a[0])", parameters={"M": path})


def test_a_derivation_can_be_pickled_and_taken_further():
    file = gameproof.loads(
        'actions = [0, 1]\n[define]\n"U(G, i, a)" = "sum(a[i] * a[j] for j in nbrs(G, i))"'
    )
    derivation = gameproof.derive(file, order=1)
    copy = pickle.loads(pickle.dumps(derivation))
    assert str(copy) == str(derivation) and copy.cumulant(2) == derivation.cumulant(2)


def test_a_sweep_shows_its_main_answer(cli):
    assert "price of anarchy" in cli(*shlex.split("anarchy --cost x --sweep agents=2,3")).out
    rows = cli(*shlex.split("mixing path:3 --sweep theta=1,2")).out.splitlines()[-2:]
    assert "(1, 1, 1)" in rows[0] and "(0, 0, 0)" in rows[1]


def test_with_nothing_to_draw_the_result_is_still_delivered(cli, tmp_path):
    outputs = ["--save", str(tmp_path / "x.svg"), "--save", str(tmp_path / "x.json")]
    run = cli("nash", "--players", "2", "--game", "(2 * i - 1) * abs(a[0] - a[1])", *outputs)
    assert run.status == 2 and "no pure equilibrium" in run.out
    assert json.loads((tmp_path / "x.json").read_text())["count"] == 0
