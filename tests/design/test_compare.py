import math
from fractions import Fraction

import networkx as nx
import pytest
from design import brute_force

import gameproof
from gameproof.numeric.design.games import edge_potential
from gameproof.verify.audit.experiments import coordination
from gameproof.verify.audit.experiments.regularity import survey


def test_each_crossing_is_certified(cli, tmp_path):
    plots = "--plot", tmp_path / "lead.svg", "--plot-probabilities", tmp_path / "both.svg"
    found = cli("compare", "FFzfo", "FUzro", "--set", "theta=13/4", "--json", *plots).json
    assert [stretch["winner"] for stretch in found["stretches"]] == ["second", "first", "second"]
    potential = edge_potential(7, None, {"theta": "13/4"})

    def first_wins(beta):
        graphs = map(brute_force.decoded, ("FFzfo", "FUzro"))
        first, second = (brute_force.success(graph, potential, Fraction(beta)) for graph in graphs)
        return first > second

    ends = [end for crossing in found["crossings"] for end in crossing["between"]]
    assert list(map(first_wins, ends)) == [False, True, True, False]
    assert all("FFzfo" in path.read_text() for path in plots[1::2])


def test_an_irregular_graph_can_win_everywhere():
    found = gameproof.compare("G?o~F_", "GCXmd_", parameters={"theta": 4})
    assert str(found) == "G?o~F_ wins for every beta > 0"


def test_the_rounding_of_irrational_payoffs_makes_no_crossing():
    payoff = "sum(a[i] * (a[j] - 0.2) / sqrt(deg(G, i) * deg(G, j)) for j in nbrs(G, i))"
    found = gameproof.compare("E@dW", "EYWO", payoff)
    assert str(found) == "EYWO wins for every beta > 0"


def test_graphs_that_only_tie_have_no_winner():
    found = gameproof.compare(nx.path_graph(6), nx.star_graph(5), parameters={"theta": 3})
    assert (found.crossings, found.stretches[0].winner) == ((), "neither")
    assert set(found.chart.curves[0].y) == {0}


def test_graphs_of_unlike_sizes_and_large_ones_agree_with_stationary():
    graphs, theta = ("grid:3x12", "cycle:61"), {"theta": 7.3}
    found = gameproof.compare(*graphs, parameters=theta)
    laws = [gameproof.stationary(graph, 0.8, parameters=theta).p_optimum for graph in graphs]
    assert found.p_optimum(0.8) == pytest.approx(laws, rel=1e-11)


@pytest.mark.parametrize(
    ("graph", "payoff", "message"),
    [
        ("complete:50", "sum(a[i] * a[j] for j in nbrs(G, i))", "out of reach"),
        ("path:4", "sum((i + 1) * a[i] * a[j] for j in nbrs(G, i))", "no exact potential"),
    ],
)
def test_what_cannot_be_compared_is_refused(graph, payoff, message):
    with pytest.raises(gameproof.InputError, match=message):
        gameproof.compare(graph, "cycle:4", payoff)


def test_a_plot_beyond_the_range_of_floats_is_refused(cli, tmp_path):
    run = cli("compare", "cycle:6", "path:6", "--set", "theta=1e400", "--plot", tmp_path / "x.svg")
    assert (run.status, "Scale the payoffs" in run.err) == (2, True)


def test_theorem_3_fails_at_exactly_six_sizes_up_to_nine_nodes():
    sizes = [(n, m) for n in range(3, 10) for m in range(n, math.comb(n, 2) + 1) if 2 * m % n == 0]
    found = {(size.nodes, size.edges): size for size in survey(sizes)}
    failures = {at: size.every_regular_wins for at, size in found.items()}
    failures = {at: finding for at, finding in failures.items() if finding.status != "holds"}
    assert list(failures) == [(7, 14), (8, 12), (8, 16), (8, 20), (9, 18), (9, 27)]
    assert [at for at in found if found[at].some_near_regular_wins.status != "holds"] == [(9, 18)]
    for (nodes, _), failure in failures.items():
        irregular, regular = graphs = [
            *map(brute_force.decoded, (failure.irregular, failure.regular))
        ]
        potential = edge_potential(nodes, None, {"theta": failure.theta})
        winner, loser = (brute_force.success(graph, potential, failure.beta) for graph in graphs)
        assert (nx.is_regular(irregular), nx.is_regular(regular), winner > loser) == (0, 1, 1)


def test_figure_3_depends_on_the_regular_graph():
    results = coordination.results()
    assert [r.verdict for r in results] == ["reproduced", "reproduced", "not-reproduced"]
    for graph in coordination.regular_graphs().values():
        assert (len(graph), graph.size(), nx.is_regular(graph)) == (20, 100, True)
    curve = next(curve for curve in results[0].charts[0].curves if curve.label == "K10,10")
    law = gameproof.stationary("complete-bipartite:10x10", curve.x[16], parameters={"theta": 9})
    assert curve.y[16] == pytest.approx(law.p_optimum, rel=1e-11)
