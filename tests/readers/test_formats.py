import subprocess
import sys
from fractions import Fraction as F

import networkx as nx
import numpy as np
import pytest

from gameproof import InputError, TooLargeError, read_graph

NODES = "node [ id 1 ] node [ id 2 ] node [ id 3 ]"
BANNER = "%%MatrixMarket matrix coordinate"


def graphml(body, keys="", direction="undirected", top=""):
    nodes = '<node id="a"/><node id="b"/><node id="c"/>'
    return f'{top}<graphml>{keys}<graph edgedefault="{direction}">{nodes}{body}</graph></graphml>'


@pytest.mark.parametrize(
    ("text", "expected", "said"),
    [
        (f"graph [ {NODES} edge [ source 1 target 2 value 1e-3 ] ]", {(1, 2): F(1, 1000)}, "value"),
        (
            f"graph [ {NODES} edge [ source 1 target 2 ] edge [ source 2 target 1 ] ]",
            {(1, 2): 1},
            "1 repeated edge",
        ),
        (
            'graph [ directed 1 node [ id 1 label "x" ] node [ id 2 label "x" ]\n'
            "edge [ source 2 target 1 weight 0.10000000000000000001 ] ]",
            {(2, 1): F(10**19 + 1, 10**20)},
            "go by their ids",
        ),
        (
            graphml(
                '<edge source="a" target="b"/>'
                '<edge source="b" target="c"><data key="w">0.1</data></edge>',
                '<key id="w" for="edge" attr.name="Weight" attr.type="double">'
                "<default>2</default></key>",
            ),
            {("a", "b"): 2, ("b", "c"): F(1, 10)},
            "3 nodes",
        ),
        (
            '\ufeff*Vertices 4\r\n1 "A b" 0.1 0.2\r\n2 c\r\n'
            "*Arcs\r\n1 2 3 c Blue\r\n*Edges\r\n2 3\r\n",
            {("A b", "c"): 3, ("c", "3"): 1, ("3", "c"): 1},
            "4 nodes",
        ),
        ("% x\n*vertices 3\n*edgeslist\n1 2 3\n", {(1, 2): 1, (1, 3): 1}, "undirected"),
        ("*Vertices 2\n*Matrix\n0 2\n2 0\n", {(1, 2): 2}, "undirected"),
        (f"{BANNER} pattern symmetric\n% c\n3 3 1\n2 1\n", {(1, 2): 1}, "3 nodes"),
        (f"{BANNER} real general\n2 2 1\n2 1 1.5", {(2, 1): F(3, 2)}, "not symmetric"),
        (f"{BANNER[1:]} pattern symmetric \n2 2 1\n2 1\n", {(1, 2): 1}, "2 nodes"),
    ],
)
def test_quirks(read, links, text, expected, said):
    network = read(text)
    assert links(network) == expected
    assert said in str(network)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"graph [ {NODES} edge [ source 1 target 9 ] ]", "undefined target 9"),
        (f"graph [ {NODES} edge [ source 1 target 2 ]", "not valid GML"),
        (f"graph [ {NODES} edge [ source 1 target 2 weight NAN ] ]", "not a finite number"),
        ("graph [ " + "a [ " * 5000, "nest too deeply"),
        (graphml('<edge source="a" target="z"/>'), "ends at `z`"),
        (graphml('<hyperedge><endpoint node="a"/></hyperedge>'), "hyperedge"),
        (graphml('<node id="d"><graph><node id="e"/></graph></node>'), "none nested"),
        (graphml('<node id="a"/>'), "id of its own"),
        (graphml("<edge"), "not valid XML"),
        (graphml("&x;", top='<!DOCTYPE g [<!ENTITY x SYSTEM "secret.txt">]>'), "entities"),
        (graphml("&b;", top='<!DOCTYPE g [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>'), "entities"),
        ("*Vertices 2\n*Edges\n1 3\n", "line 3: `3` is not a vertex"),
        ("*Vertices 2\n*Matrix\n0 1\n", "1 rows, for 2"),
        ("*Vertices 2\n*Edges\n1 2\n*Vertices 3\n", "line 4"),
        ("*Vertices 99999999999\n", "past the limit"),
        (f"{BANNER} INTEGER general\n2 2 1\n1 2 1.5\n", "line 3 is not 3 integers"),
        (f"{BANNER} real general\n2 2 2\n1 2 1\n", "Truncated"),
        (f"{BANNER} real general\n2 2 1\n1 2 0,5\n", "line 3"),
        (f"{BANNER} pattern general\n2 2 1\n1 2 5\n", "line 3"),
        (f"{BANNER} real general\n99999999999 99999999999 0\n", "past the limit"),
        (">>graph6<<Ch\nCh\n", "holds 2 graphs"),
        ("Ch\nCh\nCF\n", "holds 3 graphs"),
        (">>graph6<<Chh\n", "not a whole graph6"),
        (">>sparse6<<:~~~~~~~~\n", "past the limit"),
    ],
)
def test_refusals(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("name", "graph"),
    [
        ("path:1", nx.path_graph(1)),
        ("path:5", nx.path_graph(5)),
        ("cycle:10", nx.cycle_graph(10)),
        ("star:6", nx.star_graph(5)),
        ("wheel:6", nx.wheel_graph(6)),
        ("complete:5", nx.complete_graph(5)),
        ("Complete_Bipartite:2x3", nx.complete_bipartite_graph(2, 3)),
        ("binary-tree:7", nx.balanced_tree(2, 2)),
        ("grid:3x4", nx.grid_2d_graph(3, 4)),
        ("torus:2x4", nx.grid_2d_graph(2, 4, periodic=True)),
        ("hypercube:3", nx.hypercube_graph(3)),
        ("ring:9,4", nx.circulant_graph(9, [1, 2])),
        ("petersen", nx.petersen_graph()),
        ("Ch", nx.path_graph(4)),
    ],
)
def test_families(name, graph):
    assert read_graph(name) == read_graph(nx.convert_node_labels_to_integers(graph, 0, "sorted"))


@pytest.mark.parametrize("seed", range(5))
def test_random_families_have_their_shape(seed):
    def draw(name):
        network = read_graph(f"{name},seed={seed}")
        assert network == read_graph(f"{name},seed={seed}")
        assert network.notes == (f"random, with seed {seed}",)
        return network.to_networkx()

    for nodes, degree in [(2, 1), (5, 2), (6, 5), (7, 4), (20, 9), (20, 10), (300, 3)]:
        assert {d for _, d in draw(f"regular:{nodes},{degree}").degree} == {degree}
    assert nx.is_tree(draw("tree:50"))
    assert draw("random:20,100").size() == 100
    assert 1200 < draw("gnp:100,0.3").size() < 1800
    assert draw("small-world:30,4,0.5").size() == 60
    assert draw("scale-free:200,3").size() == 197 * 3
    assert read_graph(f"tree:50,seed={seed}") != read_graph(f"tree:50,seed={seed + 1}")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("cylce:5", "Did you mean `cycle`"),
        ("cycle", "as in `cycle:10`"),
        ("cycle:2", "cycle:2: .* at least 3"),
        ("cycle:-4", "as in `cycle:10`"),
        ("grid:4", "as in `grid:4x4`"),
        ("gnp:5,nan", "as in"),
        ("regular:5,3", "even"),
        ("random:4,7", "at most 6 edges"),
        ("missing.csv", "cannot be read"),
        ("edges.parquet", "as CSV"),
        (None, "not a `NoneType`"),
        ([(0, 1), (1, 2), (2, 3)], "square"),
        ([[0, 1], [1]], "different lengths"),
        ([[0, np.nan], [1, 0]], "row `0`, column `1`"),
        ([[0, None], [1, 0]], "row `0`, column `1`"),
        (nx.Graph(), "no nodes"),
        (nx.Graph([(0, 0)]), "joined to itself"),
        (nx.Graph([(0, 1, {"weight": "heavy"})]), r"edge \(0, 1\): the weight `heavy`"),
        (nx.MultiGraph([(0, 1), (0, 1)]), "parallel edges"),
    ],
)
def test_bad_sources(source, cause):
    with pytest.raises(InputError, match=cause):
        read_graph(source)


@pytest.mark.parametrize("name", ["complete:100000", "grid:99999x99999", "hypercube:999999"])
def test_a_huge_family_is_refused_before_it_is_built(name):
    with pytest.raises(TooLargeError):
        read_graph(name)


def test_a_float_means_its_shortest_decimal():
    for kind in (np.float32, np.float64):
        assert read_graph(np.array([[0, 0.1], [0.1, 0]], kind)).weights() == [F(1, 10)]


def test_an_edge_list_needs_no_heavy_library(tmp_path):
    (tmp_path / "g.csv").write_text("1,2\n")
    code = (
        "import sys, gameproof; gameproof.read_graph('g.csv'); gameproof.read_graph('grid:3x3');"
        "sys.exit(any(name in sys.modules for name in ('networkx', 'scipy', 'sympy', 'numba')))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0
