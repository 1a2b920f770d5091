"""Every result and world pickles, every result saves, and no output destroys a file."""

import json
import pickle
import signal
import subprocess
import sys
import time

import matplotlib as mpl
import pytest

import gameproof
from gameproof import InputError, rewards

TOLLS = 'title = "From $3 (5%) to $4"\n[define]\n"W(a)" = "sum(a) * (2 - sum(a))"\n'
SHORT = {"warmup": 3, "weeks": 5, "runs": 2, "temperature": 0.1}

WORLDS = {
    "table": lambda: rewards.from_table([[2, 0], [0, 1]]),
    "formula": lambda: rewards.from_formula("sum(a) * (2 - sum(a))", agents=2),
    "function": lambda: rewards.from_function(lambda a: a.max(1) ** 2, agents=2, actions=3),
    "loads": lambda: rewards.from_loads(lambda x: -(x**2), action_sets=[[{0}, {1}], [{0, 1}]]),
    "bar": lambda: rewards.bar(agents=3),
}
RESULTS = {
    "compare": rewards.compare,
    "factoredness": lambda world: rewards.factoredness(world, "wl0"),
    "learnability": lambda world: rewards.learnability(world, "wl0"),
    "optimum": rewards.optimum,
    "best_clamp": rewards.best_clamp,
    "effects": lambda world: rewards.effects(world, lambda a: a[:, ::-1]),
    "learn": lambda world: rewards.learn(world, **SHORT),
    "scaling": lambda _: rewards.scaling(lambda n: rewards.bar(agents=n), [2, 4], "team"),
    "bar": lambda _: rewards.bar_experiment([1, 2], "team", agents=3, **SHORT),
    "derive": lambda _: rewards.noise_decomposition(),
    "anarchy": lambda _: gameproof.anarchy(3, cost="x**2"),
    "guarantee": lambda _: gameproof.anarchy(3, [0, 1, 1])["wl0"],
    "worst_game": lambda _: gameproof.anarchy(3, cost="x**2")["wl0"].worst_game,
}


@pytest.mark.parametrize("name", WORLDS)
def test_a_world_survives_pickling(name):
    world = WORLDS[name]()
    expected = rewards.compare(world).to_dict()
    assert rewards.compare(pickle.loads(pickle.dumps(world))).to_dict() == expected
    pay, nobody = rewards.reward_function(world, rewards.wonderful_life(1)), [0] * world.agents
    assert (pickle.loads(pickle.dumps(pay))(nobody) == pay(nobody)).all()


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_pickles_and_saves_twice(name, tmp_path):
    result = RESULTS[name](WORLDS["formula"]())
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict() and result.records()
    for kind in sorted({*result.formats()} - {"png", "pdf"}) * 2:
        result.save(tmp_path / f"out.{kind}")
    assert json.loads((tmp_path / "out.json").read_text()).keys() > result.to_dict().keys()


def test_a_table_is_not_saved_under_a_pictures_name(tmp_path):
    with pytest.raises(InputError, match="must end in"):
        rewards.compare(WORLDS["table"]()).save(tmp_path / "t.pdf")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["rewards", "learn"])
def test_an_output_never_replaces_the_world(cli, tmp_path, command):
    (path := tmp_path / "w.claims.toml").write_text(TOLLS)
    assert cli(command, path, "--agents", 3, "--csv", path).status == 2
    assert path.read_text() == TOLLS


def test_dollars_and_a_users_tex_settings_leave_a_plot_alone(cli, tmp_path):
    (path := tmp_path / "w.claims.toml").write_text(TOLLS)
    plots = ["--plot", tmp_path / "a.svg", "--temperature-plot", tmp_path / "b.svg"]
    with mpl.rc_context({"text.usetex": True}):
        assert cli("learn", path, "--players", 3, "--weeks", 5, *plots).status == 0
    assert "From $3 (5%) to $4" in (tmp_path / "a.svg").read_text()


def test_a_variable_or_an_option_is_swept(cli, tmp_path):
    (path := tmp_path / "w.claims.toml").write_text(
        '[variables]\nc = "real"\n[define]\n"W(a)" = "c * sum(a)"'
    )
    run = cli("rewards", path, "--sweep", "c=1,5", "--sweep", "agents=2,3", "--json")
    assert [point["optimum"] for point in run.json["points"]] == [2, 3, 10, 15]


def test_ctrl_c_stops_a_run_of_hours():
    code = """
from gameproof import rewards
from gameproof.numeric.rewards.learners import runs
compiled = runs.run_on_table
runs.run_on_table = lambda *given: (compiled(*given), print(flush=True))
world = rewards.bar(agents=20_000)
rewards.learn(world, "wla", temperature=1, weeks=10**7, runs=2, optimum=1, workers=2)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        try:
            process.stdout.readline()
            time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
        finally:
            process.kill()
