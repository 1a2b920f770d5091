import csv
import subprocess
import sys

import pytest

import gameproof
from gameproof import rewards
from gameproof.verify.audit.run import bundled_files

ROADS = """
title = "<b>Roads</b>"
actions = [0, 1, 2]
[variables]
c = "real"
[define]
"uses(route, road)" = "1 if road == route or road == 3 else 0"
"phi(road, x)" = "-x**2 / (c + road)"
"""

COPYING = """
[define]
"W(a)" = "2 * a[1] - a[0]"
"U(i, a)" = "a[i]"
"fair(i, a)" = "W(a)**3"
"react(a)" = "switch(a, 1, a[0])"
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roads.claims.toml").write_text(ROADS)
    (tmp_path / "copying.claims.toml").write_text(COPYING)
    (tmp_path / "table.json").write_text("\ufeff[[0.3, 0.1], [0.1, 0.2]]\r\n", encoding="utf-8")
    (tmp_path / "broken.json").write_text("[[1, 2], [3,")
    (tmp_path / "world.py").write_text("open('ran', 'w')")


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_bar(cli, tmp_path):
    options = [
        "--nights",
        "2",
        "--utility",
        "wla,wl:1/7",
        "--temperature",
        "0.01",
        "--runs",
        "4",
        "--seed",
        "3",
    ]
    run = cli("bar", *options, "--json", "--csv", "bar.csv", "--plot", "bar.svg")
    assert run.status == 0 and run.json == cli("bar", *options, "--json").json
    first, second = run.json["results"]
    assert (first["nights"], first["utility"], second["utility"]) == (2, "wla", "wl:1/7")
    span = first["optimum"] - first["uniform"]
    assert first["score"] == pytest.approx((first["world_utility"] - first["uniform"]) / span)
    assert float(rows("bar.csv")[0]["score_low"]) == first["score_interval"][0]
    assert "<svg" in (tmp_path / "bar.svg").read_text()
    assert "Our assumptions" in cli("bar", *options).out


def test_bar_gives_both_figures_by_default(cli):
    data = cli("bar", "--agents", 8, "--weeks", 5, "--warmup", 5, "--runs", 1, "--json").json
    assert len(data["results"]) == 6 * 4 and {row["nights"] for row in data["temperatures"]} == {1}


def test_rewards_on_loads(cli):
    run = cli(
        *[
            "rewards",
            "roads.claims.toml",
            "--agents",
            "12",
            "--resources",
            "4",
            "--set",
            "c=N/12",
            "--json",
        ],
        "--best-clamp",
        "--derive",
        "--scaling",
        "6,12",
        "--csv",
        "out.csv",
    )
    assert run.json["optimum"] == pytest.approx(-(4 + 8 + 12 + 36))
    by_name = {row["utility"]: row for row in run.json["results"]}
    assert by_name["wla"]["factored"] == "proved" and by_name["selfish"]["witness"]
    at_twelve = {r["utility"]: r["learnability"] for r in run.json["scaling"] if r["agents"] == 12}
    assert at_twelve == {name: row["learnability"] for name, row in by_name.items()}
    assert [row["utility"] for row in rows("out.csv")] == list(by_name)


def test_rewards_with_own_utilities_and_a_reaction(cli):
    run = cli(
        *["rewards", "copying.claims.toml", "--agents", "2", "--reaction", "react", "--json"],
        "--utility",
        "selfish,fair",
        "--utility",
        "wl0",
    )
    assert [row["factored"] for row in run.json["results"]] == ["refuted", "proved", "proved"]
    assert run.json["results"][2]["learnability"] == "inf"
    assert [row["factored"] for row in run.json["credits"]] == ["refuted", "proved", "proved"]
    assert run.json["credits"][0]["effect_sets"] == [[0, 1], [1]]


def test_learn_on_a_table(cli, tmp_path):
    run = cli(
        *["learn", "table.json", "--weeks", "20", "--warmup", "5", "--utility", "team", "--json"],
        "--csv",
        "curves.csv",
        "--plot",
        "c.png",
        "--temperature-plot",
        "t.svg",
    )
    assert run.json["results"][0]["optimum"] == 0.3 and len(rows("curves.csv")) == 25
    assert (tmp_path / "c.png").exists() and (tmp_path / "t.svg").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rewards world.py", "not a world"),
        ("rewards missing.toml --agents 2", "cannot be read"),
        ("rewards broken.json", "not a JSON table"),
        ("rewards table.json --agents 3", "its own number"),
        ("rewards roads.claims.toml --agents 3", "--set c="),
        ("rewards roads.claims.toml --agents 3 --set cc=1", "Did you mean `c`"),
        ("rewards roads.claims.toml --agents 3 --set c=0", "division by zero"),
        ("rewards copying.claims.toml", "--agents"),
        ("rewards copying.claims.toml --agents 2 --nights 2", "does not apply"),
        ("rewards copying.claims.toml --agents 2 --reaction W", "must give a vector"),
        ("rewards bar --plot x.svg", "--scaling"),
        ("learn bar --plot x.gif", ".svg"),
        ("learn bar --csv missing/x.csv", "folder that exists"),
        ("bar --nights 0", "nights"),
        ("bar --nights 1.5", "nights"),
        ("bar --temperature nan", "not a number"),
        ("bar --runs 0", "runs"),
        ("bar --utility wl2", "Did you mean"),
    ],
)
def test_bad_input_exits_2(cli, tmp_path, line, message):
    run = cli(*line.split())
    assert run.status == 2 and message in run.err and not (tmp_path / "ran").exists()


def test_names_stay_text():
    world = rewards.from_table([[2, 0], [0, 1]], name="<script>")
    comparison = rewards.compare(world, [rewards.wonderful_life(0, name="=1+<i>")])
    assert "<script>" not in comparison._repr_html_() and "<i>" not in comparison._repr_html_()
    comparison.save("out.csv")
    assert rows("out.csv")[0]["utility"] == "'=1+<i>"


def test_a_comparison_waits_for_no_slow_import():
    code = (
        "import sys; from gameproof import rewards; rewards.compare(rewards.bar(agents=8));"
        "print(*{'numba', 'sympy', 'matplotlib', 'scipy', 'z3'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_the_reports_claims_get_their_verdicts(tmp_path):
    for file in bundled_files():
        if file.name.startswith("wonderful-life"):
            (tmp_path / file.name).write_text(file.text, encoding="utf-8")
            report = gameproof.check_file(file.name)
            assert [r.verdict for r in report] == [claim.expect for claim in file.claims]
