import csv
import json
import pickle
import shlex

import pytest
from matplotlib.figure import Figure

import gameproof

THETA = {"parameters": {"theta": 1}}
RESULTS = {
    "law": lambda: gameproof.stationary("path:4", 1, marginals=True, **THETA),
    "laws": lambda: gameproof.stationary("path:4", 1, **THETA).over([1, 2]),
    "sampled": lambda: gameproof.stationary("path:4", 1, method="sampling", steps=1000, **THETA),
    "swept": lambda: gameproof.stationary("path:4", [1, 2], **THETA),
    "run": lambda: gameproof.simulate("path:4", 1, steps=50, **THETA),
    "runs": lambda: gameproof.simulate("path:4", beta="1,2", steps=50, **THETA),
    "time": lambda: gameproof.learning_time("path:4", 1, **THETA),
    "times": lambda: gameproof.learning_time("path:4", (1, 2), **THETA),
    "stable": lambda: gameproof.stochastically_stable("path:4", **THETA),
    "design": lambda: gameproof.design(4, 4, beta=1, at_most=True, **THETA),
    "designs": lambda: gameproof.design(4, 4, beta=[1, 2], **THETA),
    "edges": lambda: gameproof.best_edges("path:4", 1, beta=1, **THETA),
    "comparison": lambda: gameproof.compare("path:4", "cycle:4", **THETA),
}


@pytest.mark.parametrize("name", RESULTS)
def test_every_result_is_saved_pickled_and_drawn(name, tmp_path):
    result = RESULTS[name]()
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.to_dict(), str(copy)) == (result.to_dict(), str(result))
    for suffix in ["json", "csv", "tex"] * 2:
        result.save(tmp_path / f"x.{suffix}")
    assert json.loads((tmp_path / "x.json").read_text()).items() >= result.to_dict().items()
    assert len(list(csv.DictReader((tmp_path / "x.csv").open()))) == len(result.records()) > 0
    if "svg" in result.formats():
        axes = Figure().subplots()
        assert result.plot(ax=axes) is axes
        assert axes.has_data()


@pytest.mark.parametrize(
    "command",
    [
        "stationary path:4 --beta 1,2",
        "stationary path:4 --sweep beta=1:2:1",
        "simulate path:4 --beta 1,2 --steps 50",
        "mixing path:4 --beta 1,2",
        "design --nodes 4 --edges 4 --beta 1,2",
        "design --nodes 4 --sweep edges=3,4 --beta 1",
    ],
)
def test_betas_and_parameters_are_swept(cli, tmp_path, command):
    path = tmp_path / "rows.csv"
    for option, rows in (("--set", "theta=1"), 2), (("--sweep", "theta=1/2,1,3/2"), 6):
        path.unlink(missing_ok=True)
        for _ in range(2):
            assert cli(*shlex.split(command), *option, "--csv", path).status == 0
        assert len(list(csv.DictReader(path.open()))) == rows


@pytest.mark.parametrize(
    "command",
    [
        "simulate {0} --beta 1 --steps 1e12",
        "stationary {0} --beta 1",
        "mixing {0}",
        "design {0} --add 1 --beta 1",
        "compare {0} path:3",
    ],
)
def test_an_output_is_checked_before_the_work_and_replaces_no_input(cli, tmp_path, command):
    graph = tmp_path / "ties.csv"
    graph.write_text("a,b\nb,c\n")
    for output in graph, tmp_path / "nowhere" / "x.csv":
        run = cli(*command.format(graph).split(), "--set", "theta=1", "--csv", output)
        assert (run.status, str(output) in run.err) == (2, True)
    assert graph.read_text() == "a,b\nb,c\n"


def test_a_label_forges_no_line():
    law = gameproof.stationary(None, 1, "a[i]", players=["x\nmethod: forged"], marginals=True)
    assert "\nmethod: forged" not in str(law)
