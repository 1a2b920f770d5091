"""Classes of alike players, as they are told and drawn."""

import itertools
from fractions import Fraction

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

import gameproof
from gameproof.symbolic.exact.values import Graph
from gameproof.verify.reports.drawing import drawings
from gameproof.verify.reports.structure import structure_of

FILE = gameproof.loads("""
[variables]
G = "graph"
D = "digraph"
S = "set"
x = "vector"
i = "player"
""")
OF_A_GRAPH = FILE.claim("size(G) > 0")


def witness(network, **more):
    edges = frozenset(tuple(sorted(edge)) for edge in network.edges)
    return {"N": len(network), "G": Graph(len(network), edges), **more}


@given(st.lists(st.integers(3, 9), min_size=5, max_size=5), st.integers(0, 2**15 - 1), st.randoms())
def test_every_member_has_the_neighbours_that_its_class_is_said_to_have(sizes, links, random):
    groups = [k for k, size in enumerate(sizes) for _ in range(size)]
    random.shuffle(groups)
    pairs = itertools.combinations_with_replacement(range(5), 2)
    linked = {pair for bit, pair in enumerate(pairs) if links >> bit & 1}
    network = nx.empty_graph(len(groups))
    for u, v in itertools.combinations(network, 2):
        if tuple(sorted((groups[u], groups[v]))) in linked:
            network.add_edge(u, v)
    point = witness(network)
    structure = structure_of(point, OF_A_GRAPH.statement)
    assert len(structure.classes) <= 5
    for members, degrees in zip(structure.classes, structure.degrees(point["G"]), strict=True):
        for member in members:
            assert [len({*network[member]} & {*other}) for other in structure.classes] == degrees


def test_vectors_sets_and_named_players_split_classes():
    claim = FILE.claim("x[i] + len(S) > size(G)")
    halves = (0,) * 11 + (Fraction(1, 2),) * 4
    point = witness(nx.star_graph(14), S=frozenset(range(6)), x=halves, i=14)
    structure = structure_of(point, claim.statement)
    assert structure.heading() == (
        "5 classes of sizes 1, 5, 5, 3 and 1: "
        "V1 is 0; V2 is 1 to 5; V3 is 6 to 10; V4 is 11 to 13; V5 is 14"
    )
    assert structure.lines(point["S"]) == [" = V1 and V2"]
    assert structure.lines(point["x"]) == [" = 0 on V1, V2 and V3; 1/2 on V4 and V5"]


def test_arcs_into_a_player_count_as_well_as_arcs_out():
    arcs = Graph(14, frozenset((0, k) for k in range(1, 5)), directed=True)
    structure = structure_of({"N": 14, "D": arcs}, FILE.claim("size(D) > 0").statement)
    assert structure.lines(arcs) == [" has 4 arcs:", "V1 points to all of V2"]
    assert structure.classes[1] == (1, 2, 3, 4)


def test_edges_are_listed_unless_the_classes_determine_them():
    def last_line(network):
        point = witness(network)
        return structure_of(point, OF_A_GRAPH.statement).lines(point["G"])[-1]

    assert last_line(nx.complete_bipartite_graph(6, 8)) == "each of V2 is joined to all of V1"
    assert last_line(nx.cycle_graph(14)).startswith("namely by the edges 0–1 0–13 1–2")
    assert last_line(nx.cycle_graph(100)) == "the JSON report lists the edges"


def test_small_or_shapeless_witnesses_have_no_structure():
    for network in (nx.star_graph(8), nx.gnp_random_graph(30, 0.4, seed=1)):
        assert structure_of(witness(network), OF_A_GRAPH.statement) is None


def test_a_large_tree_is_drawn_as_its_levels():
    (drawing,) = drawings(OF_A_GRAPH, witness(nx.balanced_tree(7, 2)))
    assert [dot.tag for dot in drawing.dots] == ["", "×7", "×49"]
    assert sorted(text for _, text in drawing.counts) == ["1", "7"]


def test_components_are_drawn_apart():
    (drawing,) = drawings(
        OF_A_GRAPH, witness(nx.disjoint_union(nx.star_graph(4), nx.cycle_graph(4)))
    )
    star, cycle = drawing.dots[:5], drawing.dots[5:]
    assert max(dot.at.real for dot in star) + 1 < min(dot.at.real for dot in cycle)
