"""Graphs that NetworkX, SciPy and the csv module have written must come back as they were."""

import csv
import io
import json
from fractions import Fraction

import networkx as nx
import pytest
import scipy.io
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from gameproof import InputError, read_graph
from gameproof.strategies import graphs

reusing_the_folder = settings(suppress_health_check=list(HealthCheck))
weights = st.sampled_from([1, 2, -3, 0.1, 2.5, 1e-9, 1 / 3, 1e22])
any_graph = st.booleans().flatmap(lambda arcs: graphs(directed=arcs, weights=weights))
names = st.sampled_from([int, "n{}".format, "Zoë {}".format, "C#{}".format, "{}'s".format])


def facts(graph):
    ends = tuple if graph.is_directed() else frozenset
    edges = graph.edges(data="weight", default=1)
    return set(graph), {ends([u, v]): Fraction(str(weight)) for u, v, weight in edges}


def write_matrix_market(graph, path):
    matrix = nx.to_scipy_sparse_array(graph, dtype=float, format="coo")
    with open(path, "wb") as file:
        scipy.io.mmwrite(file, matrix)


def write_node_link(graph, path):
    path.write_text(json.dumps(nx.node_link_data(graph)))


@pytest.mark.parametrize(
    "write", [nx.write_gml, nx.write_graphml, nx.write_pajek, nx.write_gexf, write_node_link]
)
@reusing_the_folder
@given(graph=any_graph, name=names)
def test_formats_with_names(tmp_path, write, graph, name):
    graph = nx.relabel_nodes(graph, name)
    write(graph, tmp_path / "graph")
    assert facts(read_graph(tmp_path / "graph").to_networkx()) == facts(graph)


@reusing_the_folder
@given(graph=any_graph)
def test_matrix_market(tmp_path, graph):
    write_matrix_market(graph, tmp_path / "graph")
    network = read_graph(tmp_path / "graph", directed=graph.is_directed() or None)
    assert facts(network.to_networkx()) == facts(nx.relabel_nodes(graph, lambda k: k + 1))


@pytest.mark.parametrize("encode", [nx.to_graph6_bytes, nx.to_sparse6_bytes])
@reusing_the_folder
@given(graph=graphs(max_nodes=70), header=st.booleans())
def test_graph6_and_sparse6(read, encode, graph, header):
    text = encode(graph, header=header).decode()
    assert facts(read(text).to_networkx()) == facts(graph)
    assert read_graph(text.strip()) == read(text)


def table(rows, separator, newline):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
    return text.getvalue()


styles = {
    "separator": st.sampled_from(",;\t "),
    "newline": st.sampled_from(["\n", "\r\n", "\r"]),
    "title": st.sampled_from([[], [["Survey of 2020"], []]]),
}


@settings(reusing_the_folder, max_examples=150)
@given(
    graph=graphs(min_nodes=2, weights=weights),
    name=names,
    header=st.sampled_from([[], ["Source", "TARGET", "weight"], ["col1", "col2", "col3"]]),
    width=st.sampled_from([2, 3]),
    shuffle=st.randoms(use_true_random=False),
    **styles,
)
def test_an_edge_list_is_read_right_or_called_ambiguous(
    read, graph, name, header, width, shuffle, separator, newline, title
):
    rows = [
        [*map(name, shuffle.sample([u, v], 2)), w][:width] for u, v, w in graph.edges(data="weight")
    ]
    assume(rows)
    shuffle.shuffle(rows)
    expected = nx.Graph([(*row[:2], {"weight": (*row, 1)[2]}) for row in rows])
    try:
        network = read(table([*title, header[:width], *rows], separator, newline))
    except InputError as error:
        assert not header and ("may be" in str(error) or "--ends" in str(error))
    else:
        assert facts(network.to_networkx()) == facts(expected)


@settings(reusing_the_folder, max_examples=150)
@given(
    graph=graphs(min_nodes=3, weights=weights),
    name=names,
    layout=st.sampled_from(["bare", "columns", "rows", "both", "cornerless"]),
    **styles,
)
def test_a_matrix_is_read_right(read, graph, name, layout, separator, newline, title):
    assume(layout != "rows" or name is not int)
    labels = list(map(name, graph))
    rows = [[graph[i].get(j, {}).get("weight", 0) for j in graph] for i in graph]
    if layout in ("rows", "both", "cornerless"):
        rows = [[label, *row] for label, row in zip(labels, rows, strict=True)]
    top = {"columns": [labels], "cornerless": [labels], "both": [["", *labels]]}.get(layout, [])
    network = read(table([*title, *top, *rows], separator, newline))
    assert facts(network.to_networkx()) == facts(
        graph if layout == "bare" else nx.relabel_nodes(graph, name)
    )


@reusing_the_folder
@given(graph=any_graph)
def test_objects_in_memory(graph):
    assert facts(read_graph(graph).to_networkx()) == facts(graph)
    for matrix in (nx.to_numpy_array(graph), nx.to_scipy_sparse_array(graph, dtype=float)):
        assert read_graph(matrix, directed=graph.is_directed()) == read_graph(graph)
